"""Diagnoses the arithmetic mistake that produces a wrong value."""

import re
from collections.abc import Iterator
from contextlib import suppress

from sympy import Expr, Integer, Rational

from stepkey.answers.claims import (
    MatchLevel,
    compare_link,
    compare_numbers,
    has_diagnostic_digits,
    to_claim,
)
from stepkey.errors import InputError
from stepkey.expressions.parser import parse_number
from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Op, Term
from stepkey.verification.notes.tolerance import approximate_value, compute_relative_difference

_TWO_FRACTIONS = re.compile(r"(\d+)/(\d+) \+ (\d+)/(\d+)")


def diagnose_mistake(expression: Term, result: Term) -> str | None:
    """Return the id under [mistake] that turns `expression` into `result`, or None."""
    if _is_running_total(expression, result):
        return "running_total"
    claim = to_claim(result)
    if not has_diagnostic_digits(claim):
        return None
    return next(
        (
            name
            for name, value in _iter_mistaken_values(expression, result)
            if compare_numbers(claim, value) >= MatchLevel.ROUNDED
        ),
        None,
    )


def _is_running_total(expression: Term, result: Term) -> bool:
    """Return whether `result` continues from the value of `expression`, as in 3 + 4 = 7 + 2."""
    if not (isinstance(result, Op) and result.op in ("+", "*")):
        return False
    first = result.args[0]
    return (
        bool(approximate_value(first) > 1) and compare_link(expression, first) >= MatchLevel.ROUNDED
    )


def _iter_mistaken_values(expression: Term, result: Term) -> Iterator[tuple[str, Expr]]:
    """Yield each applicable mistake id with the value that it produces."""
    value, text = approximate_value(expression), format_plain(expression)
    if not value:
        return
    yield "sign", -value
    if "/" in text and compute_relative_difference(expression, result) > Rational(1, 10):
        yield "upside_down", 1 / value
    if fractions := _TWO_FRACTIONS.fullmatch(text):
        numerator, denominator, other_numerator, other_denominator = map(
            Integer, fractions.groups()
        )
        yield "added_across", (numerator + other_numerator) / (denominator + other_denominator)
    if text.count("/") == 1:
        with suppress(InputError):
            yield "brackets", parse_number("({})/({})".format(*text.split("/")))
    for power in (-3, -2, -1, 1, 2, 3):
        yield "decimal_point", value * Integer(10) ** power
