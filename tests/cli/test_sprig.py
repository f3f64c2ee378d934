"""The compiler in examples/sprig, on the VM and as an executable. The C compiler judges the C that it writes."""
import itertools
import operator
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import ENGINES, PLEACH, ROOT, CliTest

SPRIG = ROOT / "examples" / "sprig"
GRAMMAR = ("--grammar", SPRIG / "Sprig.sdf3")
UNOPTIMISED = {"CXX": str(ROOT / "tests" / "unoptimised-c++")}
# Undefined behaviour ends the program, so that it cannot give the right answer by luck.
STRICT = ("-Wall", "-Werror", "-std=c11", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error")

CORNERS = """\
say 6
say 3
say 1
2
say 4
say 5
1 false
-2147483648 false -2147483648
100%d sure??! -3 -1
"""

FLOW = """
record In { n: int }
record Out { inner: In, on: bool }
fun say(n: int): int { print n; return n; }
fun change(o: Out) { o.inner.n = 9; if o.on { return; } print "off"; }
fun even(n: int): bool { if n == 0 { return true; } else { return odd(n - 1); } }
fun odd(n: int): bool { return n != 0 && even(n - 1); }
fun root(n: int): int { let i = 0; while true { if i * i >= n { return i; } i = i + 1; } }
fun main() {
  let o = Out { on: true, inner: In { n: 1 } };
  change(o);
  let k = 1;
  let late = 0;
  while say(k) < say(3) { late = k; k = k + 1; }
  if true { let x = 1; k = k + x; }
  if false { k = 0; } else { let x = 2; k = k * x; }
  let x = 5;
  if odd(k) { x = 6; }
  while false { x = 7; }
  print o.inner.n, k, late, x, root(50), !o.on == false, say(0) * 0 + 0 * say(1), say(2) - say(2);
  print false || o.on, true || odd(1), true && !!o.on, !false, -(-root(4)) + 1 + 2;
}"""
FLOW_OUTPUT = "1\n3\n2\n3\n3\n3\n0\n1\n2\n2\n1 8 2 5 8 true 0 0\ntrue true true true 5\n"

# Each line has one mistake, which starts after the `@`.
MISTAKES = """\
record A { b: @B }                               # `B` must be defined first
record B { n: int, @n: int }                     # `n` is already defined
record @B { n: int }                             # `B` is already defined
record P { x: int, y: int, z: @Z }               # `Z` is not defined
record Q { x: int, y: int }
fun f(a: int, @a: int) { }                       # `a` is already defined
fun @f() { }                                     # `f` is already defined
fun @g(): int { while 1 < 2 { return 1; } }      # `g` can end without a result
fun h(): int { @return; }                        # expected `int`
fun i(): int { return @true; }                   # expected `int`, found `bool`
fun j() { return @1; }                           # this function has no result
fun @main(q: Q) {                                # `main` may have no parameters and no result
  let v = @f(1, 2); print v + 1;                 # expected a value, found no value
  let w = @w; w = w.x + 1;                       # `w` is not defined
  { let @q = 1; }                                # `q` is already defined
  { let inner = 1; } print @inner;               # `inner` is not defined
  q.x = @false;                                  # expected `int`, found `bool`
  q.@z = 1;                                      # `z` is not a field of `Q`
  print @q;                                      # expected `int` or `bool`, found `Q`
  print @q == q;                                 # expected `int` or `bool`, found `Q`
  print @q < 1;                                  # expected `int`, found `Q`
  print 1 == @true;                              # expected `int`, found `bool`
  print -@true;                                  # expected `int`, found `bool`
  print true && @1;                              # expected `bool`, found `int`
  print 2147483647, @2147483648;                 # `2147483648` is too large for an `int`
  print @99999999999999999999;                   # `99999999999999999999` is too large for an `int`
  while @1 + 1 { }                               # expected `bool`, found `int`
  @k();                                          # `k` is not defined
  @f(1);                                         # `f` needs 2 argument(s), not 1
  f(1, @q);                                      # expected `int`, found `Q`
  q = @R { x: 1 };                               # `R` is not defined
  q = @Q { x: 1 };                               # `Q` needs a value for `y`
  q = Q { x: 1, y: 2, @x: 3 };                   # `x` is given twice
  q = Q { x: 1, y: 2, @z: 3 };                   # `z` is not a field of `Q`
}"""


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": quotient,
             "%": lambda a, b: a - b * quotient(a, b), "==": operator.eq, "!=": operator.ne, "<": operator.lt,
             "<=": operator.le, ">": operator.gt, ">=": operator.ge}
