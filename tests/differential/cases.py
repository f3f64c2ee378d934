"""Derives random cases from a language's grammar.

A case is one small file with one site or a few, each for a different rule. It is kept as a derivation, so that it can
be printed as the input, as the input with explicit groups, and as the intended result of rewriting any of its sites.

A site is a place where a rule must match. Its mark is a unique name such as `m17`, which only that rule matches.
"""

import random
import re
from dataclasses import dataclass
from functools import cache
from typing import Collection, Iterator, NamedTuple, Optional, Sequence, Union

from language import Language, Rule

KINDS = {"put": 8, "wrap": 3, "delete": 2, "move": 3, "grouping": 4}  # With their weights.
HOLE = re.compile(r"\$\$|\$\{(\w+)\}|\$([A-Za-z_]+\d?)(?:(?<=\d)\.\.\.)?")
COMMENT = re.compile(r"note\d+x")
MARK = re.compile(r"(?<![A-Za-z0-9])m\d+(?!\d)")

# In a printed input, these enclose each site that deletes something, and each element that a rule drops.
DELETION = "\x01", "\x02"


class Literal(str):
    """A production's own text, whose lines are indented already."""


class Hole(NamedTuple):
    name: str


class Routes(NamedTuple):
    """The choices by which one nonterminal can derive a target nonterminal."""

    ways: list[tuple[str, int]]  # Each is a production, and the index of a hole in it that can derive the target.
    wandering: list[float]  # A weight for each way, which slightly favours the ways nearer to the target.
    direct: list[float]  # A weight for each way, which almost always picks one of the nearest.


class Site(NamedTuple):
    mark: str
    rule: Rule


class Derivation(NamedTuple):
    """One use of a production, or of a site's source text."""

    name: str  # The nonterminal.
    production: str
    laid_out: Sequence[Union[str, Hole]]  # The production's parts, with random gaps.
    children: list["Derivation"]  # One for each hole, or in a site for each variable.
    site: Optional[Site] = None

    def slots(self) -> list[str]:
        return list(dict.fromkeys(holes(self.production))) if self.site else holes(self.production)

    def walk(self) -> Iterator["Derivation"]:
        yield self
        for child in self.children:
            yield from child.walk()


@cache
def split(production: str) -> tuple[Union[str, Hole], ...]:
    parts, done = [], 0
    for hole in HOLE.finditer(production):
        parts += [production[done:hole.start()], "$" if hole[0] == "$$" else Hole(hole[1] or hole[2])]
        done = hole.end()
    return tuple(part if isinstance(part, Hole) else Literal(part) for part in [*parts, production[done:]] if part)


@cache
def holes(production: str) -> list[str]:
    return [part.name for part in split(production) if isinstance(part, Hole)]


def nonterminal(variable: str) -> str:
    return variable.rstrip("0123456789")


def mark_of(index: int) -> str:
    return f"m{index}"


def join(parts: list[str]) -> str:
    """Joins texts, and indents the later lines of each as far as the line in which it starts."""
    text = ""
    for part in parts:
        if "\n" in part and not isinstance(part, Literal):
            line = text[text.rfind("\n") + 1:]
            part = part.replace("\n", "\n" + line[:len(line) - len(line.lstrip(" "))])
        text += part
    return text


@dataclass
class Case:
    language: Language
    kind: str
    derivation: Derivation
    line_end: str
    ends_in_line_end: bool

    def __post_init__(self) -> None:
        self.sites = [node for node in self.derivation.walk() if node.site]
        self.marks = {node.site.mark for node in self.sites}
        self.marked = self.show(self.derivation, (), False)
        self.prelude = self.language.prelude(self.marked)
        self.source = self.finish(self.marked)

    def intended(self, rewritten: Collection[str]) -> str:
        """Returns the text with explicit groups, after rewriting the sites that have these marks."""
        return self.finish(self.show(self.derivation, rewritten, True))

    def comments(self) -> set[str]:
        """Returns the comments that must survive: all but those in or next to something that is deleted."""
        near = rf"(?:[\s,;/*#\\]|{COMMENT.pattern})*"
        rest = self.marked
        if DELETION[0] in rest:
            rest = re.sub(f"{near}{DELETION[0]}.*{DELETION[1]}{near}", "", rest, flags=re.S)
        return set(COMMENT.findall(rest))

    def finish(self, text: str) -> str:
        text = text.replace("␣", " ").replace("¶", "\n").replace(DELETION[0], "").replace(DELETION[1], "")
        return (self.prelude + text + "\n" * self.ends_in_line_end).replace("\n", self.line_end)

    def show(self, node: Derivation, rewritten: Collection[str], explicit: bool) -> str:
        if not node.site:
            if not node.children:
                return "".join(node.laid_out)
            children = iter(node.children)
            return join([self.show(next(children), rewritten, explicit) if isinstance(part, Hole) else part
                         for part in node.laid_out])

        def group(name: str, text: str) -> str:
            form = self.language.groups.get(name) if explicit else None
            return join([text if isinstance(part, Hole) else part for part in split(form)]) if form else text

        mark, rule = node.site
        if mark in rewritten:
            parts = split(rule.right if rule.intended is None else rule.intended.replace("MARK", mark))
        else:  # A gap can change the parse, as a line break after `return` does. So the explicit text has none.
            parts = split(node.production) if explicit else node.laid_out
        captures = {variable: group(nonterminal(variable), self.show(child, rewritten, explicit))
                    for variable, child in zip(node.slots(), node.children)}
        if not explicit and rule.kind != "delete":
            kept = holes(rule.right if rule.intended is None else rule.intended)
            captures = {variable: text if variable in kept else text.join(DELETION)
                        for variable, text in captures.items()}
        text = join([captures[part.name] if isinstance(part, Hole) else part for part in parts])
        return text.join(DELETION) if rule.kind == "delete" and not explicit else group(node.name, text)


