"""Expression trees that keep their written structure and are evaluated lazily.

SymPy's trees are unsuitable: even unevaluated, they print 5 - (-3) as 5 + 3.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import sympy
from sympy import Expr, Integer, Rational

from stepkey.expressions.arithmetic import OPERATIONS, Power
from stepkey.expressions.rounding import (
    Precision,
    format_decimal,
    get_exact_decimal_places,
    get_magnitude,
    round_half_up,
)
from stepkey.expressions.values import UNDEFINED, Number, Undefined

type Operand = "Term | Expr | int"

MAX_COMBINED_ROOT_DEGREE = 24
INTEGER_CACHE_SIZE = 1024
# A number whose base-10 exponent is outside this range prints as a × 10ⁿ.
MIN_FIXED_POINT_EXPONENT, MAX_FIXED_POINT_EXPONENT = -4, 11


class Term:
    """The base class of expression nodes. Arithmetic operators build new nodes."""

    __slots__ = ()
    # Makes SymPy delegate `Integer(2) * term` to `Term.__rmul__`.
    _op_priority = 100.0

    @property
    def value(self) -> Number:
        raise NotImplementedError

    def iterate_leaves(self) -> Iterator[Term]:
        yield self

    def __add__(self, other: Operand) -> Term:
        return _join_operands("+", self, as_term(other))

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + Op("-", as_term(other))

    def __rsub__(self, other: Operand) -> Term:
        return as_term(other) - self

    def __neg__(self) -> Term:
        return Op("-", self)

    def __mul__(self, other: Operand) -> Term:
        return _join_operands("*", self, as_term(other))

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return Op("/", self, as_term(other))

    def __rtruediv__(self, other: Operand) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Operand) -> Term:
        return Op("^", self, as_term(other))


class Atom(Term):
    """A leaf node with a fixed value."""

    __slots__ = ("_value",)
    _value: Number

    @property
    def value(self) -> Number:
        return self._value


class Num(Atom):
    """A rational number, written as `text` if that is given, and else as a fraction."""

    __slots__ = ("text",)
    value: Rational

    def __init__(self, value: Rational, text: str = "") -> None:
        self._value, self.text = value, text


class Name(Atom):
    """A symbol that stands for a value. `index` fills the {0}, {1} of the symbol's sketch."""

    __slots__ = ("index", "symbol")

    def __init__(self, symbol: str, value: Number, index: tuple[str, ...] = ()) -> None:
        self._value, self.symbol, self.index = value, symbol, index

    def to_value_term(self) -> Term:
        """Return the term that replaces this name when values are substituted."""
        value = self.value
        return self if value is UNDEFINED else as_given(value)


class Letter(Name):
    """A variable, or a constant such as π, that is kept when values are substituted."""

    __slots__ = ()

    def to_value_term(self) -> Term:
        return self


class Op(Term):
    """One of `arithmetic.OPERATIONS`, applied to terms."""

    __slots__ = ("_value", "args", "op")

    def __init__(self, op: str, *args: Term) -> None:
        self.op, self.args = op, args
        self._value: Number | None = None

    @property
    def value(self) -> Number:
        if self._value is None:
            values = [arg.value for arg in self.args]
            # By type, as comparing a SymPy value with anything else is slow.
            has_undefined = Undefined in map(type, values)
            self._value = UNDEFINED if has_undefined else OPERATIONS[self.op](*values)
        return self._value

    def iterate_leaves(self) -> Iterator[Term]:
        for arg in self.args:
            if isinstance(arg, Op):
                yield from arg.iterate_leaves()
            else:
                yield arg


@dataclass(frozen=True)
class Chain:
    """Terms with a relation between each and the next, such as a = b ≥ c."""

    terms: tuple[Term, ...]
    relations: tuple[str, ...] = ()


def chain(first: Operand, *rest: Operand | str) -> Chain:
    """Return a `Chain` from alternating operands and relations: `chain(a, "≥", b, "=", 4)`."""
    return Chain(tuple(map(as_term, (first, *rest[1::2]))), tuple(map(str, rest[::2])))


def replace_leaves(term: Term, replace: Callable[[Term], Term]) -> Term:
    """Return a copy of `term` with `replace` applied to each leaf."""
    if isinstance(term, Op):
        return Op(term.op, *(replace_leaves(arg, replace) for arg in term.args))
    return replace(term)


def _join_operands(op: str, left: Term, right: Term) -> Term:
    """Return `left op right`, flattened if `left` has the same operator."""
    if isinstance(left, Op) and left.op == op:
        return Op(op, *left.args, right)
    return Op(op, left, right)


