"""Analyzes arbitrary Korean text with Kiwi and converts the result to the Sejong scheme."""

from collections.abc import Iterator
from functools import cache, lru_cache
from math import inf
from statistics import fmean
from typing import Any

import regex

from stepkey.kinds.text._ambiguity import select_analyses
from stepkey.kinds.text._hangul import (
    STEMS,
    Morpheme,
    Word,
    has_bright_vowel,
    to_compatibility_jamo,
)
from stepkey.kinds.text._optional_imports import import_optional

ANALYSIS_COUNT = 20
ANALYSIS_CACHE_SIZE = 4096
CONTEXT_WORD_COUNT = 3  # On each side of a word.
_TO_BRIGHT_VOWEL = str.maketrans("어었", "아았")
# Endings that Kiwi keeps whole, or spells as they sound.
_ENDING_REPLACEMENTS = {"세요": "시 어요", "으세요": "으시 어요", "예요": "에요"}


@cache
def _load_kiwi(kiwipiepy: Any) -> Any:
    return kiwipiepy.Kiwi(load_multi_dict=False)  # That dictionary has names with spaces in them.


def analyze_text(text: str, unrecognized_text: str) -> list[tuple[Word, ...]]:
    """Return the plausible analyses of each word of `text`, the likeliest first.

    Raises `InputError`, quoting `unrecognized_text`, if Kiwi is not installed.
    """
    kiwi = _load_kiwi(import_optional("kiwipiepy", unrecognized_text))
    # Tokens of one word touch or overlap. A space or a mark lies between two words.
    groups: list[list[Any]] = []
    for token in filter(_is_alphanumeric, kiwi.tokenize(text)):
        if not groups or token.start > max(other.end for other in groups[-1][-3:]):
            groups.append([])
        groups[-1].append(token)
    starts = [*(group[0].start for group in groups), len(text)]
    analyses: list[tuple[Word, ...]] = []
    for index, group in enumerate(groups):
        start, end = group[0].start, max(token.end for token in group)
        before = text[starts[max(index - CONTEXT_WORD_COUNT, 0)] : start]
        after = text[end : starts[min(index + CONTEXT_WORD_COUNT + 1, len(groups))]]
        best = Word(text[start:end], tuple(_convert_tokens(group)))
        previous_tag = analyses[-1][0].morphemes[-1].tag if analyses else ""
        precedes_final_noun = index == len(groups) - 2 and groups[-1][-1].tag.startswith("NN")
        analyses.append(
            _analyze_in_context(kiwi, best, before, after, previous_tag, precedes_final_noun)
        )
    return analyses


@lru_cache(maxsize=ANALYSIS_CACHE_SIZE)
def _analyze_in_context(
    kiwi: Any, best: Word, before: str, after: str, previous_tag: str, precedes_final_noun: bool
) -> tuple[Word, ...]:
    """Return the plausible analyses of the word that Kiwi analyses as `best` in the whole text."""
    scores = _score_analyses(kiwi, before, best.written, after)
    top_score = max(scores.values(), default=0.0)
    costs = {word: top_score - score for word, score in scores.items() if word != best}
    return select_analyses(
        {best: 0.0} | costs,
        previous_tag,
        precedes_final_noun,
        lambda word: _probe_stem(kiwi, before, word, after),
    )


def _score_analyses(kiwi: Any, before: str, written: str, after: str) -> dict[Word, float]:
    """Return the best log probability of each analysis of the word `written` in its context."""
    start, end = len(before), len(before) + len(written)
    scores: dict[Word, float] = {}
    for tokens, score in kiwi.analyze(before + written + after, top_n=ANALYSIS_COUNT):
        word_tokens = [
            token for token in tokens if start <= token.start < end and _is_alphanumeric(token)
        ]
        if (
            word_tokens
            and word_tokens[0].start == start
            and max(token.end for token in word_tokens) == end
        ):
            scores.setdefault(Word(written, tuple(_convert_tokens(word_tokens))), score)
    return scores


def _probe_stem(kiwi: Any, before: str, word: Word, after: str) -> float:
    """Return the mean log probability of the stem of `word` before endings that keep it intact."""
    stem = word.morphemes[0].form
    probes = [("고", ""), ("지", ""), ("던", after if word.morphemes[-1].tag == "ETM" else "")]
    return fmean(
        max(
            (
                score
                for analysis, score in _score_analyses(kiwi, before, stem + ending, rest).items()
                if analysis.morphemes[0].form == stem and analysis.morphemes[0].tag in STEMS
            ),
            default=-inf,
        )
        for ending, rest in probes
    )


def _is_alphanumeric(token: Any) -> bool:
    return bool(regex.search(r"[\p{L}\p{N}]", token.form))


def _convert_tokens(tokens: list[Any]) -> Iterator[Morpheme]:
    """Yield Kiwi's `tokens` as Sejong morphemes, with vowel harmony applied."""
    follows_bright_stem = False
    for token in tokens:
        form, (tag, _, inflection) = to_compatibility_jamo(token.form), token.tag.partition("-")
        if tag.startswith("E"):
            *honorific, form = _ENDING_REPLACEMENTS.get(form, form).split()
            yield from (Morpheme(part, "EP") for part in honorific)
            if follows_bright_stem and not honorific:  # Kiwi writes 어 after every stem.
                form = form[0].translate(_TO_BRIGHT_VOWEL) + form[1:]
        yield Morpheme(form, tag)
        follows_bright_stem = tag in STEMS and has_bright_vowel(form, irregular=inflection == "I")
