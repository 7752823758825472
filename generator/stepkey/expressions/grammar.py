"""The Lark grammar for math input. It builds terms and never executes the text."""

import re
from decimal import Decimal
from functools import cache, reduce

import sympy
from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from sympy import Rational, Symbol

from stepkey.errors import InputError
from stepkey.expressions.terms import (
    PI,
    Chain,
    Letter,
    Num,
    Op,
    Term,
    as_term,
    implicit_product,
    ln,
    root,
)

MAX_EXPONENT = 3_000

# `run` is an implicit product. Only its first factor may be a numeral: "1 2" is invalid.
_GRAMMAR = r"""
start: sum (RELATION sum)* -> build_chain
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed | product "*" signed -> multiply | product "/" signed -> divide
?signed: run | "-" signed -> negate | "+" signed
?run: (raised{number} | raised{atom}) raised{atom}*
?raised{base}: marked{base} | marked{base} "^" exponent -> power
?marked{base}: base | base "%" -> build_percent | base "!" -> build_factorial
?exponent: raised{number} | raised{atom} | "-" exponent -> negate | "+" exponent
?atom: name
     | group
     | "[" sum "]" -> build_group
     | "\\frac" braced braced -> build_fraction
     | "\\binom" braced braced -> build_binomial
     | _BINOM sum ";" sum ")" -> build_binomial
     | EXTREME sum (";" sum)+ ")" -> build_extremum
     | _ROUND sum (";" sum)? ")" -> build_round
     | FUNCTION argument -> build_function
     | FUNCTION "[" sum "]" braced -> build_nth_root
     | _LOG_BASE (number | braced) argument -> build_logarithm
?argument: number | name | group | "\\frac" braced braced -> build_fraction
group: "(" sum ")" -> build_group | braced -> build_group
?braced: "{" sum "}"
number: NUMBER -> build_number
name: (LETTER | QUOTED_NAME) -> build_name

RELATION: /[=≈≤≥≠<>]/
_BINOM.3: "binom("
EXTREME.3: /(max|min)\(/
_ROUND.3: "round("
_LOG_BASE.3: "log_"
FUNCTION.2: /sqrt|cbrt|root|ln|log|exp|abs|floor|ceiling|ceil|[√∛∜]/i
NUMBER: /([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+)([eE][+-]?[0-9]+)?/
LETTER: /pi|[a-zA-Zα-ω]/
QUOTED_NAME: /«\w+»/
%ignore /\s+/
"""
_ROOT_DEGREES = {"sqrt": 2, "root": 2, "√": 2, "cbrt": 3, "∛": 3, "∜": 4}
_CONSTANTS = {"pi": PI, "π": PI, "e": Letter("e", sympy.E)}


@v_args(inline=True)
class _TermBuilder(Transformer[Token, Chain]):
    """Builds a term for each grammar rule or alias, in the method of the same name."""

    add, subtract = staticmethod(Term.__add__), staticmethod(Term.__sub__)
    multiply, divide = staticmethod(Term.__mul__), staticmethod(Term.__truediv__)
    negate, power = staticmethod(Term.__neg__), staticmethod(Term.__pow__)
    run = staticmethod(implicit_product)

    def build_chain(self, *parts: Term | Token) -> Chain:
        terms = tuple(part for part in parts if isinstance(part, Term))
        return Chain(terms, tuple(map(str, parts[1::2])))

    def build_number(self, token: Token) -> Term:
        _, _, exponent = token.lower().partition("e")
        if abs(int(exponent or 0)) > MAX_EXPONENT:
            raise InputError("too_large", size=exponent.lstrip("+-")[:40], most=MAX_EXPONENT)
        return Num(Rational(*Decimal(token).as_integer_ratio()), str(token).lower())

    def build_name(self, token: Token) -> Term:
        name = token.strip("«»")
        return _CONSTANTS.get(token) or Letter(name, Symbol(name))

    def build_group(self, inner: Term) -> Term:
        return Op("()", inner)

    def build_fraction(self, numerator: Term, denominator: Term) -> Term:
        return Op("()", numerator / Op("()", denominator))

    def build_percent(self, number: Term) -> Term:
        return Op("%", number)

    def build_factorial(self, number: Term) -> Term:
        return Op("factorial", number)

    def build_binomial(self, n: Term, k: Term) -> Term:
        return Op("binomial", n, k)

    def build_extremum(self, token: Token, *terms: Term) -> Term:
        return reduce(lambda one, other: Op(token.rstrip("("), one, other), terms)

    def build_round(self, number: Term, decimal_places: Term | None = None) -> Term:
        return Op("round", number, decimal_places or as_term(0))

    def build_function(self, token: Token, argument: Term) -> Term:
        name = token.lower()
        if name in _ROOT_DEGREES:
            return root(argument, as_term(_ROOT_DEGREES[name]))
        return Op({"log": "ln", "ceil": "ceiling"}.get(name, name), argument)

    def build_nth_root(self, token: Token, degree: Term, radicand: Term) -> Term:
        if _ROOT_DEGREES.get(token) != 2:
            raise InputError("unreadable", near=str(token))
        return root(radicand, degree)

    def build_logarithm(self, base: Term, argument: Term) -> Term:
        return Op("()", ln(argument) / ln(base))


@cache
def _get_parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_TermBuilder())


def parse_normalized(text: str) -> Chain:
    """Return the chain for normalized `text`. Raise `InputError` on a syntax error."""
    try:
        parsed = _get_parser().parse(text)
    except UnexpectedInput as error:
        remaining_text = text[error.pos_in_stream or 0 :].strip()
        is_at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        raise InputError(
            "unfinished" if is_at_end else "unreadable",
            near=re.sub("[«»]", "", remaining_text)[:20],
        ) from None
    assert isinstance(parsed, Chain)
    return parsed
