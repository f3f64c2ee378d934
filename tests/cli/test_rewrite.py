"""`pleach rewrite`, `search` and `parse` on files and folders. test_layouts.py has the cases for the printer."""
import json
import os
import subprocess

from support import ENGINES, ROOT, SANITIZED, CliTest

RENAME = ("-p", "old($x)", "-r", "new($x)")


class SourceTest(CliTest):
    def pleach(self, *arguments, status=0, stdin=None):
        """Returns stdout and stderr."""
        done = self.start(*arguments, stdin=subprocess.PIPE, text=False)
        outputs = [each.decode("latin-1") for each in done.communicate(stdin, timeout=600)]
        self.assertEqual(done.returncode, status, outputs[1])
        return outputs

    def module(self, text):
        return self.write("rules.str", f"module m imports libstratego-lib pleach/origins strategies {text}").name

    def text(self, name):
        return (self.folder / name).read_bytes().decode("latin-1")

    def found(self, *arguments):
        return [line.split(":")[0] for line in self.pleach("search", "old($x)", *arguments)[0].splitlines()]


class FilesTest(SourceTest):
    def test_git_applies_the_diff(self):
        forms = {"a b.py": b"old(1)\n" + b"x\n" * 9 + b"old(2)", "\xe9/crlf.py": b"\xef\xbb\xbfold(1)\r\ny\r\n",
                 'q"\t.py': b"# \xe9\nold(\n  1)\n", "same.py": b"older(1)\n"}
        for name, content in forms.items():
            self.write(name, content)
        diff, summary = self.pleach("rewrite", *RENAME, ".")
        self.assertEqual(summary, "3 of 4 files would change\n")
        self.assertEqual(self.pleach("rewrite", *RENAME, ".", "--check", status=1)[0], diff)
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff.encode("latin-1"), cwd=self.folder,
                       check=True)
        for name, content in forms.items():
            self.assertEqual((self.folder / name).read_bytes(), content.replace(b"old(", b"new("))
        self.assertEqual(self.pleach("rewrite", *RENAME, ".", "--check"), ["", "0 of 4 files would change\n"])

    def test_writing_keeps_the_mode_and_the_link(self):
        real = self.write("real/tool.py", "old(1)\n")
        real.chmod(0o751)
        (self.folder / "link.py").symlink_to(real)
        self.pleach("rewrite", *RENAME, "link.py", "--write")
        self.assertTrue((self.folder / "link.py").is_symlink())
        self.assertEqual((real.read_text(), real.stat().st_mode & 0o777), ("new(1)\n", 0o751))
        self.assertEqual(os.listdir(real.parent), ["tool.py"])

    def test_the_choice_of_files(self):
        for name in ("a.py", "b.js", "gen/c.py", "src/d.py", "src/e_pb.py", "src/keep_pb.py", "notes.txt"):
            self.write(name, "old(1)\n")
        self.write(".gitignore", "/gen/\r\n*_pb.py\r\n")
        self.write("src/.gitignore", "!keep_pb.py")
        self.assertEqual(self.found(), ["a.py", "b.js", "src/d.py", "src/keep_pb.py"])
        self.assertEqual(self.found("src", "src/d.py", "gen/c.py"), ["src/d.py", "src/keep_pb.py", "gen/c.py"])
        self.assertEqual(self.found("--no-ignore", "-g", "*.py", "-g", "!src"), ["a.py", "gen/c.py"])
        self.assertEqual(self.found("--lang", "js"), ["b.js"])
        self.assertEqual(self.found("**/d.*"), ["src/d.py"])
        self.assertEqual(self.found("--lang", "python", "notes.txt"), ["notes.txt"])
        for paths in (b"b.js\r\n\r\nnotes.txt\r\na.py", b"b.js\0notes.txt\0a.py\0"):
            self.assertEqual(self.pleach("search", "old($x)", "--files-from", "-", stdin=paths),
                             ["b.js:1:1: old(1)\na.py:1:1: old(1)\n",
                              "skipped notes.txt: its name does not show its language\n"
                              "2 matches in 2 of 3 files, 1 skipped\n"])

    def test_stdin(self):
        for given, expected in ((b"x = old(1)\r\n", "x = new(1)\r\n"), (b"\xef\xbb\xbfy", "\xef\xbb\xbfy"), (b"", "")):
            self.assertEqual(self.pleach("rewrite", *RENAME, "--stdin", "--lang", "py", stdin=given), [expected, ""])

    def test_json(self):
        self.write("a.py", "\ufeff'é'; old(1 + 2)\n")
        start, end = {"line": 1, "column": 6, "offset": 9}, {"line": 1, "column": 16, "offset": 19}
        self.assertEqual(json.loads(self.pleach("search", "old($x)", "--json")[0]),
                         {"path": "a.py", "start": start, "end": end, "text": "old(1 + 2)", "captures": {"x": "1 + 2"}})
        self.assertEqual(json.loads(self.pleach("rewrite", *RENAME, "a.py", "--json")[0]),
                         {"path": "a.py", "edits": [{"start": start, "end": end, "old": "old(1 + 2)",
                                                     "new": "new(1 + 2)"}]})
        self.assertEqual(self.pleach("search", "nothing()", status=1)[0], "")


