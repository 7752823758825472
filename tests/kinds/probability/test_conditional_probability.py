"""Tests of the conditional-probability kind."""

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

import stepkey
from stepkey import InputError
from stepkey.answers.claims import evaluate_relation
from stepkey.expressions.values import UNDEFINED
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import Verdict
from stepkey.services.testing import iterate_printed_chains
from tests.support import ORACLE_SAMPLE_COUNT, assert_solves, draw_unfiltered_items, matches_oracle

KIND = "conditional-probability"
NAMES = [name for name in stepkey.describe(KIND)["parts"] if name != "independent"]
OUTCOMES = list(product([True, False], repeat=2))


def build_masks(name):
    """Return the outcome masks of the numerator and denominator, parsed from `name` alone."""
    name = {"precision": "p_a_given_b", "recall": "p_b_given_a"}.get(name, name)
    event, _, condition = name[2:].replace("_", " ").partition(" given ")
    numerator, denominator = (
        np.array([int(eval(text or "True", {"a": a, "b": b})) for a, b in OUTCOMES])
        for text in (event, condition)
    )
    return numerator * denominator, denominator


MASKS = {name: build_masks(name) for name in NAMES}


def compute_probability(name, cells):
    numerator, denominator = (int(mask @ cells) for mask in MASKS[name])
    return Fraction(numerator, denominator) if denominator else None


def split_condition(name):
    """Return the masks of the outcomes in the condition of `name` with and without its event."""
    numerator, denominator = MASKS[name]
    return numerator, denominator - numerator


def build_equation_row(name, value):
    """Return the cell coefficients of the homogeneous equation P(`name`) = `value`."""
    return MASKS[name][0] - float(value) * MASKS[name][1]


def solve_cells(givens):
    """Return the four cell probabilities, by solving the givens as a linear system."""
    if givens.counts:
        return np.ravel(givens.counts) / np.sum(givens.counts)
    rows = [
        build_equation_row(name, getattr(givens, name))
        for name in givens.list_present_names()
        if name in MASKS
    ]
    rows += [build_equation_row("p_a_and_b", 0)] if givens.exclusive else []
    rows += [build_equation_row("p_a_given_b", givens.p_a)] if givens.independent else []
    return np.linalg.solve([np.ones(4), *rows], [1, 0, 0, 0])


def test_answers_match_linear_solution():
    for item in draw_unfiltered_items(KIND):
        cells = solve_cells(item.givens)
        answers = item.solver.compute_all_answers()
        assert {*answers, *item.givens.list_present_names()} >= {*NAMES, "independent"}
        if not item.givens.independent:
            is_singular = abs(np.linalg.det(cells.reshape(2, 2))) < 1e-12
            assert answers.pop("independent") == str(is_singular).lower()
        for part, value in answers.items():
            numerator, denominator = MASKS[part]
            expected = numerator @ cells / (denominator @ cells)
            assert matches_oracle(value, expected), (
                f"{part} for {item.givens.to_table()}: {value} != {expected}"
            )


def generate_problems(count, min_cell_count):
    """Yield `count` tuples of a small table, 1 to 4 of its probabilities, and its flags."""
    rng = Random(min_cell_count)
    while count:
        cells = np.array([rng.randint(min_cell_count, 5) for _ in range(4)])
        flags = rng.choice([{}, {}, {}, {"independent": True}, {"exclusive": True}])
        if "independent" in flags:
            cells = np.outer(cells[:2], cells[2:]).ravel()
        if "exclusive" in flags:
            cells[0] = 0
        givens = {
            name: compute_probability(name, cells) for name in rng.sample(NAMES, rng.randint(1, 4))
        }
        # A probability and its complement alone determine no other probability.
        is_redundant = len({frozenset(map(bytes, split_condition(name))) for name in givens}) == 1
        if None not in givens.values() and (len(givens) == 1 or not is_redundant):
            count -= 1
            yield cells, givens, flags


