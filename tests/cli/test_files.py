"""Files as people save them, and output that is whole or absent."""
import resource
import signal

from support import ENGINES, PEANO, ROOT, SPIN, CliTest, limited, numeral

SAMPLES = (
    ("queens.rec", "#", f"queens({numeral(4)})", "then(digits,2)"),
    ("peano.trm", "!", "times(s(s(z)),\n  s(s(z)))", numeral(4)),
    ("halve.ari", ";", "(halve\n  (s (s (s 0))))", "pair(s(0),s(0))"),
)


def variants(text, mark):
    yield "crlf", text.replace("\n", "\r\n").encode()
    yield "cr", text.replace("\n", "\r").encode()
    yield "bom", text.encode("utf-8-sig")
    yield "tabs", text.replace(" ", "\t").encode()
    yield "blank lines", ("\n \n" + text.replace("\n", "  \n\n")).encode()
    yield "no final newline", text.rstrip().encode()
    yield "comment last", f"{text}{mark} the end".encode()
    yield "accents", f"{mark} Gödel, 日本\n{text}".encode()
    yield "latin-1 comment", f"{mark} Gödel\n{text}".encode("latin-1")


class InputTest(CliTest):
    def test_each_way_of_saving_gives_the_same_result(self):
        for name, mark, term, result in SAMPLES:
            rules = (ROOT / "examples" / name).read_text()
            for (variant, content), (_, terms) in zip(variants(rules, mark), variants(term + "\n", mark)):
                for engine in ENGINES:
                    with self.subTest(name=name, variant=variant, engine=engine):
                        self.assertEqual(self.output("reduce", self.write(f"my règles/{name.upper()}", content), "-i",
                                                     self.write("terms", terms), "--engine", engine), result + "\n")

    def test_an_extension_is_known_in_any_case(self):
        for example in ("stratego/simplify.str", "ag/tree.ag"):
            self.output("check", self.write(example.upper(), (ROOT / "examples" / example).read_text()))

    def test_positions_count_lines_and_characters(self):
        for ending in ("\n", "\r\n", "\r"):
            self.write("a.ari", f"\ufeff(format TRS){ending}(fun |é| 0){ending}\t(rule |é| x)")
            self.assertIn("a.ari:3:12: error:", self.failure(2, "check", "a.ari"))

    def test_a_quoted_line_break_is_one_byte_however_it_was_saved(self):
        self.assertEqual(self.output("reduce", self.write("a.trm", "a = '\r\n';"), "-e", "a"), "#0xa\n")

    def test_what_cannot_be_read_is_named(self):
        self.assertIn("UTF-16", self.failure(2, "check", self.write("a.trm", "a = b;".encode("utf-16"))))
        self.assertIn("(bytes c2 a0)", self.failure(2, "check", self.write("a.trm", "a =\u00a0b;")))
        stderr = self.failure(2, "check", self.write("a.trm", "a = \x1b[31m\0;"))
        self.assertIn("(bytes 1b)", stderr)
        self.assertNotIn("\x1b", stderr)


class OutputTest(CliTest):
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
