"""Korean words, morphemes and the sound changes at morpheme boundaries."""

from typing import NamedTuple

FINALS = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
STEMS = ("VV", "VA", "VX", "VCN", "XSV", "XSA")
_ELIDED_FINALS = {"ㄷ": "digeut", "ㅂ": "bieup", "ㅅ": "siot", "ㅎ": "hieut", "ㄹ": "rieul"}


class Morpheme(NamedTuple):
    """The underlying form of a morpheme and its Sejong tag."""

    form: str
    tag: str


class Word(NamedTuple):
    """A space-delimited word: its surface form `written` and its morphemes."""

    written: str
    morphemes: tuple[Morpheme, ...]


class Fusion(NamedTuple):
    """The morphemes `start:end` of a word, which fuse into the surface form `written`."""

    start: int
    end: int
    written: str


def get_final_consonant(text: str) -> str:
    """Return the final consonant of the last syllable, or "" if it has none."""
    return (
        FINALS[(ord(text[-1]) - ord("가")) % len(FINALS)].strip() if _ends_in_hangul(text) else ""
    )


def get_vowel(text: str) -> str:
    """Return the vowel of the last syllable, or "" if `text` does not end in Hangul."""
    if not _ends_in_hangul(text):
        return ""
    return VOWELS[(ord(text[-1]) - ord("가")) // len(FINALS) % len(VOWELS)]


def _ends_in_hangul(text: str) -> bool:
    return "가" <= text[-1:] <= "힣"


def add_final_consonant(text: str, consonant: str) -> str:
    """Return `text` with `consonant` added to its last syllable, which must be open."""
    return text[:-1] + chr(ord(text[-1]) + FINALS.index(consonant))


def to_compatibility_jamo(form: str) -> str:
    """Return `form` with each final jamo replaced by the code point that a keyboard types."""
    return "".join(
        FINALS[ord(char) - 0x11A7] if "\u11a8" <= char <= "\u11c2" else char for char in form
    )


def has_bright_vowel(stem: str, irregular: bool) -> bool:
    """Return whether vowel harmony selects 아 and 았 after `stem`, and not 어 and 었."""
    if irregular and get_final_consonant(stem) == "ㅂ":
        return stem.endswith(("돕", "곱"))
    if get_vowel(stem) == "ㅡ" and not get_final_consonant(stem):
        stem = stem[:-1]  # The ㅡ drops, and the syllable before it decides.
    return get_vowel(stem) in ("ㅏ", "ㅑ", "ㅗ")


def find_fusion(word: Word) -> Fusion | None:
    """Return the span left after removing unchanged morphemes from both ends, or None."""
    forms, written = [morpheme.form for morpheme in word.morphemes], word.written
    start, end = 0, len(forms)
    while start < end and written.startswith(forms[start]):
        written, start = written.removeprefix(forms[start]), start + 1
    while start < end and written.endswith(forms[end - 1]):
        written, end = written.removesuffix(forms[end - 1]), end - 1
    if start == end:
        return None
    # A fully or partly elided morpheme has fused with the preceding one: 가 + 아요.
    if start and end - start == 1 and forms[start].endswith(written):
        start, written = start - 1, forms[start - 1] + written
    return Fusion(start, end, written)


def classify_fusion(word: Word, fused: Fusion) -> str:
    """Return the wording id of the sound change that produced `fused`."""
    first, *rest = word.morphemes[fused.start :]
    if first.tag in STEMS and not fused.written.startswith(first.form):
        if get_final_consonant(first.form) in _ELIDED_FINALS:
            return _ELIDED_FINALS[get_final_consonant(first.form)]
        if (
            first.form.endswith("르")
            and get_final_consonant(fused.written[: len(first.form) - 1]) == "ㄹ"
        ):
            return "reu"
    return "under" if rest and rest[0].form[0] in FINALS else "merged"
