"""Valid code that the grammars misread: `search` must follow the language's own parser, or else report the file."""
import json
import string

import test_reports

# The extension, the text, a pattern, and its matches.
PARSED_CORRECTLY = [
    ("py", "a,\nb = c\n", "$x = $y", ["b = c"]),
    ("py", "a += b, f(c)\n[d, e]\n", "$x += $y", ["a += b, f(c)"]),
    ("py", "print >> a in b\n", "$x >> $y", ["print >> a"]),
    ("ts", "x++\n  < a > (b)\n", "$x < $y", ["x++\n  < a"]),
    ("ts", "f(a as number.p);\n", "$x as $t", ["a as number.p"]),
    ("ts", 'f(import("m")as A);\n', "$x as $t", ['import("m")as A']),
    ("ts", "f(a as keyof readonly A[]);\n", "$x as $t", ["a as keyof readonly A[]"]),
    ("ts", "f(a as `p${() => A}`);\n", "$x as $t", ["a as `p${() => A}`"]),
    ("ts", "f(a as B<<T>() => T>);\n", "$x as $t", ["a as B<<T>() => T>"]),
    ("ts", "f(a ?? b as B<<T>() => T>);\n", "$x as $t", ["b as B<<T>() => T>"]),
    ("ts", "function* f() { x = yield satisfies [A]; }\n", "yield $x", ["yield satisfies [A]"]),
    ("tsx", "export default function () {}\n<p>\n  {a}\n  {b}\n</p>\n", "<p>$x...</p>", ["<p>\n  {a}\n  {b}\n</p>"]),
    ("js", "for // all\n  await (x of f(a)) g(b);\n", "f($x)", ["f(a)"]),
    ("go", "func f() {\n\tc[c] // Note.\n\t(a)\n\tg(b)\n}\n", "$f($x)", ["g(b)"]),
    ("go", "func f() {\n\tif a != io.EOF {\n\t\tg()\n\t}\n\t{\n\t\th()\n\t}\n}\n", "$x != $y", ["a != io.EOF"]),
    ("go", "func f() {\n\tfor ; ; i += k.Step { g() }\n\t{\n\t}\n}\n", "$x += $y", ["i += k.Step"]),
    ("go", "func f() {\n\tif a == g(k.T{}) {\n\t}\n\t{\n\t}\n}\n", "g($x)", ["g(k.T{})"]),
    ("cpp", "#if __has_cpp_attribute(clang::fallthrough)\n#\n#  // None.\nint a = g(1);\n#endif\n", "g($x)", ["g(1)"]),
    ("rs", "fn f() { let x = break 'l .. &c; }\n", "&$x", ["&c"]),
    ("c", "void f(int c, int n) { __extension__ c * n; }\n", "__extension__ $x", ["__extension__ c"]),
    ("c", "void f(int n) { switch (n) {\n  CASES(X)\n  default: g(1);\n} }\n", "g($x)", ["g(1)"]),
    ("cpp", "void f(int b) { int(g(b)); }\n", "g($x)", ["g(b)"]),
    ("cpp", "bool b = (a) and (g)(c);\n", "$x and $y", ["(a) and (g)(c)"]),
]

# The extension, the text, and a pattern that matches only the wrong parse.
REPORTED = [
    ("ts", "x = new new c()(b).p();\n", "$f($a)"),
    ("ts", 'd<import("\n!))\x02!").d>', "$x > $y"),
    ("ts", "a.b<T>`c`;{", "{ $k: $v }"),
    ("ts", "export default function () {}!(a);\n", "$f($a)"),
    ("js", "x = () => a ? b : <A />/*\n*/`q`;\n", "$a ? $b : $c"),
    ("go", "func f() {\n\tswitch a + k.Mode {\n\t}\n\t{\n\t}\n}\n", "$x + $y"),
    ("rs", "fn f() { a | .. as u8 }\n", "$x as u8"),
    ("c", "typedef int T; int f(int *p) { return (T) ++*p; }\n", "$x++"),
    ("c", "void f(int a) { EACH(a) while (a) { g(); } }\n", "while ($c) $s"),
    ("cpp", "auto x = new (b) T*-a;\n", "$x * $y"),
    ("cpp", "int x = a ? throw (b).c : d;\n", "$x.c"),
]


class ReadingTest(test_reports.EngineTest):
    def search(self, extension, text, pattern, status):
        self.write("a." + extension, text)
        found, said = self.on_both("search", pattern, "a." + extension, "--json", status=status)
        return [line["text"] for line in map(json.loads, found.splitlines()) if "text" in line], said

    def test_the_true_reading_is_found(self):
        for extension, text, pattern, matches in PARSED_CORRECTLY:
            with self.subTest(text):
                found, said = self.search(extension, text, pattern, 0)
                self.assertEqual(found, matches)
                self.assertNotIn("syntax error", said)

    def test_what_cannot_be_read_is_named(self):
        for extension, text, pattern in REPORTED:
            with self.subTest(text):
                found, said = self.search(extension, text, pattern, 1)
                self.assertEqual(found, [])
                self.assertIn("syntax error at a.", said)

    def test_a_file_of_one_or_two_signs(self):
        signs = string.punctuation
        texts = [*signs, *(first + second for first in "<>(){}#@" for second in signs)]
        for extension in "c cpp go java js json py rs ts tsx".split():
            for number, text in enumerate(texts):
                self.write(f"{extension}/{number}.{extension}", text)
            with self.subTest(extension):
                said = self.on_both("search", "$x", extension)[1]
                self.assertIn(f"of {len(texts)} files", said)
                self.assertIn("with syntax errors", said)
