"""The `solve` and `list` commands, and their Python equivalents."""

import shlex
from pathlib import Path

import pytest

import stepkey
from stepkey import wording
from tests.support import KINDS


@pytest.mark.parametrize("kind", KINDS)
def test_example_command_from_list_succeeds(run, kind):
    command = run("list", kind).stdout.splitlines()[-1]
    (item,) = run(*shlex.split(command)[1:], "--json")["problems"]
    assert item["kind"] == kind
    assert item["answers"]
    assert item["steps"]


def test_list_returns_every_kind(run):
    listed_kinds = run("list", "--json", "--lang", "ko")["kinds"]
    assert len(listed_kinds) == 22
    assert {"kind": "confusion-matrix", "title": "혼동 행렬", "family": "metrics"} in listed_kinds


@pytest.mark.parametrize("values", ["[0.1, 0.4]", "0.1, 0.4", "0,1; 2/5", '["10%", "0.2*2"]'])
def test_values_are_parsed_exactly_in_each_notation(run, values):
    (item,) = run("solve", "means", f"values={values}", "--json")["problems"]
    assert item["answers"] == {"am": "1/4", "gm": "1/5", "hm": "4/25"}


def test_exam_file_is_solved_for_asked_parts_only(run):
    Path("exam.toml").write_text(
        '[[question]]\nkind="means"\ngiven={values=[40,60]}\nask=["hm"]\n[[question]]\nkind="means"'
    )
    fixed_item, sampled_item = run("solve", "exam.toml", "--json")["problems"]
    assert fixed_item["answers"] == {"hm": "48"}
    assert sampled_item["answers"]


def test_solve_without_givens_prompts_and_checks_answers(run):
    input_text = "forty\n40\n10\n5\n45\n\ny\n0.85\n1/\n8/9\n"
    result = run("solve", "confusion-matrix", typed=input_text)
    assert "tp: “forty” is not a number" in result.stderr
    assert "ends too soon" in result.stderr
    assert "✓ Correct.  Accuracy: 0.85" in result.stdout
    assert "Dividing by TP + FN gives the recall" in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("argument", "expected_message"),
    [("40", "name=value"), ("values=", "values"), ("valeus=1,2", "Did you mean values")],
)
def test_invalid_given_argument_is_rejected(run, argument, expected_message):
    assert expected_message in run("solve", "means", argument, status=2).stderr


def test_notebook_exercise_renders_math_and_checks_answers():
    exercise = stepkey.draw("confusion-matrix", seed=1, form="matrix")
    assert "$F_1$" in exercise._repr_markdown_()
    assert r"\frac" not in exercise._repr_markdown_()
    assert "$$\n\\text{Accuracy}" in exercise.solution._repr_markdown_()
    assert exercise.check(*exercise.answers.values())
    incorrect_result = exercise.check(precision=exercise.answers["recall"])
    assert not incorrect_result
    assert incorrect_result[0].mistake == "used_recall"
    assert "Wrong" in repr(incorrect_result)


@pytest.mark.parametrize("name", ["_page", "_messages", "_own"])
def test_wording_keys_match_in_both_languages(name):
    assert wording.load_wording("ko", name).keys() == wording.load_wording("en", name).keys()


def test_table_argument_accepts_unquoted_values(run):
    givens = ["priors={a=1/3, b=2/3}", "likelihoods={a=50%, b=.25}"]
    (item,) = run("solve", "bayes-rule", *givens, "--json")["problems"]
    assert item["answers"]["posterior.a"] == "1/2"


def test_table_argument_with_unclosed_quote_is_rejected(run):
    assert "is not a table" in run("solve", "bayes-rule", 'priors={a="b}', status=2).stderr


def test_python_float_is_converted_to_simple_fraction_or_decimal():
    solution = stepkey.solve("means", values=[1 / 3, 2 / 3, 0.1, 0.12345])
    assert solution.to_json()["given"]["values"] == ["1/3", "2/3", "0.1", "0.12345"]
