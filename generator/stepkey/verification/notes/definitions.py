"""Finds the formulas that notes assign to a known name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from stepkey.verification.notes.names import MEANS, is_initial, is_part
from stepkey.verification.notes.statements import (
    flatten_tokens,
    is_binary,
    split_sides,
    split_statements,
)
from stepkey.verification.notes.tokens import Token, TokenCategory
from stepkey.verification.notes.vocabulary import get_words

MAX_PHRASE_TOKENS = 8  # From a mean's name to its verb: "harmonic mean of a and b is".
_DEFINING_RELATIONS = ("=", ":=", "≡")


class _Subject(NamedTuple):
    """The name being defined, and whether it is unqualified."""

    name: Token
    is_certain: bool


@dataclass(frozen=True)
class Definition:
    """A known name and the tokens of the formula assigned to it."""

    name: Token
    formula: Sequence[Token]
    is_certain: bool  # False after an unknown qualifier, as in "baseline accuracy".


def iter_definitions(passage: Sequence[Token]) -> Iterator[Definition]:
    """Yield each definition: `Precision = …`, `precision is …`, `정밀도: …`, or two table cells."""
    pending: _Subject | None = None  # A name whose formula may follow.
    ends_cell = False
    for before, statement, after in split_statements(passage):
        for piece in _split_after_names(statement):
            sides, relations = split_sides(piece)
            defining_count = len(
                list(takewhile(lambda sign: sign.text in _DEFINING_RELATIONS, relations))
            )
            sides = sides[: defining_count + 1]
            in_same_row = pending is not None and pending.name.line == piece[0].line and ends_cell
            is_mid_sentence = piece[0] is not statement[0] or before not in ("|", ".", ",", ";")
            is_next = is_mid_sentence or (in_same_row and before == "|")
            subject = _find_trailing_name(sides[0])
            if subject and defining_count:
                yield from _iter_subject_definitions(subject, sides[1:])
            elif pending and is_next and not subject:
                yield from _iter_subject_definitions(_refine_subject(pending, sides), sides)
            elif len(sides) == 2 and len(sides[1]) == 1 and is_part(sides[1][0]):
                yield from _iter_subject_definitions(
                    _Subject(sides[1][0], is_certain=True), sides[:1]
                )
            if subject and not relations:
                pending, ends_cell = subject, after == "|"
            elif not in_same_row:
                pending = None
        for token in statement:
            if len(token.children) > 2 and any(map(is_part, flatten_tokens(token.children))):
                yield from iter_definitions(token.children)


def _split_after_names(statement: Sequence[Token]) -> Iterator[list[Token]]:
    """Split "precision is defined as …" and "the harmonic mean of a and b is …" after the name."""
    start, name_index = 0, -1
    for index, token in enumerate(statement):
        is_mean = (
            name_index >= 0
            and statement[name_index].name_id in MEANS
            and index - name_index < MAX_PHRASE_TOKENS
        )
        is_of = is_mean and statement[name_index + 1].text == "of"
        if index == start > 0 and token.text.lower() in get_words("typed.definers"):
            start += 1
        elif name_index >= 0 and (index == name_index + 1 or is_of):
            if token.text.lower() in get_words("typed.definers") or (is_of and token.text == "="):
                yield list(statement[start : name_index + 1])
                start, name_index = index + 1, -1
        elif is_part(token):
            name_index = index
    if statement[start:]:
        yield list(statement[start:])


def _find_trailing_name(side: Sequence[Token]) -> _Subject | None:
    """Return the name that ends `side`, or None. It is certain if no qualifier precedes it."""
    if len(side) > 1 and is_part(side[-2]) and is_initial(side[-1], side[-2].name_id):
        side = side[:-1]
    if not side or not is_part(side[-1]):
        return None
    if len(side) == 1:
        return _Subject(side[-1], is_certain=True)
    word = side[-2]
    if is_binary(word):
        is_synonym = word.text == "/" and len(side) > 2 and side[-3].name_id == side[-1].name_id
        return _Subject(side[-1], is_certain=True) if is_synonym else None
    if (word.category is not TokenCategory.WORD and not side[-1].follows_space) or word.in_math:
        return None
    is_unqualified = word.text.lower() in get_words("typed.leads") | get_words("typed.articles")
    is_unqualified |= word.text.endswith(tuple(get_words("typed.endings"))) or word.text == ")"
    is_unqualified |= word.name_id == side[-1].name_id or side[-1].name_id in MEANS
    return _Subject(side[-1], is_unqualified)


def _refine_subject(subject: _Subject, sides: Sequence[Sequence[Token]]) -> _Subject:
    """Return `subject`, made uncertain if the first side is neither its formula nor its initial."""
    first = sides[0]
    is_same_subject = len(sides) == 1 or (
        len(first) == 1 and is_initial(first[0], subject.name.name_id)
    )
    return _Subject(subject.name, subject.is_certain and is_same_subject)


def _iter_subject_definitions(
    subject: _Subject, sides: Sequence[Sequence[Token]]
) -> Iterator[Definition]:
    for side in sides:
        if len(side) > 1:
            yield Definition(subject.name, side, subject.is_certain)
        elif side and is_part(side[0]) and side[0].name_id not in (subject.name.name_id, *MEANS):
            return  # What follows is the formula of that other name.
