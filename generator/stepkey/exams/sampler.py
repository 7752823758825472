"""Draws the items of one question: new ones, of equal difficulty, that reveal known mistakes."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice

from stepkey.errors import InputError
from stepkey.exams.answer_distribution import AnswerDistribution, AnswerPattern
from stepkey.exams.arithmetic_size import find_median_sizes, measure_size_excess
from stepkey.exams.distractors import OptionBuilder, draw_layouts
from stepkey.exams.planner import QuestionPlan
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import Ties
from stepkey.grading.mistakes import (
    NO_MISTAKE,
    MistakePair,
    find_indistinguishable_mistakes,
    get_detectable_mistakes,
    get_written_answers,
)
from stepkey.problem.item import ExamItem, is_small
from stepkey.problem.problem import Problem
from stepkey.problem.random_source import RandomSource

MAX_DRAWS = 1_000  # If so many draws give nothing usable, the variants are exhausted.
MAX_FLAWED_DRAWS = 80
MAX_DEFERRED_DRAWS = 60
DEFERRAL_PERIOD = MAX_DRAWS // 8  # After this many draws, the best deferred one is taken.
MIN_REPEATS_TO_WIDEN = 10  # With so many repeats and no usual size, those variants are used up.
SIZE_TOLERANCE_STEP = 0.2  # In powers of ten.
MAX_OPTION_ATTEMPTS = 5
PROBE_COUNT = 8  # Draws from which the question's rounding rule and usual size are taken.
CHOICE_SAMPLE_COUNT, MAX_CHOICE_SAMPLES = 32, 160
ROUNDING_PENALTY, PATTERN_PENALTY = 100, 10  # Both outweigh any excess in size.


class ProblemSampler:
    """Draws items for `plan`.

    `use_counts` counts each problem by fingerprint, and is shared by all questions of an exam.
    Problems in `excluded` are never used, even when the variants are exhausted.
    """

    def __init__(
        self, plan: QuestionPlan, use_counts: Counter[str], excluded: Collection[str] = ()
    ) -> None:
        self.plan, self.use_counts, self.excluded = plan, use_counts, excluded
        self.variants: dict[str, Problem] = {}
        self.is_exhausted = False
        self._size_tolerance = 0.0
        self._rejected: set[str] = set()
        self._recorded_precisions = Counter[Precision]()
        self._sample_cache: list[ExamItem] = []
        self._sample_stream = plan.iterate_samples()
        self._separable_pairs: dict[MistakePair, bool] = {}

    def sample_item(self, paper_id: str, neighbors: Sequence[ExamItem] = ()) -> ExamItem:
        """Return the item for one paper. `neighbors` are the items that are already on it."""
        question = self.plan.question
        rng = RandomSource(f"{self.plan.seed}{self.plan.salt}/{paper_id}/options")
        if not self.plan.form:
            item = question.build_own_item(
                question.ask or find_usual_parts(question.build_own_item())
            )
            if question.style == "choice" and not item.options:
                item = OptionBuilder(item, rng).add_options()
        else:
            if question.style == "choice" or self.probes[0].options:
                item = self._sample_choice_item(paper_id, neighbors, rng)
            else:
                item = next(self._iterate_items(paper_id, neighbors, None))
            self._count_use(item.problem)
        get_detectable_mistakes(item)
        item.solver.clear_replays()
        return item

    def add_recorded_item(self, item: ExamItem) -> None:
        """Register an item that is already on a paper. Later items keep its rounding rule."""
        self._count_use(item.problem)
        self._recorded_precisions[item.precision] += 1

    def find_flaws(self, item: ExamItem) -> Iterator[MistakePair]:
        """Yield the pairs of mistakes that the question can tell apart, but `item` cannot."""
        mistakes = (
            m for m in item.solver.mistakes if self._separable_pairs.get((NO_MISTAKE, m), True)
        )
        return filter(self._is_separable, find_indistinguishable_mistakes(item, list(mistakes)))

    @cached_property
    def precision(self) -> Precision:
        """The question's one rounding rule."""
        if self._recorded_precisions:
            return self._recorded_precisions.most_common(1)[0][0]
        return max(sample.precision for sample in self._get_samples(PROBE_COUNT))

    @cached_property
    def probes(self) -> list[ExamItem]:
        """Draws that are on no paper, with the question's rounding rule."""
        return [
            sample if sample.precision == self.precision else self._build_item(sample.problem)
            for sample in self._get_samples(PROBE_COUNT)
        ]

    @cached_property
    def _median_sizes(self) -> dict[str, float]:
        return find_median_sizes(self.probes)

    @cached_property
    def _distribution(self) -> AnswerDistribution:
        """The answers of draws that could be on a paper, or else of any draws."""
        samples = self._get_samples(CHOICE_SAMPLE_COUNT)
        if AnswerDistribution(samples).has_categories:
            candidates = (
                self._try_build_item(s.problem) for s in self._iterate_samples(MAX_CHOICE_SAMPLES)
            )
            usable = (
                item
                for item in candidates
                if item and not self._compute_penalty(item, None) and not any(self.find_flaws(item))
            )
            usable_samples = list(islice(usable, CHOICE_SAMPLE_COUNT))
            samples = usable_samples if len(usable_samples) >= PROBE_COUNT else samples
        return AnswerDistribution(samples)

    @cached_property
    def _tolerated_error(self) -> float:
        """The least layout error of the probes. Redrawing rarely gives less."""
        if self.plan.question.style != "choice":
            return 0
        rng, errors = RandomSource(f"{self.plan.seed}/tolerance"), []
        for probe in self.probes:
            builder = OptionBuilder(probe, rng, self._distribution)
            builder.add_options()
            errors.append(builder.layout_error)
            if not builder.layout_error:
                break
        return min(errors)

    def _iterate_samples(self, count: int) -> Iterator[ExamItem]:
        return (self._get_samples(index + 1)[index] for index in range(count))

    def _get_samples(self, count: int) -> list[ExamItem]:
        self._sample_cache += islice(self._sample_stream, max(count - len(self._sample_cache), 0))
        return self._sample_cache[:count]

    def _build_item(self, problem: Problem) -> ExamItem:
        return self.plan.build_item(problem, self.precision)

    def _count_use(self, problem: Problem) -> None:
        self.use_counts[problem.fingerprint] += 1
        self.variants[problem.fingerprint] = problem

    def _sample_choice_item(
        self, paper_id: str, neighbors: Sequence[ExamItem], rng: RandomSource
    ) -> ExamItem:
        """Decide where each answer should lie among its options, and then find a draw for that."""
        is_choice_style = self.plan.question.style == "choice"
        distribution = self._distribution if is_choice_style else AnswerDistribution(())
        pattern = distribution.draw_pattern(rng) if is_choice_style else None
        layouts = draw_layouts(self.probes[0], rng)
        attempts = []
        for item in islice(self._iterate_items(paper_id, neighbors, pattern), MAX_OPTION_ATTEMPTS):
            builder = OptionBuilder(item, rng, distribution, layouts)
            choice_item = builder.add_options(None if is_choice_style else item.options)
            attempts.append((builder.layout_error, choice_item))
            if not builder.layout_error or builder.layout_error <= self._tolerated_error:
                break
        return min(attempts, key=lambda attempt: attempt[0])[1]

    def _iterate_items(
        self, paper_id: str, neighbors: Sequence[ExamItem], pattern: AnswerPattern | None
    ) -> Iterator[ExamItem]:
        """Yield at least one item: unused ones in order of preference, or else a repeated one."""
        flawed_items: list[ExamItem] = []
        repeats: dict[str, Problem] = {}
        has_yielded = False
        for item in () if self.is_exhausted else self._iterate_unused(paper_id, pattern, repeats):
            if next(self.find_flaws(item), None) is None:
                has_yielded = True
                yield item
                continue
            self._rejected.add(item.problem.fingerprint)
            flawed_items.append(item)
            if len(flawed_items) == MAX_FLAWED_DRAWS:
                break
        if has_yielded:
            return
        # With very few digits asked for, every draw may hide a mistake.
        if len(flawed_items) == MAX_FLAWED_DRAWS or (
            flawed_items and not (repeats or self.variants)
        ):
            yield min(flawed_items, key=lambda item: len(list(self.find_flaws(item))))
            return
        self.is_exhausted = True
        self.variants |= repeats
        yield self._build_item(self._find_least_used(neighbors))

    def _iterate_unused(
        self, paper_id: str, pattern: AnswerPattern | None, repeats: dict[str, Problem]
    ) -> Iterator[ExamItem]:
        """Yield unused draws, with atypical ones deferred. Used ones are added to `repeats`."""
        deferred: list[tuple[float, ExamItem]] = []
        seen: set[str] = set()
        problems = islice(self.plan.iterate_problems(paper_id), MAX_DRAWS)
        for draw_count, problem in enumerate(problems, 1):
            fingerprint = problem.fingerprint
            is_new = fingerprint not in seen and fingerprint not in self._rejected
            seen.add(fingerprint)
            if not is_new or fingerprint in self.excluded:
                pass
            elif fingerprint in self.use_counts:
                repeats[fingerprint] = problem
            elif (item := self._try_build_item(problem)) is None:
                self._rejected.add(fingerprint)
            elif penalty := self._compute_penalty(item, pattern):
                deferred.append((penalty, item))
            else:
                yield item
            if deferred and (
                len(deferred) == MAX_DEFERRED_DRAWS or draw_count % DEFERRAL_PERIOD == 0
            ):
                deferred.sort(key=lambda pair: pair[0])
                if len(repeats) >= MIN_REPEATS_TO_WIDEN and deferred[0][0] < PATTERN_PENALTY:
                    self._size_tolerance += deferred[0][0] + SIZE_TOLERANCE_STEP
                yield from (item for _, item in deferred)
                deferred.clear()

    def _try_build_item(self, problem: Problem) -> ExamItem | None:
        """Return None if `problem` lacks a part, or ties where one winner is asked for."""
        try:
            item = self._build_item(problem)
        except InputError:
            return None
        steps = (item.trace.steps[name] for name in item.part_names)
        is_tied = any(
            step.allowed_values and isinstance(step.result, Ties) and not step.declared_type
            for step in steps
        )
        return None if is_tied or len(item.parts) != len(self.probes[0].parts) else item

    def _compute_penalty(self, item: ExamItem, pattern: AnswerPattern | None) -> float:
        """Return 0 if `item` suits the rounding rule, the target pattern and the usual size."""
        penalty = max(measure_size_excess(item, self._median_sizes) - self._size_tolerance, 0)
        if not self.precision.is_significant and any(is_small(part.answer) for part in item.parts):
            penalty += ROUNDING_PENALTY
        if pattern is not None:
            penalty += PATTERN_PENALTY * self._distribution.count_mismatches(item, pattern)
        return penalty

    def _find_least_used(self, neighbors: Sequence[ExamItem]) -> Problem:
        on_paper = {item.problem.fingerprint for item in neighbors}
        problems = self.variants or {
            probe.problem.fingerprint: probe.problem
            for probe in self.probes
            if probe.problem.fingerprint not in self.excluded
        }
        if not problems:
            raise InputError("only_example", kind=self.plan.question.kind.name)
        return problems[min(problems, key=lambda key: (key in on_paper, self.use_counts[key]))]

    def _is_separable(self, pair: MistakePair) -> bool:
        """Return whether any probe tells `pair` apart. Some mistakes change no asked part."""
        if pair not in self._separable_pairs:
            self._separable_pairs[pair] = any(
                get_written_answers(probe, pair[0]) != get_written_answers(probe, pair[1])
                for probe in self.probes
            )
        return self._separable_pairs[pair]


def find_usual_parts(item: ExamItem) -> tuple[str, ...]:
    """Return the parts to ask about the user's own givens: those of the first form that fits."""
    for form in item.kind.forms:
        try:
            patterns = form.list_part_patterns(item.givens)
            return tuple(name for pattern in patterns for name in item.solver.find_parts(pattern))
        except InputError:
            continue
    return item.part_names
