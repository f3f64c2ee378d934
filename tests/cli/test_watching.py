"""`--why`, `--trace` and `--profile` for `rewrite`, `search` and `lint`."""
import re

import test_lint
from support import ENGINES

RULES = test_lint.HEAD + """using |[ from os import getcwd ]|
rules
  @note("empty")
  Empty: |[ len($x) == 0 ]| -> |[ not $x ]|
  @note("local")
  Local: |[ show($x) ]| -> |[ print($x) ]| where <is-local> x
  @note("here")
  Here: |[ getcwd() ]| -> |[ "." ]|
strategies
  main = bottomup(try(Empty <+ Local <+ Here))
"""
COMMANDS = (("rewrite", "m.str"), ("lint", "m.str"), ("search", "m.str", "-m", "Empty"))
FIRED = "   1  a.py:1:1: Empty (m.str:6): len(é) == 0 -> not é"


class WatchTest(test_lint.SharedCacheTest):
    def setUp(self):
        super().setUp()
        self.write("m.str", RULES)
        self.write("a.py", "len(é) == 0\nlen(b) == 1\nshow(c)\ngetcwd()\ndef f(d):\n\tshow(d)\n")

    def said(self, *arguments, **options):
        return self.on_both(*arguments, **options)[1]

    def test_watching_leaves_stdout_alone(self):
        for command in COMMANDS:
            plain = self.on_both(*command, "a.py")[0]
            self.assertIn("len(é) == 0", plain)
            self.assertEqual(self.on_both(*command, "a.py", "--why", "--trace")[0], plain)

    def test_trace(self):
        for command in COMMANDS:
            self.assertEqual(self.said(*command, "a.py", "--trace").splitlines()[0], FIRED)

    def test_trace_only(self):
        for command in COMMANDS[:2]:
            for rule in ("Local", "8", "m.str:8", "Here,Local"):
                lines = self.said(*command, "a.py", "--trace-only", rule).splitlines()[:-1]
                self.assertEqual([line[6:] for line in lines], ["a.py:6:2: Local (m.str:8): show(d) -> print(d)"])

    def test_the_trace_is_in_the_order_of_the_files(self):
        for number in range(8):
            self.write(f"many/{number}.py", "len(a) == 0\n" * (40 if number == 0 else 1))
        numbers = re.findall(r"many/(\d)\.py", self.said("rewrite", "m.str", "many", "--trace", "-j", "4"))
        self.assertEqual("".join(numbers), "0" * 40 + "1234567")

    def test_profile_adds_up_the_files(self):
        self.write("b.py", "len(a) == 0\n")
        for command in COMMANDS:
            for engine in ENGINES:
                self.assertRegex(self.pleach(*command, ".", "--profile", "-j", "2", "--engine", engine)[1],
                                 r"tries +hits.*\n(.*\n)* +\d+ +2 +[\d.]+ +[\d.]+  Empty \(m.str:6\)\n")

    def test_why_shows_the_part_that_differs(self):
        for command in COMMANDS:
            said = self.said(*command, "a.py", "--why", "Empty")
            self.assertIn("fired once\na.py:2:11: miss: expected `0`, found `1`\n  2 | len(b) == 1\n", said)
            self.assertNotIn("Local", said)

    def test_why_shows_a_failed_condition_and_a_name_that_is_not_imported(self):
        for command in COMMANDS[:2]:
            said = self.said(*command, "a.py", "--why", "--trace")
            self.assertIn("a.py:3:1: miss: the pattern fits, but this failed at m.str:8:44: where <is-local> x", said)
            self.assertIn("a.py:4:1: miss: `getcwd` does not stand for `os.getcwd` here", said)

    def test_why_does_not_take_a_path_for_a_rule(self):
        expected = self.said("lint", "m.str", "a.py", "--why", "--exact")
        self.assertEqual(self.said("lint", "--exact", "--why", "m.str", "a.py"), expected)
        self.assertEqual(self.said("lint", "m.str", "--exact", "--why", "a.py"), expected)

    def test_why_leaves_the_value_of_the_next_option_alone(self):
        self.assertIn("a.py:2:11: miss", self.said("lint", "m.str", ".", "--why", "--glob", "*.py"))

    def test_an_unknown_rule(self):
        for flag in ("--why", "--trace-only"):
            self.assertIn("no rule `Emtpy`", self.said("lint", "m.str", "a.py", flag, "Emtpy", status=2))

    def test_a_search_that_finds_nothing_tells_its_nearest_miss(self):
        self.write("b.py", "size(a) == 1\n")
        said = self.said("search", "--why", "len($x) == 1", "b.py", status=1)
        self.assertIn("never matched\nb.py:1:1: miss: expected `len`, found `size`\n", said)

    def test_a_match_of_a_search_is_no_miss(self):
        said = self.said("search", "--why", "len($x) == 1", "a.py")
        self.assertIn("matched once", said)
        self.assertNotIn("a.py:2:1: miss", said)

    def test_a_match_of_a_search_is_a_hit_and_is_traced(self):
        for engine in ENGINES:
            said = self.pleach("search", "len($x) == 1", "a.py", "--profile", "--trace", "--engine", engine)[1]
            self.assertRegex(said, r"\n +\d+ +1 +[\d.]+ +[\d.]+  ")
            self.assertIn("1  a.py:2:1: ", said)
