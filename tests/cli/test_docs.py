"""Every `console` block in the documentation prints what the page shows. `...` stands for any text."""
import re
import shutil

from support import ENGINES, PLEACH, ROOT, CliTest


def transcripts(page):
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
        for command, shown in re.findall(r"^\$ (.*\n(?:>(?: .*)?\n)*)((?:(?!\$ ).*\n)*)", block, re.M):
            yield re.sub(r"\n> ?", "\n", command), shown


class DocsTest(CliTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        (self.folder / "build").symlink_to(PLEACH.parent)
        self.env["PATH"] = f"{PLEACH.parent}:{self.env['PATH']}"

    def shell(self, command):
        return self.start("-c", f"exec 2>&1; {command}", program="sh").communicate()[0]

    def test_transcripts(self):
        pages = (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
        examples = [each for page in pages for each in transcripts(page)]
        self.assertGreater(len(examples), 10)
        for engine in ENGINES:
            self.setUp()  # The examples write files.
            self.env.update(PLEACH_ENGINE=engine, CXX=str(ROOT / "tests" / "unoptimised-c++"))
            for command, shown in examples:
                with self.subTest(command=command, engine=engine):
                    pattern = ".*".join(map(re.escape, shown.split("...")))
                    printed = self.shell(command)
                    if not re.fullmatch(pattern, printed, re.S):
                        self.assertEqual(printed, shown)

    def test_the_examples_in_help(self):
        listing = self.output("--help").partition("Subcommands:")[2].partition("\n\n")[0]
        commands = re.findall(r"^  (\w+) ", listing, re.M)
        self.assertIn("reduce", commands)
        for command in commands:
            example = self.output(command, "--help").partition("Example:\n")[2].strip()
            self.assertIn(f"pleach {command}", example)
            stderr = self.finish(self.start("-c", example, program="sh"), 1 if command == "lint" else 0)[1]
            self.assertNotRegex(stderr, "error:|warning:")
