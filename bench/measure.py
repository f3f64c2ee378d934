"""Runs a command, and measures its times, its peak memory and a digest of its output."""
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple, Sequence


class Run(NamedTuple):
    wall: float
    cpu: float  # Includes the time of any compiler that the command starts.
    megabytes: float
    digest: str


def run(command: Sequence[str | Path], cache: Path) -> Run:
    """Runs the command under GNU time, because a direct child of Python inherits Python's own peak memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        child = subprocess.Popen(["time", "-f", "%M", "-o", report.name, *command], stdout=subprocess.PIPE,
                                 env={**os.environ, "XDG_CACHE_HOME": str(cache)})
        assert child.stdout is not None
        digest = hashlib.sha1()
        while block := child.stdout.read(1 << 20):
            digest.update(block)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        if status != 0:
            sys.exit(f"failed: {' '.join(map(str, command))}")
        return Run(wall, usage.ru_utime + usage.ru_stime, int(report.read()) / 1024, digest.hexdigest())


def fastest(command: Sequence[str | Path], cache: Path, runs: int = 3) -> Run:
    return min((run(command, cache) for _ in range(runs)), key=lambda each: each.cpu)


def from_empty_cache(command: Sequence[str | Path]) -> Run:
    with tempfile.TemporaryDirectory() as cache:
        return run(command, Path(cache))
