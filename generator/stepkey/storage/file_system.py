"""File system primitives: error conversion, link detection and single-file writes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath

from stepkey.errors import InputError


@contextmanager
def report_write_errors(path: Path) -> Iterator[None]:
    """Convert an `OSError` to an `InputError` located at `path`."""
    try:
        yield
    except OSError as error:
        code = "write_denied" if isinstance(error, PermissionError) else "cannot_write"
        raise InputError(code, reason=error.strerror or error).with_location(str(path)) from None


def write_new_file(path: Path, data: bytes) -> bool:
    """Write `data` to `path` atomically. Return False, without writing, if `path` exists."""
    with report_write_errors(path):
        if path.exists(follow_symlinks=False):
            return False
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary_path = path.with_name(f".stepkey-{generate_token()}.partial")
        try:
            with temporary_path.open("xb") as file:
                file.write(data)
            temporary_path.replace(path)
        finally:
            temporary_path.unlink(missing_ok=True)
    return True


def generate_token() -> str:
    """Return a random suffix for a temporary name.

    `tempfile` is unsuitable: its owner-only permissions would be retained by the output files.
    """
    return os.urandom(6).hex()


def is_link(path: Path) -> bool:
    """Return whether `path` is a symbolic link or a Windows junction."""
    return path.is_symlink() or path.is_junction()


def is_regular_file(path: Path) -> bool:
    """Return whether `path` is a file and not a link to one."""
    return path.is_file(follow_symlinks=False)


def find_linked_parent(root: Path, name: str) -> Path | None:
    """Return the link among the directories between `root` and `root / name`, if any."""
    return next(filter(is_link, (root / parent for parent in PurePath(name).parents[:-1])), None)


def create_directories(path: Path, created: list[Path]) -> None:
    """Create `path` and its missing parents, and append each new directory to `created`."""
    if not path.is_dir():
        if path.parent != path:
            create_directories(path.parent, created)
        path.mkdir(exist_ok=True)
        created.append(path)


def remove_empty_directories(created: list[Path]) -> None:
    """Remove the directories in `created` that are empty, innermost first."""
    for path in reversed(created):
        with suppress(OSError):
            path.rmdir()
