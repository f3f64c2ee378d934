"""rules.py PLEACH [SPEC.rec...]: measures `pleach reduce` on each engine, with an empty cache and with a warm one."""
import sys
import tempfile
from pathlib import Path

from measure import fastest, from_empty_cache, run

ROOT = Path(__file__).resolve().parents[1]
OWN_SPECS = [ROOT / "examples" / "queens.rec", *sorted((ROOT / "bench" / "rules").glob("*.rec"))]
AUTO_FACTOR = 1.5
AUTO_SECONDS = 0.3


def report(pleach: str, spec: Path) -> bool:
    vm, native, auto = ([pleach, "reduce", str(spec), "--engine", engine] for engine in ("vm", "native", "auto"))
    # The engines take turns, so that a change in the machine's load affects them all.
    runs = [from_empty_cache(command) for command in 3 * (vm, native, auto)]
    cold = [min(runs[engine::3], key=lambda each: each.wall) for engine in range(3)]
    with tempfile.TemporaryDirectory() as cache:
        run(native, Path(cache))
        warm = fastest(native, Path(cache))
    if len({each.digest for each in (*cold, warm)}) != 1:
        sys.exit(f"{spec}: the engines differ")
    allowed = AUTO_FACTOR * min(cold[0].wall, cold[1].wall) + AUTO_SECONDS
    times = " | ".join(f"{each.wall:.3f}" for each in (*cold, warm))
    print(f"| {spec.stem} | {times} | {warm.megabytes:.0f} | {cold[2].wall / allowed:.2f} |", flush=True)
    return cold[2].wall <= allowed


def main(pleach: str, specs: list[Path]) -> int:
    print("| specification | vm s | native, cold s | auto, cold s | warm s | peak MB | auto / allowed |")
    print("| --- |" + " ---: |" * 6)
    return 0 if all([report(pleach, spec) for spec in specs]) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], [Path(name) for name in sys.argv[2:]] or OWN_SPECS))
