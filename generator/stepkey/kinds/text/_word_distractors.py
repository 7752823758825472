"""Generates the pools from which the distractors of a stem or a lemma are selected.

A pool of the answer's own variants would make the answer the shortest and the most typical option.
So each pool has words that are shorter than the answer, and variants of wrong bases.
"""

import re
from collections.abc import Iterable
from functools import cache

from stepkey.kinds._data import load_data
from stepkey.kinds.text import _lemmas as english
from stepkey.kinds.text._porter import is_short_syllable, stem_word, trace_rules

MAX_OVERSTEMMED_LETTERS = 3
MIN_POOL_SIZE = 3
MAX_SHORT_WORD_LENGTH = 4  # A longer word has enough truncations without forms such as "loggede".


def list_stem_distractors(word: str) -> list[str]:
    """Return `word` truncated at positions around its stem's end, with Porter's respellings."""
    result = stem_word(word)
    min_length = max(len(result) - MAX_OVERSTEMMED_LETTERS, min(2, len(result) - 1), 1)
    prefixes = [word[:length] for length in range(min_length, min(len(result) + 4, len(word) + 1))]
    bases = [*prefixes, *(match.result for match in trace_rules(word))]
    bases += [
        word[:-1],
        word[:-2],
        english.strip_suffix(word, "verb"),
        english.guess_lemma(word, "verb"),
    ]
    candidates = [word, *bases, *_list_respellings(bases, word), *_list_related_forms(word)]
    candidates = _exclude_words(candidates, [result])
    # No rule lengthens a word, so a longer option is a last resort.
    feasible = [candidate for candidate in candidates if len(candidate) <= len(word)]
    return feasible if len(feasible) >= MIN_POOL_SIZE else candidates


def list_lemma_distractors(word: str, pos: str) -> list[str]:
    """Return real words that resemble the lemma of `word`, and wrong ways to remove its ending."""
    lemmas = english.lookup_lemmas(word, pos).lemmas
    similar_words = _load_similar_words(pos).get(lemmas[0], [])
    bases = [word, stem_word(word), english.strip_suffix(word, pos), lemmas[0][:-1]]
    if word != lemmas[0]:
        bases.append(word[:-1])
    if not similar_words:
        bases += [lemmas[0][:-2], f"{lemmas[0]}s", *_list_respellings(lemmas, word)]
    return _exclude_words([*similar_words, *bases, *_list_respellings(bases, word)], lemmas)


def list_shared_distractors(word: str, pos: str) -> list[str]:
    """Return the pool for one list of options that serves both the lemma and the stem of `word`."""
    # Without "berrys" or "berryes", the stem "berri" is the medoid beside "berry" and "berries".
    misspellings = [f"{word[:-3]}ys", f"{word[:-3]}yes"] if word.endswith("ies") else []
    return [*list_lemma_distractors(word, pos), *list_stem_distractors(word), *misspellings]


def _list_related_forms(word: str) -> list[str]:
    """Return forms of `word` with another ending, which form clusters away from its stem."""
    suffix, base = english.find_suffix(word, "verb"), english.strip_suffix(word, "verb")
    if suffix in ("ed", "ing"):
        can_double = is_short_syllable(base) and base[-1] not in "ck"
        doubled = [base + base[-1], f"{base}{base[-1]}e"] if can_double else []
        return [*doubled, f"{base}er", _add_s_suffix(english.guess_lemma(word, "verb"))]
    if word.endswith("ed"):  # As if the rule eed → ee applied to "fled".
        return [f"{word[:-1]}e"]
    if word.endswith("es"):
        return [f"{base}d", f"{base}r"]
    return [] if suffix else [_add_s_suffix(word)]


def _add_s_suffix(base: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"([sxz]|[cs]h)$", r"\1e", base)) + "s"


def _list_respellings(bases: Iterable[str], word: str) -> list[str]:
    """Return each of `bases` with a final e restored or removed, or with y and i exchanged."""
    rules = ((r"(?<=[^aeiouy])$", "e"), (r"e$", ""), (r"(?<=..[^aeiou])i$", "y"), (r"y$", "i"))
    if len(word) > MAX_SHORT_WORD_LENGTH and not word.endswith(("e", "y")):
        bases = [base for base in bases if base not in (word, word[:-1]) or base.endswith("e")]
    return [re.sub(pattern, ending, base) for base in bases for pattern, ending in rules]


def _exclude_words(words: Iterable[str], excluded: Iterable[str]) -> list[str]:
    excluded = {"", *excluded}
    return [word for word in dict.fromkeys(words) if word not in excluded]


@cache
def _load_similar_words(pos: str) -> dict[str, list[str]]:
    return english.parse_entries(load_data("similar-words").get(pos, ""))
