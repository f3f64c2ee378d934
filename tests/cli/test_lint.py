"""`pleach lint`: findings, formats, fixes, suppression comments, folders of modules and mistakes in rules."""
import json
import tempfile
from pathlib import Path

import test_reports
from support import ENGINES

HEAD = "module m\nimports libstratego-lib pleach/names\n"
RULES = HEAD + """language python
using |[ import os.path ]|
using |[ from pathlib import Path ]|
rules
  @warning("test $x itself")
  Empty: |[ len($x) == 0 ]| -> |[ not $x ]|
  @error("$$5, 100%: $x")
  Eval = ?|[ eval($x) ]|
  @note("use Path($p)")
  IsDir: |[ os.path.isdir($p) ]| -> |[ Path($p).is_dir() ]|
  @warning("grows")
  Grow: |[ grow($x) ]| -> |[ grow([$x]) ]|
  @warning("wrong order")
  Turn: |[ turn($a, $b) ]| -> |[ turned($b, $a) ]|
  @note("vague")
  Vague = ?Identifier("tmp"); is-local; rename(|"scratch")
  @warning("$x is overwritten")
  Twice: |[ $x = 0
            $x = $y ]| -> |[ $x = $y ]|
  @warning("$a...")
  Show = ?|[ show($a...) ]|
"""


class SharedCacheTest(test_reports.EngineTest):
    """The tests of a class share a cache, so that each module is compiled once."""

    @classmethod
    def setUpClass(cls):
        cls.cache_home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def setUp(self):
        super().setUp()
        self.cache = self.cache_home / "pleach"
        self.env["XDG_CACHE_HOME"] = str(self.cache_home)

    def pleach(self, *arguments, **options):
        return [each.encode("latin-1").decode() for each in super().pleach(*arguments, **options)]

    def changed(self, files, *arguments, **options):
        """Runs pleach on fresh copies of `files` on both engines. Returns their new texts, stdout and stderr."""
        results = []
        for engine in ENGINES:
            paths = {name: self.write(name, text) for name, text in files.items()}
            outputs = self.pleach(*arguments, "--engine", engine, **options)
            results.append(({name: path.read_bytes().decode() for name, path in paths.items()}, *outputs))
        self.assertEqual(*results)
        return results[0]

    def findings(self, *arguments, status=1, **options):
        """Returns the first line of each finding of `pleach lint`."""
        lines = self.on_both("lint", *arguments, status=status, **options)[0].splitlines()
        return [line for line in lines if not line.startswith(" ")]


