"""An editor for the tests of `pleach lsp`. It counts columns and applies edits by itself, as the specification says."""
import json
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from support import CliTest

Json = Any

# What a current editor supports.
MODERN: Json = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "completion": {"completionItem": {"documentationFormat": ["markdown"]}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "source"]}}},
        "publishDiagnostics": {"relatedInformation": True},
        "rename": {"prepareSupport": True},
    },
    "workspace": {"workspaceEdit": {"documentChanges": True}},
}


def frame(message: Json) -> bytes:
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


class Editor:
    """A document is named by its path from the test's folder, or by a URI."""

    def __init__(self, test: CliTest, *flags: object) -> None:
        self.test = test
        self.process = test.start("lsp", *flags, stdin=subprocess.PIPE, stderr=None, text=False)
        self.encoding = "utf-16"
        self.texts: dict[str, str] = {}
        self.versions: dict[str, int] = {}
        self.shown: dict[str, Json] = {}  # The latest publishDiagnostics for each URI.
        self.received: list[Json] = []  # All requests and notifications.
        self.requests = 0

    # The protocol.

    def write(self, data: bytes) -> None:
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self) -> Json:
        header = re.fullmatch(rb"Content-Length: (\d+)\r\n", self.process.stdout.readline())
        assert header and self.process.stdout.readline() == b"\r\n", "the server has ended, or broken the protocol"
        message = json.loads(self.process.stdout.read(int(header[1])).decode())
        if "method" in message:
            self.received.append(message)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.shown[message["params"]["uri"]] = message["params"]
        return message

    def response(self) -> Json:
        while "method" in (message := self.read()):
            pass
        return message

    def notify(self, method: str, params: Json = None) -> None:
        self.write(frame({"method": method, "params": params}))

    def send(self, method: str, params: Json = None) -> Json:
        self.requests += 1
        self.write(frame({"id": self.requests, "method": method, "params": params}))
        response = self.response()
        self.test.assertEqual(response["id"], self.requests)
        return response

    def request(self, method: str, params: Json = None) -> Json:
        response = self.send(method, params)
        self.test.assertNotIn("error", response)
        return response["result"]

    def initialize(self, capabilities: Json = MODERN, has_root: bool = True) -> Json:
        root = self.test.folder.as_uri() if has_root else None
        offered = self.request("initialize", {"rootUri": root, "capabilities": capabilities})["capabilities"]
        self.encoding = offered["positionEncoding"]
        self.notify("initialized", {})
        return offered

    def params_of(self, method: str) -> list[Json]:
        return [each["params"] for each in self.received if each["method"] == method]

    # Texts and positions.

    def uri(self, name: str) -> str:
        return name if ":" in name else str((self.test.folder / name).as_uri())

    def text(self, name: str) -> str:
        uri = self.uri(name)
        return self.texts[uri] if uri in self.texts else path_of(uri).read_bytes().decode("utf-8-sig")

    def units(self, text: str) -> int:
        return len(text.encode()) if self.encoding == "utf-8" else len(text.encode("utf-16-le", "surrogatepass")) // 2

    def position(self, text: str, index: int) -> Json:
        lines = re.split("\r\n|\r|\n", text[:index])
        return {"line": len(lines) - 1, "character": self.units(lines[-1])}

    def index(self, text: str, position: Json) -> int:
        start = [0, *(each.end() for each in re.finditer("\r\n|\r|\n", text))][position["line"]]
        return next(at for at in range(start, len(text) + 1) if self.position(text, at) == position)

    def covered(self, name: str, where: Json) -> str:
        """The text in a Range."""
        text = self.text(name)
        return text[self.index(text, where["start"]):self.index(text, where["end"])]

    def place(self, location: Json) -> str:
        """A Location, as `FILE:LINE TEXT`."""
        uri, where = location["uri"], location["range"]
        return f"{path_of(uri).name}:{where['start']['line'] + 1} {self.covered(uri, where)}"

    def at(self, name: str, marked: str) -> Json:
        """The parameters for a cursor at the `^` in `marked`, which is otherwise a part of the text."""
        text = self.text(name)
        index = text.index(marked.replace("^", "")) + marked.index("^")
        return {"textDocument": {"uri": self.uri(name)}, "position": self.position(text, index)}

    def edited(self, name: str, edits: list[Json]) -> str:
        text = self.text(name)
        spans = [(self.index(text, each["range"]["start"]), self.index(text, each["range"]["end"]), each["newText"])
                 for each in edits]
        for start, end, new in sorted(spans, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def results(self, edit: Json) -> dict[str, str]:
        """The texts that a WorkspaceEdit makes, by the names of their files."""
        changes = dict(edit.get("changes", {}))
        for each in edit.get("documentChanges", []):
            uri = each["textDocument"]["uri"]
            self.test.assertEqual(each["textDocument"]["version"], self.versions.get(uri))
            changes[uri] = each["edits"]
        return {path_of(uri).name: self.edited(uri, edits) for uri, edits in changes.items()}

    # What a user does.

    def open(self, name: str, text: str | None = None, language: str = "") -> None:
        uri = self.uri(name)
        self.texts[uri] = self.text(name) if text is None else text
        self.versions[uri] = 1
        self.notify("textDocument/didOpen",
                    {"textDocument": {"uri": uri, "languageId": language, "version": 1, "text": self.texts[uri]}})

    def close(self, name: str) -> None:
        del self.texts[self.uri(name)], self.versions[self.uri(name)]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def change(self, name: str, old: str, new: str) -> bytes:
        """Replaces the first `old`, and returns the notification for that."""
        uri, text = self.uri(name), self.text(name)
        start = text.index(old)
        self.texts[uri] = text.replace(old, new, 1)
        self.versions[uri] += 1
        where = {"start": self.position(text, start), "end": self.position(text, start + len(old))}
        return frame({"method": "textDocument/didChange",
                      "params": {"textDocument": {"uri": uri, "version": self.versions[uri]},
                                 "contentChanges": [{"range": where, "text": new}]}})

    def replace(self, name: str, old: str, new: str) -> None:
        self.write(self.change(name, old, new))

    def diagnostics(self, name: str, until: Callable[[list[Json]], object] = lambda _: True) -> list[Json]:
        """Waits for diagnostics that are of the current version, and that `until` accepts."""
        uri = self.uri(name)
        while not ((shown := self.shown.get(uri)) and shown.get("version") == self.versions.get(uri)
                   and until(shown["diagnostics"])):
            self.read()
        return list(shown["diagnostics"])

    def marks(self, name: str, until: Callable[[list[Json]], object] = lambda _: True) -> list[tuple[str, str]]:
        """The code of each diagnostic, and the text that it marks."""
        return [(each["code"], self.covered(name, each["range"])) for each in self.diagnostics(name, until)]

    def ask(self, feature: str, name: str, marked: str, **more: Json) -> Json:
        return self.request(f"textDocument/{feature}", {**self.at(name, marked), **more})

    def actions(self, name: str, marked: str, **context: Json) -> list[Json]:
        at = self.at(name, marked)
        return list(self.request("textDocument/codeAction", {
            "textDocument": at["textDocument"], "range": {"start": at["position"], "end": at["position"]},
            "context": {"diagnostics": [], **context}}))


def is_empty(diagnostics: list[Json]) -> bool:
    return not diagnostics


class LspTest(CliTest):
    def editor(self, *flags: object, capabilities: Json = MODERN, has_root: bool = True) -> Editor:
        editor = Editor(self, *flags)
        editor.initialize(capabilities, has_root)
        self.addCleanup(self.leave, editor)
        return editor

    def leave(self, editor: Editor) -> None:
        editor.request("shutdown")
        editor.notify("exit")
        self.finish(editor.process)
