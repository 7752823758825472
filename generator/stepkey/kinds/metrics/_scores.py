"""Givens and samplers for cases that have a classifier score and a true label."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from sympy import Expr, Rational

from stepkey.expressions.rounding import format_decimal, get_exact_decimal_places
from stepkey.expressions.terms import Num, as_given
from stepkey.kinds.metrics._labels import (
    check_binary_labels,
    describe_negative_labels,
    resolve_positive_label,
)
from stepkey.kinds.metrics._tables import MAX_TABLE_ROWS, build_numbered_table
from stepkey.problem import (
    Block,
    ClassLabel,
    ClassNames,
    Givens,
    InputError,
    Many,
    RandomSource,
    Real,
    Table,
    Term,
    Text,
)

SETTINGS = ("fraud", "spam", "screening", "factory")
MAX_PADDED_DECIMAL_PLACES = 4
MAX_CACHED_THRESHOLDS = 65_536  # Per ScoredCases instance.


class ScoredCases(Givens):
    """The score and the true label of each case."""

    labels: Many[ClassLabel] | None = None
    scores: Many[Real] | None = None
    positive: ClassLabel | None = None
    classes: ClassNames | None = None

    def check(self) -> None:
        self.same_length("labels", "scores")
        self.require_rational("scores")
        check_binary_labels(self.positive_label, self.classes, self.labels or ())

    def require_rational(self, name: str) -> None:
        """Raise InputError if the field `name` contains an irrational value."""
        for value in getattr(self, name) or ():
            if not value.is_Rational:
                raise InputError("not_rational", value=value).with_location(name)

    @cached_property
    def positive_label(self) -> str:
        return resolve_positive_label(self.labels or (), self.positive)

    @cached_property
    def ranked(self) -> list[tuple[Rational, str]]:
        """Scores with their labels, highest first. Tied cases keep the order given."""
        cases = zip(self.scores or (), self.labels or (), strict=True)
        return sorted(cases, key=itemgetter(0), reverse=True)

    @cached_property
    def score_groups(self) -> dict[Rational, list[bool]]:
        """For each distinct score, highest first: whether each of its cases is positive."""
        return {
            score: [label == self.positive_label for _, label in cases]
            for score, cases in groupby(self.ranked, key=itemgetter(0))
        }

    @cached_property
    def scores_by_class(self) -> tuple[list[Rational], list[Rational]]:
        """The positives' scores and the negatives', lowest first."""
        ascending = self.ranked[::-1]
        return (
            [score for score, label in ascending if label == self.positive_label],
            [score for score, label in ascending if label != self.positive_label],
        )

    @cached_property
    def count_flagged(self) -> Callable[..., tuple[int, int]]:
        """A function that returns (TP, FP) at a threshold, cached because replays repeat calls."""

        @lru_cache(maxsize=MAX_CACHED_THRESHOLDS)
        def count_cases(threshold: Expr, strictly: bool = False) -> tuple[int, int]:
            bisect = bisect_right if strictly else bisect_left
            tp, fp = (len(scores) - bisect(scores, threshold) for scores in self.scores_by_class)
            return tp, fp

        return count_cases

    @cached_property
    def _decimal_places(self) -> int | None:
        """The decimal places that represent every score exactly, or None if above the limit."""
        decimal_places = [
            get_exact_decimal_places(score, MAX_PADDED_DECIMAL_PLACES)
            for score in self.score_groups
        ]
        if None in decimal_places:
            return None
        return max((count for count in decimal_places if count is not None), default=0)

    def format_score(self, score: Rational) -> Term:
        """Return `score` padded to the common decimal places, so that 0.80 aligns with 0.75."""
        if self._decimal_places and score in self.score_groups:
            return Num(score, format_decimal(score, self._decimal_places))
        return as_given(score)

    def build_statement(self) -> Iterator[Block]:
        labels = self.labels or []
        yield Text("pose.scores", n=len(labels), label=self.positive_label)
        yield from describe_negative_labels(self.positive_label, labels)
        yield self._build_table(zip(self.scores or (), labels, strict=True), "number")

    def build_ranking_tables(self) -> list[Table]:
        """Return the cases by descending score, or [] if already sorted or above MAX_TABLE_ROWS."""
        is_ranked = [score for score, _ in self.ranked] == self.scores
        if is_ranked or len(self.ranked) > MAX_TABLE_ROWS:
            return []
        return [self._build_table(self.ranked, "rank")]

    def _build_table(self, cases: Iterable[tuple[Rational, str]], heading: str) -> Table:
        scores, labels = zip(*cases, strict=True)
        return build_numbered_table(
            heading, {"score": [*map(self.format_score, scores)], "true_label": labels}
        )


def sample_labels(rng: RandomSource, positives: int, negatives: int) -> list[str]:
    """Return labels by descending score, for an imperfect but better-than-random classifier."""
    latent_scores = [(rng.between(25, 125), "1") for _ in range(positives)]
    latent_scores += [(rng.between(0, 100), "0") for _ in range(negatives)]
    labels = [label for _, label in sorted(latent_scores, reverse=True)]
    inversion_count = sum(
        labels[:index].count("0") for index, label in enumerate(labels) if label == "1"
    )
    rng.require(labels[0] == "1" and 2 <= inversion_count <= positives * negatives * 2 // 5)
    return labels


def sample_scores(rng: RandomSource, count: int) -> list[int]:
    """Return `count` distinct scores in hundredths, descending and spread over the whole range."""
    edges = [3 + 95 * index // count for index in range(count + 1)]
    return [rng.between(edges[index], edges[index + 1] - 1) for index in reversed(range(count))]


def build_case_givens(
    labels: list[str], hundredths: list[int], rng: RandomSource | None = None
) -> dict[str, Any]:
    """Return the givens `labels` and `scores`, shuffled if `rng` is given."""
    order = rng.shuffled(range(len(labels))) if rng else range(len(labels))
    return {
        "labels": [labels[index] for index in order],
        "scores": [Rational(hundredths[index], 100) for index in order],
    }
