"""Phrases that may stand in or around an answer, in every language at once."""

import re
from functools import lru_cache

from stepkey import wording
from stepkey.answers.claims import normalize_word

MAX_PHRASE_LISTS = 16


@lru_cache(maxsize=MAX_PHRASE_LISTS)
def get_phrases(list_name: str) -> frozenset[str]:
    """Return the normalized phrases under `typed.<list_name>` in the messages."""
    entries = (
        wording.load_wording(lang, "_messages")[f"typed.{list_name}"] for lang in wording.LANGUAGES
    )
    return frozenset(normalize_word(phrase) for entry in entries for phrase in entry.split(","))


@lru_cache(maxsize=MAX_PHRASE_LISTS)
def get_phrase_pattern(list_name: str) -> str:
    """Return a regular expression for any of those phrases, the longest first."""
    phrases = sorted(get_phrases(list_name), key=lambda phrase: (-len(phrase), phrase))
    return f"(?:{'|'.join(map(re.escape, phrases))})"


def is_phrase(text: str, list_name: str) -> bool:
    """Return whether `text`, apart from a final period, is in that list of phrases."""
    return normalize_word(text).strip(".") in get_phrases(list_name)
