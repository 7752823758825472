"""Derives the options of a part from those of the parts from which it follows.

A *scenario* is one column of the options: the right answers, or one wrong value for each part.
A part that follows from other parts takes its distractors from their scenarios, so that checking
options against each other finds every scenario equally consistent.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from sympy import Expr, Integer, Rational

from stepkey.answers.base import InputMode
from stepkey.answers.nearby_numbers import infer_bounds, to_float
from stepkey.errors import InputError
from stepkey.exams.answer_distribution import OPTION_COUNT, AnswerDistribution
from stepkey.exams.option_selection import GAP_ERROR, RANK_ERROR, OptionLayout
from stepkey.expressions.terms import Num, Op, Term
from stepkey.expressions.values import UNDEFINED, AnyOf, Value, are_equal, as_json, is_constant
from stepkey.problem.item import ExamItem, Part
from stepkey.problem.random_source import RandomSource
from stepkey.problem.trace import Step

MAX_PAIRING_ATTEMPTS = 8
RELATION_SAMPLE_COUNT = 3  # A relation between two parts that holds on this many draws is a rule.
INCONSISTENCY_ERROR = 1.5  # For a part that follows from others, and has no valid scenarios.
DIGIT_COUNT_ERROR = 0.2
RELATIVE_STEP = Rational(1, 100)  # By which an input is varied to find the slope of a part.
ADDITIVE_OPERATORS = ("+", "-", "()")


@dataclass
class ScenarioTable:
    """The options of one item. `options` holds each part's by scenario, with the answer first."""

    item: ExamItem
    rng: RandomSource
    distribution: AnswerDistribution
    options: dict[str, list[Value]] = field(default_factory=dict)
    paired_parts: set[str] = field(default_factory=set)  # Their scenarios may not be reordered.

    def derive_options(self, part: Part, layout: OptionLayout) -> tuple[list[Value], float]:
        """Return the values of `part` in each scenario, or else [], and the error of the layout."""
        for other in self.list_other_numbers(part):
            values = self.options.get(other.name, [])
            if values and self._is_related(part, other, is_complement=False):
                return self.keep_if_valid(part, values), 0
            if values and self._is_related(part, other, is_complement=True):
                return self.keep_if_valid(part, [1 - v for v in values if is_constant(v)]), 0
        step, inputs = self.item.trace.steps[part.name], self._list_inputs(part)
        # A formula shows its parameters, whatever else it depends on.
        shows_inputs = part.input.mode is InputMode.EXPRESSION
        is_checkable = step.derivation or self._is_determined(step) or self._is_sum(step)
        if not inputs or not (shows_inputs or is_checkable):
            return [], 0
        if len(inputs) == 1 and self._is_extremum(part, inputs[0]):
            return [], 0
        # Scenarios from which nothing has been derived yet may be paired in any way.
        free_inputs = [name for name in inputs if name not in self.paired_parts]
        can_pair = bool(free_inputs) and len(inputs) > 1
        if can_pair and not shows_inputs:
            layout = self._adopt_input_rank(part, inputs[layout.ranks[0] % len(inputs)], layout)
        attempts = []
        for _ in range(MAX_PAIRING_ATTEMPTS if can_pair else 1):
            for name in free_inputs:
                answer, *distractors = self.options[name]
                self.options[name] = [answer, *self.rng.shuffled(distractors)]
            options = self.keep_if_valid(part, self._evaluate_scenarios(part, inputs))
            form_error = self._measure_form_error(part, options) if options else None
            if form_error is not None:
                error = form_error + can_pair * _measure_layout_error(options, layout)
                attempts.append((error, options, dict(self.options)))
                if not error:
                    break
        if not attempts:
            return [], INCONSISTENCY_ERROR
        error, options, self.options = min(attempts, key=lambda attempt: attempt[0])
        self.paired_parts.update([part.name, *inputs])
        return options, error

    def derive_defined_options(self, part: Part) -> list[Value]:
        """Return the other values of `part` if it is undefined in just one scenario, or else []."""
        if not (inputs := self._list_inputs(part)):
            return []
        values = self._evaluate_scenarios(part, inputs)
        numbers: list[Value] = [value for value in values if is_constant(value)]
        forms = {self.get_form(part, number) for number in numbers}
        is_valid = len(values) - 1 == len(forms) == OPTION_COUNT - 1 and UNDEFINED in values
        return numbers if is_valid else []

    def find_finer_complement(self, part: Part) -> Part | None:
        """Return a part whose answer is 1 minus that of `part`, and shows more decimal places."""
        answer = part.answer
        if not (
            self.item.precision.is_significant and is_constant(answer) and to_float(answer) > 0.5
        ):
            return None
        others = self.list_other_numbers(part)
        return next((p for p in others if self._is_related(part, p, is_complement=True)), None)

    def keep_if_valid(self, part: Part, values: Iterable[Value]) -> list[Value]:
        """Return `values` if they are distinct and feasible options, or else []."""
        options = [part.answer, *list(values)[1:]]
        if len(options) < 2 or any(self.could_be_right(part, value) for value in options[1:]):
            return []
        if len({self.get_form(part, value) for value in options}) != len(options):
            return []
        if not is_constant(part.answer):
            return [] if any(map(is_constant, options)) else options
        step = self.item.trace.steps[part.name]
        known_values = [part.answer, *self.list_sample_values(part)]
        lower, upper = infer_bounds(known_values, step.bounds, part.has_exact_options)
        is_feasible = all(
            is_constant(value)
            and lower < to_float(value) < upper
            and (value.is_Integer or not step.is_count)
            for value in options[1:]
        )
        return options if is_feasible else []

    def could_be_right(self, part: Part, value: Value) -> bool:
        """Return whether `value` is unusable as a distractor of `part`."""
        if isinstance(value, AnyOf) or value is UNDEFINED:
            return True
        value_type, answer = part.value_type, part.answer
        is_single_number = is_constant(value) and is_constant(answer)
        if is_single_number and value_type.describe_input().mode is InputMode.NUMBER:
            return are_equal(value, answer)
        if isinstance(value, Expr) and isinstance(answer, Expr):
            # Different magnitudes prove a difference, which saves a symbolic comparison.
            left, right = (
                value_type.describe_option(each, self.item.precision) for each in (value, answer)
            )
            if left.magnitude != right.magnitude:
                return False
        return value_type.is_answer(value, answer)

    def list_other_numbers(self, part: Part) -> list[Part]:
        """Return the parts other than `part` whose answer is a number."""
        return [p for p in self.item.parts if p.name != part.name and is_constant(p.answer)]

    def list_sample_values(self, part: Part) -> list[Value]:
        """Return the answers of `part` on other draws."""
        position = self.item.part_names.index(part.name)
        return [sample.parts[position].answer for sample in self.distribution.samples]

    def get_form(self, part: Part, value: Value) -> Hashable:
        """Return a key that is equal for two options of `part` that print alike."""
        if part.has_exact_options and is_constant(value):
            return str(as_json(value))
        return part.value_type.get_written_form(value, self.item.precision)

    def _adopt_input_rank(self, part: Part, name: str, layout: OptionLayout) -> OptionLayout:
        """Return `layout` with the rank that varying only the input `name` gives the answer.

        That rank is uniform like the input's own, and unlike an independent one it is reachable.
        """
        numbers = [to_float(v) for v in self._evaluate_scenarios(part, [name]) if is_constant(v)]
        if len(set(numbers)) < OPTION_COUNT:
            return layout
        return layout._replace(ranks=[sum(number < numbers[0] for number in numbers)])

    def _list_inputs(self, part: Part) -> list[str]:
        """Return the names of the parts that have options and from which `part` follows."""
        trace = self.item.trace
        if derivation := trace.steps[part.name].derivation:
            steps = [step for step in derivation.inputs if isinstance(step, Step)]
        else:
            steps = trace.get_required_steps([part.name])
        return [step.name for step in steps if step.name in self.options]

    def _evaluate_scenarios(self, part: Part, inputs: Sequence[str]) -> list[Value]:
        values, derivation = [part.answer], self.item.trace.steps[part.name].derivation
        for scenario in range(1, min(len(self.options[name]) for name in inputs)):
            claims = {name: self.options[name][scenario] for name in inputs}
            if derivation:
                arguments = [
                    claims.get(term.name, term.value) if isinstance(term, Step) else term.value
                    for term in derivation.inputs
                ]
                if not all(map(is_constant, arguments)):
                    return []
                values.append(derivation.compute(*arguments))
                continue
            try:
                values.append(self.item.solver.replay(claims=claims).steps[part.name].result)
            except InputError, KeyError:
                return []
        return values

    def _is_extremum(self, part: Part, input_name: str) -> bool:
        """Return whether every wrong value of the input moves the answer of `part` the same way.

        For example, the squared deviations are smallest about the right mean.
        """
        center = self.options[input_name][0]
        if self.item.trace.steps[part.name].derivation or not is_constant(center):
            return False
        if not (is_constant(part.answer) and center.is_Rational and center):
            return False
        changes = []
        for factor in (1 - RELATIVE_STEP, 1 + RELATIVE_STEP):
            try:
                trace = self.item.solver.replay(claims={input_name: center * factor})
                value = trace.steps[part.name].result
            except InputError, KeyError:
                return False
            changes.append(to_float(value) - to_float(part.answer) if is_constant(value) else 0)
        return changes[0] * changes[1] > 0

    def _is_related(self, part: Part, other: Part, is_complement: bool) -> bool:
        """Return whether the two answers are always equal, or always add up to 1."""
        own_values, other_values = self.list_sample_values(part), self.list_sample_values(other)
        pairs = [(part.answer, other.answer), *zip(own_values, other_values, strict=True)]
        return len(pairs) > RELATION_SAMPLE_COUNT and all(
            is_constant(right) and are_equal(left, 1 - right if is_complement else right)
            for left, right in pairs
        )

    def _is_determined(self, step: Step) -> bool:
        """Return whether `step` follows from parts with options, without any of the givens."""
        return step.term is not None and all(
            isinstance(leaf, Num)
            or (isinstance(leaf, Step) and (leaf.name in self.options or self._is_determined(leaf)))
            for leaf in step.term.iterate_leaves()
        )

    def _is_sum(self, step: Step) -> bool:
        """Return whether `step` only adds or subtracts values, of which one has options."""
        if step.term is None or not _is_additive(step.term):
            return False
        steps = (leaf for leaf in step.term.iterate_leaves() if isinstance(leaf, Step))
        return any(leaf.name in self.options for leaf in steps)

    def _measure_form_error(self, part: Part, options: Sequence[Value]) -> float | None:
        """Return 0 if no option is rounder than another, or None if `options` are unusable."""
        if not is_constant(part.answer):
            return 0
        if len(options) < OPTION_COUNT:
            return None
        features = (part.value_type.describe_option(v, self.item.precision) for v in options)
        if len({each.complexity for each in features}) == 1:
            return 0
        return DIGIT_COUNT_ERROR if all(isinstance(v, Integer) for v in options) else None


def _is_additive(term: Term) -> bool:
    if not isinstance(term, Op):
        return True
    return term.op in ADDITIVE_OPERATORS and all(map(_is_additive, term.args))


def _measure_layout_error(options: Sequence[Value], layout: OptionLayout) -> float:
    """Return how far numeric `options`, of which the first is right, are from `layout`."""
    numbers = [to_float(option) for option in options if is_constant(option)]
    if len(numbers) < len(options):
        return 0
    rank = sum(number < numbers[0] for number in numbers)
    rank_error = RANK_ERROR * abs(rank - layout.ranks[0])
    return rank_error + GAP_ERROR * (not layout.has_gaps(numbers))
