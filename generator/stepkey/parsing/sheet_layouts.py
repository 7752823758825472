"""Reads what calamine omits from xlsx and ods files: number formats and hidden rows.

It also measures each sheet first, because calamine allocates its whole bounding rectangle.
"""

import posixpath
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from stepkey.errors import InputError
from stepkey.parsing.number_formats import (
    GENERAL,
    NumberFormat,
    infer_number_format,
    parse_format_code,
)

MAX_SHEET_CELLS = 5_000_000
XLSX_WORKBOOK = "xl/workbook.xml"
_XLSX_STYLES, _ODS_CONTENT = "xl/styles.xml", "content.xml"
# The built-in xlsx formats that have decimal places or a percent sign, by id.
_BUILTIN_FORMAT_CODES = {"9": "0%", "10": "0.00%"} | dict.fromkeys(
    ("2", "4", "7", "8", "39", "40", "43", "44"), "0.00"
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"

type CellIndex = tuple[int, int]  # Row and column, from 0.


@dataclass
class SheetLayout:
    """The number formats, hidden rows, merged ranges and size of one sheet."""

    name: str
    number_formats: dict[CellIndex, NumberFormat] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    merged_ranges: list[tuple[CellIndex, CellIndex]] = field(default_factory=list)
    row_count: int = 0
    column_count: int = 0

    def include_cell(self, row: int, column: int) -> None:
        """Extend the bounding rectangle. Raise `InputError` if it exceeds `MAX_SHEET_CELLS`."""
        self.row_count = max(self.row_count, row + 1)
        self.column_count = max(self.column_count, column + 1)
        if self.row_count * self.column_count > MAX_SHEET_CELLS:
            cell = xl_rowcol_to_cell(row, column)
            raise InputError("too_many_cells", cell=cell, limit=MAX_SHEET_CELLS).with_location(
                self.name
            )


def read_sheet_layout(package: ZipFile, sheet_name: str) -> SheetLayout:
    """Return the layout of `sheet_name`, which is empty unless `package` is xlsx or ods."""
    layout = SheetLayout(sheet_name)
    if XLSX_WORKBOOK in package.namelist():
        _scan_xlsx_sheet(package, layout)
    elif _ODS_CONTENT in package.namelist():
        _scan_ods_sheet(package, layout)
    return layout


def _find_xlsx_sheet_path(package: ZipFile, sheet_name: str) -> str:
    sheets = fromstring(package.read(XLSX_WORKBOOK)).iterfind("{*}sheets/{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == sheet_name)
    relationship_id = next(value for key, value in sheet.items() if key.endswith("}id"))
    relationships = fromstring(package.read("xl/_rels/workbook.xml.rels"))
    target = next(
        each.attrib["Target"] for each in relationships if each.get("Id") == relationship_id
    )
    return posixpath.normpath(posixpath.join("/xl", target.removeprefix("xl/"))).lstrip("/")


def _read_xlsx_formats(package: ZipFile) -> dict[str, NumberFormat]:
    """Return the number format of each cell style, by style index."""
    if _XLSX_STYLES not in package.namelist():
        return {}
    styles = fromstring(package.read(_XLSX_STYLES))
    codes = _BUILTIN_FORMAT_CODES | {
        element.get("numFmtId", ""): element.get("formatCode", "")
        for element in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(index): parse_format_code(codes.get(style.get("numFmtId", ""), ""))
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def _scan_xlsx_sheet(package: ZipFile, layout: SheetLayout) -> None:
    formats, row = _read_xlsx_formats(package), -1
    with package.open(_find_xlsx_sheet_path(package, layout.name)) as file:
        for _, element in iterparse(file):
            if element.tag.rpartition("}")[2] != "row":
                continue
            row, column = int(element.get("r", row + 2)) - 1, -1
            if element.get("hidden") in ("1", "true") or float(element.get("ht", 1)) == 0:
                layout.hidden_rows.add(row)
            for cell in element:
                address = cell.get("r")
                row, column = xl_cell_to_rowcol(address.upper()) if address else (row, column + 1)
                if len(cell):
                    layout.include_cell(row, column)
                    if (number_format := formats.get(cell.get("s", "0"), GENERAL)) != GENERAL:
                        layout.number_formats[row, column] = number_format
            element.clear()


def _scan_ods_sheet(package: ZipFile, layout: SheetLayout) -> None:
    sheet_name, row = "", 0
    with package.open(_ODS_CONTENT) as file:
        for event, element in iterparse(file, ("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                sheet_name = element.get(f"{_TABLE}name", "")
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                if sheet_name == layout.name:
                    rows = range(row, row + int(element.get(f"{_TABLE}number-rows-repeated", 1)))
                    _scan_ods_row(element, rows, layout)
                    row = rows.stop
                element.clear()


def _scan_ods_row(element: Element, rows: range, layout: SheetLayout) -> None:
    """Add `element`, which stands for the identical `rows`, to `layout`."""
    columns, has_value = range(0), False
    for cell in element:
        repeat_count = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        columns = range(columns.stop, columns.stop + repeat_count)
        if not cell.get(f"{_OFFICE}value-type"):
            continue
        has_value = True
        layout.include_cell(rows[-1], columns[-1])
        if (row_span := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
            start = rows.start, columns.start
            layout.merged_ranges.append((start, (rows.start + row_span - 1, columns.start)))
        if value := cell.get(f"{_OFFICE}value"):
            number_format = infer_number_format(cell.findtext("{*}p", ""), float(value))
            layout.number_formats |= {
                (row, column): number_format for row in rows for column in columns
            }
    if has_value and element.get(f"{_TABLE}visibility") in ("collapse", "filter"):
        layout.hidden_rows.update(rows)
