"""Builds reproducible zip archives, with fixed timestamps and platform metadata."""

from collections.abc import Iterable
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from stepkey.storage.spool import Content, iterate_chunks

_UNIX_SYSTEM_ID = 3


def build_zip_archive(members: Iterable[tuple[str, Content]]) -> bytes:
    """Return a zip archive of `members`, which are (name, content) pairs."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in members:
            entry = ZipInfo(name)
            entry.create_system, entry.external_attr = _UNIX_SYSTEM_ID, 0o644 << 16
            entry.compress_type = ZIP_DEFLATED
            with archive.open(entry, "w") as file:
                file.writelines(iterate_chunks(content))
    return buffer.getvalue()
