"""Reads a REC specification, with its imports. It checks little, because pleach has already accepted the files."""
import re
import sys
from pathlib import Path
from typing import Iterator, NamedTuple

from innermost import NAME, sections


class Apply(NamedTuple):
    symbol: str
    arguments: tuple["Term", ...] = ()


Term = Apply | str  # A string is a variable.


class Signature(NamedTuple):
    arguments: list[str]
    result: str


class Condition(NamedTuple):
    left: Term
    right: Term
    sort: str
    wants_equal: bool


class Rule(NamedTuple):
    patterns: tuple[Term, ...]
    conditions: tuple[Condition, ...]
    right: Term


def subterms(term: Term) -> Iterator[Term]:
    yield term
    if isinstance(term, Apply):
        for argument in term.arguments:
            yield from subterms(argument)


def parse_terms(text: str, variables: dict[str, str]) -> list[Term]:
    stack: list[list[Term]] = [[]]
    for token in re.findall(rf"{NAME}|[()]", text):
        if token == "(":
            stack.append([])
        elif token == ")":
            arguments = tuple(stack.pop())
            head = stack[-1].pop()
            stack[-1].append(Apply(head.symbol if isinstance(head, Apply) else head, arguments))
        else:
            stack[-1].append(token if token in variables else Apply(token))
    return stack[0]


def whole_rules(lines: list[str]) -> list[str]:
    """Joins the lines of each rule that is broken at its arrow or inside parentheses."""
    rules: list[str] = []
    for line in lines:
        if rules and (line.startswith("->") or rules[-1].endswith("->") or rules[-1].count("(") > rules[-1].count(")")):
            rules[-1] += f" {line}"
        else:
            rules.append(line)
    return rules


class Spec:
    """A symbol with rules is a function, and any other is a constructor, whichever section declares it."""

    def __init__(self, path: Path) -> None:
        files = list(sections(path, set()))
        self.signatures: dict[str, Signature] = {}
        for line in (line for file in files for line in file["CONS"] + file["OPNS"]):
            name, *arguments, result = re.findall(NAME, line)
            self.signatures[name] = Signature(arguments, result)
        self.rules: dict[str, list[Rule]] = {}
        for file in files:
            declarations = [re.findall(NAME, line) for line in file["VARS"]]
            variables = {name: sort for *names, sort in declarations for name in names}
            for line in whole_rules(file["RULES"]):
                self.add_rule(line, variables)
        self.subjects = [term for term in parse_terms(" ".join(files[-1]["EVAL"]), {}) if isinstance(term, Apply)]
        self.constructors: dict[str, list[str]] = {
            sort: [] for file in files for line in file["SORTS"] for sort in line.split()}
        for name, signature in self.signatures.items():
            if name not in self.rules:
                self.constructors[signature.result].append(name)
        for name, rules in self.rules.items():
            if any(self.calls(pattern) for rule in rules for pattern in rule.patterns):
                sys.exit(f"{path}: cannot translate `{name}`, because one of its patterns holds a function")

    def add_rule(self, line: str, variables: dict[str, str]) -> None:
        sides, *tests = re.split(r"\s(?:and-)?if\s", line)
        left, right = parse_terms(sides, variables)
        assert isinstance(left, Apply)
        conditions = []
        for test in tests:
            first, second = parse_terms(test, variables)
            sort = self.signatures[first.symbol].result if isinstance(first, Apply) else variables[first]
            conditions.append(Condition(first, second, sort, "<>" not in test))
        bound = [part for part in subterms(left) if isinstance(part, str)]
        if len(set(bound)) < len(bound):
            sys.exit(f"cannot translate a left side that repeats a variable: {line}")
        self.rules.setdefault(left.symbol, []).append(Rule(left.arguments, tuple(conditions), right))

    def calls(self, term: Term) -> set[str]:
        return {part.symbol for part in subterms(term) if isinstance(part, Apply) and part.symbol in self.rules}

    def is_literal(self, term: Term) -> bool:
        """Whether the term consists of constructors alone."""
        return all(isinstance(part, Apply) and part.symbol not in self.rules for part in subterms(term))


def identifier(name: str) -> str:
    """Returns a distinct spelling of a REC name that is legal, after a prefix, in both OCaml and Haskell."""
    return name.replace("'", "''").replace('"', "'q")
