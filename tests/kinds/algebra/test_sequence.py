"""Tests for the `sequence` kind."""

import operator
import re
from fractions import Fraction
from itertools import accumulate
from random import Random

import numpy as np
import pytest
from sympy import Rational, Symbol

import stepkey
from stepkey import InputError
from stepkey.expressions.values import UNDEFINED
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import Verdict
from stepkey.rendering.reports import terminal
from stepkey.rendering.text.markup import PLAIN
from stepkey.rendering.views.formatters import get_formatters
from stepkey.rendering.views.questions import QuestionView
from tests.support import ORACLE_SAMPLE_COUNT, assert_solves, draw_unfiltered_items, matches_oracle

KIND = "sequence"
MAX_LENGTH, MAX_CONDITION_POSITION = 32, 12  # Of sampled sequences and conditions.
RENDERERS = (terminal.render_statement, terminal.render_solution)
RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
NEXT_TERM = {
    "arithmetic": lambda term, d: term + d,
    "geometric": lambda term, r: term * r,
    "harmonic": lambda term, d: 1 / (1 / term + d),
}


def generate_terms(type, first, common, length=MAX_LENGTH):
    """Return the terms by recurrence in `Fraction`, independently of the kind's closed forms."""
    return list(
        accumulate([Fraction(common)] * (length - 1), NEXT_TERM[type], initial=Fraction(first))
    )


def satisfies_condition(terms, condition):
    """Return whether `terms` satisfy a sampled recurrence, signed sum of terms or partial sum."""
    left, right = condition.split(" = ")
    if left == "a(n+1)":
        factor, added = re.fullmatch(r"(\S*) ?a\(n\) ?(\S*)", right).groups()
        return terms[1] == Fraction(factor or 1) * terms[0] + Fraction(added or 0)
    values = (
        (-1 if minus else 1)
        * (terms[int(position) - 1] if name == "a" else sum(terms[: int(position)]))
        for minus, name, position in re.findall(r"(- )?([aS])(\d+)", left)
    )
    return sum(values) == Fraction(right)


def as_set(value):
    return set(value) if isinstance(value, tuple) else {value}


def test_answers_match_generated_terms():
    for item in draw_unfiltered_items(KIND):
        givens, trace = item.givens, item.trace
        answers = {
            part: trace.steps[part].result
            for part in trace.steps
            if trace.steps[part].symbol in item.kind.askable_ids
        }
        key = "ratio" if givens.type == "geometric" else "difference"
        firsts = as_set(answers.get("first", givens.known_terms.get(1)))
        commons = as_set(answers[key])
        # Generate only the required terms: an increasing harmonic sequence may end.
        last_position = max(givens.known_terms, default=MAX_CONDITION_POSITION)
        length = MAX_LENGTH if givens.last is not None else max(givens.n or 0, last_position, 3)
        candidates = [
            (generate_terms(givens.type, a, c, length), c) for a in firsts for c in commons
        ]
        fitting = [
            (terms, common)
            for terms, common in candidates
            if all(
                terms[position - 1] == Fraction(term)
                for position, term in givens.known_terms.items()
            )
            and all(satisfies_condition(terms, condition) for condition in givens.conditions or ())
        ]
        is_sign_ambiguous = (
            key == "ratio" and len(givens.known_terms) == 2 and sum(givens.known_terms) % 2 == 0
        )
        assert len(fitting) == len(commons) == (2 if is_sign_ambiguous else 1), givens.dump()
        oracle = {"formula": set(), "term": set(), "n": set(), "sum": set()}
        limits = []
        for terms, common in fitting:
            n = givens.n or (
                len(terms) if givens.last is None else terms.index(Fraction(givens.last)) + 1
            )
            oracle["formula"].add((Rational(terms[0]), Rational(terms[2])))
            oracle["term"].add(Rational(terms[n - 1]))
            oracle["n"].add(n)
            oracle["sum"].add(Rational(sum(terms[:n])))
            converges = key == "ratio" and abs(common) < 1
            powers = float(common) ** np.arange(400) if converges else np.nan
            limits.append(float(terms[0]) * np.sum(powers))
        actual_limits = as_set(answers.get("infinite_sum", UNDEFINED))
        for limit in limits:
            assert any(matches_oracle(value, limit) for value in actual_limits), (
                actual_limits,
                limit,
                givens.dump(),
            )
        assert len(actual_limits) <= len(limits)
        formulas = as_set(answers.pop("formula"))
        position = [{Symbol("n"): Rational(n)} for n in (1, 3)]
        assert {tuple(f.xreplace(n) for n in position) for f in formulas} == oracle["formula"], (
            givens.dump()
        )
        for part in answers.keys() & oracle.keys():
            assert as_set(answers[part]) == oracle[part], (part, givens.dump())


