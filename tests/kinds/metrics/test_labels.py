"""Tests for class label normalization and positive label resolution."""

import pytest

import stepkey
from stepkey import InputError
from tests.support import assert_solves

SCORES = [0.9, 0.1, 0.8, 0.2]


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ("Spam, ham, spam, ham", "spam"),
        ("spam, HAM, ｓｐａｍ, ham", "SPAM"),
        (["정상 메일", "스팸", "정상메일", "스팸"], "정상  메일"),
        ([1, 0, "1.0", "0.0"], None),
        (["+1", "-1", "1.000e+00", "−1"], None),
        ("True, false, TRUE, False", None),
    ],
)
def test_equivalent_labels_are_one_class(labels, positive):
    givens = {"labels": labels, "scores": SCORES} | ({"positive": positive} if positive else {})
    assert_solves("roc-auc", givens, {"auc": "1"})
    assert_solves("threshold", givens | {"thresholds": [0.5]}, {"precision.0.5": "1"})


def test_labels_are_unified_across_fields():
    givens = {"actual": "Cat dog cat DOG", "predicted": "cat Dog dog dog"}
    assert_solves("confusion-matrix", givens | {"positive": "CAT"}, {"recall": "1/2"})
    assert_solves("micro-macro", givens | {"classes": "CAT Dog"}, {"recall.CAT": "1/2"})


@pytest.mark.parametrize(
    "givens",
    [
        {"matrix": [[1, 2], [3, 4]], "classes": ["A", "a"]},
        {"matrix": [[1, 2], [3, 4]], "classes": ["1", "1.0"]},
        {"actual": "A a A", "predicted": "a a A"},
    ],
)
def test_evidently_distinct_labels_are_not_merged(givens):
    with pytest.raises(InputError, match="are the same label"):
        stepkey.solve("micro-macro", **givens)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ("spam ham spm ham", "spam"),
        ("spam ham sapm ham", "spam"),
        ("spam ham span ham", "spam"),
        ("스팸 정상 스펨 정상", "스팸"),
        ("yes no 1 no", "yes"),
    ],
)
def test_stray_label_is_rejected_unless_declared(labels, positive):
    givens = {"labels": labels, "scores": SCORES, "positive": positive}
    with pytest.raises(InputError, match=f"“{labels.split()[2]}”"):
        stepkey.solve("roc-auc", **givens)
    assert_solves("roc-auc", givens | {"classes": labels.split()[:3]}, {"auc": "1"})


def test_predictions_with_another_name_for_the_positive_class_are_rejected():
    with pytest.raises(InputError, match="“junk” would count as negative"):
        stepkey.solve("confusion-matrix", actual="spam ham", predicted="junk ham", positive="spam")


@pytest.mark.parametrize(
    "labels", ["cat dog bird dog", "0 1 2 1", "class1 class2 class3 class2", "NN VB NNS VB"]
)
@pytest.mark.parametrize("lang", ["en", "ko"])
def test_one_against_rest_lists_the_negative_labels(run, labels, lang):
    positive, *negatives = labels.split()[:3]
    givens = (f"actual={labels}", f"predicted={labels}", f"positive={positive}")
    output = " ".join(run("solve", "confusion-matrix", *givens, "--lang", lang).stdout.split())
    assert f": {', '.join(negatives)}." in output
