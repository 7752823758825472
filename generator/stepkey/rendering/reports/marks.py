"""Tables of a class's marks and verdicts."""

from collections.abc import Iterator

from stepkey import wording
from stepkey.assessment.gradebook import Grades, Result, as_number
from stepkey.rendering.reports.workbooks import IDENTITY_COLUMNS, Cell, build_workbook
from stepkey.rendering.text.markup import PLAIN
from stepkey.rendering.views.formatters import get_formatters


def iterate_mark_rows(grades: Grades, lang: str) -> Iterator[list[Cell]]:
    """Yield the header, then a row per student. An ungraded student's score is None, not 0."""
    labels, format_message = grades.record.labels, get_formatters(lang, PLAIN).page.format_message
    yield [*IDENTITY_COLUMNS, "score", "out_of", *labels, "note"]
    for student in grades.students:
        identity: list[Cell] = [student.student, student.name, student.paper]
        if student.absent or not student.results:
            yield [
                *identity,
                *[None] * (2 + len(labels)),
                format_message("absent" if student.results else "unmarked"),
            ]
            continue
        points = {
            result.label: as_number(result.points) for result in student.results if result.out_of
        }
        review_labels = [result.label for result in student.results if result.needs_review]
        notes = [format_message("look_at", labels=review_labels)] if review_labels else []
        if student.is_repeated:
            notes.append(wording.format_message(lang, "note.repeated_student"))
        yield [
            *identity,
            as_number(student.score),
            as_number(student.out_of),
            *map(points.get, labels),
            "; ".join(notes),
        ]


def build_score_table(grades: Grades, lang: str) -> tuple[list[str], list[list[str]]]:
    """Return the header and the rows of the terminal table of students and scores."""
    format_message, column_names = (
        get_formatters(lang, PLAIN).page.format_message,
        (*IDENTITY_COLUMNS, "score", "out_of"),
    )
    _, *rows = (row[: len(column_names)] for row in iterate_mark_rows(grades, lang))
    texts = [["" if cell is None else str(cell) for cell in row] for row in rows]
    return [format_message(f"report.{name}") for name in column_names], texts


def _format_verdict(result: Result) -> str:
    verdict = result.ruling or result.mark.verdict
    return f"{verdict}: {result.mark.mistake}" if result.mark.mistake else str(verdict)


def _iterate_verdict_rows(grades: Grades) -> Iterator[list[Cell]]:
    labels = grades.record.labels
    yield [*IDENTITY_COLUMNS, *labels]
    for student in grades.students:
        verdicts = {result.label: _format_verdict(result) for result in student.results}
        yield [student.student, student.name, student.paper, *map(verdicts.get, labels)]


def build_marks_workbook(grades: Grades, lang: str) -> bytes:
    """Return an .xlsx file with the worksheets "marks" and "verdicts"."""
    return build_workbook(
        {"marks": iterate_mark_rows(grades, lang), "verdicts": _iterate_verdict_rows(grades)}
    )
