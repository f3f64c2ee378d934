"""Times Stratego: three jobs against hand-written C++, the start-up of a small program, and checking a long one.

scaling.py checks how the three jobs grow with the size of the tree.
"""
import ast
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ROOT / "bench" / "stratego"
LEAVES = 500_000  # A tree has twice as many nodes.
RUNS = 7
MAX_START_MILLISECONDS = 50
CHECKED_LINES = 10_000
MAX_CHECK_MILLISECONDS = 300


def job_milliseconds(commands: list[list[str]], job: str) -> list[float]:
    """Returns the CPU time that each command reports for the job alone. Exits if their results differ."""
    outputs = [subprocess.check_output([*command, job, str(LEAVES)], text=True) for command in commands]
    reports = [ast.literal_eval(output) for output in outputs]
    if len({report[1:] for report in reports}) != 1:
        sys.exit(f"{job}: the results differ: {reports}")
    return [report[0] / 1000 for report in reports]


def compare_jobs(pleach: str, scratch: Path) -> bool:
    by_hand = str(scratch / "by-hand")
    compiler = os.environ.get("CXX", "g++")
    subprocess.run([compiler, "-std=c++20", "-O2", SOURCES / "by_hand.cpp", "-o", by_hand], check=True)
    native = [pleach, "run", str(SOURCES / "jobs.str"), "--engine", "native", "--"]
    print("| job | hand-written C++ | pleach | ratio |\n| --- | ---: | ---: | ---: |")
    meets_target = True
    for job in ("fold", "innermost", "rename"):
        # The two programs alternate, so that a change in the machine's load affects both.
        rounds = [job_milliseconds([[by_hand], native], job) for _ in range(RUNS)]
        theirs, ours = (min(column) for column in zip(*rounds))
        print(f"| {job} | {theirs:.1f} ms | {ours:.1f} ms | {ours / theirs:.2f} |")
        if ours > theirs:
            print(f"{job} misses its target, a ratio of at most 1", file=sys.stderr)
            meets_target = False
    return meets_target


def wall_milliseconds(command: list[str | Path], scratch: Path) -> float:
    times = []
    for run in range(3 * RUNS):
        environment = {**os.environ, "XDG_CACHE_HOME": str(scratch / f"cache{run}"), "PLEACH_ENGINE": "auto"}
        start = time.perf_counter()
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def long_program() -> str:
    unit = """signature constructors
  Node{n} : Exp * List(Exp) -> Exp
rules
  Step{n} : Node{n}(a, [b | cs]) -> Node{n}(<walk{n}> b, <conc> (cs, [a])) where not(<eq> (a, b))
  Step{n} : Node{n}(a, []) -> $[node [<write-to-string> a] of {n}]
strategies
  walk{n} = {{| Seen{n} : topdown(try(Step{n} <+ note{n})); map(Seen{n} <+ id) |}}
  note{n} =
    ?Node{n}(x, ys); where(<filter(is-string); length> ys => count)
    ; if <gt> (count, {n}) then rules(Seen{n} : Node{n}(x, _) -> count) else Node{n}(id, reverse) end
"""
    units = CHECKED_LINES // unit.count("\n")
    return "module long imports libstratego-lib\n" + "".join(unit.format(n=n) for n in range(units))


def main(pleach: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        meets_target = compare_jobs(pleach, scratch)
        example = ROOT / "examples" / "stratego" / "simplify"
        start = wall_milliseconds([pleach, "run", f"{example}.str", "-i", f"{example}.aterm"], scratch)
        (scratch / "long.str").write_text(long_program())
        check = wall_milliseconds([pleach, "check", scratch / "long.str"], scratch)
    print(f"\na small program, from an empty cache: {start:.1f} ms\nchecking {CHECKED_LINES} lines: {check:.0f} ms")
    return 0 if meets_target and start < MAX_START_MILLISECONDS and check < MAX_CHECK_MILLISECONDS else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
