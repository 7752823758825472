"""The essay type."""

from dataclasses import dataclass
from typing import override

from stepkey.answers.base import AnswerContext, AnswerType, InputDescription, InputMode
from stepkey.answers.claims import Claim, MatchLevel, Reading
from stepkey.errors import InputError
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import Value


@dataclass(frozen=True)
class EssayType(AnswerType):
    """Free text with no set answer, which the teacher marks."""

    @override
    def describe_input(self) -> InputDescription:
        return InputDescription(InputMode.ESSAY, is_textual=True, is_multiline=True)

    @override
    def parse_answer(self, text: str, context: AnswerContext) -> list[Reading]:
        raise InputError("no_set_answer")

    @override
    def compare_scalars(
        self, claim: Claim, expected: Value, precision: Precision | None
    ) -> MatchLevel:
        return MatchLevel.NONE

    @override
    def deserialize_scalar(self, text: str) -> Value:
        return text
