"""Checks that the instructions and the memory of each job grow no faster than n log n in the size of its input.

Each job runs at a size and at ten times that size. Valgrind counts the instructions, so the verdict does not depend on
the machine's load or caches. The instructions of a run at size 1 are subtracted from both counts, because start-up
would otherwise hide the growth. A job that is quadratic on purpose runs last, to show that the check can fail.
"""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FACTOR = 10
# Linear work grows 10 times, and quadratic work 100 times. From 100 items up, n log n grows at most 15 times.
MAX_GROWTH = 15
VALGRIND_DIVISOR = 5  # Valgrind is slow, so it runs on sizes this many times smaller, unless --full is given.
STRATEGO_JOBS = Path(__file__).resolve().parent / "stratego" / "jobs.str"
CALC = Path(__file__).resolve().parents[1] / "examples" / "syntax" / "Calc.sdf3"


@dataclass
class Job:
    name: str
    file: str
    command: str  # The arguments of pleach. FILE stands for the file, which is also standard input, SIZE for the size.
    size: int  # The smaller of the two sizes. At least 100 * VALGRIND_DIVISOR, for MAX_GROWTH to allow n log n.
    text: Callable[[int], str]  # Returns the content of the file for a size.


def each(count: int, pattern: str, separator: str = "\n") -> str:
    """Repeats the pattern `count` times. In repetition i, `§` becomes i and `¶` becomes i + 1."""
    return separator.join(pattern.replace("§", str(i)).replace("¶", str(i + 1)) for i in range(count))


def tram(count: int) -> str:
    return each(count, "f§(nil) = z;\nf§(cons(X, Y)) = s(f¶(Y));")


def rec(count: int) -> str:
    return "\n".join(["REC-SPEC Big\nSORTS Nat\nCONS\nz : -> Nat\ns : Nat -> Nat\nOPNS",
                      each(count + 1, "f§ : Nat -> Nat"), "VARS X : Nat\nRULES",
                      each(count, "f§(z) -> z\nf§(s(X)) -> s(f¶(X))"), "EVAL\nf0(s(z))\nEND-SPEC"])


def ari(count: int) -> str:
    return (f"(format TRS) (fun z 0) (fun s 1)\n{each(count + 1, '(fun f§ 1)')}\n"
            + each(count, "(rule (f§ z) z) (rule (f§ (s x)) (s (f¶ x)))"))


def stratego(count: int) -> str:
    return (f"module big imports libstratego-lib\nsignature constructors\n"
            f"{each(count + 1, '  C§ : a * a -> a')}\nrules\n"
            + each(count, "  R : C§(x, y) -> C¶(y, <s§> x) where <gt> (x, 0)\n  s§ = try(inc)")
            + "\n  main = !C0(1, 2); R")


def grammar(count: int) -> str:
    return (each(count, "DATA N§ | Leaf value : Int | Pair left : N¶ right : N¶\n"
                        "ATTR N§ [ depth : Int | | sum USE {+} {0} : Int ]\n"
                        "SEM N§ | Leaf lhs.sum = @value * @lhs.depth")
            + f"\nDATA N{count} | End\nATTR N{count} [ depth : Int | | sum USE {{+}} {{0}} : Int ]\nWRAPPER N0\n")


def calc(count: int) -> str:
    return each(count, "while x§ < 9 { let y = f(§, (x - 1)) * 2; }  # Line §.")


def stratego_tests(count: int) -> str:
    return "module big\nrules\n" + each(count, "  R§ : x -> (x, §)\n  // test: <R§> 0 => (0, §)")


def tram_tests(count: int) -> str:
    return each(count, "f§(X) = c(X);\n! test: f§(a) => c(a)")


def native_stratego(name: str) -> Job:
    """One of the jobs of jobs.str, which builds its own tree of SIZE leaves."""
    return Job(f"native Stratego, {name}", "jobs.str", f"run FILE --engine native -- {name} SIZE", 50_000,
               lambda _: STRATEGO_JOBS.read_text())


