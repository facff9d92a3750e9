"""Checks seeded random problems against SciPy and scikit-learn: python3 benches/oracle.py BINARY [FAMILY ...]

Each answer ends as one of:
    agrees       the independent solver reaches the same verdict and value
    unrefuted    the claim passes every check, but the local solver does not reach it
    unproved     no claim was made
    WRONG        a claim is refuted, or changes when the problem is restated
    BROKEN       a crash, a refusal, a time-out, or a derivation that the verifier rejected
"""

import argparse
import json
import random
import re
import subprocess
import sys
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import linprog, minimize
from sklearn.svm import SVC

Json = dict[str, Any]
Values = dict[str, Any]
Rng = random.Random

FUNCTIONS = {name: getattr(np, name) for name in ("sqrt", "cbrt", "exp", "abs", "sin", "cos", "tanh", "pi", "e")}
FUNCTIONS |= {"ln": np.log, "atan": np.arctan}


class Wrong(Exception):
    """A refuted claim."""


class Broken(Exception):
    """No usable output."""


def require(holds: object, claim: str) -> None:
    if not holds:
        raise Wrong(claim)


def close(a: float, b: float, tolerance: float = 1e-5) -> bool:
    return abs(a - b) <= tolerance * (1 + abs(a))


@cache
def compiled(formula: str) -> Any:
    return compile(formula.replace("^", "**"), formula, "eval")


def evaluate(formula: str, values: Values) -> Any:
    return eval(compiled(formula), FUNCTIONS, values)


@dataclass(frozen=True)
class Problem:
    """Each row is a formula and its relation to zero: `<=`, `<` or `=`."""

    variables: list[str]
    objective: str
    rows: list[tuple[str, str]]
    goal: str = "minimize"
    assumptions: str = ""
    # The values at which an answer in the parameters is checked.
    parameters: dict[str, float] = field(default_factory=dict)

    @property
    def sign(self) -> int:
        return 1 if self.goal == "minimize" else -1

    def text(self) -> str:
        head = [f"variables {', '.join(self.variables)}"] + [f"parameters {self.assumptions}"] * bool(self.assumptions)
        rows = [f"{formula} {relation} 0" for formula, relation in self.rows]
        return "\n".join([*head, f"{self.goal} {self.objective}", *["subject to"] * bool(rows), *rows])

    def at(self, formula: str, x: Any) -> Any:
        return evaluate(formula, self.parameters | dict(zip(self.variables, x))) + 0 * x[0]

    def cost(self, x: Any) -> Any:
        return self.sign * self.at(self.objective, x)

    def allows(self, x: Any, slack: float, margin: float = 1e-7) -> Any:
        allowed = np.isfinite(self.cost(x))
        for formula, relation in self.rows:
            value = self.at(formula, x)
            allowed &= np.isfinite(value)
            allowed &= (abs(value) if relation == "=" else value) <= (-margin if relation == "<" else slack)
        return allowed


# Families


def linear(rng: Rng, names: list[str], reach: int = 4) -> str:
    return " + ".join(f"({rng.randint(-reach, reach)})*{name}" for name in names)


def polynomial(rng: Rng, names: list[str], degree: int) -> str:
    def term() -> str:
        return "*".join([f"({rng.choice([-3, -2, -1, 1, 1, 2, 3])})", *rng.choices(names, k=rng.randint(1, degree))])

    return " + ".join(term() for _ in range(rng.randint(2, 4)))


def polyhedron(rng: Rng, names: list[str], most: int) -> list[tuple[str, str]]:
    count = rng.randint(1, most)
    rows = [(f"{linear(rng, names)} - ({rng.randint(-2, 9)})", rng.choice(["<="] * 5 + ["="])) for _ in range(count)]
    return rows + [(f"-{name}", "<=") for name in names] * rng.randint(0, 1)


def budget(rng: Rng, names: list[str]) -> tuple[str, str]:
    spent = " + ".join(f"{rng.randint(1, 4)}*{name}" for name in names)
    return f"{spent} - {rng.randint(1, 12)}", rng.choice(["<=", "="])


