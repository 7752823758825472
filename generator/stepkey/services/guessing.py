"""Guessing strategies that see only the printed options, and a test of whether one beats chance."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from statistics import fmean, pstdev
from typing import NamedTuple

from stepkey.answers.nearby_numbers import MAX_RECOGNIZED_DENOMINATOR, to_float
from stepkey.expressions.values import UNDEFINED, is_constant
from stepkey.problem.item import ExamItem, Part
from stepkey.rendering.text.markup import PLAIN
from stepkey.rendering.views.formatters import get_formatters
from stepkey.wording import DEFAULT_LANGUAGE

MIN_Z_SCORE = 4.0  # Hundreds of comparisons are made on each kind.
MIN_ADVANTAGE = 0.05
MIN_STANDARD_DEVIATION = 0.25
_NUMBER = re.compile(r"−?\d+(?:[./]\d+)?")


class Option(NamedTuple):
    text: str
    number: float | None
    is_special: bool  # Undefined, 0 or 1.


class Choice(NamedTuple):
    """One part's options, with those of the item's other parts by part name."""

    options: Sequence[Option]
    other_parts: dict[str, Sequence[Option]]
    keys: Sequence[str]  # Each option as it would stand in a part's name, as in score.spam.


class Leak(NamedTuple):
    """A strategy that picks the right option of the parts `step_id` more often than chance."""

    step_id: str
    strategy: str
    hit_rate: float
    chance_rate: float


# Scores each option. The guess is one of those with the highest score. None means no guess.
type Strategy = Callable[[Choice], Sequence[float] | None]


def _score_numbers(score: Callable[[float, list[float]], float]) -> Strategy:
    def score_options(choice: Choice) -> Sequence[float] | None:
        numbers = [option.number for option in choice.options if option.number is not None]
        if len(numbers) < len(choice.options):
            return None
        scale = max(map(abs, numbers)) or 1
        scaled = [number / scale for number in numbers]
        return [round(score(number, scaled), 12) for number in scaled]

    return score_options


def _score_texts(score: Callable[[str, list[str]], float]) -> Strategy:
    def score_options(choice: Choice) -> Sequence[float]:
        texts = [option.text for option in choice.options]
        return [score(text, texts) for text in texts]

    return score_options


def _score_position(position: int) -> Strategy:
    return lambda choice: [index == position for index in range(len(choice.options))]


def _score_simple_fractions(choice: Choice) -> Sequence[float]:
    def is_simple(number: float | None) -> bool:
        if number is None or not math.isfinite(number):
            return False
        return abs(Fraction(number).limit_denominator(MAX_RECOGNIZED_DENOMINATOR) - number) < 5e-4

    return [is_simple(option.number) for option in choice.options]


def _score_shared_numbers(choice: Choice) -> Sequence[float]:
    """Count how often each option's numbers stand in the options of other parts."""
    texts = [option.text for options in choice.other_parts.values() for option in options]
    others = [number for text in texts for number in set(_NUMBER.findall(text))]
    own_numbers = (_NUMBER.findall(option.text) or [""] for option in choice.options)
    return [fmean(map(others.count, numbers)) for numbers in own_numbers]


def _score_complements(choice: Choice) -> Sequence[float]:
    """Count the options of other parts that add up to 1 with each option."""
    others = [o.number for options in choice.other_parts.values() for o in options if o.number]
    return [
        sum(abs((o.number or 0) + other - 1) < 1e-9 for other in others) for o in choice.options
    ]


def _score_named_parts(choice: Choice) -> Sequence[float] | None:
    """Score a class by the mean option of the last part about it, such as its posterior."""
    means: dict[str, float] = {}
    for name, options in choice.other_parts.items():
        for key in choice.keys:
            if name.endswith(f".{key}"):
                means[key] = fmean(option.number or 0 for option in options)
    default = 1 - fmean(means.values()) if means else None
    return None if default is None else [round(means.get(key, default), 12) for key in choice.keys]


def _negate_strategy(strategy: Strategy) -> Strategy:
    return lambda choice: (scores := strategy(choice)) and [-score for score in scores]


