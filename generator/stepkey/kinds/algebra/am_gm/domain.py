"""Intervals of a univariate domain, and the signs of expressions on a domain."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from sympy import Expr, Integer, Symbol, oo

from stepkey.expressions.values import approximate_rational, are_equal, get_sign
from stepkey.kinds.algebra.am_gm.roots import are_simple, find_zeros, list_radicals
from stepkey.kinds.algebra.am_gm.task import (
    Condition,
    Task,
    evaluate_at,
    get_linear_coefficients,
    iterate_guards,
    to_expression,
)
from stepkey.problem import UNDEFINED, Chain, as_term, chain


class Interval(NamedTuple):
    """An open, half-open or closed interval. A single point has `low == high`."""

    low: Expr
    high: Expr
    includes_low: bool = False
    includes_high: bool = False

    @property
    def sample_point(self) -> Expr:
        """A point of the interval, with a small denominator where possible."""
        if self.low == self.high:
            return self.low
        if self.low == -oo:
            return Integer(0) if self.high == oo else approximate_rational(self.high) // 1 - 1
        low = approximate_rational(self.low)
        if self.high == oo:
            return low // 1 + 2
        high = approximate_rational(self.high)
        return ((low + high) / 2).limit_denominator(int(8 / (high - low)) + 1)

    def to_chain(self, x: Symbol) -> Chain:
        """Return the interval as an equation or inequality in `x`."""
        if self.low == self.high:
            return chain(x, "=", self.low)
        upper_relation = "≤" if self.includes_high else "<"
        if self.low == -oo:
            return chain(x, upper_relation, self.high)
        if self.high == oo:
            return chain(x, "≥" if self.includes_low else ">", self.low)
        return chain(self.low, "≤" if self.includes_low else "<", x, upper_relation, self.high)


def partition_domain(task: Task, *cuts: Expr) -> list[Interval]:
    """Return the domain as sorted points and open intervals on which no cut changes sign."""
    x, differences = task.x, [condition.difference for condition in task.conditions]
    terms = (task.term, *differences, *(as_term(cut) for cut in cuts if not cut.is_polynomial(x)))
    cuts = (
        *cuts,
        *map(to_expression, differences),
        *(guard for term in terms for guard in iterate_guards(term)),
    )
    zeros = sorted({zero for cut in cuts for zero in find_zeros(cut, x)}, key=approximate_rational)
    breakpoints = zeros[:1] + [b for a, b in pairwise(zeros) if not are_equal(a, b)]
    intervals = [Interval(-oo, breakpoints[0] if breakpoints else oo)]
    for breakpoint_value, following in pairwise([*breakpoints, oo]):
        intervals += [
            Interval(breakpoint_value, breakpoint_value, True, True),
            Interval(breakpoint_value, following),
        ]
    return [interval for interval in intervals if task.is_feasible({x: interval.sample_point})]


def merge_intervals(parts: Iterable[Interval]) -> list[Interval]:
    """Return the sorted `parts` with contiguous intervals merged."""
    intervals: list[Interval] = []
    for part in parts:
        if (
            intervals
            and intervals[-1].high == part.low
            and (intervals[-1].includes_high or part.includes_low)
        ):
            intervals[-1] = intervals[-1]._replace(high=part.high, includes_high=part.includes_high)
        else:
            intervals.append(part)
    return intervals


def solve_on_domain(task: Task, difference: Expr) -> list[Expr]:
    """Return the feasible zeros of `difference` in ascending order."""
    x = task.x
    zeros = [
        zero
        for zero in sorted(find_zeros(difference, x), key=approximate_rational)
        if task.is_feasible({x: zero})
    ]
    if not list_radicals(difference):
        return zeros
    return [zero for zero in zeros if Condition(as_term(difference), "=").holds_at({x: zero})]


def get_possible_signs(task: Task, expr: Expr) -> set[int]:
    """Return a superset of the signs (-1, 0, 1) that `expr` takes on the domain."""
    if _is_structurally_positive(task, expr):
        return {1}
    possible_signs = {-1, 0, 1}
    for side in (1, -1):
        possible_signs &= {side * sign for sign in _infer_signs_from_conditions(task, side * expr)}
    if (
        len(possible_signs) == 1
        or len(task.variables) > 1
        or not are_simple(find_zeros(expr, task.x))
    ):
        return possible_signs
    term = as_term(expr)
    values = (
        evaluate_at(term, {task.x: interval.sample_point})
        for interval in partition_domain(task, expr)
    )
    return {
        sign for value in values for sign in ((-1, 1) if value is UNDEFINED else [get_sign(value)])
    }


def _is_structurally_positive(task: Task, expr: Expr) -> bool:
    """Return whether `expr` has only positive operands, like x + 4/x for x > 0."""
    if expr.is_number:
        return get_sign(expr) > 0
    if expr.is_Symbol:
        return _infer_signs_from_conditions(task, expr) == {1}
    return all(
        _is_structurally_positive(task, arg) for arg in ([expr.base] if expr.is_Pow else expr.args)
    )


def _infer_signs_from_conditions(task: Task, expr: Expr) -> set[int]:
    """Return the possible signs of `expr` from a matching condition or linear bounds."""
    stated = {relation for difference, relation in task.conditions if difference.value == expr}
    if ">" in stated:
        return {1}
    fallback_signs = {0, 1} if "≥" in stated else {-1, 0, 1}
    is_strict = False
    for x in [x for x in task.variables if expr.has(x)]:
        linear = get_linear_coefficients(expr, x)
        ends = [
            end for end in iterate_endpoints(task, x) if linear and end.side == get_sign(linear[0])
        ]
        if not ends:
            return fallback_signs
        end = max(
            ends, key=lambda end: (end.side * approximate_rational(end.position), end.is_open)
        )
        expr, is_strict = expr.xreplace({x: end.position}), is_strict or end.is_open
    minimum_sign = get_sign(expr)
    if minimum_sign < 0:
        return fallback_signs
    return {1} if minimum_sign or is_strict else {0, 1}


class Endpoint(NamedTuple):
    """A constant lower or upper limit of a variable."""

    position: Expr
    side: int  # 1 for a lower limit, -1 for an upper limit.
    is_open: bool


def iterate_endpoints(task: Task, x: Symbol) -> Iterator[Endpoint]:
    """Yield the endpoints of `x` that the task's linear conditions state."""
    for difference, relation in task.conditions:
        linear = get_linear_coefficients(to_expression(difference), x)
        if linear and linear[1].is_number and relation in ">≥":
            yield Endpoint(-linear[1] / linear[0], get_sign(linear[0]), relation == ">")
