"""Marks a class. The teacher's own marks, and parts dropped or credited, have the last word."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from sympy import Integer, Rational

from stepkey.assessment.answer_sheet import read_answer_sheet
from stepkey.assessment.repeats import find_repeated_students
from stepkey.assessment.submission import Response, Submission
from stepkey.assessment.teacher_marks import read_teacher_marks
from stepkey.errors import InputError, OptionName
from stepkey.exams.record import MARK_SUFFIX, Record, get_part_labels
from stepkey.expressions.rounding import round_half_up
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import PartResult, Verdict
from stepkey.problem.givens import parse_list
from stepkey.problem.item import ExamItem
from stepkey.runtime.pool import map_parallel
from stepkey.runtime.progress import ProgressReporter, ignore_progress
from stepkey.verification.keys import serialize_result

ZERO = Integer(0)
MAX_SHARED_PAPERS = 20  # With so few, the replays for one student serve the next.
SECONDS_PER_ANSWER = 0.001  # Approximate CPU time to grade one answer.


@dataclass(frozen=True)
class Result:
    question: int
    label: str
    item: ExamItem
    mark: PartResult
    points: Rational
    out_of: Rational
    ruling: str = ""  # "teacher", "credited", "dropped", or "pending" the teacher's mark.
    needs_review: bool = False  # `points` is provisional, and a notice says why.

    @property
    def is_judged(self) -> bool:
        """False for an essay, and for a teacher's mark with no answer to go with it."""
        return not (
            self.item.parts_by_name[self.mark.part].is_essay
            or (self.ruling and self.mark.verdict is Verdict.BLANK)
        )

    def to_json(self) -> dict[str, Any]:
        scored = {"points": as_number(self.points), "out_of": as_number(self.out_of)}
        return serialize_result(self.question, self.mark) | {
            "label": self.label,
            **scored,
            "ruling": self.ruling or None,
        }


@dataclass(frozen=True)
class Student:
    student: str
    name: str
    paper: str
    results: list[Result]  # Empty if the row could not be marked.
    absent: bool  # Nothing at all was filled in.
    is_repeated: bool = False  # Another submission is by the same student.

    @cached_property
    def score(self) -> Rational:
        return sum((result.points for result in self.results), ZERO)

    @cached_property
    def out_of(self) -> Rational:
        return sum((result.out_of for result in self.results), ZERO)


@dataclass
class Grades:
    record: Record
    students: list[Student]
    notices: list[InputError]

    @property
    def present(self) -> list[Student]:
        return [student for student in self.students if student.results and not student.absent]

    def to_json(self) -> dict[str, Any]:
        students = [
            {
                "student": student.student,
                "name": student.name,
                "paper": student.paper,
                "score": as_number(student.score),
                "out_of": as_number(student.out_of),
                "results": [result.to_json() for result in student.results],
            }
            for student in self.students
            if student.results
        ]
        return {"students": students, "notices": list(map(str, self.notices))}


def as_number(points: Rational) -> int | float:
    """For JSON and spreadsheets, which have no thirds."""
    return int(points) if points.is_Integer else float(round_half_up(points, 6))


def grade_class(
    record: Record,
    answers: Path,
    drop: Sequence[str] = (),
    credit: Sequence[str] = (),
    track: ProgressReporter = ignore_progress,
) -> Grades:
    """Return the grades of the answer sheet at `answers`."""
    submissions, sheet_notices = read_answer_sheet(answers, record)
    grades = grade_submissions(record, submissions, drop, credit, track)
    grades.notices = [
        notice.with_location(str(answers)) for notice in (*sheet_notices, *grades.notices)
    ]
    return grades


def grade_submissions(
    record: Record,
    submissions: Sequence[Submission],
    drop: Sequence[str] = (),
    credit: Sequence[str] = (),
    track: ProgressReporter = ignore_progress,
) -> Grades:
    """Return a `Student` for each of `submissions`, in order.

    `drop` and `credit` name the questions or parts to leave out, and to award to everyone.
    """
    dropped = _resolve_labels(record, drop, OptionName("drop"))
    credited = _resolve_labels(record, credit, OptionName("credit"))
    if both := dropped & credited:
        raise InputError(
            "either", one=OptionName(f"drop {min(both)}"), other=OptionName(f"credit {min(both)}")
        )
    rulings = dict.fromkeys(dropped, "dropped") | dict.fromkeys(credited, "credited")
    notices = [deepcopy(each.rejection) for each in submissions if each.rejection]
    repeated_indexes = find_repeated_students(submissions, notices)
    keep_replays = len(record.papers) <= MAX_SHARED_PAPERS
    marks = map_parallel(
        partial(_mark_answers, keep_replays),
        submissions,
        track,
        "marking",
        estimated_seconds=sum(len(each.answers) for each in submissions) * SECONDS_PER_ANSWER,
        shared_objects=[question.kind for question in record.exam.questions],
    )
    grader = _Grader(record, rulings, notices)
    students = [
        grader.grade_student(submission, question_marks, index in repeated_indexes)
        for index, (submission, question_marks) in enumerate(zip(submissions, marks, strict=True))
    ]
    return Grades(record, students, notices)