class LintTest(SharedCacheTest):
    def setUp(self):
        super().setUp()
        self.write("m.str", RULES)

    def found_in(self, text, status=1):
        self.write("a.py", text)
        return self.findings("m.str", "a.py", status=status)

    def formatted(self, form, text):
        self.write("a.py", text)
        return self.on_both("lint", "m.str", "a.py", "--format", form, status=1)[0]

    def fixed(self, text, status=0):
        files, stdout, stderr = self.changed({"a.py": text}, "lint", "m.str", "a.py", "--fix", status=status)
        return files["a.py"], stdout, stderr

    def test_a_finding_shows_its_code(self):
        self.write("a.py", "é = len(é) == 0\n")
        self.assertEqual(self.on_both("lint", "m.str", "a.py", status=1), [
            "a.py:1:5: warning: test é itself [Empty]\n  1 | é = len(é) == 0\n    |     ^~~~~~~~~~~\n",
            "1 warning in 1 of 1 file, 1 fixable with --fix\n"])
        self.assertEqual((self.folder / "a.py").read_bytes().decode(), "é = len(é) == 0\n")

    def test_messages(self):
        self.assertEqual(self.found_in("eval([1,\n  2])\nshow(1, k=2)\nv = 0\nv = 1\n"), [
            "a.py:1:1: error: $5, 100%: [1, 2] [Eval]", "a.py:3:1: warning: 1, k=2... [Show]",
            "a.py:4:1: warning: v is overwritten [Twice]"])

    def test_findings_come_by_path_line_and_column(self):
        self.write("b.py", "eval(1)\n")
        self.write("a.py", "show(eval(2))\nlen(a) == 0\n")
        self.assertEqual([line.split(": ")[0] for line in self.findings("m.str", "b.py", "a.py", "-j", "2")],
                         ["a.py:1:1", "a.py:1:6", "a.py:2:1", "b.py:1:1"])

    def test_only_errors_and_warnings_give_status_1(self):
        self.assertEqual(self.found_in("x = 1\n", status=0), [])
        self.assertEqual(self.found_in("import os\nos.path.isdir(d)\n", status=0),
                         ["a.py:2:1: note: use Path(d) [IsDir]"])

    def test_a_skipped_file_gives_status_2_and_the_others_are_reported(self):
        self.write("a.py", "eval(1)\n")
        stdout, stderr = self.on_both("lint", "m.str", "a.py", "gone.py", status=2)
        self.assertIn("[Eval]", stdout)
        self.assertIn("skipped gone.py", stderr)

    def test_stdin(self):
        self.assertEqual(self.findings("m.str", "--stdin", "--lang", "python", stdin=b"eval(1)"),
                         ["<stdin>:1:1: error: $5, 100%: 1 [Eval]"])

    def test_json(self):
        lines = self.formatted("json", "é(len(a) == 0)\neval(\n1)").splitlines()
        self.assertEqual([json.loads(line) for line in lines], [
            {"path": "a.py", "rule": "Empty", "severity": "warning", "message": "test a itself", "fixable": True,
             "start": {"line": 1, "column": 3, "offset": 3}, "end": {"line": 1, "column": 14, "offset": 14}},
            {"path": "a.py", "rule": "Eval", "severity": "error", "message": "$5, 100%: 1", "fixable": False,
             "start": {"line": 2, "column": 1, "offset": 16}, "end": {"line": 3, "column": 3, "offset": 24}}])

    def test_github_commands_are_escaped(self):
        self.write("a,b:%.py", "import os\neval([1,\n2])\nos.path.isdir(d)\nshow(1)\n")
        self.assertEqual(self.findings("m.str", ".", "--format", "github"), [
            "::error file=a%2Cb%3A%25.py,line=2,col=1,title=Eval::$5, 100%25: [1,%0A2]",
            "::notice file=a%2Cb%3A%25.py,line=4,col=1,title=IsDir::use Path(d)",
            "::warning file=a%2Cb%3A%25.py,line=5,col=1,title=Show::1..."])

    def sarif_run(self, *paths, status):
        log = json.loads(self.on_both("lint", "m.str", *paths, "--format", "sarif", status=status)[0])
        self.assertEqual((log["version"], len(log["runs"])), ("2.1.0", 1))
        return log["runs"][0]

    def test_sarif(self):
        run = self.sarif_run(self.write("a b/é.py", "é(eval(\n1))\n"), status=1)
        self.assertEqual((run["tool"]["driver"]["name"], run["columnKind"]), ("pleach", "unicodeCodePoints"))
        self.assertIn("Eval", [rule["id"] for rule in run["tool"]["driver"]["rules"]])
        self.assertEqual(run["results"], [{
            "ruleId": "Eval", "level": "error", "message": {"text": "$5, 100%: 1"},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": "a%20b/%C3%A9.py"},
                "region": {"startLine": 1, "startColumn": 3, "endLine": 2, "endColumn": 3}}}]}])

    def test_sarif_is_whole_without_findings(self):
        self.write("a.py", "x = 1\n")
        self.assertEqual(self.sarif_run("a.py", status=0)["results"], [])
        self.assertFalse(self.sarif_run("gone.py", status=2)["invocations"][0]["executionSuccessful"])

    def test_a_sarif_message_is_a_string_though_the_file_is_not_utf8(self):
        self.write("a.py", b"eval('\xe9')\n")
        self.assertIsInstance(self.sarif_run("a.py", status=1)["results"][0]["message"]["text"], str)

    def test_a_message_has_the_same_line_breaks_in_a_crlf_file(self):
        self.assertEqual(self.formatted("github", "eval([1,\r\n2])\r\n"), self.formatted("github", "eval([1,\n2])\n"))

    def test_a_bom_crlf_tabs_and_no_final_newline(self):
        before = "\ufeffimport os.path\r\n# pleach-ignore: Eval\r\neval(1)\r\nif é:\r\n\tos.path.isdir(é)"
        self.assertEqual(self.found_in(before, status=0), ["a.py:5:2: note: use Path(é) [IsDir]"])
        self.assertEqual(self.fixed(before)[0], "\ufefffrom pathlib import Path\r\n# pleach-ignore: Eval\r\n"
                                                "eval(1)\r\nif é:\r\n\tPath(é).is_dir()")

    def test_fixes_bring_their_imports_and_the_rest_is_reported_on_the_new_text(self):
        text, stdout, stderr = self.fixed("import os.path\n\nos.path.isdir(a)\nv = 0\nv = 1\neval(v)\n", status=1)
        self.assertEqual(text, "from pathlib import Path\n\nPath(a).is_dir()\nv = 1\neval(v)\n")
        self.assertTrue(stdout.startswith("a.py:5:1: error:"), stdout)
        self.assertEqual(stderr, "2 fixed; 1 error in 1 of 1 file\n")

    def test_overlapping_fixes_take_several_rounds(self):
        self.assertEqual(self.fixed("turn(len(a) == 0, turn(1, 2))\n")[0], "turned(turned(2, 1), not a)\n")

    def test_fixing_stops_after_ten_rounds(self):
        self.assertEqual(self.fixed("grow(1)\n", status=1)[0], f"grow({'[' * 10}1{']' * 10})\n")

    def test_a_rename_is_a_fix(self):
        self.assertEqual(self.fixed("tmp = 1\ndef f(tmp):\n    return len(tmp) == 0\n")[0],
                         "tmp = 1\ndef f(scratch):\n    return not scratch\n")

    def test_a_fix_that_cannot_be_written_does_not_hold_up_those_within_it(self):
        text, _, stderr = self.fixed("turn(len(a) == 0, k=2)\n", status=2)
        self.assertIn("a.py:1:1: warning: left as it is", stderr)
        self.assertEqual(text, "turn(not a, k=2)\n")

    def test_a_match_whose_fix_cannot_be_built_is_not_passed_over_in_silence(self):
        self.write("a.py", "len(*a) == 0\n")
        for engine in ENGINES:
            self.assertIn("a.py:1:", "".join(self.start("lint", "m.str", "a.py", "--engine", engine).communicate()))

    def test_comments_that_suppress(self):
        self.assertEqual(self.found_in(
            "eval(1)  # pleach-ignore: Eval\n# pleach-ignore: Empty, Eval\neval(len(a) == 0)\n"
            "eval(2)  # noqa pleach-ignore:Eval -- trusted\neval(  # pleach-ignore: Eval\n  3)\n", status=0), [])

    def test_comments_that_do_not_suppress(self):
        for text in ("x  # pleach-ignore: Eval\neval(1)", "# pleach-ignore: Eval\n\neval(1)",
                     "eval('pleach-ignore: Eval')", "eval(1)  # pleach-ignore: Evaluate, Empty",
                     "eval(\n1)  # pleach-ignore: Eval"):
            with self.subTest(text):
                self.assertEqual(len(self.found_in(text)), 1)

    def test_a_suppressed_finding_is_not_fixed_and_keeps_its_import(self):
        kept = "os.path.isdir(b)  # pleach-ignore: IsDir\n"
        self.assertEqual(self.fixed("import os.path\nos.path.isdir(a)\n" + kept)[0],
                         "import os.path\nfrom pathlib import Path\nPath(a).is_dir()\n" + kept)

    def test_a_second_module_is_not_dropped_in_silence(self):
        self.write("a.py", "x = 1\n")
        self.write("other.str", HEAD + 'rules\n@error("x")\nX = ?|[ x ]|\n')
        for engine in ENGINES:
            process = self.start("lint", "m.str", "other.str", "a.py", "--engine", engine)
            self.assertRegex("".join(process.communicate()), r"other\.str|\[X\]")


