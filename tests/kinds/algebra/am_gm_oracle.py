"""A floating-point search for a better point than the claimed one, independent of the kind."""

import re

import numpy as np
from scipy import optimize

from stepkey.expressions.values import UNDEFINED

TOLERANCE = 1e-7
_STEPS = np.concatenate([np.geomspace(1e-7, 1e7, 1500), np.linspace(0.01, 40, 2000)])
_SAMPLES = np.exp(np.random.default_rng(0).normal(0.7, 1.6, (3, 1000)))


def _compute_clamped_sqrt(value):
    """Return the square root, with rounding errors such as 2 - (√2)² treated as zero."""
    return np.sqrt(np.where(abs(value) < 1e-14, 0, value))


def compile_expression(text):
    """Return `text` compiled to a function of a mapping from variable names to arrays."""
    text = text.replace("sqrt", "√").replace("≥", ">=").replace("≤", "<=").replace(" ", "")
    text = re.sub(r"^(\d+<)([a-z])(<.*)", r"(\1\2)&(\2\3)", text)
    text = re.sub(r"(?<=[\w)])(?=[a-z(√])", "*", text).replace("√", "sqrt")
    text = re.sub(r"/(\d+\*[a-z])", r"/(\1)", text).replace("^", "**")
    code = compile(text, "<maths>", "eval")

    def evaluate_expression(point):
        with np.errstate(all="ignore"):
            return eval(
                code, {"sqrt": _compute_clamped_sqrt}, {x: np.float64(v) for x, v in point.items()}
            )

    return evaluate_expression


