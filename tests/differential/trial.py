"""Runs pleach on generated cases, and classifies each result with the help of the judge."""

import json
import os
import re
import subprocess
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Optional

from cases import COMMENT, MARK, Case, Generator, mark_of
from judge import BEGIN, CHILDREN, END, LABEL, ROLE, TREE_ONLY, Judge, Node, Verdict, difference, walk
from language import VALUE_MARK, Language, Rule

BATCH = 2000
SYNTAX_ERROR = re.compile(r"^syntax error at (.+):(\d+:\d+)", re.M)  # A line of pleach's summary.


class Result(NamedTuple):
    outcome: str
    cause: str
    case: Optional[Case]  # None for a rule that pleach refuses.
    details: dict[str, str] = {}

    def key(self) -> tuple[str, str]:
        """Failures with the same key are reported together."""
        return self.outcome, self.cause


class Accepted(NamedTuple):
    """A case whose texts the judge accepts, with the trees of its input and of its intended result."""

    case: Case
    path: str
    before: Node
    after: Node


def quote(text: str) -> str:
    text = text.replace("␣", " ").replace("¶", "\n")
    return f"|[\n{textwrap.indent(text, '    ')}\n  ]|" if "\n" in text else f"|[ {text} ]|"


def rule_text(mark: str, rule: Rule) -> str:
    return f"{quote(rule.left.replace('MARK', mark))} -> {quote(rule.right)}"


