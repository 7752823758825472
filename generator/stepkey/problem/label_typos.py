"""Detects a class label that is probably a misspelling of another class."""

import re
import unicodedata
from collections import Counter

from stepkey.errors import InputError

MAX_COMPARED_CLASSES = 20  # Only the most frequent classes are candidates for the intended label.
MIN_LABEL_LENGTH = 3  # In letters; a Hangul syllable counts as its two or three jamo.
MIN_LENGTH_FOR_TWO_EDITS = 7
MAX_ACRONYM_LENGTH = 3
# The suffix that distinguishes `class 1` from `class 2`, `type A` from `type B`, or `A+` from `A-`.
_ENUMERATOR = re.compile(r"(\d+|[\s_-]\w|[+-])$")


def check_label_typos(counts: Counter[str]) -> None:
    """Raise InputError if one of three or more classes in `counts` is probably a typo.

    A label is suspect if it is one edit away from a class that is at least as frequent, and either
    occurs once or is the third class and has a letter added, dropped or transposed.
    """
    if len(counts) < 3:
        return
    frequent = counts.most_common(MAX_COMPARED_CLASSES)
    for label, count in reversed(counts.most_common()):
        for intended, intended_count in frequent:
            if label == intended or count > intended_count:
                continue
            edit = _classify_edit(label, intended, has_many_classes=len(counts) > 3)
            is_rare = count == 1 < intended_count
            if edit and (is_rare or (len(counts) == 3 and edit != "substitution")):
                raise InputError("label_typo", label=label, intended=intended)


def _classify_edit(label: str, intended: str, has_many_classes: bool) -> str | None:
    """Return the type of the typing error that turns `intended` into `label`, or None."""
    if _ENUMERATOR.sub("", label).casefold() == _ENUMERATOR.sub("", intended).casefold():
        return None
    one, other = (unicodedata.normalize("NFKD", text).casefold() for text in (label, intended))
    length = max(len(one), len(other))
    is_tag_set = (label + intended).isupper() and (has_many_classes or length <= MAX_ACRONYM_LENGTH)
    if length < MIN_LABEL_LENGTH or is_tag_set or not any(map(str.isalpha, other)):
        return None
    prefix_length = _count_common_prefix(one, other)
    one, other = one[prefix_length:][::-1], other[prefix_length:][::-1]
    suffix_length = _count_common_prefix(one, other)
    one, other = one[suffix_length:], other[suffix_length:]
    if len(one) + len(other) == 1:
        return "insertion"
    if len(one) == 2 and one == other[::-1]:
        return "transposition"
    allows_two_edits = length >= MIN_LENGTH_FOR_TWO_EDITS and prefix_length and label.isascii()
    return "substitution" if max(len(one), len(other)) <= (2 if allows_two_edits else 1) else None


def _count_common_prefix(one: str, other: str) -> int:
    mismatches = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(mismatches, min(len(one), len(other)))
