"""Selects distractors from a pool so that no visible feature singles out the right option.

A *signature* is the rank of an option within its set under every feature: magnitude, length,
roundness, and similarity to the others. The signature of a random member of a random set carries
no information. So one is drawn first, and the set in which the answer comes closest to having it
is offered.
"""

import math
from bisect import bisect
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

from stepkey.answers.base import OptionFeatures
from stepkey.problem.random_source import RandomSource

MAX_TRIALS = 40
MIN_DISTANT_RATIO = 2
MAX_REFERENCE_TRIALS = 6
MISTAKE_WEIGHT = 8  # How much likelier a mistaken value is to be tried than a filler.

type Signature = list[float]


class Candidate(NamedTuple):
    features: OptionFeatures
    is_mistake: bool = False
    is_required: bool = False  # Read only for words.
    answer_index: int = 0  # The answer that this value imitates.


class OptionLayout(NamedTuple):
    """Where the answers should lie among numeric options.

    It is drawn before the problem and kept across redraws, so that it is independent of both.
    """

    ranks: Sequence[int]  # A permutation. The answers take the first ranks.
    has_wider_lower_gap: bool  # With four options, this decides which one is nearest their mean.

    @classmethod
    def draw(cls, rng: RandomSource, option_count: int) -> Self:
        return cls(rng.shuffled(range(option_count)), rng.chance(0.5))

    def get_ranks(self, answer_count: int, option_count: int) -> list[int]:
        """Return the ranks of `answer_count` answers among `option_count` options, ascending."""
        return sorted([rank for rank in self.ranks if rank < option_count][:answer_count])

    def has_gaps(self, numbers: Sequence[float]) -> bool:
        """Return whether the two outer gaps of `numbers` compare as required, or are equal."""
        if len(numbers) < 4:
            return True
        first, second, *_, second_last, last = sorted(numbers)
        lower_gap, upper_gap = second - first, last - second_last
        return math.isclose(lower_gap, upper_gap) or (
            (lower_gap > upper_gap) == self.has_wider_lower_gap
        )


class Selection(NamedTuple):
    indexes: list[int]  # Into the pool.
    layout_error: float  # 0 if the options have the requested layout.


RANK_ERROR, GAP_ERROR = 1.0, 0.4


