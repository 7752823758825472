"""The givens of the threshold kind, with their validation and samplers."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, compress

from sympy import Expr, Rational

from stepkey.kinds.metrics._scores import (
    ScoredCases,
    build_case_givens,
    sample_labels,
    sample_scores,
)
from stepkey.problem import (
    InputError,
    Many,
    RandomSource,
    Real,
    Share,
)
from stepkey.problem.random_source import SampleRejected

MAX_THRESHOLDS = 200
MAX_LABEL_DRAWS = 2_000


class Thresholds(ScoredCases):
    """Scored cases, with optional candidate thresholds and a minimum recall or precision."""

    thresholds: Many[Real] | None = None
    min_recall: Share | None = None
    min_precision: Share | None = None

    @cached_property
    def candidates(self) -> list[Rational]:
        return list(dict.fromkeys(self.thresholds or self.score_groups))

    @property
    def target(self) -> tuple[str, Expr] | None:
        if self.min_recall is not None:
            return "recall", self.min_recall
        return None if self.min_precision is None else ("precision", self.min_precision)

    @property
    def evaluates_all_candidates(self) -> bool:
        """Whether all rates are computed for every candidate, not only the target rate."""
        return bool(self.thresholds) or not self.target

    def check(self) -> None:
        super().check()
        self.require_rational("thresholds")
        self.either("min_recall", "min_precision")
        if self.evaluates_all_candidates and len(self.candidates) > MAX_THRESHOLDS:
            raise InputError("too_many_thresholds", most=MAX_THRESHOLDS, count=len(self.candidates))


def sample_listed_thresholds(count: int, shuffled: bool, rng: RandomSource, _: str) -> Thresholds:
    """Return `count` thresholds that flag different cases, one of which equals a score."""
    shared_rng = rng.shared()
    ranges = [(20, 35), (45, 55), (65, 80)] if count == 3 else [(25, 45), (55, 75)]
    thresholds = [shared_rng.between(*span, 5) for span in ranges]
    labels = sample_labels(rng, *((5, 5) if shuffled else (7, 5)))
    scores = sample_scores(rng, len(labels))
    exact_threshold = rng.pick(thresholds)
    scores[min(range(len(scores)), key=lambda index: abs(scores[index] - exact_threshold))] = (
        exact_threshold
    )
    flagged = [sum(score >= threshold for score in scores) for threshold in thresholds]
    tp_counts = [labels[:n].count("1") for n in flagged]
    rng.require(tp_counts[0] > tp_counts[-1] > 1 and len(set(flagged)) == count)
    cases = build_case_givens(labels, scores, rng if shuffled else None)
    return Thresholds(**cases, thresholds=[Rational(threshold, 100) for threshold in thresholds])


def sample_matching_labels(
    rng: RandomSource, positives: int, negatives: int, is_acceptable: Callable[[list[str]], bool]
) -> list[str]:
    """Return labels by descending score that satisfy `is_acceptable`.

    Retries locally to keep the caller's samples. Raises SampleRejected after MAX_LABEL_DRAWS.
    """
    for _ in range(MAX_LABEL_DRAWS):
        with suppress(SampleRejected):
            if is_acceptable(labels := sample_labels(rng, positives, negatives)):
                return labels
    raise SampleRejected


def sample_recall_target(rng: RandomSource, _: str) -> Thresholds:
    """Return a recall target that costs 2 to 5 false positives, uniformly distributed."""
    percent, fp_count = rng.shared().pick([70, 75, 80]), rng.between(2, 5)
    tp_count = math.ceil(5 * percent / 100)

    def is_acceptable(labels: list[str]) -> bool:
        cumulative_tp = list(accumulate(map(int, labels)))
        return cumulative_tp.index(tp_count) + 1 == tp_count + fp_count

    labels = sample_matching_labels(rng, 5, 7, is_acceptable)
    cases = build_case_givens(labels, sample_scores(rng, len(labels)), rng)
    return Thresholds(**cases, min_recall=Rational(percent, 100))


def sample_precision_target(rng: RandomSource, _: str) -> Thresholds:
    """Return a target that precision drops below and then regains, at one of four recalls.

    The four recalls are equally likely.
    """
    percent = rng.shared().pick([70, 75])
    tp_count = rng.pick([3, 4, 5, 7])  # With 6, the precision would equal the recall.

    def is_acceptable(labels: list[str]) -> bool:
        cumulative_tp = list(accumulate(map(int, labels)))
        meets_target = [
            100 * tp >= percent * flagged for flagged, tp in enumerate(cumulative_tp, 1)
        ]
        recovered = list(compress(cumulative_tp, meets_target))[meets_target.index(False) :]
        return recovered[-1:] == [tp_count]

    labels = sample_matching_labels(rng, 8, 6, is_acceptable)
    cases = build_case_givens(labels, sample_scores(rng, len(labels)), rng)
    return Thresholds(**cases, min_precision=Rational(percent, 100))
