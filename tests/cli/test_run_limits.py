"""The limits on a run hold wherever it spends its time and memory. An rlimit ends any run that escapes them."""
import os
import re
import resource
import signal
import subprocess
import unittest

from support import ENGINES, ROOT, SANITIZED, CliTest, limited, nested, wait_until

PROGRAM = """module m imports libstratego-lib
strategies
  long = <range> 200000
  text = <copy-char> (100000, 'x')
  times(s) = repeat(\\ n -> <dec> n where <gt> (n, 0); where(s) \\)
  forever(s) = repeat(where(s))
  child = ?(_, parent); new-hashtable; hashtable-put(|1, parent)
  doubled(|n) = where(<eq> (n, 0)) <+ ![<id>, <id>]; doubled(|<dec> n)

  time-map = l := <long>; <map(<length> l)> l
  time-foldr = l := <long>; <foldr(!0, <length> l)> l
  time-equal = l := <long>; k := <long>; <foldr(!0, !l; ?k)> l
  time-traversal = l := <long>; <foldr(!0, <all(id)> l)> l
  time-nested = l := <long>; <all(<all(<all(id)> l)> l)> l
  time-template = where(long); x := <doubled(|60)> ""; !$[[x]]

  memory-map = l := <range> 9000; <map(<reverse> l)> l
  memory-foldr = l := <range> 9000; <foldr(![], ![<reverse> l | <Snd>])> l
  memory-strings = t := <text>; <map(<conc-strings> (t, "y"))> <range> 50000
  memory-symbols = t := <text>; forever(<mkterm> (<conc-strings> (t, <new>), []))
  memory-tables = ![]; repeat(![<new-hashtable> | <id>])
  memory-entries = t := <new-iset>; !0; repeat(where(\\ n -> <iset-add(|n)> t \\); inc)
  memory-printing = <doubled(|60)> 1; write-to-string
  memory-template = x := <doubled(|60)> <text>; !$[[x]]
  memory-reading = <read-text-file> "/dev/zero"
  memory-parsing = <conc-strings> ("[", <copy; concat-strings> (900, <copy; concat-strings> (999, "F(1),")), "1]");
    (read-from-string <+ !"unreadable")
  memory-rules = !0; repeat({n: ?n; rules(R : n -> n)}; inc)

  dead-collected = !300000; times(<collect-all(is-int)> [1])
  dead-destroyed = !300000; times(new-hashtable; hashtable-destroy)
  dead-heavy = !2000; times(new-hashtable; hashtable-put(|1, <range> 5000))
  dead-chains = !100; times(<foldr(![], child)> <range> 2000)
  dead-last = where(new-iset; iset-addlist(|<range> 50000)); <range; length> 500000; !0
"""


