"""Claims: the values that a person wrote, and how closely they match an expected value."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from sympy import Expr, Rational, S

from stepkey.errors import InputError
from stepkey.expressions.parser import get_shown_decimal_places
from stepkey.expressions.rounding import Precision, scale_to_integer
from stepkey.expressions.terms import Chain, Term
from stepkey.expressions.values import (
    UNDEFINED,
    AnyOf,
    Ties,
    Undefined,
    Value,
    WordWithVariants,
    approximate_rational,
    are_equal,
    is_constant,
    satisfies_relation,
)

# A program or a spreadsheet prints 14 to 17 digits, with a relative error of 1 / FLOAT_ERROR_RATIO.
FLOAT_DIGITS_RANGE, FLOAT_ERROR_RATIO = range(10**13, 10**17), 10**13
APPROXIMATION_TOLERANCE = Rational(1, 200)  # The relative difference that ≈ allows.


@dataclass(frozen=True)
class Amount:
    """A typed number.

    `decimal_places` is where its decimal ends, or None if it is exact. `scale` converts it from
    the unit in which it was typed to the unit of the part.
    """

    value: Expr
    decimal_places: int | None = None
    scale: Expr = S.One


type Claim = Amount | Undefined | str | tuple[Claim, ...]


@dataclass(frozen=True)
class Reading:
    """One interpretation of a typed answer."""

    claim: Claim
    working: Chain | None = None  # The typed arithmetic, if there was any.
    formula: Chain | None = None  # The typed expression, if it has variables.
    false_link: Chain | None = None  # The first equality in `formula` that is not an identity.
    defect: InputError | None = None  # A wrong unit, label or relation, which rules out credit.


class MatchLevel(IntEnum):
    NONE = 0
    CUT_OFF = 1
    TOO_FEW_DIGITS = 2
    ROUNDED = 3
    EXACT = 4


type ScalarComparison = Callable[[Claim, Value, Precision | None], MatchLevel]


def to_claim(term: Term) -> Claim:
    """Return the claim that a typed term makes, with the decimal places that it shows."""
    value = term.value
    return value if value is UNDEFINED else Amount(value, get_shown_decimal_places(term))


def to_exact_claim(value: Value) -> Claim:
    """Return a claim of exactly `value`."""
    if isinstance(value, tuple):
        return tuple(map(to_exact_claim, value))
    return value if isinstance(value, str | Undefined) else Amount(value)


def get_claim_value(claim: Claim) -> Value:
    """Return the value of `claim`, in the unit of its part."""
    if isinstance(claim, tuple):
        return tuple(map(get_claim_value, claim))
    if isinstance(claim, Amount):
        return claim.value if claim.scale is S.One else claim.value * claim.scale
    return claim


def normalize_word(word: str, keep_case: bool = False) -> str:
    """Return `word` with uniform width, spacing, apostrophes, jamo and, by default, case."""
    word = " ".join(unicodedata.normalize("NFKC", word).replace("’", "'").split())
    word = word if keep_case else word.casefold()
    return word if word.isascii() else "".join(map(_to_initial_jamo, word))


def _to_initial_jamo(character: str) -> str:
    """Map a final jamo to the code point that the same letter has when typed alone."""
    if not "\u11a8" <= character <= "\u11c2":
        return character
    letter = unicodedata.lookup(unicodedata.name(character).replace("JONGSEONG", "LETTER"))
    return unicodedata.normalize("NFKC", letter)


def compare_words(claim: Claim, expected: Value, keep_case: bool = False) -> MatchLevel:
    """Return EXACT if `claim` is `expected` or one of its alternative spellings."""
    if not (isinstance(claim, str) and isinstance(expected, str)):
        return MatchLevel.EXACT if claim is expected is UNDEFINED else MatchLevel.NONE
    spellings = (
        (expected, *expected.variants) if isinstance(expected, WordWithVariants) else (expected,)
    )
    word = normalize_word(claim, keep_case)
    is_match = any(word == normalize_word(spelling, keep_case) for spelling in spellings)
    return MatchLevel.EXACT if is_match else MatchLevel.NONE


def compare_numbers(
    claim: Claim, expected: Value, precision: Precision | None = None
) -> MatchLevel:
    """Return how closely `claim` matches. A rounded claim needs at least `precision`, if given."""
    if are_equal(get_claim_value(claim), expected):
        return MatchLevel.EXACT
    if not isinstance(claim, Amount) or claim.decimal_places is None or not is_constant(expected):
        return MatchLevel.NONE
    target, decimal_places = expected, claim.decimal_places
    if claim.scale is not S.One:
        target = expected / claim.scale
    typed_digits, exact_digits = (
        scale_to_integer(claim.value, decimal_places),
        scale_to_integer(target, decimal_places),
    )
    if typed_digits == exact_digits:
        # 0.51 is 0.5098 to three places, without the zero that a spreadsheet drops.
        is_precise = (
            precision is None
            or decimal_places >= precision.get_decimal_places(target)
            or precision.round_value(target) == claim.value
        )
        return MatchLevel.ROUNDED if is_precise else MatchLevel.TOO_FEW_DIGITS
    error = abs(exact_digits - typed_digits)
    if abs(typed_digits) in FLOAT_DIGITS_RANGE and error * FLOAT_ERROR_RATIO < abs(typed_digits):
        return MatchLevel.ROUNDED
    is_truncated = scale_to_integer(target, decimal_places, cut_off=True) == typed_digits
    return MatchLevel.CUT_OFF if is_truncated else MatchLevel.NONE


def compare_values(
    claim: Claim, expected: Value, precision: Precision | None, compare_scalars: ScalarComparison
) -> MatchLevel:
    """Return how closely `claim` matches `expected`, which may be a list, `Ties` or `AnyOf`."""
    if not (isinstance(claim, tuple) or isinstance(expected, tuple)):
        return compare_scalars(claim, expected, precision)

    def compare(claimed_item: Claim, expected_item: Value) -> MatchLevel:
        return compare_values(claimed_item, expected_item, precision, compare_scalars)

    claims = claim if isinstance(claim, tuple) else (claim,)
    if isinstance(expected, AnyOf):
        if any(isinstance(alternative, tuple) for alternative in expected):
            return max(compare(claim, alternative) for alternative in expected)
        levels = (max(compare(item, alternative) for alternative in expected) for item in claims)
        return min(levels, default=MatchLevel.NONE)
    expected_items = expected if isinstance(expected, tuple) else (expected,)
    if len(claims) != len(expected_items):
        return MatchLevel.NONE
    if isinstance(expected, Ties):
        return _compare_unordered(claims, expected_items, compare)
    return min(map(compare, claims, expected_items, strict=True), default=MatchLevel.EXACT)


def _compare_unordered(
    claims: Sequence[Claim],
    expected_items: Sequence[Value],
    compare: Callable[[Claim, Value], MatchLevel],
) -> MatchLevel:
    """Pair each claim with its best remaining match, the most precise claims first."""

    def get_imprecision(claim: Claim) -> tuple[bool, int]:
        decimal_places = claim.decimal_places if isinstance(claim, Amount) else None
        return decimal_places is not None, -(decimal_places or 0)

    unmatched, weakest_level = list(expected_items), MatchLevel.EXACT
    for claim in sorted(claims, key=get_imprecision):
        levels = [compare(claim, item) for item in unmatched]
        if (best_level := max(levels)) is MatchLevel.NONE:
            return best_level
        del unmatched[levels.index(best_level)]
        weakest_level = min(weakest_level, best_level)
    return weakest_level


def has_diagnostic_digits(claim: Claim) -> bool:
    """Return whether `claim` is precise enough to identify a mistake. One digit fits by chance."""
    if not isinstance(claim, Amount) or claim.decimal_places is None:
        return True
    return abs(scale_to_integer(claim.value, claim.decimal_places)) >= 10


def compare_link(left: Term, right: Term) -> MatchLevel:
    """Return how well `left = right` holds. Either side may be the other one rounded."""
    return max(
        compare_numbers(to_claim(right), left.value), compare_numbers(to_claim(left), right.value)
    )


def find_weakest_link(working: Chain | None) -> tuple[Chain | None, MatchLevel]:
    """Return the first link of `working` that holds least well, and its match level."""
    if not working or not working.relations:
        return None, MatchLevel.EXACT
    links = [
        Chain(working.terms[index : index + 2], (relation,))
        for index, relation in enumerate(working.relations)
    ]
    return min(((link, compare_link(*link.terms)) for link in links), key=lambda pair: pair[1])


def evaluate_relation(left: Term, relation: str, right: Term) -> bool | None:
    """Return whether a printed relation is true, or None if a side is not a number."""
    left_value, right_value = left.value, right.value
    if not (is_constant(left_value) and is_constant(right_value)):
        return None
    if relation == "≈":
        difference = abs(approximate_rational(left_value - right_value))
        is_close = difference <= APPROXIMATION_TOLERANCE * abs(approximate_rational(left_value))
        return bool(is_close) or compare_link(left, right) >= MatchLevel.ROUNDED
    return satisfies_relation(left_value, relation, right_value)
