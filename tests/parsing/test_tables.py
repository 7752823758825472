"""Reading of CSV, XLSX and ODS files as tables."""

from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

from stepkey.errors import InputError
from stepkey.parsing.tables import read_table

FORMATTED_NUMBERS = [
    (7, "000", "007"),
    (1234, "000", "1234"),
    (0.9, "0.000", "0.900"),
    (0.98765, "0.00", "0.98765"),
    (0.75, "0%", "75%"),
    (0.07, "0.0%", "7.0%"),
    (0.7512, "0%", "75.12%"),
    (1250, "#,##0", "1250"),
    (-0.5, "0.00", "-0.50"),
    (2 / 3, "# ?/?", "0.666666666666667"),
    (0.1 + 0.2, "General", "0.3"),
    (2024007, "0000\\-000", "2024-007"),
    (7, '"S"000', "S007"),
    (5, '0.0"%"', "5.0"),
    (0.9, "0.00_);[Red]\\(0.00\\)", "0.90"),
    (1200, "0.00E+00", "1200"),
]


def load_table(path):
    return read_table(Path(path), str.lower, is_anchor=lambda name: name in ("a", "b"))


def create_workbook(*rows):
    workbook = openpyxl.Workbook()
    for row in [["a", "b"], *rows]:
        workbook.active.append(row)
    return workbook


def test_xlsx_number_formats_hidden_rows_and_merges_are_read():
    workbook = create_workbook(*([value] for value, _, _ in FORMATTED_NUMBERS))
    for number, (_, number_format, _) in enumerate(FORMATTED_NUMBERS, 2):
        workbook.active.cell(number, 1).number_format = number_format
    workbook.active["B2"] = "merged"
    workbook.active.merge_cells("B2:B3")
    workbook.active.row_dimensions[4].hidden = True
    workbook.save("table.xlsx")
    rows = load_table("table.xlsx").rows
    assert [row.get_cell("a") for row in rows] == [expected for _, _, expected in FORMATTED_NUMBERS]
    assert [row.number for row in rows if row.is_hidden] == [4]
    assert [row.get_cell("b") for row in rows[:3]] == ["merged", "merged", ""]


def test_ods_number_formats_hidden_rows_and_merges_are_read():
    def create_cell(text, value=None, attributes=""):
        value_type = f'"float" office:value="{value}"' if value else '"string"'
        content = f"office:value-type={value_type} {attributes}><text:p>{text}</text:p>"
        return f"<table:table-cell {content}</table:table-cell>"

    def create_row(cells, attributes=""):
        return f"<table:table-row {attributes}>{cells}</table:table-row>"

    rows = [
        create_row(create_cell("a") + create_cell("b")),
        create_row(create_cell("007", 7) + create_cell("x", None, 'table:number-rows-spanned="2"')),
        create_row(create_cell("0,900", 0.9), 'table:visibility="collapse"'),
        create_row(create_cell("75%", 0.7512) + create_cell("1,250", 1250)),
        create_row("<table:table-cell/>", 'table:number-rows-repeated="1048000"'),
    ]
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with ZipFile("table.ods", "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert [
        (row.get_cell("a"), row.get_cell("b"), row.is_hidden)
        for row in load_table("table.ods").rows
    ] == [
        ("007", "x", False),
        ("0.900", "x", True),
        ("75.12%", "1250", False),
    ]


def test_distant_cell_is_rejected_with_its_address():
    workbook = create_workbook([1, 2])
    workbook.active["XFD5001"] = " "
    workbook.save("table.xlsx")
    with pytest.raises(InputError, match="XFD5001"):
        load_table("table.xlsx")


def test_distant_cell_without_value_is_ignored():
    workbook = create_workbook([1, 2])
    workbook.active["XFD5001"].number_format = "0.00"
    workbook.save("table.xlsx")
    assert [row.cells for row in load_table("table.xlsx").rows] == [{"a": "1", "b": "2"}]


def test_unread_sheets_are_reported():
    workbook = create_workbook([1, 2])
    workbook.create_sheet("Partial").append(["a"])
    workbook.create_sheet("Old").sheet_state = "hidden"
    workbook.save("table.xlsx")
    assert [
        (notice.code, notice.details["name"]) for notice in load_table("table.xlsx").notices
    ] == [
        ("hidden_sheet", "Old"),
        ("skipped_sheet", "Partial"),
    ]


def test_repeated_header_may_reorder_columns():
    Path("table.csv").write_text('a,b\n="01",2\n\nb,a\n4,3\n')
    assert [(row.get_cell("a"), row.get_cell("b")) for row in load_table("table.csv").rows] == [
        ("01", "2"),
        ("3", "4"),
    ]


def test_unclosed_quote_is_rejected():
    Path("table.csv").write_text('a,b\n1,"two\nlines"\n2,"open\n3,x\n')
    with pytest.raises(InputError, match="row 3: A quotation mark"):
        load_table("table.csv")
