"""Times whole runs of tangency that write Markdown: python3 benches/process.py BINARY [PROBLEM.opt ...]

Without problems it times the gallery, some large generated inputs, and the marking of a class.
"""

import math
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def milliseconds(command: list[str | Path], runs: int) -> float:
    """The median wall-clock time of several runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        code = subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        times.append(1000 * (time.perf_counter() - start))
        if code not in (0, 1, 2, 3):
            sys.exit(f"{command}: exit {code}")
    return statistics.median(times)


def svm(rng: random.Random, count: int, dimension: int) -> str:
    rows = []
    for _ in range(count):
        x = [round(rng.gauss(0, 1), 2) for _ in range(dimension)]
        rows.append(", ".join(map(str, [*x, 1 if sum(x) + rng.gauss(0, 1) > 0 else -1])))
    return "svm\nC = 1\ndata\n" + "\n".join(rows)


def dense_qp(rng: random.Random, size: int) -> str:
    def linear(reach: int) -> str:
        return " ".join(f"{rng.randint(-reach, reach):+}x{j}" for j in range(1, size + 1))

    squares = " + ".join(f"({linear(3)})^2" for _ in range(size + 2))
    rows = "\n".join(f"{linear(9)} <= {rng.randint(1, 20)}" for _ in range(2 * size))
    return f"minimize {squares} {linear(200)}\nsubject to\n{rows}"


def marking(binary: str, folder: Path) -> None:
    """Times one script, and a class of 3000 in which every third has a slip."""
    problem = Path(__file__).parent.parent / "problems" / "disc.opt"
    work = subprocess.check_output([binary, "solve", problem, "--format", "work"], text=True)
    for number in range(3000):
        slipped = work.replace("= -3", f"= -{number + 4}") if number % 3 == 0 else work
        (folder / f"{number}.txt").write_text(slipped)
    print(f"one script: {milliseconds([binary, 'check', problem, folder / '1.txt'], 9):.1f} ms")
    print(f"3000 scripts: {milliseconds([binary, 'check', problem, folder], 1):.0f} ms")


def main() -> None:
    binary, *chosen = sys.argv[1:]
    problems = [Path(name) for name in chosen] or sorted((Path(__file__).parent.parent / "problems").glob("*.opt"))
    times = sorted(milliseconds([binary, "solve", problem], 3) for problem in problems)
    high = times[math.ceil(0.95 * len(times)) - 1]
    print(f"{len(times)} problems: median {statistics.median(times):.1f} ms, 95th percentile {high:.1f} ms")
    if chosen:
        return
    rng = random.Random(1)
    large = {
        "SVM, 100 points in 4 dimensions": svm(rng, 100, 4),
        "SVM, 1000 points in 10 dimensions": svm(rng, 1000, 10),
        "QP, 30 variables and 60 inequalities": dense_qp(rng, 30),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, text in large.items():
            problem = Path(folder) / "large.opt"
            problem.write_text(text)
            taken = milliseconds([binary, "solve", problem], 3)
            memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            print(f"{name}: {taken:.0f} ms, at most {memory:.0f} MB")
        marking(binary, Path(folder))


if __name__ == "__main__":
    main()
