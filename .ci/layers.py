"""Checks that src/ keeps to the layers that docs/architecture.md shows. Usage: layers.py [ROOT]

The order of the folders is read from that page's tables, so the page cannot fall behind the code.
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

FRONT_ENDS = {"trs", "stratego", "ag"}
OWN_INCLUDE = re.compile(r'#include "([^"]+)"')

# The standard C++ headers have no extension, and <csignal> is the one that is about the operating system.
SYSTEM_INCLUDE = re.compile(r"#include <([^>]+\.h|csignal)>")
LIBRARY_HEADERS = re.compile(r"fmt/|xxhash\.h|histedit\.h|tree_sitter/|(language|subtree|tree)\.h")


def folders_in_table(page: str, heading: str) -> list[str]:
    """The folders in the first column of the table whose first heading is `heading`, from top to bottom."""
    table = page[page.index(f"| {heading} |"):].partition("\n\n")[0]
    return re.findall(r"^\| `(\w+)/` \|", table, re.M)


def order_faults(own: tuple[str, ...], used: tuple[str, ...], order: list[str]) -> Iterator[str]:
    """`own` and `used` are the paths of two files, from the folder whose subfolders are in `order`."""
    if own[0] in order and used[0] in order and order.index(used[0]) > order.index(own[0]):
        yield f"`{own[0]}` may not include `{used[0]}`, which comes after it"


def line_faults(own: tuple[str, ...], line: str, layers: list[str], codemod: list[str]) -> Iterator[str]:
    if (found := OWN_INCLUDE.match(line)):
        used = Path(found[1]).parts
        if ".." in used:
            yield "write the path from src/"
        yield from order_faults(own, used, layers)
        if own[0] == used[0] == "codemod":
            yield from order_faults(own[1:], used[1:], codemod)
        if own[0] in FRONT_ENDS and used[0] == "engines":
            yield "a front end may not include an engine"
    if (found := SYSTEM_INCLUDE.match(line)) and own[0] != "platform" and not LIBRARY_HEADERS.match(found[1]):
        yield f"only `platform` may include <{found[1]}>"
    if line.startswith("namespace pleach {"):
        yield "the namespace `pleach` is for public names; use `pleach::internal`"
    if own[0] == "cli" and own[-1] != "console.cpp" and "api::detail" in line:
        yield "a command may not use `api::detail`; call a public job"


def faults(root: Path) -> Iterator[str]:
    page = (root / "docs" / "architecture.md").read_text()
    layers = folders_in_table(page, "folder of `src/`")
    codemod = folders_in_table(page, "folder of `codemod/`")
    for parent, listed in ((root / "src", layers), (root / "src" / "codemod", codemod)):
        present = {path.name for path in parent.iterdir() if path.is_dir()}
        for name in sorted(present ^ set(listed)):
            where = "is not in its table" if name in present else "does not exist"
            yield f"docs/architecture.md: `{parent.relative_to(root) / name}` {where}"
    for file in sorted((root / "src").rglob("*.[ch]pp")):
        for number, line in enumerate(file.read_text().splitlines(), 1):
            for fault in line_faults(file.relative_to(root / "src").parts, line, layers, codemod):
                yield f"{file.relative_to(root)}:{number}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[1])) or 0)
