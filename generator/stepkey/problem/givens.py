"""The base class of a kind's givens, and the field types that parse user input."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, fields
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Self, TypeVar, dataclass_transform

from sympy import Basic, Expr, Rational

from stepkey.errors import InputError
from stepkey.expressions.arithmetic import format_size
from stepkey.expressions.parser import parse_number
from stepkey.expressions.terms import Num, as_given
from stepkey.expressions.values import as_json, get_sign
from stepkey.parsing.validation import (
    abbreviate_value,
    build_reader_schema,
    check_item_count,
    check_text_length,
    normalize_keys,
    validate_input,
)
from stepkey.problem.categories import (
    TypedClassLabel,
    TypedClassName,
    TypedFeatureValue,
    check_distinct_labels,
    normalize_label,
    unify_categories,
)

T = TypeVar("T")

MAX_ITEMS = 5_000
MAX_CHARACTERS = 100_000
MAX_COUNT = 10**15
MAX_SIMPLE_FRACTION = 10**4  # Limits the magnitude and denominator of a float read as a fraction.
MAX_CACHED_CLASSES = 256
_BOOLEAN_BY_WORD = {
    **dict.fromkeys(("true", "yes", "y", "1", "네", "예", "참"), True),
    **dict.fromkeys(("false", "no", "n", "0", "아니요", "거짓"), False),
}


class ParsedBy:
    """Annotates a type with its parser `read`. With `then`, pydantic also validates the result."""

    def __init__(self, read: Callable[[Any], Any], then: bool = False) -> None:
        self.read, self.then = read, then

    def __get_pydantic_core_schema__(self, source: object, handler: Any) -> Any:
        return build_reader_schema(self.read, handler(source) if self.then else None)


def coerce_number(raw: object) -> Expr:
    """Return `raw` as an exact real number. Raise InputError if it is not one."""
    if isinstance(raw, Expr) and raw.is_number and raw.is_real and not raw.is_Float:
        return raw
    if isinstance(raw, bool) or not isinstance(raw, int | float | Decimal | Fraction | str | Basic):
        raise InputError("not_a_number", value=raw)
    if isinstance(raw, int | Fraction) and abs(raw.numerator) <= MAX_COUNT:
        return Rational(raw.numerator, raw.denominator)
    if isinstance(raw, float | Decimal) and not Decimal(raw).is_finite():
        raise InputError("not_a_number", value=raw)
    if isinstance(raw, float) and abs(raw) < MAX_SIMPLE_FRACTION:  # Recover 1/3 from 0.333…
        fraction = Fraction(raw).limit_denominator(MAX_SIMPLE_FRACTION)
        raw = fraction if float(fraction) == raw else raw
    return parse_number(str(raw))


def make_number_parser(
    error_code: str, is_valid: Callable[[Expr], bool]
) -> Callable[[object], Expr]:
    """Return a number parser that raises InputError(`error_code`) unless `is_valid(value)`."""

    def parse_input(raw: object) -> Expr:
        value = coerce_number(raw)
        if not is_valid(value):
            raise InputError(error_code, value=raw)
        return value

    return parse_input


def parse_count(raw: object) -> int:
    """Return `raw` as an integer from 0 to MAX_COUNT, or raise InputError."""
    if isinstance(raw, str) and re.fullmatch(r"[1-9]\d{0,2},(?!000)\d{3}", raw.strip()):
        raw = raw.replace(",", "")  # In a count, the comma of 1,250 cannot be a decimal mark.
    value = coerce_number(raw)
    if not (value.is_Integer and value.p >= 0):
        raise InputError("not_a_count", value=raw)
    if value.p > MAX_COUNT:
        raise InputError("too_large", size=format_size(value), most=MAX_COUNT)
    return int(value)


def make_range_parser(maximum: int) -> Callable[[Any], int]:
    """Return a parser of integers from 1 to `maximum`, inclusive."""

    def parse_input(raw: object) -> int:
        value = coerce_number(raw)
        if not (value.is_Integer and 1 <= value <= maximum):
            raise InputError("out_of_range", value=raw, least=1, most=maximum)
        return int(value)

    return parse_input


def parse_text(raw: object) -> str:
    """Return the scalar `raw` as stripped NFC text of at most MAX_CHARACTERS characters."""
    if isinstance(raw, list | tuple | Mapping):
        raise InputError("not_text", value=abbreviate_value(raw))
    text = str(raw).lower() if isinstance(raw, bool) else str(raw)
    return unicodedata.normalize("NFC", check_text_length(text, MAX_CHARACTERS)).strip()


def as_list(raw: object) -> list[Any]:
    """Return a list or tuple as a list, and any other value as a list of one item."""
    return list(raw) if isinstance(raw, list | tuple) else [raw]


def parse_text_or_list(raw: object) -> str | list[str]:
    return [parse_text(item) for item in raw] if isinstance(raw, list | tuple) else parse_text(raw)


def parse_label(raw: object) -> str:
    """Return `raw` as text. Raise InputError if it is blank."""
    if not (text := parse_text(raw)):
        raise InputError("blank_text", value=abbreviate_value(raw))
    return text


def parse_flag(raw: object) -> bool:
    if (text := parse_text(raw).lower()) not in _BOOLEAN_BY_WORD:
        raise InputError("not_one_of", value=raw).with_suggestion(text, ["true", "false"])
    return _BOOLEAN_BY_WORD[text]


def make_choice_parser(*options: str) -> ParsedBy:
    """Return the annotation for a field that accepts one of `options`, in any letter case."""

    def parse_input(raw: object) -> str:
        if (text := parse_text(raw).lower()) not in options:
            raise InputError("not_one_of", value=raw).with_suggestion(text, options)
        return text

    return ParsedBy(parse_input)


def parse_list(raw: object) -> list[Any]:
    """Return the items of a list, or of text such as `1, 2, 3`, `1 2 3`, `1,2,3` or `0,5; 1,5`.

    Raise InputError if there are more than MAX_ITEMS.
    """
    if isinstance(raw, str):
        text = raw.strip().removeprefix("[").removesuffix("]").strip()
        if text.startswith("[") and text.endswith("]"):  # A NumPy matrix: [[8 2] [5 5]].
            return parse_list(re.findall(r"\[[^][]*\]", text))
        separator = next((s for s in (";", r",\s", r"\s") if re.search(s, text)), ",")
        if separator == r",\s" and not re.search(r"\d,\d", text):
            separator = ","
        raw = [item.strip(" \"',") for item in re.split(separator, text) if item.strip()]
    if hasattr(raw, "tolist"):
        raw = raw.tolist()
    items = list(raw) if isinstance(raw, list | tuple | range) else [raw]
    return check_item_count(items, MAX_ITEMS)


def require_distinct_keys(normalize: Callable[[str], str] = normalize_label) -> ParsedBy:
    """Return the annotation for a table in which no two keys are equal under `normalize`."""

    def read_table(raw: object) -> object:
        if isinstance(raw, Mapping):
            check_distinct_labels(map(parse_label, raw), normalize)
        return raw

    return ParsedBy(read_table, then=True)


def read_class_names(raw: object) -> list[str]:
    names = [parse_label(item) for item in parse_list(raw)]
    check_distinct_labels(names)
    return [TypedClassName(name) for name in names]


Real = Annotated[Expr, ParsedBy(coerce_number)]
Positive = Annotated[Expr, ParsedBy(make_number_parser("not_positive", lambda n: get_sign(n) > 0))]
NonNegative = Annotated[Expr, ParsedBy(make_number_parser("negative", lambda n: get_sign(n) >= 0))]
Share = Annotated[
    Expr, ParsedBy(make_number_parser("not_a_share", lambda n: get_sign(n * (1 - n)) >= 0))
]
Count = Annotated[int, ParsedBy(parse_count)]
Flag = Annotated[bool, ParsedBy(parse_flag)]
Passage = Annotated[str, ParsedBy(parse_text)]
Label = Annotated[str, ParsedBy(parse_label)]
Many = Annotated[list[T], ParsedBy(parse_list, then=True)]
# `Givens.from_table` gives the equivalent labels of these types one spelling across all fields.
ClassLabel = Annotated[str, ParsedBy(lambda raw: TypedClassLabel(parse_label(raw)))]
ClassName = Annotated[str, ParsedBy(lambda raw: TypedClassName(parse_label(raw)))]
ClassNames = Annotated[list[str], ParsedBy(read_class_names)]
FeatureValue = Annotated[str, ParsedBy(lambda raw: TypedFeatureValue(parse_label(raw)))]
ClassTable = Annotated[dict[ClassName, T], require_distinct_keys()]
FeatureValueTable = Annotated[dict[FeatureValue, T], require_distinct_keys()]


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Givens:
    """The input data of a problem. A subclass declares fields and validates them in `check`."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    __pydantic_config__: ClassVar = {"extra": "forbid"}

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)

    @property
    def heading(self) -> str:
        """The text that replaces the kind's title above the question, if not empty."""
        return ""

    def check(self) -> None:
        """Raise InputError if the fields are inconsistent or do not define a problem."""

    def need(self, *names: str) -> None:
        """Raise InputError if any of the fields `names` is None or empty."""
        for name in names:
            if getattr(self, name) in (None, [], {}, ""):
                raise InputError("missing", name=name)

    def either(self, *groups: str) -> None:
        """Raise InputError if fields from more than one of `groups` are present.

        Each group has field names separated by spaces, as in `either("matrix", "tp fp fn")`.
        """
        present = self.list_present_names()
        names_by_group = ([name for name in group.split() if name in present] for group in groups)
        used_groups = [", ".join(names) for names in names_by_group if names]
        if len(used_groups) > 1:
            raise InputError("either", one=used_groups[0], other=used_groups[1])

    def same_length(self, *names: str) -> None:
        """Raise InputError unless the list fields `names` are non-empty and equally long."""
        self.need(*names)
        for first, second in pairwise(names):
            expected_count, count = len(getattr(self, first)), len(getattr(self, second))
            if count != expected_count:
                raise InputError(
                    "lengths_differ", one=first, other=second, expected=expected_count, count=count
                )

    def __getstate__(self) -> dict[str, Any]:
        """Return the state without cached properties, some of which cannot be pickled."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def list_present_names(self) -> list[str]:
        """Return the names of the fields that differ from their defaults."""
        return [
            name for name, default in self.get_defaults().items() if getattr(self, name) != default
        ]

    def to_table(self) -> dict[str, Any]:
        """Return the present fields as JSON and TOML values. The inverse of `from_table`."""
        return {name: serialize_value(getattr(self, name)) for name in self.list_present_names()}

    @classmethod
    @lru_cache(maxsize=MAX_CACHED_CLASSES)
    def get_defaults(cls) -> dict[str, Any]:
        """Return each field's default by name, or `MISSING` for a required field."""
        return {
            field.name: field.default
            if field.default_factory is MISSING
            else field.default_factory()
            for field in fields(cls)
        }

    @classmethod
    def from_table(cls, raw: Mapping[str, Any]) -> Self:
        """Return the givens parsed from `raw`. Raise InputError if they are invalid."""
        givens = validate_input(cls, normalize_keys(raw), cls.get_defaults())
        for name, value in unify_categories(vars(givens)).items():
            object.__setattr__(givens, name, value)
        givens.check()
        return givens


def serialize_value(value: Any) -> Any:
    """Return `value` in types that JSON and TOML support. Non-integers become strings."""
    if isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return [serialize_value(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): serialize_value(item) for key, item in value.items()}
    if value.is_Integer:
        return int(value)
    term = as_given(value)
    return term.text if isinstance(term, Num) and term.text else as_json(value)
