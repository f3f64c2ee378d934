"""`pleach lsp` keeps to the protocol: its lifecycle, bad messages, positions, URIs and the client's capabilities."""
import json
import random
import signal

from lsp_client import MODERN, Editor, LspTest, frame, is_empty

MISSPELT = "module a\nstrategies\n  first = id\n  main = frist\n"


class LifecycleTest(LspTest):
    def test_requests_before_initialize_and_after_shutdown(self) -> None:
        editor = Editor(self, "--stdio")
        editor.open("early.str", MISSPELT)
        self.assertEqual(editor.send("shutdown")["error"]["code"], -32002)
        self.assertEqual(editor.send("initialize", 1)["error"]["code"], -32602)
        editor.initialize()
        self.assertEqual(editor.send("initialize", {})["error"]["code"], -32600)
        self.assertEqual(editor.send("textDocument/hover", editor.at("early.str", "^main"))["error"]["code"], -32602)
        self.assertIsNone(editor.request("shutdown"))
        self.assertEqual(editor.send("shutdown")["error"]["code"], -32600)
        editor.notify("exit")
        self.assertEqual(self.finish(editor.process)[0], b"")

    def test_leaving_without_shutdown_is_status_1(self) -> None:
        for says_exit in (True, False):
            editor = Editor(self)
            editor.initialize()
            if says_exit:
                editor.notify("exit")
            self.finish(editor.process, 1)

    def test_a_signal_ends_it(self) -> None:
        editor = Editor(self)
        editor.initialize()
        editor.process.terminate()
        self.assertEqual(editor.process.wait(), -signal.SIGTERM)

    def test_a_missing_grammar_is_refused_at_once(self) -> None:
        self.assertIn("cannot read `No.sdf3`", self.failure(2, "lsp", "--grammar", "No.sdf3"))

    def test_a_waiting_request_can_be_cancelled(self) -> None:
        editor = self.editor()
        editor.open("a.str", MISSPELT)
        hover = {"method": "textDocument/hover", "params": editor.at("a.str", "^first")}
        editor.write(frame({"id": "x", **hover}) + frame({"id": "y", **hover})
                     + frame({"method": "$/cancelRequest", "params": {"id": "x"}}))
        cancelled, answered = editor.response(), editor.response()
        self.assertEqual((cancelled["id"], cancelled["error"]["code"]), ("x", -32800))
        self.assertIn("first", answered["result"]["contents"]["value"])


class BadMessageTest(LspTest):
    def test_each_gets_its_error_and_the_next_is_served(self) -> None:
        editor = self.editor()
        editor.open("a.str", MISSPELT)
        at = editor.at("a.str", "^first")
        deep = b"[" * 200_000 + b"]" * 200_000

        def hover(**params: object) -> bytes:
            return frame({"id": 0, "method": "textDocument/hover", "params": {**at, **params}})

        for sent, code, identity in [
            (b"Content-Type: text\r\n\r\n{}", -32700, None),
            (b"Content-Length: many\r\n\r\n{}", -32700, None),
            (b"Content-Length: -2\r\n\r\n{}", -32700, None),
            (b"Content-Length: 99999999999999999999999\r\n\r\n" + b"x" * 100_000, -32700, None),
            (frame(b""), -32700, None),
            (frame(b'{"id": 0, '), -32700, None),
            (frame(b"\xff\xfe{\0}\0"), -32700, None),
            (frame(b"[" * 200_000), -32700, None),
            (frame(deep), -32600, None),
            (frame(b'{"jsonrpc":"2.0","id":%s,"method":"shutdown"}' % deep), -32600, None),
            (frame(b'{"jsonrpc":"2.0","method":"shutdown","params":%s,"id":0}' % deep), -32600, 0),
            (frame(b'{"id":0,"method":"shutdown"}'), -32600, 0),
            (frame({"id": 0, "method": 7}), -32600, 0),
            (frame({"id": 0, "method": "no/such"}), -32601, 0),
            (frame({"id": 0, "method": "$/noSuch"}), -32601, 0),
            (frame(b'{"jsonrpc":"2.0","id":0,"method":"caf\xe9"}'), -32601, 0),
            (frame({"id": 0, "method": "textDocument/hover"}), -32602, 0),
            (frame({"id": 0, "method": "textDocument/rename", "params": at}), -32602, 0),
            (hover(textDocument=[]), -32602, 0),
            (hover(position={"line": "1", "character": 0}), -32602, 0),
            (hover(position={"line": 0, "character": -1}), -32602, 0),
        ]:
            with self.subTest(sent=sent[:80]):
                editor.write(sent)
                response = editor.response()
                self.assertEqual((response["error"]["code"], response["id"]), (code, identity))
                self.assertIsNotNone(editor.ask("hover", "a.str", "^first"))

    def test_bad_notifications_change_nothing(self) -> None:
        editor = self.editor()
        editor.open("a.str", MISSPELT)
        start, later = {"line": 0, "character": 0}, {"line": 1, "character": 0}
        for changes in (None, [{"text": ""}, {"text": 1}], [{"text": "", "range": {"start": later, "end": start}}]):
            editor.notify("textDocument/didChange",
                          {"textDocument": {"uri": editor.uri("a.str"), "version": 2}, "contentChanges": changes})
        for method in ("textDocument/didOpen", "textDocument/didClose", "$/cancelRequest", "no/such"):
            editor.notify(method, [])
        editor.write(frame({"id": 99, "result": None}))
        self.assertIsNotNone(editor.ask("hover", "a.str", "^first"))
        self.assertEqual(editor.marks("a.str")[0], ("undeclared", "frist"))

    def test_other_headers_and_a_message_in_single_bytes(self) -> None:
        editor = self.editor()
        body = b'{"jsonrpc":"2.0","id":"\xc3\xa9","method":"x"}'
        for byte in b"content-length:%d\r\nContent-Type: a/b; charset=utf-8\r\n\r\n%s" % (len(body), body):
            editor.write(bytes([byte]))
        self.assertEqual(editor.response()["id"], "é")

    def test_a_text_that_is_not_unicode_stays_in_step(self) -> None:
        editor = self.editor()
        editor.open("surrogate.str", "module surrogate strategies main = /* \ud800 */ nothing")
        self.assertEqual(editor.marks("surrogate.str"), [("undeclared", "nothing")])

        uri, text = editor.uri("latin.str"), "module latin strategies main = /* café */ nothing"
        editor.texts[uri], editor.versions[uri] = text, 1
        message = {"jsonrpc": "2.0", "method": "textDocument/didOpen",
                   "params": {"textDocument": {"uri": uri, "languageId": "stratego", "version": 1, "text": text}}}
        editor.write(frame(json.dumps(message, ensure_ascii=False).encode("latin-1")))
        self.assertEqual(editor.marks("latin.str"), [("undeclared", "nothing")])


