"""Buffers output files until all are rendered. Those of a large class do not fit in memory."""

from collections.abc import Iterable, Iterator
from hashlib import file_digest, sha256
from pathlib import Path
from typing import IO, NamedTuple

Content = bytes | Iterable[str | bytes]  # A whole file, or its chunks.

CHUNK_BYTES = 2**20
DIGEST_LENGTH = 24  # Hexadecimal digits.


def iterate_chunks(content: Content) -> Iterator[bytes]:
    """Yield `content` as chunks of bytes, with text encoded in UTF-8."""
    for chunk in [content] if isinstance(content, bytes) else content:
        yield chunk.encode() if isinstance(chunk, str) else chunk


def read_chunks(file: IO[bytes], start: int, end: int) -> Iterator[bytes]:
    """Return an iterator over the bytes of `file` from `start` to `end`, in chunks."""
    file.seek(start)
    return (file.read(min(CHUNK_BYTES, end - offset)) for offset in range(start, end, CHUNK_BYTES))


class SpooledContent(NamedTuple):
    """The byte range of one file in `spool`, with the digest of its content."""

    spool: IO[bytes]
    start: int
    end: int
    digest: str

    def save(self, path: Path) -> None:
        """Write the content to `path`. Raise FileExistsError if it exists."""
        with path.open("xb") as file:
            file.writelines(read_chunks(self.spool, self.start, self.end))


def spool_content(content: Content, spool: IO[bytes]) -> SpooledContent:
    """Append `content` to `spool`, and return its range and digest."""
    start, digest = spool.tell(), sha256()
    for chunk in iterate_chunks(content):
        spool.write(chunk)
        digest.update(chunk)
    return SpooledContent(spool, start, spool.tell(), digest.hexdigest()[:DIGEST_LENGTH])


def compute_digest(path: Path) -> str:
    """Return the first DIGEST_LENGTH hexadecimal digits of the SHA-256 of the file `path`."""
    with path.open("rb") as file:
        return file_digest(file, sha256).hexdigest()[:DIGEST_LENGTH]
