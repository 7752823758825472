"""Sampling of givens for Bayes' rule."""

from typing import Any

from sympy import Rational

from stepkey.expressions.rounding import get_exact_decimal_places
from stepkey.kinds.probability._hypotheses import BayesRuleGivens
from stepkey.problem import (
    RandomSource,
)

# For each setting, in per mille: the first prior, and the likelihood under each hypothesis.
SETTINGS = {
    "screening": ((5, 100, 5), {"ill": (800, 990, 10), "healthy": (20, 120, 10)}),
    "fraud": ((5, 50, 5), {"fraudulent": (700, 960, 10), "genuine": (10, 60, 10)}),
    "spam": ((100, 450, 50), {"spam": (300, 800, 50), "legitimate": (20, 150, 10)}),
    "factory": ((150, 600, 50), {"A": (10, 60, 10), "B": (10, 80, 10), "C": (10, 90, 10)}),
    "commute": (
        (200, 600, 50),
        {"bus": (100, 300, 50), "train": (40, 150, 10), "bicycle": (20, 100, 10)},
    ),
}


def sample_hypotheses(rng: RandomSource, setting: str, **extra_fields: Any) -> BayesRuleGivens:
    """Return priors and distinct likelihoods for `setting`, with `extra_fields` also set."""
    first_prior_range, likelihood_ranges = SETTINGS[setting]
    priors_per_mille = [rng.between(*first_prior_range)]
    if len(likelihood_ranges) == 3:
        second = rng.between(100, 900 - priors_per_mille[0], 50)
        priors_per_mille += [second, 1000 - priors_per_mille[0] - second]
    priors = {
        hypothesis: Rational(per_mille, 1000)
        for hypothesis, per_mille in zip(likelihood_ranges, priors_per_mille, strict=False)
    }
    likelihoods = {
        hypothesis: Rational(rng.between(*likelihood_range), 1000)
        for hypothesis, likelihood_range in likelihood_ranges.items()
    }
    rng.require(len(set(likelihoods.values())) == len(likelihood_ranges))
    return BayesRuleGivens(priors=priors, likelihoods=likelihoods, **extra_fields)


def sample_frequencies(rng: RandomSource, setting: str) -> BayesRuleGivens:
    """Return givens with a population in which every joint frequency is an integer."""
    population = rng.pick([1000, 2000, 5000, 10_000, 20_000])
    givens = sample_hypotheses(rng, setting, population=population)
    likelihoods = givens.stated_likelihoods
    rng.require(
        all(
            (population * p * likelihoods[hypothesis]).is_Integer
            for hypothesis, p in givens.all_priors.items()
        )
    )
    return givens


def sample_missing_likelihood(rng: RandomSource, setting: str) -> BayesRuleGivens:
    """Return givens that state the total probability instead of the last likelihood."""
    givens = sample_hypotheses(rng, setting)
    evidence = sum(
        p * givens.stated_likelihoods[hypothesis] for hypothesis, p in givens.all_priors.items()
    )
    rng.require(get_exact_decimal_places(evidence, most=4))
    likelihoods = {
        hypothesis: givens.stated_likelihoods[hypothesis] for hypothesis in givens.names[:-1]
    }
    return BayesRuleGivens(priors=givens.all_priors, likelihoods=likelihoods, evidence=evidence)
