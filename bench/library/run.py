#!/usr/bin/env python3
"""Compares <pleach/strategy.hpp> with hand-written visitors: run time, compile time, and rewriting in place.

Both are built with $CXX (default g++) at -O2. Compile times are the least CPU time of several tries. The exit status
is 1 if rewriting in place misses its target, which is set in in_place.cpp.
"""
import argparse
import itertools
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMPILE = [os.environ.get("CXX", "g++"), "-std=c++20", "-O2", "-DNDEBUG", f"-I{HERE.parents[1] / 'include'}"]

Fields = tuple[str, ...]
LIST = "std::vector<E>"
# The kinds of node in a typical syntax tree: many operators, and fewer of each other shape.
SHAPES: list[Fields] = [
    ("E", "E"), ("E",), ("std::string", "E"), ("E", "E"), ("E", "E", "E"), ("std::string", LIST), ("int", "E", "E"),
    ("std::string",), (LIST,), ("E", LIST), ("std::string", "E", "E"), ("int",),
]

VISITOR_SUPPORT = """
template <class N> E node(N n) { return std::make_shared<const Exp>(std::move(n)); }
inline E either(E fresh, const E& old) { if (fresh) return fresh; return old; }
template <class Pass> std::vector<E> each(const std::vector<E>& old) {
  std::vector<E> fresh;
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (E e = Pass::run(old[i])) { if (fresh.empty()) fresh = old; fresh[i] = std::move(e); }
  }
  return fresh;
}
inline std::vector<E> either(std::vector<E> fresh, const std::vector<E>& old) {
  if (fresh.empty()) return old;
  return fresh;
}
"""


def tree(nodes: list[Fields]) -> str:
    """Returns the C++ declarations of a tree type with these nodes. Node 0 is a number, and node 1 a sum."""
    lines = [f"#include <{header}>" for header in ("memory", "optional", "string", "variant", "vector")]
    lines.append("struct Exp; using E = std::shared_ptr<const Exp>;")
    for n, fields in enumerate(nodes):
        lines.append(f"struct N{n} {{ {' '.join(f'{kind} f{i};' for i, kind in enumerate(fields))} }};")
    cases = ", ".join(f"N{n}" for n in range(len(nodes)))
    return "\n".join([*lines, f"struct Exp : std::variant<{cases}> {{ using variant::variant; }};\n"])


def visitor_case(name: str, n: int, fields: Fields, extra: int) -> str:
    children = [i for i, kind in enumerate(fields) if kind in ("E", LIST)]
    body = [f"auto r{i} = {'run' if fields[i] == 'E' else f'each<{name}>'}(x.f{i});" for i in children]
    if n == 1:
        body.append("auto a = std::get_if<N0>((r0 ? r0 : x.f0).get()), b = std::get_if<N0>((r1 ? r1 : x.f1).get());")
        body.append(f"if (a && b) return node(N0{{a->f0 + b->f0 + {extra}}});")
    if children:
        changed = " || ".join(f"r{i}" if fields[i] == "E" else f"!r{i}.empty()" for i in children)
        parts = (f"either(std::move(r{i}), x.f{i})" if i in children else f"x.f{i}" for i in range(len(fields)))
        body.append(f"if ({changed}) return node(N{n}{{{', '.join(parts)}}});")
    return f"  E operator()(const N{n}& x) const {{ {' '.join(body)} return nullptr; }}\n"


def visitor(nodes: list[Fields], passes: int) -> str:
    text = tree(nodes) + VISITOR_SUPPORT
    for p in range(passes):
        name = f"Pass{p}"
        text += f"struct {name} {{\n  static E run(const E& e) {{ return std::visit({name}{{}}, *e); }}\n"
        text += "".join(visitor_case(name, n, fields, p) for n, fields in enumerate(nodes))
        text += f"}};\nE pass{p}(const E& e) {{ return either({name}::run(e), e); }}\n"
    return text


def library(nodes: list[Fields], passes: int) -> str:
    return "#include <pleach/strategy.hpp>\nusing namespace pleach;\n" + tree(nodes) + "".join(f"""
E pass{p}(const E& e) {{
  return rewrite(everywherebu(rule([](const N1& x) -> std::optional<N0> {{
    auto a = as<N0>(x.f0), b = as<N0>(x.f1);
    if (a && b) return N0{{a->f0 + b->f0 + {p}}};
    return std::nullopt;
  }})), e);
}}
""" for p in range(passes))


def compile_seconds(source: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*COMPILE, "-c", source, "-o", source.with_suffix(".o")], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_compiling(folder: Path, tries: int) -> None:
    print("| kinds of node | passes | visitor | library | ratio |\n| --- | --- | --- | --- | --- |")
    for kinds, passes in ((10, 1), (60, 1), (60, 6)):
        nodes: list[Fields] = [("int",), *itertools.islice(itertools.cycle(SHAPES), kinds - 1)]
        sources = [folder / f"{write.__name__}-{kinds}-{passes}.cpp" for write in (visitor, library)]
        for source, write in zip(sources, (visitor, library)):
            source.write_text(write(nodes, passes))
        rounds = [[compile_seconds(source) for source in sources] for _ in range(tries)]
        hand, ours = (min(seconds[side] for seconds in rounds) for side in (0, 1))
        print(f"| {kinds} | {passes} | {hand:.1f} s | {ours:.1f} s | {ours / hand:.2f} |", flush=True)


def time_running(folder: Path, name: str) -> None:
    subprocess.run([*COMPILE, HERE / f"{name}.cpp", "-o", folder / name], check=True)
    if subprocess.run([folder / name]).returncode != 0:
        sys.exit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("running", "compiling", "in-place"))
    parser.add_argument("--tries", type=int, default=3, help="how often to compile each file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.only in (None, "running"):
            time_running(Path(folder), "passes")
            print(flush=True)
        if options.only in (None, "compiling"):
            time_compiling(Path(folder), options.tries)
            print(flush=True)
        if options.only in (None, "in-place"):
            time_running(Path(folder), "in_place")


if __name__ == "__main__":
    main()
