"""Numbers the levels of a language's `precedence`, and writes it and its `places` as rows of table.hpp."""
from typing import Any

from initialisers import braced, quoted

Entry = dict[str, Any]
NO_OPERAND = -1


class Levels:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.named: dict[str, int] = {}
        self.numbers: list[int] = []
        for entry in entries:
            number = self.numbers[-1] + 1 if self.numbers else 0
            self.numbers.append(self.named.setdefault(entry["level"], number) if "level" in entry else number)
        self.named["primary"] = len(entries)

    def operators(self) -> str:
        rows = []
        for entry, level in zip(self.entries, self.numbers):
            groups = entry.get("groups", "left")
            operands = {"infix": (level + (groups != "left"), level + (groups != "right")),
                        "prefix": (NO_OPERAND, level), "postfix": (level, NO_OPERAND),
                        "closed": (NO_OPERAND, NO_OPERAND)}
            for fixity, (left, right) in operands.items():
                left = self.named[entry["left"]] if "left" in entry else left
                right = self.named[entry["right"]] if "right" in entry else right
                rows += [braced([quoted(name), level, left, right]) for name in entry.get(fixity, ())]
        return braced(rows)

    def places(self, entries: list[Entry]) -> str:
        return braced(braced([
            *(braced(map(quoted, entry.get(key, ()))) for key in ("in", "kinds", "through")),
            "Reach::" + entry.get("at", "child"), quoted(entry.get("when", "")), quoted(entry.get("brackets", "()")),
            self.named[entry["level"]] if "level" in entry else NO_OPERAND]) for entry in entries)
