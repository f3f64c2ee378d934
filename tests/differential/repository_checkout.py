"""Runs pleach and a judge on a temporary copy of a repository, and tallies the outcomes."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from judge import Judge, Verdict
from repository_languages import PROFILES

Range = tuple[int, int]


def range_of(line: dict) -> Range:
    return line["start"]["offset"], line["end"]["offset"]


def contains(outer: Range, inner: Range) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


@dataclass
class Source:
    name: str
    data: bytes
    verdict: Verdict

    def place(self, offset: int) -> str:
        return self.name + ":" + str(self.data.count(b"\n", 0, offset) + 1)


@dataclass
class Rewritten:
    data: bytes
    left: list[tuple[Range, str]] = field(default_factory=list)
    skipped: str = ""  # The reason, if pleach gave up on the whole file.


class Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.examples: dict[tuple[str, str], list[tuple[str, dict[str, bytes]]]] = defaultdict(list)

    def add(self, outcome: str, cause: str, place: str, **texts: bytes) -> None:
        self.counts[outcome] += 1
        self.examples[outcome, cause].append((place, texts))

    def add_reports(self, source: Source, result: Rewritten) -> None:
        for (begin, end), cause in result.left:
            self.add("left", cause, source.place(begin), site=source.data[begin:end])
        if result.skipped:
            self.add("refused", result.skipped, source.name)


class Checkout:
    def __init__(self, language: str, original: Path, scratch: Path, judge: Judge, pleach: list[str], flags: list[str],
                 globs: list[str]):
        """`pleach` is the program and its flags, and `flags` are clang's. Each may name files in `scratch`."""
        self.language, self.profile = language, PROFILES[language]
        self.scratch, self.judge, self.pleach, self.flags = scratch, judge, pleach, flags
        self.folder = scratch / "original"
        shutil.copytree(original, self.folder, symlinks=True, ignore=shutil.ignore_patterns(".git", "node_modules"))
        names = sorted({str(path.relative_to(self.folder)) for glob in globs for path in self.folder.glob(glob)
                        if path.suffix[1:] in self.profile.extensions.split() and path.is_file()
                        and not path.is_symlink()})
        texts = {name: (self.folder / name).read_bytes() for name in names}
        verdicts = self.ask([self.folder / name for name in names])
        self.sources = [Source(name, texts[name], verdict) for name, verdict in zip(names, verdicts)]
        self.judged = [source for source in self.sources if not source.verdict.errors]
        self.unparsed: dict[str, str] = {}  # The files in which pleach reports syntax errors, and where.

    def ask(self, paths: list[Path]) -> list[Verdict]:
        return self.judge.read(["\t".join([str(path), *self.flags]) for path in paths])

    def judge_variants(self, texts: dict[str, bytes]) -> dict[str, Verdict]:
        """Judges new texts of the named files. Each is written beside its original, so that its includes resolve."""
        paths = [(self.folder / name).with_name("variant-" + Path(name).name) for name in texts]
        for path, data in zip(paths, texts.values()):
            path.write_bytes(data)
        return dict(zip(texts, self.ask(paths)))

    def run(self, command: list[str], module: str, folder: Path, names: list[str]) -> tuple[list[dict], str]:
        """Runs pleach with these rules on the named files. Returns its JSON lines and its stderr."""
        rules = self.scratch / "rules.str"
        rules.write_text(f"module check imports libstratego-lib\n{module}\n")
        done = subprocess.run(
            [self.pleach[0], *command, rules, "--json", "--lang", self.language, "--files-from", "-", *self.pleach[1:]],
            input=b"\0".join(map(os.fsencode, names)) + b"\0", cwd=folder, capture_output=True)
        stderr = done.stderr.decode(errors="replace")
        if done.returncode < 0 or not re.search(r"^(\d+ match(es)? in )?\d+ of \d+ file", stderr, re.M):
            raise RuntimeError(f"pleach ended with status {done.returncode}\n{stderr[-1000:]}")
        return [json.loads(line) for line in done.stdout.splitlines()], stderr

    def search(self, module: str) -> dict[str, set[Range]]:
        lines, stderr = self.run(["search"], module, self.folder, [source.name for source in self.judged])
        self.unparsed.update({name: place
                              for place, name in re.findall(r"^syntax error at ((.*):\d+:\d+)$", stderr, re.M)})
        found = defaultdict(set)
        for line in lines:
            if "text" in line:
                found[line["path"]].add(range_of(line))
        return found

    def rewrite(self, module: str, texts: dict[str, bytes]) -> dict[str, Rewritten]:
        folder = self.scratch / "rewritten"
        for name, data in texts.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        lines = self.run(["rewrite", "--write"], module, folder, list(texts))[0]
        results = {name: Rewritten((folder / name).read_bytes()) for name in texts}
        for line in lines:
            if "left" in line:
                results[line["path"]].left.append((range_of(line), line["left"]))
            elif "skipped" in line:
                results[line["path"]].skipped = line["skipped"]
        return results

    def add_miss(self, tally: Tally, source: Source, cause: str, site: Range) -> None:
        """Records a missed site. It does not count as a failure if pleach reported syntax errors in that file."""
        outcome = "unparsed" if source.name in self.unparsed else "missed"
        tally.add(outcome, cause, source.place(site[0]), site=source.data[site[0]:site[1]])


def line_at(data: bytes, offset: int) -> bytes:
    return data[data.rfind(b"\n", 0, offset) + 1:].partition(b"\n")[0].strip()


def kind(node: list) -> str:
    return node[0].removeprefix("MacroArgument ").partition(" ")[0]