def ellipsoid(rng: Rng, names: list[str]) -> tuple[str, str]:
    squares = " + ".join(f"{rng.choice([1, 1, 2, 4])}*({name} - {rng.choice([0, 0, 0, 1])})^2" for name in names)
    return f"{squares} - {rng.randint(1, 9)}", rng.choice(["<=", "="])


def some_names(rng: Rng, least: int, most: int) -> list[str]:
    return [f"x{j + 1}" for j in range(rng.randint(least, most))]


def any_goal(rng: Rng) -> str:
    return rng.choice(["minimize", "maximize"])


def lp(rng: Rng) -> Problem:
    names = some_names(rng, 2, rng.choice([3, 6, 15]))
    return Problem(names, linear(rng, names), polyhedron(rng, names, 2 * len(names)), any_goal(rng))


def convex_qp(rng: Rng) -> Problem:
    names = some_names(rng, 1, rng.choice([3, 5, 14]))
    squares = [f"({linear(rng, names, 2)})^2" for _ in range(rng.randint(1, len(names) + 1))]
    return Problem(names, " + ".join([*squares, linear(rng, names)]), polyhedron(rng, names, len(names) + 1))


def nonconvex_qp(rng: Rng) -> Problem:
    names = some_names(rng, 2, 3)
    return Problem(names, polynomial(rng, names, 2), polyhedron(rng, names, 3), any_goal(rng))


def polynomials(rng: Rng) -> Problem:
    names = some_names(rng, 1, 3)
    rows = [ellipsoid(rng, names)] * (rng.random() < 0.6)
    for _ in range(rng.choice([0, 0, 1, 1, 2]) if len(names) < 3 else rng.randint(0, 1)):
        formula = f"{polynomial(rng, names, rng.randint(1, 2))} - ({rng.randint(-1, 4)})"
        rows.append((formula, rng.choice(["<=", "<=", "<=", "=", "<"])))
    return Problem(names, polynomial(rng, names, 5 - len(names)), rows, any_goal(rng))


def transcendental(rng: Rng) -> Problem:
    names = some_names(rng, 1, 3)
    shapes = ["ln(#)", "ln(1 + #)", "sqrt(#)", "exp(#)", "exp(-#)", "#*ln(#)", "1/#", "#^(3/2)", "#/(1 + #)", "cbrt(#)"]
    shape = rng.choice([*shapes, "abs(# - 1)", "sqrt(1 + #^2)", "atan(#)", "#*exp(-#)"])
    terms = [f"{rng.randint(1, 3)}*{(shape if rng.random() < 0.8 else '#').replace('#', name)}" for name in names]
    rows = [budget(rng, names)] + [(f"-{name}", rng.choice(["<=", "<=", "<"])) for name in names] * (rng.random() < 0.7)
    return Problem(names, " + ".join(terms), rows, any_goal(rng))


def composed(rng: Rng) -> Problem:
    names = some_names(rng, 1, 2)
    outer = rng.choice(["exp(#)", "ln(#)", "sqrt(#)", "abs(#)", "1/(#)", "atan(#)", "cbrt(#)", "x1*exp(#)", "x1 + abs(#)"])
    objective = outer.replace("#", f"{polynomial(rng, names, 2)} + {rng.randint(0, 3)}")
    return Problem(names, objective, rng.choice([[], [ellipsoid(rng, names)], polyhedron(rng, names, 2)]), any_goal(rng))


def cobb_douglas(rng: Rng) -> Problem:
    names = some_names(rng, 2, 3)
    product = "*".join(f"{name}^({Fraction(rng.randint(1, 3), rng.randint(1, 4))})" for name in names)
    signs, (spent, relation) = [(f"-{name}", rng.choice(["<=", "<"])) for name in names], budget(rng, names)
    return rng.choice([
        Problem(names, product, [(spent, relation), *signs], "maximize"),
        Problem(names, spent, [(f"{rng.randint(1, 8)} - {product}", relation), *signs]),
        Problem(names, f"{rng.randint(1, 8)}*{product} - ({spent})", signs, "maximize"),
    ])


