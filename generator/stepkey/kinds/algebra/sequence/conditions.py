"""Conditions on the terms and sums of a sequence, and their evaluation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

from sympy import Expr, Float, Rational, S, Symbol

from stepkey.expressions.terms import Letter, Name, replace_leaves
from stepkey.expressions.values import is_constant, satisfies_relation
from stepkey.kinds.algebra.sequence.progression import GEOMETRIC, Progression
from stepkey.problem import UNDEFINED, Chain, Term, as_term, chain

# For these sequence types, a rule in n that holds at this many positions holds at all.
TESTED_POSITION_COUNT = 8
LARGE_EXPONENT, LARGE_POSITION = 60, 10**9  # Extra test positions for inequalities.
ESTIMATE_TOLERANCE = Rational(1, 10**15)  # For numerically estimated sequences.


class IndexedSymbol(Letter):
    """A term or a sum, at a position such as `5`, `2n+1` or `∞`."""

    __slots__ = ("is_sum", "position")

    def __init__(self, position: str, is_sum: bool = False) -> None:
        sketch = f"{'S' if is_sum else 'a'}_[{position}]"
        super().__init__(sketch, Symbol(sketch))
        self.position, self.is_sum = position, is_sum

    @property
    def depends_on_n(self) -> bool:
        return "n" in self.position

    def resolve_position(self, n: int) -> int:
        """Return the position for this value of `n`."""
        if not self.depends_on_n:
            return int(self.position)
        coefficient, _, offset = self.position.partition("n")
        return int(coefficient or 1) * n + int(offset or 0)

    def evaluate_for(self, sequence: Progression, n: int) -> Term:
        """Return the term or sum of `sequence` that this symbol denotes at `n`."""
        if self.position == "∞":
            term = sequence.get_infinite_sum()
        else:
            term = (
                sequence.get_sum(self.resolve_position(n))
                if self.is_sum
                else sequence.get_term(self.resolve_position(n))
            )
        return Name("", UNDEFINED) if term is UNDEFINED else term


@dataclass(frozen=True)
class Condition:
    """An equation or inequality, as input `text` and as a parsed chain."""

    text: str
    chain: Chain
    reason: str = ""  # For a derived condition, the id of the wording that explains it.

    @property
    def names(self) -> list[Name]:
        leaves = (leaf for term in self.chain.terms for leaf in term.iterate_leaves())
        return [leaf for leaf in leaves if isinstance(leaf, Name) and not is_constant(leaf.value)]

    @property
    def positions(self) -> range:
        """The values of n to test. A condition without n needs only one."""
        variable_names = [
            name for name in self.names if isinstance(name, IndexedSymbol) and name.depends_on_n
        ]
        start = next(
            n for n in count(1) if all(name.resolve_position(n) > 0 for name in variable_names)
        )
        return range(start, start + (TESTED_POSITION_COUNT if variable_names else 1))

    @property
    def is_rule(self) -> bool:
        """Whether the condition has a position that depends on n."""
        return len(self.positions) > 1

    @property
    def end_condition(self) -> tuple[IndexedSymbol, Expr] | None:
        """The two sides of `a_n = 50` or `S_n = 78`, which determine the number of terms."""
        name, *rest = sorted(self.chain.terms, key=lambda term: is_constant(term.value))
        if (
            self.chain.relations == ("=",)
            and isinstance(name, IndexedSymbol)
            and name.position == "n"
        ):
            return (name, value) if is_constant(value := rest[0].value) else None
        return None

    def iter_links(self, sequence: Progression, n: int | None) -> Iterator[tuple[Term, str, Term]]:
        """Yield (left, relation, right) with the terms of `sequence` substituted.

        Positions that depend on n stay symbolic if `n` is None.
        """
        substitutions = {"a": sequence.first, "d": sequence.common, "r": sequence.common}
        substitutions |= {"n": as_term(n)} if n else {}

        def substitute_leaf(leaf: Term) -> Term:
            if isinstance(leaf, IndexedSymbol):
                return leaf.evaluate_for(sequence, n or 0) if n or not leaf.depends_on_n else leaf
            return substitutions.get(get_symbol(leaf), leaf)

        sides = pairwise(replace_leaves(term, substitute_leaf) for term in self.chain.terms)
        for (left, right), relation in zip(sides, self.chain.relations, strict=True):
            yield left, relation, right

    def is_satisfied(self, sequence: Progression) -> bool:
        """Return whether `sequence` satisfies the condition at every tested position."""
        positions = list(self.positions)
        if self.is_rule and "=" not in self.chain.relations:
            positions.append(LARGE_EXPONENT if sequence.type == GEOMETRIC else LARGE_POSITION)
        return all(self.is_satisfied_at(sequence, n) for n in positions)

    def is_satisfied_at(self, sequence: Progression, n: int) -> bool:
        return all(
            (difference := (left - right).value) is not UNDEFINED
            and _compare_with_zero(difference, relation)
            for left, relation, right in self.iter_links(sequence, n)
        )


def get_symbol(leaf: Term) -> str:
    return leaf.symbol if isinstance(leaf, Name) else ""


def _compare_with_zero(difference: Expr, relation: str) -> bool:
    """Return whether `difference relation 0` holds, with a tolerance for estimates."""
    is_negligible = difference.has(Float) and abs(difference.evalf()) < ESTIMATE_TOLERANCE
    return satisfies_relation(S.Zero if is_negligible else difference, relation, S.Zero)


def make_equality(name: Name, value: Term) -> Condition:
    """Return the condition `name = value` for a known term, difference or ratio."""
    return Condition(f"{re.sub(r'[][]', '', name.symbol)} = {value.value}", chain(name, "=", value))
