"""Converts user text to file names that are valid on Linux, macOS and Windows."""

import re
import unicodedata
from collections.abc import Iterable

lazy import regex

MAX_NAME_GRAPHEMES = 48
MAX_NAME_BYTES = 200  # File systems allow 255. Callers add prefixes, counters and extensions.
_WINDOWS_RESERVED_NAME = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)
_JOINERS = "\u200c\u200d"  # ZWNJ and ZWJ are part of Persian and Indic spelling.


def to_safe_name(text: str) -> str:
    """Return the words of `text`, with their combining marks, in NFC and joined by hyphens."""
    name = _truncate_name("-".join(_split_words(unicodedata.normalize("NFC", text)))).rstrip("-")
    return f"{name}-" if _WINDOWS_RESERVED_NAME.fullmatch(name) else name or "untitled"


def to_safe_names(texts: Iterable[str]) -> list[str]:
    """Return `to_safe_name` of each of `texts`, unique on case-insensitive file systems."""
    names: dict[str, str] = {}
    for text in texts:
        name = base_name = to_safe_name(text)
        suffix = 1
        while fold_name(name) in names:
            suffix += 1
            name = f"{base_name}-{suffix}"
        names[fold_name(name)] = name
    return list(names.values())


def fold_name(name: str) -> str:
    """Return the key under which a case-insensitive file system compares `name`."""
    return unicodedata.normalize("NFC", name.casefold())


def _split_words(text: str) -> list[str]:
    characters = [" "]
    for character in text:
        is_combining = character in _JOINERS or unicodedata.category(character).startswith("M")
        is_retained = character.isalnum() or (is_combining and characters[-1] != " ")
        characters.append(character if is_retained else " ")
    return "".join(characters).split()


def _truncate_name(name: str) -> str:
    """Return the longest prefix of whole grapheme clusters within both length limits."""
    if len(name) <= MAX_NAME_GRAPHEMES:  # A code point has at most 4 bytes.
        return name
    prefix = ""
    for grapheme in regex.findall(r"\X", name)[:MAX_NAME_GRAPHEMES]:
        if len((prefix + grapheme).encode()) > MAX_NAME_BYTES:
            break
        prefix += grapheme
    return prefix
