"""The choice type: one of several lettered options."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any, override

from stepkey.answers.base import (
    AnswerContext,
    AnswerType,
    DistractorContext,
    InputDescription,
    InputMode,
)
from stepkey.answers.claims import Claim, MatchLevel, Reading, normalize_word, to_exact_claim
from stepkey.errors import InputError
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import Value

CIRCLED_NUMBERS = "①②③④⑤⑥⑦⑧"
_LETTER = re.compile(
    r"(?:(?:option|answer|답)\s*:?\s*)?[(\[]?([a-z])(?:번|[.):\]]+(?:\s+(.*))?|\s+\((.*)\))?",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class ChoiceType(AnswerType):
    """One of `options`, given by its letter or as a value of `value_type`."""

    value_type: AnswerType
    options: tuple[Value, ...]

    @override
    def describe_input(self) -> InputDescription:
        return self.value_type.describe_input()._replace(mode=InputMode.CHOICE, is_multiline=False)

    @override
    def parse_answer(self, text: str, context: AnswerContext) -> list[Reading]:
        text = text.strip()
        if (index := self.parse_letter(text, context)) is not None:
            return [Reading(to_exact_claim(self.options[index]))]
        readings = self.value_type.parse_answer(text, context)
        if not self._find_options(readings):
            # An option's number, several letters or other words must not score a silent zero.
            is_number = text.isdecimal() and len(text) == 1 and 0 < int(text) <= len(self.options)
            if is_number or self.describe_input().is_textual:
                raise InputError("not_an_option", text=text[:40], last=self._get_last_letter())
        return readings

    def parse_letter(self, text: str, context: AnswerContext) -> int | None:
        """Return the index of the option that `text` names by its letter, if it does."""
        if text[:1] and text[0] in CIRCLED_NUMBERS:
            letter, value_text = (
                ascii_uppercase[CIRCLED_NUMBERS.index(text[0])],
                text[1:].lstrip("번"),
            )
        elif match := _LETTER.fullmatch(unicodedata.normalize("NFKC", text)):
            letter, value_text = match[1].upper(), match[2] or match[3] or ""
        else:
            return None
        if (index := ascii_uppercase.index(letter)) >= len(self.options):
            is_word = normalize_word(text) in context.glossary or text in self.options  # T, F, O, X
            if is_word:
                return None
            raise InputError("no_such_option", letter=letter, last=self._get_last_letter())
        if any(character in CIRCLED_NUMBERS for character in value_text):
            raise InputError("not_an_option", text=text[:40], last=self._get_last_letter())
        named_indexes: list[int] = []
        with suppress(InputError):
            if value_text.strip():
                named_indexes = self._find_options(
                    self.value_type.parse_answer(value_text, context)
                )
        if named_indexes and index not in named_indexes:
            raise InputError("letter_and_value_differ", letter=letter, text=value_text.strip()[:40])
        return index

    def _find_options(self, readings: Sequence[Reading]) -> list[int]:
        return [
            index
            for index, option in enumerate(self.options)
            if any(self.value_type.compare_answer(reading.claim, option) for reading in readings)
        ]

    def _get_last_letter(self) -> str:
        return ascii_uppercase[len(self.options) - 1]

    def get_correct_letters(self, expected: Value) -> list[str]:
        """Return the letters of the options that are right if the answer is `expected`."""
        lettered_options = zip(ascii_uppercase, self.options, strict=False)
        return [letter for letter, option in lettered_options if self.is_answer(option, expected)]

    @override
    def parse_items(self, texts: Sequence[str], context: AnswerContext) -> list[Reading]:
        return self.value_type.parse_items(texts, context)

    @override
    def compare_answer(
        self, claim: Claim, expected: Value, precision: Precision | None = None
    ) -> MatchLevel:
        return self.value_type.compare_answer(claim, expected, precision)

    @override
    def compare_scalars(
        self, claim: Claim, expected: Value, precision: Precision | None
    ) -> MatchLevel:
        return self.value_type.compare_scalars(claim, expected, precision)

    @override
    def deserialize_scalar(self, text: str) -> Value:
        return self.value_type.deserialize_scalar(text)

    @override
    def deserialize_value(self, stored: Any) -> Value:
        """Return the option that is written so, which may carry its author's formatting."""
        words = (option for option in self.options if isinstance(option, str) and option == stored)
        return next(words, None) or self.value_type.deserialize_value(stored)

    @override
    def generate_distractors(self, answer: Value, context: DistractorContext) -> Iterable[Value]:
        return self.options

    @override
    def get_written_form(self, value: Value, precision: Precision) -> Hashable:
        return self.value_type.get_written_form(value, precision)