def parametric(rng: Rng) -> Problem:
    names, signs = ["x", "y"], [("-x", "<="), ("-y", "<=")]
    values = {name: rng.randint(1, 12) / 4 for name in "pqm"} | {"a": rng.randint(1, 7) / 8, "c": rng.randint(-6, 6) / 2}
    utility = rng.choice([
        "x^a*y^(1 - a)", "a*ln(x) + (1 - a)*ln(y)", "x*y", "x + a*ln(y)", "sqrt(x) + y", "sqrt(x) + sqrt(y)", "x + a*y",
        f"(x + {rng.randint(1, 3)})*y", "-1/x - a/y", f"x^{rng.randint(1, 3)}*y^{rng.randint(1, 3)}", "-exp(-x) - exp(-y)",
    ])
    quadratic = f"{rng.choice(['x^2 + y^2', '(x - c)^2 + y^2', 'c*x^2 + y^2', 'x*y', 'c*x'])} + {linear(rng, names, 2)}"
    level = (f"{rng.choice([linear(rng, names, 2), 'x^2 + y^2', 'x + c*y'])} - {rng.choice('cm1')}", rng.choice(["<=", "="]))
    problem = rng.choice([
        Problem(names, utility, [("p*x + q*y - m", rng.choice(["<=", "="])), *signs], "maximize"),
        Problem(names, "p*x + q*y", [(f"m - ({utility})", "<="), *signs]),
        Problem(names, quadratic, [level, *signs[: rng.randint(0, 2)]], any_goal(rng)),
        Problem(names, quadratic, [level, *signs[: rng.randint(0, 2)]]),
    ])
    used = sorted(set(re.findall(r"\b[pqmac]\b", problem.text())))
    assumptions = "; ".join({"a": "0 < a < 1", "c": "c"}.get(name, f"{name} > 0") for name in used)
    return replace(problem, assumptions=assumptions, parameters={name: np.float64(values[name]) for name in used})


# Independent solvers


def search(problem: Problem, reach: float) -> list[Any]:
    """Feasible points in a box, the best first: samples, and where SLSQP goes from some of them."""
    size, random_state = len(problem.variables), np.random.default_rng(0)
    samples = random_state.uniform(-1, 1, (size, 4000)) * reach ** random_state.uniform(-1, 1, (size, 4000))
    samples[:, :1000] = np.round(2 * samples[:, :1000]) / 2
    samples[:, ::2] = abs(samples[:, ::2])
    inside = samples[:, problem.allows(samples, 0)]
    found = list(inside[:, np.argsort(problem.cost(inside))[:3]].T)
    constraints = [
        {"type": "eq" if relation == "=" else "ineq", "fun": lambda x, f=formula, r=relation: -problem.at(f, x) - 2e-7 * (r == "<")}
        for formula, relation in problem.rows
    ]
    for start in [*found, *samples.T[-(6 if size < 4 else 1) :]]:
        options = {"ftol": 1e-13, "maxiter": 40 + 10 * size}
        end = minimize(problem.cost, start, method="SLSQP", bounds=[(-reach, reach)] * size, constraints=constraints, options=options)
        # Rounding to zero keeps a point from slipping past a pole there.
        point = end.x * (abs(end.x) > 1e-9)
        found += [point] * bool(problem.allows(point, 1e-11))
    return sorted(found, key=problem.cost)


def simplex(problem: Problem) -> tuple[str, float]:
    """The verdict and the value of a linear programme, by HiGHS."""
    corners = np.eye(len(problem.variables), len(problem.variables) + 1)
    rows = [s * problem.at(formula, corners) for formula, relation in problem.rows for s in [1, -1][: 1 + (relation == "=")]]
    table, cost = np.array(rows), problem.cost(corners)[:-1]
    region = {"A_ub": table[:, :-1] - table[:, -1:], "b_ub": -table[:, -1], "bounds": (None, None)}
    if linprog(0 * cost, **region).status == 2:
        return "infeasible", 0
    result = linprog(cost, **region)
    return ("optimal", problem.sign * result.fun) if result.status == 0 else ("unbounded", 0)


