"""The metrics of a two-class classifier."""

from collections.abc import Sequence
from functools import partial

from stepkey.kinds.metrics import _rates as rates
from stepkey.kinds.metrics import _trial as trial
from stepkey.kinds.metrics._labels import (
    check_binary_labels,
    describe_negative_labels,
    resolve_positive_label,
)
from stepkey.kinds.metrics._tables import build_numbered_table
from stepkey.kinds.metrics._trial import BinaryResults, Cells
from stepkey.problem import (
    NO_UNITS,
    Block,
    ClassLabel,
    ClassNames,
    Form,
    Kind,
    Many,
    Positive,
    RandomSource,
    SolutionTrace,
    Table,
    Text,
    implicit_product,
    product,
    root,
)
from stepkey.problem.kind import Level

# For each setting: its two labels, the test set sizes, and the range of the positive percentage.
SETTINGS = {
    "fraud": (("fraud", "genuine"), (1000, 2000, 2500, 5000), (2, 6)),
    "spam": (("spam", "ham"), (100, 200, 250, 400, 500), (20, 45)),
    "screening": (("ill", "healthy"), (400, 500, 800, 1000), (5, 20)),
    "factory": (("faulty", "sound"), (400, 500, 800, 1000), (4, 16)),
}
DEFAULT_PARTS = "accuracy precision recall f1"
OUTCOMES = {(True, True): "tp", (False, True): "fp", (True, False): "fn", (False, False): "tn"}


class Outcomes(BinaryResults):
    """Binary results, which may also be given as lists of actual and predicted labels."""

    actual: Many[ClassLabel] | None = None
    predicted: Many[ClassLabel] | None = None
    positive: ClassLabel | None = None
    classes: ClassNames | None = None
    beta: Positive | None = None

    def check(self) -> None:
        label_fields = ("actual", "predicted")
        optional = ("beta", "classes") if self.actual else ("beta",)
        self.check_combination(
            [
                *trial.INPUT_COMBINATIONS,
                ("tp", "fp", "fn"),
                label_fields,
                (*label_fields, "positive"),
            ],
            *optional,
        )
        if self.actual and self.predicted:
            self.same_length(*label_fields)
            check_binary_labels(
                self.get_positive_label(), self.classes, self.actual, self.predicted
            )

    def get_positive_label(self) -> str:
        return resolve_positive_label(
            [*(self.actual or ()), *(self.predicted or ())], self.positive
        )

    def build_label_table(self, **extra_rows: Sequence[str]) -> Table:
        return build_numbered_table(
            "number", {"actual": self.actual or (), "predicted": self.predicted or (), **extra_rows}
        )


def pose(givens: Outcomes) -> list[Block]:
    if givens.actual:
        positive = givens.get_positive_label()
        negatives = describe_negative_labels(positive, [*givens.actual, *(givens.predicted or ())])
        return [
            Text("pose.labels", n=len(givens.actual), label=positive),
            *negatives,
            givens.build_label_table(),
        ]
    return givens.build_statement()


def read_cells(trace: SolutionTrace, givens: Outcomes) -> Cells:
    """Return the cells from the word problem, from the given matrix, or by counting labels."""
    if givens.is_story:
        return trial.find_cells(trace, givens, trial.find_sizes(trace, givens))
    transposed = trace.slip("transposed")
    if not (givens.actual and givens.predicted):
        return trial.get_given_cells(trace, givens, transposed)
    label_lists = (
        (givens.predicted, givens.actual) if transposed else (givens.actual, givens.predicted)
    )
    positive = givens.get_positive_label()
    outcomes = [
        OUTCOMES[actual_label == positive, predicted_label == positive]
        for actual_label, predicted_label in zip(*label_lists, strict=True)
    ]
    trace.note("outcomes").show(
        lambda: [givens.build_label_table(outcome=[*map(str.upper, outcomes)])]
    )
    return Cells(
        *(trace.count(cell, outcomes.count(cell)).tell("counted") for cell in Cells._fields)
    )


