"""Builds the correct, imprecise and mistaken responses that an LMS field recognizes."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from sympy import Expr

from stepkey.expressions.rounding import (
    format_decimal,
    get_exact_decimal_places,
    round_half_up,
    scale_to_integer,
)
from stepkey.expressions.values import Value, as_json, is_constant
from stepkey.grading.context import get_glossary
from stepkey.grading.mistakes import get_detectable_mistakes
from stepkey.problem.item import ExamItem, Part
from stepkey.rendering.lms.entries import Entry, LmsCapabilities, Mode, Response, Span
from stepkey.rendering.lms.modes import (
    compute_shift,
    get_accepted_values,
    get_required_decimal_places,
    select_mode,
)
from stepkey.rendering.text.formatter import MessageFormatter
from stepkey.rendering.views.questions import QuestionView

# Roundings are enumerated to at least this many places. One narrow span covers all longer ones.
MIN_ENUMERATED_DECIMAL_PLACES = 4
ALMOST_HALF = Decimal("0.49")

ValuesByMistake = Mapping[str, Value]


def build_entries(view: QuestionView, capabilities: LmsCapabilities) -> list[Entry]:
    """Return the input field of each part of one variant."""
    item, entries = view.item, []
    mistakes = get_detectable_mistakes(item) if capabilities.explains_mistakes else []
    answers_by_mistake = {
        mistake: item.solver.get_mistaken_answers(mistake) for mistake in mistakes
    }
    for part in item.parts:
        mistaken_values = _get_mistaken_values(item, part, answers_by_mistake)
        match select_mode(item, part, capabilities):
            case Mode.NUMBER:
                entries.append(
                    _build_number_entry(
                        item, part, mistaken_values, capabilities.max_decimal_places
                    )
                )
            case Mode.WORD:
                entries.append(_build_word_entry(item, part, mistaken_values, view.formatter.plain))
            case Mode.CHOICE if part.options:
                entries.append(_build_choice_entry(view, part, mistaken_values))
            case _:
                entries.append(Entry(Mode.ESSAY))
    item.solver.clear_replays()
    return entries


def _get_mistaken_values(
    item: ExamItem, part: Part, answers_by_mistake: Mapping[str, Mapping[str, Value]]
) -> ValuesByMistake:
    """Return the wrong value of `part` under each mistake, its own step's mistakes first."""
    step, correct = item.trace.steps[part.name], part.answer
    return {
        mistake: answers_by_mistake[mistake][part.name]
        for mistake in sorted(answers_by_mistake, key=lambda mistake: mistake not in step.mistakes)
        if answers_by_mistake[mistake].get(part.name, correct) != correct
        # With two classes, any mistake gives the other class, so it is not diagnostic.
        and (len(step.allowed_values) != 2 or mistake in step.mistakes)
    }


def _build_number_entry(
    item: ExamItem, part: Part, mistaken_values: ValuesByMistake, max_decimal_places: int
) -> Entry:
    """Return a numeric field. Correct responses come first; no other overlaps an earlier one."""
    shift, is_exact = compute_shift(item, part, max_decimal_places), not part.precision

    def scale_value(value: Expr) -> tuple[Expr, int]:
        """Return `value` after the shift, and its required decimal places."""
        decimal_places = get_required_decimal_places(part, value)
        decimal_places = (
            item.precision.get_decimal_places(value) if decimal_places is None else decimal_places
        )
        return value * 10**shift if shift else value, decimal_places - shift

    correct_values = [
        scale_value(correct) for correct in get_accepted_values(part.answer) if is_constant(correct)
    ]
    spans = (
        span
        for correct in correct_values
        for span in _iterate_rounding_spans(*correct, max_decimal_places)
    )
    responses = {span: Response(span, is_right=True) for span in dict.fromkeys(spans)}

    def add_incorrect_response(span: Span, mistake: str = "", imprecision: str = "") -> None:
        if not any(map(span.has_overlap, responses)):
            responses[span] = Response(span, False, mistake, imprecision)

    for mistake, mistaken_value in mistaken_values.items():
        if is_constant(mistaken_value):
            value, decimal_places = scale_value(mistaken_value)
            margin = Decimal(0) if is_exact else ALMOST_HALF.scaleb(-decimal_places)
            add_incorrect_response(Span(_to_decimal(value, decimal_places), margin), mistake)
    rounded_values = [] if is_exact else correct_values
    for value, decimal_places in rounded_values:
        imprecise_values = {"cut_off": _to_decimal(value, decimal_places, cut_off=True)}
        imprecise_values["too_few_digits"] = _to_decimal(value, decimal_places - 1)
        for cause, number in imprecise_values.items():
            # One digit can match by chance, and an integer counts as exact.
            if len(number.normalize().as_tuple().digits) > 1 and number != number.to_integral():
                add_incorrect_response(Span(number), imprecision=cause)
    return Entry(Mode.NUMBER, list(responses.values()), shift, not is_exact)


