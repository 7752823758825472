"""Tests for the micro-macro kind."""

from itertools import product

import numpy as np
import pytest
from sklearn import metrics

import stepkey
from stepkey import InputError
from stepkey.grading.grader import grade_answers
from tests.kinds.metrics.oracles import SKLEARN_INTERVAL
from tests.support import assert_solves, draw_unfiltered_items, matches_oracle

KIND = "micro-macro"
RATES = ("precision", "recall", "f1")


def derive_counts(givens):
    """Return TP, FP and FN by class. Unknown counts are found by exhaustive search."""
    if givens.actual:
        pairs = list(zip(givens.actual, givens.predicted, strict=True))
        matrix = np.array([[pairs.count((a, b)) for b in givens.names] for a in givens.names])
    elif givens.matrix:
        matrix = np.array(givens.matrix) if givens.rows == "actual" else np.array(givens.matrix).T
    elif givens.support:
        tp = np.array(
            [float(recall * n) for recall, n in zip(givens.recall, givens.support, strict=True)]
        )
        return tp, (tp / np.array(givens.precision, float)).round() - tp, givens.support - tp
    else:
        tp = np.array(givens.tp)
        return (
            tp,
            fill_unknown_count(tp, givens.fp, givens.macro_precision),
            fill_unknown_count(tp, givens.fn, givens.macro_recall),
        )
    tp = matrix.diagonal()
    return tp, matrix.sum(0) - tp, matrix.sum(1) - tp


def fill_unknown_count(tp, errors, macro):
    if macro is None:
        return np.array(errors)
    candidates = np.array([np.arange(200) if n == "?" else np.full(200, n) for n in errors]).T
    (solution,) = candidates[np.isclose((tp / (tp + candidates)).mean(1), float(macro))]
    return solution


def compute_metrics(tp, fp, fn):
    def compute_rates(tp, fp, fn):
        return np.array([tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn)])

    per_class = compute_rates(tp, fp, fn)
    weighted = np.average(per_class, 1, tp + fn)
    return per_class, compute_rates(tp.sum(), fp.sum(), fn.sum()), per_class.mean(1), weighted


def compute_with_sklearn(tp, fp, fn, zero_division=0):
    """Return per-class and averaged rates, with each count as one weighted single-label case."""
    tags = np.eye(len(tp))
    arguments = {"y_true": np.r_[tags, 0 * tags, tags], "y_pred": np.r_[tags, tags, 0 * tags]}
    arguments |= {"sample_weight": np.r_[tp, fp, fn], "zero_division": zero_division}
    return [
        metrics.precision_recall_fscore_support(**arguments, average=average)[:3]
        for average in (None, "micro", "macro", "weighted")
    ]


def assert_matches_oracle(answers, names, counts, oracle_rates):
    per_class, *averages = oracle_rates
    expected = {"accuracy": counts[0].sum() / (counts[0] + counts[2]).sum()}
    for part, column in zip(("tp", "fp", "fn", *RATES), (*counts, *per_class), strict=True):
        expected |= {f"{part}.{name}": value for name, value in zip(names, column, strict=True)}
    for average, values in zip(("micro", "macro", "weighted"), averages, strict=True):
        expected |= {f"{average}_{rate}": v for rate, v in zip(RATES, values, strict=True)}
    precision, recall, _ = averages[1]
    expected["f1_of_macro"] = (
        2 * precision * recall / (precision + recall) if precision + recall else 0
    )
    for part, value in answers.items():
        assert matches_oracle(value, expected[part]), (part, counts)


def test_samples_match_numpy_and_sklearn():
    for index, item in enumerate(draw_unfiltered_items(KIND)):
        counts = derive_counts(item.givens)
        expected = compute_metrics if index % SKLEARN_INTERVAL else compute_with_sklearn
        assert_matches_oracle(
            item.solver.compute_all_answers(), item.givens.names, counts, expected(*counts)
        )


