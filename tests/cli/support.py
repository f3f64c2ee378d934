"""What the command-line tests share: a scratch folder with a cache of its own, and a way to run pleach in it."""
import contextlib
import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PLEACH = Path(os.environ.get("PLEACH", ROOT / "build" / "pleach")).resolve()
SANITIZED = os.environ.get("PLEACH_SANITIZED") == "1"
HAS_CODE = os.environ.get("PLEACH_CODE") != "0"
ENGINES = ("vm", "native")
PEANO = ROOT / "examples" / "peano.trm"
SPIN = "spin(X) = spin(X);"


def numeral(count):
    return nested("s(", "z", count)


def nested(opening, core, depth):
    return opening * depth + core + ")" * depth


def limited(kind, amount):
    """Returns a preexec_fn that lowers one soft limit."""
    return lambda: resource.setrlimit(kind, (amount, resource.getrlimit(kind)[1]))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("it never happened")
        time.sleep(0.01)


class CliTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.cache = self.folder / "cache" / "pleach"
        self.env = {**os.environ, "XDG_CACHE_HOME": str(self.cache.parent), "TMPDIR": str(self.temporary)}
        self.env.pop("PLEACH_ENGINE", None)
        self.addCleanup(wait_until, lambda: not self.kill_processes())

    def processes(self):
        """The ids of the running processes that this test has started, directly or not."""
        mark = f"XDG_CACHE_HOME={self.cache.parent}\0".encode()
        found = []
        for environment in Path("/proc").glob("[0-9]*/environ"):
            with contextlib.suppress(OSError):
                if mark in environment.read_bytes():
                    found.append(int(environment.parent.name))
        return found

    def kill_processes(self):
        """Kills any compiler that was left behind, and returns whether there was one."""
        found = self.processes()
        for process in found:
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        return bool(found)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def start(self, *arguments, program=PLEACH, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True,
                   "env": self.env, "cwd": self.folder, **options}
        process = self.enterContext(subprocess.Popen([program, *map(str, arguments)], **options))
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status=0):
        """Waits for the process, checks its exit status, and returns its stdout and stderr."""
        stdout, stderr = process.communicate(timeout=600)
        self.assertEqual(process.returncode, status, stderr)
        return stdout, stderr

    def output(self, *arguments, **options):
        """Runs a command that must succeed with an empty stderr, and returns its stdout."""
        stdout, stderr = self.finish(self.start(*arguments, **options))
        self.assertEqual(stderr, "")
        return stdout

    def failure(self, status, *arguments, **options):
        """Runs a command that must end with this status, and returns its stderr."""
        return self.finish(self.start(*arguments, **options), status)[1]

    def assert_long_equal(self, actual, expected):
        self.assertTrue(actual == expected, f"got {len(actual)} characters, {actual[:60]!r}...")
