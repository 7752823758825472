"""Recognises the columns that identify a student, as schools, gradebooks and forms head them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, takewhile

from stepkey.parsing.tables import Row, match_heading, normalize_heading

NUMBER_FIELDS = ("student_id", "id", "student", "number_and_name")
SEAT_FIELDS = ("year", "class", "seat", "class_and_seat")
ACCOUNT_FIELDS = ("username", "email")
NAME_FIELDS = ("name", "first_name", "last_name")
STUDENT_FIELDS = (*NUMBER_FIELDS, *SEAT_FIELDS, *ACCOUNT_FIELDS, *NAME_FIELDS)
RESPONSE_COUNTER = "response_counter"
_REPEATABLE_FIELDS = ("name", "class", *ACCOUNT_FIELDS)
_REPEAT_SEPARATOR = "#"

_PROMPT_PREFIX = re.compile(
    r"^(please )?(what is|what s|enter|type|write|select|choose)? ?(your )?"
)
_PROMPT_SUFFIX = re.compile(r"[을를은는이가]? ?(입력|작성|선택|기입|적어|적으|쓰|써|무엇).*$")


def is_form_metadata(heading: str) -> bool:
    """Return whether a form generated `heading` for a question: "Points - 1a", "1a [Score]"."""
    prefix, _, _ = heading.replace("–", "-").partition(" - ")
    suffix = re.search(r"\[([^][]*)\]$", heading)
    tags = [prefix if prefix != heading else "", suffix[1] if suffix else ""]
    return any(match_heading(tag, "mark", "feedback") for tag in tags if tag)


@lru_cache(maxsize=4096)
def find_field(heading: str, fields: tuple[str, ...] = STUDENT_FIELDS) -> str | None:
    """Return which of `fields` is meant by a heading such as "Name (이름)" or "Your name?"."""
    if not heading or is_form_metadata(heading):
        return None
    # Forms and pandas number a repeated heading, as in Name2 and Name.1.
    texts = [heading, re.sub(r"(?<=[^\W\d])\.?\d$", "", heading), *re.split(r"[(/\n]", heading)]
    for text in texts:
        subject = _PROMPT_SUFFIX.sub("", _PROMPT_PREFIX.sub("", normalize_heading(text)))
        if field := match_heading(text, *fields) or match_heading(subject, *fields):
            return field
    return None


def map_student_columns(header: Sequence[str]) -> list[str | None]:
    """Return a column name for each heading. A second name column is "name#2", and so on."""
    columns = list(map(find_field, header))
    is_time = [bool(heading and match_heading(heading, "form_time")) for heading in header]
    is_form_export = any(is_time)
    if "id" in columns and any(is_time[columns.index("id") + 1 :][:1]):  # "ID", "Start time", …
        columns[columns.index("id")] = RESPONSE_COUNTER
    for field in _REPEATABLE_FIELDS:
        indexes = [index for index, column in enumerate(columns) if column == field]
        # Identical headings may be two lists side by side, which must not lose the second.
        if is_form_export or len({header[index] for index in indexes}) == len(indexes):
            indexes.sort(key=lambda index: not match_heading(header[index], field))
            for rank, index in enumerate(indexes[1:], 2):
                columns[index] = f"{field}{_REPEAT_SEPARATOR}{rank}"
    return columns


def get_field(column: str) -> str:
    """Return the field of `column`: "name" for "name#2"."""
    return column.partition(_REPEAT_SEPARATOR)[0]


def get_values(row: Row, field: str) -> list[str]:
    """Return the cells of `row` for `field`, the preferred column first, without "anonymous"."""
    repeats = (f"{field}{_REPEAT_SEPARATOR}{rank}" for rank in count(2))
    values = map(row.get_cell, (field, *takewhile(row.columns.__contains__, repeats)))
    return [
        value
        for value in values
        if value not in ("", "-") and not match_heading(value, "anonymous")
    ]
