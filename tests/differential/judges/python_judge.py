"""The judge for Python: CPython's parser, and its compiler for errors such as `yield` in a comprehension."""

import ast
import codecs
import itertools
import json
import re
import sys
import warnings

# These fields describe a node's context or its parentheses, not its meaning.
IGNORED = {"ctx", "simple", "type_comment", "type_ignores", "kind"}
OPERATORS = (ast.operator, ast.unaryop, ast.cmpop, ast.boolop)
CLOSING = re.compile(rb"(?:(?:\s|\\|#[^\r\n]*+)*+\))*")


class Converter:
    def __init__(self, data):
        self.data = data
        mark = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
        self.starts = list(itertools.accumulate(map(len, data[mark:].splitlines(keepends=True)), initial=mark))

    def convert(self, node, begin, end):
        if hasattr(node, "lineno"):
            begin = self.starts[node.lineno - 1] + node.col_offset
            end = self.starts[node.end_lineno - 1] + node.end_col_offset
        label, children = type(node).__name__, []
        if isinstance(node, ast.BoolOp):
            return self.nest(node, begin, end)
        for name in node._fields:
            value = getattr(node, name)
            if name in IGNORED or value == [] or value is None and label != "Constant":
                continue
            if isinstance(value, OPERATORS):
                label += " " + type(value).__name__
            elif isinstance(value, ast.AST):
                label += " ." + name  # Distinguishes `a[b:]` from `a[:b]`.
                children.append(self.convert(value, begin, end))
            elif not isinstance(value, list) or isinstance(value[0], str):
                label += f" {value!a}"
            elif isinstance(value[0], OPERATORS):
                label += "".join(" " + type(operator).__name__ for operator in value)
            else:
                items = [self.convert(item, begin, end) if item else ["None", begin, end, "", []] for item in value]
                children.append([name, begin, end, "", items])
        if isinstance(node, ast.pattern):
            demote(children)
        return [label, begin, end, role(node), children]

    def nest(self, node, begin, end):
        """CPython flattens `a and b and c`, but not `(a and b) and c`. Both become the latter."""
        tree, *operands = (self.convert(value, begin, end) for value in node.values)
        for operand in operands:
            stop = end if operand is operands[-1] else CLOSING.match(self.data, operand[2]).end()
            tree = [f"BoolOp {type(node.op).__name__}", begin, stop, "expression", [tree, operand]]
        return tree


def demote(nodes):
    """Clears the role of nodes in a `case` pattern: `-1` and `a.b` there cannot be replaced by any expression."""
    for node in nodes:
        if not node[0].startswith("Match"):
            if node[3]:
                node[0], node[3] = "Pattern" + node[0], ""
            demote(node[4])


def role(node):
    if isinstance(node, ast.stmt):
        return "statement"
    if isinstance(node, ast.Call):
        return "call"
    is_value = isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return "expression" if is_value and not isinstance(node, (ast.Starred, ast.Slice, ast.FormattedValue)) else ""


def judge(data, is_tree_only):
    converter = Converter(data)
    try:
        tree = ast.parse(data)
        if not is_tree_only:
            compile(tree, "case", "exec", dont_inherit=True)
    except SyntaxError as error:
        line = min(max(error.lineno or 1, 1), len(converter.starts))
        return {"errors": [[converter.starts[line - 1], error.msg]], "tree": None}
    except ValueError as error:
        return {"errors": [[0, str(error)]], "tree": None}
    body = [converter.convert(statement, 0, 0) for statement in tree.body]
    return {"errors": [], "tree": ["Module", 0, len(data), "", body]}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(20000)
    for path in sys.stdin:
        with open(path.rstrip("\n"), "rb") as file:
            print(json.dumps(judge(file.read(), "/tree-only" in path), check_circular=False), flush=True)
