"""The distribution of a question's answers, and how to draw so that no option is a good guess."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from functools import cached_property

from sympy import Expr

from stepkey.expressions.values import UNDEFINED, is_constant
from stepkey.problem.item import ExamItem
from stepkey.problem.random_source import RandomSource

OPTION_COUNT = 4
MAX_SUPPORT_SIZE = 6  # A number with more values than this is not guessed from experience.
MIN_SUPPORT_COVERAGE = 0.85
MIN_SUPPORT_SAMPLES = 16
MIN_PATTERN_SHARE = 0.1  # Of the samples, for a pattern of answers to be worth drawing for.
FITTING_ITERATIONS = 10
BOUNDARY = "boundary"  # The category of an answer of 0, or of a proportion of 1.
RARE = "rare"  # The category of an answer outside its part's support.

# For each part: an index among fixed options or in its support, UNDEFINED, BOUNDARY, RARE or None.
type AnswerPattern = tuple[Hashable, ...]


class AnswerDistribution:
    """Describes the answers of `samples`, which are draws of one question."""

    def __init__(self, samples: Sequence[ExamItem]) -> None:
        self.samples = [sample for sample in samples if len(sample.parts) == len(samples[0].parts)]

    @cached_property
    def supports(self) -> dict[int, list[Expr]]:
        """By part position, all usual values of each number that has only a few."""
        if len(self.samples) < MIN_SUPPORT_SAMPLES:
            return {}
        supports, first_sample = {}, self.samples[0]
        for position, part in enumerate(first_sample.parts):
            answers = (sample.parts[position].answer for sample in self.samples)
            counts = Counter(answer for answer in answers if is_constant(answer))
            values = [value for value, count in counts.items() if count > 1]
            coverage = sum(counts[value] for value in values) / len(self.samples)
            is_narrow = 1 < len(values) <= MAX_SUPPORT_SIZE and coverage >= MIN_SUPPORT_COVERAGE
            if is_narrow and not first_sample.trace.steps[part.name].allowed_values:
                supports[position] = values
        return supports

    @property
    def has_categories(self) -> bool:
        """Whether draws must be selected by their answers."""
        return len(set(map(self._get_pattern, self.samples))) > 1

    def draw_pattern(self, rng: RandomSource) -> AnswerPattern:
        """Return the pattern that the next draw should have."""
        threshold = rng.between(1, 10**9) / 10**9 * sum(self._pattern_weights.values())
        for pattern, weight in self._pattern_weights.items():
            if (threshold := threshold - weight) <= 0:
                return pattern
        return next(iter(self._pattern_weights))

    def count_mismatches(self, item: ExamItem, pattern: AnswerPattern) -> int:
        """Return the number of parts of `item` whose answer is not of the category in `pattern`."""
        return sum(
            own != target for own, target in zip(self._get_pattern(item), pattern, strict=True)
        )

    @cached_property
    def _pattern_weights(self) -> dict[AnswerPattern, float]:
        """Weights under which each part's categories are equally likely.

        UNDEFINED is right once in OPTION_COUNT times. Boundary values, which are always the
        smallest or the largest option, and rare values are avoided where enough draws remain.
        """
        counts = Counter(map(self._get_pattern, self.samples))
        costs = {pattern: pattern.count(BOUNDARY) + pattern.count(RARE) for pattern in counts}
        for max_cost in sorted(set(costs.values())):
            weights = {
                pattern: float(counts[pattern]) for pattern in counts if costs[pattern] <= max_cost
            }
            is_common = sum(weights.values()) >= MIN_PATTERN_SHARE * len(self.samples)
            if is_common and self._list_decisions(weights) == self._list_decisions(counts):
                break
        # Iterative proportional fitting.
        for position in [*range(len(self.samples[0].parts))] * FITTING_ITERATIONS:
            totals = dict.fromkeys((pattern[position] for pattern in weights), 0.0)
            for pattern, weight in weights.items():
                totals[pattern[position]] += weight
            for pattern in weights:
                share = 1 if pattern[position] is UNDEFINED else OPTION_COUNT - 1
                weights[pattern] *= share / totals[pattern[position]]
        return weights

    def _list_decisions(self, patterns: Collection[AnswerPattern]) -> list[set[Hashable]]:
        """Return the categories that `patterns` hold for each part with fixed options."""
        sample = self.samples[0]
        return [
            {pattern[position] for pattern in patterns}
            for position, part in enumerate(sample.parts)
            if sample.trace.steps[part.name].allowed_values
        ]

    def _get_pattern(self, item: ExamItem) -> AnswerPattern:
        return tuple(self._categorize_answer(item, position) for position in range(len(item.parts)))

    def _categorize_answer(self, item: ExamItem, position: int) -> Hashable:
        part = item.parts[position]
        answer, fixed_options = part.answer, item.trace.steps[part.name].allowed_values
        if answer is UNDEFINED:
            return UNDEFINED
        if fixed_options:
            is_drawn = len(fixed_options) <= OPTION_COUNT and not part.options
            return fixed_options.index(answer) if is_drawn and answer in fixed_options else None
        if support := self.supports.get(position):
            return support.index(answer) if answer in support else RARE
        is_whole_share = answer == 1 and not part.has_exact_options
        return BOUNDARY if is_constant(answer) and (answer == 0 or is_whole_share) else None
