"""The registry of kinds. A module `family/some_name.py` that defines KIND is `some-name`.

Listing the kinds imports none of them, so that `stepkey list` does not import SymPy.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any
from unicodedata import normalize
lazy from importlib import metadata

from stepkey import wording
from stepkey.errors import InputError, add_error_location
from stepkey.parsing.files import parse_toml, read_text
lazy from stepkey.declarative.from_file import build_kind
lazy from stepkey.problem.kind import Kind

FAMILIES = ("metrics", "probability", "algebra", "text", "general")
OWN_QUESTION_KIND = "own"  # The kind of a question in the teacher's own words.
ENTRY_POINT_GROUP = "stepkey.kinds"
MAX_FILE_STEM_LENGTH = 99
MIN_TITLE_SIMILARITY = 0.7
_HANGUL_MIDDLE_DOT = "\u119e"  # Korean keyboards type it for "·", and Unicode makes it a letter.

# An alias is evaluated lazily. As a dataclass annotation, `Kind` would import SymPy.
type KindsByName = dict[str, Kind[Any]]


@cache
def list_builtin_kinds() -> dict[str, str]:
    """Return the family of each built-in kind, by name. Modules that start with _ are skipped."""
    return {
        module.name.replace("_", "-"): family
        for family in FAMILIES
        for module in iter_modules([str(Path(__file__).parent / family)])
        if not module.name.startswith("_")
    }


@cache
def list_installed_kinds() -> dict[str, metadata.EntryPoint]:
    """Return the entry points of other packages' kinds by name, except for built-in names."""
    return {
        entry.name: entry
        for entry in metadata.entry_points(group=ENTRY_POINT_GROUP)
        if entry.name not in list_builtin_kinds()
    }


def _normalize_name(name: str) -> str:
    """Return `name` in NFKC and lower case, with hyphens for spaces and underscores."""
    return "-".join(normalize("NFKC", name).lower().replace("_", " ").split())


@cache
def get_names_by_title() -> dict[str, str]:
    """Return the name of each built-in kind, by its title in every language."""
    return {
        wording.read_title(lang, name): name
        for lang in wording.LANGUAGES
        for name in list_builtin_kinds()
    }


def _normalize_title(title: str) -> str:
    """Return the case-folded letters and digits of `title`, with Hangul decomposed into jamo."""
    decomposed = normalize("NFKD", title).casefold().replace(_HANGUL_MIDDLE_DOT, "")
    return "".join(filter(str.isalnum, decomposed))


@cache
def _get_titles_by_normalized_title() -> dict[str, str]:
    return {_normalize_title(title): title for title in get_names_by_title()}


def resolve_title(text: str) -> str | None:
    """Return the name of the built-in kind whose title is `text`, or None.

    Case, spacing, punctuation and Unicode normalization form are ignored.
    """
    title = _get_titles_by_normalized_title().get(_normalize_title(text))
    return get_names_by_title()[title] if title else None


def suggest_title(text: str) -> str:
    """Return the built-in title most similar to `text`, else the only one containing it, or ""."""
    normalized, titles = _normalize_title(text), _get_titles_by_normalized_title()
    matches = get_close_matches(normalized, titles, n=1, cutoff=MIN_TITLE_SIMILARITY)
    if not matches and not normalized.isascii():
        matches = [title for title in titles if normalized in title]
    return titles[matches[0]] if len(matches) == 1 else ""


def _find_installed_by_title(text: str) -> Kind[Any] | None:
    """Return the installed kind whose title is `text`, or None. Broken packages are skipped."""
    normalized = _normalize_title(text)
    for entry in list_installed_kinds().values():
        with suppress(InputError):
            kind = _load_entry_point(entry)
            titles = (kind.get_wording(lang).get("title", "") for lang in wording.LANGUAGES)
            if normalized and normalized in map(_normalize_title, titles):
                return kind
    return None


@dataclass(frozen=True)
class KindRegistry:
    """Finds built-in, installed and file-based kinds.

    Kind files are resolved relative to `directory`, and are not read if it is None. `loaded_kinds`
    holds those already built.
    """

    directory: Path | None = Path()
    loaded_kinds: KindsByName = field(default_factory=dict)

    @classmethod
    def from_record(cls, sources: Mapping[str, Any]) -> KindRegistry:
        """Return a registry of the kind files that a record embeds. It reads no files."""
        return cls(None, {name: build_kind(name, table) for name, table in sources.items()})

    def find_kind(self, query: str) -> Kind[Any]:
        """Return the kind that `query` denotes: a name, a kind file or, failing those, a title.

        Raises InputError if there is no such kind or its file or package is invalid.
        """
        name = _normalize_name(query)
        if name in self.loaded_kinds:
            return self.loaded_kinds[name]
        if name in list_builtin_kinds() or name == OWN_QUESTION_KIND:
            return _import_builtin_kind(name)
        if self.directory and query.lower().endswith(".toml"):
            return self._load_file(self.directory / query)
        if name in list_installed_kinds():
            return _load_entry_point(list_installed_kinds()[name])
        if (
            self.directory
            and name.replace("-", "").isalnum()
            and len(name) <= MAX_FILE_STEM_LENGTH
            and (self.directory / f"{query}.toml").is_file()
        ):
            return self._load_file(self.directory / f"{query}.toml")
        if builtin_name := resolve_title(query):
            return _import_builtin_kind(builtin_name)
        if kind := _find_installed_by_title(query):
            return kind
        error = InputError("unknown_kind", name=query).with_suggestion(
            name, [*list_builtin_kinds(), *list_installed_kinds()]
        )
        title = suggest_title(query)
        # A name is shorter to type, so it is kept unless the title belongs to another kind.
        if title and get_names_by_title()[title] != error.suggestion:
            candidates = {_normalize_name(text): text for text in (title, error.suggestion) if text}
            error.suggestion = candidates[get_close_matches(name, candidates, n=1, cutoff=0)[0]]
        raise error

    def _load_file(self, path: Path) -> Kind[Any]:
        """Return the kind in `path`. Raise InputError if it is invalid or its name is taken."""
        name, source = _normalize_name(path.stem).replace(".", "-"), read_text(path)
        with add_error_location(str(path)):
            table = parse_toml(source, decimals=str)
            if name in (*list_builtin_kinds(), OWN_QUESTION_KIND) or (
                name in self.loaded_kinds and self.loaded_kinds[name].source != table
            ):
                raise InputError("name_taken", name=name)
            return self.loaded_kinds.setdefault(name, build_kind(name, table))


def find_kind(query: str) -> Kind[Any]:
    """Return the kind that `query` denotes, with kind files relative to the working directory."""
    return KindRegistry().find_kind(query)


def _import_builtin_kind(name: str) -> Kind[Any]:
    """Import and return the built-in kind `name`."""
    module_name = (
        "declarative.fixed"
        if name == OWN_QUESTION_KIND
        else f"kinds.{list_builtin_kinds()[name]}.{name.replace('-', '_')}"
    )
    kind: Kind[Any] = import_module(f"stepkey.{module_name}").KIND
    return kind


def _load_entry_point(entry: metadata.EntryPoint) -> Kind[Any]:
    """Return the kind of `entry`. Raise InputError if it fails to load or is not a valid kind."""
    try:
        kind = entry.load()
    except Exception as error:  # Another package may fail in any way.
        raise InputError("broken_package", name=entry.name, reason=repr(error)) from error
    if not isinstance(kind, Kind) or kind.name != entry.name or not kind.words:
        raise InputError("not_a_kind", name=entry.name)
    return kind
