"""Has pleach rename every local of Python files, and checks that only names change in their bytecode."""

import ast
import dis
import inspect
import itertools
import re
import tempfile
import warnings
from pathlib import Path
from types import CodeType
from typing import Iterator, Optional

from names_support import Pleach, Report, Text

BASE = "renamedLocal"
STRATEGIES = f"""
  main = topdown(try(rename-local))
  rename-local =
    ?Identifier(old); is-local; where(origin-position => here); where(declaration; origin-position => here);
    where(fresh-name(|"{BASE}") => new); (rename(|new) < say(|[old, new]) + say(|[old, ""]))
"""
NEW_NAME = re.compile(rf"{BASE}\d*")
MANGLING = re.compile(r"^_[^_]\w*?(?=__\w)")


class Listing:
    """Describes code objects in the old names, and without what depends on the order of names."""

    def __init__(self, old_names: dict[str, str]):
        self.old_names = old_names

    def restore(self, text: str) -> str:
        # A private variable loses its class's prefix when it is renamed, so the prefix is dropped on both sides.
        return MANGLING.sub("", NEW_NAME.sub(lambda new: self.old_names.get(new[0], new[0]), text))

    def attribute(self, name: str) -> str:
        """An attribute or a global keeps its name, except that a private one is prefixed with its class's."""
        return re.sub(rf"^_({BASE}\d*)(?=__)", lambda new: "_" + self.old_names[new[1]].lstrip("_"), name)

    def constant(self, value: object) -> object:
        """The compiler makes constants of names: those of classes, and the keys of annotations and of defaults."""
        if isinstance(value, CodeType):
            return "code", self.restore(value.co_name)
        if isinstance(value, tuple):
            return tuple(map(self.constant, value))
        if isinstance(value, frozenset):
            return frozenset(map(repr, value))
        return repr(self.restore(value) if isinstance(value, str) else value)

    def operand(self, code: CodeType, instruction: dis.Instruction, index_at: dict[int, int]) -> object:
        if instruction.opcode in dis.hasconst:
            value = code.co_consts[instruction.arg]
            return value if instruction.opname == "KW_NAMES" else self.constant(value)
        if instruction.opcode in dis.haslocal + dis.hasfree:
            return self.restore(instruction.argval)
        if instruction.opcode in dis.hasname:
            return self.attribute(instruction.argval), "NULL" in instruction.argrepr
        return index_at[instruction.argval] if instruction.opcode in dis.hasjrel + dis.hasjabs else instruction.arg

    def lines(self, code: CodeType) -> Iterator[tuple]:
        yield "signature", code.co_flags, code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
        yield "locals", [self.restore(name) for name in code.co_varnames]
        yield "cells", sorted(map(self.restore, code.co_cellvars)), sorted(map(self.restore, code.co_freevars))
        # The index of a cell or a constant may grow past a byte, so jumps count instructions without their prefixes.
        bytecode, instructions, index_at = dis.Bytecode(code), [], {}
        for instruction in bytecode:
            index_at[instruction.offset] = len(instructions)
            if instruction.opname != "EXTENDED_ARG":
                instructions.append(instruction)
        index_at[len(code.co_code)] = len(instructions)
        for name, run in itertools.groupby(instructions, lambda each: each.opname):
            operands = [self.operand(code, each, index_at) for each in run]
            yield name, sorted(operands) if name in ("MAKE_CELL", "LOAD_CLOSURE") else operands
        for entry in bytecode.exception_entries:
            yield "handler", index_at[entry.start], index_at[entry.end], index_at[entry.target], entry.depth


def code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def compile_with_imports(tree: ast.Module, names: set[str]) -> CodeType:
    """CPython compiles `a.f()` differently if the file imports any `a`, so both versions import all the names."""
    imports = [ast.parse(f"import {name}").body[0] for name in sorted(names)]
    return compile(ast.Module(tree.body + imports, []), "file", "exec", dont_inherit=True)


def literals(tree: ast.AST, old_names: dict[str, str]) -> Iterator[str]:
    """Yields the strings that are written in the code, except those that are types."""
    if isinstance(tree, ast.Constant) and isinstance(tree.value, str):
        yield tree.value
    types = [getattr(tree, "annotation", None), getattr(tree, "returns", None)]
    callee = getattr(tree.func, "id", getattr(tree.func, "attr", "")) if isinstance(tree, ast.Call) else ""
    if old_names.get(callee, callee) == "cast":
        types += tree.args[:1]
    for child in ast.iter_child_nodes(tree):
        if child not in types:
            yield from literals(child, old_names)