def cause_of(message: str) -> str:
    """Returns the first line of a message without its numbers, so that failures with one cause compare equal."""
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
        while (wanted := count - self.accepted) > 0:
            if self.generated > 1000 and self.accepted < self.generated / 20:
                raise RuntimeError(f"the judge of {self.language.name} refuses nearly every case")
            size = min(BATCH, wanted * (self.generated + 1) // (self.accepted + 1) + 20)
            name = f"case{self.generated}-" if keep else "case"
            batch = self.accept([generator.case() for _ in range(size)], name)[:wanted]
            self.generated += size
            self.accepted += len(batch)
            self.used.update(*(item.case.marks for item in batch))
            yield from self.test(batch)

    def test(self, batch: list[Accepted]) -> Iterator[Result]:
        yield from self.search([item for item in batch if not item.case.sites])
        yield from self.rewrite([item for item in batch if item.case.sites])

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
            cause = cause_of(message.partition("error: ")[2])
            yield Result("refused", re.sub("`.*`", "`...`", cause), None, {"rule": rule})
        self.rules = {mark: rule for mark, rule in self.rules.items() if rules[mark] not in bad}
        # On a list, one application of `R` fires only one of its rules, so repeat it.
        module("rewrite", [rules[mark] for mark in self.rules], "bottomup(try(R; try(is-list; repeat(R))))")
        module("search", [pattern for pattern in patterns if pattern not in bad], "R")

    def read(self, texts: list[str], name: str = "text") -> list[Verdict]:
        distinct = list(dict.fromkeys(texts))
        paths = [f"{self.folder}/{name}{index}.{self.language.extension}" for index in range(len(distinct))]
        for path, text in zip(paths, distinct):
            write(path, text)
        verdicts = dict(zip(distinct, self.judge.read(paths)))
        return [verdicts[text] for text in texts]

    def differ(self, wanted: Node, given: Node) -> Any:
        return difference(wanted, given, self.language.normalise)

    def accept(self, cases: list[Case], name: str) -> list[Accepted]:
        """Returns the cases that the judge accepts, and writes their inputs to files whose names start with `name`."""
        valid = [(case, verdict.tree) for case, verdict in zip(cases, self.read([case.source for case in cases]))
                 if not verdict.errors]
        chosen = [(case, tree, tree) for case, tree in valid if not case.sites]
        valid = [(case, tree) for case, tree in valid if case.sites]
        valid = [(case, tree) for case, tree in valid if not has_name_read_as_type(case, tree)]
        explicit = self.read([case.intended(()) for case, _ in valid], TREE_ONLY)
        valid = [(case, tree) for (case, tree), verdict in zip(valid, explicit)
                 if not verdict.errors and not self.differ(tree, verdict.tree)]
        intended = self.read([case.intended(case.marks) for case, _ in valid])
        chosen += [(case, tree, verdict.tree) for (case, tree), verdict in zip(valid, intended)
                   if not verdict.errors and not has_group_read_as_type(case, verdict.tree)]
        order = {id(case): index for index, case in enumerate(cases)}
        batch = []
        for case, before, after in sorted(chosen, key=lambda item: order[id(item[0])]):
            path = f"{self.folder}/{name}{len(batch)}.{self.language.extension}"
            write(path, case.source)
            batch.append(Accepted(case, path, before, after))
        return batch

    def call(self, arguments: list[Any], batch: list[Accepted]) -> dict[str, list[dict[str, Any]]]:
        """Returns pleach's lines of JSON for each path, and adds {"crash": MESSAGE} and {"unparsed": "LINE:COLUMN"}."""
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
            for path, place in SYNTAX_ERROR.findall(done.stderr):
                reports[path].append({"unparsed": place})
        elif len(batch) == 1:
            reports[batch[0].path].append({"crash": f"status {done.returncode}: {done.stderr}"})
        else:
            for item in batch:
                write(item.path, item.case.source)
            reports.update(self.call(arguments, batch[:len(batch) // 2]))
            reports.update(self.call(arguments, batch[len(batch) // 2:]))
        return reports

    def search(self, batch: list[Accepted]) -> Iterator[Result]:
        reports = self.call(["search", self.folder / "search.str"], batch)
        for item in batch:
            case, path, tree, _ = item
            lines = reports[path]
            wanted = {(node[BEGIN], node[END]) for node in walk(tree) if self.language.is_found(node)}
            allowed = {(node[BEGIN], node[END]) for node in walk(tree) if self.language.may_be_found(node)}
            found = {(line["start"]["offset"], line["end"]["offset"]) for line in lines if "text" in line}
            starts = {node[BEGIN] for node in walk(tree) if self.language.may_start(node)}
            allowed |= {(begin, end) for begin, end in found if begin in starts
                        and case.source.encode()[end - 1] in b"p)"}
            extra, missing = sorted(found - wanted - allowed), sorted(wanted - found)
            details = {title: "  ¦  ".join(case.source.encode()[a:b].decode(errors="replace") for a, b in spans)
                       for title, spans in [("found", extra), ("not found", missing)]}
            if crash := field(lines, "crash"):
                yield Result("crashed", cause_of(crash), case)
            elif not extra and not missing:
                yield Result("right", "", case)
            elif not extra and (cause := reported_cause(item, lines)):
                yield Result("left", cause, case, details)
            else:
                cause = "search, in " + kind_around(tree, *min(extra or missing, key=lambda span: span[1] - span[0]))
                cause += ", with a syntax error" if field(lines, "unparsed") else ""
                yield Result("misgrouped" if extra else "missed", cause, case, details)

    def rewrite(self, batch: list[Accepted]) -> Iterator[Result]:
        reports = self.call(["rewrite", self.folder / "rewrite.str", "--write"], batch)
        outputs = [Path(item.path).read_bytes().decode(errors="replace") for item in batch]
        for item, output, verdict in zip(batch, outputs, self.read(outputs)):
            case = item.case
            outcome, cause = self.assess(item, output, verdict, reports[item.path])
            yield Result(outcome, cause, case, {} if outcome == "right" else {
                "rule": "\n".join(rule_text(*node.site) for node in case.sites),
                "output": "" if output == case.source else output.strip() and output or "(empty)",
                "intended": case.intended(case.marks),
            })

    def assess(self, item: Accepted, output: str, verdict: Verdict, lines: list[dict[str, Any]]) -> tuple[str, str]:
        """Returns the outcome and its cause. A site has not been rewritten if its mark is still there."""
        case = item.case
        if crash := field(lines, "crash") or field(lines, "skipped"):
            return "crashed", cause_of(crash)
        if verdict.errors:
            return "invalid", cause_of(verdict.errors[0][1])
        remaining = case.marks.intersection(MARK.findall(output[len(case.prelude):]))
        if remaining and not self.differ(item.after, verdict.tree):
            if remaining.difference(MARK.findall(case.intended(case.marks)[len(case.prelude):])):
                return "other tree", "a directive stays, though its node is deleted"
            remaining = set()  # The result has the mark too, as when a shorthand property is spelled out.
        wanted = item.before if remaining else item.after
        if remaining and remaining != case.marks:
            wanted = self.read([case.intended(case.marks - remaining)])[0].tree or wanted
        # If the intended text also contains a mark, finding it in the output does not show that its site was left.
        if remaining and self.differ(wanted, verdict.tree):
            if unsure := remaining.intersection(MARK.findall(case.intended(case.marks)[len(case.prelude):])):
                remaining -= unsure
                wanted = self.read([case.intended(case.marks - remaining)])[0].tree or wanted
        if pair := self.differ(wanted, verdict.tree):
            a, b = map(kind_of, pair)
            return "other tree", f"{a} differs" if a == b else f"{b} in place of {a}"
        if case.comments() - set(COMMENT.findall(output)):
            return "lost comment", f"{case.kind} at {case.sites[0].name}"
        if not remaining:
            return "right", ""
        if not (cause := reported_cause(item, lines)):
            rule = next(node.site.rule for node in case.sites if node.site.mark in remaining)
            return "missed", " ".join(rule.left.split())
        if remaining == case.marks and output != case.source:
            return "other tree", "a site that was left has changed"
        return "left", cause


def has_name_read_as_type(case: Case, tree: Node) -> bool:
    """Returns whether a site that is meant as an expression parses as a type, as `m1` does in `a < m1 > (b)`."""
    names = {node.site.mark for node in case.sites if node.site.rule.left == "MARK" and node.name == "e"}
    return bool(names) and any(node[ROLE] == "type" and case.source.encode()[node[BEGIN]:node[END]].decode() in names
                               for node in walk(tree))


def has_group_read_as_type(case: Case, intended: Node) -> bool:
    """Returns whether an added group parses as a type, as in TypeScript's `(a) < (b) > (c)`. Such a case is useless."""
    data, mark = case.intended(case.marks).encode(), VALUE_MARK.encode()
    return mark in data and any(node[ROLE] == "type" and (data[:node[BEGIN]].rstrip(b"(").endswith(mark)
                                                          or data[node[BEGIN]:].lstrip(b"(").startswith(mark))
                                for node in walk(intended))


def reported_cause(item: Accepted, lines: list[dict[str, Any]]) -> str:
    """Returns the reason that pleach reported for leaving a site or missing a match, or "" if it gave none."""
    if place := field(lines, "unparsed"):
        line, column = map(int, place.split(":"))
        rows = item.case.source.split("\n")
        offset = len("\n".join([*rows[:line - 1], "".join(rows[line - 1:line])[:column - 1]]).encode())
        return f"pleach finds a syntax error in valid code, in {kind_around(item.before, offset, offset + 1)}"
    return cause_of(field(lines, "left"))


def kind_around(tree: Node, begin: int, end: int) -> str:
    """Returns the kind of the smallest node that strictly contains this range."""
    around = [node for node in walk(tree) if node[BEGIN] <= begin and end <= node[END] and node[CHILDREN]
              and (node[BEGIN], node[END]) != (begin, end) and node[ROLE]]
    return kind_of(min(reversed(around), key=lambda node: node[END] - node[BEGIN], default=tree))


def field(lines: list[dict[str, Any]], name: str) -> str:
    return next((str(line[name]) for line in lines if name in line), "")


def write(path: str, text: str) -> None:
    # Truncating a file to nothing makes some file systems flush it to the disk, which is many times slower.
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o644)
    os.ftruncate(descriptor, os.write(descriptor, text.encode()))
    os.close(descriptor)
