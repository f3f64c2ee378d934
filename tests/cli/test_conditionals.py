"""Rules that keep a program's meaning are applied to C in which `#if`s cut through statements and expressions.

The C compiler is the oracle: with every choice of branches, the program must print what it did before.
"""
import os
import random
import subprocess

import test_reports
from support import ENGINES

RULES = """module keep imports libstratego-lib
strategies main = bottomup(try(R))
rules
  R: |[ $a + $b ]| -> |[ add($b, $a) ]|
  R: |[ $a * $b ]| -> |[ $b * $a ]|
  R: |[ twice($a) ]| -> |[ $a + $a ]|
  R: |[ step($a); ]| -> |[ scale(); shift($a); ]|
  R: |[ idle(); ]| -> |[ ]|
  R: |[ if ($c) $s ]| -> |[ if (!$c) {} else $s ]|
  R: |[ do $s while (0); ]| -> |[ if (1) $s ]|
"""

PRELUDE = """int printf(const char *, ...);
unsigned state;
unsigned add(unsigned a, unsigned b) { return a - -b; }
unsigned twice(unsigned a) { return a << 1; }
void scale(void) { state *= 31; }
void shift(unsigned a) { state += a; }
void step(unsigned a) { scale(), shift(a); }
void idle(void) {}
"""

OPERATORS = ["+", "*", "-", "^"]


class Program:
    """A random C program, as a list of tokens. A whole `#if` is one token, so conditionals nest properly."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def conditional(self, *branches):
        heads = ["#if " + self.random.choice("AB"), "#else"]
        return ["".join(f"\n{head}\n{' '.join(branch)}" for head, branch in zip(heads, branches)) + "\n#endif\n"]

    def optional(self, tokens):
        return self.conditional(tokens) if self.random.random() < 0.2 else tokens

    def cut(self, tokens):
        """Puts a random run of the tokens in both branches of an `#if`, with different operators in each."""
        if self.random.random() > 0.15:
            return tokens
        begin, end = sorted(self.random.sample(range(len(tokens) + 1), 2))
        other = [self.random.choice(OPERATORS) if each in OPERATORS else each for each in tokens[begin:end]]
        return tokens[:begin] + self.conditional(tokens[begin:end], other) + tokens[end:]

    def expression(self, depth):
        if depth == 0:
            return [f"{self.random.randrange(1, 99)}u"]
        inner = self.expression(depth - 1)
        rest = [self.random.choice(OPERATORS), *self.expression(self.random.randrange(depth))]
        return self.random.choice([["twice", "(", *inner, ")"], ["(", *inner, ")"], inner + self.optional(rest)])

    def statement(self, depth):
        form = self.random.randrange(8 if depth else 3)
        value = self.expression(self.random.randrange(4))
        heading = ["if", "(", "(", *value, ")", "&", "1", ")"]
        if form < 3:
            return self.cut(["step", "(", *value, ")", ";"] if form else ["idle", "(", ")", ";"])
        body = self.statement(depth - 1)
        more = self.statement(depth - 1)
        return self.cut([self.optional(heading) + body,
                         heading + ["{", *body, "}"] + self.optional(["else", *more]),
                         self.optional(heading + body + ["else"] if body[0] in ("step", "idle") else heading) + more,
                         ["do", *body, "while", "(", "0", ")", ";"],
                         ["{", *self.optional(body), *more, "}"]][form - 3])

    def text(self, count):
        bodies = (" ".join(self.statement(3) + self.statement(1)) for _ in range(count))
        calls = "".join(f'  state = 1, f{i}(), printf("f{i} %u\\n", state);\n' for i in range(count))
        functions = "".join(f"void f{i}(void) {{\n{body}\n}}\n" for i, body in enumerate(bodies))
        return f"{PRELUDE}{functions}int main(void) {{\n{calls}}}\n"


class ConditionalTest(test_reports.EngineTest):
    def outputs(self, path):
        program = path.with_suffix("")
        results = []
        for a, b in (0, 0), (0, 1), (1, 0), (1, 1):
            subprocess.run([os.environ.get("CC", "cc"), "-w", f"-DA={a}", f"-DB={b}", path, "-o", program], check=True)
            results += subprocess.run([program], capture_output=True, text=True, check=True).stdout.splitlines()
        return results

    def test_every_configuration_keeps_its_meaning(self):
        self.write("keep.str", RULES)
        text = Program(seed=1).text(150)
        expected = self.outputs(self.write("a.c", text))
        for engine in ENGINES:
            path = self.write("a.c", text)
            self.pleach("rewrite", "keep.str", "a.c", "--write", "--engine", engine, status=2)
            self.assertGreater(path.read_text().count("scale();"), 100)
            self.assertEqual(self.outputs(path), expected)
