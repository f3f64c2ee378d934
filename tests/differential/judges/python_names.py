"""The resolver of Python: `ast` says where each name is written, and `symtable` says which scope owns it.

`symtable` has no columns, so its tables cannot be told apart by position. It is therefore given a copy of the program
in which each scope uses a marker of its own.
"""

import ast
import codecs
import itertools
import json
import re
import symtable
import sys
import warnings
from collections import defaultdict
from typing import NamedTuple, Optional

MARKER = "scope_marker_"
GAP = rb"(?:\s|\\|#[^\n]*)*"


class Scope:
    table: symtable.SymbolTable

    def __init__(self, parent: Optional["Scope"], class_name: str):
        self.parent, self.class_name = parent, class_name

    def mangle(self, name: str) -> str:
        prefix = self.class_name.lstrip("_")
        return f"_{prefix}{name}" if prefix and name.startswith("__") and not name.endswith("__") else name

    def is_class(self) -> bool:
        return isinstance(self.table, symtable.Class)

    def owner(self, name: str) -> "Scope":
        if self.parent is None:
            return self
        symbol = self.table.lookup(name)
        if symbol.is_local() and not symbol.is_declared_global():
            return self
        scope = self.parent
        while scope.parent and (not symbol.is_free() or scope.is_class()):
            if name == "__class__" and scope.is_class():
                return scope  # The functions in a class get this name from the class itself.
            scope = scope.parent
        return scope.owner(name)


class Occurrence(NamedTuple):
    offset: int
    name: str
    scope: Scope
    binds: bool
    imported: str
    statement_end: int


class Collector(ast.NodeTransformer):
    """Lists the occurrences, and adds the markers to the tree."""

    def __init__(self, data: bytes):
        self.data = data
        self.starts = [0, *itertools.accumulate(map(len, data.splitlines(keepends=True)))]
        self.starts[0] = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
        self.scope, self.statement_end = Scope(None, ""), 0
        self.scopes = [self.scope]
        self.occurrences: list[Occurrence] = []

    def begin(self, node) -> int:
        return self.starts[node.lineno - 1] + node.col_offset

    def end(self, node) -> int:
        return self.starts[node.end_lineno - 1] + node.end_col_offset

    def after(self, pattern: bytes, offset: int) -> int:
        return re.compile(pattern + GAP).search(self.data, offset).end()

    def add(self, offset: int, name: str, binds: bool = True, imported: str = "") -> None:
        if not self.data.startswith(name.encode(), offset):
            raise ValueError("`ast` misplaces or respells a name")
        self.occurrences.append(
            Occurrence(offset, self.scope.mangle(name), self.scope, binds, imported, self.statement_end))

    def add_last(self, node, name: str, imported: str = "") -> None:
        self.add(self.end(node) - len(name.encode()), name, imported=imported)

    def enter(self, class_name: str = "") -> ast.Name:
        """Opens a scope, and returns its marker."""
        self.scope = Scope(self.scope, class_name or self.scope.class_name)
        self.scopes.append(self.scope)
        return ast.Name(f"{MARKER}{len(self.scopes) - 1}", ast.Load())

    def visit(self, node):
        if getattr(node, "type_params", None):
            raise ValueError("this judge does not know the scopes of type parameters")
        if isinstance(node, ast.stmt):
            self.statement_end = self.end(node)
        return super().visit(node)

    def visit_Name(self, node):
        self.add(self.begin(node), node.id, not isinstance(node.ctx, ast.Load))
        return node

    def definition(self, node):
        if not isinstance(node, ast.Lambda):
            self.add(self.after(rb"\b(def|class)\b", self.begin(node)), node.name)
        body, node.body = node.body, []
        self.generic_visit(node)
        marker = self.enter(node.name if isinstance(node, ast.ClassDef) else "")
        if not isinstance(node, ast.ClassDef):
            args = node.args
            for each in filter(None, [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]):
                self.add(self.begin(each), each.arg)
        if isinstance(node, ast.Lambda):
            node.body = ast.Tuple([marker, self.visit(body)], ast.Load())
        else:
            node.body = [*map(self.visit, body), ast.Expr(marker)]
        self.scope = self.scope.parent
        return node

    visit_FunctionDef = visit_AsyncFunctionDef = visit_Lambda = visit_ClassDef = definition

    def comprehension(self, node):
        first = node.generators[0]
        iterable, first.iter = self.visit(first.iter), None
        marker = self.enter()
        self.generic_visit(node)
        self.scope, first.iter = self.scope.parent, iterable
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        # From Python 3.12 on, only a generator expression has a table of its own.
        return ast.GeneratorExp(ast.Tuple([marker, *results], ast.Load()), node.generators)

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = comprehension

    def visit_JoinedStr(self, node):
        # `ast.unparse` cannot write every f-string, and only the expressions matter.
        fields = [each for each in node.values if isinstance(each, ast.FormattedValue)]
        return ast.Tuple([self.visit(part) for each in fields for part in (each.value, each.format_spec) if part],
                         ast.Load())

    def visit_Global(self, node):
        offset = self.after(rb"global|nonlocal", self.begin(node))
        for name in node.names:
            offset = self.data.index(name.encode(), offset)
            self.add(offset, name, binds=False)
            offset += len(name.encode())
        return node

    visit_Nonlocal = visit_Global

    def visit_Import(self, node):
        prefix = ""
        if isinstance(node, ast.ImportFrom):
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
        for alias in node.names:
            head = alias.name.partition(".")[0]
            if alias.asname:
                self.add_last(alias, alias.asname, prefix + alias.name)
            elif head != "*":
                self.add(self.begin(alias), head, imported=prefix + head)
        if prefix == "__future__.":
            node.module = "present"  # Postponed annotations would be left out of the tables.
        return node

    visit_ImportFrom = visit_Import

    def visit_ExceptHandler(self, node):
        if node.name:
            self.add(self.after(rb"\bas\b", self.end(node.type)), node.name)
        return self.generic_visit(node)

    def visit_MatchAs(self, node):
        if node.name:
            self.add_last(node, node.name)
        return self.generic_visit(node)

    visit_MatchStar = visit_MatchAs

    def visit_MatchMapping(self, node):
        if node.rest:
            start = self.end(node.patterns[-1]) if node.patterns else self.begin(node)
            self.add(self.after(rb"\*\*", start), node.rest)
        return self.generic_visit(node)


