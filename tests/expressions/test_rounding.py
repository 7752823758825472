"""Tests for rounding, and for printing and comparing values."""

from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, exp, sqrt

from stepkey.expressions.printing import format_plain
from stepkey.expressions.rounding import Precision, format_decimal
from stepkey.expressions.terms import as_decimal, as_term, implicit_product, root
from stepkey.expressions.values import are_equal


@given(st.integers(-(10**9), 10**9), st.integers(0, 9), st.integers(0, 6))
def test_format_decimal_matches_decimal_round_half_up(digits, shift, decimal_places):
    expected = (
        Decimal(digits).scaleb(-shift).quantize(Decimal(1).scaleb(-decimal_places), ROUND_HALF_UP)
    )
    assert Decimal(format_decimal(Rational(digits, 10**shift), decimal_places)) == expected


@pytest.mark.parametrize(
    ("value", "precision", "expected"),
    [
        (Rational(5, 8), Precision(2), "0.63"),
        (Rational(-5, 8), Precision(2), "−0.63"),
        (Rational(9996, 100000), Precision(3, True), "0.100"),
        (Rational(81, 268912), Precision(3, True), "0.000301"),
        (Rational(1, 15000), Precision(3, True), "6.67 × 10⁻⁵"),
        (exp(-1000), Precision(3, True), "5.08 × 10⁻⁴³⁵"),
        (20 * sqrt(6), Precision(2), "48.99"),
    ],
)
def test_as_decimal_rounds_to_precision(value, precision, expected):
    assert format_plain(as_decimal(value, precision)) == expected


def test_format_plain_preserves_term_structure():
    five, half = as_term(5), as_term(Rational(1, 2))
    assert format_plain(five - -3) == "5 − (−3)"
    assert format_plain(five / (half + 1) ** 2) == "5/(1/2 + 1)²"
    assert format_plain(implicit_product(2, five, root(3))) == "2 × 5√3"
    assert format_plain(as_term(Rational(20) ** Rational(1, 3))) == "∛20"


def test_are_equal_handles_radicals_and_tiny_values():
    assert are_equal((1 + sqrt(2)) * (sqrt(2) - 1), Rational(1))
    assert not are_equal(exp(-500), exp(-501))