JOBS = [
    Job("Tram rules", "a.trm", "reduce FILE -e f0(nil)", 2000, tram),
    Job("REC rules", "a.rec", "reduce FILE", 2000, rec),
    Job("ARI rules", "a.ari", "reduce FILE -e f0(z)", 2000, ari),
    Job("Tram, one symbol", "a.trm", "reduce FILE -e f(c0)", 2000, lambda n: each(n, "f(c§) = c¶;")),
    Job("Tram terms", "terms", "reduce peano.trm -i FILE", 50_000, lambda n: each(n, "plus(s(s(z)), c(a, b))")),
    Job("Stratego", "a.str", "run FILE", 500, stratego),
    Job("attribute grammar", "a.ag", "ag FILE", 500, grammar),
    Job("ATerm", "a.aterm", "convert FILE", 100_000, lambda n: f"""[{each(n, 'Add(Var("x§"),Int(§))', ',')}]"""),
    Job("ATerm, deep", "a.aterm", "convert FILE --to pretty", 300_000, lambda n: "F(1," * n + "Z" + ")" * n),
    Job("JSON", "a.json", "convert FILE --to json", 50_000, lambda n: f"""[{each(n, '{"id§": [§, 1.5]}', ',')}]"""),
    Job("s-expressions", "a.scm", "convert FILE --to sexpr", 30_000, lambda n: each(n, '(define (f§ x) (+ x § "s"))')),
    Job("a drawing", "a.aterm", "convert FILE --to svg", 3000, lambda n: f"[{each(n, 'F(G(§))', ',')}]"),
    Job("check", "a.rec", "check FILE", 1000, rec),
    Job("check --confluence", "a.ari", "check FILE --confluence", 500, ari),
    # The search for a path order is quadratic until it reaches its step limit, at a few thousand symbols. This job is
    # larger than that, so it checks that the limit keeps the whole analysis linear.
    Job("check --termination", "a.ari", "check FILE --termination", 15_000, ari),
    Job("compile", "a.trm", "compile FILE --emit-cpp -o -", 1000, tram),
    Job("compile, Stratego", "a.str", "compile FILE --emit-cpp -o -", 500, stratego),
    Job("test", "a.trm", "test FILE --coverage", 2000, tram_tests),
    Job("test, Stratego", "a.str", "test FILE --coverage", 500, stratego_tests),
    Job("--why and --profile", "a.trm", "reduce FILE -e f0(a) --why 1 --profile", 2000,
        lambda n: each(n, "f§(X) = f¶(X);")),
    Job("--trace and its page", "a.trm", "reduce FILE -e f0(a) --trace --trace-html page.html", 2000,
        lambda n: each(n, "f§(X) = f¶(X);")),
    Job("warning-at", "a.scm", "run warn.str -i FILE", 3000, lambda n: each(n, "(f§ x)")),
    Job("rewrite", "a.py", "rewrite -p len($x)==0 -r not($x) FILE --timeout 3600", 2000,
        lambda n: each(n, "def f§(a):\n    return len(a.b§) == 0\n")),
    Job("rewrite, one chain near an error", "a.js", "rewrite -p $x+$y -r $x-$y FILE --timeout 3600", 10000,
        lambda n: "x = a\n" + each(n, "+ b§") + ";\nfunction f( { @ }\n"),
    Job("SDF3 grammar", "a.sdf3", "check FILE", 500,
        lambda n: "module a context-free syntax\n" + each(n, "S§.C§ = <k§ <S¶*>;>") + f"\nS{n}.End = <end>"),
    Job("parse by SDF3", "a.calc", f"parse FILE --grammar {CALC}", 20_000, calc),
    Job("parse by SDF3, deep", "a.calc", f"parse FILE --grammar {CALC}", 50_000,
        lambda n: "print " + "-(" * n + "1" + ")" * n + ";"),
    Job("format", "a.calc", f"format FILE --grammar {CALC}", 5000, calc),
    Job("rewrite by SDF3", "a.calc", f"rewrite -p $x*2 -r $x+$x FILE --grammar {CALC} --timeout 3600", 2000, calc),
    Job("repl", "script", "repl peano.trm", 2000, lambda n: "\n".join(["c(", each(n, "plus(z, a),"), "a)"])),
    *map(native_stratego, ("fold", "innermost", "rename")),
]
QUADRATIC = Job("control: naive list reversal", "terms", "reduce reverse.trm -i FILE", 500,
                lambda n: f"reverse({'cons(a, ' * n}nil{')' * n})")
