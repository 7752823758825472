"""Converts a task in powers such as 2^x and 4^y to an algebraic one by substitution."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from sympy import E, Expr, Integer, Mul, Rational, Symbol, expand_log, gcd, log, perfect_power

from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Op
from stepkey.expressions.values import get_sign
from stepkey.kinds.algebra._working import simplify_radicals
from stepkey.kinds.algebra.am_gm.complexity import (
    MAX_DEGREE,
    check_complexity,
    expand_products,
    make_not_algebraic_error,
)
from stepkey.kinds.algebra.am_gm.domain import iterate_endpoints
from stepkey.kinds.algebra.am_gm.task import (
    Condition,
    MethodNotApplicable,
    Point,
    Task,
    to_expression,
)
from stepkey.parsing.validation import abbreviate_value
from stepkey.problem import Chain, InputError, Term, as_term, chain

SUBSTITUTE_LETTERS = "XYZUVWPQRSKL"


def iterate_exponentials(term: Term) -> Iterator[Op]:
    """Yield the powers in `term` that have a variable in the exponent."""
    if isinstance(term, Op):
        if term.op == "^" and not to_expression(term.args[1]).is_number:
            yield term
        else:
            for arg in term.args:
                yield from iterate_exponentials(arg)


@dataclass(frozen=True)
class ExponentialSubstitution:
    """Maps each variable x to a symbol for base^(rate·x), which increases with x as base > 1."""

    base: Expr
    rates: dict[Symbol, Rational]
    names: dict[Symbol, Symbol]

    @property
    def definitions(self) -> list[Chain]:
        return [chain(name, "=", self._to_power_term(x)) for x, name in self.names.items()]

    def _to_power_term(self, x: Symbol) -> Term:
        rate = self.rates[x]
        if rate.is_Integer and rate <= MAX_DEGREE and self.base != E:
            return as_term(self.base**rate) ** as_term(x)
        return as_term(self.base) ** as_term(rate * x)

    def convert_task(self, task: Task) -> Task:
        """Return `task` in the new symbols, each of which is restricted to positive values."""
        names = tuple(self.names.values())
        conditions = tuple(map(self._convert_condition, task.conditions))
        constraint = task.constraint and self._convert_condition(task.constraint)
        renamed = Task(self._convert_term(task.term), task.goal, names, conditions, constraint)
        for name in names:
            if not any(
                end.side > 0 and get_sign(end.position) > 0
                for end in iterate_endpoints(renamed, name)
            ):
                renamed = renamed.with_condition(Condition(as_term(name), ">"))
        return renamed

    def restore_point(self, named: Point) -> Point:
        """Return `named` in the original variables. Raises MethodNotApplicable for a curve."""
        if len(named) < len(self.names):  # The optimum is a curve.
            raise MethodNotApplicable
        return {
            x: self._get_exponent(named[name]) / self.rates[x] for x, name in self.names.items()
        }

    def _get_exponent(self, power: Expr) -> Expr:
        exponent = log(power) / log(self.base)
        simplified = simplify_radicals(expand_log(exponent, factor=True))
        return simplified if simplified.is_Rational else exponent

    def _convert_condition(self, condition: Condition) -> Condition:
        """Return `condition` in the new symbols: x + 2y - 4 has the sign of 2^(x + 2y) - 2^4."""
        difference = condition.difference
        if not any(iterate_exponentials(difference)):
            constant, slopes = _split_linear(to_expression(difference))
            variable_part = sum(slope * x for x, slope in slopes.items())
            scale = 1 / reduce(gcd, (slope / self.rates[x] for x, slope in slopes.items()))
            base = as_term(self.base)
            difference = base ** (abs(scale) * variable_part) - base ** (-abs(scale) * constant)
        return Condition(self._convert_term(difference), condition.relation)

    def _convert_term(self, term: Term) -> Term:
        """Return `term` in the new symbols, unsimplified to preserve its undefined points."""
        renamed = self._substitute_powers(term)
        check_complexity(to_expression(renamed))
        return renamed

    def _substitute_powers(self, term: Term) -> Term:
        if not isinstance(term, Op):
            if not to_expression(term).is_number:  # A variable outside an exponent.
                raise InputError("not_algebraic", text=abbreviate_value(format_plain(term)))
            return term
        if term.op != "^" or to_expression(term.args[1]).is_number:
            return Op(term.op, *map(self._substitute_powers, term.args))
        _, constant, slopes = _decompose_power(term)
        named = Mul(*(self.names[x] ** (slope / self.rates[x]) for x, slope in slopes.items()))
        return as_term(to_expression(as_term(self.base) ** constant) * named)


def find_substitution(task: Task) -> ExponentialSubstitution | None:
    """Return the substitution for `task`, or None if it is already algebraic.

    Raises InputError unless all powers have a common base and linear exponents.
    """
    differences = [
        condition.difference for condition in (*task.conditions, task.constraint) if condition
    ]
    powers = [power for term in (task.term, *differences) for power in iterate_exponentials(term)]
    parts = [_decompose_power(power) for power in powers]
    if not parts:
        return None
    if len({base for base, _, _ in parts}) > 1:
        raise InputError(
            "not_algebraic", text=abbreviate_value(", ".join(map(format_plain, powers)))
        )
    rates = {
        x: abs(reduce(gcd, [slopes[x] for _, _, slopes in parts if x in slopes] or [Integer(1)]))
        for x in task.variables
    }
    unused = (name for name in map(Symbol, SUBSTITUTE_LETTERS) if name not in task.variables)
    return ExponentialSubstitution(
        parts[0][0], rates, dict(zip(task.variables, unused, strict=False))
    )


def _decompose_power(power: Op) -> tuple[Expr, Expr, dict[Symbol, Rational]]:
    """Return (smallest base above 1, constant, slopes): (1/4)^(x - 1) is 2^(2 - 2x)."""
    base, exponent = map(to_expression, power.args)
    check_complexity(base)
    base, multiplier = base.as_base_exp()
    if not (
        multiplier.is_Rational
        and (base.is_Rational or base == E)
        and get_sign(base) > 0
        and base != 1
    ):
        raise InputError("not_algebraic", text=abbreviate_value(format_plain(power)))
    if base < 1:
        base, multiplier = 1 / base, -multiplier
    if base != E and (perfect := perfect_power(base)):
        base, multiplier = Rational(perfect[0]), multiplier * perfect[1]
    return base, *_split_linear(multiplier * exponent)


def _split_linear(expr: Expr) -> tuple[Expr, dict[Symbol, Rational]]:
    """Return the constant and each variable's slope. Raises InputError if `expr` is nonlinear."""
    slopes = dict(expand_products(expr).as_coefficients_dict())
    constant = slopes.pop(Integer(1), Integer(0))
    if not (slopes and all(x.is_Symbol for x in slopes)):
        raise make_not_algebraic_error(expr)
    return constant, slopes
