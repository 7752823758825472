"""Substitution and simplification of terms, for steps that need more than one formula."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from sympy import Expr, Float, Pow, Rational, S, Symbol, expand, radsimp

from stepkey.expressions.terms import Name, Op, Operand, replace_leaves
from stepkey.expressions.values import Number, approximate_rational, are_equal
from stepkey.problem import UNDEFINED, Chain, Term, as_term, chain

REVERSED_RELATIONS = {"<": ">", "≤": "≥", ">": "<", "≥": "≤"}
MAX_EXPANDED_EXPONENT = 64
# An expression in integers up to this size is close to a fraction only if it equals it.
MAX_SIMPLE_INTEGER = 10**6
RATIONALIZATION_CACHE_SIZE = 256


def substitute_values(term: Term, values: Mapping[Symbol, Operand]) -> Term:
    """Return `term` with its symbols replaced by `values`, keeping its structure."""
    return replace_leaves(term, lambda leaf: as_term(values.get(leaf.value, leaf)))


def substitute_numbers(term: Term) -> Term:
    """Return `term` with each name replaced by its value."""
    return replace_leaves(
        term, lambda leaf: leaf.to_value_term() if isinstance(leaf, Name) else leaf
    )


def build_worked_chain(name: Term, formula: Term) -> Chain:
    """Return the chain `name = formula = substituted formula = value`."""
    result = [] if formula.value is UNDEFINED else ["=", formula.value]
    return chain(name, "=", formula, "=", substitute_numbers(formula), *result)


class FractionName(Name):
    """A name whose value is substituted as a fraction: 1/5 instead of 0.2."""

    __slots__ = ()

    def to_value_term(self) -> Term:
        return self if self.value is UNDEFINED else as_term(self.value)


@lru_cache(maxsize=RATIONALIZATION_CACHE_SIZE)
def rationalize_denominator(value: Expr) -> Expr:
    """Return `value` with a rational denominator: 7 + 3√2 for (4√2 − 1)/(√2 − 1).

    A value is expanded only if it has no large power and no radical other than at most two
    square roots of rationals. SymPy could take minutes on any other value.
    """
    if value.is_Rational or not value.is_number:
        return value
    powers = value.atoms(Pow)
    if any(abs(power.exp) > MAX_EXPANDED_EXPONENT for power in powers):
        return value
    surds = [power for power in powers if not power.exp.is_Integer]
    if len(surds) <= 2 and all(p.base.is_Rational and p.exp == S.Half for p in surds):
        return expand(radsimp(expand(value)))
    return simplify_radicals(value)


def simplify_radicals(value: Expr) -> Expr:
    """Return `value` as a rational if it equals a simple one, and otherwise unchanged.

    For example, with r¹⁰ = 2 a sum of 30 terms may be an integer written in tenth roots.
    """
    if not all(
        n.is_Rational and max(abs(n.p), n.q) <= MAX_SIMPLE_INTEGER
        for n in value.atoms(Float, Rational)
    ):
        return value
    fraction = approximate_rational(value).limit_denominator(MAX_SIMPLE_INTEGER)
    return fraction if are_equal(fraction, value) else value


class SimplifiedTerm(Op):
    """A term that prints like `term`, and whose value is passed through `simplify`."""

    __slots__ = ("simplify",)

    def __init__(
        self, term: Term, simplify: Callable[[Expr], Expr] = rationalize_denominator
    ) -> None:
        shape = term if isinstance(term, Op) else Op("()", term)
        super().__init__(shape.op, *shape.args)
        self.simplify = simplify

    @property
    def value(self) -> Number:
        value = super().value
        return value if value is UNDEFINED else self.simplify(value)
