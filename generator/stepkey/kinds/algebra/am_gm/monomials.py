"""Sums of monomials in positive symbols: balancing weights and equality conditions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from math import gcd, lcm

from sympy import QQ, Add, Expr, Integer, Mul, Rational, Symbol
from sympy.polys.matrices import DomainMatrix

from stepkey.expressions.values import are_equal, get_sign
from stepkey.kinds.algebra.am_gm.complexity import expand_products
from stepkey.kinds.algebra.am_gm.task import MethodNotApplicable

MAX_TERMS = 20
MAX_SUMMANDS = 12  # In one application of AM-GM.
MAX_TERMS_FOR_FULL_SEARCH = 8  # With more terms, only pairs are searched.
WEIGHTS_CACHE_SIZE = 4096

type Exponents = tuple[Rational, ...]
type Weights = dict[int, int]  # Maps a term's index to its number of summands.


def get_exponents(term: Expr, names: Sequence[Symbol]) -> Exponents:
    """Return the exponent of each of `names`. Raises MethodNotApplicable for a non-monomial."""
    found = dict.fromkeys(names, Integer(0))
    for factor in Mul.make_args(term):
        base, power = factor.as_base_exp()
        if base in found:
            found[base] += power
        elif not factor.is_number:
            raise MethodNotApplicable
    return tuple(found.values())


def get_coefficient(term: Expr) -> Expr:
    return Mul(*(factor for factor in Mul.make_args(term) if factor.is_number))


def split_monomials(expr: Expr, names: Sequence[Symbol]) -> tuple[Expr, list[Expr]]:
    """Return the constant and the other terms of the expanded `expr`, highest degree first."""
    like_terms: dict[Exponents, list[Expr]] = {}
    for term in Add.make_args(expand_products(expr)):
        like_terms.setdefault(get_exponents(term, names), []).append(term)
    constant = Add(*like_terms.pop((Integer(0),) * len(names), []))
    terms = [_combine_like_terms(like_terms[key]) for key in sorted(like_terms, key=_get_sort_key)]
    if len(terms) > MAX_TERMS or not all(get_coefficient(t).is_real for t in (constant, *terms)):
        raise MethodNotApplicable
    return constant, terms


def list_monomials(expr: Expr, names: Sequence[Symbol]) -> list[Expr]:
    """Return the terms of the expanded `expr`, with the constant last unless it is 0."""
    constant, terms = split_monomials(expr, names)
    return terms if constant == 0 else [*terms, constant]


def _get_sort_key(key: Exponents) -> tuple[Rational, ...]:
    return (-sum(key), *(-abs(power) for power in key), *(-power for power in key))


def _combine_like_terms(terms: list[Expr]) -> Expr:
    first = terms[0]
    return (
        Add(*map(get_coefficient, terms)) * (first / get_coefficient(first)) if terms[1:] else first
    )


def get_common_sign(terms: Iterable[Expr]) -> int:
    """Return the sign of all the coefficients. Raises MethodNotApplicable if they differ."""
    found = {get_sign(get_coefficient(term)) for term in terms}
    if len(found) != 1:
        raise MethodNotApplicable
    return found.pop()


@lru_cache(maxsize=WEIGHTS_CACHE_SIZE)
def find_balancing_weights(rows: tuple[Exponents, ...]) -> tuple[int, ...]:
    """Return integer weights that make `rows` sum to zero, or () if their ratio is not unique."""
    columns = [[QQ(power.p, power.q) for power in column] for column in zip(*rows, strict=True)]
    null_space = DomainMatrix(columns, (len(columns), len(rows)), QQ).nullspace().to_list()
    if len(null_space) != 1:
        return ()
    scale = lcm(*(int(weight.denominator) for weight in null_space[0]))
    integer_weights = [int(weight * scale) for weight in null_space[0]]
    return tuple(
        weight // gcd(*integer_weights) * (1 if integer_weights[0] > 0 else -1)
        for weight in integer_weights
    )


def are_valid_weights(weights: Sequence[int]) -> bool:
    return len(weights) > 1 and min(weights) > 0 and sum(weights) <= MAX_SUMMANDS


def iterate_groupings(terms: Sequence[Expr], names: Sequence[Symbol]) -> Iterator[list[Weights]]:
    """Yield the partitions of `terms` into weighted groups that each have a constant product."""
    rows = [get_exponents(term, names) for term in terms]
    max_group_size = len(names) + 1 if len(rows) <= MAX_TERMS_FOR_FULL_SEARCH else 2

    def iterate_partitions(remaining: tuple[int, ...]) -> Iterator[list[Weights]]:
        if not remaining:
            yield []
        for size in range(1, min(max_group_size, len(remaining))):
            for others in combinations(remaining[1:], size):
                group = (remaining[0], *others)
                if are_valid_weights(
                    weights := find_balancing_weights(tuple(rows[index] for index in group))
                ):
                    for rest in iterate_partitions(
                        tuple(index for index in remaining if index not in group)
                    ):
                        yield [dict(zip(group, weights, strict=True)), *rest]

    yield from iterate_partitions(tuple(range(len(rows))))
    # One group of all terms: unsplit, or split so that they are equal where every symbol is 1.
    shares = [get_coefficient(term) / min(map(get_coefficient, terms)) for term in terms]
    for multiplicities in ([1] * len(rows), [int(n) for n in shares if n.is_Integer]):
        if len(multiplicities) == len(rows) > 2 and are_valid_weights(multiplicities):
            columns = zip(*rows, strict=True)
            if not any(
                sum(n * p for n, p in zip(multiplicities, column, strict=True))
                for column in columns
            ):
                yield [dict(enumerate(multiplicities))]


def solve_unit_ratios(ratios: Iterable[Expr], names: Sequence[Symbol]) -> dict[Symbol, Expr] | None:
    """Return the values at which all `ratios` are 1, or None if there are none.

    Later symbols in `names` are expressed in terms of earlier ones.
    """
    solved: dict[Symbol, Expr] = {}
    for ratio in ratios:
        ratio = ratio.xreplace(solved)
        nonzero_powers = [
            pair for pair in zip(names, get_exponents(ratio, names), strict=True) if pair[1]
        ]
        if nonzero_powers:
            name, power = nonzero_powers[-1]
            found = {name: ratio.xreplace({name: Integer(1)}) ** (-1 / power)}
            solved = {
                replacements: value.xreplace(found) for replacements, value in solved.items()
            } | found
        elif not are_equal(ratio, Integer(1)):
            return None
    return solved
