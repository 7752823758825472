"""Reference implementations and assertions for the tests of the four naive Bayes kinds."""

import math

import numpy as np

from stepkey.expressions.values import UNDEFINED
from tests.support import matches_oracle

NO_SMOOTHING = 1e-200  # With alpha = 0, scikit-learn would multiply log 0 by 0.
LOG_OF_ZERO = -400
SKLEARN_INTERVAL = 7  # Fitting is slow, so the other samples are checked with NumPy only.
FLOAT_OPERATIONS = {"Add": lambda *terms: sum(terms), "Mul": lambda *factors: math.prod(factors)}
FLOAT_OPERATIONS |= {"Pow": pow, "exp": math.exp, "log": math.log}
# Manning, Raghavan and Schütze, Introduction to Information Retrieval, Examples 13.1 and 13.2.
CHINA = {
    "train": [
        ["Chinese Beijing Chinese", "c"],
        ["Chinese Chinese Shanghai", "c"],
        ["Chinese Macao", "c"],
        ["Tokyo Japan Chinese", "j"],
    ],
    "test": "Chinese Chinese Chinese Tokyo Japan",
}


def aggregate_by_class(rows, labels, priors=None):
    """Return the classes, and each class's row count, column sums and log prior."""
    classes, class_indices = np.unique(labels, return_inverse=True)
    membership = np.eye(len(classes))[class_indices].T
    sizes = membership.sum(1)
    prior_values = [float(priors[label]) for label in classes] if priors else sizes / len(labels)
    return classes, sizes, membership @ rows, np.log(prior_values)


def build_word_answers(classes, words, priors, counts, likelihoods):
    """Return the expected prior, count and likelihood parts, by part name."""
    expected = {
        f"prior.{label}": np.exp(prior) for label, prior in zip(classes, priors, strict=True)
    }
    for index, label in enumerate(classes):
        for column, word in enumerate(words):
            expected[f"count.{label}.{word}"] = counts[index, column]
            expected[f"likelihood.{label}.{word}"] = likelihoods[index, column]
    return expected


def assert_scikit_learn_agrees(model, rows, labels, test, log_scores):
    actual = model.fit(rows, labels).predict_joint_log_proba([test])[0]
    np.testing.assert_allclose(actual, log_scores, rtol=1e-9, atol=1e-8, equal_nan=False)


def predict_answers(model, test):
    """Return the expected decision parts of the fitted scikit-learn `model` for `test`."""
    return compute_decision_answers(model.classes_, model.predict_joint_log_proba(test)[0])


def compute_decision_answers(classes, log_scores):
    """Return the parts derived from `log_scores`. `class` is the set of top-scoring classes."""
    expected = {"class": set(np.array(classes)[max(log_scores) - np.array(log_scores) < 1e-9])}
    for label, log_score in zip(classes, log_scores, strict=True):
        expected[f"score.{label}"] = np.exp(log_score)
        expected[f"log_score.{label}"] = log_score if log_score > LOG_OF_ZERO else np.nan
        expected[f"posterior.{label}"] = np.exp(log_score - np.logaddexp.reduce(log_scores))
    return expected


def as_float(value):
    """Return `value` as a float. For densities and logarithms this is much faster than SymPy."""
    if value is UNDEFINED:
        return value
    if value.is_Rational:
        return value.p / value.q
    if not value.args:
        return float(value)
    return FLOAT_OPERATIONS[type(value).__name__](*map(as_float, value.args))


def assert_answers_match(item, expected):
    """Assert that every answer of `item` matches the entry of `expected` with its name."""
    for part, value in item.solver.compute_all_answers().items():
        context = f"{part} for {item.givens.to_table()}"
        if isinstance(expected[part], set):
            actual = {value} if isinstance(value, str) else set(value)
            assert actual == expected[part], context
        else:
            actual = as_float(value)
            assert matches_oracle(actual, expected[part]), (
                f"{context}: {actual} != {expected[part]}"
            )
