"""JSON as RFC 8259 has it, and JSON with comments and trailing commas."""

import sys
from dataclasses import replace

from cases import DELETION
from judge import JUDGES, LABEL
from language import Language, Rule, lines, templates

GRAMMAR = {
    "file": ["$v"],
    "v": lines("$SCALAR  $SCALAR  $SCALAR  []  {}  [$elements]  [$elements]  {$members}  { $members }"),
    "elements": lines("$v  $v, $v  $v,$elements  $elements, $v"),
    "members": lines("$member  $member, $member  $member,$members  $members, $member"),
    "member": lines("$STRING: $v  $STRING:$v  $STRING : $v"),
    "SCALAR": lines("true  false  null  $NUMBER  $NUMBER  $NUMBER  $STRING  $STRING  $STRING"),
    "NUMBER": lines("$INTEGER  $INTEGER$FRACTION  $INTEGER$EXPONENT  $INTEGER$FRACTION$EXPONENT"),
    "INTEGER": lines("0  -0  7  -12  123456789012345678901234567890"),
    "FRACTION": lines(".0  .5  .0250"),
    "EXPONENT": lines("e2  E2  e+21  E+2  e-7  E-07  e0  e+00"),
    "STRING": lines('""  "k"  "k"  "$PIECE"  "$PIECE$PIECE"  "$PIECE$PIECE$PIECE"'),
    "PIECE": [*lines(r"""a  ␣  é  😀  \"  \\  \/  \b  \f  \r  \u00e9  \uD83D\uDE00  \u0000  //  /*  */"""),
              *lines(",  ]  }  :  '  $$x"), "\\n", "\\t", "\x7f", "\u2028"],
}


def dropping(element: str, rules: list[Rule]) -> list[Rule]:
    """Marks the rules as deleting this element of their left side, so that its comments may disappear."""
    return [replace(rule, source=rule.left.replace(element, element.join(DELETION))) for rule in rules]


def deletions(at: str, left: str, other: str, forms: str) -> list[Rule]:
    """Deletes `left` from the start, the middle and the end of a list, and as the only element of each form."""
    return [
        *(Rule("delete", at, left, "", source=source, intended=intended) for source, intended in [
            (f"{left}, ${other}1", f"${other}1"), (f"${other}1, {left}", f"${other}1"),
            (f"${other}1, {left}, ${other}2", f"${other}1, ${other}2"), (f"${other}1, {left}, {left}", f"${other}1")]),
        *(Rule("delete", "v", left, "", source=form.replace("_", left), intended=form[0] + form[-1])
          for form in lines(forms)),
    ]


RULES = [
    *dropping('"MARK"', templates("put", "v", '["MARK", $v1]', '$v1  $v1  $v1  [$v1, $v1]  {"k": $v1}')),
    *templates("put", "v", '"MARK"', r'7e+21  -1E+2  0.5e-3  "\u00e9\"\\"  null  []  {}  {"k": [1, 2]}'),
    *dropping('"MARK"', templates("put", "v", '["MARK", $elements1...]', "[$elements1...]  [0, $elements1..., 1E+2]")),
    *dropping('"MARK": 1e+2',
              templates("put", "v", '{"MARK": 1e+2, $members1...}', '{$members1...}  {$members1..., "k": 1}')),
    *templates("put", "member", '"MARK": $v1', '"k": $v1  "k": $v1, "l": $v1'),
    *templates("wrap", "v", '{"MARK": $v1}', r'[{"k": $v1}]  {\n\t"k": [\n\t\t$v1\n\t]\n}'),
    *templates("wrap", "member", '"MARK": $v1', '"k": {"l": $v1}  "k": [$v1]'),
    *deletions("elements", '"MARK"', "v", "[_]"),
    *deletions("members", '"MARK": [1E+2]', "member", "{_}  { _ }"),
    *dropping('"MARK"', templates("move", "v", '[$v1, "MARK", $v2]', '[$v2, $v1]  {"k": $v2, "l": $v1}')),
    *dropping('"MARK": 0', templates("move", "v", '{$member1, "MARK": 0, $member2}', "{$member2, $member1}")),
    *dropping('"MARK"', templates("move", "v", '[$elements1..., "MARK", $elements2...]',
                                  "[$elements2..., $elements1...]")),
]

JSON = Language(
    name="json",
    extension="json",
    judge=lambda: [sys.executable, str(JUDGES / "json_judge.py")],
    grammar=GRAMMAR,
    groups={"v": "$x"},
    rules=RULES,
    gaps=["\n", "\n  ", "\n\n", "\t", " "],
    patterns=["[$a...]", "{$a...}", "$a: $b"],
    is_found=lambda node: node[LABEL] in ("Array", "Object", "Member"),
)

LANGUAGES = [JSON, replace(
    JSON,
    name="jsonc",
    dialect_of="json",
    extension="jsonc",
    grammar=GRAMMAR | {"v": GRAMMAR["v"] + lines(r"[$elements,]  {$members,}  {\n\t$members,\n}")},
    rules=RULES + deletions("elements", '["MARK"]', "v", "[_,]") + deletions("members", '"MARK": 0', "member", "{_,}"),
    gaps=["\n", "\n  ", " // COMMENT\n", "\n// COMMENT\n", " /* COMMENT */ ", "/* COMMENT\n*/"],
)]
