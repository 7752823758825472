"""Parses math input. Ambiguous text has several readings, from which the caller chooses."""

import re
from collections.abc import Collection
from decimal import Decimal
from itertools import accumulate

from sympy import Expr, Rational

from stepkey.errors import InputError
from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Chain, Letter, Num, Op, Term, implicit_product
from stepkey.expressions.values import UNDEFINED, are_equal

# Loading the grammar takes a tenth of a short run, and plain numbers do not need it.
lazy from stepkey.expressions.grammar import parse_normalized
lazy from stepkey.expressions.normalization import list_spellings, normalize_unicode

MAX_TEXT_LENGTH = 2_000
MAX_NESTING_DEPTH = 30
MAX_NESTING_OPERATORS = 150  # Operators that nest without brackets: 2^2^2, ---1 or max(1; 2; 3).

_PLAIN_NUMBER = re.compile(r"([0-9]{1,99}(?:\.[0-9]{1,99})?)(?:/([0-9]{1,99}))?")
_NUMBER_OR_WORD = re.compile(r"[\d.]+(?:[eE][-+]?\d+)?|\\?[^\W\d]\w*")
_FUNCTIONS = re.compile(
    r"\\[a-zA-Z]+|sqrt|cbrt|root|ln|log|exp|abs|floor|ceil(?:ing)?|binom|max|min|round"
)
_TIMES_X = re.compile(r"(?<=[\d)}%])\s*[xX]\s*(?=[\d(.\\√])")


def parse_readings(text: str, *, letters: bool = False, names: Collection[str] = ()) -> list[Chain]:
    """Return each reading of `text`, most likely first.

    If `letters` is true, single letters are variables. `names` lists variables of any length. Raise
    `InputError` if `text` is invalid, too long or nested too deeply.
    """
    if plain_number := _PLAIN_NUMBER.fullmatch(text):
        numerator, *denominators = (_parse_decimal(part) for part in plain_number.groups() if part)
        return [Chain((numerator / denominators[0] if denominators else numerator,))]

    if len(text) > MAX_TEXT_LENGTH:
        raise InputError("too_long", length=len(text), most=MAX_TEXT_LENGTH)
    if names:
        text = _NUMBER_OR_WORD.sub(
            lambda word: f"«{word[0]}»" if word[0] in names else word[0], normalize_unicode(text)
        )
    readings: list[Chain] = []
    for spelling in list_spellings(text, letters or bool(names)):
        _check_nesting(spelling)
        reading = parse_normalized(spelling if letters else _TIMES_X.sub("*", spelling))
        if not letters:
            _check_letters(reading, names, text)
        readings.append(reading)
        regrouped = tuple(map(_regroup_divisions, reading.terms))
        if regrouped != reading.terms:
            readings.append(Chain(regrouped, reading.relations))
    return readings


def _parse_decimal(text: str) -> Term:
    return Num(Rational(*Decimal(text).as_integer_ratio()), text)


def parse_chain(text: str, *, letters: bool = False, names: Collection[str] = ()) -> Chain:
    """Return the only reading of `text`. Raise `InputError` if it is invalid or ambiguous."""
    first, *others = parse_readings(text, letters=letters, names=names)
    for other in others:
        if not all(map(_are_equivalent, first.terms, other.terms, strict=False)):
            raise InputError(
                "ambiguous", text=text, one=format_plain(first), other=format_plain(other)
            )
    return first


def _are_equivalent(left: Term, right: Term) -> bool:
    """Return whether two terms have the same value.

    Terms with no value before substitution, such as floor(a/2b), are compared as text.
    """
    return (
        format_plain(left) == format_plain(right)
        if left.value is UNDEFINED
        else are_equal(left.value, right.value)
    )


def parse_term(text: str, *, letters: bool = False, names: Collection[str] = ()) -> Term:
    """Return `text` as one term. Raise `InputError` as `parse_chain` does, or for a relation."""
    reading = parse_chain(text, letters=letters, names=names)
    if reading.relations:
        raise InputError("unreadable", near=reading.relations[0])
    return reading.terms[0]


