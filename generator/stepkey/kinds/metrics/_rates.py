"""Records the standard metrics of a binary classifier, each with its common mistakes."""

from stepkey.kinds.metrics._trial import Cells
from stepkey.problem import SolutionTrace, Step, Term
from stepkey.problem.trace import StepKey


def compute_harmonic_mean(precision: Term, recall: Term) -> Term:
    return 2 * precision * recall / (precision + recall)


def build_f1_mistakes(precision: Term, recall: Term) -> dict[str, Term]:
    """Return the mistaken F1 formulas by mistake id."""
    return {
        "arithmetic_mean": (precision + recall) / 2,
        "forgot_two": precision * recall / (precision + recall),
    }


def record_f1_from_rates(
    trace: SolutionTrace, key: StepKey, precision: Term, recall: Term, **mistakes: Term
) -> Step:
    """Record and return F1 under `key`. It is defined as 0 if both rates are 0."""
    if precision.value == 0 and recall.value == 0:
        return trace.fact(key, 0).using(precision, recall).tell("zero")
    return trace.step(key, compute_harmonic_mean(precision, recall), **mistakes)


def record_accuracy(trace: SolutionTrace, tp: Term, fp: Term, fn: Term, tn: Term) -> Step:
    total = tp + fp + fn + tn
    return trace.step("accuracy", (tp + tn) / total, forgot_negatives=tp / total)


def record_specificity(trace: SolutionTrace, tn: Term, fp: Term, **mistakes: Term) -> Step:
    return trace.step("specificity", tn / (tn + fp), **mistakes)


def record_balanced_accuracy(trace: SolutionTrace, recall: Term, specificity: Term) -> Step:
    return trace.step("balanced_accuracy", (recall + specificity) / 2)


# The steps below reuse the index of `cells`, so that a kind can record several sets of them.


def record_precision(trace: SolutionTrace, cells: Cells) -> Step:
    tp, fp, fn, _ = cells
    return trace.step(("precision", *tp.index), tp / (tp + fp), used_recall=tp / (tp + fn))


def record_recall(trace: SolutionTrace, cells: Cells) -> Step:
    tp, fp, fn, _ = cells
    return trace.step(("recall", *tp.index), tp / (tp + fn), used_precision=tp / (tp + fp))


def record_f1(trace: SolutionTrace, cells: Cells, precision: Term, recall: Term) -> Step:
    """Record and return F1, from the counts if TP is 0 and otherwise from the rates."""
    tp, fp, fn, _ = cells
    if tp.value == 0:
        return trace.step(("f1", *tp.index), 2 * tp / (2 * tp + fp + fn)).tell("no_hits")
    return trace.step(
        ("f1", *tp.index),
        compute_harmonic_mean(precision, recall),
        **build_f1_mistakes(precision, recall),
    )