def test_answers_match_source_table_for_random_givens():
    for cells, givens, flags in generate_problems(ORACLE_SAMPLE_COUNT // 4, min_cell_count=0):
        solution = stepkey.solve(KIND, **givens, **flags)
        for part, value in solution.answers.items():
            if part == "independent":
                expected = cells[0] * cells[3] == cells[1] * cells[2]
                is_certain = 0 not in (compute_probability(name, cells) for name in NAMES[:4])
                assert value == str(expected).lower() or (expected and not is_certain), (
                    givens,
                    flags,
                )
            elif (expected := compute_probability(part, cells)) is not None:
                assert expected in (value if isinstance(value, tuple) else [value]), (part, givens)
        for chain in iterate_printed_chains(solution.item):
            links = zip(chain.terms, chain.relations, chain.terms[1:], strict=False)
            assert False not in [evaluate_relation(*link) for link in links], givens


def test_answers_are_exactly_the_determined_probabilities():
    for cells, givens, flags in generate_problems(ORACLE_SAMPLE_COUNT // 8, min_cell_count=1):
        if flags:
            continue
        rows = [build_equation_row(name, value) for name, value in givens.items()]
        rank = np.linalg.matrix_rank(rows, tol=1e-9)
        determined = {
            name
            for name in NAMES
            if np.linalg.matrix_rank(
                [*rows, build_equation_row(name, compute_probability(name, cells))], tol=1e-9
            )
            == rank
        }
        assert set(stepkey.solve(KIND, **givens).answers) - {"independent"} == determined - set(
            givens
        )


@pytest.mark.parametrize(
    ("givens", "answers"),
    [
        # After the Korean CSAT of 2021, question 4.
        (
            {"p_b": "3/10", "p_a_given_b": "1/3", "p_b_given_a": "1/4"},
            {"p_a": "2/5", "p_a_and_b": "1/10", "p_a_or_b": "3/5", "independent": "false"},
        ),
        (
            {"p_a": "1%", "recall": 0.9, "p_b_given_not_a": 0.05},
            {"precision": "2/13", "p_b": "117/2000"},
        ),
        ({"p_a": 0.5, "p_a_or_b": 0.6, "independent": True}, {"p_b": "1/5"}),
        ({"p_a": 0.5, "p_a_or_b": 0.6, "exclusive": True}, {"p_b": "1/10", "p_a_given_b": "0"}),
        ({"p_a": 0.5, "p_b": "7/12", "p_not_b_or_not_a": 0.75}, {"p_a_and_b": "1/4"}),
        ({"p_a_given_b": 0.5, "p_b_given_a": "1/3", "p_b_given_not_a": 0.2}, {"p_a": "3/8"}),
        ({"p_a_given_b": 0.3, "p_a_given_not_b": 0.3}, {"p_a": "3/10", "independent": "true"}),
        ({"p_a": 0.3, "p_b": 0}, {"p_a_given_b": "undefined", "independent": "true"}),
        ({"counts": [[12, 8], [5, 25]]}, {"precision": "12/17", "p_not_a_or_b": "21/25"}),
        (
            {"p_not_a_and_b": "2/15", "p_a_and_not_b": "1/6", "independent": True},
            {"p_a": ["1/5", "5/6"], "p_b": ["1/6", "4/5"]},
        ),
        (
            {"p_a_and_b": 0.1, "p_a_or_b": 0.7, "independent": True},
            {"p_a": ["2/5 + sqrt(6)/10", "2/5 - sqrt(6)/10"]},
        ),
        ({"p_a_and_b": 0.25, "p_a_or_b": 0.75, "independent": True}, {"p_a": "1/2"}),
    ],
)
@pytest.mark.parametrize("lang", ["en", "ko"])
def test_known_problems_solve_in_both_languages(givens, answers, lang):
    assert_solves(KIND, givens, answers)
    assert "{" not in str(stepkey.solve(KIND, lang=lang, ask=list(answers), **givens))


def test_solution_applies_textbook_rules_in_order():
    solution = stepkey.solve(KIND, p_a=0.01, p_b_given_a=0.9, p_b_given_not_a=0.05, ask="p_b")
    rules = [step.variant for step in solution.item.steps]
    assert rules == ["complement", "multiplication", "multiplication", "total"]


def test_undetermined_probabilities_get_bounds_instead_of_answers():
    solution = stepkey.solve(KIND, p_a=0.7, p_b=0.6)
    assert list(solution.answers) == ["p_not_a", "p_not_b"]
    assert "P(A ∩ B) 0.3 0.6" in " ".join(str(solution).split())


def test_zero_probability_condition_is_undefined_for_independent_events():
    answers = stepkey.solve(KIND, p_a=0.3, p_b=0, independent=True).answers
    assert answers["p_a_given_b"] is UNDEFINED


def test_independence_form_samples_both_answers():
    drawn = [stepkey.draw(KIND, form="test-independence", seed=seed) for seed in range(20)]
    verdicts = [solution.answers["independent"] for solution in drawn]
    assert 4 <= verdicts.count("true") <= 16


@pytest.mark.parametrize(
    ("submitted", "verdict"),
    [(word, Verdict.CORRECT) for word in ("true", "Yes", "independent", "독립", "예")]
    + [(word, Verdict.WRONG) for word in ("false", "no", "not independent", "종속")],
)
def test_independence_answer_is_parsed_in_both_languages(submitted, verdict):
    item = stepkey.solve(KIND, p_a=0.5, p_b=0.4, p_a_and_b=0.2).item
    assert grade_answers(item, {"independent": submitted})[0].verdict is verdict


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"independent": True}, "Nothing follows"),
        ({"p_a": 0.3, "p_not_a": 0.7}, "Nothing follows"),
        ({"exclusive": True}, "Nothing follows"),
        ({"p_a": 1.2}, "not between 0 and 1"),
        ({"p_a": "sqrt(2)/2"}, "fraction or a decimal"),
        ({"p_a": 0.3, "p_b": 0.4, "p_a_and_b": 0.5}, "p_a_and_b: .* from 0 to 0.3"),
        ({"p_a": 0.3, "p_not_a": 0.6}, "p_not_a: .* must be 0.7"),
        ({"p_a": 0.6, "p_b": 0.7, "exclusive": True}, "from 0 to 0.4"),
        ({"p_b": 0, "p_a_given_b": 0.5}, "probability 0"),
        ({"p_a": 0.5, "p_b": 0.5, "p_a_and_b": 0.3, "independent": True}, "No two independent"),
        ({"p_a_and_b": 0.4, "p_a_or_b": 0.5, "independent": True}, "No two independent"),
        ({"p_a": 0.2, "p_b": 0.3, "independent": True, "exclusive": True}, "No two independent"),
        ({"p_a": 0.5, "p_b": 0.5, "p_a_and_b": 0.25, "independent": False}, "can't be false"),
        ({"p_a_and_b": 0.1, "p_b_and_a": 0.1}, "given twice"),
        ({"counts": [[1, 2, 3], [4, 5, 6]]}, "two rows of two"),
        ({"counts": [[1, 2], [3, 4]], "p_a": 0.3}, "not both"),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)
