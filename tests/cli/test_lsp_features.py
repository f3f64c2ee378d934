"""What `pleach lsp` knows of programs: their mistakes across files, their names, and safe renaming."""
import shutil

from lsp_client import Editor, LspTest, is_empty, path_of
from support import ROOT

MAIN = """module main
imports libstratego-lib ast passes/simplify
strategies
  main = bottomup(try(Simplify))
"""
AST = """module ast
signature
  sorts Exp
  constructors
    Zero : Exp
    Plus : Exp * Exp -> Exp
"""
# It relies on the imports of `main`.
SIMPLIFY = """module passes/simplify
rules
  /** Drops a `Zero`. */
  Simplify: Plus(Zero(), right) -> right
  Simplify: Plus(left, right) -> left where <is-zero> right

  is-zero = ?Zero()
"""
OTHER = """module other
imports ast
strategies
  main = Simplify <+ spare
imports passes/simplify
strategies
  spare = id
"""
BASE = "REC-SPEC Base\nSORTS\n  Nat\nCONS\n  zero : -> Nat\nOPNS\nVARS\nRULES\nEND-SPEC\n"
TOP = "REC-SPEC Top : Base\nSORTS\nCONS\nOPNS\n  f : Nat -> Nat\nVARS\n  N : Nat\nRULES\n  f(N) -> zero\nEND-SPEC\n"


