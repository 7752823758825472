"""The steps that find a sequence's difference or ratio, and then its first term."""

from collections.abc import Iterable
from functools import partial

from sympy import Expr

from stepkey.expressions.terms import Name, as_decimal
from stepkey.expressions.values import approximate_rational, are_equal
from stepkey.kinds.algebra._working import SimplifiedTerm, build_worked_chain, substitute_values
from stepkey.kinds.algebra.sequence.cases import (
    Cases,
    Rule,
    build_equalities,
    deduplicate_values,
    record_solutions,
    split_name,
)
from stepkey.kinds.algebra.sequence.equations import FIRST
from stepkey.kinds.algebra.sequence.feasibility import (
    get_common_bounds,
    get_term_bounds,
    list_harmonic_differences,
)
from stepkey.kinds.algebra.sequence.fitting import FittedGivens
from stepkey.kinds.algebra.sequence.progression import (
    GEOMETRIC,
    HARMONIC,
    Progression,
    advance_term,
)
from stepkey.problem import SolutionTrace, Term, Text, as_term, chain, root
from stepkey.problem.kind import DEFAULT_PRECISION


def find_common(trace: SolutionTrace, givens: FittedGivens) -> Name:
    """Record the common difference or ratio, and return its name."""
    key = "ratio" if givens.type == GEOMETRIC else "difference"
    if givens.common is not None:
        return trace.given(key, givens.common)
    if system := givens.system:
        step = record_solutions(trace, key, givens.commons).show(
            lambda: [
                *system.iter_solution_blocks(givens.commons),
                *map(partial(_describe_irrational_root, givens), givens.excluded_roots),
            ]
        )
        return step.tell("harmonic_equations" if givens.type == HARMONIC else "equations")
    assert givens.span
    earlier = givens.term_names[givens.span[0]]
    later = givens.term_names[givens.span[1]]
    steps = givens.span[1] - givens.span[0]
    if givens.type == GEOMETRIC and steps % 2 == 0:
        step = record_solutions(trace, key, givens.commons).tell("even")
        return step.show(
            lambda: [build_worked_chain(as_term(givens.common_symbol) ** steps, later / earlier)]
        )
    mistakes = {"backwards": _build_common_formula(givens.type, later, earlier, steps)}
    if steps > 1:
        mistakes["counted_terms"] = _build_common_formula(givens.type, earlier, later, steps + 1)
    step = trace.step(
        key, SimplifiedTerm(_build_common_formula(givens.type, earlier, later, steps)), **mistakes
    ).tell(givens.type)
    step.with_distractors(partial(list_harmonic_differences, givens))
    return step.with_lazy_bounds(partial(get_common_bounds, givens))


def _describe_irrational_root(givens: FittedGivens, estimate: Expr) -> Text:
    rounded = as_decimal(approximate_rational(estimate), DEFAULT_PRECISION)
    return Text("irrational", root=chain(givens.common_symbol, "≈", rounded))


def _build_common_formula(type: str, earlier: Term, later: Term, steps: int) -> Term:
    """Return the difference or ratio from two terms that are `steps` positions apart."""
    if type == GEOMETRIC:
        return later / earlier if steps == 1 else root(later / earlier, steps)
    change = 1 / later - 1 / earlier if type == HARMONIC else later - earlier
    return change if steps == 1 else change / steps


def find_first(trace: SolutionTrace, givens: FittedGivens, common: Name) -> Cases:
    """Record the first term unless it is given, and return the sequences for later steps."""

    def build_cases(pairs: Iterable[tuple[Term, Term]], *dependencies: Term) -> Cases:
        return Cases(
            trace, [Progression(givens.type, *pair) for pair in pairs], [common, *dependencies]
        )

    def make_backward_rule(position: int, steps: int) -> Rule:
        return lambda sequence: advance_term(
            givens.type, givens.term_names[position], sequence.common, steps, backwards=True
        )

    def make_substitution_rule(formula: Term) -> Rule:
        return lambda sequence: substitute_values(formula, {givens.common_symbol: sequence.common})

    commons = split_name(common)
    if 1 in givens.known_terms:
        return build_cases((givens.term_names[1], term) for term in commons)
    unknown = build_cases((as_term(FIRST), term) for term in commons)
    if givens.known_terms:
        position = min(givens.known_terms)
        rule = make_backward_rule(position, position if trace.slip("n_steps") else position - 1)
        first = unknown.step("first", rule, n_steps=make_backward_rule(position, position))
        first.with_lazy_bounds(partial(get_term_bounds, givens, 1))
    elif givens.system and (solved := givens.system.solve_for_first(givens.commons)):
        rule = make_substitution_rule(as_term(solved[1]))
        first = unknown.step("first", rule).tell("direct" if solved[1].is_number else "solved")
    else:
        pairs = [
            (sequence.first, c)
            for c in commons
            for sequence in givens.sequences
            if are_equal(sequence.common.value, c.value)
        ]
        first = trace.fact("first", deduplicate_values(term.value for term, _ in pairs)).using(
            common
        )
        return build_cases(pairs, first.tell("listed", values=build_equalities(split_name(first))))
    if len(commons) == 1:
        return build_cases([(first, commons[0])], first)
    firsts = (Name("first", value) for value in unknown.evaluate_rule(rule))
    return build_cases(zip(firsts, commons, strict=True), first)
