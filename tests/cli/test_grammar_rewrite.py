"""`pleach rewrite` and `pleach search` by an SDF3 grammar."""
import json

from support import ENGINES, ROOT, CliTest

BY_CALC = ("--grammar", ROOT / "examples" / "syntax" / "Calc.sdf3")
RULES = """module m imports libstratego-lib
rules
  R: |[ twice($e) ]| -> |[ $e + $e ]|
  R: |[ $e * 1 ]| -> e
  R: |[ drop($_, $rest...) ]| -> |[ keep($rest...) ]|
  R: |[ pad($all...) ]| -> |[ padded(0, $all..., 9) ]|
  R: |[ while 0 { $_... } ]| -> |[ ]|
  R: |[ while 1 { $body... } ]| -> body
  R: |[ while $c { } ]| -> |[ while $c { print 0; } ]|
  R: |[ print guard; ]| -> |[ while ok { print 1; print 2; } ]|
  R: |[ print first, $a; print $b; ]| -> |[ print $a, $b; ]|
  R: While(Var("swap"), [a, b]) -> While(Var("swap"), [b, a])
  R: Program([]) -> Program([|[ print 0; ]|])
strategies main = bottomup(try(R))
"""
# Pairs of a text and what it becomes.
CASES = (
    ("let  a=( b )  ;# odd\n", "let  a=( b )  ;# odd\n"),
    ("let a = 3*twice( f( x,y ) )  ;  # why\n", "let a = 3*(f( x,y ) + f( x,y ))  ;  # why\n"),
    ("let a = (b+c) * 1 - (d+e)*1;\n", "let a = b+c - (d+e);\n"),
    ("let a = b  # kept\n  * 1;\n", "let a = # kept\nb;\n"),
    ("print drop(1, 2,3), drop(1);\n", "print keep(2,3), keep();\n"),
    ("print pad(), pad(1,\n          2);\n", "print padded(0, 9), padded(0, 1,\n          2,\n          9);\n"),
    ("print pad(1,2);\n", "print padded(0,1,2,9);\n"),
    ("print 1;\nwhile 0 {\n  print 2;\n}\n\n# next\nprint 3;\n", "print 1;\n\n# next\nprint 3;\n"),
    ("while 1 {\n    # first\n    print  1;\n    while x {\n        print 2;\n    }\n}\n",
     "# first\nprint  1;\nwhile x {\n    print 2;\n}\n"),
    ("print first, 1;\nprint # kept\n 2;\nprint 3;\n", "print 1, 2;\n# kept\nprint 3;\n"),
    ("while swap {\n  # one\n  print 1;\n  # two\n  print 2;\n}\n",
     "while swap {\n  # two\n  print 2;\n  # one\n  print 1;\n}\n"),
    ("# nothing\n", "# nothing\nprint 0;\n"),
    ("#\n# nothing", "#\n# nothing\nprint 0;"),
    ("while  x {}\n", "while  x {\n  print 0;\n}\n"),
    ("while x {\n\tprint guard;\n}\n", "while x {\n\twhile ok {\n\t  print 1;\n\t  print 2;\n\t}\n}\n"),
)


class GrammarRewriteTest(CliTest):
    def test_only_what_changes_is_touched(self):
        rules = self.write("m.str", RULES)
        ways = {"lf": str.encode, "crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")}
        for engine in ENGINES:
            files = [(self.write(f"src/{way}{number}.calc", save(before)), save(after))
                     for way, save in ways.items() for number, (before, after) in enumerate(CASES)]
            other = self.write("src/notes.txt", "print a * 1;")
            self.finish(self.start("rewrite", rules, "src", "--write", *BY_CALC, "--engine", engine))
            for path, expected in files:
                with self.subTest(file=path.name, engine=engine):
                    self.assertEqual(path.read_bytes(), expected)
            self.assertEqual(other.read_text(), "print a * 1;")

    def test_text_that_leaves_no_trace_in_the_term_stays_with_its_node(self):
        grammar = ("--grammar", self.write("g.sdf3", r"""module g context-free start-symbols P context-free syntax
            P.P = S*  S.D = "const"? ("var" | "val") ID ";"  S.Block = "{" S "}"
            S.Ne = ID "!=" ID  S.Ne = ID "<>" ID  lexical syntax ID = [a-z] LAYOUT = [\ ]"""))
        cases = (('D(c, k, "x") -> D(c, k, "y")', "const val x; val x;", "const val y; val y;"),
                 ('Ne("a", y) -> Ne("z", y)', "a  <>  b", "z  <>  b"),
                 ("D(c, k, x) -> Block(D(c, k, x))", "const val x;", "{ const val x ; }"),
                 ("P([D(c, k, x), D(d, l, y)]) -> P([D(d, l, y), D(c, k, x)])", "const val x; var y;",
                  "var y; const val x;"))
        for engine in ENGINES:
            for rule, before, after in cases:
                rules = self.write("m.str", f"module m imports libstratego-lib rules R: {rule} main = bottomup(try(R))")
                path = self.write("a.g", before)
                self.finish(self.start("rewrite", rules, path, "--write", *grammar, "--engine", engine))
                self.assertEqual(path.read_text(), after)
        self.assertIn('`"const"?` has one term', self.failure(2, "search", "const var $x;", path, *grammar))

    def test_a_file_whose_result_has_no_text_is_left(self):
        rules = self.write("m.str", 'module m imports libstratego-lib strategies\n'
                                    'main = topdown(try(Var(?"a"; !"let")))')
        for engine in ENGINES:
            path = self.write("a.calc", "print b,\n  a;")
            stderr = self.failure(2, "rewrite", rules, path.name, "--write", *BY_CALC, "--engine", engine)
            self.assertIn('a.calc:2:3: error: cannot print "let" as ID', stderr)
            self.assertEqual(path.read_text(), "print b,\n  a;")

    def test_patterns_and_the_files_of_a_folder(self):
        self.write("src/a.txt", "print 1 + x * 2;\n")
        self.write("src/README", "Not a program.\n")
        for engine in ENGINES:
            self.env["PLEACH_ENGINE"] = engine
            diff, summary = self.finish(self.start("rewrite", "-p", "$e * 2", "-r", "$e - 2", "src", *BY_CALC))
            self.assertIn("+print 1 + (x - 2);\n", diff)
            self.assertIn("skipped src/README: it does not parse by the grammar", summary)
            self.assertIn("+print 1 + x;\n", self.finish(
                self.start("rewrite", "-p", "|[Exp| $e * 2 ]|", "-r", "$e", "src", *BY_CALC))[0])
            self.assertIn("README:1:1: error", self.failure(2, "search", "1", "src", "-g", "*", *BY_CALC))
            found = json.loads(self.finish(self.start("search", "$_ * 2", "src/a.txt", "--json", *BY_CALC))[0])
            self.assertEqual((found["text"], found["start"]["column"]), ("x * 2", 11))
