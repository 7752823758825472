"""The interface of an answer type, and the context in which its methods run."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice, product
from typing import Any, NamedTuple, Protocol

from stepkey.answers.claims import Claim, MatchLevel, Reading, compare_values, to_exact_claim
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import UNDEFINED, Value, get_first_alternative


class InputMode(StrEnum):
    NUMBER = "number"
    WORD = "word"
    LIST = "list"
    EXPRESSION = "expression"
    CHOICE = "choice"
    MULTIPLE_CHOICE = "multiple-choice"
    ESSAY = "essay"


class InputDescription(NamedTuple):
    """What a page, an export or a form must provide for an answer."""

    mode: InputMode
    is_rounded: bool = False  # The question's rounding rule applies.
    is_textual: bool = False  # Punctuation such as "-" can be an answer.
    is_multiline: bool = False
    is_case_sensitive: bool = False


class AnswerContext(Protocol):
    """What a parser may know of the part that is being answered."""

    @property
    def expected(self) -> Value: ...

    @property
    def unit(self) -> str | None:
        """The part's unit: "" for a pure number, or None if the kind declares none."""

    @property
    def question_text(self) -> str:
        """The author's own sentences, which may mention units."""

    @property
    def glossary(self) -> Mapping[str, Sequence[str]]:
        """From a normalized word in any language to the answers that it may mean."""

    def is_foreign_label(self, label: str) -> bool:
        """Return whether `label`, as in `label = 3`, names a quantity other than this part."""


class RandomNumbers(Protocol):
    def between(self, low: int, high: int, step: int = 1) -> int: ...

    def pick[T](self, options: Sequence[T]) -> T: ...


class Bounds(NamedTuple):
    """The closed interval of values that a student cannot rule out without working."""

    lower: float = float("-inf")
    upper: float = float("inf")


@dataclass(frozen=True)
class DistractorContext:
    """The material from which a type generates distractors for one part."""

    rng: RandomNumbers
    precision: Precision
    mistaken_values: Sequence[Value] = ()  # What the known mistakes give.
    sample_values: Sequence[Value] = ()  # This part's answers on other draws.
    candidates: Sequence[Value] = ()  # The options that the kind lists with `out_of`.
    bounds: Bounds | None = None


class OptionFeatures(NamedTuple):
    """What a student sees of an option without solving the problem."""

    text: str
    magnitude: float | None = None
    complexity: float = 0  # Lower for a rounder number.


@dataclass(frozen=True)
class AnswerType(ABC):
    """The type of a part's answer. Any type's answer may also be `UNDEFINED`, `Ties` or `AnyOf`."""

    @abstractmethod
    def describe_input(self) -> InputDescription:
        """Return how the answer is entered."""

    @abstractmethod
    def parse_answer(self, text: str, context: AnswerContext) -> list[Reading]:
        """Return every interpretation of `text`, likeliest first. Raise InputError if none."""

    @abstractmethod
    def compare_scalars(
        self, claim: Claim, expected: Value, precision: Precision | None
    ) -> MatchLevel:
        """Return how closely one claimed item matches one expected item."""

    @abstractmethod
    def deserialize_scalar(self, text: str) -> Value:
        """Return the value of one item as a record stores it."""

    def parse_items(self, texts: Sequence[str], context: AnswerContext) -> list[Reading]:
        """Return the interpretations of an answer that is already split into items."""
        claims_by_item = [
            [reading.claim for reading in self.parse_answer(text, context) if not reading.defect]
            or [text]
            for text in texts
        ]
        return [Reading(claim) for claim in combine_claims(claims_by_item)]

    def compare_answer(
        self, claim: Claim, expected: Value, precision: Precision | None = None
    ) -> MatchLevel:
        """Return how closely `claim` matches. A rounded claim needs `precision`, if given."""
        return compare_values(claim, expected, precision, self.compare_scalars)

    def generate_distractors(self, answer: Value, context: DistractorContext) -> Iterable[Value]:
        """Return plausible wrong values, from which the options of a choice are selected."""
        return [*context.mistaken_values, *context.candidates]

    def describe_option(self, value: Value, precision: Precision) -> OptionFeatures:
        """Return the visible features of `value` as an option."""
        return OptionFeatures(str(value))

    def get_written_form(self, value: Value, precision: Precision) -> Hashable:
        """Return a key that is equal for two values that a student would write alike."""
        if isinstance(value, tuple):
            return tuple(self.get_written_form(item, precision) for item in value)
        return value if value is UNDEFINED else self.get_scalar_form(value, precision)

    def get_scalar_form(self, value: Value, precision: Precision) -> Hashable:
        """Return the written form of one item that is not `UNDEFINED`."""
        return value

    def deserialize_value(self, stored: Any) -> Value:
        """Return the value of a record's JSON, which is a string or a list of such values."""
        if isinstance(stored, list):
            return tuple(map(self.deserialize_value, stored))
        return self.deserialize_scalar(str(stored))

    def is_answer(self, value: Value, expected: Value) -> bool:
        """Return whether `value`, taken exactly, is a right answer."""
        claim = to_exact_claim(get_first_alternative(value))
        return self.compare_answer(claim, expected) is MatchLevel.EXACT


MAX_LIST_READINGS = 8


def combine_claims(claims_by_item: Sequence[Sequence[Claim]]) -> list[Claim]:
    """Return up to MAX_LIST_READINGS lists that take one claim for each item."""
    if len(claims_by_item) > MAX_LIST_READINGS:
        return [tuple(claims[index] for claims in claims_by_item) for index in (0, -1)]
    return list(islice(product(*claims_by_item), MAX_LIST_READINGS))
