"""Times `pleach lsp` from an edit to its diagnostics, on a typed Stratego program of 5,000 lines.

The program is a compiler of many passes, each with its own signature. It is measured as one file and as one module for
each pass. The edits make a mistake and mend it in turn, and each answer must show just that.
"""
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

LINES = 5000
EDITS = 40
MAX_MILLISECONDS = 100

# The number of the pass takes the place of each `#`.
PASS = """\
signature
  sorts Exp# Stm# Type#
  constructors
    Num#    : int -> Exp#
    Var#    : string -> Exp#
    Add#    : Exp# * Exp# -> Exp#
    Mul#    : Exp# * Exp# -> Exp#
    Less#   : Exp# * Exp# -> Exp#
    Call#   : string * List(Exp#) -> Exp#
    Assign# : string * Exp# -> Stm#
    If#     : Exp# * List(Stm#) * List(Stm#) -> Stm#
    While#  : Exp# * List(Stm#) -> Stm#
    IntT#   : Type#
    BoolT#  : Type#

rules
  /** Folds one operation on constants. */
  Fold# :: Exp# -> Exp#
  Fold#: Add#(Num#(a), Num#(b)) -> Num#(<add> (a, b))
  Fold#: Mul#(Num#(a), Num#(b)) -> Num#(<mul> (a, b))
  Fold#: Add#(e, Num#(0)) -> e
  Fold#: Mul#(e, Num#(1)) -> e
  Fold#: Mul#(a, Add#(b, c)) -> Add#(Mul#(a, b), Mul#(a, c))
    where <is-pure#> a

  type-of# :: Exp# -> Type#
  type-of#: Num#(_) -> IntT#()
  type-of#: Var#(_) -> IntT#()
  type-of#: Call#(_, arguments) -> IntT#() where <map(type-of#)> arguments
  type-of#: Add#(a, b) -> IntT#() where IntT#() := <type-of#> a; IntT#() := <type-of#> b
  type-of#: Mul#(a, b) -> IntT#() where IntT#() := <type-of#> a; IntT#() := <type-of#> b
  type-of#: Less#(a, b) -> BoolT#() where <eq> (<type-of#> a, <type-of#> b)

  show#: Num#(n) -> <int-to-string> n
  show#: Var#(x) -> x
  show#: Add#(a, b) -> $[([<show#> a] + [<show#> b])]
  show#: Mul#(a, b) -> $[[<show#> a] * [<show#> b]]
  show#: Less#(a, b) -> $[[<show#> a] < [<show#> b]]
  show#: Call#(f, arguments) -> $[[f]([text])]
    with text := <map(show#); separate-by(|", "); concat-strings> arguments

strategies
  is-pure# = not(oncetd(?Call#(_, _)))

  expression# = bottomup(try(Value#); repeat(Fold#)); where(type-of#; !<show#> Num#(0))

  // What holds after a branch is what both of its arms agree on.
  statement# =
    Assign#(?x, expression# => e)
    ; if <?Num#(_)> e then rules(Value#: Var#(x) -> e) else rules(Value# :- Var#(x)) end
    <+ If#(expression#, id, id); (If#(id, block#, id) /Value#\\ If#(id, id, block#))
    <+ ?While#(_, _); (/Value#\\* While#(expression#, block#))

  block# = map(statement#)

  pass# = {| Value# : block# |}

"""


def programs() -> dict[str, tuple[dict[str, str], str]]:
    """Returns, for each layout, its files and the one that is edited."""
    count = -(-LINES // PASS.count("\n"))
    passes = {f"pass{number}": PASS.replace("#", str(number)) for number in range(count)}
    main = "strategies\n  main =\n    " + "\n    <+ ".join(passes) + "\n"
    modules = {f"passes/{name}.str2": f"module passes/{name}\nimports strategolib\n{text}"
               for name, text in passes.items()}
    modules["main.str2"] = f"module main\nimports passes/-\n{main}"
    whole = f"module main\nimports strategolib\n{''.join(passes.values())}{main}"
    return {"one file": ({"main.str2": whole}, "main.str2"),
            f"{len(modules)} modules": (modules, f"passes/pass{count // 2}.str2")}


class Server:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def send(self, method: str, params: object, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self) -> Any:
        length = int(self.output.readline().partition(b":")[2])
        self.output.readline()
        return json.loads(self.output.read(length))

    def milliseconds(self, method: str, params: Any, error_lines: list[int]) -> float:
        """Sends a notification, and waits for the diagnostics of the version in it."""
        start = time.perf_counter()
        self.send(method, params)
        while (shown := self.receive().get("params", {})).get("version") != params["textDocument"]["version"]:
            pass
        elapsed = time.perf_counter() - start
        if [each["range"]["start"]["line"] for each in shown["diagnostics"]] != error_lines:
            sys.exit(f"wrong diagnostics: {shown['diagnostics'][:3]}")
        return 1000 * elapsed


def measure(pleach: str, folder: Path, edited: str) -> tuple[float, list[float]]:
    """Returns the time for opening the file, and that for each edit."""
    uri, text = (folder / edited).as_uri(), (folder / edited).read_text()
    places = [(number, len(line) - 1) for number, line in enumerate(text.splitlines()) if line.endswith("-> e")]
    with subprocess.Popen([pleach, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        server = Server(process)
        server.send("initialize", {"rootUri": folder.as_uri(), "capabilities": {}}, id=1)
        server.receive()
        server.send("initialized", {})
        item = {"uri": uri, "languageId": "stratego", "version": 0, "text": text}
        opening = server.milliseconds("textDocument/didOpen", {"textDocument": item}, [])
        times = []
        for edit in range(EDITS):
            line, column = places[edit // 2 * 7 % len(places)]
            is_mistake = edit % 2 == 0
            change = {"range": {"start": {"line": line, "character": column},
                                "end": {"line": line, "character": column + 1}}, "text": "x" if is_mistake else "e"}
            params = {"textDocument": {"uri": uri, "version": edit + 1}, "contentChanges": [change]}
            times.append(server.milliseconds("textDocument/didChange", params, [line] if is_mistake else []))
        server.send("shutdown", None, id=2)
        server.receive()
        server.send("exit", None)
    return opening, times


def main(pleach: str) -> int:
    worst = 0.0
    for layout, (files, edited) in programs().items():
        with tempfile.TemporaryDirectory() as scratch:
            for name, text in files.items():
                Path(scratch, name).parent.mkdir(exist_ok=True)
                Path(scratch, name).write_text(text)
            opening, times = measure(pleach, Path(scratch), edited)
        lines = sum(text.count("\n") for text in files.values())
        print(f"{lines} lines in {layout}: opening {opening:.0f} ms; "
              f"an edit: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms of {EDITS}")
        worst = max(worst, *times)
    print(f"target: {MAX_MILLISECONDS} ms for each edit")
    return 0 if worst <= MAX_MILLISECONDS else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
