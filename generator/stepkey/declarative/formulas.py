"""Parses and evaluates the formulas and conditions of a kind file."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from stepkey.errors import InputError
from stepkey.expressions.parser import parse_chain
from stepkey.expressions.terms import Chain, Letter, Name, Op, Term, replace_leaves
from stepkey.expressions.values import is_constant, satisfies_relation
from stepkey.parsing.validation import abbreviate_value

Scope = Mapping[str, Name]


@dataclass(frozen=True)
class DefinedNames:
    """The names defined so far. Only `numbers` may appear in a formula."""

    numbers: Collection[str]
    words: Collection[str]


def parse_formula(text: str, defined_names: DefinedNames) -> Term:
    """Return `text` as a term. Raise InputError if it is invalid or contains a relation."""
    chain = _parse_numeric_chain(text, defined_names)
    if chain.relations:
        raise InputError("unreadable", near=chain.relations[0])
    return _insert_multiplication_signs(chain.terms[0])


def _insert_multiplication_signs(term: Term) -> Term:
    """Return `term` with explicit signs beside long names, or `n price` would print as one word."""
    if not isinstance(term, Op):
        return term
    has_long_name = any(isinstance(arg, Letter) and len(arg.symbol) > 2 for arg in term.args)
    return Op(
        "*" if term.op == "·" and has_long_name else term.op,
        *map(_insert_multiplication_signs, term.args),
    )


def parse_condition(text: str, defined_names: DefinedNames) -> Chain:
    """Return `text` as a chain. Raise InputError if it is invalid or has no relation."""
    chain = _parse_numeric_chain(text, defined_names)
    if not chain.relations:
        raise InputError("not_a_condition", text=text)
    return chain


def _parse_numeric_chain(text: str, defined_names: DefinedNames) -> Chain:
    """Return `text` as a chain. Raise InputError if it uses a word-valued name or modulo."""
    chain = parse_chain(text, names=dict.fromkeys([*defined_names.numbers, *defined_names.words]))
    for name in iter_names(chain):
        if name in defined_names.words:
            raise InputError("word_in_formula", name=name)
    if any(map(_has_remainder, chain.terms)):
        raise InputError("remainder", text=abbreviate_value(text))
    return chain


def _has_remainder(term: Term) -> bool:
    """Return whether `term` contains `a % b`, which parses as a percentage but means modulo."""
    if not isinstance(term, Op):
        return False
    factors = term.args[:-1] if term.op == "·" else ()
    return any(isinstance(factor, Op) and factor.op == "%" for factor in factors) or any(
        map(_has_remainder, term.args)
    )


def iter_names(chain: Chain) -> Iterator[str]:
    """Yield each variable name in `chain`."""
    leaves = (leaf for term in chain.terms for leaf in term.iterate_leaves())
    return (leaf.symbol for leaf in leaves if isinstance(leaf, Letter))


def bind_names(term: Term, scope: Scope) -> Term:
    """Return `term` with its names bound from `scope`. A user's `e` shadows Euler's number."""
    return replace_leaves(
        term, lambda leaf: scope.get(leaf.symbol, leaf) if isinstance(leaf, Letter) else leaf
    )


def evaluate_condition(condition: Chain, scope: Scope) -> bool:
    """Return whether every operand is a constant and every relation is true in `scope`."""
    operand_pairs = pairwise(bind_names(term, scope).value for term in condition.terms)
    return all(
        is_constant(left) and is_constant(right) and satisfies_relation(left, relation, right)
        for (left, right), relation in zip(operand_pairs, condition.relations, strict=True)
    )
