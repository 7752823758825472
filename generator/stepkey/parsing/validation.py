"""Validates input with pydantic, and converts its errors to InputError.

A schema is compiled when it is first used, so that a command pays only for the inputs it reads.
"""

import unicodedata
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, cast

lazy from pydantic import GetCoreSchemaHandler, TypeAdapter, ValidationError
lazy from pydantic_core import CoreSchema, ErrorDetails, core_schema

from stepkey.errors import ErrorLocation, InputError

MAX_DISPLAYED_LENGTH = 60
MAX_CACHED_KEYS = 1024
MAX_CACHED_SCHEMAS = 256
_CODE_BY_ERROR_TYPE = frozendict(
    dict_type="not_a_table",
    dataclass_type="not_a_table",
    list_type="not_a_list",
    tuple_type="not_a_list",
    string_type="not_a_string",
    int_type="not_an_integer",
    bool_type="not_a_boolean",
)


@lru_cache(maxsize=MAX_CACHED_KEYS)
def normalize_key(key: str) -> str:
    """Return `key` in NFKC and snake case: `Stop words` becomes `stop_words`."""
    return "_".join(unicodedata.normalize("NFKC", key).lower().replace("-", " ").split())


def normalize_keys(raw: Any) -> Any:
    """Return a mapping with its keys normalized, and any other value unchanged.

    Raise InputError if two keys have the same normalized form.
    """
    if not isinstance(raw, Mapping):
        return raw
    normalized: dict[str, Any] = {}
    for key, value in raw.items():
        name = normalize_key(str(key))
        if name in normalized:
            raise InputError("twice", name=name)
        normalized[name] = value
    return normalized


def as_table(raw: object) -> Mapping[str, Any]:
    """Return `raw`. Raise InputError if it is not a mapping."""
    if not isinstance(raw, Mapping):
        raise InputError("not_a_table", value=abbreviate_value(raw))
    return raw


def abbreviate_value(value: object) -> str:
    """Return `value` as text of at most MAX_DISPLAYED_LENGTH characters."""
    try:
        text = str(value)
    except RecursionError, ValueError:  # Nested too deeply, or an integer with too many digits.
        return "…"
    return text if len(text) <= MAX_DISPLAYED_LENGTH else f"{text[: MAX_DISPLAYED_LENGTH - 1]}…"


def check_item_count[T: Sized](collection: T, max_count: int) -> T:
    """Return `collection`. Raise InputError if it has more than `max_count` items."""
    if len(collection) > max_count:
        raise InputError("too_many_items", count=len(collection), most=max_count)
    return collection


def check_text_length(text: str, max_length: int) -> str:
    """Return `text`. Raise InputError if it has more than `max_length` characters."""
    if len(text) > max_length:
        value = abbreviate_value(text)
        raise InputError("text_too_long", value=value, length=len(text), most=max_length)
    return text


def check_not_empty[T](raw: T) -> T:
    """Return `raw`. Raise InputError if it is a list or a table without items."""
    if isinstance(raw, list | Mapping) and not raw:
        raise InputError("too_few_items", value=raw, count=0, least=1)
    return raw


def build_reader_schema(read: Callable[[Any], Any], then: CoreSchema | None) -> CoreSchema:
    """Return a schema that applies `read`, and validates its result against `then` if given."""
    if then:
        return core_schema.no_info_before_validator_function(_wrap_input_errors(read), then)
    return core_schema.no_info_plain_validator_function(_wrap_input_errors(read))


def _wrap_input_errors(validator: Callable[..., Any]) -> Callable[..., Any]:
    """Return `validator` with each InputError inside a ValueError, which pydantic locates."""

    def call_validator(*arguments: Any) -> Any:
        try:
            return validator(*arguments)
        except InputError as error:
            raise ValueError(error.code, error) from None

    return call_validator


