"""Error messages for invalid exam files, kind files, givens and records."""

import json
from copy import deepcopy
from pathlib import Path

import pytest

import stepkey
from stepkey import kinds
from stepkey.declarative.from_file import build_kind
from stepkey.declarative.schema import LevelTables, parse_translations
from stepkey.errors import InputError
from stepkey.exams.exam import read_exam
from stepkey.exams.record_file import open_record
from stepkey.exams.recorded_key import KeySource
from stepkey.problem.kind import LEVELS
from stepkey.verification.keys import check_record

STEP = {"name": "total", "formula": "n + twice", "ask": "Find the total."}
KIND = {"title": "Sum", "text": "{n}", "draw": {"n": "2..9", "twice": "2 n"}, "step": [STEP]}
DELETE_FIELD = object()


def get_error_message(function, *arguments):
    """Return the message of the InputError that `function` raises, which must be localized."""
    with pytest.raises(InputError) as raised:
        function(*arguments)
    assert raised.value.format_message("ko") != str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"titel": "x"}, "“titel” is not a known key. Did you mean"),
        ({"title": "x", "Title": "y"}, "“title” is given twice."),
        ({"title": "x" * 201}, "has 201 characters, and the maximum is 200."),
        ({"credit": {"Follow-Through": 2}}, "credit, follow_through: 2 is not between"),
        ({"credit": {"imprecize": 1}}, "credit: “imprecize” is not a known key. Did you mean"),
        ({"question": [{"knid": "means"}]}, "question 1: “knid” is not a known key."),
        ({"question": [{"count": 2}]}, "question 1: kind is missing."),
        ({"question": [{"kind": " "}]}, "question 1, kind: “ ” is blank"),
    ],
)
def test_exam_error_names_field_and_value(table, expected):
    assert expected in get_error_message(read_exam, table)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"step": [STEP, {"name": "b", "formla": "n"}]}, "step 2: “formla” is not a known key."),
        ({"step": [{"name": "b"}]}, "step 1: formula is missing."),
        ({"step": [None] * 10**6}, "step: There are 1000000 items, and the maximum is 100."),
        ({"step": STEP | {"mistakes": {"m": {"why": "x"}}}}, "step 1, mistakes, m: formula is"),
        ({"step": STEP | {"mistakes": {"1m": {}}}}, "step 1, mistakes, 1m: “1m” can't be a name"),
        ({"level": {"Easy": {"txt": "x"}}}, "level, easy: “txt” is not a known key. Did you"),
        ({"title": {"kr": "x"}}, "title: “kr” is not a known key."),
        ({"draw": {"n": []}}, "draw, n: “[]” has too few items: 0, and the minimum is 1."),
    ],
)
def test_kind_file_error_names_field_and_value(changes, expected):
    assert expected in get_error_message(build_kind, "sum", KIND | changes)


def test_kind_file_schema_declares_every_level():
    assert tuple(LevelTables.__annotations__) == LEVELS


def test_translations_are_ordered_by_language():
    assert list(parse_translations({"KO": "합", "en": "Sum"})) == ["en", "ko"]


def test_kind_file_givens_match_any_case_and_derive_omitted_values():
    kind = build_kind("sum", KIND)
    assert kind.read_givens({"N": 3}).to_table() == {"n": 3, "twice": 6}
    assert get_error_message(kind.read_givens, {"nn": 3}).startswith("“nn” is not a known key.")
    assert get_error_message(kind.read_givens, {}).startswith("n is missing")


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (["a"], "train, item 1: “['a']” has too few items: 1, and the minimum is 2."),
        ([], "train, item 1: “[]” has too few items: 0, and the minimum is 2."),
        (["a", "b", "c"], "train, item 1: There are 3 items, and the maximum is 2."),
    ],
)
def test_tuple_error_names_item_count_and_limit(row, expected):
    assert (
        get_error_message(kinds.find_kind("naive-bayes").read_givens, {"train": [row]}) == expected
    )


@pytest.fixture
def record(tmp_path):
    exam_path = tmp_path / "exam.toml"
    exam_path.write_text('seed = 1\n[[question]]\nkind = "confusion-matrix"\nstyle = "choice"\n')
    stepkey.make(exam_path, out=tmp_path / "out", format="md")
    return json.loads((tmp_path / "out/record.json").read_text("utf-8"))


def write_damaged_record(directory: Path, record, path, value) -> Path:
    """Write a copy of `record` with the field at `path` set to `value`, and return its path."""
    parent = damaged = deepcopy(record)
    for key in path[:-1]:
        parent = parent[key]
    if value is DELETE_FIELD:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    output_path = directory / "damaged.json"
    output_path.write_text(json.dumps(damaged))
    return output_path


def iterate_paths(value, prefix=()):
    """Yield the path of each field in `value`, and of the first item of each list."""
    if isinstance(value, dict):
        children = value.items()
    elif isinstance(value, list):
        children = enumerate(value[:1])
    else:
        return
    for key, child in children:
        yield (*prefix, key)
        yield from iterate_paths(child, (*prefix, key))


FIRST_ITEM_PATH = ("papers", 0, "problems", 0)


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        (("format",), "2", "format: “2” is not an integer. The record is damaged"),
        (("format",), 3, "This has format 3"),
        (("seed",), DELETE_FIELD, "seed is missing. The record is damaged"),
        (("papers",), [], "papers: “[]” has too few items"),
        (("papers", 0, "numbered"), "no", "papers, item 1, numbered: “no” is not true or false."),
        (("exam", "page"), "a9", "exam, page: “a9” is not allowed"),
        (
            (*FIRST_ITEM_PATH, "digits"),
            10**9,
            "problems, item 1, digits: 1000000000 is not a whole number",
        ),
        (
            (*FIRST_ITEM_PATH, "significant"),
            DELETE_FIELD,
            "problems, item 1: significant is missing.",
        ),
        ((*FIRST_ITEM_PATH, "answers"), {}, "paper A, question 1, answers: "),
        ((*FIRST_ITEM_PATH, "letters"), DELETE_FIELD, "paper A, question 1, letters: "),
    ],
)
def test_record_error_names_damaged_field(tmp_path, record, path, value, expected):
    damaged_path = write_damaged_record(tmp_path, record, path, value)
    assert expected in get_error_message(open_record, damaged_path)


@pytest.mark.parametrize("value", [DELETE_FIELD, None, "x", "", -1, [], [[]], {"x": 1}])
def test_damaged_record_opens_or_raises_input_error(tmp_path, record, value):
    for path in iterate_paths(record):
        damaged_path = write_damaged_record(tmp_path, record, path, value)
        for read_record in (check_record, lambda path: open_record(path, KeySource.RECORDED)):
            try:
                read_record(damaged_path)
            except InputError as error:
                assert error.format_message("en") != error.format_message("ko")
