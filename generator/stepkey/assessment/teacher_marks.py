"""Parses the points that a teacher awards by hand."""

import re
from collections.abc import Sequence

from sympy import Rational

from stepkey.assessment.submission import Submission
from stepkey.errors import InputError
from stepkey.exams.record import MARK_SUFFIX
from stepkey.problem.givens import coerce_number

_EMPTY_MARKS = ("", "-")  # Moodle exports a missing mark as a hyphen.
_POINTS_SUFFIX = re.compile(r"\s*(점|points?|pts?|marks?)$", re.IGNORECASE)
_FRACTION = re.compile(r"([\d.,]+)\s*/\s*([\d.,]+)")


def read_teacher_marks(
    submission: Submission,
    question: int,
    labels: Sequence[str],
    part_points: Rational,
    notices: list[InputError],
) -> dict[str, Rational | None]:
    """Return the teacher's points for those `labels` of `question` that have any.

    An invalid mark maps to None, and its cause is appended to `notices`. A mark for the whole
    question is divided evenly, unless the marks of all its parts add up to it.
    """
    question_label, marks = str(question), dict[str, Rational | None]()
    max_points = dict.fromkeys(labels, part_points) | {question_label: part_points * len(labels)}
    for label, limit in max_points.items():
        response = submission.teacher_marks.get(label)
        if not response or response.value in _EMPTY_MARKS:
            continue
        try:
            if isinstance(response.value, InputError):
                raise InputError(response.value.code, **response.value.details)
            marks[label] = parse_teacher_mark(response.value, limit)
        except InputError as error:
            marks[label] = None
            notices.append(
                error.with_hint("mark_pending").with_location(
                    *response.location, label + MARK_SUFFIX
                )
            )
    if question_label in labels or question_label not in marks:
        return marks
    total = marks.pop(question_label)
    valid_marks = [points for points in marks.values() if points is not None]
    if len(valid_marks) == len(labels) and sum(valid_marks) == total:
        return marks
    if marks and total is not None:
        notice = InputError("question_mark_overrides", question=question, labels=", ".join(marks))
        notices.append(notice.with_location(*submission.teacher_marks[question_label].location))
    return dict.fromkeys(labels, None if total is None else total / len(labels))


def parse_teacher_mark(text: str, max_points: Rational) -> Rational:
    """Return the points that `text` awards: "2", "2/3" of 3 points, or "50%" of `max_points`.

    Raise `InputError` if `text` is not a number from 0 to `max_points`, or is ambiguous.
    Only a sum may exceed `max_points`.
    """
    value = _POINTS_SUFFIX.sub("", text)
    points = coerce_number(value)
    if not points.is_Rational:
        raise InputError("not_a_number", value=text)
    limit = f"{float(max_points):g}"
    if value.endswith("%"):
        points *= max_points
    elif fraction := _FRACTION.fullmatch(value):
        numerator, denominator = map(coerce_number, fraction.groups())
        if denominator == max_points:
            points = numerator
        elif max_points > 1 and 0 < numerator <= denominator and (numerator, denominator) != (1, 2):
            raise InputError("ambiguous_mark", value=text, most=limit)
    if max_points < points and _is_rounded_value(value, max_points):
        return max_points
    # A mark above the maximum is likelier a typo than a bonus, unless it is written as 4+1.
    if points < 0 or (points > max_points and "+" not in value):
        raise InputError("mark_out_of_range", value=text, most=limit)
    return points


def _is_rounded_value(text: str, exact: Rational) -> bool:
    """Return whether `text` is `exact` rounded to its decimal places, as 1.67 is for 5/3."""
    decimal = re.fullmatch(r"\d*[.,](\d+)", text)
    return bool(
        decimal and 2 * abs(coerce_number(text) - exact) <= Rational(1, 10 ** len(decimal[1]))
    )
