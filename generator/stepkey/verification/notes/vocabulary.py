"""Word lists from `_notes.toml`, merged over all languages because notes may mix them."""

import re
from functools import lru_cache

from stepkey import wording

MAX_CACHED_WORD_LISTS = 256
_HANGUL = re.compile(r"[가-힣]")


@lru_cache(maxsize=MAX_CACHED_WORD_LISTS)
def get_words(key: str) -> frozenset[str]:
    """Return the lowercased entries of the comma-separated list `key`, from every language."""
    lists = (wording.load_wording(lang, "_notes").get(key, "") for lang in wording.LANGUAGES)
    return frozenset(word.strip().lower() for text in lists for word in text.split(",")) - {""}


@lru_cache(maxsize=MAX_CACHED_WORD_LISTS)
def _compile_pattern(key: str) -> re.Pattern[str]:
    """Return a pattern that matches any phrase of the list `key`, longest first."""

    def add_word_boundaries(phrase: str) -> str:
        before = "(?<![a-z])" if phrase[0].isascii() and phrase[0].isalpha() else ""
        after = "(?![a-z])" if phrase[-1].isascii() and phrase[-1].isalpha() else ""
        return before + re.escape(phrase) + after

    return re.compile(
        "|".join(
            map(add_word_boundaries, sorted(get_words(key), key=lambda word: (-len(word), word)))
        )
    )


def contains_phrase(key: str, text: str) -> bool:
    return bool(_compile_pattern(key).search(text.lower()))


def remove_phrases(key: str, text: str) -> str:
    """Return `text` in lowercase, with each phrase of the list `key` replaced by a space."""
    return _compile_pattern(key).sub(" ", text.lower())


def is_korean(word: str) -> bool:
    return bool(_HANGUL.match(word))


def find_stem(key: str, word: str) -> str:
    """Return the entry of the list `key` that equals `word`, or an empty string.

    A Korean word also matches by prefix, because a particle may follow the stem.
    """
    word = word.lower()
    if word in get_words(key):
        return word
    match = _compile_pattern(key).match(word) if is_korean(word) else None
    return match[0] if match else ""
