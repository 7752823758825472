"""Tests for the `means` kind."""

import random

import numpy as np
import pytest
from scipy import stats

import stepkey
from stepkey import InputError
from stepkey.expressions.values import as_json
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import Verdict
from stepkey.kinds.algebra.means.semicircle import draw_semicircle
from stepkey.problem.blocks import Label
from tests.support import assert_solves, draw_unfiltered_items, matches_oracle

KIND = "means"
ORACLES = {"am": np.average, "gm": stats.gmean, "hm": stats.hmean}
MAX_SAMPLED_VALUES = 4
MEAN_BY_SETTING = {"speed": "harmonic", "price": "harmonic", "growth": "geometric"}


def test_means_match_scipy():
    """An inverse problem is checked by computing the mean of its answer."""
    cases = {name: [] for name in ORACLES}
    for item in draw_unfiltered_items(KIND):
        givens, answers = item.givens, item.answers
        solved_values = [
            answers[part] for part in ("missing", "smaller", "larger") if part in answers
        ]
        values = [float(value) for value in [*(givens.values or ()), *solved_values]]
        weights = [int(weight) for weight in givens.weights or [1] * len(values)]
        padding = MAX_SAMPLED_VALUES - len(values)  # Zero-weight padding for one SciPy call.
        means = givens.known | {name: answers[name] for name in ORACLES if name in answers}
        assert means
        for name, mean in means.items():
            cases[name].append((float(mean), values + [1] * padding, weights + [0] * padding))
        if item.setting:
            assert answers["suitable"] == MEAN_BY_SETTING.get(item.setting, "arithmetic")
        if item.setting == "marks" and givens.known:
            assert np.average(values[:-1]) < givens.known_am, "a target below the marks so far"
        if not givens.values:
            assert sum(values) <= 120, "too large to square by hand"
    for name, oracle in ORACLES.items():
        actual, values, weights = map(np.array, zip(*cases[name], strict=True))
        np.testing.assert_allclose(actual, oracle(values, axis=1, weights=weights), rtol=1e-9)


@pytest.mark.parametrize("typed", ["the harmonic", "HM", "Harmonic mean", "조화평균"])
def test_suitable_mean_accepts_aliases(typed):
    item = stepkey.solve(KIND, values=[40, 60], nature="rates").item
    assert grade_answers(item, {"suitable": typed})[0].verdict is Verdict.CORRECT


@pytest.mark.parametrize(
    ("raw_givens", "answers"),
    [
        # The docstrings of CPython's statistics module.
        ({"values": [40, 60]}, {"am": "50", "gm": "20*sqrt(6)", "hm": "48"}),
        ({"values": [54, 24, 36]}, {"am": "38", "gm": "36", "hm": "648/19"}),
        ({"values": [40, 60], "weights": [5, 30]}, {"hm": "56"}),
        ({"values": [7, 7, 7]}, {"am": "7", "gm": "7", "hm": "7"}),
        ({"values": "1/2, 0.125"}, {"am": "5/16", "gm": "1/4", "hm": "1/5"}),
        ({"values": [4, 5, 9], "weights": ["50%", 0, "50%"]}, {"am": "13/2", "gm": "6"}),
        ({"values": [2**k for k in range(41)]}, {"gm": "1048576"}),
        ({"values": [4, 6], "known_gm": 12}, {"missing": "72"}),
        ({"known_am": 2, "known_gm": 1}, {"hm": "1/2", "smaller": "2 - sqrt(3)"}),
    ],
)
def test_known_problems(raw_givens, answers):
    assert_solves(KIND, raw_givens, answers)


@pytest.mark.parametrize(("count", "weighted"), [(9, False), (30, False), (30, True), (400, False)])
def test_long_lists_of_decimals_stay_exact(count, weighted):
    rng = random.Random(count)
    values = [round(rng.uniform(1, 999), 2) for _ in range(count)]
    weights = [round(rng.uniform(0.1, 5), 1) for _ in values] if weighted else None
    solved = stepkey.solve(KIND, values=values, weights=weights)
    for name, oracle in ORACLES.items():
        expected = oracle(values, weights=weights)
        assert matches_oracle(solved.answers[name], expected)
        assert "." not in as_json(solved.answers[name])
        assert grade_answers(solved.item, {name: f"{expected:.3f}"})[0].verdict is Verdict.CORRECT


def test_means_of_surds_are_simplified():
    answers = stepkey.solve(KIND, values=["2 + √3", "2 - √3"]).answers
    assert list(map(as_json, answers.values())) == ["2", "1", "1/2"]


def test_harmonic_mean_above_maximum_is_graded_wrong():
    # From mathgenerator's documentation.
    item = stepkey.solve(KIND, values=[52, 56, 25, 57]).item
    assert grade_answers(item, {"hm": "602.33"})[0].verdict is Verdict.WRONG


@pytest.mark.parametrize(
    ("raw_givens", "relation"),
    [
        ({"values": [3, 3]}, "="),
        ({"values": [3, 4]}, ">"),
        ({"values": [3, 3, 4], "weights": [1, 2, 0]}, "="),
    ],
)
def test_means_are_equal_only_for_equal_values(raw_givens, relation):
    order, *_ = stepkey.solve(KIND, **raw_givens).item.trace.steps["order"].blocks()
    assert order.relations == (relation, relation)


def test_semicircle_segment_lengths_equal_means():
    first, second = stepkey.solve(KIND, values=[4, 9]).item.givens.values
    points = {
        s.text: np.array(s.at)
        for s in draw_semicircle(first, second).shapes
        if isinstance(s, Label)
    }
    unit = np.linalg.norm(points["A"] - points["B"]) / 13
    lengths = [
        np.linalg.norm(points[p] - points[q]) / unit for p, q in ("AP", "PB", "OC", "PC", "HC")
    ]
    assert lengths == pytest.approx([9, 4, 6.5, 6, 72 / 13])


@pytest.mark.parametrize(
    ("raw_givens", "cause"),
    [
        ({}, "values is missing"),
        ({"values": [5]}, "two or more"),
        ({"values": [5, 0]}, "not greater than 0"),
        ({"values": [5, 2], "weights": [1]}, "same length"),
        ({"values": [5, 2], "weights": [0, 0]}, "At least one weight"),
        ({"values": list(range(1, 1002))}, "more than 1000"),
        ({"known_am": 4}, "two known means"),
        ({"known_am": 4, "known_gm": 5}, "AM ≥ GM"),
        ({"values": [30], "known_hm": 60}, "No positive value"),
        ({"values": [30], "known_am": 40, "nature": "rates"}, "not the one that is given"),
    ],
)
def test_invalid_givens_raise_input_error(raw_givens, cause):
    with pytest.raises(InputError, match=cause):
        stepkey.solve(KIND, **raw_givens)
