"""Table builders shared by the metrics kinds."""

from collections.abc import Iterable, Sequence

from stepkey.problem import Table, Text
from stepkey.problem.blocks import Inline

MAX_TABLE_ROWS = 60  # Applies to tables in solutions.


def build_numbered_table(heading: str, rows: dict[str, Sequence[Inline]]) -> Table:
    """Return a table with numbered columns. `heading` and the keys of `rows` are wording ids."""
    labelled_rows = [[Text(wording_id), *cells] for wording_id, cells in rows.items()]
    return Table([Text(heading), *range(1, len(labelled_rows[0]))], labelled_rows)


def build_column_headings(names: Iterable[str]) -> list[Text]:
    return [Text(f"column.{name}") for name in names]
