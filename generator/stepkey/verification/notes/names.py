"""Recognizes known names, such as precision, 정밀도 or TP."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from stepkey import wording
from stepkey.verification.notes.statements import format_display
from stepkey.verification.notes.tokens import Token, TokenCategory
from stepkey.verification.notes.vocabulary import get_words, is_korean

MEANS = ("am", "gm", "hm")
CELLS = ("tp", "fp", "fn", "tn")
TOTALS = ("total", "positives", "negatives", "flagged", "beta")
MAX_NAME_TOKENS = 8


def _normalize_name(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


@cache
def _load_name_ids() -> dict[str, str]:
    """Return the id of each known name, keyed by its normalized spelling."""
    ids = wording.get_section(wording.load_wording(wording.DEFAULT_LANGUAGE, "_notes"), "name")
    return {
        _normalize_name(name): name_id for name_id in ids for name in get_words(f"name.{name_id}")
    }


@cache
def _load_name_prefixes() -> frozenset[str]:
    return frozenset(key[:end] for key in _load_name_ids() for end in range(1, len(key) + 1))


def tag_names(tokens: Sequence[Token]) -> list[Token]:
    """Return `tokens` with each known name as one WORD with a `name_id`, and its gloss removed."""
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        token, length, particle = _match_name(tokens, index)
        index += length
        if token.children:
            token = replace(token, children=tag_names(token.children))
        if not (result and _is_gloss(result[-1], token)):
            result += [token, *particle]
    return result


def _match_name(tokens: Sequence[Token], start: int) -> tuple[Token, int, list[Token]]:
    """Return the longest name at `start`, its token count, and any trailing Korean particle."""
    first = tokens[start]
    best: tuple[Token, int, list[Token]] = (first, 1, [])
    key = ""
    for length, token in enumerate(tokens[start : start + MAX_NAME_TOKENS], 1):
        is_index = token.text == "{" and len(token.children) == 1
        is_connector = token.text in ("_", "-") and not token.follows_space and length > 1
        if not (
            token.category in (TokenCategory.WORD, TokenCategory.NUMBER) or is_index or is_connector
        ):
            break
        key += _normalize_name(token.children[0].text if is_index else token.text)
        endings = ("", *get_words("typed.definers")) if is_korean(token.text) else ("",)
        for ending in endings:
            name_id = (
                _load_name_ids().get(key.removesuffix(ending)) if key.endswith(ending) else None
            )
            if name_id and not is_connector:
                text = format_display(tokens[start : start + length]).removesuffix(ending)
                name = replace(
                    first, category=TokenCategory.WORD, text=text, name_id=name_id, children=[]
                )
                best = name, length, [replace(token, text=ending)] if ending else []
        if key not in _load_name_prefixes():
            break
    return best


def _is_gloss(name: Token, group: Token) -> bool:
    """Return whether `group` only annotates `name`, with an initial, arguments, unit or synonym."""
    if not name.name_id or group.text != "(" or not group.children:
        return False
    if any(
        token.category is TokenCategory.OPERATOR and token.text not in "/%"
        for token in group.children
    ):
        return False
    is_short = len(group.children) == 1 and is_initial(group.children[0], name.name_id)
    are_values = name.name_id in MEANS and not group.follows_space
    is_unit = format_display(group.children) == "%"
    return is_short or are_values or is_unit or name.name_id in (t.name_id for t in group.children)


def is_initial(token: Token, name_id: str) -> bool:
    """Return whether `token` is the first letter of `name_id`, as P is for precision."""
    return token.text.lower() == name_id[0] and token.category is TokenCategory.WORD


def is_part(token: Token) -> bool:
    """Return whether `token` names a quantity that has a formula, and not a count such as TP."""
    return bool(token.name_id) and token.name_id not in (*CELLS, *TOTALS)
