"""Compares names and student numbers in the forms in which people and spreadsheets write them."""

import re
import unicodedata
from functools import lru_cache

MAX_NAME_WORDS = 12
_LATIN_DIACRITICS = re.compile("[\u0300-\u036f]")
# Letters that have no Unicode decomposition, and apostrophes, which do not separate words.
_LETTER_FOLDING = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'’‘ʼ`", "")
)
_GERMAN_TRANSLITERATION = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def fold_case(text: str) -> str:
    """Return `text` without differences of case, width, Unicode form or spacing."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=4096)
def split_name(name: str) -> tuple[str, ...]:
    """Return the words of `name` in lower case, without Latin diacritics or punctuation."""
    text = _LATIN_DIACRITICS.sub("", unicodedata.normalize("NFKD", name).casefold())
    text = unicodedata.normalize("NFC", text.translate(_LETTER_FOLDING))
    # `\w` would drop the vowel signs of Indic scripts, which are marks.
    text = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text)
    return tuple(re.findall(r"\d+|[가-힣]+|[^\d 가-힣]+", text))


def get_name_keys(name: str) -> set[str]:
    """Return keys that two spellings of one name share, such as "Lee, Ann" and "ann lee"."""
    transliterated = (
        unicodedata.normalize("NFC", name).casefold().translate(_GERMAN_TRANSLITERATION)
    )
    keys = {
        "".join(words[start:] + words[:start])
        for words in (split_name(name), split_name(transliterated))
        for start in range(min(len(words), MAX_NAME_WORDS))
    }
    return keys or {name}


def is_partial_name(first: str, second: str) -> bool:
    """Return whether one name abbreviates the other: "Ann" or "A. Lee" for "Ann Marie Lee"."""
    return _is_abbreviation(split_name(first), split_name(second)) or _is_abbreviation(
        split_name(second), split_name(first)
    )


def _is_abbreviation(words: tuple[str, ...], full_words: tuple[str, ...]) -> bool:
    if len(words) == len(full_words) == 1 and re.fullmatch("[가-힣]{2,}", words[0]):
        return full_words[0][1:] == words[0]  # A Korean given name without the family name.
    remaining = list(full_words)
    for word in sorted(words, key=len, reverse=True):
        is_initial = len(word) == 1 and word.isascii() and word.isalpha()
        matches = [each for each in remaining if each == word or (is_initial and each[0] == word)]
        if not matches:
            return False
        remaining.remove(matches[0])
    return any(len(word) > 1 for word in words)


def strip_number_formatting(identifier: str) -> str:
    """Return `identifier` without a spreadsheet's additions: 1001 for "1,001" or "1001.0"."""
    if re.fullmatch(r"\d{1,3}([, ]\d{3})+(\.0+)?|\d+[.,]00?", identifier):
        return re.sub(r"[.,]00?$|\.0+$|[, ]", "", identifier)
    if re.fullmatch(r"\d\.\d+[eE]\+\d\d?", identifier):
        mantissa, _, exponent = identifier.lower().replace(".", "").partition("e+")
        if len(mantissa) == int(exponent) + 1:  # Otherwise digits have been lost.
            return mantissa
    return identifier


def normalize_identifier(identifier: str) -> str:
    """Return a key without case, separators or leading zeros: "1-3-7" for "1학년 03반 7번"."""
    text = unicodedata.normalize("NFKC", identifier).casefold().strip()
    if "@" in text:
        return text
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", text):  # Points as thousands separators.
        return text.replace(".", "")
    text = re.sub(r"(?<=\d)\s*(학년|반|번)", " ", strip_number_formatting(text))
    groups = re.findall(r"\d+|[^\W\d_]+", text)
    return "-".join(group.lstrip("0") or "0" for group in groups) or text
