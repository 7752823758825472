"""The sequence type."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import override

from stepkey.answers.base import DistractorContext, InputDescription
from stepkey.answers.collection import CollectionType
from stepkey.expressions.values import Value


@dataclass(frozen=True)
class SequenceType(CollectionType):
    """Items in order. As a choice, one item is asked: whole lists as options reveal the answer."""

    @override
    def describe_input(self) -> InputDescription:
        return super().describe_input()._replace(is_multiline=True)

    @override
    def generate_distractors(self, answer: Value, context: DistractorContext) -> Iterable[Value]:
        """Return the items of `answer`. Each is a distractor when another one is asked."""
        return [item for _, item in iterate_items(answer)]


def iterate_items(
    value: Value, path: tuple[int, ...] = (), from_end: bool = False
) -> Iterator[tuple[tuple[int, ...], Value]]:
    """Yield each item of nested lists with its path of positions, which count from 1.

    With `from_end`, positions in the outermost list are negative, and the last one is -1.
    """
    if type(value) is tuple:
        for position, item in enumerate(value, -len(value) if from_end else 1):
            yield from iterate_items(item, (*path, position))
    elif path:
        yield path, value
