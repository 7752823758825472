"""Compares a classifier with the majority-class baseline, which is accurate but uninformative."""

from functools import partial

from sympy import Rational

from stepkey.expressions.values import get_sign
from stepkey.kinds.metrics import _rates as rates
from stepkey.kinds.metrics import _trial as trial
from stepkey.kinds.metrics._trial import BinaryResults
from stepkey.problem import (
    NO_UNITS,
    UNDEFINED,
    Form,
    InputError,
    Kind,
    Precision,
    RandomSource,
    SolutionTrace,
    Text,
)
from stepkey.problem.kind import Level

# For each setting: the test set sizes, and the range of positives per thousand cases.
SETTINGS = {
    "fraud": ((5000, 10000), (4, 12)),
    "screening": ((2000, 2500, 5000), (8, 30)),
    "factory": ((1000, 2000, 2500), (15, 40)),
}


class ImbalancedResults(BinaryResults):
    """Binary results that determine all four cells and have at least one case."""

    def check(self) -> None:
        self.check_combination(trial.INPUT_COMBINATIONS)
        if trial.find_sizes(SolutionTrace(), self).total.value == 0:
            raise InputError("no_cases")


def solve(trace: SolutionTrace, givens: ImbalancedResults) -> None:
    positives, negatives, total = sizes = trial.find_sizes(trace, givens)
    balance = (positives - negatives).value
    mostly_positive = balance is not UNDEFINED and get_sign(balance) > 0
    larger, smaller = (positives, negatives) if mostly_positive else (negatives, positives)
    baseline_id = "all_positive" if mostly_positive else "all_negative"
    baseline = trace.step(
        "baseline_accuracy",
        larger / total,
        coin_toss=Rational(1, 2),
        share_of_rare_class=smaller / total,
    ).tell(baseline_id)

    tp, fp, fn, tn = cells = (
        trial.find_cells(trace, givens, sizes)
        if givens.is_story
        else trial.get_given_cells(trace, givens)
    )
    assert tn
    trial.show_matrix(trace, cells)
    accuracy = givens.get_given_term("accuracy") or rates.record_accuracy(trace, tp, fp, fn, tn)
    recall = givens.get_given_term("recall") or rates.record_recall(trace, cells)
    rates.record_f1(
        trace,
        cells,
        givens.get_given_term("precision") or rates.record_precision(trace, cells),
        recall,
    )
    specificity = givens.get_given_term("specificity") or rates.record_specificity(trace, tn, fp)
    rates.record_balanced_accuracy(trace, recall, specificity)
    if (
        difference := (accuracy - baseline).value
    ) is not UNDEFINED and recall.value is not UNDEFINED:
        comparison = Text(("verdict.same", "verdict.higher", "verdict.lower")[get_sign(difference)])
        shares = {
            "model_share": accuracy.value,
            "guess_share": baseline.value,
            "recall": recall.value,
        }
        trace.note("verdict", baseline, accuracy, recall).tell(
            baseline_id, standing=comparison, **shares
        )


def sample_givens(field_names: str, rng: RandomSource, setting: str) -> ImbalancedResults:
    """Return the givens in `field_names`, with an accuracy slightly above or below the baseline."""
    totals, (min_share, max_share) = SETTINGS[setting]
    total = rng.pick(totals)
    positives = 5 * rng.between(total * min_share // 5000 + 1, total * max_share // 5000)
    tp = rng.between(positives // 5, positives * 9 // 10)
    flagged = 5 * rng.between(tp // 5 + 1, (tp + positives * 5 // 4) // 5)
    fp, fn = flagged - tp, positives - tp
    rng.require(len({tp, fp, fn}) == 3 and fp > 2)
    rng.require("recall" not in field_names or 1000 * tp % positives == 0)
    return ImbalancedResults(**trial.select_givens(field_names, tp, fp, fn, total - positives - fp))


def build_form(name: str, level: Level, field_names: str, ask: str) -> Form[ImbalancedResults]:
    return Form(name, level, partial(sample_givens, field_names), f"baseline_accuracy {ask}")


KIND = Kind(
    "accuracy-paradox",
    ImbalancedResults,
    ImbalancedResults.build_statement,
    solve,
    parts="baseline_accuracy tp fp accuracy recall precision f1 balanced_accuracy",
    forms=[
        build_form("counts", "easy", "positives negatives tp fp", "accuracy recall f1"),
        build_form("story", "medium", "total prevalence flagged tp", "accuracy recall f1"),
        build_form(
            "balanced", "medium", "total prevalence flagged tp", "accuracy balanced_accuracy"
        ),
        build_form(
            "from-alarms", "hard", "total positives accuracy flagged", "tp recall precision"
        ),
        build_form("from-recall", "hard", "total prevalence accuracy recall", "fp precision f1"),
    ],
    set_in=SETTINGS,
    example={"positives": 20, "negatives": 1980, "tp": 15, "fp": 25},
    digits=Precision(4),
    units=NO_UNITS,
)
