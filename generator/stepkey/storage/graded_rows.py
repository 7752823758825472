"""Compares two gradings of an exam, to find the students whose marks a regrade would discard."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

MARK_SUFFIX = " mark"
MAX_CLEARED_ROW_SHARE = 0.1  # Of the rows in which one cleared cell counts as a correction.


class GradedRow(NamedTuple):
    """One graded student. `cells` has a checksum for each answer and each teacher's mark."""

    student: str
    name: str
    paper: str
    cells: dict[str, int]  # By label, or by label + MARK_SUFFIX.

    @property
    def identity(self) -> tuple[str, str, str]:
        # Without a student number on the sheet, `student` is a copy of `paper`.
        return "" if self.student == self.paper else self.student, self.name, self.paper


RowPair = tuple[GradedRow, GradedRow]


def find_lost_rows(
    previous: Sequence[GradedRow],
    current: Sequence[GradedRow],
    is_same_sheet: bool,
    ignored_labels: Collection[str] = (),
) -> list[GradedRow]:
    """Return the rows of `previous` that `current` neither contains nor corrects.

    Corrections count only if `is_same_sheet`. Cells of `ignored_labels` are not compared.
    """
    lost = [_remove_labels(row, ignored_labels) for row in previous]
    unmatched = list(current)
    match_count = len(_match_rows(lost, unmatched, _get_identity, _contains_cells))
    if not is_same_sheet:
        return lost
    pairs = _match_rows(lost, unmatched, _get_identity, lambda old, new: True)
    match_count += len(pairs)

    # A second class can have the same numbers or names, so most identities must be unchanged.
    if len(lost) <= max(match_count, 1):
        pairs += _match_rows(lost, unmatched, lambda row: None, _is_same_student)
    if len(lost) <= match_count:
        pairs += _match_rows(lost, unmatched, lambda row: None, _differs_in_one_field)

    # Deleting one of a student's duplicate rows leaves that student graded.
    identities = {row.identity for row in current if any(row.identity[:2])}
    lost = [row for row in lost if row.identity not in identities]

    return lost + _find_overwritten_rows(pairs, len(previous))


def _find_overwritten_rows(pairs: list[RowPair], row_count: int) -> list[GradedRow]:
    """Return the old rows of `pairs` whose cells have changed too much to be corrections."""
    cleared = [_count_cells(old.cells.keys() - new.cells.keys()) for old, new in pairs]
    changed = [
        _count_cells(key for key, _ in old.cells.items() - new.cells.items()) for old, new in pairs
    ]
    max_cleared = 0 if sum(map(bool, cleared)) > max(row_count * MAX_CLEARED_ROW_SHARE, 1) else 1
    are_most_rows_changed = sum(map(bool, changed)) > max(row_count / 2, 1)
    return [
        old
        for (old, _), cleared_count, changed_count in zip(pairs, cleared, changed, strict=True)
        if cleared_count > max_cleared
        or changed_count > (0 if are_most_rows_changed else max(len(old.cells) / 2, 1))
    ]


def _match_rows(
    previous: list[GradedRow],
    current: list[GradedRow],
    get_key: Callable[[GradedRow], Hashable],
    is_match: Callable[[GradedRow, GradedRow], bool],
) -> list[RowPair]:
    """Remove and return one-to-one pairs of rows that have equal keys and satisfy `is_match`."""
    candidates: dict[Hashable, list[GradedRow]] = defaultdict(list)
    for row in current:
        candidates[get_key(row)].append(row)
    pairs, unmatched = [], []
    for old in previous:
        rows = candidates[get_key(old)]
        index = next((index for index, new in enumerate(rows) if is_match(old, new)), None)
        if index is None:
            unmatched.append(old)
        else:
            pairs.append((old, rows.pop(index)))
    previous[:] = unmatched
    current[:] = [row for rows in candidates.values() for row in rows]
    return pairs


def _get_identity(row: GradedRow) -> Hashable:
    return row.identity


def _remove_labels(row: GradedRow, labels: Collection[str]) -> GradedRow:
    keys = (key for key in row.cells if key.removesuffix(MARK_SUFFIX) not in labels)
    return row._replace(cells={key: row.cells[key] for key in keys})


def _contains_cells(old: GradedRow, new: GradedRow) -> bool:
    return old.cells.items() <= new.cells.items()


def _is_same_student(old: GradedRow, new: GradedRow) -> bool:
    """Return whether the number or the name, and at least half of the cells, are unchanged."""
    fields = zip(old.identity[:2], new.identity[:2], strict=True)
    return any(before and before == after for before, after in fields) and (
        2 * len(old.cells.items() & new.cells.items()) >= len(old.cells)
    )


def _differs_in_one_field(old: GradedRow, new: GradedRow) -> bool:
    """Return whether only one of the number, the name and the paper has changed."""
    fields = zip(old.identity, new.identity, strict=True)
    return sum(before != after for before, after in fields) == 1 and _contains_cells(old, new)


def _count_cells(keys: Iterable[str]) -> int:
    """Count the marks of one question once, as a single cell can set all of them."""
    return len(
        {
            "".join(takewhile(str.isdigit, key)) + MARK_SUFFIX if key.endswith(MARK_SUFFIX) else key
            for key in keys
        }
    )
