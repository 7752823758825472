"""Selects the term by which an answer that is typed as a chain of equalities is judged."""

from dataclasses import replace

from stepkey.answers.claims import Amount, MatchLevel, Reading, compare_numbers, to_claim
from stepkey.expressions.terms import Num, Term
from stepkey.expressions.values import Value, approximate_rational, are_equal, is_constant
from stepkey.grading.mistakes import MAX_ROUNDING_ERROR_PERCENT


def select_decisive_term(reading: Reading, expected: Value) -> Reading:
    """Return `reading` with its most precise claim, so that rounding cannot hide a mistake."""
    if not reading.working or not reading.working.relations:
        return reading
    terms = reading.working.terms
    exact_terms = [
        term for term in terms if not _has_decimals(term) or are_equal(term.value, expected)
    ]
    wrong_exact_terms = [term for term in exact_terms if not are_equal(term.value, expected)]
    distant_terms = [term for term in terms[:-1] if _is_distant(term.value, expected)]
    candidates = wrong_exact_terms or distant_terms or exact_terms
    if not candidates:
        return reading
    is_wrong_anyway = compare_numbers(reading.claim, expected) is MatchLevel.NONE
    if candidates[0] not in exact_terms and is_wrong_anyway:
        return reading
    return replace(reading, claim=to_claim(candidates[0]))


def _has_decimals(term: Term) -> bool:
    numbers = (leaf for leaf in term.iterate_leaves() if isinstance(leaf, Num))
    claim = to_claim(term)
    is_rounded = isinstance(claim, Amount) and claim.decimal_places is not None
    return is_rounded or any(not number.value.is_Integer for number in numbers)


def _is_distant(value: Value, expected: Value) -> bool:
    """Return whether `value` is further from `expected` than early rounding can explain."""
    if not (is_constant(value) and is_constant(expected)):
        return False
    actual, target = approximate_rational(value), approximate_rational(expected)
    return bool(100 * abs(actual - target) > 2 * MAX_ROUNDING_ERROR_PERCENT * abs(target))
