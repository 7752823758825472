"""Finds where a term or a sum crosses a constant, as in a_n < 0 or S_n > 500."""

from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Expr, expand

from stepkey.expressions.printing import format_plain
from stepkey.expressions.rounding import get_exact_decimal_places, round_half_up
from stepkey.expressions.terms import as_decimal, as_given
from stepkey.expressions.values import (
    approximate_rational,
    compare_order,
    get_sign,
    is_constant,
    satisfies_relation,
)
from stepkey.kinds.algebra._working import (
    REVERSED_RELATIONS,
    rationalize_denominator,
    substitute_numbers,
)
from stepkey.kinds.algebra.sequence.conditions import IndexedSymbol
from stepkey.kinds.algebra.sequence.lengths import (
    N,
    compute_required_power,
    is_exponential,
    solve_sum_equation,
)
from stepkey.kinds.algebra.sequence.progression import HARMONIC, Progression
from stepkey.problem import UNDEFINED, Block, Chain, Precision, Term, Text, as_term, chain

MAX_EXACT_LENGTH = 24  # Characters.
MAX_DIGITS = 20


@dataclass(frozen=True)
class Bound:
    """The inequality `name relation level`."""

    name: IndexedSymbol
    relation: str
    level: Expr

    @property
    def chain(self) -> Chain:
        return chain(self.name, self.relation, as_given(self.level))

    def is_satisfied_at(self, sequence: Progression, n: int) -> bool:
        return satisfies_relation(
            _evaluate_term(self.name.evaluate_for(sequence, n)), self.relation, self.level
        )

    def find_crossings(self, sequence: Progression) -> list[Expr]:
        """Return the sorted real positions at which the formula equals `level` or has a pole."""
        if self.name.is_sum:
            return _sort_positive_values(*solve_sum_equation(sequence, self.level))
        poles = [1 - 1 / (sequence.first * sequence.common)] if sequence.type == HARMONIC else []
        return _sort_positive_values(
            *(
                position.value
                for position in (sequence.compute_position(as_term(self.level)), *poles)
            )
        )

    def iter_solution_blocks(self, sequence: Progression, n: int) -> Iterator[Block]:
        """Yield the blocks that show that the bound first holds at position `n`."""
        formula = sequence.get_sum(N) if self.name.is_sum else sequence.get_term(N)
        assert formula is not UNDEFINED
        yield chain(substitute_numbers(formula), self.relation, as_given(self.level))
        yield self._simplify_inequality(sequence, formula)
        alternates = is_exponential(sequence) and get_sign(_evaluate_term(sequence.common)) < 0
        if alternates:
            yield Text("threshold.alternating")
        elif n > 1:
            crossing = [
                position
                for position in self.find_crossings(sequence)
                if get_sign(n - position) >= 0
            ][-1]
            relation = "≥" if self.relation in "≤≥" else ">"
            yield Text(
                "threshold.solved",
                solved=_build_decimal_chain(N, relation, crossing, round_half_up(crossing, 0)),
            )
        previous_count = 2 if alternates else 1
        for position in range(max(n - previous_count, 1), n + 1):
            name = IndexedSymbol(str(position), self.name.is_sum)
            value = _evaluate_term(self.name.evaluate_for(sequence, position))
            yield _build_decimal_chain(name, "=", value, self.level)

    def _simplify_inequality(self, sequence: Progression, formula: Term) -> Chain:
        if not is_exponential(sequence):
            simplify = Expr.normal if sequence.type == HARMONIC else expand
            return chain(simplify(formula.value), self.relation, as_given(self.level))
        if self.name.is_sum:
            exponent = N
            factor = sequence.first / (sequence.common - 1)
            power = compute_required_power(sequence, self.level)
        else:
            exponent = N - 1
            factor = sequence.first
            power = _evaluate_term(self.level / sequence.first)
        relation = (
            self.relation
            if get_sign(_evaluate_term(factor)) > 0
            else REVERSED_RELATIONS[self.relation]
        )
        return chain(substitute_numbers(sequence.common) ** exponent, relation, as_given(power))


def _sort_positive_values(*values: object) -> list[Expr]:
    return sorted(
        (v for v in values if is_constant(v) and get_sign(v) > 0), key=approximate_rational
    )


def _evaluate_term(term: Term) -> Expr:
    return rationalize_denominator(term.value)


def _build_decimal_chain(left: Term, relation: str, value: Expr, reference: Expr) -> Chain:
    """Return `left relation value`, with a decimal precise enough to compare with `reference`.

    An equality omits an exact form longer than `MAX_EXACT_LENGTH`.
    """
    exact = as_given(value)
    if get_exact_decimal_places(value, most=4) is not None:
        return chain(left, relation, exact)
    precisions = [
        Precision(digit_count, is_significant=bool(abs(value) < 1))
        for digit_count in range(4, MAX_DIGITS)
    ]
    sufficient = (
        precision
        for precision in precisions
        if compare_order(precision.round_value(value), reference) == compare_order(value, reference)
    )
    rounded = as_decimal(value, next(sufficient, precisions[0]))
    if relation == "=" and len(format_plain(exact)) > MAX_EXACT_LENGTH:
        return chain(left, "≈", rounded)
    return chain(left, relation, exact, "≈", rounded)
