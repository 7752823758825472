"""Solves problems from the user's givens, and draws new ones."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from stepkey.errors import ErrorLocation, InputError, add_error_location
from stepkey.exams.exam import open_exam, read_options, read_question
from stepkey.exams.planner import plan_questions
from stepkey.exams.sampler import ProblemSampler
from stepkey.problem.random_source import generate_seed
from stepkey.services.exercise import Exercise, Solution
from stepkey.services.sources import PathName
from stepkey.wording import DEFAULT_LANGUAGE


def solve(
    kind: str,
    /,
    *,
    ask: str | Sequence[str] = (),
    digits: int | None = None,
    lang: str = DEFAULT_LANGUAGE,
    **givens: Any,
) -> Solution:
    """Return the worked solution of `kind` for `givens`. Raise InputError if they are invalid.

    `ask` selects the parts. For example, `solve("means", values=[40, 60]).answers["hm"]` is 48.
    """
    options = read_options({"digits": digits, "lang": lang})
    lang = options.pop("lang")
    try:
        question = read_question({"kind": kind, "given": givens, "ask": ask}, options)
    except InputError as error:
        error.locations = [
            location for location in error.locations if location not in ("kind", "given")
        ]
        raise
    return Solution(question.build_own_item(), lang, asked_parts_only=bool(question.ask))


def solve_exam(path: PathName, lang: str | None = None) -> list[Solution]:
    """Return the solution of each question in the exam file `path`.

    A question without `given` is drawn as for the first paper.
    """
    exam = open_exam(Path(path), read_options({"lang": lang}))
    with add_error_location(str(path)):
        plans = plan_questions(exam.questions, generate_seed() if exam.seed is None else exam.seed)
        use_counts: Counter[str] = Counter()
        solutions = []
        for number, plan in enumerate(plans, 1):
            with add_error_location(ErrorLocation("question", number)):
                item = (
                    ProblemSampler(plan, use_counts).sample_item("0")
                    if plan.form
                    else plan.question.build_own_item()
                )
                solutions.append(Solution(item, exam.lang, bool(plan.question.ask)))
    return solutions


def draw(
    kind: str, /, *, seed: int | str | None = None, lang: str = DEFAULT_LANGUAGE, **question: Any
) -> Exercise:
    """Return a random problem of `kind`. `question` has question keys, such as `level`."""
    options = read_options({"seed": seed, "lang": lang})
    parsed_question = read_question({"kind": kind, **question, "count": 1})
    (plan,) = plan_questions([parsed_question], options.get("seed", generate_seed()))
    return Exercise(ProblemSampler(plan, Counter()).sample_item("0"), options["lang"])
