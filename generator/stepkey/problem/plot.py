"""Builds figures that plot data. Coordinates are floats, because no answer depends on them."""

from collections.abc import Callable, Iterable, Sequence
from typing import SupportsFloat

from stepkey.problem.blocks import Dot, Figure, Inline, Label, Path, Point, Shape, Text

Range = tuple[SupportsFloat, SupportsFloat]
Ticks = Iterable[tuple[SupportsFloat, Inline]]

# In centimetres. The margins surround the axes and contain their labels.
LEFT_MARGIN, BOTTOM_MARGIN, RIGHT_MARGIN, TOP_MARGIN = 1.5, 1.1, 1.0, 0.7
TICK_LENGTH = 0.08
CURVE_SEGMENT_COUNT = 60


class Plot:
    """Collects shapes and maps data to figure coordinates.

    `x` and `y` are the data ranges. `width` and `height` measure the area inside the axes, in
    centimetres.
    """

    def __init__(self, x: Range, y: Range, width: float = 7, height: float = 4.5) -> None:
        self.x, self.y = (float(x[0]), float(x[1])), (float(y[0]), float(y[1]))
        self.width, self.height = width, height
        self.shapes: list[Shape] = []

    def to_point(self, x: SupportsFloat, y: SupportsFloat) -> Point:
        """Return the figure coordinates of the data point (`x`, `y`)."""
        x_fraction = (float(x) - self.x[0]) / (self.x[1] - self.x[0])
        y_fraction = (float(y) - self.y[0]) / (self.y[1] - self.y[0])
        return LEFT_MARGIN + x_fraction * self.width, BOTTOM_MARGIN + y_fraction * self.height

    def to_points(self, points: Iterable[tuple[SupportsFloat, SupportsFloat]]) -> list[Point]:
        return [self.to_point(x, y) for x, y in points]

    def sample_curve(
        self, function: Callable[[float], float], span: Range | None = None
    ) -> list[Point]:
        """Return points of `function` over `span`, omitting those outside the y range."""
        start, end = map(float, span or self.x)
        xs = [
            start + (end - start) * i / CURVE_SEGMENT_COUNT for i in range(CURVE_SEGMENT_COUNT + 1)
        ]
        return [self.to_point(x, y) for x in xs if self.y[0] <= (y := function(x)) <= self.y[1]]

    def add_shapes(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def add_axes(self, names: Sequence[Inline], x: Ticks, y: Ticks, grid: bool = False) -> None:
        """Add both axes, titled `names`. The ticks `x` and `y` are (value, label) pairs."""
        left, bottom = LEFT_MARGIN, BOTTOM_MARGIN
        right, top = left + self.width, bottom + self.height
        for value, label in x:
            tick_x = self.to_point(value, self.y[0])[0]
            self.add_shapes(
                Path([(tick_x, bottom), (tick_x, top)], "faint" if grid else "none"),
                Path([(tick_x, bottom), (tick_x, bottom - TICK_LENGTH)]),
                Label((tick_x, bottom - TICK_LENGTH), label, (0, -1)),
            )
        for value, label in y:
            tick_y = self.to_point(self.x[0], value)[1]
            self.add_shapes(
                Path([(left, tick_y), (right, tick_y)], "faint" if grid else "none"),
                Path([(left, tick_y), (left - TICK_LENGTH, tick_y)]),
                Label((left - TICK_LENGTH, tick_y), label, (-1, 0)),
            )
        self.add_shapes(
            Path([(left, top), (left, bottom), (right, bottom)]),
            Label((left + self.width / 2, 0), names[0], (0, 1)),
            Label((left - 0.5, top + 0.15), names[1], (1, 1)),
        )

    def to_figure(self, alt: Text) -> Figure:
        """Return the visible shapes as a figure with the alternative text `alt`."""
        shapes = sorted(filter(_is_visible, self.shapes), key=_get_z_order)
        width = LEFT_MARGIN + self.width + RIGHT_MARGIN
        height = BOTTOM_MARGIN + self.height + TOP_MARGIN
        return Figure(alt, width, height, shapes)


def _is_visible(shape: Shape) -> bool:
    return not isinstance(shape, Path) or shape.shaded or shape.line != "none"


def _get_z_order(shape: Shape) -> int:
    """Return 0 for a shaded area, 1 for a line, and 2 for a dot or a label."""
    if isinstance(shape, Dot | Label):
        return 2
    return 0 if shape.shaded else 1
