"""Assigns each link a verdict, or a reason to skip it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, product

from sympy import Expr, Rational

from stepkey.answers.claims import (
    APPROXIMATION_TOLERANCE,
    MatchLevel,
    compare_link,
    evaluate_relation,
)
from stepkey.errors import InputError
from stepkey.expressions.parser import get_shown_decimal_places
from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Chain, Op, Term
from stepkey.expressions.values import as_json
from stepkey.grading.verdicts import Verdict
from stepkey.verification.notes.cues import Cues
from stepkey.verification.notes.findings import Finding, Skipped
from stepkey.verification.notes.links import Link
from stepkey.verification.notes.mistakes import diagnose_mistake
from stepkey.verification.notes.sides import Side
from stepkey.verification.notes.skip_reasons import find_skip_reason
from stepkey.verification.notes.statements import EQUALITY_SIGNS
from stepkey.verification.notes.tolerance import (
    approximate_value,
    compute_relative_difference,
    get_last_digit_unit,
    is_rounded_early,
    is_within_rounding_error,
)

MAX_READINGS = 24
# Relative differences up to which an estimate is accepted, or else skipped.
ACCEPT_TOLERANCE = Rational(1, 20)
SKIP_TOLERANCE = Rational(1, 4)
FLOAT_TOLERANCE = Rational(1, 10**14)


class LinkChecker:
    """Checks the links of one file in order, and records which values came from rounding."""

    def __init__(self, cues: Cues) -> None:
        self.cues = cues
        self.rounded_values: set[Expr] = set()

    def check_chain(self, links: Iterable[Link]) -> Iterator[Finding | Skipped]:
        """Yield the outcome of each link of one chain."""
        source: Side | None = None  # The left side of the previous equality.
        for link in links:
            try:
                outcome = self._check_link(link)
                if not self._is_duplicate_mistake(link, outcome, source):
                    yield outcome
            except InputError:
                yield Skipped(link.relation.line, link.text, "too_large")
            source = link.left if link.sign in EQUALITY_SIGNS else None

    def _is_duplicate_mistake(
        self, link: Link, outcome: Finding | Skipped, source: Side | None
    ) -> bool:
        """Return whether `link` fails only through the previous link's wrong value."""
        if not (isinstance(outcome, Finding) and outcome.is_failure):
            return False
        if not (source and link.follows_arithmetic and link.sign in EQUALITY_SIGNS):
            return False
        return self._find_true_reading(replace(link, left=source)) is not None

    def _check_link(self, link: Link) -> Finding | Skipped:
        line = link.relation.line
        if pair := self._find_true_reading(link):
            if _is_trivial(link):
                return Skipped(line, link.text, "label")
            if link.sign in EQUALITY_SIGNS and approximate_value(pair[0]) != approximate_value(
                pair[1]
            ):
                self.rounded_values.add(approximate_value(pair[1]))
            return _build_finding(link, *pair, Verdict.CORRECT)
        left, right = link.left.terms[0], link.right.terms[0]
        if reason := find_skip_reason(link, self.cues):
            return Skipped(line, link.text, reason)
        if self._is_rough_estimate(link, left, right):
            return Skipped(line, link.text, "rough")
        if (
            link.sign == "="
            and compare_link(left, right) is MatchLevel.CUT_OFF
            and compute_relative_difference(left, right) < SKIP_TOLERANCE
        ):
            self.rounded_values.add(approximate_value(right))
            return _build_finding(link, left, right, Verdict.IMPRECISE)
        return _build_finding(link, left, right, Verdict.WRONG)

    def _find_true_reading(self, link: Link) -> tuple[Term, Term] | None:
        """Return the readings of the two sides under which `link` is true, or None."""
        pairs = list(islice(product(link.left.terms, link.right.terms), MAX_READINGS))
        if link.sign not in EQUALITY_SIGNS:
            return next(
                (pair for pair in pairs if evaluate_relation(pair[0], link.sign, pair[1])), None
            )
        if exact := next(
            (pair for pair in pairs if compare_link(*pair) >= MatchLevel.ROUNDED), None
        ):
            return exact
        pairs += [
            pair for reading in pairs[:2] for pair in self._iter_percentage_readings(link, *reading)
        ]
        return next((pair for pair in pairs if self._are_close(link, *pair)), None)

    def _iter_percentage_readings(
        self, link: Link, left: Term, right: Term
    ) -> Iterator[tuple[Term, Term]]:
        """Yield readings in which % is a unit, as in `4/5 × 100 = 80%` and `60 − 45 = 15%`."""
        if link.left.is_literal:
            return
        is_sum = isinstance(left, Op) and left.op == "+" and approximate_value(left.args[0]) > 1
        if "%" in link.right.text and (
            approximate_value(left) > 1 or is_sum or "× 100" in format_plain(left)
        ):
            yield left, right.args[0] if isinstance(right, Op) and right.op == "%" else right * 100
        has_percent_cue = "%" not in link.right.text and self.cues.is_in_sentence(
            "percent", link.relation
        )
        times_100 = "×" in link.right.text and link.right.text.rstrip("%").endswith("100")
        if times_100 or (has_percent_cue and link.right.is_literal):
            yield left * 100, right

    def _are_close(self, link: Link, left: Term, right: Term) -> bool:
        """Return whether `left` and `right` are equal within the precision that `link` implies."""
        if compare_link(left, right) >= MatchLevel.ROUNDED:
            return True
        if (
            compute_relative_difference(left, right)
            < FLOAT_TOLERANCE
            < abs(approximate_value(left))
        ):
            return "." in link.text
        has_ellipsis = link.left.has_ellipsis or link.right.has_ellipsis
        is_loose = link.sign == "≈" or has_ellipsis
        unit = get_last_digit_unit(right)
        if unit is not None and get_shown_decimal_places(right) is None:
            return self._is_close_to_integer(left, right, unit, is_loose)
        if is_loose and compare_link(left, right) is MatchLevel.CUT_OFF:
            return True
        if (
            link.sign == "≈"
            and unit is None
            and compute_relative_difference(left, right) <= ACCEPT_TOLERANCE
        ):
            return True
        if compute_relative_difference(left, right) > ACCEPT_TOLERANCE:
            return False
        return is_within_rounding_error(
            left, right, self.rounded_values, has_ellipsis
        ) or is_rounded_early(left, right)

    def _is_close_to_integer(
        self, left: Term, integer: Term, unit: Rational, is_loose: bool
    ) -> bool:
        difference = abs(approximate_value(left) - approximate_value(integer))
        if is_loose:
            return bool(
                difference <= unit / 2
                or (
                    difference < unit
                    and compute_relative_difference(left, integer) <= SKIP_TOLERANCE
                )
            )
        is_rounded = difference <= Rational(1, 2) or is_within_rounding_error(
            left, integer, self.rounded_values, is_loose=False
        )
        return bool(is_rounded and compute_relative_difference(left, integer) <= ACCEPT_TOLERANCE)

    def _is_rough_estimate(self, link: Link, left: Term, right: Term) -> bool:
        """Return whether the difference is too large to accept but may be an estimate."""
        if link.sign not in EQUALITY_SIGNS:
            return compare_link(left, right) is MatchLevel.ROUNDED
        if not approximate_value(right) and abs(approximate_value(left)) < _get_zero_threshold(
            link, right
        ):
            return True
        if (
            re.fullmatch(r"10\^\S+", link.right.text)
            and compute_relative_difference(left, right) <= ACCEPT_TOLERANCE
        ):
            return True
        if link.sign == "≈":
            is_decimal = get_shown_decimal_places(right) is not None
            is_limit = any(sign in link.left.text for sign in "^√!") or "ln" in link.left.text
            tolerance = APPROXIMATION_TOLERANCE if is_decimal else ACCEPT_TOLERANCE
            if (is_limit or not is_decimal) and compute_relative_difference(
                left, right
            ) <= tolerance:
                return True
            if (
                get_last_digit_unit(right) is None
                and compute_relative_difference(left, right) <= SKIP_TOLERANCE
            ):
                return True
        return is_within_rounding_error(left, right, self.rounded_values, is_loose=False)


