"""Independent reference implementations for the binary classification kinds."""

import numpy as np
from sklearn import metrics

import stepkey
from stepkey.kinds.metrics._trial import INPUT_COMBINATIONS
from tests.support import draw_unfiltered_items, matches_oracle

SKLEARN_INTERVAL = 47  # scikit-learn takes milliseconds per call, so other samples use NumPy only.
ACTUAL, PREDICTED = [1, 0, 1, 0], [1, 1, 0, 0]  # Of TP, FP, FN and TN.
CELL_WEIGHTS = {"tp": [1, 0, 0, 0], "fp": [0, 1, 0, 0], "fn": [0, 0, 1, 0], "tn": [0, 0, 0, 1]}
CELL_WEIGHTS |= {"total": [1, 1, 1, 1], "positives": ACTUAL, "flagged": PREDICTED}
CELL_WEIGHTS |= {"negatives": [0, 1, 0, 1], "right": [1, 0, 0, 1], "passed": [0, 0, 1, 1]}
RATIOS = {"recall": ("tp", "positives"), "precision": ("tp", "flagged"), "npv": ("tn", "passed")}
RATIOS |= {"specificity": ("tn", "negatives"), "fpr": ("fp", "negatives")}
RATIOS |= {"accuracy": ("right", "total"), "prevalence": ("positives", "total")}


def solve_cells(givens):
    """Return the four cells by solving the givens as a linear system, unlike the kinds."""
    if getattr(givens, "actual", None):
        sides = (
            [label == givens.positive for label in side]
            for side in (givens.actual, givens.predicted)
        )
        pairs = list(zip(*sides, strict=True))
        return np.array([pairs.count(pair) for pair in zip(ACTUAL, PREDICTED, strict=True)])
    coefficients, constants = [], []
    for name in givens.list_present_names():
        value = float(getattr(givens, name))
        numerator, denominator = RATIOS.get(name, (name, None))
        coefficients.append(
            np.array(CELL_WEIGHTS[numerator])
            - (value * np.array(CELL_WEIGHTS[denominator]) if denominator else 0)
        )
        constants.append(0 if denominator else value)
    return np.linalg.solve(coefficients, constants).round()


def compute_metrics(cells):
    """Return every count and metric for `cells`, which is (TP, FP, FN, TN)."""
    values = {name: cells @ row for name, row in CELL_WEIGHTS.items()}
    values |= {
        name: values[numerator] / values[denominator]
        for name, (numerator, denominator) in RATIOS.items()
    }
    values["f1"] = 2 * values["tp"] / (values["positives"] + values["flagged"])
    values["balanced_accuracy"] = (values["recall"] + values["specificity"]) / 2
    values["baseline_accuracy"] = max(values["prevalence"], 1 - values["prevalence"])
    (actual, covariance), (_, predicted) = np.cov(ACTUAL, PREDICTED, aweights=cells, ddof=0)
    gap = (values["positives"] - values["flagged"]) / values["total"]
    values["mcc"] = covariance / (actual * predicted) ** 0.5
    values["kappa"] = 2 * covariance / (actual + predicted + gap**2)
    return values


def compute_with_sklearn(cells):
    scores = {name: f"{name}_score" for name in ("accuracy", "precision", "recall", "f1")}
    scores |= {"mcc": "matthews_corrcoef", "kappa": "cohen_kappa_score"}
    scores["balanced_accuracy"] = "balanced_accuracy_score"
    return {
        part: getattr(metrics, score)(ACTUAL, PREDICTED, sample_weight=cells)
        for part, score in scores.items()
    }


def assert_samples_match_oracle(kind):
    for index, item in enumerate(draw_unfiltered_items(kind)):
        cells = solve_cells(item.givens)
        expected = compute_metrics(cells) | (
            {} if index % SKLEARN_INTERVAL else compute_with_sklearn(cells)
        )
        for part, value in item.solver.compute_all_answers().items():
            assert matches_oracle(value, expected[part]), (part, item.givens.to_table())


def assert_input_combinations_agree(kind):
    """Assert that every input combination for one confusion matrix gives the same answers."""
    expected = compute_metrics(np.array([18, 12, 7, 163]))
    for combination in INPUT_COMBINATIONS:
        givens = {
            name: "{}/{}".format(*map(expected.get, RATIOS[name]))
            if name in RATIOS
            else int(expected[name])
            for name in combination
        }
        for lang in ("en", "ko"):
            solution = stepkey.solve(kind, lang=lang, **givens)
            for part, value in solution.answers.items():
                assert matches_oracle(value, expected[part]), (
                    combination,
                    part,
                    value,
                    expected[part],
                )
            assert "f1" in solution.answers
            assert "{" not in str(solution)
