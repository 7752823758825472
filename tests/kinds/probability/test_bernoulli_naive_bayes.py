"""Tests of the bernoulli-naive-bayes kind."""

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB

import stepkey
from stepkey import InputError
from stepkey.grading.grader import grade_answers
from tests.kinds.probability.oracles import (
    CHINA,
    NO_SMOOTHING,
    SKLEARN_INTERVAL,
    aggregate_by_class,
    assert_answers_match,
    assert_scikit_learn_agrees,
    build_word_answers,
    compute_decision_answers,
)
from tests.support import assert_solves, draw_unfiltered_items

KIND = "bernoulli-naive-bayes"
COUNTS = {"documents": {"a": 3, "b": 1}, "counts": {"a": {"x": 3}, "b": {"y": 1}}, "test": "x"}


def as_rows(givens):
    """Return documents that have the given counts, or the given likelihoods in tenths."""
    if givens.train:
        return [(document.split(), label) for document, label in givens.train]
    counts = givens.counts or {
        label: {word: 10 * likelihood for word, likelihood in row.items()}
        for label, row in givens.likelihoods.items()
    }
    return [
        ([word for word, count in row.items() if index < count], label)
        for label, row in counts.items()
        for index in range(givens.documents[label] if givens.counts else 10)
    ]


def test_answers_match_numpy_and_scikit_learn():
    for index, item in enumerate(draw_unfiltered_items(KIND)):
        givens = item.givens
        documents, labels = zip(*as_rows(givens), strict=True)
        listed = givens.counts.values() if givens.counts else documents
        words = sorted({word for document in listed for word in document})
        rows = np.array(
            [[d.count(word) for word in words] for d in (*documents, givens.test.split())]
        )
        rows, test = np.sign(rows[:-1]), np.sign(rows[-1])
        alpha = NO_SMOOTHING if givens.likelihoods else float(givens.alpha)
        classes, sizes, counts, priors = aggregate_by_class(rows, labels, givens.priors)
        likelihoods = (counts + alpha) / (sizes[:, None] + 2 * alpha)
        log_scores = priors + np.log(np.where(test, likelihoods, 1 - likelihoods)).sum(1)
        if index % SKLEARN_INTERVAL == 0:
            model = BernoulliNB(alpha=alpha, class_prior=givens.priors and np.exp(priors))
            assert_scikit_learn_agrees(model, rows, labels, test, log_scores)
        expected = compute_decision_answers(classes, log_scores) | {"vocabulary": len(words)}
        assert_answers_match(
            item, expected | build_word_answers(classes, words, priors, counts, likelihoods)
        )


def test_textbook_example_matches_published_answers():
    answers = {"vocabulary": "6", "likelihood.c.beijing": "2/5", "likelihood.c.chinese": "4/5"}
    answers |= {"likelihood.j.tokyo": "2/3", "score.c": "81/15625", "score.j": "16/729"}
    assert_solves(KIND, CHINA, answers | {"posterior.c": "59049/309049", "class": "j"})


@pytest.mark.parametrize(
    ("givens", "answers"),
    [
        (CHINA | {"alpha": 0}, {"score.c": "0", "score.j": "1/4", "posterior.j": "1"}),
        (CHINA | {"alpha": "1/2"}, {"likelihood.c.chinese": "7/8"}),
        (COUNTS, {"prior.a": "3/4", "score.a": "3/4 * 4/5 * 4/5", "score.b": "1/4 * 1/3 * 1/3"}),
        (COUNTS | {"test": "z"}, {"score.a": "3/4 * 1/5 * 4/5"}),
        ({"train": [["x", "a"], ["y", "b"]], "test": "x y"}, {"class": ["a", "b"]}),
        (
            {"train": [[[1, 0, 0], "a"], [[1, 1, 0], "a"], [[0, 1, 0], "b"]], "test": [1, 0, 1]},
            {"vocabulary": "3", "score.a": "2/3 * 3/4 * 1/2 * 1/4"},
        ),
    ],
)
def test_user_givens_produce_expected_answers(givens, answers):
    assert_solves(KIND, givens, answers)


@pytest.mark.parametrize(
    ("part", "submitted", "mistake"),
    [
        ("score.c", "3/4 * 4/5 * 1/5 * 1/5", "absence_ignored"),
        ("likelihood.c.chinese", "6/5", "occurrences_counted"),
        ("likelihood.c.chinese", "4/9", "vocabulary_below"),
    ],
)
def test_grader_identifies_multinomial_model_mistakes(part, submitted, mistake):
    assert grade_answers(stepkey.solve(KIND, **CHINA).item, {part: submitted})[0].mistake == mistake


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"counts": COUNTS["counts"], "test": "x"}, "documents is missing"),
        (COUNTS | {"documents": {"a": 2, "b": 1}}, "counts, a, x: 3 is more"),
        (COUNTS | {"documents": {"a": 3}}, "documents: Its classes"),
        (CHINA | {"documents": {"c": 3, "j": 1}}, "not both"),
        ({"train": [[f"w{n}", n % 2] for n in range(501)], "test": "w1"}, "has 501 words"),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)
