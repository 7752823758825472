"""Parses and applies token normalization rules."""

import re
import unicodedata
from collections.abc import Callable, Collection

from stepkey.kinds.text._porter import stem_word
from stepkey.problem import InputError
from stepkey.problem.givens import parse_label, parse_list

MAX_RULE_COUNT = 40
ARROW = " → "
_ACCENTS = re.compile("[\u0300-\u036f]")  # Not every mark: those of kana make other letters.


def _strip_accents(token: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", token)))


TRANSFORMS: dict[str, Callable[[str], str]] = {
    "lowercase": str.lower,
    "periods": lambda token: re.sub(r"(?<!\d)\.|\.(?!\d)", "", token),
    "hyphens": lambda token: token.replace("-", ""),
    "accents": _strip_accents,
    "possessives": lambda token: re.sub(r"'[sS]$", "", token),
    "punctuation": lambda token: re.sub(r"[-',]|(?<!\d)\.|\.(?!\d)", "", token),
    "stem": lambda token: stem_word(token.lower()),
}
_RULE_ALIASES = {
    "lowercase": "lower lower_case case casefold case_fold case_folding",
    "periods": "period dots full_stops abbreviations acronyms",
    "hyphens": "hyphen",
    "accents": "accent diacritics",
    "possessives": "possessive",
    "punctuation": "marks",
    "stem": "stems stemming porter",
    "stop_words": "stopwords stop",
}
_RULES_BY_ALIAS = {
    alias: name for name, aliases in _RULE_ALIASES.items() for alias in (name, *aliases.split())
}


def parse_rules(raw: object) -> list[str]:
    """Return canonical rule names and replacements such as `colour → color`.

    Raises `InputError` for an unknown rule or more than `MAX_RULE_COUNT` rules.
    """
    if isinstance(raw, str):
        raw = re.sub(r"\s*(->|→)\s*", r"\1", raw)
    rules = [_parse_rule(parse_label(rule_text)) for rule_text in parse_list(raw)]
    if len(rules) > MAX_RULE_COUNT:
        raise InputError("too_many", count=len(rules), most=MAX_RULE_COUNT)
    return rules


def _parse_rule(rule_text: str) -> str:
    if pair := re.fullmatch(r"(\S+?)\s*(?:->|→)\s*(\S+)", rule_text):
        return ARROW.join(pair.groups())
    name = re.sub(r"^(remove|strip|delete|drop)_", "", re.sub(r"[-\s]+", "_", rule_text.lower()))
    if name not in _RULES_BY_ALIAS:
        raise InputError("not_one_of", value=rule_text).with_suggestion(name, _RULE_ALIASES)
    return _RULES_BY_ALIAS[name]


def apply_rule(token: str, rule: str, stop_words: Collection[str]) -> str:
    """Return `token` after `rule`, or "" if the rule removes it."""
    if rule in TRANSFORMS:
        return TRANSFORMS[rule](token)
    if rule == "stop_words":
        return "" if token in stop_words else token
    old, new = rule.split(ARROW)
    return new if token == old else token
