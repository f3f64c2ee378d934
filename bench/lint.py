"""lint.py PLEACH: times `pleach lint` against `ast-grep scan` on Python's library, and checks what it reports.

The library is copied first. npm fetches ast-grep into the folder that holds pleach. Each time is the least CPU time of
several runs, each with an empty cache. Both tools print JSON, so that neither pays for drawing excerpts.
"""
import argparse
import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple, Sequence
from urllib.parse import unquote

from lint_rules import RULES, Rule, ast_grep_rules, is_instance, pleach_module
from source import Command, copy_python_library, cost, fetch_ast_grep

BY_NAME = {rule.name: rule for rule in RULES}

# pleach does not parse a file that lacks a rule's literal text. Nearly every file has the first rule's, and few have
# the second's. The pack is held to the first, since it must parse nearly every file too.
BROAD, SELECTIVE = BY_NAME["SelfAssignment"], BY_NAME["ShellCommand"]

JOIN = Rule("Join", "os.path.join($a, $b)", "use pathlib", "Path($a, $b)")
USING = "using |[ import os.path ]|\nusing |[ from pathlib import Path ]|"
PACK_USING = "using |[ import os, pickle, tempfile ]|\nusing |[ from datetime import datetime ]|"

# Two rows of the timings, and the highest allowed ratio of their times. A ratio without one is only reported.
RATIOS = [("pleach, pack", "ast-grep, pack", 1.0),
          ("pleach, pack as a folder", "ast-grep, pack", 1.0),
          ("pleach, pack", "pleach, broad rule", 1.5),
          ("pleach, pack as a folder", "pleach, broad rule", 1.5),
          ("pleach, pack", "pleach, selective rule", None),
          ("ast-grep, pack", "ast-grep, broad rule", None),
          ("pleach, pack with using", "pleach, pack", 1.3),
          ("pleach, lint join with using", "pleach, lint join", 1.3),
          ("pleach, rewrite join with using", "pleach, rewrite join", 1.3)]

COPIES = 8
MAX_MEMORY_GROWTH = 1.25  # The peak varies with which files the threads happen to hold at the same time.
SMALL_FILE_BYTES = 10_000
ONE_LINE_FILES = 4000


class Finding(NamedTuple):
    rule: str
    path: str
    start: int  # Offsets in bytes.
    end: int


class Tools(NamedTuple):
    """Writes rule files into `scratch`, and returns the commands that run them. The caller appends the paths."""
    pleach: Path
    scratch: Path
    jobs: int

    def write(self, name: str, text: str) -> Path:
        file = self.scratch / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        return file

    def lint(self, name: str, rules: Sequence[Rule], header: str = "", form: str = "json") -> Command:
        module = self.write(f"{name}.str", pleach_module(name, rules, header))
        return [self.pleach, "lint", "--format", form, "-j", str(self.jobs), module]

    def lint_folder(self, rules: Sequence[Rule]) -> Command:
        for rule in rules:
            self.write(f"folder/{rule.name}.str", pleach_module(rule.name, [rule]))
        return [self.pleach, "lint", "--format", "json", "-j", str(self.jobs), self.scratch / "folder"]

    def rewrite(self, name: str, rule: Rule, header: str = "") -> Command:
        module = self.write(f"{name}.str", f"module {name}\nimports libstratego-lib\nlanguage python\n{header}\n"
                            f"rules R: |[ {rule.pattern} ]| -> |[ {rule.fix} ]|\nstrategies main = bottomup(try(R))\n")
        return [self.pleach, "rewrite", "--json", "-j", str(self.jobs), module]

    def scan(self, ast_grep: Path, name: str, rules: Sequence[Rule]) -> Command:
        file = self.write(f"{name}.yml", ast_grep_rules(rules))
        return [ast_grep, "scan", "--json=stream", "-j", str(self.jobs), "--rule", file]


def output(command: Command, folder: Path | None = None) -> bytes:
    done = subprocess.run(command, capture_output=True, cwd=folder)
    if done.returncode != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def pleach_findings(command: Command) -> set[Finding]:
    return {Finding(each["rule"], each["path"], each["start"]["offset"], each["end"]["offset"])
            for each in map(json.loads, output(command).splitlines())}


def ast_grep_findings(command: Command) -> set[Finding]:
    return {Finding(each["ruleId"], each["file"], **each["range"]["byteOffset"])
            for each in map(json.loads, output(command).splitlines())}


