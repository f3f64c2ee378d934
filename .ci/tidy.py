"""Runs clang-tidy on all the C++.

It spends more time in the system's headers than in a folder's own code. So a plugin keeps its checks out of them, and
it gets the folders of src/ joined into a few files. The rest it gets as the build has them, or else one by one.
"""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
JOINED_FILES = 3

# The build's commands have flags that only GCC uses.
TIDY = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", "--extra-arg=-Qunused-arguments"]

PLUGIN = ROOT / ".ci" / "tidy_scope.cpp"
LLVM = Path(shutil.which("clang-tidy") or sys.exit("clang-tidy is not installed")).resolve().parents[1]
PLUGIN_FLAGS = ["-std=c++17", "-DNDEBUG", f"-isystem{LLVM / 'include'}"]

Arguments = list[str | Path]


def sources(pattern: str) -> list[Path]:
    listing = subprocess.check_output(["git", "ls-files", "--cached", "--others", "--exclude-standard", pattern],
                                      cwd=ROOT, text=True)
    return [ROOT / name for name in listing.splitlines()]


def parts_of(unit: Path) -> list[Path]:
    if unit.parent.name != "Unity":
        return [unit]
    return [Path(name) for name in re.findall(r'^#include "(.*)"$', unit.read_text(), re.M)]


def joined(entries: list[dict[str, str]], path: Path) -> Arguments:
    """One file of all these, with the flags of them all. The lower layers come last, so their names disturb none."""
    path.write_text("".join(f'#include "{entry["file"]}"\n' for entry in reversed(entries)))
    words = (word for entry in entries for word in shlex.split(entry["command"].replace("-isystem ", "-isystem")))
    flags = dict.fromkeys(word for word in words if word.startswith(("-I", "-isystem", "-D", "-W", "-std")))
    return [path, "--", *flags]


def without_precompiled_headers(build: Path, folder: Path) -> list[dict[str, str]]:
    """The build's commands, which are also written to `folder`. Clang cannot read what GCC has precompiled."""
    entries: list[dict[str, str]] = json.loads((build / "compile_commands.json").read_text())
    for entry in entries:
        entry["command"] = re.sub(r' -include ("[^"]*|\S*)cmake_pch\.hxx"?', "", entry["command"])
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return entries


def commands(build: Path) -> list[list[Arguments]]:
    """For each job a command, and then any that do the same work in parts."""
    generated = build / "tidy"
    # The judge of C and C++ needs clang's own headers, which only the differential test installs.
    remaining = set(sources("*.cpp")) - set(sources("tests/differential/judges/*.cpp")) - {PLUGIN}
    folders = []
    others: list[Arguments] = [[PLUGIN, "--", *PLUGIN_FLAGS]]
    for entry in without_precompiled_headers(build, generated):
        unit = Path(entry["file"])
        if Path(ROOT, "bench") not in unit.parents and not remaining.isdisjoint(parts_of(unit)):
            remaining -= set(parts_of(unit))
            if build / "src" in unit.parents:
                folders.append(entry)
            else:
                others.append(["-p", generated, unit])
    # Neighbours go to different files, since a folder is split where its private names would clash.
    groups = [folders[first::JOINED_FILES] for first in range(JOINED_FILES)]
    jobs = []
    for number, group in enumerate(groups):
        apart: list[Arguments] = [["-p", generated, entry["file"]] for entry in group]
        jobs.append([joined(group, generated / f"joined{number}.cpp"), *apart])

    # The examples and benchmarks of attribute grammars include what pleach makes of them.
    for grammar in (*sources("examples/ag/*.ag"), *sources("bench/ag/*.ag")):
        header = generated / f"{grammar.stem}.hpp"
        subprocess.run([build / "pleach", "ag", grammar, "-I", ROOT / "examples" / "ag", "-o", header], check=True)
    for file in sorted(remaining):
        others.append([file, "--", "-std=c++20", "-I", ROOT / "include", "-isystem", generated])
    return jobs + [[command] for command in others]


def tidy_with_plugin(generated: Path) -> Arguments:
    """Builds the plugin, and returns the command that uses it."""
    library = generated / "tidy_scope.so"
    subprocess.run(["clang++", *PLUGIN_FLAGS, "-shared", "-fPIC", PLUGIN, "-o", library], check=True)
    tidy: Arguments = [*TIDY, f"--load={library}", "--checks=pleach-own-code"]

    # A plugin that hid too much would let everything pass.
    faulty = generated / "faulty.cpp"
    faulty.write_text("#include <cstddef>\nnamespace own { int* pointer = 0; }\n")
    if "modernize-use-nullptr" not in subprocess.run([*tidy, faulty, "--"], capture_output=True, text=True).stdout:
        sys.exit(f"with {PLUGIN.name}, clang-tidy misses the fault in {faulty}")
    return tidy


def passes(tidy: Arguments, job: list[Arguments]) -> bool:
    done = subprocess.run([*tidy, *job[0]], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode == 0:
        return True
    print(done.stdout, flush=True)
    if len(job) == 1 or "[clang-diagnostic-" not in done.stdout:
        return False
    print("Those folders do not compile as one file, so they are checked apart, which takes longer.", flush=True)
    return all([passes(tidy, [part]) for part in job[1:]])


def main(build: Path) -> int:
    (build / "tidy").mkdir(exist_ok=True)
    tidy = tidy_with_plugin(build / "tidy")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(partial(passes, tidy), commands(build)))) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