# Checks


def solve(binary: str, text: str, *options: str) -> Json:
    try:
        command = [binary, "solve", "-", "--format", "json", *options]
        done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=60, check=False)
    except subprocess.TimeoutExpired as error:
        raise Broken("timed out") from error
    if done.returncode not in (0, 3) or "verifier" in done.stderr:
        raise Broken(done.stderr)
    return dict(json.loads(done.stdout))


def number(entry: Json, problem: Problem) -> float:
    return float(evaluate(entry["exact"], problem.parameters) if entry["approx"] is None else entry["approx"])


def regime(document: Json, problem: Problem) -> Json:
    def holds(condition: str) -> bool:
        return bool(evaluate(condition.replace(" = ", " == "), problem.parameters))

    answer = next((answer for answer in document["answers"] if all(map(holds, answer["when"]))), None)
    require(answer, "the regimes cover every value")
    return dict(answer or {})


def judge(problem: Problem, answer: Json) -> str:
    status = answer["status"]
    if status == "unproved":
        return "unproved"
    found = search(problem, 30)
    if status == "infeasible":
        require(not found, f"infeasible, but {found[:1]} is feasible")
        return "agrees"
    if status == "unbounded":
        further = search(problem, 3000)
        falls = further and (not found or problem.cost(further[0]) < max(problem.cost(found[0]) - 1, -1e4) + 1e-9)
        return "agrees" if falls else "unrefuted"
    value = problem.sign * number(answer["value"], problem)
    points = [np.array([number(point["at"][name], problem) for name in problem.variables]) for point in answer["points"]]
    for point in points:
        # Rounding may put a point just outside the domain of a root.
        near = point[:, None] + 1e-14 * np.random.default_rng(0).integers(-1, 2, (len(point), 40))
        attained = problem.allows(near, 1e-7, 0) & (abs(problem.cost(near) - value) <= 1e-4 * (1 + abs(value)))
        require(attained.any(), f"{point} is feasible and has the value")
    for x in found:
        require(problem.cost(x) > value or close(value, problem.cost(x), 1e-3), f"{x} beats {answer['value']}")
        if answer["all_points"] and close(value, problem.cost(x), 1e-12) and abs(value) > 1e-6:
            require(any(np.allclose(x, point, atol=0.1) for point in points), f"{x} is optimal too")
    reached = found and close(value, problem.cost(found[0]), 1e-4 if status == "optimal" else 5e-2)
    return "agrees" if reached else "unrefuted"


def restated(rng: Rng, problem: Problem) -> tuple[Problem, int]:
    """The problem renamed, reordered, rescaled and perhaps negated, with the factor by which its value changes."""
    names = {old: f"u{k + 1}" for k, old in enumerate(rng.sample(problem.variables, len(problem.variables)))}
    stretched = {old: f"({rng.choice([1, 1, 2])}*{new})" for old, new in names.items()}

    def rename(formula: str) -> str:
        return re.sub(r"\w+", lambda word: stretched.get(word[0], word[0]), formula)

    rows = [(f"{rng.randint(1, 3)}*({rename(f)})", relation) for f, relation in rng.sample(problem.rows, len(problem.rows))]
    factor = rng.choice([-2, -1, 1, 3])
    goal = "minimize" if factor * problem.sign > 0 else "maximize"
    objective = f"({factor})*({rename(problem.objective)})"
    return replace(problem, variables=list(names.values()), objective=objective, rows=rows, goal=goal), factor


def check_invariance(binary: str, rng: Rng, problem: Problem, answer: Json) -> None:
    twin, factor = restated(rng, problem)
    other = regime(solve(binary, twin.text()), twin)
    if "unproved" not in (answer["status"], other["status"]):
        require(answer["status"] == other["status"], f"the same verdict for\n{twin.text()}")
        if answer["value"]:
            same = close(factor * number(answer["value"], problem), number(other["value"], twin), 1e-9)
            require(same, f"the same value for\n{twin.text()}")
        if answer["all_points"] and other["all_points"] and not problem.assumptions:
            require(len(answer["points"]) == len(other["points"]), f"as many points for\n{twin.text()}")


