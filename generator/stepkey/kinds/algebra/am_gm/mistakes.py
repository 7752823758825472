"""The outcome of each known mistake on a task, computed lazily.

Mistakes that do not apply are omitted. Otherwise paper generation would solve extra samples to
detect that.
"""

from dataclasses import replace
from functools import partial

from sympy import Add, Expr, Mul, Rational, S, denom

from stepkey.expressions.values import approximate_rational
from stepkey.kinds.algebra.am_gm.bounds import Bound, SumBound
from stepkey.kinds.algebra.am_gm.domain import solve_on_domain
from stepkey.kinds.algebra.am_gm.monomials import get_common_sign, list_monomials
from stepkey.kinds.algebra.am_gm.plan import MistakeOutcomes, Outcome
from stepkey.kinds.algebra.am_gm.reduction import solve_for_either_variable
from stepkey.kinds.algebra.am_gm.roots import find_zeros, has_closed_form
from stepkey.kinds.algebra.am_gm.task import (
    MethodNotApplicable,
    Point,
    Task,
    split_constant,
    to_expression,
)

MISTAKES = (
    "never_reached",
    "used_twice",
    "equal_variables",
    "set_equal",
    "lost_constant",
    "lost_factor",
    "bracket_for_variable",
)
VALUE_ONLY_MISTAKES = ("used_twice", "lost_constant", "lost_factor")


def collect_task_mistakes(task: Task) -> MistakeOutcomes:
    """Return the mistakes that need no bound: equating two terms, factors or variables."""
    variable_part = split_constant(task.expression)[1]
    parts = [part for part in variable_part.args if not part.is_number]
    is_quotient = variable_part.is_Mul and denom(variable_part).has(*task.variables)
    is_pair = len(parts) == 2 and not is_quotient and set(parts) != set(task.variables)
    found: MistakeOutcomes = {}
    if len(task.variables) != (2 if task.constraint else 1):  # One equation determines no point.
        return found
    if is_pair and not (variable_part.is_Add and _is_constant_product(task, Mul(*parts))):
        found["set_equal"] = partial(_evaluate_where_equal, task, *parts)
    if task.constraint:
        found["equal_variables"] = partial(_evaluate_where_equal, task, *task.variables)
    return found


def _is_constant_product(task: Task, product: Expr) -> bool:
    """Return whether `product` is constant, in which case equating its factors is correct."""
    if product.is_number or not task.constraint:
        return bool(product.is_number)
    return bool((product / split_constant(to_expression(task.constraint.difference))[1]).is_number)


def collect_bound_mistakes(task: Task, bound: Bound, point: Point) -> MistakeOutcomes:
    """Return the mistakes in applying `bound`, which is attained at `point`."""
    found: MistakeOutcomes = {"lost_factor": lambda: Outcome(bound.get_value_without_factor())}
    base = bound.frame.bases[bound.frame.names[0]]
    if task.is_univariate and base != task.x:
        found["bracket_for_variable"] = lambda: Outcome(
            bound.value, [{task.x: base.xreplace(point)}]
        )
    if isinstance(bound, SumBound):
        found |= _collect_lost_constant(task, bound) | _collect_used_twice(task, bound)
    return found


def _collect_lost_constant(task: Task, bound: SumBound) -> MistakeOutcomes:
    """Return the mistake of dropping a constant, such as the 1 from rewriting x + 4/(x - 1) + 3."""
    original_constant = split_constant(task.expression)[0]
    kept = S.Zero if original_constant == bound.constant or bound.multiplied else original_constant
    if kept == bound.constant:
        return {}
    return {"lost_constant": lambda: Outcome(replace(bound, constant=kept).value)}


def _collect_used_twice(task: Task, bound: SumBound) -> MistakeOutcomes:
    """Return the mistake of applying AM-GM to each factor, or to objective and constraint."""
    constant, variable_part = split_constant(task.expression.xreplace(bound.frame.renaming))
    factors = list(Mul.make_args(variable_part))
    if bound.multiplied and bound.relation:
        factors += [Add(*bound.relation.terms), 1 / bound.relation.total]

    def compute_outcome() -> Outcome | None:
        product = Mul(*(_get_unweighted_bound(factor, bound) for factor in factors)).xreplace(
            bound.substitutions
        )
        return Outcome(constant + product) if product.is_number else None

    return {"used_twice": compute_outcome} if sum(factor.is_Add for factor in factors) > 1 else {}


def _get_unweighted_bound(factor: Expr, bound: Bound) -> Expr:
    """Return the AM-GM bound of `factor` with equal weights, or `factor` if it is not a sum."""
    if not factor.is_Add:
        return factor
    terms = list_monomials(factor, bound.frame.names)
    if get_common_sign(terms) < 0:
        raise MethodNotApplicable
    return len(terms) * Mul(*terms) ** Rational(1, len(terms))


def _evaluate_where_equal(task: Task, left: Expr, right: Expr) -> Outcome | None:
    """Return the outcome at the first feasible point where `left` equals `right`, or None."""
    points = _find_zero_points(task, left - right)
    values = [task.expression.xreplace(point) for point in points]
    tied = [point for point, value in zip(points, values, strict=True) if value == values[0]]
    return Outcome(values[0], tied) if points else None


def _find_zero_points(task: Task, difference: Expr) -> list[Point]:
    if not task.constraint:
        return [
            {task.x: root} for root in solve_on_domain(task, difference) if has_closed_form(root)
        ]
    x, y, solved = solve_for_either_variable(task, difference)
    found = filter(
        has_closed_form,
        find_zeros(to_expression(task.constraint.difference).xreplace({y: solved}), x),
    )
    points = (
        {x: root, y: solved.xreplace({x: root})} for root in sorted(found, key=approximate_rational)
    )
    return [point for point in points if point[y].is_real and task.is_feasible(point)]
