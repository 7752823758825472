"""Builds the plan for a task, reducing exponentials and inequality constraints first."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from stepkey.expressions.values import are_equal
from stepkey.kinds.algebra.am_gm import mistakes
from stepkey.kinds.algebra.am_gm.boundary import iterate_boundaries
from stepkey.kinds.algebra.am_gm.complexity import expand_products
from stepkey.kinds.algebra.am_gm.exponentials import ExponentialSubstitution, find_substitution
from stepkey.kinds.algebra.am_gm.plan import (
    Outcome,
    Plan,
    get_goal_wording,
    make_text_factory,
)
from stepkey.kinds.algebra.am_gm.search import PlanSearch, replace_points
from stepkey.kinds.algebra.am_gm.task import (
    MethodNotApplicable,
    Task,
    evaluate_at,
    split_constant,
)
from stepkey.problem import Block, InputError, Text, chain


def build_plan(task: Task) -> Plan:
    """Return the plan for `task`. Raises InputError if no method applies."""
    try:
        substitution = find_substitution(task)
        return _plan_exponential(task, substitution) if substitution else _plan_algebraic(task)
    except MethodNotApplicable:
        raise InputError("no_method") from None


def _plan_algebraic(task: Task) -> Plan:
    """Return the plan for a task without exponentials, with its possible mistakes."""
    search = PlanSearch()
    try:
        plan = search.solve_task(task)
    except MethodNotApplicable:
        return _plan_on_boundary(task)
    found = {} if plan.uses_derivative else mistakes.collect_task_mistakes(task)
    if unattained := _get_unattained_outcome(task, search.unattained):
        found["never_reached"] = lambda: unattained
    return replace(plan, mistakes=found | plan.mistakes)


def _plan_on_boundary(task: Task) -> Plan:
    """Return the plan for a task whose optimum lies on the boundary of an inequality."""
    for boundary in iterate_boundaries(task):
        with suppress(MethodNotApplicable):
            plan = _plan_algebraic(boundary.task)
            value, points = plan.outcome
            # Where every term is 0, as at x = 0, scaling changes nothing, and other points tie.
            is_unique = not are_equal(value, split_constant(expand_products(task.expression))[0])
            if points and is_unique and not plan.example and all(map(task.is_feasible, points)):
                change = Text("grow" if boundary.scales_up else "shrink")
                wording = {
                    "equation": boundary.equation,
                    "change": change,
                    **get_goal_wording(task),
                }
                return plan.prepend_explanation(make_text_factory("work.edge", **wording))
    raise MethodNotApplicable


def _plan_exponential(task: Task, substitution: ExponentialSubstitution) -> Plan:
    """Return the plan for the algebraic task from `substitution`, in the original variables."""
    inner = substitution.convert_task(task)
    try:
        plan = _plan_algebraic(inner)
    except InputError as error:  # Its message would name an internal symbol.
        raise MethodNotApplicable if error.code == "no_closed_form" else error from None
    points = [substitution.restore_point(point) for point in plan.outcome.points]
    if not all(
        task.is_feasible(p) and are_equal(evaluate_at(task.term, p), plan.outcome.value)
        for p in points
    ):
        raise MethodNotApplicable

    def explain_reduction() -> Iterator[Block]:
        yield Text("work.powers", substitution=substitution.definitions)
        yield chain(task.term, "=", inner.term)
        stated = [*inner.conditions, inner.constraint]
        yield Text("work.powers_given", conditions=[c.display_chain for c in stated if c])

    back_substitution = make_text_factory("work.back", substitution=substitution.definitions)
    return replace_points(
        replace(plan, equality=[*plan.equality, back_substitution]), points
    ).prepend_explanation(explain_reduction)


def _get_unattained_outcome(task: Task, unattained: Outcome | None) -> Outcome | None:
    """Return the bound that ignores the constraint, or else the `unattained` bound."""
    if task.constraint and (plan := PlanSearch().try_direct_bounds(replace(task, constraint=None))):
        return Outcome(plan.outcome.value)
    if not unattained:
        return None
    return Outcome(
        unattained.value, [p for p in unattained.points if len(p) == len(task.variables)]
    )
