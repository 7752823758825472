"""The write stage: commits the rendered files to the output directory."""

from dataclasses import dataclass
from pathlib import Path

from stepkey.errors import InputError
from stepkey.exams.generator import Shortage
from stepkey.exams.record import Record
from stepkey.rendering.format_registry import ANSWER_SHEET_FILE
from stepkey.services.make_stages.render import RenderedExam


@dataclass(frozen=True)
class MakeResult:
    folder: Path
    record: Record
    files: list[Path]
    left_alone: list[Path]  # Files that were not overwritten, as the user has edited them.
    shortages: list[Shortage]
    seed_is_fresh: bool
    notices: list[InputError]  # About the roster, such as its skipped rows.


def write_exam(rendered: RenderedExam) -> MakeResult:
    """Write all of `rendered.files` or none, and return what was written."""
    generated = rendered.generated
    loaded, record, directory = generated.loaded, generated.record, generated.output_directory
    directory.templates = str(loaded.template_directory or "")
    is_written = directory.write(
        rendered.files, record.code, loaded.request.force, protected=[ANSWER_SHEET_FILE]
    )
    return MakeResult(
        folder=directory.path,
        record=record,
        files=[path for path in is_written if is_written[path]],
        left_alone=[path for path in is_written if not is_written[path]],
        shortages=generated.shortages,
        seed_is_fresh=not loaded.source_record_path and record.exam.seed is None,
        notices=generated.roster_notices,
    )
