"""docs/stratego-library.md says what the doc comments and types in lib/ say, and each public strategy has both."""
from support import ROOT, CliTest

SCRIPT = ROOT / "scripts" / "library-reference"
MODULE = """\
/** Things. */
module some/things
signature
  constructors
    Both : a * b -> Thing
    internal Hidden : Thing
strategies
  /** Takes `x|y`. */
  Step((|a, b) a -> b | Map(a, b)) :: Thing -> a
  Step(TP | ?) :: a -> a
  Step(s | t) : Both(x, _) -> x
  Step(s | t) : x -> x
  internal helper = id
"""


class LibraryReferenceTest(CliTest):
    def generate(self, *arguments):
        process = self.start("-o", "page.md", *arguments, program=SCRIPT)
        return process.communicate()[1], process.returncode

    def test_the_page_is_current(self):
        self.assertEqual(self.generate(), ("", 0))
        self.assertTrue((self.folder / "page.md").read_text() == (ROOT / "docs" / "stratego-library.md").read_text(),
                        "run scripts/library-reference")

    def test_only_public_names_are_listed(self):
        self.write("lib/some/things.str", MODULE)
        self.assertEqual(self.generate("--library", "lib"), ("", 0))
        self.assertEqual((self.folder / "page.md").read_text().partition("## ")[2].splitlines(), [
            "some/things", "", "Things. Constructors: `Both(a, b)`.", "",
            "| Strategy | Type | Meaning |", "| --- | --- | --- |",
            r"| `Step(s\|t)` | `((\|a, b) a -> b \| Map(a, b)) Thing -> a`<br>`(TP \| ?) a -> a` | Takes `x\|y`. |"])

    def test_a_missing_comment_or_type_is_refused(self):
        with_wrong_arity = "  Step(|a) :: a -> a\n  Step(s) = s\n"
        self.write("lib/some/things.str", MODULE.removeprefix("/** Things. */\n") + with_wrong_arity)
        self.assertEqual(self.generate("--library", "lib"), (
            "lib/some/things.str: the module has no doc comment\n"
            "lib/some/things.str: `Step(s)` has no doc comment\n"
            "lib/some/things.str: `Step(s)` has no type\n", 1))
        self.assertFalse((self.folder / "page.md").exists())
