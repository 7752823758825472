"""The types of answer values, and their exact comparison."""

import math
import re
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import lru_cache
from typing import Any, Final, Self, TypeGuard

from sympy import Expr, Integer, Rational, prime
from sympy.core.evalf import PrecisionExhausted

from stepkey.errors import InputError

WORKING_DIGITS = 40
INVERSE_TOLERANCE = 10**20  # Approximations decide the order above 1 part in this many.
APPROXIMATION_CACHE_SIZE = 4096
_SIGNS_BY_RELATION = {
    "=": (0,),
    "≈": (0,),
    "≠": (-1, 1),
    "<": (-1,),
    "≤": (-1, 0),
    ">": (1,),
    "≥": (0, 1),
}


class Undefined(Enum):
    """The result of 0/0 and similar.

    SymPy's `zoo` can silently become 0, and its `nan` cannot be compared.
    """

    UNDEFINED = "undefined"

    def __repr__(self) -> str:
        return "undefined"

    __str__ = __repr__


UNDEFINED: Final = Undefined.UNDEFINED

type Number = Expr | Undefined
type Value = Expr | Undefined | str | tuple["Value", ...]


class Ties(tuple[Value, ...]):
    """Several results that are all required, in any order."""


class AnyOf(tuple[Value, ...]):
    """Several results, each of which is correct by itself."""


def get_first_alternative(value: Value) -> Value:
    """Return the first result of an `AnyOf`, or any other `value` unchanged."""
    return value[0] if isinstance(value, AnyOf) else value


class WordWithVariants(str):
    """A word with alternative spellings in `variants`."""

    variants: tuple[str, ...]

    def __new__(cls, word: str, *variants: str) -> Self:
        instance = super().__new__(cls, word)
        instance.variants = variants
        return instance


def wrap_ties(values: list[Value] | list[str]) -> Value:
    """Return the only item of `values`, or else all of them as `Ties`."""
    return values[0] if len(values) == 1 else Ties(values)


def find_argmax(scores: Mapping[Any, Expr]) -> Value:
    """Return the key with the highest score, or `Ties` of all keys that share it."""
    best_keys: list[Any] = []
    for key, score in scores.items():
        order = compare_order(score, scores[best_keys[0]]) if best_keys else 1
        if order >= 0:
            best_keys = [key] if order else [*best_keys, key]
    return wrap_ties(best_keys)


def choose_separator(items: Iterable[object]) -> str:
    """Return the list separator for `items`: a bar if a token such as "," makes commas unclear."""
    tokens = (item for item in items if isinstance(item, str) and " " not in item)
    return " | " if any(re.search(r",|^[^\w…-]|[^\w…]$", token) for token in tokens) else ", "


def is_constant(value: object) -> TypeGuard[Expr]:
    """Return whether `value` is a number, and not a word, list, formula or `UNDEFINED`."""
    return isinstance(value, Expr) and (value.is_Rational or value.is_number)


def get_sign(number: Expr) -> int:
    """Return -1, 0 or 1. Irrationals are approximated, because `simplify` can take seconds."""
    numerator = approximate_rational(number).p
    return int(numerator > 0) - int(numerator < 0)


def compare_order(left: Expr, right: Expr) -> int:
    """Return the sign of `left - right`.

    The slow symbolic difference is computed only for nearly equal numbers.
    """
    left_ratio, right_ratio = approximate_rational(left), approximate_rational(right)
    scale = abs(left_ratio.p * right_ratio.q)
    difference = left_ratio.p * right_ratio.q - right_ratio.p * left_ratio.q
    if (left.is_Rational and right.is_Rational) or abs(difference) * INVERSE_TOLERANCE > scale > 0:
        return int(difference > 0) - int(difference < 0)
    return get_sign(left - right)


def satisfies_relation(left: Expr, relation: str, right: Expr) -> bool:
    return compare_order(left, right) in _SIGNS_BY_RELATION[relation]


def approximate_rational(number: Expr) -> Rational:
    """Return `number` if it is rational, or else an approximation to `WORKING_DIGITS` digits."""
    return number if number.is_Rational else _approximate_irrational(number)


@lru_cache(maxsize=APPROXIMATION_CACHE_SIZE)
def _approximate_irrational(number: Expr) -> Rational:
    if number.is_Mul:  # No digits cancel in a product, and its factors recur in every replay.
        factors = list(map(approximate_rational, number.args))
        return Rational(math.prod(f.p for f in factors), math.prod(f.q for f in factors))
    if number.is_Add:  # Nor in a sum of positive terms, such as the evidence under a posterior.
        terms = list(map(approximate_rational, number.args))
        if all(term.p > 0 for term in terms):
            return sum(terms)
    if number.is_Pow and number.exp == -1 and (base := approximate_rational(number.base)).p:
        return Rational(base.q, base.p)
    try:
        return Rational(number.evalf(WORKING_DIGITS, maxn=200, strict=True))
    except PrecisionExhausted:
        return Integer(0)
    except ZeroDivisionError:  # A divisor is indistinguishable from 0.
        raise InputError("too_large", size="∞", most="≈ 1e200") from None


def are_equal(left: Value, right: Value) -> bool:
    """Return whether two values are exactly equal. Formulas are compared at sample points."""
    # SymPy's == is slow, especially against non-SymPy objects.
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and all(map(are_equal, left, right, strict=False))
    if not (isinstance(left, Expr) and isinstance(right, Expr)):
        return not (isinstance(left, Expr) or isinstance(right, Expr)) and left == right
    if left.is_Rational and right.is_Rational:
        return bool(left.p == right.p and left.q == right.q)
    if left == right:
        return True
    if left.is_number and right.is_number:
        return compare_order(left, right) == 0
    difference = left - right
    if difference.is_number:
        return get_sign(difference) == 0
    symbols = sorted(difference.free_symbols, key=str)
    samples = (
        difference.subs({symbol: prime(trial + 3 * i) for i, symbol in enumerate(symbols)})
        for trial in range(1, 9)
    )
    defined = [sample for sample in samples if sample.is_finite and sample.is_real]
    return bool(defined) and all(get_sign(sample) == 0 for sample in defined)


def as_json(value: Value) -> str | list[object]:
    """Return `value` for the JSON interface: SymPy syntax, a word, or a list of these."""
    if isinstance(value, tuple):
        return [as_json(item) for item in value]
    if isinstance(value, Rational):  # SymPy's printer takes twenty times as long.
        return f"{value.p}/{value.q}" if value.q != 1 else str(value.p)
    return str(value)
