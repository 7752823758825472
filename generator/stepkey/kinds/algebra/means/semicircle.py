"""The three means of two values, as lengths in a semicircle."""

import math

from sympy import Expr

from stepkey.expressions.values import approximate_rational
from stepkey.problem import Dot, Figure, Path, Text
from stepkey.problem.blocks import Label, Point

RADIUS, MARGIN, RIGHT_ANGLE_SIZE = 3.2, 0.7, 0.16  # In centimetres.
ARC_SEGMENTS = 60
# The distances of P from the centre, in radii, at which lines and labels do not overlap.
MIN_OFFSET, MAX_OFFSET = 0.04, 0.93


def compute_offset(first: Expr, second: Expr) -> float:
    """Return the distance, in radii, from the centre to the point P that splits the diameter."""
    first, second = approximate_rational(first), approximate_rational(second)
    return float(abs(first - second) / (first + second))


def can_draw(first: Expr, second: Expr) -> bool:
    return MIN_OFFSET <= compute_offset(first, second) <= MAX_OFFSET


def draw_semicircle(first: Expr, second: Expr) -> Figure:
    """Return the figure in which OC, PC and HC are the arithmetic, geometric and harmonic mean."""

    def to_point(x: float, y: float) -> Point:
        return MARGIN + RADIUS * (1 + x), MARGIN + RADIUS * y

    def draw_right_angle(corner: Point, x: float, y: float) -> Path:
        """Return the marker between direction (x, y) and that direction rotated 90° left."""
        offsets = [(x, y), (x - y, y + x), (-y, x)]
        return Path(
            [
                (corner[0] + RIGHT_ANGLE_SIZE * dx, corner[1] + RIGHT_ANGLE_SIZE * dy)
                for dx, dy in offsets
            ]
        )

    cos = compute_offset(first, second)
    sin = math.sqrt(1 - cos**2)
    a = to_point(-1, 0)
    b = to_point(1, 0)
    o = to_point(0, 0)
    p = to_point(cos, 0)
    c = to_point(cos, sin)
    h = to_point(cos**3, cos**2 * sin)
    angles = (math.pi * segment / ARC_SEGMENTS for segment in range(ARC_SEGMENTS + 1))
    labelled_points = [
        (a, (-1, 0)),
        (b, (1, 0)),
        (o, (-1, -1)),
        (p, (0, -1)),
        (c, (1, 1)),
        (h, (-1, 1)),
    ]
    shapes = [
        Path([*(to_point(math.cos(angle), math.sin(angle)) for angle in angles), b]),
        *(Path([o, h]), Path([h, c], "bold"), Path([p, c]), Path([p, h], "dashed")),
        *(draw_right_angle(p, 1, 0), draw_right_angle(h, sin, -cos)),
    ]
    dots = [Dot(point) for point, _ in labelled_points]
    labels = [
        Label(point, name, side)
        for name, (point, side) in zip("ABOPCH", labelled_points, strict=True)
    ]
    size = 2 * (RADIUS + MARGIN), RADIUS + 2 * MARGIN
    return Figure(Text("semicircle"), *size, [*shapes, *dots, *labels])