class SafetyTest(SourceTest):
    def setUp(self):
        super().setUp()
        self.write("good.py", "old(1)\n")

    def test_rules_with_mistakes_touch_no_file(self):
        self.write("other.js", "old(1)\n")
        for pattern, replacement, message in (
                ("old($x)", "new($y)", "<replacement>:1:5: error: `y` is built but never matched"),
                ("old($x)", "new($x", "<replacement>:1:1: error: this quotation does not parse as python"),
                ("old($x)", "$x @ y", "this quotation does not parse as javascript"),
                ("old($_)", "new($_)", "`$_` matches anything, so it cannot be built"),
                ("old($x...)", "1 + $x...", "`$x...` is a sequence, and stands where there is no list")):
            said = self.pleach("rewrite", "-p", pattern, "-r", replacement, "good.py", "other.js", "-w", status=2)[1]
            self.assertIn(message, said)
            self.assertEqual(self.text("good.py"), "old(1)\n")

    def test_a_folder_may_hold_languages_that_the_rules_are_not_for(self):
        self.write("other.js", "old(1)\n")
        said = self.pleach("rewrite", "-p", "old($x)", "-r", "$x @ y", ".", "-w")[1]
        self.assertIn("skipped other.js: the rules are not for javascript", said)
        self.assertEqual((self.text("good.py"), self.text("other.js")), ("1 @ y\n", "old(1)\n"))

    def test_an_invalid_result_leaves_only_its_own_site_unchanged(self):
        for replacement, message in (("return $x", "the new code would have a syntax error"),
                                     ("f()\ng()", "the rules put 2 nodes where exactly one node must stand")):
            self.write("bad.py", "y = old(1)\nold(2)\n")
            said = self.pleach("rewrite", "-p", "old($x)", "-r", replacement, "bad.py", "-w", status=2)[1]
            self.assertIn(f"bad.py:1:5: warning: left as it is: {message}", said)
            self.assertEqual(self.text("bad.py"), f"y = old(1)\n{replacement.replace('$x', '2')}\n")

    def test_a_comment_is_not_lost(self):
        self.write("good.py", "a = old(1)  # kept\nb = old(\n  2,  # moved\n)\n")
        said = self.pleach("rewrite", "-p", "old($x)", "-r", "$x", "good.py", "-w")[1]
        self.assertNotIn("warning", said)
        self.assertEqual(self.text("good.py"), "a = 1  # kept\nb = 2  # moved\n")

    def test_a_file_that_cannot_be_read_does_not_stop_the_rest(self):
        self.write("wide.py", "old(1)".encode("utf-16"))
        self.write("binary.py", b"old(1)\0")
        said = self.pleach("rewrite", *RENAME, "gone.py", "wide.py", "binary.py", "good.py", "-w", status=2)[1]
        self.assertRegex(said, r"skipped gone.py: cannot read.*\nskipped wide.py: .*UTF-16\n"
                               r"skipped binary.py: it is a binary file\n1 of 4 files changed, 3 skipped\n")
        self.assertEqual(self.text("good.py"), "new(1)\n")

    def test_a_file_that_is_too_large_is_refused(self):
        self.write("large.py", b"old(1)" + b" " * 2**26)
        self.assertIn("skipped large.py: a source file may have", self.pleach("rewrite", *RENAME, ".", status=2)[1])

    def test_the_memory_limit_covers_the_tree(self):
        self.write("large.py", "old(1)\n" * 50000)
        said = self.pleach("rewrite", *RENAME, ".", "--max-memory", "4M", status=3)[1]
        self.assertRegex(said, "skipped large.py: its tree is larger than the memory limit.*\n1 of 2 files would")

    def test_depth_is_not_limited(self):
        depth = 500 if SANITIZED else 5000
        self.write("good.py", "x = " + "[" * depth + "old(1)" + "]" * depth)
        self.pleach("rewrite", *RENAME, ".", "-w")
        self.assert_long_equal(self.text("good.py"), "x = " + "[" * depth + "new(1)" + "]" * depth)

    def test_files_that_cannot_match_are_not_parsed(self):
        self.write("other.py", "x = 1\n")
        for strategy, parsed in (("bottomup(try(R))", 1), ("innermost(R)", 1), ("alltd(R <+ ?Identifier(\"q\"))", 1),
                                 ("topdown(try(R <+ \\ Integer(_) -> |[ 2 ]| \\))", 2), ("bottomup(try(R)); debug", 2)):
            rules = self.module(f"main = {strategy} rules R: |[ old($x) ]| -> |[ new($x) ]|")
            said = self.pleach("rewrite", rules, ".", "--stats", "--engine", "vm")[1]
            self.assertIn(f"parsed:    {parsed} of 2 files", said, strategy)


