"""Parses literals that may be either a number or a word."""

import re

from sympy import Expr

from stepkey.errors import InputError
from stepkey.expressions.parser import parse_number

# The years 1592-1598, a date, the bits 0110 and the shape 3×4 must not be evaluated.
_NON_ARITHMETIC = re.compile(r"\d+(?:[-–]\d+)+|\d+/\d+/\d+|0\d+|\d+ ?[x×] ?\d+")


def parse_number_or_word(text: str) -> Expr | str:
    """Return `text` as a number, or unchanged if it is not numeric.

    Raises InputError if it is numeric but ambiguous, too large or undefined.
    """
    if not re.search(r"\d|[π½¼¾]|^pi\b", text) or _NON_ARITHMETIC.fullmatch(text):
        return text
    try:
        return parse_number(text)
    except InputError as error:
        if error.code in ("ambiguous", "too_large", "no_value"):
            raise
        return text
