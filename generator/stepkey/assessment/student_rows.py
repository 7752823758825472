"""Separates a table's students from its other rows, and reads each student's identity."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stepkey.assessment.matching import Identity
from stepkey.assessment.names import strip_number_formatting
from stepkey.assessment.student_columns import (
    ACCOUNT_FIELDS,
    NAME_FIELDS,
    STUDENT_FIELDS,
    get_field,
    get_values,
)
from stepkey.errors import InputError, escape_control_characters
from stepkey.parsing.tables import Row, Table, match_heading

_PAGE_NUMBER = re.compile(r"\d+ ?/ ?\d+|- ?\d+ ?-|\d+ of \d+|\d+ ?(쪽|페이지)", re.IGNORECASE)
_FOOTER_TEXT = re.compile(
    r"(total|count|page|printed|generated|exported|downloaded|source|notes?)\b.*[\d:].*"
    r"|\(?\d+ (students?|pupils?|rows?|records?)\b.*|.*\d ?명\)?|(출력|작성|인쇄)(일|자).*"
    r"|(합계|총계|총원|담임|비고) ?:.*|.*(초등|중|고등|대)학교|.* (school|university)|[#※*] ?\D.*",
    re.IGNORECASE,
)
_BRACKETED_TEXT = re.compile(r"\(.*\)|\[.*\]|[\W_]*")
_NUMBER_AND_NAME = re.compile(r"([\d-]*)[\s/,_]*(.*?)[\s/,_]*([\d-]*)")


@dataclass(frozen=True)
class StudentRow:
    row: Row
    identity: Identity
    number_field: str  # The field that `identity.number` came from, if any.


def read_student_rows(table: Table) -> tuple[list[StudentRow], list[InputError]]:
    """Return the rows of `table` that may be students, and a notice for each other row."""
    candidates = list(_read_identities(table.rows))
    numbers = [each.identity.number for each in candidates if each.identity.number]
    profile = _NumberProfile(
        has_digits=2 * sum(bool(re.search(r"\d", each)) for each in numbers) >= len(numbers) > 1,
        has_slashes=2 * sum("/" in each for each in numbers) > len(numbers),
        has_names=any(each.identity.names for each in candidates),
    )
    students, skipped = [], [(row, "skipped_row") for row in table.unmapped_rows]
    for candidate in candidates:
        if _is_test_student(candidate):
            skipped.append((candidate.row, "skipped_test_student"))
        elif _is_annotation(candidate, profile):
            skipped.append((candidate.row, "skipped_row"))
        else:
            students.append(candidate)
    skipped.sort(key=lambda item: (item[0].sheet, item[0].number))
    return students, [*table.notices, *(create_row_notice(code, row) for row, code in skipped)]


def create_row_notice(code: str, row: Row) -> InputError:
    """Return the notice `code`, which quotes `row`."""
    return InputError(code, text=row.preview).with_location(*row.get_location())


@dataclass(frozen=True)
class _NumberProfile:
    """What is usual in one table, so that a footer can be told from a student."""

    has_digits: bool
    has_slashes: bool
    has_names: bool


def _read_identities(rows: Sequence[Row]) -> Iterator[StudentRow]:
    fields = {field for field in STUDENT_FIELDS if any(get_values(row, field) for row in rows)}
    student_is_name = not fields & set(NAME_FIELDS) and (
        bool(fields & {"student_id", "id"})  # Canvas heads its names "Student".
        or not any(re.search(r"[\d@]", row.get_cell("student")) for row in rows)
    )
    number_fields = ["student_id", "number_and_name", "id", "student", "class_and_seat", "seat"]
    number_fields = [each for each in number_fields if each in fields]
    if student_is_name and "student" in number_fields:
        number_fields.remove("student")
    inherited: dict[tuple[str, str], str] = {}
    for row in rows:
        # A merged year or class is stored in its first row only, also when saved as CSV.
        if (
            row.get_cell("seat")
            or row.get_cell("class_and_seat")
            or (row.get_cell("year") + row.get_cell("class")).isdigit()
        ):
            inherited |= {
                (row.sheet, f): row.get_cell(f) for f in ("year", "class") if row.get_cell(f)
            }
        year, group = (
            row.get_cell(f) or inherited.get((row.sheet, f), "") for f in ("year", "class")
        )
        numbers = [_read_number(row, field, year, group) for field in number_fields]
        if row.get_cell("seat") and (year or group):
            numbers.append(row.get_cell("seat"))
        accounts = [value for field in ACCOUNT_FIELDS for value in get_values(row, field)]
        names = [*_read_names(row), *(get_values(row, "student") if student_is_name else ())]
        identity = Identity(
            _clean_text(numbers[0]) if numbers else "",
            tuple(_clean_text(each) for each in numbers[1:] if each),
            tuple(map(_clean_text, accounts)),
            tuple(dict.fromkeys(map(_clean_text, names))),
        )
        yield StudentRow(row, identity, number_fields[0] if number_fields else "")


def _read_number(row: Row, field: str, year: str, group: str) -> str:
    value = strip_number_formatting(row.get_cell(field).removeprefix("'"))
    if not value or (field != "seat" and match_heading(value, "missing_value")) or value == "-":
        return ""
    if field == "number_and_name":
        return _split_number_and_name(value)[0]
    if field == "seat":
        return "-".join(map(strip_number_formatting, filter(None, [year, group, value])))
    if field == "class_and_seat":
        return "-".join(filter(None, [year, *re.split(r"\s*/\s*", value)]))
    return value


def _split_number_and_name(text: str) -> tuple[str, str]:
    match = _NUMBER_AND_NAME.fullmatch(" ".join(text.split()))
    return (match[1] or match[3], match[2]) if match else ("", text)


def _read_names(row: Row) -> list[str]:
    names, family = get_values(row, "name"), row.get_cell("last_name")
    given = row.get_cell("first_name")
    if family and "first_name" not in row.columns and names:  # Korean Moodle: 이름 and 성.
        given = names.pop(0)
        names.insert(0, _join_name(given, family))
    elif given or family:
        names.append(_join_name(given, family))
    if combined := _split_number_and_name(row.get_cell("number_and_name"))[1]:
        names.append(combined)
    return names


def _join_name(given: str, family: str) -> str:
    return family + given if "가" <= family[:1] <= "힣" else f"{given} {family}".strip()


def _clean_text(text: str) -> str:
    """Return `text` on one line. It is printed on papers, so control characters become text."""
    return escape_control_characters(" ".join(text.split()))


def _is_test_student(student: StudentRow) -> bool:
    """Return whether the row is Canvas's test student or Blackboard's preview user."""
    row, identity = student.row, student.identity
    texts = (*identity.accounts, *identity.names, row.get_cell("last_name"))
    if any(re.search(r"_previewuser\b", text, re.IGNORECASE) for text in texts):
        return True
    is_canvas = "id" in row.columns or "student_id" in row.columns
    return (
        is_canvas
        and not row.get_cell("student_id")
        and bool(match_heading(identity.name, "test_student"))
    )


def _is_annotation(student: StudentRow, profile: _NumberProfile) -> bool:
    """Return whether the row is a total, a footer, a row of units or a second header."""
    row, identity = student.row, student.identity
    cells = {
        column: text for column, text in row.cells.items() if get_field(column) in STUDENT_FIELDS
    }
    if not cells:
        return False
    if all(map(_BRACKETED_TEXT.fullmatch, (*cells.values(), row.get_cell("paper")))):
        return True
    if len(cells) > 1 and all(match_heading(text, *STUDENT_FIELDS) for text in cells.values()):
        return True
    number = row.get_cell(student.number_field)
    if any(match_heading(text, "summary") for text in (identity.name, number, identity.identifier)):
        return True
    has_slashes = profile.has_slashes or student.number_field == "class_and_seat"
    if _PAGE_NUMBER.fullmatch(number) and (" " in number or not has_slashes):
        return True
    if identity.accounts or row.get_cell("paper"):
        return False
    if number and _FOOTER_TEXT.fullmatch(number):
        return True
    if identity.names:
        has_number = bool(re.search(r"\d", number))
        is_footer = _FOOTER_TEXT.fullmatch(identity.name) or _PAGE_NUMBER.fullmatch(identity.name)
        return bool(is_footer) and not has_number
    if not number:  # Text in the year or class column only.
        return any(
            match_heading(text, "summary") or _FOOTER_TEXT.fullmatch(text)
            for text in cells.values()
        )
    is_prose = bool(re.search(r"[^\W\d]{2,} +[^\W\d]{2,}", number)) or not re.search(r"\d", number)
    return profile.has_names and profile.has_digits and is_prose
