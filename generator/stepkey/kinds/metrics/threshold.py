"""The trade-off between precision and recall as the decision threshold varies."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product, takewhile

from sympy import Expr, Rational

from stepkey.expressions.terms import Num, as_decimal
from stepkey.expressions.values import is_constant, satisfies_relation
from stepkey.kinds.metrics import _rates as rates
from stepkey.kinds.metrics._score_figures import build_threshold_figure
from stepkey.kinds.metrics._scores import SETTINGS
from stepkey.kinds.metrics._tables import MAX_TABLE_ROWS, build_column_headings
from stepkey.kinds.metrics._threshold_givens import (
    Thresholds,
    sample_listed_thresholds,
    sample_precision_target,
    sample_recall_target,
)
from stepkey.kinds.metrics._trial import Cells
from stepkey.problem import (
    NO_UNITS,
    UNDEFINED,
    Block,
    Form,
    Kind,
    SolutionTrace,
    Step,
    Table,
    Text,
    Ties,
    chain,
    find_argmax,
)
from stepkey.problem.blocks import Inline
from stepkey.problem.givens import serialize_value
from stepkey.problem.kind import DEFAULT_PRECISION

MAX_COUNT_OFFSET = 3  # Between the counts at a threshold and those that give its distractors.
CHOSEN = "t"  # The part index used when the threshold is itself an answer.


def pose(givens: Thresholds) -> Iterator[Block]:
    yield from givens.build_statement()
    yield Text("pose.listed" if givens.thresholds else "pose.any", thresholds=givens.candidates)


def record_rates(
    trace: SolutionTrace, givens: Thresholds, name: str, threshold: Rational, *dependencies: Step
) -> Step:
    """Record the counts and the rates at `threshold` under the index `name`, and return F1."""
    tp, fp = givens.count_flagged(threshold, trace.slip("strictly_above"))
    positives = len(givens.scores_by_class[0])
    counts = {"tp": tp, "fp": fp, "fn": positives - tp}
    flagged = trace.note(("flagged", name), *dependencies)
    tp_step, fp_step, fn_step = (
        trace.count((cell, name), n).using(flagged) for cell, n in counts.items()
    )
    flagged.tell(at=threshold, n=tp + fp, positives=positives, **counts)
    cells = Cells(tp_step, fp_step, fn_step, None)
    precision, recall = rates.record_precision(trace, cells), rates.record_recall(trace, cells)
    f1 = rates.record_f1(trace, cells, precision, recall)
    for step in (precision, recall, f1):
        step.with_distractors(partial(list_feasible_rates, givens, step.symbol, tp, fp))
    return f1


def list_feasible_rates(givens: Thresholds, rate: str, tp: int, fp: int) -> list[Rational]:
    """Return the values of `rate` for counts near `tp` and `fp` that meet the stated target."""
    positives, negatives = (len(scores) for scores in givens.scores_by_class)
    values = set()
    for tp_count, fp_count in product(
        *(range(max(n - MAX_COUNT_OFFSET, 0), n + MAX_COUNT_OFFSET + 1) for n in (tp, fp))
    ):
        if 0 < tp_count <= positives and fp_count <= negatives:
            by_rate = {
                "precision": Rational(tp_count, tp_count + fp_count),
                "recall": Rational(tp_count, positives),
                "f1": Rational(2 * tp_count, tp_count + fp_count + positives),
            }
            if not givens.target or satisfies_relation(
                by_rate[givens.target[0]], "≥", givens.target[1]
            ):
                values.add(by_rate[rate])
    return sorted(value for value in values if value < 1 or rate == "recall")


def solve(trace: SolutionTrace, givens: Thresholds) -> None:
    trace.note("ranking").show(givens.build_ranking_tables)
    marked = givens.thresholds or []
    if givens.evaluates_all_candidates:
        scores = {
            threshold: record_rates(trace, givens, str(serialize_value(threshold)), threshold)
            for threshold in givens.candidates
        }
        record_best_threshold(trace, scores)
    if givens.target:
        chosen = record_chosen_threshold(trace, givens, *givens.target)
        if isinstance(chosen.value, Rational):
            record_rates(trace, givens, CHOSEN, chosen.value, chosen)
            marked = [chosen.value]
    trace.note("trade_off").show(lambda: [build_threshold_figure(givens, marked)])


def record_best_threshold(trace: SolutionTrace, scores: dict[Rational, Step]) -> None:
    """Record the threshold with the highest F1 in `scores`, including ties."""
    defined = {threshold: f1.value for threshold, f1 in scores.items() if is_constant(f1.value)}
    best = trace.fact("best", find_argmax(defined) if defined else UNDEFINED).using(
        *scores.values()
    )
    max_f1 = max(defined.values(), default=UNDEFINED)
    best.out_of(list(scores)).tell("tie" if isinstance(best.result, Ties) else "", top=max_f1)


def record_chosen_threshold(
    trace: SolutionTrace, givens: Thresholds, rate: str, target: Expr
) -> Step:
    """Record the highest threshold with recall ≥ `target`, or the lowest with such precision."""
    descending = sorted(givens.candidates, reverse=True) if givens.thresholds else givens.candidates
    positives, strictly = len(givens.scores_by_class[0]), trace.slip("strictly_above")
    counts = {threshold: givens.count_flagged(threshold, strictly) for threshold in descending}

    def get_denominator(threshold: Rational) -> int:
        return positives if rate == "recall" else sum(counts[threshold])

    def is_feasible(threshold: Rational) -> bool:
        return get_denominator(threshold) > 0 and satisfies_relation(
            Rational(counts[threshold][0], get_denominator(threshold)), "≥", target
        )

    def format_verdict(threshold: Rational) -> Text:
        return Text("yes" if is_feasible(threshold) else "no")

    def build_tables() -> list[Table]:
        """Return the table of candidates, limited to MAX_TABLE_ROWS around the answer."""
        first = max(0, descending.index(chosen) - MAX_TABLE_ROWS // 2) if feasible else 0
        displayed = (
            descending
            if len(descending) <= MAX_TABLE_ROWS
            else descending[first : first + MAX_TABLE_ROWS]
        )
        rows: list[Sequence[Inline]] = [
            [
                givens.format_score(threshold),
                *counts[threshold],
                format_quotient(counts[threshold][0], get_denominator(threshold)),
                format_verdict(threshold),
            ]
            for threshold in displayed
        ]
        return [Table(build_column_headings(("threshold", "tp", "fp", rate, "meets")), rows)]

    feasible = list(filter(is_feasible, descending))
    if rate == "precision" and trace.slip("stopped_early"):
        feasible = list(takewhile(is_feasible, descending))
    chosen_index = 0 if rate == "recall" else -1
    chosen = feasible[chosen_index] if feasible else UNDEFINED
    return (
        trace.fact("chosen", chosen).tell(rate, target=target).show(build_tables).out_of(descending)
    )


def format_quotient(numerator: int, denominator: int) -> Inline:
    """Return the unreduced fraction, which shows the counts, and its decimal value."""
    if not denominator:
        return UNDEFINED
    value = Rational(numerator, denominator)
    decimal = as_decimal(value, DEFAULT_PRECISION)
    return chain(
        Num(value, f"{numerator}/{denominator}"), "=" if decimal.value == value else "≈", decimal
    )


def list_rate_parts(givens: Thresholds) -> list[str]:
    if givens.target:
        return ["chosen"]
    return [
        f"{rate}.{serialize_value(threshold)}"
        for threshold in givens.candidates
        for rate in ("precision", "recall")
    ]


KIND = Kind(
    "threshold",
    Thresholds,
    pose,
    solve,
    parts="precision recall f1 best chosen",
    forms=[
        Form("ranked", "easy", partial(sample_listed_thresholds, 2, False), list_rate_parts),
        Form("best", "medium", partial(sample_listed_thresholds, 3, True), "f1 best"),
        Form("for-recall", "hard", sample_recall_target, "chosen precision f1"),
        Form("for-precision", "hard", sample_precision_target, "chosen recall f1"),
    ],
    set_in=SETTINGS,
    example={
        "labels": [1, 1, 0, 1, 0, 0],
        "scores": ["0.9", "0.7", "0.6", "0.4", "0.3", "0.1"],
        "thresholds": ["0.4", "0.7"],
    },
    units=NO_UNITS,
)
