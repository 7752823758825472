"""The bounds that AM-GM gives for a task, whether or not they are attained."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from math import gcd
from typing import NamedTuple

from sympy import Add, Expr, Integer, Mul, Rational, Symbol, denom

from stepkey.expressions.values import get_sign
from stepkey.kinds.algebra._working import substitute_values
from stepkey.kinds.algebra.am_gm import monomials
from stepkey.kinds.algebra.am_gm.frames import Frame, Relation, iterate_frames
from stepkey.kinds.algebra.am_gm.roots import list_radicals
from stepkey.kinds.algebra.am_gm.task import (
    MethodNotApplicable,
    Point,
    Task,
    split_constant,
    to_expression,
)
from stepkey.problem import Term, as_term, total

MAX_GROUPINGS = 12
CORE = Symbol("core")


class Application(NamedTuple):
    """One application of AM-GM, in which `summands[i]` occurs `weights[i]` times."""

    summands: Sequence[Expr]
    weights: Sequence[int]

    @property
    def summand_count(self) -> int:
        return sum(self.weights)

    @property
    def product(self) -> Expr:
        return Mul(*(summand**n for summand, n in zip(self.summands, self.weights, strict=True)))


def _make_application(terms: Sequence[Expr], weights: Sequence[int]) -> Application:
    """Return the application that splits each term into its weight's number of summands."""
    return Application([term / n for term, n in zip(terms, weights, strict=True)], weights)


@dataclass(frozen=True)
class Bound(ABC):
    """A bound on the objective from one or more applications of AM-GM in `frame`."""

    frame: Frame
    relation: Relation | None
    applications: Sequence[Application]
    constant: Expr

    @property
    @abstractmethod
    def value(self) -> Expr: ...

    @property
    @abstractmethod
    def goal(self) -> int:
        """MIN for a lower bound, and MAX for an upper bound."""

    @property
    @abstractmethod
    def means(self) -> list[Expr]:
        """The common value of the summands of each application at equality."""

    @abstractmethod
    def get_value_without_factor(self) -> Expr:
        """Return the bound from the incorrect inequality A + B ≥ √(AB)."""

    def solve_equality(self) -> Point | None:
        """Return the values of the frame's symbols that make the summands equal, or None.

        Raises MethodNotApplicable if the relation does not reduce to one positive monomial.
        """
        names = self.frame.names
        ratios = [
            a / b for application in self.applications for a, b in pairwise(application.summands)
        ]
        solved = monomials.solve_unit_ratios(ratios, names)
        if solved is None or not self.relation:
            return solved
        constant, terms = monomials.split_monomials(
            Add(*self.relation.terms).xreplace(solved), names
        )
        if len(terms) > 1 or (terms and get_sign(self.relation.total - constant) <= 0):
            raise MethodNotApplicable
        constraint_ratio = (
            terms[0] / (self.relation.total - constant) if terms else constant / self.relation.total
        )
        return monomials.solve_unit_ratios([*ratios, constraint_ratio], names)


@dataclass(frozen=True)
class SumBound(Bound):
    """A bound on `outer` of a core: the constant plus or minus terms with constant products."""

    side: int
    outer: Term
    substitutions: Point  # The value of one symbol, from a constraint such as xy = 6.
    multiplied: Sequence[Expr] = ()  # The terms that the relation was multiplied into.
    rest: Expr | None = None  # A term excluded from AM-GM, which is minimal at `end`.
    end: Point | None = None

    def evaluate_product(self, application: Application) -> Expr:
        return application.product.xreplace(self.substitutions)

    @cached_property
    def means(self) -> list[Expr]:
        return [
            self.evaluate_product(application) ** Rational(1, application.summand_count)
            for application in self.applications
        ]

    @cached_property
    def minima(self) -> list[Expr]:
        """The minimum of each application, followed by that of `rest` if there is one."""
        rest = [] if self.rest is None else [self.rest.xreplace(self.end)]
        return [
            *(
                application.summand_count * mean
                for application, mean in zip(self.applications, self.means, strict=True)
            ),
            *rest,
        ]

    def build_expression(self, parts: Sequence[Term | Expr]) -> Term:
        """Return the objective with `parts` substituted for the terms of the core."""
        if self.side < 0:
            core = self.constant - total(parts) if self.constant else -total(parts)
        else:
            core = total([*parts, *to_signed_terms(self.constant)])
        return substitute_values(self.outer, {CORE: core})

    @cached_property
    def value(self) -> Expr:
        return to_expression(self.build_expression(self.minima))

    @property
    def goal(self) -> int:
        outer, core_bound = to_expression(self.outer), self.constant + self.side * Add(*self.minima)
        if outer == CORE:
            return self.side
        derivative = outer.diff(CORE)
        # A power or a reciprocal is monotonic only while the core does not cross zero.
        if derivative.has(CORE) and get_sign(core_bound) != self.side:
            raise MethodNotApplicable
        slope = derivative.xreplace({CORE: core_bound})
        if not slope.is_real or (self.side < 0 and any(r.has(CORE) for r in list_radicals(outer))):
            raise MethodNotApplicable
        return self.side * get_sign(slope)

    def get_value_without_factor(self) -> Expr:
        return to_expression(self.build_expression([*self.means, *self.minima[len(self.means) :]]))

    def split_at(self, end: Point) -> SumBound:
        """Return the bound with the larger of two terms split so that equality holds at `end`."""
        (application,) = self.applications
        first, second = (summand.xreplace(end) for summand in application.summands)
        larger, share = (0, second / first) if get_sign(first - second) > 0 else (1, first / second)
        summands = [
            summand * share if index == larger else summand
            for index, summand in enumerate(application.summands)
        ]
        rest = application.summands[larger] * application.weights[larger] * (1 - share)
        return replace(
            self, applications=[Application(summands, application.weights)], rest=rest, end=end
        )


