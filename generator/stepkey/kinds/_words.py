"""Splits text into words, the same way for every kind."""

from functools import cache

import regex

# A word keeps the apostrophes and hyphens inside it, and a number its point or commas.
_WORD = (
    r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:(?:['\-]|(?<=\d)[.,](?=\d))[\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*"
)
# U.S.A., Ph.D., U.K.'s
_ABBREVIATION = (
    rf"(?:\p{{Lu}}\p{{Ll}}|\p{{Latin}})(?:\.\p{{Latin}}(?![\p{{Latin}}\d]))+\.?(?:['\-]{_WORD})?"
)
_MARK = r"(?=[^\s\p{C}])\X"
_TO_ASCII_PUNCTUATION = str.maketrans("’ʼ‐‑", "''--", "\xad")


def tokenize_text(text: str, marks: bool = False, abbreviations: bool = False) -> list[str]:
    """Return the tokens of `text`.

    With `marks`, each punctuation mark is a token. With `abbreviations`, U.S.A. is one token.
    """
    return _compile_pattern(marks, abbreviations).findall(text.translate(_TO_ASCII_PUNCTUATION))


@cache
def _compile_pattern(marks: bool, abbreviations: bool) -> regex.Pattern[str]:
    alternatives = [_ABBREVIATION, _WORD] if abbreviations else [_WORD]
    if marks:
        alternatives.append(_MARK)
    return regex.compile("|".join(alternatives))