def _sum_similarities(text: str, texts: list[str]) -> float:
    return round(sum(SequenceMatcher(None, text, other).ratio() for other in texts), 9)


_OPPOSITE_STRATEGIES: dict[tuple[str, str], Strategy] = {
    ("largest", "smallest"): _score_numbers(lambda number, _: number),
    ("outlier", "nearest-mean"): _score_numbers(lambda number, all_: abs(number - fmean(all_))),
    ("isolated", "closest-pair"): _score_numbers(
        lambda number, all_: sorted(abs(number - other) for other in all_)[1]
    ),
    ("longest", "shortest"): _score_texts(lambda text, _: len(text)),
    ("most-digits", "roundest"): _score_texts(
        lambda text, _: len(re.sub(r"\D", "", text).strip("0"))
    ),
    ("most-similar", "least-similar"): _score_texts(_sum_similarities),
    ("most-contained", "least-contained"): _score_texts(
        lambda text, texts: sum(text in other for other in texts)
    ),
    ("simple-fraction", "no-simple-fraction"): _score_simple_fractions,
    ("special-value", "no-special-value"): lambda choice: [o.is_special for o in choice.options],
    ("in-other-parts", "not-in-other-parts"): _score_shared_numbers,
    ("high-in-other-parts", "low-in-other-parts"): _score_named_parts,
}
STRATEGIES: dict[str, Strategy] = {
    **{f"letter-{letter}": _score_position(index) for index, letter in enumerate("abcd")},
    "second-smallest": _score_numbers(lambda number, all_: number == sorted(all_)[1]),
    "second-largest": _score_numbers(lambda number, all_: number == sorted(all_)[-2]),
    "complement": _score_complements,
    **{name: strategy for (name, _), strategy in _OPPOSITE_STRATEGIES.items()},
    **{name: _negate_strategy(strategy) for (_, name), strategy in _OPPOSITE_STRATEGIES.items()},
}


def _list_choices(item: ExamItem) -> Iterable[tuple[Part, Choice]]:
    view = get_formatters(DEFAULT_LANGUAGE, PLAIN).create_view(item)
    options = {
        name: [
            Option(
                view.format_option(name, value),
                to_float(value) if is_constant(value) else None,
                value is UNDEFINED or (is_constant(value) and value in (0, 1)),
            )
            for value in values
        ]
        for name, values in item.options.items()
    }
    for part in item.parts:
        if len(part.correct_letters) == 1:
            other_parts = {name: each for name, each in options.items() if name != part.name}
            keys = [
                value if isinstance(value, str) else view.format_option(part.name, value)
                for value in part.options
            ]
            yield part, Choice(options[part.name], dict(other_parts), keys)


def find_leaks(items: Iterable[ExamItem], min_z_score: float = MIN_Z_SCORE) -> list[Leak]:
    """Return the strategies that beat chance on `items` by `min_z_score` standard errors."""
    outcomes: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for item in {item.problem.fingerprint: item for item in items}.values():
        # The parts of an item are not independent, so each item counts once for each step id.
        item_outcomes: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
        for part, choice in _list_choices(item):
            correct_index, chance = ord(part.correct_letters) - ord("A"), 1 / len(part.options)
            for name, strategy in STRATEGIES.items():
                scores = list(strategy(choice) or [0] * len(part.options))
                hit = (scores[correct_index] == max(scores)) / scores.count(max(scores))
                item_outcomes[part.name.partition(".")[0], name].append((hit, chance))
        for key, pairs in item_outcomes.items():
            outcomes[key].append((fmean(hit for hit, _ in pairs), fmean(rate for _, rate in pairs)))
    leaks = []
    for (step_id, name), pairs in outcomes.items():
        advantages = [hit - chance for hit, chance in pairs]
        deviation = max(pstdev(advantages), MIN_STANDARD_DEVIATION)
        if fmean(advantages) > max(MIN_ADVANTAGE, min_z_score * deviation / math.sqrt(len(pairs))):
            leaks.append(Leak(step_id, name, *map(fmean, zip(*pairs, strict=True))))
    return sorted(leaks, key=lambda leak: leak.chance_rate - leak.hit_rate)
