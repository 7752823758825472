"""Solves two conditions on a sequence for its first term and its difference or ratio."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, dropwhile

import sympy
from sympy import Abs, Expr, Float, Poly, Rational, S, Symbol

from stepkey.expressions.values import WORKING_DIGITS, approximate_rational, are_equal, get_sign
from stepkey.kinds.algebra._roots import find_radical_roots
from stepkey.kinds.algebra._working import substitute_values
from stepkey.kinds.algebra.sequence.conditions import Condition
from stepkey.kinds.algebra.sequence.progression import GEOMETRIC, Progression
from stepkey.problem import (
    UNDEFINED,
    Block,
    Chain,
    InputError,
    Sentences,
    Term,
    Text,
    as_term,
    chain,
)

FIRST = Symbol("a")
MAX_DEGREE = 80  # Of the equation that is left once the first term is eliminated.
MAX_ABSOLUTE_VALUES = 3  # Absolute values in one equation. Each doubles its degree.


@dataclass(frozen=True)
class Equation:
    """A condition at position `n`, expressed in the first term and the difference or ratio."""

    condition: Condition
    n: int
    sides: tuple[Expr, Expr]
    polynomial: Poly  # Equals 0. Its generators are the first term and the common value.
    is_sign_product: bool  # A product of one equation per sign of each absolute value.

    def to_chain(self) -> Chain:
        left, right = (sympy.factor_terms(sympy.cancel(side), clear=False) for side in self.sides)
        if self.is_sign_product:
            left = sympy.factor(self.sides[0])
        elif self.polynomial.is_linear:
            left, right = map(sympy.expand, self.sides)
        return chain(left, "=", right)

    def explain_derivation(self) -> list[Text]:
        """Return the sentences that derive the equation; none for one such as r = 2."""
        if self.sides[0].is_Symbol and self.sides[1].is_number:
            return []
        wording_id = self.condition.reason or (
            "rewritten_at" if self.condition.is_rule else "rewritten"
        )
        sentence = Text(
            wording_id, condition=self.condition.chain, equation=self.to_chain(), at=self.n
        )
        return [sentence, Text("either_sign")] if self.is_sign_product else [sentence]


@dataclass(frozen=True)
class System:
    """Two equations, and the polynomial that remains after eliminating the first term.

    `candidates` holds every solution as (first, common), and may include extraneous ones.
    """

    equations: tuple[Equation, Equation]
    eliminated: Poly
    candidates: list[tuple[Expr, Expr]]

    def solve_for_first(self, commons: Sequence[Expr]) -> tuple[Equation, Expr] | None:
        """Return an equation that is solvable for the first term at all `commons`, and its
        solution.
        """
        for equation in sorted(self.equations, key=lambda e: e.polynomial.total_degree()):
            if equation.polynomial.degree(FIRST) == 1:
                factor, rest = _collect_coefficients(equation.polynomial)
                if all(get_sign(factor.as_expr(value)) for value in commons):
                    return equation, -rest.as_expr() / factor.as_expr()
        return None

    def iter_solution_blocks(self, commons: Sequence[Expr]) -> Iterator[Block]:
        yield Sentences(
            [text for equation in self.equations for text in equation.explain_derivation()]
        )
        polynomial = self.eliminated.as_expr()
        if all(equation.polynomial.degree(FIRST) for equation in self.equations):
            if solved := self.solve_for_first(commons):
                other = next(e for e in self.equations if e is not solved[0]).to_chain()
                left, right = (substitute_values(side, {FIRST: solved[1]}) for side in other.terms)
                first = chain(FIRST, "=", solved[1])
                if solved[1].is_number:
                    yield Text("put_in", first=first)
                else:
                    yield from (
                        Text("solved", first=first),
                        chain(left, "=", right),
                        Text("tidied"),
                    )
                polynomial = sympy.numer(sympy.cancel((left - right).value))
            else:
                yield Text("eliminated")
        elif self.eliminated.is_linear:
            return
        constant, rest = sympy.expand(polynomial).as_independent(self.eliminated.gen, as_Add=True)
        yield (
            chain(sympy.factor(polynomial), "=", 0) if rest.is_Add else chain(rest, "=", -constant)
        )


def solve_conditions(type: str, common: Symbol, conditions: Sequence[Condition]) -> System:
    """Return the system of the first two equations that have finitely many solutions.

    Raise `InputError` if `conditions` are contradictory, underdetermined or too complex.
    """
    unknown = Progression(type, as_term(FIRST), as_term(common))
    equations: dict[Poly, Equation] = {}
    for condition in conditions:
        for n in condition.positions[:2]:
            for left, relation, right in condition.iter_links(unknown, n):
                if relation == "=":
                    equation = _build_equation(condition, n, left, right, unknown)
                    equations.setdefault(equation.polynomial, equation)
    for polynomial, equation in equations.items():
        if polynomial.is_ground and not polynomial.is_zero:
            raise InputError("contradiction", fact=equation.condition.text)
    for pair in combinations((e for e in equations.values() if not e.polynomial.is_zero), 2):
        if system := _solve_pair(*pair):
            return system
    raise InputError("under_determined")


def _build_equation(
    condition: Condition, n: int, left: Term, right: Term, unknown: Progression
) -> Equation:
    if left.value is UNDEFINED or right.value is UNDEFINED:
        raise InputError("contradiction", fact=condition.text)
    difference, common = left.value - right.value, unknown.common.value
    sides, absolutes = (left.value, right.value), difference.atoms(Abs)
    if len(absolutes) > MAX_ABSOLUTE_VALUES:
        raise _make_degree_error(condition.text, 2 ** len(absolutes), len(absolutes))
    for outermost in sorted(absolutes, key=sympy.count_ops, reverse=True):
        (argument,) = outermost.args
        difference = difference.xreplace({outermost: argument}) * difference.xreplace(
            {outermost: -argument}
        )
        sides = difference, S.Zero
    if not difference.is_rational_function(FIRST, common):
        raise InputError("not_polynomial", text=condition.text)
    numerator = (
        difference if difference.is_polynomial(FIRST, common) else difference.as_numer_denom()[0]
    )
    if (degree := _estimate_degree(numerator)) > MAX_DEGREE:
        raise _make_degree_error(condition.text, degree, len(absolutes))
    polynomial = Poly(
        numerator if numerator is difference else sympy.numer(sympy.cancel(difference)),
        FIRST,
        common,
    )
    if unknown.type == GEOMETRIC:
        polynomial = polynomial.terms_gcd()[1]  # Neither unknown is 0.
    return Equation(condition, n, sides, polynomial, bool(absolutes))


def _make_degree_error(text: str, degree: int, absolute_count: int) -> InputError:
    """Return the error for conditions `text` that exceed MAX_DEGREE or MAX_ABSOLUTE_VALUES."""
    return InputError(
        "too_involved",
        text=text,
        degree=degree,
        most=MAX_DEGREE,
        absolute_count=absolute_count,
        max_absolute_count=MAX_ABSOLUTE_VALUES,
    )


def _estimate_degree(polynomial: Expr) -> int:
    """Return an upper bound on the degree, without the slow expansion of `polynomial`."""
    if polynomial.is_number or polynomial.is_Symbol:
        return int(polynomial.is_Symbol)
    if polynomial.is_Pow:
        return _estimate_degree(polynomial.base) * int(polynomial.exp)
    degrees = [_estimate_degree(part) for part in polynomial.args]
    return max(degrees) if polynomial.is_Add else sum(degrees)


def _solve_pair(one: Equation, other: Equation) -> System | None:
    """Return the system of two equations, or None if it has infinitely many solutions."""
    p, q = sorted(
        (one.polynomial, other.polynomial), key=lambda polynomial: polynomial.degree(FIRST)
    )
    if not q.degree(FIRST):
        return None
    if (degree := p.degree(0) * q.degree(1) + p.degree(1) * q.degree(0)) > MAX_DEGREE:
        texts = dict.fromkeys((one.condition.text, other.condition.text))
        absolute_count = max(text.count("|") // 2 + text.count("abs") for text in texts)
        raise _make_degree_error(", ".join(texts), degree, absolute_count)
    eliminated = p.resultant(q) if p.degree(FIRST) else _collect_coefficients(p)[0]
    if eliminated.is_zero:
        return None
    if eliminated.is_ground:
        raise InputError("contradiction", fact=other.condition.text)
    if eliminated.domain.is_Numerical:
        eliminated = eliminated.monic().clear_denoms(convert=True)[1]
    candidates = []
    for common in find_polynomial_roots(eliminated.all_coeffs()):
        rows = (
            _strip_leading_zeros(
                [part.as_expr(common) for part in _collect_coefficients(polynomial)]
            )
            for polynomial in (p, q)
        )
        if not (nonzero_rows := [row for row in rows if row]):
            return None
        candidates += [
            (first, common) for first in find_polynomial_roots(min(nonzero_rows, key=len))
        ]
    return System((one, other), eliminated, candidates)


def _collect_coefficients(polynomial: Poly) -> list[Poly]:
    """Return the coefficient of each power of the first term, highest first."""
    rows: list[dict[tuple[int], Expr]] = [{} for _ in range(polynomial.degree(FIRST) + 1)]
    for (power, other), coefficient in polynomial.terms():
        rows[-1 - power][other,] = coefficient
    return [Poly.from_dict(row, polynomial.gens[1], domain=polynomial.domain) for row in rows]


def _strip_leading_zeros(coefficients: Sequence[Expr]) -> list[Expr]:
    return list(dropwhile(lambda coefficient: not get_sign(coefficient), coefficients))


def find_polynomial_roots(coefficients: Sequence[Expr]) -> list[Expr]:
    """Return the distinct real roots for `coefficients`, which are listed highest power first.

    A root that cannot be expressed in radicals is a `Float`.
    """
    if len(coefficients) <= 3 or not all(c.is_Rational for c in coefficients):
        factors = [coefficients]
    else:
        factors = [f.all_coeffs() for f, _ in Poly(coefficients, FIRST).factor_list()[1]]
    roots: list[Expr] = []
    for factor in factors:
        exact = find_radical_roots(factor)
        for candidate in _estimate_roots(factor) if exact is None else exact:
            if not any(are_equal(candidate, other) for other in roots):
                roots.append(candidate)
    return roots


def _estimate_roots(coefficients: Sequence[Expr]) -> list[Expr]:
    """Return numerical roots. They are never answers, and only detect inexact solutions."""
    polynomial = Poly([*map(approximate_rational, coefficients)], FIRST).sqf_part()
    intervals = polynomial.intervals(eps=Rational(1, 10**WORKING_DIGITS), sqf=True, fast=True)
    return [Float(low, WORKING_DIGITS) for low, _ in intervals]
