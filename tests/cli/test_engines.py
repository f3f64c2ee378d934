"""Which engine runs, and what becomes of the compiler."""
import shutil
import signal
from pathlib import Path

from support import PEANO, ROOT, SPIN, CliTest, numeral, wait_until

SMALL = ("reduce", PEANO, "-e", "plus(s(z),s(z))")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class EngineTest(CliTest):
    def use_compiler(self, script):
        compiler = self.write("my tools/compiler", f"#!/bin/sh\n{script}\n")
        compiler.chmod(0o755)
        self.env["CXX"] = str(compiler)

    def engine(self, *arguments):
        return self.finish(self.start(*arguments, "--stats"))[1].splitlines()[0].removeprefix("engine:").strip()

    def test_auto_starts_no_compiler_for_a_small_job_but_takes_cached_code(self):
        self.use_compiler(f'touch {self.folder}/ran; exec c++ "$@"')
        self.assertEqual(self.engine(*SMALL), "vm")
        self.assertFalse((self.folder / "ran").exists())
        self.assertEqual(self.engine(*SMALL, "--engine", "native"), "native")
        self.assertTrue((self.folder / "ran").exists())
        self.assertEqual(self.engine(*SMALL), "native")

    def test_the_flag_overrides_the_environment(self):
        self.env["PLEACH_ENGINE"] = "native"
        self.assertEqual(self.engine(*SMALL), "native")
        self.assertEqual(self.engine(*SMALL, "--engine", "vm"), "vm")
        self.assertEqual(self.engine(*SMALL, "--max-steps", "5"), "stepper")

    def use_compiler_that_remembers(self):
        """The second compilation is only a copy, so it ends long before the VM would."""
        self.use_compiler(f"""for last; do :; done
                              [ -f {self.folder}/made ] || {{ c++ "$@" && cp "$last" {self.folder}/made; }}
                              cp {self.folder}/made "$last" """)

    def test_auto_moves_a_long_job_to_native_code_and_prints_each_result_once(self):
        self.use_compiler_that_remembers()
        queens = ("reduce", ROOT / "examples" / "queens.rec", "-e", f"queens({numeral(4)})")
        self.output(*queens, "--engine", "native")
        shutil.rmtree(self.cache)
        stdout, stderr = self.finish(self.start(*queens, "-e", f"queens({numeral(12)})", "-e", "next(1)", "--stats"))
        self.assertEqual(stdout, "then(digits,2)\nthen(then(then(then(then(digits,1),4),2),0),0)\n2\n")
        self.assertIn("engine:    vm, then native", stderr)

    def test_fresh_names_do_not_show_that_native_code_took_over(self):
        self.use_compiler_that_remembers()
        self.write("m.str", """module m imports strategolib strategies
            main = ?[_, n]; <mkterm> (<new>, []); where(<string-to-int> n; repeat(where(<gt> (<id>, 0)); dec))""")
        expected = self.output("run", "m.str", "--engine", "native", "--", "1")
        shutil.rmtree(self.cache)
        stdout, stderr = self.finish(self.start("run", "m.str", "--stats", "--", "100000000"))
        self.assertEqual((stdout, "vm, then native" in stderr), (expected, True))

    def test_the_compiler_may_hide_symbols(self):
        self.env["CXX"] = "c++ -fvisibility=hidden"
        self.assertEqual(self.output(*SMALL, "--engine", "native"), numeral(2) + "\n")

    def test_without_a_compiler_native_is_an_error_and_auto_is_the_vm(self):
        self.env["CXX"] = "no-such-compiler"
        message = "cannot find the C++ compiler `no-such-compiler`"
        self.assertIn(message, self.failure(2, *SMALL, "--engine", "native"))
        self.assertIn(message, self.failure(2, "compile", PEANO, "-o", "tool"))
        self.assertEqual(self.output(*SMALL), numeral(2) + "\n")

    def test_a_broken_compiler_is_an_error_for_native_alone(self):
        spin = ("reduce", self.write("spin.trm", SPIN), "-e", "spin(a)")
        for script, message in (("echo out of luck >&2; exit 1", "note: out of luck"), ("exit 0", "failed"),
                                ('for last; do :; done; echo junk > "$last"', "cannot load")):
            self.use_compiler(script)
            self.assertIn(message, self.failure(2, *SMALL, "--engine", "native"))
            self.assertIn("time limit", self.failure(3, *spin, "--timeout", "0.5"))
            self.assertEqual(list(self.cache.glob("*.so")), [])

    def test_a_compiler_that_still_runs_is_stopped(self):
        pid_file = self.folder / "pid"
        self.use_compiler(f"sleep 600 & echo $! > {pid_file}.new; mv {pid_file}.new {pid_file}; wait")
        spin = ("reduce", self.write("spin.trm", SPIN), "-e", "spin(a)")
        for command in (spin, (*spin, "--engine", "native"), ("compile", "spin.trm", "-o", "tool")):
            process = self.start(*command)
            wait_until(pid_file.exists)
            process.send_signal(signal.SIGTERM)
            self.assertEqual(self.finish(process, -signal.SIGTERM), ("", ""))
            wait_until(lambda: not is_running(pid_file.read_text().strip()))
            pid_file.unlink()
            self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertIn("while the rules were being compiled",
                      self.failure(3, *spin, "--engine", "native", "--timeout", "0.2"))
        names = {path.name for path in self.folder.iterdir()}
        self.assertEqual(names - {"pid", "pid.new", "cache"}, {"my tools", "spin.trm", "tmp"})
