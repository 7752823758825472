"""The one grader behind `verify`, `grade` and practice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sympy import S

from stepkey.answers.base import InputMode
from stepkey.answers.claims import (
    Claim,
    MatchLevel,
    Reading,
    compare_numbers,
    find_weakest_link,
    get_claim_value,
    has_diagnostic_digits,
    to_claim,
)
from stepkey.errors import InputError
from stepkey.expressions.rounding import get_exact_decimal_places, round_half_up
from stepkey.expressions.terms import Op, Term
from stepkey.expressions.values import (
    Value,
    approximate_rational,
    are_equal,
    choose_separator,
    is_constant,
)
from stepkey.grading.chains import select_decisive_term
from stepkey.grading.context import parse_part_answer
from stepkey.grading.early_rounding import find_early_rounding
from stepkey.grading.history import AnswerHistory
from stepkey.grading.verdicts import PartResult, Verdict
from stepkey.problem.item import ExamItem, Part

# An InputError stands for a cell that is already known to be unreadable.
type TypedAnswer = str | Sequence[str] | InputError

BLANK_MARKERS = ("-", "–", "—", "?", "??", ".")
MAX_QUOTED_LENGTH = 80


def grade_answers(
    item: ExamItem, answers: Mapping[str, TypedAnswer], strict: bool = False
) -> list[PartResult]:
    """Return a result for each of one person's `answers`, which are keyed by part name.

    If `strict`, a rounded answer needs the precision that the question asks for.
    """
    results, readings = {}, {}
    for name, typed in answers.items():
        results[name], readings[name] = _parse_typed_answer(item, item.parts_by_name[name], typed)
    grader = _PartGrader(AnswerHistory(item), readings, strict)
    for name in item.trace.steps:
        if readings.get(name):
            results[name] = grader.grade_part(results[name])
    return list(results.values())


def _parse_typed_answer(
    item: ExamItem, part: Part, typed: TypedAnswer
) -> tuple[PartResult, list[Reading]]:
    """Return the readings, and the result that stands if there are none."""
    result = PartResult(part.name, "", part.answer, Verdict.UNREADABLE)
    if isinstance(typed, InputError):
        return replace(result, typed=str(typed.details.get("text", "")), error=typed), []
    text = (typed if isinstance(typed, str) else choose_separator(typed).join(typed)).strip()
    is_blank = not text or (text in BLANK_MARKERS and not part.input.is_textual)
    if is_blank and (isinstance(typed, str) or part.answer != ()):
        return replace(result, verdict=Verdict.BLANK, cause="blank"), []
    try:
        readings = parse_part_answer(item, part.name, typed)
        readings = [select_decisive_term(reading, part.answer) for reading in readings]
    except InputError as error:
        if text in BLANK_MARKERS:
            return replace(result, verdict=Verdict.BLANK, cause="blank"), []
        return replace(result, typed=text, error=error), []
    return replace(result, typed=text), readings


class _PartGrader:
    """Grades parts in step order, and carries the person's values and mistakes forward."""

    def __init__(
        self, history: AnswerHistory, readings: Mapping[str, list[Reading]], strict: bool
    ) -> None:
        self.item, self.history = history.item, history
        self.readings, self.strict = readings, strict

    def grade_part(self, ungraded: PartResult) -> PartResult:
        """Return the best result among the part's readings."""
        part, readings = self.item.parts_by_name[ungraded.part], self.readings[ungraded.part]
        if len(readings) > 1:
            readings.sort(key=lambda reading: -self._compare_claim(part, reading.claim))
        results = []
        for reading in readings:
            results.append(self._grade_reading(part, replace(ungraded, reading=reading)))
            if results[-1].verdict is Verdict.CORRECT:
                break
        best_result = min(results, key=_rank_result)
        self.history.add_result(best_result)
        return best_result

    def _compare_claim(self, part: Part, claim: Claim) -> MatchLevel:
        precision = part.precision if self.strict else None
        return part.answer_type.compare_answer(claim, part.answer, precision)

    def _grade_reading(self, part: Part, result: PartResult) -> PartResult:
        reading, result = result.reading, replace(result, verdict=Verdict.WRONG)
        assert reading
        if reading.defect:
            return replace(result, error=reading.defect, cause=reading.defect.code)
        if reading.false_link:
            return replace(result, cause="false_identity", broken_link=reading.false_link)
        link, link_level = find_weakest_link(reading.working)
        if link_level is MatchLevel.NONE:
            return replace(result, cause="broken_link", broken_link=link)
        claim_level = self._compare_claim(part, reading.claim)
        level = min(claim_level, link_level)
        if level >= MatchLevel.ROUNDED:
            return replace(result, verdict=Verdict.CORRECT)
        # A single digit is near the answer by chance, so an exact match to a mistake outweighs it.
        is_mistaken = (
            claim_level < MatchLevel.ROUNDED
            and not has_diagnostic_digits(reading.claim)
            and self.history.is_exact_mistake(part.name, reading.claim)
        )
        if level is not MatchLevel.NONE and not is_mistaken:
            return replace(result, verdict=Verdict.IMPRECISE, cause=level.name.lower())
        return self._explain_mismatch(part, result, reading, is_mistaken)

    def _explain_mismatch(
        self, part: Part, result: PartResult, reading: Reading, is_mistaken: bool
    ) -> PartResult:
        """Return `result` with the verdict and cause of a claim that is not the answer."""
        claim, history = reading.claim, self.history
        if not (part.options or is_mistaken):
            rounding = find_early_rounding(self.item, part.name, claim)
            if rounding or history.is_from_rounded_answers(part.name, claim):
                return replace(
                    result, verdict=Verdict.IMPRECISE, cause="early_rounding", rounding=rounding
                )
        if (value := history.find_follow_through(part.name, claim)) is not None:
            if history.is_trivial_follow_through(part.name, value):
                return replace(result, cause="trivial")
            return replace(result, verdict=Verdict.FOLLOW_THROUGH, cause="follow_through")
        step = self.item.trace.steps[part.name]
        if _is_zero_over_zero(step.term) and compare_numbers(claim, S.Zero):
            return replace(result, cause="zero_by_convention")
        all_claims = {name: each[0].claim for name, each in self.readings.items() if each}
        if mistake := history.diagnose_mistake(part.name, claim, all_claims):
            return replace(result, mistake=mistake)
        is_authored = self.item.kind.has_authored_answers and not part.options
        notice = _review_authored_answer(part, result, claim) if is_authored else None
        return replace(result, cause=_find_generic_cause(part, reading), notice=notice)


