"""Writes `record.json`, and reads it in the current or an earlier format."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from stepkey.errors import ErrorLocation, InputError, add_error_location
from stepkey.exams.exam import read_exam
from stepkey.exams.record import Paper, Record, get_part_labels
from stepkey.exams.record_schema import (
    ITEM_SCHEMA_BY_FORMAT,
    StoredFormat,
    StoredHeader,
    StoredItem,
    StoredKey,
    StoredRecord,
)
from stepkey.exams.recorded_key import KeyResolver, KeySource
from stepkey.expressions.rounding import Precision
from stepkey.expressions.values import as_json
from stepkey.grading.mistakes import get_detectable_mistakes
from stepkey.kinds import KindRegistry
from stepkey.parsing.files import read_text
from stepkey.parsing.validation import validate_input
from stepkey.problem.givens import coerce_number, serialize_value
from stepkey.problem.item import ExamItem, build_item
from stepkey.problem.problem import Problem

FORMAT = 2


def serialize_record(record: Record) -> str:
    """Return the JSON text, with one line for each paper so that it is quick to compare."""
    header = {
        "format": FORMAT,
        "code": record.code,
        "seed": record.seed,
        "exam": record.exam.to_table(),
        "kinds": record.exam.own_kinds,
        "wording": record.wording or {},
        "avoided": record.avoided,
        "redraws": record.redraws,
        "examples": [_serialize_item(n, item) for n, item in enumerate(record.examples, 1)],
    }
    papers = (
        {
            "id": paper.id,
            "name": paper.name,
            "numbered": paper.numbered,
            "problems": [_serialize_item(n, item) for n, item in enumerate(paper.items, 1)],
        }
        for paper in record.papers
    )
    lines = [f' "{key}": {json.dumps(value, ensure_ascii=False)},' for key, value in header.items()]
    body = ",\n".join(f"  {json.dumps(paper, ensure_ascii=False)}" for paper in papers)
    return "\n".join(["{", *lines, ' "papers": [', body, " ]", "}", ""])


def _serialize_item(question_number: int, item: ExamItem) -> dict[str, Any]:
    table = {
        "kind": item.kind.name,
        "setting": item.setting,
        "given": item.givens.to_table(),
        "answers": {part.name: as_json(part.answer) for part in item.parts},
        "labels": get_part_labels(question_number, item),
        "points": serialize_value(item.points),
        "digits": item.precision.digit_count,
        "significant": item.precision.is_significant,
        "traps": get_detectable_mistakes(item),
    }
    if item.options:
        table["options"] = {name: as_json(tuple(values)) for name, values in item.options.items()}
        table["letters"] = {part.name: part.correct_letters for part in item.parts if part.options}
    return table


def deserialize_item(table: StoredItem, registry: KindRegistry) -> ExamItem:
    """Return a stored item with its stored options, and with answers that are computed again."""
    with add_error_location("kind"):
        kind = registry.find_kind(table["kind"])
    with add_error_location("given"):
        givens = kind.read_givens(table["given"])
    with add_error_location("points"):
        points = coerce_number(table["points"])
    # Format 1 has no `significant`. Its rounding rule follows from each item's own answers.
    precision: int | Precision = table["digits"]
    if "significant" in table:
        precision = Precision(table["digits"], table["significant"])
    item = build_item(Problem(kind, givens, table["setting"]), table["labels"], precision, points)
    item.solver.detectable_mistakes = [m for m in table["traps"] if m in item.trace.mistakes]
    if len(table["labels"]) != len(item.parts):
        raise InputError("damaged_record", detail="labels")
    parts = dict(zip(table["labels"], item.parts, strict=True))
    stored_options = table.get("options", {})
    _require_keys("labels", parts, stored_options)
    with add_error_location("options"):
        item = item.with_parts(
            parts[name].with_options(map(parts[name].answer_type.deserialize_value, options))
            for name, options in stored_options.items()
        )
    _require_keys("answers", table["answers"], parts)
    choice_names = (name for name, part in zip(parts, item.parts, strict=True) if part.options)
    _require_keys("letters", table.get("letters", {}), choice_names)
    return item


def _require_keys(field: str, table: Mapping[str, object], part_names: Iterable[str]) -> None:
    """Raise InputError unless `table`, an item's `field`, has each of `part_names`."""
    for name in part_names:
        if name not in table:
            raise InputError("missing", name=name).with_location(field).with_hint("restore_record")


