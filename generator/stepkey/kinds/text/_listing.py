"""Formats token lists and tables, truncating long ones."""

from collections.abc import Iterator, Sequence

from stepkey.problem import Block, Table, Text
from stepkey.problem.blocks import Inline

MAX_DISPLAYED_TOKENS = 120  # Also limits the types that a solution lists.
MAX_TABLE_ROWS = 40


def format_tokens(tokens: Sequence[str]) -> Inline:
    """Return up to `MAX_DISPLAYED_TOKENS` of `tokens`, separated by vertical bars."""
    if len(tokens) > MAX_DISPLAYED_TOKENS:
        tokens = [*tokens[:MAX_DISPLAYED_TOKENS], "…"]
    return " | ".join(tokens) or Text("nothing")


def build_truncated_table(headings: str, rows: Sequence[Sequence[Inline]]) -> Iterator[Block]:
    """Yield a table of up to `MAX_TABLE_ROWS` rows, and the count of omitted rows.

    `headings` is a space-separated list of wording ids.
    """
    if rows:
        yield Table([*map(Text, headings.split())], rows[:MAX_TABLE_ROWS])
    if len(rows) > MAX_TABLE_ROWS:
        yield Text("more_rows", n=len(rows) - MAX_TABLE_ROWS)
