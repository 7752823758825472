"""A question's statement, parts and answers, formatted for templates."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from stepkey.answers.base import InputMode
from stepkey.document.sketches import estimate_text_width
from stepkey.exams.record import to_letters
from stepkey.expressions.rounding import Precision, get_exact_decimal_places
from stepkey.expressions.terms import as_decimal, as_term
from stepkey.expressions.values import Value, choose_separator, is_constant
from stepkey.problem.blocks import Text
from stepkey.problem.item import Part
from stepkey.rendering.text.equations import build_result_chain, get_exact_term
from stepkey.rendering.views.blocks import (
    Figure,
    Paragraph,
    RenderedBlock,
    estimate_line_count,
    join_nonempty,
    render_blocks,
)
from stepkey.rendering.views.solutions import SolutionView

MAX_LINES_PER_PAGE = 48
WORK_SPACE_PER_PART, MIN_WORK_SPACE, MAX_WORK_SPACE = 0.9, 2.0, 4.5  # In centimeters.
MAX_INLINE_OPTION_WIDTH = 18


class PartView(NamedTuple):
    """The prompt and options of one part."""

    name: str  # As in JSON.
    label: str  # "(a)", or empty if the question has one part.
    prompt: str
    points: str
    options: list[tuple[str, str]]
    long: bool  # The answer, or each option, needs a line to itself.
    mode: InputMode


class Answer(NamedTuple):
    """One row of the answer key."""

    label: str
    title: str
    value: str


@dataclass
class QuestionView(SolutionView):
    """A question and its worked solution. `number` is its 1-based position in the paper."""

    number: int = 1

    @property
    def title(self) -> str:
        return self.formatter.format_inline(self.item.givens.heading or Text("title"))

    @property
    def points(self) -> str:
        return self.formatter.format_message("points", n=self.item.points)

    @cached_property
    def statement(self) -> list[RenderedBlock]:
        """The problem's data, followed by every convention that the answers depend on."""
        item = self.item
        rules = [
            *dict.fromkeys(self.format_step_text(step, "convention") for step in item.steps),
            self.rounding_rule,
        ]
        rules_text = join_nonempty(rules)
        blocks = list(render_blocks(self.formatter, item.kind.pose(item.givens)))
        if rules_text:
            blocks.append(Paragraph(rules_text))
        return blocks

    @property
    def posed(self) -> list[RenderedBlock]:
        """The statement without blank grids, for media in which a student cannot draw."""
        return [
            block for block in self.statement if not (isinstance(block, Figure) and block.blank)
        ]

    @property
    def rounding_rule(self) -> str:
        """The rounding rule, if any part needs one."""
        parts = [part for part in self.item.parts if part.precision]
        rule = "rounded" if all(part.options for part in parts) else "round"
        if rule == "rounded" and all(part.has_exact_options for part in parts):
            return ""
        return self.formatter.format_message(
            f"digits.{rule}", digits=describe_precision(self.item.precision)
        )

    @cached_property
    def parts(self) -> list[PartView]:
        return list(map(self._build_part_view, self.item.parts))

    @property
    def room(self) -> float:
        """The height of the blank work space, in centimeters."""
        if any(part.is_essay for part in self.item.parts):
            return MAX_WORK_SPACE
        room = min(max(WORK_SPACE_PER_PART * len(self.parts), MIN_WORK_SPACE), MAX_WORK_SPACE)
        return round(room / 2 if self.item.options else room, 1)

    @property
    def tall(self) -> bool:
        """Whether the question may be taller than a page, and so must allow page breaks."""
        lines = 0
        for part in self.parts:
            lines += 3 if part.options else 2
            if part.long:
                lines += max(len(part.options), 2)
        return estimate_line_count(self.statement) + lines + 2 * self.room > MAX_LINES_PER_PAGE

    @cached_property
    def answers(self) -> list[Answer]:
        steps = self.item.trace.steps
        return [
            Answer(
                self.format_label(name),
                self.format_step_text(steps[name], "name"),
                self.format_answer(name),
            )
            for name in self.item.part_names
        ]

    def format_answer(self, part_name: str) -> str:
        """Return the part's answer as the key prints it, after its letter if it is a choice."""
        part, value = self.item.parts_by_name[part_name], self.format_answer_value(part_name)
        return f"{part.correct_letters}: {value}" if part.options else value

    def format_answer_value(self, part_name: str) -> str:
        """Return the part's answer, exactly and with its decimal."""
        part, step = self.item.parts_by_name[part_name], self.item.trace.steps[part_name]
        answer, precision = part.answer, self.item.precision
        is_recomputed = answer == step.result  # A recorded key may differ from the solution.
        if part.is_essay:
            return self.formatter.format_message("by_teacher")
        if is_recomputed and step.display_value is not None:
            return self.formatter.format_answer(step.display_value, precision)
        if not is_constant(answer):
            return self.formatter.format_answer(answer, precision)
        if step.allowed_values:
            return self.formatter.format_inline(answer)
        exact = get_exact_term(step) if step.term and is_recomputed else None
        return self.formatter.format_math(build_result_chain(answer, precision, exact))

    def format_option(self, part_name: str, value: Value) -> str:
        """Return `value` in the form that all options of the part share."""
        part, precision = self.item.parts_by_name[part_name], self.item.precision
        if isinstance(value, tuple):
            lists = [option for option in part.options or [value] if isinstance(option, tuple)]
            separator = self.formatter.format_inline(
                choose_separator(item for option in lists for item in option)
            )
            return separator.join(map(self.formatter.format_inline, value))
        if not (is_constant(value) and part.precision) or (value == 0 and precision.is_significant):
            return self.formatter.format_inline(value)
        term = as_term(value) if part.has_exact_options else as_decimal(value, precision)
        return self.formatter.format_math(term)

    def _build_part_view(self, part: Part) -> PartView:
        name = part.name
        options = [
            (to_letters(index), self.format_option(name, value))
            for index, value in enumerate(part.options)
        ]
        is_long = part.input.is_multiline
        if options:
            plain = QuestionView(self.item, self.formatter.plain)
            is_long = any(
                estimate_text_width(plain.format_option(name, value)) > MAX_INLINE_OPTION_WIDTH
                for value in part.options
            )
        shows_points = (
            len(self.item.parts) > 1 and get_exact_decimal_places(part.points, most=2) is not None
        )
        points = self.formatter.format_message("part_points", n=part.points) if shows_points else ""
        prompt = self.format_step_text(self.item.trace.steps[name], "ask")
        return PartView(
            name, self.format_label(name), prompt, points, options, is_long, part.input.mode
        )


def describe_precision(precision: Precision) -> Text:
    """Return the phrase for `precision`, in significant digits or decimal places."""
    return Text(
        "digits.significant" if precision.is_significant else "digits.places",
        n=precision.digit_count,
    )
