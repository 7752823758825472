"""Generates numeric distractors that are feasible and have the same form as the answer.

Filler values surround the answer and the mistaken values alike, so that their density does not
identify the answer. All values have the answer's form, so that their roundness does not either.
"""

import math
from collections.abc import Sequence

from sympy import Expr, Integer, Rational

from stepkey.answers.base import Bounds, DistractorContext, RandomNumbers
from stepkey.expressions.rounding import (
    Precision,
    get_exact_decimal_places,
    get_magnitude,
    round_half_up,
    scale_to_integer,
)
from stepkey.expressions.values import Value, approximate_rational, is_constant

FILLERS_PER_SIDE, MIN_FILLERS_PER_SIDE = 7, 3
MAX_RECOGNIZED_DENOMINATOR = 12  # The decimal of a fraction with a larger one looks arbitrary.
MAX_ATTEMPTS_PER_SIDE = 60
MAX_MAGNITUDE_RATIO = 12  # Between a mistaken value and the answer, unless other draws span more.
MAX_SAMPLE_RATIO = 4  # Between the answer and an answer of another draw that serves as a filler.
MAX_PROPORTION = 0.99  # The complement of a larger distractor would show fewer digits.
MIN_RELATIVE_GAP = 0.015  # A closer value could be the answer after early rounding.
MAX_LOG_OFFSET = 0.9
MAX_COPIED_DENOMINATOR = 400
MAX_FLOAT_BITS = 900
_ROUND_DENOMINATORS = (2, 4, 5, 8, 10, 20, 25, 40, 50, 100, 200, 250, 400)


def to_float(value: Expr) -> float:
    """Return the nearest float, or an infinity if `value` is too large for one."""
    ratio = approximate_rational(value)
    if ratio.p.bit_length() - ratio.q.bit_length() > MAX_FLOAT_BITS:
        return math.inf if ratio.p > 0 else -math.inf
    return float(ratio.p / ratio.q)


def infer_bounds(values: Sequence[Value], declared: Bounds | None, is_exact: bool) -> Bounds:
    """Return the `declared` bounds, narrowed to the sign and range that all `values` share."""
    numbers = [to_float(value) for value in values if is_constant(value)]
    lower, upper = declared or Bounds()
    if all(number >= 0 for number in numbers):
        lower = max(lower, 0)
    elif all(number <= 0 for number in numbers):
        upper = min(upper, 0)
    if not is_exact and all(abs(number) <= 1 for number in numbers):
        lower, upper = max(lower, -1), min(upper, 1)
    return Bounds(lower, upper)


def generate_nearby_numbers(
    answer: Expr, context: DistractorContext, is_integer: bool, is_printed_exactly: bool
) -> list[Value]:
    """Return the feasible mistaken values, and then fillers on both sides of `answer`."""
    center = to_float(answer)
    if not math.isfinite(center) or (center == 0 and not answer.is_zero):
        return [answer * Rational(tenths, 10) for tenths in (4, 6, 7, 8, 12, 13, 15, 18)]
    bounds = infer_bounds([answer, *context.sample_values], context.bounds, is_printed_exactly)
    has_fixed_decimal_places = not (is_printed_exactly or context.precision.is_significant)
    if has_fixed_decimal_places and center < MAX_PROPORTION < bounds.upper <= 1:
        bounds = Bounds(bounds.lower, MAX_PROPORTION)
    magnitudes = [abs(to_float(v)) for v in (answer, *context.sample_values) if is_constant(v)]
    smallest = min(*magnitudes, abs(center) / MAX_MAGNITUDE_RATIO)
    largest = max(*magnitudes, abs(center) * MAX_MAGNITUDE_RATIO)
    room = min(abs(center), center - bounds.lower, bounds.upper - center)

    def is_feasible(value: Expr) -> bool:
        number = to_float(value)
        if is_integer:
            return bool(value.is_Integer) and bounds.lower <= number <= bounds.upper and number != 0
        is_distinct = is_printed_exactly or abs(number - center) > MIN_RELATIVE_GAP * room
        printed = number if is_printed_exactly else to_float(context.precision.round_value(value))
        return is_distinct and bounds.lower < printed < bounds.upper

    def has_answer_form(value: Expr) -> bool:
        return measure_complexity(value, context.precision, is_printed_exactly) == complexity

    complexity = measure_complexity(answer, context.precision, is_printed_exactly)
    mistaken_values = [
        value
        for value in context.mistaken_values
        if is_constant(value)
        and smallest <= abs(to_float(value)) <= largest
        and is_feasible(value)
        and has_answer_form(value)
    ]
    anchors, fillers = [answer, *mistaken_values], list[Value]()
    for direction in (-1, 1):
        # Exact answers of other draws also share the answer's divisors, such as being a square.
        other_answers = [
            value
            for value in dict.fromkeys(context.sample_values)
            if is_printed_exactly and not is_integer and is_constant(value) and center
            if 1 / MAX_SAMPLE_RATIO < to_float(value) / center < MAX_SAMPLE_RATIO
            if direction * (to_float(value) - center) > 0
            if is_feasible(value) and has_answer_form(value)
        ]
        if len(other_answers) > MIN_FILLERS_PER_SIDE:
            fillers += other_answers[:FILLERS_PER_SIDE]
            continue
        alike, unlike = dict[Expr, None](), dict[Expr, None]()
        for attempt in range(MAX_ATTEMPTS_PER_SIDE):
            anchor = context.rng.pick(anchors) if attempt % 2 else answer
            spread = 1 + attempt / 20
            offset = context.rng.between(30, 1000) / 1000 * MAX_LOG_OFFSET * spread
            side = context.rng.pick((-1, 1)) if anchor is not answer else direction
            number = _shift_number(to_float(anchor), side * offset, bounds, is_printed_exactly)
            filler = _imitate_number(number, answer, context, is_printed_exactly, attempt)
            if direction * (to_float(filler) - center) > 0 and is_feasible(filler):
                (alike if has_answer_form(filler) else unlike)[filler] = None
            if len(alike) == FILLERS_PER_SIDE or (
                len(alike) >= MIN_FILLERS_PER_SIDE and attempt >= 20
            ):
                break
        # Values of another form are the last resort, and a fraction among integers the very last.
        spares = sorted(unlike, key=lambda value: value.is_Integer != answer.is_Integer)
        fillers += [*alike, *spares[: max(MIN_FILLERS_PER_SIDE - len(alike), 0)]]
    return [*mistaken_values, *fillers]


