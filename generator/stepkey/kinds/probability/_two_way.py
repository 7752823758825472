"""Probabilities of two events, as ratios of the four cells of their two-way table.

Each given is a linear equation in the cells, so the feasible tables are the convex combinations of
a few vertex tables. A probability is determined if and only if it is equal at every vertex.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from math import gcd
from typing import NamedTuple

from sympy import Expr, Rational, radsimp

from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import as_given
from stepkey.expressions.values import Number, Value, wrap_ties
from stepkey.problem import UNDEFINED, InputError, root

type Cells = tuple[int | Expr, ...]  # Unnormalized weights, in row-major order.

ALL_CELLS = frozenset(range(4))
EVENTS = {"a": {0, 1}, "not_a": {2, 3}, "b": {0, 2}, "not_b": {1, 3}}
PAIRS = list(product(("a", "not_a"), ("b", "not_b")))  # In the order of the cells.
CELLS = [f"p_{x}_and_{y}" for x, y in PAIRS]
DEFAULT_PROBABILITIES = ("p_a", "p_b", "p_a_and_b", "p_a_or_b", "p_a_given_b", "p_b_given_a")


class Probability(NamedTuple):
    """The ratio of the sum of `numerator_cells` to the sum of `denominator_cells`."""

    operator: str
    events: tuple[str, ...]
    numerator_cells: set[int]
    denominator_cells: set[int] | frozenset[int] = ALL_CELLS

    def sum_cells(self, cells: Cells) -> tuple[int | Expr, int | Expr]:
        """Return the numerator and the denominator in the table `cells`."""
        numerator = sum(cells[index] for index in self.numerator_cells)
        denominator = sum(cells[index] for index in self.denominator_cells)
        return numerator, denominator

    def evaluate_on(self, cells: Cells) -> Number:
        """Return the probability in the table `cells`, or UNDEFINED if its denominator is 0."""
        numerator, denominator = self.sum_cells(cells)
        if denominator == 0:
            return UNDEFINED
        if isinstance(denominator, int):
            return Rational(numerator, denominator)
        return radsimp(numerator / denominator).expand()


PROBABILITIES = {
    **{f"p_{x}": Probability("single", (x,), cells) for x, cells in EVENTS.items()},
    **{f"p_{x}_and_{y}": Probability("and", (x, y), EVENTS[x] & EVENTS[y]) for x, y in PAIRS},
    **{f"p_{x}_or_{y}": Probability("or", (x, y), EVENTS[x] | EVENTS[y]) for x, y in PAIRS},
    **{
        f"p_{x}_given_{y}": Probability("given", (x, y), EVENTS[x] & EVENTS[y], EVENTS[y])
        for pair in PAIRS
        for x, y in (pair, pair[::-1])
    },
}
PROBABILITIES |= {"precision": PROBABILITIES["p_a_given_b"], "recall": PROBABILITIES["p_b_given_a"]}


class FeasibleTables(NamedTuple):
    """The tables that satisfy the givens: the convex hull of `vertices`.

    If `is_discrete`, only the vertices themselves are feasible.
    """

    vertices: Sequence[Cells]
    is_discrete: bool = False

    def get_vertex_values(self, name: str) -> list[Expr]:
        """Return the distinct defined values of probability `name` at the vertices, ascending."""
        values = {PROBABILITIES[name].evaluate_on(cells) for cells in self.vertices}
        return sorted(value for value in values if value is not UNDEFINED)

    def get_value(self, name: str) -> Value | None:
        """Return the value of probability `name`, or None if the givens do not determine it."""
        if self.is_discrete:
            vertex_values: list[Value] = [
                PROBABILITIES[name].evaluate_on(cells) for cells in self.vertices
            ]
            return wrap_ties(list(dict.fromkeys(vertex_values)))
        values: list[Value] = [*self.get_vertex_values(name)] or [UNDEFINED]
        return values[0] if len(values) == 1 else None

    def filter_by_value(self, name: str, value: Expr) -> FeasibleTables:
        """Return the tables in which probability `name` equals `value` or is undefined."""
        residuals = []
        for cells in self.vertices:
            numerator, denominator = PROBABILITIES[name].sum_cells(cells)
            residuals.append((numerator * value.q - denominator * value.p, cells))
        candidates = [cells for residual, cells in residuals if residual == 0]
        for (positive, positive_cells), (negative, negative_cells) in product(residuals, residuals):
            if positive > 0 > negative:
                combination = [
                    positive * negative_cell - negative * positive_cell
                    for negative_cell, positive_cell in zip(
                        negative_cells, positive_cells, strict=True
                    )
                ]
                candidates.append(tuple(cell // gcd(*combination) for cell in combination))
        # A vertex has a minimal support (set of nonzero cells).
        by_support = {
            frozenset(index for index in ALL_CELLS if cells[index]): cells for cells in candidates
        }
        return FeasibleTables(
            [
                cells
                for support, cells in by_support.items()
                if not any(subset < support for subset in by_support)
            ]
        )


def find_feasible_tables(
    stated: Mapping[str, Expr], independent: bool, exclusive: bool
) -> FeasibleTables:
    """Return the tables that satisfy the `stated` probabilities and both flags.

    Raises InputError, located at the first conflicting given, if there are none.
    """
    nonempty_cells = range(1, 4) if exclusive else range(4)
    tables = FeasibleTables(
        [tuple(int(index == cell) for index in range(4)) for cell in nonempty_cells]
    )
    applied_names = ["exclusive"] if exclusive else []
    for name, value in stated.items():
        allowed_values = tables.get_vertex_values(name)
        tables = tables.filter_by_value(name, value)
        if allowed_values and not allowed_values[0] <= value <= allowed_values[-1]:
            formatted_value, minimum, maximum = (
                format_plain(as_given(v)) for v in (value, allowed_values[0], allowed_values[-1])
            )
            code = "fixed" if minimum == maximum else "out_of_bounds"
            error = InputError(
                code,
                value=formatted_value,
                others=", ".join(applied_names),
                least=minimum,
                most=maximum,
            )
            raise error.with_location(name)
        applied_names.append(name)
    for name, value in stated.items():
        if not tables.get_vertex_values(name):
            error = InputError("null_condition", value=format_plain(as_given(value)))
            raise error.with_location(name)
    if independent:
        tables = _apply_independence(tables, stated)
        if not tables.vertices or not all(map(tables.get_vertex_values, stated)):
            raise InputError(
                "not_independent",
                values=", ".join(
                    f"{name} = {format_plain(as_given(value))}" for name, value in stated.items()
                ),
            ).with_location("independent")
    return tables


def _apply_independence(tables: FeasibleTables, stated: Mapping[str, Expr]) -> FeasibleTables:
    """Return the subset of `tables` in which A and B are independent.

    Independence is one more linear equation once P(A) or P(B) is known.
    """
    for name, value in stated.items():
        if PROBABILITIES[name].operator == "given":
            tables = tables.filter_by_value(f"p_{PROBABILITIES[name].events[0]}", value)
    for x, y in ("ab", "ba"):
        if len(values := tables.get_vertex_values(f"p_{x}")) == 1:
            return tables.filter_by_value(f"p_{x}_given_{y}", values[0])
    cells = [tables.get_value(name) for name in CELLS]
    known = [cell for cell in cells if isinstance(cell, Expr)]
    if len(known) < 2:
        return tables
    # One diagonal is known. The other has the same product, and the four cells sum to 1.
    midpoint = (1 - known[0] - known[1]) / 2
    offset = root(midpoint**2 - known[0] * known[1]).value
    if offset is UNDEFINED:
        return FeasibleTables([])
    orders = [[midpoint + offset, midpoint - offset], [midpoint - offset, midpoint + offset]]
    if not offset:
        del orders[1]
    return FeasibleTables(
        [tuple(order.pop() if cell is None else cell for cell in cells) for order in orders],
        is_discrete=True,
    )
