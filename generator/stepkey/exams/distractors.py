"""Turns an item's parts into choices whose options reveal no answer, alone or together."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from sympy import Expr, Integer, Rational

from stepkey.answers.base import Bounds, DistractorContext, InputMode
from stepkey.answers.nearby_numbers import to_float
from stepkey.answers.sequence import SequenceType
from stepkey.exams.answer_distribution import OPTION_COUNT, AnswerDistribution
from stepkey.exams.list_items import ask_list_items
from stepkey.exams.option_selection import Candidate, OptionLayout, select_distractors
from stepkey.exams.scenarios import ScenarioTable
from stepkey.exams.word_selection import select_word_distractors
from stepkey.expressions.values import (
    UNDEFINED,
    Value,
    are_equal,
    get_first_alternative,
    is_constant,
)
from stepkey.problem.item import ExamItem, Part
from stepkey.problem.random_source import RandomSource

NOTATION_ERROR = 1.5  # For answers that share options, of which only some are in scientific form.
OPEN_LIST_ERROR = 10.0  # Outweighs all errors of layout.
FRACTION_ERROR = 0.5  # For a fraction offered beside an integer answer, which is easy to rule out.


@dataclass
class OptionBuilder:
    """Builds the options of one item.

    `distribution` describes other draws of the same question. `layouts` holds, by part position,
    where the answer should lie among numeric options.
    """

    item: ExamItem
    rng: RandomSource
    distribution: AnswerDistribution = field(default_factory=lambda: AnswerDistribution(()))
    layouts: Sequence[OptionLayout] = ()
    layout_error: float = field(default=0, init=False)  # Above 0 if another draw would be better.

    def __post_init__(self) -> None:
        self.layouts = self.layouts or draw_layouts(self.item, self.rng)
        self._scenarios = ScenarioTable(self.item, self.rng, self.distribution)

    def add_options(
        self, part_names: Collection[str] | None = None, undefined_parts: Collection[str] = ()
    ) -> ExamItem:
        """Return the item with options for `part_names`, or for all parts.

        A list is replaced by one of its items. `undefined_parts` are offered `UNDEFINED`, as is
        every part that is undefined on some draw. A part with no distractor stays as it is.
        """
        item = self.item
        parts = [part for part in item.parts if part_names is None or part.name in part_names]
        lists = [p for p in parts if isinstance(p.answer_type, SequenceType) and not p.options]
        step_order = list(item.trace.steps)
        scalars = [part for part in parts if part not in lists and not part.is_essay]
        choices = []
        for part in sorted(scalars, key=lambda part: step_order.index(part.name)):
            if part.options:
                options = (
                    part.options if len(part.options) == 2 else self.rng.shuffled(part.options)
                )
            elif part.name in undefined_parts or self._can_be_undefined(part):
                options = [*self.rng.shuffled(self._list_defined_options(part)), UNDEFINED]
            else:
                options = self.rng.shuffled(self._build_scenarios(part, scalars))
            if all(isinstance(option, str) and len(option) == 1 for option in options):
                options = sorted(options, key=str)  # "A. B   B. A" would confuse.
            if len(options) > 1:
                choices.append(part.with_options(options))
        choice_item = ask_list_items(
            item.with_parts(choices), lists, self.rng, OPTION_COUNT, self.distribution.samples
        )
        # A list with no two items to offer keeps its name, and stays an open part.
        open_list_count = sum(part.name in choice_item.part_names for part in lists)
        self.layout_error += OPEN_LIST_ERROR * open_list_count
        return choice_item

    def _build_scenarios(self, part: Part, parts: Sequence[Part]) -> list[Value]:
        """Return the options of `part`, with the right one first."""
        complement = self._scenarios.find_finer_complement(part)
        if complement and complement in parts and not complement.options:
            self._build_scenarios(complement, parts)
        if part.name not in self._scenarios.options:
            if len(group := self._find_compared_parts(part, parts)) > 1:
                self._share_options(group)
            elif len(group := self._find_parts_with_same_pool(part, parts)) > 1:
                self._share_pool_options(group)
            else:
                options = (
                    self._list_supported_options(part)
                    or self._derive_options(part)
                    or self._mirror_options(part)
                    or self._select_options(
                        [part], [get_first_alternative(part.answer)], OPTION_COUNT
                    )
                )
                self._scenarios.options[part.name] = options
        return self._scenarios.options[part.name]

    def _get_layout(self, part: Part) -> OptionLayout:
        return self.layouts[self.item.part_names.index(part.name)]

    def _derive_options(self, part: Part) -> list[Value]:
        options, error = self._scenarios.derive_options(part, self._get_layout(part))
        self.layout_error += error
        return options

    def _select_options(
        self,
        parts: Sequence[Part],
        answers: Sequence[Value],
        option_count: int,
        bounds: Bounds | None = None,
    ) -> list[Value]:
        """Return `answers`, which belong to `parts`, followed by their distractors."""
        answer_type, precision = parts[0].value_type, self.item.precision
        forms = {self._scenarios.get_form(parts[0], answer) for answer in answers}
        shown = [answer_type.describe_option(answer, precision) for answer in answers]
        values, pool = [], []
        for answer_index, (part, answer) in enumerate(zip(parts, answers, strict=True)):
            context = self._build_context(part)
            context = replace(context, bounds=bounds or context.bounds)
            for value in answer_type.generate_distractors(answer, context):
                if (form := self._scenarios.get_form(part, value)) in forms:
                    continue
                forms.add(form)
                features = answer_type.describe_option(value, precision)
                # Different magnitudes prove a difference, which saves a symbolic comparison.
                is_different = (
                    answer is part.answer and features.magnitude != shown[answer_index].magnitude
                )
                if (is_different and isinstance(value, Expr)) or not self._scenarios.could_be_right(
                    part, value
                ):
                    values.append(value)
                    is_required = value in self.item.trace.steps[part.name].required_distractors
                    is_mistake = value in context.mistaken_values
                    pool.append(Candidate(features, is_mistake, is_required, answer_index))
        count, layout = option_count - len(answers), self._get_layout(parts[0])
        if answer_type.describe_input().mode is InputMode.WORD:
            indexes = select_word_distractors([each.text for each in shown], pool, count, self.rng)
            return [*answers, *(values[index] for index in indexes)]
        selection = select_distractors(shown, pool, count, self.rng, layout)
        # An option that is alone in its notation would then always be an answer.
        has_mixed_notation = len({"×" in features.text for features in shown}) > 1
        self.layout_error += selection.layout_error + NOTATION_ERROR * has_mixed_notation
        distractors = [values[index] for index in selection.indexes]
        if all(isinstance(answer, Integer) for answer in answers):
            has_fraction = any(is_constant(value) and not value.is_Integer for value in distractors)
            self.layout_error += FRACTION_ERROR * has_fraction
        return [*answers, *distractors]

    def _build_context(self, part: Part) -> DistractorContext:
        solver, step = self.item.solver, self.item.trace.steps[part.name]
        # A distractor that another part's answer shows would stand in two lists, and reveal it.
        answers = (other.answer for other in self.item.parts if other.name != part.name)
        other_answers = {
            self._scenarios.get_form(part, number)
            for answer in answers
            for number in _list_shown_numbers(answer)
        }
        mistaken_values = [
            value
            for mistake in solver.mistakes
            if (value := solver.get_mistaken_answers(mistake).get(part.name)) is not None
            and not (is_constant(value) and self._scenarios.get_form(part, value) in other_answers)
        ]
        return DistractorContext(
            self.rng,
            self.item.precision,
            [
                value
                for value in mistaken_values
                if not step.allowed_values or value in step.allowed_values
            ],
            self._scenarios.list_sample_values(part),
            list(step.distractors()) if step.distractors else step.allowed_values,
            step.bounds,
        )

    def _can_be_undefined(self, part: Part) -> bool:
        if part.input.mode not in (InputMode.NUMBER, InputMode.EXPRESSION):
            return part.answer is UNDEFINED
        # With no other draws to go by, one part alone with that option would give itself away.
        values = (
            self._scenarios.list_sample_values(part)
            if self.distribution.samples
            else self.item.answers.values()
        )
        return any(value is UNDEFINED for value in (part.answer, *values))

    def _list_defined_options(self, part: Part) -> list[Value]:
        """Return the options beside `UNDEFINED`, which look alike whether or not that is right."""
        if options := self._scenarios.derive_defined_options(part):
            return options
        answer = get_first_alternative(part.answer)
        if answer is UNDEFINED:
            context = self._build_context(part)
            defaults = [Integer(2) if self.item.trace.steps[part.name].is_count else Rational(1, 2)]
            stand_ins = chain(
                self.rng.shuffled(context.candidates),
                self.rng.shuffled(context.sample_values),
                context.mistaken_values,
                defaults,
            )
            answer = next(value for value in stand_ins if value is not UNDEFINED)
        return self._select_options([part], [answer], OPTION_COUNT - 1)

    def _list_supported_options(self, part: Part) -> list[Value]:
        """Return options from the few values that `part` ever has, since no other can be right."""
        support = self.distribution.supports.get(self.item.part_names.index(part.name), ())
        lower, upper = self.item.trace.steps[part.name].bounds or Bounds()
        others = [v for v in support if v != part.answer and lower <= to_float(v) <= upper]
        if part.answer not in support or not others:
            return []
        return [part.answer, *self.rng.sample(others, min(len(others), OPTION_COUNT - 1))]

    def _find_compared_parts(self, part: Part, parts: Sequence[Part]) -> list[Part]:
        """Return the numbers, with `part`, whose order decides a part such as the winner."""
        steps = self.item.trace.steps
        decisions = [steps[name] for name in self.item.part_names if steps[name].allowed_values]
        numbers = [p for p in parts if is_constant(p.answer) and not steps[p.name].allowed_values]
        numbers = [p for p in numbers if p.name not in self._scenarios.options and not p.options]
        groups = [
            [p for p in numbers if steps[p.name] in decision.dependencies] for decision in decisions
        ]
        if decisions and steps[part.name].index:
            groups.append([p for p in numbers if steps[p.name].symbol == steps[part.name].symbol])
        for group in groups:
            forms = {self._scenarios.get_form(member, member.answer) for member in group}
            if part in group and 1 < len(group) == len(forms) < OPTION_COUNT:
                return group
        return []

    def _share_options(self, group: Sequence[Part]) -> None:
        """Give compared parts one list of options, since separate ranges would show the winner."""
        answers = [part.answer for part in group]
        # One of the scores is certainly 0, so among four options that one would be a good guess.
        options = answers if 0 in answers else self._select_options(group, answers, OPTION_COUNT)
        size = len(options)
        for index, part in enumerate(group):
            is_paired = size & (size - 1) == 0  # Then each scenario has a mirror image.
            order = (index ^ step if is_paired else (index + step) % size for step in range(size))
            self._scenarios.options[part.name] = [options[position] for position in order]
            self._scenarios.paired_parts.add(part.name)

    def _find_parts_with_same_pool(self, part: Part, parts: Sequence[Part]) -> list[Part]:
        steps = self.item.trace.steps
        generate = steps[part.name].distractors
        return [p for p in parts if generate and steps[p.name].distractors is generate]

    def _share_pool_options(self, group: Sequence[Part]) -> None:
        """Give `group` one list of options, since the overlap of two lists would be the answer."""
        parts_by_answer = {part.answer: part for part in group}
        options = self._select_options(
            [*parts_by_answer.values()], [*parts_by_answer], OPTION_COUNT
        )
        for part in group:
            distractors = (option for option in options if option != part.answer)
            self._scenarios.options[part.name] = [part.answer, *distractors]

    def _mirror_options(self, part: Part) -> list[Value]:
        """Return p, 1 − p, q and 1 − q for a probability that shows which of two classes wins."""
        steps, answer = self.item.trace.steps, part.answer
        own = steps[part.name]
        rivals = [step for step in steps.values() if step.symbol == own.symbol and step is not own]
        has_decision = any(len(steps[name].allowed_values) == 2 for name in self.item.part_names)
        if not (has_decision and is_constant(answer) and own.index and len(rivals) < 2):
            return []
        if not (rivals and are_equal(rivals[0].result, 1 - answer)):
            return []
        # Below 1/2, the rank decides which pair of options is the inner one.
        is_smaller = to_float(answer) < 0.5
        smaller = answer if is_smaller else 1 - answer
        halves = filter(is_constant, self._select_options([part], [smaller], 2, Bounds(0, 0.5)))
        pairs = ((value, 1 - value) if is_smaller else (1 - value, value) for value in halves)
        options = [option for pair in pairs for option in pair]
        return self._scenarios.keep_if_valid(part, options) if len(options) == OPTION_COUNT else []


def draw_layouts(item: ExamItem, rng: RandomSource) -> list[OptionLayout]:
    """Return a random layout for each part of `item`."""
    return [OptionLayout.draw(rng, OPTION_COUNT) for _ in item.parts]


def _list_shown_numbers(answer: Value) -> list[Expr]:
    """Return a number with its complement if it is a proportion, or a formula's coefficients."""
    if not isinstance(answer, Expr):
        return []
    if not answer.is_number:
        return list(answer.atoms(Rational))
    return [answer, 1 - answer] if answer.is_Rational and 0 < answer.p < answer.q else [answer]
