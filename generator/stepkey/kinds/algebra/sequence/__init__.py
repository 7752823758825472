"""Arithmetic, geometric and harmonic sequences: their terms, formulas and sums."""

from collections.abc import Iterator
from functools import partial

from sympy import Expr, Integer

from stepkey.expressions.terms import Name, as_given
from stepkey.expressions.values import Undefined, get_sign, is_constant
from stepkey.kinds.algebra._working import build_worked_chain, substitute_numbers
from stepkey.kinds.algebra.sequence import sampling
from stepkey.kinds.algebra.sequence.cases import (
    Cases,
    Rule,
    build_equalities,
    deduplicate_values,
    record_solutions,
    split_name,
)
from stepkey.kinds.algebra.sequence.conditions import IndexedSymbol
from stepkey.kinds.algebra.sequence.feasibility import (
    get_infinite_sum_bounds,
    get_sum_bounds,
    get_term_bounds,
)
from stepkey.kinds.algebra.sequence.first_and_common import find_common, find_first
from stepkey.kinds.algebra.sequence.fitting import FittedGivens
from stepkey.kinds.algebra.sequence.lengths import N, find_lengths, iter_length_equations
from stepkey.kinds.algebra.sequence.progression import (
    ARITHMETIC,
    GEOMETRIC,
    HARMONIC,
    MAX_SUMMED_TERMS,
    Progression,
    advance_term,
)
from stepkey.kinds.algebra.sequence.statement import pose
from stepkey.kinds.algebra.sequence.thresholds import Threshold
from stepkey.problem import (
    Block,
    Chain,
    Form,
    Kind,
    NumberType,
    SolutionTrace,
    Step,
    Term,
    Text,
    chain,
    implicit_product,
)


def solve(trace: SolutionTrace, givens: FittedGivens) -> None:
    cases = find_first(trace, givens, find_common(trace, givens))
    formula = cases.step(
        "formula", lambda sequence: sequence.get_general_term(N), **build_term_mistakes(givens, N)
    ).tell(givens.type)
    if not any(rule.is_rule for rule in givens.rules):
        trace.note("recurrence", formula).show(lambda: map(build_recurrence, cases.sequences))
    if givens.n and len(givens.known_terms) == 2 and sum(givens.known_terms) == 2 * givens.n:
        middle = find_middle_term(trace, givens, givens.n, *givens.term_names.values()).tell(
            givens.type, n=givens.n
        )
        middle.with_lazy_bounds(partial(get_term_bounds, givens, givens.n))
    elif givens.n:
        n = trace.given("n", givens.n)
        term = cases.step(
            "term", lambda sequence: sequence.get_term(n), **build_term_mistakes(givens, n)
        ).tell(n=givens.n)
        term.with_lazy_bounds(partial(get_term_bounds, givens, givens.n))
    if givens.threshold:
        find_first_position(trace, cases, givens, givens.threshold)
    elif givens.total is not None and givens.last_term is None:
        find_length(trace, cases, givens.sequences, givens.total)
    elif givens.n or givens.last_term is not None:
        find_sum(trace, cases, givens)
    if givens.type == GEOMETRIC or trace.full:
        find_infinite_sum(cases, givens)


def build_recurrence(sequence: Progression) -> Chain:
    current, common = IndexedSymbol("n"), substitute_numbers(sequence.common)
    if sequence.type == GEOMETRIC:
        return chain(IndexedSymbol("n+1"), "=", implicit_product(common, current))
    if is_constant(change := common.value) and get_sign(change) < 0:
        return chain(
            IndexedSymbol("n+1"),
            "=",
            advance_term(sequence.type, current, as_given(-change), 1, backwards=True),
        )
    return chain(IndexedSymbol("n+1"), "=", advance_term(sequence.type, current, common, 1))


def build_term_mistakes(givens: FittedGivens, n: Term) -> dict[str, Rule]:
    mistakes: dict[str, Rule] = {"n_steps": lambda sequence: sequence.get_general_term(n + 1)}
    if givens.type == HARMONIC:
        mistakes["not_turned_back"] = lambda sequence: 1 / sequence.get_term(n)
    return mistakes


def find_middle_term(
    trace: SolutionTrace, givens: FittedGivens, n: int, earlier: Term, later: Term
) -> Step:
    """Record term `n` as the mean of two terms that are equidistant from it."""
    average = (earlier + later) / 2
    if givens.type == ARITHMETIC:
        return trace.step("term", average)
    if givens.type == HARMONIC:
        return trace.step("term", 2 * earlier * later / (earlier + later), wrong_mean=average)
    step = record_solutions(
        trace,
        "term",
        [sequence.get_term(n).value for sequence in givens.sequences],
        wrong_mean=average,
    )
    return step.show(lambda: [build_worked_chain(IndexedSymbol(str(n)) ** 2, earlier * later)])


def find_length(
    trace: SolutionTrace, cases: Cases, sequences: list[Progression], total: Expr
) -> None:
    """Record the number of terms whose sum is `total`."""
    n = trace.fact(
        "n", deduplicate_values(n for sequence in sequences for n in find_lengths(sequence, total))
    )
    n.using(*cases.dependencies).tell(
        "from_sum", values=build_equalities(split_name(n))
    ).is_count = True
    n.show(
        lambda: [line for sequence in sequences for line in iter_length_equations(sequence, total)]
    )


