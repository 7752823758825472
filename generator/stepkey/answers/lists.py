"""Splits a typed list into its items, in every way that its separators allow."""

import re
from collections.abc import Callable, Sequence

from stepkey.answers.claims import Reading
from stepkey.errors import InputError

_QUOTED_ITEM = re.compile(r'"([^"]+)"|“([^”]+)”|\'(\S+?)\'(?=[\s,\]]|$)')
_MATH_SEPARATORS = (r"\s*[,，、]\s*", r",\s+", r"\s*;\s*", r"\s+")
_WORD_SEPARATORS = (
    *_MATH_SEPARATORS,
    r"\s*\|\s*",
    r"\s*[/·]\s*",
    r"\s*\+\s*",
    r"[\s,+/|]+",
    r"\]\s*\[",
)
CONJUNCTION = r",?\s+(?:or|and)\s+|\s*또는\s*"


def parse_list(
    text: str,
    parse_items: Callable[[Sequence[str]], list[Reading]],
    expected_length: int,
    is_textual: bool,
) -> list[Reading]:
    """Return the readings of each split of `text`, those of `expected_length` items first.

    Raises the InputError of the likeliest split if none can be parsed.
    """
    text = text.strip()
    if not is_textual:
        text = re.sub(r"(?:±|\+/?-|\\pm)\s*([^,;]+)", r"\1, -\1", text)
        text = re.sub(CONJUNCTION, ", ", text).strip()
    unbracketed = re.sub(r"^[\[({](.*)[\])}]$", r"\1", text, flags=re.DOTALL)
    without_period = re.sub(r"(, .*\w)\.$", r"\1", text)
    splits = [["".join(groups) for groups in _QUOTED_ITEM.findall(unbracketed)]]
    splits += [
        re.split(separator, variant.strip())
        for variant in (unbracketed, text, without_period)
        for separator in (_WORD_SEPARATORS if is_textual else _MATH_SEPARATORS)
    ]
    item_lists = sorted(
        dict.fromkeys(tuple(filter(None, split)) for split in splits if split),
        key=lambda items: (len(items) != expected_length, len(items) == 1),
    )
    readings: list[Reading] = []
    errors: list[InputError] = []
    for items in item_lists:
        try:
            readings += parse_items(items)
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings
