"""Runs a judge: a small program in judges/ that gives the verdict of a language's own parser.

A judge reads a path per line from stdin, and for each prints and flushes one line of JSON:

    {"errors": [[offset, message], ...], "tree": NODE}        NODE = [label, begin, end, role, [NODE, ...]]

Offsets count the file's bytes. The tree may be null if there are errors. A label holds the node's kind and its
operator, name or literal, so that two texts with the same labels in the same shape mean the same. Parentheses that only
group are left out. The role is "expression", "type", "statement", "call" (an expression too) or "", and serves to pick
sites.

If a file's name starts with "tree-only", only its tree is used, so a judge may skip slow checks.
"""

import json
import subprocess
import threading
from pathlib import Path
from typing import Any, Callable, Iterator, NamedTuple, Optional, Sequence

JUDGES = Path(__file__).resolve().parent / "judges"
BUILD = JUDGES.parents[2] / "build" / "differential"
TREE_ONLY = "tree-only"

Node = list[Any]
LABEL, BEGIN, END, ROLE, CHILDREN = range(5)


class Verdict(NamedTuple):
    errors: list[tuple[int, str]]
    tree: Optional[Node]


class Judge:
    """One process that serves many calls, since some parsers take seconds to warm up. Use it in a `with`."""

    def __init__(self, command: list[str]):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self) -> "Judge":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def read(self, paths: Sequence[object]) -> list[Verdict]:
        def send() -> None:
            self.process.stdin.write("".join(f"{path}\n" for path in paths).encode())
            self.process.stdin.flush()

        # The judge writes while we write, so sending and reading on one thread would deadlock on a full pipe.
        sender = threading.Thread(target=send, daemon=True)
        sender.start()
        verdicts = []
        for path in paths:
            line = self.process.stdout.readline()
            if not line:
                raise RuntimeError(f"the judge {self.process.args} stopped at {path}")
            answer = json.loads(line)
            verdicts.append(Verdict(answer["errors"], answer["tree"]))
        sender.join()
        return verdicts


def is_stale(product: Path, *sources: Path) -> bool:
    """Returns whether a judge must be built again."""
    return not product.exists() or any(source.stat().st_mtime > product.stat().st_mtime for source in sources)


def walk(tree: Node) -> Iterator[Node]:
    stack = [tree]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node[CHILDREN]))


def difference(
    wanted: Node, given: Node, normalise: Callable[[str, list[Node]], list[Node]]
) -> Optional[tuple[Node, Node]]:
    """Returns the first pair of nodes that differ in their labels or numbers of children, if any."""
    stack = [(wanted, given)]
    while stack:
        a, b = stack.pop()
        if a[LABEL] != b[LABEL]:
            return a, b
        if a[CHILDREN] or b[CHILDREN]:
            these, those = normalise(a[LABEL], a[CHILDREN]), normalise(b[LABEL], b[CHILDREN])
            if len(these) != len(those):
                return a, b
            stack.extend(zip(reversed(these), reversed(those)))
    return None
