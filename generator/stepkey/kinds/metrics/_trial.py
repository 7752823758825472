"""Derives the four cells of a binary confusion matrix from any supported givens."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from sympy import Integer, Rational

from stepkey.expressions.terms import Name
from stepkey.expressions.values import Value, is_constant
from stepkey.kinds._shares import format_exact_percentage
from stepkey.problem import (
    Block,
    Count,
    Givens,
    InputError,
    Sentences,
    Share,
    SolutionTrace,
    Step,
    Table,
    Term,
    Text,
    chain,
)
from stepkey.problem.blocks import Inline

FieldCombination = tuple[str, ...]

# A word problem combines one entry of SIZE_FIELDS with one entry of RESULT_FIELDS.
SIZE_FIELDS = (("positives", "negatives"), ("total", "positives"), ("total", "prevalence"))
RESULT_FIELDS = (
    ("tp", "fp"),
    ("flagged", "tp"),
    ("recall", "precision"),
    ("recall", "specificity"),
    ("accuracy", "specificity"),
    ("accuracy", "flagged"),
    ("accuracy", "recall"),
)
CELL_NAMES = ("tp", "fp", "fn", "tn")
INPUT_COMBINATIONS = (
    CELL_NAMES,
    *(sizes + results for sizes in SIZE_FIELDS for results in RESULT_FIELDS),
)


class BinaryResults(Givens):
    """The results of a binary classifier: the four cells, or totals and rates that imply them."""

    tp: Count | None = None
    fp: Count | None = None
    fn: Count | None = None
    tn: Count | None = None
    positives: Count | None = None
    negatives: Count | None = None
    total: Count | None = None
    prevalence: Share | None = None
    flagged: Count | None = None
    recall: Share | None = None
    precision: Share | None = None
    specificity: Share | None = None
    accuracy: Share | None = None

    @property
    def is_story(self) -> bool:
        """Whether the givens are a word problem with class sizes, rather than cells."""
        return self.positives is not None or self.total is not None

    def check_combination(self, combinations: Sequence[FieldCombination], *optional: str) -> None:
        """Raise InputError unless the givens match one of `combinations` and imply valid counts.

        Fields named in `optional` may accompany any combination.
        """
        present_names = set(self.list_present_names()) - set(optional)
        combination = min(
            combinations,
            key=lambda combination: (
                len(present_names - set(combination)),
                len(set(combination) - present_names),
            ),
        )
        self.need(*combination)
        if extra := sorted(present_names - set(combination)):
            raise InputError("either", one=", ".join(combination), other=", ".join(extra))
        if self.is_story:
            sizes = find_sizes(SolutionTrace(), self)
            for count in (*sizes, *find_cells(SolutionTrace(), self, sizes)):
                if count is not None and not is_count(count):
                    raise InputError("impossible", name=count.symbol.upper(), value=count.value)

    def get_given_term(self, name: str) -> Name | None:
        """Return the field `name` as a term that needs no step, or None if it is not given."""
        value = getattr(self, name)
        return None if value is None else SolutionTrace.given(name, value)

    def build_statement(self) -> list[Block]:
        values = {name: getattr(self, name) for name in self.list_present_names()}
        if not self.is_story:
            total = sum(values.get(cell, 0) for cell in CELL_NAMES)
            opening = Text("pose.matrix", total=total) if "tn" in values else Text("pose.no_tn")
            return [opening, build_matrix_table(*(values.get(cell, "?") for cell in CELL_NAMES))]
        formatted = {
            name: value if isinstance(value, int) else format_exact_percentage(value)
            for name, value in values.items()
        }
        combinations = (
            combination
            for combination in (*SIZE_FIELDS, *RESULT_FIELDS)
            if values.keys() >= set(combination)
        )
        sentences = (
            Text(f"pose.{'_'.join(combination)}", **formatted) for combination in combinations
        )
        return [Sentences([Text("scene"), *sentences, Text("which_is_positive")])]


class Sizes(NamedTuple):
    """The number of cases in each class and in total."""

    positives: Name
    negatives: Name
    total: Name


class Cells(NamedTuple):
    """The cells of a binary confusion matrix. `tn` is None if it is unknown."""

    tp: Name
    fp: Name
    fn: Name
    tn: Name | None


def build_matrix_table(tp: Inline, fp: Inline, fn: Inline, tn: Inline) -> Table:
    header = ["", Text("predicted_positive"), Text("predicted_negative")]
    return Table(header, [[Text("actual_positive"), tp, fn], [Text("actual_negative"), fp, tn]])


def show_matrix(trace: SolutionTrace, cells: Cells) -> None:
    trace.note("cells", *(cell for cell in cells if cell is not None)).show(
        lambda: [
            build_matrix_table(
                *(chain(cell, "=", cell.to_value_term()) if cell else "?" for cell in cells)
            )
        ]
    )


def is_count(term: Term) -> bool:
    """Return whether `term` evaluates to a non-negative integer."""
    return bool(is_constant(term.value) and term.value.is_Integer and term.value >= 0)


def get_given_cells(trace: SolutionTrace, givens: BinaryResults, transposed: bool = False) -> Cells:
    """Return the given cells as terms, with FP and FN swapped if `transposed`."""
    counts = (
        (givens.tp, givens.fn, givens.fp, givens.tn)
        if transposed
        else (givens.tp, givens.fp, givens.fn, givens.tn)
    )
    tp, fp, fn, tn = (trace.given(cell, n or 0) for cell, n in zip(CELL_NAMES, counts, strict=True))
    return Cells(tp, fp, fn, None if givens.tn is None else tn)


def find_sizes(trace: SolutionTrace, givens: BinaryResults) -> Sizes:
    """Return the class sizes, recording a step for each one that is not given."""
    positives, negatives, total, prevalence = map(
        givens.get_given_term, (*Sizes._fields, "prevalence")
    )
    if total:
        if prevalence:
            positives = trace.count("positives", prevalence * total)
        assert positives
        return Sizes(positives, trace.count("negatives", total - positives), total)
    if not (positives and negatives):
        tp, fp, fn, tn = get_given_cells(trace, givens)
        assert tn
        positives = trace.count("positives", tp + fn).tell("from_cells")
        negatives = trace.count("negatives", tn + fp).tell("from_cells")
    return Sizes(positives, negatives, trace.count("total", positives + negatives))


def find_cells(trace: SolutionTrace, givens: BinaryResults, sizes: Sizes) -> Cells:
    """Record and return the cells that `sizes` and any pair of RESULT_FIELDS imply."""
    cells = _compute_cells(trace, givens, sizes)
    for cell, size in zip(cells, (sizes.positives, sizes.negatives) * 2, strict=True):
        if isinstance(cell, Step):
            cell.with_lazy_bounds(partial(_get_cell_bounds, givens, cell.symbol, size))
    return cells


def _get_cell_bounds(givens: BinaryResults, cell: str, class_size: Term) -> tuple[int, Value]:
    """Return the bounds of `cell`: 0 to `class_size`, and at most `flagged` for TP and FP."""
    size = class_size.value
    if cell in ("tp", "fp") and givens.flagged is not None and is_constant(size):
        return 0, min(size, Integer(givens.flagged))
    return 0, size


def _compute_cells(trace: SolutionTrace, givens: BinaryResults, sizes: Sizes) -> Cells:
    positives, negatives, total = sizes
    tp, fp, flagged, accuracy = map(givens.get_given_term, ("tp", "fp", "flagged", "accuracy"))
    tn = correct = None
    if rate := givens.get_given_term("specificity"):
        tn = trace.count("tn", rate * negatives, rate_of_all=rate * total).tell("from_rate")
    elif accuracy:
        correct = trace.count("right", accuracy * total)

    if rate := givens.get_given_term("recall"):
        tp = trace.count("tp", rate * positives, rate_of_all=rate * total).tell("from_recall")
    elif accuracy and tn:
        tp = trace.count("tp", accuracy * total - tn).tell("from_accuracy")
    elif correct and flagged:
        twice_tp = correct - negatives + flagged
        tp = trace.count("tp", twice_tp / 2, accuracy_of_alarms=correct / total * flagged).tell(
            "from_right"
        )
    assert tp
    fn = trace.count("fn", positives - tp)

    if tn:
        return Cells(tp, trace.count("fp", negatives - tn).tell("from_negatives"), fn, tn)
    if rate := givens.get_given_term("precision"):
        flagged = trace.count("flagged", tp / rate)
    if flagged:
        fp = trace.count("fp", flagged - tp, every_alarm_false=flagged)
    elif correct:
        errors = total - correct
        fp = trace.count("fp", errors - fn, every_error_an_alarm=errors).tell("from_errors")
    assert fp
    return Cells(tp, fp, fn, trace.count("tn", negatives - fp, ignored_false_alarms=negatives))


def select_givens(field_names: str, tp: int, fp: int, fn: int, tn: int) -> dict[str, Any]:
    """Return the givens in the space-separated `field_names`, computed from the four cells."""
    total = tp + fp + fn + tn
    counts = {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "flagged": tp + fp}
    counts |= {"positives": tp + fn, "negatives": fp + tn, "total": total}
    rates = {"precision": (tp, tp + fp), "recall": (tp, tp + fn), "specificity": (tn, tn + fp)}
    rates |= {"accuracy": (tp + tn, total), "prevalence": (tp + fn, total)}
    return {
        name: Rational(*rates[name]) if name in rates else counts[name]
        for name in field_names.split()
    }
