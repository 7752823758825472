"""Recognises the headings of an answer sheet: answers, the teacher's marks and the paper."""

import re
import unicodedata
from collections.abc import Sequence, Set
from dataclasses import dataclass
from enum import IntEnum

from stepkey.assessment.student_columns import find_field, is_form_metadata, map_student_columns
from stepkey.exams.record import MARK_SUFFIX
from stepkey.parsing.tables import match_heading

PAPER = "paper"
_QUESTION_NUMBER = re.compile(
    r"(?:(?P<response>response|answer|응답|답안|답)|q|question|problem|문제|문항)?"
    r"[\s.]*(?P<number>\d+)(?:\s*번)?(?P<rest>.*)",
    re.DOTALL,
)
# In "1. A coin is tossed", the letter starts a sentence and is not a part.
_PART_LETTER = re.compile(
    r"[\s._-]*[(\[]([a-z]{1,2})[)\]]|(?!\.\s+[a-z]{1,2}\s+\w)[\s._-]*([a-z]{1,2})(?![a-z])"
)
_GRID_ROW = re.compile(r".*\[\(?([a-z]{1,2})\)?\]", re.DOTALL)  # Google Forms: "1. Find: [a]".
_ANNOTATION = re.compile(r"\([^()]*\d[^()]*\)|\[[^][]*\d[^][]*\]|(/|out of|\|) ?[\d.]+")
_CANVAS_QUESTION_ID = re.compile(r"\d{3,}: (?=\S)")
_DECIMAL_NUMBER = re.compile(r"\d\.\d+e\+?0\d?|\d+\.0+", re.IGNORECASE)
_NUMBERED_QUESTION_FIELDS = ("student_id", "number_and_name", "name", "email", PAPER)


class _Priority(IntEnum):
    """Of the headings for one label, only those of the highest priority are read."""

    SINGLE_WORD = 0  # "1a precision", but also "1a working".
    LABEL = 1
    RESPONSE = 2  # Beside "Response 1", the column "Question 1" holds the question's text.


@dataclass(frozen=True)
class _AnswerHeading:
    label: str
    is_mark: bool
    priority: _Priority

    @property
    def column(self) -> str:
        return self.label + MARK_SUFFIX if self.is_mark else self.label


def is_response_column(column: str) -> bool:
    """Return whether `column` holds answers or the teacher's marks."""
    return column[0].isdigit()


def map_answer_columns(labels: Set[str], header: Sequence[str]) -> list[str | None]:
    """Return a column name for each heading, given the `labels` of the exam's parts."""
    headings = _normalize_headings(header)
    parsed = [_parse_heading(labels, heading) if heading else None for heading in headings]
    known = [each if each and _is_known(labels, each) else None for each in parsed]
    responses = [each for each in parsed if each and each.priority is _Priority.RESPONSE]
    if not all(each.label in labels for each in responses):
        # An LMS numbers its own fields, so its "Response 2" may be part 1b.
        known = [each if each and not each.label.isdigit() else None for each in known]
    priorities: dict[str, _Priority] = {}
    for each in filter(None, known):
        priorities[each.column] = max(each.priority, priorities.get(each.column, each.priority))
    other_headings = ["" if each else text for text, each in zip(headings, parsed, strict=True)]
    columns = map_student_columns(other_headings)
    for index, answer in enumerate(known):
        if answer and answer.priority is priorities[answer.column]:
            columns[index] = answer.column
        elif find_field(other_headings[index], (PAPER,)):
            columns[index] = PAPER
    return columns


def _normalize_headings(header: Sequence[str]) -> list[str]:
    """Return `header` without the numbering that forms add. Generated columns become empty."""
    headings, follows_canvas_question = [], False
    for text in header:
        heading = unicodedata.normalize("NFKC", text).casefold()
        canvas_id = _CANVAS_QUESTION_ID.match(heading)
        # Canvas follows each question with a column of scores, headed by the question's points.
        is_canvas_score = follows_canvas_question and re.fullmatch(r"[\d.]+", heading)
        if is_canvas_score or "[total pts" in heading or (heading and is_form_metadata(heading)):
            heading = ""
        elif canvas_id:
            heading = heading[canvas_id.end() :]
        elif _DECIMAL_NUMBER.fullmatch(heading):
            heading = f"{float(heading):g}"
        numbered = re.fullmatch(r"\d+[.)]\s*(.+)", heading)
        if numbered and match_heading(numbered[1], *_NUMBERED_QUESTION_FIELDS):
            heading = numbered[1]
        headings.append(heading)
        follows_canvas_question = bool(canvas_id)
    return headings


def _parse_heading(labels: Set[str], heading: str) -> _AnswerHeading | None:
    match = _QUESTION_NUMBER.fullmatch(heading)
    if not match or re.match(r"[./:-]\d", match["rest"]):
        return None
    label, rest = match["number"].lstrip("0"), match["rest"]
    letter = _PART_LETTER.match(rest)
    # Where the question has one part, a short word is not a part letter: "2 if x = 3, …".
    if letter and (label not in labels or not re.match(r"\s+[a-z]{1,2}\s+\w", rest)):
        label, rest = label + (letter[1] or letter[2]), rest[letter.end() :]
    elif (grid_row := _GRID_ROW.fullmatch(rest)) and label + grid_row[1] in labels:
        label, rest = label + grid_row[1], ""
    text = _ANNOTATION.sub("", rest).strip()
    if match_heading(text, "mark"):
        return _AnswerHeading(label, True, _Priority.LABEL)
    # "1a /3" and Moodle's "Q. 1 /3.00" may hold marks, which must not be graded as answers.
    if match_heading(text, "feedback") or re.match(r"\s*(/|out of|\(/)|\w", rest):
        return None
    if match["response"]:
        return _AnswerHeading(label, False, _Priority.RESPONSE)
    is_single_word = len(text.split()) == 1 and not re.match(r"[.:)]", rest)
    return _AnswerHeading(
        label, False, _Priority.SINGLE_WORD if is_single_word else _Priority.LABEL
    )


def _is_known(labels: Set[str], heading: _AnswerHeading) -> bool:
    return heading.label in labels or (heading.is_mark and f"{heading.label}a" in labels)
