"""Rendered templates, compressed so that thousands fit in memory and pass between processes."""

import zlib
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from stepkey.rendering.templating import render_template
from stepkey.rendering.views.blocks import Figure

SECONDS_PER_RENDERED_ITEM = 0.001  # Approximate CPU time to render one item in one format.


class Sheet(NamedTuple):
    """The output of one template, with the figures that it references."""

    compressed_text: bytes
    figures: dict[str, Figure]  # By file name.

    @property
    def text(self) -> str:
        return zlib.decompress(self.compressed_text).decode()


def render_sheet(template: str, template_directory: Path | None = None, /, **context: Any) -> Sheet:
    """Return `template` rendered with `context`.

    The template also receives `figure_file`, which registers a figure and returns its file name: a
    content hash, formatted with the optional pattern `context["figure_name"]`.
    """
    figures: dict[str, Figure] = {}
    pattern: str = context.get("figure_name", "{}")

    def register_figure(figure: Figure) -> str:
        name = pattern.format(sha256(repr(figure).encode()).hexdigest()[:16])
        figures[name] = figure
        return name

    text = render_template(
        template, template_directory, figure_file=register_figure, figures=figures, **context
    )
    return Sheet(zlib.compress(text.encode(), zlib.Z_BEST_SPEED), figures)


def collect_figures(sheets: Iterable[Sheet]) -> dict[str, Figure]:
    """Return the figures of all `sheets` by file name."""
    return {name: figure for sheet in sheets for name, figure in sheet.figures.items()}
