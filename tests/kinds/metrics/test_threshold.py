"""Tests for the threshold kind."""

from fractions import Fraction

import pytest
from sklearn import metrics

import stepkey
from stepkey import InputError
from stepkey.expressions.values import Ties
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import Verdict
from stepkey.problem.blocks import Dot, Path
from tests.support import assert_solves, draw_unfiltered_items, matches_oracle

KIND = "threshold"
# Fawcett 2006, "An introduction to ROC analysis", Figure 3.
FAWCETT = {
    "labels": "p p n p p p n n p n p n p n n n p n p n",
    "scores": ".9 .8 .7 .6 .55 .54 .53 .52 .51 .505 .4 .39 .38 .37 .36 .35 .34 .33 .30 .1",
}


def compute_with_sklearn(givens):
    truth, scores = (
        [int(label) for label in givens.labels],
        [float(score) for score in givens.scores],
    )
    curve = list(zip(*metrics.precision_recall_curve(truth, scores), strict=False))
    expected = {}
    if givens.min_recall:
        expected["chosen"] = max(
            threshold for _, recall, threshold in curve if recall >= float(givens.min_recall)
        )
    if givens.min_precision:
        expected["chosen"] = min(
            threshold
            for precision, _, threshold in curve
            if precision >= float(givens.min_precision)
        )
    thresholds = {
        str(float(threshold)): float(threshold) for threshold in givens.thresholds or ()
    } or {"t": expected["chosen"]}
    for name, threshold in thresholds.items():
        precision, recall, _ = next(point for point in curve if point[2] >= threshold)
        expected |= {
            f"precision.{name}": precision,
            f"recall.{name}": recall,
            f"f1.{name}": 2 * precision * recall / (precision + recall),
        }
    max_f1 = max(expected[f"f1.{name}"] for name in thresholds)
    expected["best"] = [
        threshold
        for name, threshold in thresholds.items()
        if expected[f"f1.{name}"] > max_f1 - 1e-9
    ]
    return expected


def test_agrees_with_scikit_learn():
    for item in draw_unfiltered_items(KIND):
        expected = compute_with_sklearn(item.givens)
        for part, value in item.solver.compute_all_answers().items():
            if part == "best":
                assert (
                    list(map(float, value if isinstance(value, Ties) else [value]))
                    == expected[part]
                )
            else:
                assert matches_oracle(value, expected[part]), (part, item.givens.to_table())


@pytest.mark.parametrize(
    ("givens", "answers"),
    [
        (
            FAWCETT | {"thresholds": [0.5, 0.54]},
            {"precision.0.54": "5/6", "recall.0.54": "1/2", "f1.0.5": "3/5", "best": "27/50"},
        ),
        (FAWCETT | {"min_precision": "65%"}, {"chosen": "51/100", "recall.t": "3/5"}),
        (FAWCETT | {"min_recall": 0.75}, {"chosen": "19/50", "precision.t": "8/13"}),
        # The docstring of scikit-learn's precision_recall_curve.
        (
            {"labels": [0, 0, 1, 1], "scores": [0.1, 0.4, 0.35, 0.8]},
            {"precision.0.35": "2/3", "precision.0.4": "1/2", "recall.0.8": "1/2", "best": "7/20"},
        ),
        (
            {"labels": [1, -1], "scores": [2, -3], "thresholds": [5, 0, -1]},
            {"precision.5": "undefined", "f1.5": "0", "best": ["0", "-1"]},
        ),
        ({"labels": [0, 0], "scores": [1, 2], "thresholds": 3}, {"best": "undefined"}),
        ({"labels": [0, 1], "scores": [2, 1], "min_precision": 0.9}, {"chosen": "undefined"}),
        (
            {"labels": "cat dog owl", "scores": "3 2 1", "positive": "dog", "thresholds": "1/3"},
            {"precision.1/3": "1/3"},
        ),
    ],
)
def test_reference_problems(givens, answers):
    assert_solves(KIND, givens, answers)
    assert str(stepkey.solve(KIND, **givens))


def test_target_search_has_no_candidate_limit():
    givens = {"labels": [1, 0] * 150, "scores": range(300), "min_recall": 0.5}
    assert_solves(KIND, givens, {"chosen": "150", "precision.t": "1/2"})
    assert "75/150" in str(stepkey.solve(KIND, **givens))


def test_sampled_thresholds_flag_distinct_cases():
    for item in draw_unfiltered_items(KIND, 320):
        givens = item.givens
        flagged = [
            sum(bool(score >= threshold) for score in givens.scores)
            for threshold in givens.thresholds or ()
        ]
        assert len(set(flagged)) == len(flagged)


def test_thresholds_match_by_value():
    solution = stepkey.solve(KIND, **FAWCETT, thresholds=["1/2", "0.50"], ask=["recall.0.500"])
    assert solution.answers == {"recall.0.5": Fraction(3, 5)}


def test_nearby_threshold_is_not_accepted_as_rounding():
    item = stepkey.solve(KIND, **FAWCETT, thresholds=[0.5, 0.54]).item
    assert grade_answers(item, {"best": "0.5"})[0].verdict is Verdict.WRONG


def test_figure_dots_lie_on_step_curves():
    for item in draw_unfiltered_items(KIND, 40):
        (figure,) = item.trace.steps["trade_off"].blocks()
        step_curves = {s.line: s.points for s in figure.shapes if isinstance(s, Path)}
        for dot in (shape for shape in figure.shapes if isinstance(shape, Dot)):
            points = step_curves["dashed" if dot.hollow else "bold"]
            segments = zip(points[::2], points[1::2], strict=True)
            (height,) = [y for (left, y), (right, _) in segments if left < dot.at[0] <= right]
            assert height == dot.at[1]


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"labels": [1, 0]}, "scores is missing"),
        ({"labels": [1, 0], "scores": [1]}, "same length"),
        ({"labels": "spam ham", "scores": [1, 2]}, "which of these is the positive"),
        ({"labels": [0, 1, 2], "scores": [1, 2, 3]}, "which of these is the positive"),
        ({"labels": "spam ham", "scores": [1, 2], "positive": "junk"}, "not among the labels"),
        ({"labels": [1, 0], "scores": ["sqrt(2)", 1]}, "not a decimal or a fraction"),
        (FAWCETT | {"min_recall": 0.5, "min_precision": 0.5}, "not both"),
        ({"labels": [1, 0] * 150, "scores": range(300)}, "At most 200 thresholds"),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)