@pytest.mark.parametrize(
    ("type", "raw_givens", "answers"),
    [
        # OpenStax, College Algebra: "Series and Their Notations", and "Geometric Sequences".
        ("arithmetic", {"terms": {1: 20, 2: 15, 3: 10}, "last": -50}, {"n": "15", "sum": "-225"}),
        ("geometric", {"terms": {1: 3, 4: 24}, "n": 2}, {"ratio": "2", "term": "6"}),
        ("harmonic", {"terms": [12, 6, 4], "n": 5}, {"term": "12/5", "formula": "12/n"}),
        ("harmonic", {"terms": [2, 3, 6], "n": 4}, {"term": "undefined", "sum": "undefined"}),
        ("harmonic", {"terms": {1: 3, 3: 6}, "n": 2}, {"term": "4"}),
        ("arithmetic", {"terms": [3], "n": 10, "last": 30}, {"difference": "3", "sum": "165"}),
        ("arithmetic", {"terms": "2, 5, 8, ...", "n": 10}, {"term": "29"}),
        ("arithmetic", {"conditions": "a = 5, d = 3, an = 50"}, {"n": "16", "sum": "440"}),
        ("arithmetic", {"terms": [24, 21, 18], "conditions": "Sn = 78"}, {"n": ["4", "13"]}),
        ("arithmetic", {"terms": [2, 1], "conditions": "0 = S_n"}, {"n": "5"}),
        ("geometric", {"terms": [3, 1.5], "conditions": "Sn = 3069/512"}, {"n": "10"}),
        ("geometric", {"terms": [4, 4], "conditions": "Sn = 28"}, {"n": "7"}),
        ("geometric", {"terms": {1: 1, 3: 4}, "conditions": "Sn = -5"}, {"ratio": "-2", "n": "4"}),
        ("arithmetic", {"terms": "3, 6, 9, …, 99"}, {"n": "33", "sum": "1683"}),
        ("arithmetic", {"conditions": "d = 2, an = 4, Sn = -14"}, {"first": "-8", "n": "7"}),
        ("arithmetic", {"terms": [50, 47], "conditions": "an < 0"}, {"n": "18", "term": "-1"}),
        ("arithmetic", {"conditions": "a1 = 3, d = 2, 500 < Sn"}, {"n": "22", "sum": "528"}),
        ("arithmetic", {"terms": [1, 4], "conditions": "an >= 10^9"}, {"n": "333333334"}),
        ("geometric", {"terms": {2: 6, 4: 24}, "conditions": "an > 1000, an > 0"}, {"n": "10"}),
        ("geometric", {"terms": {1: 3, 3: 12}, "conditions": "Sn > 500"}, {"n": ["8", "9"]}),
        ("geometric", {"terms": [1, "√2"], "conditions": "an >= 32"}, {"n": "11"}),
        ("geometric", {"terms": [1, 0.5], "conditions": "|Sn - 2| < 0.01"}, {"n": "8"}),
        ("geometric", {"terms": [20, 15], "conditions": "Sinf - Sn < 0.5"}, {"n": "18"}),
        ("geometric", {"terms": [20, 15], "conditions": "Sn > 0.99 Sinf"}, {"n": "17"}),
        ("arithmetic", {"terms": [3, 7], "conditions": "100 < an < 200"}, {"n": "26"}),
        ("등차수열", {"terms": [2, 6]}, {"difference": "4"}),
        ("arithmetic", {"terms": [0, 0]}, {"formula": "0"}),
        ("geometric", {"terms": [5, 5], "n": 4}, {"sum": "20", "infinite_sum": "undefined"}),
        ("geometric", {"terms": [0.3, 0.03]}, {"infinite_sum": "1/3"}),
        ("geometric", {"terms": {3: 4}, "common_ratio": "1/2"}, {"first": "16"}),
        ("geometric", {"terms": [1, "√2"], "last": 4}, {"n": "5", "sum": "3*sqrt(2) + 7"}),
        ("geometric", {"terms": {1: 2, 3: 6}, "n": 2}, {"term": ["2*sqrt(3)", "-2*sqrt(3)"]}),
        ("geometric", {"terms": {1: 2, 5: 32}, "n": 3}, {"ratio": ["2", "-2"], "term": "8"}),
        ("geometric", {"terms": {1: 3, 3: 12}, "last": 48}, {"n": "5", "sum": ["93", "33"]}),
        ("geometric", {"terms": {1: 3, 3: 12}, "last": -24}, {"ratio": "-2", "n": "4"}),
    ],
)
def test_known_terms(type, raw_givens, answers):
    assert_solves(KIND, {"type": type, **raw_givens}, answers)


