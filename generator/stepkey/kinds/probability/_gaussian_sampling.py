"""Sampling of givens for Gaussian naive Bayes."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement

from sympy import Expr, Integer, Rational

from stepkey.kinds._data import load_data
from stepkey.kinds.probability import _naive_bayes as bayes
from stepkey.kinds.probability._measurements import GaussianGivens
from stepkey.problem import (
    RandomSource,
)

MAX_SQUARED_DISTANCE_GAP = 4  # Between the test row's squared distances to the two classes.


@cache
def list_deviation_sets(row_count: int, divisor: int) -> list[tuple[tuple[int, ...], int]]:
    """Return each zero-sum tuple of `row_count` integer deviations, with its variance.

    The variance, the sum of squares over `divisor`, is an integer from 3 to 12, so it differs from
    its square root.
    """
    return [
        (deviations, sum_of_squares // divisor)
        for deviations in combinations_with_replacement(range(-5, 6), row_count)
        if sum(deviations) == 0
        and (sum_of_squares := sum(deviation**2 for deviation in deviations)) % divisor == 0
        if 3 <= sum_of_squares // divisor <= 12
    ]


def sample_means(
    rng: RandomSource, setting: str, feature_count: int
) -> tuple[list[str], dict[str, list[int]], list[Expr]]:
    """Return the feature names, each class's means, and a test row between those means."""
    scenario = load_data("naive-bayes")["measurements"][setting]
    features = list(scenario["features"])[:feature_count]
    pairs = [
        [base_mean + rng.between(-2, 2) for base_mean in scenario["features"][name]]
        for name in features
    ]
    test = [Integer(rng.between(min(pair) + 1, max(pair) - 1)) for pair in pairs]
    means = {
        label: [pair[index] for pair in pairs] for index, label in enumerate(scenario["classes"])
    }
    return features, means, test


def require_similar_distances(
    rng: RandomSource, test: list[Expr], *classes: Iterable[tuple[int, int]]
) -> None:
    """Reject the sample if `test` is much closer to one class, so that no posterior rounds to 1.

    Each of the two `classes` has a (mean, variance) pair per feature.
    """
    first, second = (
        sum(
            Rational((x - class_mean) ** 2, class_variance)
            for x, (class_mean, class_variance) in zip(test, parameters, strict=True)
        )
        for parameters in classes
    )
    rng.require(abs(first - second) <= MAX_SQUARED_DISTANCE_GAP)


def sample_parameters(rng: RandomSource, setting: str) -> GaussianGivens:
    """Return givens that state the mean and standard deviation of one feature by class."""
    features, means, test = sample_means(rng, setting, 1)
    deviations = dict(zip(means, rng.sample(range(2, 6), 2), strict=True))
    require_similar_distances(
        rng, test, *([(means[label][0], deviation**2)] for label, deviation in deviations.items())
    )
    return GaussianGivens(
        test=test,
        features=features,
        priors=bayes.sample_priors(rng, means),
        means={label: list(map(Integer, class_means)) for label, class_means in means.items()},
        deviations={label: [Integer(deviation)] for label, deviation in deviations.items()},
    )


def sample_training_set(feature_count: int, rng: RandomSource, setting: str) -> GaussianGivens:
    """Return training rows whose means and variances are integers."""
    features, means, test = sample_means(rng, setting, feature_count)
    variance = rng.shared().pick(["sample", "population"])
    train, parameters = [], []
    for (label, class_means), row_count in zip(means.items(), rng.shuffled([3, 4]), strict=True):
        divisor = row_count - 1 if variance == "sample" else row_count
        candidates = list_deviation_sets(row_count, divisor)
        samples = [(class_mean, *rng.pick(candidates)) for class_mean in class_means]
        columns = [
            [Integer(class_mean + deviation) for deviation in rng.shuffled(deviations)]
            for class_mean, deviations, _ in samples
        ]
        train += [(list(row), label) for row in zip(*columns, strict=True)]
        parameters.append(
            [(class_mean, class_variance) for class_mean, _, class_variance in samples]
        )
    require_similar_distances(rng, test, *parameters)
    return GaussianGivens(train=train, test=test, features=features, variance=variance)
