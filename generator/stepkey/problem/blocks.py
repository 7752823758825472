"""The content blocks of questions and steps, independent of language and output format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sympy import Expr

from stepkey.expressions.terms import Chain, Term
from stepkey.expressions.values import Undefined, WordWithVariants

type Inline = "Text | Term | Chain | Expr | Undefined | int | str | Sequence[Inline]"
type Point = tuple[float, float]


class Text:
    """A reference to the wording entry `id`, with the values of its placeholders."""

    __slots__ = ("args", "id")

    def __init__(self, id: str, /, **args: Inline) -> None:
        self.id, self.args = id, args


class Prose(WordWithVariants):
    """Text that a teacher wrote. `sentence` is the same text in the wording's maths notation."""

    sentence: str

    def __new__(cls, text: str, sentence: str) -> Prose:
        # As an answer, the text is also accepted without apostrophes, hyphens and dollar signs.
        unpunctuated = re.sub(r"(?<=[^\W\d]{2})-(?=[^\W\d]{2})", " ", re.sub("['’$]", "", text))
        prose = super().__new__(
            cls, text, unpunctuated, unpunctuated.replace(" ", ""), f"the {text}"
        )
        prose.sentence = sentence
        return prose

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return Prose, (str(self), self.sentence)


@dataclass(frozen=True)
class Sentences:
    """Several sentences as one paragraph."""

    texts: Sequence[Text]


@dataclass(frozen=True)
class Quote:
    """A block quotation, such as the text whose words are counted."""

    text: Inline


@dataclass(frozen=True)
class Table:
    """A table. With `stub`, the first cell of each row is the row's heading."""

    header: Sequence[Inline]
    rows: Sequence[Sequence[Inline]]
    stub: bool = True


@dataclass(frozen=True)
class Path:
    """A polyline through `points`. If `shaded`, it is closed and filled with light grey."""

    points: Sequence[Point]
    line: Literal["plain", "bold", "dashed", "faint", "none"] = "plain"
    shaded: bool = False


@dataclass(frozen=True)
class Dot:
    """A point marker, filled unless `hollow`."""

    at: Point
    hollow: bool = False


@dataclass(frozen=True)
class Label:
    """Text next to the point `at`. `side` is its direction: (0, 1) is above, (-1, 0) is left."""

    at: Point
    text: Inline
    side: tuple[int, int] = (0, 0)


type Shape = Path | Dot | Label


@dataclass(frozen=True)
class Figure:
    """A drawing, in centimetres from the lower left. All shapes, including labels, must fit."""

    alt: Text
    width: float
    height: float
    shapes: Sequence[Shape]
    blank: bool = False  # The student draws on it, so only the worksheet includes it.


type Block = Text | Sentences | Quote | Table | Chain | Figure
