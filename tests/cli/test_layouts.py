"""Runs the cases in tests/codemod. A case is a title, rules, and the diff that they must make:

    # 6: an operand gets parentheses
    @ |[ square($x) ]| -> |[ $x * $x ]|
    - a = square(b + 1)
    + a = (b + 1) * (b + 1)
      c = 2

The number is that of the layout rule in docs/source-rewriting.md. The strategy is `bottomup(try(Rule))`, unless a line
with `!` gives another; a line with `&` continues the rule above it. A line with `%` is added to the module's heading,
and one with `?` is a part of a warning that the case must give. The expected texts are model-labelled.
"""
import re

from support import ENGINES, ROOT, SANITIZED, CliTest

# Each case must also hold for its file as Windows saves it, and with no final line end.
SAVED = {"plain": lambda text: text,
         "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
         "unfinished": lambda text: text.removesuffix("\n")}


class Case:
    def __init__(self, number, text):
        self.name = f"case{number}"
        self.title, *lines = text.rstrip("\n").split("\n")

        def marked(*marks):
            return "".join(line[2:] + "\n" for line in lines if (line or " ")[0] in marks)

        self.before, self.after = marked(" ", "-"), marked(" ", "+")
        self.warnings = [line[2:] for line in lines if line[:1] == "?"]
        rules = "".join(("  Rule:\n" if line[0] == "@" else "") + f"    {line[2:]}\n"
                        for line in lines if line[:1] in ("@", "&"))
        program = (f"module {self.name} imports libstratego-lib pleach/names\nrules\n{marked('%')}{rules}"
                   f"strategies\n  {self.name} = {marked('!') or 'bottomup(try(Rule))'}\n")
        self.program = re.sub(r"\bRule\b", f"Rule{number}", program)


def cases_in(path):
    return [Case(number, text) for number, text in enumerate(re.split(r"^# ", path.read_text(), flags=re.M)[1:])]


def module_of(cases):
    """Returns one program for all cases, so that native code is compiled once. The file's name selects the case."""
    choices = " <+ ".join(f'where(<string-starts-with(|"{case.name}/")> path); {case.name}' for case in cases)
    return (f"module cases imports libstratego-lib pleach/origins {' '.join(case.name for case in cases)}\n"
            f"strategies main = where(origin-position => (path, _, _)); ({choices})\n")


class LayoutTest(CliTest):
    def check(self, path, engine):
        cases = cases_in(path)
        self.write("cases.str", module_of(cases))
        for case in cases:
            self.write(f"{case.name}.str", case.program)
        files = [(case, save, self.write(f"{case.name}/{form}.{path.stem}", save(case.before)))
                 for case in cases for form, save in SAVED.items()]
        names = [file.relative_to(self.folder) for _, _, file in files]
        process = self.start("rewrite", "cases.str", "--write", "--engine", engine, *names)
        stderr = process.communicate()[1]
        wrong = {case.title: f"{case.title} ({file.name}):\n{file.read_bytes().decode()}"
                 for case, save, file in reversed(files) if file.read_bytes().decode() != save(case.after)}
        self.assertFalse(bool(wrong), "\n".join(["", *reversed(wrong.values()), stderr]))
        for case in cases:
            given = re.findall(rf"^{case.name}/plain.*warning: (.*)", stderr, re.M)
            self.assertEqual(len(given), len(case.warnings), f"{case.title}\n{stderr}")
            for warning, expected in zip(given, case.warnings):
                self.assertIn(expected, warning, case.title)
        self.assertEqual(process.returncode, 2 if any(case.warnings for case in cases) else 0, stderr)

    def test_cases(self):
        self.env["CXX"] = str(ROOT / "tests" / "unoptimised-c++")
        paths = sorted(ROOT.glob("tests/codemod/*.cases"))
        self.assertTrue(paths)
        for path in paths:
            for engine in ENGINES[:1] if SANITIZED else ENGINES:
                with self.subTest(path.name, engine=engine):
                    self.check(path, engine)
