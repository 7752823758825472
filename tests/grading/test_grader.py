"""Verdicts, causes and mistake diagnoses that `grade_answers` returns."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import stepkey
from stepkey.grading.grader import grade_answers

CHINESE_CORPUS_GIVENS = {
    "train": [
        ["Chinese Beijing Chinese", "c"],
        ["Chinese Chinese Shanghai", "c"],
        ["Chinese Macao", "c"],
        ["Tokyo Japan Chinese", "j"],
    ],
    "test": "Chinese Chinese Chinese Tokyo Japan",
}


def grade_problem(kind, givens, answers, strict=False):
    """Return the result of each part in `answers` for the problem with `givens`."""
    return grade_answers(stepkey.solve(kind, ask=list(answers), **givens).item, answers, strict)


def get_diagnoses(*args, **options):
    """Return the (verdict, mistake) pair of each result of `grade_problem`."""
    return [(result.verdict, result.mistake) for result in grade_problem(*args, **options)]


def build_matrix_givens(tp, fp, fn=1, tn=1):
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn}


def grade_precision(tp, fp, submitted, strict=False):
    return grade_problem(
        "confusion-matrix", build_matrix_givens(tp, fp, fn=97), {"precision": submitted}, strict
    )[0]


@pytest.mark.parametrize(
    "submitted",
    [
        *[
            "3/4",
            "6/8",
            ".75",
            "0,75",
            "75%",
            r"\frac{3}{4}",
            "３／４",
            "7.5e-1",
            "¾",
            "75 percent",
        ],
        *["precision = 0.75", "정밀도 = 3/(3+1) = 75%", "TP/(TP+FP) = 3/4", "약 0.75", "$0.75$"],
    ],
)
def test_equivalent_notations_of_fraction_are_correct(submitted):
    assert grade_precision(3, 1, submitted, strict=True).verdict == "correct"


@pytest.mark.parametrize(
    ("submitted", "verdict"),
    [
        ("2√3", "correct"),
        ("2*sqrt(3)", "correct"),
        (r"\sqrt{12}", "correct"),
        ("2", "wrong"),
        ("3", "wrong"),
    ],
)
def test_square_root_verdicts(submitted, verdict):
    assert grade_problem("means", {"values": [2, 6]}, {"gm": submitted})[0].verdict == verdict


@pytest.mark.parametrize("values", [[1000, 1500], [1, 1.5]])
def test_ambiguous_comma_is_correct_if_either_parse_matches(values):
    assert get_diagnoses("means", {"values": values}, {"am": "1,250"}) == [("correct", None)]


def test_ambiguous_comma_in_given_raises_input_error():
    with pytest.raises(stepkey.InputError, match=r"could be 1250 or 1\.250"):
        stepkey.solve("means", values=["1,250", 2])


@pytest.mark.parametrize(
    ("tp", "fp", "submitted", "strict", "verdict", "cause"),
    [
        (5, 3, "0.63", False, "correct", ""),
        (5, 3, "63%", False, "correct", ""),
        (5, 3, "0.63", True, "imprecise", "too_few_digits"),
        (5, 3, "0.62", False, "imprecise", "cut_off"),
        (5, 3, "1", False, "wrong", "unknown"),
        (26, 25, "0.51", True, "correct", ""),
        (3, 10**7 - 3, "0", False, "wrong", "unknown"),
        (3, 10**7 - 3, "4e-7", False, "wrong", "unknown"),
        (61, 999_930, "6.1 × 10^-5", False, "correct", ""),
        (2, 1, "2/3 = 0.7", True, "correct", ""),
        (2, 1, "2/(2+1) = 2/4 = 0.667", False, "wrong", "broken_link"),
        (2, 1, "5/7 = 0.7", False, "wrong", "working"),
        (2, 1, "66.7", False, "wrong", "percent"),
        (2, 1, "-", False, "blank", "blank"),
        (2, 1, "", False, "blank", "blank"),
        (0, 0, "정의되지 않음", False, "correct", ""),
        (0, 0, "Undefined", False, "correct", ""),
        (0, 0, "0", False, "wrong", "zero_by_convention"),
    ],
)
def test_number_verdicts_and_causes(tp, fp, submitted, strict, verdict, cause):
    result = grade_precision(tp, fp, submitted, strict)
    assert (result.verdict, result.cause) == (verdict, cause)


@pytest.mark.parametrize(
    "submitted", ["10,108 m²", "10108 m^2", "10108개", "10108 emails", "10 108 km/h"]
)
def test_trailing_unit_is_ignored(submitted):
    assert get_diagnoses("means", {"values": [10100, 10116]}, {"am": submitted}) == [
        ("correct", None)
    ]


def test_percent_sign_is_not_ignored():
    assert get_diagnoses("means", {"values": [50, 100]}, {"am": "75%"}) == [("wrong", None)]


@pytest.mark.parametrize(
    "submitted",
    [
        "9^9^9^9",
        "__import__('os').getcwd()",
        "1/",
        "half",
        "3 quarters",
        "2 3",
        pytest.param("1" * 10**6, id="long"),
    ],
)
def test_unparsable_answer_gets_unreadable_verdict(submitted):
    result = grade_precision(3, 1, submitted)
    assert result.verdict == "unreadable"
    assert result.error.format_message("ko")


def test_first_false_link_in_chain_is_reported():
    link = grade_precision(3, 1, "3/(3+1) = 3/4 = 0.8/1 = 0.9").broken_link
    assert [float(term.value) for term in link.terms] == [0.75, 0.8]


def test_early_rounding_is_reported_as_cause_of_imprecision():
    answers = {"precision": "0.67", "recall": "0.17", "f1": "0.271"}
    results = grade_problem("confusion-matrix", build_matrix_givens(2, 1, 10), answers)
    assert [result.verdict for result in results] == ["correct", "correct", "imprecise"]
    assert (results[2].cause, results[2].rounding.digit_count) == ("early_rounding", 2)


def test_answer_consistent_with_earlier_error_is_follow_through():
    answers = {"precision": "1/2", "recall": "1/6", "f1": "1/4"}
    assert [
        verdict
        for verdict, _ in get_diagnoses("confusion-matrix", build_matrix_givens(2, 1, 10), answers)
    ] == [
        "wrong",
        "correct",
        "follow-through",
    ]


def test_follow_through_is_denied_for_trivialized_step():
    results = grade_problem(
        "confusion-matrix",
        build_matrix_givens(2, 1, 10),
        {"precision": "1", "recall": "1", "f1": "1"},
    )
    assert [result.verdict for result in results] == ["wrong"] * 3
    assert results[2].cause == "trivial"


def test_diagnosis_prefers_mistake_that_matches_more_parts():
    givens = build_matrix_givens(6, 2, 3, 9)
    assert get_diagnoses("confusion-matrix", givens, {"precision": "2/3"}) == [
        ("wrong", "used_recall")
    ]
    swapped = {"precision": "2/3", "recall": "3/4"}
    assert get_diagnoses("confusion-matrix", givens, swapped) == [("wrong", "transposed")] * 2


def test_one_digit_or_binary_answer_gets_no_diagnosis():
    assert get_diagnoses(
        "confusion-matrix", build_matrix_givens(7, 1, 8), {"precision": "0.5"}
    ) == [("wrong", None)]
    assert get_diagnoses("naive-bayes", CHINESE_CORPUS_GIVENS, {"class": "J"}) == [("wrong", None)]


def test_mistake_is_diagnosed_after_earlier_wrong_value():
    answers = {"precision": "1/2", "recall": "1/6", "f1": "1/3"}
    assert get_diagnoses("confusion-matrix", build_matrix_givens(2, 1, 10), answers)[2] == (
        "wrong",
        "arithmetic_mean",
    )


def test_sampled_class_label_is_accepted_in_either_language():
    exercise = stepkey.draw("naive-bayes", seed=1, setting="spam")
    korean_label = {"spam": "스팸", "ham": "정상"}[exercise.answers["class"]]
    assert exercise.check({"class": korean_label})
    assert not exercise.check({"class": "스팸" if korean_label == "정상" else "정상"})


@given(*[st.integers(1, 500)] * 3)
def test_tolerance_accepts_only_floating_point_error(tp, fp, fn):
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    f1 = 2 * precision * recall / (precision + recall)
    item = stepkey.solve("confusion-matrix", tp=tp, fp=fp, fn=fn, tn=1, ask="f1")
    assert item.check(f1=f1) and item.check(f1=f"{f1:.15g}")
    assert not item.check(f1=f"{f1 * (1 + 1e-12):.16f}")


@pytest.mark.parametrize(
    ("fn", "submitted", "expected"),
    [
        (5, "0.8", ("wrong", "used_precision")),  # Also 0.889, truncated.
        (8, "0.8", ("wrong", "used_precision")),  # Also 0.833, with too few digits.
        (5, "0.888", ("imprecise", None)),
        (5, "0.9", ("imprecise", None)),
    ],
)
def test_exact_value_of_a_mistake_is_not_imprecise(fn, submitted, expected):
    givens = build_matrix_givens(40, 10, fn, 44)
    assert get_diagnoses("confusion-matrix", givens, {"recall": submitted}, strict=True) == [
        expected
    ]
