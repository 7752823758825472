"""Naive Bayes for measurements, with a normal density for each class and feature."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial

from sympy import Expr, Rational

from stepkey.expressions.arithmetic import format_size
from stepkey.expressions.terms import PI, as_given
from stepkey.expressions.values import is_constant, satisfies_relation
from stepkey.kinds.probability import _naive_bayes as bayes
from stepkey.kinds.probability._density_curves import plot_density_curves
from stepkey.kinds.probability._features import build_training_table
from stepkey.kinds.probability._gaussian_sampling import sample_parameters, sample_training_set
from stepkey.kinds.probability._measurements import GaussianGivens
from stepkey.kinds.probability._parts import make_part_selector
from stepkey.problem import (
    UNDEFINED,
    Block,
    Form,
    InputError,
    Kind,
    SolutionTrace,
    Step,
    Table,
    Term,
    Text,
    as_term,
    chain,
    exp,
    implicit_product,
    mean,
    root,
    total,
)

SETTINGS = ("fruit", "birds", "machines", "exam")
MAX_FIGURES = 4
MAX_DISTANCE = 120  # In standard deviations. Beyond it, a score has over 3,000 leading zeros.
MAX_EXPONENT = Rational(MAX_DISTANCE**2, 2)
COLUMN_CACHE_SIZE = 64


def pose(givens: GaussianGivens) -> Iterator[Block]:
    if givens.means:
        dispersions = givens.deviations or givens.variances or {}
        header = [Text("class"), Text("feature"), Text("mean")]
        header.append(Text("deviation" if givens.deviations else "variance"))
        rows = [
            [label, *cells]
            for label in givens.means
            for cells in zip(
                givens.feature_names, givens.means[label], dispersions[label], strict=True
            )
        ]
        yield from (Text("pose.table"), Table(header, rows))
    else:
        yield from (
            Text("pose.train"),
            build_training_table(givens.train or (), givens.feature_names),
        )
    yield from bayes.pose_priors(givens.priors)
    values = [
        chain(SolutionTrace.given(("x", number), x), "=", as_given(x))
        for number, x in enumerate(givens.test, 1)
    ]
    yield Text("pose.test", values=values)


def solve(trace: SolutionTrace, givens: GaussianGivens) -> None:
    priors = bayes.compute_priors(
        trace,
        givens.priors,
        {label: len(by_feature[0]) for label, by_feature in givens.columns.items()},
    )
    means, variances = (
        get_given_parameters(trace, givens) if givens.means else fit_parameters(trace, givens)
    )
    densities = {
        label: compute_densities(trace, givens, label, means[label], variances[label])
        for label in means
    }
    for index in range(min(len(givens.test), MAX_FIGURES)):
        feature_densities = [by_feature[index] for by_feature in densities.values()]
        trace.note(("curves", index), *feature_densities).show(
            partial(generate_density_figures, givens, index, means, variances)
        )
    bayes.classify_example(trace, priors, densities)


def get_given_parameters(
    trace: SolutionTrace, givens: GaussianGivens
) -> tuple[bayes.Factors, bayes.Factors]:
    """Return the given means and variances by class, squaring any standard deviations."""

    def make_terms(symbol: str, table: Mapping[str, Sequence[Expr]] | None) -> bayes.Factors:
        return {
            label: [
                trace.given((symbol, label, number), value)
                for number, value in enumerate(class_values, 1)
            ]
            for label, class_values in (table or {}).items()
        }

    squared = {
        label: [
            trace.step(
                ("variance", label, number), deviation**2, deviation_as_variance=deviation
            ).tell("squared")
            for number, deviation in enumerate(class_values, 1)
        ]
        for label, class_values in make_terms("deviation", givens.deviations).items()
    }
    return make_terms("mean", givens.means), squared or make_terms("variance", givens.variances)


def fit_parameters(
    trace: SolutionTrace, givens: GaussianGivens
) -> tuple[bayes.Factors, bayes.Factors]:
    """Record and return each feature's mean and variance by class, from the training rows."""
    means = {
        label: [
            trace.step(("mean", label, number), build_mean_term(tuple(values)))
            for number, values in enumerate(columns, 1)
        ]
        for label, columns in givens.columns.items()
    }
    is_sample = (givens.variance == "sample") != trace.slip("other_divisor")
    variances: dict[str, list[Term]] = {label: [] for label in means}
    for label, columns in givens.columns.items():
        for number, (values, class_mean) in enumerate(zip(columns, means[label], strict=True), 1):
            mean_value, row_count = class_mean.value, as_term(len(values))
            sum_of_squares = (
                class_mean
                if mean_value is UNDEFINED
                else sum_squared_deviations(mean_value, tuple(values))
            )
            term = sum_of_squares / (row_count - 1 if is_sample else row_count)
            variances[label].append(
                trace.step(("variance", label, number), term)
                .using(class_mean)
                .tell(givens.variance)
            )
    return means, variances


