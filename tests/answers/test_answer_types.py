"""Parsing and grading of each answer type, and the notices for uncertain zero scores."""

import csv
from pathlib import Path

import pytest

import stepkey
from stepkey.exams.exam import read_question
from stepkey.grading.grader import grade_answers
from stepkey.problem.item import build_item
from stepkey.problem.problem import Problem

ARITHMETIC_SEQUENCE = {"type": "arithmetic", "terms": {1: 3, 2: 7}, "n": 10}
ODD_NUMBERS = {"type": "arithmetic", "terms": {1: 3, 2: 5}, "n": 10}
FIXED_SUM = {
    "expression": "xy",
    "domain": "x > 0, y > 0",
    "constraint": "3x + y = 4",
    "goal": "max",
}


def grade_part(kind_name, givens, part, submitted, setting=""):
    question = read_question({"kind": kind_name, "given": givens})
    item = build_item(Problem(question.kind, question.given, setting), [part])
    return grade_answers(item, {part: submitted}, strict=True)[0]


def grade_precision(tp, fp, submitted):
    return grade_part(
        "confusion-matrix", {"tp": tp, "fp": fp, "fn": 97, "tn": 5}, "precision", submitted
    )


def grade_own_question(answer, submitted, **keys):
    """Return the result for a teacher-written question with `answer` and the extra `keys`."""
    item = read_question({"text": "Find it.", "answer": answer, **keys}).build_own_item()
    return grade_answers(item, {"answer": submitted}, strict=True)[0]


@pytest.mark.parametrize(
    ("tp", "fp", "submitted"),
    [
        (121, 129, "121/250 (0.484)"),
        (121, 129, "121/250(0.484)"),
        (121, 129, "0.484 (121/250)"),
        (121, 129, "121/250 (= 48.4%)"),
        (121, 4, "0.968 (96.8%)"),
        (8, 1, "8/9 or 0.889"),
        (8, 1, "8/9, 0.889"),
        (8, 1, "8/9,0.889"),
        (8, 1, "0.9 or 0.889"),
        (8, 1, "8/9 또는 약 0.889"),
        (8, 1, "precision = 8/(8+1) = 8/9 (≈ 0.889), i.e. 88.9%"),
        (8, 1, "0.889 (3 d.p.)"),
        (8, 1, "8/9 -> 0.889"),
        (8, 1, "The precision is 0.889"),
        (8, 1, "정밀도는 0.889이다."),
        (8, 1, "0.888..."),
        (1, 2, "0.333..."),
        (1, 2, "0.33…"),
        (1, 2, "33.3...%"),
        (1, 2, "0.(3)"),
        (1, 2, r"0.\overline{3}"),
        (1, 2, "0.3\u0307"),
        (1, 5, "0.1(6)"),
        (1, 5, "1/6 = 0.1666..."),
        (1, 6, "0.1428..."),
        (1, 6, r"0.\dot{1}4285\dot{7}"),
        (1, 999, "1 e-3"),
    ],
)
def test_equivalent_notations_are_correct(tp, fp, submitted):
    assert grade_precision(tp, fp, submitted).verdict == "correct"


@pytest.mark.parametrize(
    ("submitted", "verdict", "cause"),
    [
        ("8/9 (0.85)", "wrong", "broken_link"),
        ("0.889 (1)", "wrong", "broken_link"),
        ("8/9 or 0.5", "wrong", "several_values"),
        ("0.5, 8/9", "wrong", "several_values"),
        ("0.89 (89%)", "imprecise", "too_few_digits"),
        ("0.887...", "wrong", "unknown"),
        ("recall = 8/9", "wrong", "foreign_label"),
        ("재현율: 8/9", "wrong", "foreign_label"),
        ("p >= 8/9", "wrong", "inequality"),
        ("< 0.889", "wrong", "inequality"),
        ("precision != 8/9", "wrong", "inequality"),
        ("0.889 kg", "wrong", "no_unit"),
        ("∞", "wrong", "unknown"),
        ("about eight ninths", "unreadable", ""),
    ],
)
def test_inconsistent_values_labels_and_relations_are_rejected(submitted, verdict, cause):
    result = grade_precision(8, 1, submitted)
    assert (result.verdict, result.cause) == (verdict, cause)


def test_exponent_may_follow_a_space():
    assert grade_part("means", {"values": [10**10] * 2}, "am", "1 e10").verdict == "correct"


