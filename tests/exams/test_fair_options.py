"""The options of a choice reveal no answer: not by form, rank, feasibility or another part."""

import json
import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from sympy import Rational, Symbol, sympify

import stepkey
from stepkey import kinds
from stepkey.exams.exam import Question
from stepkey.exams.planner import QuestionPlan
from stepkey.exams.sampler import ProblemSampler
from stepkey.services.guessing import find_leaks

N = Symbol("n")


def make_exam(kind, form, paper_count, style="choice", format="tex", **question):
    """Return the record of an exam with one question."""
    exam = {"seed": 7, "question": [{"kind": kind, "form": form, "style": style, **question}]}
    stepkey.make(exam, papers=paper_count, format=format, out="exam")
    return json.loads(Path("exam/record.json").read_text(encoding="utf-8"))


def make_problems(kind, form, paper_count, **question):
    """Return the recorded problem of each paper."""
    record = make_exam(kind, form, paper_count, **question)
    return [paper["problems"][0] for paper in record["papers"]]


def parse_options(problem, part_name):
    return [sympify(text, rational=True) for text in problem["options"][part_name]]


def count_extreme_answers(problems, part_name, select):
    """Return how often the option that `select` picks is the answer."""
    return sum(
        select(parse_options(problem, part_name))
        == sympify(problem["answers"][part_name], rational=True)
        for problem in problems
    )


def test_undefined_is_always_offered_and_right_a_quarter_of_the_time():
    problems = make_problems("sequence", "ratio-conditions", 40)
    for problem in problems:
        assert "undefined" in problem["options"]["infinite_sum"]
        assert sum(bool(abs(ratio) > 1) for ratio in parse_options(problem, "ratio")) == 1
    assert 5 <= sum(p["answers"]["infinite_sum"] == "undefined" for p in problems) <= 15


def test_moodle_export_offers_undefined_whether_or_not_it_is_right():
    make_exam("sequence", "ratio-conditions", 48, style="open", format="moodle")
    text = "".join(ElementTree.parse("exam/moodle.xml").getroot().itertext())
    option_lists = re.findall(r"MULTICHOICE\w*:(.*?undefined)", text)
    assert len(option_lists) == 48
    assert 6 <= sum(options.endswith("=undefined") for options in option_lists) <= 18


@pytest.mark.parametrize(
    ("form", "part_name", "get_parameter"),
    [
        ("geometric", "ratio", lambda first, second: second / first),
        ("arithmetic", "difference", lambda first, second: second - first),
        ("two-terms", "difference", lambda first, second: second - first),
        ("two-terms", "first", lambda first, second: first),
        ("harmonic", "difference", lambda first, second: 1 / second - 1 / first),
    ],
)
def test_formulas_show_each_option_of_another_part_once(form, part_name, get_parameter):
    for problem in make_problems("sequence", form, 12):
        formulas = parse_options(problem, "formula")
        parameters = [get_parameter(f.subs(N, 1), f.subs(N, 2)) for f in formulas]
        assert len(parameters) == 4
        assert Counter(parameters) == Counter(parse_options(problem, part_name))


@pytest.mark.parametrize("form", ["two", "three"])
def test_options_of_a_mean_lie_between_the_values(form):
    for problem in make_problems("means", form, 15):
        values = list(map(Rational, problem["given"]["values"]))
        for part_name in ("am", "gm", "hm"):
            assert all(min(values) < o < max(values) for o in parse_options(problem, part_name))


def test_options_of_a_pair_lie_outside_its_means_at_any_rank():
    problems = make_problems("means", "from-means", 40)
    for problem in problems:
        means = [sympify(mean, rational=True) for mean in problem["given"].values()]
        assert all(0 < option < min(means) for option in parse_options(problem, "smaller"))
        assert all(option > max(means) for option in parse_options(problem, "larger"))
    for select in (min, max):
        assert 3 <= count_extreme_answers(problems, "smaller", select) <= 17


def test_every_option_of_a_point_satisfies_the_constraint():
    for problem in make_problems("am-gm", "fixed-sum", 20):
        constraint = problem["given"]["constraint"]
        a, b, total = re.fullmatch(r"(\d*)x \+ (\d*)y = (\d+)", constraint).groups()
        xs, ys = parse_options(problem, "at.x"), parse_options(problem, "at.y")
        assert min(*xs, *ys) > 0
        assert {(int(total) - int(a or 1) * x) / int(b or 1) for x in xs} == set(ys)


def test_options_of_a_cell_are_at_most_its_class_size():
    for problem in make_problems("confusion-matrix", "from-precision", 20):
        positives, total = (int(problem["given"][name]) for name in ("positives", "total"))
        assert max(parse_options(problem, "tp")) <= positives
        negatives = {total - positives - fp for fp in parse_options(problem, "fp")}
        assert negatives == set(parse_options(problem, "tn"))
        assert min(negatives) >= 0


def test_options_of_an_intersection_are_at_most_either_probability():
    for problem in make_problems("conditional-probability", "story", 20):
        limit = min(Rational(str(problem["given"][name])) for name in ("p_a", "p_b"))
        assert all(0 < option <= limit for option in parse_options(problem, "p_a_and_b"))


def test_scores_with_a_zero_count_share_their_options():
    problems = make_problems("naive-bayes", "zero", 12)
    for problem in problems:
        for step_id in ("unsmoothed_score", "score"):
            first, second = (
                set(options)
                for name, options in problem["options"].items()
                if name.startswith(f"{step_id}.")
            )
            assert first == second


@pytest.mark.parametrize(
    ("kind_name", "form_name"),
    [
        ("means", "from-means"),
        ("threshold", "best"),
        ("naive-bayes", "zero"),
        ("sequence", "harmonic"),
    ],
)
def test_no_guessing_strategy_beats_chance(kind_name, form_name):
    kind = kinds.find_kind(kind_name)
    (form,) = (form for form in kind.forms if form.name == form_name)
    plan = QuestionPlan(Question(kind, style="choice"), "fair", form, form.settings[0])
    sampler = ProblemSampler(plan, Counter())
    assert not find_leaks(sampler.sample_item(str(paper)) for paper in range(40))


KIND_FILE = """
title = "Arithmetic"
text = "Let $a$ = {a} and $b$ = {b}."

[draw]
a = "11..99"
b = "11..99"

[[step]]
name = "result"
formula = "%s"
whole = true
ask = "Find the result."
"""


def test_stepkey_test_passes_a_kind_file_with_fair_options(run):
    Path("fair.toml").write_text(KIND_FILE % "a + b", encoding="utf-8")
    run("test", "fair.toml")


def test_stepkey_test_fails_a_kind_file_whose_options_leak(run):
    # No count is negative, so an answer that is always 0 is always the smallest option.
    Path("leaky.toml").write_text(KIND_FILE % "a b - b a", encoding="utf-8")
    assert "smallest" in run("test", "leaky.toml", status=1).output


def test_variance_is_not_the_smallest_of_its_options():
    """The squared deviations about any wrong mean are larger, so those must not be the options."""
    problems = make_problems("gaussian-naive-bayes", "one-feature", 60)
    smallest_count = sum(
        count_extreme_answers([problem], name, min)
        for problem in problems
        for name in problem["options"]
        if name.startswith("variance")
    )
    assert smallest_count <= 21


def test_list_item_that_is_the_same_on_every_draw_is_not_asked():
    record = make_exam("roc-auc", "tied", 30)
    names = {name for paper in record["papers"] for name in paper["problems"][0]["options"]}
    positions = {name.split(".")[1] for name in names if name.startswith("tpr.")}
    assert positions
    assert positions.isdisjoint({"1", "-1"})
