"""Verifies answer keys and notes, and grades answer sheets."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from stepkey.assessment.gradebook import Grades, grade_class
from stepkey.errors import InputError
from stepkey.exams.exam import read_options
from stepkey.exams.record_file import open_record
from stepkey.exams.recorded_key import read_key_source
from stepkey.parsing.tables import TABLE_SUFFIXES
from stepkey.problem.givens import as_list
from stepkey.runtime.progress import ProgressReporter, ignore_progress
from stepkey.services.marks_directory import GradingRun
from stepkey.services.sources import PathName
from stepkey.storage.output_directory import OutputDirectory
from stepkey.verification import keys
lazy from stepkey.rendering.reports import class_report
lazy from stepkey.verification.notes import NotesReport, check_notes

NOTES_SUFFIXES = (".md", ".markdown", ".rmd", ".qmd", ".tex", ".txt", ".text", ".rst")


@dataclass(frozen=True)
class GradingResult:
    """The grades of a class, with the output directory and the files written to it."""

    grades: Grades
    folder: Path
    files: list[Path]
    lang: str


def verify(file: PathName) -> keys.KeyReport | NotesReport:
    """Check an exam file's answers, a key table, a record, or the calculations in notes.

    The suffix of `file` selects the check. Raise InputError if it is not supported.
    """
    path = Path(file)
    suffix = path.suffix.lower()
    if suffix in NOTES_SUFFIXES:
        return check_notes(path)
    checkers = {".toml": keys.check_exam, ".json": keys.check_record}
    checkers |= dict.fromkeys(TABLE_SUFFIXES, keys.check_table)
    if suffix not in checkers:
        raise (
            InputError("unknown_ending", suffix=suffix)
            .with_suggestion("", [*checkers, *NOTES_SUFFIXES])
            .with_location(str(path))
        )
    return checkers[suffix](path)


def grade(
    record: PathName,
    answers: PathName,
    *,
    out: PathName | None = None,
    drop: str | Sequence[str] = (),
    credit: str | Sequence[str] = (),
    lang: str | None = None,
    force: bool = False,
    key: str | None = None,
    track: ProgressReporter = ignore_progress,
) -> GradingResult:
    """Grade the sheet `answers` against `record`, and write the marks, feedback and class report.

    The keyword arguments are the options of `stepkey grade`; `track` reports progress. Raise
    InputError if an input is invalid or the output would overwrite `answers`.
    """
    exam_record = open_record(Path(record), read_key_source(key))
    lang = read_options({"lang": lang}).get("lang", exam_record.exam.lang)
    grades = grade_class(exam_record, Path(answers), as_list(drop), as_list(credit), track)
    run = GradingRun(Path(answers), grades)
    directory = (
        OutputDirectory.open(Path(out))
        if out
        else run.select_default_directory(Path(record).parent)
    )
    if Path(answers).resolve() == (directory.path / class_report.MARKS_FILE).resolve():
        raise InputError("is_the_input").with_location(str(answers))
    reports = filter(class_report.is_report_file, directory.written)
    archive = run.plan_archive(directory, reports, force)
    write_results = directory.write(
        chain(
            archive.read_files() if archive else (),
            class_report.render_class_reports(grades, lang, track),
        ),
        exam_record.code,
        force,
        sweep=class_report.FEEDBACK_DIRECTORY,
        metadata=run.build_metadata(directory),
    )
    if archive:
        grades.notices.append(archive.notice)
    return GradingResult(grades, directory.path, list(write_results), lang)