@pytest.mark.parametrize("zero_division", [0, 1])
def test_empty_rows_and_columns_agree_with_scikit_learn(zero_division):
    for a, b, c, d in list(product((0, 2), repeat=4))[1:]:
        solution = stepkey.solve(KIND, matrix=[[a, b], [c, d]], zero_division=zero_division)
        counts = np.array([[a, d], [c, b], [b, c]])
        assert_matches_oracle(
            solution.answers, "AB", counts, compute_with_sklearn(*counts, zero_division)
        )


@pytest.mark.parametrize(
    ("givens", "answers"),
    [
        (  # Jurafsky and Martin, Speech and Language Processing, 3rd edition draft, Figure 4.5.
            {"matrix": [[8, 10, 1], [5, 60, 50], [3, 30, 200]], "rows": "predicted"},
            {"macro_precision": "61132/101821", "macro_recall": "1587/2510"}
            | {"macro_f1": "111796/182105", "weighted_f1": "49271468/66832535"}
            | {"micro_f1": "268/367", "precision.A": "8/19", "f1_of_macro": "194032968/315031247"},
        ),
        (  # Manning, Raghavan and Schütze, Introduction to Information Retrieval, Table 13.8.
            {"tp": [10, 90], "fp": [10, 10], "fn": [10, 10]},
            {"macro_precision": "7/10", "micro_precision": "5/6"},
        ),
        (  # The docstring of scikit-learn's precision_score.
            {"actual": [0, 1, 2, 0, 1, 2], "predicted": [0] * 6},
            {"macro_recall": "1/3", "macro_f1": "1/6", "micro_f1": "1/3", "precision.1": "0"},
        ),
        ({"matrix": "8 2; 5 5"}, {"macro_f1": "251/391", "f1_of_macro": "1573/2393"}),
        ({"tp": [1, 10], "fp": [1, 90]}, {"micro_precision": "11/102", "macro_precision": "3/10"}),
        (
            {"tp": [8, 3], "fp": [2, "?"], "macro_precision": "55%"},
            {"precision.B": "3/10", "fp.B": "7", "micro_precision": "11/20"},
        ),
    ],
)
def test_reference_problems(givens, answers):
    assert_solves(KIND, givens, answers)


def test_rounded_rates_give_averages_but_no_counts():
    answers = stepkey.solve(KIND, precision=[0.67, 0.5], recall=[0.33, 0.5], support=[6, 4]).answers
    assert str(answers["weighted_recall"]) == "199/500"
    assert not [part for part in answers if part.startswith(("micro", "tp"))]


def test_multilabel_counts_have_no_accuracy():
    assert "accuracy" not in stepkey.solve(KIND, tp=[5, 5], fp=[3, 0], fn=[3, 0]).answers


def test_f1_of_macro_averages_is_diagnosed():
    """From pull request 874 of the Smile library."""
    item = stepkey.solve(KIND, matrix=[[1, 1, 0], [0, 2, 0], [0, 0, 2]]).item
    assert grade_answers(item, {"macro_f1": "0.860215"})[0].mistake == "f1_of_macro_averages"


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"classes": "a b"}, "Give a matrix"),
        ({"matrix": []}, "matrix is missing"),
        ({"matrix": [[1, 2], [3]]}, "row 2 has 1"),
        ({"matrix": [[4]]}, "from 2 to"),
        ({"matrix": [[0, 0], [0, 0]]}, "Every count is 0"),
        ({"matrix": [[1, 2], [3, 4]], "classes": "a a"}, "are the same label"),
        ({"matrix": [[1, 2], [3, 4]], "tp": [1, 4]}, "not both"),
        ({"tp": [1, 2]}, "fp is missing"),
        ({"tp": [1, 2], "fp": [1]}, "same length"),
        ({"actual": "a b", "predicted": "a c", "classes": "a b"}, "“c” is not among"),
        ({"tp": [1, 2], "fp": [1, "?"]}, "give macro_precision"),
        ({"tp": [1, 2], "fp": [1, "?"], "macro_precision": 0.9}, "No whole count"),
        ({"tp": [1, 0], "fp": [1, "?"], "macro_precision": 0.5}, "No whole count"),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)


def test_oversized_matrix_is_rejected_before_cell_parsing():
    with pytest.raises(InputError, match="here there are 101"):
        stepkey.solve(KIND, matrix=[["x"] * 101] * 101)
