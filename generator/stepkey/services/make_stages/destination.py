"""Locates the output directory, and reconciles the exam with a record that is already in it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stepkey import wording
from stepkey.errors import InputError
from stepkey.exams.generator import PaperAssignment
from stepkey.exams.record import Record
from stepkey.exams.record_file import open_record, read_record_header
from stepkey.rendering.format_registry import RECORD_FILE
from stepkey.services.make_stages.load import LoadedExam
from stepkey.storage.file_names import to_safe_name
from stepkey.storage.file_system import report_write_errors
from stepkey.storage.output_directory import OutputDirectory


def open_output_directory(loaded: LoadedExam, exam_code: str) -> OutputDirectory:
    """Return the requested output directory, or else the default one for `exam_code`."""
    requested_path, source_directory = loaded.request.output_path, loaded.source_directory
    path = Path(requested_path) if requested_path else _get_default_path(loaded, exam_code)
    if source_directory and source_directory.path.resolve() == path.resolve():
        return replace(source_directory, path=path)
    return OutputDirectory.open(path)


def _get_default_path(loaded: LoadedExam, exam_code: str) -> Path:
    source_path = loaded.source_record_path
    if (
        source_path
        and loaded.request.redraw_number is None
        and source_path.name == RECORD_FILE
        and OutputDirectory.open(source_path.parent).get_file_code(RECORD_FILE)
    ):
        return source_path.parent
    title = loaded.record.exam.title
    title = title or wording.load_wording(wording.DEFAULT_LANGUAGE, "_page")["default_title"]
    return Path("output", f"{to_safe_name(title).lower()}-{exam_code}")


def find_existing_record(loaded: LoadedExam, output_directory: OutputDirectory) -> Record | None:
    """Return the same exam's record in `output_directory`, which may be `loaded.record` itself."""
    record, key_source = loaded.record, loaded.request.key_source
    path = output_directory.path / RECORD_FILE
    with report_write_errors(output_directory.path):
        existing_code = output_directory.get_file_code(RECORD_FILE)
        if source_path := loaded.source_record_path:
            if existing_code != record.code:
                return None
            return record if source_path.samefile(path) else open_record(path, key_source)
        # Definitions are compared, as an earlier sampling revision gives a different code.
        is_same_exam = existing_code and read_record_header(path).definition == record.definition
        return open_record(path, key_source) if is_same_exam else None


def merge_with_existing_record(
    record: Record,
    existing_record: Record,
    assignments: Sequence[PaperAssignment],
    existing_path: Path,
    force: bool,
) -> Record:
    """Return `record` with the assigned papers of `existing_record`, which must not change.

    Raise InputError if an existing paper is not in `assignments`, unless `force` is true.
    """
    assigned_ids = {assignment.id for assignment in assignments}
    dropped_ids = [paper.id for paper in existing_record.papers if paper.id not in assigned_ids]
    if dropped_ids and not force:
        error = InputError("would_lose_papers", count=len(dropped_ids), first=dropped_ids[0])
        raise error.with_location(str(existing_path))
    all_papers = (*record.papers, *existing_record.papers)
    papers = {paper.id: paper for paper in all_papers if paper.id in assigned_ids}
    return replace(
        record,
        papers=list(papers.values()),
        examples=existing_record.examples,
        code=existing_record.code if papers else "",
    )
