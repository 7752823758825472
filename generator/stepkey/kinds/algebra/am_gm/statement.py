"""Parses the expression, the domain and the constraint from user input."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise

from sympy import Add, E, Symbol

from stepkey.errors import add_error_location
from stepkey.expressions.parser import parse_chain, parse_term
from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Letter, Op
from stepkey.kinds.algebra.am_gm.complexity import (
    MAX_VARIABLES,
    Complexity,
    check_complexity,
    estimate_complexity,
    find_largest_integer,
    make_complexity_error,
)
from stepkey.kinds.algebra.am_gm.exponentials import iterate_exponentials
from stepkey.kinds.algebra.am_gm.task import (
    MAX,
    MIN,
    Condition,
    MethodNotApplicable,
    Task,
    to_expression,
)
from stepkey.parsing.validation import abbreviate_value
from stepkey.problem import UNDEFINED, Chain, InputError, Term, as_term, chain, root

DEFAULT_DOMAIN = "x > 0"  # As the default, it makes every variable positive, whatever its letter.
MAX_CONDITIONS_LENGTH = 500
CONDITIONS_CACHE_SIZE = 256

_OPERATIONS = ("+", "-", "*", "·", "/", "^", "()", "%", "root")
_FUNCTION = re.compile("sin|cos|tan|cot|sec|csc|max|min|floor|ceil")  # Else read as s·i·n.
_NAME_PREFIX = re.compile(r"^\s*[A-Za-z]\s*(\([a-zA-Z, ]+\))?\s*=")  # f(x) = …
_VARIABLE_LIST = r"(?<![^\s,;])[^\W\d](?:\s*,\s*[^\W\d])*"
_MEMBERSHIP = r"\s*(?:∈|\\in|\bin\b|\bis\b|\bare\b|[은는])?\s*"
_REALS = r"(?:(?:all|any|모든)\s*)?(?:reals?(?: numbers?)?|R|\\mathbb\{R\}|실수(?: 전체)?)|all|any"
_SETS = {
    r"positive(?: reals?)?(?: numbers?)?|R\^?\+|양수|양의 실수": "{0} > 0",
    r"non-?negative|음이 아닌 실수": "{0} ≥ 0",
    r"negative|음수": "{0} < 0",
    r"non-?zero|0이 아닌 실수": "{0} ≠ 0",
    _REALS: "-∞ < {0} < ∞",
}
_INTERVAL = re.compile(rf"(?:({_VARIABLE_LIST}){_MEMBERSHIP}|^\s*)([(\[])([^,;]+),([^,;]+)([)\]])")
_SHARED_INEQUALITY = re.compile(
    r"(?:^|(?<=[,;]))((?:[-\d\s./]+[<≤]=?)?)\s*([^\W\d](?:\s*,\s*[^\W\d])+)\s*([<>≤≥≠!\\][^,;]*)"
)
_SEPARATOR = re.compile(r";|,(?!(?<=\d,)\d+(?![\d.]*\s*[<>≤≥a-zA-Z]))|\band\b|&+|이고|그리고")
_INFINITY = r"\s*(?:∞|\\infty|oo|inf(?:inity)?)\s*"
_INFINITE_BOUND = re.compile(rf"^\s*[-−+]?{_INFINITY}[<>≤≥]=?|[<>≤≥]=?\s*[-−+]?{_INFINITY}$")


@dataclass(frozen=True)
class Statement:
    """The task, with its domain and its constraint as the question prints them."""

    task: Task
    domain: tuple[Chain, ...]  # A chain with no relation is an unrestricted real variable.
    constraint: Chain | None


def parse_statement(expression: str, domain: str, constraint: str, goal: str) -> Statement:
    """Return the statement for the givens. Raises InputError for invalid or unsupported input."""
    for field, text in {
        "expression": expression,
        "constraint": constraint,
        "domain": domain,
    }.items():
        if function := _FUNCTION.search(text):
            raise InputError("not_algebraic", text=function[0]).with_location(field)
    with add_error_location("expression"):
        term = _validate_term(
            parse_term(_NAME_PREFIX.sub("", expression), letters=True), expression
        )
        if to_expression(term).is_number:
            raise InputError("no_variable", text=expression)
    with add_error_location("constraint"):
        stated = list(_parse_conditions(constraint, _list_variables(term)))
    variables = _list_variables(term, *(t for c in stated if "=" in c.relations for t in c.terms))
    with add_error_location("domain"):
        if domain != DEFAULT_DOMAIN:
            stated[:0] = _parse_conditions(domain, variables)
        equations = [c for c in stated if "=" in c.relations]
        variables = _list_variables(term, *(t for c in equations for t in c.terms))
        ranges = [c for c in stated if c not in equations]
        ranged = _list_variables(*(t for c in ranges for t in c.terms))
        if unknown_variables := [x for x in ranged if x not in variables]:
            raise InputError("stray_variable", name=unknown_variables[0])
    if len(equations) > 1 or any(len(c.terms) > 2 for c in equations):
        raise InputError(
            "many_constraints",
            count=sum(len(c.relations) for c in equations),
            equations=abbreviate_value("; ".join(map(format_plain, equations))),
        ).with_location("constraint")
    if len(variables) > MAX_VARIABLES:
        value = to_expression(term)
        try:
            complexity = estimate_complexity(value)
        except MethodNotApplicable:  # Exponentials have no degree before substitution.
            complexity = Complexity(0, 0, len(Add.make_args(value)))
        raise make_complexity_error(len(variables), complexity, find_largest_integer(value))
    bounded_variables = _find_bounded_variables(ranges)
    ranges += [chain(x, ">", 0) for x in variables if x not in bounded_variables]
    conditions = tuple(condition for c in ranges for condition in _iterate_conditions(c))
    link = next(_iterate_conditions(equations[0])) if equations else None
    task = Task(term, MIN if goal == "min" else MAX, variables, conditions, link)
    return Statement(task, tuple(ranges), next(iter(equations), None))


def _find_bounded_variables(ranges: list[Chain]) -> set[Symbol]:
    """Return the variables with a stated range, as in x ≥ 2 or a > b > 0, but not x + y ≤ 1."""
    bounded_variables: set[Symbol] = set()
    for condition in (*ranges, *ranges):  # The second pass handles y > x, x > 1.
        variables = set(_list_variables(*condition.terms))
        counts = [len(_list_variables(term)) for term in condition.terms]
        if len(variables) == 1 or (
            max(counts) == 1 and (min(counts) == 0 or variables & bounded_variables)
        ):
            bounded_variables |= variables
    return bounded_variables


def _list_variables(*terms: Term) -> tuple[Symbol, ...]:
    values = {
        leaf.value for term in terms for leaf in term.iterate_leaves() if isinstance(leaf, Letter)
    }
    return tuple(sorted((x for x in values if isinstance(x, Symbol)), key=lambda x: x.name))


def _iterate_conditions(condition: Chain) -> Iterator[Condition]:
    """Yield each relation of the chain `condition` as a comparison with zero."""
    for (left, right), relation in zip(pairwise(condition.terms), condition.relations, strict=True):
        if relation in "<≤":
            yield Condition(right - left, ">" if relation == "<" else "≥")
        else:
            yield Condition(left - right, relation)


@lru_cache(maxsize=CONDITIONS_CACHE_SIZE)
def _parse_conditions(text: str, variables: tuple[Symbol, ...]) -> tuple[Chain, ...]:
    if len(text) > MAX_CONDITIONS_LENGTH:
        raise InputError("too_long", length=len(text), most=MAX_CONDITIONS_LENGTH)
    fragments = _SEPARATOR.split(_expand_shorthand(text, ", ".join(x.name for x in variables)))
    return tuple(_parse_condition(fragment.strip()) for fragment in fragments if fragment.strip())


def _parse_condition(text: str) -> Chain:
    bounded = _INFINITE_BOUND.sub("", text)
    is_prose = re.search(r"(?<![\\a-z])(?:or|integers?|natural)\b|[가-힣]|∪", text)
    parsed = None if is_prose else parse_chain(bounded, letters=True)
    if not parsed or not (parsed.relations or bounded != text) or "≈" in parsed.relations:
        raise InputError("not_a_condition", text=text)
    terms = tuple(_validate_term(term, text) for term in parsed.terms)
    if not _list_variables(*terms):
        raise InputError("not_a_condition", text=text)
    return Chain(terms, parsed.relations)


def _expand_shorthand(text: str, all_names: str) -> str:
    """Return `text` with `x ∈ (0, 5]`, `positive` and `a, b > 0` as plain inequalities."""

    def expand_for_names(names: str | None, pattern: str) -> str:
        listed = (names or all_names).split(",")
        return ";" + ";".join(pattern.replace("{0}", name.strip()) for name in listed)

    def expand_set(pattern: str, match: re.Match[str]) -> str:
        return expand_for_names(match[1], pattern)

    def expand_interval(match: re.Match[str]) -> str:
        left, right = ("≤" if match[index] in "[]" else "<" for index in (2, 5))
        return expand_for_names(match[1], f"{match[3]} {left} {{0}} {right} {match[4]}")

    text = unicodedata.normalize("NFC", text).replace("ℝ", "R").replace("，", ",").strip("$ ")
    for set_pattern, pattern in _SETS.items():
        named = rf"(?:({_VARIABLE_LIST}){_MEMBERSHIP}|^\s*)(?:{set_pattern})\s*(?=$|[,;])"
        text = re.sub(named, partial(expand_set, pattern), text)
    text = _INTERVAL.sub(expand_interval, text)
    return _SHARED_INEQUALITY.sub(
        lambda match: expand_for_names(match[2], f"{match[1]} {{0}} {match[3]}"), text
    )


def _validate_term(term: Term, text: str) -> Term:
    """Return the normalized `term`. Raises InputError if it is undefined or too complex."""
    term = _normalize_term(term)
    if (value := term.value) is UNDEFINED:
        raise InputError("no_value", text=text)
    if not any(iterate_exponentials(term)):  # Exponentials are checked after substitution.
        check_complexity(value)
    return term


def _normalize_term(term: Term) -> Term:
    """Return `term` with |a| as √(a²), and e as a variable except in e^x.

    Raises InputError for any other function.
    """
    if not isinstance(term, Op):
        return as_term(Symbol("e")) if term.value == E else term
    args = [_normalize_term(arg) for arg in term.args]
    if (term.op == "exp" or (term.op == "^" and term.args[0].value == E)) and _list_variables(
        args[-1]
    ):
        return as_term(E) ** args[-1]
    if term.op == "abs":
        return root(args[0] ** 2)
    if term.op not in _OPERATIONS or (term.op == "root" and _list_variables(args[1])):
        raise InputError("not_algebraic", text=abbreviate_value(format_plain(term)))
    return Op(term.op, *args)
