"""Tests of the bayes-rule kind."""

from itertools import combinations

import numpy as np
import pytest

import stepkey
from stepkey import InputError
from stepkey.problem.blocks import Figure, Label
from tests.support import assert_solves, draw_unfiltered_items, matches_oracle

KIND = "bayes-rule"
CABS = {"priors": {"blue": 0.15, "green": 0.85}, "likelihoods": {"blue": 0.8, "green": 0.2}}


def enumerate_answers(givens):
    """Return the expected answers from the joint distribution of the hypothesis and two trials."""
    names = list(givens.priors | givens.likelihoods)
    priors = np.array(
        [
            float(givens.priors.get(hypothesis, 1 - sum(givens.priors.values())))
            for hypothesis in names
        ]
    )
    likelihoods = np.array([float(givens.likelihoods.get(hypothesis, 0)) for hypothesis in names])
    if givens.evidence is not None:
        likelihoods[-1] = (float(givens.evidence) - priors @ likelihoods) / priors[-1]
    trial = np.stack([likelihoods, 1 - likelihoods], axis=1)
    joint = np.einsum("h,hi,hj->hij", priors, trial, trial)
    observed, absent, twice = joint[:, 0].sum(axis=1), joint[:, 1].sum(axis=1), joint[:, 0, 0]
    counts = observed * (givens.population or 0)
    columns = {"prior": priors, "likelihood": likelihoods, "joint": observed, "frequency": counts}
    for part, weights in (("", observed), ("_absent", absent), ("_twice", twice)):
        columns[f"posterior{part}"] = weights / weights.sum()
    expected = {
        f"{part}.{hypothesis}": column[index]
        for part, column in columns.items()
        for index, hypothesis in enumerate(names)
    }
    return expected | {"evidence": observed.sum(), "total": counts.sum()}


def test_answers_match_enumeration():
    for item in draw_unfiltered_items(KIND):
        expected = enumerate_answers(item.givens)
        for part, value in item.solver.compute_all_answers().items():
            assert matches_oracle(value, expected[part]), (
                f"{part} for {item.givens.to_table()}: {value} != {expected[part]}"
            )


@pytest.mark.parametrize(
    ("givens", "answers"),
    [
        # Tversky and Kahneman's cab problem.
        (CABS, {"evidence": "29/100", "posterior.blue": "12/29", "posterior_twice.blue": "48/65"}),
        # https://doubts.ai/maths/questions/probability-application-problems-3
        (
            {
                "priors": {"A": "0.25", "B": "0.35", "C": "0.40"},
                "likelihoods": {"A": "0.05", "B": "0.04", "C": "0.02"},
            },
            {"evidence": "69/2000", "posterior.A": "25/69"},
        ),
        (CABS | {"population": 100}, {"total": "29", "evidence": "29/100"}),
        (CABS | {"population": 10}, {"frequency.blue": "6/5", "posterior.blue": "12/29"}),
        (CABS | {"priors": {"blue": "15%"}}, {"prior.green": "17/20", "posterior.green": "17/29"}),
        (CABS | {"likelihoods": {"green": 0.2}, "evidence": 0.29}, {"likelihood.blue": "4/5"}),
        (
            {"priors": dict.fromkeys("123", "1/3"), "likelihoods": {1: "1/2", 2: 1, 3: 0}},
            {"posterior.1": "1/3", "posterior.2": "2/3", "posterior.3": "0"},
        ),
        (CABS | {"likelihoods": {"blue": 0, "green": 0}}, {"posterior.blue": "undefined"}),
        (
            {"priors": {"a": 1, "b": 0}, "likelihoods": {"a": 0.5}, "evidence": 0.5},
            {"likelihood.b": "undefined", "posterior.b": "0", "posterior_twice.a": "1"},
        ),
    ],
)
@pytest.mark.parametrize("lang", ["en", "ko"])
def test_known_problems_solve_in_both_languages(givens, answers, lang):
    assert_solves(KIND, givens, answers)
    assert "{" not in str(stepkey.solve(KIND, lang=lang, **givens))


