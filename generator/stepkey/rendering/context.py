"""The inputs that every output format needs: a record, custom templates and a logo."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stepkey.exams.record import Record
from stepkey.parsing.files import read_bytes
from stepkey.rendering.text.markup import MarkupFormat
from stepkey.rendering.views.formatters import FormatterSet, get_formatters
from stepkey.runtime.progress import ProgressReporter, ignore_progress
from stepkey.storage.spool import Content

LOGO_FILE_NAMES = ("logo.png", "logo.jpg", "logo.jpeg")

# Pairs of file name and content. Each content must be consumed before the next pair is requested.
Files = Iterator[tuple[str, Content]]


class Logo(NamedTuple):
    """The file name and content of a logo image."""

    name: str
    data: bytes

    @property
    def address(self) -> str:
        """The image as a data URL."""
        subtype = "png" if self.name.endswith("png") else "jpeg"
        return f"data:image/{subtype};base64,{b64encode(self.data).decode()}"


@dataclass(frozen=True)
class RenderContext:
    """A record to render, with the optional directory of custom `templates`."""

    record: Record
    templates: Path | None = None
    report_progress: ProgressReporter = ignore_progress

    @cached_property
    def logo(self) -> Logo | None:
        """The first of `LOGO_FILE_NAMES` that exists in `templates`, or None."""
        paths = (self.templates / name for name in LOGO_FILE_NAMES if self.templates)
        return next((Logo(path.name, read_bytes(path)) for path in paths if path.is_file()), None)

    def trim_for_worker(self) -> RenderContext:
        """Return a picklable copy with only the first paper and no progress reporter."""
        return RenderContext(replace(self.record, papers=self.record.papers[:1]), self.templates)

    def get_formatters(self, markup: MarkupFormat) -> FormatterSet:
        """Return the formatters for `markup`, with the record's language and wording."""
        return get_formatters(self.record.exam.lang, markup, self.record.wording)