@pytest.mark.parametrize(
    ("type", "conditions", "fifth"),
    [
        ("arithmetic", "S10 = 100; S_20 = 400", "9"),
        ("arithmetic", "S_n = n^2 + 2n", "11"),
        ("arithmetic", "a_n = 3n + 2", "17"),
        ("arithmetic", "a1 + a2 + a3 = 15; a1a2a3 = 80", ["14", "-4"]),
        ("arithmetic", "a3 : a5 = 3 : 5; S_n = 30", "10"),
        ("arithmetic", "a = 2, d = -3", "-10"),
        ("arithmetic", "a1 = -15; |a3| - a4 = 0", "9"),
        ("arithmetic", "||a2| - 2| = 0; d = 1", ["5", "1"]),
        ("arithmetic", "|a2| = 4; d = 1", ["7", "-1"]),
        ("arithmetic", "a3 = 5; a(2n) = 2a(n) + 1", "9"),
        ("arithmetic", "a_{2n-1} = 4n - 3", "9"),
        ("arithmetic", "S(2n) = 100; a1 = 1", "9"),
        ("arithmetic", "a₁ + a₃ + ⋯ + a₉ = 45; a1 = 1", "9"),
        ("geometric", "|a1| + |a2| = 9; r = -2", ["48", "-48"]),
        ("geometric", "a_3 * a_5 = 16; r = 2", ["8", "-8"]),
        ("geometric", "a₁ + a₂ = 3; a₃ + a₄ = 12; a_n > 0", "16"),
        ("geometric", "a_{n+1} = 2a_n; a(1) = 3", "48"),
        ("geometric", "a1 = 1; S5 = 31; r > 0", "16"),
        ("geometric", "S3 = 3; a1 = 1", ["1", "16"]),
        ("geometric", "S4/S2 = 5; a1 = 3", "48"),
        ("geometric", "S_∞ = 9; a2 = 2", ["16/27", "2/27"]),
        ("geometric", "a3 = a1 + a2; a1 = 2; r > 0", "3*sqrt(5) + 7"),
        ("harmonic", "1/a2 + 1/a4 = 6; a1 = 1", "1/5"),
    ],
)
def test_conditions(type, conditions, fifth):
    assert_solves(KIND, {"type": type, "conditions": conditions, "n": 5}, {"term": fifth})


@pytest.mark.parametrize("type", ["arithmetic", "geometric"])
def test_term_count_is_found_from_each_partial_sum(type):
    for first, common in [(9, -3), (-2, 3), (8, Fraction(-1, 2))]:
        terms = generate_terms(type, first, common)
        sums = list(accumulate(terms))
        for total in sums[:8]:
            solved = stepkey.solve(KIND, type=type, terms=terms[:2], conditions=f"Sn = {total}")
            assert as_set(solved.answers["n"]) == {n for n, s in enumerate(sums, 1) if s == total}


@pytest.mark.parametrize("type", ["arithmetic", "geometric"])
def test_term_count_is_found_from_last_term_and_sum(type):
    for first, common, n in [(5, 2, 7), (-2, -3, 4), (8, Fraction(1, 2), 6)]:
        terms = generate_terms(type, first, common, n)
        raw_givens = {"terms": [first], "last": terms[-1], "conditions": f"Sn = {sum(terms)}"}
        assert_solves(KIND, {"type": type, **raw_givens}, {"n": str(n)})