def _build_series(op: str, operands: Iterable[Operand], identity: int) -> Term:
    """Return `operands` joined by `op`, or `identity` if there are none."""
    terms = [as_term(operand) for operand in operands] or [as_term(identity)]
    return Op(op, *terms) if len(terms) > 1 else terms[0]


def total(operands: Iterable[Operand]) -> Term:
    return _build_series("+", operands, 0)


def product(operands: Iterable[Operand]) -> Term:
    return _build_series("*", operands, 1)


def implicit_product(*operands: Operand) -> Term:
    """Return a product that prints without a multiplication sign, as in 2√3 or 4x."""
    return _build_series("·", operands, 1)


def mean(operands: Iterable[Operand]) -> Term:
    terms = list(operands)
    return total(terms) / len(terms)


def root(operand: Operand, degree: Operand = 2) -> Term:
    return Op("root", as_term(operand), as_term(degree))


def ln(operand: Operand) -> Term:
    return Op("ln", as_term(operand))


def exp(operand: Operand) -> Term:
    return Op("exp", as_term(operand))


PI = Letter("π", sympy.pi)


def as_term(operand: Operand) -> Term:
    """Return `operand` as a term. A SymPy value is converted to textbook form."""
    if isinstance(operand, Term):
        return operand
    if isinstance(operand, int):
        return _make_integer_term(operand)
    if operand.is_Rational:
        return Num(operand)
    if isinstance(operand, Power):
        power = Op("^", *map(as_term, operand.parts))
        power._value = operand
        return power
    if operand.is_Atom:
        return Letter({"pi": "π", "E": "e"}.get(str(operand), str(operand)), operand)
    if operand.is_Add:
        terms = sorted(operand.as_ordered_terms(), key=lambda t: t.could_extract_minus_sign())
        return total(-as_term(-t) if t.could_extract_minus_sign() else t for t in terms)
    if operand.is_Function:
        name = type(operand).__name__.lower().replace("log", "ln")
        return Op(name, *map(as_term, operand.args))
    return _convert_product_or_power(operand)


@lru_cache(maxsize=INTEGER_CACHE_SIZE)
def _make_integer_term(number: int) -> Term:
    return Num(Integer(number))


def _convert_product_or_power(operand: Expr) -> Term:
    if operand.is_Mul and operand.as_coeff_Mul()[0].is_negative:
        return -as_term(-operand)
    numerator, denominator = sympy.fraction(operand)
    if denominator != 1:
        return as_term(numerator) / as_term(denominator)
    factors = operand.as_ordered_factors()
    roots = [f for f in factors if f.is_Pow and f.base.is_Integer and f.exp.is_Rational]
    degree = math.lcm(*(factor.exp.q for factor in roots))
    # SymPy splits the cube root of 20 into 2^(2/3) times the cube root of 5.
    if sum(factor.exp.p for factor in roots) > 1 and degree <= MAX_COMBINED_ROOT_DEGREE:
        radicand = math.prod(int(factor.base) ** int(factor.exp * degree) for factor in roots)
        others = [factor for factor in factors if factor not in roots]
        index = sum(factor.is_Rational for factor in others)
        return implicit_product(*others[:index], root(radicand, degree), *others[index:])
    if operand.is_Mul:
        return implicit_product(*factors)
    base, power = operand.args
    if power.is_Rational and power.p == 1:
        return root(base, power.q)
    return as_term(base) ** as_term(power)


def as_given(value: Expr) -> Term:
    """Return `value` as a question would state it: 0.15 and 2/3, but not 3/20."""
    if value.is_Integer:
        return Num(value)
    decimal_places = get_exact_decimal_places(value, most=30)
    if decimal_places and (decimal_places <= 4 or decimal_places <= len(f"{value.p}{value.q}")):
        return Num(value, format_decimal(value, decimal_places))
    return as_term(value)


def as_decimal(value: Expr, precision: Precision) -> Term:
    """Return `value` rounded to `precision`, in scientific notation if very large or small."""
    decimal_places = precision.get_decimal_places(value)
    rounded = round_half_up(value, decimal_places)
    exponent = get_magnitude(rounded)
    if MIN_FIXED_POINT_EXPONENT <= exponent <= MAX_FIXED_POINT_EXPONENT:
        return Num(rounded, format_decimal(rounded, decimal_places))
    decimal_places = (
        precision.digit_count - 1 if precision.is_significant else max(precision.digit_count, 2)
    )
    mantissa = Precision(decimal_places).round_value(
        (rounded if precision.is_significant else value) / Integer(10) ** exponent
    )
    return Num(mantissa, format_decimal(mantissa, decimal_places)) * as_term(10) ** exponent
