"""Computes the arithmetic, geometric and harmonic means, or finds values from their means."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from sympy import Expr, S

from stepkey.expressions.terms import Name
from stepkey.expressions.values import are_equal, get_sign
from stepkey.kinds.algebra._phrases import join_with_and
from stepkey.kinds.algebra._working import SimplifiedTerm
from stepkey.kinds.algebra.means import sampling
from stepkey.kinds.algebra.means.geometric import LogarithmicGeometricMean, can_simplify_root
from stepkey.kinds.algebra.means.givens import MEAN_BY_NATURE, MEAN_NAMES, MeansGivens
from stepkey.kinds.algebra.means.semicircle import can_draw, draw_semicircle
from stepkey.problem import (
    UNDEFINED,
    Block,
    Form,
    InputError,
    Kind,
    Sentences,
    SolutionTrace,
    Table,
    Term,
    Text,
    as_term,
    chain,
    product,
    root,
    total,
)
from stepkey.problem.trace import DEFAULT_REPLAY


def pose(givens: MeansGivens) -> Iterator[Block]:
    known = [(MEAN_NAMES[name], mean) for name, mean in givens.known.items()]
    if not givens.values:
        (first_name, first), (second_name, second) = known
        yield Text("pose.pair", one=first_name, first=first, other=second_name, second=second)
        return
    placeholders = {"name": known[0][0], "mean": known[0][1]} if known else {}
    if known:
        task = "target"
    elif givens.weights:
        task = "weighted"
    else:
        task = "values"
    statement = Text(
        f"pose.{task}",
        values=join_with_and(givens.values),
        n=len(givens.values) + len(known),
        **placeholders,
    )
    yield Sentences([statement, Text(f"pose.{givens.nature}")] if givens.nature else [statement])
    if givens.weights:
        yield Table(
            [Text("value_heading"), *givens.values], [[Text("weight_heading"), *givens.weights]]
        )


def solve(trace: SolutionTrace, givens: MeansGivens) -> None:
    if not givens.values:
        find_pair(trace, givens.known)
    elif givens.known:
        choose_suitable_mean(trace, givens, {})
        find_missing_value(trace, givens.values, *givens.known.popitem())
    else:
        is_weighted = givens.weights and not trace.slip("ignored_weights")
        means = find_means(trace, givens.values, givens.weights if is_weighted else None)
        weights = givens.weights or [1] * len(givens.values)
        weighted_values = [
            value for value, weight in zip(givens.values, weights, strict=True) if weight
        ]
        record_mean_order(trace, means, weighted_values, with_figure=not givens.weights)
        choose_suitable_mean(trace, givens, means)


def find_means(
    trace: SolutionTrace, values: list[Expr], weights: list[Expr] | None
) -> dict[str, Term]:
    """Record the three means of `values`, and return their steps by id."""
    value_terms = [trace.given(("x", index), value) for index, value in enumerate(values, 1)]
    if weights:
        weight_terms = [
            trace.given(("w", index), weight) for index, weight in enumerate(weights, 1)
        ]
        pairs = list(zip(weight_terms, value_terms, strict=True))
        n: Term = trace.step("weight", total(weight_terms))
        weighted_sum = total(k * x for k, x in pairs)
        value_product = product(x**k for k, x in pairs)
        reciprocals = total(k / x for k, x in pairs)
        am = trace.step("am", weighted_sum / n, divided_by_count=weighted_sum / len(value_terms))
    else:
        n = as_term(len(value_terms))
        value_product = product(value_terms)
        reciprocals = total(1 / x for x in value_terms)
        am = trace.step("am", total(value_terms) / n)
    if not all(value.is_Rational for value in values):
        value_product, reciprocals = SimplifiedTerm(value_product), SimplifiedTerm(reciprocals)
    variant = "weighted" if weights else ""
    if can_simplify_root(values, weights or [S.One] * len(value_terms)):
        mistakes = {"divided_product": value_product / n, "always_square_root": root(value_product)}
        gm = trace.step("gm", root(value_product, n), **mistakes).tell(variant)
    else:
        log_variant = "weighted_logs" if weights else "logs"
        gm = (
            trace.step("gm", LogarithmicGeometricMean(f"by_{log_variant}", values, weights))
            .using(n)
            .tell(log_variant)
        )
    mistakes = {"not_inverted": reciprocals / n, "forgot_count": 1 / reciprocals}
    hm = trace.step("hm", n / reciprocals, took_arithmetic=am.term or am, **mistakes)
    means = {"am": am.tell(variant), "gm": gm, "hm": hm.tell(variant)}
    return {name: mean.with_range_of(*values) for name, mean in means.items()}


def record_mean_order(
    trace: SolutionTrace, means: Mapping[str, Term], values: Sequence[Expr], with_figure: bool
) -> None:
    """Record AM ≥ GM ≥ HM, with the semicircle if `with_figure` and two values allow it."""
    if trace.replay is not DEFAULT_REPLAY:  # Replayed values may be unordered or negative.
        return
    all_equal = all(are_equal(value, values[0]) for value in values)
    with_figure = with_figure and len(values) == 2 and can_draw(*values)
    relation = "=" if all_equal else ">"
    order = chain(means["am"], relation, means["gm"], relation, means["hm"])
    unequal_variant = "drawn" if with_figure else ""
    note = trace.note("order", *means.values()).tell("equal" if all_equal else unequal_variant)
    note.show(lambda: [order, draw_semicircle(*values)] if with_figure else [order])


def choose_suitable_mean(
    trace: SolutionTrace, givens: MeansGivens, means: Mapping[str, Term]
) -> None:
    """Record which mean suits `givens.nature`, if that is given."""
    if givens.nature:
        name = MEAN_BY_NATURE[givens.nature]
        step = trace.fact("suitable", MEAN_NAMES[name], always_arithmetic=MEAN_NAMES["am"])
        step.out_of(list(MEAN_NAMES.values())).tell(reason=Text(f"keeps.{givens.nature}"))
        if means:
            step.using(means[name]).tell("known", mean=means[name].value)


def find_missing_value(trace: SolutionTrace, values: list[Expr], name: str, target: Expr) -> None:
    """Record the value that brings the mean `name` to `target`.

    Raise `InputError` if no positive value does.
    """
    value_terms = [trace.given(("x", index), value) for index, value in enumerate(values, 1)]
    mean = trace.given(name, target)

    def build_formula(name: str, n: int) -> Term:
        if name == "am":
            return n * mean - total(value_terms)
        return (
            mean**n / product(value_terms)
            if name == "gm"
            else 1 / (n / mean - total(1 / x for x in value_terms))
        )

    n = len(value_terms) + 1
    missing = build_formula(name, n)
    if missing.value is UNDEFINED or get_sign(missing.value) <= 0:
        raise InputError("out_of_reach", mean=target)
    step = trace.step(
        "missing",
        missing,
        always_arithmetic=build_formula("am", n),
        left_itself_out=build_formula(name, n - 1),
    )
    step.tell(name, n=n).with_lazy_bounds(partial(get_missing_bounds, values, target))


def get_missing_bounds(values: Sequence[Expr], target: Expr) -> tuple[Expr | int, Expr | None]:
    """Return the side of `target` opposite to all `values`, or else the positive numbers."""
    sides = {get_sign(value - target) for value in values}
    return target if sides == {-1} else 0, target if sides == {1} else None


def find_pair(trace: SolutionTrace, known: Mapping[str, Expr]) -> None:
    """Record the third mean, and the two numbers that have the two `known` means."""
    means: dict[str, Name] = {name: trace.given(name, mean) for name, mean in known.items()}
    if "gm" not in known:
        square = means["am"] * means["hm"]
        third = trace.step("gm", root(square), forgot_square=square)
        third.with_bounds(known["hm"], known["am"])
    else:
        name, other = ("hm", means["am"]) if "am" in known else ("am", means["hm"])
        third = trace.step(name, means["gm"] ** 2 / other, forgot_square=means["gm"] / other)
        third.with_bounds(*((0, known["gm"]) if name == "hm" else (known["gm"], None)))
    means[third.symbol] = third.tell("pair")
    am, gm = means["am"], means["gm"]
    spread = trace.step("spread", root(am**2 - gm**2), whole_gap=root(am**2 - gm**2) / 2)
    greatest, least = known.values()
    smaller = trace.step("smaller", am - spread).with_bounds(0, least)
    larger = trace.step("larger", am + spread).with_bounds(
        greatest, 2 * am if "am" in known else None
    )
    larger.with_derivation(lambda mean, other: 2 * mean - other, am, smaller)
    pair = [smaller.value, larger.value]
    record_mean_order(
        trace, means, [value for value in pair if value is not UNDEFINED], with_figure=True
    )


def list_pair_parts(givens: MeansGivens) -> list[str]:
    """Return the part ids of the unknown mean and the two numbers."""
    return [*(name for name in MEAN_NAMES if name not in givens.known), "smaller", "larger"]


SETTING_PER_MEAN = ("speed", "growth", "marks")  # A setting for each of the three means.

KIND = Kind(
    "means",
    MeansGivens,
    pose,
    solve,
    parts="am gm hm suitable missing smaller larger",
    forms=[
        Form("two", "easy", sampling.sample_two_values, "am gm hm"),
        Form("three", "easy", sampling.sample_three_values, "am gm hm"),
        Form(
            "story",
            "medium",
            sampling.sample_word_problem,
            "am gm hm suitable",
            tuple(sampling.SETTINGS),
        ),
        Form(
            "weighted",
            "medium",
            partial(sampling.sample_word_problem, weighted=True),
            "am gm hm suitable",
            SETTING_PER_MEAN,
        ),
        Form("target", "hard", sampling.sample_target_mean, "suitable missing", SETTING_PER_MEAN),
        Form("from-means", "hard", sampling.sample_known_means, list_pair_parts),
    ],
    example={"values": [40, 60]},
    units={
        "speed:*": "km/h",
        "ride:*": "km/h",
        "price:*": "dollars",
        "growth:*": "",
        "marks:*": "",
    },
)