@dataclass(frozen=True)
class ProductBound(Bound):
    """A bound on `constant + term`, where the product of the summands is a power of `term`."""

    relation: Relation
    term: Expr
    power: Rational  # The product of the summands is a multiple of `term` to this power.

    @cached_property
    def means(self) -> list[Expr]:
        return [self.relation.total / self.applications[0].summand_count]

    def _evaluate_for_product(self, product: Expr) -> Expr:
        unit = (product / monomials.get_coefficient(self.applications[0].product)) ** (
            1 / self.power
        )
        return self.constant + monomials.get_coefficient(self.term) * unit

    @cached_property
    def value(self) -> Expr:
        return self._evaluate_for_product(self.means[0] ** self.applications[0].summand_count)

    @property
    def goal(self) -> int:
        return -get_sign(self.power * monomials.get_coefficient(self.term))

    def get_value_without_factor(self) -> Expr:
        return self._evaluate_for_product(self.relation.total ** self.applications[0].summand_count)


def to_signed_terms(constant: Expr) -> list[Term]:
    """Return `constant` as the last term of a sum: [] for 0, and - 3 rather than + (-3)."""
    side = get_sign(constant)
    if side == 0:
        return []
    return [as_term(constant) if side > 0 else -as_term(-constant)]


def iterate_bounds(task: Task, expression: Expr) -> Iterator[Bound]:
    """Yield the bounds in the direction of `task.goal` for one form of the objective."""
    for outer, core in _iterate_cores(task, expression):
        for frame in iterate_frames(task, core):
            with suppress(MethodNotApplicable):
                for bound in _iterate_frame_bounds(frame, outer, core):
                    if bound.goal == task.goal:
                        yield bound


def _iterate_cores(task: Task, expression: Expr) -> Iterator[tuple[Term, Expr]]:
    """Yield (outer, core) decompositions, where outer is the identity, a power or a reciprocal."""
    yield as_term(CORE), expression
    constant, variable_part = split_constant(expression)
    factor, body = variable_part.as_independent(*task.variables, as_Add=False)
    if body.is_Pow and body.base.is_Add:
        yield as_term(constant + factor * CORE**body.exp), body.base
    elif body.is_Mul and denom(body) != 1:
        yield as_term(constant + factor / CORE), 1 / body
        # For (a + b + c)³/(abc), the cube root is a simpler core.
        for power in (p.exp for p in body.args if p.is_Pow and p.base.is_Add):
            if power.is_Integer and abs(power) > 1:
                roots = (base ** (n / power) for base, n in body.as_powers_dict().items())
                yield as_term(constant + factor * CORE**power), Mul(*roots)


def _iterate_frame_bounds(frame: Frame, outer: Term, core: Expr) -> Iterator[Bound]:
    """Yield the bounds on `outer` of `core` in `frame`, fewest summands first."""
    names, relation, is_plain = frame.names, frame.get_relation(), outer.value == CORE
    constant, terms = monomials.split_monomials(core.xreplace(frame.renaming), names)
    if not (is_plain or frame.is_strict):
        return
    multiplied: list[Expr] = []
    if relation and len(relation.terms) > 1 and len(terms) == 1:
        if is_plain:
            yield from _iterate_product_bounds(frame, relation, constant, terms[0])
        return
    if relation and len(relation.terms) > 1:
        scaled = as_term(CORE) if relation.total == 1 else as_term(CORE) / relation.total
        outer, multiplied = (
            substitute_values(outer, {CORE: total([scaled, *to_signed_terms(constant)])}),
            terms,
        )
        constant, terms = monomials.split_monomials(Add(*terms) * Add(*relation.terms), names)
    fixed = [relation.terms[0] / relation.total] if relation and not multiplied else []
    replacements, side = (
        monomials.solve_unit_ratios(fixed, names) or {},
        monomials.get_common_sign(terms),
    )
    terms = [side * term for term in terms]
    groupings = monomials.iterate_groupings([term.xreplace(replacements) for term in terms], names)
    for grouping in sorted(islice(groupings, MAX_GROUPINGS), key=_count_summands):
        applications = [
            _make_application([terms[index] for index in group], list(group.values()))
            for group in grouping
        ]
        yield SumBound(
            frame, relation, applications, constant, side, outer, replacements, multiplied
        )


def _count_summands(grouping: list[monomials.Weights]) -> int:
    return sum(sum(group.values()) for group in grouping)


def _iterate_product_bounds(
    frame: Frame, relation: Relation, constant: Expr, term: Expr
) -> Iterator[Bound]:
    """Yield the bound on `constant + term` under the fixed sum `relation`, if there is one."""
    rows = tuple(monomials.get_exponents(item, frame.names) for item in (*relation.terms, term))
    *weights, term_weight = monomials.find_balancing_weights(rows) or (0,)
    divisor = gcd(*weights) or 1
    weights = [weight // divisor for weight in weights]
    if term_weight and monomials.are_valid_weights(weights):
        application = _make_application(relation.terms, weights)
        yield ProductBound(
            frame, relation, [application], constant, term, -Integer(term_weight) / divisor
        )
