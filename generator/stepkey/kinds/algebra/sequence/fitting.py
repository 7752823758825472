"""Finds the sequences that satisfy the givens."""

from functools import cached_property
from itertools import pairwise
from typing import TypeGuard

from sympy import Expr, Float, Rational

from stepkey.expressions.rounding import format_decimal
from stepkey.expressions.terms import Name
from stepkey.expressions.values import Number, approximate_rational, are_equal, get_sign
from stepkey.kinds.algebra._roots import find_real_roots
from stepkey.kinds.algebra.sequence.conditions import Condition
from stepkey.kinds.algebra.sequence.equations import System, solve_conditions
from stepkey.kinds.algebra.sequence.givens import SequenceGivens
from stepkey.kinds.algebra.sequence.lengths import combine_last_and_total, find_lengths
from stepkey.kinds.algebra.sequence.progression import (
    ARITHMETIC,
    GEOMETRIC,
    Progression,
    advance_term,
)
from stepkey.kinds.algebra.sequence.thresholds import Threshold
from stepkey.problem import UNDEFINED, InputError, as_term


class FittedGivens(SequenceGivens):
    """Givens with the sequences that satisfy them. Validation fails if there are none."""

    def check(self) -> None:
        super().check()
        _ = self.sequences

    @cached_property
    def _constraints(self) -> list[Condition]:
        """`facts`, and the condition implied by a last term together with a total."""
        if self.last_term is None or self.total is None:
            return self.facts
        return [*self.facts, combine_last_and_total(self.type, self.last_term, self.total)]

    @cached_property
    def span(self) -> tuple[int, int] | None:
        """The two closest known positions, an odd distance apart if that fixes the ratio's sign."""
        spans = sorted(pairwise(self.known_terms), key=lambda span: span[1] - span[0])
        odd = [(p, q) for p, q in spans if self.type == GEOMETRIC and (q - p) % 2]
        return next(iter(odd or spans), None)

    @cached_property
    def system(self) -> System | None:
        """The equations to solve, or None if the known terms are sufficient."""
        if self.span or (self.known_terms and self.common is not None):
            return None
        return solve_conditions(self.type, self.common_symbol, self._constraints)

    @cached_property
    def sequences(self) -> list[Progression]:
        """The solutions, in descending order of difference or ratio."""
        fitting = [
            sequence
            for sequence in self._matching_sequences
            if not self.excluded_roots or _is_rational(sequence)
        ]
        for sequence in fitting:
            for letter, value in (
                (self.common_symbol, sequence.common.value),
                ("a", sequence.first.value),
            ):
                if _is_estimate(value):
                    raise InputError("no_exact_root", letter=letter, value=format_decimal(value, 3))
        if self.threshold:
            return _filter_by_threshold(fitting, self.threshold)
        if self.last_term is not None:
            return self._filter_by_last_term(fitting, self.last_term)
        if self.total is not None:
            fitting = [sequence for sequence in fitting if find_lengths(sequence, self.total)]
            if not fitting:
                raise InputError("not_a_sum", value=self.total)
        return fitting

    @cached_property
    def excluded_roots(self) -> list[Expr]:
        """Inexact roots that are excluded in favor of rational ones: a1 = 1, S5 = 31 gives r = 2.

        The question then asks for a rational root, so that its answer key is complete.
        """
        others = [
            sequence.common.value
            for sequence in self._matching_sequences
            if not _is_rational(sequence)
        ]
        estimates = list(filter(_is_estimate, others))
        # Only over the rationals is every rational root sure to have been found exactly.
        is_factored = self.system and self.system.eliminated.domain.is_Numerical
        return (
            estimates
            if is_factored and len(estimates) == len(others) < len(self._matching_sequences)
            else []
        )

    @cached_property
    def _matching_sequences(self) -> list[Progression]:
        fitting = [
            Progression(self.type, Name("first", first), Name(self.common_symbol.name, common))
            for first, common in sorted(self._list_candidates(), key=_get_descending_key)
            if (self.type == ARITHMETIC or get_sign(first))
            and (self.type != GEOMETRIC or get_sign(common))
        ]
        if not fitting:
            raise InputError("no_sequence")
        for fact in self._constraints:
            kept = list(filter(fact.is_satisfied, fitting))
            if not kept and not (fact.is_rule and "=" not in fact.chain.relations):
                raise InputError("contradiction", fact=fact.text)
            fitting = kept or fitting
        return fitting

    @cached_property
    def threshold(self) -> Threshold | None:
        """The inequality, such as `a_n < 0`, that fails for some n and so asks for the first n."""
        unmet = [
            rule
            for rule in self.rules
            if rule.is_rule and not rule.is_satisfied(self._matching_sequences[0])
        ]
        if not unmet:
            return None
        condition = unmet[-1]
        if unmet[1:] or self.n or self.last_term is not None or self.total is not None:
            raise InputError("not_always", fact=condition.text)
        return Threshold.from_condition(condition, self._matching_sequences)

    @property
    def commons(self) -> list[Expr]:
        return [
            sequence.common.value
            for sequence in self.sequences
            if sequence.common.value is not UNDEFINED
        ]

    def _list_candidates(self) -> list[tuple[Expr, Expr]]:
        """Return the possible (first, common) pairs, before the conditions are checked."""
        if self.system:
            return self.system.candidates
        if self.common is not None:
            commons = [self.common]
        else:
            assert self.span
            (p, q), early, late = self.span, *map(self.known_terms.__getitem__, self.span)
            change = late - early if self.type == ARITHMETIC else 1 / late - 1 / early
            commons = (
                find_real_roots(late / early, q - p)
                if self.type == GEOMETRIC
                else [change / (q - p)]
            )
        position, term = next(iter(self.known_terms.items()))
        firsts = (
            advance_term(self.type, as_term(term), as_term(c), position - 1, backwards=True)
            for c in commons
        )
        pairs = zip(firsts, commons, strict=True)
        return [(first.value, common) for first, common in pairs if first.value is not UNDEFINED]

    def _filter_by_last_term(self, sequences: list[Progression], last: Expr) -> list[Progression]:
        """Return the `sequences` that contain `last`. Raise `InputError` if none does."""
        if self.n:
            if not are_equal(self.known_terms[self.n], last):
                raise InputError("contradiction", fact=f"a_{self.n} = {last}").with_location("last")
            return sequences
        matches = []
        for sequence in sequences:
            position = sequence.compute_position(as_term(last)).value
            if position is UNDEFINED and any(
                are_equal(sequence.get_term(n).value, last) for n in (1, 2)
            ):
                raise InputError("repeating").with_location("last")
            if sequence.has_term_at(position, last):
                matches.append(sequence)
        if not matches:
            raise InputError("not_a_term", value=last).with_location("last")
        return matches


def _filter_by_threshold(sequences: list[Progression], threshold: Threshold) -> list[Progression]:
    """Return the `sequences` that reach `threshold`.

    Raise `InputError` if none does, or if all do at position 1.
    """
    matches = list(filter(threshold.find_first_position, sequences))
    if not matches:
        raise InputError("never_holds", fact=threshold.condition.text)
    if all(threshold.find_first_position(sequence) == 1 for sequence in matches):
        raise InputError("holds_at_once", fact=threshold.condition.text)
    return matches


def _is_rational(sequence: Progression) -> bool:
    return isinstance(sequence.common.value, Rational)


def _is_estimate(value: Number) -> TypeGuard[Expr]:
    return value is not UNDEFINED and value.has(Float)


def _get_descending_key(candidate: tuple[Expr, Expr]) -> tuple[Expr, Expr]:
    return -approximate_rational(candidate[1]), -approximate_rational(candidate[0])
