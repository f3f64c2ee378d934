"""How a language is described. Each module in languages/ defines LANGUAGES, a list of Language: see python.py.

Grammars. A grammar maps each nonterminal to its productions, which are texts with holes:

    $e         a hole for the nonterminal `e`. Names are letters and `_`; `${e}` ends one early, and `$$` is a dollar
    a space    may become a line break or a comment, as may the two sides of a hole
    ␣ and ¶    a space and a line break that stay as they are, for use in strings

The later lines of a hole's text get the indentation of the hole's line. A nonterminal in capitals is a token, with no
layout inside. The start symbol is `file`. The first production of a nonterminal must be a simple one that ends the
recursion. Repeat a production to make it likelier.

A grammar needs no precedences and may derive invalid text: the judge says what a text means, and a case that it refuses
is not counted. Every hole is a place where a site may stand, so a restricted place is just one more production.
"""

from dataclasses import dataclass, field
from typing import Callable, Optional

from judge import Node

# A comment that marks a group as an expression, where the same brackets could also enclose a type.
VALUE_MARK = "/*value*/"


@dataclass(frozen=True)
class Rule:
    """A rewrite rule `|[ left ]| -> |[ right ]|`, and how to make a site for it.

    MARK becomes a name such as `m17` that is the rule's own, so that the rule matches only its site. It must be in
    `left`, and not in `right`. A variable is a nonterminal and a digit, such as `$e1` or `$arguments1...`, and its
    text is derived from that nonterminal.
    """

    kind: str  # "put", "wrap", "delete" or "move"
    at: str  # The nonterminals that the site may stand for, separated by spaces.
    left: str
    right: str
    source: Optional[str] = None  # The site's text, if not `left`: it may add attributes, or the rest of a list.
    intended: Optional[str] = None  # What the site's text becomes, if not `right`.


@dataclass(frozen=True)
class Language:
    name: str
    extension: str  # Without the dot.
    judge: Callable[[], list[str]]  # Builds the judge in judge.BUILD if need be, and returns its command.
    grammar: dict[str, list[str]]

    # For each nonterminal, the text that makes `$x` one node wherever it stands: "($x)" for an expression, "{ $x }" for
    # the body of an `if`. The intended text has it on each site and each capture. A case counts only if adding it to
    # the input leaves the judge's tree as it is, which shows that the sites and captures are nodes.
    groups: dict[str, str]
    rules: list[Rule]

    # What may stand between tokens. COMMENT becomes a unique word, which must still be in the output.
    gaps: list[str]

    # In the "grouping" cases, pleach must find with these patterns just the judge's nodes for which `is_found` holds.
    patterns: list[str]
    is_found: Callable[[Node], bool]
    # Nodes that pleach may or may not find, such as a qualified type that is spelled as a member access.
    may_be_found: Callable[[Node], bool] = field(default=lambda node: False)
    # Nodes of which pleach may match a prefix that is not a node to the judge, such as `a.p` in Rust's `a.p()`.
    may_start: Callable[[Node], bool] = field(default=lambda node: False)

    # Removes from a list of children what has no meaning and may differ between correct results, such as `pass`, or the
    # braces around a body of one statement. It is given the parent's label, and is used only to compare trees.
    normalise: Callable[[str, list[Node]], list[Node]] = field(default=lambda label, children: children)

    # Given a case's input, returns the text to put before it and before its intended result, such as C's declarations.
    prelude: Callable[[str], str] = field(default=lambda source: "")

    dialect_of: Optional[str] = None  # The name for `pleach --lang`, if not `name`.


def lines(text: str) -> list[str]:
    """Splits a table of productions at line ends and at two spaces. `\\n` and `\\t` then start and indent a line."""
    cells = (cell.strip() for line in text.splitlines() for cell in line.split("  "))
    return [cell.replace("\\n", "\n").replace("\\t", "    ") for cell in cells if cell]


def templates(kind: str, at: str, left: str, rights: str) -> list[Rule]:
    """Makes a rule for each right side in a table."""
    return [Rule(kind, at, left, right) for right in lines(rights)]
