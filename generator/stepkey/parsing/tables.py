"""Locates and reads a table in a CSV file or a workbook."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path

lazy from xlsxwriter.utility import xl_rowcol_to_cell

from stepkey import wording
from stepkey.errors import ErrorLocation, InputError, add_error_location
from stepkey.parsing.files import decode_text, read_bytes
from stepkey.parsing.grids import Grid, split_delimited_text
lazy from stepkey.parsing.spreadsheets import read_workbook

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
MAX_ROWS = 20_000
MAX_HEADER_ROW = 50
MAX_PREVIEW_LENGTH = 60
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# The dates to which a spreadsheet converts a fraction such as 3/4, as exported text.
_DATE = re.compile(
    rf"(19|20)\d\d([-/.]) ?\d\d?\2 ?\d\d?\.?( 00:00(:00)?)?|\d\d?([/.-])\d\d?\5(19|20)\d\d"
    rf"|\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}[- ]\d\d?|\d\d?월 ?\d\d?일",
    re.IGNORECASE,
)

# Returns a column name for each heading of a row, or None for an unrecognised heading.
type HeaderMapper = Callable[[list[str]], Sequence[str | None]]


@dataclass(frozen=True)
class Row:
    """One data row. `number` starts at 1, and `columns` has the index of each column name."""

    sheet: str  # Empty unless the table spans several sheets.
    number: int
    cells: dict[str, str]  # The non-empty cells, by column name.
    columns: dict[str, int]
    overflows: bool  # It has more cells than there are headings, so they may have shifted.
    is_hidden: bool = False
    preview: str = ""  # The start of the row's text, for notices.

    def get_cell(self, column: str) -> str:
        return self.cells.get(column, "")

    def get_answer(self, column: str) -> str | InputError:
        """Return the cell's text, or an InputError if a spreadsheet converted it to a date."""
        text = self.get_cell(column)
        return InputError("date", text=text) if _DATE.fullmatch(text) else text

    def get_location(self, column: str = "") -> list[str | ErrorLocation]:
        """Return the location of the cell in `column`, or of the row if there is no such column."""
        if column not in self.columns:
            return [self.sheet, ErrorLocation("row", self.number)]
        return [
            self.sheet,
            ErrorLocation("cell", xl_rowcol_to_cell(self.number - 1, self.columns[column])),
        ]


@dataclass(frozen=True)
class Table:
    """The rows and columns read from a file, with the content that was skipped."""

    columns: dict[str, int] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)  # Headings that were not recognised.
    rows: list[Row] = field(default_factory=list)
    unmapped_rows: list[Row] = field(default_factory=list)  # Text in unrecognised columns only.
    notices: list[InputError] = field(default_factory=list)  # One for each sheet not read.
    encoding: str = ""  # Empty for a workbook.

    @property
    def is_text_file(self) -> bool:
        return bool(self.encoding)


@dataclass(frozen=True)
class _Candidate:
    """A grid with its most likely header row, which has `anchor_count` anchor columns."""

    grid: Grid
    header_index: int
    anchor_count: int

    @property
    def rank(self) -> tuple[int, int]:
        return self.anchor_count, sum(map(bool, self.grid.rows[self.header_index]))


