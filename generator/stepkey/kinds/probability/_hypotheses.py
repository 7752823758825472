"""The givens of Bayes' rule."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated

from sympy import Expr, Integer

from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import as_given
from stepkey.expressions.values import get_sign
from stepkey.kinds.probability._tree import (
    MAX_BRANCHES,
    MAX_NAME_WIDTH,
    MAX_NUMBER_WIDTH,
    can_draw_tree,
    measure_label_widths,
)
from stepkey.problem import ClassTable, Count, Flag, Givens, InputError, Share
from stepkey.problem.givens import ParsedBy, parse_list

MAX_HYPOTHESES = 100
DIAGNOSTIC_TEST_FIELDS = ("prevalence", "sensitivity", "specificity")
ILL, HEALTHY = "ill", "healthy"  # The hypotheses of a diagnostic test.


def _name_listed_hypotheses(raw: object) -> object:
    """Return a list of probabilities as a table with the keys H1, H2, and so on.

    A mapping or a string with "=" is returned unchanged, so a malformed table is not read as a
    list.
    """
    if isinstance(raw, Mapping) or (isinstance(raw, str) and "=" in raw):
        return raw
    return {f"H{number}": probability for number, probability in enumerate(parse_list(raw), 1)}


ByHypothesis = Annotated[ClassTable[Share], ParsedBy(_name_listed_hypotheses, then=True)]


class BayesRuleGivens(Givens):
    """Priors and likelihoods by hypothesis, or the three rates of a diagnostic test."""

    priors: ByHypothesis | None = None
    likelihoods: ByHypothesis | None = None
    evidence: Share | None = None
    population: Count | None = None
    tree: Flag = False
    prevalence: Share | None = None
    sensitivity: Share | None = None
    specificity: Share | None = None

    def check(self) -> None:
        self.either("priors likelihoods", " ".join(DIAGNOSTIC_TEST_FIELDS))
        is_diagnostic_test = bool(set(DIAGNOSTIC_TEST_FIELDS) & set(self.list_present_names()))
        self.need(*DIAGNOSTIC_TEST_FIELDS if is_diagnostic_test else ("priors", "likelihoods"))
        if not 2 <= len(self.names) <= MAX_HYPOTHESES:
            raise InputError("hypotheses", count=len(self.names), most=MAX_HYPOTHESES)
        if self.population == 0:
            raise InputError("not_positive", value=0).with_location("population")
        missing_priors = [
            hypothesis for hypothesis in self.names if hypothesis not in self.stated_priors
        ]
        missing_likelihoods = [
            hypothesis for hypothesis in self.names if hypothesis not in self.stated_likelihoods
        ]
        prior_sum = sum(self.stated_priors.values(), Integer(0))
        if self.priors and missing_priors and prior_sum == 1:
            error = InputError("unknown_key", name=missing_priors[0]).with_location("likelihoods")
            raise error.with_suggestion(missing_priors[0], self.stated_priors)
        for field, names in (("priors", missing_priors), ("likelihoods", missing_likelihoods)):
            if len(names) > 1:
                raise InputError("lacking", names=", ".join(names)).with_location(field)
        if get_sign(prior_sum - 1) not in ((-1, 0) if missing_priors else (0,)):
            raise InputError("priors_sum", total=format_plain(as_given(prior_sum))).with_location(
                "priors"
            )
        if self.evidence is not None:
            self._check_evidence(self.evidence)
        elif missing_likelihoods:
            raise InputError("one_lacking", names=missing_likelihoods[0]).with_location(
                "likelihoods"
            )
        if self.tree and (
            missing_likelihoods or not can_draw_tree(self.all_priors, self.stated_likelihoods)
        ):
            name_width, number_width = measure_label_widths(
                self.all_priors, self.stated_likelihoods
            )
            raise InputError(
                "no_tree",
                most=MAX_BRANCHES,
                count=len(self.all_priors),
                missing_count=len(missing_likelihoods),
                name_width=f"{name_width:g}",
                max_name_width=MAX_NAME_WIDTH,
                number_width=number_width,
                max_number_width=MAX_NUMBER_WIDTH,
            ).with_location("tree")

    def _check_evidence(self, evidence: Expr) -> None:
        """Raise InputError if no value of the missing likelihood gives the total `evidence`."""
        minimum, maximum = (
            sum(
                prior * self.stated_likelihoods.get(hypothesis, bound)
                for hypothesis, prior in self.all_priors.items()
            )
            for bound in (0, 1)
        )
        if get_sign(evidence - minimum) < 0 or get_sign(evidence - maximum) > 0:
            code = "evidence_fixed" if minimum == maximum else "evidence_bounds"
            low, high = (format_plain(as_given(bound)) for bound in (minimum, maximum))
            raise InputError(code, least=low, most=high).with_location("evidence")

    @cached_property
    def stated_priors(self) -> dict[str, Expr]:
        return self.priors or {ILL: self.prevalence}

    @cached_property
    def stated_likelihoods(self) -> dict[str, Expr]:
        if self.specificity is None:
            return self.likelihoods or {}
        return {ILL: self.sensitivity, HEALTHY: 1 - self.specificity}

    @cached_property
    def names(self) -> list[str]:
        """The names of the hypotheses."""
        return list(self.stated_priors | self.stated_likelihoods)

    @cached_property
    def all_priors(self) -> dict[str, Expr]:
        """The prior of every hypothesis. An omitted prior is 1 minus the sum of the others."""
        remainder = Integer(1) - sum(self.stated_priors.values())
        return {
            hypothesis: self.stated_priors.get(hypothesis, remainder) for hypothesis in self.names
        }
