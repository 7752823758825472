"""Renders a record to all of its output files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from stepkey.exams.record import Record
from stepkey.exams.record_file import serialize_record
from stepkey.rendering.context import Files, RenderContext
from stepkey.rendering.documents import Document
from stepkey.rendering.format_registry import (
    ANSWER_SHEET_FILE,
    EXPORT_FORMATS,
    HANDOUTS_DIRECTORY,
    KEYS_DIRECTORY,
    RECORD_FILE,
    import_format_module,
)
from stepkey.rendering.reports.workbooks import build_answer_sheet
from stepkey.runtime.progress import ProgressReporter
from stepkey.storage.file_names import to_safe_names

TYPST_FORMATS = ("pdf", "docx", "canvas")  # Their files, or the figures in them, are typeset.


def render_files(
    record: Record,
    formats: Sequence[str],
    split: bool,
    templates: Path | None,
    report_progress: ProgressReporter,
) -> Files:
    """Yield the record file, the answer sheet and the files of each of `formats`.

    If `split` is true, each paper also gets its own documents. `templates` is the directory of
    custom templates.
    """
    yield RECORD_FILE, serialize_record(record).encode()
    yield ANSWER_SHEET_FILE, build_answer_sheet(record)
    context = RenderContext(record, templates, report_progress)
    pending_files: dict[str, Files] = {}
    for index, format_name in enumerate(formats):
        if format_name in TYPST_FORMATS and not pending_files:
            # Typst's native threads never exit and rule out fork, so the remaining sheets are
            # rendered first. Word is last, as it typesets any logo before its sheets.
            remaining = sorted(formats[index:], key=lambda name: name == "docx")
            pending_files = {name: _render_sheets(context, name, split) for name in remaining}
        yield from pending_files.pop(format_name, None) or _render_sheets(
            context, format_name, split
        )


def _render_sheets(context: RenderContext, format_name: str, split: bool) -> Files:
    """Render the sheets now, and return an iterator that assembles the format's files."""
    module = import_format_module(format_name)
    if format_name in EXPORT_FORMATS:
        files: Files = module.render_export(context)
    else:
        documents = module.build_documents(context)
        files = module.render_files(
            [*documents, *_split_by_paper(documents)] if split else documents
        )
    return files


def _split_by_paper(documents: list[Document]) -> Iterator[Document]:
    """Yield single-paper documents, with worksheets and answers in separate directories."""
    papers = documents[0].context.record.papers
    for index, directory in enumerate(
        to_safe_names(f"{paper.id} {paper.name}" for paper in papers)
    ):
        for document in documents:
            parent = HANDOUTS_DIRECTORY if document.name == "worksheet" else KEYS_DIRECTORY
            yield document.slice_papers(index, 1, f"{parent}{directory}/")
