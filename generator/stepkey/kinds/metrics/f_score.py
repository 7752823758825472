"""The F-score from precision and recall, or either of those from the F-score."""

from collections.abc import Iterator
from functools import partial

from sympy import Expr

from stepkey.expressions.values import approximate_rational, get_sign, is_constant
from stepkey.kinds.metrics import _rates as rates
from stepkey.kinds.metrics._f_score_givens import (
    BETAS,
    COUNT_FIELDS,
    RATE_FIELDS,
    Rates,
    compute_f_beta,
    sample_rates,
    sample_score_and_rate,
    sample_two_models,
)
from stepkey.kinds.metrics._trial import Cells
from stepkey.problem import (
    NO_UNITS,
    UNDEFINED,
    Block,
    Form,
    Kind,
    Sentences,
    SolutionTrace,
    Step,
    Table,
    Term,
    Text,
    Ties,
    find_argmax,
    implicit_product,
)
from stepkey.problem.blocks import Inline

MODELS = ("A", "B")


def get_score_name(givens: Rates) -> Inline:
    return Text("f1_name") if givens.beta == 1 else Text("f_beta_name", beta=givens.beta)


def pose(givens: Rates) -> Iterator[Block]:
    values = {name: getattr(givens, name) for name in givens.list_present_names()}
    if givens.has_rival:
        wording_id = "rivals"
    elif "tp" in values:
        wording_id = "counts"
    else:
        wording_id = givens.unknown
    question = Text(f"pose.{wording_id}", score=get_score_name(givens), **values)
    weight_notes = (
        []
        if givens.beta == 1
        else [Text(f"pose.favours_{get_favoured_rate(givens)}", beta=givens.beta)]
    )
    yield Sentences([Text("scene"), *weight_notes, question])
    if givens.has_rival:
        rows = [
            [MODELS[0], givens.precision, givens.recall],
            [MODELS[1], givens.rival_precision, givens.rival_recall],
        ]
        yield Table([Text("version"), Text("precision_name"), Text("recall_name")], rows)


def get_favoured_rate(givens: Rates) -> str:
    """Return the name of the rate that `beta` weights more heavily."""
    return "recall" if get_sign(givens.beta - 1) > 0 else "precision"


def record_f_score(
    trace: SolutionTrace, givens: Rates, key: str, precision: Term, recall: Term
) -> Step:
    if givens.beta == 1 or (precision.value == 0 and recall.value == 0):
        return rates.record_f1_from_rates(
            trace, key, precision, recall, **rates.build_f1_mistakes(precision, recall)
        )
    beta = trace.given("β", givens.beta)
    mistakes = {
        "beta_on_recall": compute_f_beta(recall, precision, beta**2),
        "beta_not_squared": compute_f_beta(precision, recall, beta),
    }
    return trace.step(
        key,
        compute_f_beta(precision, recall, beta**2),
        **mistakes,
        arithmetic_mean=(precision + recall) / 2,
    ).tell("beta")


def record_missing_rate(trace: SolutionTrace, givens: Rates, f: Term, known_rate: Term) -> Step:
    """Record and return the unknown rate, by inverting the F-score `f` at `known_rate`."""

    def compute_precision(weight: Term) -> Term:
        return f * known_rate / (implicit_product(1 + weight, known_rate) - weight * f)

    def compute_recall(weight: Term) -> Term:
        return weight * f * known_rate / (implicit_product(1 + weight, known_rate) - f)

    from_arithmetic_mean = 2 * f - known_rate
    if givens.beta == 1:
        rate = f * known_rate / (2 * known_rate - f)
        return trace.step(givens.unknown, rate, arithmetic_mean=from_arithmetic_mean).tell("from_f")
    beta = trace.given("β", givens.beta)
    correct_formula, swapped_formula = (
        (compute_recall, compute_precision)
        if givens.recall is None
        else (compute_precision, compute_recall)
    )
    mistakes = {
        "beta_on_recall": swapped_formula(beta**2),
        "beta_not_squared": correct_formula(beta),
    }
    return trace.step(
        givens.unknown, correct_formula(beta**2), **mistakes, arithmetic_mean=from_arithmetic_mean
    ).tell("beta")


