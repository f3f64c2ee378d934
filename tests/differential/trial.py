"""Runs pleach on cases, and has the judge say what became of each."""

import json
import re
import subprocess
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any, Iterator, NamedTuple

from cases import COMMENT, MARK, Case, Generator, mark_of
from judge import BEGIN, END, LABEL, Judge, Node, Verdict, difference, walk
from language import Language, Rule

BATCH = 2000


class Result(NamedTuple):
    kind: str
    outcome: str
    cause: str = ""  # Failures are grouped by it.
    details: dict[str, str] = {}


class Accepted(NamedTuple):
    """A case whose texts the judge takes, with the trees of its input and of its intended result."""

    case: Case
    path: Path
    before: Node
    after: Node


def quote(text: str) -> str:
    text = text.replace("␣", " ").replace("¶", "\n")
    return f"|[\n{textwrap.indent(text, '    ')}\n  ]|" if "\n" in text else f"|[ {text} ]|"


def rule_text(mark: str, rule: Rule) -> str:
    return f"{quote(rule.left.replace('MARK', mark))} -> {quote(rule.right)}"


def general(message: str) -> str:
    """Takes out of a message what differs between failures of one cause."""
    return re.sub(r"\d+", "N", message.strip().split("\n")[0])[:110]


def kind_of(node: Node) -> str:
    return node[LABEL].split(" ")[0]


