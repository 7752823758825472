"""The number type."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import override

from stepkey.answers.base import (
    AnswerContext,
    AnswerType,
    DistractorContext,
    InputDescription,
    InputMode,
    OptionFeatures,
)
from stepkey.answers.claims import (
    Amount,
    Claim,
    MatchLevel,
    Reading,
    compare_numbers,
    get_claim_value,
)
from stepkey.answers.labels import parse_labeled_answer
from stepkey.answers.lists import CONJUNCTION, parse_list
from stepkey.answers.nearby_numbers import generate_nearby_numbers, measure_complexity, to_float
from stepkey.answers.numerals import parse_quantity
from stepkey.errors import InputError
from stepkey.expressions.parser import parse_term
from stepkey.expressions.printing import format_plain
from stepkey.expressions.rounding import Precision, round_half_up, scale_to_integer
from stepkey.expressions.terms import as_decimal
from stepkey.expressions.values import UNDEFINED, Value, are_equal, as_json, is_constant


@dataclass(frozen=True)
class NumberType(AnswerType):
    """A real number.

    `is_exact`: no rounding is accepted, as for a count or a number picked from a list.
    `is_integer`: the answer is a count.
    `has_exact_options`: options print as 2√3 or 7/3, and not as decimals.
    `key_decimal_places`: the expected value is itself rounded to that many decimal places.
    """

    is_exact: bool = False
    is_integer: bool = False
    has_exact_options: bool = False
    key_decimal_places: int | None = None

    @override
    def describe_input(self) -> InputDescription:
        return InputDescription(InputMode.NUMBER, is_rounded=not self.is_exact)

    @override
    def parse_answer(self, text: str, context: AnswerContext) -> list[Reading]:
        return parse_labeled_answer(text.strip(), context, partial(self._parse_values, context))

    def _parse_values(self, context: AnswerContext, text: str) -> list[Reading]:
        """Parse one number, or else several: "2, -2" for one value is wrong, not unreadable."""
        try:
            readings = parse_quantity(text, context)
        except InputError as error:
            is_list = re.search(rf",\s|;|±|{CONJUNCTION}", text) and not re.match(
                r"[^\d,;]*=", text
            )
            if not is_list or error.code not in ("unreadable", "unknown_name"):
                raise
            return parse_list(text, partial(self._parse_list_items, context, error), 2, False)
        if not self.is_exact:
            return readings
        return [
            replace(reading, claim=replace(reading.claim, decimal_places=None))
            if isinstance(reading.claim, Amount)
            else reading
            for reading in readings
        ]

    def _parse_list_items(
        self, context: AnswerContext, error: InputError, texts: Sequence[str]
    ) -> list[Reading]:
        if len(texts) < 2 or any(re.search(r",\s|;", text) for text in texts):
            raise error
        return self.parse_items(texts, context)

    @override
    def compare_scalars(
        self, claim: Claim, expected: Value, precision: Precision | None
    ) -> MatchLevel:
        level = compare_numbers(claim, expected, precision)
        if level < MatchLevel.ROUNDED and self.key_decimal_places is not None:
            value = get_claim_value(claim)
            if is_constant(value) and are_equal(
                round_half_up(value, self.key_decimal_places), expected
            ):
                return MatchLevel.ROUNDED
        return level

    @override
    def deserialize_scalar(self, text: str) -> Value:
        return UNDEFINED if text == UNDEFINED.value else parse_term(text, letters=True).value

    @override
    def generate_distractors(self, answer: Value, context: DistractorContext) -> Iterable[Value]:
        if context.candidates or not is_constant(answer):
            return context.candidates
        is_printed_exactly = self.is_exact or self.has_exact_options
        return generate_nearby_numbers(answer, context, self.is_integer, is_printed_exactly)

    @override
    def describe_option(self, value: Value, precision: Precision) -> OptionFeatures:
        if not is_constant(value):
            return OptionFeatures(str(value))
        is_printed_exactly = self.is_exact or self.has_exact_options
        text = as_json(value) if is_printed_exactly else format_plain(as_decimal(value, precision))
        complexity = measure_complexity(value, precision, is_printed_exactly)
        return OptionFeatures(str(text), to_float(value), complexity)

    @override
    def get_scalar_form(self, value: Value, precision: Precision) -> Hashable:
        if self.is_exact or not is_constant(value):
            return value
        decimal_places = precision.get_decimal_places(value)
        return scale_to_integer(value, decimal_places), decimal_places
