"""An optimization task: its objective, goal, domain and constraint."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from sympy import Add, Expr, Mul, S, Symbol, sift

from stepkey.expressions.terms import Letter, Op
from stepkey.expressions.values import Number, satisfies_relation
from stepkey.kinds.algebra._working import REVERSED_RELATIONS, substitute_values
from stepkey.problem import UNDEFINED, Chain, Term, chain

# For a curve, the values are expressions in the free variables, which have no key.
type Point = Mapping[Symbol, Expr]

MIN, MAX = 1, -1  # Multiplying the objective by the goal gives a minimization problem.


class MethodNotApplicable(Exception):
    """Raised when a solution method does not apply, so that the caller can try another."""


def evaluate_at(term: Term, point: Point) -> Number:
    """Return the unsimplified `term` at `point`, so (x - 1)/(x - 1) is UNDEFINED at 1."""
    return substitute_values(term, {x: Letter(x.name, value) for x, value in point.items()}).value


def to_expression(term: Term) -> Expr:
    """Return the value of `term`. Raises MethodNotApplicable if it is UNDEFINED."""
    if term.value is UNDEFINED:
        raise MethodNotApplicable
    return term.value


def iterate_guards(term: Term) -> Iterator[Expr]:
    """Yield the denominators and radicands, at whose zeros `term` can become undefined."""
    if isinstance(term, Op):
        if term.op == "/":
            yield to_expression(term.args[1])
        elif term.op == "root" or (
            term.op == "^" and not _is_positive_integer(to_expression(term.args[1]))
        ):
            yield to_expression(term.args[0])
        for arg in term.args:
            yield from iterate_guards(arg)


def _is_positive_integer(power: Expr) -> bool:
    return bool(power.is_Integer and power.p > 0)


def split_constant(expr: Expr) -> tuple[Expr, Expr]:
    """Return the constant term and the rest, several times faster than `as_independent`."""
    rest, constants = sift(Add.make_args(expr), lambda term: not term.is_number, binary=True)
    return (Add(*constants), Add(*rest)) if constants else (S.Zero, expr)


def get_linear_coefficients(expr: Expr, x: Symbol) -> tuple[Expr, Expr] | None:
    """Return (a, b) if `expr` is ax + b with a nonzero number a and b free of `x`, else None."""
    variable_terms = [term for term in Add.make_args(expr) if x in term.free_symbols]
    if not variable_terms or not all(x in Mul.make_args(term) for term in variable_terms):
        return None
    slope = Add(
        *(
            Mul(*(factor for factor in Mul.make_args(term) if factor != x))
            for term in variable_terms
        )
    )
    rest = Add(*(term for term in Add.make_args(expr) if term not in variable_terms))
    return (slope, rest) if slope.is_number else None


class Condition(NamedTuple):
    """The condition `difference > 0`, or likewise with ≥, ≠ or =."""

    difference: Term
    relation: str

    @property
    def display_chain(self) -> Chain:
        """The condition with no minus signs, and any constant side on the right."""
        terms = Add.make_args(to_expression(self.difference))
        negative_terms, positive_terms = sift(
            terms, lambda term: term.could_extract_minus_sign(), binary=True
        )
        left, right = Add(*positive_terms), -Add(*negative_terms)
        if left.is_number:
            return chain(right, REVERSED_RELATIONS.get(self.relation, self.relation), left)
        return chain(left, self.relation, right)

    def holds_at(self, point: Point) -> bool:
        difference = evaluate_at(self.difference, point)
        return difference is not UNDEFINED and satisfies_relation(difference, self.relation, S.Zero)


@dataclass(frozen=True, eq=False)
class Task:
    """Minimize or maximize `term` over `variables`, subject to `conditions` and `constraint`."""

    term: Term
    goal: int
    variables: tuple[Symbol, ...]
    conditions: tuple[Condition, ...]
    constraint: Condition | None = None

    @property
    def expression(self) -> Expr:
        return to_expression(self.term)

    @property
    def is_univariate(self) -> bool:
        return len(self.variables) == 1 and not self.constraint

    @property
    def x(self) -> Symbol:
        """The only variable. Raises MethodNotApplicable unless the task is univariate."""
        if not self.is_univariate:
            raise MethodNotApplicable
        return self.variables[0]

    def with_condition(self, condition: Condition) -> Task:
        return replace(self, conditions=(*self.conditions, condition))

    def is_feasible(self, point: Point) -> bool:
        """Return whether `point` satisfies every condition and the objective is defined there."""
        conditions = (*self.conditions, self.constraint) if self.constraint else self.conditions
        holds = all(condition.holds_at(point) for condition in conditions)
        return holds and evaluate_at(self.term, point) is not UNDEFINED
