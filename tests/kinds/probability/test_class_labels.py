"""Tests of label normalization in the naive Bayes kinds and in bayes-rule."""

import pytest

import stepkey
from stepkey import InputError

DOCUMENTS = ["win cash", "hi mum", "win now", "hi dad"]
ROWS_BY_KIND = {
    "naive-bayes": (DOCUMENTS, "win"),
    "bernoulli-naive-bayes": (DOCUMENTS, "win"),
    "categorical-naive-bayes": ([["a"], ["b"], ["a"], ["b"]], ["a"]),
    "gaussian-naive-bayes": ([[1], [5], [2], [7]], [3]),
}


def solve_with_labels(kind, labels, **givens):
    rows, test = ROWS_BY_KIND[kind]
    train = list(zip(rows, labels.split(), strict=True))
    return stepkey.solve(kind, train=train, test=test, **givens).answers


@pytest.mark.parametrize("kind", ROWS_BY_KIND)
def test_equivalent_labels_are_one_class(kind):
    priors = {"spam": 0.3, "ham": 0.7}
    expected = solve_with_labels(kind, "spam ham spam ham", priors=priors)
    assert solve_with_labels(kind, "Spam ham SPAM ｈａｍ", priors=priors) == expected
    assert solve_with_labels(kind, "1 0 1.0 0.0") == solve_with_labels(kind, "1 0 1 0")


@pytest.mark.parametrize("kind", ROWS_BY_KIND)
def test_misspelt_class_is_rejected(kind):
    with pytest.raises(InputError, match="“spm” looks like a misspelling of “spam”"):
        solve_with_labels(kind, "spam ham spm ham")


def test_feature_values_are_unified_within_each_feature():
    def solve_rows(rows, test):
        train = [row.split() for row in rows]
        return stepkey.solve("categorical-naive-bayes", train=train, test=test).answers

    expected = solve_rows(["sun 1 y", "sun 1 y", "rain 2 n"], "sun 1")
    assert solve_rows(["Sun 1 y", "sun 1.0 y", "rain 2 n"], "SUN 1.00") == expected


def test_hypotheses_are_unified_across_tables():
    priors = {"A": 0.4, "B": 0.6}
    expected = stepkey.solve("bayes-rule", priors=priors, likelihoods={"A": 0.9, "B": 0.2})
    actual = stepkey.solve("bayes-rule", priors=priors, likelihoods={"a": 0.9, "ｂ": 0.2})
    assert actual.answers == expected.answers


@pytest.mark.parametrize(
    ("kind", "givens"),
    [
        ("bayes-rule", {"priors": {"A": 0.5, "a": 0.5}, "likelihoods": {"A": 1, "a": 0}}),
        ("bayes-rule", {"priors": {"A": 0.5, "A ": 0.2, "B": 0.8}, "likelihoods": [1, 0]}),
        ("naive-bayes", {"counts": {"s": {"Win": 1, "win": 2}, "h": {"hi": 1}}, "test": "win"}),
        ("categorical-naive-bayes", {"train": [[["Aa"], 1], [["AA"], 2]], "test": "AA"}),
        ("categorical-naive-bayes", {"counts": {"y": [{"A": 1, "a": 1, "b": 1}]}, "test": "a"}),
    ],
)
def test_distinct_labels_with_equal_normal_form_are_rejected(kind, givens):
    with pytest.raises(InputError, match="are the same label"):
        stepkey.solve(kind, **givens)
