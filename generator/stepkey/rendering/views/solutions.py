"""A problem's worked solution, formatted for templates."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_lowercase

from stepkey.exams.record import to_letters
from stepkey.expressions.terms import Name, as_decimal, as_term
from stepkey.expressions.values import UNDEFINED, are_equal, is_constant
from stepkey.grading.mistakes import get_detectable_mistakes
from stepkey.problem.blocks import Inline
from stepkey.problem.item import ExamItem
from stepkey.problem.trace import Step
from stepkey.rendering.text.equations import build_equation, build_formula
from stepkey.rendering.text.formatter import MessageFormatter
from stepkey.rendering.views.blocks import Paragraph, RenderedBlock, join_nonempty, render_blocks

MAX_WARNINGS = 2


@dataclass
class Section:
    """A titled group of steps. `lead` is a first paragraph that continues the title's line."""

    title: str
    lead: str = ""
    blocks: list[RenderedBlock] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)

    def add_blocks(self, *blocks: RenderedBlock) -> None:
        """Append `blocks`. A paragraph at the start of the section becomes `lead`."""
        for block in blocks:
            if isinstance(block, Paragraph) and not (self.lead or self.blocks):
                self.lead = block.text
            else:
                self.blocks.append(block)


@dataclass
class SolutionView:
    """The worked solution of `item`, in the language and markup of `formatter`."""

    item: ExamItem
    formatter: MessageFormatter
    _blocks_by_step: dict[str, list[RenderedBlock]] = field(default_factory=dict, init=False)

    @cached_property
    def sections(self) -> list[Section]:
        """The steps grouped by title. Each title starts with the labels of its parts."""
        sections: list[Section] = []
        seen_explanations: set[str] = set()
        for step in self.item.steps:
            title = self._format_title(step)
            if not sections or title not in ("", sections[-1].title):
                sections.append(Section(title))
            sections[-1].steps.append(step)
            sections[-1].add_blocks(*self._iterate_step_blocks(step, seen_explanations))
        sections = [section for section in sections if section.lead or section.blocks]
        for section in sections:
            if labels := [
                self.format_label(step.name)
                for step in section.steps
                if step.name in self._part_indices
            ]:
                span = labels if len(labels) < 3 else [f"{min(labels)}–{max(labels)}"]
                section.title = join_nonempty([*span, section.title])
        return sections

    @property
    def warnings(self) -> list[str]:
        """Up to `MAX_WARNINGS` likely mistakes, or a notice if the recorded key differs."""
        if changed_parts := [
            part
            for part in self.item.parts
            if part.answer != self.item.trace.steps[part.name].result
        ]:
            labels = [self.format_label(part.name) for part in changed_parts]
            return [self.formatter.format_message("recorded_key", parts=" ".join(labels)).strip()]
        if any(step.declared_type and len(step.allowed_values) > 2 for step in self.item.steps):
            return []  # The solution already explains the other options.
        symptoms: dict[str, str] = {}
        for mistake in get_detectable_mistakes(self.item):
            if len(symptoms) == MAX_WARNINGS:
                break
            unused = (
                symptom
                for symptom in self._iterate_symptoms(mistake)
                if symptom not in symptoms.values()
            )
            symptoms[mistake] = next(unused, "")
        return [
            f"{symptom} {self.format_mistake(mistake)}".lstrip()
            for mistake, symptom in symptoms.items()
        ]

    def _iterate_symptoms(self, mistake: str) -> Iterator[str]:
        """Yield a sentence for each wrong number by which a student can recognize `mistake`."""
        item = self.item
        for part, value in item.solver.get_mistaken_answers(mistake).items():
            if is_constant(value) and not are_equal(value, item.answers[part]):
                asked_part = item.parts_by_name[part]
                is_fraction_asked = asked_part.precision and asked_part.has_exact_options
                is_exact = value.is_Integer or (is_fraction_asked and value.is_Rational)
                term = as_term(value) if is_exact else as_decimal(value, item.precision)
                message_id = "if_you_got_for" if self.format_label(part) else "if_you_got"
                yield self.formatter.format_message(
                    message_id, value=term, part=self.format_label(part)
                )

    def format_mistake(self, mistake: str) -> str:
        return self.formatter.format_message(f"mistake.{mistake}")

    def render_step(self, step: Step) -> list[RenderedBlock]:
        """Return the worked solution of `step` alone."""
        if step.name not in self._blocks_by_step:
            self._blocks_by_step[step.name] = list(self._iterate_step_blocks(step, set()))
        return self._blocks_by_step[step.name]

    def hint(self, step: Step) -> list[RenderedBlock]:
        """Return the explanation and the formula of `step`, without its result."""
        explanation = self.format_step_text(step, "why")
        leaves = step.term.iterate_leaves() if step.term else ()
        formulas = [build_formula(step)] if any(isinstance(leaf, Name) for leaf in leaves) else []
        introduction = [Paragraph(explanation)] if explanation else []
        return [*introduction, *render_blocks(self.formatter, formulas)]

    def format_label(self, part: str) -> str:
        """Return a label such as "(a)", or an empty string if the question has one part."""
        part_indices = self._part_indices
        return (
            f"({to_letters(part_indices[part], ascii_lowercase)})" if len(part_indices) > 1 else ""
        )

    @cached_property
    def _part_indices(self) -> dict[str, int]:
        return {part: index for index, part in enumerate(self.item.part_names)}

    def format_step_text(self, step: Step, aspect: str) -> str:
        """Return the wording entry `aspect` of `step`, or an empty string if it has none."""
        sentence = self._get_step_sentence(step, aspect)
        if not sentence:
            return ""
        args: dict[str, Inline] = {str(index): word for index, word in enumerate(step.index)}
        return self.formatter.format_sentence(
            sentence, {**args, "symbol": step, "value": step.result, **step.args}
        )

    def _get_step_sentence(self, step: Step, aspect: str) -> str | None:
        return self.formatter.get_step_wording(step.symbol, step.variant).get(aspect)

    def _format_title(self, step: Step) -> str:
        return self.format_step_text(
            step, "name" if self._get_step_sentence(step, "title") is None else "title"
        )

    def _iterate_step_blocks(
        self, step: Step, seen_explanations: set[str]
    ) -> Iterator[RenderedBlock]:
        """Yield the blocks of `step`. Its explanation is omitted if in `seen_explanations`."""
        if (
            explanation := self.format_step_text(step, "why")
        ) and explanation not in seen_explanations:
            seen_explanations.add(explanation)
            yield Paragraph(explanation)
        if step.blocks:
            yield from render_blocks(self.formatter, step.blocks())
        if step.term:
            yield from render_blocks(self.formatter, [build_equation(step, self.item.precision)])
        if step.result is UNDEFINED:
            conclusions = [
                self.format_step_text(step, "undefined")
                or self.formatter.format_message("why_undefined")
            ]
        else:
            conclusions = [
                self.format_step_text(step, "result"),
                self.format_step_text(step, "means") if step.name in self._part_indices else "",
            ]
        if text := join_nonempty(conclusions):
            yield Paragraph(text)
