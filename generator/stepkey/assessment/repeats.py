"""Detects students who have more than one submission."""

from collections import defaultdict
from collections.abc import Sequence

from stepkey.assessment.matching import has_owner
from stepkey.assessment.names import normalize_identifier, split_name
from stepkey.assessment.submission import Submission
from stepkey.errors import InputError


def find_repeated_students(
    submissions: Sequence[Submission], notices: list[InputError]
) -> set[int]:
    """Return the indexes of the submissions that share a student, and append a notice for each."""
    indexes_by_student: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, submission in enumerate(submissions):
        if submission.is_blank or not (key := _get_student_key(submission)):
            continue
        if indexes := indexes_by_student[key]:
            student = submission.student_id or submission.name
            location = submissions[indexes[0]].location
            notice = InputError("student_twice", student=student, location=location)
            notices.append(
                notice.with_hint("keep_one_submission").with_location(*submission.location)
            )
        indexes.append(index)
    return {index for group in indexes_by_student.values() if len(group) > 1 for index in group}


def _get_student_key(submission: Submission) -> tuple[str, ...]:
    """Return a key for the student of `submission`, which is empty if there is none."""
    paper, student_id = submission.paper, submission.student_id
    if not paper:
        return ()
    if has_owner(paper):
        return "id" if paper.numbered else "paper", paper.id
    if student_id and student_id != paper.id:
        return "id", normalize_identifier(student_id)
    return ("name", paper.id, *sorted(split_name(submission.name))) if submission.name else ()
