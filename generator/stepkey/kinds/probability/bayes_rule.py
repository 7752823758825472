"""Total probability and Bayes' rule, in probabilities or in natural frequencies."""

from collections.abc import Iterator, Mapping
from functools import partial

from sympy import Expr

from stepkey.expressions.rounding import get_exact_decimal_places
from stepkey.expressions.values import approximate_rational, is_constant
from stepkey.kinds._shares import format_exact_percentage
from stepkey.kinds.probability._hypotheses import DIAGNOSTIC_TEST_FIELDS, HEALTHY, BayesRuleGivens
from stepkey.kinds.probability._hypothesis_sampling import (
    sample_frequencies,
    sample_hypotheses,
    sample_missing_likelihood,
)
from stepkey.kinds.probability._parts import make_part_selector
from stepkey.kinds.probability._tree import can_draw_tree, draw_tree
from stepkey.problem import (
    NO_UNITS,
    Block,
    Form,
    Kind,
    Precision,
    Sentences,
    SolutionTrace,
    Step,
    Table,
    Term,
    Text,
    total,
)
from stepkey.problem.trace import StepKey

Terms = Mapping[str, Term]

DIAGNOSTIC_TEST_SETTINGS = ("screening", "fraud")
TWO_HYPOTHESIS_SETTINGS = ("screening", "fraud", "spam")
THREE_HYPOTHESIS_SETTINGS = ("factory", "commute")
MAX_FREQUENCY_DECIMAL_PLACES = 6


def pose(givens: BayesRuleGivens) -> Iterator[Block]:
    priors, likelihoods = givens.stated_priors, givens.stated_likelihoods
    facts = [Text("scene")]
    if givens.specificity is not None:
        facts = [
            Text(
                "pose.test",
                **{
                    name: format_exact_percentage(getattr(givens, name))
                    for name in DIAGNOSTIC_TEST_FIELDS
                },
            )
        ]
    if givens.tree:
        facts.append(Text("pose.tree"))
    elif len(givens.names) == 2 and givens.specificity is None:
        facts += [
            Text("pose.prior", h=hypothesis, share=format_exact_percentage(p))
            for hypothesis, p in priors.items()
        ]
        facts += [
            Text("pose.rest", h=hypothesis)
            for hypothesis in givens.names
            if hypothesis not in priors
        ]
        facts += [
            Text("pose.likelihood", h=hypothesis, share=format_exact_percentage(p))
            for hypothesis, p in likelihoods.items()
        ]
    if givens.evidence is not None:
        facts.append(Text("pose.evidence", share=format_exact_percentage(givens.evidence)))
    if givens.population:
        facts.append(Text("pose.population", n=givens.population))
    yield Sentences(facts)
    if givens.tree:
        yield draw_tree(givens.all_priors, likelihoods)
    elif len(givens.names) > 2:
        rows = [
            [
                hypothesis,
                *(
                    format_exact_percentage(column[hypothesis]) if hypothesis in column else "?"
                    for column in (priors, likelihoods)
                ),
            ]
            for hypothesis in givens.names
        ]
        yield Table([Text("hypothesis"), Text("prior"), Text("likelihood")], rows)


