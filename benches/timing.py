"""What the benchmarks share."""

import math
import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Command = Sequence[str | Path]
# A rival that has not finished by then is stopped, and counts as taking this long.
PATIENCE_SECONDS = 60


def gallery() -> list[Path]:
    return sorted((ROOT / "problems").glob("*.opt"))


def measure(command: Command, folder: Path | None = None, may_fail: bool = False) -> tuple[float, float]:
    """The wall-clock milliseconds of one run, and its peak megabytes."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        timer = threading.Timer(PATIENCE_SECONDS, process.kill)
        if may_fail:
            timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        taken = 1000 * (time.perf_counter() - start)
        timer.cancel()
    if os.waitstatus_to_exitcode(status) not in (0, 1, 3) and not may_fail:
        sys.exit(f"{command} failed")
    return taken, usage.ru_maxrss / 1024


def milliseconds(command: Command, runs: int, folder: Path | None = None, may_fail: bool = False) -> float:
    """The median of several runs, or of fewer if they are slow."""
    times = [measure(command, folder, may_fail)[0]]
    while len(times) < runs and sum(times) < 5000:
        times.append(measure(command, folder, may_fail)[0])
    return statistics.median(times)


def quantiles(times: list[float]) -> tuple[float, float]:
    """The median and the 95th percentile."""
    return statistics.median(times), sorted(times)[math.ceil(0.95 * len(times)) - 1]
