"""Classifies a column of a key table as a given, a part, bookkeeping or unknown."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from stepkey import wording
from stepkey.errors import InputError
from stepkey.parsing.tables import normalize_heading
from stepkey.parsing.validation import normalize_key
from stepkey.problem.kind import Kind
from stepkey.verification.name_resolution import find_candidates

MISSPELLING_CUTOFF = 0.8
_INDEX_HEADINGS = ("#", "unnamed: 0")  # pandas gives the second to an index that it reads back.
_EMPTY_MARKERS = ("nan", "na", "n/a", "-", "–", "—")


@dataclass(frozen=True)
class KeyColumn:
    heading: str
    name: str  # The heading without the prefix `given.` or `answers.`.
    given: str = ""  # The id and index of the given that it may denote.
    is_part: bool = False
    is_unknown: bool = False


def resolve_heading(kind: Kind[Any], heading: str) -> KeyColumn:
    """Return what the column `heading` holds in a row of `kind`.

    Raises InputError if it may denote several givens.
    """
    prefix, dot, name = heading.partition(".")
    role = normalize_key(prefix) if dot else ""
    if role == "answers":
        return KeyColumn(heading, name, is_part=True)
    name = name if role == "given" else heading
    givens, parts = find_candidates(kind, name)
    if len(givens) > 1:
        raise InputError("ambiguous_given", name=name).with_suggestion("", givens)
    if role == "given":
        return KeyColumn(heading, name, givens[0] if givens else name)
    is_unknown = not (givens or parts or _is_bookkeeping(heading))
    return KeyColumn(heading, name, "".join(givens), bool(parts), is_unknown)


def check_heading_spelling(kind: Kind[Any], heading: str) -> None:
    """Raise InputError with a suggestion if the unknown `heading` is close to an id of `kind`."""
    ids = sorted({*kind.givens.get_defaults(), *kind.askable_ids})
    error = InputError("unknown_column", name=heading)
    if error.with_suggestion(normalize_key(heading), ids, cutoff=MISSPELLING_CUTOFF).suggestion:
        raise error


def is_empty_marker(cell: str) -> bool:
    """Return whether `cell` only states that the column does not apply to its row."""
    return cell.lower() in _EMPTY_MARKERS


def _is_bookkeeping(heading: str) -> bool:
    if heading.lower() in _INDEX_HEADINGS:
        return True
    words = set(normalize_heading(heading).split())
    return bool(words) and words <= _load_bookkeeping_words()


@cache
def _load_bookkeeping_words() -> frozenset[str]:
    return frozenset(
        word.strip()
        for lang in wording.LANGUAGES
        for word in wording.load_wording(lang, "_messages")["heading.bookkeeping"].split(",")
    )
