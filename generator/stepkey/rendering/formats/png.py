"""Figures as PNG, for formats that take no SVG."""

from collections.abc import Mapping
from dataclasses import replace

from stepkey.rendering.formats.typesetting import compile_typst, create_typst_pool
from stepkey.rendering.templating import render_template
from stepkey.rendering.text.markup import TYPST
from stepkey.rendering.views.blocks import Figure


def render_pngs(figures: Mapping[str, Figure]) -> dict[str, bytes]:
    """Return the PNG image of each of `figures`, under the same key."""
    with create_typst_pool() as pool:
        return dict(zip(figures, pool.map(render_png, figures.values()), strict=True))


def render_png(figure: Figure) -> bytes:
    """Return `figure`, whose labels must be plain text, as a PNG image."""
    labels = [(position, TYPST.escape(text), side) for position, text, side in figure.labels]
    return compile_typst(
        render_template("typ/figure.typ", figure=replace(figure, labels=labels), lang="en"),
        to="png",
    )
