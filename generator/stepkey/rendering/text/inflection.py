"""Selects English plurals and Korean particles."""

FINAL_CONSONANT_COUNT = 28  # A Hangul syllable's code, modulo this, is its final consonant.
RIEUL_INDEX = 8
_DIGIT_READINGS = "영일이삼사오육칠팔구"


def is_particle(forms: str) -> bool:
    """Return whether `forms` is a pair of Korean particles, as opposed to English nouns."""
    return not forms.isascii()


def select_plural(count: object, forms: str) -> str:
    """Return the one of `forms`, such as `time/times`, that agrees with `count`."""
    singular, plural = forms.split("/")
    return singular if count == 1 else plural


def select_particle(preceding_text: str, forms: str) -> str:
    """Return the one of `forms`, such as `은/는`, that follows `preceding_text`.

    The first form follows a consonant. If the pronunciation is unknown, both are returned.
    """
    after_consonant, after_vowel = forms.split("/")
    last_character = preceding_text.rstrip("”’) ")[-1:]
    if last_character.isascii() and last_character.isdigit() and "/" not in preceding_text:
        last_character = _DIGIT_READINGS[int(last_character)]
    elif last_character == "%":
        return after_vowel
    if not "가" <= last_character <= "힣":
        return (
            f"({after_consonant[0]}){after_vowel}"
            if after_consonant.endswith(after_vowel)
            else f"{after_consonant}({after_vowel})"
        )
    final_index = (ord(last_character) - ord("가")) % FINAL_CONSONANT_COUNT
    return (
        after_vowel
        if final_index == 0 or (final_index == RIEUL_INDEX and after_consonant.startswith("으"))
        else after_consonant
    )
