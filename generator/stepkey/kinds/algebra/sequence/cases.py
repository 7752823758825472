"""Records one step for all the sequences that satisfy the givens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from stepkey.expressions.terms import Name
from stepkey.expressions.values import (
    Number,
    Undefined,
    Value,
    are_equal,
    get_sign,
    is_constant,
    wrap_ties,
)
from stepkey.kinds.algebra._working import SimplifiedTerm, build_worked_chain, substitute_numbers
from stepkey.kinds.algebra.sequence.progression import Progression
from stepkey.problem import UNDEFINED, Block, Chain, SolutionTrace, Step, Term, Text, chain

type Rule = Callable[[Progression], Term | Undefined]


def deduplicate_values(values: Iterable[Value]) -> Value:
    """Return the distinct `values` as one value or `Ties`, or `UNDEFINED` if there are none."""
    unique: list[Value] = []
    for value in values:
        # Formulas of different sequences differ, and `are_equal` is slow on them.
        is_duplicate = (
            any(are_equal(value, other) for other in unique)
            if is_constant(value)
            else value in unique
        )
        if not is_duplicate:
            unique.append(value)
    return wrap_ties(unique) if unique else UNDEFINED


def split_name(name: Name) -> list[Name]:
    """Return one name per value if `name` is a step with several, or else `[name]`."""
    if not (isinstance(name, Step) and name.items):
        return [name]
    return [Name(name.symbol, v) for v in name.items if not isinstance(v, str | tuple)]


def build_equalities(names: Iterable[Term]) -> list[Chain]:
    return [chain(name, "=", substitute_numbers(name)) for name in names]


def record_solutions(
    trace: SolutionTrace, key: str, values: Sequence[Number], /, **mistakes: Term
) -> Step:
    """Record the solutions `values`, with the mistake of omitting a negative root."""
    positive = [value for value in values if is_constant(value) and get_sign(value) > 0]
    sign_mistakes = (
        {"positive_root_only": deduplicate_values(positive)}
        if any(-v in values for v in positive)
        else {}
    )
    step = trace.fact(key, deduplicate_values(values), **sign_mistakes, **mistakes)
    equations = build_equalities(split_name(step))
    return step.tell(
        fits=Text("fits.several" if len(equations) > 1 else "fits.one", values=equations)
    )


@dataclass(frozen=True)
class Cases:
    """The sequences that a step applies to, and the steps on which they depend."""

    trace: SolutionTrace
    sequences: Sequence[Progression]
    dependencies: Sequence[Term]

    def step(self, key: str, rule: Rule, /, **mistakes: Rule) -> Step:
        """Record the result of `rule`: with several sequences, all of its distinct values."""
        if len(self.sequences) == 1:
            (sequence,) = self.sequences
            mistake_terms = {
                mistake: mistake_rule(sequence) for mistake, mistake_rule in mistakes.items()
            }
            step = self.trace.fact(key, _simplify_term(rule(sequence)), **mistake_terms)
        else:
            values = {
                mistake: deduplicate_values(self.evaluate_rule(mistake_rule))
                for mistake, mistake_rule in mistakes.items()
            }
            step = self.trace.fact(key, deduplicate_values(self.evaluate_rule(rule)), **values)
            if step.result is not UNDEFINED:  # Otherwise each case repeats the result.
                step.show(lambda: self._iter_case_blocks(key, rule))
        return step.using(*self.dependencies)

    def evaluate_rule(self, rule: Rule) -> list[Number]:
        return [_get_value(_simplify_term(rule(sequence))) for sequence in self.sequences]

    def _iter_case_blocks(self, key: str, rule: Rule) -> Iterator[Block]:
        for sequence in self.sequences:
            term = _simplify_term(rule(sequence))
            parameters = [sequence.common] if key == "first" else [sequence.common, sequence.first]
            yield Text("case", values=build_equalities(parameters))
            if term is UNDEFINED or term.value is UNDEFINED:
                yield Text("diverges" if key == "infinite_sum" else "undefined")
            else:
                yield build_worked_chain(Name(key, term.value), term)


def _simplify_term(term: Term | Undefined) -> Term | Undefined:
    return term if term is UNDEFINED or isinstance(term, SimplifiedTerm) else SimplifiedTerm(term)


def _get_value(term: Term | Undefined) -> Number:
    return term if term is UNDEFINED else term.value