def difference(before: ast.Module, after: ast.Module, old_names: dict[str, str], refused: set[str]) -> Optional[str]:
    """Returns the first change that is not one of names, or a local that pleach neither renamed nor refused."""
    # This also shows that a constant which holds a new name is one that the compiler made.
    for old, new in itertools.zip_longest(literals(before, {}), literals(after, old_names)):
        if old != new:
            return f"the string {old!r} became {new!r}"
    listing, names = Listing(old_names), {*old_names, *old_names.values()}
    versions = [list(code_objects(compile_with_imports(tree, names))) for tree in (before, after)]
    if len(versions[0]) != len(versions[1]):
        return "the number of code objects changed"
    for old, new in zip(*versions):
        place = f"{old.co_qualname}, line {old.co_firstlineno}"
        for wanted, given in itertools.zip_longest(listing.lines(old), listing.lines(new)):
            if wanted != given:
                return f"{place}: {wanted} became {given}"
        for name in new.co_varnames + new.co_cellvars if new.co_flags & inspect.CO_OPTIMIZED else ():
            if name.isidentifier() and name not in old_names and not {name, MANGLING.sub("", name)} & refused:
                return f"{place}: pleach did not take `{name}` for a local"
    return None


def reason_to_refuse(tree: ast.Module, name: str, line: int) -> Optional[str]:
    """Looks for a stated reason in the innermost function around the declaration."""
    functions = [node for node in ast.walk(tree) if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
                 and node.lineno <= line <= node.end_lineno and (node.name, node.lineno) != (name, line)]
    for node in ast.walk(functions[-1] if functions else tree):
        if isinstance(node, ast.Import) and any(each.name.startswith(f"{name}.") and not each.asname
                                                for each in node.names):
            return "`import a.b` binds it"
        if isinstance(node, ast.JoinedStr):
            for text, field in itertools.pairwise(node.values):
                if isinstance(text, ast.Constant) and re.search(rf"\b{name}\b.*=\s*$", text.value, re.S) and any(
                        isinstance(each, ast.Name) and each.id == name for each in ast.walk(field)):
                    return 'f"{x=}" prints it'
        if isinstance(node, ast.ClassDef) and name.startswith("__") and not name.endswith("__") and any(
                isinstance(each, ast.Name) and each.id == name for each in ast.walk(node)):
            return "an inner class mangles it"
    return None


def check_file(text: Text, result: bytes, said: list[list], is_unparsed: bool, report: Report) -> None:
    try:
        before = ast.parse(text.data)
        compile(before, "file", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return report.add("files not judged", "CPython refuses it", text.name)
    old_names = {new: old for _, _, old, new in said if new}
    report.counts["files"] += 1
    report.counts["locals renamed"] += len(old_names)
    for line, column, old, new in said:
        if not new:
            reason = reason_to_refuse(before, old, line) or is_unparsed and "pleach reports a syntax error in the file"
            report.add("refused" if reason else "REFUSED", reason or "for no stated reason",
                       text.place(text.offset(line, column)))
    try:
        change = difference(before, ast.parse(result), old_names, {old for _, _, old, new in said if not new})
    except SyntaxError as error:
        change = f"line {error.lineno}: {error.msg}"
    if change:
        report.add("WRONG", "files in which more or less than the locals changed", f"{text.name}: {change}")
    else:
        report.counts["files with the same bytecode"] += 1


def check_renaming(folder: Path, names: list[str], pleach: Pleach, report: Report) -> None:
    warnings.simplefilter("ignore")
    texts = [Text(folder, name) for name in names]
    with tempfile.TemporaryDirectory() as scratch:
        for text in texts:
            Path(scratch, text.name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, text.name).write_bytes(text.data)
        run = pleach.rewrite(STRATEGIES, Path(scratch), names, "--write")
        for complaint in run.complaints:
            report.add("SKIPPED", "pleach gave up", complaint)
        for text in texts:
            result = Path(scratch, text.name).read_bytes()
            check_file(text, result, run.said[text.name], text.name in run.unparsed, report)
    if not report.counts["locals renamed"]:
        report.add("EMPTY", "no local was renamed", str(folder))
