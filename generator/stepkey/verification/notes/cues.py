"""Detects context cues, such as prose that marks a statement as false or as not decimal."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from stepkey.verification.notes.preprocessing import Line
from stepkey.verification.notes.tokens import Token
from stepkey.verification.notes.vocabulary import contains_phrase, get_words, remove_phrases

MAX_CACHED_LOOKUPS = 65_536
CONTEXT_LINES = 6  # Lines that are searched for the prose before and after a display.
_SENTENCE = re.compile(r".+?(?:(?<!\.)[.!?] +|$)")
_EVENT = re.compile(r"[a-zA-Z]\([^()]*\)")  # P(windy = false) says nothing of the statement.
_PHRASE_BEFORE_PUNCTUATION = re.compile(r"(?<![\w=])(\w++(?: \w++)?)(?=[ }]*+(?:[:.!)|]|$))")

SentenceLocation = tuple[int, int]  # The 0-based line index and sentence index.


def _is_prose(line: Line) -> bool:
    return any(len(word) > 1 and word.rstrip(".,:").isalpha() for word in line.text.split())


def _iter_introduction_lines(lines: Sequence[Line]) -> Iterator[tuple[int, ...]]:
    """Yield, per line, the indexes of its heading and of the lead-in to its list or display."""
    heading: tuple[int, ...] = ()
    lead: tuple[int, ...] = ()
    for line_index, line in enumerate(lines):
        if line.marker == "#":
            heading, lead = (line_index,), ()
        is_item = bool(line.marker) or line.is_table_row or line.is_code
        is_prose = _is_prose(line)
        yield heading + (lead if is_item or not is_prose else ())
        is_header = line.is_table_row and not (line_index and lines[line_index - 1].is_table_row)
        if is_prose and (not is_item or is_header or line.text.endswith((":", "?"))):
            lead = () if line.text.endswith(".") and "=" in line.text else (line_index,)


class Cues:
    """Looks up cues near a token, caching the result for each sentence and cue key."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._introduction_lines = list(_iter_introduction_lines(lines))
        memoize = lru_cache(maxsize=MAX_CACHED_LOOKUPS)
        self._get_sentence_starts = memoize(
            lambda line_index: [0, *(m.end() for m in _SENTENCE.finditer(lines[line_index].text))]
        )
        self._is_prose = memoize(lambda line_index: _is_prose(lines[line_index]))
        self._has_cue = memoize(self._search_sentence)

    def _search_sentence(self, key: str, location: SentenceLocation) -> bool:
        line_index, sentence = location
        bounds = self._get_sentence_starts(line_index)[max(sentence, 0) : sentence + 2]
        if len(bounds) < 2:
            return False
        text = remove_phrases(
            "cue.harmless", _EVENT.sub(" ", self._lines[line_index].text[bounds[0] : bounds[1]])
        )
        if key == "label":
            phrases = _PHRASE_BEFORE_PUNCTUATION.findall(text)
            return any({phrase, phrase.split()[-1]} & get_words("cue.label") for phrase in phrases)
        return contains_phrase(f"cue.{key}", text)

    def _locate_token(self, token: Token) -> SentenceLocation:
        return token.line - 1, bisect_right(
            self._get_sentence_starts(token.line - 1), token.column
        ) - 1

    def _locate_last_sentences(self, lines: Iterable[int]) -> list[SentenceLocation]:
        return [
            (line_index, len(self._get_sentence_starts(line_index)) - 2) for line_index in lines
        ]

    def is_in_sentence(self, key: str, token: Token) -> bool:
        """Return whether the sentence of `token` contains the cue `key`."""
        return self._has_cue(key, self._locate_token(token))

    def is_in_context(self, key: str, token: Token) -> bool:
        """Return whether `key` is in this or the prior sentence, the heading or the lead-in."""
        line_index, sentence = self._locate_token(token)
        locations = [
            (line_index, sentence),
            (line_index, sentence - 1),
            *self._locate_last_sentences(self._introduction_lines[line_index]),
        ]
        return any(self._has_cue(key, location) for location in locations)

    def is_nearby(self, key: str, token: Token) -> bool:
        """Return whether cue `key` is in the context or the last CONTEXT_LINES line endings."""
        earlier = self._locate_last_sentences(
            range(max(token.line - 1 - CONTEXT_LINES, 0), token.line)
        )
        return self.is_in_context(key, token) or any(
            self._has_cue(key, location) for location in earlier
        )

    def is_marked_false(self, token: Token) -> bool:
        """Return whether the prose presents the statement at `token` as deliberately false."""
        line_index, sentence = self._locate_token(token)
        later = range(line_index + 1, min(line_index + 1 + CONTEXT_LINES, len(self._lines)))
        following = [(line, 0) for line in later if self._is_prose(line)][:1]
        locations = [(line_index, sentence), (line_index, sentence + 1), *following]
        is_refuted = any(self._has_cue("refuted", location) for location in locations)
        return (
            is_refuted or self.is_in_context("false", token) or self.is_in_context("label", token)
        )