def find_first_position(
    trace: SolutionTrace, cases: Cases, givens: FittedGivens, threshold: Threshold
) -> None:
    """Record the first position that satisfies `threshold` and, if unique, its term and sum."""

    def iter_solution_blocks() -> Iterator[Block]:
        for sequence in givens.sequences:
            if givens.sequences[1:]:
                yield Text("case", values=build_equalities([sequence.common, sequence.first]))
            yield from threshold.iter_solution_blocks(sequence)

    n = trace.fact(
        "n",
        deduplicate_values(
            Integer(threshold.find_first_position(sequence)) for sequence in givens.sequences
        ),
    )
    n.using(*cases.dependencies).show(iter_solution_blocks).is_count = True
    n.tell("threshold", condition=threshold.condition.chain, values=build_equalities(split_name(n)))
    if len(split_name(n)) == 1:
        cases.step(
            "term", lambda sequence: sequence.get_term(n), **build_term_mistakes(givens, n)
        ).using(n).tell("threshold")
        record_sum(cases, givens, n, Text("sum_of.up_to"))


def find_sum(trace: SolutionTrace, cases: Cases, givens: FittedGivens) -> None:
    """Record the number of terms unless it is given, and then their sum."""
    last = None if givens.last_term is None else trace.given("last", givens.last_term)
    if givens.n:
        n: Name = trace.given("n", givens.n)
    else:
        assert last
        n = cases.step(
            "n",
            lambda sequence: sequence.compute_position(last),
            forgot_first=lambda sequence: sequence.compute_position(last) - 1,
        )
        n.tell(givens.type).with_bounds(max(givens.known_terms, default=1)).is_count = True
    if givens.total is None:
        record_sum(
            cases,
            givens,
            n,
            Text("sum_of.some", n=givens.n) if givens.n else Text("sum_of.all"),
            last,
        )


def record_sum(
    cases: Cases, givens: FittedGivens, n: Name, sum_of: Text, last: Name | None = None
) -> None:
    """Record the sum of `n` terms, unless it is harmonic and exceeds `MAX_SUMMED_TERMS`."""

    def get_term_count(sequence: Progression) -> Term:
        return (
            n
            if len(split_name(n)) == 1 or not last
            else Name("n", sequence.compute_position(last).value)
        )

    def build_sum_formula(sequence: Progression) -> Term | Undefined:
        return (
            get_term_count(sequence) * (sequence.first + last) / 2
            if last and givens.type == ARITHMETIC
            else sequence.get_sum(get_term_count(sequence))
        )

    mistakes: dict[str, Rule] = {}
    if givens.type == ARITHMETIC:
        mistakes["not_halved"] = lambda sequence: (
            get_term_count(sequence)
            * (sequence.first + (last or sequence.get_term(get_term_count(sequence))))
        )
    elif givens.type == GEOMETRIC:
        mistakes["power_too_low"] = lambda sequence: sequence.get_sum(get_term_count(sequence) - 1)
    elif any(is_constant(c.value) and c.value > MAX_SUMMED_TERMS for c in split_name(n)):
        return
    step = (
        cases.step("sum", build_sum_formula, **mistakes)
        .using(n)
        .tell(givens.type, sum_of=sum_of, n=givens.n or 0)
    )
    step.with_lazy_bounds(partial(get_sum_bounds, givens, givens.n))


def find_infinite_sum(cases: Cases, givens: FittedGivens) -> None:
    mistakes: dict[str, Rule] = {}
    if givens.type == GEOMETRIC and all(sequence.converges for sequence in givens.sequences):
        mistakes["sign_of_ratio"] = lambda sequence: sequence.first / (1 + sequence.common)
    elif givens.type == GEOMETRIC:
        mistakes["ignored_divergence"] = lambda sequence: sequence.first / (1 - sequence.common)
    step = cases.step("infinite_sum", Progression.get_infinite_sum, **mistakes).tell(givens.type)
    step.with_lazy_bounds(partial(get_infinite_sum_bounds, givens))


ARITHMETIC_SETTINGS = ("plain", "seats", "savings")

KIND = Kind(
    "sequence",
    FittedGivens,
    pose,
    solve,
    parts="difference ratio first formula term n sum infinite_sum",
    forms=[
        Form(
            "arithmetic",
            "easy",
            sampling.sample_arithmetic,
            "difference formula term sum",
            ARITHMETIC_SETTINGS,
        ),
        Form(
            "geometric",
            "easy",
            sampling.sample_geometric,
            "ratio formula term sum",
            ("plain", "video"),
        ),
        Form("recurrence", "easy", sampling.sample_recurrence, "formula term sum"),
        Form("two-terms", "medium", sampling.sample_two_terms, "difference first formula sum"),
        Form("last", "medium", sampling.sample_last_term, "difference n sum", ARITHMETIC_SETTINGS),
        Form(
            "converging",
            "medium",
            sampling.sample_converging,
            "ratio term infinite_sum",
            ("plain", "pendulum"),
        ),
        Form("harmonic", "medium", sampling.sample_harmonic, "difference formula term"),
        Form("middle", "medium", sampling.sample_middle_term, "term"),
        Form("conditions", "hard", sampling.sample_conditions, "difference first sum"),
        Form("two-ratios", "hard", sampling.sample_two_ratios, "ratio first sum"),
        Form(
            "ratio-conditions", "hard", sampling.sample_ratio_conditions, "ratio first infinite_sum"
        ),
    ],
    example={"type": "geometric", "terms": {"1": 3, "4": 24}, "n": 6},
    number_type=NumberType(has_exact_options=True),
    units={
        "seats:*": "",
        "savings:n": "weeks",
        "savings:*": "dollars",
        "video:*": "",
        "pendulum:*": "cm",
        "pendulum:ratio": "",
    },
)
