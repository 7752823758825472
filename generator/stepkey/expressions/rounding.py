"""Exact decimal rounding, with halves rounded away from zero."""

from functools import lru_cache
from typing import NamedTuple

from sympy import Expr, Integer, Rational

from stepkey.expressions.values import approximate_rational

DENOMINATOR_CACHE_SIZE = 4096


class Precision(NamedTuple):
    """A rounding precision, in decimal places or significant digits."""

    digit_count: int
    is_significant: bool = False

    def get_decimal_places(self, value: Expr) -> int:
        """Return the decimal places to round `value` to; negative for tens, hundreds and so on."""
        if not self.is_significant:
            return self.digit_count
        decimal_places = self.digit_count - 1 - get_magnitude(value)
        # 0.09996 to three digits is 0.100, not 0.1000.
        return decimal_places - int(
            abs(scale_to_integer(value, decimal_places)) == 10**self.digit_count
        )

    def round_value(self, value: Expr) -> Rational:
        return round_half_up(value, self.get_decimal_places(value))


def get_magnitude(value: Expr) -> int:
    """Return the base-10 exponent of the leading digit of `value`, or 0 for zero."""
    ratio = approximate_rational(value)
    numerator, denominator = abs(ratio.p), ratio.q
    if not numerator:
        return 0
    power: int = (numerator.bit_length() - denominator.bit_length()) * 30103 // 100000 - 2
    leading = (
        numerator // (denominator * 10**power)
        if power >= 0
        else numerator * 10**-power // denominator
    )
    return power + len(str(leading)) - 1


def scale_to_integer(value: Expr, decimal_places: int, cut_off: bool = False) -> int:
    """Return `value * 10**decimal_places`, rounded half up, or truncated if `cut_off` is true."""
    ratio = approximate_rational(value)
    numerator, denominator = abs(ratio.p), ratio.q
    numerator, denominator = (
        (numerator * 10**decimal_places, denominator)
        if decimal_places >= 0
        else (numerator, denominator * 10**-decimal_places)
    )
    digits: int = (
        numerator // denominator if cut_off else (2 * numerator + denominator) // (2 * denominator)
    )
    return -digits if ratio.p < 0 else digits


def round_half_up(value: Expr, decimal_places: int) -> Rational:
    digits = scale_to_integer(value, decimal_places)
    return (
        Rational(digits, 10**decimal_places)
        if decimal_places > 0
        else Integer(digits * 10**-decimal_places)
    )


def format_decimal(value: Expr, decimal_places: int, cut_off: bool = False) -> str:
    """Return `value` in fixed-point notation, rounded, or truncated if `cut_off` is true."""
    digits = scale_to_integer(value, decimal_places, cut_off)
    if decimal_places <= 0:
        return str(digits * 10**-decimal_places)
    integer_part, fraction = divmod(abs(digits), 10**decimal_places)
    sign = "-" if digits < 0 else ""
    return f"{sign}{integer_part}.{fraction:0{decimal_places}}"


def get_exact_decimal_places(value: Expr, most: int = 12) -> int | None:
    """Return the decimal places that represent `value` exactly, or None if over `most`."""
    return _count_decimal_places(value.q, most) if value.is_Rational else None


@lru_cache(maxsize=DENOMINATOR_CACHE_SIZE)
def _count_decimal_places(denominator: int, limit: int) -> int | None:
    if 10**limit % denominator:
        return None
    return next(
        decimal_places
        for decimal_places in range(limit + 1)
        if 10**decimal_places % denominator == 0
    )
