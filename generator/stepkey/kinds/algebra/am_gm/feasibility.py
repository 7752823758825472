"""The ranges and the relation that a task shows its optimal point to satisfy."""

from collections.abc import Iterator

from sympy import Add, Expr, Integer, Rational, Symbol, expand

from stepkey.expressions.values import Value, approximate_rational, get_sign, is_constant
from stepkey.kinds.algebra.am_gm.task import (
    Task,
    get_linear_coefficients,
    split_constant,
    to_expression,
)
from stepkey.problem import UNDEFINED

type Interval = tuple[Expr | None, Expr | None]

MAX_OFFSET = 40  # Between a coordinate and a distractor that satisfies the constraint.
MAX_DISTRACTORS_PER_SIDE = 6


def get_coordinate_bounds(task: Task, x: Symbol, optimum: Value) -> Interval:
    """Return the range of `x` that the domain and a constraint such as 2x + 9y = 36 give.

    A limit that equals `optimum` is omitted, or the answer would always be an extreme option.
    """
    limits = [*_iterate_domain_limits(task, x), *_iterate_constraint_limits(task, x)]
    lower = [limit for side, limit in limits if side > 0 and limit != optimum]
    upper = [limit for side, limit in limits if side < 0 and limit != optimum]
    return max(lower, key=approximate_rational, default=None), min(
        upper, key=approximate_rational, default=None
    )


def get_value_bounds(task: Task) -> Interval:
    """Return the constant term as the lower bound, if all other terms are evidently positive."""
    constant, rest = split_constant(task.expression)
    terms = [term.as_coeff_Mul() for term in Add.make_args(rest)]
    are_powers = all(factor.as_base_exp()[0].is_Symbol for _, factor in terms)
    is_positive = are_powers and all(coefficient > 0 for coefficient, _ in terms)
    return constant if is_positive and _has_positive_domain(task) else None, None


def solve_constraint(task: Task, x_value: Expr) -> Value:
    """Return y where x is `x_value`, if the constraint is linear in y or in 1/y."""
    assert task.constraint
    x, y = task.variables
    difference = expand(to_expression(task.constraint.difference).xreplace({x: x_value}))
    if solved := get_linear_coefficients(difference, y):
        return -solved[1] / solved[0]
    solved = get_linear_coefficients(difference.xreplace({y: 1 / y}), y)
    return -solved[0] / solved[1] if solved and solved[1] else UNDEFINED


def list_integer_points(task: Task, x_value: Value) -> list[Value]:
    """Return the integers near `x_value` at which the constraint makes the second variable one."""
    assert task.constraint
    if not isinstance(x_value, Integer) or not _has_positive_domain(task):
        return []
    x, y = task.variables
    numerator = expand(to_expression(task.constraint.difference).as_numer_denom()[0])
    monomials = [numerator.coeff(x, i).coeff(y, j) for i in (0, 1) for j in (0, 1)]
    if not all(isinstance(coefficient, Integer) for coefficient in monomials):
        return []
    constant, of_y, of_x, of_xy = map(int, monomials)
    if numerator != constant + of_y * y + of_x * x + of_xy * x * y:
        return []
    points: list[Value] = []
    for direction in (-1, 1):
        candidates = (x_value.p + direction * offset for offset in range(1, MAX_OFFSET + 1))
        fractions = ((n, -constant - of_x * n, of_y + of_xy * n) for n in candidates if n > 0)
        valid = [
            n
            for n, dividend, divisor in fractions
            if dividend * divisor > 0 and dividend % divisor == 0
        ]
        points += map(Integer, valid[:MAX_DISTRACTORS_PER_SIDE])
    return points if len(points) >= 3 else []


def _iterate_domain_limits(task: Task, x: Symbol) -> Iterator[tuple[int, Expr]]:
    """Yield 1 with each lower limit of `x`, and -1 with each upper limit."""
    for condition in task.conditions:
        solved = (
            get_linear_coefficients(to_expression(condition.difference), x)
            if condition.relation in (">", "≥")
            else None
        )
        if solved and is_constant(solved[1]):
            yield get_sign(solved[0]), -solved[1] / solved[0]


def _iterate_constraint_limits(task: Task, x: Symbol) -> Iterator[tuple[int, Expr]]:
    """Yield the limit of `x` from a sum of positive terms, each of which is below the total."""
    if not task.constraint or not _has_positive_domain(task):
        return
    constant, rest = split_constant(to_expression(task.constraint.difference))
    terms = [term.as_coeff_Mul() for term in Add.make_args(rest)]
    is_sum = len(terms) > 1 and all(factor.as_base_exp()[0].is_Symbol for _, factor in terms)
    if not is_sum or any(get_sign(coefficient * constant) >= 0 for coefficient, _ in terms):
        return
    for coefficient, factor in terms:
        base, exponent = factor.as_base_exp()
        if base == x and isinstance(exponent, Rational):
            yield -get_sign(exponent), (-constant / coefficient) ** (1 / exponent)


def _has_positive_domain(task: Task) -> bool:
    return all(
        any(side > 0 and get_sign(limit) >= 0 for side, limit in _iterate_domain_limits(task, x))
        for x in task.variables
    )
