"""Tests for the confusion-matrix kind."""

import pytest

import stepkey
from stepkey import InputError
from tests.kinds.metrics.oracles import assert_input_combinations_agree, assert_samples_match_oracle
from tests.support import assert_solves

KIND = "confusion-matrix"


def test_samples_match_numpy_and_sklearn():
    assert_samples_match_oracle(KIND)


def test_all_input_combinations_give_same_answers():
    assert_input_combinations_agree(KIND)


@pytest.mark.parametrize(
    ("cells", "answers"),
    [
        # The scikit-learn user guide, "Binary classification".
        ((1, 0, 1, 2), "3/4 1 1/2 1 2/3 2/3 sqrt(3)/3 1/2 3/4 5/9"),
        # After Chicco 2017.
        ((95, 5, 0, 0), "19/20 19/20 1 0 undefined 38/39 undefined 0 1/2 95/96"),
        # From the issue tracker of tidymodels/yardstick.
        (
            (19, 11, 8, 13),
            "32/51 19/30 19/27 13/24 13/21 2/3 53*sqrt(35)/1260 106/429 269/432 95/138",
        ),
        ((0, 0, 3, 7), "7/10 undefined 0 1 7/10 0 undefined 0 1/2 0"),
        ((0, 0, 0, 0), " ".join(["undefined"] * 10)),
    ],
)
def test_reference_problems(cells, answers):
    givens = dict(zip(("tp", "fp", "fn", "tn"), cells, strict=True), beta=2)
    parts = "accuracy precision recall specificity npv f1 mcc kappa balanced_accuracy f_beta"
    assert_solves(KIND, givens, dict(zip(parts.split(), answers.split(), strict=True)))


def test_labels_may_be_numbers():
    givens = {"actual": [1, 0, 1, 1], "predicted": "1 1 0 1", "positive": 1}
    assert_solves(KIND, givens, {"tp": "2", "fp": "1", "precision": "2/3"})


def test_positive_label_defaults_to_conventional_label():
    """Wikipedia, "Confusion matrix"."""
    givens = {"actual": "1 1 1 1 1 1 1 1 0 0 0 0", "predicted": "0 0 1 1 1 1 1 1 1 0 0 0"}
    assert_solves(KIND, givens, {"tp": "6", "fn": "2", "fp": "1", "tn": "3"})


def test_given_rate_is_not_rounded():
    solution = stepkey.solve(KIND, total=20, positives=6, recall="2/3", precision=0.5, ask=["fp"])
    assert "2/3" in str(solution).split("(a)")[0]


def test_missing_tn_omits_dependent_metrics():
    assert list(stepkey.solve(KIND, tp=8, fp=2, fn=4).answers) == ["precision", "recall", "f1"]


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"tp": 1, "fp": 2, "tn": 3}, "fn is missing"),
        ({"tp": -1, "fp": 2, "fn": 1, "tn": 3}, "tp: -1 is not a count"),
        ({"actual": [1, 0], "predicted": [1], "positive": 1}, "same length"),
        ({"actual": ["a", "b"], "predicted": ["a", "a"], "positive": "c"}, "in neither list"),
        ({"actual": ["a", "b"], "predicted": ["a", "a"]}, "which of these is the positive"),
        ({"total": 10, "positives": 3, "recall": 0.5, "precision": 0.5}, "can't all hold"),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)
