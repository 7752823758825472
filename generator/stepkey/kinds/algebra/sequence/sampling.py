"""Samples a sequence, and then derives the givens from it."""

from sympy import Expr, Integer, Rational

from stepkey.kinds.algebra.sequence.fitting import FittedGivens
from stepkey.kinds.algebra.sequence.progression import ARITHMETIC, GEOMETRIC, HARMONIC, TYPES
from stepkey.problem import RandomSource

CONVERGENT_RATIOS = ((1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (2, 5), (3, 5), (4, 5))
MAX_TERM = 20_000
TERM_POSITIONS = {2: (7, 8), 3: (5, 6), 4: (5,), 5: (4, 5)}  # By the absolute value of the ratio.
FIRST_TERM_RANGE = (160, 1800)  # Of a sequence that is given by conditions on its terms.


def _sample_signed_integer(rng: RandomSource, low: int, high: int) -> Expr:
    return Integer(rng.between(low, high) * rng.pick([1, 1, -1]))


def _sample_first_and_difference(rng: RandomSource, setting: str) -> tuple[Expr, Expr]:
    if setting == "seats":
        return Integer(rng.between(10, 30)), Integer(rng.between(2, 5))
    if setting == "savings":
        return Integer(rng.between(5, 40)), Integer(rng.between(2, 6))
    return _sample_signed_integer(rng, 1, 30), _sample_signed_integer(rng, 2, 9)


def _compute_arithmetic_terms(first: Expr, difference: Expr, *positions: int) -> dict[int, Expr]:
    return {position: first + (position - 1) * difference for position in positions}


def _compute_geometric_terms(first: Expr, ratio: Expr, *positions: int) -> dict[int, Expr]:
    return {position: first * ratio ** (position - 1) for position in positions}


def sample_arithmetic(rng: RandomSource, setting: str) -> FittedGivens:
    terms = _compute_arithmetic_terms(*_sample_first_and_difference(rng, setting), 1, 2, 3)
    return FittedGivens(type=ARITHMETIC, terms=terms, n=rng.between(10, 25))


def sample_geometric(rng: RandomSource, setting: str) -> FittedGivens:
    if setting == "video":
        first, ratio = Integer(rng.between(5, 60)), Integer(rng.between(2, 5))
    else:
        direction = rng.shared("ratio").pick([1, 1, -1])
        first, ratio = _sample_signed_integer(rng, 2, 30), Integer(direction * rng.between(2, 5))
    # The position depends on the ratio, so that the terms have a similar size for every ratio.
    n = rng.pick(TERM_POSITIONS[abs(ratio)])
    rng.require(abs(first * ratio ** (n - 1)) <= MAX_TERM)
    return FittedGivens(type=GEOMETRIC, terms=_compute_geometric_terms(first, ratio, 1, 2, 3), n=n)


def sample_recurrence(rng: RandomSource, setting: str) -> FittedGivens:
    if rng.shared().chance(0.5):
        base = sample_geometric(rng, setting)
        rule = f"{base.known_terms[2] / base.known_terms[1]} a(n)"
    else:
        base = sample_arithmetic(rng, setting)
        rule = f"a(n) {int(base.known_terms[2] - base.known_terms[1]):+}"
    return FittedGivens(
        type=base.type, terms={1: base.known_terms[1]}, conditions=[f"a(n+1) = {rule}"], n=base.n
    )


def sample_two_terms(rng: RandomSource, setting: str) -> FittedGivens:
    first_position = rng.between(3, 7)
    terms = _compute_arithmetic_terms(
        *_sample_first_and_difference(rng, setting),
        first_position,
        first_position + rng.between(3, 8),
    )
    return FittedGivens(type=ARITHMETIC, terms=terms, n=rng.pick([16, 20, 25, 30]))


def sample_last_term(rng: RandomSource, setting: str) -> FittedGivens:
    n = rng.between(12, 30)
    terms = _compute_arithmetic_terms(*_sample_first_and_difference(rng, setting), 1, 2, 3, n)
    end = terms.pop(n)
    return FittedGivens(type=ARITHMETIC, terms=terms, last=end)


def sample_converging(rng: RandomSource, setting: str) -> FittedGivens:
    ratio = Rational(*rng.pick(CONVERGENT_RATIOS))
    first = Integer(ratio.q**2 * rng.between(1, 200 // ratio.q**2))
    if setting == "pendulum":
        rng.require(first >= 20 and 2 * ratio >= 1)
    else:
        ratio *= rng.pick([1, -1])
    return FittedGivens(
        type=GEOMETRIC, terms=_compute_geometric_terms(first, ratio, 1, 2, 3), n=rng.between(4, 6)
    )


def sample_harmonic(rng: RandomSource, setting: str) -> FittedGivens:
    numerator, start, step = rng.pick([1, 2, 3, 4, 6, 12]), rng.between(1, 9), rng.between(1, 9)
    terms = {position: Rational(numerator, start + (position - 1) * step) for position in (1, 2, 3)}
    return FittedGivens(type=HARMONIC, terms=terms, n=rng.between(6, 15))


def sample_middle_term(rng: RandomSource, setting: str) -> FittedGivens:
    type, n = rng.shared().pick(TYPES), rng.between(2, 9)
    if type == GEOMETRIC:
        factor = rng.between(1, 6)
        neighbors = [factor * root**2 for root in rng.sample(range(1, 7), 2)]
    elif type == HARMONIC:
        earlier, later = neighbors = rng.sample(range(2, 91), 2)
        rng.require(2 * earlier * later % (earlier + later) == 0)
        # The reciprocals must not pass through 0 at any position.
        steps, remainder = divmod(2 * later, later - earlier)
        rng.require(remainder or n - 1 + steps < 1)
    else:
        neighbors = list(
            _compute_arithmetic_terms(
                *_sample_first_and_difference(rng, setting), n - 1, n + 1
            ).values()
        )
    return FittedGivens(
        type=type, terms={n - 1: Integer(neighbors[0]), n + 1: Integer(neighbors[1])}, n=n
    )


def sample_conditions(rng: RandomSource, setting: str) -> FittedGivens:
    terms = _compute_arithmetic_terms(*_sample_first_and_difference(rng, setting), *range(1, 13))
    (p, q), count = sorted(rng.sample(range(2, 10), 2)), rng.between(4, 12)
    rng.require(p + q != count + 1)  # Otherwise the conditions are dependent.
    facts = [
        f"a{p} + a{q} = {terms[p] + terms[q]}",
        f"S{count} = {count * (terms[1] + terms[count]) / 2}",
    ]
    return FittedGivens(type=ARITHMETIC, conditions=facts, n=rng.pick([15, 20, 25, 30]))


def sample_two_ratios(rng: RandomSource, setting: str) -> FittedGivens:
    first_position, n = rng.pick([2, 4]), rng.between(5, 7)
    first, ratio = _sample_signed_integer(rng, 1, 20), Integer(rng.between(2, 4))
    rng.require(abs(first * ratio ** (n - 1)) <= MAX_TERM)
    return FittedGivens(
        type=GEOMETRIC,
        terms=_compute_geometric_terms(first, ratio, first_position, first_position + 2),
        n=n,
    )


def sample_ratio_conditions(rng: RandomSource, setting: str) -> FittedGivens:
    """Return two conditions on a geometric sequence.

    One of the question's four ratios diverges. The first term has the same range for all four.
    """
    shared_rng = rng.shared("ratios")
    convergent = [
        direction * Rational(*pair) for pair in CONVERGENT_RATIOS[:3] for direction in (1, -1)
    ]
    divergent = shared_rng.pick([Integer(2), Rational(3, 2)]) * shared_rng.pick([1, -1])
    ratio = rng.pick([*shared_rng.sample(convergent, 3), divergent])
    p, distance = rng.pick([(1, 1), (1, 1), (1, 2), (2, 1)])
    unit = max(ratio.q, 2) ** (p + distance + 2)  # Its multiples keep every stated term an integer.
    minimum, maximum = FIRST_TERM_RANGE
    maximum = min(maximum, int(MAX_TERM / abs(ratio) ** (p + distance + 2)))
    first = Integer(unit * rng.between(-(-minimum // unit), maximum // unit))
    terms = _compute_geometric_terms(first, ratio, *range(1, 8))
    operator, factor = rng.pick([("+", 1), ("-", -1)])
    facts = []
    for position in (p, p + 3):
        value = terms[position] + factor * terms[position + distance]
        facts.append(f"a{position} {operator} a{position + distance} = {value}")
    return FittedGivens(type=GEOMETRIC, conditions=facts)
