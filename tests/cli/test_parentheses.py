"""Nests every operator in every other, and checks that parentheses appear just where the language's manual needs them.

A language is a list of precedence levels, from the loosest. In an operator's form, `{=}` is an operand of the same
level, `{+}` is one of the next level, and `{N}` is one of level N, so `{0}` is any expression.
"""
import re

from support import SANITIZED, CliTest

PYTHON = [
    ["lambda: {=}", "{+} if {+} else {=}"], ["{=} or {+}"], ["{=} and {+}"], ["not {=}"],
    ["{+} < {+}", "{+} not in {+}", "{+} is {+}"], ["{=} | {+}"], ["{=} ^ {+}"], ["{=} & {+}"], ["{=} << {+}"],
    ["{=} - {+}"], ["{=} * {+}"], ["~{=}"], ["{+} ** {11}"], ["await {+}"], ["{=}.m", "{=}[{0}]", "{=}({0})"]]
C_OPERATORS = [["{=} || {+}"], ["{=} && {+}"], ["{=} | {+}"], ["{=} ^ {+}"], ["{=} & {+}"], ["{=} == {+}"],
               ["{=} <= {+}"], ["{=} << {+}"], ["{=} + {+}"], ["{=} / {+}"]]
C = [["{=}, {+}"], ["x = {=}"], ["{+} ? {0} : {=}"], *C_OPERATORS, ["(int) {=}"], ["-{13}", "!{13}", "sizeof {=}"],
     ["{=}->m", "{=}[{1}]", "{=}({1})"]]
CPP = [["{=}, {+}"], ["x = {=}", "{+} ? {0} : {=}"], *C_OPERATORS, ["(int) {=}", "-{=}", "!{=}"],
       ["{=}->m", "{=}[{1}]", "{=}({1})"]]
JAVA = [["x = {=}"], ["{+} ? {0} : {=}"], *C_OPERATORS[:6], ["{=} <= {+}", "{=} instanceof T"],
        *C_OPERATORS[7:], ["(int) {=}", "-{=}", "!{=}"], ["{=}.m", "{=}[{0}]", "{=}.m({0})"]]
JAVASCRIPT = [["{=}, {+}"], ["x => {=}", "x = {=}", "{+} ? {=} : {=}"], *C_OPERATORS[:6], ["{=} <= {+}", "{=} in {+}"],
              *C_OPERATORS[7:], ["{14} ** {=}"], ["-{=}", "typeof {=}", "await {=}"], ["{=}.m", "{=}[{0}]", "{=}({1})"]]
GO = [["{=} || {+}"], ["{=} && {+}"], ["{=} == {+}"], ["{=} + {+}", "{=} | {+}"], ["{=} << {+}", "{=} & {+}"],
      ["-{=}", "*{=}", "<-{=}"], ["{=}.m", "{=}[{0}]", "{=}({0})", "{=}.(T)"]]
RUST = [["x = {=}"], ["{+}..{+}"], ["{=} || {+}"], ["{=} && {+}"], ["{+} == {+}", "{+} >= {+}"], ["{=} | {+}"],
        ["{=} ^ {+}"], ["{=} & {+}"], ["{=} >> {+}"], ["{=} + {+}"], ["{=} * {+}"], ["{=} as T"],
        ["-{=}", "*{=}", "&mut {=}"], ["{=}?", "{=}.m()", "{=}[{0}]"]]

# For each file extension: the precedence levels, and the text around the statements and around each expression.
LANGUAGES = {
    "py": (PYTHON, "async def f():\n%", "  v = %\n"),
    "c": (C, "int f() {\n%}\n", "return %;\n"),
    "cpp": (CPP, "int f() {\n%}\n", "return %;\n"),
    "java": (JAVA, "class A { int f() {\n%} }\n", "return %;\n"),
    "js": (JAVASCRIPT, "async function f() {\n%}\n", "return %;\n"),
    "ts": (JAVASCRIPT, "async function f() {\n%}\n", "return %;\n"),
    "go": (GO, "package p\nfunc f() {\n%}\n", "return %\n"),
    "rs": (RUST, "fn f() {\n%}\n", "let v = %;\n"),
}
# Pairs of an outer and an inner operator that tree-sitter groups wrongly. They may get redundant parentheses.
MISREAD = {"py": [("{=} ^ {+}", "{=} & {+}"), ("{+} ** {11}", "await {+}")],
           "rs": [("x = {=}", "x = {=}"), *(("{+}..{+}", each) for each in RUST[12])],
           **dict.fromkeys(("c", "cpp", "js", "ts"), [("{=}, {+}", "{=}, {+}")])}
OPERAND = re.compile(r"\{(.+?)\}")


class Form:
    def __init__(self, number, level, text):
        self.name, self.level, self.text = f"op{number}", level, text
        self.wants = [level if each == "=" else level + 1 if each == "+" else int(each)
                      for each in OPERAND.findall(text)]

    def spelled(self, operands):
        rest = iter(operands)
        return OPERAND.sub(lambda _: next(rest), self.text)

    def called(self, operands):
        return f"{self.name}({', '.join(operands[:len(self.wants)])})"


def nestings(forms, extension):
    """Yields each nesting of two operators twice: written as calls, which is the input, and as it must be printed."""
    for outer in forms:
        for place, wanted in enumerate(outer.wants):
            for inner in forms:
                if (outer.text, inner.text) in MISREAD.get(extension, ()):
                    continue
                calls, texts = list("abc"), list("abc")
                calls[place], texts[place] = inner.called("pqr"), inner.spelled("pqr")
                fuses = extension != "rs" and "-{" in outer.text and inner.text.startswith("-")
                if inner.level < wanted or fuses:
                    texts[place] = f"({texts[place]})"
                yield outer.called(calls), outer.spelled(texts)


class ParenthesesTest(CliTest):
    def test_every_pair_of_operators(self):
        for extension, (levels, file, line) in list(LANGUAGES.items())[:1 if SANITIZED else None]:
            with self.subTest(extension):
                texts = [(level, text) for level, row in enumerate(levels) for text in row]
                forms = [Form(number, *each) for number, each in enumerate(texts)]
                variables = ["$a", "$b", "$c"]
                self.write("rules.str", "module pairs imports libstratego-lib strategies main = bottomup(try(R)) rules"
                           + "".join(f"\nR: |[ {each.called(variables)} ]| -> |[ {each.spelled(variables)} ]|"
                                     for each in forms))
                before, after = (file.replace("%", "".join(line.replace("%", each) for each in side))
                                 for side in zip(*nestings(forms, extension)))
                path = self.write(f"all.{extension}", before)
                process = self.start("rewrite", "rules.str", path.name, "--write", "--engine", "vm")
                stderr = process.communicate()[1]
                self.assertEqual(process.returncode, 0, stderr)
                pairs = zip(path.read_text().splitlines(), after.splitlines(), strict=True)
                wrong = [f"{actual}    and not    {expected}" for actual, expected in pairs if actual != expected]
                self.assertFalse(bool(wrong), "\n".join(["", *wrong]))
