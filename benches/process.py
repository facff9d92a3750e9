"""Times whole runs of each command, on the gallery and on large generated inputs: python3 benches/process.py BINARY"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import ROOT, Command, gallery, measure, milliseconds, quantiles

SET_PROBLEMS = [
    "minimize x^2 + a y^2 subject to x + y = b c",
    "minimize (x - a - b)^2 + (y - c)^2 subject to x + y <= b; x, y >= 0",
    "maximize xy subject to a x + b y = 2 a b c; x, y > 0",
    "maximize (a + b) x + b y subject to x + y <= 2c; 2x + y <= 3c; x, y >= 0",
    "minimize (x - a)^2 + (y - b)^2 + (z - c)^2 subject to x + y + z = 0",
]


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


def problem_set(count: int) -> str:
    """Each block has its own range, so that no two draw alike."""
    blocks = (f"vary a, b in 1..9\nvary c in 1..{9 + k % 20}\n{SET_PROBLEMS[k % 5]}" for k in range(count))
    return "# Homework\n" + "".join(f"\nShow your work.\n\n```opt\n{block}\n```\n" for block in blocks)


def on_gallery(name: str, binary: str, command: str, *options: str) -> list[float]:
    times = [milliseconds([binary, command, problem, *options], 7) for problem in gallery()]
    median, high = quantiles(times)
    print(f"gallery, {name}: median {median:.1f} ms, 95th percentile {high:.1f} ms")
    return times


def once(name: str, command: Command) -> None:
    print(f"{name}: {milliseconds(command, 3):.0f} ms, {measure(command)[1]:.0f} MB")


def formats(binary: str) -> None:
    for name in ("markdown", "text", "json"):
        on_gallery(name, binary, "solve", "--format", name)
    for name in ("latex", "html"):
        plain = on_gallery(f"{name} without figures", binary, "solve", "--format", name, "--no-figures")
        drawn = on_gallery(name, binary, "solve", "--format", name)
        print(f"  the figures of a page add at most {max(b - a for a, b in zip(plain, drawn, strict=True)):.1f} ms")
    on_gallery("exercises", binary, "exercises")


def large_problems(binary: str, folder: Path) -> None:
    rng, problem = random.Random(1), folder / "large.opt"
    for name, text in {
        "SVM, 100 points in 4 dimensions": svm(rng, 100, 4),
        "SVM, 1000 points in 10 dimensions": svm(rng, 1000, 10),
        "QP, 30 variables and 60 inequalities": dense_qp(rng, 30),
        "QP, 100 variables and 200 inequalities": dense_qp(rng, 100),
        "SVM, 10000 points in 10 dimensions": svm(rng, 10000, 10),
    }.items():
        problem.write_text(text)
        once(name, [binary, "solve", problem])


def marking(binary: str, folder: Path) -> None:
    """One script, and a class of 3000 in which every third has a slip."""
    problem = ROOT / "problems" / "disc.opt"
    work = subprocess.check_output([binary, "solve", problem, "--format", "work"], text=True)
    for number in range(3000):
        slipped = work.replace("= -3", f"= -{number + 4}") if number % 3 == 0 else work
        (folder / f"{number}.txt").write_text(slipped)
    print(f"check, one script: {milliseconds([binary, 'check', problem, folder / '1.txt'], 9):.1f} ms")
    once("check, 3000 scripts", [binary, "check", problem, folder])


def building(binary: str, folder: Path) -> None:
    for count, variants, options in [
        (20, 1, ["--format=latex"]),
        (200, 1, ["--format=latex"]),
        (20, 150, ["--format=latex", "--no-figures"]),
        (20, 150, ["--format=html"]),
        (20, 150, ["--format=moodle"]),
    ]:
        (folder / "set.md").write_text(problem_set(count))
        command: Command = [binary, "build", folder / "set.md", f"--variants={variants}", *options]
        once(f"build, {count} problems in {variants} variants, {' '.join(options)}", command)


def main() -> None:
    binary = sys.argv[1]
    formats(binary)
    for benchmark in (large_problems, marking, building):
        with tempfile.TemporaryDirectory() as folder:
            benchmark(binary, Path(folder))


if __name__ == "__main__":
    main()
