"""Helpers that many tests share."""

import math
import os
from collections import Counter
from itertools import cycle, islice

import sympy

import stepkey
from stepkey import kinds
from stepkey.answers.defaults import get_default_type
from stepkey.answers.number import NumberType
from stepkey.exams.exam import Question
from stepkey.exams.planner import QuestionPlan
from stepkey.exams.sampler import ProblemSampler
from stepkey.expressions.values import UNDEFINED, AnyOf, as_json, choose_separator

ORACLE_SAMPLE_COUNT = int(os.environ.get("STEPKEY_DRAWS", 200))
KINDS = list(kinds.list_builtin_kinds())
MAIN_KINDS = ["confusion-matrix", "micro-macro", "means", "am-gm", "naive-bayes", "token-type"]


def list_plans(kind_name, style="", seed="tests"):
    """Return a question plan for each form of the kind in each of its settings."""
    question = Question(kinds.find_kind(kind_name), style=style)
    return [
        QuestionPlan(question, f"{seed}/{form.name}/{setting}", form, setting)
        for form in question.kind.forms
        for setting in form.settings
    ]


def draw_unfiltered_items(kind_name, count=ORACLE_SAMPLE_COUNT):
    """Return `count` items that bypass the sampler's filters, so ties and coincidences occur."""
    plans = [plan for seed in range(5) for plan in list_plans(kind_name, seed=seed)]
    streams = [plan.iterate_samples() for plan in plans]
    return [next(stream) for stream in islice(cycle(streams), count)]


def sample_items(kind_name, count_per_plan, style=""):
    """Return `count_per_plan` items for each form and setting, filtered as for an exam."""
    samplers = [ProblemSampler(plan, Counter()) for plan in list_plans(kind_name, style)]
    return [
        sampler.sample_item(str(paper)) for sampler in samplers for paper in range(count_per_plan)
    ]


def format_submitted_answer(value):
    """Return the answer `value` on one line, as a student would type it."""
    if isinstance(value, AnyOf):
        return format_submitted_answer(value[0])
    if isinstance(value, tuple):
        return choose_separator(value).join(map(format_submitted_answer, value))
    return as_json(value)


def matches_oracle(value, oracle):
    """Return whether the exact `value` is close to the float `oracle`; NaN means undefined."""
    if value is UNDEFINED:
        return math.isnan(oracle)
    return math.isclose(
        float(value), oracle, rel_tol=1e-9, abs_tol=1e-12 if oracle == 0 or value == 0 else 0
    )


def assert_solves(kind, givens, answers):
    """Assert that solving `kind` with `givens` yields `answers`.

    `answers` are written as in JSON: "81/268912", "2*sqrt(3)", a word, or a list.
    """
    actual_answers = stepkey.solve(kind, **givens).answers
    for part, expected in answers.items():
        actual = actual_answers[part]
        matches = as_json(actual) == expected or _is_equal(
            _parse_expected(expected, actual), actual
        )
        assert matches, f"{part}: expected {expected}, got {as_json(actual)}"


def _parse_expected(expected, actual):
    """Return the JSON value `expected` converted to the type of `actual`."""
    element = actual[0] if isinstance(actual, tuple) and actual else actual
    if isinstance(expected, list):
        return tuple(_parse_expected(item, element) for item in expected)
    return sympy.sympify(expected, rational=True) if isinstance(element, sympy.Expr) else expected


def _is_equal(expected, value):
    return get_default_type(value, NumberType()).is_answer(expected, value)
