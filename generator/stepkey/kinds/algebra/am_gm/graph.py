"""The graph of a univariate task and its optimum. Floats are used only for plotting."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from sympy import Expr, lambdify

from stepkey.kinds.algebra.am_gm.domain import merge_intervals, partition_domain
from stepkey.kinds.algebra.am_gm.plan import format_point, get_goal_wording, join_alternatives
from stepkey.kinds.algebra.am_gm.task import Point, Task
from stepkey.problem import Block, Dot, Path, Plot, Text, as_term

SAMPLE_COUNT = 120
WIDTH, HEIGHT = 6.5, 3.2
MARGIN_RATIO = 0.45  # The y margin beyond the optimum, relative to the extent on the curve's side.
MIN_TICK_SPACING = 1.6  # Centimetres.


def render_graph(task: Task, value: Expr, points: Sequence[Point]) -> Iterator[Block]:
    """Yield the figure, dashed outside the domain, or nothing if the curve is flat."""
    x, optimum = task.x, float(value)
    locations = [point[x] for point in points]
    intervals = [
        (float(interval.low), float(interval.high))
        for interval in merge_intervals(partition_domain(task))
    ]
    left, right = _get_x_range(intervals, float(locations[0]), float(locations[-1]))
    x_values = {
        left + (right - left) * x_value / SAMPLE_COUNT for x_value in range(SAMPLE_COUNT + 1)
    }
    x_values |= {end for interval in intervals for end in interval if left <= end <= right}
    function = lambdify(x, task.expression, "math", docstring_limit=0)
    curve = [
        (x_value, _evaluate_or_nan(function, x_value))
        for x_value in sorted(x_values | set(map(float, locations)))
    ]

    def is_inside(x_value: float) -> bool:
        return any(low <= x_value <= high for low, high in intervals)

    deviations = sorted(
        abs(y - optimum) for x_value, y in curve if is_inside(x_value) and math.isfinite(y)
    )
    y_extent = task.goal * 1.3 * deviations[len(deviations) * 4 // 5] if deviations else 0
    if abs(y_extent) < 1e-9 * abs(optimum) or not y_extent:
        return
    low, high = sorted((optimum - MARGIN_RATIO * y_extent, optimum + y_extent))
    plot = Plot((left, right), (low, high), WIDTH, HEIGHT)
    is_dashed = False
    for is_visible, run in groupby(curve, key=lambda point: low <= point[1] <= high):
        for inside, part in groupby(
            run if is_visible else [], key=lambda point: is_inside(point[0])
        ):
            if len(polyline := plot.to_points(part)) > 1:
                plot.add_shapes(Path(polyline, "bold" if inside else "dashed"))
                is_dashed |= not inside
    ticks: list[Expr] = []
    for location in locations:
        plot.add_shapes(
            Path(plot.to_points([(left, optimum), (location, optimum), (location, low)]), "faint")
        )
        plot.add_shapes(Dot(plot.to_point(location, optimum)))
        if (
            not ticks
            or plot.to_point(location, low)[0] - plot.to_point(ticks[-1], low)[0] > MIN_TICK_SPACING
        ):
            ticks.append(location)
    label = as_term(value)
    plot.add_axes(
        [as_term(x), ""], [(location, as_term(location)) for location in ticks], [(optimum, label)]
    )
    point_text = join_alternatives(map(format_point, points))
    alt = Text(
        "figure.alt", expression=task.term, value=label, point=point_text, **get_goal_wording(task)
    )
    yield plot.to_figure(alt)
    if is_dashed:
        yield Text("figure.outside")


def _get_x_range(
    intervals: list[tuple[float, float]], first: float, last: float
) -> tuple[float, float]:
    """Return the x range around the optima `first` to `last`.

    The range is clipped to the domain, except for a margin beyond an optimum at an endpoint.
    """
    low = next(low for low, high in intervals if first <= high)
    high = next(high for _, high in intervals if last <= high)
    distances = [
        distance
        for distance in (first - low, high - last, (last - first) / 5)
        if 0 < distance < math.inf
    ]
    scale = min(distances, default=abs(first) or 1)
    left = first - 0.8 * scale if low == first else max(low, first - 3 * scale)
    right = last + 0.8 * scale if high == last else min(high, last + 3 * scale)
    return left, right


def _evaluate_or_nan(function: Callable[[float], float], x_value: float) -> float:
    """Return `function(x_value)`, or NaN where it has no real value."""
    try:
        return float(function(x_value))
    except ArithmeticError, TypeError, ValueError:  # TypeError is for a complex value.
        return math.nan