def attach_tables(table: symtable.SymbolTable, scopes: list[Scope]) -> None:
    for name in table.get_identifiers():
        if name.startswith(MARKER):
            scopes[int(name.removeprefix(MARKER))].table = table
    for child in table.get_children():
        attach_tables(child, scopes)


def describe(owner: Scope, name: str, occurrences: list[Occurrence]) -> list[list]:
    """Returns the answers for all the occurrences of one variable."""
    bindings = [each for each in occurrences if each.binds]
    # A write under `nonlocal` declares nothing, whereas one under `global` may be the only declaration.
    declarations = [each for each in bindings if owner.parent is None or each.scope is owner
                    or each.scope.table.get_name() == "genexpr"]
    if not declarations:
        return []
    imported = {each.imported for each in bindings}
    if owner.parent and not owner.is_class():
        kind = "parameter" if owner.table.lookup(name).is_parameter() else "local"
    else:
        kind = "import" if any(imported) else "other"
    full_name = imported.pop() if len(imported) == 1 else ""
    first = min(declarations, key=lambda each: each.offset)
    bound = min(each.statement_end for each in declarations) if owner.is_class() else 0
    return [[each.offset, kind, first.offset, full_name,
             "unbound member" if each.offset < bound and not each.binds else ""] for each in occurrences]


def resolve(data: bytes) -> list[list]:
    collector = Collector(data)
    marked = ast.unparse(collector.visit(ast.parse(data)))
    collector.scope.table = symtable.symtable(marked, "marked", "exec")
    attach_tables(collector.scope.table, collector.scopes)
    variables = defaultdict(list)
    for each in collector.occurrences:
        variables[each.scope.owner(each.name), each.name].append(each)
    return [answer for (owner, name), found in variables.items() for answer in describe(owner, name, found)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(20000)
    for path in sys.stdin:
        with open(path.rstrip("\n"), "rb") as file:
            try:
                print(json.dumps({"error": "", "names": resolve(file.read())}))
            except (SyntaxError, ValueError) as error:
                print(json.dumps({"error": getattr(error, "msg", str(error)), "names": []}))
