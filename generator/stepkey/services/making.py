"""Makes papers: from kinds, an exam file or a record, to files in an output directory."""

from collections.abc import Sequence
from typing import Any

from stepkey.errors import InputError, OptionName
from stepkey.exams.exam import read_options
from stepkey.exams.recorded_key import read_key_source
from stepkey.problem.givens import as_list
from stepkey.rendering.format_registry import parse_formats
from stepkey.runtime.progress import ProgressReporter, ignore_progress
from stepkey.services.make_stages.generate import generate_exam
from stepkey.services.make_stages.load import load_exam
from stepkey.services.make_stages.render import render_exam
from stepkey.services.make_stages.request import MakeRequest
from stepkey.services.make_stages.write import MakeResult, write_exam
from stepkey.services.sources import PathName, Source


def make(
    *sources: Source,
    format: str | Sequence[str] | None = None,
    out: PathName | None = None,
    avoid: PathName | Sequence[PathName] = (),
    roster: PathName | None = None,
    templates: PathName | None = None,
    redraw: int | None = None,
    split: bool = False,
    force: bool = False,
    key: str | None = None,
    track: ProgressReporter = ignore_progress,
    **options: Any,
) -> MakeResult:
    """Write worksheets, keys and solutions. The arguments are those of `stepkey make`.

    `sources` are kinds, or one exam (a file, or its table as a dict), or one record.
    """
    formats = [] if format is None else parse_formats(format)
    exam_options = read_options(options)
    if roster and "papers" in exam_options:
        raise InputError("either", one=OptionName("papers"), other=OptionName("roster"))
    request = MakeRequest(
        sources=sources,
        formats=formats,
        exam_options=exam_options,
        output_path=out,
        avoided_paths=as_list(avoid),
        roster_path=roster,
        template_path=templates,
        redraw_number=redraw,
        split=split,
        force=force,
        key_source=read_key_source(key),
        track=track,
    )
    return write_exam(render_exam(generate_exam(load_exam(request))))
