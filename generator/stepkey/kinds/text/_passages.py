"""Samples short passages from templates."""

import re

from stepkey.kinds._data import load_data
from stepkey.problem import RandomSource

PASSAGES = load_data("passages")


def expand_template(rng: RandomSource, template: str) -> str:
    """Return `template` with each `[a|b]` replaced by a random option.

    Groups with the same number share an index: `[1:a|b]` and `[1:c|d]` give a and c, or b and d.
    """
    indices_by_group: dict[str | int, int] = {}

    def select_option(match: re.Match[str]) -> str:
        options = match[2].split("|")
        index = rng.between(0, len(options) - 1)
        return options[indices_by_group.setdefault(match[1] or match.start(), index)]

    return re.sub(r"\[(\d:)?(.*?)\]", select_option, template)


def sample_passage(rng: RandomSource, setting: str, sentence_count: int) -> str:
    nouns_by_placeholder = dict(
        zip("ABC", rng.sample(PASSAGES[setting]["nouns"].split(), 3), strict=True)
    )
    text = " ".join(
        rng.pick(templates) for templates in PASSAGES[setting]["frames"][:sentence_count]
    )
    return re.sub(
        r"\b[ABC]\b", lambda match: nouns_by_placeholder[match[0]], expand_template(rng, text)
    )
