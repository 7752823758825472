"""Excludes concurrent commits to one output directory."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from filelock import FileLock, Timeout

from stepkey.errors import InputError
from stepkey.storage.file_system import report_write_errors

LOCK_NAME = ".stepkey.lock"
_LOCKS_UNSUPPORTED = (errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP)


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Hold an operating system lock on `directory`, which is released if the process dies.

    Raise `InputError` if another run holds it. On a network share that has no locks, the body runs
    unlocked.
    """
    lock_path = directory / LOCK_NAME
    with report_write_errors(directory):
        if lock_path.is_symlink():
            lock_path.unlink(missing_ok=True)
        lock = FileLock(lock_path, blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError("concurrent_run").with_location(str(directory)) from None
        except OSError as error:
            if error.errno not in _LOCKS_UNSUPPORTED:
                raise
    try:
        yield
    finally:
        # On Unix, filelock rejects an unlinked inode, so unlinking before the release is safe.
        # On Windows the unlink fails, and the release deletes the file.
        with suppress(OSError):
            lock_path.unlink()
        lock.release()
