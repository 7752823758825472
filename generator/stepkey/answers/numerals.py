"""Parses one typed quantity: arithmetic, its restatements, its decimal notation and its unit."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product

from stepkey.answers.base import MAX_LIST_READINGS, AnswerContext
from stepkey.answers.claims import (
    Amount,
    MatchLevel,
    Reading,
    find_weakest_link,
    normalize_word,
    to_claim,
)
from stepkey.answers.phrases import get_phrase_pattern, is_phrase
from stepkey.answers.units import Unit, find_mentioned_units, parse_unit, split_unit
from stepkey.errors import InputError
from stepkey.expressions.parser import get_last_digit_position, parse_readings
from stepkey.expressions.rounding import format_decimal, scale_to_integer
from stepkey.expressions.terms import Chain
from stepkey.expressions.values import UNDEFINED, is_constant

MAX_RESTATEMENTS = 4
INFINITY = "∞"
_PLAIN_NUMBER = re.compile(r"-?[0-9./]+")
_ELLIPSIS = re.compile(r"(\d*)\.(\d{1,30})\s*(?:\.{2,4}|…|⋯|\\[lc]?dots)(?=\s*(%?))")
_SPACED_EXPONENT = re.compile(r"(?<=\d) ?[eE] ?([-+−]) ?(?=\d)")
_BARE_LOGARITHM = re.compile(r"\\?log(?![_₀-₉a-z]|(?:2|10) ?\()")  # Courses use base e, 10 or 2.
_SPACED_NUMERAL = re.compile(r"[\d%]\s+\([\d.,/ %]+\)\.?$")
_PARENTHESIZED = re.compile(
    r"(.*[^-+*/^×÷(\s])\s*\(\s*[=≈~]?((?:[^()]|\([^()]*\))+)\)\.?", re.DOTALL
)


def parse_quantity(text: str, context: AnswerContext) -> list[Reading]:
    """Return the readings of one number, which may be written in several equal forms."""
    if _PLAIN_NUMBER.fullmatch(text) and ".." not in text:
        return [Reading(to_claim(working.terms[-1]), working) for working in parse_readings(text)]
    if is_phrase(text, "undefined") or UNDEFINED.value in context.glossary.get(
        normalize_word(text).strip("$. "), ()
    ):
        return [Reading(UNDEFINED)]
    if is_phrase(text.lstrip("+-−"), "infinity"):
        return [Reading(INFINITY)]
    restated_readings = list(_parse_restatements(text, context))
    if restated_readings and _SPACED_NUMERAL.search(text):  # It is not a factor.
        return restated_readings
    try:
        workings, unit = _parse_form(text, context)
    except InputError:
        if not restated_readings:
            raise
        return restated_readings
    return restated_readings + _apply_unit(workings, unit, context)


def _parse_form(text: str, context: AnswerContext) -> tuple[list[Chain], Unit | None]:
    """Return the readings of one form of a number, and its unit."""
    lead, note, percent = map(get_phrase_pattern, ("lead", "rounding_note", "percent"))
    text = re.sub(rf"\s*{get_phrase_pattern('sentence_ending')}\.?$", "", text)
    text = re.sub(rf"^{lead}\s*(?=[-−\d.(√\\$€£₩])", "", text.strip(), flags=re.IGNORECASE)
    text = re.sub(rf",?\s+\(?(?:to )?(?:\d+ ?)?{note}\)?$", "", text, flags=re.IGNORECASE)
    for name in filter(None, (context.unit or "").split("|")):
        if not parse_unit(name):  # A unit that only this question knows.
            text = text.removesuffix(name)
    text, unit = split_unit(re.sub(rf"\s*{percent}$", "%", text, flags=re.IGNORECASE))
    spellings = [
        _BARE_LOGARITHM.sub(logarithm, _SPACED_EXPONENT.sub(exponent, expanded))
        for expanded in _expand_ellipsis(text, context)
        for exponent in (r"\g<0>", r"e\1")
        for logarithm in (r"\g<0>", "log_{10}", "log_{2}")
    ]
    workings = [
        working for spelling in dict.fromkeys(spellings) for working in parse_readings(spelling)
    ]
    for working in workings:
        if inequalities := set(working.relations) - {"=", "≈"}:
            raise InputError("unreadable", near=min(inequalities))
    return workings, unit


def _expand_ellipsis(text: str, context: AnswerContext) -> Iterator[str]:
    """Yield `text` with a decimal such as 0.666… as a repeating, truncated or rounded one."""
    if not (match := _ELLIPSIS.search(text)):
        yield text
        return
    whole, digits, percent_sign = match.groups()
    spellings = []
    if repeating := re.fullmatch(r"(\d*?)(\d+?)\2+", digits):
        spellings.append(rf"{whole or 0}.{repeating[1]}\overline{{{repeating[2]}}}")
    if is_constant(context.expected):
        expected = abs(context.expected) * (100 if percent_sign else 1)
        if scale_to_integer(expected, len(digits), cut_off=True) == int(whole + digits):
            spellings.append(format_decimal(expected, len(digits)))
    for spelling in [*spellings, f"{whole}.{digits}"]:
        yield text[: match.start()] + spelling + text[match.end() :]


def _parse_restatements(text: str, context: AnswerContext) -> Iterator[Reading]:
    """Yield the readings of `8/9 (0.889)` or `8/9 or 0.889` as a chain of equalities."""
    separator = rf",?\s*(?<![a-z]){get_phrase_pattern('restatement')}(?![a-z]),?\s*|[,;]\s+|;"
    forms = re.split(separator, text, flags=re.IGNORECASE)
    is_list = len(forms) > 1
    if not is_list and re.fullmatch(r"[^,]*[/.%][^,]*,[^,]*[/.%][^,]*", text):
        forms, is_list = text.split(","), True
    forms = [
        piece for form in forms[: MAX_RESTATEMENTS + 1] for piece in _split_parenthesized(form)
    ]
    if not 1 < len(forms) <= MAX_RESTATEMENTS:
        return
    with suppress(InputError):
        parsed_forms = [_parse_form(form, context) for form in forms]
        units = {unit.powers: unit for _, unit in parsed_forms if unit}
        combinations = product(*(workings for workings, _ in parsed_forms))
        for workings in islice(combinations, MAX_LIST_READINGS if len(units) < 2 else 0):
            working = _join_forms(workings)
            # Different values are a list, or a product as in 2(3), unless a space sets one apart.
            is_equality = find_weakest_link(working)[1] is not MatchLevel.NONE
            if is_equality or (not is_list and re.search(r"\s\([^()]*\)\.?$", text)):
                yield from _apply_unit([working], next(iter(units.values()), None), context)


def _split_parenthesized(form: str) -> Sequence[str]:
    match = _PARENTHESIZED.fullmatch(form)
    return match.groups() if match and not parse_unit(match[2]) else [form]


def _join_forms(workings: tuple[Chain, ...]) -> Chain:
    """Return one chain that ends in the most precise decimal, which is the one that is judged."""
    ordered = sorted(workings, key=lambda working: get_last_digit_position(working.terms[-1]) or 0)
    terms = tuple(chain.from_iterable(working.terms for working in ordered))
    relations = [relation for working in ordered for relation in ("=", *working.relations)]
    return Chain(terms, tuple(relations[1:]))


def _apply_unit(workings: list[Chain], unit: Unit | None, context: AnswerContext) -> list[Reading]:
    """Return the readings of `workings` in `unit`, with a defect if it is not the part's unit."""
    found = [Reading(to_claim(working.terms[-1]), working) for working in workings]
    if unit is None:
        return found
    if context.unit is None:
        mentioned_units = find_mentioned_units(context.question_text) if unit.powers else None
        if not mentioned_units or mentioned_units >= {base_unit for base_unit, _ in unit.powers}:
            return found
        defect = InputError("unit_not_in_question", unit=unit.text)
        return [replace(reading, defect=defect) for reading in found]
    names = context.unit.split("|")
    expected_units = [parse_unit(name) or Unit(name) for name in names]
    comparable = [other for other in expected_units if other.dimensions == unit.dimensions]
    scale = unit.factor / comparable[0].factor if comparable else None
    if scale == 1:
        return found
    defect = InputError("wrong_unit" if names[0] else "no_unit", unit=unit.text, expected=names[0])
    converted = [
        Reading(replace(reading.claim, scale=scale))
        for reading in found
        if scale
        and isinstance(reading.claim, Amount)
        and find_weakest_link(reading.working)[1] >= MatchLevel.ROUNDED
    ]
    return [*(replace(reading, defect=defect) for reading in found), *converted]
