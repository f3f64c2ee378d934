"""What the languages with C's blocks and comments have in common.

In Java, C and C++, `s` is a statement in a list, and `body` is the one statement under an `if`, a loop or a label.
`body` must not derive `s`, since only a site at `body` gets braces in the intended text. `branch` is a body that a rule
captures: it is never a site itself, which might become several statements. The grammars derive no empty `else`,
because the comparison of trees ignores it, and so could not see which `if` it belongs to.
"""

from typing import Callable

from judge import CHILDREN, LABEL, Node
from language import Rule, lines, templates

GAPS = ["\n", "\n    ", " /* COMMENT */ ", " /* COMMENT */ ", " // COMMENT\n", " // COMMENT\n", "\n// COMMENT\n", " "]
BLOCK = lines(r"$s  $s  $s  $s  $s\n$s  $s $s  $s\n\n$s\n$s")
BODY = lines(r"$simple  $simple  $simple  $compound  {\n\t$block\n}  {\n\t$block\n}")
BRACES = {"body": "{ $x }", "branch": "{ $x }"}
STATEMENT = "s body"


def kind(node: Node) -> str:
    return node[LABEL].partition(" ")[0]


def relabel(node: Node, label: str, children: list[Node]) -> Node:
    return [label, *node[LABEL + 1:CHILDREN], children]


def normaliser(block: str, empty: str, bodies: Callable[[str, int], slice]) -> Callable[[str, list[Node]], list[Node]]:
    """Returns a `normalise` function that ignores empty statements, an empty `else`, and the braces around a body.

    Given a parent's label and its number of children, `bodies` returns the slice of them that are bodies.
    """
    def statements(body: Node) -> list[Node]:
        nodes = [node for node in (body[CHILDREN] if kind(body) == block else [body]) if kind(node) != empty]
        return statements(nodes[0]) if len(nodes) == 1 and kind(nodes[0]) == block else nodes

    def without_empty_else(node: Node) -> Node:
        if node[LABEL].endswith(" else _") and not statements(node[CHILDREN][-1]):
            return relabel(node, node[LABEL].removesuffix(" else _"), node[CHILDREN][:-1])
        return node

    def normalise(label: str, children: list[Node]) -> list[Node]:
        children, where = list(children), bodies(label, len(children))
        children[where] = [relabel(body, block, statements(body)) for body in children[where]]
        return [without_empty_else(child) for child in children if kind(child) != empty]

    return normalise


def seldom(files: list[str], unusual: str) -> list[str]:
    """Adds to the productions of `file` one that is taken about once in a thousand times.

    It is for valid code that tree-sitter cannot parse, where pleach can only leave and report a site. If such code were
    common, it would dominate the share of sites that are left.
    """
    return [*files * (1000 // len(files)), unusual]


def element_deletions(forms: str) -> list[Rule]:
    """Deletes the first, middle, last or only element of each list in a table, in which `@` stands for the elements."""
    lists = [("MARK(), $e1", "$e1"), ("$e1, MARK()", "$e1"), ("$e1, MARK(), $e2", "$e1, $e2"), ("MARK()", "")]
    return [Rule("delete", "e", "MARK()", "", source=form.replace("@", before), intended=form.replace("@", after))
            for form in lines(forms) for before, after in lists]


def operator_rules(operators: list[str]) -> list[Rule]:
    """Builds each binary operator from arguments, and swaps its operands."""
    return [
        *(Rule("put", "e", "MARK($e1, $e2)", f"$e1 {operator} $e2") for operator in operators),
        *(Rule("put", "e", "MARK($e1, $e2)", f"$e1{operator}$e2", intended=f"$e1 {operator} $e2")
          for operator in operators if operator in ("+", "-", "*", "/", "&", "<", ">")),
        *(Rule("move", "e", f"$e1 {operator} MARK($e2)", f"$e2 {operator} $e1") for operator in operators),
    ]


# The rules that read the same in Java, C and C++.
STATEMENT_RULES = [
    *templates("put", STATEMENT, "MARK($e1, $e2);", r"""
        g($e1);\ng($e2);  if ($e1) g($e2);  if ($e1)\n\tg($e2);\nelse\n\tg();  while ($e1) if ($e2) g();
        int y = $e1, z = $e2;  for (a = $e1; $e2; ) g();  do g($e1); while ($e2);  return $e1 + $e2;
        switch ($e1) {\ncase 1:\n\tg($e2);\n}  a = $e1;\nif ($e2) {\n\tg();\n}
    """),
    *[Rule("put", STATEMENT, "if (MARK()) { $block1... }", "$block1...")] * 4,
    *[Rule("put", STATEMENT, "if (MARK()) $branch1", right) for right in lines("""
        while (a) $branch1  if (a) $branch1 else g();  if (a) g(); else $branch1  do $branch1 while (a);
    """)] * 2,
    *templates("wrap", STATEMENT, "a = MARK($e1);", r"""
        if (b) a = $e1;  if (b) {\n\ta = $e1;\n}  g();\na = $e1;\ng();  for (;;) if (b) a = $e1;
    """),
    *templates("wrap", STATEMENT, "while (MARK()) { $block1... }", r"""
        if (a) while (b) {\n\t$block1...\n}  do {\n\tg();\n\t$block1...\n\tg();\n} while (a);
    """),
    *[Rule("delete", STATEMENT, left, "", intended=";") for left in lines("""
        MARK($arguments1...);  MARK($e1);  a = MARK($e1);  return MARK();  if (MARK()) { $block1... }
        while (MARK()) $branch1
    """)] * 2,
    Rule("delete", "s", "int MARKx = $e1;", "", intended=";"),
    *[Rule("move", STATEMENT, "if (MARK()) $branch1 else $branch2", "if (a) $branch2 else $branch1")] * 5,
    *[Rule("move", STATEMENT, "if (MARK()) { $block1... } else { $block2... }", right) for right in lines(r"""
        $block2...\n$block1...  if (a) {\n\t$block2...\n}\n$block1...
    """)] * 2,
    Rule("move", "s", "a = $e1;\nMARK($e2);", "g($e2);\na = $e1;"),
    Rule("move", "e", "MARK() ? $e1 : $e2", "a ? $e2 : $e1"),
]