def select_distractors(
    answers: Sequence[OptionFeatures],
    pool: Sequence[Candidate],
    count: int,
    rng: RandomSource,
    layout: OptionLayout,
) -> Selection:
    """Return `count` members of `pool` to offer beside `answers`, or all if there are no more.

    Numeric options get `layout`, as far as the pool allows.
    """
    groups, option_count = _group_by_interval(answers, pool), len(answers) + count
    is_numeric = len(groups) > 1

    def get_sizes(ranks: Sequence[int]) -> list[int]:
        """Return how many distractors lie in each interval if the answers have `ranks`."""
        edges = pairwise([-1, *ranks, option_count])
        return [right - left - 1 for left, right in edges] if is_numeric else [count]

    def draw_indexes(sizes: Sequence[int]) -> list[int]:
        return [
            index
            for group, size in zip(groups, _fit_sizes(sizes, groups), strict=True)
            for index in _sample_weighted(group, size, pool, rng)
        ]

    def list_options(indexes: Sequence[int]) -> list[OptionFeatures]:
        return [*answers, *(pool[index].features for index in indexes)]

    def has_gaps(options: Sequence[OptionFeatures]) -> bool:
        numbers = [option.magnitude or 0 for option in options]
        # Compared answers, such as two scores, decide other parts by their ratio.
        if len(answers) > 1 and min(numbers) > 0:
            numbers = list(map(math.log, numbers))
        return not is_numeric or layout.has_gaps(numbers)

    def is_unbalanced(indexes: Sequence[int]) -> bool:
        """Return whether one answer has all the imitations, which would single out the other."""
        imitated = {pool[index].answer_index for index in indexes}
        return len(imitated) < min(len(answers), count)

    ranks = layout.get_ranks(len(answers), option_count)
    if is_numeric and len(answers) == count == 2 and _are_distant(*answers):
        # With both distractors beyond one answer, the other would be the only isolated option.
        first, *others = layout.ranks
        ranks = sorted([first, next(rank for rank in others if rank // 2 != first // 2)])
    sizes = get_sizes(ranks)
    rank_error = RANK_ERROR * (is_numeric and _fit_sizes(sizes, groups) != sizes)
    if len(pool) <= count:
        return Selection(list(range(len(pool))), rank_error)
    for _ in range(MAX_REFERENCE_TRIALS):
        random_ranks = sorted(rng.sample(range(option_count), len(answers)))
        reference = list_options(indexes := draw_indexes(get_sizes(random_ranks)))
        if has_gaps(reference) and not is_unbalanced(indexes):
            break
    if is_numeric:
        reference.sort(key=lambda option: option.magnitude or 0)
    target = _compute_signature(reference, ranks)
    best_indexes, best_cost = [], (True, True, math.inf, 0)
    for _ in range(MAX_TRIALS):
        options = list_options(indexes := draw_indexes(sizes))
        if (lacks_gaps := not has_gaps(options)) and not best_cost[0]:
            continue
        signature = _compute_signature(options, range(len(answers)))
        distance = sum(abs(left - right) for left, right in zip(signature, target, strict=True))
        mistake_count = sum(pool[index].is_mistake for index in indexes)
        cost = lacks_gaps, is_unbalanced(indexes), distance, -mistake_count
        if cost < best_cost:
            best_indexes, best_cost = indexes, cost
        if not any(cost[:3]):
            break
    return Selection(best_indexes, rank_error + GAP_ERROR * best_cost[0])


def _are_distant(left: OptionFeatures, right: OptionFeatures) -> bool:
    """Return whether two numbers differ in length, or by MIN_DISTANT_RATIO."""
    smaller, larger = sorted(abs(option.magnitude or 0) for option in (left, right))
    return len(left.text) != len(right.text) or larger > MIN_DISTANT_RATIO * smaller


def _group_by_interval(
    answers: Sequence[OptionFeatures], pool: Sequence[Candidate]
) -> list[list[int]]:
    """Return the pool's indexes below, between and above numeric answers, or else as one group."""
    edges = sorted(answer.magnitude for answer in answers if answer.magnitude is not None)
    if len(edges) < len(answers):
        return [list(range(len(pool)))]
    groups: list[list[int]] = [[] for _ in range(len(edges) + 1)]
    for index, candidate in enumerate(pool):
        groups[bisect(edges, candidate.features.magnitude or 0)].append(index)
    return groups


def _fit_sizes(sizes: Sequence[int], groups: Sequence[Sequence[int]]) -> list[int]:
    """Return `sizes` with the excess over each group's length moved to the nearest other groups."""
    fitted = [min(size, len(group)) for size, group in zip(sizes, groups, strict=True)]
    for position, (size, group) in enumerate(zip(sizes, groups, strict=True)):
        excess = max(size - len(group), 0)
        for _, other in sorted((abs(other - position), other) for other in range(len(groups))):
            moved_count = min(excess, len(groups[other]) - fitted[other])
            fitted[other] += moved_count
            excess -= moved_count
    return fitted


def _sample_weighted(
    indexes: Sequence[int], count: int, pool: Sequence[Candidate], rng: RandomSource
) -> list[int]:
    tickets = [i for i in indexes for _ in range(MISTAKE_WEIGHT if pool[i].is_mistake else 1)]
    chosen: list[int] = []
    while len(chosen) < count:
        if (index := rng.pick(tickets)) not in chosen:
            chosen.append(index)
    return chosen


def _compute_signature(options: Sequence[OptionFeatures], members: Sequence[int]) -> Signature:
    """Return, for each feature, how far `members` are its minimum, its maximum and in between."""
    signature: Signature = []
    for scores in _score_options(options, len(members) > 1):
        lowest, highest = min(scores), max(scores)
        own_scores = [scores[member] for member in members]
        rank_sum = sum((other < own) - (other > own) for own in own_scores for other in scores)
        signature += (
            own_scores.count(lowest) / scores.count(lowest),
            own_scores.count(highest) / scores.count(highest),
            rank_sum / 16,
        )
    return signature


def _score_options(options: Sequence[OptionFeatures], is_shared: bool) -> list[list[float]]:
    """Return each feature's score for each option. `is_shared`: several options are answers."""
    texts = [option.text for option in options]
    scores: list[list[float]] = [
        [len(text) for text in texts],
        [option.complexity for option in options],
        [sum([_compute_edit_distance(text, other) for other in texts]) for text in texts],
    ]
    magnitudes = [option.magnitude for option in options if option.magnitude is not None]
    if is_shared or len(magnitudes) < len(options):
        scores.append(
            [sum([_compute_similarity(text, other) for other in texts]) for text in texts]
        )
    if len(magnitudes) < len(options):
        return [*scores, [sorted(texts).index(text) for text in texts]]
    mean, scale = sum(magnitudes) / len(magnitudes), max(map(abs, magnitudes)) or 1
    gaps = [sorted([abs(value - other) for other in magnitudes])[1] for value in magnitudes]
    deviations = [abs(value - mean) for value in magnitudes]
    # Rounding makes equal distances tie, whatever their floating-point error.
    distances = ([round(value / scale, 9) for value in values] for values in (gaps, deviations))
    return [*scores, magnitudes, *distances]


@lru_cache(maxsize=4096)
def _compute_edit_distance(left: str, right: str) -> int:
    if left >= right:
        return 0 if left == right else _compute_edit_distance(right, left)
    row = list(range(len(right) + 1))
    for left_index, left_character in enumerate(left, 1):
        diagonal, row[0] = row[0], left_index
        for index, character in enumerate(right, 1):
            cost = min(row[index] + 1, row[index - 1] + 1, diagonal + (character != left_character))
            diagonal, row[index] = row[index], cost
    return row[-1]


@lru_cache(maxsize=4096)
def _compute_similarity(left: str, right: str) -> float:
    return SequenceMatcher(None, left, right).ratio()
