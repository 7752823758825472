"""Exact operations on SymPy values.

An operation returns `UNDEFINED` if its result is not real, and raises `InputError` if the result
would exceed a size limit.
"""

import math
import operator
from collections.abc import Callable
from functools import lru_cache, reduce

import sympy
from sympy import Expr, Rational

from stepkey.errors import InputError
from stepkey.expressions.rounding import get_magnitude, round_half_up
from stepkey.expressions.values import (
    UNDEFINED,
    WORKING_DIGITS,
    Number,
    approximate_rational,
    compare_order,
    get_sign,
)

MAX_BITS = 13_000  # About 3,900 digits; Python refuses to print an integer past 4,300.
MAX_RADICAND_BITS = 2_000  # SymPy tries to factorise every radicand.
MAX_ROOT_DEGREE = 1_000
MAX_SYMBOLIC_POWER = 64
MAX_UNREDUCED_OPERANDS = 16
MAX_EVALUATION_PASSES = 2_000
MAX_RELIABLE_DIGITS = WORKING_DIGITS - 5
MAX_FACTORIAL = 1_000
MIN_LOG_DISTANCE_FROM_ONE = Rational(1, 10**12)  # SymPy treats the log of a closer value as 0.
OPERATION_CACHE_SIZE = 4096
RATIONAL_CACHE_SIZE = 8192

_is_rational = operator.attrgetter("is_Rational")


class Power(sympy.AtomicExpr):  # type: ignore[misc]
    """An unevaluated power such as 1000^0.4771, which SymPy takes minutes to simplify."""

    __slots__ = ("parts",)
    is_number = is_positive = is_commutative = True
    parts: tuple[Expr, Expr]

    def __new__(cls, base: Expr, exponent: Expr) -> Power:
        power: Power = super().__new__(cls)
        power.parts = base, exponent
        return power

    def _hashable_content(self) -> tuple[Expr, Expr]:
        return self.parts

    __getnewargs__ = _hashable_content

    def _eval_evalf(self, bits: int) -> Expr:
        digits = bits // 3 + 20
        base, exponent = (part.evalf(digits) for part in self.parts)
        return sympy.Float(base**exponent, precision=bits)

    def _sympystr(self, printer: object) -> str:
        return "({})**({})".format(*self.parts)


def _get_operands(value: Expr) -> tuple[Expr, ...]:
    return value.parts if isinstance(value, Power) else tuple(value.args)


def _count_bits(value: Expr) -> int:
    """Return the total bit length of the rationals in `value`, plus 2 for each other node."""
    if value.is_Rational:
        return int(max(value.p.bit_length(), value.q.bit_length()))
    return 2 + sum(map(_count_bits, _get_operands(value)))


def _count_evaluation_passes(value: Expr) -> int:
    """Return how often SymPy evaluates the innermost number. It evaluates each factor twice."""
    operands = _get_operands(value)
    if not operands:
        return 0
    return 2 + (2 if value.is_Mul else 1) * max(map(_count_evaluation_passes, operands))


def format_size(size: int | Expr) -> str:
    """Return `size` exactly if it is an integer of at most 15 digits, and rounded otherwise."""
    number = sympy.sympify(size)
    return str(number if number.is_Integer and abs(number) < 10**15 else number.evalf(6))


def _check_limit(size: int | Expr, limit: int) -> None:
    if size > limit:
        raise InputError("too_large", size=format_size(size), most=limit)


def _check_size(value: Expr) -> Expr:
    """Return `value`. Raise `InputError` if it has too many bits or is nested too deeply."""
    # To learn the sign of x + 10²⁹⁹⁹, SymPy may first ask whether the number is prime.
    _check_limit(_count_bits(value), MAX_BITS if value.is_number else MAX_RADICAND_BITS)
    if (
        not value.is_Rational
        and (pass_count := _count_evaluation_passes(value)) > MAX_EVALUATION_PASSES
    ):
        raise InputError("too_deep", depth=pass_count, most=MAX_EVALUATION_PASSES)
    return value


def _is_zero(value: Expr) -> bool:
    return bool(value.is_number and get_sign(value) == 0)


