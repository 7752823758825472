"""Tests for parsing math input."""

import math
import operator
from contextlib import suppress
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Rational, sqrt

from stepkey.document.notations import MATHJAX, UNICODE
from stepkey.errors import InputError
from stepkey.expressions.parser import (
    get_shown_decimal_places,
    parse_chain,
    parse_number,
    parse_readings,
    parse_term,
)
from stepkey.expressions.printing import TermPrinter
from stepkey.expressions.terms import PI, Num, Op, as_term, implicit_product, ln, root
from stepkey.expressions.values import UNDEFINED, are_equal, is_constant

DETERMINISTIC_SETTINGS = settings(max_examples=300, derandomize=True, deadline=None, database=None)

TEXTS_BY_VALUE = {
    Rational(3, 4): r"3/4 ; 6/8 ; .75 ; 0,75 ; 75% ; \frac{3}{4} ; ３／４ ; 7.5e-1 ; ¾ ; \frac34 ; "
    r"$\dfrac{3}{4}$ ; 75\% ; 4분의 3 ; 3 ÷ 4 ; {3 \over 4} ; 0.75. ; 7.5 × 10⁻¹ ; 0{,}75",
    2 * sqrt(3): r"2√3 ; 2*sqrt(3) ; \sqrt{12} ; 2\sqrt3 ; 12^(1/2) ; 루트 12 ; 6/√3",
    -3: r"−3 ; -(3) ; ∛(-27) ; \sqrt[3]{-27} ; -|1-4| ; -|-3|",
    4: r"2² ; 2**2 ; 2^{2} ; 2 x 2 ; log_2 16 ; log₂16 ; log2(16) ; \log_2 2^4 ; ||1-3|-6| ; 2|-2|",
    Rational(3, 2): "1 1/2 ; 1½ ; 1 ½ ; 1,5",
    10: r"C(5,2) ; \binom{5}{2} ; ₅C₂ ; 5C2 ; {}_5C_2 ; _{5}\mathrm{C}_{2} ; {5 \choose 2} ; 5P2/2",
    1250000: r"1,250,000 ; 1 250 000 ; 1\,250\,000 ; 1.25e6",
    512: "2^3^2",
    7: r"max(0,5,7) ; Max (1, 7) ; \min(9, 8, 7) ; max(6,5; 7,0) ; round(6.5) ; round(7.04,1) ; "
    r"max(1,2,⌊7.9⌋) ; \lceil 6.1 \rceil ; ceil 2.5^2 ; max(min(7,8),binom(4,2))",
    625: "1 250/2 ; 1 000/2 + 125",
    sympy.log(2 * sympy.pi): r"ln 2π ; \ln 2\pi",
    -sympy.log(2): "ln 50% ; -ln 2!",
    -4: "-2^2 ; -2²",
}

OVERSIZED_OR_UNSAFE_INPUTS = [
    "2*pi*(1+" * 28 + "1" + ")" * 28,
    "exp(-" * 28 + "1" + ")" * 28,
    "floor(e^100)",
    "round(pi, 60)",
    "ceil(e^9999)",
    "9^9^9^9",
    "9**9**9",
    "1e999999",
    "1e-999999",
    "1e" + "9" * 1500,
    "(" * 500 + "1" + ")" * 500,
    "|" * 400 + "1" + "|" * 400,
    "-" * 1500 + "1",
    "1" + "/2" * 900,
    "2" + "^2" * 100,
    "9999999!",
    "9" + "!" * 900,
    "((9!)!)!",
    "√" * 900 + "2",
    "sqrt(" * 100 + "2" + ")" * 100,
    "exp(exp(exp(99)))",
    "e^e^e^e^e",
    "π^π^π^π^π",
    "(1+√2)^99999",
    "C(10^900,10^800)",
    "√(10^900+7)",
    "1" * 5000,
    r"\sqrt[1e2999]{999}",
    "exp(1/ln(1 + 1e-30))",
    "__import__('os').getcwd()",
    "lambda: 1",
    "[x for x in range(9)]",
    "print(3/4)",
    "(1).__class__",
]


