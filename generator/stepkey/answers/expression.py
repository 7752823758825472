"""The expression type: a formula with variables."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice, pairwise, product
from math import gcd
from typing import override

from sympy import Expr, Integer, Rational, Symbol

from stepkey.answers.base import (
    AnswerContext,
    AnswerType,
    DistractorContext,
    InputDescription,
    InputMode,
    OptionFeatures,
)
from stepkey.answers.claims import Amount, Claim, MatchLevel, Reading, compare_numbers
from stepkey.answers.labels import parse_labeled_answer
from stepkey.answers.nearby_numbers import to_float
from stepkey.answers.phrases import is_phrase
from stepkey.errors import InputError
from stepkey.expressions.parser import parse_readings, parse_term
from stepkey.expressions.printing import format_plain
from stepkey.expressions.rounding import Precision
from stepkey.expressions.terms import Chain, as_term
from stepkey.expressions.values import UNDEFINED, Value, are_equal, is_constant

MAX_VARIED_COEFFICIENTS = 2
_UNKNOWN = "ω"  # Replaces a name such as a_n or f(x), which the grammar would read as a product.
_SAMPLE_POINT = Integer(5)


@dataclass(frozen=True)
class ExpressionType(AnswerType):
    """Any equivalent form is right, and so is a relation that it solves, as ab = 2 for b = 2/a."""

    @override
    def describe_input(self) -> InputDescription:
        return InputDescription(InputMode.EXPRESSION)

    @override
    def parse_answer(self, text: str, context: AnswerContext) -> list[Reading]:
        return parse_labeled_answer(text.strip(), context, partial(_parse_formula, context))

    @override
    def compare_scalars(
        self, claim: Claim, expected: Value, precision: Precision | None
    ) -> MatchLevel:
        return compare_numbers(claim, expected, precision)

    @override
    def deserialize_scalar(self, text: str) -> Value:
        return UNDEFINED if text == UNDEFINED.value else parse_term(text, letters=True).value

    @override
    def generate_distractors(self, answer: Value, context: DistractorContext) -> Iterable[Value]:
        """Vary the coefficients of the answer and of its mistaken forms over the same grid."""
        if not isinstance(answer, Expr):
            return []
        mistaken_values = [
            value
            for value in context.mistaken_values
            if isinstance(value, Expr) and value.free_symbols == answer.free_symbols
        ]
        variants = [
            variant
            for anchor in (answer, *mistaken_values[:1])
            for variant in _vary_coefficients(anchor)
        ]
        return [*mistaken_values, *(variant for variant in variants if not variant.is_number)]

    @override
    def describe_option(self, value: Value, precision: Precision) -> OptionFeatures:
        if not isinstance(value, Expr):
            return OptionFeatures(str(value))
        sample = value.xreplace(dict.fromkeys(value.free_symbols, _SAMPLE_POINT))
        is_real = is_constant(sample) and sample.is_finite and sample.is_real
        return OptionFeatures(format_plain(as_term(value)), to_float(sample) if is_real else 0)


def _get_variables(value: Value) -> set[Symbol]:
    if isinstance(value, tuple):
        return set().union(*map(_get_variables, value))
    return set(value.free_symbols) if isinstance(value, Expr) else set()


def _parse_formula(context: AnswerContext, text: str) -> list[Reading]:
    if is_phrase(text, "undefined"):
        return [Reading(UNDEFINED)]
    variables = _get_variables(context.expected)
    names = {variable.name for variable in variables}

    def match_case(letter: re.Match[str]) -> str:
        is_miscased = letter[0] not in names and letter[0].swapcase() in names
        return letter[0].swapcase() if is_miscased else letter[0]

    text = re.sub(r"(?<![\\a-zA-Z])[a-zA-Z](?![a-zA-Z])", match_case, text)
    variable = f"(?:{'|'.join(map(re.escape, sorted(names))) or 'n'})"
    other_letter = rf"(?<![a-zA-Z\\])(?!{variable})[a-zA-Z]"
    spellings = [text]
    if "=" in text:
        indexed_name = rf"{other_letter}(?:_\{{?{variable}\}}?|ₙ|\({variable}\))"
        text = re.sub(indexed_name, _UNKNOWN, text)
        # "an = 4n - 1" has a name on its left, but "ba = 2" has a product.
        spellings = [re.sub(rf"^{other_letter}{variable}(?=\s*=)", _UNKNOWN, text), text]
    return [
        _read_formula(formula, variables, context)
        for spelling in dict.fromkeys(spellings)
        for formula in parse_readings(spelling, letters=True)
    ]


def _read_formula(formula: Chain, variables: set[Symbol], context: AnswerContext) -> Reading:
    """Return the claim of a formula, a chain of identities, or a relation with one unknown."""
    if inequalities := set(formula.relations) - {"=", "≈"}:
        raise InputError("unreadable", near=min(inequalities))
    values = [term.value for term in formula.terms]
    expressions = [value for value in values if value is not UNDEFINED]
    if len(expressions) < len(values):
        return Reading(UNDEFINED, formula=formula)
    unknowns = set().union(*(expression.free_symbols for expression in expressions)) - variables
    if len(unknowns) > (1 if formula.relations else 0):
        raise InputError("unknown_name", name=min(map(str, unknowns)))
    expected, defect = context.expected, None
    if unknowns:
        (unknown,) = unknowns
        if unknown.name != _UNKNOWN and context.is_foreign_label(unknown.name):
            defect = InputError("foreign_label", label=unknown.name)
        if expressions[0] == unknown and not any(each.has(unknown) for each in expressions[1:]):
            formula, expressions = Chain(formula.terms[1:], formula.relations[1:]), expressions[1:]
        else:
            is_solved = isinstance(expected, Expr) and _is_solution(expressions, unknown, expected)
            claim = expected if is_solved else expressions[0] - expressions[-1]
            return Reading(Amount(claim), formula=formula, defect=defect)
    false_links = (
        Chain(formula.terms[index : index + 2], ("=",))
        for index, (left, right) in enumerate(pairwise(expressions))
        if not are_equal(left, right)
    )
    return Reading(Amount(expressions[-1]), None, formula, next(false_links, None), defect)


def _is_solution(sides: list[Expr], unknown: Symbol, expected: Expr) -> bool:
    """Return whether the equation holds for `expected`, and is not an identity."""
    substituted = [side.subs(unknown, expected) for side in sides]
    is_identity = all(are_equal(left, right) for left, right in pairwise(sides))
    return not is_identity and all(are_equal(left, right) for left, right in pairwise(substituted))


def _vary_coefficients(expression: Expr) -> Iterator[Expr]:
    """Yield `expression` with its first coefficients replaced by neighboring values."""
    paths = list(_find_coefficients(expression))[:MAX_VARIED_COEFFICIENTS]
    if not paths:
        yield from (expression * Rational(n, d) for n, d in product((1, 2, 3, 4), (1, 2, 3)))
        return
    offsets = (-2, -1, 0, 1, 2) if len(paths) > 1 else range(-4, 5)
    for changes in product(offsets, repeat=len(paths)):
        yield _replace_coefficients(expression, dict(zip(paths, changes, strict=True)))


def _find_coefficients(expression: Expr, path: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
    """Yield the path of each number in `expression`, other than a bare sign or an exponent."""
    if expression.is_Rational and expression != -1:
        yield path
    for index, argument in enumerate(expression.args[:1] if expression.is_Pow else expression.args):
        yield from _find_coefficients(argument, (*path, index))


def _step_coprime(start: int, other: int, offset: int) -> int:
    """Return the integer `offset` steps from `start`, counting only those coprime to `other`.

    A fraction that reduces would look simpler than the answer.
    """
    direction = 1 if offset > 0 else -1
    coprimes = (number for number in count(start, direction) if gcd(number, other) == 1)
    return next(islice(coprimes, abs(offset), None))


def _replace_coefficients(
    expression: Expr, offsets: dict[tuple[int, ...], int], path: tuple[int, ...] = ()
) -> Expr:
    if path in offsets:
        numerator, denominator, offset = expression.p, expression.q, offsets[path]
        if abs(numerator) < denominator:
            denominator = _step_coprime(denominator, numerator, offset)
            return Rational(numerator, denominator) if denominator > 1 else expression
        varied = _step_coprime(numerator, denominator, offset)
        is_usable = abs(varied) > 1 and varied * numerator > 0
        return Rational(varied, denominator) if is_usable else expression
    if not any(target[: len(path)] == path for target in offsets):
        return expression
    return expression.func(
        *(
            _replace_coefficients(argument, offsets, (*path, index))
            for index, argument in enumerate(expression.args)
        )
    )
