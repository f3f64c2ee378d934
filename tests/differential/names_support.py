"""What both checks of `pleach/names` need: positions, a run of pleach, and a report."""

import bisect
import codecs
import itertools
import json
import os
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from repository_checkout import line_at

# `say` prints a list of strings and numbers as a line of JSON, after the current node's path, line and column.
PRELUDE = """module check imports libstratego-lib pleach/names pleach/origins
strategies
  say(|facts) = where(origin-position => (path, line, column); <write-to-string; echo> [path, line, column | facts])
"""


class Text:
    """A file's bytes. Judges count those, and pleach counts lines and characters."""

    def __init__(self, folder: Path, name: str):
        self.name, self.data = name, (folder / name).read_bytes()
        self.lines = self.data.split(b"\n")
        self.starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]

    def offset(self, line: int, column: int) -> int:
        data = self.lines[line - 1]
        skipped = len(codecs.BOM_UTF8) if line == 1 and data.startswith(codecs.BOM_UTF8) else 0
        before = data[skipped:].decode(errors="surrogateescape")[:column - 1]
        return self.starts[line - 1] + skipped + len(before.encode(errors="surrogateescape"))

    def position(self, offset: int) -> str:
        line = bisect.bisect_right(self.starts, offset)
        return f"{line}:{len(self.data[self.starts[line - 1]:offset].decode(errors='replace')) + 1}"

    def place(self, offset: int) -> str:
        return f"{self.name}:{self.position(offset)}: {line_at(self.data, offset).decode(errors='replace')[:120]}"


class Run(NamedTuple):
    said: dict[str, list[list]]  # For each file, what the rules printed: a line, a column and the facts.
    unparsed: set[str]  # The files in which pleach reports a syntax error.
    complaints: list[str]  # The sites that it left and the files that it skipped.


class Pleach(NamedTuple):
    program: Path
    engine: str
    jobs: int

    def rewrite(self, strategies: str, folder: Path, names: list[str], *flags: str) -> Run:
        with tempfile.TemporaryDirectory() as scratch:
            rules = Path(scratch, "check.str")
            rules.write_text(PRELUDE + strategies)
            done = subprocess.run(
                [self.program, "rewrite", rules, "--json", "--files-from", "-", "--engine", self.engine, "-j",
                 str(self.jobs), *flags], input=b"\0".join(map(os.fsencode, names)) + b"\0", cwd=folder,
                capture_output=True)
        stderr = done.stderr.decode(errors="replace")
        if done.returncode < 0 or not re.search(r"^\d+ of \d+ file", stderr, re.M):
            raise RuntimeError(f"pleach ended with status {done.returncode}\n{stderr[-1000:]}")
        run = Run(defaultdict(list), set(re.findall(r"^syntax error at (.*):\d+:\d+$", stderr, re.M)), [])
        for line in done.stdout.splitlines() + [each for each in done.stderr.splitlines() if each.startswith(b'["')]:
            entry = json.loads(line)
            if isinstance(entry, list):
                run.said[entry[0]].append(entry[1:])
            elif "left" in entry or "skipped" in entry:
                run.complaints.append(f"{entry['path']}: {entry.get('left') or entry['skipped']}")
        return run


class Report:
    """Counts outcomes, and keeps the places of those that have a cause. An outcome in capitals is a failure."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.places: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, outcome: str, cause: str, place: str) -> None:
        self.places[outcome, cause].append(place)

    def has_failures(self) -> bool:
        return any(outcome.isupper() for outcome, _ in self.places)

    def print_examples(self, limit: int) -> None:
        for (outcome, cause), places in sorted(self.places.items()):
            print(f"== {outcome}, {len(places)}: {cause}")
            for place in places if outcome.isupper() else places[:limit]:
                print(f"  {place}")

    def print_counts(self) -> None:
        for what, count in self.counts.items():
            print(f"{count:9} {what}")
        for (outcome, cause), places in sorted(self.places.items()):
            print(f"{len(places):9} {outcome}: {cause}")
