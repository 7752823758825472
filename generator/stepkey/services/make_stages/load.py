"""The load stage: reads the exam or record, and the template directory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from stepkey.errors import InputError, OptionName
from stepkey.exams.exam import Exam
from stepkey.exams.generator import PaperGenerator, list_fingerprints
from stepkey.exams.record import Record
from stepkey.exams.record_file import open_record
from stepkey.exams.recorded_key import KeySource
from stepkey.exams.wording_overrides import read_wording_overrides
from stepkey.problem.random_source import generate_seed
from stepkey.services.make_stages.request import MakeRequest
from stepkey.services.sources import PathName, get_record_path, read_exam_from_sources
from stepkey.storage.output_directory import OutputDirectory

REPRINT_OPTIONS = ("title", "lang", "page", "papers", "example")


@dataclass(frozen=True)
class LoadedExam:
    request: MakeRequest
    record: Record  # It has no papers unless the source is a record.
    source_record_path: Path | None
    source_directory: OutputDirectory | None  # The directory of `source_record_path`.
    template_directory: Path | None


def load_exam(request: MakeRequest) -> LoadedExam:
    """Return the record that `request.sources` define, with the request's options applied."""
    source_path = get_record_path(request.sources)
    # A manifest is read before its record, so that a concurrent change is detected at commit.
    source_directory = OutputDirectory.open(source_path.parent) if source_path else None
    if source_path:
        record = _load_record(source_path, request)
    elif request.redraw_number is not None:
        raise InputError("needs_record").with_location(OptionName("redraw"))
    else:
        exam = read_exam_from_sources(request.sources, request.exam_options)
        record = _create_empty_record(exam, request.avoided_paths)
    template_directory = _find_template_directory(request, source_directory, record)
    if request.template_path or record.wording is None:
        record = replace(record, wording=read_wording_overrides(template_directory, record.exam))
    return LoadedExam(request, record, source_path, source_directory, template_directory)


def _load_record(path: Path, request: MakeRequest) -> Record:
    options = dict(request.exam_options)
    if request.avoided_paths:
        options["avoid"] = request.avoided_paths
    record = _apply_reprint_options(open_record(path, request.key_source), options)
    if request.redraw_number is None:
        return record
    return PaperGenerator(record).redraw_question(request.redraw_number)


def _apply_reprint_options(record: Record, options: Mapping[str, Any]) -> Record:
    """Return `record` with `options`. Raise InputError for one not in `REPRINT_OPTIONS`."""
    for name in options:
        if name not in REPRINT_OPTIONS:
            raise InputError("fixed_by_record").with_location(OptionName(name))
    return replace(record, exam=replace(record.exam, **options))


def _create_empty_record(exam: Exam, avoided_paths: Sequence[PathName]) -> Record:
    records = (open_record(Path(path), KeySource.RECORDED) for path in avoided_paths)
    fingerprints = {fingerprint for record in records for fingerprint in list_fingerprints(record)}
    seed = generate_seed() if exam.seed is None else exam.seed
    return Record(exam, seed, avoided=sorted(fingerprints))


def _find_template_directory(
    request: MakeRequest, source_directory: OutputDirectory | None, record: Record
) -> Path | None:
    """Return the requested template directory, or else the one in the source's manifest."""
    name = str(request.template_path or (source_directory.templates if source_directory else ""))
    if not name:
        return None
    if Path(name).is_dir():
        return Path(name).resolve()
    # A record that stores its wording can be rendered to another directory without its templates.
    if not request.template_path and request.output_path and record.wording is not None:
        assert source_directory
        if Path(request.output_path).resolve() != source_directory.path.resolve():
            return None
    raise InputError("no_folder").with_location(OptionName("templates"), name)
