"""Formats the result of grading one part: its verdict and the cause."""

from dataclasses import dataclass

from stepkey.answers.claims import Reading, get_claim_value
from stepkey.expressions.terms import Chain, Num, Op
from stepkey.expressions.values import is_constant
from stepkey.grading.verdicts import PartResult, Verdict
from stepkey.problem.blocks import Inline
from stepkey.rendering.text.equations import build_result_chain
from stepkey.rendering.views.blocks import RenderedBlock
from stepkey.rendering.views.questions import QuestionView, describe_precision

MAX_DISPLAYED_LENGTH = 200
MAX_OPTION_LETTER_LENGTH = 2  # As in "B.".


@dataclass(frozen=True)
class FeedbackView:
    """The feedback on one part. Only `right` and `working` reveal the correct answer."""

    view: QuestionView
    mark: PartResult

    @property
    def is_correct(self) -> bool:
        return self.mark.verdict is Verdict.CORRECT

    @property
    def name(self) -> str:
        if self.view.item.givens.heading:
            return self.view.title
        return self.view.format_step_text(self.view.item.trace.steps[self.mark.part], "name")

    @property
    def typed(self) -> str:
        """The student's input, truncated, and followed by the option's text if it is a letter."""
        typed, part = self.mark.typed, self.mark.part
        if (
            self.mark.reading
            and part in self.view.item.options
            and len(typed) <= MAX_OPTION_LETTER_LENGTH
        ):
            chosen = self.view.format_option(part, get_claim_value(self.mark.reading.claim))
            if typed[:1].isalpha() and chosen != typed:
                return f"{self.view.formatter.markup.escape(typed)} ({chosen})"
        shortened = (
            typed if len(typed) <= MAX_DISPLAYED_LENGTH else typed[:MAX_DISPLAYED_LENGTH] + "…"
        )
        return self.view.formatter.markup.escape(shortened)

    @property
    def verdict(self) -> str:
        return self.view.formatter.format_message(f"verdict.{self.mark.verdict}")

    @property
    def why(self) -> str:
        """The explanation of the verdict, or an empty string."""
        result, formatter = self.mark, self.view.formatter
        if result.error:
            return formatter.markup.escape(
                result.error.format_message(formatter.format_message("lang"))
            )
        if result.mistake:
            return self.view.format_mistake(result.mistake)
        args: dict[str, Inline] = {
            "digits": describe_precision(result.rounding or self.view.item.precision)
        }
        if result.cause == "false_identity" and result.broken_link:
            args["link"] = result.broken_link
        elif result.broken_link:
            value = result.broken_link.terms[0].value
            left_value = (
                build_result_chain(value, self.view.item.precision) if is_constant(value) else value
            )
            args |= {
                "link": result.broken_link,
                "left": result.broken_link.terms[0],
                "value": left_value,
            }
        if (
            result.cause == "working"
            and result.reading
            and is_constant(value := get_claim_value(result.reading.claim))
        ):
            args["value"] = build_result_chain(value, self.view.item.precision)
        cause = (
            "own_rounding"
            if result.cause == "early_rounding" and not result.rounding
            else result.cause
        )
        return formatter.format_message(f"cause.{cause}", **args) if cause else ""

    @property
    def right(self) -> str:
        """The correct answer."""
        return self.view.format_answer(self.mark.part)

    @property
    def working(self) -> list[RenderedBlock]:
        """The worked solution of this part's step."""
        return self.view.render_step(self.view.item.trace.steps[self.mark.part])


def format_reading(view: QuestionView, part: str, reading: Reading) -> str:
    """Return how an answer was parsed, with the value of any calculation in it."""
    formatter, value = view.formatter, get_claim_value(reading.claim)
    if reading.formula:
        return formatter.format_math(reading.formula)
    if not reading.working:
        return (
            view.format_option(part, value)
            if part in view.item.options
            else formatter.format_inline(value)
        )
    working = reading.working
    last = working.terms[-1]
    is_literal = isinstance(last, Num) or (
        isinstance(last, Op)
        and last.op in ("/", "-")
        and all(isinstance(arg, Num) for arg in last.args)
    )
    if is_literal or not is_constant(last.value):
        return formatter.format_math(working)
    forms = build_result_chain(last.value, view.item.precision)
    relation = "=" if forms.terms[0].value == last.value else "≈"
    return formatter.markup.wrap_math(
        formatter.printer.format_inline(
            Chain((*working.terms, *forms.terms), (*working.relations, relation, *forms.relations))
        )
    )
