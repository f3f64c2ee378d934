"""Standalone executables, and the C++ behind them."""
import re
import subprocess
import unittest

from support import PEANO, PLEACH, ROOT, SANITIZED, CliTest, numeral


class CompileTest(CliTest):
    def test_the_executable_needs_nothing_and_takes_the_flags_of_reduce(self):
        rules = self.write("a \"b\" ??/rules.trm", PEANO.read_text() + "grow(X) = grow(c(X)); spin = spin if a = a;")
        self.output("compile", rules, "-o", "tool", "--disable", "ground-terms")
        rules.unlink()
        alone = {"program": self.folder / "tool", "env": {}}
        self.assertEqual(self.output("-e", "plus(s(z),s(z))", **alone), numeral(2) + "\n")
        self.output("-i", self.write("terms", "plus(z,a) plus(s(z),b)"), "-o", "results", **alone)
        self.assertEqual((self.folder / "results").read_text(), "a\ns(b)\n")
        self.assertIn("engine:    native", self.finish(self.start("-e", "a", "--stats", **alone))[1])
        self.assertIn("rule for `grow` [memory-limit]", self.failure(3, "-e", "grow(a)", "--max-memory", "8M", **alone))
        self.assertIn("rule for `grow` [step-limit]", self.failure(3, "-e", "grow(a)", "--max-steps", "9", **alone))
        self.assertIn("rule for `spin` [time-limit]", self.failure(3, "-e", "spin", "--timeout", "0.2", **alone))
        self.assertIn("never closed", self.failure(2, "-e", "plus(", **alone))

    def test_the_ir_is_written_as_text(self):
        text = self.output("compile", PEANO, "--emit-ir")
        self.assertIn("plus", text)
        self.output("compile", PEANO, "--emit-ir", "-o", "peano.ir")
        self.assertEqual((self.folder / "peano.ir").read_text(), text)
        self.assertNotEqual(self.output("compile", PEANO, "--emit-ir", "--disable", "tail-calls"), text)
        self.assertIn("relies on sorts", self.output("compile", ROOT / "examples" / "queens.rec", "--emit-ir"))
        self.assertIn("main", self.output("compile", ROOT / "examples" / "stratego" / "simplify.str", "--emit-ir"))
        self.assertIn("-o is required", self.failure(2, "compile", PEANO))
        self.assertIn("excludes", self.failure(2, "compile", PEANO, "--emit-ir", "--emit-cpp"))

    def test_the_words_that_are_no_flags_reach_the_strategy(self):
        self.output("compile", self.write("m.str", "module m imports strategolib strategies main = Tl"), "-o", "tool")
        words = ("a.txt", "--timeout", "60", "[b,c]", "-1", "-", "--", "-o")
        self.assertEqual(self.output(*words, program=self.folder / "tool"), '["a.txt","[b,c]","-1","-","-o"]\n')

    @unittest.skipIf(SANITIZED, "the sanitizers are libraries too")
    def test_the_executable_links_only_the_system_libraries(self):
        self.output("compile", PEANO, "-o", "tool")
        dynamic = subprocess.check_output(["readelf", "-d", self.folder / "tool"], text=True)
        needed = set(re.findall(r"NEEDED.*\[lib([\w+]+)", dynamic))
        self.assertIn("c", needed)
        self.assertLessEqual(needed, {"c", "m", "stdc++", "gcc_s", "dl", "pthread"})

    @unittest.skipIf(SANITIZED, "the runtime would need the sanitizers' flags")
    def test_the_cpp_quotes_each_rule_and_builds_by_hand(self):
        self.output("compile", ROOT / "examples" / "queens.rec", "--emit-cpp", "-o", "queens.cpp")
        source = (self.folder / "queens.cpp").read_text()
        self.assertIn("Word f_safe(Machine& m, Word x0, Word x1, Word x2) {", source)
        self.assertRegex(source, r"// next\(0\) -> 1\n *return c_1;")

        def build():
            subprocess.run(["c++", "-std=c++20", "-Wall", "-Werror", "-I", ROOT / "include", "queens.cpp",
                            PLEACH.with_name("libpleach-runtime.a"), "-o", "queens"], cwd=self.folder, check=True)
            return self.folder / "queens"

        self.assertEqual(self.output("-e", f"queens({numeral(6)})", program=build()), "then(digits,4)\n")
        self.write("queens.cpp", re.sub(r"_module = \{0x\w+", "_module = {0x1", source))
        self.assertIn("another version", self.failure(2, program=build()))
