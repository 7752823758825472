"""The givens shared by the stemming and lemmatization kinds."""

from typing import Annotated

import regex

from stepkey.kinds._words import tokenize_text
from stepkey.problem import Givens, InputError
from stepkey.problem.givens import ParsedBy, parse_label, parse_list

MAX_WORD_COUNT = 500
MAX_WORD_LENGTH = 60


def _parse_words(raw: object) -> list[str]:
    """Return the lowercase words of a list or a text, without punctuation."""
    return tokenize_text(
        " ".join(map(parse_label, [raw] if isinstance(raw, str) else parse_list(raw))).lower()
    )


class EnglishWords(Givens):
    """A non-empty list of words in the Latin script."""

    words: Annotated[list[str], ParsedBy(_parse_words)]

    def check(self) -> None:
        self.need("words")
        if len(self.words) > MAX_WORD_COUNT:
            raise InputError("too_many", count=len(self.words), most=MAX_WORD_COUNT).with_location(
                "words"
            )
        for word in self.words:
            if len(word) > MAX_WORD_LENGTH or regex.search(r"[^\P{L}\p{Latin}]", word):
                raise InputError(
                    "not_english",
                    length=len(word),
                    most=MAX_WORD_LENGTH,
                    word=word[:MAX_WORD_LENGTH],
                ).with_location("words")
