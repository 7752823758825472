"""Reads the sheets of a workbook as grids of text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from stepkey.errors import InputError
from stepkey.parsing.files import MAX_FILE_BYTES
from stepkey.parsing.grids import Grid, normalize_cell
from stepkey.parsing.number_formats import GENERAL, format_number
from stepkey.parsing.sheet_layouts import (
    MAX_SHEET_CELLS,
    XLSX_WORKBOOK,
    SheetLayout,
    read_sheet_layout,
)

MAX_WORKBOOK_CELLS = 2 * MAX_SHEET_CELLS
_UNCALCULATED_FLAG = b'fullCalcOnLoad="1"'
# A program that writes a formula stores no value with it, or else 0.
_UNCALCULATED_FORMULA = re.compile(
    rb'<c((?: [rs]="\w+")+)(?: t="n")?><f>([^<]*)</f>(?:<v ?/>|<v>0?</v>)?</c>'
)


@dataclass(frozen=True)
class Workbook:
    """The content of the visible sheets, and the names of the hidden ones."""

    visible_sheets: list[Grid]
    hidden_sheet_names: list[str]


def read_workbook(data: bytes) -> Workbook:
    """Return the sheets in `data`. Raise `InputError` if it is damaged or too large."""
    try:
        return _read_sheets(data)
    except InputError:
        raise
    except Exception as error:  # A damaged archive raises many exception types.
        raise InputError("cannot_read", reason=error) from None


def _read_sheets(data: bytes) -> Workbook:
    package = ZipFile(BytesIO(data)) if data.startswith(b"PK") else None
    if package:
        if (size := sum(member.file_size for member in package.infolist())) > MAX_FILE_BYTES:
            raise InputError("file_too_large", size=f"{size:,}", most=MAX_FILE_BYTES // 2**20)
        if XLSX_WORKBOOK in package.namelist() and _UNCALCULATED_FLAG in package.read(
            XLSX_WORKBOOK
        ):
            data = _convert_formulas_to_text(package)
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    workbook, cell_count = Workbook([], []), 0
    for sheet in book.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Hidden:
            workbook.hidden_sheet_names.append(sheet.name)
        elif sheet.visible == SheetVisibleEnum.Visible:
            layout = read_sheet_layout(package, sheet.name) if package else SheetLayout(sheet.name)
            is_ods = bool(package and "mimetype" in package.namelist())
            workbook.visible_sheets.append(_read_grid(book, layout, load_merged_cells=not is_ods))
            cell_count += layout.row_count * layout.column_count
            if cell_count > MAX_WORKBOOK_CELLS:
                raise InputError(
                    "too_many_workbook_cells", count=cell_count, limit=MAX_WORKBOOK_CELLS
                )
    return workbook


def _read_grid(book: CalamineWorkbook, layout: SheetLayout, load_merged_cells: bool) -> Grid:
    sheet = book.get_sheet_by_name(layout.name, load_merged_cells=load_merged_cells)
    if sheet.end:
        layout.include_cell(*sheet.end)
    # Without `preserve_errors`, #DIV/0! is an empty cell and passes unchecked.
    values: Sequence[Sequence[object]] = sheet.to_python(
        skip_empty_area=False, preserve_errors=True
    )
    rows = [
        [
            "" if value == "" else _format_cell(value, layout, row_index, column_index)
            for column_index, value in enumerate(row)
        ]
        for row_index, row in enumerate(values)
    ]
    merged_ranges = sheet.merged_cell_ranges if load_merged_cells else layout.merged_ranges
    merge_origins = {
        (row, column): first_row
        for (first_row, column), (last_row, _) in merged_ranges
        if column < layout.column_count
        for row in range(first_row + 1, min(last_row + 1, len(rows)))
    }
    return Grid(rows, layout.name, layout.hidden_rows, merge_origins)


def _format_cell(value: object, layout: SheetLayout, row: int, column: int) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return format_number(value, layout.number_formats.get((row, column), GENERAL))
    return normalize_cell(str(value))


def _convert_formulas_to_text(package: ZipFile) -> bytes:
    """Return `package` with formulas such as pandas' "=3/4" as text, not as blank or 0."""
    with ZipFile(buffer := BytesIO(), "w") as converted:
        for name in dict.fromkeys(package.namelist()):
            content = _UNCALCULATED_FORMULA.sub(rb'<c\1 t="str"><v>=\2</v></c>', package.read(name))
            converted.writestr(name, content)
    return buffer.getvalue()
