"""Input files with different line ends, byte order marks, encodings and extensions."""
from support import ENGINES, ROOT, CliTest, numeral

SAMPLES = (
    ("queens.rec", "#", f"queens({numeral(4)})", "then(digits,2)"),
    ("peano.trm", "!", "times(s(s(z)),\n  s(s(z)))", numeral(4)),
    ("halve.ari", ";", "(halve\n  (s (s (s 0))))", "pair(s(0),s(0))"),
)
# For each other kind of file: its name, its comment marker, its text, a command, and a part of the result.
OTHERS = (
    ("a.str", "//", 'module a\nstrategies\n  main = !("é",\n    1)\n', "run", '("é",1)'),
    ("a.str2", "//", 'module a\nstrategies\n  main = !"é"\n', "run", '"é"'),
    ("b.str", "//", 'module b\n// test: !"é"\n//   => "é"\nstrategies\n', "test", "1 passed"),
    ("b.trm", "!", "a = b;\n! test: a\n!   => b\n", "test", "1 passed"),
    ("a.ag", "--", "DATA T | C x : Int\nATTR T [ | | x USE {+} {0} : Int ]\n", "ag --copy-rules", "lhs.x"),
    ("a.sdf3", "//", 'module a\ncontext-free start-symbols S\ncontext-free syntax\n  S.E = "é"\n', "check", ""),
    ("a.aterm", None, 'F("é",\n  [1, 2])\n', "convert", 'F("é",[1,2])'),
    ("a.json", None, '["é",\n  [1, 2]]\n', "convert", '["é",[1,2]]'),
    ("a.scm", ";", '("é"\n  (1 2))\n', "convert", '[["é",[1,2]]]'),
)


def variants(text, mark):
    yield "crlf", text.replace("\n", "\r\n").encode()
    yield "cr", text.replace("\n", "\r").encode()
    yield "bom", text.encode("utf-8-sig")
    yield "tabs", text.replace(" ", "\t").encode()
    yield "blank lines", ("\n \n" + text.replace("\n", "  \n\n")).encode()
    yield "no final newline", text.rstrip().encode()
    if not mark:
        return
    yield "comment last", f"{text}{mark} the end".encode()
    yield "accents", f"{mark} Gödel, 日本\n{text}".encode()
    yield "latin-1 comment", f"{mark} Gödel\n".encode("latin-1") + text.encode()


class InputTest(CliTest):
    def test_each_way_of_saving_gives_the_same_result(self):
        for name, mark, term, result in SAMPLES:
            rules = (ROOT / "examples" / name).read_text()
            for (variant, content), (_, terms) in zip(variants(rules, mark), variants(term + "\n", mark)):
                for engine in ENGINES:
                    with self.subTest(name=name, variant=variant, engine=engine):
                        self.assertEqual(self.output("reduce", self.write(f"my règles/{name.upper()}", content), "-i",
                                                     self.write("terms", terms), "--engine", engine), result + "\n")

    def test_each_way_of_saving_works_for_every_kind_of_file(self):
        for name, mark, text, command, result in OTHERS:
            for variant, content in variants(text, mark):
                # A blank line ends a test.
                if (variant, command) == ("blank lines", "test"):
                    continue
                path = self.write(f"my règles/{name}", content)
                for engine in ENGINES if command in ("run", "test") else ("vm",):
                    with self.subTest(name=name, variant=variant, engine=engine):
                        self.env["PLEACH_ENGINE"] = engine
                        self.assertIn(result, self.output(*command.split(), path))

    def test_each_way_of_saving_works_for_shell_input(self):
        for variant, content in variants("[1, 2]\nmap(inc)\n:term\n", "//"):
            with self.subTest(variant=variant), self.write("entries", content).open() as entries:
                self.assertEqual(self.output("repl", stdin=entries), "[1, 2]\n[2, 3]\n[2, 3]\n")

    def test_utf_16_is_named_in_every_kind_of_file(self):
        for name, command in [(name, "check") for name, *_ in SAMPLES] + [(each[0], each[3]) for each in OTHERS]:
            for encoding in ("utf-16-le", "utf-16-be"):
                path = self.write(name, "\ufeffa".encode(encoding))
                self.assertIn("is saved as UTF-16", self.failure(2, *command.split(), path))

    def test_an_empty_file_is_named(self):
        for content in ("", "\ufeff\r\n"):
            for name, command, status in (("a.rec", "reduce", 2), ("a.ari", "check", 2), ("a.trm", "check", 2),
                                          ("a.str", "run", 2), ("a.ag", "ag", 0), ("a.aterm", "convert", 2),
                                          ("a.json", "convert", 2)):
                with self.subTest(name=name):
                    self.assertIn("is empty", self.failure(status, command, self.write(name, content)))
            self.assertEqual(self.output("convert", self.write("no forms.scm", content)), "[]\n")

    def test_an_extension_is_known_in_any_case(self):
        for example in ("stratego/simplify.str", "ag/tree.ag"):
            self.output("check", self.write(example.upper(), (ROOT / "examples" / example).read_text()))

    def test_positions_count_lines_and_characters(self):
        for ending in ("\n", "\r\n", "\r"):
            self.write("a.ari", f"\ufeff(format TRS){ending}(fun |é| 0){ending}\t(rule |é| x)")
            self.assertIn("a.ari:3:12: error:", self.failure(2, "check", "a.ari"))

    def test_positions_hold_throughout_a_long_file(self):
        # The line has an odd length in bytes, so its CRLF and its `é` occur at every offset modulo a power of two.
        line = "(fun |é{:03}| 0)  ; test: z => z\r\n"
        self.write("a.ari", "(format TRS) (fun z 0)\r\n" + "".join(map(line.format, range(300))))
        self.assertEqual(len(line.format(0).encode()) % 2, 1)
        self.assertEqual(self.output("test", "a.ari", "--engine", "vm").splitlines()[:-1],
                         [f"a.ari:{number}: ok: z => z" for number in range(2, 302)])
        self.assertIn("a.trm:1:1007: error", self.failure(2, "check", self.write("a.trm", " " * 1002 + "f = X;")))

    def test_a_quoted_line_break_is_one_byte_however_it_was_saved(self):
        self.assertEqual(self.output("reduce", self.write("a.trm", "a = '\r\n';"), "-e", "a"), "#0xa\n")

    def test_what_cannot_be_read_is_named(self):
        self.assertIn("(bytes c2 a0)", self.failure(2, "check", self.write("a.trm", "a =\u00a0b;")))
        stderr = self.failure(2, "check", self.write("a.trm", "a = \x1b[31m\0;"))
        self.assertIn("(bytes 1b)", stderr)
        self.assertNotIn("\x1b", stderr)
