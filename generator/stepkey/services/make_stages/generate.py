"""The generate stage: adds the papers that neither the source nor the output directory has."""

from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import NamedTuple

from stepkey.errors import InputError
from stepkey.exams.exam import Exam
from stepkey.exams.generator import PaperAssignment, PaperGenerator, Shortage
from stepkey.exams.record import Record
from stepkey.rendering.format_registry import DEFAULT_FORMATS, RECORD_FILE, import_format_module
from stepkey.services.make_stages.assignments import assign_papers, list_assignments
from stepkey.services.make_stages.destination import (
    find_existing_record,
    merge_with_existing_record,
    open_output_directory,
)
from stepkey.services.make_stages.load import LoadedExam
from stepkey.services.make_stages.request import MakeRequest
from stepkey.storage.output_directory import OutputDirectory


@dataclass(frozen=True)
class GeneratedExam:
    loaded: LoadedExam
    record: Record
    shortages: list[Shortage]
    roster_notices: list[InputError]
    output_directory: OutputDirectory
    existing_paper_count: int | None  # None if `output_directory` has no record of this exam.


class _GenerationResult(NamedTuple):
    record: Record
    shortages: list[Shortage]


def generate_exam(loaded: LoadedExam) -> GeneratedExam:
    """Return the exam with a paper for every assignment, and its output directory."""
    request, record, result = loaded.request, loaded.record, None
    if not (request.output_path or record.code):  # The default directory's name needs the code.
        assignments, notices = assign_papers(record, None, request.roster_path)
        result = _generate_missing_papers(record, assignments, request)
    output_directory = open_output_directory(loaded, result.record.code if result else record.code)
    existing_record = find_existing_record(loaded, output_directory)
    if existing_record or not result:
        assignments, notices = assign_papers(record, existing_record, request.roster_path)
        if existing_record:
            record = merge_with_existing_record(
                record,
                existing_record,
                assignments,
                output_directory.path / RECORD_FILE,
                request.force,
            )
        result = _generate_missing_papers(record, assignments, request)
    existing_paper_count = len(existing_record.papers) if existing_record else None
    return GeneratedExam(
        loaded, result.record, result.shortages, notices, output_directory, existing_paper_count
    )


def _generate_missing_papers(
    record: Record, assignments: list[PaperAssignment], request: MakeRequest
) -> _GenerationResult:
    """Return a complete `record` unchanged, so that a reprint does not depend on the samplers."""
    if assignments == list_assignments(record) and record.exam.example == bool(record.examples):
        return _GenerationResult(record, [])
    preload = partial(_preload_renderers, record.exam, request)
    generator = PaperGenerator(record)
    return _GenerationResult(*generator.generate_papers(assignments, request.track, preload))


def _preload_renderers(exam: Exam, request: MakeRequest) -> None:
    """Load the modules and wording of the render stage, while workers generate."""
    import_module("stepkey.rendering.output")
    for format in request.formats or DEFAULT_FORMATS:
        import_format_module(format)
    for question in exam.questions:
        question.kind.get_wording(exam.lang)
