"""Steps that all naive Bayes kinds share: priors, smoothing, scores and classification."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate
from math import lcm

from sympy import Expr, Rational

from stepkey.expressions.arithmetic import MAX_BITS
from stepkey.expressions.terms import Name, Operand, as_given
from stepkey.expressions.values import Value, get_sign, is_constant
from stepkey.parsing.validation import abbreviate_value
from stepkey.problem import (
    UNDEFINED,
    ClassTable,
    InputError,
    Precision,
    RandomSource,
    Share,
    SolutionTrace,
    Step,
    Term,
    Text,
    chain,
    find_argmax,
    implicit_product,
    ln,
    product,
    total,
)
from stepkey.problem.blocks import Inline
from stepkey.problem.trace import StepKey

Priors = ClassTable[Share]
Factors = Mapping[str, Sequence[Term]]

DECISION_PARTS = "score log_score posterior class"
DEFAULT_PARTS = "score posterior.{0} class"  # The parts that most forms ask.
DEFAULT_PRECISION = Precision(3, is_significant=True)
MAX_CLASSES = 50


def check_classes(
    classes: Collection[str], priors: Priors | None, **tables: Collection[str] | None
) -> None:
    """Validate the number of `classes`, and the keys of `priors` and of each given table.

    Raises InputError unless there are 2 to MAX_CLASSES classes, each table has exactly those keys,
    and the priors sum to 1.
    """
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise InputError("classes", count=len(classes), most=MAX_CLASSES)
    for name, table in {"priors": priors, **tables}.items():
        if table is not None and set(table) != set(classes):
            raise InputError(
                "other_classes",
                found=abbreviate_value(", ".join(table)),
                classes=", ".join(classes),
            ).with_location(name)
    if priors and get_sign(sum(priors.values()) - 1) != 0:
        raise InputError("priors_sum", total=sum(priors.values())).with_location("priors")


def pose_priors(priors: Priors | None) -> Iterator[Text]:
    """Yield the sentence that states `priors`, if they are given."""
    if priors:
        values = [
            chain(Name("prior", prior, (label,)), "=", as_given(prior))
            for label, prior in priors.items()
        ]
        yield Text("pose.priors", priors=values)


def compute_priors(
    trace: SolutionTrace,
    given_priors: Priors | None,
    class_sizes: Mapping[str, int],
    **mistakes: Mapping[str, Term],
) -> Mapping[str, Term]:
    """Return `given_priors` as terms, or else record each class's fraction of the examples.

    Each entry of `mistakes` maps every class to the prior that the mistake produces.
    """
    if given_priors:
        return {
            label: trace.given(("prior", label), prior) for label, prior in given_priors.items()
        }
    example_count = trace.given("examples", sum(class_sizes.values()))
    return {
        label: trace.step(
            ("prior", label),
            class_size / example_count,
            **{mistake: terms[label] for mistake, terms in mistakes.items()},
        )
        for label, class_size in get_class_size_terms(trace, class_sizes).items()
    }


def get_class_size_terms(trace: SolutionTrace, class_sizes: Mapping[str, int]) -> dict[str, Name]:
    return {label: trace.given(("examples_in", label), n) for label, n in class_sizes.items()}


def select_denominators[T](trace: SolutionTrace, totals: Mapping[str, T]) -> Mapping[str, T]:
    """Return `totals`, or each previous class's total under the mistake `other_class_total`."""
    if not trace.slip("other_class_total"):
        return totals
    *leading, last = totals.values()
    return dict(zip(totals, (last, *leading), strict=True))


def estimate_likelihood(
    trace: SolutionTrace,
    key: StepKey,
    count: Term,
    class_total: Term,
    outcome_count: Operand,
    alpha: Expr,
) -> Step:
    """Record and return the step (count + alpha) / (class_total + outcome_count * alpha)."""
    if alpha.is_zero:
        return trace.step(key, count / class_total).tell("unsmoothed")
    if alpha == 1:
        count, pseudocounts, variant = count + 1, outcome_count, "laplace"
    else:
        weight = trace.given("α", alpha)
        count, pseudocounts, variant = count + weight, implicit_product(outcome_count, weight), ""
    denominator = class_total if trace.slip("total_not_smoothed") else class_total + pseudocounts
    return trace.step(key, count / denominator).tell(variant, alpha=alpha)


def classify_example(
    trace: SolutionTrace,
    priors: Mapping[str, Term],
    factors: Factors,
    prefix: str = "",
    variant: str = "",
    **wording_args: Inline,
) -> Step:
    """Record each class's score, log score and posterior, and return the predicted class's step.

    `prefix` distinguishes the step ids of a second model of the same data. `variant` and
    `wording_args` select and fill the wording.
    """
    scores = {}
    for label, prior in priors.items():
        scores[label] = score = trace.step(
            (f"{prefix}score", label),
            product([prior, *factors[label]]),
            forgot_prior=product(factors[label]),
        ).tell(variant, **wording_args)
        if score.value == 0 and any(factor.value == 0 for factor in factors[label]):
            trace.note(("zero", label, prefix), score)
    if trace.full:
        for label, score in scores.items():
            trace.step((f"{prefix}log_score", label), ln(score))
    if _can_sum_exactly(scores):
        evidence = total(scores.values())
        for label, score in scores.items():
            step = trace.step(
                (f"{prefix}posterior", label), score / evidence, score_as_probability=score
            )
            step.tell(variant, **wording_args)
    else:
        trace.note("no_posterior", *scores.values())
    prediction = (
        trace.fact(f"{prefix}class", _find_best_class(scores))
        .using(*scores.values())
        .out_of(list(scores))
    )
    return prediction.tell(
        "tie" if isinstance(prediction.result, tuple) else variant, **wording_args
    )


def compare_predictions(trace: SolutionTrace, key: str, first: Step, second: Step) -> None:
    """Record a final note, `key`, on whether the predictions `first` and `second` agree."""
    trace.note(key, first, second).tell("same" if first.result == second.result else "")


def _can_sum_exactly(scores: Mapping[str, Term]) -> bool:
    """Return whether the common denominator of `scores` has fewer than MAX_BITS bits.

    With many classes and much evidence, it can have thousands of digits.
    """
    score_denominators = (
        score.value.q for score in scores.values() if isinstance(score.value, Rational)
    )
    return all(common.bit_length() < MAX_BITS for common in accumulate(score_denominators, lcm))


def _find_best_class(scores: Mapping[str, Term]) -> Value:
    """Return the class or tied classes with the highest score, or UNDEFINED if any score is."""
    values = {label: value for label, score in scores.items() if is_constant(value := score.value)}
    return find_argmax(values) if len(values) == len(scores) else UNDEFINED


def sample_priors(rng: RandomSource, classes: Collection[str]) -> Priors:
    """Return priors for two classes. They differ, so that omitting them is detectable."""
    prior = Rational(rng.pick([2, 3, 4, 6, 7, 8]), 10)
    return dict(zip(classes, (prior, 1 - prior), strict=True))
