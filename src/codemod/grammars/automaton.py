"""Builds, from tree-sitter's grammar.json, an automaton for each kind of node that accepts its sequences of children.

Hidden rules make no nodes, so they are inlined. A recursive one becomes a loop, so an automaton may accept more
sequences than the grammar does, but never fewer.
"""
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

Rule = dict[str, Any]
START, END = 0, 1


@dataclass(frozen=True)
class Edge:
    """Consumes a token, or a node of one of `kinds`. An edge with neither consumes no child."""
    source: int
    target: int
    token: str = ""
    kinds: frozenset[str] = frozenset()
    label: str = ""  # The name of the child's field.
    wrapper: str = ""  # The flattened kind that the child was inlined from, if any.
    is_hidden_text: bool = False


@dataclass
class Automaton:
    edges: list[Edge] = field(default_factory=list)
    states: int = 2

    def new_state(self) -> int:
        self.states += 1
        return self.states - 1

    def outgoing(self) -> dict[int, list[Edge]]:
        result = defaultdict(list)
        for edge in self.edges:
            result[edge.source].append(edge)
        return result

    def merge_parallel_nodes(self) -> None:
        kinds: dict[Edge, set[str]] = defaultdict(set)
        for edge in self.edges:
            kinds[replace(edge, kinds=frozenset({"node"} if edge.kinds else ()))] |= edge.kinds
        self.edges = [replace(edge, kinds=frozenset(each)) for edge, each in kinds.items()]


@dataclass(frozen=True)
class Surroundings:
    """The field, alias and other context that a rule inherits from the rules around it."""
    label: str = ""
    is_label_fixed: bool = False  # tree-sitter applies an outer field to every child of an `inline` rule.
    alias: tuple[str, bool] | None = None
    wrapper: str = ""
    open_rules: tuple[tuple[str, int, int], ...] = ()


def unwrapped(rule: Rule) -> Rule:
    while rule["type"].startswith("PREC") or rule["type"] in ("RESERVED", "TOKEN", "IMMEDIATE_TOKEN"):
        rule = rule["content"]
    return rule


def is_token(rule: Rule) -> bool:
    while rule["type"].startswith("PREC") or rule["type"] == "RESERVED":
        rule = rule["content"]
    return rule["type"] in ("STRING", "PATTERN", "TOKEN", "IMMEDIATE_TOKEN")


class Grammar:
    def __init__(self, description: Rule, language: dict[str, Any]) -> None:
        self.rules: dict[str, Rule] = description["rules"]
        self.inline = set(description.get("inline", ()))
        self.supertypes = set(description.get("supertypes", ()))
        self.extras = [extra["name"] for extra in description["extras"] if "name" in extra]
        self.flatten = set(language.get("flatten", ()))
        self.never_flat_in = set(language.get("never_flat_in", ()))
        self.renamed_fields: dict[str, str] = language.get("fields", {})

    def is_hidden(self, name: str) -> bool:
        return name.startswith("_") or name in self.inline or name in self.supertypes

    def automata(self, more: Iterable[str]) -> dict[str, Automaton]:
        """Returns the automaton of each kind reachable from the start rule or from `more`, merging its aliases."""
        result: dict[str, Automaton] = defaultdict(Automaton)
        waiting = [(root, root) for root in (next(iter(self.rules)), *more)]
        seen = set(waiting)
        while waiting:
            kind, name = waiting.pop()
            builder = Builder(self, result[kind], kind not in self.never_flat_in)
            if name in self.rules and not is_token(self.rules[name]):
                builder.add(self.rules[name], START, END, Surroundings())
            waiting += sorted(builder.met - seen)
            seen |= builder.met
        for automaton in result.values():
            automaton.merge_parallel_nodes()
        return dict(sorted(result.items()))

    def kinds_of(self, names: Iterable[str]) -> Iterator[str]:
        """Yields the visible kinds that these names, which may be hidden rules or supertypes, stand for."""
        for name in names:
            automaton = Automaton()
            Builder(self, automaton, False).add({"type": "SYMBOL", "name": name}, START, END, Surroundings())
            for edge in automaton.edges:
                yield from edge.kinds


