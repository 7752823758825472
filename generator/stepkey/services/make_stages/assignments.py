"""Decides which papers an exam needs, from a roster or a paper count."""

from pathlib import Path

from stepkey.errors import InputError, OptionName
from stepkey.exams.generator import PaperAssignment, assign_letters
from stepkey.exams.record import Record
from stepkey.services.sources import PathName
lazy from stepkey.assessment.roster import assign_roster_papers, read_roster


def list_assignments(record: Record) -> list[PaperAssignment]:
    """Return the assignment of each paper in `record`."""
    return [PaperAssignment(paper.id, paper.name, paper.numbered) for paper in record.papers]


def assign_papers(
    record: Record, existing_record: Record | None, roster_path: PathName | None
) -> tuple[list[PaperAssignment], list[InputError]]:
    """Return the assignments, with those of `record` first, and any notices about the roster."""
    assignments = {assignment.id: assignment for assignment in list_assignments(record)}
    if roster_path:
        notices: list[InputError] = []
        students = read_roster(Path(roster_path), notices)
        roster_assignments = assign_roster_papers(students, (existing_record or record).papers)
        assignments |= {assignment.id: assignment for assignment in roster_assignments}
        return list(assignments.values()), notices
    if existing_record and not record.exam.papers:
        assignments |= {each.id: each for each in list_assignments(existing_record)}
    paper_count = record.exam.papers or len(assignments) or 1
    if paper_count < len(assignments):
        raise InputError("fewer_papers", value=paper_count, count=len(assignments)).with_location(
            OptionName("papers")
        )
    candidates = assign_letters(paper_count + len(assignments))
    unused = [candidate for candidate in candidates if candidate.id not in assignments]
    return [*assignments.values(), *unused][:paper_count], []
