"""Exact real roots of polynomials that are linear or quadratic in a power of the unknown."""

from collections.abc import Sequence
from math import gcd

from sympy import Expr, Integer, expand

from stepkey.expressions.values import get_sign
from stepkey.kinds.algebra._working import rationalize_denominator
from stepkey.problem import UNDEFINED, root


def find_real_roots(value: Expr, degree: int) -> list[Expr]:
    """Return the real solutions of `x**degree = value`, the positive one first."""
    solution = value if degree == 1 else root(value, degree).value
    if solution is UNDEFINED:
        return []
    return [solution] if degree % 2 or not get_sign(solution) else [solution, -solution]


def find_radical_roots(coefficients: Sequence[Expr]) -> list[Expr] | None:
    """Return the real roots for `coefficients`, which are listed highest power first.

    Return None unless the polynomial is linear or quadratic in a power of the unknown.
    """
    if len(coefficients) < 2:
        return []
    if not get_sign(coefficients[-1]):
        other_roots = find_radical_roots(coefficients[:-1])
        return None if other_roots is None else [Integer(0), *other_roots]
    stride = gcd(*(index for index, coefficient in enumerate(coefficients) if coefficient != 0))
    match coefficients[::stride]:
        case [a, b]:
            powers = [-b / a]
        case [a, b, c]:
            powers = [
                (square_root - b) / (2 * a)
                for square_root in find_real_roots(expand(b**2 - 4 * a * c), 2)
            ]
        case _:
            return None
    if not all(coefficient.is_Rational for coefficient in coefficients):
        powers = list(map(rationalize_denominator, powers))
    return [solution for power in powers for solution in find_real_roots(power, stride)]
