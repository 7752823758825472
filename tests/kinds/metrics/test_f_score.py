"""Tests for the f-score kind."""

import pytest
from scipy.optimize import brentq
from scipy.stats import hmean

import stepkey
from stepkey import InputError
from tests.support import assert_solves, draw_unfiltered_items, matches_oracle

KIND = "f-score"


def compute_with_scipy(givens):
    def compute_score(precision, recall):
        return hmean([float(precision), float(recall)], weights=[1, float(givens.beta) ** 2])

    def solve_unknown_rate(known, own_weight, other_weight):
        """Return the numeric root of the reciprocal definition, unlike the kind's closed form."""
        reciprocal_sum = (own_weight + other_weight) / float(givens.f)
        return brentq(
            lambda x: own_weight / known + other_weight / x - reciprocal_sum, 1e-6, 1, xtol=1e-14
        )

    weight = float(givens.beta) ** 2
    precision = float(givens.precision or solve_unknown_rate(float(givens.recall), weight, 1))
    recall = float(givens.recall or solve_unknown_rate(precision, 1, weight))
    expected = {
        "precision": precision,
        "recall": recall,
        "f": compute_score(precision, recall),
        "arithmetic_mean": (precision + recall) / 2,
    }
    expected["gap"] = expected["arithmetic_mean"] - expected["f"]
    if givens.rival_precision:
        expected["rival_f"] = compute_score(givens.rival_precision, givens.rival_recall)
        expected["better"] = "A" if expected["f"] > expected["rival_f"] else "B"
    return expected


def test_agrees_with_scipy():
    for item in draw_unfiltered_items(KIND):
        expected = compute_with_scipy(item.givens)
        for part, value in item.solver.compute_all_answers().items():
            if part == "better":
                assert value == expected[part], item.givens.to_table()
            else:
                assert matches_oracle(value, expected[part]), (part, item.givens.to_table())


@pytest.mark.parametrize(
    ("givens", "answers"),
    [
        ({"precision": "2/3", "f": "4/15"}, {"recall": "1/6", "arithmetic_mean": "5/12"}),
        ({"precision": "50%", "recall": 1, "beta": 2}, {"f": "5/6", "gap": "-1/12"}),
        ({"recall": 1, "f": "5/6", "beta": 2}, {"precision": "1/2"}),
        ({"precision": 0.5, "f": "2/3"}, {"recall": "1"}),
        ({"precision": 0.5, "recall": 1, "beta": "sqrt(2)"}, {"f": "3/4", "gap": "0"}),
        ({"precision": 0, "recall": 0}, {"f": "0"}),
        ({"tp": 40, "fp": 10, "fn": 5}, {"precision": "4/5", "recall": "8/9", "f": "16/19"}),
        ({"tp": 40, "fp": 10, "fn": 5, "beta": 2}, {"f": "20/23"}),
        ({"tp": 0, "fp": 3, "fn": 4}, {"f": "0"}),
        ({"precision": 0.4, "f": 0}, {"recall": "0"}),
        (
            {"precision": 0.2, "recall": 0.8, "rival_precision": 0.8, "rival_recall": 0.2},
            {"better": ["A", "B"]},
        ),
    ],
)
def test_reference_problems(givens, answers):
    assert_solves(KIND, givens, answers)


@pytest.mark.parametrize(
    ("givens", "comparison"),
    [
        ({"precision": 0.9, "recall": 0.1}, "is below the arithmetic mean"),
        ({"precision": 0.4, "recall": 0.4}, "The two means agree"),
        ({"precision": 0.5, "recall": 1, "beta": 2}, "more weight to the recall, the higher"),
    ],
)
def test_solution_compares_score_with_mean(givens, comparison):
    assert comparison in " ".join(str(stepkey.solve(KIND, **givens)).split())


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"precision": 0.5}, "exactly two"),
        ({"precision": 0.5, "recall": 0.5, "f": 0.5}, "exactly two"),
        ({"precision": 0.5, "f": 0.7}, "only 2/3"),
        ({"recall": 0, "f": 0.1}, "only 0"),
        ({"recall": 0, "f": 0}, "precision can't be found"),
        ({"tp": 4, "fn": 1}, "fp is missing"),
        ({"tp": 4, "fp": 2, "fn": 1, "recall": 0.8}, "Give recall or tp, fp, fn"),
        ({"tp": 0, "fp": 0, "fn": 1}, "precision is 0/0"),
        ({"precision": 80, "recall": 0.5}, "between 0 and 1"),
        ({"precision": 0.5, "recall": 0.5, "rival_recall": 0.1}, "rival_precision is missing"),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)
