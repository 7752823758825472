"""The matrix type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import override

from stepkey.answers.base import AnswerContext, combine_claims
from stepkey.answers.claims import Reading
from stepkey.answers.lists import parse_list
from stepkey.answers.sequence import SequenceType
from stepkey.errors import InputError

_LATEX_ENVIRONMENT = re.compile(r"\$|\\(?:begin|end)\{[pbv]?matrix\}")
_INNERMOST_BRACKETS = re.compile(r"\[([^][]*)\]")
_ROW_SEPARATOR = re.compile(r"\\\\|[;\n]|\)\s*,\s*\(")


@dataclass(frozen=True)
class MatrixType(SequenceType):
    """Rows of equal length, typed as `[[1, 2], [3, 4]]`, `1 2; 3 4` or a LaTeX `pmatrix`."""

    @override
    def parse_answer(self, text: str, context: AnswerContext) -> list[Reading]:
        text = re.sub(r"^\s*[^\W\d]\w*\s*=", "", _LATEX_ENVIRONMENT.sub("", text))
        text = re.sub(r"^\(\s*\((.*)\)\s*\)$", r"\1", text.strip(), flags=re.DOTALL)
        blocks = _INNERMOST_BRACKETS.findall(text) or [text]
        rows = [row for block in blocks for row in _ROW_SEPARATOR.split(block) if row.strip()]
        return self.parse_items([row.replace("&", ", ") for row in rows], context)

    @override
    def parse_items(self, texts: Sequence[str], context: AnswerContext) -> list[Reading]:
        """Parse each of `texts` as a row."""
        if not texts:
            raise InputError("unfinished")
        expected = context.expected
        first_row = expected[0] if isinstance(expected, tuple) and expected else ()
        column_count = len(first_row) if isinstance(first_row, tuple) else 1
        rows = [
            parse_list(
                text,
                lambda cells: self.item_type.parse_items(cells, context),
                column_count,
                self.describe_input().is_textual,
            )
            for text in texts
        ]
        claims = combine_claims([[reading.claim for reading in row] for row in rows])
        return list(map(Reading, claims))
