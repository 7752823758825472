"""Enumerates the base forms from which English spelling rules could have produced a word."""

import re

from stepkey.kinds.text._porter import is_short_syllable

# (pattern at the end of the word, replacement) for an -s form or a noun's other plural.
_S_RULES = (
    (r"(?<=[^aeiou])ies", "y"),
    (r"(?<=[sxzo])es|(?<=[cs]h)es", ""),
    (r"zzes", "z"),
    (r"(?<!s)(?<!she)(?<!xe)(?<!zze)(?<!tche)s", ""),
)
_NOUN_RULES = (
    (r"(?<=[lr])ves|(?<=[eo][ao])ves", "f"),
    (r"(?<=[nwl]i)ves", "fe"),
    (r"(?<=[eoy])ses", "sis"),
    (r"men", "man"),
    (r"children", "child"),
    (r"(?<=[^aeiou])ae", "a"),
    (r"(?<=[^aeiou])ices", "ix"),
)
_UNINFLECTED_S = re.compile(r"(ss|us|is|ics)$")
_SILENT_E_POSSIBLE = re.compile(
    r"((?<![aeiou])[aeiouy][^aeiouwx]|[cgsuvz]|[^aeiourlw]l|th|ast|[iu]at|ui[dr]|o)$"
)
_SILENT_E_REQUIRED = re.compile(r"([cv]|[^aeio]u|[bcdfgkptz]l|iz)$")


def list_base_forms(word: str, pos: str, suffix: str) -> list[str]:
    """Return the possible lemmas of `word` as `pos`, where `suffix` is its regular ending or ""."""
    candidates = []
    if suffix == "s":
        candidates += _apply_rules(word, _S_RULES)
        candidates += [word] if _UNINFLECTED_S.search(word) else []
    elif suffix:
        candidates += _undo_vowel_suffix(word.removesuffix(suffix), suffix)
    if pos == "noun":
        candidates += _apply_rules(word, _NOUN_RULES)
    return list(dict.fromkeys(candidates))


def _apply_rules(word: str, rules: tuple[tuple[str, str], ...]) -> list[str]:
    results = (re.subn(f"(?:{pattern})$", replacement, word) for pattern, replacement in rules)
    return [base for base, match_count in results if match_count and base]


def _undo_vowel_suffix(stem: str, suffix: str) -> list[str]:
    """Return the base forms that become `stem` before -ed, -ing, -er or -est."""
    if stem.endswith("i") and suffix != "ing":
        return [f"{stem[:-1]}y", *([f"{stem}e", stem] if suffix == "ed" else [])]
    if stem.endswith("e") and suffix != "ing":
        return [f"{stem}e"]
    if re.search(r"([^aeiou])\1$", stem):
        bases = [stem, stem[:-1]] if stem[-1] in "lsfz" else [stem[:-1], stem]
        if re.search(r"[aeiou].*e(tt|ss)$", stem):
            bases.append(f"{stem}e")
        return bases
    bases = [] if is_short_syllable(stem) or _SILENT_E_REQUIRED.search(stem) else [stem]
    bases += [f"{stem}e"] if _SILENT_E_POSSIBLE.search(stem) or not bases else []
    bases += [stem[:-1]] if re.search(r"[aeiou].*[ai]ck$", stem) else []
    bases += [f"{stem[:-1]}ie"] if suffix == "ing" and re.search(r"[dltv]y$", stem) else []
    return bases
