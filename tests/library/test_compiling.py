"""The C++ in docs/library.md is one program that prints what it says, and a mistake is refused in one sentence."""
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FLAGS = ["-std=c++20", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}", "-x", "c++", "-"]
BLOCKS = re.findall(r"^```cpp\n(.*?)^```", (ROOT / "docs" / "library.md").read_text(), re.M | re.S)

MISTAKES = {
    "return rewrite(everywhere(rule([](const Num&) { return 1.5; })), e);":
        "this rule's result cannot stand where the node that it matches stands.",
    "struct Other { int n; }; return rewrite(innermost(fold | rule([](const Other& o) { return o; })), e);":
        "this rule matches a type of node that occurs nowhere in the tree.",
    "return rewrite(rule([](Num& n) { return n; }), e);":
        "a rule must take its node by const reference, and must not be mutable.",
    "return rewrite(congruence<Add>(id), e);":
        "a congruence needs one strategy for each field of its node.",
    "struct Both : Num { int more; }; return arity(Both{}) > 0 ? e : nullptr;":
        "this aggregate has data in both itself and a base, so give it a fields().",
}


class CompilingTest(unittest.TestCase):
    def check_manual(self, *compiler):
        source = "".join(BLOCKS)
        program = Path(self.enterContext(tempfile.TemporaryDirectory())) / "manual"
        subprocess.run([*compiler, *FLAGS, "-o", program], input=source, text=True, check=True)
        printed = subprocess.run([program], stdout=subprocess.PIPE, text=True, check=True).stdout
        self.assertEqual(printed.splitlines(), re.findall(r"// prints (.*)", source))

    def test_the_manual_with_gcc(self):
        self.check_manual("g++", "-O1")

    @unittest.skipUnless(shutil.which("clang++"), "clang++ is not installed")
    def test_the_manual_with_clang(self):
        self.check_manual("clang++", "-fno-rtti")

    def test_mistakes(self):
        source = BLOCKS[0] + "".join(f"E wrong{n}(const E& e) {{ {code} }}\n" for n, code in enumerate(MISTAKES))
        errors = subprocess.run(["g++", "-fsyntax-only", *FLAGS], input=source, text=True, capture_output=True).stderr
        self.assertCountEqual(re.findall(r"error: (.*)", errors),
                              [f"static assertion failed: pleach: {sentence}" for sentence in MISTAKES.values()])


if __name__ == "__main__":
    unittest.main()
