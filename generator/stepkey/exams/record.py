"""The record: every paper as it was dealt, from which any page can be printed again."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from string import ascii_lowercase, ascii_uppercase

from sympy import Rational

from stepkey.exams.exam import Exam
from stepkey.expressions.values import as_json
from stepkey.problem.item import ExamItem, Part
from stepkey.wording import WordingOverrides

CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # None that can be misread as another.
CODE_LENGTH = 6
# Raise this whenever a change to sampling or to a built-in kind changes any paper of any seed.
SAMPLING_REVISION = 1
MARK_SUFFIX = " mark"  # After a label, it heads the column for the teacher's own points.


def to_letters(index: int, alphabet: str = ascii_uppercase) -> str:
    """A, B, … Z, AA, AB, from 0."""
    rounds, letter = divmod(index, len(alphabet))
    return (to_letters(rounds - 1, alphabet) if rounds else "") + alphabet[letter]


def get_part_labels(number: int, item: ExamItem) -> dict[str, str]:
    """Return each part's label on the paper: 1a, 1b, or 1 for a single part."""
    has_several_parts = len(item.parts) > 1
    return {
        name: f"{number}{to_letters(index, ascii_lowercase) if has_several_parts else ''}"
        for index, name in enumerate(item.part_names)
    }


@dataclass(frozen=True)
class Paper:
    id: str
    items: list[ExamItem]
    name: str = ""
    numbered: bool = False  # The id is the student's own number.

    @property
    def points(self) -> Rational:
        return sum((item.points for item in self.items), Rational(0))

    def iterate_parts(self) -> Iterator[tuple[int, ExamItem, Part, str]]:
        """Yield each part as its question's number, the item, the part and its label."""
        for number, item in enumerate(self.items, 1):
            for part, label in zip(item.parts, get_part_labels(number, item).values(), strict=True):
                yield number, item, part, label


@dataclass(frozen=True)
class Record:
    exam: Exam
    seed: int | str
    papers: list[Paper] = field(default_factory=list)
    examples: list[ExamItem] = field(default_factory=list)
    avoided: list[str] = field(default_factory=list)  # Fingerprints of another exam's problems.
    redraws: Mapping[str, int] = field(default_factory=dict)  # By question number.
    code: str = ""  # Empty until the first paper is generated.
    # The teacher's own wording, by language and file. It is None where a record does not say.
    wording: WordingOverrides | None = None

    @cached_property
    def labels(self) -> list[str]:
        """Those of all the papers' parts, in order."""
        return list(
            dict.fromkeys(label for paper in self.papers for *_, label in paper.iterate_parts())
        )

    @property
    def definition(self) -> str:
        """All that the user specified of the questions, as canonical JSON."""
        inputs = [self.seed, self.exam.get_definition(), self.avoided, self.redraws]
        return json.dumps(inputs, sort_keys=True)


def compute_code(record: Record, probe_fingerprints: Sequence[Sequence[str]]) -> str:
    """Return a code that differs whenever the same definition would give other questions.

    It covers the first paper and some spare draws of each question, and so does not depend on the
    number of papers.
    """
    first_paper = [
        [item.problem.fingerprint, item.precision, [as_json(tuple(p.options)) for p in item.parts]]
        for item in record.papers[0].items
    ]
    source = json.dumps([SAMPLING_REVISION, record.definition, first_paper, probe_fingerprints])
    digest = sha256(source.encode()).digest()
    return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:CODE_LENGTH])
