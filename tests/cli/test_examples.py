"""The Stratego examples get no warning."""
from support import ROOT, CliTest

EXAMPLES = ROOT / "examples"
LANGUAGES = {"assertj": "java", "go-errors": "go", "modern-cpp": "cpp", "python3": "python",
             "retire-flag": "javascript"}


class ExamplesTest(CliTest):
    def test_no_warning(self):
        # The tests of seeded mistakes check Sprig, with its grammar.
        modules = [each for each in sorted(EXAMPLES.rglob("*.str")) if each.parent.name != "sprig"]
        self.assertGreater(len(modules), len(LANGUAGES))
        for module in modules:
            with self.subTest(module=module.name):
                language = ("--lang", LANGUAGES[module.stem]) if module.parent.name == "code" else ()
                self.assertEqual(self.output("check", module, *language), "")
