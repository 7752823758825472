"""Decides which files of an output directory a run may replace, and commits them atomically.

The manifest lists the digest of each file that stepkey wrote. A file that differs has been edited.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from stepkey.errors import InputError
from stepkey.runtime.signals import defer_signals
from stepkey.storage.file_names import fold_name
from stepkey.storage.file_system import (
    create_directories,
    find_linked_parent,
    is_regular_file,
    remove_empty_directories,
    report_write_errors,
)
from stepkey.storage.locking import lock_directory
from stepkey.storage.manifest import (
    MANIFEST_NAME,
    FileVersions,
    Manifest,
    parse_manifest,
    read_manifest_bytes,
)
from stepkey.storage.recovery import recover_staging_directories
from stepkey.storage.spool import Content, SpooledContent, compute_digest, spool_content
from stepkey.storage.transaction import Transaction

MAX_SPOOL_MEMORY_BYTES = 32 * 2**20


@dataclass(frozen=True)
class _WriteRequest:
    """The arguments of `OutputDirectory.write`, with the content spooled."""

    files: Mapping[str, SpooledContent]
    code: str
    force: bool
    protected: Collection[str]
    sweep: str

    def is_stale(self, name: str, file_code: str | None) -> bool:
        """Return whether to delete the file `name`, which was written for the exam `file_code`."""
        if name in self.files or file_code is None:
            return False
        if file_code != self.code:
            return self.force  # Another exam's key must not remain beside the new worksheet.
        return bool(self.sweep) and name.startswith(self.sweep)


@dataclass
class OutputDirectory:
    """A directory of generated files, with the state of its manifest when it was opened."""

    path: Path
    written: FileVersions = field(default_factory=dict)
    templates: str = ""  # The custom template directory that the files were rendered with.
    metadata: dict[str, Any] = field(default_factory=dict)
    _manifest_bytes: bytes | None = field(default=None, repr=False)

    @classmethod
    def open(cls, path: Path) -> OutputDirectory:
        """Return the directory at `path`, which need not exist.

        Call this before reading any file in it: `write` detects only commits after this call.
        """
        with report_write_errors(path / MANIFEST_NAME):
            data = read_manifest_bytes(path)
        manifest = parse_manifest(data)
        return cls(path, manifest.files, manifest.templates, manifest.metadata, data)

    @property
    def is_unfinished(self) -> bool:
        """Whether a run was killed during its commit, so that some files may be outdated."""
        return any(len(versions) > 1 for versions in self.written.values())

    def get_file_code(self, name: str) -> str | None:
        """Return the exam code of the file `name`, or None if it is unlisted, absent or edited."""
        target = self.path / name
        if name not in self.written or find_linked_parent(self.path, name):
            return None
        with report_write_errors(target):
            digest = compute_digest(target) if is_regular_file(target) else ""
        return _find_code(self.written, name, digest)

    def write(
        self,
        files: Iterable[tuple[str, Content]],
        code: str,
        force: bool = False,
        protected: Collection[str] = (),
        sweep: str = "",
        metadata: Mapping[str, Any] | None = None,
    ) -> dict[Path, bool]:
        """Write all of `files` or none, and return whether each path was written.

        `force` permits replacing edited files and those of an exam other than `code`. An edited
        file in `protected` is always skipped. Unedited files under the prefix `sweep` are deleted
        unless they are in `files`. `metadata` is merged into the manifest's.

        Raise `InputError` on a conflict, on an I/O error, or if another run has committed since
        `open`.
        """
        created_directories: list[Path] = []
        with report_write_errors(self.path), SpooledTemporaryFile(MAX_SPOOL_MEMORY_BYTES) as spool:
            contents = {name: spool_content(content, spool) for name, content in files}
            request = _WriteRequest(contents, code, force, protected, sweep)
            with defer_signals():
                try:
                    create_directories(self.path, created_directories)
                    with lock_directory(self.path):
                        written_names = self._commit_request(request, metadata or {})
                except BaseException:
                    remove_empty_directories(created_directories)
                    raise
        return {self.path / name: name in written_names for name in contents}

    def _commit_request(self, request: _WriteRequest, metadata: Mapping[str, Any]) -> set[str]:
        with report_write_errors(self.path / MANIFEST_NAME):
            if read_manifest_bytes(self.path) != self._manifest_bytes:
                raise InputError("concurrent_run").with_location(str(self.path))
        changes = self._plan_changes(request)
        previous = self.written
        new = {name: [[request.code, file.digest]] for name, file in changes if file is not None}
        deleted_names = {name for name, file in changes if file is None} | {
            name  # Deleted by the user, or by a killed run.
            for name, versions in previous.items()
            if any(request.is_stale(name, code) for code, _ in versions)
            and not (self.path / name).exists(follow_symlinks=False)
        }
        retained = {name: previous[name] for name in previous if name not in deleted_names}
        combined = {name: [*new[name], *previous.get(name, [])] for name in new}
        pending = Manifest(previous | combined, self.templates, self.metadata)
        final = Manifest(retained | new, self.templates, {**self.metadata, **metadata})
        final_bytes = final.serialize()
        Transaction(self.path).commit(changes, pending.serialize(), final_bytes)
        self.written, self.metadata, self._manifest_bytes = final.files, final.metadata, final_bytes

        def is_superseded(name: str, digest: str) -> bool:
            file_code = _find_code(previous, name, digest)
            if name in new:
                return request.force or file_code == request.code
            return request.is_stale(name, file_code)

        recover_staging_directories(self.path, is_superseded)
        return set(new)

    def _plan_changes(self, request: _WriteRequest) -> list[tuple[str, SpooledContent | None]]:
        """Return the changes for `Transaction.commit`, or raise `InputError` on a conflict."""
        unwritten_names = (name for name in self.written if name not in request.files)
        stale_names = {
            name: None
            for name in (unwritten_names if request.force or request.sweep else ())
            if request.is_stale(name, self.get_file_code(name))
        }
        stale_by_key = {fold_name(name): name for name in stale_names}
        changes: list[tuple[str, SpooledContent | None]] = []
        for name, content in request.files.items():
            target, alias = self.path / name, stale_by_key.get(fold_name(name))
            if link := find_linked_parent(self.path, name):
                raise InputError("linked_directory").with_location(str(link))
            with report_write_errors(target):
                # On a case-insensitive file system, a stale name and a new one can be one file.
                if alias and is_regular_file(target) and target.samefile(self.path / alias):
                    changes += [(alias, stale_names.pop(alias, None)), (name, content)]
                elif self._check_replaceable(name, request):
                    changes.append((name, content))
        return [*changes, *stale_names.items()]

    def _check_replaceable(self, name: str, request: _WriteRequest) -> bool:
        """Return whether to write `name` or skip it. Raise `InputError` on a conflict."""
        target = self.path / name
        if target.is_dir():
            raise InputError("is_a_folder").with_location(str(target))
        if not target.exists():
            return True
        digest = compute_digest(target) if is_regular_file(target) else ""
        file_code = _find_code(self.written, name, digest)
        if file_code == request.code or digest == request.files[name].digest:
            return True
        if name in request.protected and file_code is None:
            return False
        if not request.force:
            raise InputError("other_exam" if file_code else "edited").with_location(str(target))
        return True


def _find_code(versions: FileVersions, name: str, digest: str) -> str | None:
    return next((code for code, listed in versions.get(name, []) if listed == digest), None)
