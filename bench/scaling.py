"""scaling.py PLEACH [NAME...]: does ten times the input take at most about twelve times the time and the memory?

Each job runs at a size and at ten times that size. The time is the least processor time of three runs.
"""
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RUNS = 3
MAX_RATIO = 12
NOISE = 1.25  # A job fails beyond this much of MAX_RATIO.


@dataclass
class Job:
    name: str
    file: str
    command: str  # FILE stands for the file, which is also the standard input.
    size: int
    text: Callable[[int], str]


def each(count: int, pattern: str, separator: str = "\n") -> str:
    """The pattern with its number for each `§`, and the next for each `¶`."""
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


def stratego_tests(count: int) -> str:
    return "module big\nrules\n" + each(count, "  R§ : x -> (x, §)\n  // test: <R§> 0 => (0, §)")


def tram_tests(count: int) -> str:
    return each(count, "f§(X) = c(X);\n! test: f§(a) => c(a)")


JOBS = [
    Job("Tram rules", "a.trm", "reduce FILE -e f0(nil)", 2000, tram),
    Job("REC rules", "a.rec", "reduce FILE", 2000, rec),
    Job("ARI rules", "a.ari", "reduce FILE -e f0(z)", 2000, ari),
    Job("Tram, one symbol", "a.trm", "reduce FILE -e f(c0)", 2000, lambda n: each(n, "f(c§) = c¶;")),
    Job("Tram terms", "terms", "reduce peano.trm -i FILE", 50_000, lambda n: each(n, "plus(s(s(z)), c(a, b))")),
    Job("Stratego", "a.str", "run FILE", 500, stratego),
    Job("attribute grammar", "a.ag", "ag FILE", 300, grammar),
    Job("ATerm", "a.aterm", "convert FILE", 100_000, lambda n: f"""[{each(n, 'Add(Var("x§"),Int(§))', ',')}]"""),
    Job("ATerm, deep", "a.aterm", "convert FILE --to pretty", 300_000, lambda n: "F(1," * n + "Z" + ")" * n),
    Job("JSON", "a.json", "convert FILE --to json", 50_000, lambda n: f"""[{each(n, '{"id§": [§, 1.5]}', ',')}]"""),
    Job("s-expressions", "a.scm", "convert FILE --to sexpr", 30_000, lambda n: each(n, '(define (f§ x) (+ x § "s"))')),
    Job("a drawing", "a.aterm", "convert FILE --to svg", 3000, lambda n: f"[{each(n, 'F(G(§))', ',')}]"),
    Job("check", "a.rec", "check FILE", 1000, rec),
    Job("check, both questions", "a.ari", "check FILE --confluence --termination", 300, ari),
    Job("compile", "a.trm", "compile FILE --emit-cpp -o -", 1000, tram),
    Job("compile, Stratego", "a.str", "compile FILE --emit-cpp -o -", 500, stratego),
    Job("test", "a.trm", "test FILE --coverage", 2000, tram_tests),
    Job("test, Stratego", "a.str", "test FILE --coverage", 500, stratego_tests),
    Job("--why and --profile", "a.trm", "reduce FILE -e f0(a) --why 1 --profile", 2000,
        lambda n: each(n, "f§(X) = f¶(X);")),
    Job("--trace and its page", "a.trm", "reduce FILE -e f0(a) --trace --trace-html page.html", 2000,
        lambda n: each(n, "f§(X) = f¶(X);")),
    Job("warning-at", "a.scm", "run warn.str -i FILE", 3000, lambda n: each(n, "(f§ x)")),
    Job("rewrite", "a.py", "rewrite -p len($x)==0 -r not($x) FILE", 2000,
        lambda n: each(n, "def f§(a):\n    return len(a.b§) == 0\n")),
    Job("rewrite, one chain near an error", "a.js", "rewrite -p $x+$y -r $x-$y FILE", 10000,
        lambda n: "x = a\n" + each(n, "+ b§") + ";\nfunction f( { @ }\n"),
    Job("repl", "script", "repl peano.trm", 2000, lambda n: "\n".join(["c(", each(n, "plus(z, a),"), "a)"])),
]
HELPERS = {
    "peano.trm": "plus(z, Y) = Y; plus(s(X), Y) = s(plus(X, Y));",
    "warn.str": 'module warn imports libstratego-lib pleach/origins strategies main = map(warning-at(|"here")); !0',
}


def cost(pleach: Path, job: Job, size: int, folder: Path) -> tuple[float, float]:
    """Seconds and megabytes. GNU time gives the peak of the child alone, where wait4 would count this process too."""
    (folder / job.file).write_text(job.text(size))
    words = ["/usr/bin/time", "-q", "-o", "peak", "-f", "%M", str(pleach)]
    words += job.command.replace("FILE", job.file).split()
    seconds = []
    for _ in range(RUNS):
        with (folder / job.file).open() as source, (folder / "errors").open("w") as errors:
            child = subprocess.Popen(words, cwd=folder, stdin=source, stdout=subprocess.DEVNULL, stderr=errors,
                                     env={**os.environ, "PLEACH_ENGINE": "vm"})
            _, status, usage = os.wait4(child.pid, 0)
        # 3 is `check`'s MAYBE.
        if os.waitstatus_to_exitcode(status) not in ((0, 3) if job.command.startswith("check") else (0,)):
            sys.exit(f"{job.name} failed:\n{(folder / 'errors').read_text()[:2000]}")
        seconds.append(usage.ru_utime + usage.ru_stime)
    return min(seconds), int((folder / "peak").read_text()) / 1024


def main(pleach: Path, names: list[str]) -> int:
    print("| job | larger input | time | ratio | memory | ratio |\n| --- | ---: | ---: | ---: | ---: | ---: |")
    worst = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, text in HELPERS.items():
            (folder / name).write_text(text)
        for job in (job for job in JOBS if not names or job.name in names):
            small, (seconds, memory) = cost(pleach, job, job.size, folder), cost(pleach, job, 10 * job.size, folder)
            ratios = seconds / small[0], memory / small[1]
            worst = max(worst, *ratios)
            print(f"| {job.name} | {(folder / job.file).stat().st_size / 1e6:.1f} MB | {seconds:.2f} s "
                  f"| {ratios[0]:.1f} | {memory:.0f} MB | {ratios[1]:.1f} |", flush=True)
    return 0 if worst <= MAX_RATIO * NOISE else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
