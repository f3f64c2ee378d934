"""race.py PLEACH [SPEC.rec...]: races `pleach reduce` against the same rules translated into OCaml and Haskell.

The default specifications are the ordinary programs in programs/, and the translations are left in build/race/. A ratio
compares CPU time with that of the faster peer. The exit status is 1 if any outputs differ, or if the geometric mean of
the ratios for native code is above 1.
"""
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))

import haskell  # noqa: E402
import ocaml  # noqa: E402
from constants import hoist_constants  # noqa: E402
from measure import Run, run  # noqa: E402
from spec import Spec  # noqa: E402

BUILD = HERE.parents[1] / "build" / "race"
OWN_SPECS = [HERE / "programs" / f"{name}.rec"
             for name in ("allocate", "compress", "earley", "eliminate", "infer", "machine", "reach", "sat")]
OCAMLOPT = ["ocamlopt", "-O3", "-unsafe", "-inline", "200", "-w", "-a"]
GHC = ["ghc", "-O2", "-v0", "-w"]
ROUNDS = 3
MAX_RATIO = 1


def build(compiler: list[str], source: Path, text: str) -> Path:
    source.parent.mkdir(parents=True, exist_ok=True)
    if not source.exists() or source.read_text() != text:  # GHC recompiles a file whenever it is written.
        source.write_text(text)
    subprocess.run([*compiler, source.name, "-o", source.stem], cwd=source.parent, check=True)
    return source.with_suffix("")


def race(pleach: str, path: Path, cache: Path) -> list[Run]:
    """Returns the fastest runs of native code, the VM, OCaml and GHC."""
    native, vm = ([pleach, "reduce", str(path), "--engine", engine] for engine in ("native", "vm"))
    expected = run(native, cache).digest  # This fills the cache, and reports any mistakes in the specification.
    spec = Spec(path)
    hoist_constants(spec)
    by_ocaml = build(OCAMLOPT, BUILD / path.stem / "ocaml" / "main.ml", ocaml.translate(spec))
    by_ghc = build(GHC, BUILD / path.stem / "ghc" / "Main.hs", haskell.translate(spec))
    # OCaml 4 recurses on the system's stack, whereas pleach and GHC manage their own.
    commands = {"native code": native, "the VM": vm, "OCaml": ["prlimit", "--stack=unlimited", str(by_ocaml)],
                "GHC": [str(by_ghc)]}
    # The four take turns, so that a change in the machine's load affects them all.
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for name in ROUNDS * list(commands):
        runs[name].append(run(commands[name], cache))
        if runs[name][-1].digest != expected:
            sys.exit(f"{path}: the output of {name} differs from that of pleach's first native run")
    return [min(each, key=lambda one: one.cpu) for each in runs.values()]


def main(pleach: str, paths: list[Path]) -> int:
    print("| program | native s | MB | VM s | MB | OCaml s | MB | GHC s | MB | native / peer | VM / peer |")
    print("| --- |" + " ---: |" * 10, flush=True)
    native_ratios, vm_ratios = [], []
    with tempfile.TemporaryDirectory() as cache:
        for path in paths:
            native, vm, *peers = race(pleach, path, Path(cache))
            best = min(peer.cpu for peer in peers)
            native_ratios.append(native.cpu / best)
            vm_ratios.append(vm.cpu / best)
            cells = " | ".join(f"{each.cpu:.3f} | {each.megabytes:.0f}" for each in (native, vm, *peers))
            print(f"| {path.stem} | {cells} | {native_ratios[-1]:.2f} | {vm_ratios[-1]:.2f} |", flush=True)
    mean = geometric_mean(native_ratios)
    print(f"| geometric mean |{' |' * 8} **{mean:.2f}** | **{geometric_mean(vm_ratios):.2f}** |")
    return 0 if mean <= MAX_RATIO else 1


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], [Path(name) for name in sys.argv[2:]] or OWN_SPECS))