def _mark_answers(keep_replays: bool, submission: Submission) -> list[dict[str, PartResult]]:
    """Return the marks of each question of `submission`, by label."""
    question_marks = []
    for question, item in enumerate(submission.paper.items if submission.paper else (), 1):
        label_by_part = get_part_labels(question, item)
        answers = {
            part: submission.answers.get(label, Response("")).value
            for part, label in label_by_part.items()
        }
        marks = grade_answers(item, answers, strict=True)
        question_marks.append({label_by_part[each.part]: each for each in marks})
        if not keep_replays:
            item.solver.clear_replays()
    return question_marks


def _resolve_labels(record: Record, typed: Sequence[str], option: str) -> set[str]:
    """`3` stands for all of question 3's parts."""
    known = [(str(question), label) for question, *_, label in record.papers[0].iterate_parts()]
    found = set()
    for name in (
        re.sub(r"\W|^q", "", str(entry).lower()) for each in typed for entry in parse_list(each)
    ):
        if not (meant := {label for question, label in known if name in (question, label)}):
            raise (
                InputError("no_label", name=name)
                .with_suggestion("", [label for _, label in known])
                .with_location(option)
            )
        found |= meant
    return found


@dataclass
class _Grader:
    record: Record
    rulings: dict[str, str]
    notices: list[InputError]
    missing_labels: set[str] = field(default_factory=set)

    def grade_student(
        self, submission: Submission, question_marks: list[dict[str, PartResult]], is_repeated: bool
    ) -> Student:
        paper, student_id, name = submission.paper, submission.student_id, submission.name
        if not paper:
            return Student(student_id, name, submission.claimed_paper_id, [], submission.is_blank)
        if submission.is_blank:
            notice = InputError("nothing_filled", who=name or student_id)
            self.notices.append(notice.with_location(*submission.location))
        results = [
            result
            for index, marks in enumerate(question_marks)
            for result in self._grade_question(submission, index + 1, paper.items[index], marks)
        ]
        return Student(student_id, name, paper.id, results, submission.is_blank, is_repeated)

    def _grade_question(
        self,
        submission: Submission,
        question: int,
        item: ExamItem,
        marks: dict[str, PartResult],
    ) -> list[Result]:
        part_points = item.points / len(marks)
        overrides = read_teacher_marks(submission, question, list(marks), part_points, self.notices)
        results = []
        for label, part_mark in marks.items():
            ruling, points, needs_review = self.rulings.get(label, ""), ZERO, False
            if ruling:
                points = part_points if ruling == "credited" else ZERO
            elif overrides.get(label) is not None:
                ruling, points = "teacher", overrides[label]
            elif label in overrides or item.parts_by_name[part_mark.part].is_essay:
                ruling, needs_review = "pending", True
                if label not in overrides and not submission.is_blank:
                    location = submission.teacher_marks.get(label, submission).location
                    notice = InputError("for_the_teacher", column=label + MARK_SUFFIX)
                    self.notices.append(notice.with_location(*location, label))
            else:
                points = part_points * self._get_credit(part_mark)
                needs_review = self._report_unmarked_answer(submission, question, label, part_mark)
            out_of = ZERO if ruling == "dropped" else part_points
            results.append(
                Result(question, label, item, part_mark, points, out_of, ruling, needs_review)
            )
        return results

    def _get_credit(self, part_mark: PartResult) -> Rational:
        if part_mark.verdict is Verdict.CORRECT:
            return Integer(1)
        return self.record.exam.credit.get(part_mark.verdict.name.lower(), ZERO)

    def _report_unmarked_answer(
        self, submission: Submission, question: int, label: str, part_mark: PartResult
    ) -> bool:
        """Report an answer that is missing, unreadable or doubtful. Return whether it is one."""
        answer, teacher_marks = submission.answers.get(label), submission.teacher_marks
        if answer is None:
            if mark_field := teacher_marks.get(label) or teacher_marks.get(str(question)):
                self.notices.append(
                    InputError("no_mark", label=label).with_location(*mark_field.location)
                )
            elif label not in self.missing_labels:
                self.missing_labels.add(label)
                self.notices.append(InputError("missing_column", label=label))
            return True
        if not (error := part_mark.error or part_mark.notice):
            return False
        notice = InputError(error.code, **error.details)
        if part_mark.verdict is Verdict.UNREADABLE:
            notice.with_hint(answer.hint)
        student = submission.name or submission.student_id
        self.notices.append(notice.with_location(*answer.location, label, student))
        return True