def parse_number(text: str) -> Expr:
    """Return the exact value of `text`. Raise `InputError` if it is invalid or undefined."""
    value = parse_term(text.strip()).value
    if value is UNDEFINED:
        raise InputError("no_value", text=text)
    return value


def get_shown_decimal_places(term: Term) -> int | None:
    """Return the decimal places of a parsed decimal: 2 for 0.63 or 63%, and 6 for 6.1e-5.

    Return None for input that is treated as exact: integers, zero, fractions and other expressions.
    """
    decimal_places = get_last_digit_position(term)
    has_only_integers = all(
        isinstance(leaf, Num) and leaf.text.isdigit() for leaf in term.iterate_leaves()
    )
    is_unscaled_integer = has_only_integers and not (isinstance(term, Op) and _is_scaled(term))
    return (
        None if decimal_places is None or is_unscaled_integer or term.value == 0 else decimal_places
    )


def _is_scaled(term: Op) -> bool:
    """Return whether `term` or one of its leftmost descendants is a percentage or a product."""
    inner = term.args[0]
    return term.op in ("%", "*") or (isinstance(inner, Op) and _is_scaled(inner))


def get_last_digit_position(term: Term) -> int | None:
    """Return the decimal position of the last digit, or None if `term` is not a numeral.

    Unlike `get_shown_decimal_places`, this also applies to integers.
    """
    match term:
        case Num(text=text) if text:
            return -int(Decimal(text).as_tuple().exponent)
        case Op(op="-" | "()" | "%", args=[inner]):
            decimal_places = get_last_digit_position(inner)
            if decimal_places is not None:
                return decimal_places + 2 if term.op == "%" else decimal_places
        case Op(op="*", args=[mantissa, Op(op="^", args=[Num(value=10), power])]):
            decimal_places, shift = get_last_digit_position(mantissa), power.value
            if decimal_places is not None and shift is not UNDEFINED and shift.is_Integer:
                return decimal_places - int(shift)
    return None


def _check_nesting(text: str) -> None:
    depths = accumulate(1 if char in "([{" else -1 for char in re.findall(r"[][(){}]", text))
    operator_count = len(re.findall(r"[/^;]|[-+]\s*[-+]", text))
    if (depth := max(depths, default=0)) > MAX_NESTING_DEPTH:
        raise InputError("too_deep", depth=depth, most=MAX_NESTING_DEPTH)
    if operator_count > MAX_NESTING_OPERATORS:
        raise InputError("too_deep", depth=operator_count, most=MAX_NESTING_OPERATORS)


def _check_letters(reading: Chain, names: Collection[str], text: str) -> None:
    """Raise `InputError` if `reading` has a letter outside `names`, quoting its word in `text`."""
    for term in reading.terms:
        for leaf in term.iterate_leaves():
            if isinstance(leaf, Letter) and leaf.symbol not in ("π", "e", *names):
                words = re.findall(r"\\?[^\W\d]\w*", text)
                candidates = [word for word in words if leaf.symbol in word and word not in names]
                word = min(candidates, key=_is_function, default=leaf.symbol)
                raise InputError("unknown_name", name=word[:20]).with_suggestion(word, names)


def _is_function(word: str) -> bool:
    return bool(_FUNCTIONS.fullmatch(word))


def _regroup_divisions(term: Term) -> Term:
    """Return `term` with 1/2x grouped as (1/2)x. The grammar groups it as 1/(2x)."""
    if not isinstance(term, Op):
        return term
    args = tuple(map(_regroup_divisions, term.args))
    if term.op == "/" and isinstance(args[1], Op) and args[1].op == "·":
        divisor, *factors = args[1].args
        return implicit_product(args[0] / divisor, *factors)
    return term if args == term.args else Op(term.op, *args)
