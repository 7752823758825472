"""The stemmer of M. F. Porter, "An algorithm for suffix stripping" (1980), with a rule trace."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

TRACE_CACHE_SIZE = 8192
MISTAKES = (
    "ignored_condition",
    "measured_whole_word",
    "shorter_suffix",
    "no_repair",
    "stopped_early",
)


class Rule(NamedTuple):
    """A suffix replacement that applies if `condition` holds."""

    suffix: str
    replacement: str
    condition: str  # A key of CONDITIONS.


class RuleMatch(NamedTuple):
    """A rule whose suffix matched. `base` is the word without that suffix."""

    step: str
    rule: Rule
    base: str
    is_applied: bool
    result: str


def get_cv_pattern(word: str) -> str:
    """Return C or V for each letter of `word`. After a consonant, y is a vowel."""
    pattern = ""
    for letter in word:
        pattern += "V" if letter in "aeiou" or (letter == "y" and pattern[-1:] == "C") else "C"
    return pattern


def get_cv_runs(word: str) -> str:
    """Return one C or V for each run of consonants or vowels."""
    return "".join(symbol for symbol, _ in groupby(get_cv_pattern(word)))


def compute_measure(word: str) -> int:
    """Return Porter's m: the number of vowel-consonant sequences in `word`."""
    return get_cv_pattern(word).count("VC")


def is_short_syllable(word: str) -> bool:
    """Return whether m is 1 and `word` ends in CVC, as "hop", whose p doubles before -ing."""
    return (
        compute_measure(word) == 1
        and get_cv_pattern(word).endswith("CVC")
        and word[-1] not in "wxy"
    )


# Predicates on the base and its measure m.
CONDITIONS: dict[str, Callable[[str, int], bool]] = {
    "always": lambda base, m: True,
    "vowel": lambda base, m: "V" in get_cv_pattern(base),
    "m0": lambda base, m: m > 0,
    "m1": lambda base, m: m > 1,
    "m1_st": lambda base, m: m > 1 and base.endswith(("s", "t")),
    "final_e": lambda base, m: m > 1 or (m == 1 and not is_short_syllable(base)),
    "final_l": lambda base, m: compute_measure(base + "l") > 1,
    "double": lambda base, m: True,  # The suffix is the only condition.
    "short": lambda base, m: is_short_syllable(base),
}


def _parse_rules(condition: str, rules_text: str) -> list[Rule]:
    """Return the rules of a space-separated list of `suffix>replacement` or `suffix`."""
    pairs = (entry.partition(">") for entry in rules_text.split())
    return [Rule(suffix, replacement, condition) for suffix, _, replacement in pairs]


REPAIR = "1b+"  # Taken only after step 1b has removed -ed or -ing.
STEPS = {
    "1a": _parse_rules("always", "sses>ss ies>i ss>ss s"),
    "1b": _parse_rules("m0", "eed>ee") + _parse_rules("vowel", "ed ing"),
    REPAIR: _parse_rules("always", "at>ate bl>ble iz>ize")
    + [Rule(2 * letter, letter, "double") for letter in "bcdfghjkmnpqrtvwx"]
    + _parse_rules("short", ">e"),
    "1c": _parse_rules("vowel", "y>i"),
    "2": _parse_rules(
        "m0",
        "ational>ate tional>tion enci>ence anci>ance izer>ize abli>able alli>al entli>ent eli>e "
        "ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous "
        "aliti>al iviti>ive biliti>ble",
    ),
    "3": _parse_rules("m0", "icate>ic ative alize>al iciti>ic ical>ic ful ness"),
    "4": _parse_rules(
        "m1", "al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize"
    )
    + _parse_rules("m1_st", "ion"),
    "5a": _parse_rules("final_e", "e"),
    "5b": _parse_rules("final_l", "ll>l"),
}
_SUFFIXES = {step: tuple(rule.suffix for rule in rules) for step, rules in STEPS.items()}


@lru_cache(maxsize=TRACE_CACHE_SIZE)
def trace_rules(word: str, mistakes: tuple[str, ...] = ()) -> tuple[RuleMatch, ...]:
    """Return the rule with the longest matching suffix in each step, and its result.

    `mistakes` are the items of `MISTAKES` to simulate.
    """
    matches: list[RuleMatch] = []
    needs_repair = False
    for step, rules in STEPS.items():
        if not word.endswith(_SUFFIXES[step]) or (step == REPAIR and not needs_repair):
            continue
        candidates = [rule for rule in rules if word.endswith(rule.suffix)]
        select_rule = min if "shorter_suffix" in mistakes and step != REPAIR else max
        rule = select_rule(candidates, key=lambda rule: len(rule.suffix))
        base = word.removesuffix(rule.suffix)
        m = compute_measure(word if "measured_whole_word" in mistakes else base)
        is_applied = CONDITIONS[rule.condition](base, m)
        is_applied |= "ignored_condition" in mistakes and step != REPAIR
        word = base + rule.replacement if is_applied else word
        matches.append(RuleMatch(step, rule, base, is_applied, word))
        if is_applied and "stopped_early" in mistakes and step != "1b":
            break
        needs_repair = (
            step == "1b" and is_applied and not rule.replacement and "no_repair" not in mistakes
        )
    return tuple(matches)


def stem_word(word: str, mistakes: tuple[str, ...] = ()) -> str:
    """Return the Porter stem of `word`, simulating `mistakes`."""
    matches = trace_rules(word, mistakes)
    return matches[-1].result if matches else word
