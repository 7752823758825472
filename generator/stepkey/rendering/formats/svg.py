"""Figures as SVG."""

from stepkey.rendering.templating import render_template
from stepkey.rendering.views.blocks import Figure


def render_svg(figure: Figure) -> str:
    return render_template("svg/figure.svg", figure=figure)
