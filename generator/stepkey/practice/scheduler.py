"""Schedules practice questions by priority or in the order of an exam."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, cycle
from typing import Any

from stepkey import kinds
from stepkey.errors import InputError
from stepkey.exams.exam import Exam, Question
from stepkey.exams.planner import QuestionPlan, plan_questions
from stepkey.exams.sampler import ProblemSampler
from stepkey.grading.mistakes import get_detectable_mistakes
from stepkey.practice.mastery import compute_mastery
from stepkey.practice.store import ProgressStore
from stepkey.problem.item import ExamItem
from stepkey.problem.kind import LEVELS, Form, Kind, get_level_distance
from stepkey.problem.random_source import RandomSource

REPEAT_PENALTY = 1.2  # Subtracted from the priority of the previous question's kind.
SAMPLES_PER_FORM = 3  # When searching for an item that detects a mistake.


@dataclass(frozen=True)
class Task:
    """A scheduled question and the form that it was sampled from."""

    item: ExamItem
    form: Form[Any]
    revisited_mistake: str | None = None  # An earlier mistake that `item` can detect.


def schedule_by_priority(
    progress: ProgressStore,
    selected_kinds: Sequence[Kind[Any]],
    level: str,
    style: str,
    seed: int | str,
) -> Iterator[Task]:
    """Yield tasks by priority, lazily, so that each choice reflects the previous result."""
    kinds_by_name = {kind.name: kind for kind in selected_kinds}
    rng, usage_counts, previous = RandomSource(f"practice/{seed}"), Counter[str](), ""
    names = list(kinds_by_name or kinds.list_builtin_kinds())
    form_counts: Counter[tuple[str, str]] = Counter()
    for number in count():
        states = [
            compute_mastery(progress, name)
            for name in (names if kinds_by_name else rng.shuffled(names))
        ]
        selected = max(
            states, key=lambda state: state.priority - REPEAT_PENALTY * (state.kind == previous)
        )
        kind, previous = (
            kinds_by_name.get(selected.kind) or kinds.find_kind(selected.kind),
            selected.kind,
        )
        if level == "rising":
            target_level: str = LEVELS[min(number, len(LEVELS) - 1)]
        else:
            target_level = level or selected.level
        forms = sorted(
            rng.shuffled(kind.forms),
            key=lambda form: (
                get_level_distance(form, target_level),
                form_counts[kind.name, form.name],
            ),
        )
        forms = [form for form in forms if not level or form.level == forms[0].level]
        task = _sample_task(
            Question(kind, style=style),
            forms,
            selected.mistake,
            f"practice/{seed}/{number}",
            usage_counts,
        )
        form_counts[kind.name, task.form.name] += 1
        yield task


def _sample_task(
    question: Question,
    forms: list[Form[Any]],
    mistake: str | None,
    seed: str,
    usage_counts: Counter[str],
) -> Task:
    """Return a task from the first of `forms` that detects `mistake`, or else from `forms[0]`."""

    def iter_items(form: Form[Any]) -> Iterator[ExamItem]:
        sampler = ProblemSampler(
            QuestionPlan(question, seed, form, RandomSource(seed).pick(form.settings)), usage_counts
        )
        return (sampler.sample_item(str(attempt)) for attempt in range(SAMPLES_PER_FORM))

    for form in forms if mistake else ():
        for item in iter_items(form):
            if mistake in get_detectable_mistakes(item):
                return Task(item, form, mistake)
    return Task(next(iter_items(forms[0])), forms[0])


def create_exam_samplers(exam: Exam, seed: int | str) -> list[ProblemSampler]:
    """Return a sampler for each question of `exam`, independent of its seed and givens.

    Raises `InputError` if no question can be randomized.
    """
    usage_counts: Counter[str] = Counter()
    questions = [
        randomized for question in exam.questions if (randomized := _remove_givens(question))
    ]
    if not questions:
        raise InputError("nothing_to_practise")
    plans = plan_questions(questions, f"practice/{seed}" if exam.seed is None else exam.seed)
    return [
        ProblemSampler(replace(plan, seed=f"practice/{seed}/{index}"), usage_counts)
        for index, plan in enumerate(plans)
    ]


def _remove_givens(question: Question) -> Question | None:
    """Return `question` without fixed givens, or None if it cannot then be sampled."""
    if not question.given:
        return question
    if not question.kind.forms:
        return None
    randomized = replace(question, given=None, setting="")
    for candidate in (randomized, replace(randomized, ask=())):
        try:
            plan_questions([candidate], 0)
            return candidate
        except InputError:
            continue
    return None


def schedule_in_order(samplers: Sequence[ProblemSampler]) -> Iterator[Task]:
    """Yield one task from each of `samplers` in turn, indefinitely."""
    for number, sampler in enumerate(cycle(samplers)):
        assert sampler.plan.form
        yield Task(sampler.sample_item(str(number)), sampler.plan.form)
