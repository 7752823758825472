"""Removes students' names and numbers from papers, for documents that are published."""

from stepkey.exams.record import Paper, Record
from stepkey.exams.version_labels import compute_version_labels


def anonymize_papers(record: Record) -> list[Paper]:
    """Return the papers of `record` without names, and with version labels for student numbers."""
    labels = compute_version_labels(record)
    return [Paper(labels.get(paper.id, paper.id), paper.items) for paper in record.papers]
