"""Builds .xlsx workbooks. Strings are never converted to formulas or links."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from io import BytesIO

from xlsxwriter import Workbook

from stepkey.exams.record import MARK_SUFFIX, Record

Cell = str | float | None
IDENTITY_COLUMNS = ("student", "name", "paper")
SPARE_COLUMN_COUNT = 20


def build_workbook(
    sheets: dict[str, Iterable[Sequence[Cell]]], is_input_form: bool = False
) -> bytes:
    """Return an .xlsx file of `sheets`, which maps a name to rows that start with a header.

    If `is_input_form` is true, cells have the text format, including those of some spare columns.
    """
    file = BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(file, options) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # For reproducible output.
        # The text format stops a spreadsheet from converting 3/4 to a date.
        base_format = {"num_format": "@"} if is_input_form else {}
        body_format = workbook.add_format(base_format)
        header_format = workbook.add_format(base_format | {"bold": True, "bottom": 1})
        spare_column_count = SPARE_COLUMN_COUNT if is_input_form else 0
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            header, *data_rows = rows
            sheet.set_column(0, 1, 18, body_format)
            sheet.set_column(2, len(header) + spare_column_count, 11, body_format)
            sheet.freeze_panes(1, len(IDENTITY_COLUMNS))
            sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
            for row_index, row in enumerate([header, *data_rows]):
                for column_index, cell in enumerate(row):
                    write = sheet.write_string if cell and isinstance(cell, str) else sheet.write
                    write(
                        row_index, column_index, cell, body_format if row_index else header_format
                    )
    return file.getvalue()


def build_answer_sheet(record: Record) -> bytes:
    """Return the blank answer sheet. An essay's column is for the mark, not the answer."""
    essay_labels = {
        label for _, _, part, label in record.papers[0].iterate_parts() if part.is_essay
    }
    labels = [label + MARK_SUFFIX if label in essay_labels else label for label in record.labels]
    rows = [
        [paper.id if paper.numbered else "", paper.name, paper.id, *[""] * len(labels)]
        for paper in record.papers
    ]
    return build_workbook({"answers": [[*IDENTITY_COLUMNS, *labels], *rows]}, is_input_form=True)
