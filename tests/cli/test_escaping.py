"""Names, strings and paths are escaped in everything that pleach generates, whatever characters they contain."""
import json
import os
import unittest

from support import ENGINES, ROOT, SANITIZED, CliTest

AWKWARD = ['"', "\\", "a\\", "*/", "/*", "//", "??/", ')"', "{}", "%s", "a\nb", "a\rb", "a\0b", "\n#error\n", "é"]
KEYWORDS = ["int", "class", "return", "goto", "main", "NULL", "errno", "m", "x0", "Word", "__LINE__"]
ODD_FOLDER = 'a "b" */ ??/\\\n#error\n$(c)'


def quoted(text):
    """Returns the text as a Stratego string literal."""
    return '"' + text.translate({ord(c): "\\" + name for c, name in zip('\\"\n\r', '\\"nr')}) + '"'


class EscapingTest(CliTest):
    def setUp(self):
        super().setUp()
        self.env["CXX"] = str(ROOT / "tests" / "unoptimised-c++")

    def test_the_names_in_rewrite_rules(self):
        names = [f"|{name}|" for name in AWKWARD + KEYWORDS if not set(name) & set("\\\n\r\0")]
        text = "(format TRS) (fun start 1) (fun box 1)" + "".join(f"(fun {name} 1)" for name in names)
        for name, following in zip(["start", *names], [*names, "box"]):
            text += f"(rule ({name} |*/ ??/|) (box ({following} |*/ ??/|))) ; \\\n"
        rules = self.write(f"{ODD_FOLDER}/a.ari", text + "(fun z 0)")
        expected = "box(" * (len(names) + 2) + "z" + ")" * (len(names) + 2) + "\n"
        for engine in ENGINES:
            self.assertEqual(self.output("reduce", rules, "-e", "start(z)", "--engine", engine), expected)
        self.output("compile", rules, "-o", "tool")
        self.assertEqual(self.output("-e", "start(z)", program=self.folder / "tool"), expected)

    def test_the_names_and_strings_of_a_stratego_program(self):
        names = [name for name in KEYWORDS if name[0] != "_" and name != "main"]
        program = self.write(f"{ODD_FOLDER}/m.str", "\n".join([
            "module m signature constructors", *(f"  {quoted(text)} : a -> a" for text in AWKWARD), "strategies",
            *(f"  {name} = ?{name}; ![{name}] // \\" for name in names),
            f"  main = !([{', '.join(map(quoted, AWKWARD))}], <{'; '.join(names)}> 1,",
            f"           [{', '.join(quoted(text) + '(1)' for text in AWKWARD)}])"]))
        self.output("compile", program, "-o", "tool", "--disable", "inlining")
        results = {self.output("run", program, "--to", "json", "--engine", engine) for engine in ENGINES}
        (result,) = results | {self.output("--to", "json", program=self.folder / "tool")}
        strings, wrapped, applications = json.loads(result)["args"]
        self.assertEqual(strings, AWKWARD)
        self.assertEqual(str(wrapped), "[" * len(names) + "1" + "]" * len(names))
        self.assertEqual(len({each["$"] for each in applications}), len(AWKWARD))

    @unittest.skipIf(SANITIZED, "it runs the C++ compiler more than it runs pleach")
    def test_the_names_and_the_path_of_a_grammar(self):
        grammar = self.write(f"{ODD_FOLDER}/g*.ag", r"""
DATA Tree | Leaf int : Int  errno : Int
ATTR Tree [ goto : Int | | return : Int ]
WRAPPER Tree
SEM Tree | Leaf loc.new = {sizeof "*/ \" \\ @int"}
                lhs.return = @int + @errno + @lhs.goto + int(@loc.new)
""")
        self.output("ag", grammar, "-o", "g.hpp")
        self.output("-std=c++20", "-fsyntax-only", "-w", "-I", ROOT / "include", "g.hpp", program=self.env["CXX"])

    def test_a_path_is_no_command_to_the_compiler(self):
        self.temporary = self.folder / "$(touch made); -o x"
        self.temporary.mkdir()
        self.env["TMPDIR"] = str(self.temporary)
        self.assertEqual(self.output("reduce", self.write("a.trm", "a = b;"), "-e", "a", "--engine", "native"), "b\n")
        self.assertEqual(set(os.listdir(self.folder)), {"a.trm", "cache", "tmp", self.temporary.name})
