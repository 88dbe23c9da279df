"""Run a command and measure it from outside."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

SAMPLING_SECONDS = 0.2
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Measured(NamedTuple):
    """Wall-clock time, the peak resident memory of all its processes together, and its output."""

    seconds: float
    bytes: int
    output: str

    def value(self) -> Any:
        """The JSON on the last line of the output."""
        return json.loads(self.output.splitlines()[-1])


def measure(command: list[str], folder: Path | None = None, **environment: str) -> Measured:
    """Run the command to its end; if it fails, raise with what it said."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=output, stderr=errors
        )
        totals: list[int] = []
        done = threading.Event()
        sampler = threading.Thread(target=_sample, args=(child.pid, totals, done), daemon=True)
        sampler.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        done.set()
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode:
            raise RuntimeError(f"{command} failed:\n{errors.read()[-3000:]}")
        # Samples can miss a short peak; the kernel's figure is exact, but for one process only.
        return Measured(seconds, max([usage.ru_maxrss * MAXRSS_UNIT, *totals]), output.read())


def task(name: str, *arguments: Any) -> Measured:
    """Run a function of `speed_tasks` in a process of its own."""
    module = "dcut_benchmark.speed.tasks"
    return measure([sys.executable, "-m", module, name, json.dumps(arguments)])


def _sample(pid: int, totals: list[int], done: threading.Event) -> None:
    while not done.wait(SAMPLING_SECONDS):
        with suppress(psutil.Error):  # a process ended meanwhile
            root = psutil.Process(pid)
            family = [root, *root.children(recursive=True)]
            totals.append(sum(process.memory_info().rss for process in family))
