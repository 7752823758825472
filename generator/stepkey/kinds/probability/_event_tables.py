"""Display of two events: their symbols, their two-way table and the equations in its cells."""

from collections.abc import Iterator, Sequence

from sympy import Symbol, linsolve

from stepkey.expressions.terms import Letter, Name, as_given
from stepkey.kinds.probability._events import EventGivens
from stepkey.kinds.probability._two_way import ALL_CELLS, PROBABILITIES
from stepkey.problem import UNDEFINED, Block, Chain, Table, Text, chain, implicit_product, total
from stepkey.problem.blocks import Inline

SKETCHES = {"a": "A", "not_a": "A^c", "b": "B", "not_b": "B^c"}
SYMBOLS = {event: Name(sketch, UNDEFINED) for event, sketch in SKETCHES.items()}


def build_two_way_table(cells: Sequence[Inline]) -> Table:
    """Return the labelled 2 × 2 table of `cells`, which are in row-major order."""
    rows = [[SYMBOLS["a"], *cells[:2]], [SYMBOLS["not_a"], *cells[2:]]]
    return Table(["", SYMBOLS["b"], SYMBOLS["not_b"]], rows)


def generate_equation_blocks(givens: EventGivens) -> Iterator[Block]:
    """Yield each given as an equation in the four cells, then the intermediate solution."""
    x, y, z, w = letters = [Letter(letter, Symbol(letter)) for letter in "xyzw"]
    rows: list[tuple[Inline, Chain]] = [(Text("total"), chain(total(letters), "=", 1))]
    if givens.exclusive:
        rows.append((Text("pose.exclusive"), chain(x, "=", 0)))
    if givens.independent:
        equation = chain(implicit_product(x, w), "=", implicit_product(y, z))
        rows.append((Text("pose.independent"), equation))
    for name, value in givens.stated_probabilities.items():
        _, _, numerator_cells, denominator_cells = PROBABILITIES[name]
        numerator, denominator = (
            total(letters[index] for index in sorted(cells))
            for cells in (numerator_cells, denominator_cells)
        )
        right_side = (
            as_given(value) if denominator_cells == ALL_CELLS else as_given(value) * denominator
        )
        rows.append((Name(name, value), chain(numerator, "=", right_side)))
    yield build_two_way_table(letters)
    yield Table([Text("step.table.given"), Text("step.table.equation")], rows)
    if len(givens.tables.vertices) == 2 and givens.tables.is_discrete:
        yield Text("step.table.two_tables")
        yield from map(build_two_way_table, givens.tables.vertices)
    elif len(givens.tables.vertices) == 1 and not givens.independent:
        residuals = [(equation.terms[0] - equation.terms[1]).value for _, equation in rows[:-1]]
        (cells,) = linsolve(residuals, [letter.value for letter in reversed(letters)])
        if len(cells.free_symbols) == 1:
            yield from (Text("step.table.one_unknown"), build_two_way_table(cells[::-1]))


def generate_bounds_blocks(givens: EventGivens, names: Sequence[str]) -> Iterator[Block]:
    """Yield a table of the minimum and maximum of each probability in `names`."""
    ranges = {name: givens.tables.get_vertex_values(name) for name in names}
    rows = [[Name(name, UNDEFINED), values[0], values[-1]] for name, values in ranges.items()]
    yield Table([Text(f"step.open.{key}") for key in ("probability", "least", "most")], rows)
