"""Selects the LMS field type of each part: free input if it can be graded, or else a choice."""

from collections.abc import Sequence

from sympy import Expr

from stepkey.answers.base import InputMode
from stepkey.exams.answer_distribution import AnswerDistribution
from stepkey.exams.distractors import OptionBuilder
from stepkey.exams.sampler import CHOICE_SAMPLE_COUNT
from stepkey.expressions.rounding import (
    get_exact_decimal_places,
    get_magnitude,
)
from stepkey.expressions.values import UNDEFINED, AnyOf, Value, is_constant
from stepkey.problem.blocks import Prose
from stepkey.problem.item import ExamItem, Part
from stepkey.problem.random_source import RandomSource
from stepkey.rendering.lms.entries import LmsCapabilities, Mode
from stepkey.rendering.views.questions import QuestionView

MAX_FLOAT_DIGITS = 13  # Both systems compare typed numbers as floats.


def add_required_options(
    pool: Sequence[QuestionView], capabilities: LmsCapabilities, seed: int | str
) -> list[ExamItem]:
    """Return the pool's items, with options for each part that the LMS cannot grade as text.

    A part has the same mode in every variant, so that the mode does not reveal the answer.
    """
    items = [view.item for view in pool]
    columns = list(zip(*([(view, part) for part in view.item.parts] for view in pool), strict=True))
    is_announced = [any(_is_undefined_announced(*cell) for cell in column) for column in columns]
    # If a single part offered "undefined" unannounced, that would be its answer.
    has_unannounced_undefined = any(
        part.answer is UNDEFINED and not is_announced[part_index]
        for part_index, column in enumerate(columns)
        for _, part in column
    )
    undefined_indices, choice_indices = set(), set()
    for part_index, column in enumerate(columns):
        modes = {select_mode(view.item, part, capabilities) for view, part in column}
        is_number = column[0][1].input.mode is InputMode.NUMBER
        if is_number and (is_announced[part_index] or has_unannounced_undefined):
            undefined_indices.add(part_index)
        if part_index in undefined_indices or modes not in (
            {Mode.NUMBER},
            {Mode.WORD},
            {Mode.ESSAY},
        ):
            choice_indices.add(part_index)

    distribution = AnswerDistribution(items[:CHOICE_SAMPLE_COUNT])

    def add_options(item: ExamItem) -> ExamItem:
        names = [
            part.name
            for index, part in enumerate(item.parts)
            if index in choice_indices and not part.options
        ]
        if not names:
            return item
        rng = RandomSource(f"{seed}/{item.problem.fingerprint}")
        builder = OptionBuilder(item, rng, distribution)
        return builder.add_options(names, [item.part_names[i] for i in undefined_indices])

    return list(map(add_options, items))


def get_accepted_values(value: Value) -> tuple[Value, ...]:
    """Return the alternatives of an `AnyOf`, or else `value` alone."""
    return value if isinstance(value, AnyOf) else (value,)


def _is_undefined_announced(view: QuestionView, part: Part) -> bool:
    """Return whether the prompt of `part` mentions "undefined" as a possible answer."""
    return view.formatter.format_message("undefined") in view.format_step_text(
        view.item.trace.steps[part.name], "ask"
    )


def select_mode(item: ExamItem, part: Part, capabilities: LmsCapabilities) -> Mode:
    """Return the field type with which the LMS can grade `part` reliably."""
    answers = get_accepted_values(part.answer)
    match part.input.mode:
        case InputMode.ESSAY | InputMode.MULTIPLE_CHOICE:
            return Mode.ESSAY
        case InputMode.EXPRESSION if item.kind.has_authored_answers:
            return Mode.ESSAY
        case InputMode.WORD:
            is_unsupported = part.input.is_case_sensitive and not capabilities.distinguishes_case
            if is_unsupported or all(map(_has_math, answers)):
                return Mode.ESSAY
            # An answer with aliases has too many paraphrases to grade as text.
            is_phrase = f"alias.{answers[0]}" in item.kind.get_wording("en")
            return (
                Mode.CHOICE
                if is_phrase and item.trace.steps[part.name].allowed_values
                else Mode.WORD
            )
        case InputMode.NUMBER:
            shift = compute_shift(item, part, capabilities.max_decimal_places)
            fits_float = all(
                is_constant(answer)
                and (decimal_places := get_required_decimal_places(part, answer)) is not None
                and get_magnitude(answer) + max(decimal_places, shift) < MAX_FLOAT_DIGITS
                for answer in answers
            )
            return Mode.NUMBER if fits_float else Mode.CHOICE
    return Mode.CHOICE


def _has_math(value: Value) -> bool:
    return isinstance(value, Prose) and "$" in value.sentence.replace(r"\$", "")


def get_required_decimal_places(part: Part, value: Expr) -> int | None:
    """Return the decimal places to enter, or None for an exact non-terminating `value`."""
    return (
        part.precision.get_decimal_places(value)
        if part.precision
        else get_exact_decimal_places(value)
    )


def compute_shift(item: ExamItem, part: Part, max_decimal_places: int) -> int:
    """Return the power of ten that scales the answer to fit `max_decimal_places`.

    Parts with the same symbol share it, or it would reveal which of two scores is greater.
    """
    steps = item.trace.steps
    required_decimal_places = [
        get_required_decimal_places(other, value) or 0
        for other in item.parts
        if steps[other.name].symbol == steps[part.name].symbol
        for value in get_accepted_values(other.answer)
        if is_constant(value)
    ]
    if max(required_decimal_places, default=0) <= max_decimal_places:
        return 0
    return max(required_decimal_places) - min(item.precision.digit_count - 1, max_decimal_places)
