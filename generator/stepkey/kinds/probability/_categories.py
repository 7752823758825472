"""Givens of categorical naive Bayes, and the counts derived from them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from sympy import Integer

from stepkey.errors import ErrorLocation
from stepkey.kinds.probability._features import (
    Examples,
    Row,
    check_length,
    check_rows,
    group_columns_by_class,
)
from stepkey.kinds.probability._naive_bayes import Priors, check_classes
from stepkey.problem import (
    ClassTable,
    Count,
    Givens,
    InputError,
    Label,
    Many,
    NonNegative,
    Table,
    Text,
)
from stepkey.problem.blocks import Inline
from stepkey.problem.givens import FeatureValue, FeatureValueTable


class CategoricalGivens(Givens):
    """Training rows, or the count of each feature value by class, and a row to classify."""

    train: Examples[FeatureValue] | None = None
    test: Row[FeatureValue]
    alpha: NonNegative = Integer(1)
    features: Many[Label] | None = None
    priors: Priors | None = None
    counts: ClassTable[Many[FeatureValueTable[Count]]] | None = None
    duplicate: Count | None = None

    def check(self) -> None:
        self.either("train", "counts")
        self.need("counts" if self.counts and self.duplicate is None else "train")
        check_rows(self.test, self.train, self.features)
        check_classes(self.names, self.priors)
        for label, tables in (self.counts or {}).items():
            check_length(self.test, tables, "counts", label)
            for number, table in enumerate(tables, 1):
                if (row_count := sum(table.values())) != self.class_sizes[label]:
                    error = InputError(
                        "other_total", found=row_count, needed=self.class_sizes[label]
                    )
                    raise error.with_location("counts", label, ErrorLocation("item", number))
        if self.duplicate is not None and not 1 <= self.duplicate <= len(self.test):
            error = InputError("out_of_range", value=self.duplicate, least=1, most=len(self.test))
            raise error.with_location("duplicate")
        if self.duplicate and self.duplicate_indices is None:
            raise InputError("no_twin", number=self.duplicate).with_location("duplicate")

    @cached_property
    def feature_names(self) -> list[str]:
        return self.features or [f"X{number}" for number in range(1, len(self.test) + 1)]

    @cached_property
    def table(self) -> Mapping[str, Sequence[Mapping[str, int]]]:
        """The number of rows, by class, feature index and value."""
        columns = group_columns_by_class(self.train or ())
        return self.counts or {
            label: [Counter(column) for column in class_columns]
            for label, class_columns in columns.items()
        }

    @property
    def names(self) -> list[str]:
        """The class labels."""
        return list(self.table)

    @cached_property
    def class_sizes(self) -> dict[str, int]:
        """The number of rows in each class."""
        return {
            label: sum(tables[0].values()) if tables else 0 for label, tables in self.table.items()
        }

    @cached_property
    def values(self) -> list[list[str]]:
        """The distinct values of each feature, over all classes."""
        by_feature = zip(*self.table.values(), strict=True)
        return [
            list(dict.fromkeys(value for table in tables for value in table))
            for tables in by_feature
        ]

    @cached_property
    def duplicate_indices(self) -> tuple[int, int] | None:
        """The indices of a feature and of its duplicate, whose values correspond one to one."""
        if not self.duplicate:
            return None
        copy_index, rows = self.duplicate - 1, [self.test, *(row for row, _ in self.train or ())]
        for index in range(len(self.test)):
            pairs = {(row[index], row[copy_index]) for row in rows}
            if index != copy_index and len(pairs) == len(dict(pairs)) == len(
                {copy_value for _, copy_value in pairs}
            ):
                return index, copy_index
        return None

    def count_matching_rows(self, label: str, index: int) -> int:
        """Return the number of rows of class `label` that equal `test` in feature `index`."""
        return self.table[label][index].get(self.test[index], 0)

    def build_count_table(self, values: Sequence[Sequence[str]]) -> Table:
        """Return a table of the counts of each feature's `values`, with one column per class."""
        rows: list[list[Inline]] = [
            [name if value == feature_values[0] else "", value]
            + [tables[index].get(value, 0) for tables in self.table.values()]
            for index, (name, feature_values) in enumerate(
                zip(self.feature_names, values, strict=True)
            )
            for value in feature_values
        ]
        rows.append([Text("all_examples"), "", *self.class_sizes.values()])
        return Table([Text("feature"), Text("feature_value"), *self.table], rows)
