"""SDF3 grammars: files as users save them, `format --write`, executables, the cache, and very large input."""
from support import ENGINES, ROOT, SANITIZED, CliTest

CALC = ROOT / "examples" / "syntax" / "Calc.sdf3"
BY_CALC = ("--grammar", CALC)
UNTIDY = "while x {  # café\n  print(1) ;\n}\n"
TIDY = "while x { # café\n  print 1;\n}\n"
TERM = 'Program([While(Var("x"),[Print([Num("1")])])])\n'


class FilesTest(CliTest):
    def test_each_way_of_saving_a_text_or_a_grammar_gives_the_same_term(self):
        ways = {"crlf": lambda text: text.replace("\n", "\r\n").encode(), "bom": lambda text: text.encode("utf-8-sig"),
                "tabs": lambda text: text.replace("  ", "\t").encode(), "no newline": lambda text: text[:-1].encode(),
                "latin-1": lambda text: text.encode("latin-1")}
        for name, save in ways.items():
            with self.subTest(name):
                grammar = ("--grammar", self.write("my règles/Calc.sdf3", save(CALC.read_text())))
                self.assertEqual(self.output("parse", self.write("a.calc", save(UNTIDY)), *grammar), TERM)
                self.assertEqual(self.output("format", self.write("a.calc", UNTIDY), *grammar), TIDY)

    def test_write_keeps_the_encoding_and_the_line_ends(self):
        for save in (lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda text: text.encode("latin-1")):
            path = self.write("a.calc", save(UNTIDY))
            self.assertEqual(self.finish(self.start("format", "--check", path.name, *BY_CALC), 1)[0], "a.calc\n")
            self.assertEqual(path.read_bytes(), save(UNTIDY))
            self.assertEqual(self.output("format", "--write", path, *BY_CALC), "")
            self.assertEqual(path.read_bytes(), save(TIDY))
            self.assertEqual(self.output("format", "--check", path, *BY_CALC), "")

    def test_a_file_that_does_not_parse_is_left_and_the_others_are_formatted(self):
        bad, good = self.write("bad.calc", "print 1 +;"), self.write("good.calc", UNTIDY)
        self.assertIn("bad.calc:1:10: error", self.failure(2, "format", "--write", bad, good, *BY_CALC))
        self.assertEqual((bad.read_text(), good.read_text()), ("print 1 +;", TIDY))


class ProgramTest(CliTest):
    RULES = ("module m imports libstratego-lib strategies\n"
             "main = io-wrap(innermost(\\ |[ $e * 1 ]| -> e \\))\n")

    def test_an_executable_carries_its_grammar(self):
        grammar = self.write("syntax/Main.sdf3", "module Main imports Calc")
        imported = self.write("lib/Calc.sdf3", CALC.read_text())
        self.output("compile", self.write("m.str", self.RULES), "--grammar", grammar, "-I", "lib", "--start", "Exp",
                    "-o", "simplify")
        grammar.unlink()
        imported.unlink()
        self.assertEqual(self.output("-i", self.write("a.calc", "(a+b)*1*c"), "--to", "source",
                                     program=self.folder / "simplify"), "(a + b) * c\n")

    def test_a_change_to_an_imported_grammar_reaches_a_cached_program(self):
        self.env["PLEACH_VERIFY_IR"] = "0"
        self.write("Main.sdf3", "module Main imports Calc")
        for engine in ENGINES:
            for word in ("print", "print", "show"):
                self.write("Calc.sdf3", CALC.read_text().replace("<print", f"<{word}"))
                self.assertEqual(self.output("run", self.write("m.str", self.RULES), "--grammar", "Main.sdf3", "--to",
                                             "source", "-i", self.write("a.calc", f"{word} x*1;"), "--engine", engine),
                                 f"{word} x;\n")
        self.assertTrue(list(self.cache.rglob("*.ir")))


class SizeTest(CliTest):
    DEPTH = 30_000 if SANITIZED else 1_000_000

    def test_deep_nesting_parses_and_prints(self):
        path = self.write("a.calc", "print " + "f(" * self.DEPTH + "1" + ")" * self.DEPTH + ";\n")
        calls = 'Call("f",[' * self.DEPTH + 'Num("1")' + "])" * self.DEPTH
        self.assert_long_equal(self.output("parse", path, *BY_CALC), f"Program([Print([{calls}])])\n")
        self.assertEqual(self.output("format", "--check", path, *BY_CALC), "")

    def test_deep_nesting_with_two_stacks_and_nested_comments(self):
        depth = self.DEPTH // 10
        grammar = self.write("g.sdf3", """module g context-free start-symbols S context-free syntax
            S.One = A "1"  S.Two = B "2"  A.A = "a" A  A.End = "."  B.B = "a" B  B.End = "." {prefer}  B.Other = "." C?
            C.C = "c"  lexical syntax LAYOUT = N  N = "{" N* "}" context-free restrictions LAYOUT? -/- [\\{]""")
        path = self.write("text", "a" * depth + "{" * depth + "}" * depth + ".2")
        self.assert_long_equal(self.output("parse", path, "--grammar", grammar),
                               "Two(" + "B(" * depth + "End()" + ")" * depth + ")\n")

    def test_free_text_that_could_start_after_every_name(self):
        grammar = self.write("m.sdf3", """module m context-free start-symbols S
            context-free syntax S.S = {E ","}* "<" P* ">"  E.V = ID  P.Text = TEXT  P.Value = "~" E
            lexical syntax ID = [a-z] TEXT = ~[\\~\\>]+
            lexical restrictions TEXT -/- ~[\\~\\>]""")
        count, first, second = self.DEPTH // 4, "x" * 700, "é" * 300
        path = self.write("a.txt", ",".join("a" * count) + f"<{first}~b{second}>")
        self.assert_long_equal(self.output("parse", path, "--grammar", grammar), "S([" + ",".join(['V("a")'] * count) +
                               f'],[Text("{first}"),Value(V("b")),Text("{second}")])\n')

    def test_an_exponentially_ambiguous_text_ends_in_a_diagnostic(self):
        self.write("g.sdf3", 'module g context-free syntax E.Two = E E  E.X = "x"')
        grammar = ("--grammar", "g.sdf3", "--start", "E")
        self.assertIn("is ambiguous", self.failure(2, "parse", self.write("text", "x" * 60), *grammar))
        self.assertIn("too many to list", self.failure(2, "parse", "text", *grammar, "--allow-ambiguity"))
        self.write("text", "x" * 100_000)
        self.assertIn("memory limit",
                      self.failure(3, "parse", "text", *grammar, "--allow-ambiguity", "--max-memory", "8M"))
        if not SANITIZED:
            self.assertIn("parsing it would take too long", self.failure(2, "parse", "text", *grammar))
