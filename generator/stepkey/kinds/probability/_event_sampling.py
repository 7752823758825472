"""Sampling of two events from a two-way table that is plausible for the setting."""

from typing import Any

from sympy import Rational

from stepkey.kinds.probability._events import EventGivens
from stepkey.kinds.probability._two_way import PROBABILITIES
from stepkey.problem import RandomSource

# For each setting, in per mille: the ranges of P(A), P(B | A) and P(B | not A), with their steps.
SETTINGS = {
    "": ((100, 800, 10), (100, 900, 10), (50, 900, 50)),
    "school": ((150, 550, 10), (250, 700, 50), (40, 200, 10)),
    "cafe": ((400, 850, 10), (200, 650, 50), (100, 700, 50)),
    "flights": ((100, 400, 10), (550, 950, 50), (40, 250, 10)),
    "fraud": ((4, 50, 1), (600, 960, 10), (2, 60, 1)),
}
MAX_DECIMAL_PLACES = {"": 2, "fraud": 4}  # Of a given, by setting.
DEFAULT_MAX_DECIMAL_PLACES = 3
STORY_SETTINGS = ("school", "cafe", "flights")
PER_MILLE_SCALE = 1000


def sample_events(given_names: list[str], rng: RandomSource, setting: str) -> EventGivens:
    """Return givens that set the fields `given_names`, with short decimals as probabilities.

    The cells of the table are computed in millionths.
    """
    unit = PER_MILLE_SCALE**2 // 10 ** MAX_DECIMAL_PLACES.get(setting, DEFAULT_MAX_DECIMAL_PLACES)
    p_a, p_b_given_a, p_b_given_not_a = (rng.between(*span) for span in SETTINGS[setting])
    a_and_b = 0 if "exclusive" in given_names else p_a * p_b_given_a
    not_a_and_b = (PER_MILLE_SCALE - p_a) * (
        p_b_given_a if "independent" in given_names else p_b_given_not_a
    )
    if "precision" in given_names or "p_a_given_b" in given_names:
        percent = rng.between(10, 90, 5)
        not_a_and_b = 100 * a_and_b // percent - a_and_b
        rng.require(not_a_and_b <= (PER_MILLE_SCALE - p_a) * SETTINGS[setting][2][1])
    elif "independent" not in given_names and "p_b_given_not_a" not in given_names:
        not_a_and_b += -(a_and_b + not_a_and_b) % (
            10 * unit if setting else unit
        )  # Makes P(B) round.
    cells = (
        a_and_b,
        p_a * PER_MILLE_SCALE - a_and_b,
        not_a_and_b,
        (PER_MILLE_SCALE - p_a) * PER_MILLE_SCALE - not_a_and_b,
    )
    rng.require(min(cells[1:]) > 0 and cells[1] != cells[2] and a_and_b % unit == 0)
    fields: dict[str, Any] = dict.fromkeys(given_names, True)
    for name in PROBABILITIES.keys() & given_names:
        numerator, denominator = PROBABILITIES[name].sum_cells(cells)
        rng.require(numerator * PER_MILLE_SCALE**2 % (denominator * unit) == 0)
        fields[name] = Rational(numerator, denominator)
    return EventGivens(**fields)


def sample_independence_test(rng: RandomSource, setting: str) -> EventGivens:
    """Return events that are independent with probability 1/2.

    Otherwise P(A and B) is within 0.03 of its independent value, so the student has to calculate.
    """
    givens = sample_events(["independent", "p_a", "p_a_and_b", "p_a_or_b"], rng, setting)
    offset = Rational(rng.pick([-3, -2, -1, 1, 2, 3]), 100)
    shift = offset if rng.chance(0.5) else 0
    stated = givens.stated_probabilities
    p_a, a_and_b, a_or_b = stated["p_a"], stated["p_a_and_b"] + shift, stated["p_a_or_b"] - shift
    rng.require(0 < a_and_b < p_a < a_or_b < 1)
    return EventGivens(p_a=p_a, p_a_and_b=a_and_b, p_a_or_b=a_or_b)


def sample_counts(rng: RandomSource, setting: str) -> EventGivens:
    """Return a table of counts above 1, whose row and column totals are multiples of 5."""
    total_count = rng.pick([80, 100, 120, 150, 200, 250])
    p_a, p_b_given_a, p_b_given_not_a = (rng.between(*span) for span in SETTINGS[setting])
    a_count = 5 * (total_count * p_a // (5 * PER_MILLE_SCALE))
    a_and_b = a_count * p_b_given_a // PER_MILLE_SCALE
    not_a_and_b = (total_count - a_count) * p_b_given_not_a // PER_MILLE_SCALE
    not_a_and_b += -(a_and_b + not_a_and_b) % 5
    counts = [[a_and_b, a_count - a_and_b], [not_a_and_b, total_count - a_count - not_a_and_b]]
    rng.require(min(map(min, counts)) > 1)
    return EventGivens(counts=counts)
