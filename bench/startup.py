"""Times `pleach reduce` on a small specification from an empty cache, and checks that it starts no compiler."""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 200
MAX_MILLISECONDS = 20
MAX_MEGABYTES = 20
SPEC = Path(__file__).resolve().parents[1] / "examples" / "queens.rec"


def milliseconds(command: list[str], environment: dict[str, str]) -> float:
    start = time.perf_counter()
    output = subprocess.check_output(command, env=environment)
    elapsed = time.perf_counter() - start
    if output != b"then(digits,4)\n":
        sys.exit(f"wrong result: {output!r}")
    return 1000 * elapsed


def megabytes(command: list[str], environment: dict[str, str]) -> float:
    """Returns the peak memory. It uses GNU time, because a direct child of Python inherits Python's own peak."""
    done = subprocess.run(["time", "-f", "%M", *command], env=environment, capture_output=True, check=True)
    return int(done.stderr) / 1024


def main(pleach: str) -> int:
    command = [pleach, "reduce", str(SPEC), "-e", "queens(s(s(s(s(s(s(z)))))))", "--engine", "auto"]
    with tempfile.TemporaryDirectory() as scratch:
        compiler, cache, mark = (Path(scratch, name) for name in ("compiler", "cache", "started"))
        compiler.write_text('#!/bin/sh\ntouch "${0%/*}/started"\n')
        compiler.chmod(0o755)
        environment = {**os.environ, "CXX": str(compiler), "XDG_CACHE_HOME": str(cache)}
        times = [milliseconds(command, environment) for _ in range(RUNS)]
        memory = megabytes(command, environment)
        started = mark.exists()
    median = statistics.median(times)
    print(f"wall time:   median {median:.1f} ms, worst {max(times):.1f} ms of {RUNS} runs")
    print(f"peak memory: {memory:.1f} MB")
    print(f"compiler:    {'started' if started else 'never started'}")
    return 0 if median < MAX_MILLISECONDS and memory < MAX_MEGABYTES and not started else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
