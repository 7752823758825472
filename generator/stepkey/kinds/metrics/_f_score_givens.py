"""The givens of the f-score kind, with their validation and samplers."""

from math import gcd

from sympy import Integer, Rational

from stepkey.expressions.values import get_sign
from stepkey.problem import (
    UNDEFINED,
    Count,
    Givens,
    InputError,
    Positive,
    RandomSource,
    Share,
    Term,
    as_term,
    implicit_product,
)

# Each setting's β: above 1 where false negatives cost more, below 1 where false positives do.
BETAS = {
    "fraud": Integer(2),
    "spam": Rational(1, 2),
    "screening": Integer(3),
    "factory": Integer(2),
}
RATE_FIELDS = ("precision", "recall", "f")
COUNT_FIELDS = ("tp", "fp", "fn")
MAX_DENOMINATOR = 200


class Rates(Givens):
    """Two of precision, recall and F-score, optionally with a second model; or TP, FP and FN."""

    precision: Share | None = None
    recall: Share | None = None
    f: Share | None = None
    beta: Positive = Integer(1)
    rival_precision: Share | None = None
    rival_recall: Share | None = None
    tp: Count | None = None
    fp: Count | None = None
    fn: Count | None = None

    @property
    def unknown(self) -> str:
        """The name of the field to solve for."""
        return next(name for name in reversed(RATE_FIELDS) if getattr(self, name) is None)

    @property
    def has_rival(self) -> bool:
        return self.rival_precision is not None or self.rival_recall is not None

    def check(self) -> None:
        self.either("precision recall f rival_precision rival_recall", " ".join(COUNT_FIELDS))
        if set(COUNT_FIELDS) & set(self.list_present_names()):
            self.need(*COUNT_FIELDS)
            if self.tp == 0 and 0 in (self.fp, self.fn):
                raise InputError("no_rate", name="precision" if self.fp == 0 else "recall")
            return
        if self.has_rival:
            self.need("precision", "recall", "rival_precision", "rival_recall")
        given_count = sum(getattr(self, name) is not None for name in RATE_FIELDS)
        if given_count != 2:
            raise InputError("two_of_three", count=given_count)
        if self.f is None:
            return
        if self.f == 0 and 0 in (self.precision, self.recall):
            raise InputError("undetermined", name=self.unknown)
        # The score rises with each rate, so it is highest where the unknown one is 1.
        precision, recall = (
            as_term(1 if rate is None else rate) for rate in (self.precision, self.recall)
        )
        max_score = compute_f_beta(precision, recall, as_term(self.beta) ** 2).value
        if max_score is not UNDEFINED and get_sign(self.f - max_score) > 0:
            raise InputError(
                "too_high", name=self.unknown, value=self.f, most=max_score
            ).with_location("f")


def compute_f_beta(precision: Term, recall: Term, weight: Term) -> Term:
    """Return the F-score formula, where `weight` is β²."""
    return implicit_product(1 + weight, precision) * recall / (weight * precision + recall)


def convert_percent(percent: int) -> Rational:
    return Rational(percent, 100)


def is_simple_fraction(numerator: int, denominator: int) -> bool:
    """Return whether numerator/denominator per cent is a short decimal or a small fraction."""
    reduced_denominator = 100 * denominator // gcd(numerator, 100 * denominator)
    return reduced_denominator <= MAX_DENOMINATOR or 10_000 % reduced_denominator == 0


def are_well_separated(
    precision: Rational | int, recall: Rational | int, f: Rational | int
) -> bool:
    """Return whether the rates differ by at least 15 points, and `f` and their mean by 1.5."""
    return bool(abs(precision - recall) >= 15 and abs(precision + recall - 2 * f) >= 3)


def sample_rates(weighted: bool, rng: RandomSource, setting: str) -> Rates:
    """Return a precision and a recall, with the setting's β if `weighted` and otherwise β = 1."""
    beta = BETAS[setting] if weighted else Integer(1)
    precision, recall = rng.between(15, 98), rng.between(15, 98)
    numerator = (beta.p**2 + beta.q**2) * precision * recall
    denominator = beta.p**2 * precision + beta.q**2 * recall
    rng.require(
        is_simple_fraction(numerator, denominator)
        and are_well_separated(precision, recall, Rational(numerator, denominator))
    )
    return Rates(precision=convert_percent(precision), recall=convert_percent(recall), beta=beta)


def sample_two_models(rng: RandomSource, _: str) -> Rates:
    """Return two models, of which the unbalanced one has the higher mean but the lower F1."""
    high, low = rng.between(85, 99), rng.between(15, 45)
    balanced_low = rng.between(40, 70)
    unbalanced, balanced = (high, low), (balanced_low, balanced_low + rng.between(2, 20))
    rng.require(sum(unbalanced) > sum(balanced) and 2 * high * low < balanced_low * sum(unbalanced))
    rng.require(
        all(
            is_simple_fraction(2 * precision * recall, precision + recall)
            for precision, recall in (unbalanced, balanced)
        )
    )
    (precision, recall), (rival_precision, rival_recall) = (
        map(convert_percent, rng.shuffled(pair)) for pair in rng.shuffled([unbalanced, balanced])
    )
    return Rates(
        precision=precision,
        recall=recall,
        rival_precision=rival_precision,
        rival_recall=rival_recall,
    )


def sample_score_and_rate(weighted: bool, rng: RandomSource, setting: str) -> Rates:
    """Return an F-score and one rate, with the setting's β if `weighted` and otherwise β = 1."""
    beta = BETAS[setting] if weighted else Integer(1)
    name = rng.shared().pick(["precision", "recall"])
    known_weight, unknown_weight = (
        (beta.q**2, beta.p**2) if name == "precision" else (beta.p**2, beta.q**2)
    )
    known_rate, f = rng.between(20, 98), rng.between(20, 90)
    numerator = unknown_weight * f * known_rate
    denominator = (known_weight + unknown_weight) * known_rate - known_weight * f
    rng.require(
        15 * denominator < numerator < 98 * denominator
        and is_simple_fraction(numerator, denominator)
    )
    rng.require(
        are_well_separated(known_rate, Rational(numerator, denominator), f)
        and 0 < 2 * f - known_rate < 100
    )
    return Rates(**{name: convert_percent(known_rate)}, f=convert_percent(f), beta=beta)
