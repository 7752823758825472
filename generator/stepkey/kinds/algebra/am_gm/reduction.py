"""Reductions to equivalent tasks by elimination, rearrangement or substitution."""

from collections.abc import Iterator
from itertools import islice, permutations

import sympy
from sympy import Add, Expr, Pow, Symbol, default_sort_key
from sympy.utilities.iterables import uniq

from stepkey.kinds.algebra._working import substitute_values
from stepkey.kinds.algebra.am_gm.complexity import expand_products
from stepkey.kinds.algebra.am_gm.domain import get_possible_signs
from stepkey.kinds.algebra.am_gm.roots import (
    is_rational_function,
    list_radicals,
    substitute_radical,
    to_polynomial_fraction,
)
from stepkey.kinds.algebra.am_gm.task import (
    Condition,
    MethodNotApplicable,
    Task,
    get_linear_coefficients,
    split_constant,
    to_expression,
)
from stepkey.problem import as_term

MAX_SUBSTITUTIONS = 8
MAX_INNER_DEGREE = 4
MAX_REARRANGED_OPERATIONS = 40  # Operations in the expression.
_ROOT = Symbol("root", positive=True)


def eliminate_variable(task: Task) -> tuple[Task, Symbol, Expr]:
    """Return the univariate task, the eliminated variable and the expression for it."""
    if len(task.variables) != 2 or not task.constraint:
        raise MethodNotApplicable
    difference = task.constraint.difference
    x, y, solved = solve_for_either_variable(task, to_expression(difference))
    replacements = {y: as_term(solved)}
    # The last condition holds wherever the constraint is defined after substituting y.
    kept = [*task.conditions, Condition(difference * 0, "=")]
    conditions = tuple(
        Condition(substitute_values(c.difference, replacements), c.relation) for c in kept
    )
    return Task(substitute_values(task.term, replacements), task.goal, (x,), conditions), y, solved


def solve_for_either_variable(task: Task, difference: Expr) -> tuple[Symbol, Symbol, Expr]:
    """Return (x, y, y in terms of x) where `difference` is zero, in either variable order."""
    numerator = difference.as_numer_denom()[0]
    for degree in (1, 2):
        for x, y in permutations(task.variables):
            if (solved := _solve_for_variable(task, numerator, y, degree)) is not None:
                return x, y, solved
    raise MethodNotApplicable


def _solve_for_variable(task: Task, numerator: Expr, y: Symbol, degree: int) -> Expr | None:
    """Return the unique y with a·y^degree + b = 0, or None. Requires a and b never both zero."""
    if not numerator.is_polynomial(*task.variables):
        return None
    terms = Add.make_args(expand_products(numerator))
    a = Add(*(term / y**degree for term in terms if term.has(y)))
    b = Add(*(term for term in terms if not term.has(y)))
    if a == 0 or a.has(y):
        return None
    if not (a.is_number or (b.is_number and b != 0) or sympy.gcd(a, b).is_number):
        return None
    power = -b / a
    if degree == 1:
        return power if a.is_number or not power.has(Add) else sympy.factor(power)
    sides = get_possible_signs(task, y) - {0}
    return sides.pop() * sympy.sqrt(power) if len(sides) == 1 else None


def iterate_rearrangements(task: Task) -> Iterator[Expr]:
    """Yield other forms of the objective: factored, divided, or in partial fractions."""
    return (
        expression
        for expression in uniq(_generate_rearrangements(task))
        if expression != task.expression
    )


def _generate_rearrangements(task: Task) -> Iterator[Expr]:
    """Yield the forms lazily, because the later ones are expensive and rarely needed."""
    constant, variable_part = split_constant(task.expression)
    yield constant + sympy.factor_terms(variable_part)
    if (
        list_radicals(task.expression)
        or sympy.count_ops(task.expression) > MAX_REARRANGED_OPERATIONS
    ):
        return
    yield constant + sympy.factor(variable_part)
    yield sympy.factor(task.expression)
    if len(task.variables) == 1 and is_rational_function(task.expression):
        numerator, denominator = sympy.fraction(sympy.cancel(task.expression))
        quotient, remainder = sympy.div(numerator, denominator, task.x)
        yield quotient + sympy.factor(remainder) / denominator
        if sympy.degree(denominator, task.x) <= MAX_INNER_DEGREE:
            yield sympy.apart(task.expression)


def iterate_substitutions(task: Task, t: Symbol) -> Iterator[tuple[Expr, Expr]]:
    """Yield each inner expression in x with the objective as an expression in `t`."""
    x = task.x
    nonlinear = (
        inner
        for inner in _iterate_inner_expressions(task)
        if list_radicals(task.expression) or not get_linear_coefficients(inner, x)
    )
    for inner in islice(uniq(nonlinear), MAX_SUBSTITUTIONS):
        expression, degree = substitute_radical(task.expression, inner, _ROOT)
        if (outer := _reduce_modulo(expression, inner - _ROOT**degree, x)) is not None:
            yield inner, expand_products(outer.xreplace({_ROOT: t ** sympy.Rational(1, degree)}))


def _iterate_inner_expressions(task: Task) -> Iterator[Expr]:
    x, expression = task.x, task.expression
    yield from (power.base for power in list_radicals(expression) if power.has(x))
    if is_rational_function(expression):
        denominator_factors = [
            factor
            for factor, _ in to_polynomial_fraction(expression, x, _ROOT)[1]
            .drop(1)
            .factor_list()[1]
        ]
        denominator_factors.sort(key=lambda factor: -factor.degree())
        for index, numerator in enumerate(denominator_factors):
            for denominator in denominator_factors[index + 1 :]:
                quotient = numerator.as_expr() / denominator.as_expr()
                yield expand_products(quotient) if denominator.is_monomial else quotient
        original_denominators = (
            power.base for power in expression.atoms(Pow) if power.exp.is_negative
        )
        yield from sorted(
            (base for base in original_denominators if base != x), key=default_sort_key
        )
        yield from (factor.as_expr() for factor in denominator_factors if factor.degree() > 1)
        factor_product = sympy.Mul(*(factor.as_expr() for factor in denominator_factors)).expand()
        yield from (factor_product, -factor_product)
    yield x**2


def _reduce_modulo(expression: Expr, zero: Expr, x: Symbol) -> Expr | None:
    """Return `expression` modulo `zero`, or None if the result depends on `x`."""
    try:
        (numerator, denominator), modulus = (
            to_polynomial_fraction(expression, x, _ROOT),
            to_polynomial_fraction(zero, x, _ROOT)[0],
        )
    except ValueError:  # Another radical remains.
        return None
    if not 0 < modulus.degree() <= MAX_INNER_DEGREE:
        return None
    # A pseudo-remainder carries a power of the leading coefficient. Both must carry the same one.
    leading_coefficient = modulus.coeff_wrt(0, modulus.degree())
    excess = [max(poly.degree() - modulus.degree() + 1, 0) for poly in (numerator, denominator)]
    numerator, denominator = (
        numerator.prem(modulus) * leading_coefficient ** excess[1],
        denominator.prem(modulus) * leading_coefficient ** excess[0],
    )
    numerator, denominator = numerator.cancel(denominator)
    return (
        None
        if numerator.degree() > 0 or denominator.degree() > 0
        else numerator.as_expr() / denominator.as_expr()
    )