class Builder:
    def __init__(self, grammar: Grammar, automaton: Automaton, flattens: bool) -> None:
        self.grammar, self.automaton, self.flattens = grammar, automaton, flattens
        self.met: set[tuple[str, str]] = set()  # Each child kind that was seen, with the name of its rule.

    def step(self, source: int, target: int) -> None:
        self.automaton.edges.append(Edge(source, target))

    def add(self, rule: Rule, source: int, target: int, outer: Surroundings) -> None:
        match rule["type"]:
            case "BLANK":
                self.step(source, target)
            case "SEQ":
                for member in rule["members"]:
                    following = self.automaton.new_state()
                    self.add(member, source, following, outer)
                    source = following
                self.step(source, target)
            case "CHOICE":
                for member in rule["members"]:
                    self.add(member, source, target, outer)
            case "REPEAT" | "REPEAT1":
                first, last = self.automaton.new_state(), self.automaton.new_state()
                self.add(rule["content"], first, last, outer)
                for pair in ((source, first), (last, first), (last, target)):
                    self.step(*pair)
                if rule["type"] == "REPEAT":
                    self.step(source, target)
            case "FIELD":
                label = self.grammar.renamed_fields.get(rule["name"], rule["name"])
                labelled = outer if outer.is_label_fixed else replace(outer, label=label)
                self.add(rule["content"], source, target, labelled)
            case "ALIAS":
                self.add(rule["content"], source, target, replace(outer, alias=(rule["value"], rule["named"])))
            case "SYMBOL":
                self.add_symbol(rule["name"], source, target, outer)
            case "STRING" | "PATTERN" | "TOKEN" | "IMMEDIATE_TOKEN":
                inner = unwrapped(rule)
                if outer.alias:
                    self.add_child(*outer.alias, "", source, target, outer)
                elif inner["type"] == "STRING":
                    self.add_child(inner["value"], False, "", source, target, outer)
                else:
                    self.automaton.edges.append(Edge(source, target, is_hidden_text=True))
            case _:
                self.add(rule["content"], source, target, outer)

    def add_symbol(self, name: str, source: int, target: int, outer: Surroundings) -> None:
        rule = self.grammar.rules.get(name)
        if name in self.grammar.inline and rule:
            self.inline(name, source, target, replace(outer, is_label_fixed=bool(outer.label)))
        elif outer.alias:
            self.add_child(*outer.alias, name, source, target, outer)
        elif not self.grammar.is_hidden(name):
            self.add_child(name, True, name, source, target, outer)
        elif rule and not is_token(rule):
            self.inline(name, source, target, replace(outer, is_label_fixed=False))
        else:
            self.automaton.edges.append(Edge(source, target, is_hidden_text=True))

    def inline(self, name: str, source: int, target: int, outer: Surroundings) -> None:
        for other, first, last in outer.open_rules:
            if other == name:
                self.step(source, first)
                self.step(last, target)
                return
        self.add(self.grammar.rules[name], source, target,
                 replace(outer, open_rules=(*outer.open_rules, (name, source, target))))

    def add_child(self, kind: str, is_named: bool, name: str, source: int, target: int, outer: Surroundings) -> None:
        edge = Edge(source, target, label=outer.label, wrapper=outer.wrapper)
        if not is_named:
            self.automaton.edges.append(replace(edge, token=kind))
        elif kind in self.grammar.flatten and self.flattens and name in self.grammar.rules:
            self.inline(name, source, target, Surroundings(outer.label, False, None, kind, outer.open_rules))
        else:
            self.met.add((kind, name))
            self.automaton.edges.append(replace(edge, kinds=frozenset({kind})))
