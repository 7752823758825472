"""Reads a class's answer sheet as submissions."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from stepkey.assessment.answer_columns import PAPER, is_response_column, map_answer_columns
from stepkey.assessment.matching import Identity, PaperMatcher, has_owner
from stepkey.assessment.student_columns import RESPONSE_COUNTER, is_form_metadata
from stepkey.assessment.student_rows import StudentRow, create_row_notice, read_student_rows
from stepkey.assessment.submission import Response, Submission
from stepkey.errors import InputError, add_error_location
from stepkey.exams.record import MARK_SUFFIX, Record
from stepkey.exams.version_labels import compute_version_labels
from stepkey.parsing.tables import Row, Table, match_heading, read_mapped_table

_NAME_ERRORS = ("name_conflict", "unknown_student")
_SEAT = re.compile(r"(\d\d?-){0,2}\d\d?")
_CLASS_AND_SEAT = re.compile(r"(\d\d?-){1,2}\d\d?")
_SMALL_COUNTER = re.compile(r"([1-9]\d{0,2}(\.0+)?)?")


def read_answer_sheet(path: Path, record: Record) -> tuple[list[Submission], list[InputError]]:
    """Return a submission for each student row in `path`, and notices of what was not read."""
    labels = set(record.labels)
    # A row of answers such as 1, 2, 3 is not a header, so whole numbers are not anchors.
    table = read_mapped_table(
        path, partial(map_answer_columns, labels), lambda column: not column.isdigit()
    )
    with add_error_location(str(path)):
        if not any(map(is_response_column, table.columns)):
            raise InputError("no_answer_columns", label=min(labels))
        table = _discard_response_counter(table)
        students, notices = read_student_rows(table)
        students = _filter_hidden_rows(students, notices)
        if not students:
            raise InputError("no_rows")
        matcher = PaperMatcher(record.papers, compute_version_labels(record))
        students = _demote_seat_numbers(students, record, matcher)
        has_identities = any(student.identity != Identity() for student in students)
        submissions = [
            _create_submission(student, matcher, has_identities, table.is_text_file)
            for student in students
        ]
        can_identify = has_identities and any(map(has_owner, record.papers))
        if not (PAPER in table.columns or can_identify or any(each.paper for each in submissions)):
            raise InputError("no_column", name=PAPER)
    if RESPONSE_COUNTER in table.columns and any(each.rejection for each in submissions):
        notices.append(InputError("response_counter"))
    ignored_columns = [
        InputError("ignored_column", name=heading)
        for heading in table.ignored
        if re.search(r"\d", heading) and not is_form_metadata(heading)
    ]
    return submissions, [*ignored_columns, *notices]


def _discard_response_counter(table: Table) -> Table:
    """Return `table` without the ID of a Microsoft Forms export that has no known time columns.

    Such an ID is a small integer, and the next recognised column is Email.
    """
    columns = table.columns
    numbers = [
        row.get_cell("id") for row in table.rows if not match_heading(row.get_cell("id"), "summary")
    ]
    if ("id", "email") not in pairwise(sorted(columns, key=columns.__getitem__)) or not all(
        map(_SMALL_COUNTER.fullmatch, numbers)
    ):
        return table
    rows = [
        replace(row, cells={column: text for column, text in row.cells.items() if column != "id"})
        for row in table.rows
    ]
    return replace(table, columns=columns | {RESPONSE_COUNTER: columns["id"]}, rows=rows)


def _filter_hidden_rows(students: list[StudentRow], notices: list[InputError]) -> list[StudentRow]:
    """Return `students` less the hidden rows without answers, and report every hidden row."""
    retained = []
    for student in students:
        row = student.row
        is_retained = not row.is_hidden or any(map(is_response_column, row.cells))
        if row.is_hidden:
            notices.append(
                create_row_notice("read_hidden_row" if is_retained else "skipped_hidden_row", row)
            )
        if is_retained:
            retained.append(student)
    return retained


def _demote_seat_numbers(
    students: list[StudentRow], record: Record, matcher: PaperMatcher
) -> list[StudentRow]:
    """Return `students` with seat numbers as secondary, if `record` numbers them another way."""
    has_classes = any("-" in student.identity.number for student in students)
    seat_pattern = _CLASS_AND_SEAT if has_classes else _SEAT
    if (
        students[0].number_field not in ("seat", "class_and_seat")
        or any(paper.numbered and seat_pattern.fullmatch(paper.id) for paper in record.papers)
        or any(matcher.find_by_number(student.identity.number) for student in students)
    ):
        return students
    demoted = []
    for student in students:
        numbers = tuple(filter(None, (student.identity.number, *student.identity.other_numbers)))
        identity = replace(student.identity, number="", other_numbers=numbers)
        demoted.append(replace(student, identity=identity))
    return demoted


def _create_submission(
    student: StudentRow, matcher: PaperMatcher, has_identities: bool, is_text_file: bool
) -> Submission:
    row, identity, paper_id = student.row, student.identity, student.row.get_cell(PAPER)
    responses = {
        column: _read_response(row, column, is_text_file)
        for column in filter(is_response_column, row.columns)
    }
    create = partial(
        Submission,
        answers=frozendict(
            {key: each for key, each in responses.items() if not key.endswith(MARK_SUFFIX)}
        ),
        teacher_marks=frozendict(
            {
                key.removesuffix(MARK_SUFFIX): each
                for key, each in responses.items()
                if key.endswith(MARK_SUFFIX)
            }
        ),
        location=tuple(row.get_location()),
        claimed_paper_id=paper_id,
    )
    try:
        if row.overflows:
            raise InputError("row_overflows")
        if has_identities and identity == Identity() and not paper_id:
            raise InputError("anonymous_row", text=row.preview)
        match = matcher.match_student(identity, paper_id)
    except InputError as error:
        if error.code in _NAME_ERRORS and is_text_file and not identity.name.isascii():
            error.with_hint("save_as_utf8")
        error.with_location(
            *row.get_location(PAPER if error.code in ("unknown_paper", "no_paper") else "")
        )
        return create(identity.identifier, identity.name, None, rejection=error)
    return create(match.student_id, match.name, match.paper)


def _read_response(row: Row, column: str, is_text_file: bool) -> Response:
    may_be_misdecoded = is_text_file and not row.get_cell(column).isascii()
    hint = "save_as_utf8" if may_be_misdecoded else ""
    return Response(row.get_answer(column), tuple(row.get_location(column)), hint)
