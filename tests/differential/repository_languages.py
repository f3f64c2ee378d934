"""What the test on a real repository must know of each language."""

import sys
from dataclasses import dataclass, replace
from typing import Callable

import compiled
from judge import JUDGES
from languages import javascript

ARITHMETIC = "+ - * / % << >> & | ^ == != < > <= >=".split()


@dataclass(frozen=True)
class Profile:
    extensions: str
    judge: Callable[[], list[str]]
    operators: list[str]
    calls: list[str]  # Patterns that together match every call.
    # The wrappers use the name `w_`. A statement is wrapped in a loop, because an `if` could capture an `else`.
    expression_wrapper: str = "w_($x)"
    statement_wrapper: str = "while (w_) {\n    $x\n}"
    keywords: str = ""  # Keywords whose uses look like function calls, such as `super(x)`.
    comment: bytes = rb"//[^\r\n]*|/\*[\s\S]*?\*/"
    # The judge preprocesses and checks types. So it sees only the active branches, and may refuse a correct result.
    is_clang: bool = False


C = Profile("c h", lambda: compiled.clang("-xc", "-std=gnu17"), [*ARITHMETIC, "&&", "||"], ["$f($a...)"], is_clang=True)
JAVASCRIPT = Profile(
    "js mjs cjs jsx", javascript.judge, [*ARITHMETIC, *"&& || ?? ** >>> === !== in instanceof".split()],
    ["$f($a...)", "$f?.($a...)"], keywords="super import")
TYPESCRIPT = replace(JAVASCRIPT, extensions="ts mts cts",
                     calls=[*JAVASCRIPT.calls, "$f<$t...>($a...)", "$f?.<$t...>($a...)"])

PROFILES = {
    "python": Profile(
        "py", lambda: [sys.executable, str(JUDGES / "python_judge.py")],
        [*ARITHMETIC, *"// ** @ and or in is".split(), "not in", "is not"], ["$f($a...)"],
        statement_wrapper="with w_:\n    $x", comment=rb"#[^\r\n]*"),
    "javascript": JAVASCRIPT,
    "typescript": TYPESCRIPT,
    "tsx": replace(TYPESCRIPT, extensions="tsx"),
    "java": Profile(
        "java", compiled.java, [*ARITHMETIC, "&&", "||", ">>>"],
        ["$f($a...)", "$x.$f($a...)", "$x.<$t...>$f($a...)", "$x.super.$f($a...)", "this($a...);", "super($a...);",
         "$x.super($a...);"], keywords="this super"),
    "go": Profile(
        "go", compiled.go, [*ARITHMETIC, "&&", "||", "&^"], ["$f($a...)"],
        statement_wrapper="for w_ {\n\t$x\n}", keywords="make new"),
    "rust": Profile("rs", compiled.rust, [*ARITHMETIC, "&&", "||"], ["$f($a...)"],
                    statement_wrapper="while w_ {\n    $x\n}"),
    "cpp": replace(C, extensions="cpp cc cxx hpp hh h", judge=lambda: compiled.clang("-xc++", "-std=gnu++17")),
    "c": C,
    # JSON has no operators and no calls. Pairs of elements are swapped, and arrays are searched for.
    "json": Profile("json", lambda: [sys.executable, str(JUDGES / "json_judge.py")], [], ["[$a...]"],
                    expression_wrapper='{"w_": $x}', statement_wrapper=""),
}
