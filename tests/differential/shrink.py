"""Makes a failing case smaller, for as long as it fails in the same way.

Each step yields another derivation of the same grammar, which is judged like any case. So a shrunk case is a failure in
its own right.
"""

from dataclasses import replace
from typing import Iterator

from cases import Case, Derivation, holes, nonterminal, split
from language import Language
from trial import Result, Trial

MAX_ROUNDS = 10
TRIES_PER_ROUND = 12
SMALL_ENOUGH = 32  # Characters.


def simplest(language: Language, name: str) -> Derivation:
    production = language.grammar[name][0]
    return Derivation(name, production, split(production), [simplest(language, hole) for hole in holes(production)])


def alternatives(language: Language, name: str) -> set[str]:
    """Returns `name` and the nonterminals that it derives through unit productions."""
    names, unread = {name}, [name]
    while unread:
        for production in language.grammar[unread.pop()]:
            if len(split(production)) == 1:
                unread += set(holes(production)) - names
                names.update(holes(production))
    return names


def simplifications(language: Language, node: Derivation, slot: str, is_capture: bool) -> Iterator[Derivation]:
    yield simplest(language, slot)
    names = alternatives(language, slot)
    may_be_site = not is_capture or slot in language.groups
    yield from (inner for child in node.children for inner in child.walk()
                if inner.name in names and (may_be_site or not inner.site))
    yield node._replace(laid_out=split(node.production))
    for index, (name, child) in enumerate(zip(node.slots(), node.children)):
        for other in simplifications(language, child, nonterminal(name), bool(node.site)):
            if other != child:
                yield node._replace(children=[*node.children[:index], other, *node.children[index + 1:]])


def smaller_cases(case: Case) -> list[Case]:
    """Returns the cases that are one step smaller, the smallest first."""
    if len(case.marked) <= SMALL_ENOUGH:
        return []
    cases = [replace(case, derivation=other)
             for other in simplifications(case.language, case.derivation, "file", False)]
    cases.append(replace(case, line_end="\n"))
    by_text = {other.source: other for other in cases
               if len(other.source) < len(case.source) and bool(other.sites) == bool(case.sites)}
    return sorted(by_text.values(), key=lambda other: len(other.source))


def shrink(trial: Trial, failures: list[Result]) -> list[Result]:
    """Shrinks all the failures together, so that each round needs only one run of pleach."""
    best = list(failures)
    untried = {index: smaller_cases(result.case) for index, result in enumerate(best) if result.case}
    for _ in range(MAX_ROUNDS):
        tries = {index: cases[:TRIES_PER_ROUND] for index, cases in untried.items() if cases}
        batch = trial.accept([case for cases in tries.values() for case in cases], "shrunk")
        results = {id(result.case): result for result in trial.test(batch)}
        for index, cases in tries.items():
            same = [result for case in cases if (result := results.get(id(case))) and result.key() == best[index].key()]
            best[index] = same[0] if same else best[index]
            untried[index] = smaller_cases(same[0].case) if same else untried[index][TRIES_PER_ROUND:]
    return best