def check_primal(binary: str, rng: Rng, problem: Problem) -> str:
    answer = regime(solve(binary, problem.text()), problem)
    check_invariance(binary, rng, problem, answer)
    return judge(problem, answer)


def check_lp(binary: str, rng: Rng, problem: Problem) -> str:
    answer, (status, value) = solve(binary, problem.text())["answers"][0], simplex(problem)
    check_invariance(binary, rng, problem, answer)
    if answer["status"] == "unproved":
        return "unproved"
    require(answer["status"] == status and (status != "optimal" or close(value, answer["value"]["approx"])), f"{status} {value}")
    return "agrees"


def chain(claim: str) -> list[tuple[str, str]]:
    """The rows of a claim such as `0 <= a <= 1` or `a, b >= 0`."""
    parts = re.split(r" ([<>]=?|=) ", claim)
    return [
        (f"({b}) - ({a})" if ">" in relation else f"({a}) - ({b})", relation.replace(">", "<"))
        for names, relation, b in zip(parts[::2], parts[1::2], parts[2::2])
        for a in names.split(", ")
    ]


def check_dual(binary: str, _: Rng, problem: Problem) -> str:
    """Weak duality against the local solver, and the printed dual problem solved afresh."""
    document = solve(binary, problem.text(), "--parts", "dual")
    if not (dual := document["answers"][0]["dual"]):
        return "unproved"
    value = problem.sign * float(dual["value"]["approx"] if dual["value"]["approx"] is not None else dual["value"]["exact"])
    for x in search(problem, 30)[:1]:
        require(value < problem.cost(x) or close(problem.cost(x), value, 1e-3), f"{x} beats the dual value {value}")
    printed = next((s["problem"] for s in document["steps"] if (s["topic"], s["kind"]) == ("dual", "problem")), None)
    if printed is None or not np.isfinite(value):
        return "unrefuted"
    rows = [row for constraint in printed["constraints"] for row in chain(constraint["claim"].replace("lambda", "l"))]
    objective = printed["objective"].replace("lambda", "l")
    names = sorted(set(re.findall(r"\b(?:l|mu)\d*\b", " ".join([objective, *(f for f, _ in rows)])))) or ["mu"]
    twin = Problem(names, objective, rows, "maximize" if problem.sign > 0 else "minimize")
    return judge(twin, {"status": "optimal", "value": dual["value"], "points": [], "all_points": False})


@dataclass(frozen=True)
class Machine:
    points: list[list[int]]
    labels: list[int]
    penalty: float | None
    kernel: str

    def text(self) -> str:
        head = ["svm"] + [f"C = {self.penalty}"] * bool(self.penalty) + [f"kernel {self.kernel}"] * bool(self.kernel)
        return "\n".join([*head, "data", *(", ".join(map(str, [*x, y])) for x, y in zip(self.points, self.labels))])

    def gram(self) -> Any:
        def entry(u: Any, v: Any) -> Any:
            return evaluate(self.kernel or "dot(u, v)", {"dot": np.dot, "norm": np.linalg.norm, "u": u, "v": v})

        return np.array([[entry(u, v) for v in np.array(self.points)] for u in np.array(self.points)], dtype=float)


def machine(rng: Rng, penalties: list[float | None], kernels: list[str]) -> Machine:
    size, noise = rng.randint(1, 3), rng.choice([0, 0, 2])
    points = [[rng.randint(-3, 3) for _ in range(size)] for _ in range(rng.randint(2, rng.choice([5, 12])))]
    labels = [1, -1] + [1 if sum(x) + rng.gauss(0, noise) > 0 else -1 for x in points[2:]]
    points[:2] = sorted(points[:2], key=sum, reverse=True)
    return Machine(points, labels, rng.choice(penalties), rng.choice(kernels))


