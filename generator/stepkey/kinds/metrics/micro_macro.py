"""Micro, macro and weighted averages of precision, recall and F1 over several classes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from operator import mul

from sympy import Rational

from stepkey.kinds.metrics import _class_sampling as sampling
from stepkey.kinds.metrics._class_sampling import MULTILABEL_SETTINGS, SETTINGS
from stepkey.kinds.metrics._classes import (
    ERROR_CELLS,
    UNKNOWN,
    ClassResults,
    find_columns,
    record_rate,
)
from stepkey.kinds.metrics._rates import compute_harmonic_mean, record_f1_from_rates
from stepkey.kinds.metrics._tables import build_column_headings, build_numbered_table
from stepkey.problem import (
    NO_UNITS,
    Block,
    Form,
    Kind,
    Sentences,
    SolutionTrace,
    Table,
    Term,
    Text,
    mean,
    total,
)

Terms = Mapping[str, Term]


def pose(givens: ClassResults) -> Iterator[Block]:
    if givens.actual and givens.predicted:
        yield Text("pose.labels", total=len(givens.actual))
        yield build_numbered_table(
            "number", {"actual": givens.actual, "predicted": givens.predicted}
        )
    elif givens.matrix:
        yield Text(f"pose.{givens.rows}", total=sum(map(sum, givens.matrix)))
        yield givens.build_matrix_table()
    else:
        macros = {rate: getattr(givens, f"macro_{rate}") for rate in ERROR_CELLS}
        hints = [
            Text(f"pose.{rate}", value=value) for rate, value in macros.items() if value is not None
        ]
        yield Sentences([Text("pose.counts"), *hints])
        header = [Text("class"), *build_column_headings(givens.columns)]
        yield Table(header, list(zip(givens.names, *givens.columns.values(), strict=True)))


def solve(trace: SolutionTrace, givens: ClassResults) -> None:
    columns = find_columns(trace, givens)
    if "precision" in columns and "recall" in columns:
        rows = zip(givens.names, columns["precision"], columns["recall"], strict=True)
        columns["f1"] = [
            record_f1_from_rates(
                trace,
                ("f1", class_name),
                precision,
                recall,
                arithmetic_mean=(precision + recall) / 2,
            )
            for class_name, precision, recall in rows
        ]
    if "fn" in columns and "support" not in columns:
        rows = zip(givens.names, columns["tp"], columns["fn"], strict=True)
        columns["support"] = [
            trace.count(("support", class_name), tp + fn) for class_name, tp, fn in rows
        ]
    count_names: list[str] = [name for name in ("support", "tp", "fp", "fn") if name in columns]
    pooled = {name: trace.count(f"all_{name}", total(columns[name])) for name in count_names}
    macro_formulas = {rate: mean(columns[rate]) for rate in (*ERROR_CELLS, "f1") if rate in columns}
    weighted = {
        rate: total(map(mul, columns["support"], columns[rate], strict=False)) / pooled["support"]
        for rate in macro_formulas
        if "support" in columns
    }
    micro = record_micro_averages(trace, givens, pooled, macro_formulas)
    record_macro_averages(
        trace,
        givens,
        macro_formulas,
        {"micro_macro_swapped": micro, "weighted_for_macro": weighted},
    )
    for rate, formula in weighted.items():
        trace.step(f"weighted_{rate}", formula)
    set_average_bounds(trace, givens)
    if givens.grid or ("f1" in micro and can_be_single_label(columns["fp"], columns["fn"])):
        accuracy = pooled["tp"] / (pooled["tp"] + pooled["fn"])
        trace.step("accuracy", accuracy).tell("" if givens.grid else "assumed")


def set_average_bounds(trace: SolutionTrace, givens: ClassResults) -> None:
    """Bound each average by the minimum and maximum of the given per-class rates."""
    for rate, averaging in product(ERROR_CELLS, ("micro", "macro", "weighted")):
        if rate in givens.columns and (step := trace.steps.get(f"{averaging}_{rate}")):
            step.with_range_of(*givens.columns[rate])
    if all(rate in givens.columns for rate in ERROR_CELLS) and (
        step := trace.steps.get("macro_f1")
    ):
        step.with_range_of(*givens.columns["precision"], *givens.columns["recall"])


def record_micro_averages(
    trace: SolutionTrace, givens: ClassResults, pooled: Terms, macro_formulas: Terms
) -> Terms:
    """Record the micro averages and return their formulas.

    The formulas are the correct ones even in a replay, for the `micro_macro_swapped` mistake.
    """
    formulas, steps = {}, []
    for rate, error in ERROR_CELLS.items():
        if error in pooled:
            tp, errors, key = pooled["tp"], pooled[error], f"micro_{rate}"
            formulas[rate] = tp / (tp + errors)
            steps.append(
                record_rate(
                    trace, givens, key, tp, errors, micro_macro_swapped=macro_formulas[rate]
                )
            )
    if len(steps) == len(ERROR_CELLS):
        precision, recall = steps
        recall.tell("single" if givens.grid else "")
        record_f1_from_rates(
            trace, "micro_f1", precision, recall, micro_macro_swapped=macro_formulas["f1"]
        )
        formulas["f1"] = compute_harmonic_mean(*formulas.values())
    return formulas


def record_macro_averages(
    trace: SolutionTrace,
    givens: ClassResults,
    macro_formulas: Terms,
    mistake_formulas: dict[str, Terms],
) -> None:
    """Record the macro averages. `mistake_formulas` maps a mistake id to its formula by rate."""
    macro_rates: list[Term] = []
    for rate, formula in macro_formulas.items():
        key = f"macro_{rate}"
        mistakes = {
            mistake: terms[rate] for mistake, terms in mistake_formulas.items() if rate in terms
        }
        if rate == "f1":
            trace.step(
                key, formula, f1_of_macro_averages=compute_harmonic_mean(*macro_rates), **mistakes
            )
            record_f1_from_rates(trace, "f1_of_macro", *macro_rates)
        elif (given := getattr(givens, key)) is None:
            macro_rates.append(trace.step(key, formula, **mistakes))
        else:
            macro_rates.append(trace.given(key, given))


def can_be_single_label(fps: Sequence[Term], fns: Sequence[Term]) -> bool:
    """Return whether each error can be an FP of one class and an FN of another."""
    errors = total(fps).value
    if errors != total(fns).value or not isinstance(errors, Rational):
        return False
    return all((fp + fn).value <= errors for fp, fn in zip(fps, fns, strict=True))


def list_missing_count_parts(givens: ClassResults) -> list[str]:
    """Return the parts to ask: the unknown count, its rate, and the micro average."""
    rate = "recall" if givens.macro_precision is None else "precision"
    column = givens.columns.get(ERROR_CELLS[rate], [])
    unknown_classes = [
        name for name, count in zip(givens.names, column, strict=False) if count == UNKNOWN
    ]
    return [
        *(
            f"{part}.{class_name}"
            for class_name in unknown_classes
            for part in (rate, ERROR_CELLS[rate])
        ),
        f"micro_{rate}",
    ]


AVERAGE_PARTS = "micro_precision micro_recall macro_precision macro_recall"

KIND = Kind(
    "micro-macro",
    ClassResults,
    pose,
    solve,
    parts=f"tp fp fn precision recall f1 {AVERAGE_PARTS} micro_f1 macro_f1 f1_of_macro "
    "weighted_precision weighted_recall weighted_f1 accuracy",
    forms=[
        Form("matrix", "easy", partial(sampling.sample_matrix, False), AVERAGE_PARTS),
        Form("matrix-f1", "easy", partial(sampling.sample_matrix, True), "f1 micro_f1 macro_f1"),
        Form(
            "counts",
            "medium",
            sampling.sample_counts,
            "micro_f1 macro_f1 f1_of_macro",
            MULTILABEL_SETTINGS,
        ),
        Form("labels", "medium", sampling.sample_labels, AVERAGE_PARTS),
        Form(
            "from-rates",
            "hard",
            sampling.sample_rates,
            "micro_precision micro_recall macro_f1",
            MULTILABEL_SETTINGS,
        ),
        Form(
            "missing-count",
            "hard",
            sampling.sample_missing_count,
            list_missing_count_parts,
            MULTILABEL_SETTINGS,
        ),
    ],
    set_in=SETTINGS,
    example={"matrix": [[8, 2], [5, 5]]},
    units=NO_UNITS,
)
