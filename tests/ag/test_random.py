"""On random grammars, trees and edits, generated code agrees with a naive evaluator: with stars, without them, and with
a cache. PLEACH_AG_SEEDS=FIRST:END tries other grammars.
"""
import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

from random_grammars import NODES, Grammar, evaluate, subtrees
from support import PLEACH, ROOT, SANITIZED, CliTest

SEEDS = range(*map(int, os.environ.get("PLEACH_AG_SEEDS", "2:3" if SANITIZED else "5:7").split(":")))
COMPILER = shlex.split(os.environ.get("PLEACH_AG_CXX", "c++"))
MUTATIONS, TREES = 80, 40
sys.setrecursionlimit(1_000_000)  # The naive evaluator recurses along a whole chain.


def reader(grammar):
    lines = [f"inline {name} read_{name}();" for name in grammar.up]
    for name in NODES:
        cases = ["{}_{}{{{}}}".format(name, each.name, ", ".join(
            ["next()", *(f"read_{kind}()" for child, kind in each.children.items() if child != "k")]))
            for each in grammar.of(name)]
        lines.append(f"inline {name} read_{name}() {{ return read_node<{name}>([](unsigned production) {{ "
                     f"return production == 0 ? {name}({cases[0]}) : {name}({cases[-1]}); }}); }}")
    head, just = grammar.of("List")[1].children["hd"], grammar.of("Opt")[1].children["just"]
    return [*lines, f"inline List read_List() {{ List all; while (next()) all.push_back(read_{head}()); return all; }}",
            f"inline Opt read_Opt() {{ return next() ? Opt(read_{just}()) : Opt(); }}"]


def driver(grammar, star, is_incremental):
    """Prints a line for each evaluation, and one for each that copied a starred cell."""
    results = "".join(f'std::printf("%u ", results.{name}.number); ' for name in grammar.up["Root"])
    inherited = "".join(f"inherited.{name} = next(); " for name in grammar.down["Root"])
    return "\n".join([
        "toplevel {", *reader(grammar), "inline void print(const Syn_Root& results) {",
        results, "Digest digest;", "digest(results.self);" * grammar.has_self, 'std::printf("%u\\n", digest.result); }',
        "inline void run() {", "pleach::ag::Cache cache;" * is_incremental, f"for (int i = 0; i < {TREES}; ++i) {{",
        f"const Root root = read_Root(); Inh_Root inherited; {inherited}",
        "print(evaluate(root, inherited, cache));" * is_incremental,
        "Cell::copies = 0; print(evaluate(root, std::move(inherited)));",
        'if (Cell::copies > 0) std::puts("a cell was copied");' * bool(star), "} } }"])


def serialised(grammar, tree, known):
    production = tree.production
    seen = known.setdefault(production.nonterminal, {})
    if production.has_field and tree in seen:
        return [2, seen[tree]]
    numbers = [grammar.of(production.nonterminal).index(production), *[tree.value] * production.has_field]
    for child in tree.children.values():
        numbers += serialised(grammar, child, known)
    seen[tree] = len(seen)
    return numbers


class RandomGrammarTest(CliTest):
    def accepts(self, grammar):
        """A mutation may make a cycle or an unsafe use of a cell, or take away a rule that is needed."""
        done = subprocess.run([PLEACH, "check", self.write("try.ag", grammar.text("trial", "*"))], capture_output=True)
        self.assertIn(done.returncode, (0, 2), done.stderr)
        return done.stderr == b""

    def grammar(self, seed):
        grammar = Grammar(random.Random(seed))
        self.assertTrue(self.accepts(grammar))
        for _ in range(MUTATIONS):
            undo = grammar.mutate()
            if not self.accepts(grammar):
                undo()
        return grammar

    def test_generated_code_agrees_with_the_naive_evaluator(self):
        modules, numbers, expected = [], [], []
        for seed in SEEDS:
            grammar = self.grammar(seed)
            trees = [grammar.tree("Root", 6)]
            while len(trees) < TREES:
                trees.append(grammar.edit(trees[-1], list(subtrees(trees[-1]))))
            inherited = [{name: index // 8 for name in grammar.down["Root"]} for index in range(TREES)]
            results = [evaluate(grammar, *each) for each in zip(trees, inherited)]
            for star in ("*", ""):
                module = f"seed{seed}{'_starred' * bool(star)}"
                incremental = grammar.random.choice(("*", "A Z", "B")) * (bool(star) == bool(seed % 2))
                text = grammar.text(module, star, incremental) + driver(grammar, star, bool(incremental))
                self.finish(self.start("ag", self.write(f"{module}.ag", text), "-o", f"{module}.hpp"))
                modules.append(module)
                known = {}
                for tree, given, result in zip(trees, inherited, results):
                    numbers += [*serialised(grammar, tree, known), *given.values()]
                    expected += [(module, result)] * (1 + bool(incremental))
        self.write("main.cpp", "".join(f'#include "{each}.hpp"\n' for each in modules)
                   + "int main() {" + "".join(f"{each}::run();" for each in modules) + "}")
        self.output(*COMPILER[1:], "-std=c++20", "-Wall", "-Wextra", "-I", ROOT / "include",
                    "-I", Path(__file__).parent, "main.cpp", "-o", "main", program=COMPILER[0])
        with self.write("trees", " ".join(map(str, numbers))).open() as trees_file:
            lines = self.output(program=self.folder / "main", stdin=trees_file).splitlines()
        for (module, result), line in zip(expected, lines):
            self.assertEqual(line, result, module)
        self.assertEqual(len(lines), len(expected))
        code = "".join((self.folder / f"{each}.hpp").read_text() for each in modules)
        for sign in ("arena.keep(", "memo.keep(", "memo.reuse(", "for (; !node.empty()"):
            self.assertTrue(sign in code or "PLEACH_AG_SEEDS" in os.environ, f"no grammar needs {sign}")
