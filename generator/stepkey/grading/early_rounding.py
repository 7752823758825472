"""Finds the rounding of earlier steps that explains a value which is almost right."""

from fractions import Fraction

from sympy import Expr

from stepkey.answers.claims import Amount, Claim, MatchLevel, compare_numbers
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import Value, approximate_rational, is_constant
from stepkey.problem.item import ExamItem

MAX_ROUNDING_DIGITS = 6
MAX_RELATIVE_ERROR, MAX_ABSOLUTE_ERROR = Fraction(1, 2), Fraction(1, 50)
ROUNDINGS = [
    Precision(digit_count, is_significant)
    for is_significant in (False, True)
    for digit_count in range(2, MAX_ROUNDING_DIGITS + 1)
]


def find_early_rounding(
    item: ExamItem, part_name: str, claim: Claim, max_digits: int = MAX_ROUNDING_DIGITS
) -> Precision | None:
    """Return the coarsest rounding of earlier steps, up to `max_digits`, that gives `claim`."""
    if not is_inexact(claim) or not isinstance(claim, Amount):
        return None
    if not _is_near(claim.value, item.trace.steps[part_name].result, item.precision):
        return None
    inputs = [
        step.result for step in item.trace.get_required_steps([part_name]) if step.name != part_name
    ]
    inexact_inputs = [value for value in inputs if is_constant(value) and not value.is_Integer]
    tried_positions: set[tuple[int, ...]] = {()}
    for rounding in ROUNDINGS:
        if rounding.digit_count > max_digits:
            continue
        # Between 0.1 and 1, decimal places and significant digits are the same rounding.
        if (
            positions := tuple(map(rounding.get_decimal_places, inexact_inputs))
        ) in tried_positions:
            continue
        tried_positions.add(positions)
        step = item.solver.replay(rounding=rounding).steps.get(part_name)
        if step and compare_numbers(claim, step.result) >= MatchLevel.ROUNDED:
            return rounding
    return None


def is_inexact(claim: Claim) -> bool:
    """Return whether `claim` is a number other than an exact integer."""
    return isinstance(claim, Amount) and not (
        claim.decimal_places is None and claim.value.is_Integer
    )


def _is_near(claimed: Expr, expected: Value, precision: Precision) -> bool:
    """Return whether the error is within MAX_RELATIVE_ERROR or MAX_ABSOLUTE_ERROR."""
    if not (is_constant(claimed) and is_constant(expected)):
        return False
    actual, target = (Fraction(r.p, r.q) for r in map(approximate_rational, (claimed, expected)))
    absolute_limit = 0 if precision.is_significant else MAX_ABSOLUTE_ERROR
    return abs(actual - target) <= max(MAX_RELATIVE_ERROR * abs(target), absolute_limit)
