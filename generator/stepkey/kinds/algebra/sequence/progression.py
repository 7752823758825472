"""The formulas of arithmetic, geometric and harmonic sequences."""

from dataclasses import dataclass

from sympy import Expr, Integer

from stepkey.expressions.rounding import round_half_up
from stepkey.expressions.terms import Op, Operand
from stepkey.expressions.values import Number, Undefined, are_equal, get_sign, is_constant
from stepkey.kinds.algebra._working import SimplifiedTerm
from stepkey.problem import UNDEFINED, Term, as_term, ln, total

ARITHMETIC, GEOMETRIC, HARMONIC = TYPES = "arithmetic", "geometric", "harmonic"
MAX_SUMMED_TERMS = 1_000  # Terms of a sum that has no closed form.


def advance_term(
    type: str, start: Term, common: Term, steps: Operand, backwards: bool = False
) -> Term:
    """Return the term `steps` positions after `start`, or before it if `backwards` is true."""
    if steps == 0:
        return start
    if type == GEOMETRIC:
        factor = common if steps == 1 else common**steps
        return start / factor if backwards else start * factor
    change = common if steps == 1 else steps * common
    base = start if type == ARITHMETIC else 1 / start
    result = base - change if backwards else base + change
    return result if type == ARITHMETIC else 1 / result


@dataclass(frozen=True)
class Progression:
    """A sequence defined by its type and first term.

    `common` is the ratio, the difference, or for a harmonic sequence the difference of the
    reciprocals.
    """

    type: str
    first: Term
    common: Term

    def advance_first(self, steps: Operand) -> Term:
        return advance_term(self.type, self.first, self.common, steps)

    def get_term(self, n: Term | int) -> Term:
        return self.advance_first(n - 1)

    def get_general_term(self, n: Term) -> Term:
        """Return the formula for term `n`, as a single fraction if the sequence is harmonic."""
        term = self.get_term(n)
        return SimplifiedTerm(term, Expr.normal) if self.type == HARMONIC else term

    def get_sum(self, n: Term | int) -> Term | Undefined:
        """Return the sum of the first `n` terms, or `UNDEFINED` if it cannot be computed."""
        a, common = self.first, self.common
        if self.type == ARITHMETIC:
            return n * (2 * a + (n - 1) * common) / 2
        if self.type == GEOMETRIC and is_constant(common.value):
            if are_equal(common.value, Integer(1)):
                return n * a
            if self.converges:
                return a * (1 - common**n) / (1 - common)
            return a * (common**n - 1) / (common - 1)
        count = as_term(n).value
        if not (is_constant(count) and count.is_Integer and 0 < count <= MAX_SUMMED_TERMS):
            return UNDEFINED
        terms = [self.advance_first(steps).value for steps in range(count)]
        defined = [term for term in terms if term is not UNDEFINED]
        return total(defined) if defined == terms else UNDEFINED

    @property
    def converges(self) -> bool:
        """Whether the series converges. A symbolic ratio is assumed to converge."""
        common = self.common.value
        if self.type != GEOMETRIC or common is UNDEFINED:
            return self.type == ARITHMETIC and self.first.value == common == 0
        return not is_constant(common) or get_sign(1 - common**2) > 0

    def get_infinite_sum(self) -> Term | Undefined:
        if not self.converges:
            return UNDEFINED
        return self.first / (1 - self.common) if self.type == GEOMETRIC else self.first

    def compute_position(self, last: Term) -> Term:
        """Return the position that `last` would have. Confirm the result with `has_term_at`."""
        if self.type == GEOMETRIC:
            steps = ln(_build_absolute_value(last / self.first)) / ln(
                _build_absolute_value(self.common)
            )
        elif self.type == HARMONIC:
            steps = (1 / last - 1 / self.first) / self.common
        else:
            steps = (last - self.first) / self.common
        return SimplifiedTerm(steps + 1, _simplify_to_integer)

    def has_term_at(self, position: Number, value: Number) -> bool:
        if position is UNDEFINED or not position.is_Integer or position < 1:
            return False
        return are_equal(self.get_term(int(position)).value, value)


def _build_absolute_value(term: Term) -> Term:
    return Op("abs", term) if is_constant(term.value) and get_sign(term.value) < 0 else term


def _simplify_to_integer(value: Expr) -> Expr:
    """Return `value` as an integer if it is one. SymPy does not simplify ln 16 / ln 2 to 4."""
    nearest = round_half_up(value, 0)
    return nearest if are_equal(nearest, value) else value
