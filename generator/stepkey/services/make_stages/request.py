"""The validated arguments of `make`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from stepkey.exams.recorded_key import KeySource
from stepkey.runtime.progress import ProgressReporter
from stepkey.services.sources import PathName, Source


@dataclass(frozen=True, kw_only=True)
class MakeRequest:
    sources: tuple[Source, ...]
    formats: Sequence[str]  # Empty if none was requested.
    exam_options: Mapping[str, Any]
    output_path: PathName | None
    avoided_paths: Sequence[PathName]
    roster_path: PathName | None
    template_path: PathName | None
    redraw_number: int | None
    split: bool
    force: bool
    key_source: KeySource | None
    track: ProgressReporter
