"""Tests of the naive-bayes (multinomial) kind."""

import numpy as np
import pytest
from sklearn.naive_bayes import MultinomialNB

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

KIND = "naive-bayes"
UNIFORM_PRIORS = {"a": "1/2", "b": "1/2"}


def as_matrix(givens):
    """Return the words, training matrix, labels and test matrix for scikit-learn.

    For a table of counts or likelihoods, the last column holds the unlisted words.
    """
    if givens.train:
        documents, labels = zip(*givens.train, strict=True)
        words = sorted({word for document in documents for word in document.split()})
        rows = np.array(
            [[d.split().count(word) for word in words] for d in (*documents, givens.test)]
        )
        rows = np.minimum(rows, 1) if givens.binary else rows
        return words, rows[:-1], labels, rows[-1:]
    table = givens.counts or givens.likelihoods
    words = sorted(next(iter(table.values())))
    rows = np.zeros((len(table) + 1, givens.vocabulary or len(words) + 1))
    for row, (label, listed) in zip(rows, table.items(), strict=False):
        row[: len(words)] = [listed[word] for word in words]
        row[-1] += (givens.tokens[label] if givens.counts else 1) - row.sum()
    rows[-1, : len(words)] = [givens.test.split().count(word) for word in words]
    return words, rows[:-1], list(table), rows[-1:]


def compute_expected_answers(givens, alpha, with_scikit_learn):
    """Return the expected answers from NumPy, also checked if `with_scikit_learn` is set."""
    words, rows, labels, (test,) = as_matrix(givens)
    alpha = NO_SMOOTHING if givens.likelihoods or not alpha else alpha
    classes, _, counts, priors = aggregate_by_class(rows, labels, givens.priors)
    likelihoods = (counts + alpha) / (counts + alpha).sum(1, keepdims=True)
    log_scores = priors + np.log(likelihoods) @ test
    if with_scikit_learn:
        model = MultinomialNB(alpha=alpha, class_prior=givens.priors and np.exp(priors))
        assert_scikit_learn_agrees(model, rows, labels, test, log_scores)
    expected = compute_decision_answers(classes, log_scores) | {"vocabulary": rows.shape[1]}
    expected |= {f"tokens.{label}": row.sum() for label, row in zip(classes, counts, strict=True)}
    return expected | build_word_answers(classes, words, priors, counts, likelihoods)


def test_answers_match_numpy_and_scikit_learn():
    for index, item in enumerate(draw_unfiltered_items(KIND)):
        givens, with_scikit_learn = item.givens, index % SKLEARN_INTERVAL == 0
        expected = compute_expected_answers(givens, float(givens.alpha), with_scikit_learn)
        if givens.compare:
            expected |= {
                f"unsmoothed_{part}": value
                for part, value in compute_expected_answers(givens, 0, with_scikit_learn).items()
            }
        assert_answers_match(item, expected)
        for row in (givens.likelihoods or {}).values():
            assert sum(row.values()) < 0.5, "The four listed likelihoods must sum to less than 0.5."


def test_smoothing_removes_zero_score_and_changes_prediction():
    for seed in range(30):
        answers = stepkey.draw(KIND, form="zero", seed=seed).answers
        assert answers["unsmoothed_class"] != answers["class"]
        assert answers[f"unsmoothed_score.{answers['class']}"] == 0


def test_other_class_total_is_identified_for_each_of_three_classes():
    train = [["x", "a"], ["x y", "b"], ["x y y", "c"]]
    item = stepkey.solve(KIND, train=train, test="x").item
    submitted = {"likelihood.a.x": "2/5", "likelihood.b.x": "2/3", "likelihood.c.x": "2/4"}
    assert {result.mistake for result in grade_answers(item, submitted)} == {"other_class_total"}


def test_textbook_example_matches_published_answers():
    answers = {"vocabulary": "6", "likelihood.c.chinese": "3/7", "likelihood.c.tokyo": "1/14"}
    answers |= {"likelihood.j.chinese": "2/9", "score.c": "81/268912", "score.j": "8/59049"}
    assert_solves(KIND, CHINA, answers | {"posterior.c": "4782969/6934265", "class": "c"})


def test_textbook_example_as_counts_has_same_scores():
    counts = {"c": {"Chinese": 5, "tokyo": 0}, "j": {"chinese": 1, "tokyo": 1, "japan": 1}}
    givens = {"priors": {"c": "3/4", "j": 0.25}, "counts": counts, "tokens": {"c": 8, "j": 3}}
    givens |= {"vocabulary": 6, "test": CHINA["test"]}
    assert_solves(KIND, givens, {"score.c": "81/268912", "score.j": "8/59049", "class": "c"})


