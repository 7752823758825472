"""Resolution of localized titles to kinds."""

import json
from pathlib import Path
from unicodedata import normalize

import pytest

from stepkey import kinds, wording
from stepkey.errors import InputError
from stepkey.services.sources import is_exam_file


@pytest.mark.parametrize("lang", wording.LANGUAGES)
def test_every_title_resolves_to_its_kind(lang):
    for name in kinds.list_builtin_kinds():
        title = wording.read_title(lang, name)
        for text in (title, title.replace(" ", ""), normalize("NFD", title), f" {title.upper()} "):
            assert kinds.resolve_title(text) == name
            assert not is_exam_file(text)


def test_title_and_name_produce_same_exam_code(run):
    Path("exam.toml").write_text('[[question]]\nkind = "혼동행렬"', "utf-8")
    codes = set()
    for index, source in enumerate(["confusion-matrix", "혼동 행렬", "exam.toml"]):
        run("make", source, "--seed", 1, "--format", "md", "--out", index)
        codes.add(json.loads(Path(f"{index}/record.json").read_text("utf-8"))["code"])
    assert len(codes) == 1


def test_other_commands_accept_titles(run):
    assert run("list", "혼동 행렬", "--json")["kinds"][0]["kind"] == "confusion-matrix"
    run("solve", "혼동 행렬", "tp=4", "fp=1", "fn=2", "tn=3")
    run("practice", "혼동 행렬", typed="")
    assert "confusion-matrix.toml" in run("templates", "custom", "혼동 행렬").stdout
    Path("key.csv").write_text("kind,tp,fp,fn,tn,precision\n혼동 행렬,4,1,2,3,0.8\n", "utf-8")
    run("verify", "key.csv")


@pytest.mark.parametrize("separator", ["/", ".", "ㆍ", " "])
def test_title_with_punctuation_is_not_treated_as_file(separator):
    title = wording.read_title("ko", "am-gm").replace("·", separator)
    assert not is_exam_file(title)
    assert kinds.find_kind(title).name == "am-gm"
    assert is_exam_file("./수열")
    assert is_exam_file("수열.toml")


def test_kind_file_takes_precedence_over_a_title(run):
    run("new", "수열.toml", "--starter", "kind")
    assert kinds.find_kind("수열").name == "수열"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("혼돈 행렬", "혼동 행렬"),
        ("조화평균", "산술평균, 기하평균, 조화평균"),
        ("Tokens and typos", "token-type"),
        ("confusion-matrx", "confusion-matrix"),
        ("날씨", ""),
    ],
)
def test_misspelled_title_gets_suggestion(text, expected):
    with pytest.raises(InputError) as raised:
        kinds.find_kind(text)
    assert raised.value.suggestion == expected
