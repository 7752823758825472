"""Formats a probability or a rate for a question statement."""

from sympy import Expr

from stepkey.expressions.rounding import format_decimal, get_exact_decimal_places
from stepkey.problem.blocks import Inline


def format_exact_percentage(value: Expr) -> Inline:
    """Return `value` as a percentage if that is exact (15%), and otherwise unchanged (1/3)."""
    decimal_places = get_exact_decimal_places(100 * value, most=4)
    return value if decimal_places is None else f"{format_decimal(100 * value, decimal_places)}%"
