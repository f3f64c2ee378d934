"""A site that cannot be rewritten correctly stays as it is and is reported. The rest of its file is rewritten."""
import json

import test_reports
from support import ENGINES


class LeftSiteTest(test_reports.EngineTest):
    def check(self, name, pattern, replacement, before, after, *causes):
        """Checks that `before` becomes `after`. `causes` has a line number and a message part for each site left."""
        for engine in ENGINES:
            path = self.write(name, before)
            lines = self.pleach("rewrite", "-p", pattern, "-r", replacement, name, "--write", "--json",
                                "--engine", engine, status=2 if causes else 0)[0]
            self.assertEqual(path.read_text(), after)
            left = [line for line in map(json.loads, lines.splitlines()) if "left" in line]
            self.assertEqual([line["start"]["line"] for line in left], [number for number, _ in causes])
            for line, (_, cause) in zip(left, causes):
                self.assertIn(cause, line["left"])

    def test_a_capture_that_is_not_an_expression(self):
        self.check("a.py", "len($x)", "$x.size", "len(a)\nlen(*b)\nlen(obj=c)\n", "a.size\nlen(*b)\nlen(obj=c)\n",
                   (2, "list splat"), (3, "keyword argument"))
        self.check("a.js", "len($x)", "$x.size", "len(...a);\nlen(b);\n", "len(...a);\nb.size;\n", (1, "spread"))
        self.check("a.go", "len($x)", "$x.Size", "package p\nvar a = len(b...)\nvar c = len(d)\n",
                   "package p\nvar a = len(b...)\nvar c = d.Size\n", (2, "variadic"))
        self.check("a.c", "int $x;", "use($x);", "void f() {\nint a = 1;\nint b;\n}\n",
                   "void f() {\nint a = 1;\nuse(b);\n}\n", (2, "declarator"))

    def test_what_the_typescript_compiler_misreads(self):
        for pattern, replacement, line, cause in [
                ("id($x)", "$x", "class A { [id(async x => a)]() {} }", "index signature"),
                ("if (c) { $s... }", "$s...", "while (a) if (c) { using r = b; }", "needs a block"),
                ("Id<$t>", "$t", "x = (y): Id<A | (B)> => a;", "return type"),
                ("wait($x)", "await $x", "wait(/=/);", "`await`"),
                ("id($x)", "$x", "x = a << ([id(b), c<A>]);", "`<<`")]:
            with self.subTest(line):
                self.check("a.ts", pattern, replacement, line + "\n", line + "\n", (1, cause))

    def test_a_key_that_the_typescript_compiler_misreads_in_javascript(self):
        line = "class A { [id(async x => a)]() {} }\n"
        self.check("a.js", "id($x)", "$x", line, line, (1, "index signature"))

    def test_a_method_is_not_a_value(self):
        self.check("a.rs", "$f($x)", "apply($f, $x)", "fn f() {\na.b(1);\nc(2);\n}\n",
                   "fn f() {\na.b(1);\napply(c, 2);\n}\n", (2, "method"))

    def test_what_an_old_python_refuses_in_an_f_string(self):
        self.check("a.py", "lines($x)", r'"\n".join($x)', 'f"{lines(a)}"\nlines(b)\n', 'f"{lines(a)}"\n"\\n".join(b)\n',
                   (1, "before Python 3.12"))

    def test_what_the_grammar_takes_and_the_language_refuses(self):
        self.check("a.py", "f($a, $b)", "g($b, $a)", "f(1, k=2)\nf(1, 2)\n", "f(1, k=2)\ng(2, 1)\n", (1, "positional"))
        self.check("A.java", "id($x)", "$x", "class A { void f() {\nid(1);\nid(g());\n} }\n",
                   "class A { void f() {\nid(1);\ng();\n} }\n", (2, "can be a statement"))

    def test_a_deleted_operand(self):
        self.check("a.py", "print($x)", "", "print(1)\nx = print(2)\n", "x = print(2)\n", (2, "put nothing where"))

    def test_an_error_ends_with_its_python_statement(self):
        self.check("a.py", "$x == 0", "not $x", "x = a == 0\ndef f(:\n  pass\ny = b == 0 ?\n",
                   "x = not a\ndef f(:\n  pass\ny = b == 0 ?\n", (4, "did not parse"))

    def test_a_python_condition_ends_at_its_colon(self):
        for head in ("if {}:  # idle\n", "while {} and c:\n", "if b:\n  pass\nelif {}:\n"):
            self.check("a.py", "$x == 0", "not $x", head.format("a == 0"), head.format("not a"))

    def test_an_operator_that_crosses_a_conditional(self):
        text = "int a = b - c;\nint d = e - g\n#if X\n  * f\n#endif\n  ;\n"
        self.check("a.c", "$x - $y", "sub($x, $y)", text, text.replace("b - c", "sub(b, c)"), (2, "`#if`"))

    def test_a_body_that_may_follow_a_heading(self):
        text = "void f() {\n  if (a)\n#if X\n    step(1);\n#endif\n  ;\n  g();\n  step(3);\n}\n"
        self.check("a.c", "step($x);", "check(); add($x);", text, text.replace("step(3);", "check(); add(3);"),
                   (4, "`#if`"))

    def test_every_branch_of_a_conditional_that_cuts_a_statement(self):
        text = ("void f() {\n#if X\n  if (old(1)) {\n#elif Y\n  while (old(2)) {\n#else\n  old(3); {\n#endif\n"
                "    old(4);\n  }\n  g(\n#if X\n    old(5)\n#endif\n  );\n#if 0\n  it's { old(6)\n#endif\n}\n")
        self.check("a.c", "old($x)", "fresh($x)", text, text.replace("old", "fresh", 4), (13, "`#if`"))

    def test_a_statement_that_holds_half_of_a_conditional(self):
        text = "void f() {\n#if X\n  if (a) {\n#endif\n    g();\n#if X\n  }\n#endif\n  if (b) { h(); }\n}\n"
        self.check("a.c", "if ($c) { $s... }", "$s...", text, text.replace("if (b) { h(); }", "h();"), (3, "`#if`"))

    def test_only_a_macro_takes_a_type(self):
        text = "int a = sizeof(struct s);\nint b = sizeof(c);\n"
        self.check("a.c", "sizeof($x)", "size($x)", text, text.replace("sizeof(c)", "size(c)"), (1, "type"))

    def test_a_term_with_no_text_is_blamed_on_its_own_site(self):
        self.write("a.str", "module a imports libstratego-lib strategies main = bottomup(try(R))\n"
                   "rules R: |[ a($x) ]| -> |[ b($x) ]|\n  R: |[ c() ]| -> |[ d($y) ]| where !Identifier([]) => y\n")
        self.write("a.py", "a(1)\n" * 300 + "c()\n")
        self.assertIn("1 site left", self.on_both("rewrite", "a.str", "a.py", status=2)[1])

    def test_a_name_that_may_be_a_type(self):
        text = "int a = (Width) - 1;\nint b = c - 1;\n"
        self.check("a.c", "$x - 1", "before($x)", text, text.replace("c - 1", "before(c)"), (1, "is a type"))

    def test_only_the_inner_site_is_left(self):
        self.write("wrap.str", "module wrap imports libstratego-lib strategies main = bottomup(try(is-expression; R))\n"
                   "rules R: |[ $x ]| -> |[ w($x) ]|\n")
        for engine in ENGINES:
            path = self.write("a.rs", "fn f() { g(|| -> u8 { 1 }); }\n")
            said = self.pleach("rewrite", "wrap.str", "a.rs", "--write", "--engine", engine, status=2)[1]
            self.assertEqual(path.read_text(), "fn f() { w(w(g)(w(|| -> u8 { w(1) }))); }\n")
            self.assertIn("1 site left", said)

    def test_a_result_that_is_not_a_file_is_not_written(self):
        self.write("list.str", "module list imports libstratego-lib strategies main = collect(?Identifier(_))\n")
        path = self.write("a.go", "package p\n\nvar a = b\n")
        said = self.on_both("rewrite", "list.str", "a.go", "--write", status=2)[1]
        self.assertIn("in place of the whole file", said)
        self.assertEqual(path.read_text(), "package p\n\nvar a = b\n")

    def test_search_lists_no_operator_whose_operands_are_in_doubt(self):
        self.write("a.c", "int a = b - c;\nint d = e - g\n#if X\n  * f\n#endif\n  ;\n")
        found, said = self.on_both("search", "$x - $y", "a.c")
        self.assertEqual(found, "a.c:1:9: int a = b - c;\n")
        self.assertIn("syntax error at a.c", said)
