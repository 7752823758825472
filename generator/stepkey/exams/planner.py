"""Selects each question's form and setting once, so that they are the same on every paper."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import Any

from stepkey.errors import ErrorLocation, InputError, add_error_location
from stepkey.exams.exam import MAX_QUESTIONS, Question
from stepkey.expressions.rounding import Precision
from stepkey.problem.item import ExamItem, build_item
from stepkey.problem.kind import LEVELS, Form, filter_nearest_level
from stepkey.problem.problem import Problem
from stepkey.problem.random_source import RandomSource, SampleRejected

MAX_REJECTED_DRAWS = 20_000
MAX_INCOMPLETE_DRAWS = 10


@dataclass(frozen=True)
class QuestionPlan:
    """One numbered question of the paper. `seed` depends on its content, not on its position."""

    question: Question
    seed: str
    form: Form[Any] | None = None  # None if the user supplied the givens.
    setting: str = ""
    salt: str = ""  # Changes the drawn data, but not the task.

    def iterate_problems(self, stream: str) -> Iterator[Problem]:
        """Yield draws from the random stream of that name. Raise InputError if none succeeds."""
        assert self.form
        rng = RandomSource(f"{self.seed}{self.salt}/{stream}", self.seed)
        failure_count = 0
        while failure_count < MAX_REJECTED_DRAWS:
            try:
                yield Problem(self.question.kind, self.form.draw(rng, self.setting), self.setting)
                failure_count = 0
            except SampleRejected:
                failure_count += 1
        raise InputError("cannot_draw", kind=self.question.kind.name, form=self.form.name)

    def build_item(self, problem: Problem, precision: Precision | None = None) -> ExamItem:
        """Return `problem` with the parts and points of this question."""
        assert self.form
        question = self.question
        patterns = question.ask or self.form.list_part_patterns(problem.givens)
        return build_item(problem, patterns, precision or question.digits, question.points)

    def iterate_samples(self) -> Iterator[ExamItem]:
        """Yield items that are on no paper. A draw that lacks an asked part is skipped."""
        failure_count = 0
        for problem in self.iterate_problems("samples"):
            try:
                yield self.build_item(problem)
                failure_count = 0
            except InputError:
                failure_count += 1
                if failure_count > MAX_INCOMPLETE_DRAWS:
                    raise


def plan_questions(questions: Sequence[Question], seed: int | str) -> list[QuestionPlan]:
    """Return one plan for each question on the paper, with each `count` expanded.

    Raise InputError if there are more than MAX_QUESTIONS, or if no form matches a question.
    """
    if (question_count := sum(question.count for question in questions)) > MAX_QUESTIONS:
        raise InputError("too_many_questions", count=question_count, most=MAX_QUESTIONS)
    plans: list[QuestionPlan] = []
    occurrence_counts: Counter[str] = Counter()
    for number, (question, levels) in enumerate(
        zip(questions, _iterate_levels(questions), strict=True), 1
    ):
        for level in levels:
            leveled = replace(question, level=level)
            task_key = [
                leveled.kind.name,
                level,
                leveled.form,
                leveled.setting,
                leveled.ask,
                leveled.style == "choice",
            ]
            stream = json.dumps([seed, *task_key, leveled.given and leveled.given.to_table()])
            with add_error_location(ErrorLocation("question", number)):
                plans.append(_plan_question(leveled, stream, occurrence_counts[stream]))
            occurrence_counts[stream] += 1
    return plans


def _iterate_levels(questions: Sequence[Question]) -> Iterator[list[str]]:
    """Yield a list of `count` levels for each of `questions`.

    The level `rising` increases within one question's count, and across the questions whose count
    is 1.
    """
    single_questions = [
        q for q in questions if q.level == "rising" and q.count == 1 and not q.given
    ]
    single_levels = iter(_list_rising_levels(len(single_questions)))
    for question in questions:
        if question.level != "rising" or question.given:
            yield [question.level] * question.count
        else:
            yield (
                _list_rising_levels(question.count) if question.count > 1 else [next(single_levels)]
            )


def _list_rising_levels(count: int) -> list[str]:
    """Return `count` levels in ascending order, spread evenly over LEVELS."""
    if count == 2:
        return [LEVELS[0], LEVELS[-1]]
    return [LEVELS[index * len(LEVELS) // count] for index in range(count)]


def _plan_question(question: Question, stream: str, occurrence: int) -> QuestionPlan:
    """Return the plan for `question`. `occurrence` counts the earlier plans with this `stream`."""
    seed = f"{stream}/{occurrence}"
    if question.given:
        _ = question.build_own_item()  # Raise any error while the question number is known.
        return QuestionPlan(question, seed)
    forms = _order_forms(question, RandomSource(stream))
    eligible_forms = list(islice(_iterate_eligible_forms(question, forms, stream), occurrence + 1))
    cycle_count, form_index = divmod(occurrence, len(eligible_forms))
    form = eligible_forms[form_index]
    # Settings also rotate, in one order that all forms of the kind share.
    order = RandomSource(f"{stream}/settings").shuffled(question.kind.settings)
    settings = [question.setting] if question.setting else [s for s in order if s in form.settings]
    setting = settings[(cycle_count + form_index) % len(settings)] if settings else ""
    return QuestionPlan(question, seed, form, setting)


def _order_forms(question: Question, rng: RandomSource) -> list[Form[Any]]:
    """Return the forms that match `question`, in order of use. Raise InputError if none does.

    If the question has no level, the order cycles through easy, medium and hard.
    """
    forms = [
        form
        for form in rng.shuffled(question.kind.forms)
        if question.form in ("", form.name) and question.setting in ("", *form.settings)
    ]
    filters = {"form": question.form, "level": question.level, "setting": question.setting}
    requested = ", ".join(f"{name} = {value}" for name, value in filters.items() if value)
    if not forms:
        raise InputError("no_such_form", requested=requested, kind=question.kind.name)
    if question.level:
        forms = filter_nearest_level(forms, question.level)
        if question.setting and not question.form and forms[0].level != question.level:
            raise InputError("no_such_form", requested=requested, kind=question.kind.name)
    by_level = ([form for form in forms if form.level == level] for level in LEVELS)
    return [form for row in zip_longest(*by_level) for form in row if form]


def _iterate_eligible_forms(
    question: Question, forms: list[Form[Any]], stream: str
) -> Iterator[Form[Any]]:
    """Yield the `forms` that have every part in `question.ask`. Raise InputError if none does.

    For example, a form that states the recall cannot ask for it.
    """
    errors = []
    for form in forms:
        try:
            if question.ask:
                setting = question.setting or form.settings[0]
                next(QuestionPlan(question, stream, form, setting).iterate_samples())
            yield form
        except InputError as error:
            errors.append(error)
    if len(errors) == len(forms):
        raise errors[0].with_location("ask")
