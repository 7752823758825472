"""The public labels of papers whose ids identify students."""

import json
from hashlib import sha256
from itertools import count

from stepkey.exams.record import Record

# Consonants only, so that a label is neither a word nor a number.
VERSION_ALPHABET = "BCDFGHJKMNPQRSTVWXZ"
VERSION_LENGTH = 4  # Longer than any lettered paper id.


def compute_version_labels(record: Record) -> dict[str, str]:
    """Return the version label of each numbered paper, by paper id.

    A label is hashed from the seed and the paper's id, so it stays valid on a printed worksheet
    when other papers are added or removed. Changing the hash invalidates those worksheets.
    """
    used_ids = {paper.id for paper in record.papers}
    labels = {}
    for paper in record.papers:
        if paper.numbered:
            candidates = (_hash_label(record.seed, paper.id, attempt) for attempt in count())
            labels[paper.id] = next(label for label in candidates if label not in used_ids)
            used_ids.add(labels[paper.id])
    return labels


def _hash_label(seed: int | str, paper_id: str, attempt: int) -> str:
    digest = sha256(json.dumps(["version", str(seed), paper_id, attempt]).encode()).digest()
    return "".join(
        VERSION_ALPHABET[byte % len(VERSION_ALPHABET)] for byte in digest[:VERSION_LENGTH]
    )