# Every replay fits the same columns again, and a term caches its value.
@lru_cache(maxsize=COLUMN_CACHE_SIZE)
def build_mean_term(values: tuple[Expr, ...]) -> Term:
    return mean(map(as_given, values))


@lru_cache(maxsize=COLUMN_CACHE_SIZE)
def sum_squared_deviations(mean_value: Expr, values: tuple[Expr, ...]) -> Term:
    return total(as_given(x - mean_value) ** 2 for x in values)


def compute_densities(
    trace: SolutionTrace,
    givens: GaussianGivens,
    label: str,
    means: Sequence[Term],
    variances: Sequence[Term],
) -> list[Step]:
    """Record and return the density of each test value in class `label`.

    Raises InputError if the test row is over MAX_DISTANCE standard deviations from `means`.
    """
    densities, exponents = [], []
    for number, (x, class_mean, variance) in enumerate(
        zip(givens.test, means, variances, strict=True), 1
    ):
        square = (trace.given(("x", number), x) - class_mean) ** 2
        exponent = square / implicit_product(2, variance)
        exponents.append(exponent)
        kernel, scale = exp(-exponent), root(implicit_product(2, PI, variance))
        mistakes = {
            "variance_not_rooted": kernel / (variance * root(2 * PI)),
            "half_left_out": exp(-(square / variance)) / scale,
        }
        densities.append(trace.step(("density", label, number), 1 / scale * kernel, **mistakes))
    exponent_sum = total(exponents).value
    if is_constant(exponent_sum) and satisfies_relation(exponent_sum, ">", MAX_EXPONENT):
        raise InputError(
            "too_far",
            distance=format_size((2 * exponent_sum).evalf() ** 0.5),
            name=label,
            most=MAX_DISTANCE,
        ).with_location("test")
    return densities


def generate_density_figures(
    givens: GaussianGivens, index: int, means: bayes.Factors, variances: bayes.Factors
) -> Iterator[Block]:
    """Yield the density figure of feature `index`, unless a mean or variance is undefined."""
    parameters = {
        label: (class_mean, variance)
        for label in means
        if is_constant(class_mean := means[label][index].value)
        and is_constant(variance := variances[label][index].value)
    }
    if len(parameters) == len(means):
        for figure in plot_density_curves(
            parameters, givens.test[index], givens.feature_names[index]
        ):
            if index == 0:
                yield Text("curves_caption")
            yield figure


KIND = Kind(
    "gaussian-naive-bayes",
    GaussianGivens,
    pose,
    solve,
    parts=f"prior mean variance density {bayes.DECISION_PARTS}",
    forms=[
        Form(
            "two-features",
            "hard",
            partial(sample_training_set, 2),
            make_part_selector("variance.{0} score class"),
        ),
        Form(
            "one-feature",
            "medium",
            partial(sample_training_set, 1),
            make_part_selector("mean.{0}.1 variance.{0}.1 density.{0}.1 score class"),
        ),
        Form("posterior", "medium", sample_parameters, make_part_selector(bayes.DEFAULT_PARTS)),
        Form("parameters", "easy", sample_parameters, "density score class"),
    ],
    set_in=SETTINGS,
    example={
        "train": [[[4], "small"], [[6], "small"], [[7], "large"], [[9], "large"], [[11], "large"]],
        "test": [7],
    },
    digits=bayes.DEFAULT_PRECISION,
    units={"prior": "", "posterior": ""},
)
