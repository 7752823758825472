"""Converts a spreadsheet number to text: as it is displayed, but with every stored digit."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import isfinite

MAX_CACHED_FORMATS = 256
# Quoted text, [colours and locales], escaped characters, and padding directives.
_LITERAL = re.compile(r'"[^"]*"|\[[^]]*\]|[\\_*].')
_DIGIT_MASK = re.compile(r'(?:"([A-Za-z]+)")?(0+(?:(?:\\?-|"-")0+)*)(?:_.)? ?')
_DISPLAYED_NUMBER = re.compile(r"-?(\d+)(?:[.,](\d+))?\s*(%?)")


@dataclass(frozen=True)
class NumberFormat:
    """The properties of a cell's format that affect its text."""

    decimal_places: int = 0  # A minimum: stored digits are never rounded away.
    is_percent: bool = False
    digit_mask: str = ""  # For a non-negative integer, such as "000" or "S00-000".


GENERAL = NumberFormat()


@lru_cache(maxsize=MAX_CACHED_FORMATS)
def parse_format_code(code: str) -> NumberFormat:
    """Return the format for an Excel format `code`. Only its first section is used."""
    section = code.partition(";")[0]
    if mask := _DIGIT_MASK.fullmatch(section):
        return NumberFormat(digit_mask=(mask[1] or "") + re.sub(r'[\\"]', "", mask[2]))
    placeholders = _LITERAL.sub("", section)
    if re.search(r"[a-z/]|,$", placeholders, re.IGNORECASE):  # Date, exponent, fraction or scale.
        return GENERAL
    decimals = re.search(r"\.(0*)", placeholders)
    return NumberFormat(len(decimals[1]) if decimals else 0, "%" in placeholders)


def infer_number_format(displayed_text: str, value: float) -> NumberFormat:
    """Return the format under which `value` appears as `displayed_text`."""
    match = _DISPLAYED_NUMBER.fullmatch(displayed_text)
    if not match:
        return GENERAL
    integer, decimals, percent_sign = match.groups("")
    if not decimals and not percent_sign:
        return NumberFormat(digit_mask="0" * len(integer))
    is_grouped = not percent_sign and abs(value) == float(integer + decimals) != 0  # As in 1,250.
    return GENERAL if is_grouped else NumberFormat(len(decimals), bool(percent_sign))


def format_number(value: float, number_format: NumberFormat = GENERAL) -> str:
    """Return `value` with 15 significant digits at most, padded as `number_format` displays it."""
    text = f"{value:.15g}"
    if number_format == GENERAL or not isfinite(value):
        return text
    if number_format.digit_mask:
        return _apply_digit_mask(text, number_format.digit_mask) if text.isdigit() else text
    number = Decimal(text).scaleb(2 if number_format.is_percent else 0)
    integer, _, decimals = f"{number:f}".partition(".")
    decimals = decimals.ljust(number_format.decimal_places, "0")
    return (
        integer + (f".{decimals}" if decimals else "") + ("%" if number_format.is_percent else "")
    )


def _apply_digit_mask(digits: str, mask: str) -> str:
    """Return `mask` with its zeros replaced by `digits`. The first zero takes any excess."""
    digits = digits.zfill(mask.count("0"))
    first_width = len(digits) - mask.count("0") + 1
    groups = iter([digits[:first_width], *digits[first_width:]])
    return re.sub("0", lambda _: next(groups), mask)