def _add_values(*values: Expr) -> Number:
    if len(values) < MAX_UNREDUCED_OPERANDS and all(map(_is_rational, values)):
        numerator, denominator = 0, 1
        for value in values:
            numerator = numerator * value.q + value.p * denominator
            denominator = denominator * value.q
        return _make_rational(numerator, denominator)
    return reduce(lambda left, right: _check_size(left + right), values)


def _multiply_values(*values: Expr) -> Number:
    if len(values) < MAX_UNREDUCED_OPERANDS and all(map(_is_rational, values)):
        return _make_rational(math.prod([v.p for v in values]), math.prod([v.q for v in values]))
    return reduce(_multiply_pair, values)


@lru_cache(maxsize=OPERATION_CACHE_SIZE)
def _multiply_pair(left: Expr, right: Expr) -> Expr:
    """Return `left * right`. Cached, because replays repeat most multiplications."""
    return _check_size(left * right)


@lru_cache(maxsize=RATIONAL_CACHE_SIZE)
def _make_rational(numerator: int, denominator: int) -> Expr:
    """Return the size-checked fraction.

    Creating one SymPy number per sum or product is several times faster than one per operand.
    """
    return _check_size(Rational(numerator, denominator))


def _divide_values(dividend: Expr, divisor: Expr) -> Number:
    if dividend.is_Rational and divisor.is_Rational:
        return (
            _make_rational(dividend.p * divisor.q, dividend.q * divisor.p)
            if divisor.p
            else UNDEFINED
        )
    return UNDEFINED if _is_zero(divisor) else _check_size(dividend / divisor)


def _compute_power(base: Expr, exponent: Expr) -> Number:
    """Return `base ** exponent`. An odd root of a negative base is the real root."""
    if base.is_Rational and exponent.is_Integer and 0 < exponent.p < MAX_UNREDUCED_OPERANDS:
        return _make_rational(base.p**exponent.p, base.q**exponent.p)
    if not exponent.is_number:
        _check_limit(_count_bits(exponent), MAX_SYMBOLIC_POWER)
        _check_exponent(exponent)
        return base**exponent
    exponent_size = abs(exponent if exponent.is_Rational else exponent.evalf(5))
    if not base.is_number:
        _check_limit(exponent_size * _get_max_exponent(base), MAX_SYMBOLIC_POWER)
        return base**exponent
    if get_sign(base) == 0:
        return UNDEFINED if get_sign(exponent) < 0 else sympy.Integer(get_sign(exponent) == 0)
    _check_limit(exponent_size * (_count_bits(base) - 1), MAX_BITS)
    if not base.is_Rational:
        _check_limit(exponent_size * abs(sympy.log(abs(base.evalf(5)))), MAX_BITS)
    if exponent.is_Integer:
        return _check_size(base**exponent)
    if get_sign(base) < 0:
        is_odd_root = exponent.is_Rational and exponent.q % 2
        return (
            _multiply_values(sympy.Integer(-1) ** exponent.p, _compute_power(-base, exponent))
            if is_odd_root
            else UNDEFINED
        )
    _check_limit(_count_bits(base) + _count_bits(exponent), MAX_RADICAND_BITS)
    if base.is_Rational and exponent.is_Rational and exponent.q <= MAX_ROOT_DEGREE:
        roots = [sympy.integer_nthroot(number, exponent.q) for number in (base.p, base.q)]
        if all(is_exact for _, is_exact in roots):
            return _check_size(Rational(roots[0][0], roots[1][0]) ** exponent.p)
    return _check_size(
        base**exponent if _has_small_radicals(base, exponent) else Power(base, exponent)
    )


def _has_small_radicals(base: Expr, exponent: Expr) -> bool:
    """Return whether SymPy's radicals for this power stay small, even as a divisor."""
    if base in (1, sympy.E):
        return True
    if not exponent.is_Rational or exponent.q > MAX_ROOT_DEGREE:
        return False
    return bool(exponent.q <= 3 or exponent.q * _count_bits(base) <= MAX_RADICAND_BITS)


def _check_exponent(exponent: Expr) -> None:
    """Raise `InputError` if substituting numbers into `exponent` could build a power tower.

    Formulas are compared by such substitution.
    """
    _check_limit(_get_max_exponent(exponent), 2)
    powers = exponent.atoms(sympy.Pow, sympy.exp)
    _check_limit(sum(not power.exp.is_number for power in powers), 0)


