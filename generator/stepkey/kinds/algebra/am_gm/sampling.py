"""Samplers for each form. They choose the answer first, so the arithmetic is easy by hand."""

from fractions import Fraction
from math import gcd, isqrt

from stepkey.kinds.algebra.am_gm.givens import Given
from stepkey.problem import Form, RandomSource

BOTH_POSITIVE = "x > 0, y > 0"


def _format_product(n: int, symbol: str) -> str:
    return symbol if n == 1 else f"{n}{symbol}"


def _format_signed_term(n: int, symbol: str = "") -> str:
    """Return " + 3x" or " - 3x" for appending to a sum, or "" if `n` is 0."""
    magnitude = _format_product(abs(n), symbol) if symbol else abs(n)
    return f" {'+' if n > 0 else '-'} {magnitude}" if n else ""


def _sample_nonzero(rng: RandomSource, maximum: int) -> int:
    return rng.between(1, maximum) * rng.pick((1, -1))


def _format_linear(a: int, b: int) -> str:
    return f"{_format_product(a, 'x')}{_format_signed_term(b, 'y')}"


def sample_sum(rng: RandomSource, setting: str) -> Given:
    if setting == "stock":
        a, x, c = rng.between(2, 9), rng.between(20, 90, 10), rng.between(100, 900, 50)
    elif setting == "ferry":
        a, x, c = (
            rng.between(10, 60, 10),
            rng.pick((10, 12, 15, 20, 25, 30)),
            rng.between(100, 900, 50),
        )
    else:
        a, x, c = rng.between(1, 6), rng.between(2, 9), _sample_nonzero(rng, 9)
        rng.require(a * x <= 30)
    return Given(expression=f"{_format_product(a, 'x')} + {a * x * x}/x{_format_signed_term(c)}")


def _sample_equal_terms(rng: RandomSource, maximum: int) -> tuple[int, int, int]:
    """Return distinct a and b, and a value up to `maximum` that is a multiple of both."""
    a, b = rng.sample(range(1, 10), 2)
    # From 4 on, the constraint has three other integer points on each side of the optimum.
    half = a * b // gcd(a, b) * rng.between(4, 12)
    rng.require(half <= maximum)
    return a, b, half


def sample_fixed_sum(rng: RandomSource, setting: str) -> Given:
    a, b, half = _sample_equal_terms(rng, 72)
    constraint = f"{_format_linear(a, b)} = {2 * half}"
    return Given(expression="xy", domain=BOTH_POSITIVE, constraint=constraint, goal="max")


def sample_fixed_product(rng: RandomSource, setting: str) -> Given:
    a, b, half = _sample_equal_terms(rng, 72)
    constraint = f"xy = {half * half // (a * b)}"
    return Given(expression=_format_linear(a, b), domain=BOTH_POSITIVE, constraint=constraint)


def sample_fence(rng: RandomSource, setting: str) -> Given:
    parallel_count = 1 if setting == "wall" else 2
    perpendicular_count = rng.between(parallel_count + 1, parallel_count + 4)
    half = perpendicular_count * rng.between(4, 80)
    rng.require(half % parallel_count == 0 and half <= 260)
    constraint = f"{_format_linear(perpendicular_count, parallel_count)} = {2 * half}"
    return Given(expression="xy", domain=BOTH_POSITIVE, constraint=constraint, goal="max")


def sample_cheapest_fence(rng: RandomSource, setting: str) -> Given:
    a, b, half = _sample_equal_terms(rng, 120)
    rng.require(min(a, b) > 1 and half >= 3 * max(a, b))
    constraint = f"xy = {half * half // (a * b)}"
    return Given(
        expression=_format_linear(2 * a, 2 * b), domain=BOTH_POSITIVE, constraint=constraint
    )


def sample_shift(rng: RandomSource, setting: str) -> Given:
    a, offset, end = rng.between(1, 5), rng.between(1, 6), _sample_nonzero(rng, 9)
    expression = f"{_format_product(a, 'x')} + {a * offset * offset}/(x{_format_signed_term(-end)})"
    return Given(expression=expression, domain=f"x > {end}")


def sample_product(rng: RandomSource, setting: str) -> Given:
    p, q, r, s = (rng.between(1, maximum) for maximum in (9, 12, 9, 12))
    rng.require(isqrt(p * q * r * s) ** 2 == p * q * r * s <= 900)
    rng.require(gcd(p, r) == 1 and p * s != q * r)  # Otherwise AM-GM per factor is correct.
    rng.require(p * r != q * s and p * q != r * s)  # b = a or b = 1/a is the shortest option.
    if rng.shared().chance(0.5):
        expression = f"({_format_product(p, 'a')} + {q}/b)({_format_product(r, 'b')} + {s}/a)"
    else:
        expression = f"({_format_product(p, 'a')} + {_format_product(r, 'b')})({s}/a + {q}/b)"
    return Given(expression=expression, domain="a > 0, b > 0")