OPERANDS = {"0": 0, "1": 1, "-1": -1, "7": 7, "2147483647": 2**31 - 1, "(-2147483647 - 1)": -2**31}


def shown(value):
    return str(value).lower() if isinstance(value, bool) else str((value + 2**31) % 2**32 - 2**31)


class SprigTest(CliTest):
    @classmethod
    def setUpClass(cls):
        """Builds the executable by the tutorial's command, which is too slow to run with its other examples."""
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shutil.copytree(SPRIG, folder / "examples" / "sprig")
        command, = re.findall(r"^```sh\n(pleach compile examples/sprig/.*)\n", (ROOT / "docs/tutorial.md").read_text(),
                              re.M)
        subprocess.run([PLEACH, *command.split()[1:]], cwd=folder, check=True,
                       env={**os.environ, **UNOPTIMISED, "XDG_CACHE_HOME": str(folder)})
        shutil.rmtree(folder / "examples")  # The executable must carry its grammars.
        cls.executable = folder / "sprig"

    def sprig(self, *arguments, status=0):
        """Returns stdout and stderr, on which the engines must agree."""
        run = ("run", SPRIG / "sprig.str", *GRAMMAR, "--engine", "vm", "--")
        on_vm = self.finish(self.start(*run, *arguments), status)
        self.assertEqual(self.finish(self.start(*arguments, program=self.executable), status), on_vm)
        return on_vm

    def assert_prints(self, source, stdout, stderr=""):
        for command in ("compile", "translate"):
            with self.subTest(command=command):
                self.output(*STRICT, self.write("out.c", self.sprig(command, source)[0]), "-o", "out", program="cc")
                self.assertEqual(self.finish(self.start(program=self.folder / "out"), 1 if stderr else 0),
                                 (stdout, stderr))

    def test_the_samples(self):
        self.assert_prints(SPRIG / "fractions.sprig", "7381 / 2520\n")
        self.assert_prints(SPRIG / "corners.sprig", CORNERS, "line 25: division by zero\n")

    def test_control_flow_and_records(self):
        self.assert_prints(self.write("flow.sprig", FLOW), FLOW_OUTPUT)

    def test_each_operator_agrees_with_python(self):
        """`same` hides an operand from the optimiser, so that the identities apply as well as folding."""
        lines, expected = [], ""
        for (symbol, meaning), (a, b) in itertools.product(OPERATORS.items(), itertools.product(OPERANDS, repeat=2)):
            if symbol not in "/%" or b != "0":
                lines.append(f"print {a} {symbol} {b}, same({a}) {symbol} {b}, {a} {symbol} same({b});")
                expected += " ".join([shown(meaning(OPERANDS[a], OPERANDS[b]))] * 3) + "\n"
        text = "fun same(n: int): int { return n; } fun main() {\n" + "\n".join(lines) + "}"
        self.assert_prints(self.write("table.sprig", text), expected)

    def test_each_mistake_is_reported_once_at_its_position(self):
        self.write("bad.sprig", MISTAKES.replace("@", ""))
        expected = [f"bad.sprig:{number}:{line.index('@') + 1}: error: {line.partition('# ')[2]} [reported]"
                    for number, line in enumerate(MISTAKES.splitlines(), 1) if "@" in line]
        stdout, stderr = self.sprig("compile", "bad.sprig", status=1)
        self.assertEqual((stdout, re.findall(r"^\S.*", stderr, re.M)), ("", expected))
        self.assertIn("no `fun main()`", self.sprig("check", self.write("empty.sprig", ""), status=1)[1])

    def test_the_samples_are_formatted(self):
        for sample in SPRIG.glob("*.sprig"):
            self.assertEqual(self.sprig("format", sample), (sample.read_text(), ""))

    def test_an_unknown_command_is_refused(self):
        self.assertIn("usage: sprig", self.sprig("prune", status=2)[1])

    def test_the_tests_beside_the_rules(self):
        self.env.update(UNOPTIMISED)
        for engine in ENGINES:
            self.output("test", *SPRIG.glob("*.str"), *GRAMMAR, "--engine", engine)