def measure_complexity(value: Expr, precision: Precision, is_printed_exactly: bool) -> int:
    """Return a rank of how intricate `value` looks. Values of equal rank have the same form."""
    if is_printed_exactly:
        if not value.is_Integer:
            return 100 + 10 * (not value.is_Rational)
        return len(str(abs(value.p)).strip("0"))
    ratio = approximate_rational(value)
    digit_count = len(
        str(abs(scale_to_integer(value, precision.get_decimal_places(value)))).rstrip("0")
    )
    return 2 * digit_count + int(ratio.q > MAX_RECOGNIZED_DENOMINATOR)


def _shift_number(number: float, offset: float, bounds: Bounds, is_exact: bool) -> float:
    """Return `number` moved by `offset` on a scale that keeps it inside `bounds`."""
    lower, upper = bounds
    if is_exact and abs(number) < 8 and number.is_integer():
        return number + 4 * offset
    if lower < number < upper and math.isfinite(upper - lower) and not lower < 0 < upper:
        odds = (number - lower) / (upper - number) * math.exp(1.3 * offset)
        return lower + (upper - lower) * odds / (1 + odds)
    if number in (lower, upper) and math.isfinite(upper - lower):
        return number + offset * (upper - lower) / 2
    return number * math.exp(math.copysign(0.6, number) * offset) if number else offset


def _imitate_number(
    number: float, model: Expr, context: DistractorContext, is_exact: bool, attempt: int
) -> Expr:
    """Return a value near `number` in the form of `model`. Later attempts use a finer grid."""
    if is_exact and not model.is_Rational:
        coefficient, factor = model.as_coeff_Mul()
        scaled_number = number / to_float(factor)
        return _imitate_number(scaled_number, coefficient, context, is_exact, attempt) * factor
    is_coarse = attempt < MAX_ATTEMPTS_PER_SIDE // 2
    if model.is_Integer and (is_exact or abs(model.p) > 1):
        if not is_coarse and (attempt > MAX_ATTEMPTS_PER_SIDE - 10 or not is_exact):
            return Rational(round(2 * number), 2)
        step = _find_round_step(model.p) if attempt < 12 else 1
        return Integer(step * round(number / step))
    if model.is_Rational and (is_exact or (is_coarse and model.q <= MAX_COPIED_DENOMINATOR)):
        denominator = _vary_denominator(model.q, context.rng, 2 + attempt // 6, is_exact)
        return Rational(round(number * denominator), denominator)
    printed_model = context.precision.round_value(model)
    if (
        (decimal_places := get_exact_decimal_places(printed_model)) is not None
        and attempt % 4
        and number
    ):
        # As many digits as the model shows.
        shift = (
            get_magnitude(printed_model) - get_magnitude(Rational(number))
            if context.precision.is_significant
            else 0
        )
        return context.precision.round_value(
            round_half_up(Rational(number), decimal_places + shift)
        )
    return context.precision.round_value(Rational(number))


def _find_round_step(number: int) -> int:
    """Return the largest of 1, 5, 10, 50, … that divides `number` and is much smaller than it."""
    step = 1
    for factor in (5, 2) * len(str(number)):
        if number % (step * factor) or 5 * step * factor > abs(number):
            break
        step *= factor
    return step


def _vary_denominator(denominator: int, rng: RandomNumbers, ratio: int, is_exact: bool) -> int:
    """Return a denominator within `ratio` of the given one, which terminates if that one does."""
    if is_exact and denominator > 12:
        return denominator
    low, high = max(2, denominator // ratio), max(denominator * ratio, 5)
    if not is_exact and 10**6 % denominator == 0:
        return rng.pick([other for other in _ROUND_DENOMINATORS if low <= other <= high])
    return rng.between(max(low, 3 if not is_exact else 2), high)
