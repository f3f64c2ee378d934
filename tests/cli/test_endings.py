"""However a command ends, it says why, and its output is whole or absent."""
import os
import resource
import signal
import unittest

from support import ENGINES, PEANO, ROOT, SANITIZED, SPIN, CliTest, limited, nested, numeral, wait_until

SIMPLIFY = ROOT / "examples" / "stratego" / "simplify.str"
LIBRARY = "module m imports libstratego-lib strategies "


class EndingTest(CliTest):
    def test_a_failed_run_leaves_the_old_file(self):
        old = self.write("out", "old")
        command = ("reduce", PEANO, "-e", "z", "-e", f"times({numeral(100)},{numeral(100)})", "-o", old)
        self.failure(3, *command, "--max-steps", "10")
        self.assertIn("cannot write", self.failure(2, *command, preexec_fn=limited(resource.RLIMIT_FSIZE, 1000)))
        self.assertEqual(old.read_text(), "old")
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"out", "tmp"})

    def test_a_replaced_file_keeps_its_mode_and_links(self):
        target = self.write("target", "old")
        target.chmod(0o640)
        (self.folder / "link").symlink_to(target)
        self.output("reduce", PEANO, "-e", "z", "-o", "link")
        self.assertEqual((target.read_text(), target.stat().st_mode & 0o777), ("z\n", 0o640))

    def test_a_closed_pipe_ends_the_run_quietly(self):
        process = self.start("reduce", PEANO, "-e", f"times({numeral(2000)},{numeral(2000)})")
        process.stdout.read(1)
        process.stdout.close()
        self.assertEqual((process.wait(), process.stderr.read()), (-signal.SIGPIPE, ""))

    def test_a_result_does_not_wait_for_the_next_one(self):
        for engine in ENGINES:
            process = self.start("reduce", self.write("spin.trm", SPIN), "-e", "a", "-e", "spin(a)", "--engine", engine)
            self.assertEqual(process.stdout.readline(), "a\n")
            process.terminate()
            self.finish(process, -signal.SIGTERM)

    def writers(self):
        """Returns a command for each way of writing a file. The caller appends the path. Each writes over 1 KB."""
        self.write("term", str([1] * 1000))
        self.write("copy.str", LIBRARY + "main = id  tool = io-wrap(id)")
        return (("reduce", PEANO, "-e", numeral(1000), "-o"), ("run", "copy.str", "-i", "term", "-o"),
                ("run", "copy.str", "-m", "tool", "-i", "term", "-o"), ("convert", "term", "-o"),
                ("compile", SIMPLIFY, "--emit-cpp", "-o"), ("ag", ROOT / "examples" / "ag" / "repmin.ag", "-o"),
                ("reduce", PEANO, "-e", "plus(z,z)", "--trace-html"))

    def assert_untouched(self, old):
        self.assertEqual(old.read_text(), "old")
        self.assertEqual([*self.folder.glob(".*"), *self.temporary.iterdir()], [])

    def test_a_full_disk(self):
        old = self.write("out", "old")
        for command in self.writers():
            with self.subTest(command=command):
                stderr = self.failure(2, *command, old, preexec_fn=limited(resource.RLIMIT_FSIZE, 1000))
                self.assertIn("cannot write", stderr)
                self.assert_untouched(old)

    def printers(self):
        self.write("tested.trm", "a = b; ! test: a => b")
        return (*(command[:-1] for command in self.writers()[:4]), ("test", "tested.trm"), ("--help",),
                ("check", PEANO, "--termination"), ("tram", "-P", PEANO, "-I"), ("--generate", "man"))

    def test_a_full_disk_behind_stdout(self):
        for command in self.printers():
            with self.subTest(command=command), open("/dev/full", "w") as full:
                self.assertIn("No space left", self.failure(2, *command, stdout=full))

    def test_a_pipe_that_nobody_reads(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for command in self.printers():
            with self.subTest(command=command):
                self.assertEqual(self.failure(-signal.SIGPIPE, *command, stdout=writing), "")

    def test_ctrl_c(self):
        old = self.write("out", "old")
        self.write("spin.trm", SPIN)
        self.write("spin.str", LIBRARY + "main = repeat(id)")
        self.env["CXX"] = str(self.write("slow", "#!/bin/sh\nexec sleep 600\n"))
        os.chmod(self.env["CXX"], 0o755)
        for command in (("reduce", "spin.trm", "-e", "spin(a)"), ("run", "spin.str"), ("compile", "spin.trm")):
            with self.subTest(command=command):
                process = self.start(*command, "-o", old,
                                     preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
                wait_until(lambda: any(self.folder.glob(".*")))
                process.send_signal(signal.SIGINT)
                self.assertEqual(self.finish(process, -signal.SIGINT), ("", ""))
                self.assert_untouched(old)

    @unittest.skipIf(SANITIZED, "AddressSanitizer reserves terabytes")
    def test_too_little_memory(self):
        old = self.write("out", "old")
        self.write("deep.aterm", nested("F(", "1", 5_000_000))
        self.write("deep.json", "[" * 5_000_000 + "]" * 5_000_000)
        self.write("deep.scm", nested("(", "", 5_000_000))
        self.write("deep.trm", f"a = {nested('f(', 'b', 5_000_000)};")
        self.write("long.str", LIBRARY + f"main = ![{'1, ' * 3_000_000}1]")
        self.write("grow.str", LIBRARY + "main = repeat(!(<id>, 1))  deep = deep; inc")
        for command in (*(("convert", name) for name in ("deep.aterm", "deep.json", "deep.scm")),
                        ("reduce", "deep.trm", "-e", "a"), ("run", "long.str"), ("run", "grow.str"),
                        ("run", "grow.str", "-m", "deep")):
            with self.subTest(command=command):
                stderr = self.failure(3, *command, "-o", old, preexec_fn=limited(resource.RLIMIT_AS, 100 << 20))
                self.assertIn("[memory-limit]", stderr)
                self.assert_untouched(old)
