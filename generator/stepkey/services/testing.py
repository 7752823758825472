"""Tests a kind on many draws, and reports the defects that would affect an exam."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle, islice, pairwise
from typing import Any, NamedTuple

from sympy import Rational

from stepkey import wording
from stepkey.answers.claims import evaluate_relation
from stepkey.errors import InputError, OptionName
from stepkey.exams.exam import MAX_PAPERS, Question, read_question
from stepkey.exams.planner import QuestionPlan
from stepkey.exams.sampler import ProblemSampler
from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Chain
from stepkey.expressions.values import UNDEFINED
from stepkey.grading.mistakes import get_detectable_mistakes
from stepkey.problem.item import ExamItem
from stepkey.problem.kind import Form
from stepkey.rendering.text.equations import build_equation
from stepkey.rendering.text.markup import PLAIN
from stepkey.rendering.views.formatters import get_formatters
from stepkey.runtime.pool import map_parallel
from stepkey.services.guessing import Leak, find_leaks

MAX_FRACTION_TERM = 10**9  # A fraction is reported if its numerator and denominator exceed this.
CLASS_SIZE = 35
CHOICE_EXAM_COUNT = 4
SECONDS_PER_DRAW = 0.01  # Approximate CPU time to test one draw in both styles.


@dataclass
class FormReport:
    """The test results of one form. The field names are JSON keys."""

    form: str
    draws: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    repeats: int = 0
    ugly: list[str] = field(default_factory=list)  # Answers that exceed MAX_FRACTION_TERM.
    hidden: Counter[str] = field(default_factory=Counter)  # Draws with an undetectable mistake.
    leaks: list[Leak] = field(default_factory=list)  # Ways to guess the options of a choice.


@dataclass
class KindReport:
    """The test results of all forms of a kind. The field names are JSON keys."""

    kind: str
    forms: list[FormReport]
    never_shown: list[str]  # Mistakes that gave the right answer on every draw.
    variants_needed: int  # The minimum number of distinct draws of each form.

    @property
    def passed(self) -> bool:
        """Whether no defect was found. Large fractions are only warnings.

        So are repeats, provided that each form has `variants_needed` distinct draws.
        """
        return not self.never_shown and not any(
            form.failures
            or form.hidden
            or form.leaks
            or form.draws - form.repeats < self.variants_needed
            for form in self.forms
        )


class _FormResult(NamedTuple):
    """The report of one form, with the data that `test_kind` aggregates over all forms."""

    report: FormReport
    is_detected: dict[str, bool]  # For each mistake that a solution names.
    is_always_choice: bool


def test_kind(name: str, draws: int = 200, seed: int | str = 0) -> KindReport:
    """Draw each form `draws` times in both styles, as `make` does, and report every defect.

    Raise InputError unless `draws` is from 1 to MAX_PAPERS.
    """
    if not 1 <= draws <= MAX_PAPERS:
        raise InputError("out_of_range", value=draws, least=1, most=MAX_PAPERS).with_location(
            OptionName("count")
        )
    question = read_question({"kind": name})
    form_count = len(question.kind.forms)
    results = map_parallel(
        partial(_test_form, question, draws, seed),
        range(form_count),
        estimated_seconds=form_count * draws * SECONDS_PER_DRAW,
    )
    is_detected: dict[str, bool] = {}
    for result in results:
        for mistake, found in result.is_detected.items():
            is_detected[mistake] = found or is_detected.get(mistake, False)
    # Written choice questions are few, so they may repeat within a class.
    is_written = all(result.is_always_choice for result in results)
    return KindReport(
        question.kind.name,
        [result.report for result in results],
        [mistake for mistake, found in is_detected.items() if not found],
        0 if is_written else min(draws, CLASS_SIZE),
    )


def _test_form(
    question: Question, draw_count: int, seed: int | str, form_index: int
) -> _FormResult:
    form = question.kind.forms[form_index]
    report, use_counts = FormReport(form.name), Counter[str]()
    is_detected: dict[str, bool] = {}
    is_always_choice = False
    samplers = _create_samplers(question, form, [seed], use_counts)
    for number, sampler in enumerate(islice(cycle(samplers), draw_count)):
        report.draws += 1
        with _record_failure(report):
            item = sampler.sample_item(str(number))
            _inspect_item(item, sampler, report)
            is_always_choice = len(item.options) == len(item.parts)
            is_detected = dict.fromkeys(item.trace.mistakes, False) | is_detected
            is_detected |= dict.fromkeys(get_detectable_mistakes(item), True)
        if report.failures.total() > CLASS_SIZE:
            break
    report.repeats = use_counts.total() - len(use_counts)
    if not report.failures:
        with _record_failure(report):
            report.leaks = find_leaks(sample_choice_items(question, form, draw_count, seed))
    return _FormResult(report, is_detected, is_always_choice)


def sample_choice_items(
    question: Question, form: Form[Any], item_count: int, seed: int | str
) -> Iterator[ExamItem]:
    """Yield items of `form` in the choice style, from several exams in each of its settings."""
    seeds = [
        f"{seed}/{index}" for index in range(math.ceil(CHOICE_EXAM_COUNT / len(form.settings)))
    ]
    samplers = _create_samplers(replace(question, style="choice"), form, seeds, Counter())
    for number, sampler in enumerate(islice(cycle(samplers), item_count)):
        yield sampler.sample_item(str(number))


def _create_samplers(
    question: Question, form: Form[Any], seeds: Sequence[int | str], use_counts: Counter[str]
) -> list[ProblemSampler]:
    return [
        ProblemSampler(
            QuestionPlan(question, f"{seed}/{form.name}/{setting}", form, setting), use_counts
        )
        for seed in seeds
        for setting in form.settings
    ]


@contextmanager
def _record_failure(report: FormReport) -> Iterator[None]:
    """Suppress any exception in the body, and count its message in `report.failures`."""
    try:
        yield
    except Exception as error:  # A kind from another package may fail in any way.
        report.failures[str(error) if isinstance(error, InputError) else repr(error)] += 1


def _inspect_item(item: ExamItem, sampler: ProblemSampler, report: FormReport) -> None:
    """Add the defects of `item` to `report`. Raise InputError if its wording is incomplete."""
    for pair in sampler.find_flaws(item):
        report.hidden[" = ".join(mistake for mistake in pair if mistake)] += 1
    for name, value in item.answers.items():
        if value is UNDEFINED and not item.trace.steps[name].variant:
            report.failures[f"{name}: {UNDEFINED.value}"] += 1
        elif isinstance(value, Rational) and min(abs(value.p), value.q) > MAX_FRACTION_TERM:
            report.ugly.append(f"{name} = {value}")
    for chain in iterate_printed_chains(item):
        for terms, relation in zip(pairwise(chain.terms), chain.relations, strict=True):
            if evaluate_relation(terms[0], relation, terms[1]) is False:
                report.failures[format_plain(Chain(terms, (relation,)))] += 1
    for lang in wording.LANGUAGES:
        view = get_formatters(lang, PLAIN).create_view(item)
        if not all(part.prompt for part in view.parts) or not all(a.title for a in view.answers):
            raise InputError("missing", name=f"{lang}: step.*.ask, step.*.name")
        # Evaluate the remaining text, so that missing wording raises an error.
        _ = view.statement, view.sections, [view.format_mistake(m) for m in item.trace.mistakes]


def iterate_printed_chains(item: ExamItem) -> Iterator[Chain]:
    """Yield every equation and inequality that the solution of `item` renders."""
    for step in item.steps:
        yield from (
            block for block in (step.blocks() if step.blocks else ()) if isinstance(block, Chain)
        )
        if step.term:
            yield build_equation(step, item.precision)
