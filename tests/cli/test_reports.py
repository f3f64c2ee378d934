"""`rewrite` and `search` miss no match silently through a syntax error, a header's language or the prefilter."""
import os
import pty
import subprocess

import test_rewrite
from support import ENGINES, ROOT

RENAME = test_rewrite.RENAME


class EngineTest(test_rewrite.SourceTest):
    def setUp(self):
        super().setUp()
        self.env["CXX"] = str(ROOT / "tests" / "unoptimised-c++")

    def on_both(self, *arguments, **options):
        """Runs pleach on both engines, checks that they agree, and returns stdout and stderr."""
        vm, native = (self.pleach(*arguments, "--engine", engine, **options) for engine in ENGINES)
        self.assertEqual(vm, native)
        return vm


class SummaryTest(EngineTest):
    def test_files_with_syntax_errors_are_named(self):
        self.write("a.py", "old(1)\n\nf('é', ?)\n")
        self.write("b.py", "old(1)\n")
        self.write("c.py", "f(?)\nold(1)\ng(?)\n")
        named = "syntax error at a.py:3:8\nsyntax error at c.py:1:3\n"
        self.assertEqual(self.on_both("rewrite", *RENAME, ".")[1],
                         named + "3 of 3 files would change, 2 with syntax errors\n")
        self.assertEqual(self.on_both("search", "old($x)")[1],
                         named + "3 matches in 3 of 3 files, 2 with syntax errors\n")
        self.assertEqual(self.on_both("search", "old($x)", "--stdin", "--lang", "py", stdin=b"old\nf(?)", status=1),
                         ["", "syntax error at <stdin>:2:3\n"])

    def test_only_a_terminal_gets_a_shortened_list(self):
        for number in range(13):
            self.write(f"{number:02}.py", "old(1)\nf(?)\n")
        self.assertEqual(self.on_both("search", "old($x)")[1].count("syntax error at"), 13)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.finish(self.start("search", "old($x)", stderr=theirs, stdout=subprocess.DEVNULL))
        said = b""
        while b"13 with syntax errors" not in said:
            said += os.read(ours, 4096)
        self.assertIn(b"syntax error at 09.py:2:3\r\nsyntax errors in 3 more files;", said)

    def test_auto_takes_native_code_from_the_cache(self):
        self.write("a.py", "old(1)\n")
        for engine, used in (("auto", "vm"), ("native", "native"), ("auto", "native")):
            diff, said = self.pleach("rewrite", *RENAME, "a.py", "--stats", "--engine", engine)
            self.assertIn("+new(1)\n", diff)
            self.assertIn(f"engine:    {used}\n", said)


class HeaderTest(EngineTest):
    def language_of(self, header, text, *others):
        """Returns the language that pleach picks for a header in a new project. `new(x)` is a call in C, not in C++."""
        project = f"p{len(os.listdir(self.folder))}"
        for name in (".git/HEAD", *others):
            self.write(f"{project}/{name}", "")
        self.write(f"{project}/{header}", text + "\nint f(void) { return new(x); }\n")
        return "c" if 'Identifier("new")' in self.pleach("parse", f"{project}/{header}")[0] else "cpp"

    def test_the_nearest_source_files_decide(self):
        self.write("outside.c", "")
        for language, header, *others in (
                ("c", "a.h", "main.c"), ("cpp", "a.h", "main.cc"), ("cpp", "a.h"), ("cpp", "a.h", "b.c", "c.cpp"),
                ("c", "a.h", "a.c", "b.cc", "c.cc"), ("cpp", "a.h", "a.cc", "b.c", "c.c"),
                ("c", "include/lib/a.h", "src/unix/a.c", "src/b.c", "fuzz/c.cc"),
                ("cpp", "include/lib/a.h", "src/a.cc", "src/b.hpp", "test/c.c"),
                ("c", "vendor/z/a.h", "vendor/z/b.c", "a.cc", "b.cc"),
                ("c", "include/a.h", "main.c", "build/CMakeFiles/3/Id/a.cpp", ".cache/b.cc")):
            self.assertEqual(self.language_of(header, "", *others), language, (header, others))

    def test_a_header_that_is_plainly_cpp_is_cpp(self):
        for text in ("namespace a {}", "\ufeffclass A;", "template <int N> int g();", "std::string s;",
                     "using A = int;", "#  include <vector>\r", "struct A { virtual void g(); };", "namespace {}",
                     "#ifdef __cplusplus\n#if A\n#endif\n#endif\nclass A {};"):
            self.assertEqual(self.language_of("a.h", text, "a.c"), "cpp", text)
        for text in ("/* namespace a {} */ // std::string", 'char* s = "\\" a::b";', "struct class x; int namespace;",
                     "#include <sys/types.h> // <vector>", "#define A \\\r\n  a::b /*\n c::d */",
                     "[[gnu::pure]] int g();",
                     "#ifdef __cplusplus\n#if A\n#endif\n#include <cstdio>\nnamespace a {}\n#endif"):
            self.assertEqual(self.language_of("a.h", text, "a.c"), "c", text)

    def test_how_a_header_is_selected_does_not_matter(self):
        self.write("src/main.c", "")
        self.write("include/ring.h", "void f(int *new) { old(new); }\n")
        for paths in (["."], ["include"], ["include/ring.h"], ["**/*.h"], ["--files-from", "-"], [".", "-g", "*.h"]):
            diff, said = self.on_both("rewrite", "-p", "old($x)", "-r", "g($x)", *paths, stdin=b"include/ring.h")
            self.assertIn("+void f(int *new) { g(new); }", diff)
            self.assertNotIn("syntax", said)


class PrefilterTest(EngineTest):
    def test_a_name_counts_only_as_a_whole_word(self):
        self.write("a.py", "older(1); bold(2); _old(3); old2(4); x1old(5)\n")
        self.write("b.py", "older(old(1))\n")
        for engine in ENGINES:
            found, said = self.pleach("search", "old($x)", "--stats", "--engine", engine)
            self.assertEqual(found, "b.py:1:7: older(old(1))\n")
            self.assertIn("parsed:    1 of 2 files", said)

    def test_no_file_that_can_match_is_skipped(self):
        for language, pattern, text in (
                ("python", "old", "old"), ("python", "$a if $b else $c", "1if 1.e3else 2"),
                ("python", "get_$name()", "get_size()"), ("python", '"old$rest"', '"older"'),
                ("python", '"$start old"', '"an old"'), ("javascript", "old($x)", "void\u00a0old\u2028(1)")):
            self.assertEqual(self.on_both("search", pattern, "--stdin", "--lang", language, stdin=text.encode())[1], "")