def read_json(path: Path) -> Any:
    """Return the JSON in `path`, with exact decimals. Raise InputError if it is not JSON."""
    source = read_text(path)
    try:
        return json.loads(source, parse_float=Decimal)
    except json.JSONDecodeError as error:
        location = ErrorLocation("line", error.lineno)
        raise InputError("json", reason=error.msg).with_location(str(path), location) from None
    except RecursionError, ValueError:
        raise InputError("not_a_record").with_location(str(path)) from None


def _validate_stored[T](schema: type[T], table: object) -> T:
    """Return `table` as `schema`. Raise InputError that names the damaged field otherwise."""
    try:
        return validate_input(schema, table, strict=True)
    except InputError as error:
        raise error.with_hint("restore_record") from None


def _select_item_schema(table: object) -> Any:
    """Return the item schema of the record `table`. Raise InputError if it has no known format."""
    if not isinstance(table, dict) or not {"format", "papers"} <= table.keys():
        raise InputError("not_a_record")
    format_number = _validate_stored(StoredFormat, table)["format"]
    if format_number > FORMAT:
        raise InputError("newer_format", found=format_number, known=FORMAT)
    if format_number not in ITEM_SCHEMA_BY_FORMAT:
        error = InputError("out_of_range", value=format_number, least=1, most=FORMAT)
        raise error.with_location("format").with_hint("restore_record")
    return ITEM_SCHEMA_BY_FORMAT[format_number]


def validate_record_key(table: object) -> StoredKey[StoredItem]:
    """Return the kinds and the papers' items of the record `table`, or raise InputError."""
    item_schema = _select_item_schema(table)
    return _validate_stored(StoredKey[item_schema], table)  # type: ignore[valid-type]


def build_record_registry(sources: Mapping[str, Any]) -> KindRegistry:
    """Return the registry of the kind files in `sources`, a record's `kinds`."""
    with add_error_location("kinds"):
        return KindRegistry.from_record(sources)


def _deserialize_header(table: StoredHeader, registry: KindRegistry) -> Record:
    """Return the record without its papers and examples."""
    with add_error_location("exam"):
        exam = read_exam(table["exam"], registry=registry)
    return Record(
        exam,
        table["seed"],
        avoided=table["avoided"],
        redraws=table["redraws"],
        code=table["code"],
        wording=table.get("wording"),
    )


def read_record_header(path: Path) -> Record:
    """Return the record in `path` without its papers, which take far longer to read."""
    table = read_json(path)
    with add_error_location(str(path)):
        _select_item_schema(table)
        header = _validate_stored(StoredHeader, table)
        return _deserialize_header(header, build_record_registry(header["kinds"]))


def open_record(path: Path, key: KeySource | None = None) -> Record:
    """Return the record in `path`.

    If a stored answer or letter differs from the recomputed one, `key` decides which applies.
    Without `key`, that raises KeyMismatchError.
    """
    raw, resolver = read_json(path), KeyResolver(key)
    with add_error_location(str(path)):
        item_schema = _select_item_schema(raw)
        table = _validate_stored(StoredRecord[item_schema], raw)  # type: ignore[valid-type]
        papers, registry = [], build_record_registry(table["kinds"])
        for paper in table["papers"]:
            items = []
            for question_number, stored in enumerate(paper["problems"], 1):
                with add_error_location(ErrorLocation("paper", paper["id"])):
                    with add_error_location(ErrorLocation("question", question_number)):
                        item = deserialize_item(stored, registry)
                    items.append(resolver.resolve_item(item, stored, paper["id"]))
            papers.append(Paper(paper["id"], items, paper["name"], paper["numbered"]))
        resolver.raise_if_undecided()
        examples = []
        for example_number, stored in enumerate(table["examples"], 1):
            with add_error_location("examples", ErrorLocation("item", example_number)):
                examples.append(deserialize_item(stored, registry))
        return replace(_deserialize_header(table, registry), papers=papers, examples=examples)
