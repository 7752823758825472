"""What one student handed in, whether it came from a spreadsheet, a scan or a web form."""

from collections.abc import Mapping
from dataclasses import dataclass

from stepkey.errors import InputError, Location
from stepkey.exams.record import Paper


@dataclass(frozen=True)
class Response:
    """The content of one field: a student's answer, or a teacher's mark."""

    value: str | InputError  # Empty if left blank; an error if the producer could not read it.
    location: Location = ()
    hint: str = ""  # The id of an [error] message to append if `value` turns out unreadable.


@dataclass(frozen=True)
class Submission:
    """A label that `answers` or `teacher_marks` lacks had no field in the source.

    `teacher_marks` is keyed by a part's label, or by a question's number for the whole question.
    A submission with a `rejection` gets no score, and the rejection becomes a notice.
    """

    student_id: str
    name: str
    paper: Paper | None
    answers: Mapping[str, Response] = frozendict()
    teacher_marks: Mapping[str, Response] = frozendict()
    location: Location = ()
    rejection: InputError | None = None
    claimed_paper_id: str = ""  # As written, for the report when `paper` is None.

    def __post_init__(self) -> None:
        if (self.paper is None) == (self.rejection is None):
            raise ValueError("Exactly one of `paper` and `rejection` must be given.")

    @property
    def is_blank(self) -> bool:
        responses = (*self.answers.values(), *self.teacher_marks.values())
        return not any(response.value for response in responses)
