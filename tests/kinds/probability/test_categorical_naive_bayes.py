"""Tests of the categorical-naive-bayes kind."""

import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import OrdinalEncoder

import stepkey
from stepkey import InputError
from tests.kinds.probability.oracles import (
    NO_SMOOTHING,
    SKLEARN_INTERVAL,
    aggregate_by_class,
    assert_answers_match,
    assert_scikit_learn_agrees,
    compute_decision_answers,
)
from tests.support import assert_solves, draw_unfiltered_items

KIND = "categorical-naive-bayes"
# Mitchell, Machine Learning: the PlayTennis table, here in flat rows.
DAYS = """sunny hot high weak no, sunny hot high strong no, overcast hot high weak yes,
rain mild high weak yes, rain cool normal weak yes, rain cool normal strong no,
overcast cool normal strong yes, sunny mild high weak no, sunny cool normal weak yes,
rain mild normal weak yes, sunny mild normal strong yes, overcast mild high strong yes,
overcast hot normal weak yes, rain mild high strong no"""
TENNIS = {"train": [day.split() for day in DAYS.split(",")], "test": "sunny cool high strong"}
COUNTS = {"counts": {"a": [{"u": 3, "v": 1}], "b": [{"v": 2}]}, "test": ["u"]}


def as_rows(givens):
    """Return the training rows, or rows that have the given counts."""
    return givens.train or [
        (row, label)
        for label, tables in givens.counts.items()
        for row in zip(
            *([value for value in table for _ in range(table[value])] for table in tables),
            strict=True,
        )
    ]


def test_answers_match_numpy_and_scikit_learn():
    for number, item in enumerate(draw_unfiltered_items(KIND)):
        givens = item.givens
        rows, labels = map(np.array, zip(*as_rows(givens), strict=True))
        alpha, values = float(givens.alpha) or NO_SMOOTHING, np.array([len(set(x)) for x in rows.T])
        classes, sizes, counts, priors = aggregate_by_class(rows == givens.test, labels)
        log_likelihoods = np.log((counts + alpha) / (sizes[:, None] + alpha * values)).T
        if number % SKLEARN_INTERVAL == 0:
            *codes, test = OrdinalEncoder().fit_transform([*rows, givens.test])
            model = CategoricalNB(alpha=alpha)
            assert_scikit_learn_agrees(model, codes, labels, test, priors + log_likelihoods.sum(0))
        expected = compute_decision_answers(classes, priors + log_likelihoods.sum(0))
        single = compute_decision_answers(classes, priors + log_likelihoods[:2].sum(0))
        expected |= {f"single_{part}": value for part, value in single.items()}
        for index, label in enumerate(classes):
            expected[f"prior.{label}"] = np.exp(priors[index])
            expected |= {
                f"likelihood.{label}.{i}": np.exp(log_likelihood[index])
                for i, log_likelihood in enumerate(log_likelihoods, 1)
            }
            expected[f"joint.{label}"] = (
                (rows[labels == label] == givens.test)[:, 1:].all(axis=1).mean()
            )
            expected[f"assumed.{label}"] = np.exp(log_likelihoods[1:, index].sum())
        assert_answers_match(item, expected)
        if givens.duplicate:
            assert expected["class"].isdisjoint(expected["single_class"])


@pytest.mark.parametrize(
    ("givens", "answers"),
    [
        (
            TENNIS | {"alpha": 0},
            {"score.yes": "1/189", "score.no": "18/875", "posterior.no": "486/611", "class": "no"},
        ),
        (TENNIS, {"likelihood.yes.1": "3/12", "likelihood.yes.4": "4/11"}),
        (TENNIS | {"alpha": 0.5}, {"likelihood.no.1": "7/13"}),
        (TENNIS | {"test": "Sunny, COOL, high, strong"}, {"likelihood.yes.1": "3/12"}),
        (TENNIS | {"test": "snow cool high strong"}, {"likelihood.yes.1": "1/12"}),
        (TENNIS | {"test": "overcast cool high strong", "alpha": 0}, {"posterior.no": "0"}),
        (TENNIS | {"alpha": 0, "priors": {"yes": 0.9, "no": 0.1}}, {"class": "yes"}),
        (COUNTS, {"score.a": "4/6 * 4/6", "score.b": "2/6 * 1/4"}),
        (
            {"train": [[[1, True], "a"], [[0, False], "b"]], "test": [1, False]},
            {"class": ["a", "b"]},
        ),
    ],
)
def test_user_givens_produce_expected_answers(givens, answers):
    assert_solves(KIND, givens, answers)


def test_solution_reports_unseen_feature_value():
    solution = stepkey.solve(KIND, **TENNIS | {"test": "suny cool high strong"})
    assert "No training example has X1 = suny" in " ".join(str(solution).split())


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"test": "u"}, "train is missing"),
        (TENNIS | {"test": "sunny cool"}, "train, item 1: This needs one item"),
        (TENNIS | {"test": []}, "test: It must have"),
        (TENNIS | {"features": ["a", "b"]}, "features: This needs one item"),
        (TENNIS | {"features": "a b c a"}, "given twice"),
        (TENNIS | {"duplicate": 3}, "Feature 3 repeats no other"),
        (TENNIS | {"duplicate": 5}, "from 1 to 4"),
        (TENNIS | COUNTS, "not both"),
        ({"train": [[["u"], "a"]], "test": "u"}, "from 2 to"),
        ({"counts": {label: [{"u": 2}, {"v": 3}] for label in "ab"}, "test": "u v"}, "add up to 3"),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)
