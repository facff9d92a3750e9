"""What the benchmarks share."""

import math
import os
import shutil
import signal
import statistics
import sys
import time
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Command = Sequence[str | Path]
# A run that has not finished by then is stopped. A rival counts as taking this long.
PATIENCE_SECONDS = 60


def gallery() -> list[Path]:
    return sorted((ROOT / "problems").glob("*.opt"))


def measure(command: Command, may_fail: bool = False) -> tuple[float, float]:
    """The wall-clock milliseconds of one run, and its peak megabytes."""
    program = shutil.which(command[0]) or sys.exit(f"{command[0]} was not found")
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
    environment = dict(os.environ)
    start = time.perf_counter()
    child = os.posix_spawn(program, [str(word) for word in command], environment, file_actions=quiet)
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.alarm(PATIENCE_SECONDS)
    _, status, usage = os.wait4(child, 0)
    taken = 1000 * (time.perf_counter() - start)
    signal.alarm(0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, 3) and not may_fail:
        sys.exit(f"{command} failed")
    return taken, usage.ru_maxrss / 1024


def milliseconds(command: Command, runs: int, may_fail: bool = False) -> float:
    """The median of several runs, or of fewer if they are slow."""
    times = [measure(command, may_fail)[0]]
    while len(times) < runs and sum(times) < 5000:
        times.append(measure(command, may_fail)[0])
    return statistics.median(times)


def quantiles(times: list[float]) -> tuple[float, float]:
    """The median and the 95th percentile."""
    return statistics.median(times), sorted(times)[math.ceil(0.95 * len(times)) - 1]
