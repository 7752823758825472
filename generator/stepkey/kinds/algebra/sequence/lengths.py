"""Finds the number of terms of an arithmetic or geometric sequence that has a given sum."""

from collections.abc import Iterator
from itertools import dropwhile

from sympy import Expr, Integer, Symbol, expand

from stepkey.expressions.values import are_equal
from stepkey.kinds.algebra._working import rationalize_denominator, substitute_numbers
from stepkey.kinds.algebra.sequence.conditions import Condition
from stepkey.kinds.algebra.sequence.equations import find_polynomial_roots
from stepkey.kinds.algebra.sequence.progression import ARITHMETIC, GEOMETRIC, Progression
from stepkey.problem import UNDEFINED, Chain, InputError, as_term, chain

N = as_term(Symbol("n"))


def find_lengths(sequence: Progression, total: Expr) -> list[Expr]:
    """Return each n for which the first n terms sum to `total`.

    An arithmetic sequence that changes sign may have two. Raise `InputError` if there are
    infinitely many.
    """
    first, common = sequence.first.value, sequence.common.value
    repeats = common == -1 if sequence.type == GEOMETRIC else first == common == 0
    if repeats and total in (0, first):
        raise InputError("repeating")
    integer_roots = [n for n in solve_sum_equation(sequence, total) if n.is_Integer and n > 0]
    if is_exponential(sequence):
        return [
            n
            for n in integer_roots
            if are_equal((sequence.common**n).value, compute_required_power(sequence, total))
        ]
    return sorted(integer_roots)


def solve_sum_equation(sequence: Progression, total: Expr) -> list[Expr]:
    """Return the real n with S_n = `total`. For a negative ratio only magnitudes are matched."""
    if is_exponential(sequence):
        powers = Progression(GEOMETRIC, sequence.common, sequence.common)
        position = powers.compute_position(as_term(compute_required_power(sequence, total))).value
        return [] if position is UNDEFINED else [position]
    first, common = sequence.first.value, sequence.common.value
    assert first is not UNDEFINED and common is not UNDEFINED
    difference = common if sequence.type == ARITHMETIC else Integer(0)
    coefficients = dropwhile(lambda c: c == 0, [difference, 2 * first - difference, -2 * total])
    return find_polynomial_roots(list(coefficients))


def iter_length_equations(sequence: Progression, total: Expr) -> Iterator[Chain]:
    """Yield the equation S_n = `total`, and then its simplified form."""
    sum_formula = sequence.get_sum(N)
    assert sum_formula is not UNDEFINED
    yield chain(substitute_numbers(sum_formula), "=", total)
    if is_exponential(sequence):
        yield chain(
            substitute_numbers(sequence.common) ** N, "=", compute_required_power(sequence, total)
        )
    else:
        _, factors = expand((sum_formula - total).value).factor().as_coeff_Mul()
        yield chain(factors, "=", 0)


def combine_last_and_total(type: str, last: Expr, total: Expr) -> Condition:
    """Return the condition that `last` and `total` imply once n is eliminated."""
    a, d, r = (as_term(Symbol(letter)) for letter in "adr")
    if type == GEOMETRIC:
        equation = chain(total * (r - 1), "=", last * r - a)
    else:
        equation = chain(2 * total * d, "=", (last + a) * (last - a + d))
    return Condition(f"S_n = {total}", equation, reason=f"joined.{type}")


def is_exponential(sequence: Progression) -> bool:
    return sequence.type == GEOMETRIC and not are_equal(sequence.common.value, Integer(1))


def compute_required_power(sequence: Progression, total: Expr) -> Expr:
    """Return the value of rⁿ for which the sum is `total`."""
    return rationalize_denominator((1 + total * (sequence.common - 1) / sequence.first).value)
