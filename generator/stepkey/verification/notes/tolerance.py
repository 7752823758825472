"""Computes how far two sides may differ, given how each was rounded."""

from collections.abc import Collection
from functools import reduce

from sympy import Expr, Integer, Rational

from stepkey.answers.claims import Amount, MatchLevel, compare_numbers
from stepkey.errors import InputError
from stepkey.expressions.arithmetic import OPERATIONS
from stepkey.expressions.parser import get_last_digit_position, get_shown_decimal_places
from stepkey.expressions.rounding import Precision, get_exact_decimal_places, scale_to_integer
from stepkey.expressions.terms import Num, Op, Term
from stepkey.expressions.values import approximate_rational, is_constant
from stepkey.grading.early_rounding import ROUNDINGS

ZERO = Integer(0)


def approximate_value(term: Term) -> Rational:
    """Return the value of `term` as a rational, or 0 if it is not a constant."""
    value = term.value
    return approximate_rational(value) if is_constant(value) else ZERO


def compute_relative_difference(left: Term, right: Term) -> Rational:
    """Return the absolute difference divided by the larger magnitude."""
    larger = max(abs(approximate_value(left)), abs(approximate_value(right)))
    return abs(approximate_value(left) - approximate_value(right)) / larger if larger else ZERO


def get_last_digit_unit(number: Term) -> Rational | None:
    """Return the unit of the last significant digit (100 for 1200), or None for a non-literal."""
    decimal_places = get_last_digit_position(number)
    if decimal_places == 0 and (digits := str(abs(approximate_value(number)))).strip("0"):
        decimal_places = len(digits.rstrip("0")) - len(digits)
    return None if decimal_places is None else Integer(10) ** -decimal_places


def compute_error_bound(
    term: Term, rounded_values: Collection[Expr], assume_rounded: bool = False
) -> Rational:
    """Return the maximum error of `term` if its decimals were rounded from longer ones.

    Round numbers such as 0.3, 0.25 and 1e3 are exact, unless they are in `rounded_values` or
    `assume_rounded` is set.
    """
    decimal_places, is_bracketed = (
        get_shown_decimal_places(term),
        isinstance(term, Op) and term.op == "()",
    )
    if decimal_places is not None and not is_bracketed:
        digits = abs(scale_to_integer(approximate_value(term), decimal_places))
        is_short = decimal_places < 0 or (decimal_places <= 2 and approximate_value(term) < 1)
        is_round = is_short and (digits < 10 or digits % 5 == 0)
        is_exact = is_round and not assume_rounded and approximate_value(term) not in rounded_values
        return ZERO if is_exact else Integer(10) ** -decimal_places / 2
    if not isinstance(term, Op) or term.op in ("factorial", "binomial"):
        return ZERO
    bounds = [
        (approximate_value(arg), compute_error_bound(arg, rounded_values, assume_rounded))
        for arg in term.args
    ]
    if term.op in ("+", "-", "()"):
        return sum((error for _, error in bounds), ZERO)
    if term.op in ("*", "·"):
        return reduce(_multiply_bounds, bounds)[1]
    values = [value for value, _ in bounds]
    return sum(
        (
            _propagate_error(term, values, index, error)
            for index, (_, error) in enumerate(bounds)
            if error
        ),
        ZERO,
    )


def _multiply_bounds(*factors: tuple[Rational, Rational]) -> tuple[Rational, Rational]:
    """Return the (value, error) of the product of two (value, error) pairs."""
    (left, left_error), (right, right_error) = factors
    return left * right, (abs(left) + left_error) * (abs(right) + right_error) - abs(left * right)


def _propagate_error(term: Op, values: list[Rational], index: int, error: Rational) -> Rational:
    """Return the maximum change in `term` when its argument at `index` changes by `error`."""
    round_value = Precision(12, is_significant=True).round_value
    shifts = []
    for shifted in (values[index] - error, values[index] + error):
        value = _apply_operation(
            term.op, [*map(round_value, [*values[:index], shifted, *values[index + 1 :]])]
        )
        shifts.append(ZERO if value is None else abs(round_value(value) - approximate_value(term)))
    return round_value(max(shifts))


def _apply_operation(op: str, values: list[Rational]) -> Rational | None:
    """Return the result of `op` on `values`, or None if it is undefined."""
    try:
        value = OPERATIONS[op](*values)
    except InputError:
        return None
    return approximate_rational(value) if is_constant(value) else None


def is_within_rounding_error(
    left: Term, right: Term, rounded_values: Collection[Expr], is_loose: bool
) -> bool:
    """Return whether rounding of the decimals on either side can account for the difference."""
    tolerance = ZERO
    for side in (left, right):
        is_result = get_shown_decimal_places(side) is not None
        tolerance += compute_error_bound(side, rounded_values, assume_rounded=is_result)
    difference = abs(approximate_value(left) - approximate_value(right))
    return bool(difference <= 2 * tolerance if is_loose else difference < tolerance)


def is_rounded_early(expression: Term, result: Term) -> bool:
    """Return whether rounding the subexpressions of `expression` produces `result`."""
    decimal_places = get_shown_decimal_places(result)
    if decimal_places is None or not isinstance(expression, Op):
        return False
    claim = Amount(approximate_value(result), decimal_places)
    candidates = (
        _evaluate_rounded(expression, precision, round_intermediates, is_outermost=True)
        for precision in ROUNDINGS
        for round_intermediates in (False, True)
    )
    return any(
        value is not None and compare_numbers(claim, value) >= MatchLevel.ROUNDED
        for value in candidates
    )


def _evaluate_rounded(
    term: Term, precision: Precision, round_intermediates: bool, is_outermost: bool
) -> Rational | None:
    """Return the value of `term` with its subexpressions rounded, or None if it is undefined.

    With `round_intermediates`, results computed from rounded values are also rounded.
    """
    value: Rational | None = approximate_value(term)
    if isinstance(term, Op):
        arguments = [
            _evaluate_rounded(
                arg, precision, round_intermediates, is_outermost and term.op in ("()", "-")
            )
            for arg in term.args
        ]
        value = None if None in arguments else _apply_operation(term.op, arguments)
    is_kept = (
        isinstance(term, Num)
        or is_outermost
        or not (round_intermediates or value == approximate_value(term))
    )
    if value is None or is_kept or get_exact_decimal_places(value, most=2) is not None:
        return value
    return precision.round_value(value)