def solve(trace: SolutionTrace, givens: BayesRuleGivens) -> None:
    priors: dict[str, Term] = {
        hypothesis: trace.given(("prior", hypothesis), p)
        for hypothesis, p in givens.stated_priors.items()
    }
    for hypothesis in givens.names[len(priors) :]:
        priors[hypothesis] = trace.step(("prior", hypothesis), 1 - total(priors.values()))
    likelihoods: dict[str, Term] = {
        hypothesis: trace.given(("likelihood", hypothesis), p)
        for hypothesis, p in givens.stated_likelihoods.items()
    }
    if givens.specificity is not None:
        specificity = trace.given("specificity", givens.specificity)
        false_positive_rate = trace.step(
            ("likelihood", HEALTHY), 1 - specificity, specificity_as_alarms=specificity
        )
        likelihoods[HEALTHY] = false_positive_rate.tell("from_specificity", h=HEALTHY)
    # Frequencies need every likelihood, so a missing one is solved in probabilities.
    population = givens.population if len(likelihoods) == len(priors) else None
    if population:
        weights = compute_frequencies(trace, population, priors, likelihoods)
    else:
        weights = compute_joint_probabilities(trace, givens, priors, likelihoods)
    variant = "counts" if population else ""
    likelihood_values = {
        hypothesis: p.value for hypothesis, p in likelihoods.items() if is_constant(p.value)
    }
    if len(likelihood_values) == len(priors) and can_draw_tree(
        givens.all_priors, likelihood_values
    ):
        figure = partial(draw_tree, givens.all_priors, likelihood_values, True, population)
        trace.note("tree", *weights.values()).tell(variant).show(lambda: [figure()])

    likelihood_sum = total(likelihoods.values())
    evidence: Term
    if population:
        total_weight: Term = record_frequency(trace, "total", total(weights.values())).with_bounds(
            0, population, is_strict=True
        )
        evidence = trace.step("evidence", total_weight / trace.given("N", population)).tell(variant)
    elif givens.evidence is None:
        total_weight = evidence = trace.step(
            "evidence", total(weights.values()), likelihoods_added=likelihood_sum
        )
    else:
        total_weight = evidence = trace.given("evidence", givens.evidence)
    posteriors = {
        hypothesis: trace.step(
            ("posterior", hypothesis),
            weights[hypothesis] / total_weight,
            likelihood_as_posterior=likelihoods[hypothesis],
            base_rate_ignored=likelihoods[hypothesis] / likelihood_sum,
            joint_as_posterior=priors[hypothesis] * likelihoods[hypothesis],
        ).tell(variant, h=hypothesis, before=givens.all_priors[hypothesis])
        for hypothesis in priors
    }
    if isinstance(evidence, Step) and givens.specificity is None:
        evidence.with_range_of(*givens.stated_likelihoods.values())
    if not population:
        explain_with_frequencies(
            trace, givens.names[0], weights[givens.names[0]], evidence, posteriors[givens.names[0]]
        )
    if trace.full:
        compute_follow_up_posteriors(trace, priors, likelihoods, evidence, posteriors)


def record_frequency(trace: SolutionTrace, key: StepKey, term: Term, **mistakes: Term) -> Step:
    """Record an expected frequency: as a count if it is an integer, otherwise as a number."""
    if is_constant(term.value) and term.value.is_Integer:
        return trace.count(key, term, **mistakes)
    return trace.step(key, term, **mistakes)


def compute_frequencies(
    trace: SolutionTrace, population: int, priors: Terms, likelihoods: Terms
) -> Terms:
    """Record and return the expected number of cases with each hypothesis and the evidence."""
    population_term = trace.given("N", population)
    groups = {
        hypothesis: record_frequency(trace, ("group", hypothesis), population_term * prior)
        for hypothesis, prior in priors.items()
    }
    return {
        hypothesis: record_frequency(
            trace,
            ("frequency", hypothesis),
            group * likelihoods[hypothesis],
            share_of_all=population_term * likelihoods[hypothesis],
        )
        .tell(h=hypothesis)
        .with_bounds(0, group)
        for hypothesis, group in groups.items()
    }


def compute_joint_probabilities(
    trace: SolutionTrace, givens: BayesRuleGivens, priors: Terms, likelihoods: dict[str, Term]
) -> Terms:
    """Record and return the joint probability of each hypothesis and the evidence.

    A missing likelihood is derived from `givens.evidence` and added to `likelihoods`.
    """
    weights = {
        hypothesis: trace.step(("joint", hypothesis), priors[hypothesis] * likelihoods[hypothesis])
        for hypothesis in priors
        if hypothesis in likelihoods
    }
    for hypothesis, joint in weights.items():
        joint.with_lazy_bounds(
            partial(get_product_bounds, priors[hypothesis], likelihoods[hypothesis])
        )
    for hypothesis in priors.keys() - weights.keys():
        remainder = trace.given("evidence", givens.evidence) - total(weights.values())
        weights[hypothesis] = trace.step(("joint", hypothesis), remainder).tell("remaining")
        likelihood = trace.step(
            ("likelihood", hypothesis),
            weights[hypothesis] / priors[hypothesis],
            share_of_all=weights[hypothesis],
        )
        likelihoods[hypothesis] = likelihood.tell(h=hypothesis)
    return weights


