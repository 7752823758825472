"""Samples values whose means can be computed by hand."""

from functools import lru_cache
from itertools import combinations
from math import gcd, prod

from sympy import Integer, Rational, sqrt

from stepkey.kinds.algebra.means.givens import MEAN_NAMES, MeansGivens
from stepkey.problem import RandomSource

# For each setting: the nature of its values, and their range (in per cent for factors).
SETTINGS = {
    "speed": ("rates", range(20, 121, 2)),
    "ride": ("amounts", range(10, 33)),
    "price": ("rates", range(6, 91)),
    "growth": ("factors", range(60, 201, 5)),
    "marks": ("amounts", range(48, 101, 2)),
}
WEIGHTS = ((1, 1, 2), (1, 2, 2), (1, 1, 3), (1, 2, 3))
MAX_VALUE_RATIO = 100  # Of the largest of three values to the smallest.
TRIPLE_CACHE_SIZE = 512


def sample_two_values(rng: RandomSource, setting: str) -> MeansGivens:
    """Return two values whose product is a perfect square."""
    low, high = sorted(rng.sample(range(1, 11), 2))
    rng.require(gcd(low, high) == 1 and high <= 4 * low)
    factor = rng.between(1, max(360 // high**2, 4))
    return MeansGivens(values=[Integer(factor * root**2) for root in (low, high)])


@lru_cache(maxsize=TRIPLE_CACHE_SIZE)
def _list_triples(mean: int, minimum: int, maximum: int) -> list[tuple[int, int, int]]:
    """Return the increasing triples from `minimum` to `maximum` with geometric mean `mean`."""
    cube = mean**3
    divisors = [number for number in range(minimum, maximum) if cube % number == 0]
    return [
        (low, middle, high)
        for low, middle in combinations(divisors, 2)
        for high, remainder in [divmod(cube, low * middle)]
        if not remainder and middle < high <= min(maximum, MAX_VALUE_RATIO * low)
    ]


def _sample_triple(
    rng: RandomSource, mean: int, minimum: int, maximum: int
) -> tuple[int, int, int]:
    rng.require(_list_triples(mean, minimum, maximum))
    return rng.pick(_list_triples(mean, minimum, maximum))


def sample_three_values(rng: RandomSource, setting: str) -> MeansGivens:
    """Return three values with an integer geometric mean.

    Small means are most likely. Larger ones provide enough distinct problems for a large class.
    """
    mean = min(rng.between(2, 150), rng.between(2, 150))
    return MeansGivens(values=list(map(Integer, _sample_triple(rng, mean, 1, 500))))


def sample_word_problem(rng: RandomSource, setting: str, weighted: bool = False) -> MeansGivens:
    """Return values whose suitable mean is a short decimal, where `setting` allows it."""
    nature, value_range = SETTINGS[setting]
    values = rng.sample(value_range, 3)
    weights = rng.shuffled(rng.pick(WEIGHTS)) if weighted else [1, 1, 1]
    pairs = list(zip(weights, values, strict=True))
    if nature == "amounts":
        rng.require(sum(weight * value for weight, value in pairs) % sum(weights) == 0)
    elif nature == "rates":
        value_product = prod(values)
        rng.require(
            100
            * sum(weights)
            * value_product
            % sum(weight * value_product // value for weight, value in pairs)
            == 0
        )
    elif not weighted:
        values = rng.shuffled(
            _sample_triple(
                rng, rng.between(value_range[0], value_range[-1]), value_range[0], value_range[-1]
            )
        )
    return MeansGivens(
        values=[Rational(value, 100 if nature == "factors" else 1) for value in values],
        weights=list(map(Integer, weights)) if weighted else None,
        nature=nature,
    )


def sample_target_mean(rng: RandomSource, setting: str) -> MeansGivens:
    """Return a target mean and all values but the last."""
    if setting == "speed":
        outbound_speed, mean = rng.between(24, 110), rng.between(30, 100)
        rng.require(
            outbound_speed != mean < 2 * outbound_speed
            and 10 * outbound_speed * mean % (2 * outbound_speed - mean) == 0
        )
        rng.require(
            20 * (2 * outbound_speed - mean)
            <= outbound_speed * mean
            <= 130 * (2 * outbound_speed - mean)
        )
        return MeansGivens(values=[Integer(outbound_speed)], known_hm=Integer(mean), nature="rates")
    if setting == "growth":
        mean_factor, *known_factors = rng.between(105, 160, 5), *rng.sample(range(70, 201), 2)
        last, remainder = divmod(100 * mean_factor**3, prod(known_factors))
        rng.require(not remainder and 7_000 <= last <= 20_000 and mean_factor not in known_factors)
        values = [Rational(factor, 100) for factor in known_factors]
        return MeansGivens(values=values, known_gm=Rational(mean_factor, 100), nature="factors")
    *marks, last = rng.sample(range(55, 99), 4)
    mean, remainder = divmod(sum(marks) + last, 4)
    rng.require(not remainder and last > mean)  # The target exceeds the current mean.
    return MeansGivens(values=list(map(Integer, marks)), known_am=Integer(mean), nature="amounts")


def sample_known_means(rng: RandomSource, setting: str) -> MeansGivens:
    """Return two means that are small enough to square by hand.

    The geometric mean may be irrational, because the solution only squares it.
    """
    unknown = rng.shared().pick(list(MEAN_NAMES))
    am, spread = rng.between(3, 60), rng.between(1, 50)
    square = am**2 - spread**2
    rng.require(spread < am and (unknown == "hm" or 100 * square % am == 0))
    means = {"am": Integer(am), "gm": sqrt(square), "hm": Rational(square, am)}
    return MeansGivens(**{f"known_{name}": mean for name, mean in means.items() if name != unknown})