@pytest.mark.parametrize(
    ("text", "value"),
    [(text, value) for value, texts in TEXTS_BY_VALUE.items() for text in texts.split(" ; ")],
)
def test_parse_number_accepts_each_notation(text, value):
    assert are_equal(parse_number(text), sympy.sympify(value))


@pytest.mark.parametrize(
    ("text", "values"),
    [("1,250", [1250, Rational(5, 4)]), (r"2\frac{1}{3}", [Rational(7, 3), Rational(2, 3)])],
)
def test_ambiguous_text_has_multiple_readings_and_parse_number_rejects_it(text, values):
    assert [reading.terms[0].value for reading in parse_readings(text)] == values
    with pytest.raises(InputError, match="could be"):
        parse_number(text)


@pytest.mark.parametrize(
    "text", ["", "1 2", "3/", "(1", "1..2", "1.2.3", "two", "①2", "1,2,3", "|1"]
)
def test_parse_number_rejects_invalid_text(text):
    with pytest.raises(InputError):
        parse_number(text)


@pytest.mark.parametrize("text", ["max(1,5, 2)", "min(1,000,2,000)", "round(1,234.5, 0)"])
def test_parse_number_rejects_ambiguous_argument_commas(text):
    with pytest.raises(InputError, match="semicolons"):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "value"), [("2rate", "2*rate"), ("rate²", "rate**2"), ("ln rate^2", "log(rate**2)")]
)
def test_parse_term_accepts_multi_letter_names(text, value):
    assert str(parse_term(text, names=["rate"]).value) == value


@pytest.mark.parametrize(
    "text",
    ["0/0", "1/(√2·√2 - 2)", "√(-1)", "ln 0", "0^-1", "(1/2)!", "log_1 2", "log_{999^1e-300} 2"],
)
def test_non_real_value_is_undefined(text):
    assert parse_term(text).value is UNDEFINED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.63", 2),
        ("63%", 2),
        ("6.1e-5", 6),
        ("6.1 × 10^-5", 6),
        ("75", None),
        ("0.0", None),
        ("1/8", None),
    ],
)
def test_get_shown_decimal_places(text, expected):
    assert get_shown_decimal_places(parse_term(text)) == expected


def test_parse_chain_preserves_relations():
    assert parse_chain(r"3/4 = 0.75 \approx 0.8 >= 1/2 != 2").relations == ("=", "≈", "≥", "≠")


@pytest.mark.parametrize("text", OVERSIZED_OR_UNSAFE_INPUTS, ids=lambda text: text[:20])
def test_parse_number_rejects_oversized_or_unsafe_input(text):
    with pytest.raises(InputError):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-3 × 123456789^0.4771", -3 * 123456789**0.4771),
        ("999^(0.999^1e-30)", 999),
        ("ln(99 + 1e2999)", 2999 * math.log(10)),
        ("1/123456789123456789^(1/999)", 123456789123456789 ** (-1 / 999)),
        ("2^√2", 2 ** math.sqrt(2)),
    ],
)
def test_unevaluated_powers_have_correct_value(text, value):
    assert float(parse_number(text)) == pytest.approx(value)


def test_fractional_powers_cancel():
    assert are_equal(parse_number("2^0.0001 × 2^0.9999"), Rational(2))
    assert parse_number("(7^100)^(1/100)") == 7


@pytest.mark.parametrize(
    "text", ["2^x^x", "exp(x + 1e2999)", "exp(exp(x))", "√(x - 1e2999)", "x^999"]
)
def test_formula_that_overflows_on_substitution_is_rejected(text):
    with pytest.raises(InputError):
        _ = parse_term(text, letters=True).value


