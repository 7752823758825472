"""Selects the output directory of `grade`, and protects the marks that are already in it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any
from zlib import crc32

from stepkey.assessment.gradebook import Grades, Student
from stepkey.errors import InputError
from stepkey.storage.file_names import to_safe_name
from stepkey.storage.graded_rows import MARK_SUFFIX, GradedRow, find_lost_rows
from stepkey.storage.output_directory import OutputDirectory

METADATA_KEY = "grading"
ARCHIVE_PREFIX = "previous-"
MAX_LISTED_STUDENTS = 3


@dataclass(frozen=True)
class _StoredGrading:
    """The manifest's description of the marks in a directory."""

    sheet_paths: list[Path]  # Located by absolute and by relative path, as either can be moved.
    rows: list[GradedRow]

    def is_from_sheet(self, sheet: Path) -> bool:
        return any(path.exists() and path.samefile(sheet) for path in self.sheet_paths)


@dataclass(frozen=True)
class Archive:
    """A subdirectory at `path` for copies of the files `names` of its parent."""

    path: Path
    names: list[str]
    notice: InputError

    def read_files(self) -> Iterator[tuple[str, bytes]]:
        for name in self.names:
            yield f"{self.path.name}/{name}", (self.path.parent / name).read_bytes()


class GradingRun:
    """The `grades` of the answer sheet at `sheet`, before they are written."""

    def __init__(self, sheet: Path, grades: Grades) -> None:
        self._sheet = sheet
        self._code = grades.record.code
        self._rows = [_summarize_student(student) for student in grades.present]
        self._overridden_labels = {
            result.label
            for student in grades.present
            for result in student.results
            if result.ruling in ("dropped", "credited")
        }

    def select_default_directory(self, record_directory: Path) -> OutputDirectory:
        """Return the directory with this sheet's marks, or else the first with no other sheet's."""
        available = []
        for name in self._list_directory_names(record_directory):
            directory = OutputDirectory.open(record_directory / name)
            stored = _read_stored_grading(directory)
            if stored and stored.is_from_sheet(self._sheet):
                return directory
            if self._is_available(stored):
                available.append(directory)
        return available[0]

    def plan_archive(
        self, directory: OutputDirectory, report_names: Iterable[str], force: bool
    ) -> Archive | None:
        """Return the archive for `report_names`, or None if replacing them discards no marks.

        Unless `force` is set, raise `InputError` if the marks to be replaced are another sheet's,
        or if this sheet has no answers.
        """
        stored = _read_stored_grading(directory)
        lost_rows = self._find_lost_rows(stored) if stored else []
        if stored and not lost_rows:
            return None
        names = [name for name in report_names if directory.get_file_code(name) == self._code]
        if not names:
            return None
        archive_names = (f"{ARCHIVE_PREFIX}{number}" for number in count(1))
        paths = (directory.path / name for name in archive_names)
        path = next(path for path in paths if not path.exists(follow_symlinks=False))
        if stored is None:  # Written by stepkey 0.2, which recorded neither sheet nor students.
            if not (self._rows or force):
                raise InputError("blank_sheet", sheet=self._sheet).with_location(
                    str(directory.path)
                )
            return Archive(
                path, names, InputError("marks_archived_unknown").with_location(str(path))
            )
        details = {"count": len(lost_rows), "students": _format_students(lost_rows)}
        if not (force or (self._rows and stored.is_from_sheet(self._sheet))):
            code = "would_lose_marks" if self._rows else "blank_sheet"
            raise InputError(code, sheet=self._sheet, **details).with_location(str(directory.path))
        return Archive(
            path, names, InputError("marks_archived", **details).with_location(str(path))
        )

    def build_metadata(self, directory: OutputDirectory) -> dict[str, Any]:
        """Return the manifest metadata with which a later run identifies this grading."""
        sheet_paths = [str(self._sheet.resolve())]
        with suppress(ValueError):  # No relative path exists between Windows drives.
            sheet_paths.append(os.path.relpath(sheet_paths[0], directory.path.resolve()))
        return {METADATA_KEY: {"sheet": sheet_paths, "rows": self._rows}}

    def _list_directory_names(self, record_directory: Path) -> list[str]:
        """Return `marks`, `marks-B`, `marks-2`, … for `B/answers.csv`. The last does not exist."""
        stem = to_safe_name(self._sheet.stem)
        prefix = "" if stem == "answers" else stem
        names = [f"marks-{prefix}" if prefix else "marks"]
        parent = self._sheet.resolve().parent
        if parent != record_directory.resolve():
            names.append(f"marks-{to_safe_name(f'{prefix} {parent.name}')}")
        for number in count(2):
            names.append(f"{names[0]}-{number}")
            if not (record_directory / names[-1]).exists():
                break
        return names

    def _is_available(self, stored: _StoredGrading | None) -> bool:
        # A sheet with no answers gets no directory of its own: `plan_archive` refuses it.
        if stored is None or not stored.rows or not self._rows:
            return True
        was_sheet_moved = not any(path.exists() for path in stored.sheet_paths)
        return was_sheet_moved and not self._find_lost_rows(stored)

    def _find_lost_rows(self, stored: _StoredGrading) -> list[GradedRow]:
        is_same_sheet = stored.is_from_sheet(self._sheet)
        return find_lost_rows(stored.rows, self._rows, is_same_sheet, self._overridden_labels)


def _read_stored_grading(directory: OutputDirectory) -> _StoredGrading | None:
    """Return None if the metadata is absent or invalid, or all output files have been deleted."""
    if not any((directory.path / name).exists() for name in directory.written):
        return None
    try:
        table = directory.metadata[METADATA_KEY]
        return _StoredGrading(
            [directory.path / path for path in table["sheet"]],
            [
                GradedRow(str(student), str(name), str(paper), dict(cells))
                for student, name, paper, cells in table["rows"]
            ],
        )
    except KeyError, TypeError, ValueError:
        return None


def _summarize_student(student: Student) -> GradedRow:
    cells = {}
    for result in student.results:
        if result.mark.typed or result.mark.error:
            cells[result.label] = crc32(ascii(result.mark.typed).encode())
        if result.ruling == "teacher":
            cells[result.label + MARK_SUFFIX] = crc32(str(result.points).encode())
    return GradedRow(student.student, student.name, student.paper, cells)


def _format_students(rows: list[GradedRow]) -> str:
    """Return the first students of `rows`, with control characters escaped for a terminal."""
    students = [f"{row.student} {row.name}".strip() or row.paper for row in rows]
    text = ", ".join(students[:MAX_LISTED_STUDENTS] + ["…"] * (len(rows) > MAX_LISTED_STUDENTS))
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