class FolderTest(SharedCacheTest):
    def setUp(self):
        super().setUp()
        self.write("pack/a.str", HEAD + 'language python\nrules\n@warning("a")\nA: |[ old($x) ]| -> |[ mid($x) ]|\n')
        self.write("pack/b.str", HEAD + 'language python, go\nrules\n@error("b")\nB: |[ mid($x) ]| -> |[ last($x) ]|\n')
        self.write("pack/README.md", "Not a module.\n")

    def test_each_module_keeps_to_its_languages(self):
        self.write("a.py", "mid(old(1))\n")
        self.write("a.go", "package p\nvar v = mid(old(1))\n")
        self.write("a.js", "mid(old(1));\n")
        self.assertEqual(self.findings("pack", "a.go", "a.js", "a.py"),
                         ["a.go:2:9: error: b [B]", "a.py:1:1: error: b [B]", "a.py:1:5: warning: a [A]"])
        self.assertEqual(self.findings("pack", ".", "--lang", "go"), ["a.go:2:9: error: b [B]"])

    def test_one_module_fixes_what_another_wrote(self):
        self.assertEqual(self.changed({"a.py": "mid(old(1))\n"}, "lint", "pack", "a.py", "--fix")[0],
                         {"a.py": "last(last(1))\n"})

    def test_a_mistake_in_one_module_stops_all_fixes(self):
        self.write("pack/c.str", HEAD + 'rules\n@note("c")\nC = missing\n')
        files, _, stderr = self.changed({"a.py": "old(1)\n"}, "lint", "pack", "a.py", "--fix", status=2)
        self.assertEqual(files, {"a.py": "old(1)\n"})
        self.assertIn("pack/c.str:5:5: error:", stderr)


