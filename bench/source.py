"""source.py PLEACH: checks `pleach rewrite` on Python's library and system headers, and times it against ast-grep.

The library is copied first. npm fetches ast-grep into the folder that holds pleach.
"""
import argparse
import ctypes
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import warnings
from pathlib import Path

AST_GREP = "@ast-grep/cli@0.51.3"
RUNS = 5
MAX_MEGABYTES = 200
PR_SET_CHILD_SUBREAPER = 36  # From <linux/prctl.h>.
MIGRATION = Path(__file__).resolve().parents[1] / "examples" / "code" / "python3.str"

# A pattern, its replacement, and the highest allowed ratio of pleach's time to ast-grep's.
COMPARISONS = [("self.assertEqual($A, $B)", "self.check($A, $B)", 1.1),
               ("len($A)", "size($A)", 1.1),
               ("os.getlogin()", "getpass.getuser()", 0.05)]

REBUILT_CALL = {"python": "Call(f, xs) -> Call(f, <map(id)> xs)",
                "cpp": "CallExpression(f, xs) -> CallExpression(f, <map(id)> xs)"}
REBUILT_CALL["c"] = REBUILT_CALL["cpp"]

Command = list[str | Path]


def copy_python_library(target: Path) -> None:
    home = Path(sysconfig.get_path("stdlib"))
    for file in home.rglob("*.py"):
        if "site-packages" not in file.relative_to(home).parts and not file.is_symlink():
            copy = target / file.relative_to(home)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def headers(*packages: str) -> list[str]:
    listing = subprocess.check_output(["dpkg-query", "--listfiles", *packages], text=True).splitlines()
    return [name for name in listing if name.startswith("/usr/include/") and os.path.isfile(name)]


def changes_nothing(pleach: Path, scratch: Path, title: str, language: str, paths: list[str]) -> bool:
    """Checks that rules which rebuild the same term change no byte.

    Each rule prints a dot on stderr when it fires, so that the check cannot pass merely because nothing matched.
    """
    is_sound = True
    for name, rule in (("identity", "x -> x"), ("calls, by quotation", "|[ $f($xs...) ]| -> |[ $f($xs...) ]|"),
                       ("calls, by constructor", REBUILT_CALL[language])):
        rules = scratch / "same.str"
        rules.write_text(f"module same imports libstratego-lib rules R: {rule}\n"
                         'strategies main = bottomup(try(R; where(<fputs> (".", <stderr-stream>))))\n')
        done = subprocess.run([pleach, "rewrite", rules, "--lang", language, "--check", "--files-from", "-"],
                              input="\n".join(paths), capture_output=True, text=True, errors="replace")
        summary = done.stderr.lstrip(".")
        dots = len(done.stderr) - len(summary)
        print(f"{title}, {name}: {dots} terms, {summary.splitlines()[-1].lstrip('.')}", flush=True)
        is_sound &= done.returncode == 0 and not done.stdout and summary != done.stderr
    return is_sound


def compiling(folder: Path) -> set[Path]:
    found = set()
    for file in folder.rglob("*.py"):
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(file.read_bytes(), file, "exec", dont_inherit=True)
            found.add(file)
        except (SyntaxError, ValueError):
            continue
    return found


def still_compiles(pleach: Path, library: Path) -> bool:
    before = compiling(library)
    done = subprocess.run([pleach, "rewrite", MIGRATION, library, "--write", "--json"], capture_output=True, text=True)
    edits = sum(len(json.loads(line).get("edits", ())) for line in done.stdout.splitlines())
    broken = before - compiling(library)
    print(f"{MIGRATION.name}: {edits} edits, {done.stderr.splitlines()[-1]}; "
          f"{len(before)} compiled before, and {len(broken)} of them no longer do", *broken)
    return done.returncode == 0 and edits > 0 and not broken


def wait_for_orphans() -> float:
    """Waits for the processes that a command left running, and returns their CPU seconds."""
    seconds = 0.0
    while True:
        try:
            usage = os.wait3(0)[2]
        except ChildProcessError:
            return seconds
        seconds += usage.ru_utime + usage.ru_stime


def cost(command: Command, scratch: Path) -> tuple[float, float]:
    """Runs the command with an empty cache. Returns its CPU seconds, including a compiler's, and its peak megabytes."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # A compiler that outlives pleach becomes our child.
    with tempfile.TemporaryDirectory() as cache:
        subprocess.run(["time", "-o", scratch / "time", "-f", "%U %S %M", *command], check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                       env={**os.environ, "XDG_CACHE_HOME": cache})
        left_behind = wait_for_orphans()
    user, system, kilobytes = map(float, (scratch / "time").read_text().split())
    return user + system + left_behind, kilobytes / 1024


def fetch_ast_grep(pleach: Path) -> Path:
    home = pleach.parent / "ast-grep"
    subprocess.run(["npm", "install", "--prefix", home, "--ignore-scripts", "--silent", AST_GREP], check=True)
    return next(home.glob("node_modules/@ast-grep/cli-*/ast-grep"))


def compare_with_ast_grep(pleach: Path, scratch: Path, library: Path) -> bool:
    ast_grep = fetch_ast_grep(pleach)
    meets_target = True
    for pattern, replacement, bound in COMPARISONS:
        flags: Command = ["-p", pattern, "-r", replacement, "-l", "python", "-j", str(os.cpu_count()), library]
        runs = [(cost([pleach, "rewrite", *flags], scratch), cost([ast_grep, "run", *flags], scratch))
                for _ in range(RUNS)]
        ours, theirs = (min(seconds for seconds, _ in side) for side in zip(*runs))
        memory, their_memory = (max(megabytes for _, megabytes in side) for side in zip(*runs))
        print(f"{pattern}: pleach {ours:.2f} s and {memory:.0f} MB, ast-grep {theirs:.2f} s and {their_memory:.0f} MB, "
              f"ratio {ours / theirs:.3f}", flush=True)
        meets_target &= ours <= bound * theirs and memory < MAX_MEGABYTES
    return meets_target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pleach", type=lambda text: Path(text).resolve())
    parser.add_argument("--only", choices=("speed", "fidelity"))
    arguments = parser.parse_args()
    pleach, outcomes = arguments.pleach, []
    with tempfile.TemporaryDirectory() as folder:
        scratch, library = Path(folder), Path(folder, "library")
        copy_python_library(library)
        files = sorted(library.rglob("*.py"))
        size = sum(file.stat().st_size for file in files)
        print(f"Python {sys.version.split()[0]}: {len(files)} files, {size / 1e6:.0f} MB")
        if arguments.only != "fidelity":
            outcomes.append(compare_with_ast_grep(pleach, scratch, library))
        if arguments.only != "speed":
            for title, language, paths in (("Python", "python", list(map(str, files))),
                                           ("C", "c", headers("libc6-dev", "linux-libc-dev")),
                                           ("C++", "cpp", headers("libstdc++-12-dev"))):
                outcomes.append(changes_nothing(pleach, scratch, title, language, paths))
            outcomes.append(still_compiles(pleach, library))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
