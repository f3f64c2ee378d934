"""`rewrite --interactive` writes the changes that are accepted, and only the imports that those need."""
import os
import signal
import subprocess

import test_lint
from support import ENGINES

RULES = test_lint.HEAD + """using |[ import os.path ]|
using |[ from pathlib import Path ]|
rules
  Step: |[ os.path.isdir($p) ]| -> |[ Path($p).is_dir() ]|
  Step: |[ old($x) ]| -> |[ new($x) ]|
  Step: |[ turn($a, $b) ]| -> |[ turned($b, $a) ]|
  Step = ?Identifier("tmp"); rename(|"scratch")
strategies
  main = topdown(try(Step))
"""
PROMPT = "Make this change [y,n,a,d,q,?]? "
TWO = "old(1)\nold(2)\n"


class InteractiveTest(test_lint.SharedCacheTest):
    def setUp(self):
        super().setUp()
        self.write("m.str", RULES)

    def answer(self, answers, *texts):
        """Answers with one character a line. Returns the number of questions, and then the new texts."""
        files = {f"{number}.py": text for number, text in enumerate(texts)}
        after, stdout, _ = self.changed(files, "rewrite", "-i", "m.str", *files, stdin="\n".join(answers).encode())
        return stdout.count(PROMPT), *after.values()

    def test_each_answer(self):
        first, second, both = "new(1)\nold(2)\n", "old(1)\nnew(2)\n", "new(1)\nnew(2)\n"
        for answers, *expected in [("ynny", 4, first, second), ("anY", 3, both, second), ("nad", 3, second, TWO),
                                   ("yda", 3, first, both), ("yq", 2, first, TWO), ("ayq", 3, both, first)]:
            with self.subTest(answers):
                self.assertEqual(list(self.answer(answers, TWO, TWO)), expected)

    def test_the_end_of_input_quits(self):
        self.assertEqual(self.answer("", TWO, TWO), (1, TWO, TWO))
        self.assertEqual(self.answer("y", TWO, TWO), (2, "new(1)\nold(2)\n", TWO))

    def test_a_question_shows_one_change_and_another_answer_gets_help(self):
        files, stdout, _ = self.changed({"a.py": TWO}, "rewrite", "-i", "m.str", "a.py", stdin=b"?\n\nx\nd\r\n")
        self.assertEqual(stdout.split(PROMPT)[0],
                         "--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n-old(1)\n+new(1)\n old(2)\n")
        self.assertEqual((stdout.count("y - make this change\n"), files), (3, {"a.py": TWO}))

    def test_imports_follow_the_accepted_changes(self):
        before = "import os.path\n\nold(1)\nos.path.isdir(a)\nos.path.isdir(b)\n"
        for answers, after in [
                ("ynn", before.replace("old", "new")),
                ("nny", "import os.path\nfrom pathlib import Path\n\nold(1)\nos.path.isdir(a)\nPath(b).is_dir()\n"),
                ("nyy", "from pathlib import Path\n\nold(1)\nPath(a).is_dir()\nPath(b).is_dir()\n")]:
            self.assertEqual(self.answer(answers, before), (3, after))

    def test_nested_changes_are_separate(self):
        self.assertEqual(self.answer("yn", "old(old(1))\n"), (2, "new(old(1))\n"))
        self.assertEqual(self.answer("ny", "old(old(1))\n"), (2, "old(new(1))\n"))

    def test_the_changes_within_one_that_is_declined_are_offered(self):
        self.assertEqual(self.answer("nyy", "turn(old(1), old(2))\n"), (3, "turn(new(1), new(2))\n"))

    def test_a_rename_is_one_question(self):
        before = "def f(tmp):\n    return old(tmp)\n"
        self.assertEqual(self.answer("ny", before), (2, before.replace("tmp", "scratch")))
        self.assertEqual(self.answer("yn", before), (2, before.replace("old", "new")))

    def test_a_bom_crlf_tabs_and_no_final_newline(self):
        self.assertEqual(self.answer("ny", "\ufeffif é:\r\n\told(1)\r\n\told(é)"),
                         (2, "\ufeffif é:\r\n\told(1)\r\n\tnew(é)"))

    def at_the_second_file(self, engine):
        """Returns a process that has been told to change all of a.py, and waits for an answer about b.py."""
        for name in ("a.py", "b.py"):
            self.write(name, TWO)
        process = self.start("rewrite", "-i", "m.str", "a.py", "b.py", "--engine", engine, stdin=subprocess.PIPE,
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        os.write(process.stdin.fileno(), b"a\n")
        said = b""
        while said.count(PROMPT.encode()) < 2:
            more = os.read(process.stdout.fileno(), 4096)
            self.assertTrue(more, said)
            said += more
        return process

    def test_an_interrupt_keeps_the_finished_files(self):
        for engine in ENGINES:
            process = self.at_the_second_file(engine)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(timeout=600), -signal.SIGINT)
            self.assertEqual((self.text("a.py"), self.text("b.py")), ("new(1)\nnew(2)\n", TWO))
            self.assertEqual(sorted(os.listdir(self.folder)), ["a.py", "b.py", "m.str", "tmp"])

    def test_an_edit_made_during_a_question_is_not_overwritten(self):
        for engine in ENGINES:
            process = self.at_the_second_file(engine)
            self.write("b.py", TWO + "mine\n")
            os.write(process.stdin.fileno(), b"a\n")
            self.assertIn("`b.py` was changed by something else", self.finish(process, 2)[1])
            self.assertEqual(self.text("b.py"), TWO + "mine\n")

    def test_the_paths_cannot_come_from_stdin(self):
        self.assertIn("reads its answers from stdin",
                      self.on_both("rewrite", "-i", "m.str", "--files-from", "-", status=2)[1])
