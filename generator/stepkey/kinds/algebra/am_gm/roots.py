"""Exact real zeros of algebraic expressions in one variable."""

from collections.abc import Iterable
from functools import lru_cache
from math import lcm

import sympy
from sympy import QQ, CRootOf, Dummy, Expr, Poly, Pow, Symbol
from sympy.polys.rings import PolyElement, PolyRing

from stepkey.kinds.algebra._roots import find_radical_roots
from stepkey.kinds.algebra.am_gm.task import MethodNotApplicable, get_linear_coefficients

MAX_RADICALS = 3
MAX_DEGREE = 40
ROOT_DIGITS = 400  # Well above the maximum precision that `get_sign` requests.
MAX_DEGREE_WITH_RADICALS = 12  # Resultants grow fast.
EXPRESSION_CACHE_SIZE = 256
RING_CACHE_SIZE = 64
ZEROS_CACHE_SIZE = 2048


class CachedRoot(CRootOf):  # type: ignore[misc]
    """A CRootOf that caches its approximation, which SymPy slowly recomputes per comparison."""

    def _eval_evalf(self, prec: int, **options: object) -> Expr:
        return _approximate_root(self)._eval_evalf(prec)


@lru_cache(maxsize=EXPRESSION_CACHE_SIZE)
def _approximate_root(root: CachedRoot) -> Expr:
    return root.eval_approx(ROOT_DIGITS)


@lru_cache(maxsize=RING_CACHE_SIZE)
def get_polynomial_ring(*symbols: Symbol) -> PolyRing:
    """Return the ring QQ[symbols], which is many times faster than general expressions."""
    return PolyRing(symbols, QQ)


@lru_cache(maxsize=EXPRESSION_CACHE_SIZE)
def to_polynomial_fraction(expr: Expr, *symbols: Symbol) -> tuple[PolyElement, PolyElement]:
    """Return the numerator and denominator of `expr` in lowest terms.

    Raises ValueError if `expr` has a radical or a coefficient such as π.
    """
    numerator, denominator = map(get_polynomial_ring(*symbols).from_expr, expr.as_numer_denom())
    return (numerator, denominator) if denominator.is_ground else numerator.cancel(denominator)


def list_radicals(expr: Expr) -> list[Expr]:
    """Return the powers with non-integer exponents in `expr`, outermost first."""
    found = (power for power in expr.atoms(Pow) if not power.exp.is_Integer)
    return sorted(found, key=lambda power: (-len(power.atoms(Pow)), sympy.default_sort_key(power)))


def is_rational_function(expr: Expr) -> bool:
    return not list_radicals(expr) and not expr.atoms(sympy.NumberSymbol, sympy.exp)


def substitute_radical(expr: Expr, base: Expr, name: Symbol) -> tuple[Expr, int]:
    """Return `expr` with `name` substituted for the nth root of `base`, and n."""
    powers = [power for power in list_radicals(expr) if power.base == base]
    degree = lcm(*(power.exp.q for power in powers))
    return expr.xreplace({power: name ** (power.exp * degree) for power in powers}), degree


@lru_cache(maxsize=ZEROS_CACHE_SIZE)
def find_zeros(expr: Expr, x: Symbol) -> tuple[Expr, ...]:
    """Return all real zeros of `expr`. Eliminating radicals may add extraneous ones.

    Raises MethodNotApplicable if `expr` is identically zero or too complex.
    """
    if not expr.has(x):
        return ()
    if linear := get_linear_coefficients(expr, x):
        return (-linear[1] / linear[0],)
    try:
        numerator = to_polynomial_fraction(_eliminate_radicals(expr), x)[0]
    except ValueError:  # A coefficient such as π.
        raise MethodNotApplicable from None
    if numerator.degree() > MAX_DEGREE or not numerator:
        raise MethodNotApplicable
    factors = (
        [factor for factor, _ in numerator.factor_list()[1]]
        if numerator.degree() > 2
        else [numerator]
    )
    return tuple(zero for factor in factors for zero in _find_real_roots(factor.to_dense(), x))


def _eliminate_radicals(expr: Expr) -> Expr:
    """Return a radical-free expression whose zeros include those of `expr`, by resultants."""
    for _ in range(MAX_RADICALS):
        if not (found := list_radicals(expr)):
            break
        if not all(power.exp.is_Rational for power in found):
            raise MethodNotApplicable
        base, name = found[0].base, Dummy()
        expr, degree = substitute_radical(expr, base, name)
        numerators = [Poly(e.as_numer_denom()[0], name) for e in (expr, name**degree - base)]
        if degree > 4 or any(
            _get_max_exponent(numerator.as_expr()) > MAX_DEGREE_WITH_RADICALS
            for numerator in numerators
        ):
            raise MethodNotApplicable
        expr = numerators[0].resultant(numerators[1]).as_expr()
    if list_radicals(expr):
        raise MethodNotApplicable
    return expr


def _get_max_exponent(expr: Expr) -> int:
    return max((int(abs(power.exp)) for power in expr.atoms(Pow)), default=1)


def _find_real_roots(coefficients: list[object], x: Symbol) -> list[Expr]:
    """Return the real roots, in radicals where those are simple and else as CachedRoot.

    A polynomial of degree above 2 must be irreducible.
    """
    exact = list(map(QQ.to_sympy, coefficients))
    if (found := find_radical_roots(exact)) is not None:
        return found
    poly = Poly(exact, x, domain=QQ)
    shift = -exact[1] / (exact[0] * poly.degree())  # Eliminates the second highest power.
    if (found := find_radical_roots(poly.shift(shift).all_coeffs())) is not None:
        return [shift + zero for zero in found]
    return [CachedRoot(poly, index) for index in range(len(poly.intervals()))]


def has_closed_form(value: Expr) -> bool:
    return not value.has(CRootOf)


def are_simple(values: Iterable[Expr]) -> bool:
    """Return whether all `values` have a closed form with at most one radical.

    Other values are unsuitable for a student's solution, and slow to compare.
    """
    return all(has_closed_form(value) and len(list_radicals(value)) <= 1 for value in values)


def rationalize_denominator(value: Expr) -> Expr:
    """Return `value` with a rational denominator, if that is cheap and no longer."""
    if value.is_Rational or not has_closed_form(value) or len(list_radicals(value)) > MAX_RADICALS:
        return value
    rationalized = sympy.expand(sympy.radsimp(sympy.sqrtdenest(sympy.expand(value))))
    return min(rationalized, value, key=sympy.count_ops)
