"""The search over solution methods for an algebraic task.

Each method returns a verified plan, or else returns None or raises MethodNotApplicable. Some reduce
the task to a simpler one and solve that recursively.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sympy import Expr, Symbol, degree, oo
from sympy.utilities.iterables import uniq

from stepkey.expressions.values import approximate_rational, are_equal, get_sign
from stepkey.kinds.algebra.am_gm import mistakes
from stepkey.kinds.algebra.am_gm.attainment import build_endpoint_plan, build_plan_if_attained
from stepkey.kinds.algebra.am_gm.bounds import iterate_bounds
from stepkey.kinds.algebra.am_gm.derivative import solve_by_derivative
from stepkey.kinds.algebra.am_gm.domain import (
    Interval,
    get_possible_signs,
    merge_intervals,
    partition_domain,
    solve_on_domain,
)
from stepkey.kinds.algebra.am_gm.plan import (
    BlockFactory,
    Outcome,
    Plan,
    format_intervals,
    format_point,
    get_goal_wording,
    make_text_factory,
)
from stepkey.kinds.algebra.am_gm.reduction import (
    eliminate_variable,
    iterate_rearrangements,
    iterate_substitutions,
)
from stepkey.kinds.algebra.am_gm.roots import (
    are_simple,
    find_zeros,
    has_closed_form,
    rationalize_denominator,
)
from stepkey.kinds.algebra.am_gm.task import (
    MAX,
    MIN,
    Condition,
    MethodNotApplicable,
    Point,
    Task,
    split_constant,
    to_expression,
)
from stepkey.problem import UNDEFINED, Block, Term, Text, as_term, chain


@dataclass
class PlanSearch:
    """A search over the solution methods that records the first unattained bound."""

    may_substitute: bool = True
    unattained: Outcome | None = None
    warning: BlockFactory = tuple

    def solve_task(self, task: Task) -> Plan:
        """Return a plan by AM-GM, or else by elimination, case analysis or the derivative."""
        if plan := self.try_am_gm(task):
            return plan
        if task.constraint:
            with suppress(MethodNotApplicable):
                return self.solve_by_elimination(task)
            return _plan_by_cases(task)
        plan = solve_by_derivative(task)
        needs_warning = self.unattained and not are_equal(self.unattained.value, plan.outcome.value)
        return plan.prepend_explanation(self.warning) if needs_warning else plan

    def try_am_gm(self, task: Task, restrict: bool = True) -> Plan | None:
        """Return the plan from the first AM-GM method that succeeds, or None."""
        substituting = [self.try_substitution] if self.may_substitute else []
        restricting = [self.try_restriction] if restrict else []
        for method in (
            self.try_direct_bounds,
            *substituting,
            self.try_rearrangements,
            *restricting,
        ):
            with suppress(MethodNotApplicable):
                if plan := method(task):
                    return plan
        return None

    def record_unattained_bound(
        self, task: Task, value: Expr, point: Point | None, introduction: BlockFactory = tuple
    ) -> BlockFactory:
        """Record `value` if it is the first unattained bound, and return the warning about it."""

        def render_warning() -> Iterator[Block]:
            yield from introduction()
            sentence = "work.unreached" if point else "work.unreachable"
            point_text = format_point(point or {})
            yield Text(
                sentence,
                bound=as_term(rationalize_denominator(value)),
                point=point_text,
                **get_goal_wording(task),
            )

        if not self.unattained:
            is_complete = point and set(point) == set(task.variables)
            self.unattained = Outcome(value, [point] if point and is_complete else [])
            self.warning = render_warning
        return render_warning

    def try_direct_bounds(self, task: Task, expression: Expr | None = None) -> Plan | None:
        """Return a plan from a bound on `expression` (default: the objective), or None."""
        for bound in iterate_bounds(task, task.expression if expression is None else expression):
            with suppress(MethodNotApplicable):
                solved = bound.solve_equality()
                point = None if solved is None else bound.frame.to_point(task.variables, solved)
                if point and (plan := build_plan_if_attained(task, bound, point)):
                    return plan
                if point and len(point) < len(task.variables):
                    continue  # The curve may still intersect the domain at an untested point.
                warning = self.record_unattained_bound(task, bound.value, point)
                if point and (plan := build_endpoint_plan(task, bound, point)):
                    return plan.prepend_explanation(warning)
        return None

    def try_rearrangements(self, task: Task) -> Plan | None:
        """Return the first plan from a bound on a rearranged objective, or None."""
        for expression in iterate_rearrangements(task):
            if plan := self.try_direct_bounds(task, expression):
                return plan
        return None

    def try_restriction(self, task: Task) -> Plan | None:
        """Return a plan on a subdomain, or None: x(10 - 2x) is maximal only where positive."""
        x = task.x
        equivalent_forms = (task.expression, *iterate_rearrangements(task))
        for level in dict.fromkeys(
            split_constant(expression)[0] for expression in equivalent_forms
        ):
            if not are_simple(find_zeros(level - task.expression, x)):
                continue
            narrower = task.with_condition(
                Condition(as_term(task.goal * (level - task.expression)), ">")
            )
            intervals = merge_intervals(partition_domain(narrower))
            is_new = (
                intervals
                and _have_closed_form_endpoints(intervals)
                and intervals != merge_intervals(partition_domain(task))
            )
            if is_new and (plan := self.try_am_gm(narrower, restrict=False)):
                wording = {
                    "level": level,
                    "domain": format_intervals(intervals, x),
                    **get_goal_wording(task),
                }
                return plan.prepend_explanation(make_text_factory("work.restrict", **wording))
        return None

    def try_substitution(self, task: Task) -> Plan | None:
        """Return a plan in a new variable such as t = x + 4/x, within the range of t, or None."""
        x, t = task.x, Symbol("s" if task.x.name == "t" else "t")
        for inner, outer in iterate_substitutions(task, t):
            positive = Task(as_term(outer), task.goal, (t,), (Condition(as_term(t), ">"),))
            plan = PlanSearch(may_substitute=False).try_am_gm(positive)
            if not plan or get_possible_signs(task, inner) != {1}:
                continue
            inner_term = as_term(inner)
            definition = chain(t, "=", inner_term)
            introduction = make_text_factory(
                "work.substitute", substitution=definition, expression=positive.term
            )
            (point,) = plan.outcome.points
            if found := solve_on_domain(task, inner - point[t]):
                if not all(map(has_closed_form, found)):
                    return None
                equality = [*plan.equality, make_text_factory("work.back", substitution=definition)]
                plan = replace_points(
                    replace(plan, equality=equality), [{x: value} for value in found]
                )
                return plan.prepend_explanation(introduction)
            warning = self.record_unattained_bound(task, plan.outcome.value, point, introduction)
            if plan := _plan_within_inner_range(task, inner_term, positive, point[t]):
                return plan.prepend_explanation(warning)
        return None

    def solve_by_elimination(self, task: Task) -> Plan:
        """Return the plan that eliminates one of two variables with the constraint."""
        reduced, y, solved = eliminate_variable(task)
        plan, x = self.solve_task(reduced), reduced.x

        def explain_reduction() -> Iterator[Block]:
            sentence = Text("work.eliminate_freely", solved=chain(y, "=", solved), variable=x)
            with suppress(MethodNotApplicable):
                intervals = merge_intervals(partition_domain(reduced))
                if intervals != [Interval(-oo, oo)] and _have_closed_form_endpoints(intervals):
                    domain = format_intervals(intervals, x)
                    sentence = Text("work.eliminate", domain=domain, **sentence.args)
            yield from (sentence, chain(task.term, "=", reduced.term))

        points = [
            {**point, y: rationalize_denominator(solved.xreplace(point))}
            for point in plan.outcome.points
        ]
        return replace_points(
            plan, [{v: p[v] for v in task.variables} for p in points]
        ).prepend_explanation(explain_reduction)


def _plan_within_inner_range(
    task: Task, inner_term: Term, outer: Task, unattained: Expr
) -> Plan | None:
    """Return a plan that bounds `inner_term`, then solves `outer` on that range, or None."""
    x, t, inner, parts = task.x, outer.x, to_expression(inner_term), partition_domain(task)
    if not parts:
        return None
    goal = MIN if get_sign(inner.xreplace({x: parts[0].sample_point}) - unattained) > 0 else MAX
    # The objective may be undefined where `inner` is defined, so feasibility is checked below.
    inner_task = replace(task, term=inner_term, goal=goal)
    inner_plan = PlanSearch(may_substitute=False).try_am_gm(inner_task)
    if not inner_plan and inner.is_polynomial(x) and degree(inner, x) == 2:
        inner_plan = solve_by_derivative(inner_task)
    if (
        not inner_plan
        or not inner_plan.outcome.points
        or not all(map(task.is_feasible, inner_plan.outcome.points))
    ):
        return None
    end = inner_plan.outcome.value
    plan = PlanSearch().try_direct_bounds(
        outer.with_condition(Condition(goal * (as_term(t) - end), "≥"))
    )
    if not plan or not are_equal(plan.outcome.points[0][t], end):
        return None
    inner_range = chain(t, "≥" if goal == MIN else "≤", end)
    bounded = [make_text_factory("work.inner_plain", range=inner_range)]
    if not inner_plan.uses_derivative:
        bounded = [*inner_plan.derivation, make_text_factory("work.inner_found", range=inner_range)]
    # Skip the first entry of `plan.derivation`: the caller emits that warning.
    derivation = [make_text_factory("work.inner", variable=t), *bounded, *plan.derivation[1:]]
    equality = [
        *plan.equality,
        make_text_factory("work.equal_inner", variable=t),
        *inner_plan.equality,
    ]
    return replace_points(
        replace(plan, derivation=derivation, equality=equality), inner_plan.outcome.points
    )


def _plan_by_cases(task: Task) -> Plan:
    """Return a plan with the cases y ≥ 0 and y ≤ 0, for a constraint that determines y²."""
    y, wording = task.variables[-1], get_goal_wording(task)
    derivation: list[BlockFactory] = []
    plans = []
    for side, relation in ((1, "≥"), (-1, "≤")):
        plan = PlanSearch().solve_by_elimination(
            task.with_condition(Condition(as_term(side * y), "≥"))
        )
        if plan.outcome.value is UNDEFINED:
            raise MethodNotApplicable
        found = make_text_factory("work.case_found", value=as_term(plan.outcome.value), **wording)
        derivation += [make_text_factory("work.case", case=chain(y, relation, 0)), *plan.derivation]
        derivation += [*plan.equality, found]
        plans.append(plan)
    best = min((p.outcome.value for p in plans), key=lambda v: task.goal * approximate_rational(v))
    points = [
        point for p in plans if are_equal(p.outcome.value, best) for point in p.outcome.points
    ]
    points.sort(key=lambda point: approximate_rational(point[task.variables[0]]))
    return Plan(
        Outcome(best, list(uniq(points))),
        derivation,
        [make_text_factory("work.cases_equal", value=as_term(best))],
        uses_derivative=any(plan.uses_derivative for plan in plans),
    )


def replace_points(plan: Plan, points: Sequence[Point]) -> Plan:
    """Return the `plan` of a reduced task with `points` in the original variables."""
    retained_mistakes = {
        name: get_outcome
        for name, get_outcome in plan.mistakes.items()
        if name in mistakes.VALUE_ONLY_MISTAKES
    }
    return replace(plan, outcome=Outcome(plan.outcome.value, points), mistakes=retained_mistakes)


def _have_closed_form_endpoints(intervals: list[Interval]) -> bool:
    return all(has_closed_form(end) for interval in intervals for end in interval[:2])
