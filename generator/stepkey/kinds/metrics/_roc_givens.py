"""The givens of the roc-auc kind, with their validation and samplers."""

from functools import cached_property
from itertools import accumulate, pairwise

from sympy import Rational

from stepkey.kinds.metrics._score_figures import RocPoint
from stepkey.kinds.metrics._scores import (
    ScoredCases,
    build_case_givens,
    sample_labels,
    sample_scores,
)
from stepkey.problem import (
    Count,
    InputError,
    Many,
    RandomSource,
    Share,
)

ENDPOINTS = {(Rational(0), Rational(0)), (Rational(1), Rational(1))}


class Ranking(ScoredCases):
    """Scored cases, or the points of an ROC curve with optional class sizes."""

    fpr: Many[Share] | None = None
    tpr: Many[Share] | None = None
    positives: Count | None = None
    negatives: Count | None = None

    @cached_property
    def curve(self) -> list[RocPoint]:
        """The given points, sorted and including both endpoints."""
        return sorted({*zip(self.fpr or (), self.tpr or (), strict=True), *ENDPOINTS})

    @property
    def sizes(self) -> tuple[int, int]:
        """The negatives and the positives, in the order of the axes."""
        if self.labels:
            return len(self.scores_by_class[1]), len(self.scores_by_class[0])
        return self.negatives or 0, self.positives or 0

    def check(self) -> None:
        self.either("labels scores positive classes", "fpr tpr positives negatives")
        if set(self.list_present_names()) <= ScoredCases.get_defaults().keys():
            super().check()
        else:
            self._check_curve()
        if 0 in self.sizes and (self.labels or self.positives is not None):
            negatives, positives = self.sizes
            raise InputError("one_class", positives=positives, negatives=negatives)

    def _check_curve(self) -> None:
        """Raise InputError if the curve decreases, or a point implies non-integer counts."""
        self.same_length("fpr", "tpr")
        for (_, previous_y), (x, y) in pairwise(self.curve):
            if y < previous_y:
                raise InputError("curve_falls", fpr=x, tpr=y, previous_tpr=previous_y)
        if self.positives is not None or self.negatives is not None:
            self.need("positives", "negatives")
            negatives, positives = self.sizes
            for x, y in self.curve:
                if not ((x * negatives).is_Integer and (y * positives).is_Integer):
                    raise InputError("not_counts", fpr=x, tpr=y)


def sample_ranked(rng: RandomSource, _: str) -> Ranking:
    labels = sample_labels(rng, *rng.shared().shuffled([4, 5]))
    return Ranking(**build_case_givens(labels, sample_scores(rng, len(labels))))


def sample_tied(rng: RandomSource, _: str) -> Ranking:
    """Return cases with two groups of tied scores, of sizes 2 and 3, each with both labels."""
    labels = sample_labels(rng, *rng.shared().shuffled([4, 5]))
    sizes = [1, *rng.shuffled([1, 1, 2, 3]), 1]
    ends = [0, *accumulate(sizes)]
    rng.require(all(len({*labels[a:b]}) == min(b - a, 2) for a, b in pairwise(ends)))
    distinct = [5 * (score // 5 + 1) for score in sample_scores(rng, len(sizes))]
    rng.require(len(set(distinct)) == len(distinct) and distinct[0] < 100)
    scores = [score for score, size in zip(distinct, sizes, strict=True) for _ in range(size)]
    return Ranking(**build_case_givens(labels, scores, rng))


def sample_curve(rng: RandomSource, _: str) -> Ranking:
    """Return a concave curve of four segments: higher scores have a larger share of positives."""
    positives, negatives = rng.shared().pick([(10, 20), (10, 40), (20, 40), (20, 100)])
    x_coordinates = [0, *sorted(rng.sample(range(1, 15), 3)), 20]
    y_coordinates = [0, *sorted(rng.sample(range(positives * 2 // 5, positives), 3)), positives]
    segments = [
        (x - x0, y - y0)
        for (x0, y0), (x, y) in pairwise(zip(x_coordinates, y_coordinates, strict=True))
    ]
    rng.require(all(dy0 * dx >= dy * dx0 for (dx0, dy0), (dx, dy) in pairwise(segments)))
    return Ranking(
        fpr=[Rational(x, 20) for x in x_coordinates],
        tpr=[Rational(y, positives) for y in y_coordinates],
        positives=positives,
        negatives=negatives,
    )
