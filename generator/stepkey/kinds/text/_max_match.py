"""Maximum matching: segments unspaced text by the longest dictionary word."""

from collections.abc import Iterable
from typing import NamedTuple


class Segment(NamedTuple):
    """A token and the candidates from which it was selected."""

    token: str
    matches: list[str]  # The dictionary's words that match at this index, longest first.


def segment_text(
    text: str, dictionary: Iterable[str], backward: bool = False, shortest: bool = False
) -> list[Segment]:
    """Return the segments in matching order. An unmatched character is its own token."""
    stride = -1 if backward else 1  # Backward matching is forward matching on reversed strings.
    words = {word.lower()[::stride] for word in dictionary}
    lengths = sorted({len(word) for word in words}, reverse=True)
    segments = []
    for chunk in text[::stride].split():
        index = 0
        while index < len(chunk):
            prefixes = dict.fromkeys(chunk[index : index + length] for length in lengths)
            matches = [piece[::stride] for piece in prefixes if piece.lower() in words]
            segments.append(
                Segment(matches[-1 if shortest else 0] if matches else chunk[index], matches)
            )
            index += len(segments[-1].token)
    return segments
