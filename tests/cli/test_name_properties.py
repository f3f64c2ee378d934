"""Rewrites random Python programs full of imports and shadowed names, and runs each before and after."""
import ast
import random

from support import ENGINES, CliTest

IMPORTS = [("import posixpath", "posixpath.basename"), ("import posixpath as paths", "paths.basename"),
           ("from posixpath import basename", "basename"), ("from posixpath import sep, basename as last", "last"),
           ("from posixpath import (\n    basename,  # kept\n    sep,\n)", "basename"), ("import json", "json.dumps"),
           ("from pathlib import PurePath", "(lambda p: PurePath(p).stem)"), ("import pathlib", "str"),
           ("from pathlib import Path", "(lambda p: Path(p).suffix)"),
           ("from json import dumps as PurePath", "PurePath")]
NAMES = ["basename", "PurePath", "pathlib", "last", "item", "other"]

MIGRATION = """module migration imports libstratego-lib
using |[ import posixpath ]|
using |[ from pathlib import PurePath ]|
strategies main = bottomup(try(\\ |[ posixpath.basename($p) ]| -> |[ PurePath($p).name ]| \\))
"""
# Every variable is offered names that others have, so most renames must be refused.
RENAMING = f"""module renaming imports libstratego-lib pleach/names
strategies main = topdown(try(?Identifier(_); is-local; ({" <+ ".join(f'rename(|"{name}")' for name in NAMES[::-1])})))
"""


def expression(rng, callees, depth):
    name = rng.choice(NAMES)
    if depth == 0:
        return f"{rng.choice(callees)}('a/b.c')"
    inner, outer = expression(rng, [*callees, name], depth - 1), expression(rng, callees, depth - 1)
    return rng.choice([f"[{inner} for {name} in [len, repr] if {outer}]", f"(lambda {name}: {inner})(ascii)",
                       f"f'''{{{outer}}}'''" if depth == 1 else outer, f"({outer}, {outer})"])


def program(rng):
    imports = rng.sample(IMPORTS, rng.randint(1, 4))
    callees = [callee for _, callee in imports]
    parameter, local = rng.sample(NAMES, 2)
    return "\n".join([*rng.sample(['"""Doc."""', "# Licence.\n"], rng.randint(0, 1)),
                      *(line + rng.choice(["", "", "\n", "  # why"]) for line, _ in imports),
                      f"def f({parameter}):", f"    {local} = str.upper",
                      f"    return {expression(rng, [*callees, parameter, local], 2)}",
                      f"result = f(str.title), {expression(rng, callees, 1)}", ""])


def result_of(text):
    variables = {}
    try:
        exec(text, variables)
    except (AttributeError, TypeError):  # A function has hidden a module.
        return None
    return variables["result"]


def unused_imports(text):
    nodes = list(ast.walk(ast.parse(text)))
    return ({node.asname or node.name for node in nodes if isinstance(node, ast.alias)} -
            {node.id for node in nodes if isinstance(node, ast.Name)})


class NamePropertiesTest(CliTest):
    def rewritten(self, module, engine):
        """Returns each program before and after, having checked that both give the same result."""
        rng = random.Random(1)
        programs = [text for text in (program(rng) for _ in range(300)) if result_of(text) is not None]
        files = [self.write(f"code/{number}.py", text) for number, text in enumerate(programs)]
        rules = self.write(f"{module.split()[1]}.str", module)
        self.finish(self.start("rewrite", rules, "code", "--write", "--engine", engine))
        pairs = [(before, file.read_text()) for before, file in zip(programs, files)]
        self.assertGreater(sum(before != after for before, after in pairs), 100)
        for before, after in pairs:
            self.assertEqual(result_of(after), result_of(before), f"\n{before}\n{after}")
        return pairs

    def test_a_migration_keeps_the_result_and_leaves_no_new_unused_import(self):
        for engine in ENGINES:
            for before, after in self.rewritten(MIGRATION, engine):
                self.assertLessEqual(unused_imports(after), unused_imports(before), f"\n{before}\n{after}")

    def test_renames_keep_the_result(self):
        for engine in ENGINES:
            self.rewritten(RENAMING, engine)