class Generator:
    def __init__(self, language: Language, rules: dict[str, Rule], seed: int, kinds: list[str]):
        self.language, self.grammar = language, language.grammar
        self.random = random.Random(f"{language.name} {seed}")
        self.rules = {kind: [item for item in rules.items() if item[1].kind == kind] for kind in KINDS}
        self.kinds = {kind: KINDS[kind] for kind in kinds if self.rules[kind] or kind == "grouping"}
        places = {at for rule in rules.values() for at in rule.at.split()}
        self.routes = {at: self.find_routes(at) for at in places}
        self.inner = {at: [item for item in rules.items() if at in item[1].at.split() and item[1].kind != "delete"]
                      for at in places}

    def find_routes(self, target: str) -> dict[str, Routes]:
        """Returns, for each nonterminal, the holes of its productions that can derive `target`."""
        distance, nearest = {target: 0}, {target}
        while nearest:
            steps = max(distance.values()) + 1
            nearest = {name for name, productions in self.grammar.items()
                       if name not in distance and any(nearest.intersection(holes(p)) for p in productions)}
            distance.update(dict.fromkeys(nearest, steps))
        routes = {}
        for name in distance:
            ways = [(p, index, distance[hole]) for p in self.grammar[name]
                    for index, hole in enumerate(holes(p)) if hole in distance]
            weights = ([base ** -way[2] for way in ways] for base in (1.5, 30))
            routes[name] = Routes([way[:2] for way in ways], *weights)
        return routes

    def case(self) -> Case:
        chance = self.random.random
        self.comments = 0
        self.gap_rate = self.random.choice([0, 0, 0, 0.04, 0.12])
        self.site_rate = 0.0
        kind, = self.random.choices(list(self.kinds), list(self.kinds.values()))
        if kind == "grouping":
            derivation = self.derive("file", self.random.randint(3, 6))
        else:
            mark, rule = self.random.choice(self.rules[kind])
            self.site_rate = 0.3 if kind != "delete" and chance() < 0.2 else 0.0
            self.marks = {mark}
            at = self.random.choice(rule.at.split())
            derivation = self.derive_around("file", at, mark, rule, self.random.randint(2, 8))
        return Case(self.language, kind, derivation, "\r\n" if chance() < 0.03 else "\n", chance() > 0.03)

    def derive(self, name: str, depth: int) -> Derivation:
        if self.site_rate and self.inner.get(name) and len(self.marks) < 3 and self.random.random() < self.site_rate:
            mark, rule = self.random.choice(self.inner[name])
            if mark not in self.marks:
                self.marks.add(mark)
                return self.site(name, mark, rule)
        return self.expand(name, depth)

    def expand(self, name: str, depth: int) -> Derivation:
        productions = self.grammar[name]
        production = self.random.choice(productions) if depth > 0 or name.isupper() else productions[0]
        parts = self.lay_out(production, name.isupper())
        # A choice between nonterminals adds no depth.
        children = [self.derive(hole, depth - (len(parts) > 1 and self.random.choice((1, 1, 2))))
                    for hole in holes(production)]
        return Derivation(name, production, parts, children)

    def derive_around(self, name: str, at: str, mark: str, rule: Rule, steps: int) -> Derivation:
        """Derives a text from `name` in which one occurrence of `at` is a site. The rest of the text is kept small."""
        ways, wandering, direct = self.routes[at][name]
        if name == at and (not ways or steps <= 0 or self.random.random() < 0.3):
            return self.site(at, mark, rule)
        (production, chosen), = self.random.choices(ways, wandering if steps > 0 else direct)
        children = [self.derive_around(hole, at, mark, rule, steps - 1) if index == chosen
                    else self.derive(hole, self.random.choice((0, 0, 1)))
                    for index, hole in enumerate(holes(production))]
        return Derivation(name, production, self.lay_out(production, name.isupper()), children)

    def site(self, at: str, mark: str, rule: Rule) -> Derivation:
        source = (rule.left if rule.source is None else rule.source).replace("MARK", mark)
        node = Derivation(at, source, self.lay_out(source, False), [], Site(mark, rule))
        for name in map(nonterminal, node.slots()):
            # A capture may itself be a site only if its result is always one node. Otherwise this rule would not match.
            derive = self.derive if name in self.language.groups else self.expand
            node.children.append(derive(name, self.random.choice((0, 1, 1, 1, 1, 2, 2, 3))))
        return node

    def lay_out(self, production: str, is_token: bool) -> Sequence[Union[str, Hole]]:
        parts = split(production)
        if is_token or not self.gap_rate:
            return parts
        result = []
        for index, part in enumerate(parts):
            if not isinstance(part, Hole):
                result.append(Literal(re.sub(r"(?<=\S) (?=\S)", lambda _: self.gap() or " ", part)))
            elif part.name.isupper():
                result.append(part)
            else:
                # No gap goes at either end of the production, because the enclosing production adds those.
                before, after = index > 0 and self.gap(), index + 1 < len(parts) and self.gap()
                if before and isinstance(result[-1], str) and result[-1].rstrip(" ").endswith("\n"):
                    before = before.strip(" \\")  # A line starts here, and its indentation may have meaning.
                result += filter(None, [before, part, after])
        return result

    def gap(self) -> Optional[str]:
        if self.random.random() >= self.gap_rate:
            return None
        self.comments += 1
        return self.random.choice(self.language.gaps).replace("COMMENT", f"note{self.comments}x")
