"""Minima and maxima by the inequality of arithmetic and geometric means (AM-GM)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from sympy import Expr

from stepkey.expressions.rounding import get_exact_decimal_places
from stepkey.expressions.terms import as_decimal, as_given
from stepkey.expressions.values import are_equal, wrap_ties
from stepkey.kinds.algebra._working import substitute_values
from stepkey.kinds.algebra.am_gm import feasibility
from stepkey.kinds.algebra.am_gm.givens import Given
from stepkey.kinds.algebra.am_gm.graph import render_graph
from stepkey.kinds.algebra.am_gm.mistakes import MISTAKES
from stepkey.kinds.algebra.am_gm.plan import (
    BlockFactory,
    Outcome,
    Plan,
    format_point,
    get_goal_wording,
    join_alternatives,
)
from stepkey.kinds.algebra.am_gm.question import get_wording_arguments, pose
from stepkey.kinds.algebra.am_gm.sampling import FORMS
from stepkey.kinds.algebra.am_gm.task import MethodNotApplicable, Task
from stepkey.problem import (
    UNDEFINED,
    Block,
    Kind,
    NumberType,
    Precision,
    SolutionTrace,
    Term,
    Text,
    as_term,
    chain,
)
from stepkey.problem.kind import DEFAULT_PRECISION


def solve(trace: SolutionTrace, givens: Given) -> None:
    """Record the optimal value, the equality condition and the optimal point in `trace`."""
    task, plan = givens.statement.task, givens.plan
    value, points = _get_outcome(trace, plan)
    method, wording = "exact" if plan.uses_derivative else "", get_goal_wording(task)

    value_step = trace.fact("value", value).tell(method, **wording)
    value_step.with_lazy_bounds(partial(feasibility.get_value_bounds, task))
    value_step.show(
        lambda: [Text("model", **get_wording_arguments(givens)), *_render_blocks(plan.derivation)]
    )
    if value is not UNDEFINED:
        trace.note("equality").tell(method, **wording).show(lambda: _explain_attainment(task, plan))
    free_variables = [x for x in task.variables if points and x not in points[0]]
    coordinates = []
    for x in task.variables:
        if x not in free_variables:
            values = list(dict.fromkeys(point[x] for point in points)) or [UNDEFINED]
            coordinate = trace.fact(("at", x.name), wrap_ties(values)).using(value_step)
            coordinate.tell(
                "curve" if free_variables else method, variable=x, others=free_variables, **wording
            )
            coordinate.with_lazy_bounds(
                partial(feasibility.get_coordinate_bounds, task, x, coordinate.result)
            )
            coordinates.append(coordinate)
    if task.constraint and len(task.variables) == len(coordinates) == 2:
        first, second = coordinates
        first.with_distractors(partial(feasibility.list_integer_points, task, first.result))
        second.with_derivation(partial(feasibility.solve_constraint, task), first)
    if value is not UNDEFINED:
        trace.note("closing").show(lambda: _render_closing(task, plan))


def _get_outcome(trace: SolutionTrace, plan: Plan) -> Outcome:
    """Return the correct outcome, or the outcome of the mistake that `trace` replays.

    Some mistakes change only the value, and others only the points.
    """
    value, points = plan.outcome
    for mistake in MISTAKES:
        if mistake in plan.mistakes and trace.slip(mistake):
            with suppress(MethodNotApplicable):
                if mistaken_outcome := plan.mistakes[mistake]():
                    value = (
                        value
                        if are_equal(mistaken_outcome.value, plan.outcome.value)
                        else mistaken_outcome.value
                    )
                    points = mistaken_outcome.points or points
    return Outcome(value, points)


def _render_blocks(factories: Sequence[BlockFactory]) -> Iterator[Block]:
    return (block for factory in factories for block in factory())


def _explain_attainment(task: Task, plan: Plan) -> Iterator[Block]:
    """Yield the blocks that show the optimal value being attained at a feasible point."""
    value, points = plan.outcome
    assert value is not UNDEFINED
    yield from _render_blocks(plan.equality)
    if plan.uses_derivative:
        sentence = "solved_exactly"
    elif plan.example:
        sentence = "solved_curve"
    else:
        sentence = "solved_ties" if len(points) > 1 else "solved"
    point_text, example = join_alternatives(map(format_point, points)), plan.example or points[0]
    yield Text(f"work.{sentence}", point=point_text, example=format_point(example))
    yield chain(substitute_values(task.term, example), "=", value, *_format_decimal_suffix(value))


def _format_decimal_suffix(value: Expr) -> tuple[str, Term] | tuple[()]:
    """Return the relation and the decimal form of `value`, or () for an integer."""
    if value.is_Integer:
        return ()
    if get_exact_decimal_places(value, most=4):
        return "=", as_given(value)
    return "≈", as_decimal(value, Precision(DEFAULT_PRECISION.digit_count, abs(value) < 0.1))


def _render_closing(task: Task, plan: Plan) -> Iterator[Block]:
    """Yield the conclusion and, for a univariate task, the graph."""
    value, points = plan.outcome
    assert value is not UNDEFINED
    point_text = join_alternatives(map(format_point, points))
    sentence = "closing.curve" if plan.example else "closing.point"
    yield Text(sentence, value=as_term(value), point=point_text, **get_goal_wording(task))
    with suppress(MethodNotApplicable):
        yield from render_graph(task, value, points)


KIND = Kind(
    "am-gm",
    Given,
    pose,
    solve,
    parts="value at",
    forms=FORMS,
    example={"expression": "x + 4/(x - 1)", "domain": "x > 1"},
    number_type=NumberType(has_exact_options=True),
    units={
        "stock:value": "dollars|천 원",
        "stock:at": "",
        "ferry:value": "dollars|천 원",
        "ferry:at": "km/h",
        "wall:value": "m²",
        "wall:at": "m",
        "pens:value": "m²",
        "pens:at": "m",
        "garden:value": "dollars|만 원",
        "garden:at": "m",
    },
)
