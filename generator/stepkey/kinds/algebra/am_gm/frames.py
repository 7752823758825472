"""Changes of variable to positive bases, such as x - 1 or -x, that give sums of monomials."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from sympy import Add, Expr, Mul, Pow, Symbol, default_sort_key

from stepkey.expressions.values import get_sign
from stepkey.kinds.algebra._working import substitute_values
from stepkey.kinds.algebra.am_gm.complexity import expand_products
from stepkey.kinds.algebra.am_gm.domain import get_possible_signs
from stepkey.kinds.algebra.am_gm.monomials import get_coefficient, list_monomials
from stepkey.kinds.algebra.am_gm.task import (
    MethodNotApplicable,
    Point,
    Task,
    get_linear_coefficients,
    split_constant,
    to_expression,
)
from stepkey.problem import Chain, Term, as_term, chain, total

BASE_SYMBOLS = [Symbol(f"u{at}", positive=True) for at in range(10)]


class Relation(NamedTuple):
    """Positive monomials with a constant sum."""

    terms: list[Expr]
    total: Expr


@dataclass(frozen=True)
class Frame:
    """A change of variables in which each symbol stands for a nonnegative base."""

    bases: dict[Symbol, Expr]  # Maps each symbol to its base.
    renaming: dict[Expr, Expr]  # Maps the variables and the original bases to the symbols.
    is_strict: bool  # No base is ever zero.
    link: Expr | None  # Zero on the domain: the constraint, or a dependent base's equation.

    @property
    def names(self) -> list[Symbol]:
        return list(self.bases)

    def to_term(self, expr: Expr) -> Term:
        """Return `expr` as a term, with each symbol replaced by its base."""
        return substitute_values(as_term(expr), self.bases)

    def format_relation(self, relation: Relation) -> Chain:
        return chain(total(map(self.to_term, relation.terms)), "=", relation.total)

    def get_relation(self) -> Relation | None:
        """Return `link` as a constant sum of positive monomials, or None if there is no link.

        Raises MethodNotApplicable if the link cannot be written in that form.
        """
        if self.link is None:
            return None
        terms = list_monomials(self.link, self.names)
        sides = [[s * t for t in terms if get_sign(get_coefficient(t)) == s] for s in (1, -1)]
        shorter_side, others = sorted(sides, key=lambda side: (len(side), not Add(*side).is_number))
        # Dividing through turns xy = x + 4y into 1/y + 4/x = 1. It would obscure a dependent base.
        can_divide = self.is_strict and BASE_SYMBOLS[-1] not in self.bases
        if len(shorter_side) != 1 or not (shorter_side[0].is_number or can_divide):
            raise MethodNotApplicable
        divisor = shorter_side[0] / get_coefficient(shorter_side[0])
        return Relation([term / divisor for term in others], shorter_side[0] / divisor)

    def to_point(self, variables: Sequence[Symbol], solved: Point) -> Point:
        """Return the variables at the symbol values `solved`. Unsolved symbols give a curve."""
        point = {x: self.renaming[x].xreplace(solved) for x in variables}
        for name in self.bases:
            if any(value.has(name) for value in point.values()):
                linear_forms = (
                    (x, get_linear_coefficients(value, name)) for x, value in point.items()
                )
                free, linear = next((pair for pair in linear_forms if pair[1]), (None, None))
                if linear is None:
                    raise MethodNotApplicable
                replacements = {name: (free - linear[1]) / linear[0]}
                point = {x: value.xreplace(replacements) for x, value in point.items() if x != free}
        return point


def iterate_frames(task: Task, expr: Expr) -> Iterator[Frame]:
    """Yield the frame of the denominators and radicands, then one that adds the factors."""
    restricted_bases = [
        p.base for p in expr.atoms(Pow) if p.exp.is_negative or not p.exp.is_Integer
    ]
    variable_part = split_constant(expr)[1]
    tried = []
    for candidates in (
        restricted_bases,
        restricted_bases if variable_part.is_Add else [*restricted_bases, variable_part],
    ):
        factors = {factor.as_base_exp()[0] for base in candidates for factor in Mul.make_args(base)}
        bases = sorted((base for base in factors if not base.is_number), key=default_sort_key)
        if bases not in tried:
            tried.append(bases)
            with suppress(MethodNotApplicable):
                yield _build_frame(task, bases)


def _build_frame(task: Task, required_bases: list[Expr]) -> Frame:
    """Return a frame in which each base replaces one variable, and at most one is dependent."""
    inverse: dict[Expr, Expr] = {x: x for x in task.variables}
    names: dict[Symbol, Symbol] = dict(zip(task.variables, BASE_SYMBOLS, strict=False))
    bases: dict[Symbol, Expr] = {}
    is_strict = True

    def register_base(name: Symbol, base: Expr) -> Expr:
        nonlocal is_strict
        candidates = get_possible_signs(task, base)
        if len(candidates - {0}) != 1:
            raise MethodNotApplicable
        side, is_strict = sum(candidates), is_strict and 0 not in candidates
        bases[name] = side * base
        return side * name

    for base in [*sorted(required_bases, key=lambda base: not base.is_Symbol), *task.variables]:
        substituted = base.xreplace(inverse)
        for x in reversed(task.variables):
            if linear := get_linear_coefficients(substituted, x):
                replacements = {x: (register_base(names[x], base) - linear[1]) / linear[0]}
                inverse = {y: value.xreplace(replacements) for y, value in inverse.items()}
                break
    dependent_bases = [
        base for base in required_bases if expand_products(base.xreplace(inverse)).is_Add
    ]
    if len(dependent_bases) + bool(task.constraint) > 1:
        raise MethodNotApplicable
    link = to_expression(task.constraint.difference).xreplace(inverse) if task.constraint else None
    for base in dependent_bases:
        renamed = register_base(BASE_SYMBOLS[-1], base)
        link, inverse = renamed - base.xreplace(inverse), {base: renamed, **inverse}
    return Frame(
        {name: bases[name] for name in BASE_SYMBOLS if name in bases}, inverse, is_strict, link
    )