@dataclass(frozen=True)
class FoldedKeys:
    """Annotates a TypedDict that users type: keys in any case and spacing, and no unknown key.

    An item of a list under one of `numbered_keys` is located as `step 2`, not `step, item 2`.
    """

    numbered_keys: tuple[str, ...] = ()
    fold_keys: Callable[[Mapping[str, Any]], Mapping[str, Any]] = normalize_keys

    def __get_pydantic_core_schema__(self, source: object, handler: GetCoreSchemaHandler) -> Any:
        schema: dict[str, Any] = {**handler.resolve_ref_schema(handler(source))}
        schema.pop("ref", None)
        schema["extra_behavior"] = "forbid"
        known_keys = list(schema["fields"])

        def validate_keys(raw: object, validate_fields: Callable[[Any], Any]) -> Any:
            try:
                return validate_fields(self.fold_keys(as_table(raw)))
            except ValidationError as failure:
                raise _convert_error(failure, known_keys, self.numbered_keys) from None

        return core_schema.no_info_wrap_validator_function(
            _wrap_input_errors(validate_keys), schema
        )


def validate_table[T](schema: type[T], raw: object, keys: FoldedKeys | None = None) -> T:
    """Return the table `raw`, which a user typed, as the TypedDict `schema`."""
    annotated: Any = Annotated[schema, keys or FoldedKeys()]
    table: T = validate_input(annotated, raw)
    return table


def validate_input[T](
    schema: type[T], raw: object, known_keys: Iterable[str] = (), *, strict: bool | None = None
) -> T:
    """Return `raw` as `schema`, or raise InputError for its first error.

    `known_keys` are suggested for an unknown key. With `strict`, pydantic coerces no value.
    """
    adapter = _build_adapter(cast(Hashable, schema))
    try:
        value: T = adapter.validate_python(raw, strict=strict)
    except ValidationError as failure:
        raise _convert_error(failure, known_keys) from None
    return value


@lru_cache(maxsize=MAX_CACHED_SCHEMAS)
def _build_adapter(schema: Any) -> TypeAdapter[Any]:
    return TypeAdapter(schema)


def _convert_error(
    failure: ValidationError, known_keys: Iterable[str], numbered_keys: Collection[str] = ()
) -> InputError:
    """Return the InputError for the first of pydantic's errors."""
    errors = failure.errors(include_url=False)
    # A misspelt key also causes a `missing` error for the correct key, so those come last.
    details = min(errors, key=lambda error: error["type"] == "missing")
    path = [segment for segment in details["loc"] if segment != "[key]"]
    match details["type"]:
        case "extra_forbidden" | "unexpected_keyword_argument":
            key = str(path.pop())
            error = InputError("unknown_key", name=key).with_suggestion(key, known_keys)
        case "missing" if isinstance(path[-1], str):
            error = InputError("missing", name=path.pop())
        case "missing":  # A tuple has one such error for each absent item.
            path.pop()
            absent_count = sum(other["loc"][:-1] == details["loc"][:-1] for other in errors)
            value, count = abbreviate_value(details["input"]), len(details["input"])
            error = InputError(
                "too_few_items", value=value, count=count, least=count + absent_count
            )
        case _:
            error = _convert_value_error(details)
    return error.with_location(*_convert_path(path, numbered_keys))


def _convert_value_error(details: ErrorDetails) -> InputError:
    match details["type"], details.get("ctx"):
        case "value_error", {"error": ValueError(args=(_, InputError() as error))}:
            return error
        case "too_long", {"actual_length": int(count), "max_length": max_count}:
            return InputError("too_many_items", count=count, most=max_count)
        case "too_short", {"actual_length": count, "min_length": min_count}:
            value = abbreviate_value(details["input"])
            return InputError("too_few_items", value=value, count=count, least=min_count)
    code = _CODE_BY_ERROR_TYPE.get(details["type"], "not_allowed")
    return InputError(code, value=abbreviate_value(details["input"]))


def _convert_path(
    path: Sequence[str | int], numbered_keys: Collection[str]
) -> list[str | ErrorLocation]:
    """Return pydantic's `path` as locations, with list items numbered from 1."""
    locations: list[str | ErrorLocation] = []
    for segment in path:
        if isinstance(segment, str):
            locations.append(segment)
        else:
            is_numbered = bool(locations) and locations[-1] in numbered_keys
            locations.append(
                ErrorLocation(str(locations.pop()) if is_numbered else "item", segment + 1)
            )
    return locations
