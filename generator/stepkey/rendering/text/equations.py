"""Builds a step's equation: symbol, formula, substituted values, exact result and decimal."""

import math
from functools import cache, lru_cache

import sympy
from sympy import Expr

from stepkey.document.notations import MATHJAX
from stepkey.expressions.printing import TermPrinter
from stepkey.expressions.rounding import (
    Precision,
    format_decimal,
    get_exact_decimal_places,
    get_magnitude,
)
from stepkey.expressions.terms import (
    Chain,
    Name,
    Num,
    Op,
    Term,
    as_decimal,
    as_given,
    as_term,
    replace_leaves,
)
from stepkey.expressions.values import UNDEFINED, is_constant
from stepkey.problem.trace import Step

MAX_SUBSTITUTED_WIDTH = 13  # A wider exact value is substituted as a decimal.
MAX_RESULT_WIDTH = 26  # A wider result is printed as a decimal alone.
MAX_DENOMINATOR_DIGITS = 14
GUARD_DIGITS = 2
MAX_PLAIN_DECIMAL_PLACES = 6
MAX_CACHED_WIDTHS = 4096
MAX_CACHED_EXACT_TERMS = 256


def _is_within_width(value: Expr, width: int) -> bool:
    if value.is_Rational:
        numerator_limit, denominator_limit = _get_fraction_limits(width)
        return bool(-numerator_limit < value.p < numerator_limit and value.q < denominator_limit)
    return _measure_width(value) <= width


@cache
def _get_fraction_limits(width: int) -> tuple[int, int]:
    return 10**width, 10 ** min(width, MAX_DENOMINATOR_DIGITS)


@lru_cache(maxsize=MAX_CACHED_WIDTHS)
def _measure_width(value: Expr) -> float:
    """Return the printed width of `value`, or infinity if it contains exp or log."""
    return (
        math.inf
        if value.has(sympy.exp, sympy.log)
        else TermPrinter(MATHJAX).format_term(as_term(value)).width
    )


def is_readable(value: Expr) -> bool:
    """Return whether the exact `value` is short enough to print inside a sentence."""
    return (
        not value.is_Rational or value.is_Integer or _is_within_width(value, MAX_SUBSTITUTED_WIDTH)
    )


def _is_in_decimals(term: Term) -> bool:
    """Return whether the leaves of `term` are decimals and integers, with at least one decimal."""
    has_decimal = False
    for leaf in term.iterate_leaves():
        if is_constant(leaf.value) and leaf.value.is_Integer:
            continue
        if isinstance(leaf, Step) and is_constant(leaf.value):
            value_term = get_exact_term(leaf)
        else:
            value_term = leaf.to_value_term() if isinstance(leaf, Name) else leaf
        if not (isinstance(value_term, Num) and value_term.text):
            return False
        has_decimal = True
    return has_decimal


@lru_cache(maxsize=MAX_CACHED_EXACT_TERMS)
def get_exact_term(step: Step) -> Term:
    """Return the exact result of `step`, as a decimal if its inputs are decimals.

    For example, 0.15 × 0.8 gives 0.12 instead of 3/25.
    """
    value = step.value
    assert value is not UNDEFINED
    if step.term is None:
        return as_given(value)
    decimal_places = get_exact_decimal_places(value, most=8)
    if decimal_places and _is_in_decimals(step.term):
        return Num(value, format_decimal(value, decimal_places))
    return as_term(value)


def build_result_chain(value: Expr, precision: Precision, exact: Term | None = None) -> Chain:
    """Return `value` in exact and decimal form: 8/9 ≈ 0.889, 4/5 = 0.8, or just 12.

    `exact` overrides the term for the exact form.
    """
    exact = exact or as_term(value)
    if not is_constant(value) or (value.is_Integer and _is_within_width(value, MAX_RESULT_WIDTH)):
        return Chain((exact,))
    decimal_places = get_exact_decimal_places(value, most=30)
    relation = (
        "="
        if decimal_places is not None and decimal_places <= precision.get_decimal_places(value)
        else "≈"
    )
    if isinstance(exact, Num) and exact.text and relation == "=":
        return Chain((exact,))
    if relation == "=" and decimal_places and decimal_places <= MAX_PLAIN_DECIMAL_PLACES:
        decimal: Term = Num(value, format_decimal(value, decimal_places))
    else:
        decimal = as_decimal(value, precision)
    if not _is_within_width(value, MAX_RESULT_WIDTH):
        return Chain((decimal,))
    return Chain((exact, decimal), (relation,))


def build_formula(step: Step) -> Chain:
    """Return the equation of the step's symbol and its formula."""
    assert step.term
    return Chain((step, step.term), ("=",))


def build_equation(step: Step, precision: Precision) -> Chain:
    """Return the full equation of `step`, from its symbol to its result."""
    assert step.term
    links = [("=", step.term)]
    rounded_steps: list[Step] = []
    substituted = replace_leaves(
        step.term, lambda leaf: _substitute_leaf(leaf, precision, rounded_steps)
    )
    links.append(("≈" if rounded_steps else "=", substituted))
    if not rounded_steps and (reduced := _reduce_operands(substituted)):
        links.append(("=", reduced))
    value = step.value
    if value is not UNDEFINED:
        result = build_result_chain(value, precision, get_exact_term(step))
        is_exact = result.terms[0].value == value
        if rounded_steps and is_constant(value):
            links.append(("≈", result.terms[-1]))
        else:
            links += zip(("=" if is_exact else "≈", *result.relations), result.terms, strict=True)
    relations, terms = zip(*links, strict=True)
    return Chain((step, *terms), relations)


def _substitute_leaf(leaf: Term, precision: Precision, rounded_steps: list[Step]) -> Term:
    """Return the value of `leaf` as a term. Append it to `rounded_steps` if it is rounded."""
    if not isinstance(leaf, Step) or leaf.value is UNDEFINED:
        return leaf.to_value_term() if isinstance(leaf, Name) else leaf
    if is_constant(leaf.value) and not _is_within_width(leaf.value, MAX_SUBSTITUTED_WIDTH):
        rounded_steps.append(leaf)
        digit_count = precision.digit_count + GUARD_DIGITS
        # A large value keeps its decimal places, or a subtraction would lose precision.
        return as_decimal(
            leaf.value,
            Precision(digit_count, get_magnitude(leaf.value) < 0 or precision.is_significant),
        )
    return get_exact_term(leaf)


def _reduce_operands(substituted: Term) -> Term | None:
    """Return a quotient, root or logarithm with its operands evaluated, or else None.

    For example, 40/(40 + 10) gives 40/50.
    """
    if not isinstance(substituted, Op) or substituted.op not in ("/", "root", "ln"):
        return None
    to_term = as_given if _has_decimal(substituted) else as_term
    args = []
    for arg in substituted.args:
        if not (is_constant(arg.value) and _is_within_width(arg.value, MAX_RESULT_WIDTH)):
            return None
        under_root = _reduce_operands(arg) if isinstance(arg, Op) and arg.op == "root" else None
        args.append(under_root or to_term(arg.value))
    return Op(substituted.op, *args)


def _has_decimal(substituted: Term) -> bool:
    return any(isinstance(leaf, Num) and "." in leaf.text for leaf in substituted.iterate_leaves())
