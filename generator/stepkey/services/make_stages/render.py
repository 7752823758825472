"""The render stage: selects the formats, and turns the record into file contents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stepkey.rendering.format_registry import DEFAULT_FORMATS, HANDOUTS_DIRECTORY, detect_formats
from stepkey.services.make_stages.generate import GeneratedExam
from stepkey.storage.spool import Content
lazy from stepkey.rendering.output import render_files


@dataclass(frozen=True)
class RenderedExam:
    generated: GeneratedExam
    # By name. Contents are produced during iteration, as they may not all fit in memory.
    files: Iterator[tuple[str, Content]]


def render_exam(generated: GeneratedExam) -> RenderedExam:
    """Return the files of `generated` as a single-use iterator."""
    loaded, (formats, split) = generated.loaded, _select_formats(generated)
    files = render_files(
        generated.record,
        formats or DEFAULT_FORMATS,
        split,
        loaded.template_directory,
        loaded.request.track,
    )
    return RenderedExam(generated, files)


def _select_formats(generated: GeneratedExam) -> tuple[Sequence[str], bool]:
    """Return the formats to render, and whether to split them by paper.

    If the paper count changed or the last write was interrupted, the formats already in the output
    directory are included, so that none of its files lacks a paper.
    """
    request, record = generated.loaded.request, generated.record
    directory, existing_count = generated.output_directory, generated.existing_paper_count
    if existing_count is None or (
        existing_count == len(record.papers) and not directory.is_unfinished
    ):
        return request.formats, request.split
    existing_names = [
        name for name in directory.written if directory.get_file_code(name) == record.code
    ]
    formats = list(dict.fromkeys([*request.formats, *detect_formats(existing_names)]))
    return formats, request.split or any(
        name.startswith(HANDOUTS_DIRECTORY) for name in existing_names
    )
