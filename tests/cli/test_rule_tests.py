"""`pleach test` on rules for source code, and on the example migrations and lint rules."""
import test_lint
from support import ROOT

RULE = "\nrules\n  A: |[ f($x) ]| -> |[ g($x) ]|\n"


class QuotedTest(test_lint.SharedCacheTest):
    def run_tests(self, text, *flags, status):
        self.write("m.str", test_lint.HEAD + text)
        return self.on_both("test", "m.str", *flags, status=status)

    def test_the_examples_pass(self):
        for folder in ("migrations", "lint"):
            modules = sorted((ROOT / "examples" / folder).glob("*.str"))
            self.assertRegex(self.on_both("test", "-q", *modules)[0], r"^[1-9]\d* passed, 0 failed\n$")

    def test_results_are_compared_as_terms_and_names_resolve(self):
        text = """language python
using |[ from a import g ]|
// test: <A> |[ f(é) ]| => |[ g( é ) # so ]|
// test: <A> |[ f(1) ]| => |[ a.g(1) ]|
// test: <A> |[ h(1) ]| fails
// test: <topdown(try(A))> |[
//   if a:
//       f(1)
//   ]| => |[ if a: g(1) ]|
// test: <topdown(try(?Identifier("t"); rename(|"u")))> |[ lambda t: t ]| => |[ lambda u: u ]|""" + RULE
        for form in (text, text.replace("\n", "\r\n")):
            self.assertEqual(self.run_tests(form, "-q", status=0), ["5 passed, 0 failed\n", ""])

    def test_failures_show_code(self):
        report = self.run_tests("language python\n// test: <A> |[ f(1) ]| => |[ g(2) ]|\n"
                                "// test: <A> |[ f(1) ]| fails\n"
                                "// test: <A> |[ h(1) ]| => |[ g(1) ]|" + RULE, status=1)[0]
        for part in ("m.str:4: FAILED: <A> |[ f(1) ]| => |[ g(2) ]|\n  expected: g(2)\n  given:    g(1)\n",
                     "m.str:5: FAILED: <A> |[ f(1) ]| fails\n  expected: failure\n  given:    g(1)\n",
                     "m.str:6: FAILED: <A> |[ h(1) ]| => |[ g(1) ]|\n  expected: g(1)\n  given:    failure\n",
                     "0 passed, 3 failed\n"):
            self.assertIn(part, report)

    def test_a_test_runs_in_each_language(self):
        report = self.run_tests("language python, javascript\n// test: <A; ?|[ g($_:literal) ]|> |[ f(null) ]| fails"
                                + RULE, status=1)[0]
        self.assertRegex(report, r"m.str:4: ok: python: .*\nm.str:4: FAILED: javascript: ")

    def test_mistakes(self):
        for text, place, cause in [("// test: <id> |[ f(1) ]| fails\n", "3", "needs a language"),
                                   ("language python\n// test: <A> |[ f(1 ]| fails" + RULE, "4", "does not parse"),
                                   ("language python\n// test: <A> |[ f($x) ]| fails" + RULE, "4", "no variables"),
                                   ("language python\n// test: <B> |[ f(1) ]| fails" + RULE, "4", "`B` is not")]:
            with self.subTest(text):
                self.assertRegex(self.run_tests(text, status=2)[1], rf"^m.str:{place}:\d+: error: .*{cause}")

    def test_a_quotation_that_is_not_closed(self):
        self.assertIn("`]|`", self.run_tests("language python\n// test: <A> |[ f(1) fails" + RULE, status=2)[1])
