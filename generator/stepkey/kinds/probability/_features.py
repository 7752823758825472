"""Training examples as feature rows, for categorical and Gaussian naive Bayes."""

from collections.abc import Mapping, Sequence, Sized
from typing import Annotated, Any, TypeVar

from stepkey.errors import ErrorLocation
from stepkey.problem import ClassLabel, InputError, Many, Table, Text
from stepkey.problem.blocks import Inline
from stepkey.problem.givens import ParsedBy, parse_list

T = TypeVar("T")
Rows = Sequence[tuple[Sequence[T], str]]

MAX_FEATURES = 60


def _split_class_label(raw: object) -> object:
    """Return a row as (features, label). A flat row, as in a spreadsheet, has its label last."""
    cells = parse_list(raw)
    return (cells[:-1], cells[-1]) if len(cells) > 2 else cells


def _parse_feature_list(raw: object) -> list[Any]:
    """Return the unparsed cells of a row. Raises InputError unless it has 1 to MAX_FEATURES."""
    if not 1 <= len(values := parse_list(raw)) <= MAX_FEATURES:
        raise InputError("features", count=len(values), most=MAX_FEATURES)
    return values


Row = Annotated[list[T], ParsedBy(_parse_feature_list, then=True)]
Examples = Many[Annotated[tuple[Row[T], ClassLabel], ParsedBy(_split_class_label, then=True)]]


def check_rows[T](test: Sized, train: Rows[T] | None, features: Sequence[str] | None) -> None:
    """Raise InputError if a row or `features` differs in length from `test`, or a name repeats."""
    for number, (values, _) in enumerate(train or (), 1):
        check_length(test, values, "train", ErrorLocation("item", number))
    if features:
        check_length(test, features, "features")
        if repeated := [name for name in features if features.count(name) > 1]:
            raise InputError("twice", name=repeated[0]).with_location("features")


def check_length(test: Sized, values: Sized, *locations: str | ErrorLocation) -> None:
    """Raise InputError at `locations` if `values` and `test` differ in length."""
    if len(values) != len(test):
        raise InputError("other_length", found=len(values), needed=len(test)).with_location(
            *locations
        )


def group_columns_by_class[T](train: Rows[T]) -> Mapping[str, Sequence[Sequence[T]]]:
    """Return the values of each feature, by class."""
    rows: dict[str, list[Sequence[T]]] = {}
    for values, label in train:
        rows.setdefault(label, []).append(values)
    return {label: list(zip(*class_rows, strict=True)) for label, class_rows in rows.items()}


def build_training_table(train: Rows[Inline], headings: Sequence[Inline]) -> Table:
    rows = [[number, *values, label] for number, (values, label) in enumerate(train, 1)]
    return Table([Text("number"), *headings, Text("class")], rows)
