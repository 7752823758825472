"""Checks a whole answer key: an exam file with answers, a table, or a record."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations, islice
from pathlib import Path
from typing import Any

from stepkey.errors import ErrorLocation, InputError, add_error_location
from stepkey.exams.exam import Question, open_exam
from stepkey.exams.record_file import (
    build_record_registry,
    deserialize_item,
    read_json,
    validate_record_key,
)
from stepkey.exams.recorded_key import find_key_differences
from stepkey.expressions.values import as_json, choose_separator
from stepkey.grading.grader import TypedAnswer, grade_answers
from stepkey.grading.verdicts import PartResult, Verdict
from stepkey.kinds import KindRegistry
from stepkey.parsing.files import nest_dotted_keys, parse_value, strip_numpy_types
from stepkey.parsing.tables import Row, match_heading, read_mapped_table
from stepkey.parsing.validation import normalize_key
from stepkey.problem.item import ExamItem, build_item
from stepkey.problem.kind import Kind
from stepkey.verification.key_columns import (
    KeyColumn,
    check_heading_spelling,
    is_empty_marker,
    resolve_heading,
)
from stepkey.verification.name_resolution import check_name_matches_givens, resolve_part

MAX_CACHED_COLUMNS = 4096
MAX_COLUMN_SPLITS = 300
# If every split of a row's columns fails, the error with the lowest rank is raised. Default: 0.
_SPLIT_ERROR_RANKS = {
    "name_contradicts_givens": -1,
    "part_unavailable": 1,
    "missing": 2,
    "either": 3,
}


@dataclass(frozen=True)
class CheckedQuestion:
    """The results for one question of a key."""

    number: int
    item: ExamItem
    results: list[PartResult]
    paper: str = ""
    locations: Sequence[str | ErrorLocation] = ()  # The row, if the key is a table.


@dataclass
class KeyReport:
    """The results and notices for a whole key."""

    questions: list[CheckedQuestion] = field(default_factory=list)
    notices: list[InputError] = field(default_factory=list)
    lang: str = ""  # The language that the file declares, if any.
    unread_columns: list[str] = field(default_factory=list)  # Headings of unchecked values.

    @property
    def results(self) -> list[PartResult]:
        return [result for question in self.questions for result in question.results]

    @property
    def passed(self) -> bool:
        """Whether at least one answer was checked, all are correct, and no column is unread."""
        verdicts = {result.verdict for result in self.results}
        return verdicts == {Verdict.CORRECT} and not self.unread_columns

    def to_json(self) -> dict[str, Any]:
        entries = []
        for question in self.questions:
            paper = {"paper": question.paper} if question.paper else {}
            entries += [
                serialize_result(question.number, result) | paper for result in question.results
            ]
        unread = {"unread_columns": self.unread_columns} if self.unread_columns else {}
        return {"results": entries, **unread}


def serialize_result(question: int, result: PartResult) -> dict[str, Any]:
    """Return the JSON object for `result`, which belongs to question number `question`."""
    return {
        "question": question,
        "part": result.part,
        "claimed": result.typed,
        "expected": as_json(result.expected),
        "verdict": result.verdict.value,
        "mistake": result.mistake,
        "cause": str(result.error) if result.error else result.cause or None,
    }


def check_answers(
    question: Question, answers: Mapping[str, TypedAnswer]
) -> tuple[ExamItem, list[PartResult]]:
    """Grade `answers`, keyed by part names as typed, and return the item with the results.

    Raises InputError if a name is unknown or ambiguous, or if two names denote one part.
    """
    default_item, claims = question.build_own_item(), {}
    for name, typed in answers.items():
        part = resolve_part(default_item, name)
        if part in claims:
            raise InputError("twice", name=part)
        claims[part] = typed
    item = build_item(default_item.problem, claims, question.digits)
    return item, grade_answers(item, claims)


def check_exam(path: Path) -> KeyReport:
    """Return the report for the answers in the exam file at `path`."""
    exam = open_exam(path)
    report = KeyReport(lang=exam.lang)
    for number, question in enumerate(exam.questions, 1):
        with add_error_location(str(path), ErrorLocation("question", number)):
            if question.answers:
                report.questions.append(
                    CheckedQuestion(number, *check_answers(question, question.answers))
                )
            else:
                report.notices.append(
                    InputError("no_answers").with_location(ErrorLocation("question", number))
                )
    return report


def check_record(path: Path) -> KeyReport:
    """Return the report for each stored answer, and each incorrect stored letter, of a record."""
    raw, report = read_json(path), KeyReport()
    with add_error_location(str(path)):
        table = validate_record_key(raw)
        registry = build_record_registry(table.get("kinds", {}))
        for paper in table["papers"]:
            for number, stored in enumerate(paper["problems"], 1):
                with add_error_location(
                    ErrorLocation("paper", paper["id"]), ErrorLocation("question", number)
                ):
                    item = deserialize_item(stored, registry)
                    if results := _check_stored_item(item, stored):
                        report.questions.append(CheckedQuestion(number, item, results, paper["id"]))
    return report


def _check_stored_item(item: ExamItem, stored: Mapping[str, Any]) -> list[PartResult]:
    """Return a result for each stored answer of `item`, then one for each incorrect letter."""
    results = {
        part.name: PartResult(
            part.name, _format_stored_value(recorded), part.answer, Verdict.CORRECT
        )
        for part, name in zip(item.parts, stored["labels"], strict=True)
        if not part.is_essay
        for recorded in [stored["answers"][name]]
    }
    answers: dict[str, str] = {}
    letters: dict[str, str] = {}
    for difference in find_key_differences(item, stored):
        target = letters if difference.field == "letter" else answers
        target[difference.part.name] = _format_stored_value(difference.recorded)
    open_item = item.with_parts(replace(part, answer_type=part.value_type) for part in item.parts)
    results |= {result.part: result for result in grade_answers(open_item, answers)}
    return [*results.values(), *grade_answers(item, letters)]


def _format_stored_value(stored: object) -> str:
    if isinstance(stored, list):
        return choose_separator(stored).join(map(_format_stored_value, stored))
    return str(stored)


def check_table(path: Path) -> KeyReport:
    """Return the report for the table at `path`, which has one question per row.

    Raises InputError if the table has no `kind` column or a row is invalid.
    """
    headings: dict[str, str] = {}  # As typed, by column name.

    def register_heading(heading: str) -> str:
        head, dot, index = heading.partition(".")
        column = match_heading(heading, "kind") or normalize_key(head) + dot + index or heading
        headings[column] = heading
        return column

    def map_header(header: list[str]) -> list[str | None]:
        """Return the column names. A blank heading gets its number, except the pandas index."""
        return [
            register_heading(cell or f"#{index + 1}") if cell or index else None
            for index, cell in enumerate(header)
        ]

    table = read_mapped_table(path, map_header, is_anchor="kind".__eq__)
    if not table.columns:
        raise InputError("no_column", name="kind").with_location(str(path))
    report, registry = KeyReport(notices=list(table.notices)), KindRegistry(path.parent)

    @lru_cache(maxsize=MAX_CACHED_COLUMNS)
    def resolve_column(kind: Kind[Any], column: str) -> KeyColumn:
        return resolve_heading(kind, headings[column])

    for number, row in enumerate(table.rows, 1):
        with add_error_location(str(path), *row.get_location()):
            if row.overflows:
                raise InputError("row_overflows")
            if not row.get_cell("kind"):
                raise InputError("missing", name="kind")
            kind = registry.find_kind(row.get_cell("kind"))
            columns = {
                column: resolve_column(kind, column) for column in row.cells if column != "kind"
            }
            for column, resolved in columns.items():
                is_unread = resolved.is_unknown and not is_empty_marker(row.get_cell(column))
                if is_unread and resolved.heading not in report.unread_columns:
                    check_heading_spelling(kind, resolved.heading)
                    report.unread_columns.append(resolved.heading)
                    notice = InputError("unread_column", name=resolved.heading, kind=kind.name)
                    report.notices.append(notice.with_location(*row.get_location(column)))
            item, results = _check_row(kind, row, columns)
        if results:
            report.questions.append(
                CheckedQuestion(number, item, results, locations=row.get_location())
            )
        else:
            report.notices.append(InputError("no_answers").with_location(*row.get_location()))
    return report


def _check_row(
    kind: Kind[Any], row: Row, columns: Mapping[str, KeyColumn]
) -> tuple[ExamItem, list[PartResult]]:
    """Return the item and results for `row`. Raises InputError if no column split is valid.

    A name such as `recall` may be a given or a part. It is a given only if the row requires it.
    """
    claims = [column for column in columns if columns[column].is_part]
    givens = [
        column
        for column in columns
        if columns[column].given and (column in claims or _has_value(row, column))
    ]
    base_names = {column: column.partition(".")[0] for column in givens}
    ambiguous_names = list(
        dict.fromkeys(base_names[column] for column in givens if column in claims)
    )
    errors: list[InputError] = []
    for chosen in islice(_iter_subsets(ambiguous_names), MAX_COLUMN_SPLITS):
        given_columns = [
            column for column in givens if column not in claims or base_names[column] in chosen
        ]
        try:
            values = _index_by_name(
                (columns[column].given, _read_given(row, column)) for column in given_columns
            )
            read_givens = kind.read_givens(nest_dotted_keys(values))
            for column in given_columns:
                check_name_matches_givens(kind, read_givens, columns[column].name)
            answers = (
                (columns[column].name, _read_claim(row, column))
                for column in claims
                if column not in given_columns
            )
            return check_answers(Question(kind, given=read_givens), _index_by_name(answers))
        except InputError as error:
            errors.append(error)
    # The most likely split is the one that failed at the latest stage.
    raise min(errors, key=lambda error: _SPLIT_ERROR_RANKS.get(error.code, 0))


def _index_by_name[T](pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Return `pairs` as a dict. Raises InputError if two columns have the same name."""
    values: dict[str, T] = {}
    for name, value in pairs:
        if name in values:
            raise InputError("twice", name=name)
        values[name] = value
    return values


def _has_value(row: Row, column: str) -> bool:
    """Return whether the cell is not NaN, which pandas writes in a column that a row omits."""
    return row.get_cell(column).lower() != "nan"


def _iter_subsets(names: list[str]) -> Iterator[tuple[str, ...]]:
    """Yield the subsets of `names`, prefixes first, because givens are usually on the left."""
    yield from (tuple(names[:size]) for size in range(len(names) + 1))
    for size in range(1, len(names)):
        yield from combinations(names, size)


def _read_given(row: Row, column: str) -> Any:
    typed = row.get_answer(column)
    if isinstance(typed, InputError):
        raise typed.with_location(column)
    return parse_value(typed)


def _read_claim(row: Row, column: str) -> TypedAnswer:
    typed = row.get_answer(column)
    if isinstance(typed, InputError):
        return typed.with_location(*row.get_location(column))
    return strip_numpy_types(typed)
