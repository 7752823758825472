"""Data types for the input fields of a learning management system (LMS)."""

from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple


class Mode(StrEnum):
    """The type of an LMS input field."""

    NUMBER = "number"
    WORD = "word"
    CHOICE = "choice"
    ESSAY = "essay"


class Span(NamedTuple):
    """The closed interval of numbers within `margin` of `center`."""

    center: Decimal
    margin: Decimal = Decimal(0)

    def has_overlap(self, other: Span) -> bool:
        return abs(self.center - other.center) <= self.margin + other.margin


class Response(NamedTuple):
    """A possible student input: a numeric span, a plain-text word, or an option in HTML."""

    value: Span | str
    is_right: bool = False
    mistake: str = ""
    imprecision: str = ""  # A wording id under [cause].


class Entry(NamedTuple):
    """The input field of one part, with the responses that the LMS recognizes."""

    mode: Mode
    responses: Sequence[Response] = ()
    shift: int = 0  # The student enters the value multiplied by 10 ** shift.
    is_rounded: bool = False
    is_case_sensitive: bool = False


class LmsCapabilities(NamedTuple):
    """The grading features and limits of one LMS."""

    max_decimal_places: int  # The precision with which numeric input is compared.
    explains_mistakes: bool
    distinguishes_case: bool
