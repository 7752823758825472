"""Inequality constraints, such as xy ≥ 16 or x + y ≤ 10, that are active at the optimum."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from sympy import Add, Expr, Symbol

from stepkey.kinds.algebra.am_gm import monomials
from stepkey.kinds.algebra.am_gm.domain import get_possible_signs
from stepkey.kinds.algebra.am_gm.frames import BASE_SYMBOLS
from stepkey.kinds.algebra.am_gm.task import Condition, MethodNotApplicable, Task, to_expression
from stepkey.problem import Chain, as_term


class Boundary(NamedTuple):
    """A task restricted to the boundary of one of its inequalities."""

    task: Task  # Constrained by `equation` and the signs of the variables only.
    equation: Chain
    scales_up: bool  # Whether scaling the variables up improves the objective.


def iterate_boundaries(task: Task) -> Iterator[Boundary]:
    """Yield each boundary that every point reaches under a uniform scaling that improves it."""
    variable_signs = {x: get_possible_signs(task, x) for x in task.variables}
    if (
        task.constraint
        or len(variable_signs) < 2
        or any(-1 in signs for signs in variable_signs.values())
    ):
        return
    sign_conditions = tuple(
        Condition(as_term(x), "≥" if 0 in signs else ">") for x, signs in variable_signs.items()
    )
    names = dict(zip(task.variables, BASE_SYMBOLS, strict=False))
    for difference in (to_expression(c.difference) for c in task.conditions if c.relation == "≥"):
        with suppress(MethodNotApplicable):
            direction = _get_improving_direction(task, names)
            terms = monomials.list_monomials(difference.xreplace(names), BASE_SYMBOLS)
            may_vanish = any(0 in signs for signs in variable_signs.values())
            if _is_eventually_negative(
                terms, direction, list(names.values()) if may_vanish else []
            ):
                equation = Condition(as_term(difference), "=")
                boundary_task = Task(
                    as_term(task.expression), task.goal, task.variables, sign_conditions, equation
                )
                yield Boundary(boundary_task, equation.display_chain, direction > 0)


def _get_improving_direction(task: Task, names: dict[Symbol, Symbol]) -> int:
    """Return 1 if scaling the variables up improves every term, and -1 if scaling down does.

    Raises MethodNotApplicable if neither does.
    """
    _, terms = monomials.split_monomials(task.expression.xreplace(names), BASE_SYMBOLS)
    direction = -task.goal * monomials.get_common_sign(
        term * _get_total_degree(term) for term in terms
    )
    if not direction:
        raise MethodNotApplicable
    return direction


def _is_eventually_negative(
    terms: Sequence[Expr], direction: int, may_vanish: Sequence[Symbol]
) -> bool:
    """Return whether the sum of `terms` becomes negative under scaling in `direction`.

    This must also hold where only one of the variables in `may_vanish` is nonzero.
    """
    leading_degree = max(direction * _get_total_degree(term) for term in terms) if terms else 0
    leading = [term for term in terms if direction * _get_total_degree(term) == leading_degree]
    return monomials.get_common_sign(leading) < 0 and all(
        any(term.free_symbols <= {name} for term in leading) for name in may_vanish
    )


def _get_total_degree(term: Expr) -> Expr:
    return Add(*monomials.get_exponents(term, BASE_SYMBOLS))