@pytest.mark.parametrize(
    ("givens", "answers"),
    [
        (
            {"train": [["red red blue", "a"], ["green", "b"]], "test": "red"},
            {"likelihood.a.red": "3/6"},
        ),
        (
            {"train": [["Red, RED!", "a"], [["blue", "red"], "b"]], "test": "red... pink?"},
            {"vocabulary": "2", "score.a": "1/2 * 3/4", "score.b": "1/2 * 2/4"},
        ),
        ({"train": [["x", "a"], ["y", "b"]], "test": "x y"}, {"class": ["a", "b"]}),
        ({"train": [["x", "a"], ["y", "b"], ["y", "b"]], "test": "z"}, {"posterior.b": "2/3"}),
        ({"train": [["좋다 좋다", 1], ["싫다", 0]], "test": "좋다"}, {"score.1": "3/8"}),
        (CHINA | {"alpha": 0}, {"score.c": "0", "score.j": "1/972", "class": "j"}),
        (CHINA | {"compare": True}, {"unsmoothed_class": "j", "class": "c"}),
        (CHINA | {"priors": {"c": "1/2", "j": "1/2"}}, {"score.j": "16/59049", "class": "j"}),
        (
            {"train": [[[2, 1, 0], "a"], [[0, 1, 0], "b"]], "test": [2, 0, 1]},
            {"vocabulary": "3", "score.a": "1/2 * (3/6)**2 * 1/6"},
        ),
        (CHINA | {"alpha": 0.5}, {"likelihood.c.chinese": "1/2", "likelihood.j.macao": "1/12"}),
        (CHINA | {"binary": True}, {"tokens.c": "6", "score.c": "3/4 * 4/12 * 1/12 * 1/12"}),
        (
            {"train": [["x", "a"], ["y", "b"]], "test": "x y", "alpha": 0},
            {"score.a": "0", "posterior.a": "undefined", "class": ["a", "b"]},
        ),
        (
            {"train": [["x", "a"], ["!", "b"]], "test": "x", "alpha": 0},
            {"score.b": "undefined", "class": "undefined"},
        ),
        (
            {
                "priors": UNIFORM_PRIORS,
                "likelihoods": {"a": {"x": "20%"}, "b": {"x": 0.1}},
                "test": "x x",
            },
            {"score.a": "1/50", "posterior.a": "4/5"},
        ),
    ],
)
def test_user_givens_produce_expected_answers(givens, answers):
    assert_solves(KIND, givens, answers)


@pytest.mark.parametrize(
    ("submitted", "expected"),
    [
        ({"count.c.chinese": "6", "count.c.tokyo": "1"}, ["counted_all_classes"] * 2),
        (
            {f"likelihood.j.{word}": "2/6" for word in ("chinese", "tokyo", "japan")}
            | {"score.j": "1/972", "class": "j"},
            ["class_vocabulary"] * 3 + ["follow-through"] * 2,
        ),
        (
            {
                "score.c": "3/4 * (6/14)^3 * 1/14 * 1/14 = 0.0003",
                "score.j": "1/4 * (2/9)^3 * 2/9 * 2/19 = 0.0001",
            },
            ["correct", "wrong"],
        ),
        ({"prior.c": "8/11"}, ["prior_from_tokens"]),
        ({"likelihood.c.chinese": "6/9"}, ["other_class_total"]),
    ],
)
def test_grader_identifies_mistakes_from_published_keys(submitted, expected):
    results = grade_answers(stepkey.solve(KIND, **CHINA).item, submitted)
    assert [result.mistake or result.verdict for result in results] == expected


COUNTS = {"priors": UNIFORM_PRIORS, "counts": {"a": {"x": 2}, "b": {"y": 1}}, "test": "x"}


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"test": "x"}, "train is missing"),
        ({"train": CHINA["train"]}, "test is missing"),
        ({"train": [["x", "a"]], "test": "x"}, "from 2 to 50 classes, not 1"),
        ({"train": [["x"], ["y", "b"]], "test": "x"}, "item 1.*1, and the minimum is 2"),
        (CHINA | {"alpha": -1}, "alpha"),
        (CHINA | COUNTS, "not both"),
        (CHINA | {"vocabulary": 9}, "vocabulary: This goes with counts"),
        (CHINA | {"compare": True, "alpha": 0}, "compare: This needs"),
        (COUNTS | {"tokens": {"a": 5, "b": 5}}, "vocabulary is missing"),
        (CHINA | {"test": "tokyo " * 5000}, "test: This has more than"),
        (COUNTS | {"priors": {"a": 0.5, "b": 0.4}}, "add up to"),
        (COUNTS | {"priors": {"a": 0.5, "c": 0.5}}, "priors: Its classes"),
        (COUNTS | {"tokens": {"a": 1, "b": 1}}, "tokens, a: 1 is less"),
        (COUNTS | {"vocabulary": 1}, "vocabulary: 1 is less"),
        (
            {"priors": UNIFORM_PRIORS, "likelihoods": {"a": {"x": 1}, "b": {"y": 1}}, "test": "x"},
            "missing",
        ),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)


def test_posteriors_are_omitted_when_score_sum_exceeds_bit_limit():
    totals = {"a": 999_983, "b": 999_979, "c": 999_961}
    counts = {label: {"win": 1} for label in totals}
    givens = {"priors": dict.fromkeys(totals, "1/3"), "counts": counts, "tokens": totals}
    solution = stepkey.solve(KIND, **givens, alpha=0, test="win " * 15)
    assert "posterior.a" in solution.answers
    solution = stepkey.solve(KIND, **givens, alpha=0, test="win " * 300)
    assert solution.answers["class"] == "c"
    assert "posterior.a" not in solution.answers
    assert "posteriors are left out" in " ".join(str(solution).split())


def test_large_model_lists_only_test_word_likelihoods():
    train = [[" ".join(f"w{label}x{n}" for n in range(41)), label] for label in range(50)]
    answers = stepkey.solve(KIND, train=train, test="w7x0").answers
    assert answers["class"] == "7"
    assert sum(part.startswith("likelihood.") for part in answers) == 50
