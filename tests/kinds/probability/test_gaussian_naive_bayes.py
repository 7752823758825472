"""Tests of the gaussian-naive-bayes kind."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB

import stepkey
from stepkey import InputError
from stepkey.problem.blocks import Dot, Figure, Label, Path
from tests.kinds.probability.oracles import (
    assert_answers_match,
    compute_decision_answers,
    predict_answers,
)
from tests.support import assert_solves, draw_unfiltered_items, matches_oracle, sample_items

KIND = "gaussian-naive-bayes"
# Wikipedia, "Naive Bayes classifier": height, weight and foot size.
MEN = [[6, 180, 12], [5.92, 190, 11], [5.58, 170, 12], [5.92, 165, 10]]
WOMEN = [[5, 100, 6], [5.5, 150, 8], [5.42, 130, 7], [5.75, 150, 9]]
PEOPLE = {"train": [[x, "male"] for x in MEN] + [[x, "female"] for x in WOMEN], "test": [6, 130, 8]}
TABLE = {"priors": {"a": 0.5, "b": 0.5}, "means": {"a": 0, "b": 2}, "test": 1}
SINGLE_ROW_CLASS = {"train": [[1, "a"], [2, "b"], [4, "b"]], "test": 1}


def iter_class_parameters(givens):
    """Yield each class's label, prior, means and variances."""
    for label in givens.means or ():
        yield (
            label,
            float(givens.priors[label]),
            np.array(givens.means[label], float),
            np.array(givens.deviations[label], float) ** 2,
        )
    for label in dict.fromkeys(label for _, label in givens.train or ()):
        class_rows = np.array([row for row, row_label in givens.train if row_label == label], float)
        yield (
            label,
            len(class_rows) / len(givens.train),
            class_rows.mean(0),
            class_rows.var(0, ddof=int(givens.variance == "sample")),
        )


def test_answers_match_scipy():
    for item in draw_unfiltered_items(KIND):
        expected, log_scores = {}, {}
        for label, prior, means, variances in iter_class_parameters(item.givens):
            densities = norm.pdf(np.array(item.givens.test, float), means, variances**0.5)
            expected[f"prior.{label}"], log_scores[label] = prior, np.log(prior * densities.prod())
            for name, values in (("mean", means), ("variance", variances), ("density", densities)):
                expected |= {f"{name}.{label}.{i}": value for i, value in enumerate(values, 1)}
        assert_answers_match(
            item, expected | compute_decision_answers(list(log_scores), list(log_scores.values()))
        )


def test_sampled_posteriors_do_not_round_to_zero_or_one():
    for item in draw_unfiltered_items(KIND, 120):
        label = item.givens.names[0]
        assert 0.005 < item.trace.steps[f"posterior.{label}"].value < 0.995


def test_nearly_equal_scores_do_not_tie():
    givens = TABLE | {"variances": {"a": 4, "b": 4}, "test": ["1 + 10^-25"], "ask": ["class"]}
    assert stepkey.solve(KIND, **givens).answers == {"class": "b"}


def test_answers_match_scikit_learn_on_iris_dataset():
    rows, labels = load_iris(return_X_y=True)
    train = list(zip(rows.tolist(), labels.tolist(), strict=True))
    answers = stepkey.solve(KIND, train=train, test=rows[70], variance="population").answers
    expected = predict_answers(GaussianNB(var_smoothing=0).fit(rows, labels), rows[70:71])
    assert {int(answers["class"])} == expected.pop("class")
    for part, value in expected.items():
        assert matches_oracle(answers[part], value), f"{part}: {answers[part]} != {value}"


def test_published_example_has_exact_answers():
    answers = {"mean.male.1": "1171/200", "variance.male.1": "1051/30000", "class": "female"}
    answers["density.male.3"] = "sqrt(66)*exp(-507/88)/(11*sqrt(pi))"
    answers["score.male"] = "30*sqrt(4092594)*exp(-80557017/5456792)/(682099*pi**(3/2))"
    answers["score.female"] = "3*sqrt(2605630)*exp(-19026839/10422520)/(260563*pi**(3/2))"
    assert_solves(KIND, PEOPLE, answers)


@pytest.mark.parametrize(
    "dispersion", [{"variances": {"a": 4, "b": 4}}, {"deviations": {"a": 2, "b": 2}}]
)
def test_symmetric_parameters_produce_tie(dispersion):
    answers = {"density.a.1": "exp(-1/8)/sqrt(8*pi)", "posterior.a": "1/2", "class": ["a", "b"]}
    assert_solves(KIND, TABLE | dispersion, answers)


@pytest.mark.parametrize(
    ("variance", "value", "reason"),
    [("sample", "undefined", "at least two rows"), ("population", "0", "a variance above 0")],
)
def test_density_is_undefined_for_single_row_class(variance, value, reason):
    givens = SINGLE_ROW_CLASS | {"variance": variance}
    answers = {"mean.a.1": "1", "variance.a.1": value, "density.a.1": "undefined"}
    assert_solves(KIND, givens, answers | {"posterior.b": "undefined", "class": "undefined"})
    assert reason in " ".join(str(stepkey.solve(KIND, **givens)).split())


def test_figure_plots_densities_within_bounds():
    for item in sample_items(KIND, 2):
        steps = item.trace.steps
        (figure,) = (block for block in steps["curves.0"].blocks() if isinstance(block, Figure))
        paths = [shape for shape in figure.shapes if isinstance(shape, Path)]
        axis_y = max(path.points[1][1] for path in paths if len(path.points) == 3)  # The axes.
        first_height, second_height = (
            shape.at[1] - axis_y for shape in figure.shapes if isinstance(shape, Dot)
        )
        first, second = (steps[f"density.{label}.1"].value for label in item.givens.names)
        assert matches_oracle(first / second, first_height / second_height), (
            f"{first / second} != {first_height / second_height}"
        )
        points = [point for path in paths for point in path.points]
        points += [shape.at for shape in figure.shapes if isinstance(shape, Label)]
        for x, y in points:
            assert 0 <= x <= figure.width
            assert 0 <= y <= figure.height


@pytest.mark.parametrize(
    ("givens", "message"),
    [
        ({"test": 1}, "train is missing"),
        (PEOPLE | {"test": [6, 130]}, "train, item 1: This needs one item"),
        (PEOPLE | {"test": [6, 130, "big"]}, "test, item 3"),
        (PEOPLE | {"variance": "samples"}, "Did you mean sample"),
        (PEOPLE | {"test": [130, 6, 8]}, "test: This lies more than 120 standard deviations"),
        (SINGLE_ROW_CLASS | TABLE, "not both"),
        (TABLE, "variances is missing"),
        (TABLE | {"variances": {"a": 0, "b": 1}}, "variances, a, item 1: 0 is not greater"),
        (TABLE | {"variances": {"a": 1, "c": 1}}, "variances: Its classes"),
        (TABLE | {"variances": {"a": [1, 1], "b": 1}}, "variances, a: This needs one item"),
    ],
)
def test_invalid_givens_are_rejected(givens, message):
    with pytest.raises(InputError, match=message):
        stepkey.solve(KIND, **givens)


def test_row_length_is_validated_before_cells_are_parsed():
    with pytest.raises(InputError, match=r"train, item 1.*from 1 to 60 values"):
        stepkey.solve(KIND, train=[[["x"] * 61, "a"]], test=[1])