def _review_authored_answer(part: Part, result: PartResult, claim: Claim) -> InputError | None:
    """Return a notice if the teacher may have meant their own answer to cover `claim`."""
    value, text = get_claim_value(claim), result.typed[:MAX_QUOTED_LENGTH]
    if part.input.mode is not InputMode.NUMBER:
        return InputError("other_words", text=text) if len(text) > 1 else None
    for answer in part.answer if isinstance(part.answer, tuple) else (part.answer,):
        decimal_places = get_exact_decimal_places(answer) if is_constant(answer) else None
        if (
            decimal_places
            and is_constant(value)
            and are_equal(round_half_up(value, decimal_places), answer)
        ):
            return InputError("rounds_to_answer", text=text)
    return None


def _find_generic_cause(part: Part, reading: Reading) -> str:
    claim = reading.claim
    if _lacks_percent_sign(claim, part.answer):
        return "percent"
    if reading.working and compare_numbers(to_claim(reading.working.terms[-1]), part.answer):
        return "working"
    if isinstance(claim, tuple) and part.input.mode is InputMode.NUMBER:
        return "several_values"
    return "unknown"


def _is_zero_over_zero(term: Term | None) -> bool:
    return (
        isinstance(term, Op)
        and term.op == "/"
        and all(are_equal(operand.value, S.Zero) for operand in term.args)
    )


def _lacks_percent_sign(claim: Claim, expected: Value) -> bool:
    if not (is_constant(expected) and 0 < approximate_rational(expected) < 1):
        return False
    return compare_numbers(claim, 100 * expected) >= MatchLevel.ROUNDED


def _rank_result(result: PartResult) -> tuple[int, bool]:
    return list(Verdict).index(result.verdict), result.mistake is None