def sample_quotient(rng: RandomSource, setting: str) -> Given:
    offset, shift, c = rng.between(1, 6), _sample_nonzero(rng, 5), rng.between(1, 7)
    rng.require(c != offset)  # Otherwise lost_constant and lost_factor give the same value.
    linear_term = _format_signed_term(2 * shift + c, "x")
    constant_term = _format_signed_term(shift * shift + c * shift + offset * offset)
    numerator = f"x^2{linear_term}{constant_term}"
    denominator, domain = f"x{_format_signed_term(shift)}", f"x > {-shift}"
    if rng.shared().chance(0.5):
        return Given(expression=f"({numerator})/({denominator})", domain=domain)
    return Given(expression=f"({denominator})/({numerator})", domain=domain, goal="max")


def sample_reciprocals(rng: RandomSource, setting: str) -> Given:
    """Sample p/x + q/y and ax + by, whose terms are proportional at the optimum."""
    a, b, x, y = rng.between(1, 4), rng.between(1, 4), rng.between(1, 12), rng.between(1, 12)
    common, scale = gcd(a * x * x, b * y * y), rng.between(1, 3)
    p, q = scale * a * x * x // common, scale * b * y * y // common
    rng.require(gcd(a, b) == 1 and max(p, q) <= 50 and a * x != b * y and x != y)
    fractions = f"{p}/x + {q}/y"
    if rng.shared().chance(0.5):
        constraint = f"{_format_linear(a, b)} = {a * x + b * y}"
        return Given(expression=fractions, domain=BOTH_POSITIVE, constraint=constraint)
    magnitude = Fraction(p, x) + Fraction(q, y)
    rng.require(magnitude.denominator <= 4)
    return Given(
        expression=_format_linear(a, b),
        domain=BOTH_POSITIVE,
        constraint=f"{fractions} = {magnitude}",
    )


def sample_three_terms(rng: RandomSource, setting: str) -> Given:
    a, x, c = rng.between(1, 3), rng.between(1, 5), _sample_nonzero(rng, 9)
    rng.require(a * x * x <= 50)
    if rng.shared().chance(0.5):
        return Given(
            expression=f"{_format_product(a, 'x^2')} + {2 * a * x**3}/x{_format_signed_term(c)}"
        )
    return Given(expression=f"{2 * a}x + {a * x**3}/x^2{_format_signed_term(c)}")


def _is_simple(fraction: Fraction) -> bool:
    """Return whether the fraction of a term that AM-GM is applied to is small enough."""
    return fraction.denominator <= 16 and fraction.numerator <= 16


def sample_restricted_domain(rng: RandomSource, setting: str) -> Given:
    """Sample ax + b/x + c on a domain that excludes the point of equality."""
    a, equality_point, end = rng.between(1, 6), rng.between(1, 9), rng.between(1, 12)
    is_above = rng.shared().chance(0.7)
    b = a * equality_point * equality_point
    rng.require(end > equality_point if is_above else end < equality_point)
    rng.require(b <= 100 and _is_simple(Fraction(b, end * end)) and 4 * b % end == 0)
    expression = f"{_format_product(a, 'x')} + {b}/x{_format_signed_term(_sample_nonzero(rng, 9))}"
    return Given(expression=expression, domain=f"x ≥ {end}" if is_above else f"0 < x ≤ {end}")


def sample_restricted_substitution(rng: RandomSource, setting: str) -> Given:
    """Sample at + k/t, where t = x + b/x is always above the point of equality."""
    a, x, equality_point = rng.between(1, 4), rng.between(1, 6), rng.between(1, 8)
    b, k = x * x, a * equality_point * equality_point
    rng.require(
        x != equality_point < 2 * x and max(k, a * b) <= 100 and _is_simple(Fraction(k, 4 * b))
    )
    expression = f"{_format_product(a, 'x')} + {a * b}/x + {_format_product(k, 'x')}/(x^2 + {b})"
    return Given(expression=expression + _format_signed_term(_sample_nonzero(rng, 9)))


_PARTS = "value at"
FORMS = [
    Form("sum", "easy", sample_sum, _PARTS, ("algebra", "stock", "ferry")),
    Form("fixed-sum", "easy", sample_fixed_sum, _PARTS),
    Form("fixed-product", "easy", sample_fixed_product, _PARTS),
    Form("shift", "medium", sample_shift, _PARTS),
    Form("product", "medium", sample_product, _PARTS),
    Form("fence", "medium", sample_fence, _PARTS, ("wall", "pens")),
    Form("cheapest-fence", "medium", sample_cheapest_fence, _PARTS, ("garden",)),
    Form("quotient", "hard", sample_quotient, _PARTS),
    Form("reciprocals", "hard", sample_reciprocals, _PARTS),
    Form("three-terms", "hard", sample_three_terms, _PARTS),
    Form("domain-trap", "hard", sample_restricted_domain, _PARTS),
    Form("hidden-trap", "hard", sample_restricted_substitution, _PARTS),
]
