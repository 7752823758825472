"""Selects the distractors of a word so that no visible feature singles out the right option.

A word cannot take every rank: few wrong stems of "ruled" are longer than "rule". So candidate sets
of options are mixed until, on average, each guessing strategy is as near to chance as it can be.
One set of that mixture is offered.
"""

from collections.abc import Sequence

from stepkey.exams.option_selection import Candidate, _compute_edit_distance, _compute_similarity
from stepkey.problem.random_source import RandomSource

TRIAL_COUNT = 64
MIXTURE_SIZE = 16
EXCESS_WEIGHT = 20  # Of a hit rate above chance, relative to one below it.
MISTAKE_BONUS = 0.02  # Per mistaken value in a set. It decides between sets that are equally fair.


def select_word_distractors(
    answers: Sequence[str], pool: Sequence[Candidate], count: int, rng: RandomSource
) -> list[int]:
    """Return the indexes of `count` members of `pool` to offer beside `answers`, or of all."""
    if len(pool) <= count:
        return list(range(len(pool)))
    trials = list(dict.fromkeys(_sample_indexes(pool, count, rng) for _ in range(TRIAL_COUNT)))
    advantages = {
        trial: _compute_advantages(answers, [pool[index].features.text for index in trial])
        for trial in trials
    }
    totals = [0.0] * len(advantages[trials[0]])

    def compute_cost(trial: tuple[int, ...]) -> float:
        sums = (total + own for total, own in zip(totals, advantages[trial], strict=True))
        error = sum([value * value * (EXCESS_WEIGHT if value > 0 else 1) for value in sums])
        return error - MISTAKE_BONUS * sum([pool[index].is_mistake for index in trial])

    # The mixture is built greedily, so only the sets up to the offered one are needed.
    for _ in range(rng.between(1, MIXTURE_SIZE)):
        best = min(trials, key=compute_cost)
        totals = [total + own for total, own in zip(totals, advantages[best], strict=True)]
    return list(best)


def _sample_indexes(pool: Sequence[Candidate], count: int, rng: RandomSource) -> tuple[int, ...]:
    """Return `count` indexes: required candidates, then some mistaken values, then any others."""
    priorities = [
        2 if candidate.is_required else int(candidate.is_mistake and rng.chance(0.3))
        for candidate in pool
    ]
    indexes = sorted(rng.shuffled(range(len(pool))), key=lambda index: -priorities[index])
    return tuple(sorted(indexes[:count]))


def _compute_advantages(answers: Sequence[str], distractors: Sequence[str]) -> list[float]:
    """Return, per answer and feature, the hit rates of its minimum and maximum, minus chance."""
    texts = [*answers, *distractors]
    features: list[list[float]] = [
        [len(text) for text in texts],
        [sum([_compute_edit_distance(text, other) for other in texts]) for text in texts],
        [round(sum([_compute_similarity(text, other) for other in texts]), 9) for text in texts],
        [sum([text in other for other in texts]) for text in texts],
    ]
    return [
        (scores[index] == extreme) / scores.count(extreme) - 1 / len(texts)
        for scores in features
        for extreme in (min(scores), max(scores))
        for index in range(len(answers))
    ]
