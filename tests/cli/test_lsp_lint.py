"""`pleach lsp --rules` shows the findings of lint rules, and offers their fixes."""
from lsp_client import LspTest, is_empty

HEADER = "module checks\nimports libstratego-lib pleach/names\nlanguage python\nrules\n"
NOT_IN = '  @note("write `$x not in $xs`")\n  NotIn: |[ not $x in $xs ]| -> |[ $x not in $xs ]|\n'
EVAL = '  @error("no eval")\n  Eval = ?|[ eval($_) ]|\n'
CODE = 'a = "😀", not x in xs\r\nb = not y in ys\r\neval(a)\r\neval(b)  # pleach-ignore: Eval\r\n'


class LintTest(LspTest):
    def test_findings_and_fixes(self) -> None:
        self.write("rules.str", HEADER + NOT_IN + EVAL)
        editor = self.editor("--rules", "rules.str")
        editor.open("a.py", CODE)
        self.assertEqual(editor.marks("a.py"),
                         [("NotIn", "not x in xs"), ("NotIn", "not y in ys"), ("Eval", "eval(a)")])
        self.assertEqual([(each["severity"], each["message"]) for each in editor.diagnostics("a.py")[1:]],
                         [(3, "write `y not in ys`"), (1, "no eval")])
        first, second = CODE.replace("not x in", "x not in"), CODE.replace("not y in", "y not in")
        both = editor.request("textDocument/codeAction", {
            "textDocument": {"uri": editor.uri("a.py")}, "context": {"diagnostics": []},
            "range": {"start": {"line": 0, "character": 0}, "end": {"line": 3, "character": 0}}})
        self.assertEqual([editor.results(each["edit"]) for each in both], [{"a.py": first}, {"a.py": second}])
        self.assertEqual(editor.actions("a.py", "^eval"), [])
        (fix,) = editor.actions("a.py", "^eval", only=["source.fixAll"])
        self.assertEqual(editor.results(fix["edit"]), {"a.py": first.replace("not y in", "y not in")})

        editor.open("untitled:One", "eval(x)\nif (", "python")
        editor.open("a.go", "eval(x)")
        self.assertEqual(editor.marks("untitled:One"), [("Eval", "eval(x)")])
        self.assertEqual(editor.marks("a.go"), [])

    def test_the_rules_are_compiled_again_when_they_change(self) -> None:
        self.write("lint/rules.str", HEADER + EVAL)
        editor = self.editor("--rules", "lint")
        editor.open("a.py", CODE)
        self.assertEqual(len(editor.diagnostics("a.py")), 1)
        path = self.write("lint/more.str", HEADER + NOT_IN)
        editor.notify("textDocument/didSave", {"textDocument": {"uri": path.as_uri()}})
        editor.diagnostics("a.py", lambda found: len(found) == 3)

        self.write("lint/more.str", HEADER + NOT_IN + "    where nothing")  # The server is not told of this.
        editor.replace("a.py", "a =", "c =")
        self.assertIn("an error in the lint rules", editor.diagnostics("a.py")[0]["message"])
        self.assertEqual(editor.marks("lint/more.str"), [("undeclared", "nothing")])
        path.unlink()
        editor.replace("a.py", "c =", "a =")
        self.assertEqual(len(editor.diagnostics("a.py")), 1)
        editor.diagnostics("lint/more.str", is_empty)

    def test_rules_that_print_read_loop_or_exit(self) -> None:
        self.write("rules.str", HEADER + """
            @error("printed") Print = ?|[ talk() ]|; where(<echo> "hello"; <debug> "there"; not(<fgetc> <stdin-stream>))
            @error("never") Loop = ?|[ loop() ]|; repeat(id)
            @error("never") Exit = ?|[ leave() ]|; <exit> 0""")
        editor = self.editor("--rules", "rules.str", "--timeout", "0.5")
        editor.open("a.py", "loop()")
        self.assertEqual(editor.marks("a.py"), [("time-limit", "")])
        editor.replace("a.py", "loop", "leave")
        self.assertEqual(editor.marks("a.py"), [("failed", "")])
        editor.replace("a.py", "leave", "talk")
        self.assertEqual(editor.marks("a.py"), [("Print", "talk()")])
        self.assertEqual(editor.params_of("window/logMessage")[-1]["message"], "hello\nthere\n")

    def test_a_failing_rule_is_shown_in_the_source_file(self) -> None:
        self.write("rules.str", HEADER + '  @error("never") Broken = ?|[ f() ]|; with(fail)')
        editor = self.editor("--rules", "rules.str")
        editor.open("a.py", "f()")
        (found,) = editor.diagnostics("a.py")
        self.assertEqual(editor.place(found["relatedInformation"][0]["location"])[:11], "rules.str:5")

    def test_a_module_with_gather_is_left_out(self) -> None:
        self.write("rules.str", HEADER + EVAL + "  gather = ![]")
        editor = self.editor("--rules", "rules.str")
        editor.open("a.py", CODE)
        self.assertEqual(editor.marks("a.py"), [])
        self.assertIn("`gather` needs all files", editor.params_of("window/logMessage")[0]["message"])

    def test_a_module_of_rules_is_checked_in_its_language(self) -> None:
        editor = self.editor()
        editor.open("rules.str", HEADER + NOT_IN)
        self.assertEqual(editor.marks("rules.str"), [])
        self.assertEqual(editor.results(editor.ask("rename", "rules.str", "in $^xs ]", newName="items")),
                         {"rules.str": HEADER + NOT_IN.replace("xs", "items")})
        editor.replace("rules.str", "$x not in $xs ]", "$x not in in $xs ]")
        self.assertEqual(editor.marks("rules.str")[0][0], "syntax")