def _iterate_rounding_spans(
    value: Expr, decimal_places: int, max_decimal_places: int
) -> Iterator[Span]:
    """Yield spans for `value` correctly rounded to `decimal_places` or more.

    A single wide span would accept 0.62 for 5/8.
    """
    last_enumerated = max(decimal_places + 1, MIN_ENUMERATED_DECIMAL_PLACES)
    exact_decimal_places = get_exact_decimal_places(value, last_enumerated)
    last_needed = last_enumerated if exact_decimal_places is None else exact_decimal_places
    for digit_count in range(decimal_places, max(decimal_places, last_needed) + 1):
        yield Span(_to_decimal(value, digit_count))
    if exact_decimal_places is None:
        yield Span(
            _to_decimal(value, last_enumerated + 3), Decimal("0.501").scaleb(-last_enumerated - 1)
        )
    if (
        decimal_places < max_decimal_places <= last_enumerated
        and scale_to_integer(value, max_decimal_places + 1) % 10 == 5
    ):
        # The LMS rounds this tie as a float, so either direction is possible.
        yield Span(_to_decimal(value, max_decimal_places, cut_off=True))
        yield Span(_to_decimal(round_half_up(value, max_decimal_places + 1), max_decimal_places))


def _to_decimal(value: Expr, decimal_places: int, cut_off: bool = False) -> Decimal:
    return Decimal(format_decimal(value, decimal_places, cut_off))


def _build_word_entry(
    item: ExamItem, part: Part, mistaken_values: ValuesByMistake, formatter: MessageFormatter
) -> Entry:
    responses: dict[str, Response] = {}
    accepted = [("", correct) for correct in get_accepted_values(part.answer)]
    for mistake, value in (*accepted, *mistaken_values.items()):
        for text in _iterate_spellings(item, value, formatter):
            key = text if part.input.is_case_sensitive else text.lower()
            responses.setdefault(key, Response(text, not mistake, mistake))
    return Entry(
        Mode.WORD, list(responses.values()), is_case_sensitive=part.input.is_case_sensitive
    )


def _iterate_spellings(item: ExamItem, value: Value, formatter: MessageFormatter) -> Iterator[str]:
    """Yield the accepted spellings of `value`.

    The localized spelling is first, because the LMS displays the first as the correct answer.
    """
    if is_constant(value):
        decimal_places = get_exact_decimal_places(value)
        yield format_decimal(
            value,
            item.precision.get_decimal_places(value) if decimal_places is None else decimal_places,
        )
        yield str(as_json(value))
    elif isinstance(value, str) and value.strip():
        synonyms = (text for text, words in get_glossary(item.kind).items() if value in words)
        for text in (formatter.format_inline(value), value, *synonyms):
            text = formatter.markup.escape(text).strip()
            yield from (text, text.replace("’", "'"), text.replace("'", "’"))


def _build_choice_entry(view: QuestionView, part: Part, mistaken_values: ValuesByMistake) -> Entry:
    responses = []
    for option in part.options:
        is_right = part.answer_type.is_answer(option, part.answer)
        causes = (
            mistake
            for mistake, value in mistaken_values.items()
            if value == option and not is_right
        )
        text = view.format_option(part.name, option) or view.formatter.format_message("nothing")
        responses.append(Response(text, is_right, next(causes, "")))
    is_rounded = not part.has_exact_options and any(map(is_constant, part.options))
    return Entry(Mode.CHOICE, responses, is_rounded=is_rounded)
