"""Builds Korean words from morphemes, and recognizes the words that it can build."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from stepkey.kinds._data import load_data
from stepkey.kinds.text._hangul import (
    Morpheme,
    Word,
    add_final_consonant,
    get_final_consonant,
    has_bright_vowel,
)

SETTINGS = ("home", "school", "outing")
STEM_CLASSES = ("plain", "contracted", "irregular")
# After a consonant, after a vowel, and the tag.
PARTICLES = {
    "이": ("이", "가", "JKS"),
    "을": ("을", "를", "JKO"),
    "은": ("은", "는", "JX"),
    "도": ("도", "도", "JX"),
    "에": ("에", "에", "JKB"),
}
PAST_ENDINGS = ("다", "습니다", "어요")
PRESENT_ENDINGS = {"습니다": "ㅂ니다", "는다": "ㄴ다"}  # After a consonant, and after a vowel.


class VerbFrame(NamedTuple):
    """A verb stem, the nouns that it accepts and the particle that they take."""

    nouns: list[str]
    particle: str
    stem: str


@cache
def load_verb_frames(setting: str, stem_class: str) -> list[VerbFrame]:
    entries = map(str.split, load_data("morphemes")[setting][stem_class])
    return [VerbFrame(nouns.split("/"), particle, stem) for nouns, particle, stem in entries]


def build_noun(form: str, particle: str, plural: bool = False, tag: str = "NNG") -> Word:
    """Return the noun `form` with the allomorph of `particle` that its last syllable selects."""
    morphemes = [Morpheme(form, tag)]
    if plural:
        morphemes.append(Morpheme("들", "XSN"))
    written = "".join(morpheme.form for morpheme in morphemes)
    after_consonant, after_vowel, particle_tag = PARTICLES[particle]
    particle_morpheme = Morpheme(
        after_consonant if get_final_consonant(written) else after_vowel, particle_tag
    )
    return Word(written + particle_morpheme.form, (*morphemes, particle_morpheme))


def build_bare_word(form: str, tag: str) -> Word:
    return Word(form, (Morpheme(form, tag),))


def build_past_verb(stem: str, ending: str) -> Word:
    infinitive = load_data("morphemes")["verbs"][stem]
    tense = Morpheme(
        "았" if has_bright_vowel(stem, not infinitive.startswith(stem)) else "었", "EP"
    )
    return Word(
        add_final_consonant(infinitive, "ㅆ") + ending,
        (Morpheme(stem, "VV"), tense, Morpheme(ending, "EF")),
    )


def build_present_verb(stem: str, ending: str) -> Word:
    written = stem + ending
    if not get_final_consonant(stem):
        ending = PRESENT_ENDINGS[ending]
        written = add_final_consonant(stem, ending[0]) + ending[1:]
    return Word(written, (Morpheme(stem, "VV"), Morpheme(ending, "EF")))


def build_connective_verb(stem: str) -> Word:
    return Word(f"{stem}고", (Morpheme(stem, "VV"), Morpheme("고", "EC")))


@cache
def build_phrase_index() -> dict[tuple[str, ...], tuple[Word, ...]]:
    """Return every phrase of the lexicon, keyed by the surface forms of its words."""
    return {tuple(word.written for word in phrase): phrase for phrase in _iter_phrases()}


def _iter_phrases() -> Iterator[tuple[Word, ...]]:
    """Yield every phrase. A homographic verb (들었다, 보고) occurs only after one of its nouns."""
    data = load_data("morphemes")
    yield from ((build_bare_word(adverb, "MAG"),) for adverb in data["adverbs"].split())
    yield from ((build_bare_word(day, "MAG"),) for day in data["days"].split())
    yield from ((build_noun(time, "에"),) for time in data["times"].split())
    yield (build_bare_word("우리", "NP"),)
    for particle in PARTICLES:
        yield from ((build_noun(name, particle, tag="NNP"),) for name in data["names"].split())
        if particle != "이":  # 나 + 가 is 내가.
            for pronoun in data["pronouns"].split():
                yield (build_noun(pronoun, particle, tag="NP"),)
        for subject in (form for setting in SETTINGS for form in data[setting]["subjects"].split()):
            yield from ((build_noun(subject, particle, plural),) for plural in (False, True))
    for frame in (
        s for setting in SETTINGS for c in STEM_CLASSES for s in load_verb_frames(setting, c)
    ):
        finite = [build_past_verb(frame.stem, ending) for ending in PAST_ENDINGS]
        finite += [build_present_verb(frame.stem, ending) for ending in PRESENT_ENDINGS]
        yield from (
            (verb,) for verb in finite if verb.written[:2] not in data["homographs"].split()
        )
        for before in (build_noun(form, frame.particle) for form in frame.nouns):
            yield (before,)
            yield from ((before, verb) for verb in (*finite, build_connective_verb(frame.stem)))


def recognize_words(written: list[str]) -> tuple[list[Word], str]:
    """Return the words before the first unknown or ambiguous one, and its text ("" if none)."""
    words: list[Word] = []
    while rest := written[len(words) : len(words) + 2]:
        phrase = build_phrase_index().get(tuple(rest)) or build_phrase_index().get((rest[0],))
        if not phrase:
            return words, rest[0]
        words += phrase
    for index, word in enumerate(words):
        if _may_be_modifier(word, words[:index], words[index + 1 :]):
            return words[:index], " ".join(written[max(index - 1, 0) : index + 2])
    return words, ""


def _may_be_modifier(word: Word, before: list[Word], after: list[Word]) -> bool:
    """Return whether the context allows a noun phrase to be a verb that modifies the next noun.

    나는 is also a form of 날다, and 물을 of 묻다.
    """
    head, particle = word.morphemes[0], word.morphemes[-1]
    if head.tag == "NP" and particle.form == "는":
        starts_clause = not before or before[-1].morphemes[-1].tag == "EF"
        has_verb = any(other.morphemes[0].tag == "VV" for other in after)
        return not (starts_clause and has_verb)
    if len(head.form) == 1 and word.written == f"{head.form}을":
        return bool(before or after) and not (after and after[0].morphemes[0].tag in ("VV", "MAG"))
    return False
