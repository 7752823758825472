"""Measures the size of the arithmetic in an item, so that all papers get a similar one."""

import math
from collections.abc import Sequence
from statistics import median

from stepkey.expressions.values import is_constant
from stepkey.problem.item import ExamItem

MAX_SIZE_RATIO = 6  # Between the numbers in a draw's answer and those in the median draw's.


def measure_arithmetic_sizes(item: ExamItem) -> dict[str, float]:
    """Return, by step id, log10 of the largest numerator or denominator among the answers."""
    sizes: dict[str, float] = {}
    for part in item.parts:
        step, answer = item.trace.steps[part.name], part.answer
        if is_constant(answer) and answer.is_Rational and not step.allowed_values:
            size = math.log10(max(abs(answer.p), answer.q))
            sizes[step.symbol] = max(size, sizes.get(step.symbol, 0))
    return sizes


def find_median_sizes(samples: Sequence[ExamItem]) -> dict[str, float]:
    """Return the median of `measure_arithmetic_sizes` over `samples`."""
    all_sizes = list(map(measure_arithmetic_sizes, samples))
    step_ids = {step_id for sizes in all_sizes for step_id in sizes}
    return {
        step_id: median(sizes[step_id] for sizes in all_sizes if step_id in sizes)
        for step_id in step_ids
    }


def measure_size_excess(item: ExamItem, median_sizes: dict[str, float]) -> float:
    """Return by how many powers of ten `item` lies outside MAX_SIZE_RATIO of the medians."""
    sizes = measure_arithmetic_sizes(item).items()
    deviations = (abs(size - median_sizes.get(step_id, size)) for step_id, size in sizes)
    return max(max(deviations, default=0) - math.log10(MAX_SIZE_RATIO), 0)
