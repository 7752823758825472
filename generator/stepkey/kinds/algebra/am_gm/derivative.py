"""The fallback for AM-GM: exact roots of the derivative, and limits at open endpoints."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol, oo

from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Letter, as_decimal
from stepkey.expressions.values import approximate_rational, are_equal, get_sign
from stepkey.kinds.algebra.am_gm.domain import Interval, merge_intervals, partition_domain
from stepkey.kinds.algebra.am_gm.plan import Outcome, Plan, get_goal_wording
from stepkey.kinds.algebra.am_gm.roots import (
    has_closed_form,
    list_radicals,
    rationalize_denominator,
)
from stepkey.kinds.algebra.am_gm.task import MethodNotApplicable, Task, evaluate_at
from stepkey.problem import (
    UNDEFINED,
    Block,
    Chain,
    InputError,
    Precision,
    Table,
    Term,
    Text,
    as_term,
    chain,
)
from stepkey.problem.blocks import Inline

APPROXIMATION_PRECISION = Precision(6, is_significant=True)


class Candidate(NamedTuple):
    """A local optimum, or an open endpoint with the objective's limit there."""

    location: Expr
    value: Expr
    is_attained: bool


def solve_by_derivative(task: Task) -> Plan:
    """Return the plan that compares the critical points and endpoints of a univariate task.

    Raises InputError if the domain is empty, the objective is constant on an interval or the
    optimum has no closed form, and MethodNotApplicable if the task is unsupported.
    """
    x = task.x
    if any(power.has(x) and power.exp.q % 2 for power in list_radicals(task.expression)):
        raise MethodNotApplicable  # SymPy takes the cube root of a negative number to be complex.
    derivative = sympy.together(task.expression.diff(x))
    intervals = partition_domain(task, derivative)
    if not intervals:
        raise InputError("empty_domain")
    candidates = list(dict.fromkeys(_iterate_candidates(task, derivative, intervals)))
    outcome = _select_optimum(task, candidates)
    return Plan(
        outcome,
        [lambda: _explain_derivative(task, derivative, intervals, candidates)],
        uses_derivative=True,
    )


def _iterate_candidates(
    task: Task, derivative: Expr, intervals: list[Interval]
) -> Iterator[Candidate]:
    """Yield the candidates. The objective is monotonic on each interval, so one end dominates."""
    x, points = task.x, [interval.low for interval in intervals if interval.includes_low]
    dominated = set()
    for interval in intervals:
        if not interval.includes_low:
            direction = task.goal * get_sign(derivative.xreplace({x: interval.sample_point}))
            if not direction:
                raise InputError("constant")
            better = interval.low if direction > 0 else interval.high
            worse = interval.high if direction > 0 else interval.low
            dominated.add(worse)
            if better not in points:
                yield Candidate(better, _compute_limit(task, better, direction), False)
    for point in points:
        if (
            point not in dominated
            and (value := evaluate_at(task.term, {x: point})) is not UNDEFINED
        ):
            yield Candidate(point, value, True)


def _compute_limit(task: Task, location: Expr, side: int) -> Expr:
    """Return the objective's limit at `location`, from the right if `side` is 1, else the left."""
    x, expression = task.x, task.expression
    if any(power.has(x) for power in list_radicals(expression)):
        return _compute_radical_limit(expression, x, location, side)
    numerator, denominator = sympy.fraction(sympy.cancel(expression, extension=True))
    if location.is_infinite:
        numerator, denominator = sympy.fraction(
            sympy.cancel(sympy.LT(numerator, x) / sympy.LT(denominator, x))
        )
        if numerator.has(x):
            return -task.goal * oo
        return sympy.S.Zero if denominator.has(x) else numerator / denominator
    denominator_value = denominator.xreplace({x: location})
    return (
        numerator.xreplace({x: location}) / denominator_value
        if get_sign(denominator_value)
        else -task.goal * oo
    )


def _compute_radical_limit(expression: Expr, x: Symbol, location: Expr, side: int) -> Expr:
    if (
        not location.is_infinite
        and (value := evaluate_at(as_term(expression), {x: location})) is not UNDEFINED
    ):
        return value
    if not (location.is_infinite or location.is_Rational or abs(location).is_Pow):
        raise MethodNotApplicable
    parameter = Symbol("far", positive=True)
    approach = -side * parameter if location.is_infinite else location + side / parameter
    limit = sympy.limit(expression.xreplace({x: approach}), parameter, oo)
    if not limit.is_extended_real or limit.has(sympy.Limit):
        raise MethodNotApplicable
    return limit


def _select_optimum(task: Task, candidates: list[Candidate]) -> Outcome:
    """Return the best candidate's outcome, which is UNDEFINED if it is not attained."""
    if any(candidate.value.is_infinite for candidate in candidates):
        return Outcome(UNDEFINED)
    best = min(candidates, key=lambda candidate: task.goal * approximate_rational(candidate.value))
    optima = [
        candidate
        for candidate in candidates
        if candidate.is_attained and are_equal(candidate.value, best.value)
    ]
    if not all(has_closed_form(candidate.location) for candidate in optima):
        value, location = (
            format_plain(as_decimal(n, APPROXIMATION_PRECISION))
            for n in (best.value, optima[0].location)
        )
        raise InputError("no_closed_form", value=value, name=task.x, at=location)
    if not optima:
        return Outcome(UNDEFINED)
    return Outcome(
        rationalize_denominator(optima[0].value),
        [{task.x: candidate.location} for candidate in optima],
    )


def _explain_derivative(
    task: Task, derivative: Expr, intervals: list[Interval], candidates: list[Candidate]
) -> Iterator[Block]:
    """Yield the derivative, the table of candidates and a note on each interior pole."""
    x, wording = task.x, get_goal_wording(task)
    factored = derivative if list_radicals(derivative) else sympy.factor(derivative)
    yield Text("exact.derivative", derivative=as_term(factored), **wording)
    rows: list[list[Inline]] = []
    for location, value, is_attained in sorted(
        candidates, key=lambda candidate: float(candidate.location)
    ):
        if is_attained:
            rows.append([_format_location(x, location), _format_value(value)])
        elif value.is_infinite:
            rows.append([_format_approach(x, location), Text("exact.unbounded", **wording)])
        else:
            rows.append(
                [_format_approach(x, location), Text("exact.tends", value=_format_value(value))]
            )
    yield Table([Text("exact.place"), Text("exact.value")], rows, stub=False)
    poles = {candidate.location for candidate in candidates if candidate.value.is_infinite}
    for left, right in pairwise(merge_intervals(intervals)):
        if left.high == right.low and left.high in poles:
            yield Text("exact.pole", pole=_format_location(x, left.high))


def _format_location(x: Symbol, location: Expr) -> Chain:
    return (
        chain(x, "=", location)
        if has_closed_form(location)
        else chain(x, "≈", as_decimal(location, APPROXIMATION_PRECISION))
    )


def _format_approach(x: Symbol, location: Expr) -> Text:
    infinity = Letter("∞", oo)
    end: Term = infinity if location == oo else -infinity
    if not location.is_infinite:
        end = (
            as_term(location)
            if has_closed_form(location)
            else as_decimal(location, APPROXIMATION_PRECISION)
        )
    return Text("exact.near", place=chain(x, "→", end))


def _format_value(value: Expr) -> Inline:
    if has_closed_form(value):
        return as_term(rationalize_denominator(value))
    return Text("about", value=as_decimal(value, APPROXIMATION_PRECISION))
