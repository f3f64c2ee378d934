"""innermost.py PLEACH [SPEC.rec...]: compares Stratego's `innermost` with `pleach reduce` on the same rules.

Each specification is translated into Stratego rules. `reduce` runs without the passes that apply only to rewrite
systems. Both programs reduce the specification's first EVAL term, and print the result into a pipe.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from measure import fastest, run
from rules import OWN_SPECS

MAX_RATIO = 2
SECTIONS = ("SORTS", "CONS", "OPNS", "VARS", "RULES", "EVAL", "END-SPEC")
NAME = r"""[\w'"]+"""


def sections(spec: Path, seen: set[Path]) -> Iterator[dict[str, list[str]]]:
    """Yields the lines of each imported file, and then of `spec`, grouped by section."""
    seen.add(spec)
    head, *lines = filter(None, (line.split("#")[0].strip() for line in spec.read_text().splitlines()))
    for name in head.partition(":")[2].split():
        if (imported := spec.with_name(f"{name.lower()}.rec")) not in seen:
            yield from sections(imported, seen)
    found: dict[str, list[str]] = {name: [] for name in SECTIONS}
    current: list[str] = []
    for line in lines:
        if line in found:
            current = found[line]
        elif current is found["RULES"] and re.match(r"(and-)?if\s+[^\s(]", line):
            current[-1] += f" {line}"
        else:
            current.append(line)
    yield found


class Translation:
    def __init__(self, spec: Path) -> None:
        self.files = list(sections(spec, set()))
        declarations = (line.partition(":") for file in self.files for line in file["CONS"] + file["OPNS"])
        self.arities = {name.strip(): len(sorts.partition("->")[0].split()) for name, _, sorts in declarations}
        self.names = {name: f"C{number}" for number, name in enumerate(self.arities)}

    def term(self, text: str, variables: list[str]) -> str:
        def renamed(name: re.Match[str]) -> str:
            if name[0] in variables:
                return f"x{variables.index(name[0])}"
            return self.names[name[0]] + ("" if self.arities[name[0]] else "()")
        return re.sub(NAME, renamed, re.sub(r"\s", "", text).replace(";", ","))

    def rule(self, line: str, variables: list[str]) -> str:
        sides, *conditions = re.split(r"\s(?:and-)?if\s", line)
        text = "Step : " + " -> ".join(self.term(side, variables) for side in sides.split("->"))
        for condition in conditions:
            left, right = (self.term(side, variables) for side in re.split("<>|=", condition))
            test = f"<eq> (<innermost(Step)> {left}, <innermost(Step)> {right})"
            text += f" where not({test})" if "<>" in condition else f" where {test}"
        return text

    def program(self) -> str:
        lines = ["module translated imports libstratego-lib", "signature constructors"]
        for name, arity in self.arities.items():
            lines.append(f"{self.names[name]} : " + (" * ".join("T" * arity) + " -> T" if arity else "T"))
        lines.append("rules")
        for file in self.files:
            variables = [name for line in file["VARS"] for name in line.partition(":")[0].split()]
            lines += (self.rule(line, variables) for line in file["RULES"])
        return "\n".join([*lines, "strategies main = innermost(Step)"])


def report(pleach: str, spec: Path, scratch: Path) -> bool:
    translation = Translation(spec)
    subject = translation.files[-1]["EVAL"][0]
    (scratch / "translated.str").write_text(translation.program())
    (scratch / "subject").write_text(translation.term(subject, []))
    rules = [pleach, "reduce", str(spec), "-e", subject, "--engine", "native", "--disable", "memo,counters,sorts"]
    strategy = [pleach, "run", f"{scratch}/translated.str", "-i", f"{scratch}/subject", "--engine", "native"]
    expected = translation.term(subprocess.check_output([*rules[:5], "--engine", "vm"], text=True), [])
    if subprocess.check_output([*strategy[:5], "--engine", "vm"], text=True).strip() != expected:
        sys.exit(f"{spec}: the results differ")
    for command in (rules, strategy):
        run(command, scratch)
    rounds = [[fastest(command, scratch, 1).cpu for command in (rules, strategy)] for _ in range(5)]
    theirs, ours = (min(column) for column in zip(*rounds))
    print(f"| {spec.stem} | {theirs:.3f} | {ours:.3f} | {ours / theirs:.2f} |", flush=True)
    return bool(ours <= MAX_RATIO * theirs)


def main(pleach: str, specs: list[Path]) -> int:
    print("| specification | `reduce` s | `innermost` s | ratio |\n| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if all([report(pleach, spec, Path(scratch)) for spec in specs]) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], [Path(name) for name in sys.argv[2:]] or OWN_SPECS))
