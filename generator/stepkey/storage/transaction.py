"""Replaces and deletes a set of files together with the manifest, or rolls all of them back.

Each target is backed up and then replaced by one rename, so a killed process leaves it at its old
or its new version. Renaming the final manifest out of the staging directory is the commit point.
"""

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from stepkey.errors import InputError
from stepkey.storage.file_system import (
    create_directories,
    generate_token,
    remove_empty_directories,
    report_write_errors,
)
from stepkey.storage.manifest import MANIFEST_NAME
from stepkey.storage.spool import SpooledContent

STAGING_PREFIX = ".stepkey-partial-"
BACKUP_DIRECTORY = "backup"
FINAL_MANIFEST = "final-manifest"
_PENDING_MANIFEST = "pending-manifest"


class Transaction:
    """One commit to `directory`. The caller holds the directory's lock."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._staging = directory / f"{STAGING_PREFIX}{generate_token()}"
        self._backups = self._staging / BACKUP_DIRECTORY
        self._changed_names: list[str] = []
        self._created_directories: list[Path] = []

    def commit(
        self,
        changes: Sequence[tuple[str, SpooledContent | None]],
        pending_manifest: bytes,
        final_manifest: bytes,
    ) -> None:
        """Apply `changes` in order: each is a name with its new content, or None to delete it.

        `pending_manifest` is in effect until all are applied. On failure, roll back and raise an
        `InputError` that names the file.
        """
        self._staging.mkdir()
        try:
            manifests = {FINAL_MANIFEST: final_manifest, _PENDING_MANIFEST: pending_manifest}
            self._stage_files(changes, manifests)
            self._apply_change(MANIFEST_NAME, self._staging / _PENDING_MANIFEST)
            for index, (name, content) in enumerate(changes):
                self._apply_change(name, None if content is None else self._staging / str(index))
            with report_write_errors(self._directory / MANIFEST_NAME):
                (self._staging / FINAL_MANIFEST).replace(self._directory / MANIFEST_NAME)
        except BaseException as error:
            if unrestored_names := self._roll_back():
                raise InputError(
                    "rollback_failed", names=", ".join(unrestored_names), backups=self._backups
                ).with_location(
                    *(error.locations if isinstance(error, InputError) else [])
                ) from error
            remove_staging_directory(self._staging)
            remove_empty_directories(self._created_directories)
            raise
        remove_staging_directory(self._staging)

    def _stage_files(
        self, changes: Sequence[tuple[str, SpooledContent | None]], manifests: Mapping[str, bytes]
    ) -> None:
        for staged_name, data in manifests.items():
            (self._staging / staged_name).write_bytes(data)
        for index, (_, content) in enumerate(changes):
            if content is not None:
                content.save(self._staging / str(index))

    def _apply_change(self, name: str, staged_path: Path | None) -> None:
        target = self._directory / name
        with report_write_errors(target):
            if target.exists(follow_symlinks=False):
                _back_up_file(target, self._backups / name)
            if staged_path is None:
                target.unlink(missing_ok=True)
            else:
                create_directories(target.parent, self._created_directories)
                staged_path.replace(target)
        self._changed_names.append(name)

    def _roll_back(self) -> list[str]:
        """Undo the applied changes, and return the names of the files that remain changed."""
        unrestored_names: list[str] = []
        for name in reversed(self._changed_names):
            # The pending manifest lists both versions, so it is valid for any mix of files.
            if name == MANIFEST_NAME and unrestored_names:
                break
            try:
                self._restore_file(name)
            except OSError:
                if name != MANIFEST_NAME:
                    unrestored_names.append(name)
        return unrestored_names

    def _restore_file(self, name: str) -> None:
        backup, target = self._backups / name, self._directory / name
        if backup.exists(follow_symlinks=False):
            backup.replace(target)
        else:
            target.unlink(missing_ok=True)


def remove_staging_directory(staging: Path) -> None:
    """Delete `staging`. A later run deletes whatever cannot be deleted now."""
    shutil.rmtree(staging, ignore_errors=True)


def _back_up_file(source: Path, backup: Path) -> None:
    backup.parent.mkdir(parents=True, exist_ok=True)
    if os.name != "nt":  # Windows cannot delete any hard link to a file that a viewer has open.
        with suppress(OSError, NotImplementedError):  # FAT and some shares have no hard links.
            os.link(source, backup, follow_symlinks=False)
            return
    shutil.copy2(source, backup, follow_symlinks=False)