class MistakeTest(SharedCacheTest):
    def said(self, text, *flags, status=2):
        self.write("a.py", "f(1)\n")
        self.write("m.str", HEAD + text)
        return self.on_both("lint", "m.str", "a.py", *flags, status=status)[1]

    def test_mistakes_have_a_place_and_a_cause(self):
        rule = "\nA = ?|[ f($x) ]|\n"
        for text, place, cause in [
                ('rules\n@warning("$y")' + rule, "4:11", "`y`"),
                ('rules\n@warn("x")' + rule, "4:1", "no annotation `@warn`"),
                ("rules\n@warning(x)" + rule, "4:10", "a message in quotes"),
                ("rules" + rule + '@note("x")', "5:10", "the definition that the annotation is for"),
                ('rules\n@note("x")\nA(s) = s', "5:1", "no parameters"),
                ('rules\n@note("x")\nA = ?|[ f($x ]|', "5:9", "does not parse as python"),
                ('language cobol\nrules\n@note("x")' + rule, "3:10", "no language `cobol`"),
                ('using |[ x = 1 ]|\nrules\n@note("x")' + rule, "3:9", "must hold imports")]:
            with self.subTest(text):
                self.assertRegex(self.said(text), f"^m.str:{place}: error: .*{cause}")

    def test_a_module_without_lint_rules(self):
        self.assertIn("`m.str` has no lint rules", self.said("rules\nA = id"))

    def test_an_unknown_format(self):
        self.assertIn("text, json, github or sarif", self.said('rules\n@note("x")\nA = id', "--format", "xml"))

    def test_a_limit_gives_status_3(self):
        self.assertIn("skipped a.py", self.said('rules\n@note("x")\nA = repeat(id)', "--max-steps", "100", status=3))

    def test_a_failed_with_names_the_rule_as_it_is_written(self):
        said = self.said('rules\n@note("x")\nA = ?|[ f($x) ]|; with(fail)')
        self.assertIn("`with` failed in `A`", said)
        self.assertNotIn("lint entry", said)

    def test_a_success_that_leaves_a_variable_of_the_message_unbound_is_not_lost(self):
        self.write("a.py", "f(1)\n")
        self.write("m.str", HEAD + 'rules\n@warning("$x")\nA = ?|[ g($x) ]| <+ ?|[ f($_) ]|')
        for engine in ENGINES:
            process = self.start("lint", "m.str", "a.py", "--engine", engine)
            said = process.communicate()
            self.assertIn(process.returncode, (1, 2), said)
