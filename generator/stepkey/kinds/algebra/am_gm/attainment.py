"""Builds a plan from a bound after verifying that a feasible point attains it."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product

from sympy import Expr, Integer, Rational, Symbol

from stepkey.expressions.values import are_equal, get_sign
from stepkey.kinds.algebra.am_gm import explanation, mistakes
from stepkey.kinds.algebra.am_gm.bounds import Bound, SumBound
from stepkey.kinds.algebra.am_gm.domain import (
    Endpoint,
    iterate_endpoints,
    merge_intervals,
    partition_domain,
)
from stepkey.kinds.algebra.am_gm.plan import Outcome, Plan
from stepkey.kinds.algebra.am_gm.roots import has_closed_form, rationalize_denominator
from stepkey.kinds.algebra.am_gm.task import Point, Task, evaluate_at

MAX_TRIAL_POINTS = 400  # In the search for a feasible point on a curve.


def build_plan_if_attained(task: Task, bound: Bound, point: Point) -> Plan | None:
    """Return the plan if the original expression equals `bound.value` at `point`, else None."""
    point = {
        x: rationalize_denominator(value) if value.is_number else value
        for x, value in point.items()
    }
    example = _find_feasible_point(task, point)
    if example is None or not are_equal(evaluate_at(task.term, example), bound.value):
        return None
    return Plan(
        Outcome(rationalize_denominator(bound.value), [point]),
        derivation=[
            partial(part, task, bound)
            for part in (explanation.explain_rewriting, explanation.explain_inequality)
        ],
        equality=[partial(explanation.explain_equality, task, bound)],
        mistakes=mistakes.collect_bound_mistakes(task, bound, point),
        example=None if example == point else example,
    )


def build_endpoint_plan(task: Task, bound: Bound, point: Point) -> Plan | None:
    """Return the plan for an equality `point` beyond a closed endpoint, or None.

    An example is x + 1/x on x ≥ 2.
    """
    if not isinstance(bound, SumBound) or bound.relation or len(bound.applications) > 1:
        return None
    x, intervals = task.x, merge_intervals(partition_domain(task))
    if not intervals or len(bound.applications[0].summands) > 2:
        return None
    if intervals[0].includes_low and get_sign(intervals[0].low - point[x]) > 0:
        end = {x: intervals[0].low}
    elif intervals[-1].includes_high and get_sign(point[x] - intervals[-1].high) > 0:
        end = {x: intervals[-1].high}
    else:
        return None
    base_values = {name: base.xreplace(end) for name, base in bound.frame.bases.items()}
    return (
        build_plan_if_attained(task, bound.split_at(base_values), end)
        if has_closed_form(end[x])
        else None
    )


def _find_feasible_point(task: Task, point: Point) -> Point | None:
    """Return `point`, or a point of the curve that it describes, if feasible; else None."""
    free = [x for x in task.variables if x not in point]
    for values in islice(
        product(*(_iterate_trial_values(task, x) for x in free)), MAX_TRIAL_POINTS
    ):
        chosen = dict(zip(free, values, strict=True))
        candidate = {x: point.get(x, x).xreplace(chosen) for x in task.variables}
        if all(value.is_real for value in candidate.values()) and task.is_feasible(candidate):
            return candidate
    return None


def _iterate_trial_values(task: Task, x: Symbol) -> Iterator[Expr]:
    ends = list(iterate_endpoints(task, x)) or [
        Endpoint(Integer(0), side, True) for side in (1, -1)
    ]
    for step in (1, 2, 0, Rational(1, 2), 5, Rational(1, 10), 20, Rational(1, 100), 1000):
        yield from (end + side * step for end, side, _ in ends)