class RunLimitTest(CliTest):
    def setUp(self):
        super().setUp()
        self.env["CXX"] = str(ROOT / "tests" / "unoptimised-c++")

    def start(self, *arguments, **options):
        def cap():
            limited(resource.RLIMIT_CPU, 200)()
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            if not SANITIZED:
                limited(resource.RLIMIT_AS, 2 << 30)()

        return super().start(*arguments, preexec_fn=cap, **options)

    def check_each(self, prefix, verdict, *flags):
        """Runs each strategy with that prefix as a test, and expects `verdict` in each report.

        `pleach test` stops a test without help from the watchdog, so this checks the engine's own limits.
        """
        names = re.findall(rf"^  ({prefix}-\w+) =", PROGRAM, re.MULTILINE)
        self.write("m.str", PROGRAM + "".join(f"// test: {name} => 0\n" for name in names))
        for engine in ENGINES:
            stdout, stderr = self.start("test", "m.str", "--engine", engine, *flags).communicate()
            reports = re.split(r"^m\.str:\d+: ", stdout, flags=re.MULTILINE)[1:]
            self.assertEqual(len(reports), len(names), stdout + stderr)
            for report in reports:
                self.assertIn(verdict, report, engine)

    def test_time(self):
        # The first call fills the cache of native code, since compiling would count against the time limit.
        self.check_each("time", "[memory-limit]", "--max-memory", "1M")
        self.check_each("time", "[time-limit]", "--timeout", "0.2")

    def test_memory(self):
        self.check_each("memory", "[memory-limit]", "--max-memory", "10M")

    def test_dead_tables_are_freed(self):
        self.check_each("dead", "ok: ", "--max-memory", "16M")

    def test_the_memory_limit_holds_while_a_recursion_returns(self):
        self.write("back.trm", f"f(z) = a; f(s(X)) = big(f(X)); big(X) = {nested('c(', 'X', 2000)};")
        for engine in ENGINES:
            stderr = self.failure(3, "reduce", "back.trm", "-e", f"f({nested('s(', 'z', 30000)})", "--engine", engine,
                                  "--max-memory", "10M")
            self.assertRegex(stderr, r"back.trm:1:\d+: error: the memory limit of 10 MB")

    def waiting_for_input(self, *flags):
        """Starts a program that prints a line, and then blocks in a system call."""
        self.write("wait.str", 'module m imports strategolib strategies main = <echo> "kept"; stdin-stream; fgetc')
        reading, writing = os.pipe()
        self.addCleanup(os.close, reading)
        self.addCleanup(os.close, writing)
        return self.start("run", "wait.str", "--engine", "vm", *flags, stdin=reading)

    def test_a_run_that_waits_for_input_keeps_its_output(self):
        stdout, stderr = self.finish(self.waiting_for_input("--timeout", "5" if SANITIZED else "1", "-o", "out"), 3)
        self.assertEqual((stdout, "[time-limit]" in stderr), ("kept\n", True))
        self.assertEqual([*self.folder.glob(".*"), *self.folder.glob("out")], [])

    def test_a_test_that_waits_for_input(self):
        os.mkfifo(self.folder / "pipe")
        self.write("m.str", 'module m imports strategolib\n// test: <read-text-file> "pipe" => 1')
        self.assertIn("[time-limit]", self.failure(3, "test", "m.str", "--engine", "vm", "--timeout", "0.1"))

    def shell(self, lines, *flags):
        self.write("m.str", PROGRAM)
        process = self.start("repl", "m.str", "--engine", "vm", *flags, stdin=subprocess.PIPE)
        return process.communicate("\n".join(lines))

    def test_the_shell_stops_writing_a_term_that_is_too_long(self):
        stdout, stderr = self.shell(["<doubled(|60)> 1", ":write /dev/null", "!7"], "--timeout", "0.5")
        self.assertEqual((stderr.count("[time-limit]"), stdout.splitlines()[-1]), (1, "7"))

    def test_the_history_of_the_shell_leaves_room_for_runs(self):
        stdout, stderr = self.shell(["<range> 50000", "!0"] * 20 + ["!7", ":undo"], "--max-memory", "5M")
        self.assertEqual((stderr, stdout.splitlines()[-2:]), ("", ["7", "0"]))

    def large_rules(self):
        """Writes rules that take many seconds and hundreds of megabytes to load, and returns their path."""
        return self.write("large.trm", "".join(f"f{i}(c(X, Y)) = f{i + 1}(c(Y, X));\n" for i in range(400_000)))

    def test_loading_the_rules_counts(self):
        command = ("reduce", self.large_rules(), "-e", "f0(a)", "--engine", "vm", "-o", "out")
        self.assertIn("[time-limit]", self.failure(3, *command, "--timeout", "0.01"))
        if not SANITIZED:
            self.assertIn("[memory-limit]", self.failure(3, *command, "--max-memory", "20M"))
        self.assertEqual([*self.folder.glob(".*"), *self.folder.glob("out")], [])

    @unittest.skipIf(SANITIZED, "the sanitizers make an input of this size too slow")
    def test_ctrl_c_while_the_rules_are_compiled(self):
        process = self.start("reduce", self.large_rules(), "-e", "f0(a)", "--engine", "vm", "-o", "out")
        wait_until(lambda: any(self.folder.glob(".*")))
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(process, -signal.SIGINT), ("", ""))
        self.assertEqual([*self.folder.glob(".*"), *self.folder.glob("out")], [])

    def test_inlining_takes_memory_in_proportion(self):
        self.write("chain.trm", "".join(f"f{i}(X) = f{i + 1}(X);" for i in range(10000)))
        self.write("doubles.trm", "".join(f"f{i}(X) = f{i + 1}(f{i + 1}(X));" for i in range(60)) + "f60(X) = X;")
        for engine in ENGINES:
            flags = ("-e", "f0(a)", "--engine", engine, "--max-memory", "100M")
            self.assertEqual(self.output("reduce", "doubles.trm", *flags), "a\n")
        self.assertEqual(self.output("reduce", "chain.trm", *flags[:3], "vm", *flags[4:]), "f10000(a)\n")