def _get_max_exponent(value: Expr) -> int | Expr:
    powers = (power.exp for power in value.atoms(sympy.Pow) if power.exp.is_Rational)
    return max(map(abs, powers), default=1)


@lru_cache(maxsize=OPERATION_CACHE_SIZE)
def _compute_root(value: Expr, degree: Expr) -> Number:
    return UNDEFINED if _is_zero(degree) else _compute_power(value, 1 / degree)


def _compute_ln(value: Expr) -> Number:
    if value.is_number and get_sign(value) <= 0:
        return UNDEFINED
    if _is_zero(value - 1):
        return sympy.Integer(0)
    if value.is_number and abs(approximate_rational(value - 1)) < MIN_LOG_DISTANCE_FROM_ONE:
        raise InputError(
            "too_large",
            size=format_size(1 / abs(approximate_rational(value - 1))),
            most=format_size(1 / MIN_LOG_DISTANCE_FROM_ONE),
        )
    return sympy.log(value, evaluate=_count_bits(value) <= MAX_RADICAND_BITS)


def _compute_abs(value: Expr) -> Number:
    if value.is_number:
        return -value if get_sign(value) < 0 else value
    return abs(value)


@lru_cache(maxsize=OPERATION_CACHE_SIZE)
def _compute_exp(value: Expr) -> Number:
    if value.is_number:
        _check_limit(abs(value.evalf(5)), 10 * MAX_BITS)
    else:
        _check_limit(_count_bits(value), MAX_RADICAND_BITS // 10)
        _check_exponent(value)
    return _check_size(sympy.exp(value))


def _convert_percent(value: Expr) -> Number:
    return value / 100


def _compute_factorial(value: Expr) -> Number:
    if not value.is_Integer or value < 0:
        return UNDEFINED
    _check_limit(value, MAX_FACTORIAL)
    return sympy.factorial(value)


def _compute_binomial(n: Expr, k: Expr) -> Number:
    if not (n.is_Integer and k.is_Integer) or n < 0:
        return UNDEFINED
    _check_limit(min(k, n - k) * _count_bits(n), MAX_BITS)
    return sympy.binomial(n, k)


def _require_numbers(operation: Callable[..., Number]) -> Callable[..., Number]:
    """Return `operation` wrapped to give `UNDEFINED` if an argument contains a variable."""
    return lambda *values: operation(*values) if all(v.is_number for v in values) else UNDEFINED


def _round_with_limits(value: Expr, decimal_places: int) -> Expr:
    if not value.is_Rational:  # Digits beyond the working precision are unreliable.
        _check_limit(get_magnitude(value) + decimal_places, MAX_RELIABLE_DIGITS)
    return _check_size(round_half_up(value, decimal_places))


def _compute_floor(value: Expr) -> Expr:
    nearest = _round_with_limits(value, 0)
    return nearest - int(compare_order(value, nearest) < 0)


def _round_value(value: Expr, decimal_places: Expr) -> Number:
    _check_limit(abs(decimal_places), MAX_SYMBOLIC_POWER)
    return (
        _round_with_limits(value, int(decimal_places)) if decimal_places.is_Integer else UNDEFINED
    )


OPERATIONS: dict[str, Callable[..., Number]] = {
    "+": _add_values,
    "-": operator.neg,
    "*": _multiply_values,
    "·": _multiply_values,  # Implicit multiplication.
    "/": _divide_values,
    "^": _compute_power,
    "()": operator.pos,  # Parentheses from the input.
    "%": _convert_percent,
    "root": _compute_root,
    "ln": _compute_ln,
    "exp": _compute_exp,
    "max": _require_numbers(lambda one, other: one if compare_order(one, other) > 0 else other),
    "min": _require_numbers(lambda one, other: one if compare_order(one, other) < 0 else other),
    "round": _require_numbers(_round_value),
    "floor": _require_numbers(_compute_floor),
    "ceiling": _require_numbers(lambda value: -_compute_floor(-value)),
    "abs": _compute_abs,
    "factorial": _compute_factorial,
    "binomial": _compute_binomial,
}