def get_product_bounds(*probabilities: Term) -> tuple[int, Expr | None]:
    """Return the bounds of a product of `probabilities`: 0 and the smallest factor."""
    values = [term.value for term in probabilities if is_constant(term.value)]
    return 0, min(values, key=approximate_rational, default=None)


def explain_with_frequencies(
    trace: SolutionTrace, hypothesis: str, joint: Term, evidence: Term, posterior: Term
) -> None:
    """Record a note that restates `posterior` in natural frequencies.

    It is omitted unless a power of ten up to 10**MAX_FREQUENCY_DECIMAL_PLACES makes them integers.
    """
    joint_value, evidence_value = joint.value, evidence.value
    if is_constant(joint_value) and is_constant(evidence_value) and joint_value != 0:
        decimal_places = [
            get_exact_decimal_places(value, MAX_FREQUENCY_DECIMAL_PLACES)
            for value in (joint_value, evidence_value)
        ]
        if None not in decimal_places:
            population = 10 ** max([2, *(digits or 0 for digits in decimal_places)])
            trace.note("counted", posterior).tell(
                h=hypothesis,
                n=population,
                total=population * evidence_value,
                part=population * joint_value,
            )


def compute_follow_up_posteriors(
    trace: SolutionTrace, priors: Terms, likelihoods: Terms, evidence: Term, posteriors: Terms
) -> None:
    """Record the posteriors given that the evidence is absent, and that it is observed twice."""
    for hypothesis, posterior in posteriors.items():
        trace.step(
            ("posterior_absent", hypothesis),
            priors[hypothesis] * (1 - likelihoods[hypothesis]) / (1 - evidence),
            complemented_condition=1 - posterior,
        ).tell(h=hypothesis)
    # An impossible hypothesis may have no likelihood, and adds nothing.
    possible = [hypothesis for hypothesis in priors if is_constant(likelihoods[hypothesis].value)]
    weights = {
        hypothesis: trace.step(
            ("joint_twice", hypothesis), priors[hypothesis] * likelihoods[hypothesis] ** 2
        )
        for hypothesis in possible
    }
    total_weight = trace.step("evidence_twice", total(weights.values()))
    for hypothesis, weight in weights.items():
        trace.step(
            ("posterior_twice", hypothesis),
            weight / total_weight,
            counted_once=posteriors[hypothesis],
            posterior_squared=posteriors[hypothesis] ** 2,
        ).tell(h=hypothesis)


KIND = Kind(
    "bayes-rule",
    BayesRuleGivens,
    pose,
    solve,
    parts="prior likelihood joint frequency total evidence posterior posterior_absent "
    "posterior_twice",
    forms=[
        Form(
            "frequencies",
            "easy",
            sample_frequencies,
            make_part_selector("frequency.{0} total posterior.{0}"),
        ),
        Form("story", "medium", sample_hypotheses, make_part_selector("evidence posterior.{0}")),
        Form(
            "tree",
            "easy",
            partial(sample_hypotheses, tree=True),
            make_part_selector("joint.{0} evidence posterior.{0}"),
        ),
        Form(
            "three",
            "medium",
            sample_hypotheses,
            make_part_selector("evidence posterior.{0} posterior.{last}"),
            THREE_HYPOTHESIS_SETTINGS,
        ),
        Form(
            "backwards",
            "hard",
            sample_missing_likelihood,
            make_part_selector("likelihood.{last} posterior.{last}"),
            THREE_HYPOTHESIS_SETTINGS,
        ),
        Form(
            "absent",
            "hard",
            sample_hypotheses,
            make_part_selector("posterior.{0} posterior_absent.{0}"),
        ),
        Form(
            "twice",
            "hard",
            sample_hypotheses,
            make_part_selector("posterior.{0} posterior_twice.{0}"),
            DIAGNOSTIC_TEST_SETTINGS,
        ),
    ],
    set_in=TWO_HYPOTHESIS_SETTINGS,
    example={"priors": {"blue": 0.15, "green": 0.85}, "likelihoods": {"blue": 0.8, "green": 0.2}},
    digits=Precision(3, is_significant=True),
    units=NO_UNITS,
)