class Trial:
    def __init__(self, language: Language, judge: Judge, pleach: list[str], options: list[str], folder: Path):
        self.language, self.judge, self.pleach, self.options, self.folder = language, judge, pleach, options, folder
        self.rules = {mark_of(index): rule for index, rule in enumerate(language.rules)}
        self.lang = language.dialect_of or language.name
        self.generated = 0
        self.accepted = 0
        self.used: set[str] = set()

    def run(self, count: int, seed: int, kinds: list[str], keep: bool) -> Iterator[Result]:
        yield from self.write_rules()
        generator = Generator(self.language, self.rules, seed, kinds)
        while self.accepted < count:
            batch = self.accept([generator.case() for _ in range(min(BATCH, 2 * (count - self.accepted) + 20))],
                                count - self.accepted, keep)
            if self.generated > 1000 and self.accepted < self.generated / 20:
                raise RuntimeError(f"the judge of {self.language.name} refuses nearly every case")
            yield from self.search([item for item in batch if item.case.kind == "grouping"])
            yield from self.rewrite([item for item in batch if item.case.kind != "grouping"])

    def write_rules(self) -> Iterator[Result]:
        """Writes the two modules. A rule that pleach refuses is a failure, and is left out so that the rest can run."""
        def module(name: str, rules: list[str], main: str) -> Path:
            path = self.folder / f"{name}.str"
            body = "".join(f"  R: {rule}\n" for rule in rules)
            path.write_text(f"module {name}\nimports libstratego-lib\nrules\n{body}strategies\n  main = {main}\n")
            return path

        def refused(rules: list[str]) -> dict[str, str]:
            command = [*self.pleach, "check", module("check", rules, "R"), "--lang", self.lang]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
            if done.returncode == 0:
                return {}
            if len(rules) == 1:
                return {rules[0]: done.stderr}
            return refused(rules[:len(rules) // 2]) | refused(rules[len(rules) // 2:])

        rules = {mark: rule_text(mark, rule) for mark, rule in self.rules.items()}
        patterns = [f"x@{quote(pattern)} -> x" for pattern in self.language.patterns]
        bad = refused([*rules.values(), *patterns])
        for rule, message in bad.items():
            cause = general(message.partition("error: ")[2])
            yield Result("rules", "refused", re.sub("`.*`", "`...`", cause), {"rule": rule})
        self.rules = {mark: rule for mark, rule in self.rules.items() if rules[mark] not in bad}
        module("rewrite", [rules[mark] for mark in self.rules], "bottomup(try(R))")
        module("search", [pattern for pattern in patterns if pattern not in bad], "R")

    def read(self, texts: list[str]) -> list[Verdict]:
        distinct = list(dict.fromkeys(texts))
        paths = [f"{self.folder}/text{index}.{self.language.extension}" for index in range(len(distinct))]
        for path, text in zip(paths, distinct):
            write(path, text)
        verdicts = dict(zip(distinct, self.judge.read(paths)))
        return [verdicts[text] for text in texts]

    def differ(self, wanted: Node, given: Node) -> Any:
        return difference(wanted, given, self.language.normalise)

    def accept(self, cases: list[Case], most: int, keep: bool) -> list[Accepted]:
        self.generated += len(cases)
        valid = [(case, verdict.tree) for case, verdict in zip(cases, self.read([case.source for case in cases]))
                 if not verdict.errors]
        texts = [text for case, _ in valid if case.sites
                 for text in (case.intended(()), case.intended([site.mark for site in case.sites]))]
        verdicts = iter(self.read(texts))
        batch = []
        for case, before in valid:
            after = before
            if case.sites:
                explicit, intended = next(verdicts), next(verdicts)
                if explicit.errors or intended.errors or self.differ(before, explicit.tree):
                    continue
                after = intended.tree
            if len(batch) < most:
                path = self.folder / f"case{len(batch) + self.accepted * keep}.{self.language.extension}"
                write(path, case.source)
                batch.append(Accepted(case, path, before, after))
                self.used.update(site.mark for site in case.sites)
        self.accepted += len(batch)
        return batch

    def call(self, arguments: list[Any], batch: list[Accepted]) -> dict[str, list[dict[str, Any]]]:
        """Returns pleach's lines of JSON for each path. A file on which pleach crashes gets the line {"crash": ...}."""
        reports = defaultdict(list)
        if not batch:
            return reports
        command = [*self.pleach, *arguments, "--json", "--lang", self.lang, "--files-from", "-", *self.options]
        done = subprocess.run(command, input="".join(f"{item.path}\n" for item in batch), capture_output=True,
                              text=True, errors="replace")
        if done.returncode in (0, 1, 2, 3) and (done.stdout or done.returncode < 2):
            for line in done.stdout.split("\n")[:-1]:
                report = json.loads(line)
                reports[report.get("path")].append(report)
        elif len(batch) == 1:
            reports[str(batch[0].path)].append({"crash": f"status {done.returncode}: {done.stderr}"})
        else:
            for item in batch:
                write(item.path, item.case.source)
            reports.update(self.call(arguments, batch[:len(batch) // 2]))
            reports.update(self.call(arguments, batch[len(batch) // 2:]))
        return reports

    def search(self, batch: list[Accepted]) -> Iterator[Result]:
        reports = self.call(["search", self.folder / "search.str"], batch)
        for case, path, tree, _ in batch:
            lines = reports[str(path)]
            wanted = {(node[BEGIN], node[END]): node for node in walk(tree) if self.language.is_found(node)}
            found = {(line["start"]["offset"], line["end"]["offset"]) for line in lines if "text" in line}
            allowed = {(node[BEGIN], node[END]) for node in walk(tree) if self.language.may_be_found(node)}
            extra, missing = sorted(found - wanted.keys() - allowed), sorted(wanted.keys() - found)
            data = case.source.encode()
            details = {"input": case.source}
            for title, spans in ("wrongly found", extra), ("not found", missing):
                if spans:
                    details[title] = "  ¦  ".join(data[begin:end].decode(errors="replace") for begin, end in spans)
            if crash := field(lines, "crash"):
                yield Result(case.kind, "crashed", general(crash), details)
            elif not extra and not missing:
                yield Result(case.kind, "right")
            elif not extra and (cause := field(lines, "left") or field(lines, "skipped")):
                yield Result(case.kind, "left", general(cause), details)
            else:
                begin, end = min(extra or missing, key=lambda span: span[1] - span[0])
                around = [node for node in walk(tree) if node[BEGIN] <= begin and end <= node[END]] or [tree]
                cause = "search, in " + " > ".join(map(kind_of, around[-1 if extra else -2:]))
                yield Result(case.kind, "misgrouped" if extra else "missed", cause, details)

    def rewrite(self, batch: list[Accepted]) -> Iterator[Result]:
        reports = self.call(["rewrite", self.folder / "rewrite.str", "--write"], batch)
        outputs = [item.path.read_bytes().decode(errors="replace") for item in batch]
        verdicts = self.read(outputs)
        for item, output, verdict in zip(batch, outputs, verdicts):
            outcome, cause = self.assess(item, output, verdict, reports[str(item.path)])
            case = item.case
            yield Result(case.kind, outcome, cause, {} if outcome == "right" else {
                "input": case.source,
                "rule": "\n".join(rule_text(site.mark, site.rule) for site in case.sites),
                "output": "" if output == case.source else output,
                "intended": case.intended([site.mark for site in case.sites]),
            })

    def assess(self, item: Accepted, output: str, verdict: Verdict, lines: list[dict[str, Any]]) -> tuple[str, str]:
        case = item.case
        if crash := field(lines, "crash"):
            return "crashed", general(crash)
        if verdict.errors:
            return "invalid", general(verdict.errors[0][1])
        marks = {site.mark for site in case.sites}
        remaining = marks.intersection(MARK.findall(output[len(case.prelude):]))
        if remaining and not self.differ(item.after, verdict.tree):
            if remaining.difference(MARK.findall(case.intended(marks)[len(case.prelude):])):
                return "other tree", "a directive stays, though its node is deleted"
            remaining = set()  # The result has the mark too, as when a shorthand property is spelled out.
        wanted = item.before if remaining else item.after
        if remaining and remaining != marks:
            wanted = self.read([case.intended(marks - remaining)])[0].tree or wanted
        if pair := self.differ(wanted, verdict.tree):
            a, b = map(kind_of, pair)
            return "other tree", f"{a} differs" if a == b else f"{b} in place of {a}"
        if case.comments() - set(COMMENT.findall(output)):
            return "lost comment", f"{case.sites[0].rule.kind} at {case.sites[0].at}"
        if not remaining:
            return "right", ""
        cause = field(lines, "left") or field(lines, "skipped")
        if not cause:
            site = next(site for site in case.sites if site.mark in remaining)
            return "missed", site.rule.left.replace("\n", " ")
        if remaining == marks and output != case.source:
            return "other tree", "a site that was left has changed"
        return "left", general(cause)


def field(lines: list[dict[str, Any]], name: str) -> str:
    return next((str(line[name]) for line in lines if name in line), "")


def write(path: Any, text: str) -> None:
    # Truncating a file to nothing makes some file systems flush it to the disk, which is many times slower.
    with open(path, "r+b" if Path(path).exists() else "wb") as file:
        file.write(text.encode())
        file.truncate()
