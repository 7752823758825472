"""Plot of one feature's normal densities, with one curve per class."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from statistics import NormalDist
from typing import Final

from sympy import Expr, Integer

from stepkey.document.sketches import estimate_text_width
from stepkey.problem import Dot, Figure, Path, Plot, Text
from stepkey.problem.blocks import Inline, Label

LINE_STYLES: Final = ("bold", "dashed", "plain", "faint")  # Distinguishable in monochrome.
CURVE_HALF_WIDTH = 3.2  # In standard deviations, where a curve meets the axis.
MAX_AXIS_RANGE = 10**6  # A tick with more digits would overlap its neighbours.
MAX_LABEL_LENGTH = 20
CHARACTER_WIDTH = 0.18  # In cm.


def plot_density_curves(
    parameters: Mapping[str, tuple[Expr, Expr]], x: Expr, name: Inline
) -> Iterator[Figure]:
    """Yield a figure of each class's density, with a vertical line at `x`.

    `parameters` maps each class to its mean and variance, and `name` labels the x axis. Nothing is
    yielded if there are more classes than line styles or the values exceed the axis limits.
    """
    magnitudes = [float(abs(value)) for pair in parameters.values() for value in (x, *pair)]
    min_variance = min(float(variance) for _, variance in parameters.values())
    if (
        len(parameters) > len(LINE_STYLES)
        or max(magnitudes) > MAX_AXIS_RANGE**2
        or min_variance < 1 / MAX_AXIS_RANGE
    ):
        return
    distributions = {
        label: NormalDist(float(mean), math.sqrt(variance))
        for label, (mean, variance) in parameters.items()
    }
    spans = {
        label: (
            normal.mean - CURVE_HALF_WIDTH * normal.stdev,
            normal.mean + CURVE_HALF_WIDTH * normal.stdev,
        )
        for label, normal in distributions.items()
    }
    x_values = [float(x), *(end for span in spans.values() for end in span)]
    margin = (max(x_values) - min(x_values)) / 30
    x_range = min(x_values) - margin, max(x_values) + margin
    y_range = (
        0,
        1.1 * max(distribution.pdf(distribution.mean) for distribution in distributions.values()),
    )
    plot = Plot(x_range, y_range, width=8, height=3.4)
    plot.add_axes(
        [name, Text("density")],
        _compute_ticks(*x_range, 7 if max(magnitudes) < 10**5 else 3),
        _compute_ticks(*y_range, 5),
    )
    plot.add_shapes(Path(plot.to_points([(x, 0), (x, y_range[1])])))
    right, top = plot.to_point(x_range[1], y_range[1])
    for row, (label, distribution) in enumerate(distributions.items()):
        plot.add_shapes(
            Path(plot.sample_curve(distribution.pdf, spans[label]), LINE_STYLES[row]),
            Dot(plot.to_point(x, distribution.pdf(float(x)))),
        )
        legend_y = top - 0.2 - 0.5 * row
        plot.add_shapes(Path([(right + 0.3, legend_y), (right + 1, legend_y)], LINE_STYLES[row]))
        plot.add_shapes(Label((right + 1, legend_y), _truncate_label(label), (1, 0)))
    figure = plot.to_figure(Text("curves_alt", name=name, classes=list(distributions), at=x))
    legend_width = 0.6 + CHARACTER_WIDTH * max(
        estimate_text_width(label[: MAX_LABEL_LENGTH + 1]) for label in distributions
    )
    yield replace(figure, width=figure.width + legend_width)


def _truncate_label(label: str) -> str:
    return f"{label[:MAX_LABEL_LENGTH]}…" if len(label) > MAX_LABEL_LENGTH else label


def _compute_ticks(low: float, high: float, max_intervals: int) -> list[tuple[Expr, Expr]]:
    """Return ticks from `low` to `high`, spaced by 1, 2 or 5 times a power of ten."""
    unit = Integer(10) ** math.floor(math.log10((high - low) / max_intervals))
    spacing = next(n * unit for n in (1, 2, 5, 10) if float(n * unit) * max_intervals >= high - low)
    multiples = range(math.ceil(low / float(spacing)), math.floor(high / float(spacing)) + 1)
    return [(n * spacing, n * spacing) for n in multiples]
