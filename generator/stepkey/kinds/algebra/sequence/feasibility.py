"""Bounds on a sequence's quantities that follow from its stated terms."""

import math
from itertools import pairwise

from sympy import Expr, Rational, gcd, sign

from stepkey.kinds.algebra.sequence.fitting import FittedGivens
from stepkey.kinds.algebra.sequence.progression import ARITHMETIC, GEOMETRIC, HARMONIC

type Interval = tuple[Expr | None, Expr | None]

UNBOUNDED: Interval = None, None
MAX_STEP_OFFSET = 8


def get_common_bounds(givens: FittedGivens) -> Interval:
    """Return the sign of the difference, or the side of -1, 0 and 1 on which the ratio lies."""
    if not (parameters := _get_rational_sequence(givens)):
        return UNBOUNDED
    return _find_interval(parameters[1], [-1, 0, 1] if givens.type == GEOMETRIC else [0])


def list_harmonic_differences(givens: FittedGivens) -> list[Rational]:
    """Return differences of the reciprocals whose formulas have the numerator of the answer."""
    sequence = _get_rational_sequence(givens)
    if not (sequence and givens.type == HARMONIC and sequence[1]):
        return []
    first, difference = sequence
    unit = gcd(1 / first, difference) * sign(difference)
    start, step = int(1 / first / unit), int(difference / unit)
    steps = range(max(step - MAX_STEP_OFFSET, 1), step + MAX_STEP_OFFSET + 1)
    return [unit * other for other in steps if math.gcd(other, start) == 1]


def get_term_bounds(givens: FittedGivens, position: int) -> Interval:
    """Return the stated terms between which the term at `position` lies."""
    if not (sequence := _get_rational_sequence(givens)):
        return UNBOUNDED
    term, common = givens.sequences[0].get_term(position).value, sequence[1]
    if not isinstance(term, Rational):
        return UNBOUNDED
    if givens.type == ARITHMETIC:
        return _find_interval(term, [*givens.known_terms.values()])
    signs = (1, -1) if givens.type == GEOMETRIC and common < 0 else (1,)
    return _find_interval(
        term, [0, *(factor * known for known in givens.known_terms.values() for factor in signs)]
    )


def get_sum_bounds(givens: FittedGivens, count: int | None) -> Interval:
    """Return the side of `count` times the first term on which a monotonic sum lies."""
    sequence = _get_rational_sequence(givens)
    if not (sequence and 1 in givens.known_terms) or givens.type == HARMONIC:
        return UNBOUNDED
    first, common = sequence
    if givens.type == GEOMETRIC and common < 0:
        return UNBOUNDED
    direction = common if givens.type == ARITHMETIC else first * (common - 1)
    if count is None or count < 2 or not direction:
        return UNBOUNDED
    return (count * first, None) if direction > 0 else (None, count * first)


def get_infinite_sum_bounds(givens: FittedGivens) -> Interval:
    """Return the range that the first two partial sums of a convergent series give."""
    sequence = _get_rational_sequence(givens)
    if not (
        sequence and 1 in givens.known_terms and givens.type == GEOMETRIC and abs(sequence[1]) < 1
    ):
        return UNBOUNDED
    first, ratio = sequence
    return _find_interval(first / (1 - ratio), [first, first * (1 + ratio)])


def _get_rational_sequence(givens: FittedGivens) -> tuple[Rational, Rational] | None:
    """Return the first term and the difference or ratio, if stated terms show just one sequence."""
    if len(givens.sequences) > 1 or len(givens.known_terms) < 2:
        return None
    first, common = givens.sequences[0].first.value, givens.sequences[0].common.value
    is_rational = isinstance(first, Rational) and isinstance(common, Rational)
    return (first, common) if is_rational else None


def _find_interval(value: Expr, edges: list[Expr | int]) -> Interval:
    """Return the two neighbors of `value` among `edges`."""
    ordered = sorted(Rational(edge) for edge in edges)
    for lower, upper in pairwise([None, *ordered, None]):
        if (lower is None or lower < value) and (upper is None or value < upper):
            return lower, upper
    return UNBOUNDED
