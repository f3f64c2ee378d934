"""Derives the shape of each kind's term: which of its tokens the term keeps, and which slot each child goes to.

Two properties must hold. First, the slots from left to right hold the children in source order, so fields that can come
in either order share one list. Second, different code gives different terms, so a token is dropped only if it is a
separator, or if the fields that are present determine how often it occurs.
"""
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from automaton import END, START, Automaton, Edge

SEPARATORS = {",", ";", "\n", "\0"}
BRACKETS = {"(", ")", "[", "]", "{", "}", "<", ">"}
MANY = 3  # Counts of a token are capped at this, which stands for any larger number.

Note = TypeVar("Note", bound=Hashable)


@dataclass
class Slot:
    labels: list[str]
    takes_unnamed: bool = False
    is_required: bool = False
    repeats: bool = False
    has_commas: bool = False
    is_list: bool = False
    kinds: set[str] = field(default_factory=set)


class Shape:
    def __init__(self, automaton: Automaton, drop: set[str]) -> None:
        self.edges = automaton.edges
        self.outgoing = automaton.outgoing()
        self.drop = drop
        self.node_places = {(edge.source, edge.target, edge.label) for edge in self.edges if edge.kinds and edge.label}
        self.later = {state: self.reachable(state) for state in range(automaton.states)}
        self.node_labels = {edge.label for edge in self.edges if edge.kinds}
        tokens = {edge.token for edge in self.edges if edge.token}
        self.mandatory = {token for token in tokens if 0 not in {count for count, _ in self.counts(token, "")}}

        # A witness is a field whose presence implies a token, so that the token can be dropped. A field that shares its
        # slot with others cannot be a witness, which may keep more tokens, so repeat until nothing changes.
        witnesses = {edge.label for edge in self.edges if edge.label and (edge.kinds or not edge.wrapper)}
        while True:
            self.kept = {(edge.token, bool(edge.label)) for edge in self.edges if self.is_meaningful(edge, witnesses)}
            self.slots = self.order_slots()
            shared = {label for slot in self.slots for label in slot.labels
                      if len(slot.labels) + slot.takes_unnamed > 1}
            if not witnesses & shared:
                break
            witnesses -= shared
        for index, slot in enumerate(self.slots):
            self.measure(index, slot)

    def reachable(self, start: int) -> set[int]:
        found, waiting = {start}, [start]
        while waiting:
            fresh = {edge.target for edge in self.outgoing[waiting.pop()]} - found
            found |= fresh
            waiting += fresh
        return found

    def outcomes(self, first: Note, advance: Callable[[Note, Edge], Note]) -> set[Note]:
        """Folds `advance` over every path from START to END, starting with `first`, and returns the results."""
        waiting = [(START, first)]
        found = set(waiting)
        while waiting:
            state, note = waiting.pop()
            fresh = {(edge.target, advance(note, edge)) for edge in self.outgoing[state]} - found
            found |= fresh
            waiting += fresh
        return {note for state, note in found if state == END}

    def counts(self, token: str, label: str) -> set[tuple[int, bool]]:
        """Returns each possible pair of how often `token` occurs and whether the field `label` is present."""
        def advance(note: tuple[int, bool], edge: Edge) -> tuple[int, bool]:
            is_field = edge.label == label != "" and (bool(edge.kinds) or label not in self.node_labels)
            return min(note[0] + (edge.token == token), MANY), note[1] or is_field
        return self.outcomes((0, False), advance)

    def is_meaningful(self, edge: Edge, witnesses: set[str]) -> bool:
        token = edge.token
        if not token or (edge.source, edge.target, edge.label) in self.node_places:
            return bool(token)
        if token in self.drop or token in SEPARATORS or (edge.wrapper and token in BRACKETS):
            return False
        if edge.label and edge.label not in self.node_labels:
            return True
        for label in ("", *sorted(witnesses)):
            counts = self.counts(token, label)
            if len(counts) == len({is_there for _, is_there in counts}) and max(counts)[0] < MANY:
                return False
        return True

    def is_part(self, edge: Edge) -> bool:
        return bool(edge.kinds) or (edge.token, bool(edge.label)) in self.kept

    def order_slots(self) -> list[Slot]:
        parts = [edge for edge in self.edges if self.is_part(edge)]
        labels = list(dict.fromkeys(edge.label for edge in parts if edge.label))
        before = {(a.label, b.label) for a in parts for b in parts if b.source in self.later[a.target]}
        for middle in labels:
            before |= {(a, b) for a in labels for b in labels if (a, middle) in before and (middle, b) in before}
        slots = []
        while labels:
            earliest = next(a for a in labels if all((a, b) in before for b in labels if (b, a) in before))
            slots.append(Slot([b for b in labels if b == earliest or (b, earliest) in before]))
            labels = [label for label in labels if label not in slots[-1].labels]

        def room(edge: Edge) -> tuple[int, int]:
            """Returns the last slot that can come before an unnamed child, and the first that can come after it."""
            named = [(index, part) for index, slot in enumerate(slots) for part in parts if part.label in slot.labels]
            return (max((index for index, part in named if edge.source in self.later[part.target]), default=-1),
                    min((index for index, part in named if part.source in self.later[edge.target]), default=len(slots)))

        unnamed = [edge for edge in parts if not edge.label]
        for edge in unnamed:
            last, first = room(edge)
            if last >= first:
                slots[first:last + 1] = [Slot([label for slot in slots[first:last + 1] for label in slot.labels], True)]
        for edge in sorted(unnamed, key=lambda each: room(each)[1]):
            last, first = room(edge)
            if not any(slot.takes_unnamed for slot in slots[max(last, 0):first + 1]):
                slots.insert(first, Slot([], True))
        return slots

    def slot_after(self, current: int, edge: Edge) -> int:
        """Returns the slot of the child on `edge`, by the same rule as syntax/slots.hpp."""
        candidates: Iterator[int] = (index for index, slot in enumerate(self.slots) if (
            edge.label in slot.labels if edge.label else slot.takes_unnamed and index >= current))
        return next(candidates, current)

    def measure(self, index: int, slot: Slot) -> None:
        def advance(note: tuple[int, int, bool], edge: Edge) -> tuple[int, int, bool]:
            current, count, after_comma = note
            if not self.is_part(edge):
                return current, count, after_comma or (edge.token == "," and current == index and count > 0)
            current = self.slot_after(current, edge)
            if current != index:
                return current, count, False
            slot.kinds |= edge.kinds
            slot.has_commas |= after_comma
            return current, min(count + 1, 2), False
        counts = {count for _, count, _ in self.outcomes((0, 0, False), advance)}
        slot.is_required = 0 not in counts
        slot.repeats = 2 in counts
        slot.is_list = slot.repeats or slot.takes_unnamed or len(slot.labels) > 1
