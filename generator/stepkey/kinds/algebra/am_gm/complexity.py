"""Limits on expression complexity, checked before any expensive algebra."""

from decimal import Decimal
from math import comb, prod
from typing import NamedTuple

from sympy import Add, Expr, Rational, exp

from stepkey.expressions.arithmetic import format_size
from stepkey.kinds.algebra.am_gm.task import MethodNotApplicable
from stepkey.parsing.validation import abbreviate_value
from stepkey.problem import InputError

MAX_VARIABLES, MAX_DEGREE, MAX_TERMS, MAX_DIGITS = 6, 20, 300, 15


class Complexity(NamedTuple):
    """Upper bounds on the numerator and denominator degrees and the expanded term count."""

    numerator_degree: int
    denominator_degree: int
    terms: int


def estimate_complexity(expr: Expr) -> Complexity:
    """Return the complexity of `expr`. Raises MethodNotApplicable if it is not algebraic."""
    if expr.is_Atom or (isinstance(expr, exp) and expr.is_number):
        return Complexity(int(expr.is_Symbol), 0, 1)
    if expr.is_Pow and expr.exp.is_Rational and (expr.exp.q <= MAX_DEGREE or expr.base.is_Rational):
        upper_degree, lower_degree, term_count = estimate_complexity(expr.base)
        if expr.exp.p < 0:
            upper_degree, lower_degree = lower_degree, upper_degree
        power = -(-abs(expr.exp.p) // expr.exp.q)
        return Complexity(
            power * upper_degree, power * lower_degree, comb(term_count + power - 1, power)
        )
    if not (expr.is_Add or expr.is_Mul):
        raise MethodNotApplicable
    upper_degrees, lower_degrees, counts = zip(*map(estimate_complexity, expr.args), strict=True)
    if expr.is_Mul:
        return Complexity(sum(upper_degrees), sum(lower_degrees), prod(counts))
    excess = max(
        upper_degree - lower_degree
        for upper_degree, lower_degree in zip(upper_degrees, lower_degrees, strict=True)
    )
    return Complexity(sum(lower_degrees) + excess, sum(lower_degrees), sum(counts))


def expand_products(expr: Expr) -> Expr:
    """Return `expr` expanded. Raises MethodNotApplicable above MAX_TERMS terms."""
    term_count = estimate_complexity(expr).terms
    if term_count > MAX_TERMS:
        raise MethodNotApplicable
    if term_count == len(Add.make_args(expr)):  # Already expanded.
        return expr
    return expr.expand(basic=False, log=False, power_base=False, power_exp=False)


def check_complexity(expr: Expr) -> None:
    """Raise InputError if `expr` is not algebraic or exceeds a degree, term or digit limit."""
    try:
        upper_degree, lower_degree, term_count = estimate_complexity(expr)
    except MethodNotApplicable:
        raise make_not_algebraic_error(expr) from None
    largest = find_largest_integer(expr)
    if (
        max(upper_degree, lower_degree) > MAX_DEGREE
        or term_count > MAX_TERMS
        or largest >= 10**MAX_DIGITS
    ):
        raise make_complexity_error(
            len(expr.free_symbols), Complexity(upper_degree, lower_degree, term_count), largest
        )


def find_largest_integer(expr: Expr) -> int:
    """Return the largest absolute numerator or denominator in `expr`, or 0 if there is none."""
    return int(max((max(abs(n.p), n.q) for n in expr.atoms(Rational)), default=0))


def make_not_algebraic_error(expr: Expr) -> InputError:
    """Return the error that quotes `expr` as unsupported."""
    return InputError("not_algebraic", text=abbreviate_value(expr).replace("**", "^"))


def make_complexity_error(variable_count: int, complexity: Complexity, largest: int) -> InputError:
    """Return the error with the measured sizes and the limits. `largest` sets the digit count."""
    return InputError(
        "too_complex",
        variables=MAX_VARIABLES,
        degree=MAX_DEGREE,
        terms=MAX_TERMS,
        digits=MAX_DIGITS,
        variable_count=variable_count,
        found_degree=format_size(max(complexity.numerator_degree, complexity.denominator_degree)),
        term_count=format_size(complexity.terms),
        digit_count=Decimal(largest).adjusted() + 1,
    )
