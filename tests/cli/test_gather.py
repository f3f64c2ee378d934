"""Facts across files: `gather`, `gathered`, and results that are saved in shards and loaded."""
import test_lint
from support import ROOT

RULES = test_lint.HEAD + r"""language python
strategies
  gather = collect-all(\ |[ use($x) ]| -> x \ <+ ?|[ crash() ]|; with(fail)); not([])
  @warning("$x is in none of $paths")
  Unused = ?|[ define($x) ]|; where(gathered; not(fetch(Snd; fetch(?x))); map(Fst) => paths)
  main = topdown(try(Unused; !|[ gone() ]|))
"""
DEFINITIONS = 'define(a)\ndefine(b)\ndefine("é\\n")\ndefine(c)\n'
FOUND = ['a.py:4:1: warning: c is in none of b é".py, c.py [Unused]']


class GatherTest(test_lint.SharedCacheTest):
    def setUp(self):
        super().setUp()
        self.write("m.str", RULES)
        self.write("a.py", DEFINITIONS)
        self.write("c.py", 'use("é\\n")\r\nuse(a)')
        self.write('b é".py', "use(b)\n")

    def shard(self, *paths):
        return self.on_both("lint", "m.str", *paths, "--save-gathered", "-")[0]

    def test_results_come_by_path_from_the_files_on_which_gather_succeeds(self):
        self.assertEqual(self.findings("m.str", "c.py", "a.py", 'b é".py', "-j", "2"), FOUND)

    def test_a_migration_gathers_every_require(self):
        files = {"js/a.js": '"use strict";\nrequire("./b");\nrequire("./absent");\n',
                 "js/b.js": '"use strict";\nmodule.exports = 1;\n'}
        module = ROOT / "examples" / "migrations" / "commonjs-to-esm.str"
        texts, _, stderr = self.changed(files, "rewrite", module, "js", "--write")
        self.assertEqual(texts, files)
        self.assertIn("./absent is not among the modules", stderr)

    def test_rewrite(self):
        self.assertEqual(self.changed({"a.py": DEFINITIONS}, "rewrite", "m.str", ".", "--write")[0],
                         {"a.py": DEFINITIONS.replace("define(c)", "gone()")})

    def test_search(self):
        self.assertEqual(self.on_both("search", "m.str", ".", "-m", "Unused")[0], "a.py:4:1: define(c)\n")

    def test_shards_may_be_joined_in_any_order_and_may_overlap(self):
        first, second = self.shard("a.py", 'b é".py'), self.shard("c.py")
        self.write("first", first)
        self.write("second", second)
        self.write("joined", second + first + second)
        self.write("windows", "\ufeff" + (first + second).replace("\n", "\r\n"))
        for flags in (["joined"], ["windows"], ["second", "--load-gathered", "first"]):
            self.assertEqual(self.findings("m.str", "a.py", "--load-gathered", *flags), FOUND)
        self.assertEqual(self.findings(self.folder / "m.str", "a.py", "--load-gathered", "-",
                                       stdin=(first + second).encode()), FOUND)

    def test_loaded_results_replace_gathering(self):
        self.write("empty", self.shard("a.py"))
        self.assertEqual(len(self.findings("m.str", ".", "--load-gathered", "empty")), 4)

    def test_saving_changes_no_source_file(self):
        files, stdout, _ = self.changed({"a.py": DEFINITIONS}, "rewrite", "m.str", ".", "-w", "--save-gathered", "all")
        self.assertEqual((files, stdout), ({"a.py": DEFINITIONS}, ""))
        self.assertEqual(self.findings("m.str", "a.py", "--load-gathered", "all"), FOUND)

    def test_damaged_results(self):
        whole = self.shard("c.py")
        for text, cause in ((whole[:whole.index("[") + 1], "never closed"), ("[1]", "module, path, result"),
                            (whole.replace("m.str", "other.str"), "gathered by `other.str`")):
            self.write("saved", whole + text)
            self.assertRegex(self.on_both("lint", "m.str", "a.py", "--load-gathered", "saved", status=2)[1],
                             f"^saved:2:[0-9]+: error: .*{cause}")

    def test_rules_without_gather_have_nothing_to_save(self):
        self.write("plain.str", test_lint.HEAD + "strategies main = id")
        self.assertIn("the rules have no `gather`",
                      self.on_both("rewrite", "plain.str", "a.py", "--save-gathered", "all", status=2)[1])
        self.assertFalse((self.folder / "all").exists())

    def test_no_file_is_changed_if_one_cannot_be_read(self):
        files, _, stderr = self.changed({"a.py": DEFINITIONS}, "rewrite", "m.str", "a.py", "gone.py", "-w", status=2)
        self.assertEqual(files, {"a.py": DEFINITIONS})
        self.assertIn("`gather` has no result for `gone.py`", stderr)

    def test_an_error_in_gather_is_not_the_status_of_a_finding(self):
        self.write("d.py", "crash()\n")
        self.assertIn("`with` failed in `gather`", self.on_both("lint", "m.str", ".", status=2)[1])

    def test_a_syntax_error_that_may_hide_facts_is_reported(self):
        self.write("d.py", "use(c ?\n")
        self.assertIn("syntax error at d.py:1:", self.on_both("lint", "m.str", ".", status=1)[1])

    def test_the_help_for_a_missing_import_does_not_offer_one_that_is_there(self):
        self.write("plain.str", "module m imports libstratego-lib strategies main = where(gathered)")
        help_line = self.on_both("rewrite", "plain.str", "a.py", status=2)[1].splitlines()[-1]
        self.assertIn("`pleach/names`", help_line)
        self.assertNotIn("libstratego-lib", help_line)
