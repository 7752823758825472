"""Samples results for three classes of unequal size, with numbers suited to mental arithmetic."""

from itertools import permutations, product
from math import lcm
from typing import Any

from sympy import Rational

from stepkey.kinds.metrics._classes import ERROR_CELLS, UNKNOWN, ClassResults
from stepkey.problem import RandomSource

# Each setting's classes, from the most common to the rarest.
SETTINGS = {
    "news": ["politics", "sport", "science"],
    "tickets": ["delivery", "billing", "returns"],
    "photos": ["dog", "cat", "rabbit"],
    "reviews": ["positive", "negative", "neutral"],
}
MULTILABEL_SETTINGS = ("news", "tickets", "photos")  # A case may have any number of classes.
SIZES = list(product((50, 60, 70, 75, 80, 90, 100), (20, 25, 30, 40), (10, 15, 20)))
# Round row and column totals with equal sums and slightly different distributions.
MARGINS = [
    (rows, columns)
    for rows, columns in permutations(SIZES, 2)
    if sum(rows) == sum(columns) and abs(rows[0] - columns[0]) <= 10
]
MAX_F1_DENOMINATOR = 1500  # Applies when the macro-F1 is asked for.
MULTILABEL_SIZES = ((100, 120, 150, 200), (40, 50, 60, 80), (10, 20, 25, 30))
PERCENTS = ((75, 80, 90, 95, 96), (50, 60, 70, 75, 80), (20, 25, 30, 40, 50, 60))
# For each class: (TP, predicted count, class size) for which both rates are round.
ROUND_COUNTS = [
    [
        (size * recall // 100, size * recall // precision, size)
        for size in sizes
        for precision in percents
        for recall in percents
        if precision != recall and size * recall % 100 == size * recall % precision == 0
    ]
    for sizes, percents in zip(MULTILABEL_SIZES, PERCENTS, strict=True)
]


def has_simple_f1(tp: list[int], fp: list[int], fn: list[int]) -> bool:
    """Return whether the common denominator of the macro-F1 is at most MAX_F1_DENOMINATOR."""
    scores = (
        Rational(2 * a, 2 * a + b + class_name) for a, b, class_name in zip(tp, fp, fn, strict=True)
    )
    return len(tp) * lcm(*(score.q for score in scores)) <= MAX_F1_DENOMINATOR


def sample_matrix(for_f1: bool, rng: RandomSource, setting: str) -> ClassResults:
    """Return a matrix with round row and column totals, whose rarest class tends to score worst."""
    sizes, predicted_sizes = rng.pick(MARGINS)
    tp = [
        min(pair) * rng.between(*percents) // 100
        for *pair, percents in zip(
            sizes, predicted_sizes, ((85, 97), (60, 90), (30, 70)), strict=True
        )
    ]
    fn, fp = (
        [n - correct for n, correct in zip(side, tp, strict=True)]
        for side in (sizes, predicted_sizes)
    )
    # `ab` counts class a predicted as b. With the totals, it determines the other five cells.
    ab = rng.between(0, min(fn[0], fp[1]))
    ac, cb = fn[0] - ab, fp[1] - ab
    ca, bc = fn[2] - cb, fp[2] - ac
    ba = fp[0] - ca
    rng.require(min(ca, bc, ba) >= 0 and tp[2] > 1)
    rng.require(not for_f1 or has_simple_f1(tp, fp, fn))
    matrix = [[tp[0], ab, ac], [ba, tp[1], bc], [ca, cb, tp[2]]]
    rows = rng.shared().pick(["actual", "actual", "predicted"])
    return ClassResults(matrix=matrix, rows=rows, classes=SETTINGS[setting])


def sample_labels(rng: RandomSource, setting: str) -> ClassResults:
    """Return actual and predicted labels with one or two errors per class."""
    classes = SETTINGS[setting]
    sizes = rng.pick([(6, 4, 2), (7, 3, 2), (6, 3, 3), (7, 4, 3), (8, 4, 2), (6, 5, 3)])
    pairs = []
    for name, size in zip(classes, sizes, strict=True):
        others = [other for other in classes if other != name]
        error_count = rng.between(1, min(2, size - 1))
        pairs += [
            (name, rng.pick(others) if index < error_count else name) for index in range(size)
        ]
    actual, predicted = map(list, zip(*rng.shuffled(pairs), strict=True))
    return ClassResults(actual=actual, predicted=predicted, classes=classes)


def sample_round_counts(rng: RandomSource) -> dict[str, Any]:
    """Return `tp`, `fp` and `fn` by class, such that precision and recall are round."""
    rows = [rng.pick(options) for options in ROUND_COUNTS]
    return {
        "tp": [tp for tp, _, _ in rows],
        "fp": [predicted_count - tp for tp, predicted_count, _ in rows],
        "fn": [size - tp for tp, _, size in rows],
    }


def compute_rates(counts: dict[str, Any], rate: str) -> list[Rational]:
    """Return `rate` ("precision" or "recall") for each class."""
    pairs = zip(counts["tp"], counts[ERROR_CELLS[rate]], strict=True)
    return [Rational(tp, tp + errors) for tp, errors in pairs]


def sample_counts(rng: RandomSource, setting: str) -> ClassResults:
    counts = sample_round_counts(rng)
    rng.require(has_simple_f1(**counts))
    return ClassResults(**counts, classes=SETTINGS[setting])


def sample_rates(rng: RandomSource, setting: str) -> ClassResults:
    counts = sample_round_counts(rng)
    rng.require(has_simple_f1(**counts))
    return ClassResults(
        precision=compute_rates(counts, "precision"),
        recall=compute_rates(counts, "recall"),
        support=[tp + fn for tp, fn in zip(counts["tp"], counts["fn"], strict=True)],
        classes=SETTINGS[setting],
    )


def sample_missing_count(rng: RandomSource, setting: str) -> ClassResults:
    """Return counts with one unknown, and the macro average that determines it."""
    shared_rng, givens = rng.shared(), sample_round_counts(rng)
    rate = shared_rng.pick(list(ERROR_CELLS))
    givens[f"macro_{rate}"] = macro = Rational(sum(compute_rates(givens, rate)), len(ROUND_COUNTS))
    rng.require((100 * macro).is_Integer)
    givens[ERROR_CELLS[rate]][shared_rng.between(0, len(ROUND_COUNTS) - 1)] = UNKNOWN
    return ClassResults(**givens, classes=SETTINGS[setting])
