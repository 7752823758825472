"""Creates practice sessions and reports progress."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from stepkey import kinds
from stepkey.errors import InputError
from stepkey.exams.exam import read_options
from stepkey.practice import scheduler
from stepkey.practice.mastery import summarize_progress
from stepkey.practice.session import PracticeSession
from stepkey.practice.store import ProgressStore
from stepkey.problem.random_source import generate_seed
from stepkey.services.sources import is_exam_file, read_exam_from_sources
from stepkey.wording import DEFAULT_LANGUAGE


def create_session_factory(sources: Sequence[str], **options: Any) -> Callable[[], PracticeSession]:
    """Return a function that creates a new practice session on each call.

    `sources` are kinds or one exam file, and `options` are those of `stepkey practice`. Raise
    InputError if a kind has no forms to draw from.
    """
    valid_options = read_options(options)
    question_count, seed = (
        valid_options.pop("count", None),
        valid_options.pop("seed", generate_seed()),
    )
    exam = (
        read_exam_from_sources(sources, valid_options) if any(map(is_exam_file, sources)) else None
    )
    selected_kinds = [] if exam else [kinds.find_kind(name) for name in sources]
    if exam and len(exam.questions) == 1 and exam.own_kinds:  # Equivalent to a kind file.
        selected_kinds, exam = [question.kind for question in exam.questions], None
    if not all(kind.forms for kind in selected_kinds):
        raise InputError("nothing_to_practise")
    store, session_indexes = ProgressStore(), count()

    def create_session() -> PracticeSession:
        session_seed = f"{seed}/{next(session_indexes)}"
        if exam:
            samplers = scheduler.create_exam_samplers(exam, session_seed)
            return PracticeSession(
                scheduler.schedule_in_order(samplers),
                store,
                exam.lang,
                question_count or len(samplers),
            )
        tasks = scheduler.schedule_by_priority(
            store,
            selected_kinds,
            valid_options.get("level", ""),
            valid_options.get("style", ""),
            session_seed,
        )
        return PracticeSession(
            tasks, store, valid_options.get("lang", DEFAULT_LANGUAGE), question_count
        )

    return create_session


def progress() -> dict[str, Any]:
    """Return the mastery of each kind, the most frequent mistakes, and what to practise next."""
    return summarize_progress(ProgressStore())
