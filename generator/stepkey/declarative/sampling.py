"""Parses the [draw] table of a kind file and samples values from it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sympy import Expr, Integer

from stepkey.declarative.formulas import DefinedNames, Scope, bind_names, parse_formula
from stepkey.declarative.literals import parse_number_or_word
from stepkey.declarative.schema import Translated, parse_identifier, parse_translations
from stepkey.errors import InputError, add_error_location
from stepkey.expressions.arithmetic import format_size
from stepkey.expressions.parser import get_last_digit_position
from stepkey.expressions.terms import Name, Term, as_given
from stepkey.expressions.values import approximate_rational, get_sign, is_constant
from stepkey.parsing.validation import check_not_empty
from stepkey.problem.givens import coerce_number, parse_label, parse_list
from stepkey.problem.random_source import RandomSource, SampleRejected

MAX_RANGE_STEPS = 10**15  # RandomSource has 53 bits of precision.
_STEP_SEPARATOR = re.compile(" (?:step|by) ", re.IGNORECASE)
_RANGE_SEPARATOR = re.compile(r"\.\.\.?|…|~| to ", re.IGNORECASE)
_DASHED_RANGE = re.compile(r"(-?[\d.]+%?) ?[-–] ?([\d.]+%?)")


@dataclass(frozen=True)
class NumberRange:
    """An inclusive range from `low` to `high` in increments of `step`."""

    low: Term
    high: Term
    step: Term


@dataclass(frozen=True)
class WordChoice:
    """A list of words, each identified by its first translation."""

    translations: list[tuple[str, Translated]]

    @property
    def default_word(self) -> str:
        return self.translations[0][0]


Distribution = NumberRange | WordChoice | list[Expr] | Term
SampledValues = dict[str, Expr | str]


def parse_draw_table(table: Mapping[str, Any]) -> dict[str, Distribution]:
    """Return the distribution of each name. An entry may refer to earlier names only."""
    draws: dict[str, Distribution] = {}
    for name, raw in table.items():
        with add_error_location("draw", name):
            draws[parse_identifier(name)] = _parse_distribution(raw, collect_defined_names(draws))
    return draws


def collect_defined_names(draws: Mapping[str, Distribution], *steps: str) -> DefinedNames:
    """Return the names in `draws` and `steps`, partitioned into numbers and words."""
    words = [name for name, distribution in draws.items() if isinstance(distribution, WordChoice)]
    return DefinedNames([name for name in (*draws, *steps) if name not in words], words)


def _parse_distribution(raw: object, defined_names: DefinedNames) -> Distribution:
    """Return `raw` as a list of choices, a range or a formula."""
    if isinstance(raw, list):
        return _parse_choices(check_not_empty(parse_list(raw)))
    if not isinstance(raw, str):
        return as_given(coerce_number(raw))
    text = " ".join(parse_label(raw).split())
    range_text, *step = _STEP_SEPARATOR.split(text, maxsplit=1)
    dashed_match = _DASHED_RANGE.fullmatch(range_text)
    endpoints = (
        dashed_match.groups() if dashed_match else _RANGE_SEPARATOR.split(range_text, maxsplit=1)
    )
    if len(endpoints) == 1:
        return parse_formula(text, defined_names)
    low, high = (parse_formula(endpoint.strip(), defined_names) for endpoint in endpoints)
    # The default step is 0.1 for 0.1..0.9, and 0.01 for 5%..20%.
    default_step = Integer(10) ** -max(
        0, get_last_digit_position(low) or 0, get_last_digit_position(high) or 0
    )
    return NumberRange(
        low, high, parse_formula(step[0], defined_names) if step else as_given(default_step)
    )


def _parse_choices(items: list[object]) -> WordChoice | list[Expr]:
    """Return `items` as numbers, or as words if any item is not a number."""
    translations = list(map(parse_translations, items))
    text = [parse_label(next(iter(translation.values()))) for translation in translations]
    values = list(map(parse_number_or_word, text))
    if any(isinstance(value, str) for value in values):
        return WordChoice(list(zip(text, translations, strict=True)))
    return values


def sample_values(draws: Mapping[str, Distribution], rng: RandomSource) -> SampledValues:
    """Return one value for each name in `draws`.

    Raises SampleRejected if a range is empty or a formula is undefined, and InputError if a range
    has more than MAX_RANGE_STEPS steps.
    """
    values: SampledValues = {}
    scope: dict[str, Name] = {}
    for name, distribution in draws.items():
        if isinstance(distribution, WordChoice):
            values[name], _ = rng.pick(distribution.translations)
        else:
            with add_error_location("draw", name):
                values[name] = value = _sample_number(distribution, scope, rng)
            scope[name] = Name(name, value)
    return values


def _sample_number(
    distribution: NumberRange | list[Expr] | Term, scope: Scope, rng: RandomSource
) -> Expr:
    if isinstance(distribution, list):
        return rng.pick(distribution)
    if isinstance(distribution, Term):
        return _evaluate_term(distribution, scope)
    low, high, step = (
        _evaluate_term(endpoint, scope)
        for endpoint in (distribution.low, distribution.high, distribution.step)
    )
    rng.require(get_sign(step) > 0 and get_sign(high - low) >= 0)
    if (step_count := int(approximate_rational((high - low) / step))) > MAX_RANGE_STEPS:
        raise InputError(
            "wide_range", count=format_size(step_count + 1), most=f"{MAX_RANGE_STEPS:,}"
        )
    return low + step * rng.between(0, step_count)


def _evaluate_term(term: Term, scope: Scope) -> Expr:
    """Return the value of `term` in `scope`. Raise SampleRejected if it is not a constant."""
    if not is_constant(value := bind_names(term, scope).value):
        raise SampleRejected
    return value


def build_scope(values: SampledValues) -> dict[str, Name]:
    """Return the numeric `values` as named terms."""
    return {name: Name(name, value) for name, value in values.items() if not isinstance(value, str)}
