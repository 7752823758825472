"""Probability rules for two events, and the shortest derivation of each probability.

A rule is defined once for A and B, and instantiated for their complements and for the swapped
order. A formula's parameter names identify the probabilities that it takes.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from inspect import signature
from typing import NamedTuple

from stepkey.expressions.terms import Name
from stepkey.expressions.values import Value
from stepkey.kinds.probability._two_way import CELLS, PAIRS, PROBABILITIES
from stepkey.problem import Term, as_term

Formula = Callable[..., Term]
ALL_SUBSTITUTIONS = [*PAIRS, *(pair[::-1] for pair in PAIRS)]
IDENTITY_ONLY, BOTH_ORDERS = [("a", "b")], [("a", "b"), ("b", "a")]


class FormulaApplication(NamedTuple):
    """A formula, with the names of the probabilities that are its arguments."""

    formula: Formula
    inputs: tuple[str, ...]

    def build_term(self, known: Mapping[str, Term]) -> Term:
        return self.formula(*map(known.__getitem__, self.inputs))


class Rule(NamedTuple):
    """A formula for the probability `target`, with the formula of each known mistake."""

    name: str
    target: str
    application: FormulaApplication
    mistakes: Mapping[str, FormulaApplication]
    events: tuple[str, str]  # The events substituted for A and B.


class Derivation(NamedTuple):
    """The derivation of a probability: by `rule`, or from the table's equations if it is None."""

    rule: Rule | None
    required_steps: frozenset[str]  # Every probability that is computed, the target included.


def negate_event(event: str) -> str:
    return event.removeprefix("not_") if event.startswith("not_") else f"not_{event}"


def normalize_probability_name(name: str) -> str:
    """Return `name` with A first in a union or intersection: `p_b_and_a` gives `p_a_and_b`."""
    for operator in ("_and_", "_or_"):
        first, _, second = name.removeprefix("p_").partition(operator)
        if (swapped := f"p_{second}{operator}{first}") in PROBABILITIES:
            return swapped
    return name


def _substitute_events(parameter: str, x: str, y: str) -> str:
    """Return the probability that `parameter` denotes when `x` replaces A and `y` replaces B."""
    if parameter in PROBABILITIES:
        return parameter
    operator, operands = PROBABILITIES[f"p_{parameter}"][:2]
    events = {"a": x, "b": y, "not_a": negate_event(x), "not_b": negate_event(y)}
    return normalize_probability_name(
        "p_" + f"_{operator}_".join(events[event] for event in operands)
    )


def _expand_rule(
    name: str,
    target: str,
    formula: Formula,
    substitutions: Sequence[tuple[str, str]] = ALL_SUBSTITUTIONS,
    **mistakes: Formula,
) -> Iterator[Rule]:
    """Yield one rule for each pair of events in `substitutions`."""
    parameters = {
        function: signature(function).parameters for function in (formula, *mistakes.values())
    }
    for x, y in substitutions:
        applications = {
            function: FormulaApplication(
                function,
                tuple(_substitute_events(parameter, x, y) for parameter in parameters[function]),
            )
            for function in parameters
        }
        mistake_applications = {
            mistake: applications[function] for mistake, function in mistakes.items()
        }
        yield Rule(
            name,
            _substitute_events(target, x, y),
            applications[formula],
            mistake_applications,
            (x, y),
        )


def _generate_general_rules() -> Iterator[Rule]:
    yield from _expand_rule("metric", "precision", lambda a_given_b: a_given_b, IDENTITY_ONLY)
    yield from _expand_rule("metric", "recall", lambda b_given_a: b_given_a, IDENTITY_ONLY)
    for target, formula, reversed_formula in (
        ("a_given_b", lambda precision: precision, lambda recall: recall),
        ("b_given_a", lambda recall: recall, lambda precision: precision),
    ):
        yield from _expand_rule(
            "metric", target, formula, IDENTITY_ONLY, reversed_condition=reversed_formula
        )
    yield from _expand_rule("complement", "not_a", lambda a: 1 - a)
    yield from _expand_rule(
        "multiplication",
        "a_and_b",
        lambda b, a_given_b: b * a_given_b,
        conditional_as_joint=lambda a_given_b: a_given_b,
        wrong_condition=lambda a, a_given_b: a * a_given_b,
        assumed_independent=lambda a, b: a * b,
    )
    yield from _expand_rule(
        "addition",
        "a_or_b",
        lambda a, b, a_and_b: a + b - a_and_b,
        overlap_ignored=lambda a, b: a + b,
    )
    yield from _expand_rule(
        "addition_back",
        "a_and_b",
        lambda a, b, a_or_b: a + b - a_or_b,
        assumed_independent=lambda a, b: a * b,
    )
    yield from _expand_rule(
        "addition_back",
        "b",
        lambda a, a_or_b, a_and_b: a_or_b - a + a_and_b,
        overlap_ignored=lambda a, a_or_b: a_or_b - a,
    )
    yield from _expand_rule("total", "a", lambda a_and_b, a_and_not_b: a_and_b + a_and_not_b)
    yield from _expand_rule("condition", "b", lambda a_and_b, a_given_b: a_and_b / a_given_b)
    yield from _expand_rule(
        "difference",
        "a_and_not_b",
        lambda a, a_and_b: a - a_and_b,
        subtracted_whole=lambda a, b: a - b,
    )
    yield from _expand_rule(
        "definition",
        "a_given_b",
        lambda a_and_b, b: a_and_b / b,
        reversed_condition=lambda a_and_b, a: a_and_b / a,
        joint_as_conditional=lambda a_and_b: a_and_b,
        complemented_condition=lambda a_given_not_b: 1 - a_given_not_b,
    )
    yield from _expand_rule("complement_within", "not_a_given_b", lambda a_given_b: 1 - a_given_b)
    yield from _expand_rule(
        "de_morgan",
        "not_a_and_not_b",
        lambda a_or_b: 1 - a_or_b,
        neither_as_not_both=lambda a_and_b: 1 - a_and_b,
    )
    yield from _expand_rule("de_morgan", "a_or_b", lambda not_a_and_not_b: 1 - not_a_and_not_b)
    yield from _expand_rule("outside", "a_and_not_b", lambda a_or_b, b: a_or_b - b)
    yield from _expand_rule("outside", "a_or_b", lambda b, a_and_not_b: b + a_and_not_b)
    yield from _expand_rule("outside", "b", lambda a_or_b, a_and_not_b: a_or_b - a_and_not_b)
    yield from _expand_rule(
        "two_conditionals",
        "a_and_b",
        lambda a_or_b, a_given_b, b_given_a: a_or_b / (1 / b_given_a + 1 / a_given_b - 1),
        overlap_ignored=lambda a_or_b, a_given_b, b_given_a: (
            a_or_b / (1 / b_given_a + 1 / a_given_b)
        ),
    )
    yield from _expand_rule(
        "mixture",
        "b",
        lambda a, a_given_b, a_given_not_b: (a - a_given_not_b) / (a_given_b - a_given_not_b),
        not_divided=lambda a, a_given_not_b: a - a_given_not_b,
    )


