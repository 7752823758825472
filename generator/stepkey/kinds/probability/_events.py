"""Givens about two events, and the probabilities derived from them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from sympy import Expr

from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import as_given
from stepkey.expressions.values import Value, is_constant
from stepkey.kinds.probability._event_rules import (
    Derivation,
    get_rules,
    normalize_probability_name,
    plan_derivations,
)
from stepkey.kinds.probability._two_way import (
    DEFAULT_PROBABILITIES,
    PROBABILITIES,
    FeasibleTables,
    find_feasible_tables,
)
from stepkey.parsing.validation import abbreviate_value, normalize_keys
from stepkey.problem import Count, Flag, Givens, InputError, Many, Share


class EventGivens(Givens):
    """Any probabilities of the events A and B, or their two-way table of counts."""

    independent: Flag | None = None
    exclusive: Flag | None = None
    p_a: Share | None = None
    p_b: Share | None = None
    p_a_and_b: Share | None = None
    p_a_or_b: Share | None = None
    p_a_given_b: Share | None = None
    p_b_given_a: Share | None = None
    p_not_a: Share | None = None
    p_not_b: Share | None = None
    p_a_and_not_b: Share | None = None
    p_not_a_and_b: Share | None = None
    p_not_a_and_not_b: Share | None = None
    p_a_or_not_b: Share | None = None
    p_not_a_or_b: Share | None = None
    p_not_a_or_not_b: Share | None = None
    p_a_given_not_b: Share | None = None
    p_not_a_given_b: Share | None = None
    p_not_a_given_not_b: Share | None = None
    p_not_b_given_a: Share | None = None
    p_b_given_not_a: Share | None = None
    p_not_b_given_not_a: Share | None = None
    precision: Share | None = None
    recall: Share | None = None
    counts: Many[Many[Count]] | None = None

    @classmethod
    def from_table(cls, raw: Mapping[str, Any]) -> Self:
        """Parse `raw`, in which an intersection or a union may name B first.

        Raises InputError if a probability is given in both orders.
        """
        fields = normalize_keys(raw)
        for name in fields:
            if (
                normalize_probability_name(name) != name
                and normalize_probability_name(name) in fields
            ):
                raise InputError("twice", name=normalize_probability_name(name))
        return super().from_table(
            {normalize_probability_name(name): value for name, value in fields.items()}
        )

    def check(self) -> None:
        if self.counts is not None:
            self.either("counts", " ".join(["independent", "exclusive", *PROBABILITIES]))
            if [len(row) for row in self.counts] != [2, 2] or not any(map(any, self.counts)):
                raise InputError(
                    "counts_shape", value=abbreviate_value([list(row) for row in self.counts])
                ).with_location("counts")
        for name, value in self.stated_probabilities.items():
            if not value.is_Rational:
                raise InputError("irrational", value=format_plain(as_given(value))).with_location(
                    name
                )
        has_derived_values = bool(self.values.keys() - self.stated_probabilities.keys())
        is_complete = self.values.keys() == set(PROBABILITIES)
        if not (has_derived_values or is_complete) or not (
            self.stated_probabilities or self.counts
        ):
            raise InputError("too_few")
        p_a_and_b, p_a, p_b = (self.values.get(name) for name in ("p_a_and_b", "p_a", "p_b"))
        if self.exclusive is False and p_a_and_b == 0:
            raise InputError("must_hold").with_location("exclusive")
        if (
            self.independent is False
            and is_constant(p_a)
            and is_constant(p_b)
            and p_a_and_b == p_a * p_b
        ):
            raise InputError("must_hold").with_location("independent")

    @cached_property
    def stated_probabilities(self) -> dict[str, Expr]:
        return {
            name: getattr(self, name) for name in self.list_present_names() if name in PROBABILITIES
        }

    @cached_property
    def tables(self) -> FeasibleTables:
        """The two-way tables that satisfy the givens."""
        if self.counts:
            return FeasibleTables([(*self.counts[0], *self.counts[1])])
        return find_feasible_tables(
            self.stated_probabilities, bool(self.independent), bool(self.exclusive)
        )

    @cached_property
    def values(self) -> dict[str, Value]:
        """Every probability that the givens determine."""
        values = {name: self.tables.get_value(name) for name in PROBABILITIES}
        return {name: value for name, value in values.items() if value is not None}

    @cached_property
    def derivations(self) -> dict[str, Derivation]:
        return plan_derivations(
            self.stated_probabilities,
            self.values,
            get_rules(bool(self.independent), bool(self.exclusive)),
        )

    @cached_property
    def default_step_names(self) -> set[str]:
        """The names of all steps that the default probabilities require."""
        return {
            name
            for target in DEFAULT_PROBABILITIES
            if target in self.derivations
            for name in self.derivations[target].required_steps
        }
