"""Reads input files in any supported encoding, and parses TOML."""

import json
import os
import re
import sys
import tomllib
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

lazy import chardet

from stepkey.errors import ErrorLocation, InputError, add_error_location

MAX_FILE_BYTES = 128 * 2**20
MAX_QUOTED_LINE_LENGTH = 100
_BARE_ITEM = re.compile(r'"[^"]*"|[^][{},="\s](?:[^][{},="]*[^][{},="\s])?')
_NUMPY_ARRAY = re.compile(r"(?:np\.)?array\((\[.*\])(?:,\s*dtype=[^()]*)?\)", re.DOTALL)
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:(?:u?int\d+|float\d+|str_)\(([^()]*)\)|(True|False)_)")
# Unicode, and the code pages in which Windows saves CSV files. With all of chardet's candidates,
# more short files are taken for DOS or ISO code pages. Big5 is omitted because short Korean files
# are taken for it. Turkish is mostly detected as ISO 8859-9.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp949", "gb18030", "cp932", "cp874", "iso8859-9"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
)


def read_bytes(path: Path) -> bytes:
    """Return the content of `path`. Raise InputError if it is unreadable or over MAX_FILE_BYTES."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
            size = max(len(data), os.fstat(file.fileno()).st_size)  # st_size is 0 for a pipe.
    except FileNotFoundError:
        sibling_names = [p.name for p in path.parent.glob(f"*{path.suffix}")]
        raise (
            InputError("no_file").with_suggestion(path.name, sibling_names).with_location(str(path))
        ) from None
    except OSError as error:
        raise InputError("cannot_read", reason=error.strerror).with_location(str(path)) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            "file_too_large", size=f"{size:,}", most=MAX_FILE_BYTES // 2**20
        ).with_location(str(path))
    return data


def read_text(path: Path) -> str:
    """Return the decoded content of `path`. Raise InputError if it is not a readable text file."""
    data = read_bytes(path)
    with add_error_location(str(path)):
        return decode_text(data)[0]


def decode_text(data: bytes) -> tuple[str, str]:
    """Return `data` as text with LF line endings, and the name of its detected encoding."""
    encoding = chardet.detect(
        data,
        max_bytes=MAX_FILE_BYTES,  # The first non-ASCII byte may be the last of the file.
        include_encodings=_ENCODINGS,
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    if encoding is None:
        raise InputError("not_a_text_file")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:  # The file ends inside a character.
        raise InputError("not_a_text_file") from None
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), encoding


def parse_toml(text: str, decimals: Callable[[str], object] = Decimal) -> dict[str, Any]:
    """Return the table in `text`. Raise InputError, with the line number, if it is invalid.

    `decimals` converts each float literal. The default keeps it exact.
    """
    try:
        return tomllib.loads(text, parse_float=decimals)
    except RecursionError:
        limit = sys.getrecursionlimit()  # The parser reports no depth, so count its stack frames.
        raise InputError("too_deep", depth=f"> {limit}", most=limit) from None
    except ValueError as error:
        reason, _, position = str(error).partition(" (at ")
        match = re.search(r"\d+", position)
        line_number = int(match[0]) if match else text.rstrip().count("\n") + 1
        line_text = text.split("\n")[line_number - 1].strip()
        raise InputError(
            _classify_toml_error(line_text), reason=reason, line=line_text[:MAX_QUOTED_LINE_LENGTH]
        ).with_location(ErrorLocation("line", line_number)) from None


def _classify_toml_error(line: str) -> str:
    """Return the error code for the most likely cause of a syntax error in `line`."""
    unquoted = re.sub(r'"[^"]*"|#.*', "", line)
    if re.search("[“”‘’]", unquoted):
        return "toml_curly_quotes"
    if re.search(r"=\s*-?\d+(,\d|\s*[/%])|=\s*\.\d", unquoted):
        return "toml_number"
    return "toml_invisible" if re.search("[\xa0\u3000\u200b]", unquoted) else "toml"


def parse_value(text: str) -> Any:
    """Return an argument or a cell as a TOML array, table or string, or else as plain text."""
    text = strip_numpy_types(text)
    # Unquoted scalars are not parsed: TOML drops "#1" as a comment, and makes 2024-01-02 a date.
    if text.lstrip().startswith(("[", "{", '"', "'")):
        for source in (text, _restore_quotes(text)):
            with suppress(InputError):
                return parse_toml(f"value = {source}")["value"]
    return text


def strip_numpy_types(text: str) -> str:
    """Return `text` without NumPy's type wrappers, such as `array(…)` and `np.float64(…)`."""
    if array := _NUMPY_ARRAY.fullmatch(text):
        return array[1]
    return _NUMPY_SCALAR.sub(lambda scalar: scalar[1] or scalar[2].lower(), text)


def _restore_quotes(text: str) -> str:
    """Return `text` with the quotes that a shell strips, as in {a=1/3} or [[win cash, spam]]."""
    if not text.lstrip().startswith(("{", "[[")):
        return text
    return _BARE_ITEM.sub(
        lambda item: item[0] if item[0][0] == '"' else json.dumps(item[0], ensure_ascii=False),
        text,
    )


def nest_dotted_keys(flat_table: dict[str, Any]) -> dict[str, Any]:
    """Return `flat_table` with each dotted key, such as `priors.spam`, as nested tables.

    Raise InputError if a key is defined twice.
    """
    table: dict[str, Any] = {}
    for name, value in flat_table.items():
        *parents, leaf_key = name.split(".")
        subtable = table
        for parent in parents:
            subtable = subtable.setdefault(parent, {})
            if not isinstance(subtable, dict):
                raise InputError("twice", name=parent)
        if leaf_key in subtable:
            raise InputError("twice", name=leaf_key)
        subtable[leaf_key] = value
    return table