def check_machine(binary: str, _: Rng, svm: Machine) -> str:
    document = solve(binary, svm.text())
    answer, gram, y = document["answers"][0], svm.gram(), np.array(svm.labels)
    if answer["status"] == "unproved":
        return "unproved"
    margins = y[:, None] * np.c_[gram, np.ones(len(y))]
    separable = linprog(np.zeros(len(y) + 1), A_ub=-margins, b_ub=-np.ones(len(y)), bounds=(None, None)).status == 0
    require((answer["status"] == "optimal") == bool(separable or svm.penalty), "whether the classes can be separated")
    if answer["status"] == "infeasible":
        return "agrees"
    weights, value = y * [alpha["approx"] for alpha in document["svm"]["alpha"]], answer["value"]["approx"]
    slack = np.maximum(0, 1 - margins @ [*weights, document["svm"]["b"]["approx"]]).sum()
    require(close(value, weights @ gram @ weights / 2 + (svm.penalty or 1) * slack), "α and b have the value")
    fit = SVC(C=svm.penalty or 1e7, kernel="precomputed", tol=1e-9, max_iter=10**6).fit(gram, y)
    theirs = fit.dual_coef_[0]
    bound = abs(theirs).sum() - theirs @ gram[np.ix_(fit.support_, fit.support_)] @ theirs / 2
    require(bound < value or close(value, bound), f"libsvm's dual value {bound} is a lower bound")
    return "agrees" if close(value, bound, 1e-4) else "unrefuted"


KERNELS = ["(1 + dot(u, v))^2", "dot(u, v)^2", "(1 + dot(u, v))^3", "exp(-norm(u - v)^2/2)", "exp(-norm(u - v))"]
FAMILIES: dict[str, tuple[Callable[[Rng], Any], Callable[[str, Rng, Any], str]]] = {
    "lp": (lp, check_lp),
    "convex-qp": (convex_qp, check_primal),
    "nonconvex-qp": (nonconvex_qp, check_primal),
    "polynomial": (polynomials, check_primal),
    "transcendental": (transcendental, check_primal),
    "composed": (composed, check_primal),
    "cobb-douglas": (cobb_douglas, check_primal),
    "parametric": (parametric, check_primal),
    "dual": (lambda rng: rng.choice([lp, convex_qp, nonconvex_qp, polynomials, transcendental])(rng), check_dual),
    "svm-hard": (lambda rng: machine(rng, [None], [""]), check_machine),
    "svm-soft": (lambda rng: machine(rng, [0.1, 0.5, 1, 10], [""]), check_machine),
    "svm-kernel": (lambda rng: machine(rng, [None, 0.5, 10], KERNELS), check_machine),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("families", nargs="*", help=", ".join(FAMILIES))
    parser.add_argument("--count", type=int, default=250, help="problems in each family")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-v", "--verbose", action="store_true", help="also list what is unproved or unrefuted")
    arguments = parser.parse_intermixed_args()
    warnings.simplefilter("ignore")
    total: Counter[str] = Counter()
    for family in arguments.families or FAMILIES:
        (generate, check), counts = FAMILIES[family], Counter[str]()
        for index in range(arguments.count):
            rng = Rng(f"{arguments.seed} {family} {index}")
            problem, cause = generate(rng), ""
            try:
                outcome = check(arguments.binary, rng, problem)
            except (Wrong, Broken) as error:
                outcome, cause = type(error).__name__.upper(), f"\n    {error}"
            counts[outcome] += 1
            if cause or (arguments.verbose and outcome != "agrees"):
                print(f"  {outcome} {index}: {problem.text().replace(chr(10), '; ')}{cause}", flush=True)
        print(f"{family}: {dict(counts.most_common())}", flush=True)
        total += counts
    print(f"all {total.total()}: {dict(total.most_common())}")
    sys.exit(bool(total["WRONG"] or total["BROKEN"]))


if __name__ == "__main__":
    main()
