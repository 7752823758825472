"""Formats lists for use in sentences."""

from collections.abc import Sequence

from stepkey.problem import Text
from stepkey.problem.blocks import Inline


def join_with_and(items: Sequence[Inline]) -> Inline:
    """Return `items` joined as in "216 and 294", because "216, 294" resembles one number."""
    return Text("with_and", others=items[:-1], last=items[-1]) if len(items) > 1 else items
