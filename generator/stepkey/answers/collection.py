"""The behavior that sequences, sets and matrices share."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import override

from stepkey.answers.base import AnswerContext, AnswerType, InputDescription, InputMode
from stepkey.answers.claims import Claim, MatchLevel, Reading
from stepkey.answers.labels import parse_labeled_answer
from stepkey.answers.lists import parse_list
from stepkey.errors import InputError
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import Value, get_first_alternative

_LIST_LABEL = re.compile(r"\s*[^\W\d][\w ]*[=:]\s*\S")


@dataclass(frozen=True)
class CollectionType(AnswerType):
    """Several items of `item_type`."""

    item_type: AnswerType

    @override
    def describe_input(self) -> InputDescription:
        return self.item_type.describe_input()._replace(mode=InputMode.LIST)

    @override
    def parse_answer(self, text: str, context: AnswerContext) -> list[Reading]:
        expected = get_first_alternative(context.expected)
        parse = partial(
            parse_list,
            parse_items=partial(self.parse_items, context=context),
            expected_length=len(expected) if isinstance(expected, tuple) else 1,
            is_textual=self.describe_input().is_textual,
        )
        is_textual = self.describe_input().is_textual
        if not (_LIST_LABEL.match(text) and (is_textual or text.count("=") < 2)):
            return parse(text)
        # One label before the whole list, as in "r = ±2", would be read as part of the first item.
        readings = parse_labeled_answer(text, context, partial(_parse_unlabeled, parse, text))
        return readings + parse(text) if is_textual else readings

    @override
    def parse_items(self, texts: Sequence[str], context: AnswerContext) -> list[Reading]:
        return self.item_type.parse_items(texts, context)

    @override
    def compare_scalars(
        self, claim: Claim, expected: Value, precision: Precision | None
    ) -> MatchLevel:
        return self.item_type.compare_scalars(claim, expected, precision)

    @override
    def deserialize_scalar(self, text: str) -> Value:
        return self.item_type.deserialize_scalar(text)

    @override
    def get_scalar_form(self, value: Value, precision: Precision) -> Hashable:
        return self.item_type.get_scalar_form(value, precision)


def _parse_unlabeled(
    parse: Callable[[str], list[Reading]], labeled_text: str, text: str
) -> list[Reading]:
    if text == labeled_text:
        raise InputError("unreadable", near=text[:20])
    return parse(text)
