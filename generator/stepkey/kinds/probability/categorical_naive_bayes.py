"""Naive Bayes for features that each take one of a few values."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial

from sympy import Integer

from stepkey.kinds._data import load_data
from stepkey.kinds.probability import _naive_bayes as bayes
from stepkey.kinds.probability._categories import CategoricalGivens
from stepkey.kinds.probability._features import build_training_table
from stepkey.kinds.probability._parts import make_part_selector
from stepkey.problem import (
    NO_UNITS,
    Block,
    Form,
    Kind,
    Quote,
    RandomSource,
    SolutionTrace,
    Step,
    Term,
    Text,
    as_term,
)

SETTINGS = ("tennis", "loans", "clinic", "customers")
DUPLICATE_FORM_PARTS = "joint.{0} assumed.{0} posterior.{0} class single_posterior.{0} single_class"


def pose(givens: CategoricalGivens) -> Iterator[Block]:
    yield Text("pose.train" if givens.train else "pose.counts")
    yield (
        build_training_table(givens.train, givens.feature_names)
        if givens.train
        else givens.build_count_table(givens.values)
    )
    yield from bayes.pose_priors(givens.priors)
    pairs = zip(givens.feature_names, givens.test, strict=True)
    yield Text("pose.test")
    yield Quote([Text("has", feature=name, value=value) for name, value in pairs])
    if givens.duplicate_indices:
        yield Text(
            "pose.duplicate",
            original=givens.feature_names[givens.duplicate_indices[0]],
            copy=givens.feature_names[givens.duplicate_indices[1]],
        )


def solve(trace: SolutionTrace, givens: CategoricalGivens) -> None:
    priors = bayes.compute_priors(trace, givens.priors, givens.class_sizes)
    if givens.train:
        trace.note("tally").show(
            lambda: [givens.build_count_table([[value] for value in givens.test])]
        )
    for index, value in enumerate(givens.test):
        if value not in givens.values[index]:
            trace.note(("unseen", index)).tell(
                feature=givens.feature_names[index], typed=value, seen=givens.values[index]
            )
    class_sizes = bayes.get_class_size_terms(trace, givens.class_sizes)
    factors = {
        label: [
            estimate_feature_likelihood(trace, givens, label, index, class_total)
            for index in range(len(givens.test))
        ]
        for label, class_total in bayes.select_denominators(trace, class_sizes).items()
    }
    if givens.duplicate_indices:
        compare_joint_probabilities(trace, givens, givens.duplicate_indices, factors, class_sizes)
    prediction = bayes.classify_example(trace, priors, factors)
    if givens.duplicate_indices:
        copy_index = givens.duplicate_indices[1]
        deduplicated_factors = {
            label: class_factors[:copy_index] + class_factors[copy_index + 1 :]
            for label, class_factors in factors.items()
        }
        deduplicated_prediction = bayes.classify_example(
            trace, priors, deduplicated_factors, "single_", copy=givens.feature_names[copy_index]
        )
        bayes.compare_predictions(trace, "counted_twice", prediction, deduplicated_prediction)


def estimate_feature_likelihood(
    trace: SolutionTrace, givens: CategoricalGivens, label: str, index: int, class_total: Term
) -> Step:
    """Record and return the likelihood of the test value of feature `index` in class `label`."""
    value_count = len(givens.values[index])
    if givens.alpha != 0 and trace.slip("features_below"):
        value_count = len(givens.test)
    if givens.alpha != 0 and givens.train and trace.slip("values_in_class"):
        value_count = len(givens.table[label][index])
    if trace.slip("condition_reversed"):
        class_total = as_term(
            sum(givens.count_matching_rows(other, index) for other in givens.table)
        )
    if trace.slip("all_rows_below"):
        class_total = as_term(sum(givens.class_sizes.values()))
    count, outcome_count = (
        trace.given("n", givens.count_matching_rows(label, index)),
        trace.given("k", value_count),
    )
    step = bayes.estimate_likelihood(
        trace, ("likelihood", label, index + 1), count, class_total, outcome_count, givens.alpha
    )
    return add_feature_labels(step, givens, index)


def compare_joint_probabilities(
    trace: SolutionTrace,
    givens: CategoricalGivens,
    duplicate_indices: tuple[int, int],
    factors: bayes.Factors,
    class_sizes: Mapping[str, Term],
) -> None:
    """Record the duplicated features' observed joint probability and the model's product."""
    original_index, copy_index = duplicate_indices
    for label in factors:
        add_feature_labels(
            trace.step(
                ("joint", label),
                trace.given("n", givens.count_matching_rows(label, original_index))
                / class_sizes[label],
            ),
            givens,
            *duplicate_indices,
        )
    for label, class_factors in factors.items():
        add_feature_labels(
            trace.step(
                ("assumed", label), class_factors[original_index] * class_factors[copy_index]
            ),
            givens,
            *duplicate_indices,
        )


def add_feature_labels(step: Step, givens: CategoricalGivens, *indices: int) -> Step:
    """Append the name and test value of each feature in `indices` to `step.index`.

    The part's name keeps the feature number, but its symbol reads P(wind = calm | play). Returns
    `step`.
    """
    step.index += tuple(
        word for index in indices for word in (givens.feature_names[index], givens.test[index])
    )
    return step


def sample_rows(
    rng: RandomSource, setting: str, class_sizes: tuple[int, int], feature_count: int
) -> CategoricalGivens:
    """Return unsmoothed training rows for two classes, with `class_sizes` in random order.

    Each feature's first value is typical of the first class, and its last of the second.
    """
    scenario = load_data("naive-bayes")["categories"][setting]
    features: dict[str, list[str]] = dict(list(scenario["features"].items())[:feature_count])
    pools = ([[*values, values[end]] for values in features.values()] for end in (0, -1))
    classes = zip(scenario["classes"], pools, rng.shuffled(class_sizes), strict=True)
    train = [
        ([*map(rng.pick, class_pools)], label)
        for label, class_pools, class_size in classes
        for _ in range(class_size)
    ]
    test = [rng.pick(values) for values in features.values()]
    givens = CategoricalGivens(train=train, test=test, features=list(features), alpha=Integer(0))
    rng.require(list(map(len, givens.values)) == list(map(len, features.values())))
    for index, (typical, *_) in enumerate(features.values()):
        first, second = (
            givens.table[label][index].get(typical, 0) / class_size
            for label, class_size in givens.class_sizes.items()
        )
        rng.require(first >= second)
    return givens


def count_zero_frequencies(givens: CategoricalGivens) -> int:
    """Return the number of (class, feature) pairs in which the test value never occurs."""
    return sum(
        not givens.count_matching_rows(label, index)
        for label in givens.table
        for index in range(len(givens.test))
    )


def sample_counts(rng: RandomSource, setting: str) -> CategoricalGivens:
    rows = sample_rows(rng, setting, rng.pick([(10, 15), (10, 20), (15, 20), (20, 30)]), 2)
    rng.require(not count_zero_frequencies(rows))
    names, features = (
        rows.feature_names,
        load_data("naive-bayes")["categories"][setting]["features"],
    )
    counts = {
        label: [
            {value: tables[index].get(value, 0) for value in features[name]}
            for index, name in enumerate(names)
        ]
        for label, tables in rows.table.items()
    }
    return replace(rows, train=None, counts=counts)


def sample_training_set(alpha: int, rng: RandomSource, setting: str) -> CategoricalGivens:
    """Return training rows with one zero count if `alpha` is 1, and with none if it is 0."""
    givens = sample_rows(rng, setting, (3, 5) if alpha else (4, 6), 3)
    rng.require(count_zero_frequencies(givens) == alpha)
    return replace(givens, alpha=Integer(alpha))


def sample_duplicate_feature(rng: RandomSource, setting: str) -> CategoricalGivens:
    """Return rows in which the second feature is duplicated, which changes the prediction."""
    givens = sample_rows(rng, setting, (4, 6), 2)
    rng.require(
        all(
            givens.count_matching_rows(label, 0)
            and 0 < givens.count_matching_rows(label, 1) < class_size
            for label, class_size in givens.class_sizes.items()
        )
    )
    # The prior cancels the first likelihood's denominator.
    scores = [
        [
            givens.count_matching_rows(label, 0)
            * Fraction(givens.count_matching_rows(label, 1), class_size) ** power
            for label, class_size in givens.class_sizes.items()
        ]
        for power in (1, 2)
    ]
    single_margin, duplicated_margin = (first - second for first, second in scores)
    rng.require(single_margin * duplicated_margin < 0)
    copy = load_data("naive-bayes")["categories"][setting]["copy"]
    train = [([*row, copy["values"][row[1]]], label) for row, label in givens.train or ()]
    test = [*givens.test, copy["values"][givens.test[1]]]
    return replace(
        givens, train=train, test=test, features=[*givens.feature_names, copy["name"]], duplicate=3
    )


KIND = Kind(
    "categorical-naive-bayes",
    CategoricalGivens,
    pose,
    solve,
    parts=f"prior likelihood {bayes.DECISION_PARTS} "
    "joint assumed single_score single_posterior single_class",
    forms=[
        Form(
            "duplicate", "hard", sample_duplicate_feature, make_part_selector(DUPLICATE_FORM_PARTS)
        ),
        Form(
            "rows",
            "medium",
            partial(sample_training_set, 0),
            make_part_selector(bayes.DEFAULT_PARTS),
        ),
        Form(
            "smoothed",
            "hard",
            partial(sample_training_set, 1),
            make_part_selector("likelihood.{0}.1 " + bayes.DEFAULT_PARTS),
        ),
        Form(
            "counts",
            "easy",
            sample_counts,
            make_part_selector("prior.{0} likelihood.{0}.1 score class"),
        ),
    ],
    set_in=SETTINGS,
    example={
        "train": [[["sun", "calm"], "play"], [["sun", "wind"], "play"], [["rain", "wind"], "stay"]],
        "test": ["rain", "calm"],
    },
    digits=bayes.DEFAULT_PRECISION,
    units=NO_UNITS,
)