def solve(trace: SolutionTrace, givens: Outcomes) -> None:
    tp, fp, fn, tn = cells = read_cells(trace, givens)
    trial.show_matrix(trace, cells)
    if tn:
        accuracy = givens.get_given_term("accuracy") or rates.record_accuracy(trace, tp, fp, fn, tn)
    precision = givens.get_given_term("precision") or rates.record_precision(trace, cells)
    recall = givens.get_given_term("recall") or rates.record_recall(trace, cells)
    rates.record_f1(trace, cells, precision, recall)
    if givens.beta is not None:
        beta = trace.given("β", givens.beta)
        weighted_tp = implicit_product(1 + beta**2, tp)
        score, swapped = (
            weighted_tp / (weighted_tp + beta**2 * fn + fp),
            weighted_tp / (weighted_tp + beta**2 * fp + fn),
        )
        trace.step("f_beta", score, beta_on_precision=swapped).tell(beta=givens.beta)
    if not tn:
        return
    npv = tn / (tn + fn)
    specificity = givens.get_given_term("specificity") or rates.record_specificity(
        trace, tn, fp, used_npv=npv
    )
    trace.step("fpr", fp / (fp + tn), share_of_alarms=fp / (tp + fp))
    trace.step("npv", npv, used_specificity=tn / (tn + fp))
    rates.record_balanced_accuracy(trace, recall, specificity)
    margins = implicit_product(tp + fp, tp + fn, tn + fp, tn + fn)
    trace.step("mcc", (tp * tn - fp * fn) / root(margins))
    chance_agreements = product([tp + fp, tp + fn]) + product([tn + fn, tn + fp])
    chance = trace.step("chance", chance_agreements / (tp + fp + fn + tn) ** 2)
    trace.step("kappa", (accuracy - chance) / (1 - chance))


def sample_givens(field_names: str, rng: RandomSource, setting: str) -> Outcomes:
    """Return the givens in `field_names`, with round denominators and short decimal rates."""
    _, totals, (min_share, max_share) = SETTINGS[setting]
    total = rng.pick(totals)
    positives = 5 * rng.between(total * min_share // 500 + 1, total * max_share // 500)
    tp = rng.between(positives * 11 // 20, positives - 2)
    flagged = 5 * rng.between(tp // 5 + 1, (tp + min(2 * tp, total // 6)) // 5)
    if "specificity" in field_names:
        flagged = tp + (total - positives) * rng.between(2, 15) // 100
    elif "precision" in field_names:
        flagged = tp * 100 // rng.pick([20, 25, 30, 40, 45, 50, 60, 64, 70, 75, 80, 90, 96])
    fp, fn = flagged - tp, positives - tp
    tn = total - positives - fp
    rng.require(0 < fp != fn and tn > 2 * fp)
    values = trial.select_givens(field_names, tp, fp, fn, tn)
    rng.require(all(1000 % value.denominator == 0 for value in values.values()))
    return Outcomes(**values)


def sample_labels(rng: RandomSource, setting: str) -> Outcomes:
    """Return 14 pairs of actual and predicted labels that cover all four cells."""
    positive, negative = SETTINGS[setting][0]
    tp, fp, fn = rng.between(2, 6), rng.between(1, 4), rng.between(1, 4)
    tn = 14 - tp - fp - fn
    rng.require(fp + fn <= 6 and tn >= 3)
    pairs = (
        [(positive, positive)] * tp
        + [(negative, positive)] * fp
        + [(positive, negative)] * fn
        + [(negative, negative)] * tn
    )
    actual, predicted = map(list, zip(*rng.shuffled(pairs), strict=True))
    return Outcomes(actual=actual, predicted=predicted, positive=positive)


def build_form(name: str, level: Level, field_names: str, ask: str) -> Form[Outcomes]:
    return Form(name, level, partial(sample_givens, field_names), ask)


KIND = Kind(
    "confusion-matrix",
    Outcomes,
    pose,
    solve,
    parts="tp fp fn tn accuracy precision recall specificity fpr npv f1 f_beta balanced_accuracy "
    "mcc kappa",
    forms=[
        build_form("matrix", "easy", "tp fp fn tn", DEFAULT_PARTS),
        build_form("negatives", "easy", "tp fp fn tn", "recall specificity fpr npv"),
        build_form("story", "medium", "total positives flagged tp", DEFAULT_PARTS),
        Form("labels", "medium", sample_labels, DEFAULT_PARTS),
        build_form(
            "from-precision", "hard", "total positives recall precision", "tp fp tn accuracy"
        ),
        build_form(
            "from-rates", "hard", "total positives recall specificity", "tp fp precision npv"
        ),
        build_form(
            "from-accuracy",
            "hard",
            "total positives accuracy specificity",
            "tp precision recall f1",
        ),
    ],
    set_in=SETTINGS,
    example={"tp": 40, "fp": 10, "fn": 5, "tn": 45},
    units=NO_UNITS,
)
