"""Turns the rules of a function into the body that a functional programmer would write for it.

The left sides become the clauses of one match. If a condition fails, its clause goes on to the later rules that can
match the same arguments. It keeps the results of the calls that it has made, so no path makes the same call twice.

A variable is named after its position in the arguments (`x2_1` is the first field of the second), so all rules agree
on names. A term that the left side has matched is reused instead of being built again.
"""
from typing import NamedTuple, Sequence

from spec import Apply, Condition, Rule, Spec, Term, subterms


class Pattern(NamedTuple):
    name: str  # The variable that is bound to the whole term, or "_".
    symbol: str | None = None  # None matches anything.
    fields: tuple["Pattern", ...] = ()


class Match(NamedTuple):
    subjects: tuple[Term, ...]
    clauses: list[tuple[tuple[Pattern, ...], "Body"]]


class Let(NamedTuple):
    name: str
    value: Term
    body: "Body"


class IfEqual(NamedTuple):
    sort: str
    left: Term
    right: Term
    then: "Body"
    otherwise: "Body"


class Return(NamedTuple):
    value: Term


Body = Match | Let | IfEqual | Return | None  # None means that no rule applies.
Patterns = tuple[Pattern, ...]
ANYTHING = Pattern("_")


class Case(NamedTuple):
    """A rule whose variables are named after their positions."""
    patterns: Patterns
    conditions: tuple[Condition, ...]
    right: Term


class Known(NamedTuple):
    """What the path to some point in a body has established."""
    matched: tuple[Patterns, ...]
    names: dict[Term, str]  # The terms that variables hold.
    equalities: dict[tuple[Term, Term], bool]


def parameters(arity: int) -> tuple[str, ...]:
    return tuple(f"x{number + 1}" for number in range(arity))


def substitute(term: Term, names: dict[Term, str]) -> Term:
    """Replaces subterms with their names, from the leaves up."""
    if isinstance(term, Apply):
        term = Apply(term.symbol, tuple(substitute(argument, names) for argument in term.arguments))
    return names.get(term, term)


def name_by_position(rule: Rule) -> Case:
    names: dict[Term, str] = {}

    def pattern(term: Term, name: str) -> Pattern:
        if isinstance(term, str):
            names[term] = name
            return Pattern(name)
        fields = tuple(pattern(field, f"{name}_{number + 1}") for number, field in enumerate(term.arguments))
        if fields:
            names[substitute(term, names)] = name
        return Pattern(name, term.symbol, fields)

    patterns = tuple(map(pattern, rule.patterns, parameters(len(rule.patterns))))
    conditions = tuple(each._replace(left=substitute(each.left, names), right=substitute(each.right, names))
                       for each in rule.conditions)
    # The function's parameters already name the whole arguments.
    return Case(tuple(each._replace(name="_") for each in patterns), conditions, substitute(rule.right, names))


def overlap(first: Patterns, second: Patterns) -> bool:
    return all(a.symbol is None or b.symbol is None or (a.symbol == b.symbol and overlap(a.fields, b.fields))
               for a, b in zip(first, second))


def covers(general: Patterns, special: Patterns) -> bool:
    return all(a.symbol is None or (a.symbol == b.symbol and covers(a.fields, b.fields))
               for a, b in zip(general, special))


def literal_pattern(term: Term) -> Pattern:
    assert isinstance(term, Apply)
    return Pattern("_", term.symbol, tuple(map(literal_pattern, term.arguments)))


def function_body(spec: Spec, function: str) -> Body:
    arguments = parameters(len(spec.signatures[function].arguments))

    def first_of(cases: Sequence[Case], known: Known) -> Body:
        if not cases:
            return None
        if not arguments or any(covers(cases[0].patterns, patterns) for patterns in known.matched):
            return attempt(cases[0], cases[1:], known)
        clauses: list[tuple[Patterns, Body]] = []
        for number, case in enumerate(cases):
            if not any(covers(earlier, case.patterns) for earlier, _ in clauses):
                rest = [each for each in cases[number + 1:] if overlap(each.patterns, case.patterns)]
                inside = known._replace(matched=(*known.matched, case.patterns))
                clauses.append((case.patterns, attempt(case, rest, inside)))
        return Match(arguments, clauses)

    def attempt(case: Case, rest: Sequence[Case], known: Known) -> Body:
        """Tests the conditions of a rule that has matched, and falls back on `rest`."""
        terms = [side for each in case.conditions[:1] for side in (each.left, each.right)] or [case.right]
        terms = [substitute(term, known.names) for term in terms]
        parts = [part for term in terms for part in subterms(term) if isinstance(part, Apply) and part.arguments]
        for part in reversed(parts):  # A term comes after its subterms.
            # A call in a condition gets a name, because a right side or a later rule may need it.
            if part.symbol in spec.rules if case.conditions else parts.count(part) > 1 and not spec.is_literal(part):
                name = f"v{len(known.names) + 1}"
                return Let(name, part, attempt(case, rest, known._replace(names={**known.names, part: name})))
        if not case.conditions:
            return Return(terms[0])

        condition = case.conditions[0]
        left, right = sorted(terms, key=spec.is_literal)

        def branch(are_equal: bool) -> Body:
            inside = known._replace(equalities={**known.equalities, (left, right): are_equal})
            if are_equal == condition.wants_equal:
                return attempt(case._replace(conditions=case.conditions[1:]), rest, inside)
            return first_of(rest, inside)

        if (left, right) in known.equalities:
            return branch(known.equalities[left, right])
        if not spec.is_literal(right):
            return IfEqual(condition.sort, left, right, branch(True), branch(False))
        if any(holds and a == left and spec.is_literal(b) for (a, b), holds in known.equalities.items()):
            return branch(False)  # `left` is known to be another literal.
        otherwise = branch(False)
        others = (otherwise.clauses if isinstance(otherwise, Match) and otherwise.subjects == (left,)
                  else [((ANYTHING,), otherwise)])
        return Match((left,), [((literal_pattern(right),), branch(True)), *others])

    return first_of([name_by_position(rule) for rule in spec.rules[function]], Known((), {}, {}))
