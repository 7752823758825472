"""Reads a class list as schools export it, and matches it to papers that are already recorded."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from stepkey.assessment.student_columns import RESPONSE_COUNTER, map_student_columns
from stepkey.assessment.student_rows import StudentRow, create_row_notice, read_student_rows
from stepkey.errors import InputError, OptionName, add_error_location
from stepkey.exams.exam import MAX_PAPERS
from stepkey.exams.generator import PaperAssignment
from stepkey.exams.record import Paper, to_letters
from stepkey.parsing.tables import Row, read_mapped_table

MAX_NAME_LENGTH = 120
MAX_SAMPLE_NAMES = 5
# Other encodings are confusable in a short list: Peña in CP1252 is Peńa in CP1250.
_RELIABLE_ENCODINGS = ("utf", "cp949")
_NON_IDENTIFYING_COLUMNS = ("year", "class", RESPONSE_COUNTER)


def read_roster(path: Path, notices: list[InputError] | None = None) -> list[PaperAssignment]:
    """Return an assignment for each student in `path`, with no id if the roster has only names.

    Notices of skipped rows, substituted ids and an uncertain encoding are appended to `notices`.
    """
    table = read_mapped_table(
        path, map_student_columns, lambda column: column not in _NON_IDENTIFYING_COLUMNS
    )
    with add_error_location(str(path)):
        if not table.columns:
            raise InputError("no_roster_heading")
        students, roster_notices = read_student_rows(table)
        hidden_rows = [student.row for student in students if student.row.is_hidden]
        roster_notices += [create_row_notice("skipped_hidden_row", row) for row in hidden_rows]
        students = [student for student in students if not student.row.is_hidden]
        if not 0 < len(students) <= MAX_PAPERS:
            raise InputError("roster_size", count=len(students), most=MAX_PAPERS)
        assignments = _create_assignments(students, roster_notices)
    non_ascii_names = [
        assignment.name for assignment in assignments if not assignment.name.isascii()
    ]
    if (
        non_ascii_names
        and table.is_text_file
        and not table.encoding.startswith(_RELIABLE_ENCODINGS)
    ):
        names = ", ".join(non_ascii_names[:MAX_SAMPLE_NAMES])
        roster_notices.append(InputError("legacy_encoding", encoding=table.encoding, names=names))
    if notices is not None:
        notices.extend(notice.with_location(str(path)) for notice in roster_notices)
    return assignments


def _create_assignments(
    students: list[StudentRow], notices: list[InputError]
) -> list[PaperAssignment]:
    has_numbers = any(student.identity.number for student in students)
    identifiers = [student.identity.identifier.casefold() for student in students]
    # Accounts serve as ids only if they tell all students apart: siblings may share an address.
    is_numbered = has_numbers or (all(identifiers) and len(set(identifiers)) == len(identifiers))
    is_numbered = is_numbered or not any(student.identity.names for student in students)
    first_rows: dict[str, Row] = {}
    assignments = []
    for student in students:
        row, name = student.row, student.identity.name
        student_id = student.identity.identifier if is_numbered else ""
        with add_error_location(*row.get_location()):
            if row.overflows:
                raise InputError("row_overflows")
            if (length := max(len(student_id), len(name))) > MAX_NAME_LENGTH:
                raise InputError("too_long", length=length, most=MAX_NAME_LENGTH)
            if not (student_id if is_numbered else name):
                raise InputError("no_student_id" if name else "no_student", name=name)
            first_row = first_rows.setdefault(student_id.casefold(), row)
            if student_id and first_row is not row:
                location = tuple(first_row.get_location())
                raise InputError("student_twice", student=student_id, location=location)
        if has_numbers and not student.identity.number:
            notice = InputError("substituted_id", name=name or student_id, identifier=student_id)
            notices.append(notice.with_location(*row.get_location()))
        assignments.append(PaperAssignment(student_id, name, is_numbered))
    return assignments


def assign_roster_papers(
    roster: Sequence[PaperAssignment], recorded_papers: Sequence[Paper]
) -> list[PaperAssignment]:
    """Return `roster` with an id for everyone. A student in `recorded_papers` keeps that paper."""
    papers = {paper.id: paper for paper in recorded_papers}
    ids_by_name: dict[str, list[str]] = defaultdict(list)
    for paper in recorded_papers:
        ids_by_name[paper.name].append(paper.id)
    # A spreadsheet that has opened the roster since may have turned 007 into 7.
    padded_ids = {paper.id.lstrip("0"): paper.id for paper in recorded_papers if paper.id.isdigit()}
    unused_ids = (each for each in map(to_letters, count()) if each not in papers)
    listed_names = {assignment.id: assignment.name for assignment in roster}
    assignments = []
    for assignment in roster:
        recorded_ids = ids_by_name[assignment.name]
        # Papers that were generated before the student had a number.
        provisional_ids = [
            each
            for each in (recorded_ids if assignment.name else ())
            if (not papers[each].numbered or "@" in each) and each not in listed_names
        ]
        if (
            not assignment.numbered
            and assignment.name in papers
            and papers[assignment.name].numbered
        ):
            assignment = PaperAssignment(
                assignment.name, "", numbered=True
            )  # The column "student" held ids.
        elif not assignment.numbered:
            assignment = assignment._replace(
                id=recorded_ids.pop(0) if recorded_ids else next(unused_ids)
            )
        elif (
            assignment.id not in papers
            and padded_ids.get(assignment.id, assignment.id) not in listed_names
        ):
            assignment = assignment._replace(id=padded_ids[assignment.id])
        elif (
            assignment.id not in papers
            and provisional_ids
            and not ("@" in assignment.id and "@" in provisional_ids[0])
        ):
            paper = papers[provisional_ids[0]]
            recorded_ids.remove(paper.id)
            assignment = PaperAssignment(paper.id, assignment.name, paper.numbered)
        elif assignment.name and assignment.id not in recorded_ids:
            for old_id in recorded_ids:
                if listed_names.get(old_id, assignment.name) != assignment.name:
                    error = InputError(
                        "renumbered", name=assignment.name, now=assignment.id, before=old_id
                    )
                    raise error.with_location(OptionName("roster"))
        assignments.append(assignment)
    return assignments