def check_findings(tools: Tools, library: Path) -> bool:
    """Compares the two tools' findings. Where they differ, Python's own parser must side with pleach."""
    ours = pleach_findings([*tools.lint("pack", RULES), library])
    from_folder = pleach_findings([*tools.lint_folder(RULES), library])
    theirs = ast_grep_findings([*tools.scan(fetch_ast_grep(tools.pleach), "pack", RULES), library])
    print(f"findings: pleach {len(ours)}, ast-grep {len(theirs)}, both {len(ours & theirs)}; "
          f"{len({each.rule for each in ours})} of {len(RULES)} rules fire; "
          f"the folder of modules differs from the one module in {len(ours ^ from_folder)}")
    verdicts: Counter[tuple[str, str]] = Counter()
    examples, mistakes = {}, 0
    for finding in sorted(ours ^ theirs):
        code = Path(finding.path).read_bytes()[finding.start:finding.end].decode(errors="replace")
        is_match = is_instance(BY_NAME[finding.rule], code)
        culprit = "ast-grep" if is_match == (finding in ours) else "PLEACH"
        mistakes += culprit == "PLEACH"
        key = finding.rule, f"missed by {culprit}" if is_match else f"of another shape, reported by {culprit}"
        verdicts[key] += 1
        examples[key] = " ".join(code.split())[:60]
    for key, count in verdicts.items():
        print(f"  {key[0]}: {count} {key[1]}, such as `{examples[key]}`", flush=True)
    return bool(ours & theirs) and ours == from_folder and mistakes == 0


def check_speed(tools: Tools, library: Path, runs: int) -> bool:
    ast_grep = fetch_ast_grep(tools.pleach)
    commands = {"ast-grep, pack": tools.scan(ast_grep, "pack", RULES),
                "ast-grep, broad rule": tools.scan(ast_grep, "broad", [BROAD]),
                "ast-grep, selective rule": tools.scan(ast_grep, "selective", [SELECTIVE]),
                "pleach, pack": tools.lint("pack", RULES),
                "pleach, pack as a folder": tools.lint_folder(RULES),
                "pleach, pack with using": tools.lint("pack-using", RULES, PACK_USING),
                "pleach, broad rule": tools.lint("broad", [BROAD]),
                "pleach, selective rule": tools.lint("selective", [SELECTIVE]),
                "pleach, lint join": tools.lint("join", [JOIN]),
                "pleach, lint join with using": tools.lint("join-using", [JOIN], USING),
                "pleach, rewrite join": tools.rewrite("rewrite", JOIN),
                "pleach, rewrite join with using": tools.rewrite("rewrite-using", JOIN, USING)}
    imports = output([*commands["pleach, rewrite join with using"], library]).count(b"from pathlib import Path")
    print(f"the rewrite with using adds {imports} imports", flush=True)
    # The commands take turns, so that a busy spell of the machine does not fall on one of them alone.
    rounds = [[cost([*command, library], tools.scratch) for command in commands.values()] for _ in range(runs)]
    best = {}
    for title, costs in zip(commands, zip(*rounds)):
        seconds, megabytes = zip(*costs)
        best[title] = min(seconds)
        print(f"{title:32} {min(seconds):6.2f} s (slowest {max(seconds):5.2f} s) {max(megabytes):5.0f} MB")
    meets_target = imports > 0
    for title, base, bound in RATIOS:
        ratio = best[title] / best[base]
        verdict = "" if bound is None else f", {'within' if ratio <= bound else 'ABOVE'} {bound}"
        print(f"{title} / {base}: {ratio:.2f}{verdict}", flush=True)
        meets_target &= bound is None or ratio <= bound
    return meets_target


def check_memory(tools: Tools, library: Path) -> bool:
    """The largest files set the peak and could hide a slow growth, so small files are also measured alone."""
    small = tools.scratch / "small"
    shutil.copytree(library, small, copy_function=os.link)
    for file in list(small.rglob("*.py")):
        if file.stat().st_size > SMALL_FILE_BYTES:
            file.unlink()
    lines = tools.scratch / "lines"
    for index in range(ONE_LINE_FILES):
        tools.write(f"lines/{index // 100}/{index}.py", "x = 1\n")
    copies = {corpus: tools.scratch / f"copies-of-{corpus.name}" for corpus in (library, small, lines)}
    for corpus, folder in copies.items():
        for index in range(COPIES):
            shutil.copytree(corpus, folder / str(index), copy_function=os.link)
    meets_target = True
    for title, corpus, command in (("pack", library, tools.lint("pack", RULES)),
                                   ("pack with using", small, tools.lint("pack-using", RULES, PACK_USING)),
                                   ("pack as SARIF", small, tools.lint("pack", RULES, form="sarif")),
                                   ("pack on one-line files", lines, tools.lint("pack", RULES))):
        files = sum(1 for _ in corpus.rglob("*.py"))
        # A long run may start a C++ compiler, whose peak would be taken for pleach's.
        few, many = (cost([*command, "--engine", "vm", folder], tools.scratch)[1]
                     for folder in (corpus, copies[corpus]))
        is_flat = many <= MAX_MEMORY_GROWTH * few
        print(f"memory, {title}: {few:.1f} MB for {files} files, {many:.1f} MB for {COPIES * files}: "
              f"{many / few:.2f}, {'within' if is_flat else 'ABOVE'} {MAX_MEMORY_GROWTH}", flush=True)
        meets_target &= is_flat
    return meets_target


