"""A rectangle of cell texts, and how delimited text is split into one."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from io import StringIO
from itertools import islice

from stepkey.errors import ErrorLocation, InputError

DELIMITERS = ",;\t|"
_INVISIBLE_CHARACTERS = str.maketrans("\xa0", " ", "\0\u200b\u200e\u200f\u2060\ufeff")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # Exports write ="007" to keep leading zeros.


@dataclass(frozen=True)
class Grid:
    """One sheet of a workbook, or a text file split at one delimiter. Indexes start at 0."""

    rows: list[list[str]]
    sheet_name: str = ""  # Empty for a text file.
    hidden_rows: Set[int] = frozenset()
    # For each cell that a vertical merge covers, the row index of the cell that holds its value.
    merge_origins: Mapping[tuple[int, int], int] = field(default_factory=dict)
    error: InputError | None = None  # To raise if this grid is the one selected.


def normalize_cell(text: str) -> str:
    """Return `text` in NFC, without invisible characters or surrounding whitespace."""
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFC", text).translate(_INVISIBLE_CHARACTERS)
    text = text.strip()
    formula = _TEXT_FORMULA.fullmatch(text)
    return formula[1] if formula else text


def split_delimited_text(text: str, max_rows: int) -> Iterator[Grid]:
    """Yield the first `max_rows` rows of `text`, split at each of `DELIMITERS` in turn."""
    text = re.sub(r"(?m)^```.*$", "", text)
    for delimiter in DELIMITERS:
        reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = list(islice(reader, max_rows))
        except csv.Error as error:
            location = ErrorLocation("line", reader.line_num)
            raise InputError("cannot_read", reason=error).with_location(location) from None
        cells = [list(map(normalize_cell, row)) for row in rows]
        yield Grid(cells, error=_find_unclosed_quote(text, delimiter, rows))


def _find_unclosed_quote(text: str, delimiter: str, rows: list[list[str]]) -> InputError | None:
    """Return an error if a stray quotation mark has joined several lines into one of `rows`."""
    lines, end = StringIO(text).readlines(), 0
    for index, row in enumerate(rows):
        start, end = end, end + 1 + sum(cell.count("\n") for cell in row)
        if end - start > 1:
            try:
                list(
                    csv.reader(
                        lines[start:end], delimiter=delimiter, skipinitialspace=True, strict=True
                    )
                )
            except csv.Error:
                return InputError("unclosed_quote").with_location(ErrorLocation("row", index + 1))
    return None
