"""Compares pleach's answer for each name with a resolver's.

A resolver is a judge that reads all its paths from stdin, one a line, since a file's names may depend on the others.
For each it then prints a line of JSON, with an error only if the file does not parse:

    {"error": "", "names": [[offset, kind, declaration, full name, remark], ...]}

Offsets count the file's bytes, and the declaration is -1 if there is none. The kind is "parameter", "local", "import",
"type parameter" (of a type, since a function's is a local) or "other". The full name is "" unless the variable stands
for one imported thing. The remark says what is special about the place, and is a key of CAUSES or "".
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Callable, NamedTuple

import compiled
from judge import JUDGES
from languages import javascript
from names_support import Pleach, Report, Text

STRATEGIES = """
  main = topdown(try(answer))
  answer = where(declaration; origin-position => (_, line, column)); say(|[<kind>, line, column, <full-name>])
  kind = is-parameter < !"parameter" + is-local < !"local" + qualified-name < !"import" + !"other"
  full-name = qualified-name <+ !""
"""


class Answer(NamedTuple):
    kind: str = "other"
    declaration: int = -1
    full_name: str = ""
    remark: str = ""

    def describe(self, text: Text) -> str:
        if self.declaration < 0:
            return "no declaration"
        return f"{self.kind} {self.full_name}".strip() + f" at {text.position(self.declaration)}"


class Resolver(NamedTuple):
    extensions: str
    command: Callable[[], list[str]]


RESOLVERS = {
    "python": Resolver("py", lambda: [sys.executable, str(JUDGES / "python_names.py")]),
    "typescript": Resolver("ts mts cts tsx", lambda: javascript.judge("names.js")),
    "java": Resolver("java", lambda: compiled.java("JavaNames")),
    "go": Resolver("go", lambda: compiled.go("go_names")),
}

# The differences that follow from pleach's design. Each needs the judge's remark, and excuses only certain answers.
CAUSES: dict[str, tuple[str, Callable[[Answer], bool]]] = {
    "unbound member": ("a Python class reads a name before it binds it, and gets the file's import",
                       lambda given: given.kind == "import"),
    "unresolved": ("javac has no answer, for lack of a library", lambda given: given.declaration >= 0),
    "unchecked": ("go/types skips a type switch, for lack of a library", lambda given: given.declaration >= 0),
    "inherited": ("an inherited member hides the name, and pleach has no types", lambda given: given.declaration >= 0),
    "component": ("a compact constructor's implicit parameter is the record's component to pleach",
                  lambda given: given.kind == "other" and given.declaration >= 0),
    "key": ("a key in a Go literal whose type is not written as a map, slice or array is a field to pleach",
            lambda given: given.declaration < 0),
}


def agree(wanted: Answer, given: Answer) -> bool:
    kinds = {wanted.kind}
    if wanted.kind == "import" and not wanted.full_name:
        kinds = {"other"}  # pleach shows that a name is imported only by giving its full name.
    elif wanted.kind == "type parameter":
        kinds = {"local", "other"}  # `is-local` is not specified for these.
    return given.kind in kinds and (wanted.declaration, wanted.full_name) == (given.declaration, given.full_name)


def fault(wanted: Answer, given: Answer) -> str:
    if given.declaration < 0:
        return "pleach finds no declaration"
    if wanted.declaration != given.declaration:
        return "pleach finds another declaration"
    return "pleach gives another " + ("full name" if wanted.full_name != given.full_name else "kind")


def compare(text: Text, judged: dict[int, Answer], answers: dict[int, Answer], report: Report) -> None:
    checked = {answer.declaration for answer in judged.values() if answer.kind != "other"} - {-1}
    for offset in sorted(judged.keys() | answers.keys()):
        wanted, given = judged.get(offset, Answer()), answers.get(offset, Answer())
        if wanted.kind == given.kind == "other" and given.declaration not in checked:
            continue
        report.counts["occurrences"] += 1
        if agree(wanted, given):
            report.counts["agree"] += 1
            continue
        place = f"{text.place(offset)}\n    judge: {wanted.describe(text)}; pleach: {given.describe(text)}"
        if wanted.remark and CAUSES[wanted.remark][1](given):
            report.add("differ", CAUSES[wanted.remark][0], place)
        else:
            report.add("WRONG", fault(wanted, given), place)


def check_resolving(resolver: Resolver, folder: Path, names: list[str], pleach: Pleach, report: Report) -> None:
    paths = "".join(f"{folder / name}\n" for name in names).encode()
    lines = subprocess.run(resolver.command(), input=paths, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    run = pleach.rewrite(STRATEGIES, folder, names)
    for complaint in run.complaints:
        report.add("SKIPPED", "pleach gave up", complaint)
    for name, line in zip(names, lines, strict=True):
        verdict, text = json.loads(line), Text(folder, name)
        if verdict["error"]:
            report.add("files not judged", verdict["error"], name)
            continue
        report.counts["files"] += 1
        if name in run.unparsed:
            report.add("files", "pleach reports a syntax error, and is compared all the same", name)
        judged = {offset: Answer(*answer) for offset, *answer in verdict["names"]}
        answers = {text.offset(line, column): Answer(kind, text.offset(*declaration), full_name)
                   for line, column, kind, *declaration, full_name in run.said[name]}
        compare(text, judged, answers, report)
    if not report.counts["agree"]:
        report.add("EMPTY", "no name was confirmed", str(folder))
