"""Tests for the accuracy-paradox kind."""

import pytest

import stepkey
from stepkey import InputError
from tests.kinds.metrics.oracles import assert_input_combinations_agree, assert_samples_match_oracle
from tests.support import assert_solves

KIND = "accuracy-paradox"


def test_samples_match_numpy_and_sklearn():
    assert_samples_match_oracle(KIND)


def test_all_input_combinations_give_same_answers():
    assert_input_combinations_agree(KIND)


@pytest.mark.parametrize(
    ("counts", "answers", "verdict"),
    [
        # Jurafsky and Martin, Speech and Language Processing, 3rd edition draft, section 4.7.
        ((100, 999900, 0, 0), "9999/10000 9999/10000 0 0", "the same as"),
        ((10, 990, 9, 20), "99/100 979/1000 9/10 6/13", "lower than"),
        ((90, 10, 88, 1), "9/10 97/100 44/45 176/179", "positives are the larger class"),
        ((5, 5, 4, 1), "1/2 4/5 4/5 4/5", "higher than"),
        ((0, 10, 0, 0), "1 1 undefined undefined", "no real positives"),
    ],
)
def test_reference_problems(counts, answers, verdict):
    givens = dict(zip(("positives", "negatives", "tp", "fp"), counts, strict=True))
    parts = ("baseline_accuracy", "accuracy", "recall", "f1")
    assert_solves(KIND, givens, dict(zip(parts, answers.split(), strict=True)))
    assert verdict in " ".join(str(stepkey.solve(KIND, **givens)).split())


def test_given_rate_is_formatted_exactly():
    question = str(stepkey.solve(KIND, total=300, prevalence="1/30", accuracy="0.97", flagged=5))
    assert "1/30" in question
    assert "97%" in question


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"positives": 5, "tp": 1, "fp": 1}, "negatives is missing"),
        ({"positives": 5, "negatives": 9, "tp": 1}, "fp is missing"),
        ({"positives": 5, "negatives": 9, "tp": 6, "fp": 1}, "FN would be -1"),
        ({"positives": 5, "negatives": 9, "tp": 1, "fp": 1, "recall": 0.2}, "not both"),
        ({"positives": 0, "negatives": 0, "tp": 0, "fp": 0}, "no cases"),
        ({"total": 50, "prevalence": "1%", "tp": 0, "fp": 0}, "would be 1/2"),
        ({"total": 100, "positives": 5, "accuracy": 0.95, "flagged": 3}, "TP would be 3/2"),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)
