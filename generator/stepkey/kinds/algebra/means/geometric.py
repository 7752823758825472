"""Exact geometric means of lists whose product is too large to put under a root."""

from collections.abc import Sequence
from math import gcd, lcm, prod

import sympy
from sympy import Expr, Rational

from stepkey.expressions import terms
from stepkey.expressions.arithmetic import Power
from stepkey.expressions.terms import Name, as_given
from stepkey.problem import Term

# SymPy factorises the radicand, and raises the factors to powers up to its degree.
MAX_ROOT_DEGREE, MAX_RADICAND_BITS = 24, 300
MAX_PRODUCT_BITS = 200_000


class LogarithmicGeometricMean(Name):
    """The geometric mean, which prints as the exponential of the mean logarithm."""

    __slots__ = ("values", "weights")

    def __init__(self, symbol: str, values: Sequence[Expr], weights: Sequence[Expr] | None) -> None:
        super().__init__(
            symbol, _compute_geometric_mean(values, weights or [sympy.S.One] * len(values))
        )
        self.values, self.weights = values, weights

    def to_value_term(self) -> Term:
        logs = [terms.ln(as_given(value)) for value in self.values]
        if not self.weights:
            return terms.exp(terms.mean(logs))
        weighted = (as_given(weight) * log for weight, log in zip(self.weights, logs, strict=True))
        return terms.exp(terms.total(weighted) / as_given(sum(self.weights)))


def can_simplify_root(values: Sequence[Expr], weights: Sequence[Expr]) -> bool:
    """Return whether `weights` are integers and the root of the product simplifies quickly."""
    if not all(weight.is_Integer for weight in weights):
        return False
    powers = list(map(int, weights))
    return (
        sum(powers) <= MAX_ROOT_DEGREE and _count_product_bits(values, powers) <= MAX_RADICAND_BITS
    )


def _compute_geometric_mean(values: Sequence[Expr], weights: Sequence[Expr]) -> Expr:
    """Return the mean as a rational, else as a small root, else as a product of powers."""
    shares: dict[Expr, Expr] = {}
    total_weight = sympy.Add(*weights)
    for value, weight in zip(values, weights, strict=True):
        shares[value] = shares.get(value, 0) + weight / total_weight
    if all(share.is_Rational for share in shares.values()):
        degree = lcm(*(share.q for share in shares.values()))
        powers = [degree * share for share in shares.values()]
        if can_simplify_root(list(shares), powers):
            return sympy.root(prod(map(pow, shares, powers, strict=False)), degree)
        if rational := _find_rational_root(list(shares), list(map(int, powers))):
            return rational
    return sympy.Mul(*(Power(value, share) for value, share in shares.items() if share != 0))


def _find_rational_root(values: Sequence[Expr], powers: Sequence[int]) -> Rational | None:
    """Return the weighted geometric mean if it is rational and within `MAX_PRODUCT_BITS`."""
    if (
        not all(v.is_Rational for v in values)
        or _count_product_bits(values, powers) > MAX_PRODUCT_BITS
    ):
        return None
    numerator = prod(value.p**power for value, power in zip(values, powers, strict=True))
    denominator = prod(value.q**power for value, power in zip(values, powers, strict=True))
    divisor = gcd(numerator, denominator)
    roots, exact = zip(
        *(sympy.integer_nthroot(part // divisor, sum(powers)) for part in (numerator, denominator)),
        strict=True,
    )
    return Rational(*roots) if all(exact) else None


def _count_product_bits(values: Sequence[Expr], powers: Sequence[int]) -> int:
    def count_bits(value: Expr) -> int:
        parts = [value] if value.is_Rational else value.atoms(Rational)
        return sum(int(part.p * part.q).bit_length() for part in parts)

    return sum(power * count_bits(value) for value, power in zip(values, powers, strict=True))
