"""Runs the gallery's --python programs and compares what they print with the exact answers.

Usage: python3 tests/snippets.py BINARY
"""

import contextlib
import io
import json
import re
import runpy
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?"
# At a cusp, or with no strictly feasible point, a violation of 1e-8 moves the optimum by its square or cube root.
TOLERANCE = 3e-3


def solve(binary: str, problem: Path, *options: str) -> str:
    return subprocess.check_output([binary, "solve", problem, *options], text=True)


def close(printed: float, exact: float) -> bool:
    return abs(printed - exact) <= TOLERANCE * max(1.0, abs(exact) / 100)


def agrees(line: str, answer: dict[str, Any]) -> bool:
    numbers = [float(number) for number in re.findall(NUMBER, line)]
    if answer["status"] == "infeasible":
        return "no feasible point" in line
    if answer["status"] == "unbounded":
        return line.endswith("True") and abs(numbers[2]) > 10 * abs(numbers[0])
    if answer["status"] == "not_attained":
        return line.endswith("True") and close(numbers[2], answer["value"]["approx"])
    return close(numbers[0], answer["value"]["approx"])


def faults(binary: str, problem: Path) -> list[str] | None:
    """The printed lines that disagree, or None if the problem has no program."""
    page = solve(binary, problem, "--python", "--detail", "answer")
    if "```python" not in page:
        return None
    lead, code = page.split("**An independent check.**")[1].split("```python")
    lead = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", lead).replace("_", "")
    values = [f"--set={name}={value}" for name, value in re.findall(r"\$\\?(\w+) = (.*?)\$", lead)]
    answers = json.loads(solve(binary, problem, "--format", "json", *values))["answers"]
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as output:
        program = Path(folder) / "check.py"
        program.write_text(code.split("```")[0])
        runpy.run_path(str(program))
    lines = output.getvalue().splitlines()[: len(answers)]
    return [line for line, answer in zip(lines, answers, strict=True) if not agrees(line, answer)]


def main() -> None:
    warnings.simplefilter("ignore")
    problems = sorted((Path(__file__).parent.parent / "problems").glob("*.opt"))
    results = {problem.name: faults(sys.argv[1], problem) for problem in problems}
    failed = {name: lines for name, lines in results.items() if lines}
    ran = sum(lines is not None for lines in results.values())
    if failed or ran < 40:
        sys.exit(f"{ran} programs ran, and these disagree: {failed}")
    print(f"{ran} programs agree with the exact answers.")


if __name__ == "__main__":
    main()
