"""Selection of parts whose names contain a sampled class label or hypothesis name."""

from collections.abc import Callable
from typing import Protocol


class NamedGivens(Protocol):
    """Givens that list the names of their classes or hypotheses."""

    @property
    def names(self) -> list[str]: ...


def make_part_selector(parts: str) -> Callable[[NamedGivens], list[str]]:
    """Return a function that lists the space-separated `parts` for some givens.

    In a part, `{0}` is replaced by the first name and `{last}` by the last.
    """
    return lambda givens: [
        part.format(*givens.names, last=givens.names[-1]) for part in parts.split()
    ]
