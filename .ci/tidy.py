"""Runs clang-tidy on all the C++: each folder as the one file that the build makes of it, and the rest one by one."""
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def sources(pattern: str) -> list[Path]:
    listing = subprocess.check_output(["git", "ls-files", "--cached", "--others", "--exclude-standard", pattern],
                                      cwd=ROOT, text=True)
    return [ROOT / name for name in listing.splitlines()]


def parts_of(unit: Path) -> list[Path]:
    if unit.parent.name != "Unity":
        return [unit]
    return [Path(name) for name in re.findall(r'^#include "(.*)"$', unit.read_text(), re.M)]


def commands(build: Path) -> list[list[str | Path]]:
    remaining = set(sources("*.cpp"))
    result: list[list[str | Path]] = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        unit = Path(entry["file"])
        if Path(ROOT, "bench") not in unit.parents and not remaining.isdisjoint(parts_of(unit)):
            remaining -= set(parts_of(unit))
            result.append(["-p", build, unit])

    # The examples and benchmarks of attribute grammars include what pleach makes of them.
    generated = build / "tidy"
    generated.mkdir(exist_ok=True)
    for grammar in (*sources("examples/ag/*.ag"), *sources("bench/ag/*.ag")):
        header = generated / f"{grammar.stem}.hpp"
        subprocess.run([build / "pleach", "ag", grammar, "-I", ROOT / "examples" / "ag", "-o", header], check=True)
    return result + [[file, "--", "-std=c++20", "-I", ROOT / "include", "-isystem", generated]
                     for file in sorted(remaining)]


def passes(arguments: list[str | Path]) -> bool:
    done = subprocess.run(["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *arguments],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        print(done.stdout, flush=True)
    return done.returncode == 0


def main(build: Path) -> int:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(passes, commands(build)))) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
