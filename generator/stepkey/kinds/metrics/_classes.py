"""Derives per-class counts, precision and recall from any supported combination of givens."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from string import ascii_uppercase
from typing import Annotated, Any, TypeVar

from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Name, as_given
from stepkey.kinds.metrics._tables import build_column_headings
from stepkey.kinds.metrics._trial import is_count
from stepkey.problem import (
    ClassLabel,
    ClassNames,
    Count,
    Givens,
    InputError,
    Many,
    Share,
    SolutionTrace,
    Step,
    Table,
    Term,
    Text,
    as_term,
    chain,
    total,
)
from stepkey.problem.blocks import Inline
from stepkey.problem.givens import ParsedBy, make_choice_parser, parse_count, parse_list
from stepkey.problem.trace import StepKey

T = TypeVar("T")

MAX_CLASSES = 100
MAX_DISPLAYED_TERMS = 4  # A longer sum in a table's cell is shown as its total.
UNKNOWN = "?"
ERROR_CELLS = {"precision": "fp", "recall": "fn"}  # The errors that each rate counts.
COLUMNS = ("tp", "fp", "fn", "precision", "recall", "support")
_INPUT_COMBINATIONS = (
    "matrix rows",
    "actual predicted",
    "tp fp fn macro_precision macro_recall",
    "precision recall support",
)

CountOrUnknown = Annotated[
    int | str, ParsedBy(lambda raw: raw if raw == UNKNOWN else parse_count(raw))
]
type Columns = dict[str, Sequence[Name]]  # Maps a column name to one term per class.


def _check_class_count(count: int) -> None:
    if not 2 <= count <= MAX_CLASSES:
        raise InputError("class_count", count=count, most=MAX_CLASSES)


def _parse_class_list(raw: object) -> list[Any]:
    """Return `raw` as a list. More than MAX_CLASSES items raise InputError before any is parsed."""
    if len(items := parse_list(raw)) > MAX_CLASSES:
        _check_class_count(len(items))
    return items


ByClass = Annotated[list[T], ParsedBy(_parse_class_list, then=True)]


class ClassResults(Givens):
    """Multiclass results, given as a matrix, label lists, counts or rates."""

    matrix: ByClass[ByClass[Count]] | None = None
    rows: Annotated[str, make_choice_parser("actual", "predicted")] = "actual"
    tp: Many[Count] | None = None
    fp: Many[CountOrUnknown] | None = None
    fn: Many[CountOrUnknown] | None = None
    actual: Many[ClassLabel] | None = None
    predicted: Many[ClassLabel] | None = None
    precision: Many[Share] | None = None
    recall: Many[Share] | None = None
    support: Many[Count] | None = None
    macro_precision: Share | None = None
    macro_recall: Share | None = None
    classes: ClassNames | None = None
    zero_division: Annotated[str, make_choice_parser("0", "1")] = "0"

    @cached_property
    def columns(self) -> dict[str, list[Any]]:
        return {name: getattr(self, name) for name in COLUMNS if getattr(self, name)}

    @property
    def size(self) -> int:
        """The number of classes."""
        if self.actual:
            return len(set(self.names))
        return len(self.matrix or next(iter(self.columns.values())))

    @cached_property
    def names(self) -> list[str]:
        if self.actual and self.predicted:
            labels = {*self.actual, *self.predicted}
            return self.classes or sorted(
                labels, key=lambda label: (label.isdigit() and len(label), label)
            )
        size = self.size
        default = ascii_uppercase[:size] if size <= len(ascii_uppercase) else range(1, size + 1)
        return self.classes or list(map(str, default))

    @cached_property
    def grid(self) -> list[list[int]] | None:
        """The matrix as given, or as tallied from the labels."""
        if not (self.actual and self.predicted):
            return self.matrix
        pairs = Counter(zip(self.actual, self.predicted, strict=True))
        return [
            [pairs[actual_label, predicted_label] for predicted_label in self.names]
            for actual_label in self.names
        ]

    @cached_property
    def named_columns(self) -> Columns:
        """The given columns as named terms, with 0 as the placeholder for an unknown count."""
        return {
            name: [
                SolutionTrace.given((name, class_name), 0 if isinstance(value, str) else value)
                for class_name, value in zip(self.names, column, strict=True)
            ]
            for name, column in self.columns.items()
        }

    @cached_property
    def rates_give_counts(self) -> bool:
        """Whether the rates imply integer counts. Rounded rates do not, but can be averaged."""
        counts = _derive_from_rates(SolutionTrace(), self.named_columns)
        return all(is_count(count) for column in counts.values() for count in column)

    def build_matrix_table(self) -> Table:
        column_axis = "predicted" if self.rows == "actual" else "actual"
        header = ["", *(Text(f"{column_axis}_class", name=name) for name in self.names)]
        rows = zip(self.names, self.grid or (), strict=True)
        return Table(
            header,
            [[Text(f"{self.rows}_class", name=class_name), *row] for class_name, row in rows],
        )

    def check(self) -> None:
        self._check_combination()
        class_names = set(self.names)
        for label in (*(self.actual or ()), *(self.predicted or ())):
            if label not in class_names:
                raise InputError("unlisted", label=label).with_suggestion(label, self.names)
        _check_class_count(size := self.size)
        for row_number, row in enumerate(self.matrix or (), 1):
            if len(row) != size:
                raise InputError("not_square", rows=size, row=row_number, cells=len(row))
        if not len(self.names) == len(class_names) == size:
            raise InputError("class_names", count=size, name_count=len(self.names))
        counts = self.grid or [
            column for name, column in self.columns.items() if name not in ERROR_CELLS
        ]
        if counts and not any(map(any, counts)):
            raise InputError("no_cases")
        self._check_unknowns()

    def _check_combination(self) -> None:
        """Raise InputError unless the givens form exactly one complete input combination."""
        self.either(*_INPUT_COMBINATIONS)
        present_names = set(self.list_present_names()) - {"rows", "classes", "zero_division"}
        if not present_names:
            raise InputError("no_data")
        if "matrix" in present_names:
            self.need("matrix")
        elif present_names & {"actual", "predicted"}:
            self.same_length("actual", "predicted")
        elif present_names & {"precision", "recall", "support"}:
            self.need("recall" if self.recall else "precision")
        else:
            self.need("tp", "fn" if self.fn else "fp")
        self.same_length(*(name for name in COLUMNS if name in present_names))

    def _check_unknowns(self) -> None:
        """Raise InputError unless each macro average determines exactly one valid count."""
        for rate, error in ERROR_CELLS.items():
            unknown_count = self.columns.get(error, []).count(UNKNOWN)
            expected_count = int(getattr(self, f"macro_{rate}") is not None)
            if unknown_count != expected_count:
                raise InputError(
                    "one_unknown", name=error, count=unknown_count, expected=expected_count
                )
            if unknown_count and not all(map(is_count, find_columns(SolutionTrace(), self)[error])):
                raise InputError(
                    "impossible", value=format_plain(as_given(getattr(self, f"macro_{rate}")))
                ).with_location(f"macro_{rate}")


def record_rate(
    trace: SolutionTrace,
    givens: ClassResults,
    key: StepKey,
    tp: Term,
    errors: Term,
    **mistakes: Term,
) -> Step:
    """Record and return tp / (tp + errors), or `zero_division` if both are 0."""
    if tp.value == 0 and errors.value == 0:
        return trace.fact(key, int(givens.zero_division)).using(tp, errors).tell("empty")
    return trace.step(key, tp / (tp + errors), **mistakes)


def find_columns(trace: SolutionTrace, givens: ClassResults) -> Columns:
    """Return every column that the givens determine, recording the derivation in `trace`."""
    columns = (
        _derive_from_matrix(trace, givens, givens.grid)
        if givens.grid
        else dict(givens.named_columns)
    )
    if "tp" not in columns:
        return columns | _derive_from_rates(trace, columns) if givens.rates_give_counts else columns
    for rate, error in ERROR_CELLS.items():
        if UNKNOWN in givens.columns.get(error, ()):
            columns |= _derive_from_macro(trace, givens, rate, columns)
        elif error in columns:
            rows = zip(givens.names, columns["tp"], columns[error], strict=True)
            columns[rate] = [
                record_rate(trace, givens, (rate, class_name), tp, errors)
                for class_name, tp, errors in rows
            ]
    return columns


def _derive_from_matrix(
    trace: SolutionTrace, givens: ClassResults, grid: list[list[int]]
) -> Columns:
    """Record and return the TP, FP and FN of each class in `grid`."""
    lines: list[Sequence[Sequence[int]]] = [list(zip(*grid, strict=True)), grid]
    if (givens.rows == "predicted") != trace.slip("transposed"):
        lines.reverse()
    cells = {"tp": [[row[index]] for index, row in enumerate(grid)]}
    for error, side in zip(ERROR_CELLS.values(), lines, strict=True):
        cells[error] = [[*line[:index], *line[index + 1 :]] for index, line in enumerate(side)]

    def format_sum(terms: list[int]) -> Inline:
        is_short = 1 < len(terms) <= MAX_DISPLAYED_TERMS
        return chain(total(terms), "=", sum(terms)) if is_short else sum(terms)

    def build_tables() -> list[Table]:
        rows = zip(givens.names, *cells.values(), strict=True)
        header = [Text("class"), *build_column_headings(cells)]
        return [Table(header, [[class_name, *map(format_sum, row)] for class_name, *row in rows])]

    if givens.actual:
        trace.note("tally").show(lambda: [givens.build_matrix_table()])
    trace.note("counts").tell(givens.rows).show(build_tables)
    return {
        name: [
            trace.count((name, class_name), sum(terms))
            for class_name, terms in zip(givens.names, column, strict=True)
        ]
        for name, column in cells.items()
    }


def _record_error_count(trace: SolutionTrace, error: str, tp: Name, rate: Name) -> Step:
    """Record and return the `error` count ("fp" or "fn") that `tp` and `rate` imply."""
    step = trace.count((error, *tp.index), tp / rate - tp, kept_the_hits=tp / rate)
    return step.tell("from_rate")


def _derive_from_rates(trace: SolutionTrace, columns: Columns) -> Columns:
    """Record and return the counts that recall, support and, if given, precision imply."""
    if "recall" not in columns or "support" not in columns:
        return {}
    sizes = columns["support"]
    tps = [
        trace.count(("tp", *count.index), recall * count).tell("from_rate")
        for recall, count in zip(columns["recall"], sizes, strict=True)
    ]
    counts: Columns = {"tp": tps}
    if "precision" in columns:
        pairs = zip(tps, columns["precision"], strict=True)
        counts["fp"] = [_record_error_count(trace, "fp", tp, precision) for tp, precision in pairs]
    counts["fn"] = [
        trace.count(("fn", *count.index), count - tp).tell("from_size")
        for count, tp in zip(sizes, tps, strict=True)
    ]
    return counts


def _derive_from_macro(
    trace: SolutionTrace, givens: ClassResults, rate: str, columns: Columns
) -> Columns:
    """Return the rate and error columns, solving the macro average for the unknown count."""
    error = ERROR_CELLS[rate]
    unknown_index = givens.columns[error].index(UNKNOWN)
    errors = list(columns[error])
    rows = enumerate(zip(givens.names, columns["tp"], errors, strict=True))
    rates = [
        record_rate(trace, givens, (rate, class_name), tp, count)
        for index, (class_name, tp, count) in rows
        if index != unknown_index
    ]
    rate_sum = as_term(len(errors)) * trace.given(f"macro_{rate}", getattr(givens, f"macro_{rate}"))
    rates.insert(
        unknown_index,
        trace.step((rate, givens.names[unknown_index]), rate_sum - total(rates)).tell("from_macro"),
    )
    # With TP = 0 the rate is 0 for any error count, so the count is undetermined.
    if columns["tp"][unknown_index].value == 0:
        raise InputError(
            "impossible", value=format_plain(as_given(getattr(givens, f"macro_{rate}")))
        ).with_location(f"macro_{rate}")
    errors[unknown_index] = _record_error_count(
        trace, error, columns["tp"][unknown_index], rates[unknown_index]
    )
    return {rate: rates, error: errors}
