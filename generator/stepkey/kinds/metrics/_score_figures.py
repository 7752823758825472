"""Plots the ROC curve, and precision and recall against the threshold."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from sympy import Rational

from stepkey.expressions.terms import as_decimal
from stepkey.kinds.metrics._scores import ScoredCases
from stepkey.problem import Dot, Figure, Path, Plot, Precision, Text
from stepkey.problem.blocks import Inline, Label

RocPoint = tuple[Rational, Rational]

ROC_SIDE_CM = 4.5
MAX_DOTS = 30
MAX_TICKS = 6
MAX_MARKED_THRESHOLDS = 6
DEFAULT_TICKS = [Rational(n, 5) for n in range(6)]


def _build_ticks(values: Sequence[Rational]) -> list[tuple[Rational, Inline]]:
    return [(value, value) for value in values]


def build_roc_figure(curve: Sequence[RocPoint], sizes: Sequence[int]) -> Figure:
    """Return the plot of `curve`, or a blank grid if `curve` is empty.

    `sizes` is (negatives, positives). A class of 2 to MAX_TICKS cases gets one grid line per case.
    """
    x_ticks, y_ticks = (
        [Rational(index, size) for index in range(size + 1)]
        if 1 < size <= MAX_TICKS
        else DEFAULT_TICKS
        for size in sizes
    )
    plot = Plot((0, 1), (0, 1), ROC_SIDE_CM, ROC_SIDE_CM)
    plot.add_axes(
        [Text("figure.fpr"), Text("figure.tpr")],
        _build_ticks(x_ticks),
        _build_ticks(y_ticks),
        grid=True,
    )
    if not curve:
        return replace(plot.to_figure(Text("figure.grid")), blank=True)
    points = plot.to_points(curve)
    plot.add_shapes(Path([*points, plot.to_point(1, 0)], "none", shaded=True))
    plot.add_shapes(Path(plot.to_points([(0, 0), (1, 1)]), "dashed"))
    plot.add_shapes(Path(points, "bold"), *(map(Dot, points) if len(points) <= MAX_DOTS else ()))
    return plot.to_figure(Text("figure.area"))


def build_threshold_figure(givens: ScoredCases, marked: Sequence[Rational]) -> Figure:
    """Return precision and recall as step functions, with dots at the `marked` thresholds.

    Precision is undefined above the highest score, so its curve ends there.
    """
    marked = marked if len(marked) <= MAX_MARKED_THRESHOLDS else []
    thresholds = [*givens.score_groups, *marked]
    low, high = min(thresholds), max(thresholds)
    ticks = _build_ticks(DEFAULT_TICKS)
    if low < 0 or high > 1:
        margin = (high - low or Rational(1)) / 10
        ticks = [
            (end, as_decimal(end, Precision(3, is_significant=True))) for end in sorted({low, high})
        ]
        low, high = low - margin, high + margin
    else:
        low, high = DEFAULT_TICKS[0], DEFAULT_TICKS[-1]

    def scale_threshold(threshold: Rational) -> Rational:
        """Return the exact position in [0, 1]. Scores may exceed float range or precision."""
        return (threshold - low) / (high - low)

    plot = Plot((0, 1), (0, 1), 8, 3.6)
    plot.add_axes(
        [Text("threshold"), ""],
        [(scale_threshold(value), text) for value, text in ticks],
        _build_ticks(DEFAULT_TICKS),
    )
    positives = len(givens.scores_by_class[0])
    precision, recall = [], []
    edges = pairwise(map(scale_threshold, [low, *reversed(givens.score_groups), high]))
    counts = [*map(givens.count_flagged, reversed(givens.score_groups)), (0, 0)]
    for span, (tp, fp) in zip(edges, counts, strict=True):
        precision += [plot.to_point(x, tp / (tp + fp)) for x in span if tp + fp]
        recall += [plot.to_point(x, tp / positives) for x in span if positives]
    for threshold in marked:
        x, (tp, fp) = scale_threshold(threshold), givens.count_flagged(threshold)
        plot.add_shapes(Path(plot.to_points([(x, 0), (x, 1)]), "faint"))
        for denominator, hollow in ((tp + fp, True), (positives, False)):
            if denominator:
                plot.add_shapes(Dot(plot.to_point(x, tp / denominator), hollow))
    for name, step_curve, start in (
        ("recall", Path(recall, "bold"), 0.1),
        ("precision", Path(precision, "dashed"), 0.55),
    ):
        legend = plot.to_points([(start, 1.12), (start + 0.1, 1.12)])
        plot.add_shapes(
            replace(step_curve, points=legend), Label(legend[-1], Text(f"figure.{name}"), (1, 0))
        )
        if step_curve.points:
            plot.add_shapes(step_curve)
    return plot.to_figure(Text("figure.alt"))
