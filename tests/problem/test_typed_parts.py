"""Step keys, and the answer types that a Python kind may declare."""

import pickle
from dataclasses import FrozenInstanceError

import pytest
from sympy import Integer

import stepkey
from stepkey.answers.multiple_choice import MultipleChoiceType
from stepkey.answers.word import WordType
from stepkey.exams.distractors import OptionBuilder
from stepkey.expressions.values import Ties
from stepkey.grading.grader import grade_answers
from stepkey.problem.blocks import Text
from stepkey.problem.givens import Count, Givens
from stepkey.problem.item import build_item
from stepkey.problem.kind import Kind
from stepkey.problem.problem import Problem
from stepkey.problem.random_source import RandomSource
from stepkey.problem.trace import SolutionTrace
from stepkey.rendering.text.markup import PLAIN
from stepkey.rendering.views.formatters import get_formatters


class MatrixGivens(Givens):
    """The first of a 2 x 2 matrix's consecutive entries."""

    first: Count


def solve(trace, givens):
    cells = [Integer(givens.first + offset) for offset in range(4)]
    trace.fact("matrix", (tuple(cells[:2]), tuple(cells[2:])))
    accepted = trace.fact("accepted", Ties(["ab", "abb"]))
    accepted.with_type(MultipleChoiceType(WordType(), ("ab", "ba", "abb", "b")))


WORDING = {"title": "T", "pose": "P", "step.any.name": "Name", "step.any.ask": "Find it."}
KIND = Kind(
    "typed",
    MatrixGivens,
    lambda _: [Text("pose")],
    solve,
    "matrix accepted",
    (),
    {},
    words={"en": WORDING},
)


@pytest.fixture
def item():
    return build_item(Problem(KIND, MatrixGivens(first=1)))


def test_keys_with_the_same_dotted_name_are_separate_steps():
    trace = SolutionTrace()
    steps = [trace.count(("merge", "a.b", "c"), 1), trace.count(("merge", "a", "b.c"), 2)]
    assert list(trace.steps.values()) == steps
    assert [step.key for step in steps] == [("merge", "a.b", "c"), ("merge", "a", "b.c")]


def test_duplicate_step_key_raises():
    trace = SolutionTrace()
    trace.count(("merge", 1), 1)
    with pytest.raises(stepkey.InputError, match=r"merge\.1” twice"):
        trace.count(("merge", 1), 2)


def test_problem_of_a_kind_file_is_frozen_and_picklable():
    stepkey.new("binomial.toml", starter="kind")
    problem = stepkey.draw("binomial.toml", seed=1).item.problem
    with pytest.raises(FrozenInstanceError):
        problem.setting = "other"
    assert build_item(pickle.loads(pickle.dumps(problem))).answers == build_item(problem).answers


@pytest.mark.parametrize(
    ("submitted", "verdict"),
    [
        ("[[1, 2], [3, 4]]", "correct"),
        ("1 2; 3 4", "correct"),
        ("W = ((1, 2), (3, 8/2))", "correct"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "correct"),
        ("1 3; 2 4", "wrong"),
        ("1 2 3 4", "wrong"),
        ("1 2; 3 x", "unreadable"),
    ],
)
def test_matrix_verdicts(item, submitted, verdict):
    assert grade_answers(item, {"matrix": submitted})[0].verdict == verdict


@pytest.mark.parametrize(
    ("submitted", "verdict"),
    [
        ("A, C", "correct"),
        ("c and a", "correct"),
        ("AC", "correct"),
        ("①③", "correct"),
        ("abb; ab", "correct"),
        ("A", "wrong"),
        ("A B C D", "wrong"),
        ("A, E", "unreadable"),
    ],
)
def test_multiple_choice_verdicts(item, submitted, verdict):
    assert grade_answers(item, {"accepted": submitted})[0].verdict == verdict


def test_key_renders_matrix_rows_and_all_correct_letters(item):
    view = get_formatters("en", PLAIN).create_view(item)
    assert [answer.value for answer in view.answers] == ["1, 2; 3, 4", "A, C: ab, abb"]


def test_matrix_in_choice_style_asks_for_one_entry(item):
    part = OptionBuilder(item, RandomSource("seed")).add_options(["matrix"]).parts[0]
    _, row, column = part.name.split(".")
    assert part.answer == item.answers["matrix"][int(row) - 1][int(column) - 1]
    assert sorted(part.options) == [1, 2, 3, 4]