class EnginesTest(SourceTest):
    """These checks share one program, so that its native code is compiled only once."""

    RULES = """
      main = where(origin-position => (path, _, _));
        if !path => "slow.py" then repeat(id)
        else if !path => "spy.py" then where(<fopen> ("made", "w"))
        else if !path => "fails.py" then fail
        else alltd(Number); bottomup(try(Split)) end end end
      rules
        Number: |[ old($_) ]| -> |[ $name ]| where name := <newname> "v"; <debug> name
        Split: |[ f($a..., $x, $b...) ]| -> |[ g($x, $a..., $b...) ]| where <source-text; string-to-int; even> x
    """

    def test_engines(self):
        self.env["CXX"] = str(ROOT / "tests" / "unoptimised-c++")
        for engine in ENGINES:
            command = "rewrite", self.module(self.RULES), "--engine", engine
            for number in range(12):
                self.write(f"many/{number:02}.py", "f(1, 3, 4, 5, 6)\n" + "old(1)\n" * (12 - number))
            outputs = [self.pleach(*command, "many", "-j", jobs) for jobs in (1, 5)]
            self.assertEqual(outputs[0], outputs[1])
            self.assertTrue(outputs[0][0].endswith("-old(1)\n+g(4, 1, 3, 5, 6)\n+v_0\n"), outputs[0][0])

            for name in ("slow.py", "spy.py", "fails.py"):
                self.write(name, "old(1)\n")
            self.assertEqual(self.pleach(*command, "fails.py"), ["", "0 of 1 file would change\n"])
            said = self.pleach(*command, "slow.py", "many/11.py", "--timeout", "0.5", status=3)[1]
            self.assertIn("skipped slow.py: the time limit of 0.5 s was reached\n1 of 2 files would change", said)
            self.assertIn("may not use the file system", self.pleach(*command, "spy.py", status=2)[1])
            self.assertFalse((self.folder / "made").exists())
            self.pleach(*command, "spy.py", "--allow-files")
            (self.folder / "made").unlink()


class TermsTest(SourceTest):
    def test_parse(self):
        self.write("a.go", "package p\nvar x = -f(1) // c\n")
        self.assertEqual(self.pleach("parse", "a.go", "--to", "aterm")[0],
                         'SourceFile([PackageClause([PackageIdentifier("p")]),VarDeclaration([VarSpec('
                         '[Identifier("x")],None(),[UnaryExpression("-",CallExpression(Identifier("f"),None(),'
                         '[IntLiteral("1")]))])])])\n')
        self.assertIn("<stdin>:1:1: warning: this does not parse as json",
                      self.pleach("parse", "--stdin", "--lang", "json", stdin=b"]")[1])

    def test_check_takes_a_language(self):
        rules = self.module("main = \\ |[ $a ]| -> |[ $a @ b ]| \\")
        self.assertEqual(self.pleach("check", rules, "--lang", "python"), ["", ""])
        self.assertIn("does not parse as go", self.pleach("check", rules, "--lang", "go", status=2)[1])
        self.assertIn("needs a language", self.pleach("check", rules, status=2)[1])

    def test_a_module_searches_with_a_condition(self):
        self.write("a.c", "int a = f(1), b = f(2);\n")
        rules = self.module('main = ?|[ f($x) ]|; <source-text> x => "2"')
        self.assertEqual(self.pleach("search", rules, "a.c")[0], "a.c:1:19: int a = f(1), b = f(2);\n")