def _generate_independent_rules() -> Iterator[Rule]:
    yield from _expand_rule("no_effect", "a_given_b", lambda a: a)
    yield from _expand_rule("no_effect", "a", lambda a_given_b: a_given_b)
    yield from _expand_rule(
        "product", "a_and_b", lambda a, b: a * b, independent_as_exclusive=lambda: as_term(0)
    )
    yield from _expand_rule("product", "b", lambda a_and_b, a: a_and_b / a)
    yield from _expand_rule(
        "independent_union",
        "b",
        lambda a, a_or_b: (a_or_b - a) / (1 - a),
        independent_as_exclusive=lambda a, a_or_b: a_or_b - a,
    )


def _generate_exclusive_rules() -> Iterator[Rule]:
    yield from _expand_rule(
        "exclusive",
        "a_and_b",
        lambda: as_term(0),
        IDENTITY_ONLY,
        exclusive_as_independent=lambda a, b: a * b,
    )
    yield from _expand_rule(
        "exclusive_sum",
        "a_or_b",
        lambda a, b: a + b,
        IDENTITY_ONLY,
        exclusive_as_independent=lambda a, b: a + b - a * b,
    )
    yield from _expand_rule(
        "exclusive_sum",
        "b",
        lambda a, a_or_b: a_or_b - a,
        BOTH_ORDERS,
        exclusive_as_independent=lambda a, a_or_b: (a_or_b - a) / (1 - a),
    )


@cache
def get_rules(independent: bool, exclusive: bool) -> list[Rule]:
    """Return the applicable rules. Of two equally short derivations, the earlier rule wins."""
    independent_rules = _generate_independent_rules() if independent else ()
    exclusive_rules = _generate_exclusive_rules() if exclusive else ()
    return [*independent_rules, *exclusive_rules, *_generate_general_rules()]


def plan_derivations(
    stated: Collection[str], values: Mapping[str, Value], available_rules: Sequence[Rule]
) -> dict[str, Derivation]:
    """Return a derivation for each name in `values` that is not `stated`, in solution order."""
    terms = {
        name: Name(name, value)
        for name, value in values.items()
        if not isinstance(value, str | tuple)
    }
    required_steps = {name: frozenset[str]() for name in stated}
    derivations: dict[str, Derivation] = {}
    pending_rules = [
        rule
        for rule in available_rules
        if rule.target in terms and terms.keys() >= set(rule.application.inputs)
    ]
    while missing := [name for name in values if name not in required_steps]:
        pending_rules = [rule for rule in pending_rules if rule.target not in required_steps]
        candidates = [
            Derivation(
                rule,
                frozenset([rule.target]).union(
                    *(required_steps[input_name] for input_name in rule.application.inputs)
                ),
            )
            for rule in pending_rules
            if all(map(required_steps.__contains__, rule.application.inputs))
        ]
        candidates.sort(key=lambda derivation: len(derivation.required_steps))
        # A rule does not apply where it would divide by zero.
        valid_candidates = (
            {rule.target: derivation}
            for derivation in candidates
            if (rule := derivation.rule)
            and rule.application.build_term(terms).value == values[rule.target]
        )
        solved = [name for name in missing if name in CELLS] or missing[:1]
        new_derivations = next(valid_candidates, None) or {
            name: Derivation(None, frozenset([name])) for name in solved
        }
        derivations |= new_derivations
        required_steps |= {
            name: derivation.required_steps for name, derivation in new_derivations.items()
        }
    return derivations