@pytest.mark.parametrize(
    ("givens", "submitted", "verdict"),
    [
        (ARITHMETIC_SEQUENCE, "3+(n-1)4", "correct"),
        (ARITHMETIC_SEQUENCE, "4N-1", "correct"),
        (ARITHMETIC_SEQUENCE, "aₙ = 3 + 4(n − 1) = 4n − 1", "correct"),
        (ARITHMETIC_SEQUENCE, "a(n) = 4n - 1", "correct"),
        (ARITHMETIC_SEQUENCE, "a_n = a_1 + (n-1)d = 4n - 1", "correct"),
        (ARITHMETIC_SEQUENCE, "an = 4n - 1", "correct"),
        (ODD_NUMBERS, "a_n - 2n = 1", "correct"),
        (ODD_NUMBERS, "a_n - 2n = 3", "wrong"),
        (ODD_NUMBERS, "3 + 2n = 2n + 1", "wrong"),
        (ODD_NUMBERS, "a_n = 3 + 2n = 2n + 1", "wrong"),
        (ODD_NUMBERS, "a_n > 2n + 1", "wrong"),
        (ODD_NUMBERS, "d = 2n + 1", "wrong"),
        (ODD_NUMBERS, "2k + 1", "unreadable"),
        (ODD_NUMBERS, "no idea", "unreadable"),
    ],
)
def test_formula_verdicts(givens, submitted, verdict):
    assert grade_part("sequence", givens, "formula", submitted).verdict == verdict


def test_false_link_in_formula_is_reported():
    result = stepkey.solve("sequence", **ODD_NUMBERS).check(formula="3 + 2n = 2n + 1")
    assert "breaks at 3 + 2n = 2n + 1" in repr(result)


@pytest.mark.parametrize("submitted", ["∞", r"$\infty$", "divergent", "It diverges.", "발산한다"])
@pytest.mark.parametrize(("second_term", "verdict"), [(8, "correct"), (2, "wrong")])
def test_divergence_is_correct_only_for_a_divergent_series(submitted, second_term, verdict):
    givens = {"type": "geometric", "terms": {1: 4, 2: second_term}}
    assert grade_part("sequence", givens, "infinite_sum", submitted).verdict == verdict


@pytest.mark.parametrize(
    ("submitted", "verdict", "cause"),
    [
        ("41.6", "correct", ""),
        ("41.6 km/h", "correct", ""),
        ("41.6km per hour", "correct", ""),
        ("시속 41.6km", "correct", ""),
        (r"$41.6\,\text{km/h}$", "correct", ""),
        ("208/5 km/h (41.6 km/h)", "correct", ""),
        ("11.556 m/s", "correct", ""),
        ("41.6 m/s", "wrong", "wrong_unit"),
        ("41.6 mph", "wrong", "wrong_unit"),
        ("41.6 kg", "wrong", "wrong_unit"),
        ("41.6 km", "wrong", "wrong_unit"),
        ("$41.6", "wrong", "wrong_unit"),
        ("41.6 apples", "wrong", "wrong_unit"),
        ("x >= 41.6", "wrong", "inequality"),
    ],
)
def test_unit_of_a_speed_is_checked(submitted, verdict, cause):
    result = grade_part("means", {"values": [26, 104], "nature": "rates"}, "hm", submitted, "speed")
    assert (result.verdict, result.cause) == (verdict, cause)


@pytest.mark.parametrize(
    ("submitted", "verdict"),
    [("x=2/3", "correct"), ("y=2/3", "wrong"), ("z = 2/3", "wrong"), ("x ≥ 2/3", "wrong")],
)
def test_label_must_name_the_asked_variable(submitted, verdict):
    assert grade_part("am-gm", FIXED_SUM, "at.x", submitted).verdict == verdict


def test_tokens_are_case_sensitive_only_for_case_normalization():
    givens = {"text": "The Cat", "rules": ["lowercase"]}
    assert grade_part("normalization", givens, "tokens", "the, cat").verdict == "correct"
    assert grade_part("normalization", givens, "tokens", "tokens: the cat").verdict == "correct"
    result = grade_part("normalization", givens, "tokens", "The, Cat")
    assert (result.verdict, result.mistake) == ("wrong", "kept_case")
    assert (
        grade_part("tokenization", {"text": "The Cat"}, "tokens", "the, cat").verdict == "correct"
    )