def make_uniform_givens(hypothesis_count):
    names = [f"h{index}" for index in range(hypothesis_count)]
    return {
        "priors": dict.fromkeys(names, f"1/{hypothesis_count}"),
        "likelihoods": dict.fromkeys(names, 0.3),
    }


def get_figures(givens):
    steps = stepkey.solve(KIND, **givens).item.steps
    return [
        block
        for step in steps
        if step.blocks
        for block in step.blocks()
        if isinstance(block, Figure)
    ]


@pytest.mark.parametrize("givens", [CABS, CABS | {"population": 1000}, make_uniform_givens(6)])
def test_tree_labels_are_in_bounds_and_do_not_overlap(givens):
    (figure,) = get_figures(givens)
    labels = [shape for shape in figure.shapes if isinstance(shape, Label)]
    positions = [(label.at[0], label.at[1] + 0.28 * label.side[1]) for label in labels]
    for x, y in positions:
        assert 0 < x < figure.width
        assert 0.15 < y < figure.height - 0.15
    for (x1, y1), (x2, y2) in combinations(positions, 2):
        assert abs(x1 - x2) > 0.7 or abs(y1 - y2) > 0.3


def test_many_hypotheses_are_solved_without_a_tree():
    assert get_figures(make_uniform_givens(100)) == []
    assert_solves(KIND, make_uniform_givens(100), {"posterior.h99": "1/100"})


def test_question_prints_givens_exactly():
    question = str(stepkey.solve(KIND, **CABS | {"priors": {"blue": "1/3"}})).split("(a)")[0]
    assert "1/3" in question


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"priors": {"blue": 0.5, "green": 0.6}}, "add up to 1.1"),
        ({"priors": {"blue": 15, "green": 85}}, "add the % sign"),
        ({"likelihoods": {"blue": 0.8, "gren": 0.2}}, "Did you mean green"),
        ({"likelihoods": {"blue": 0.8}}, "no value for green"),
        ({"likelihoods": {"blue": 0.8}, "evidence": 0.1}, "from 0.12 to 0.97"),
        ({"evidence": 0.3}, "must be 0.29"),
        ({"priors": {"blue": 0.1}, "likelihoods": {"blue": 0.8}}, "Name the alternative"),
        ({"population": 0}, "not greater than 0"),
        (make_uniform_givens(7) | {"tree": True}, "at most 6"),
        (make_uniform_givens(101), "from 2 to 100 hypotheses, not 101"),
    ],
)
def test_invalid_givens_are_rejected(overrides, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **CABS | overrides)


def test_priors_and_likelihoods_accept_lists():
    givens = {"priors": "20%, 30%, 50%", "likelihoods": [0.05, 0.03, 0.01]}
    assert_solves(KIND, givens, {"evidence": "3/125", "posterior.H3": "5/24"})


SCREENING = {"prevalence": "1%", "sensitivity": 0.9, "specificity": 0.91}


@pytest.mark.parametrize("extra_givens", [{}, {"population": 10_000}, {"tree": True}])
def test_diagnostic_test_rates_are_accepted(extra_givens):
    answers = {"likelihood.healthy": "9/100", "evidence": "981/10000", "posterior.ill": "10/109"}
    assert_solves(KIND, SCREENING | extra_givens, answers)
    assert "특이도는 91%" in " ".join(
        str(stepkey.solve(KIND, lang="ko", **SCREENING | extra_givens)).split()
    )


@pytest.mark.parametrize("prevalence", [0, 1])
def test_posterior_equals_prior_of_zero_or_one(prevalence):
    assert_solves(KIND, SCREENING | {"prevalence": prevalence}, {"posterior.ill": str(prevalence)})


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"prevalence": 0.01, "sensitivity": 0.9}, "specificity is missing"),
        (SCREENING | {"priors": [0.5, 0.5]}, "Give priors or prevalence"),
    ],
)
def test_diagnostic_test_requires_exactly_its_three_rates(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)
