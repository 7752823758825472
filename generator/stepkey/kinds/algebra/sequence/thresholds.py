"""The first position at which an inequality holds, such as a_n < 0 or |S_n - 2| < 0.01."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sympy import Abs, expand

from stepkey.expressions.values import approximate_rational, get_sign, is_constant
from stepkey.kinds.algebra._working import REVERSED_RELATIONS, rationalize_denominator
from stepkey.kinds.algebra.sequence.bounds import Bound
from stepkey.kinds.algebra.sequence.conditions import Condition, IndexedSymbol
from stepkey.kinds.algebra.sequence.progression import HARMONIC, Progression
from stepkey.problem import UNDEFINED, Block, InputError, Text


@dataclass(frozen=True)
class Threshold:
    """An inequality in n, with its equivalent bounds for each sequence."""

    condition: Condition
    bounds: Mapping[Progression, list[Bound]]

    @classmethod
    def from_condition(cls, condition: Condition, sequences: Sequence[Progression]) -> Threshold:
        """Return the threshold. Raise `InputError` unless `condition` is linear in a_n or S_n."""
        name = next(
            name
            for name in condition.names
            if isinstance(name, IndexedSymbol) and name.depends_on_n
        )
        has_formula = name.position == "n" and not (name.is_sum and sequences[0].type == HARMONIC)
        bounds = {
            sequence: _solve_for_bounds(condition, name, sequence) if has_formula else []
            for sequence in sequences
        }
        # A sequence without bounds, such as one whose S∞ diverges, must not satisfy it.
        unbounded = (sequence for sequence in sequences if not bounds[sequence])
        if not any(bounds.values()) or any(
            condition.is_satisfied_at(sequence, 1) for sequence in unbounded
        ):
            raise InputError("not_a_threshold", fact=condition.text)
        return cls(condition, bounds)

    def find_first_position(self, sequence: Progression) -> int | None:
        """Return the first position at which the condition holds, or None.

        Within the odd positions, and within the even ones, the result changes only at a crossing.
        """
        crossings = (
            position
            for bound in self.bounds[sequence]
            for position in bound.find_crossings(sequence)
        )
        starts = [0, *(int(approximate_rational(position)) for position in crossings)]
        for n in sorted({start + step for start in starts for step in range(3)} - {0}):
            if sequence.get_term(n).value is UNDEFINED:  # A harmonic sequence ends here.
                break
            if self.condition.is_satisfied_at(sequence, n):
                return n
        return None

    def iter_solution_blocks(self, sequence: Progression) -> Iterator[Block]:
        """Yield the blocks that derive the first position for `sequence`."""
        n, bounds = self.find_first_position(sequence), self.bounds[sequence]
        assert n
        satisfied = [bound for bound in bounds if bound.is_satisfied_at(sequence, n)]
        if len(bounds) > 1:
            low, high = sorted(bounds, key=lambda bound: approximate_rational(bound.level))
            variant = "between" if satisfied == bounds else "outside"
            yield Text(f"threshold.{variant}", one=low.chain, other=high.chain)
        elif bounds[0].name not in self.condition.chain.terms or self.condition.names[1:]:
            yield Text("rewritten", condition=self.condition.chain, equation=bounds[0].chain)
        # Explain the bound that holds at n but not at n - 1.
        yield from min(
            satisfied, key=lambda bound: n > 1 and bound.is_satisfied_at(sequence, n - 1)
        ).iter_solution_blocks(sequence, n)


def _solve_for_bounds(
    condition: Condition, name: IndexedSymbol, sequence: Progression
) -> list[Bound]:
    """Return `condition` solved for `name`: one bound, two for an absolute value, or else none."""
    bounds = []
    for left, relation, right in condition.iter_links(sequence, None):
        difference, x = (left - right).value, name.value
        if difference is UNDEFINED or relation not in REVERSED_RELATIONS:
            return []
        sides = [
            difference.subs(absolute, sign * absolute.args[0])
            for absolute in difference.atoms(Abs)
            for sign in (1, -1)
        ]
        for side in sides or [difference]:
            slope = expand(side.diff(x))
            if side.has(Abs) or not (is_constant(slope) and get_sign(slope)):
                return []
            if not is_constant(level := -side.subs(x, 0) / slope):
                return []
            bound_relation = relation if get_sign(slope) > 0 else REVERSED_RELATIONS[relation]
            bounds.append(Bound(name, bound_relation, rationalize_denominator(level)))
    is_two_sided = len(bounds) == 2 and len({b.relation in "<≤" for b in bounds}) == 2
    return bounds if len(bounds) == 1 or is_two_sided else []
