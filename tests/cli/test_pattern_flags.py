"""What widens or narrows a pattern: `--using`, `--exact`, `@exact` and `$x:expr`."""
import test_lint

CALLS = "f(1)\nf(a)\nf(*a)\nf(k=1)\nf('s')\nf((a))\nf(a.b)\n"


class PatternTest(test_lint.SharedCacheTest):
    def setUp(self):
        super().setUp()
        self.write("a.py", CALLS)

    def lines(self, *arguments):
        return [int(line.split(":")[1]) for line in self.on_both("search", *arguments, "a.py")[0].splitlines()]

    def test_using_in_a_search(self):
        self.write("a.py", "import os.path as p\nfrom os.path import isdir as d\np.isdir(1)\nd(2)\nisdir(3)\n"
                           "def f(d): d(4)\n")
        self.assertEqual(self.lines("--using", "from os.path import isdir", "isdir($x)"), [3, 4])

    def test_using_in_a_rewrite(self):
        files = self.changed({"a.py": "from os.path import isdir\n\nisdir(a)\n"}, "rewrite", "a.py", "--write",
                             "--using", "import os.path", "--using", "from pathlib import Path",
                             "-p", "os.path.isdir($p)", "-r", "Path($p).is_dir()")[0]
        self.assertEqual(files, {"a.py": "from pathlib import Path\n\nPath(a).is_dir()\n"})

    def test_a_using_that_is_no_import(self):
        for text in ("x = 1", "import", ""):
            self.assertIn("<using>:1:1: error: a `using` must hold imports in python",
                          self.on_both("search", "f($x)", "a.py", "--using", text, status=2)[1])

    def test_exact(self):
        self.write("a.py", "def f(): g(a, 's')\nasync def f(): g(a, 's')\ndef f(): g((a), 's')\ndef f(): g(a, \"s\")\n")
        self.assertEqual(self.lines("def f(): g(a, 's')"), [1, 2, 3, 4])
        self.assertEqual(self.lines("def f(): g(a, 's')", "--exact"), [1])

    def test_the_annotation_makes_one_definition_exact(self):
        self.write("m.str", test_lint.HEAD + 'rules\n@exact\n@note("")\nA = ?|[ f(a) ]|\n@note("")\nB = ?|[ f(a) ]|\n')
        for flags, expected in (((), ["2A", "2B", "6B"]), (("--exact",), ["2A", "2B"])):
            found = self.findings("m.str", "a.py", *flags, status=0)
            self.assertEqual([line.split(":")[1] + line[-2] for line in found], expected)

    def test_narrowing(self):
        self.assertEqual(self.lines("f($x)"), [1, 2, 3, 4, 5, 6, 7])
        self.assertEqual(self.lines("f($x:expr)"), [1, 2, 5, 6, 7])
        self.assertEqual(self.lines("f($x:literal)"), [1, 5])
        self.assertEqual(self.lines("f($x:name)", "--exact"), [2])

    def test_redundant_parentheses_do_not_hide_a_name(self):
        self.assertEqual(self.lines("f($x:name)"), [2, 6])

    def test_a_colon_that_is_code(self):
        self.write("a.py", "v[a:b]\nv[a:expr]\n")
        self.assertEqual(self.lines("v[$x:b]"), [1])
        self.assertEqual(self.lines("v[$x: expr]"), [2])

    def test_a_replacement_cannot_narrow(self):
        self.assertIn("<replacement>:1:3: error: `$x:expr` narrows a variable",
                      self.on_both("rewrite", "-p", "f($x)", "-r", "g($x:expr)", "a.py", status=2)[1])

    def test_an_unknown_narrowing_lists_the_known_ones(self):
        self.assertRegex(self.on_both("search", "f($x:string)", "a.py", status=2)[1], "(?s)expr.*stmt.*name.*literal")
