"""Validation schemas for the tables of a kind file and for the givens that it declares."""

import re
from collections.abc import Callable, Mapping, Sized
from functools import lru_cache
from typing import Annotated, Any, NotRequired, Required, TypedDict

from stepkey import wording
from stepkey.errors import InputError
from stepkey.expressions.normalization import normalize_unicode
from stepkey.parsing.validation import FoldedKeys, as_table, check_item_count, validate_table
from stepkey.problem.givens import (
    Flag,
    Label,
    Many,
    ParsedBy,
    Passage,
    as_list,
    make_range_parser,
    parse_label,
    parse_text,
)
from stepkey.problem.kind import MAX_DIGITS

MAX_ITEM_COUNT = 100  # Applies separately to drawn names, steps, conditions and mistakes.

Translated = dict[str, str]  # Maps a language code to text.


@lru_cache(maxsize=128)
def build_table_schema(*fields: tuple[str, Any, bool]) -> Any:
    """Return a TypedDict of `fields`, each of which is `(key, annotation, is_required)`."""
    annotations = {
        key: annotation if is_required else NotRequired[annotation]
        for key, annotation, is_required in fields
    }
    return TypedDict("Table", annotations)  # type: ignore[operator]


_TranslationTable = build_table_schema(*((lang, Passage, False) for lang in wording.LANGUAGES))


def parse_translations(raw: object) -> Translated:
    """Return `raw` by language. Plain text is in the default language."""
    if not isinstance(raw, Mapping):
        return {wording.DEFAULT_LANGUAGE: parse_text(raw)}
    return validate_table(_TranslationTable, raw) or {wording.DEFAULT_LANGUAGE: ""}


def parse_identifier(raw: object) -> str:
    """Return `raw` if a formula can use it as a name. Raise InputError otherwise."""
    name = parse_label(raw)
    if (
        not re.fullmatch(r"[^\W\d_]\w{0,39}", name)
        or name != raw
        or name != normalize_unicode(name)
    ):
        raise InputError("bad_name", name=raw)
    return name


def _limit_item_count(parse_collection: Callable[[Any], Sized]) -> ParsedBy:
    """Return an annotation that rejects an oversized collection before any item is validated."""
    return ParsedBy(lambda raw: check_item_count(parse_collection(raw), MAX_ITEM_COUNT), then=True)


Identifier = Annotated[str, ParsedBy(parse_identifier)]
Sentence = Annotated[Translated, ParsedBy(parse_translations)]
# A value may refer to the names before it, so `parse_draw_table` parses the values in order.
DrawTable = Annotated[dict[str, Any], _limit_item_count(as_table)]
Conditions = Annotated[list[Label], _limit_item_count(as_list)]


class MistakeTable(TypedDict):
    """An entry of a step's `mistakes` table."""

    formula: Label
    why: Sentence


class StepTable(TypedDict, total=False):
    """A [[step]] table."""

    name: Required[Identifier]
    formula: Required[Label]
    symbol: Label
    whole: Flag
    unit: Passage
    mistakes: Annotated[
        dict[Identifier, Annotated[MistakeTable, FoldedKeys()]], _limit_item_count(as_table)
    ]
    label: Sentence
    ask: Sentence
    why: Sentence
    means: Sentence
    convention: Sentence


class LevelTable(TypedDict, total=False):
    """The overrides of one level."""

    text: Sentence
    draw: DrawTable
    conditions: Conditions
    ask: Many[Label]


class LevelTables(TypedDict, total=False):
    """The [level] table."""

    easy: Annotated[LevelTable, FoldedKeys()]
    medium: Annotated[LevelTable, FoldedKeys()]
    hard: Annotated[LevelTable, FoldedKeys()]


class KindTable(TypedDict, total=False):
    """The top-level table of a kind file."""

    title: Required[Sentence]
    digits: Annotated[int, ParsedBy(make_range_parser(MAX_DIGITS))]
    significant: Flag
    step: Required[Annotated[list[Annotated[StepTable, FoldedKeys()]], _limit_item_count(as_list)]]
    level: Annotated[LevelTables, FoldedKeys()]
    text: Required[Sentence]
    draw: Required[DrawTable]
    conditions: Conditions
