"""Builds the question statement, with each convention that the answer depends on."""

from collections.abc import Iterator

from stepkey.kinds.algebra._phrases import join_with_and
from stepkey.kinds.algebra.sequence.conditions import Condition, IndexedSymbol
from stepkey.kinds.algebra.sequence.fitting import FittedGivens
from stepkey.kinds.algebra.sequence.progression import GEOMETRIC
from stepkey.problem import Block, Sentences, Table, Text, as_term
from stepkey.problem.blocks import Inline

MAX_INLINE_TERMS = 6


def pose(givens: FittedGivens) -> Iterator[Block]:
    sequence, known = Text(f"sequence.{givens.type}"), givens.term_names
    terms = [name.to_value_term() for name in known.values()]
    is_long = len(terms) > MAX_INLINE_TERMS
    if is_long or (len(terms) > 2 and max(known) == len(terms)):
        sentences = [
            Text("pose.table" if is_long else "pose.begins", sequence=sequence, terms=terms)
        ]
        if rules := _exclude_threshold(givens, givens.rules):
            sentences.append(Text("pose.also", facts=_join_conditions(rules)))
    else:
        sentences = [
            Text(
                "pose.facts",
                sequence=sequence,
                facts=_join_conditions(_exclude_threshold(givens, givens.facts)),
            )
        ]
        if givens.type == GEOMETRIC:
            sentences.append(Text("pose.real"))
    yield Sentences([*sentences, *_iter_conventions(givens)])
    if is_long:
        yield Table([Text("position"), *known], [[Text("value_heading"), *terms]])


def _exclude_threshold(givens: FittedGivens, conditions: list[Condition]) -> list[Condition]:
    """Return `conditions` without the threshold, which has its own sentence."""
    return [c for c in conditions if not (givens.threshold and c is givens.threshold.condition)]


def _join_conditions(conditions: list[Condition]) -> Inline:
    return join_with_and([condition.chain for condition in conditions])


def _iter_conventions(givens: FittedGivens) -> Iterator[Text]:
    if givens.threshold:
        yield Text("pose.threshold", condition=givens.threshold.condition.chain)
    if any(
        isinstance(name, IndexedSymbol) and name.is_sum
        for rule in givens.rules
        for name in rule.names
    ):
        yield Text("pose.sums")
    if starts := [
        rule.positions[0] for rule in _exclude_threshold(givens, givens.rules) if rule.is_rule
    ]:
        yield Text("pose.rule", start=max(starts))
    if givens.excluded_roots:
        yield Text("pose.rational", letter=as_term(givens.common_symbol))
    if givens.last_term is not None and not givens.n:
        yield Text("pose.last", last=givens.last_term)
    if givens.total is not None:
        yield Text(
            "pose.total" if givens.last_term is None else "pose.whole_total", total=givens.total
        )
    if len(givens.sequences) > 1:
        yield Text("pose.several")
