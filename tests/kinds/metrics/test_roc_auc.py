"""Tests for the roc-auc kind."""

from itertools import pairwise, product
from random import Random

import pytest
from sklearn import metrics

import stepkey
from stepkey import InputError
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import Verdict
from tests.kinds.metrics.test_threshold import FAWCETT
from tests.support import assert_solves, draw_unfiltered_items, matches_oracle

KIND = "roc-auc"
TIED = {"labels": [1, 1, 0, 1, 0], "scores": [0.9, 0.6, 0.6, 0.4, 0.2]}


def get_labels_and_scores(givens):
    """Return the given labels and scores, or synthetic ones that produce the given curve."""
    if givens.labels:
        return [int(label) for label in givens.labels], [float(score) for score in givens.scores]
    cases = []
    for label, rates, size in (
        (0, givens.fpr, givens.negatives),
        (1, givens.tpr, givens.positives),
    ):
        for rank, (before, after) in enumerate(pairwise(rates)):
            cases += [(label, -rank)] * int(size * (after - before))
    return zip(*cases, strict=True)


def assert_matches_oracle(item):
    labels, scores = get_labels_and_scores(item.givens)
    fpr, tpr, _ = metrics.roc_curve(labels, scores, drop_intermediate=False)
    sides = ([s for s, label in zip(scores, labels, strict=True) if label == c] for c in (1, 0))
    differences = [positive - negative for positive, negative in product(*sides)]
    expected = {"fpr": fpr, "tpr": tpr, "auc": metrics.auc(fpr, tpr), "ties": differences.count(0)}
    expected |= {
        "wins": sum(gap > 0 for gap in differences),
        "losses": sum(gap < 0 for gap in differences),
    }
    for part, value in item.solver.compute_all_answers().items():
        pairs = (
            zip(value, expected[part], strict=True)
            if part in ("fpr", "tpr")
            else [(value, expected[part])]
        )
        for actual, reference in pairs:
            assert matches_oracle(actual, reference), (part, item.givens.to_table())
    if item.givens.labels:
        *_, by_pairs = item.trace.steps["by_pairs"].blocks()
        assert matches_oracle(by_pairs.terms[-1].value, expected["auc"])


def test_agrees_with_scikit_learn_and_with_counting_pairs():
    for item in draw_unfiltered_items(KIND):
        assert_matches_oracle(item)


@pytest.mark.parametrize(("size", "distinct"), [(4, 1), (6, 2), (12, 4), (400, 150)])
def test_random_ties_match_oracle(size, distinct):
    rng = Random(size)
    for _ in range(10):
        labels = [0, 1, *rng.choices([0, 1], k=size - 2)]
        scores = rng.choices(range(distinct), k=size)
        assert_matches_oracle(stepkey.solve(KIND, labels=labels, scores=scores).item)


@pytest.mark.parametrize(
    ("givens", "answers"),
    [
        (FAWCETT, {"auc": "17/25"}),
        (  # From the tracker of smartcorelib/smartcore.
            {"labels": [0, 1, 1], "scores": [0.5, 0.9, 0.5]},
            {"fpr": ["0", "0", "1"], "tpr": ["0", "1/2", "1"], "auc": "3/4"},
        ),
        ({"labels": [True, False], "scores": [-2, 7]}, {"auc": "0"}),
        ({"fpr": [0.5, 0.1], "tpr": [0.9, 0.6]}, {"auc": "161/200"}),
        (
            {"fpr": [0, "1/3"], "tpr": [0.5, 1], "positives": 2, "negatives": 3},
            {"auc": "11/12", "ties": "1", "wins": "5", "losses": "0"},
        ),
    ],
)
def test_reference_problems(givens, answers):
    assert_solves(KIND, givens, answers)


def test_auc_from_wrong_curve_is_follow_through():
    answers = {"fpr": "0, 0, 0, 1/2, 1/2, 1", "tpr": "0, 1/3, 2/3, 2/3, 1, 1", "auc": "5/6"}
    fpr, _, auc = grade_answers(stepkey.solve(KIND, **TIED).item, answers)
    assert (fpr.mistake, auc.verdict) == ("ties_in_row_order", Verdict.FOLLOW_THROUGH)


@pytest.mark.parametrize("fpr", ["0, 1", "undefined", "0, undefined, 0, 0, 1"])
def test_invalid_curve_gets_no_follow_through(fpr):
    results = grade_answers(stepkey.solve(KIND, **TIED).item, {"fpr": fpr, "auc": "0.123"})
    assert results[1].verdict is Verdict.WRONG


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"labels": [1, 1], "scores": [1, 2]}, "one positive and one negative"),
        ({"fpr": [0.2], "tpr": [0.5], "positives": 0, "negatives": 5}, "one positive and one"),
        (TIED | {"fpr": [0.5]}, "not both"),
        ({"fpr": [0.5]}, "tpr is missing"),
        ({"fpr": [0.2, 0.4], "tpr": [0.7, 0.6]}, "never falls"),
        ({"fpr": [0.33], "tpr": [0.5], "positives": 2, "negatives": 3}, "whole counts"),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)
