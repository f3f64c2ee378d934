"""Large programs, of which only the hot code is compiled, and short runs, which leave their compiler behind."""
import contextlib
import fcntl
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from support import ROOT, SANITIZED, SPIN, CliTest, nested, wait_until


def program(rules):
    """Returns a Stratego program with this many rules that `main` reaches, but that no test runs often."""
    ballast = "\n".join(f"  seldom: K{n}(x, Pair(y, z)) -> Pair(<seldom> x, K{n}(<inc> y, z))" for n in range(rules))
    return f"""module large imports strategolib
signature constructors Pair : T * T -> T {" ".join(f"K{n} : T * T -> T" for n in range(rules))}
rules
  main = ?[_, step, count]; <often(|<string-to-int> step)> (<string-to-int> count, 0) <+ seldom
  often(|step): (0, sum) -> sum
  often(|step): (n, sum) -> <often(|step)> (<dec> n, next)
    with if <eq> (step, 1) then next := <inc> sum else <gt> (step, 0); next := <add> (sum, step) end
{ballast}
"""


LARGE = program(1000)  # Too large for even the native engine to compile whole.
CACHED = program(50)  # Large enough for its IR to be cached.


class TierTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("large.str", LARGE)
        self.env.pop("PLEACH_VERIFY_IR", None)
        # This compiler waits while the file `hold` exists, and keeps the C++ of each run.
        compiler = self.write("compiler", f"""#!/bin/sh
            while [ -e {self.folder}/hold ]; do sleep 0.02; done
            for word; do case $word in *.cpp) cat "$word" >> {self.folder}/compiled ;; esac; done
            exec {ROOT}/tests/unoptimised-c++ "$@" """)
        compiler.chmod(0o755)
        self.env["CXX"] = str(compiler)

    def run_large(self, *arguments, flags=(), status=0):
        return self.finish(self.start("run", "large.str", *flags, "--", *arguments), status)

    def run_until_a_compiler_is_left(self):
        wait_until(lambda: self.run_large(1, 3_000_000) and self.processes())

    def compilers(self):
        """The ids of the compilers that are waiting for `hold` to go."""
        def is_compiler(process):
            try:
                parent = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[1]
                # A shell has its parent's name between a fork and an exec.
                return [Path(f"/proc/{each}/comm").read_text() == "compiler\n" for each in (process, parent)] == [
                    True, False]
            except OSError:
                return False
        return list(filter(is_compiler, self.processes()))

    def has_no_job(self):
        with (self.cache / "background.lock").open() as lock, contextlib.suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            return True

    def test_only_hot_code_is_compiled_and_the_vm_runs_the_rest(self):
        stdout, stderr = self.run_large(1, 5000, flags=("--engine", "native", "--stats"))
        self.assertEqual((stdout, "compiling:" in stderr), ("5000\n", True))
        compiled = (self.folder / "compiled").read_text()
        self.assertIn("f_often", compiled)
        self.assertNotIn("s_K7", compiled)

        self.write("hold", "")
        stdout, stderr = self.run_large(1, 7000, flags=("--engine", "native", "--stats"))
        self.assertEqual((stdout, stderr.splitlines()[0]), ("7000\n", "engine:    native"))
        # Each iteration now leaves the native code, and must not take more of the stack than the last.
        self.assertEqual(self.run_large(3, 300_000, flags=("--max-memory", "4M"))[0], "900000\n")
        self.assertEqual(self.run_large(0, 9, status=1), self.run_large(0, 9, flags=("--engine", "vm"), status=1))

    def test_a_large_rewrite_system_is_compiled_at_the_end_of_its_job(self):
        ballast = "".join(f"g(k{n}(X, c(Y, Z))) = c(g(X), k{n}(Y, h(Z)));\n" for n in range(2500))
        self.write("large.trm", f"{ballast}h(X) = g(X); count(nil) = nil; count(c(X, Y)) = c(X, count(Y));")
        term = nested("c(a,", "nil", 3000)
        command = ("reduce", "large.trm", "-e", f"count({term})", "-e", "g(a)", "--engine", "native", "--stats")
        for engine in ("vm", "native"):
            stdout, stderr = self.finish(self.start(*command))
            self.assertEqual((stdout, stderr.splitlines()[0]), (f"{term}\ng(a)\n", f"engine:    {engine}"))

    def test_a_recursion_through_both_engines_takes_little_more_stack(self):
        self.write("large.str", LARGE.replace("-> <often(|step)> (<dec> n, next)",
                                              "-> <often(|step); inc> (<dec> n, next)"))
        self.run_large(1, 5000, flags=("--engine", "native"))
        self.write("hold", "")
        self.assertEqual(self.run_large(2, 100_000, flags=("--max-memory", "20M"))[0], "300000\n")

    def test_code_that_was_delivered_for_other_rules_is_not_used(self):
        def entry_of(rules):
            shutil.rmtree(self.cache, ignore_errors=True)
            self.output("reduce", self.write("f.trm", rules), "-e", "f(a)", "--engine", "native")
            (entry,) = self.cache.glob("*.so")
            return entry

        foreign = entry_of("f(a) = no; f(b) = yes;").read_bytes()
        entry = entry_of("f(a) = yes; f(b) = no; f(X) = X;")
        entry.rename(entry.with_suffix(".new")).write_bytes(foreign)
        self.assertEqual(self.output("reduce", "f.trm", "-e", "f(a)"), "yes\n")
        self.assertEqual(list(self.cache.iterdir()), [])

    @unittest.skipIf(SANITIZED, "linking with the sanitizers takes long")
    def test_an_executable_has_the_code_that_was_hot_or_else_all_that_may_be(self):
        def compiled(name):
            self.write("compiled", "")
            self.assertIn("the VM runs the rest", self.finish(self.start("compile", "large.str", "-o", name))[1])
            return (self.folder / "compiled").read_text()

        # The ballast is no longer recursive, and so cannot be hot, but `again` can.
        again = "again: Pair(x, y) -> Pair(<again> x, Seldom())\nsignature constructors Seldom : T"
        text = LARGE.replace("<seldom> x", "<dec> x").replace("<+ seldom", "<+ seldom <+ again")
        self.write("large.str", text + again)
        # A short run says too little.
        self.run_large(1, 5000, flags=("--engine", "native"))
        self.assertIn("c_Seldom", compiled("guessed"))
        hold = self.write("hold", "")
        for library in self.cache.glob("*.so"):
            library.unlink()
        self.run_until_a_compiler_is_left()
        hold.unlink()
        wait_until(self.has_no_job)
        self.assertNotIn("c_Seldom", compiled("profiled"))
        for name in ("guessed", "profiled"):
            self.assertEqual(self.output("2", "50", program=self.folder / name), "100\n")

    def test_short_runs_add_up_and_leave_one_compiler_of_low_priority(self):
        hold = self.write("hold", "")
        self.write("spin.trm", SPIN + "stop = a;")
        self.write("other.trm", SPIN + "other = a;")

        def spin(rules, seconds):
            self.failure(3, "reduce", rules, "-e", "spin(a)", "--timeout", seconds)
            return self.processes()

        wait_until(lambda: spin("spin.trm", 0.1))
        wait_until(self.compilers)
        (compiler,) = self.compilers()
        self.assertEqual(os.getpriority(os.PRIO_PROCESS, compiler), 19)
        spin("spin.trm", 0.3)
        spin("other.trm", 0.3)
        self.assertEqual(self.compilers(), [compiler])

        hold.unlink()
        wait_until(self.has_no_job)
        self.assertEqual(list((self.cache / "background").iterdir()), [])
        stdout, stderr = self.finish(self.start("reduce", "spin.trm", "-e", "stop", "--stats"))
        self.assertEqual((stdout, stderr.splitlines()[0]), ("a\n", "engine:    native"))

    def test_a_compiler_that_is_left_behind_delivers_a_draft_first(self):
        self.write("compiler", f"""#!/bin/sh
            case "$*" in *-Og) ;; *) while [ -e {self.folder}/hold ]; do sleep 0.02; done ;; esac
            exec {ROOT}/tests/unoptimised-c++ "$@" """)
        hold = self.write("hold", "")
        self.run_until_a_compiler_is_left()
        stored = []
        for _ in ("draft", "final"):
            wait_until(lambda: list(self.cache.glob("*.new")))
            stdout, stderr = self.run_large(1, 7000, flags=("--stats",))
            self.assertEqual((stdout, stderr.splitlines()[0]), ("7000\n", "engine:    native"))
            (library,) = self.cache.glob("*.so")
            stored.append(library.stat().st_ino)
            hold.unlink(missing_ok=True)
        self.assertNotEqual(*stored)
        wait_until(self.has_no_job)

    def test_calls_of_cold_code_do_not_add_up_over_long_runs(self):
        main = "main = ?[_, step, count]; "
        self.write("large.str", LARGE.replace(main, main + "<sometimes> 600; ") +
                   "  sometimes: n -> <(?0 <+ dec; sometimes); !Lukewarm()> n\nsignature constructors Lukewarm : T")
        self.write("hold", "")
        for _ in range(2):
            # A run is long once it starts a compiler.
            process = self.start("run", "large.str", "--", 1, 10 ** 15)
            wait_until(self.compilers)
            process.terminate()
            self.finish(process, -signal.SIGTERM)
            wait_until(lambda: not self.processes())
        (self.folder / "hold").unlink()
        self.assertEqual(len(list(self.cache.glob("*.profile"))), 1)
        self.run_large(1, 5000, flags=("--engine", "native"))
        compiled = (self.folder / "compiled").read_text()
        self.assertEqual(("f_often" in compiled, "c_Lukewarm" in compiled), (True, False))

    def test_cached_ir_is_used_only_while_the_same_files_are_found(self):
        text = CACHED.replace("strategolib", "strategolib greeting parts/-").replace(" <+ seldom", "")
        self.write("large.str", text + """
            main = ?[_, "seldom"]; seldom
            main = ?[_, "greet"]; greet
            main = ?[_, "part"]; part
            main = ?[_, "data"]; import-term(data.aterm)""")
        self.write("parts/a.str", "module parts/a strategies part = fail")
        self.write("library/greeting.str", "module greeting strategies greet = !1")
        self.write("data.aterm", "1")

        def results():
            return [self.start("run", "large.str", "-I", "library", "--engine", "vm", "--", word).communicate()[0]
                    for word in ("greet", "part", "data")]

        self.assertEqual(results(), ["1\n", "", "1\n"])
        (entry,) = self.cache.glob("*.ir")
        stored = entry.stat().st_ino
        self.assertEqual((results(), entry.stat().st_ino), (["1\n", "", "1\n"], stored))
        self.write("library/greeting.str", "module greeting strategies greet = !2")
        self.assertEqual(results(), ["2\n", "", "1\n"])
        self.write("greeting.str", "module greeting strategies greet = !3")
        self.assertEqual(results(), ["3\n", "", "1\n"])
        self.write("parts/b.str", "module parts/b strategies part = !4")
        self.assertEqual(results(), ["3\n", "4\n", "1\n"])
        self.write("data.aterm", "5")
        self.assertEqual(results(), ["3\n", "4\n", "5\n"])

    def test_a_warm_start_gives_the_same_warnings_and_traces(self):
        self.write("large.str", CACHED + "  define = ?x; rules(Seen: Pair(x, 1) -> 1); rules(Seen: Pair(y, 1) -> 2)")
        cold = self.run_large(0, 9, status=1)
        self.assertIn("warning", cold[1])
        self.assertEqual(self.run_large(0, 9, status=1), cold)

    def test_a_profiler_can_find_the_names_of_rules(self):
        process = self.start("reduce", self.write("spin.trm", SPIN), "-e", "spin(a)", "--engine", "native")
        maps = Path(f"/proc/{process.pid}/maps")
        wait_until(lambda: str(self.cache) in maps.read_text())
        (library,) = self.cache.glob("*.so")
        self.assertIn(f"{library}\n", maps.read_text())
        self.assertIn("f_spin(", subprocess.check_output(["nm", "--demangle", library], text=True))
