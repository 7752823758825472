"""Parses a run of numeric tokens into a term for each plausible reading."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from stepkey.errors import InputError
from stepkey.expressions.parser import parse_readings
from stepkey.expressions.rounding import get_magnitude
from stepkey.expressions.terms import Term
from stepkey.expressions.values import Number, is_constant
from stepkey.verification.notes.statements import create_group, format_source, is_binary
from stepkey.verification.notes.tokens import Token

MAX_MAGNITUDE = 3_000  # The largest decimal exponent that a report can format.
MAX_CACHED_EXPRESSIONS = 4096
ELLIPSIS = re.compile(r"(?<=\d) ?(?:\.{2,}|⋯|\\[lc]?dots)")
LOG_WITHOUT_BASE = re.compile(r"log(?![_\d])")
_FRACTION = r" ?(\d+ ?/ ?\d+)(?![\d.]| ?[!^])"
_FRACTION_DIVISOR = re.compile(rf"(÷){_FRACTION}")
# 3/4 ÷ 2/5 and 6 ÷ 1/2 are never left-associative, whereas 7 ÷ 9/3 may be.
_UNAMBIGUOUS_FRACTION_DIVISOR = re.compile(rf"(/ ?\d+ ?÷|÷(?= ?1 ?/)){_FRACTION}")


def parse_terms(run: Sequence[Token]) -> tuple[Term, ...]:
    """Return the readings of `run`, most likely first; none if it is not evaluable arithmetic."""
    texts = dict.fromkeys(
        division.sub(r"\1(\2)", ELLIPSIS.sub("", format_source(form)))
        for division in (_FRACTION_DIVISOR, _UNAMBIGUOUS_FRACTION_DIVISOR)
        for form in (run, _group_by_spacing(run))
    )
    return tuple(
        term
        for text in texts
        for variant in _expand_log_bases(text)
        for term in _parse_text(variant)
    )


def _expand_log_bases(text: str) -> list[str]:
    """Return `text` with each baseless logarithm in base e, 2 and 10."""
    if not LOG_WITHOUT_BASE.search(text):
        return [text]
    return [LOG_WITHOUT_BASE.sub(log, text) for log in ("log", "log_2 ", "log_10 ")]


def _group_by_spacing(run: Sequence[Token]) -> list[Token]:
    """Return `run` with the grouping that its spacing implies: 1/2 / 1/4 as (1/2) / (1/4)."""
    result: list[Token] = []
    chunk: list[Token] = []
    for token in run:
        if token.children:
            token = replace(token, children=_group_by_spacing(token.children))
        is_separator = token.text == "÷" or (token.follows_space and token.text != "^")
        if chunk and is_binary(token) and is_separator:
            result += [create_group(chunk), token]
            chunk = []
        else:
            chunk.append(token)
    has_division = any(token.text in ("/", "÷") for token in result)
    if has_division and chunk:
        return [*result, create_group(chunk)]
    return [piece for token in result for piece in token.children or [token]] + chunk


@lru_cache(maxsize=MAX_CACHED_EXPRESSIONS)
def _parse_text(text: str) -> tuple[Term, ...]:
    with suppress(InputError):
        terms = (chain.terms[0] for chain in parse_readings(text) if not chain.relations)
        return tuple(term for term in terms if _is_printable(term.value))
    return ()


def _is_printable(value: Number) -> bool:
    return is_constant(value) and abs(get_magnitude(value)) <= MAX_MAGNITUDE
