"""The structure of `record.json` in formats 1 and 2. Unknown keys are ignored."""

from decimal import Decimal
from typing import Annotated, Any, NotRequired, TypedDict

from stepkey.errors import InputError
from stepkey.parsing.validation import abbreviate_value, check_not_empty
from stepkey.problem.givens import ParsedBy

MAX_VALUE_DEPTH = 20
MAX_STORED_DIGITS = 100


def _read_scalar(raw: object) -> str | int | Decimal:
    if isinstance(raw, bool) or not isinstance(raw, str | int | Decimal):
        raise InputError("not_a_scalar", value=abbreviate_value(raw))
    return raw


def _read_value(raw: object, depth: int = 0) -> object:
    """Return `raw` if it is a string, a number or a list of such values."""
    if not isinstance(raw, list):
        return _read_scalar(raw)
    if depth == MAX_VALUE_DEPTH:
        raise InputError("too_deep", depth=f"≥ {depth + 1}", most=MAX_VALUE_DEPTH)
    return [_read_value(item, depth + 1) for item in raw]


def _read_seed(raw: object) -> int | str:
    seed = _read_scalar(raw)
    if isinstance(seed, Decimal):
        raise InputError("not_an_integer", value=seed)
    return seed


def _check_digits(raw: object) -> object:
    if isinstance(raw, int) and not 0 <= raw <= MAX_STORED_DIGITS:
        raise InputError("out_of_range", value=raw, least=0, most=MAX_STORED_DIGITS)
    return raw


StoredText = Annotated[str, ParsedBy(lambda raw: str(_read_scalar(raw)))]
StoredValue = Annotated[Any, ParsedBy(_read_value)]
NOT_EMPTY = ParsedBy(check_not_empty, then=True)


class StoredItem(TypedDict):
    """A question of a paper, or a worked example, in format 1."""

    kind: str
    setting: str
    given: dict[str, Any]  # The kind declares its schema.
    answers: dict[str, StoredValue]
    labels: Annotated[dict[str, str], NOT_EMPTY]
    points: Annotated[str | int | Decimal, ParsedBy(_read_scalar)]
    digits: Annotated[int, ParsedBy(_check_digits, then=True)]
    traps: list[str]
    options: NotRequired[dict[str, Annotated[list[StoredValue], NOT_EMPTY]]]
    letters: NotRequired[dict[str, str]]
    significant: NotRequired[bool]


class StoredItemV2(StoredItem):
    significant: bool  # type: ignore[misc]


class StoredFormat(TypedDict):
    format: int


class StoredPaperKey[Item](TypedDict):
    id: StoredText
    problems: list[Item]


class StoredKey[Item](TypedDict):
    """The fields that are needed to verify a record's answers."""

    kinds: NotRequired[dict[str, dict[str, Any]]]
    papers: list[StoredPaperKey[Item]]


class StoredHeader(TypedDict):
    code: StoredText
    seed: Annotated[int | str, ParsedBy(_read_seed)]
    exam: dict[str, Any]  # An ExamTable, which `read_exam` validates.
    kinds: dict[str, dict[str, Any]]  # Each is a KindTable, and is kept as typed.
    wording: NotRequired[dict[str, dict[str, dict[str, str]]] | None]  # Since format 2.
    avoided: list[str]
    redraws: dict[str, int]


class StoredPaper[Item](TypedDict):
    id: StoredText
    name: StoredText
    numbered: bool
    problems: list[Item]


class StoredRecord[Item](StoredHeader):
    examples: list[Item]
    papers: Annotated[list[StoredPaper[Item]], NOT_EMPTY]


ITEM_SCHEMA_BY_FORMAT = frozendict({1: StoredItem, 2: StoredItemV2})
