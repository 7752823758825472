"""Loads the user-facing text, all of which is in templates/wording/<language>/."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

TEMPLATE_DIRECTORY = Path(import_module("stepkey.templates").__path__[0])
LANGUAGES = tuple(sorted(path.name for path in (TEMPLATE_DIRECTORY / "wording").iterdir()))
DEFAULT_LANGUAGE = "en"
MAX_CACHED_FILES = 512

Wording = Mapping[str, str]
type WordingOverrides = Mapping[str, Mapping[str, Wording]]  # By language, and then by file stem.


def flatten_table(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the dotted key and the value of each leaf of the nested `table`."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from flatten_table(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _read_source(lang: str, name: str) -> str:
    return (TEMPLATE_DIRECTORY / "wording" / lang / f"{name}.toml").read_text("utf-8")


@lru_cache(maxsize=MAX_CACHED_FILES)
def _load_table(lang: str, name: str) -> dict[str, Any]:
    return tomllib.loads(_read_source(lang, name))


def list_layers(lang: str, name: str) -> list[str]:
    """Return the stems of the files that `name` includes, recursively, followed by `name`."""
    included_names = _load_table(lang, name).get("include", [])
    return [
        *(layer for included_name in included_names for layer in list_layers(lang, included_name)),
        name,
    ]


def extract_entries(table: Mapping[str, Any]) -> dict[str, str]:
    """Return the string leaves of `table`, by dotted key."""
    return {key: text for key, text in flatten_table(table) if isinstance(text, str)}


@lru_cache(maxsize=MAX_CACHED_FILES)
def load_layer(lang: str, name: str) -> Wording:
    """Return the entries of the file `name`, without those of the files that it includes."""
    return extract_entries(_load_table(lang, name))


@lru_cache(maxsize=MAX_CACHED_FILES)
def load_wording(lang: str, name: str) -> Wording:
    """Return the merged entries of all layers of `name`. Later layers override earlier ones."""
    return {
        key: text
        for layer in list_layers(lang, name)
        for key, text in load_layer(lang, layer).items()
    }


def read_title(lang: str, name: str) -> str:
    """Return the title of `name`. Only top-level keys are parsed, to keep `stepkey list` fast."""
    return str(tomllib.loads(_read_source(lang, name).partition("\n[")[0])["title"])


def from_folder(directory: Path) -> dict[str, Wording]:
    """Return the wording in `directory` by language, from files such as `en.toml`."""
    return {
        path.stem: extract_entries(tomllib.loads(path.read_text("utf-8")))
        for path in sorted(directory.glob("??.toml"))
    }


def get_section(wording: Wording, name: str) -> dict[str, str]:
    """Return the entries whose keys start with `name` and a dot, without that prefix."""
    prefix = f"{name}."
    return {key[len(prefix) :]: text for key, text in wording.items() if key.startswith(prefix)}


def format_message(lang: str, code: str, /, **details: object) -> str:
    """Return the plain-text terminal message `code` in `lang`, formatted with `details`."""
    return load_wording(lang, "_messages")[code].format(**details)
