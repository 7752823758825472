"""The multiple choice type: all of the lettered options that apply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import override

from stepkey.answers.base import AnswerContext, InputDescription, InputMode
from stepkey.answers.choice import CIRCLED_NUMBERS, ChoiceType
from stepkey.answers.claims import Claim, MatchLevel, Reading, to_exact_claim
from stepkey.answers.lists import CONJUNCTION
from stepkey.answers.unordered import SetType
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import Value

_SEPARATOR = re.compile(rf"{CONJUNCTION}|\s*[,;，、&]\s*")


@dataclass(frozen=True)
class MultipleChoiceType(ChoiceType):
    """The answer is a set of `options`. It is right only if it has all of them and no other."""

    @override
    def describe_input(self) -> InputDescription:
        return super().describe_input()._replace(mode=InputMode.MULTIPLE_CHOICE)

    @override
    def parse_answer(self, text: str, context: AnswerContext) -> list[Reading]:
        letters = ascii_uppercase[: len(self.options)] + CIRCLED_NUMBERS
        compact_text = "".join(text.upper().split())
        is_option = any(self.value_type.compare_answer(text, option) for option in self.options)
        if set(compact_text) <= set(letters) and not is_option:
            return self.parse_items(compact_text, context)
        return self.parse_items(list(filter(None, _SEPARATOR.split(text.strip()))), context)

    @override
    def parse_items(self, texts: Sequence[str], context: AnswerContext) -> list[Reading]:
        single_choice = ChoiceType(self.value_type, self.options)
        claims = [single_choice.parse_answer(text, context)[0].claim for text in texts]
        return [Reading(tuple(dict.fromkeys(claims)))]

    @override
    def compare_answer(
        self, claim: Claim, expected: Value, precision: Precision | None = None
    ) -> MatchLevel:
        return SetType(self.value_type).compare_answer(claim, expected, precision)

    @override
    def get_correct_letters(self, expected: Value) -> list[str]:
        items = expected if isinstance(expected, tuple) else (expected,)
        return [
            letter
            for letter, option in zip(ascii_uppercase, self.options, strict=False)
            if any(self.value_type.compare_answer(to_exact_claim(option), item) for item in items)
        ]