@pytest.mark.parametrize(
    ("submitted", "verdict"),
    [
        ("stem: hop", "correct"),
        ("hopping → hop", "correct"),
        ("Hop.", "correct"),
        ("hopp", "wrong"),
        ("hop or hopp", "unreadable"),
    ],
)
def test_word_verdicts(submitted, verdict):
    assert (
        grade_part("stemming", {"words": ["hopping"]}, "stem.hopping", submitted).verdict == verdict
    )


def test_any_analysis_of_an_ambiguous_sentence_is_correct():
    solution = stepkey.solve("morphemes", text="산 사람")
    analyses = solution.answers["morphemes"]
    assert len(analyses) > 1
    rejected = [
        analysis for analysis in analyses if not solution.check(morphemes=" + ".join(analysis))
    ]
    assert rejected == []


@pytest.mark.parametrize(
    ("answer", "submitted", "verdict"),
    [
        ("2x+1", "2x + 1", "correct"),
        ("2x+1", "y = 1 + 2*x", "correct"),
        ("2x+1", "2x - 1", "wrong"),
        (r"$\frac{1}{x^2}$", "x^-2", "correct"),
        (1.602, "1.60206", "correct"),
        (1.602, "log_10(40)", "correct"),
        (1.602, "log(40)", "correct"),
        (3.689, "log 40", "correct"),
        (1.602, "ln(40)", "wrong"),
        (1.602, "1.603", "wrong"),
        (1.602, "1.6", "imprecise"),
        (3.14, "pi", "correct"),
        (0.5, "0.54", "wrong"),
        (1.25, "1.254", "wrong"),
        ("$5", "5", "correct"),
        ("$5", "5 dollars", "correct"),
        ("$5", "500 cents", "correct"),
        ("$5", "5 cents", "wrong"),
        ("$5", "€5", "wrong"),
        ("41.6 km/h", "41.6", "correct"),
        ("41.6 km/h", "41.6 m/s", "wrong"),
        ("x = 2/3", "0.667", "correct"),
        ("x = 2/3", "y = 2/3", "wrong"),
        ("TF-IDF", "tf-idf", "correct"),
        ("n-gram", "n gram", "wrong"),
        (["1/2", "half"], "Half", "correct"),
        (["1/2", "half"], "0.5", "correct"),
    ],
)
def test_own_answer_verdicts(answer, submitted, verdict):
    assert grade_own_question(answer, submitted).verdict == verdict


def test_own_question_declares_or_implies_unit_case_and_variable():
    assert grade_own_question(12, "12 N", unit="N").verdict == "correct"
    assert grade_own_question(12, "12 kg", unit="N").verdict == "wrong"
    assert grade_own_question("usa", "USA", case_sensitive=True).verdict == "wrong"
    assert grade_own_question(48, "48 km/h", text="Find the speed in km/h.").verdict == "correct"
    assert grade_own_question(48, "48 kg", text="Find the speed in km/h.").verdict == "wrong"
    assert grade_own_question("2/3", "y=2/3", text="Solve $3x = 2$ for $x$.").verdict == "wrong"


@pytest.mark.parametrize(
    ("submitted", "verdict"),
    [
        ("B. geometric", "correct"),
        ("②번", "correct"),
        ("Geometric", "correct"),
        ("A", "wrong"),
        ("A. geometric", "unreadable"),
        ("A, B", "unreadable"),
        ("2", "unreadable"),
        ("geometic", "unreadable"),
    ],
)
def test_choice_verdicts(submitted, verdict):
    options = ["arithmetic", "geometric", "harmonic"]
    assert grade_own_question("geometric", submitted, options=options).verdict == verdict


def test_grade_emits_notice_for_each_uncertain_zero_score(run):
    questions = [{"text": "Find it.", "answer": answer} for answer in ("$5", 0.33, 7, "recall")]
    stepkey.make({"question": questions}, format="md", out="quiz")
    with Path("answers.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["name", "1", "2", "3", "4"], ["Ann", "5 cents", "1/3", "seven-ish", "sensitivity"]]
        )
    report = run("grade", "quiz/record.json", "answers.csv", "--json")
    assert report["students"][0]["score"] == 0
    phrases = ["in cents", "rounds to", "not a number", "not the answer that you set"]
    for phrase, notice in zip(phrases, report["notices"], strict=True):
        assert phrase in notice