def solve(trace: SolutionTrace, givens: Rates) -> None:
    terms: dict[str, Term] = {
        name: trace.given(name, getattr(givens, name) or 0) for name in RATE_FIELDS
    }
    if givens.tp is not None:
        tp, fp, fn = (trace.given(cell, getattr(givens, cell)) for cell in COUNT_FIELDS)
        cells = Cells(tp, fp, fn, None)
        terms |= {
            "precision": rates.record_precision(trace, cells),
            "recall": rates.record_recall(trace, cells),
        }
    if givens.f is None:
        result = record_f_score(trace, givens, "f", terms["precision"], terms["recall"])
        if givens.tp is None and not givens.has_rival:
            result.with_lazy_bounds(partial(get_score_bounds, givens))
    else:
        result = record_missing_rate(
            trace, givens, terms["f"], terms["precision" if givens.recall is None else "recall"]
        )
        # The score lies between the two rates, so the unknown one is on its other side.
        given = givens.recall if givens.precision is None else givens.precision
        result.with_range_of(givens.f, int(get_sign(givens.f - given) > 0))
    terms[givens.unknown] = result.tell(score=get_score_name(givens))
    precision, recall, f = terms.values()
    if givens.rival_precision is not None and givens.rival_recall is not None:
        compare_models(trace, givens, result, givens.rival_precision, givens.rival_recall)
        return
    average = trace.step("arithmetic_mean", (precision + recall) / 2)
    gap = trace.step("gap", average - f).tell(score=get_score_name(givens))
    if givens.f is None and givens.tp is None:
        average.with_range_of(precision, recall)
        gap.with_range_of((precision - recall) / 2, (recall - precision) / 2)
    if gap.value is not UNDEFINED:
        comparison = ("equal", "below", "above")[get_sign(gap.value)]
        gap.tell(
            comparison if givens.beta == 1 else f"beta_{comparison}",
            rate=Text(f"the_{get_favoured_rate(givens)}"),
        )


def get_score_bounds(givens: Rates) -> tuple[Expr, Expr]:
    """Return the bounds of the score: the two rates, or for F1 the lower rate and their mean."""
    assert givens.precision is not None and givens.recall is not None
    lower, upper = sorted((givens.precision, givens.recall), key=approximate_rational)
    return lower, (lower + upper) / 2 if givens.beta == 1 else upper


def compare_models(
    trace: SolutionTrace, givens: Rates, first_score: Step, precision: Expr, recall: Expr
) -> None:
    """Record the second model's F-score and which model scores higher."""
    precision_term, recall_term = trace.given("precision", precision), trace.given("recall", recall)
    rival = record_f_score(trace, givens, "rival_f", precision_term, recall_term).tell(
        score=get_score_name(givens)
    )
    first_score.tell(of_version=Text("of_first"))
    if is_constant(first_score.value) and is_constant(rival.value):
        winner = find_argmax(dict(zip(MODELS, (first_score.value, rival.value), strict=True)))
        better = trace.fact("better", winner).using(first_score, rival).out_of(MODELS)
        better.tell("tie" if isinstance(winner, Ties) else "", score=get_score_name(givens))


def list_inverse_parts(givens: Rates) -> list[str]:
    return [givens.unknown, "gap"]


KIND = Kind(
    "f-score",
    Rates,
    pose,
    solve,
    parts="f precision recall arithmetic_mean gap rival_f better",
    forms=[
        Form("f1", "easy", partial(sample_rates, False), "f arithmetic_mean gap"),
        Form("two-models", "medium", sample_two_models, "f rival_f better"),
        Form("f-beta", "medium", partial(sample_rates, True), "f gap"),
        Form("from-f1", "hard", partial(sample_score_and_rate, False), list_inverse_parts),
        Form("from-f-beta", "hard", partial(sample_score_and_rate, True), list_inverse_parts),
    ],
    set_in=BETAS,
    example={"precision": "0.9", "recall": "0.1"},
    units=NO_UNITS,
)
