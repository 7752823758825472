"""The interface through which long-running jobs report progress."""

from collections.abc import Iterable, Sequence
from typing import Protocol


class ProgressReporter(Protocol):
    """Returns an iterable over `items` that reports the progress of `stage` as it is consumed."""

    def __call__[T](self, items: Sequence[T], stage: str, /) -> Iterable[T]: ...


def ignore_progress[T](items: Sequence[T], stage: str) -> Iterable[T]:
    """Return `items` without reporting progress."""
    return items
