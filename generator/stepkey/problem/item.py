"""An exam item: a problem with the typed parts that are asked of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from sympy import Rational

from stepkey.answers.base import AnswerType, InputDescription, InputMode
from stepkey.answers.choice import ChoiceType
from stepkey.answers.number import NumberType
from stepkey.expressions.rounding import Precision, get_magnitude
from stepkey.expressions.values import Value, is_constant
from stepkey.problem.givens import Givens
from stepkey.problem.kind import Kind
from stepkey.problem.problem import Problem
from stepkey.problem.solver import Solver
from stepkey.problem.trace import SolutionTrace, Step

SMALL_MAGNITUDE = -3  # At this power of ten, decimal places show too little of a value.


@dataclass(frozen=True)
class Part:
    """One answer that is asked.

    `precision` is None if the answer is not rounded. `unit` is "" for a pure number, and None if
    the kind does not declare one.
    """

    name: str
    answer_type: AnswerType
    answer: Value
    points: Rational
    precision: Precision | None = None
    unit: str | None = None

    @cached_property
    def input(self) -> InputDescription:
        return self.answer_type.describe_input()

    @property
    def is_essay(self) -> bool:
        return self.input.mode is InputMode.ESSAY

    @property
    def options(self) -> Sequence[Value]:
        """The options of a choice, in the order in which they are printed."""
        return self.answer_type.options if isinstance(self.answer_type, ChoiceType) else ()

    @property
    def value_type(self) -> AnswerType:
        """The type of the answer's value, also where it is chosen from options."""
        answer_type = self.answer_type
        return answer_type.value_type if isinstance(answer_type, ChoiceType) else answer_type

    @property
    def has_exact_options(self) -> bool:
        """Whether numbers print as 2√3 or 7/3 among the options, and not as decimals."""
        value_type = getattr(self.value_type, "item_type", self.value_type)
        return not isinstance(value_type, NumberType) or (
            value_type.is_exact or value_type.has_exact_options
        )

    @property
    def correct_letters(self) -> str:
        """The letter of each right option. It is empty if the part is not a choice."""
        if not isinstance(self.answer_type, ChoiceType):
            return ""
        letters = self.answer_type.get_correct_letters(self.answer)
        return (
            ", ".join(letters)
            if self.input.mode is InputMode.MULTIPLE_CHOICE
            else "".join(letters[:1])
        )

    def with_options(self, options: Iterable[Value]) -> Self:
        """Return this part as a choice among `options`."""
        if isinstance(self.answer_type, ChoiceType):
            return replace(self, answer_type=replace(self.answer_type, options=tuple(options)))
        return replace(self, answer_type=ChoiceType(self.answer_type, tuple(options)))


@dataclass(frozen=True, eq=False)
class ExamItem:
    """A question as it stands on one paper. `precision` is its rounding rule."""

    problem: Problem
    parts: tuple[Part, ...]
    precision: Precision
    solver: Solver = field(repr=False)

    @property
    def kind(self) -> Kind[Any]:
        return self.problem.kind

    @property
    def givens(self) -> Givens:
        return self.problem.givens

    @property
    def setting(self) -> str:
        return self.problem.setting

    @property
    def trace(self) -> SolutionTrace:
        """The solution as written."""
        return self.solver.trace

    @property
    def steps(self) -> list[Step]:
        """The steps of the worked solution."""
        return self.solver.steps

    @property
    def part_names(self) -> tuple[str, ...]:
        return self.solver.part_names

    @cached_property
    def parts_by_name(self) -> Mapping[str, Part]:
        return {part.name: part for part in self.parts}

    @cached_property
    def answers(self) -> dict[str, Value]:
        return {part.name: part.answer for part in self.parts}

    @cached_property
    def options(self) -> Mapping[str, Sequence[Value]]:
        """The options of each part that is a choice."""
        return {part.name: part.options for part in self.parts if part.options}

    @cached_property
    def points(self) -> Rational:
        return sum((part.points for part in self.parts), Rational(0))

    def with_parts(self, changed_parts: Iterable[Part]) -> Self:
        """Return this item with `changed_parts` in place of the parts of the same names."""
        parts = {**self.parts_by_name, **{part.name: part for part in changed_parts}}
        return replace(self, parts=tuple(parts.values()))


def build_item(
    problem: Problem,
    patterns: Iterable[str] = (),
    precision: Precision | int | None = None,
    points: Rational | None = None,
) -> ExamItem:
    """Return `problem` with the parts that `patterns` name, or with all of its usual parts.

    If `precision` is only a digit count or None, small answers get significant digits. `points`
    are shared evenly, and default to 1 for each part.
    """
    solver, kind = Solver(problem, patterns), problem.kind
    steps = [solver.trace.steps[name] for name in solver.part_names]
    if not isinstance(precision, Precision):
        is_significant = kind.digits.is_significant or any(is_small(step.result) for step in steps)
        precision = Precision(precision or kind.digits.digit_count, is_significant)
    part_points = Rational(1) if points is None else points / len(steps)
    parts = []
    for step in steps:
        answer_type = step.get_answer_type(kind.number_type)
        part_precision = precision if answer_type.describe_input().is_rounded else None
        unit = kind.get_unit(problem.setting, step) if step.unit is None else step.unit
        parts.append(Part(step.name, answer_type, step.result, part_points, part_precision, unit))
    return ExamItem(problem, tuple(parts), precision, solver)


def is_small(value: Value) -> bool:
    """Return whether `value` is a number that needs significant digits, not decimal places."""
    return is_constant(value) and get_magnitude(value) <= SMALL_MAGNITUDE
