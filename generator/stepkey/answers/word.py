"""The word type."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import override

from stepkey.answers.base import (
    AnswerContext,
    AnswerType,
    DistractorContext,
    InputDescription,
    InputMode,
    combine_claims,
)
from stepkey.answers.claims import Claim, MatchLevel, Reading, compare_words, normalize_word
from stepkey.answers.labels import parse_labeled_answer
from stepkey.answers.lists import CONJUNCTION
from stepkey.answers.phrases import get_phrases, is_phrase
from stepkey.errors import InputError
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import UNDEFINED, Value


@dataclass(frozen=True)
class WordType(AnswerType):
    """A word or a phrase.

    `allowed_words`: the answer is one of these, such as a class, and any other word is unreadable.
    `is_free_text`: any text is readable. Otherwise a sentence is unreadable, as one word is asked.
    """

    is_case_sensitive: bool = False
    allowed_words: tuple[str, ...] = ()
    is_free_text: bool = False

    @override
    def describe_input(self) -> InputDescription:
        return InputDescription(
            InputMode.WORD, is_textual=True, is_case_sensitive=self.is_case_sensitive
        )

    @override
    def parse_answer(self, text: str, context: AnswerContext) -> list[Reading]:
        return parse_labeled_answer(text.strip(), context, partial(self._parse_word, context))

    def _parse_word(self, context: AnswerContext, text: str) -> list[Reading]:
        words = _list_spellings(text, context)
        if text.endswith(".") and len(text) > 1:
            words += _list_spellings(text[:-1], context)
        if self.is_free_text or self._has_match(words, context.expected):
            return list(map(Reading, words))
        if allowed := [word for word in words if self._has_match([word], *self.allowed_words)]:
            return list(map(Reading, allowed))
        if self.allowed_words and len(pieces := re.split(rf"{CONJUNCTION}|,\s+", text)) > 1:
            return self._parse_several(pieces, context)
        if is_phrase(text, "undefined") and (self.allowed_words or " " in text):
            return [Reading(UNDEFINED)]
        if self.allowed_words or not any(word.replace("-", "").isalnum() for word in words):
            raise InputError("not_a_word", text=text[:40])
        return list(map(Reading, words))

    def _parse_several(self, texts: Sequence[str], context: AnswerContext) -> list[Reading]:
        """Parse a claim that several classes tie, which is readable even where one wins."""
        return [Reading(tuple(self._parse_word(context, text)[0].claim for text in texts))]

    def _has_match(self, words: Sequence[str], *expected_values: Value) -> bool:
        return any(self.compare_answer(word, value) for word in words for value in expected_values)

    @override
    def parse_items(self, texts: Sequence[str], context: AnswerContext) -> list[Reading]:
        claims = combine_claims([_list_spellings(text, context) for text in texts])
        return list(map(Reading, claims))

    @override
    def compare_scalars(
        self, claim: Claim, expected: Value, precision: Precision | None
    ) -> MatchLevel:
        return compare_words(claim, expected, self.is_case_sensitive)

    @override
    def deserialize_scalar(self, text: str) -> Value:
        is_undefined = text == UNDEFINED.value and self.allowed_words
        return UNDEFINED if is_undefined and text not in self.allowed_words else text

    @override
    def generate_distractors(self, answer: Value, context: DistractorContext) -> Iterable[Value]:
        values = [*context.mistaken_values, *(context.candidates or context.sample_values)]
        return [value for value in values if isinstance(value, str) and value]

    @override
    def get_scalar_form(self, value: Value, precision: Precision) -> Hashable:
        return normalize_word(str(value), self.is_case_sensitive)


def _list_spellings(text: str, context: AnswerContext) -> list[str]:
    """Return what `text` may mean: its translations, itself without quotes or article, itself."""
    word = text.strip().strip("\"'“”‘’") or text
    first_word, _, remainder = word.partition(" ")
    if remainder and normalize_word(first_word) in get_phrases("before_word"):
        word = remainder
    return list(
        dict.fromkeys([*context.glossary.get(normalize_word(word), ()), word, text.strip()])
    )