class ProgramTest(LspTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in {"main.str": MAIN, "ast.str": AST, "passes/simplify.str": SIMPLIFY}.items():
            self.write(name, text)

    def opened(self, *names: str) -> Editor:
        editor = self.editor()
        for name in names:
            editor.open(name)
        return editor


class DiagnosticTest(ProgramTest):
    def test_a_module_is_checked_through_its_importer(self) -> None:
        name = "passes/simplify.str"
        editor = self.opened(name)
        self.assertEqual(editor.marks(name), [])
        editor.replace(name, "<is-zero>", "<is-zreo>")
        (found,) = [each for each in editor.diagnostics(name) if each["severity"] == 1]
        self.assertIn("\nhelp: did you mean `is-zero`?", found["message"])
        (fix,) = editor.actions(name, "is-z^reo")
        self.assertEqual((fix["kind"], fix["diagnostics"]), ("quickfix", [found]))
        self.assertEqual(editor.results(fix["edit"]), {"simplify.str": SIMPLIFY})
        self.assertEqual(editor.actions(name, "^module"), [])
        self.assertEqual(editor.actions(name, "is-z^reo", only=["refactor"]), [])

    def test_a_module_that_loses_its_importer_stands_alone(self) -> None:
        editor = self.opened("passes/simplify.str", "main.str")
        self.assertEqual(editor.marks("passes/simplify.str"), [])
        editor.replace("main.str", " passes/simplify", "")
        self.assertIn(("undeclared", "Plus"), editor.marks("passes/simplify.str", bool))
        editor.close("main.str")
        editor.diagnostics("passes/simplify.str", is_empty)

    def test_an_edit_of_an_import_reaches_the_files_that_use_it(self) -> None:
        editor = self.opened("passes/simplify.str", "ast.str")
        editor.replace("ast.str", "Zero", "Nought")
        self.assertIn(("undeclared", "Zero"), editor.marks("passes/simplify.str", bool))
        editor.close("ast.str")
        editor.diagnostics("passes/simplify.str", is_empty)

    def test_an_error_in_a_file_that_is_not_open(self) -> None:
        editor = self.opened("main.str")
        self.assertEqual(editor.marks("main.str"), [])
        path = self.write("passes/simplify.str", "\ufeff" + SIMPLIFY.replace("\nrules", " imports nowhere rules"))
        editor.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": path.as_uri(), "type": 2}]})
        self.assertEqual(editor.marks("passes/simplify.str"), [("missing-import", "nowhere")])
        self.assertEqual(editor.marks("main.str"), [("missing-import", "passes/simplify")])

        path = self.write("nowhere.str", "module nowhere")
        editor.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": path.as_uri(), "type": 1}]})
        editor.diagnostics("passes/simplify.str", is_empty)
        self.assertEqual(editor.marks("main.str"), [])

    def test_many_errors_elsewhere_do_not_hide_those_of_the_open_file(self) -> None:
        self.write("main.str", MAIN + "".join(f"    ; unknown{number}\n" for number in range(60)))
        editor = self.editor()
        editor.open("passes/simplify.str", SIMPLIFY.replace("?Zero()", "nothing"))
        self.assertIn(("undeclared", "nothing"), editor.marks("passes/simplify.str"))

    def test_include_folders_and_no_root(self) -> None:
        self.write("vendor/extra.str", "module extra strategies more = id")
        self.write("main.str", MAIN.replace("ast", "ast extra"))
        editor = self.editor("-I", "vendor", has_root=False)
        editor.open("ast.str", AST + "strategies\n  f = more; less")
        self.assertEqual([text for code, text in editor.marks("ast.str") if code == "undeclared"], ["less"])
        refused = editor.send("textDocument/rename", {**editor.at("ast.str", "^more"), "newName": "most"})
        self.assertIn("is outside the workspace", refused["error"]["message"])

    def test_a_spoofax_project_needs_no_flags(self) -> None:
        self.write("lang/metaborg.yaml", "")
        self.write("lang/syntax/L.sdf3", "module L\ncontext-free start-symbols E\ncontext-free syntax\n  E.One = <1>\n")
        self.write("lang/trans/l.str", "module l imports signatures/- eval/run strategies helper = id")
        self.write("lang/eval/run.str", "module eval/run strategies run = ?One(); helper")
        editor = self.opened("lang/eval/run.str", "lang/syntax/L.sdf3")
        self.assertEqual(editor.marks("lang/eval/run.str"), [])
        (found,) = editor.ask("definition", "lang/eval/run.str", "^One")
        self.assertEqual(editor.place(found), "L.sdf3:4 One")
        uses = editor.ask("references", "lang/syntax/L.sdf3", "^One", context={"includeDeclaration": False})
        self.assertEqual([editor.place(each) for each in uses], ["run.str:1 One"])
        refused = editor.send("textDocument/rename", {**editor.at("lang/syntax/L.sdf3", "^One"), "newName": "Two"})
        self.assertIn("l.str", refused["error"]["message"])
        editor.replace("lang/syntax/L.sdf3", "One", "Two")
        self.assertEqual(editor.marks("lang/eval/run.str", bool), [("undeclared", "One")])


class NameTest(ProgramTest):
    def test_definition_references_and_hover(self) -> None:
        self.write("other.str", OTHER)
        editor = self.opened("main.str")
        definitions = ["simplify.str:4 Simplify", "simplify.str:5 Simplify"]
        self.assertEqual(list(map(editor.place, editor.ask("definition", "main.str", "Simplify^"))), definitions)
        for declarations in ([], definitions):
            found = editor.ask("references", "main.str", "^Simplify",
                               context={"includeDeclaration": bool(declarations)})
            self.assertEqual([editor.place(each) for each in found],
                             ["main.str:4 Simplify", "other.str:4 Simplify", *declarations])
        self.assertRegex(editor.ask("hover", "main.str", "^Simplify")["contents"]["value"],
                         r"^```stratego\nSimplify.*\n```\n\nDrops a `Zero`\.$")
        self.assertIsNone(editor.ask("definition", "main.str", "^strategies"))

    def test_highlights_tell_variables_apart(self) -> None:
        editor = self.opened("passes/simplify.str")
        found = editor.ask("documentHighlight", "passes/simplify.str", "-> ^right")
        self.assertEqual([each["range"]["start"]["line"] for each in found], [3, 3])

    def test_the_library(self) -> None:
        editor = self.opened("main.str")
        uri = editor.ask("definition", "main.str", "^bottomup")[0]["uri"]
        copy = path_of(uri)
        self.assertEqual(copy.stat().st_mode & 0o222, 0)
        self.assertEqual(copy.read_text(), ROOT.joinpath("lib", *copy.relative_to(self.cache).parts[2:]).read_text())
        editor.open(uri)
        self.assertEqual(editor.marks(uri), [])
        self.assertEqual({each["uri"] for each in editor.ask("definition", uri, "all(^bottomup(s))")}, {uri})
        refused = editor.send("textDocument/prepareRename", editor.at("main.str", "^try"))
        self.assertIn("library", refused["error"]["message"])

    def test_completion(self) -> None:
        name = "passes/simplify.str"
        editor = self.opened(name)

        def offered(marked: str) -> list[str]:
            items = editor.ask("completion", name, marked)["items"]
            return [each["label"] for each in sorted(items, key=lambda each: each["sortText"])]

        self.assertEqual(offered("<is-zero> ^")[:2], ["left", "right"])
        self.assertNotIn("left", offered("right) -> ^right"))
        self.assertLessEqual({"Plus", "Simplify", "topdown", "where"}, set(offered("is-zero = ^")))
        item = next(each for each in editor.ask("completion", name, "<is-z^")["items"] if each["label"] == "is-zero")
        self.assertEqual(editor.covered(name, item["textEdit"]["range"]), "is-z")

        for unfinished in ("Swap: Plus(augend, addend) -> Plus(ad", "Swap(|addend): Plus(augend, [ad"):
            editor.replace(name, editor.text(name), f"{SIMPLIFY}  {unfinished}")
            self.assertEqual(offered(f"{unfinished}^")[:2], ["addend", "augend"])

    def test_outline(self) -> None:
        editor = self.editor()
        editor.open("a.str", "module a\nstrategies\n  main = let inner = ?x in inner end\nrules\n  R: x -> x\n")
        outer, rule = editor.request("textDocument/documentSymbol", editor.at("a.str", "^module"))
        self.assertEqual([each["name"] for each in (outer, *outer["children"], rule)], ["main", "inner", "R"])
        self.assertEqual([editor.covered("a.str", rule[key]) for key in ("range", "selectionRange")],
                         ["R: x -> x", "R"])


class RenameTest(ProgramTest):
    def refusal(self, editor: Editor, name: str, marked: str, new: str) -> str:
        error = editor.send("textDocument/rename", {**editor.at(name, marked), "newName": new})["error"]
        self.assertEqual(error["code"], -32803)
        return str(error["message"])

    def test_it_reaches_every_importer(self) -> None:
        editor = self.opened("main.str")
        editor.diagnostics("main.str")
        other = OTHER.replace("\n", "\r\n")
        self.write("other.str", other)  # The server is not told of this.
        self.write("unrelated.str", "module unrelated rules Simplify: x -> x")
        self.assertEqual(editor.ask("prepareRename", "main.str", "Simp^lify")["placeholder"], "Simplify")
        self.assertEqual(editor.results(editor.ask("rename", "main.str", "^Simplify", newName="Tidy")),
                         {name: text.replace("Simplify", "Tidy")
                          for name, text in {"main.str": MAIN, "other.str": other, "simplify.str": SIMPLIFY}.items()})

    def test_a_variable(self) -> None:
        editor = self.opened("passes/simplify.str")
        self.assertEqual(editor.results(editor.ask("rename", "passes/simplify.str", "-> ^right", newName="left")),
                         {"simplify.str": SIMPLIFY.replace("right) -> right", "left) -> left")})

    def test_refusals(self) -> None:
        self.write("other.str", OTHER)
        name = "passes/simplify.str"
        editor = self.opened(name)
        for marked, new, reason in [
            ("(^left", "right", "would clash with the `right` at .*simplify.str:5"),
            ("(^left", "Zero", "`Zero`"),
            ("<^is-zero", "spare", "would clash with the `spare` at .*other.str"),
            ("<^is-zero", "is-list", "`is-list`"),
            ("<^is-zero", "where", "not a valid name"),
            ("<^is-zero", "a;b", "not a valid name"),
            ("<^is-zero", "a/**/", "not a valid name"),
            ("<^is-zero", "", "not a valid name"),
            ("^rules", "x", "no name here"),
        ]:
            with self.subTest(new=new):
                self.assertRegex(self.refusal(editor, name, marked, new), reason)

    def test_a_use_may_hide_behind_a_syntax_error(self) -> None:
        self.write("other.str", OTHER + "  broken = ) is-zero (")
        editor = self.opened("passes/simplify.str")
        self.assertIn("syntax error", self.refusal(editor, "passes/simplify.str", "<^is-zero", "is-nought"))

    def test_an_importer_that_cannot_be_read(self) -> None:
        self.write("other.str", OTHER.replace("ast", "ast signatures/G-sig") + "  more = is-zero")
        self.write("G.sdf3", "module G context-free syntax )")
        editor = self.opened("passes/simplify.str")
        self.assertIn("other.str", self.refusal(editor, "passes/simplify.str", "<^is-zero", "is-nought"))

    def test_an_importer_that_lacks_an_include_folder(self) -> None:
        self.write("tool/other.str", OTHER)
        editor = self.opened("main.str")
        self.assertIn("tool/other.str", self.refusal(editor, "main.str", "^Simplify", "Tidy"))
        editor = self.editor("-I", ".")
        editor.open("main.str")
        self.assertIn("other.str", editor.results(editor.ask("rename", "main.str", "^Simplify", newName="Tidy")))

    def test_the_other_languages(self) -> None:
        lexical = "module Lex\nlexical sorts Id\nlexical syntax\n  Id = [a-z]\n"
        grammar = "module G\nimports Lex\ncontext-free start-symbols Exp\ncontext-free syntax\n  Exp.Var = Id\n"
        editor = self.editor()
        for files, marked, new, taken in [
            ({"Lex.sdf3": lexical, "G.sdf3": grammar}, "Id", "Name", "Exp"),
            ({"base.rec": BASE, "top.rec": TOP}, "zero", "nought", "f"),
            ({"a.trm": "double(X) = pair(X, X);\nf(X) = double(X);"}, "double", "twice", "f"),
            ({"a.ari": "(format TRS)\n(fun half 1)\n(rule (half x) x)"}, "half", "halve", "x"),
            ({"tree.ag": "DATA Tree | Leaf value : {int} other : {int}\n",
              "sum.ag": 'INCLUDE "tree"\nATTR Tree [ | | s : {int} ]\nSEM Tree | Leaf lhs.s = @value\n'},
             "value", "amount", "other"),
        ]:
            name = next(iter(files))
            with self.subTest(name=name):
                for each, text in files.items():
                    self.write(each, text)
                editor.open(name)
                self.assertEqual([each for each in editor.diagnostics(name) if each["severity"] == 1], [])
                self.assertEqual(editor.results(editor.ask("rename", name, f"^{marked}", newName=new)),
                                 {each: text.replace(marked, new) for each, text in files.items()})
                self.assertIn(f"`{taken}`", self.refusal(editor, name, f"^{marked}", taken))


class GrammarTest(LspTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copy(ROOT / "examples" / "syntax" / "Calc.sdf3", self.folder)

    def test_syntax_errors_and_formatting(self) -> None:
        editor = self.editor("--grammar", "Calc.sdf3")
        document = {"textDocument": {"uri": editor.uri("a.calc")}, "options": {"tabSize": 2, "insertSpaces": True}}
        editor.open("a.calc", "# é😀\r\nlet x  =  1+*2;\r\n")
        self.assertEqual(editor.marks("a.calc"), [("syntax", "*")])
        self.assertEqual(editor.send("textDocument/formatting", document)["error"]["code"], -32803)
        editor.replace("a.calc", "*", "")
        self.assertEqual(editor.marks("a.calc"), [])
        formatted = editor.edited("a.calc", editor.request("textDocument/formatting", document))
        self.assertEqual(formatted, "# é😀\r\nlet x = 1 + 2;\r\n")
        editor.replace("a.calc", editor.text("a.calc"), formatted)
        self.assertEqual(editor.request("textDocument/formatting", document), [])

    def test_texts_and_programs_follow_the_grammar(self) -> None:
        editor = self.editor("--grammar", "Calc.sdf3")
        editor.open("a.calc", "let x = 1 + 2;")
        editor.open("a.str", "module a rules main: |[ $a + $b ]| -> |[ $b + $a ]|")
        editor.open("Calc.sdf3")
        self.assertEqual(editor.marks("a.calc") + editor.marks("a.str"), [])
        editor.replace("Calc.sdf3", "> + <", "> plus <")
        self.assertEqual(editor.marks("a.calc", bool), [("syntax", "+")])
        self.assertEqual(editor.marks("a.str", bool)[0], ("syntax", "+"))
        editor.replace("Calc.sdf3", "module", "modul")
        editor.diagnostics("a.calc", lambda found: "an error in the grammar" in found[0]["message"])