def check_sarif(tools: Tools, library: Path, schema_file: Path) -> bool:
    """Validates SARIF logs against the schema, and checks that they hold the findings of `--format json`."""
    jsonschema = importlib.import_module("jsonschema")  # Only this check needs the package.
    schema = json.loads(schema_file.read_bytes())
    validator = jsonschema.validators.validator_for(schema)(schema, format_checker=jsonschema.FormatChecker())
    for name in ("größe/日本語.py", "a b#c%41?.py", "c:[d].py"):
        tools.write(f"odd/{name}", "é = {'𝄞': '\\n\"{0}'} == None\n")
    clean = tools.write("clean/a.py", "pass\n").parent
    braces = [Rule("Braces", "$x == None", "{0} or {} in $x")]
    is_sound = True
    for title, rules, folder, has_findings in (
            ("the pack", RULES, library, True),
            ("rules with fixes", [rule for rule in RULES if rule.fix], library / "logging", True),
            ("no findings", RULES, clean, False),
            ("odd paths and braces", braces, tools.scratch / "odd", True)):
        log = json.loads(output([*tools.lint("sarif", rules, form="sarif"), "."], folder))
        errors = [f"{error.json_path}: {error.message[:200]}" for error in validator.iter_errors(log)]
        # SARIF doubles a literal brace in a message, because `{0}` is a placeholder (section 3.11.5).
        expected = [(each["rule"], Path(each["path"]), each["message"].replace("{", "{{").replace("}", "}}"))
                    for each in map(json.loads, output([*tools.lint("sarif", rules), "."], folder).splitlines())]
        found = [(each["ruleId"], Path(unquote(each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"])),
                  each["message"]["text"]) for each in log["runs"][0]["results"]]
        differences = [f"{ours} should be {wanted}" for ours, wanted in zip(found, expected) if ours != wanted]
        print(f"SARIF, {title}: {len(found)} results of {len(expected)}, {len(errors)} schema errors, "
              f"{len(differences)} differ from the JSON", *errors[:3], *differences[:3], sep="\n  ", flush=True)
        is_sound &= not errors and found == expected and bool(found) == has_findings
    return is_sound


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pleach", type=lambda text: Path(text).resolve())
    parser.add_argument("--only", choices=("findings", "speed", "memory", "sarif"))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--sarif-schema", type=Path, metavar="FILE",
                        help="sarif-schema-2.1.0.json, as OASIS publishes it; needs the package jsonschema")
    arguments = parser.parse_args()
    if arguments.only == "sarif" and not arguments.sarif_schema:
        parser.error("--only sarif needs --sarif-schema")
    outcomes = []
    with tempfile.TemporaryDirectory() as folder:
        tools, library = Tools(arguments.pleach, Path(folder), arguments.jobs), Path(folder, "library")
        copy_python_library(library)
        sizes = [file.stat().st_size for file in library.rglob("*.py")]
        print(f"Python {sys.version.split()[0]}: {len(sizes)} files, {sum(sizes) / 1e6:.0f} MB; "
              f"{len(RULES)} rules in the pack, {tools.jobs} threads", flush=True)
        if arguments.only in (None, "findings"):
            outcomes.append(check_findings(tools, library))
        if arguments.only in (None, "speed"):
            outcomes.append(check_speed(tools, library, arguments.runs))
        if arguments.only in (None, "memory"):
            outcomes.append(check_memory(tools, library))
        if not arguments.sarif_schema:
            print("SARIF is not checked without --sarif-schema")
        elif arguments.only in (None, "sarif"):
            outcomes.append(check_sarif(tools, library, arguments.sarif_schema))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