class Oracle:
    """Checks the answers to one problem by numerical search."""

    def __init__(self, expression, domain="", constraint="", goal="min"):
        self.names = sorted(set(re.findall("[a-z]", (expression + constraint).replace("sqrt", ""))))
        self.objective, self.goal_sign = compile_expression(expression), 1 if goal == "min" else -1
        if "<" in constraint or ">" in constraint:  # Allow for rounding on the boundary.
            tolerance = "+" if "<" in constraint else "-"
            domain, constraint = f"{domain}, {constraint} {tolerance} 0.000000001", ""
        self.residual = constraint and compile_expression(
            "({})-({})".format(*constraint.split("="))
        )
        domain = domain or ",".join(f"{x}>0" for x in self.names)
        self.conditions = [compile_expression(part) for part in domain.split(",") if part != "real"]
        self.endpoints = [0, *(float(n) for n in re.findall(r"-?[\d.]+", domain.replace(" ", "")))]

    def compute_cost(self, point):
        """Return the objective signed so that lower is better, or infinity outside the domain."""
        value = self.goal_sign * self.objective(point)
        allowed = np.isfinite(value)
        for condition in self.conditions:
            allowed &= condition(point)
        return np.where(allowed, value, np.inf)

    def complete_point(self, free):
        """Return the point with its last variable from the constraint, by bisection over y > 0."""
        point = dict(zip(self.names, free, strict=False))
        if not self.residual:
            return point
        last = self.names[-1]
        low, high = np.full_like(free[0], -25.0), np.full_like(free[0], 25.0)
        start = np.sign(self.residual({**point, last: np.exp(low)}))
        crosses = start != np.sign(self.residual({**point, last: np.exp(high)}))
        for _ in range(44):
            middle = (low + high) / 2
            same = np.sign(self.residual({**point, last: np.exp(middle)})) == start
            low, high = np.where(same, middle, low), np.where(same, high, middle)
        return {**point, last: np.where(crosses, np.exp(low), np.nan)}

    def evaluate_grid(self, near=()):
        """Return a grid or random samples, denser around `near`, and their costs."""
        free = len(self.names) - bool(self.residual)
        if free == 1:
            steps = _STEPS[::12] if self.residual else _STEPS
            grid = [end + steps * side for end in (*self.endpoints, *near[:1]) for side in (-1, 1)]
            samples = np.unique(np.concatenate([*grid, self.endpoints]))[None]
        else:
            close = np.array(near[:free] or [1] * free)[:, None] * _SAMPLES[:free] ** 0.003
            samples = np.hstack([_SAMPLES[:free], close])
        return samples, self.compute_cost(self.complete_point(samples))

    def check_answers(self, answers):
        """Assert that `answers` are feasible and optimal, and list every univariate tie."""
        if answers["value"] is UNDEFINED:
            return self._check_no_optimum()
        best = self.goal_sign * float(answers["value"])
        tolerance = TOLERANCE * max(1, abs(best))
        points = list(self._iterate_claimed_points(answers))
        for point in points:
            assert abs(self.compute_cost(point) - best) <= tolerance, (
                f"cost at {point} is not {best}"
            )
            assert not self.residual or abs(self.residual(point)) <= TOLERANCE, (
                f"{point} violates the constraint"
            )
        samples, costs = self.evaluate_grid([points[0][x] for x in self.names])
        assert costs.min() >= best - tolerance, f"{samples[:, costs.argmin()]} is better"
        if len(self.names) == 1:
            for x, cost in self._iterate_local_minima(samples[0], costs, best + 0.01):
                listed = any(abs(x - point[self.names[0]]) < 0.02 for point in points)
                assert listed or cost > best + 1e-10 or abs(x) > 1e3, f"{x} ties"
        return None

    def _iterate_claimed_points(self, answers):
        coordinates = {x: answers[f"at.{x}"] for x in self.names if f"at.{x}" in answers}
        if free := [x for x in self.names if x not in coordinates]:
            for trial in (1.0, 2.5):
                chosen = dict.fromkeys(free, trial)
                yield chosen | {x: float(value.subs(chosen)) for x, value in coordinates.items()}
            return
        first, *others = (v if isinstance(v, tuple) else (v,) for v in coordinates.values())
        for x in map(float, first):
            options = [[float(v) for v in values] for values in others]
            if len(options) == 1:  # Ties are listed variable by variable.
                pairs = (dict(zip(coordinates, (x, y), strict=True)) for y in options[0])
                residuals = [abs(self.residual(pair)) if self.residual else 0 for pair in pairs]
                options = [[options[0][int(np.argmin(residuals))]]]
            yield dict(zip(coordinates, (x, *(values[0] for values in options)), strict=True))

    def _iterate_local_minima(self, xs, costs, threshold):
        """Yield (x, cost) at the minimum of each segment whose cost is below `threshold`."""
        low = np.flatnonzero(costs < threshold)
        for segment in filter(len, np.split(low, np.flatnonzero(np.diff(low) > 1) + 1)[:20]):
            index = segment[costs[segment].argmin()]
            if 0 < index < len(xs) - 1 and np.isfinite(costs[index - 1 : index + 2]).all():
                result = optimize.minimize_scalar(
                    lambda x: float(self.compute_cost({self.names[0]: x})),
                    bounds=(xs[index - 1], xs[index + 1]),
                    options={"xatol": 1e-9},
                )
                yield result.x, result.fun

    def _check_no_optimum(self):
        """Assert that the best grid point is at the grid's limit, an open endpoint or a pole."""
        (xs,), costs = self.evaluate_grid()
        index = costs.argmin()
        level = costs <= costs[index] + TOLERANCE * max(1, abs(costs[index]))
        outside = np.concatenate([[True], np.isinf(costs), [True]])
        is_on_boundary = level & (outside[:-2] | outside[2:]) & ~np.isin(xs, self.endpoints)
        if not is_on_boundary.any():
            for _ in range(4):
                xs = np.linspace(xs[max(index - 1, 0)], xs[min(index + 1, len(xs) - 1)], 401)
                refined_costs = self.compute_cost(self.complete_point(xs[None]))
                index = refined_costs.argmin()
            assert refined_costs[index] < costs.min() - 100 or np.isinf(refined_costs).any(), (
                f"{xs[index]} is best"
            )
