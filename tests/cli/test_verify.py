"""`pleach rewrite --verify`, with real checkers where they need more than the text."""
import json
import os
import shlex
import signal
import sys

import test_rewrite
from support import ENGINES, ROOT, wait_until

RENAME = test_rewrite.RENAME


class VerifyTest(test_rewrite.SourceTest):
    def setUp(self):
        super().setUp()
        self.env["CXX"] = str(ROOT / "tests" / "unoptimised-c++")

    def tearDown(self):
        self.assertEqual(os.listdir(self.temporary), [])

    def test_a_compiler_judges_each_result_with_its_headers_in_reach(self):
        self.write("api.h", "int old(int);\n")
        self.write("src/new.h", "int new(int);\n")
        self.write("flags/more.h", "")
        body = "int f(void) { return old(1); }\n"
        files = {"src/good.c": '#include "../api.h"\n#include "new.h"\n#include <more.h>\n' + body,
                 "src/bad.c": '#include "../api.h"\n' + body, "src/broken.c": '#include "gone.h"\n' + body}
        checker = "cc -fsyntax-only -Werror=implicit-function-declaration -Iflags"
        for engine in ENGINES:
            for name, content in files.items():
                self.write(name, content)
            command = "rewrite", *RENAME, "src", "--verify", checker, "--engine", engine
            diff = self.pleach(*command, status=2)[0]
            self.assertEqual([line for line in diff.splitlines() if line.startswith("+++")], ["+++ b/src/good.c"])
            said = self.pleach(*command, "--write", status=2)[1]
            self.assertRegex(said, r"note: src/bad.c:2:\d+: error: .*new")
            self.assertNotIn(str(self.temporary), said)
            self.assertTrue(said.endswith(
                "skipped src/bad.c: the checker refuses the result for `src/bad.c`\n"
                "skipped src/broken.c: the checker refuses the result for `src/broken.c`, and the original too\n"
                "1 of 4 files changed, 2 skipped\n"), said)
            self.assertEqual({name: self.text(name) for name in files},
                             {**files, "src/good.c": files["src/good.c"].replace("old(", "new(")})

    def test_what_a_checker_writes_beside_the_file_is_not_kept(self):
        self.write("src/a.py", "old(1)\n")
        (self.folder / "src" / "__pycache__").mkdir()
        for engine in ENGINES:
            self.pleach("rewrite", *RENAME, "src", "--verify", f"{shlex.quote(sys.executable)} -m py_compile",
                        "--engine", engine)
            self.assertEqual(sorted(each.name for each in (self.folder / "src").rglob("*")), ["__pycache__", "a.py"])

    def test_the_path_stays_text(self):
        name = "-a b;$(touch made)`touch made`'\"*.py"
        self.write(name, b"\xef\xbb\xbfold(1)\r\n")
        self.write("expected", b"\xef\xbb\xbfnew(1)\r\n")
        self.env["NAME"] = name
        for engine in ENGINES:
            for checker in ("cmp expected", "cmp expected\n", "cmp {} expected",
                            "cmp '{}' \"{}\" && cmp - expected < {}",
                            'test "$(basename {})" = "$NAME"', "test 'a {}' = a\\ \\{} && cmp expected"):
                said = self.pleach("rewrite", *RENAME, ".", "--verify", checker, "--engine", engine)[1]
                self.assertEqual(said, "1 of 1 file would change\n", checker)
        self.assertFalse((self.folder / "made").exists())

    def test_only_changed_files_are_checked_and_each_among_the_originals(self):
        checker = 'echo >> calls; test "$(cat "$(dirname {})"/*.py | grep -c new)" = 1'
        for engine in ENGINES:
            for jobs in (1, 3):
                for name in "abcd":
                    self.write(f"src/{name}.py", "old(1)\n")
                self.write("src/same.py", "old\n")
                self.write("calls", "")
                said = self.pleach("rewrite", *RENAME, "src", "-w", "-j", jobs, "--verify", checker, "--engine", engine)
                self.assertEqual((said[1], self.text("calls"), self.text("src/d.py")),
                                 ("4 of 5 files changed\n", "\n" * 4, "new(1)\n"))

    def test_a_file_that_changes_during_the_check_is_not_overwritten(self):
        for engine in ENGINES:
            self.write("a.py", "old(1)\n")
            said = self.pleach("rewrite", *RENAME, "a.py", "-w", "--verify", "echo x >> a.py; true", "--engine", engine,
                               status=2)[1]
            self.assertIn("was changed by something else", said)
            self.assertEqual(self.text("a.py"), "old(1)\nx\n")

    def test_stdin_and_json(self):
        for engine in ENGINES:
            command = "rewrite", *RENAME, "--stdin", "--lang", "python", "--engine", engine, "--verify"
            self.assertEqual(self.pleach(*command, "basename {} | grep -qx stdin.py", stdin=b"old(1)"), ["new(1)", ""])
            printed = self.pleach(*command, "seq 100; grep -q old", "--json", stdin=b"old(1)", status=2)[0]
            self.assertEqual(json.loads(printed), {
                "path": "<stdin>", "skipped": "the checker refuses the result for `<stdin>`", "code": "reported",
                "notes": [*map(str, range(1, 21)), "and 80 more lines"]})

    def test_a_checker_that_is_missing_or_never_ends_accepts_nothing(self):
        self.write("a.py", "old(1)\n")
        for engine in ENGINES:
            command = "rewrite", *RENAME, "a.py", "-w", "--engine", engine, "--verify"
            self.assertIn("--verify", self.pleach(*command, " ", status=2)[1])
            self.assertRegex(self.pleach(*command, "./no-such-checker", status=2)[1], "note: .*no-such-checker")
            self.assertIn("the checker reached the time limit of 0.5 s",
                          self.pleach(*command, "sleep 1000; true", "--timeout", "0.5", status=3)[1])
            self.assertEqual(self.text("a.py"), "old(1)\n")

    def test_an_interrupt_ends_the_checker_and_leaves_no_file(self):
        source = self.write("a.py", "old(1)\n")
        checker = "mktemp; echo $$ > pid.new; mv pid.new pid; exec sleep 1000 < {}"
        for engine in ENGINES:
            for paths in (["a.py", "-w"], ["--stdin", "--lang", "python"]):
                with source.open() as stdin:
                    process = self.start("rewrite", *RENAME, *paths, "--verify", checker, "--engine", engine,
                                         stdin=stdin)
                wait_until((self.folder / "pid").exists)
                process.send_signal(signal.SIGINT)
                self.finish(process, -signal.SIGINT)
                self.assertFalse(os.path.exists(f"/proc/{int(self.text('pid'))}"))
                self.assertEqual((os.listdir(self.temporary), source.read_text()), ([], "old(1)\n"))
                (self.folder / "pid").unlink()
