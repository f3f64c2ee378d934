"""`pleach check --json` prints what `pleach check` does, as data."""
import json
from typing import Any

from support import PEANO, CliTest


class CheckJsonTest(CliTest):
    def lines(self, status: int, *arguments: object) -> list[Any]:
        stdout, stderr = self.finish(self.start("check", "--json", *arguments), status)
        self.assertEqual(stderr, "")
        self.finish(self.start("check", *arguments, text=False), status)
        return [json.loads(line) for line in stdout.splitlines()]

    def test_places_and_the_replacement(self) -> None:
        text = '\ufeffmodule a\r\nstrategies\r\n  first = id\r\n  main = !"é"; first; frist\r\n'.encode()
        self.write("a.str", text)
        offset = text.index(b"frist")
        place = {"path": "a.str", "start": {"line": 4, "column": 23, "offset": offset},
                 "end": {"line": 4, "column": 28, "offset": offset + 5}}
        (line,) = self.lines(2, "a.str")
        self.assertIn("`frist`", line.pop("message"))
        self.assertEqual(line, {**place, "severity": "error", "code": "undeclared", "notes": [], "related": [],
                                "help": "did you mean `first`?", "replacement": {**place, "new": "first"}})

    def test_every_file_is_reported(self) -> None:
        self.write("twice.ari", "(format TRS)\n(fun f 1)\n(fun f 2)\n")
        self.write("bad.ag", b"DATA \xff")
        twice, missing, grammar = self.lines(2, "twice.ari", "missing.trm", PEANO, "bad.ag")[:3]
        self.assertEqual([each["start"]["line"] for each in (twice, *twice["related"])], [3, 2])
        self.assertEqual([missing[key] for key in ("path", "code", "start", "end")], ["missing.trm", "io", None, None])
        self.assertEqual((grammar["path"], grammar["code"]), ("bad.ag", "syntax"))

    def test_a_warning_is_no_failure(self) -> None:
        self.write("a.trm", "f(X) = a;\nf(b) = b;")
        self.assertEqual([(each["severity"], each["code"]) for each in self.lines(0, "a.trm")],
                         [("warning", "unreachable-rule")])

    def test_answers(self) -> None:
        self.write("loop.trm", "f(X) = f(X);")
        answers = self.lines(1, "loop.trm", "--termination", "--confluence")
        self.assertEqual([(each["path"], each["question"], each["answer"]) for each in answers],
                         [("loop.trm", "confluence", "YES"), ("loop.trm", "termination", "NO")])
        self.assertIn("f(X)", answers[1]["witness"])
        self.assertEqual([each["question"] for each in self.lines(0, PEANO, "--termination")], ["termination"])