@pytest.mark.parametrize("type", NEXT_TERM)
def test_threshold_position_matches_linear_search(type):
    rng = Random(1)
    for _ in range(ORACLE_SAMPLE_COUNT // 100 + 10):
        first = rng.choice([-20, -3, 1, 7, 20])
        common = Fraction(rng.choice([-5, -3, -2, -1, 1, 2, 4]), rng.choice([1, 2, 3]))
        common /= Fraction(5300, 101) if type == "harmonic" else 1
        terms = generate_terms(type, first, common, 200)
        name = "an" if type == "harmonic" else rng.choice(["an", "Sn"])
        values = terms if name == "an" else list(accumulate(terms))
        level = rng.choice(values[1:20]) + rng.choice([0, Fraction(1, 7)])
        for relation, holds in RELATIONS.items():
            n = next((n for n, value in enumerate(values, 1) if holds(value, level)), 0)
            if n > 1:
                raw_givens = {"terms": terms[:2], "conditions": f"{name} {relation} {level}"}
                answers = stepkey.solve(KIND, type=type, **raw_givens).answers
                assert (answers["n"], answers["term"]) == (n, Rational(terms[n - 1])), raw_givens


@pytest.mark.parametrize("type", NEXT_TERM)
def test_absolute_threshold_position_matches_linear_search(type):
    rng, checked_count = Random(2), 0
    for _ in range(ORACLE_SAMPLE_COUNT // 100 + 10):
        common = Fraction(rng.choice([-5, -2, -1, 1, 2, 4]), rng.choice([3, 7]))
        common /= Fraction(5300, 101) if type == "harmonic" else 1
        terms = generate_terms(type, rng.choice([-20, -3, 1, 7]), common, 200)
        name = "an" if type == "harmonic" else rng.choice(["an", "Sn"])
        values = terms if name == "an" else list(accumulate(terms))
        centre, edge = rng.sample(values[:12], 2)
        radius, factor = abs(centre - edge), rng.choice([1, -2])
        for relation, holds in RELATIONS.items():
            gaps = enumerate((abs(value - centre) for value in values), 1)
            if (n := next((n for n, gap in gaps if holds(gap, radius)), 0)) > 1:
                condition = f"|{factor}({name} - ({centre}))| {relation} {abs(factor) * radius}"
                _, solution = render_problem(type=type, terms=terms[:2], conditions=condition)
                assert f"first holds at n = {n}." in solution, condition
                checked_count += 1
    assert checked_count > 10


def test_threshold_appears_in_statement_and_solution():
    question, solution = render_problem(type="arithmetic", terms=[50, 47], conditions="an < 0")
    assert "first position at which aₙ < 0" in question
    assert "every n" not in question
    for line in ("n > 53/3", "a₁₇ = 2", "a₁₈ = −1"):
        assert line in solution


@pytest.mark.parametrize(
    ("raw_givens", "part", "expected"),
    [
        ({"conditions": "S10 = 4, S20 = 12", "n": 30}, "sum", "28"),
        ({"terms": ["√2 + 1", 1]}, "ratio", "-1 + sqrt(2)"),
    ],
)
def test_answers_with_radicals_are_simplified(raw_givens, part, expected):
    assert str(stepkey.solve(KIND, type="geometric", **raw_givens).answers[part]) == expected


def render_problem(**raw_givens):
    """Return the statement and the solution as plain text with normalized whitespace."""
    item = stepkey.solve(KIND, **raw_givens).item
    view = QuestionView(item, get_formatters("en", PLAIN).get_item_formatter(item))
    return [" ".join(terminal.render_plain_text(render(view)).split()) for render in RENDERERS]


def test_inexact_root_is_excluded_in_statement_and_reported_in_solution():
    raw_givens = {"type": "geometric", "conditions": "a1 = 1, S5 = 31"}
    assert_solves(KIND, raw_givens, {"ratio": "2"})
    question, solution = render_problem(**raw_givens)
    assert "Take r to be rational" in question
    assert "−2.557 is not rational" in solution
    assert (
        "rational" not in render_problem(type="geometric", conditions="a1 = 1, S5 = 31, r > 0")[0]
    )


@pytest.mark.parametrize("type", ["arithmetic", "harmonic"])
def test_non_geometric_infinite_sum_is_undefined(type):
    item = stepkey.solve(KIND, type=type, terms=[6, 3]).item
    assert item.solver.compute_all_answers()["infinite_sum"] is UNDEFINED


def test_solution_omits_redundant_signs_and_sentences():
    assert "aₙ − 3" in render_problem(type="arithmetic", terms=[24, 21, 18])[1]
    assert (
        render_problem(type="geometric", terms={1: 1, 3: 4})[1].count("so its sum is undefined")
        == 1
    )


def test_sum_notation_is_defined_only_if_used():
    assert "sum of the first" in render_problem(type="arithmetic", conditions="a1 = 1, S5 = 25")[0]
    assert "sum of the first" not in render_problem(type="arithmetic", terms=[1, 3, 5])[0]


def test_sum_has_enough_digits_to_differ_from_bound():
    _, solution = render_problem(type="geometric", terms=[3, -1], conditions="|Sn - 9/4| < 0.001")
    assert "Sₙ < 2.251" in solution
    assert "S₇ = 547/243 ≈ 2.25103" in solution


def test_missing_type_error_lists_choices():
    with pytest.raises(InputError, match="type is missing: arithmetic, geometric or harmonic"):
        stepkey.solve(KIND, terms=[1, 2])


def test_omitted_negative_root_is_diagnosed():
    item = stepkey.solve(KIND, type="geometric", terms={1: 4, 3: 9}, n=2).item
    assert grade_answers(item, {"term": "±6"})[0].verdict is Verdict.CORRECT
    assert grade_answers(item, {"term": "6"})[0].mistake == "positive_root_only"


@pytest.mark.parametrize(
    ("type", "raw_givens", "cause"),
    [
        ("arithmetic", {"terms": {3: 5}}, "don't fix"),
        ("arithmetic", {"conditions": ["a2 + a4 = 30", "S5 = 75"]}, "don't fix"),
        ("arithmetic", {"conditions": ["a2 + a4 = 30", "S5 = 40"]}, "has S5 = 40"),
        ("arithmetic", {"terms": [1, 2, 4]}, "has a_3 = 4"),
        ("arithmetic", {"terms": [3, 5], "n": 2, "last": 30}, "has a_2 = 30"),
        ("arithmetic", {"terms": {0: 1, 1: 2}}, "0 is not a whole number from 1"),
        ("arithmetic", {"conditions": ["a0 = 3"]}, "not a position"),
        ("arithmetic", {"terms": [1], "common_ratio": 2}, "does not belong"),
        ("arithmetic", {"terms": [1, 3], "conditions": ["S(n+1) = 100"]}, "which position"),
        ("arithmetic", {"terms": [1], "conditions": ["an = 19"], "last": 19}, "which position"),
        ("arithmetic", {"terms": [1, 3], "conditions": ["Sn = 81"], "last": 19}, "has S_n = 81"),
        ("arithmetic", {"conditions": ["a1 + a3 + ... + a8 = 9", "d = 1"]}, "not a condition"),
        ("arithmetic", {"conditions": ["a1 + a2 + ... + a999 = 9", "d = 1"]}, "more than 100"),
        ("arithmetic", {"conditions": ["|a2| = -3", "d = 1"]}, "contradict"),
        ("arithmetic", {"conditions": ["|a1| + |a2| + |a3| + |a4| = 9", "d = 1"]}, "too high"),
        ("harmonic", {"terms": [12, 6], "conditions": ["Sn = 22"]}, "which position"),
        ("arithmetic", {"terms": [1, 3], "conditions": ["Sn = 99"]}, "adds up to 99"),
        ("geometric", {"terms": [2, 1], "conditions": ["Sn = 4"]}, "adds up to 4"),
        ("geometric", {"terms": [5, -5], "conditions": ["Sn = 5"]}, "repeat"),
        ("arithmetic", {"conditions": ["a3 +"]}, "not a condition"),
        ("arithmetic", {"conditions": ["sqrt(a3) = 2", "d = 1"]}, "whole powers"),
        ("arithmetic", {"conditions": ["(a1 + a2)^60 = 5", "(a3 + 1)^50 = 2"]}, "too high"),
        ("geometric", {"terms": [1], "conditions": ["a(n+1) = a(n) + 4"]}, "contradict"),
        ("geometric", {"terms": {1: 3, 3: -12}}, "real terms"),
        ("geometric", {"terms": [2, 1], "conditions": "Sn >= 4"}, "at no position"),
        ("harmonic", {"terms": [2, 3], "conditions": "an < 0"}, "at no position"),
        ("arithmetic", {"terms": [9, 7], "conditions": "an > 0"}, "opposite inequality"),
        ("arithmetic", {"terms": [9, 7], "conditions": "an < 0", "n": 3}, "leave out n"),
        ("arithmetic", {"terms": [9, 7], "conditions": "an < 0, Sn < 0"}, "any other such"),
        ("arithmetic", {"terms": [9, 7], "conditions": "an < n"}, "linear in an"),
        ("arithmetic", {"terms": [1, 3], "conditions": "an^2 > 50"}, "linear in an"),
        ("arithmetic", {"terms": [1, 11], "conditions": "|an - 25| < 2"}, "at no position"),
        ("harmonic", {"terms": [12, 6], "conditions": "Sn > 30"}, "no formula for Sn"),
        ("geometric", {"terms": [1, 0]}, "can't have 0"),
        ("geometric", {"terms": [2, 6], "last": 100}, "not a term"),
        ("geometric", {"terms": [5, -5], "last": 5}, "repeat"),
        ("geometric", {"conditions": ["a1 = 1", "S5 = 30", "r > 0"]}, "r ≈ 1.979"),
        ("harmonic", {"conditions": ["a1 = 5", "S6 = 3"]}, "no simple exact form"),
    ],
)
def test_invalid_givens_raise_input_error(type, raw_givens, cause):
    with pytest.raises(InputError, match=cause):
        stepkey.solve(KIND, type=type, **raw_givens)