def _build_operation_strategy(terms):
    small_integers = st.integers(-3, 3).map(as_term)
    return st.one_of(
        st.builds(lambda a, b: a + b, terms, terms),
        st.builds(lambda a, b: a - b, terms, terms),
        st.builds(lambda a, b: a * b, terms, terms),
        st.builds(lambda a, b: a / b, terms, terms),
        st.builds(lambda a, b: a**b, terms, small_integers),
        st.builds(implicit_product, terms, terms),
        st.builds(root, terms, st.integers(2, 5)),
        st.builds(ln, terms),
        st.builds(Op, st.sampled_from(["-", "%", "abs"]), terms),
        st.builds(Op, st.just("factorial"), small_integers),
        st.builds(Op, st.just("binomial"), st.integers(0, 999).map(as_term), small_integers),
    )


NUMBERS = st.one_of(
    st.integers(-20, 999).map(as_term),
    st.builds(Rational, st.integers(-9, 9), st.integers(1, 9)).map(as_term),
    st.integers(0, 999).map(lambda n: Num(Rational(n, 100), f"{n // 100}.{n % 100:02}")),
    st.just(PI),
)


@pytest.mark.parametrize("notation", [UNICODE, MATHJAX], ids=["unicode", "mathjax"])
@DETERMINISTIC_SETTINGS
@given(term=st.recursive(NUMBERS, _build_operation_strategy, max_leaves=6))
def test_print_and_parse_round_trip_preserves_value(notation, term):
    assume(is_constant(term.value))
    assert are_equal(parse_number(TermPrinter(notation).format_inline(term)), term.value)


def _round_to_tenths(value):
    return Fraction(math.floor(abs(value) * 10 + Fraction(1, 2)), 10) * (1 if value > 0 else -1)


def _build_text_strategy(spellings, evaluate, *operands):
    """Return a strategy for (text, value) pairs, evaluated independently with `Fraction`."""

    def combine_operands(spelling, *parts):
        texts, values = zip(*parts, strict=True)
        return spelling % texts, Fraction(evaluate(*values))

    return st.builds(combine_operands, st.sampled_from(spellings.split(" ; ")), *operands)


def _build_operation_text_strategy(operand):
    return st.one_of(
        _build_text_strategy("(%s+%s) ; [%s + %s]", operator.add, operand, operand),
        _build_text_strategy("(%s-%s) ; (%s − %s)", operator.sub, operand, operand),
        _build_text_strategy(r"(%s*%s) ; (%s)(%s) ; {%s \cdot %s}", operator.mul, operand, operand),
        _build_text_strategy(
            r"(%s ÷ %s) ; \frac{%s}{%s}", operator.truediv, operand, operand.filter(lambda x: x[1])
        ),
        _build_text_strategy("abs(%s) ; |%s|", abs, operand),
        _build_text_strategy("floor(%s) ; ⌊%s⌋", math.floor, operand),
        _build_text_strategy("ceil(%s) ; ⌈%s⌉", math.ceil, operand),
        _build_text_strategy("round(%s,1) ; round(%s, 1)", _round_to_tenths, operand),
        _build_text_strategy("max(%s,%s,%s) ; max(%s, %s, %s)", max, operand, operand, operand),
        _build_text_strategy("min(%s,%s) ; MIN(%s;%s)", min, operand, operand),
    )


DECIMALS = st.decimals(0, 300, places=2).map(lambda n: (f"{n.normalize():f}", Fraction(n)))


@settings(max_examples=100)
@given(st.recursive(DECIMALS, _build_operation_text_strategy, max_leaves=6))
def test_parsed_values_match_fraction_arithmetic(case):
    text, expected = case
    assert parse_number(text) == expected


INPUT_FRAGMENTS = (
    r"0 1 2 9 99 0.5 1e9 , . + - * / ^ ! % ( ) { } [ ] | = √ ² ½ π e x ln exp log_ \frac \binom C("
)


@DETERMINISTIC_SETTINGS
@given(
    st.lists(
        st.sampled_from([*INPUT_FRAGMENTS.split(), "max(", "round(", "floor", ";", " "]),
        max_size=12,
    ).map("".join),
    st.booleans(),
)
def test_arbitrary_text_parses_or_raises_input_error(text, letters):
    with suppress(InputError):
        for term in parse_chain(text, letters=letters).terms:
            assert term.value is UNDEFINED or not term.value.has(sympy.zoo, sympy.nan, sympy.I)