class DocumentTest(LspTest):
    def test_columns_and_line_ends(self) -> None:
        for offered, chosen in ([], "utf-16"), (["utf-32", "utf-16"], "utf-16"), (["utf-16", "utf-8"], "utf-8"):
            editor = self.editor(capabilities={"general": {"positionEncodings": offered}})
            self.assertEqual(editor.encoding, chosen)
            for number, (mark, end) in enumerate([("", "\n"), ("", "\r\n"), ("", "\r"), ("\ufeff", " "), ("", " ")]):
                with self.subTest(encoding=chosen, mark=mark, end=end):
                    name = f"m{number}.str"
                    editor.open(name, f'{mark}module m{end}strategies{end}\tf = id{end}main = !"é😀€"; gg; f{end}')
                    self.assertEqual(editor.marks(name), [("undeclared", "gg")])
                    self.assertEqual(editor.covered(name, editor.ask("hover", name, "gg; ^f")["range"]), "f")
                    editor.replace(name, "gg", '!"😀"; hh')
                    self.assertEqual(editor.marks(name), [("undeclared", "hh")])

    def test_positions_past_an_end_count_as_that_end(self) -> None:
        editor = self.editor()
        editor.open("a.trm", "f(X) = g(X\r\n")
        far, farther = {"line": 0, "character": 99}, {"line": 99, "character": 0}
        editor.notify("textDocument/didChange", {
            "textDocument": {"uri": editor.uri("a.trm"), "version": 2},
            "contentChanges": [{"range": {"start": far, "end": far}, "text": ");"},
                               {"range": {"start": farther, "end": farther}, "text": "h(X) = Y;"}]})
        editor.texts[editor.uri("a.trm")], editor.versions[editor.uri("a.trm")] = "f(X) = g(X);\r\nh(X) = Y;", 2
        self.assertEqual(editor.marks("a.trm"), [("unbound-variable", "Y")])

    def test_versions_that_are_typed_past_are_skipped(self) -> None:
        editor = self.editor()
        editor.open("a.trm", "f(X) = Y;")
        editor.diagnostics("a.trm")
        editor.write(b"".join(editor.change("a.trm", "Y", "YY") for _ in range(10)))
        self.assertEqual(editor.marks("a.trm"), [("unbound-variable", "Y" * 11)])
        self.assertEqual([each["version"] for each in editor.params_of("textDocument/publishDiagnostics")], [1, 11])
        editor.close("a.trm")
        editor.diagnostics("a.trm", is_empty)

    def test_uris(self) -> None:
        self.write("a b/é#%/lib.str", "module lib strategies f = id")
        editor = self.editor()
        uri = editor.uri("a b/é#%/main.str").replace("%C3%A9", "%c3%a9").replace("file://", "file://localhost")
        editor.open(uri, "module main imports ./lib strategies main = f")
        self.assertEqual(editor.marks(uri), [])
        self.assertEqual(editor.ask("definition", uri, "= ^f")[0]["uri"], editor.uri("a b/é#%/lib.str"))

    def test_an_untitled_document_has_the_language_that_the_editor_says(self) -> None:
        self.write("own.str", "module own strategies first = id")
        editor = self.editor()
        editor.open("untitled:One", "module one imports own strategies main = first; second", "stratego")
        editor.open("untitled:Two", "f(X) = Y;", "tram")
        editor.open("untitled:Three", "f(X) = Y;", "plaintext")
        self.assertEqual(editor.marks("untitled:One"), [("undeclared", "second")])
        self.assertEqual(editor.marks("untitled:Two"), [("unbound-variable", "Y")])
        self.assertEqual(editor.marks("untitled:Three"), [])
        self.assertIsNone(editor.ask("hover", "untitled:Three", "^f"))
        self.assertEqual(editor.ask("definition", "untitled:Two", "^X")[0]["uri"], "untitled:Two")

    def test_half_typed_files(self) -> None:
        samples = {
            "a.str": 'module a signature constructors F : A -> A rules R: F(x) -> y where y := <R> $[é[x]] main = R',
            "A.sdf3": "module A context-free syntax E.P = <<E> + <l:E>> {left} context-free priorities E.P > E.P",
            "a.trm": "f(s(X), 'c') = g(X, #1);",
            "a.rec": "REC-SPEC A\nSORTS N\nCONS z : -> N\nOPNS f : N -> N\nVARS X : N\nRULES f(X) -> z\nEND-SPEC",
            "a.ari": "(format TRS) (fun f 1) (rule (f x) x)",
            "a.ag": "DATA T | L v : {int}\nATTR T [ | | s : {int} ]\nSEM T | L lhs.s = @v + 1",
        }
        editor = self.editor()
        choose = random.Random(1)
        for name, text in samples.items():
            for end in choose.sample(range(len(text)), 4):
                editor.open(name, text[:end])
                at = {"textDocument": {"uri": editor.uri(name)}, "position": editor.position(text, end)}
                for each in editor.diagnostics(name):
                    editor.covered(name, each["range"])
                for feature in ("completion", "hover", "documentSymbol"):
                    editor.request(f"textDocument/{feature}", at)
                renamed = editor.send("textDocument/rename", {**at, "newName": "q"})
                self.assertIn(renamed.get("error", {}).get("code"), (None, -32803))
                editor.close(name)
                editor.diagnostics(name, is_empty)


