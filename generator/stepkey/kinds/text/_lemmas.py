"""Finds English lemmas in the built-in lexicon, then in lemminflect, then by spelling rules."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from stepkey.kinds._data import load_data
from stepkey.kinds.text._lemma_candidates import list_base_forms
from stepkey.kinds.text._optional_imports import import_optional
from stepkey.kinds.text._porter import is_short_syllable
from stepkey.problem import InputError
from stepkey.problem.givens import parse_label

LOOKUP_CACHE_SIZE = 4096
# The lemminflect tags of each part of speech.
PARTS_OF_SPEECH = {
    "noun": ("NOUN",),
    "verb": ("VERB", "AUX"),
    "adjective": ("ADJ",),
    "adverb": ("ADV",),
}
SUFFIXES = {"noun": ("s",), "verb": ("s", "ed", "ing"), "adjective": ("er", "est")}
SUFFIXES["adverb"] = SUFFIXES["adjective"]
_COMPOUND = re.compile(r"(.+-|under|over|fore|out|mis|pre|re|un|up|co|de)([a-z]{3,})")
_POS_ABBREVIATIONS = {"n": "noun", "v": "verb", "a": "adjective", "adj": "adjective"}
_POS_ABBREVIATIONS |= {"r": "adverb", "adv": "adverb"}


def parse_part_of_speech(raw: object) -> str:
    """Return the full name of the part of speech `raw`, or raise `InputError`."""
    name = parse_label(raw).lower()
    if (pos := _POS_ABBREVIATIONS.get(name, name)) not in PARTS_OF_SPEECH:
        raise InputError("not_one_of", value=raw).with_suggestion(name, PARTS_OF_SPEECH)
    return pos


class Lookup(NamedTuple):
    """The lemmas of a word, and whether a dictionary confirms them."""

    lemmas: tuple[str, ...]  # The likeliest is first.
    known: bool


@cache
def load_lexicon() -> dict[tuple[str, str], list[str]]:
    """Return the built-in lemmas, keyed by word and part of speech."""
    lemmas: dict[tuple[str, str], list[str]] = {}
    for section in load_data("lemmas").values():
        for pos in PARTS_OF_SPEECH:
            for word, matches in parse_entries(section.get(pos, "")).items():
                lemmas[word, pos] = matches
    return lemmas


def parse_entries(entries: str) -> dict[str, list[str]]:
    """Return the lemmas by word from a string such as `went:go leaves:leaf,leave`."""
    pairs = (entry.split(":") for entry in entries.split())
    return {word: lemmas.split(",") for word, lemmas in pairs}


@cache
def _load_new_words() -> frozenset[tuple[str, str]]:
    """Return the (word, part of speech) pairs that questions present as out of vocabulary."""
    entries = (section.get("new", {}).items() for section in load_data("lemmas").values())
    return frozenset(
        (word, pos) for new in entries for pos, words in new for word in parse_entries(words)
    )


@lru_cache(maxsize=LOOKUP_CACHE_SIZE)
def lookup_lemmas(word: str, pos: str) -> Lookup:
    """Return the lemmas of `word` as `pos`.

    Raises `InputError` if the built-in lexicon lacks `word` and lemminflect is not installed.
    """
    if entries := load_lexicon().get((word, pos)):
        return Lookup(tuple(entries), known=True)
    guessed_lemma = guess_lemma(word, pos)
    if (word, pos) in _load_new_words():
        return Lookup((guessed_lemma,), known=False)
    if pos == "noun" and word.removesuffix("s") in _load_ie_nouns():
        spellings = _load_ie_nouns()[word.removesuffix("s")]
        return Lookup(spellings if word.endswith("s") else (word,), known=True)
    if pos == "noun" and word.endswith("'s"):
        return lookup_lemmas(word.removesuffix("'s"), pos)
    if matches := _get_dictionary_lemmas(word, pos):
        # Of a noun in -ves it lists the rare lemma first, as "leave" before "leaf".
        matches.sort(key=lambda lemma: pos == "noun" and lemma.endswith("ve"))
        if pos == "adverb":  # It lists the comparative "later" under "late" only as an adjective.
            matches += (b for b in _get_dictionary_lemmas(word, "adjective") if _is_lemma(b, pos))
        return Lookup(tuple(dict.fromkeys(matches)), known=True)
    return _infer_lemmas(word, pos)


def _infer_lemmas(word: str, pos: str) -> Lookup:
    """Return the lemmas of a `word` that the dictionary does not list as `pos`.

    A candidate that the dictionary confirms overrides the spelling rules. Without one, every
    candidate is accepted.
    """
    suffix = find_suffix(word, pos)
    bases = list_base_forms(word, pos, suffix)
    if confirmed := [base for base in bases if _is_lemma(base, pos)]:
        return Lookup(tuple(confirmed), known=True)
    is_headword = _is_lemma(word)
    if is_headword and (pos != "verb" or not bases):
        return Lookup((word,), known=True)
    # Only a noun or an adjective converts freely to a verb, as in "texted".
    converted = [b for b in bases if _is_lemma(b, "noun") or _is_lemma(b, "adjective")]
    if converted and pos == "verb":
        return Lookup(tuple(dict.fromkeys([*converted, guess_lemma(word, pos)])), known=False)
    may_be_uninflected = is_headword or (
        suffix in ("er", "est") and not word.endswith(f"i{suffix}")
    )
    candidates = [*converted, *_list_compound_lemmas(word, pos), guess_lemma(word, pos), *bases]
    if may_be_uninflected:
        candidates.append(word)
    return Lookup(tuple(dict.fromkeys(candidates)), known=False)


def _list_compound_lemmas(word: str, pos: str) -> list[str]:
    """Return the lemmas of `word` as a prefix and a dictionary word: "unfroze" gives "unfreeze"."""
    match = _COMPOUND.fullmatch(word)
    return [match[1] + lemma for lemma in _get_dictionary_lemmas(match[2], pos)] if match else []


def _get_dictionary_lemmas(word: str, pos: str) -> list[str]:
    tagged = import_optional("lemminflect", word).getAllLemmas(word)
    return [lemma for tag in PARTS_OF_SPEECH[pos] for lemma in tagged.get(tag, ())]


def _is_lemma(word: str, pos: str | None = None) -> bool:
    """Return whether the dictionary has the headword `word` as `pos`, or with None as anything."""
    return any(word in _get_dictionary_lemmas(word, p) for p in ([pos] if pos else PARTS_OF_SPEECH))


@cache
def _load_ie_nouns() -> dict[str, tuple[str, ...]]:
    """Return the accepted spellings of each noun in -ie, whose plural looks like that of -y."""
    spellings = (entry.split(",") for entry in load_data("lemmas")["common"]["ie_nouns"].split())
    return {variants[0]: tuple(variants) for variants in spellings}


def lemmatize_with_wrong_pos(word: str, pos: str) -> str:
    """Return the lemma of `word` as a verb if `pos` is "noun", and otherwise as a noun."""
    if pos == "noun":
        return load_lexicon().get((word, "verb"), lookup_lemmas(word, pos).lemmas)[0]
    return load_lexicon().get((word, "noun"), [guess_lemma(word, "noun")])[0]


def find_suffix(word: str, pos: str) -> str:
    """Return the regular suffix of `word` that follows a base with a vowel, or ""."""
    match = re.fullmatch(rf".*[aeiouy].*?({'|'.join(SUFFIXES[pos])})", word)
    return match[1] if match and not word.endswith("ss") else ""


def strip_suffix(word: str, pos: str) -> str:
    return word.removesuffix(find_suffix(word, pos))


def guess_lemma(word: str, pos: str) -> str:
    """Return `word` with its regular suffix removed and the spelling change reversed."""
    suffix, base = find_suffix(word, pos), strip_suffix(word, pos)
    if not suffix or word.endswith(("us", "is")):
        return word
    if suffix == "s":
        return re.sub(r"ie$", "y", re.sub(r"(ss|x|zz|ch|sh)e$", r"\1", base.removesuffix("'")))
    if base.endswith("i") and suffix != "ing":
        return f"{base[:-1]}y"
    if re.search(r"([bdgkmnprtv])\1$", base):
        return base[:-1]
    if is_short_syllable(base) or re.search(r"([cuv]|iz|[bcdfgkptz]l)$", base):
        return f"{base}e"
    return base


def classify_inflection(word: str, lemma: str, pos: str) -> str:
    """Return the id of the spelling rule that derives `word` from `lemma`, or "irregular"."""
    suffix = find_suffix(word, pos)
    spellings = {
        "same": lemma,
        "plain": lemma + suffix,
        "es": f"{lemma}es",
        "possessive": f"{lemma}'s",
        "y": lemma.removesuffix("y") + ("ies" if suffix == "s" else f"i{suffix}"),
        "doubled": lemma + lemma[-1] + suffix,
        "e": lemma.removesuffix("e") + suffix,
    }
    spellings = spellings if suffix else {"same": lemma}
    return next((name for name, spelling in spellings.items() if spelling == word), "irregular")
