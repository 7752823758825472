"""Invariants of every kind. Oracles and published problems are in each kind's own test file."""

import json
import pickle
import re
from collections import Counter

import pytest

import stepkey
from stepkey import kinds, wording
from stepkey.answers.claims import evaluate_relation
from stepkey.expressions.printing import format_plain
from stepkey.expressions.rounding import format_decimal
from stepkey.expressions.values import AnyOf, as_json, is_constant
from stepkey.grading.grader import grade_answers
from stepkey.grading.mistakes import get_detectable_mistakes, get_written_answers
from stepkey.grading.verdicts import Verdict
from stepkey.problem.item import build_item
from stepkey.problem.kind import LEVELS
from stepkey.problem.problem import Problem
from stepkey.rendering.reports import terminal
from stepkey.rendering.text.markup import PLAIN
from stepkey.rendering.views.formatters import get_formatters
from stepkey.services.testing import iterate_printed_chains
from tests.support import (
    KINDS,
    MAIN_KINDS,
    ORACLE_SAMPLE_COUNT,
    draw_unfiltered_items,
    sample_items,
)

pytestmark = pytest.mark.parametrize("kind_name", KINDS)


def format_answer(value, precision=None):
    """Return `value` as a submitted answer: exact, or rounded if `precision` is given."""
    if isinstance(value, AnyOf):
        return format_answer(value[-1], precision)
    if isinstance(value, tuple):
        return [format_answer(item, precision) for item in value]
    if precision and is_constant(value) and not value.is_Integer:
        return format_decimal(value, max(precision.get_decimal_places(value), 1))
    return as_json(value)


def test_kind_passes_self_test(kind_name):
    report = stepkey.test_kind(kind_name, draws=36)
    assert report.passed, report


def test_kind_has_all_levels_and_at_least_three_mistakes(kind_name):
    kind = kinds.find_kind(kind_name)
    assert {form.level for form in kind.forms} == set(LEVELS)
    if kind_name != "concepts":
        items = sample_items(kind_name, 2)
        assert len({mistake for item in items for mistake in get_detectable_mistakes(item)}) >= 3


def test_languages_define_same_wording_entries(kind_name):
    def get_entry_ids(lang):
        prefixes = ("pose.", "step.", "mistake.", "given.", "form.", "error.")
        return {key for key in wording.load_wording(lang, kind_name) if key.startswith(prefixes)}

    assert get_entry_ids("ko") == get_entry_ids("en")


@pytest.mark.parametrize("lang", wording.LANGUAGES)
def test_rendered_text_has_no_template_artifacts(kind_name, lang):
    """The output has no placeholder, markup or unresolved Korean particle such as 은(는)."""
    example = stepkey.solve(kind_name, lang=lang, **stepkey.describe(kind_name, lang)["example"])
    assert example.answers
    for item in [example.item, *sample_items(kind_name, 1)]:
        view = get_formatters(lang, PLAIN).create_view(item)
        parts = [
            terminal.render_statement(view),
            *map(terminal.render_part, view.parts),
            terminal.render_solution(view),
        ]
        page = "\n".join(
            [
                *map(terminal.render_plain_text, parts),
                *map(view.format_mistake, item.trace.mistakes),
            ]
        )
        assert not re.search(r"\{\w+\}|\\[a-z]|\$|[은을이과]\([는를가와]\)|\([으이]\)", page), page
        assert "about about" not in " ".join(page.split())


def test_givens_round_trip_through_json(kind_name):
    for item in sample_items(kind_name, 3):
        givens = item.kind.read_givens(json.loads(json.dumps(item.givens.to_table())))
        assert build_item(Problem(item.kind, givens), item.part_names).answers == item.answers


def test_no_printed_relation_is_false(kind_name):
    for item in draw_unfiltered_items(
        kind_name, ORACLE_SAMPLE_COUNT if kind_name in MAIN_KINDS else ORACLE_SAMPLE_COUNT // 5
    ):
        for chain in iterate_printed_chains(item):
            links = zip(chain.terms, chain.relations, chain.terms[1:], strict=False)
            assert False not in [evaluate_relation(*link) for link in links], format_plain(chain)


def test_exact_and_rounded_key_answers_are_correct(kind_name):
    for item in sample_items(kind_name, 4):
        for precision in (None, item.precision):
            answers = {
                part: format_answer(value, precision) for part, value in item.answers.items()
            }
            results = grade_answers(item, answers, strict=True)
            assert {result.verdict for result in results} == {Verdict.CORRECT}, (
                item.givens.to_table(),
                results,
            )


def test_each_detectable_mistake_is_diagnosed(kind_name):
    for item in sample_items(kind_name, 3):
        for mistake in get_detectable_mistakes(item):
            mistaken_answers = item.solver.get_mistaken_answers(mistake)
            results = grade_answers(
                item,
                {part: format_answer(value) for part, value in mistaken_answers.items()},
                strict=True,
            )
            diagnosed_mistakes = [result.mistake for result in results if result.mistake]
            # Two mistakes may give identical answers on the parts that a form asks.
            equivalent_mistakes = [
                candidate
                for candidate in diagnosed_mistakes
                if get_written_answers(item, candidate) == get_written_answers(item, mistake)
            ]
            assert equivalent_mistakes, (mistake, item.givens.to_table(), results)


def test_options_are_distinct_and_exactly_one_is_correct(kind_name):
    for item in sample_items(kind_name, 2, style="choice"):
        view = get_formatters("en", PLAIN).create_view(item)
        for part in view.parts:
            assert len({text for _, text in part.options}) == len(part.options) >= 2, part
            verdicts = {
                letter: grade_answers(item, {part.name: letter})[0].verdict
                for letter, _ in part.options
            }
            assert Counter(verdicts.values())[Verdict.CORRECT] == 1
            assert verdicts[item.parts_by_name[part.name].correct_letters] is Verdict.CORRECT


@pytest.mark.parametrize("style", ["open", "choice"])
def test_mistaken_answers_never_get_full_score(kind_name, style):
    for item in sample_items(kind_name, 2, style):
        for mistake in get_detectable_mistakes(item):
            values = item.answers | dict(item.solver.get_mistaken_answers(mistake))
            for precision in (None, item.precision):
                answers = {part: format_answer(value, precision) for part, value in values.items()}
                verdicts = {result.verdict for result in grade_answers(item, answers, strict=True)}
                assert verdicts - {Verdict.CORRECT, Verdict.FOLLOW_THROUGH}, (mistake, answers)


def test_items_round_trip_through_pickle(kind_name):
    for item in sample_items(kind_name, 1, style="choice"):
        restored = pickle.loads(pickle.dumps(item))
        assert (restored.kind, restored.parts) == (item.kind, item.parts)
        assert restored.problem.fingerprint == item.problem.fingerprint