class CapabilityTest(LspTest):
    def test_a_client_that_supports_little(self) -> None:
        editor = Editor(self)
        offered = editor.initialize({"workspace": {"applyEdit": True}})
        self.assertEqual((offered["renameProvider"], offered["codeActionProvider"]), (True, True))
        editor.open("a.str", MISSPELT)
        self.assertEqual(editor.ask("hover", "a.str", "^first")["contents"]["kind"], "plaintext")
        symbols = editor.request("textDocument/documentSymbol", editor.at("a.str", "^module"))
        self.assertEqual([editor.place(each["location"]) for each in symbols],
                         ["a.str:3 first = id", "a.str:4 main = frist"])

        (command,) = editor.actions("a.str", "fr^ist")
        self.assertEqual([command["command"]], offered["executeCommandProvider"]["commands"])
        editor.request("workspace/executeCommand", command)
        (applied,) = editor.params_of("workspace/applyEdit")
        self.assertEqual(list(applied["edit"]), ["changes"])
        self.assertEqual(editor.results(applied["edit"]), {"a.str": MISSPELT.replace("frist", "first")})

    def test_related_places(self) -> None:
        text = "(format TRS)\n(fun f 1)\n(fun f 2)\n"
        modern, plain = self.editor(), self.editor(capabilities={})
        for editor in modern, plain:
            editor.open("a.ari", text)
        (related,) = modern.diagnostics("a.ari")[0]["relatedInformation"]
        self.assertEqual(related["location"]["range"]["start"]["line"], 1)
        self.assertNotIn("relatedInformation", plain.diagnostics("a.ari")[0])
        self.assertRegex(plain.diagnostics("a.ari")[0]["message"], rf"\nnote: {related['message']}, at .*a\.ari:2:")

    def test_files_are_watched_if_the_client_can(self) -> None:
        for can_watch in (True, False):
            editor = self.editor(
                capabilities={**MODERN, "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": can_watch}}})
            editor.send("any/request")
            self.assertEqual(len(editor.params_of("client/registerCapability")), can_watch)