def normalize_heading(heading: str) -> str:
    """Return `heading` case-folded, with one space for each run of spaces and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading).casefold()))


def match_heading(heading: str, *names: str) -> str | None:
    """Return which of `names` matches `heading` in any language, case or spacing, or None."""
    return _index_headings(names).get(normalize_heading(heading).replace(" ", ""))


@cache
def _index_headings(names: tuple[str, ...]) -> dict[str, str]:
    return {
        normalize_heading(heading).replace(" ", ""): name
        for name in names
        for lang in wording.LANGUAGES
        for heading in wording.load_wording(lang, "_messages")[f"heading.{name}"].split(",")
    }


def read_table(
    path: Path, map_heading: Callable[[str], str | None], is_anchor: Callable[[str], bool]
) -> Table:
    """Return the table in `path`, where `map_heading` maps one heading to a column name."""
    return read_mapped_table(
        path, lambda header: [map_heading(cell) if cell else None for cell in header], is_anchor
    )


def read_mapped_table(
    path: Path, map_header: HeaderMapper, is_anchor: Callable[[str], bool]
) -> Table:
    """Return the table in `path`, which is empty if no header is found.

    The header is the row with the most column names that satisfy `is_anchor`. Sheets with equally
    many are concatenated, as a workbook may have a sheet for each class.
    """
    data = read_bytes(path)
    with add_error_location(str(path)):
        if data.startswith(_WORKBOOK_SIGNATURES):
            workbook = read_workbook(data)
            notices = [
                InputError("hidden_sheet", name=name) for name in workbook.hidden_sheet_names
            ]
            table, grids = Table(notices=notices), workbook.visible_sheets
        else:
            text, encoding = decode_text(data)
            table = Table(encoding=encoding)
            grids = list(split_delimited_text(text, MAX_ROWS + MAX_HEADER_ROW + 1))
        candidates = [_find_header(grid, map_header, is_anchor) for grid in grids if grid.rows]
        candidates = [candidate for candidate in candidates if candidate.anchor_count]
        if not candidates:
            return table
        best = max(candidates, key=lambda candidate: candidate.rank)
        candidates = [best] if table.is_text_file else candidates
        selected = [each for each in candidates if each.anchor_count == best.anchor_count]
        table.notices.extend(
            InputError("skipped_sheet", name=each.grid.sheet_name, selected=best.grid.sheet_name)
            for each in candidates
            if each.anchor_count < best.anchor_count
        )
        for candidate in selected:
            sheet_name = candidate.grid.sheet_name if len(selected) > 1 else ""
            _append_rows(table, candidate, sheet_name, map_header)
    return table


def _find_header(
    grid: Grid, map_header: HeaderMapper, is_anchor: Callable[[str], bool]
) -> _Candidate:
    anchor_counts = [
        sum(map(is_anchor, {name for name in map_header(row) if name}))
        for row in grid.rows[:MAX_HEADER_ROW]
    ]
    return _Candidate(grid, anchor_counts.index(max(anchor_counts)), max(anchor_counts))


def _append_rows(
    table: Table, candidate: _Candidate, sheet_name: str, map_header: HeaderMapper
) -> None:
    grid, header_index = candidate.grid, candidate.header_index
    if grid.error:
        raise grid.error
    header, columns = grid.rows[header_index], dict[str, int]()
    headings = {heading for heading in header if heading}
    for index, cells in enumerate(grid.rows[header_index:], header_index):
        if not any(cells):
            continue
        if headings.issubset(cells):  # The header, or a repeat of it in any column order.
            with add_error_location(sheet_name, ErrorLocation("row", index + 1)):
                header, columns = cells, _register_columns(table, cells, map_header)
            header_index = index
            continue
        values = {
            name: cells[column]
            for name, column in columns.items()
            if column < len(cells) and cells[column]
        }
        if values and grid.merge_origins:
            for name, column in columns.items():
                origin = grid.merge_origins.get((index, column), -1)
                if origin > header_index and grid.rows[origin][column]:
                    values.setdefault(name, grid.rows[origin][column])
        overflows, is_hidden = _has_overflow(cells, header), index in grid.hidden_rows
        row = Row(sheet_name, index + 1, values, columns, overflows, is_hidden, _get_preview(cells))
        (table.rows if values else table.unmapped_rows).append(row)
        if (row_count := len(table.rows) + len(table.unmapped_rows)) > MAX_ROWS:
            raise InputError("too_many_rows", count=row_count, most=MAX_ROWS)
    if table.is_text_file and len(grid.rows) > MAX_ROWS + MAX_HEADER_ROW:  # It was truncated.
        raise InputError("too_many_rows", count=len(grid.rows), most=MAX_ROWS)


def _register_columns(table: Table, header: list[str], map_header: HeaderMapper) -> dict[str, int]:
    """Return the index of each column name in `header`, and add its headings to `table`."""
    columns: dict[str, int] = {}
    for index, (heading, name) in enumerate(zip(header, map_header(header), strict=True)):
        if name in columns:
            raise InputError("column_twice", one=header[columns[name]], other=heading)
        if name:
            columns[name] = index
            table.columns.setdefault(name, index)
        elif heading and heading not in table.ignored:
            table.ignored.append(heading)
    return columns


def _get_preview(cells: list[str]) -> str:
    text = " ".join(", ".join(cell for cell in cells if cell).split())
    return text if len(text) <= MAX_PREVIEW_LENGTH else text[:MAX_PREVIEW_LENGTH] + "…"


def _has_overflow(cells: list[str], header: list[str]) -> bool:
    """Return whether `cells` extend past `header`. Empty ones count if 0,75 may have been split."""
    extra_cells = cells[len(header) :]
    splits = (left == "0" and right.isdigit() for left, right in pairwise(cells))
    return bool(extra_cells) and (any(extra_cells) or any(splits))
