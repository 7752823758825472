"""A solved task: the answer, its derivation, and the outcome of each mistake."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

from sympy import Expr

from stepkey.expressions.values import Number
from stepkey.kinds.algebra.am_gm.domain import Interval
from stepkey.kinds.algebra.am_gm.task import MIN, Point, Task
from stepkey.problem import Block, Text, chain
from stepkey.problem.blocks import Inline

type BlockFactory = Callable[[], Iterable[Block]]  # Called only when the solution is rendered.


class Outcome(NamedTuple):
    """An optimal value, or UNDEFINED, and the points that attain it."""

    value: Number
    points: Sequence[Point] = ()


type MistakeOutcomes = dict[str, Callable[[], Outcome | None]]


@dataclass(frozen=True)
class Plan:
    """The outcome of a task, with lazily rendered explanations and lazily computed mistakes."""

    outcome: Outcome
    derivation: Sequence[BlockFactory]  # The steps that establish the bound.
    equality: Sequence[BlockFactory] = ()
    mistakes: MistakeOutcomes = field(default_factory=dict)
    example: Point | None = None  # One optimal point, if the optimum is a curve.
    uses_derivative: bool = False

    def prepend_explanation(self, explanation: BlockFactory) -> Plan:
        return replace(self, derivation=[explanation, *self.derivation])


def make_text_factory(id: str, /, **args: Inline) -> BlockFactory:
    """Return a factory for the single wording entry `id` with the placeholders `args`."""
    return lambda: [Text(id, **args)]


def get_goal_wording(task: Task) -> dict[str, Text]:
    """Return the wording placeholders that depend on whether the goal is MIN or MAX."""
    goal = "min" if task.goal == MIN else "max"
    return {word: Text(f"{word}.{goal}") for word in ("goal", "heads", "beyond")}


def join_alternatives(options: Iterable[Inline]) -> Inline:
    return reduce(lambda first, second: Text("closing.either", one=first, other=second), options)


def format_point(point: Point) -> Inline:
    return [chain(x, "=", value) for x, value in point.items()]


def format_intervals(intervals: Iterable[Interval], x: Expr) -> Inline:
    return join_alternatives(interval.to_chain(x) for interval in intervals)
