"""The result of grading one part."""

from dataclasses import dataclass
from enum import StrEnum

from stepkey.answers.claims import Reading
from stepkey.errors import InputError
from stepkey.expressions.rounding import Precision
from stepkey.expressions.terms import Chain
from stepkey.expressions.values import Value


class Verdict(StrEnum):
    """In order from best to worst."""

    CORRECT = "correct"
    IMPRECISE = "imprecise"
    FOLLOW_THROUGH = "follow-through"
    WRONG = "wrong"
    UNREADABLE = "unreadable"
    BLANK = "blank"


@dataclass(frozen=True)
class PartResult:
    part: str
    typed: str
    expected: Value
    verdict: Verdict
    cause: str = ""  # A wording id under [cause].
    mistake: str | None = None
    reading: Reading | None = None
    error: InputError | None = None  # Why it is unreadable, or its wrong unit, label or relation.
    notice: InputError | None = None  # For the teacher alone: why to review a wrong answer.
    rounding: Precision | None = None  # The early rounding that explains the value.
    broken_link: Chain | None = None  # The first equality in the working that is false.
