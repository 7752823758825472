"""The type of an answer whose alternatives have different types, such as 0.5 or "half"."""

from dataclasses import dataclass
from typing import override

from stepkey.answers.base import AnswerContext, AnswerType, InputDescription, InputMode
from stepkey.answers.claims import Claim, MatchLevel, Reading
from stepkey.errors import InputError
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import Value


@dataclass(frozen=True)
class UnionType(AnswerType):
    """An answer of any of `member_types`. Word types come last, as they accept any text."""

    member_types: tuple[AnswerType, ...]

    @override
    def describe_input(self) -> InputDescription:
        descriptions = [member.describe_input() for member in self.member_types]
        is_rounded = any(description.is_rounded for description in descriptions)
        return InputDescription(InputMode.WORD, is_rounded, is_textual=True)

    @override
    def parse_answer(self, text: str, context: AnswerContext) -> list[Reading]:
        readings: list[Reading] = []
        errors: list[InputError] = []
        for member in self.member_types:
            try:
                readings += member.parse_answer(text, context)
            except InputError as error:
                errors.append(error)
        if not readings:
            raise errors[0]
        return readings

    @override
    def compare_scalars(
        self, claim: Claim, expected: Value, precision: Precision | None
    ) -> MatchLevel:
        return max(
            member.compare_scalars(claim, expected, precision) for member in self.member_types
        )

    @override
    def deserialize_scalar(self, text: str) -> Value:
        return text
