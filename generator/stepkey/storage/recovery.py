"""Cleans up the staging directories of killed runs, without deleting the only copy of a file."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from stepkey.storage.file_system import find_linked_parent, is_link, is_regular_file
from stepkey.storage.manifest import MANIFEST_NAME
from stepkey.storage.spool import compute_digest
from stepkey.storage.transaction import (
    BACKUP_DIRECTORY,
    FINAL_MANIFEST,
    STAGING_PREFIX,
    remove_staging_directory,
)

RECOVERED_PREFIX = "recovered-"

# Whether the current run would have replaced or deleted the file with this name and digest.
SupersededPredicate = Callable[[str, str], bool]


def recover_staging_directories(directory: Path, is_superseded: SupersededPredicate) -> None:
    """Remove the staging directories in `directory`. The caller has committed and holds the lock.

    A backup that is neither a duplicate nor superseded is moved to its original path, or to
    `recovered-*/` if that path is occupied. After an `OSError` the staging directory is retained.
    """
    for staging in list(directory.glob(f"{STAGING_PREFIX}*")):
        with suppress(OSError):
            if is_link(staging):
                staging.unlink()
            elif staging.is_dir():
                is_uncommitted = (staging / FINAL_MANIFEST).exists(follow_symlinks=False)
                if is_uncommitted:
                    _recover_backups(staging, is_superseded)
                remove_staging_directory(staging)


def _recover_backups(staging: Path, is_superseded: SupersededPredicate) -> None:
    directory, backups = staging.parent, staging / BACKUP_DIRECTORY
    recovered_directory = staging.name.replace(STAGING_PREFIX, RECOVERED_PREFIX)
    for backup in _list_files(backups):
        name = backup.relative_to(backups).as_posix()
        digest = compute_digest(backup) if is_regular_file(backup) else ""
        if name == MANIFEST_NAME or is_superseded(name, digest):
            continue
        if not (
            _preserve_backup(backup, digest, directory, name)
            or _preserve_backup(backup, digest, directory, f"{recovered_directory}/{name}")
        ):
            raise FileExistsError(directory / recovered_directory / name)


def _preserve_backup(backup: Path, digest: str, directory: Path, name: str) -> bool:
    """Move `backup` to `name` if that is free. Return whether `name` now has its content."""
    target = directory / name
    if find_linked_parent(directory, name):
        return False
    if target.exists(follow_symlinks=False):
        return is_regular_file(target) and compute_digest(target) == digest
    target.parent.mkdir(parents=True, exist_ok=True)
    backup.replace(target)
    return True


def _list_files(path: Path) -> list[Path]:
    """Return the files and links under `path`, without following links."""
    if is_link(path) or not path.is_dir():
        return []
    return [
        file
        for child in path.iterdir()
        for file in ([child] if is_link(child) or not child.is_dir() else _list_files(child))
    ]