SUPPORT_FILES = {
    "reverse.trm": "reverse(nil) = nil; reverse(cons(X, L)) = append(reverse(L), cons(X, nil));"
                   "append(nil, M) = M; append(cons(X, L), M) = cons(X, append(L, M));",
    "peano.trm": "plus(z, Y) = Y; plus(s(X), Y) = s(plus(X, Y));",
    "warn.str": 'module warn imports libstratego-lib pleach/origins strategies main = map(warning-at(|"here")); !0',
}


def run_under(tool: list[str], pleach: Path, job: Job, size: int, folder: Path) -> str:
    """Runs the job under a measuring tool, and returns what the tool wrote to the file `report`."""
    (folder / job.file).write_text(job.text(size))
    arguments = job.command.replace("FILE", job.file).replace("SIZE", str(size)).split()
    environment = {**os.environ, "PLEACH_ENGINE": "vm", "XDG_CACHE_HOME": str(folder / "cache")}
    with (folder / job.file).open() as source:
        done = subprocess.run([*tool, pleach, *arguments], cwd=folder, env=environment, stdin=source,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    # `check` exits with 3 when its answer is MAYBE.
    if done.returncode not in ((0, 3) if job.command.startswith("check") else (0,)):
        sys.exit(f"{job.name} failed:\n{done.stderr[:2000]}")
    return (folder / "report").read_text()


def instructions(pleach: Path, job: Job, size: int, folder: Path) -> int:
    """Counts the instructions of all of pleach's threads. Those of the kernel and of a C++ compiler do not count."""
    cachegrind = ["valgrind", "--quiet", "--vgdb=no", "--vex-guest-chase=no", "--tool=cachegrind", "--cache-sim=no",
                  "--cachegrind-out-file=report"]
    return int(re.findall(r"^summary: (\d+)", run_under(cachegrind, pleach, job, size, folder), re.M)[0])


def megabytes(pleach: Path, job: Job, size: int, folder: Path) -> float:
    """Returns the peak memory. GNU time measures pleach alone, whereas wait4 would include this Python process."""
    return int(run_under(["time", "-q", "-o", "report", "-f", "%M"], pleach, job, size, folder)) / 1024


def scales(pleach: Path, job: Job, divisor: int, folder: Path) -> bool:
    """Prints the job's row of the table, and returns whether both growth factors are within the bound."""
    if "--engine native" in job.command:
        # Fill the cache of native code. Valgrind emulates another processor, so it needs an entry of its own.
        instructions(pleach, job, 1, folder)
        megabytes(pleach, job, 1, folder)
    sizes = job.size, FACTOR * job.size
    start_up = instructions(pleach, job, 1, folder)
    small_work, large_work = (instructions(pleach, job, size // divisor, folder) - start_up for size in sizes)
    small_memory, large_memory = (megabytes(pleach, job, size, folder) for size in sizes)
    work_growth, memory_growth = large_work / small_work, large_memory / small_memory
    print(f"| {job.name} | {large_work / 1e6:,.1f} M | {work_growth:.2f} "
          f"| {large_memory:.0f} MB | {memory_growth:.1f} |", flush=True)
    return max(work_growth, memory_growth) <= MAX_GROWTH


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pleach", type=lambda text: Path(text).resolve())
    parser.add_argument("names", nargs="*", metavar="JOB", help="run only the jobs with these names")
    parser.add_argument("--full", action="store_true", help="count instructions at the sizes used for memory")
    options = parser.parse_args()
    if unknown := set(options.names) - {job.name for job in JOBS}:
        parser.error(f"no such job: {', '.join(sorted(unknown))}")
    jobs = [job for job in JOBS if not options.names or job.name in options.names]
    divisor = 1 if options.full else VALGRIND_DIVISOR
    print("| job | instructions | growth | memory | growth |\n| --- |" + " ---: |" * 4)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, text in SUPPORT_FILES.items():
            (folder / name).write_text(text)
        failed = [job.name for job in jobs if not scales(options.pleach, job, divisor, folder)]
        if scales(options.pleach, QUADRATIC, divisor, folder):
            sys.exit("the check is broken: it passed a quadratic job")
    for name in failed:
        print(f"{name}: grows more than {MAX_GROWTH} times", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