def _get_zero_threshold(link: Link, zero: Term) -> Rational:
    """Return the magnitude below which a value may be written as 0.00 or ≈ 0."""
    unit = get_last_digit_unit(zero) or 0
    return Rational(unit, 2) if link.sign == "≈" or unit < 1 else Rational(1, 10**9)


def _is_trivial(link: Link) -> bool:
    """Return whether `link` is like `1 = 1` or `Step 1 < 2`, which must not make a file pass."""
    if not (link.left.is_literal and link.right.is_literal):
        return False
    return link.left.text == link.right.text or not (link.left.is_certain and link.right.is_certain)


def _build_finding(link: Link, left: Term, right: Term, verdict: Verdict) -> Finding:
    line, is_correct = link.relation.line, verdict is Verdict.CORRECT
    if link.sign not in EQUALITY_SIGNS:
        true_sign = (
            link.sign if is_correct else next(s for s in "<>=" if evaluate_relation(left, s, right))
        )
        expected = f"{link.left.text} {true_sign} {link.right.text}"
        working = Chain((left, right), (true_sign,))
        return Finding(line, link.text, link.text, expected, verdict, working=working)
    claimed = link.right.text
    if link.left.is_literal and not link.right.is_literal and not link.follows_arithmetic:
        left, right, claimed = right, left, link.left.text
    mistake = diagnose_mistake(left, right) if verdict is Verdict.WRONG else None
    working = Chain((left, right), (link.sign if is_correct else "≠",))
    return Finding(line, link.text, claimed, str(as_json(left.value)), verdict, mistake, working)
