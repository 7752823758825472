"""The output formats and file names. A format's module is imported only on request."""

from collections.abc import Collection, Sequence
from importlib import import_module
from types import ModuleType

from stepkey.errors import InputError, OptionName
from stepkey.problem.givens import parse_list

PRINTED_FORMATS = {"md": "markdown", "tex": "latex", "pdf": "pdf", "html": "html", "docx": "word"}
EXPORT_FORMATS = {"moodle": "moodle", "canvas": "canvas"}
DEFAULT_FORMATS = ("md", "tex", "pdf")
DOCUMENT_NAMES = ("worksheet", "key", "solutions")
RECORD_FILE, ANSWER_SHEET_FILE = "record.json", "answers.xlsx"
HANDOUTS_DIRECTORY, KEYS_DIRECTORY = "handouts/", "keys/"
_MODULE_NAMES = PRINTED_FORMATS | EXPORT_FORMATS
_FORMAT_ALIASES = {"markdown": "md", "latex": "tex", "word": "docx", "qti": "canvas"}


def parse_formats(requested: str | Sequence[str]) -> list[str]:
    """Return the distinct canonical format names in `requested`, in order.

    Raises `InputError` if `requested` is empty or contains an unknown format.
    """
    names = [str(name).lower().lstrip(".") for name in parse_list(requested)]
    formats = [_FORMAT_ALIASES.get(name, name) for name in names]
    for name in formats or [""]:
        if name not in _MODULE_NAMES:
            raise (
                InputError("not_one_of", value=name)
                .with_suggestion(name, _MODULE_NAMES)
                .with_location(OptionName("format"))
            )
    return list(dict.fromkeys(formats))


def detect_formats(file_names: Collection[str]) -> list[str]:
    """Return the formats that the `file_names` of an output directory belong to."""
    stems = {name.partition(".")[0] for name in file_names}
    return [
        format_name
        for format_name in _MODULE_NAMES
        if format_name in stems
        or any(f"{document}.{format_name}" in file_names for document in DOCUMENT_NAMES)
    ]


def import_format_module(format_name: str) -> ModuleType:
    """Return the module that implements `format_name`.

    A printed format defines `build_documents` and `render_files`. An LMS export defines
    `render_export`.
    """
    package = "lms" if format_name in EXPORT_FORMATS else "formats"
    return import_module(f"stepkey.rendering.{package}.{_MODULE_NAMES[format_name]}")
