"""Finds the known mistakes that an item's answers reveal, and those that they cannot tell apart."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

from stepkey.answers.claims import Amount
from stepkey.expressions.rounding import scale_to_integer
from stepkey.expressions.values import Value, is_constant
from stepkey.grading.early_rounding import MAX_ROUNDING_DIGITS, find_early_rounding
from stepkey.problem.item import ExamItem, Part

NO_MISTAKE = ""
CORRECT_FORM = sentinel("CORRECT_FORM")
MAX_ROUNDING_ERROR_PERCENT = 3  # Early rounding is not considered for a larger relative error.

type MistakePair = tuple[str, str]


def get_written_answers(item: ExamItem, mistake: str) -> tuple[Hashable, ...]:
    """Return the answers as someone with `mistake` writes them.

    An answer that would be graded as correct or imprecise is replaced by CORRECT_FORM.
    """
    if mistake == NO_MISTAKE:
        return (CORRECT_FORM,) * len(item.parts)
    answers = item.solver.get_mistaken_answers(mistake)
    return tuple(
        _get_written_answer(item, part, answers.get(part.name, part.answer)) for part in item.parts
    )


def _get_written_answer(item: ExamItem, part: Part, value: Value) -> Hashable:
    if value == part.answer or _earns_credit(item, part, value):
        return CORRECT_FORM
    return part.answer_type.get_written_form(value, item.precision)


def _earns_credit(item: ExamItem, part: Part, value: Value) -> bool:
    answer, answer_type, precision = part.answer, part.answer_type, part.precision
    if not (is_constant(value) and is_constant(answer) and precision):
        forms = [answer_type.get_written_form(each, item.precision) for each in (value, answer)]
        is_textual = part.input.is_textual and value != ()
        return forms[0] == forms[1] or (is_textual and answer_type.is_answer(value, answer))
    decimal_places = precision.get_decimal_places(answer)
    written_digits, exact_digits = (
        scale_to_integer(value, decimal_places),
        scale_to_integer(answer, decimal_places),
    )
    error = abs(written_digits - exact_digits)
    if error > max(1, MAX_ROUNDING_ERROR_PERCENT * abs(exact_digits) // 100):
        return False
    if written_digits in (exact_digits, scale_to_integer(answer, decimal_places, cut_off=True)):
        return True
    claim = Amount(precision.round_value(value), precision.get_decimal_places(value))
    # Rounding more finely than asked changes the last digit by at most 1.
    max_digits = MAX_ROUNDING_DIGITS if error == 1 else precision.digit_count
    return find_early_rounding(item, part.name, claim, max_digits) is not None


def find_indistinguishable_mistakes(
    item: ExamItem, mistakes: Iterable[str]
) -> Iterator[MistakePair]:
    """Yield the pairs of mistakes with equal answers. A hidden mistake pairs with NO_MISTAKE."""
    groups: dict[tuple[Hashable, ...], list[str]] = {}
    for mistake in (NO_MISTAKE, *mistakes):
        group = groups.setdefault(get_written_answers(item, mistake), [])
        yield from ((other, mistake) for other in group)
        group.append(mistake)


def get_detectable_mistakes(item: ExamItem) -> Sequence[str]:
    """Return the known mistakes that change a written answer of `item`."""
    solver = item.solver
    if solver.detectable_mistakes is None:
        correct_answers = get_written_answers(item, NO_MISTAKE)
        solver.detectable_mistakes = [
            mistake
            for mistake in solver.mistakes
            if get_written_answers(item, mistake) != correct_answers
        ]
    return solver.detectable_mistakes
