"""`.stepkey.json`: the files that stepkey wrote to an output directory, with their digests."""

import json
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from stepkey.storage.file_system import is_regular_file

MANIFEST_NAME = ".stepkey.json"

# By file name, one [exam code, digest] pair. During a commit, the new pair precedes the old ones.
FileVersions = dict[str, list[list[str]]]


@dataclass(frozen=True)
class Manifest:
    """The content of `.stepkey.json`. `templates` is the custom template directory, if any."""

    files: FileVersions = field(default_factory=dict)
    templates: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)

    def serialize(self) -> bytes:
        table = {"files": self.files, "templates": self.templates}
        optional = {"metadata": self.metadata} if self.metadata else {}
        return json.dumps(table | optional, sort_keys=True).encode()


def read_manifest_bytes(directory: Path) -> bytes | None:
    """Return the content of the manifest in `directory`, or None if it is absent or a link."""
    path = directory / MANIFEST_NAME
    return path.read_bytes() if is_regular_file(path) else None


def parse_manifest(data: bytes | None) -> Manifest:
    """Return the manifest in `data`. An invalid one is empty, so that no file is replaceable."""
    try:
        table = json.loads(data or b"")
        files = {
            name: [[code, digest] for code, digest in versions]
            for name, versions in table["files"].items()
            if not PurePath(name).anchor and ".." not in PurePath(name).parts
        }
        return Manifest(files, str(table["templates"]), dict(table.get("metadata", {})))
    except AttributeError, KeyError, RecursionError, TypeError, ValueError:
        return Manifest()
