"""Copies templates and wording files for a teacher to edit and pass to `--templates`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from stepkey import wording
from stepkey.errors import InputError
from stepkey.storage.file_system import write_new_file

_DIRECTORY_BY_FORMAT = {"pdf": "typ", "tex": "tex", "md": "md", "html": "html", "docx": "docx"}


def _list_template_groups(lang: str) -> dict[str, list[Path]]:
    """Return the files of each group that can be copied, by group name."""
    root = wording.TEMPLATE_DIRECTORY
    groups = {
        "header": sorted(root.glob("*/header.*")),
        "page": [root / "wording" / lang / "_page.toml"],
    }
    groups |= {
        format_name: sorted((root / directory).glob("*.*"))
        for format_name, directory in _DIRECTORY_BY_FORMAT.items()
    }
    for path in sorted((root / "wording" / lang).glob("[!_]*.toml")):
        groups[path.stem] = [path.with_stem(name) for name in wording.list_layers(lang, path.stem)]
    return groups


def copy_templates(
    directory: str | PathLike[str],
    group_names: Sequence[str] = ("header",),
    lang: str = wording.DEFAULT_LANGUAGE,
) -> dict[Path, bool]:
    """Copy the groups `group_names` to `directory`, and return whether each path was written.

    Existing files are kept. Raise InputError for an unknown group.
    """
    groups = _list_template_groups(lang)
    for name in group_names:
        if name not in groups:
            raise InputError("not_one_of", value=name).with_suggestion(name, groups)
    sources = dict.fromkeys(source for name in group_names for source in groups[name])
    targets = {
        Path(directory) / source.relative_to(wording.TEMPLATE_DIRECTORY): source
        for source in sources
    }
    return {
        target: write_new_file(target, source.read_bytes()) for target, source in targets.items()
    }
