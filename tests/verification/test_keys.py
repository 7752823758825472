"""Tests of `verify` on answer keys: exam files, tables and records."""

import csv
import json
from pathlib import Path
from random import Random

import openpyxl
import pytest
import xlsxwriter

import stepkey

# Manning, Raghavan and Schütze, Introduction to Information Retrieval, Example 13.1.
CHINESE = """{ train = [["Chinese Beijing Chinese", "c"], ["Chinese Chinese Shanghai", "c"],
["Chinese Macao", "c"], ["Tokyo Japan Chinese", "j"]
], test = "Chinese Chinese Chinese Tokyo Japan" }"""
SCORE_C, SCORE_J = "3/4 * (6/14)^3 * 1/14 * 1/14 = 0.0003", "1/4 * (2/9)^3 * 2/9 * 2/19 = 0.0001"
TABLE = [
    ["kind", "tp", "fp", "fn", "tn", "values", "precision", "hm"],
    ["confusion-matrix", "6", "2", "3", "9", "", "0.667", ""],
    ["means", "", "", "", "", "40 60", "", "48"],
]


def write_key(kind, given, answers):
    pairs = ", ".join(f'"{part}" = "{typed}"' for part, typed in answers.items())
    Path("key.toml").write_text(
        f'[[question]]\nkind = "{kind}"\ngiven = {given}\nanswers = {{ {pairs} }}', "utf-8"
    )


def get_outcomes(report):
    """Return the verdict of each result, followed by its mistake id if it has one."""
    return [
        f"{result['verdict']} {result['mistake']}" if result["mistake"] else result["verdict"]
        for result in report["results"]
    ]


@pytest.mark.parametrize(
    ("kind", "given", "answers", "expected"),
    [
        (
            "naive-bayes",
            CHINESE,
            {"count.c.chinese": 6, "count.c.tokyo": 1},
            ["wrong counted_all_classes"] * 2,
        ),
        (
            "naive-bayes",
            CHINESE,
            {f"likelihood.j.{word}": "2/6" for word in ("chinese", "tokyo", "japan")}
            | {"score.j": "1/972", "class": "j"},
            ["wrong class_vocabulary"] * 3 + ["follow-through"] * 2,
        ),
        ("naive-bayes", CHINESE, {"score.c": SCORE_C, "score.j": SCORE_J}, ["correct", "wrong"]),
        ("am-gm", '{ expression = "x+4/x+x/(x^2+4)" }', {"value": 2}, ["wrong never_reached"]),
        (
            "confusion-matrix",
            "{ tp = 1, fp = 2, fn = 1, tn = 5 }",
            {"precision": 0.5},
            ["wrong used_recall"],
        ),
        (
            "micro-macro",
            "{ matrix = [[1, 1, 0], [0, 2, 0], [0, 0, 2]] }",
            {"macro_f1": 0.860215},
            ["wrong f1_of_macro_averages"],
        ),
        ("confusion-matrix", "{ tp = 1, fp = 0, fn = 1, tn = 2 }", {"f1": 0.66}, ["imprecise"]),
        ("means", "{ values = [52, 56, 25, 57] }", {"hm": 602.33}, ["wrong"]),
    ],
)
def test_detects_mistakes_from_published_keys(run, kind, given, answers, expected):
    write_key(kind, given, answers)
    assert get_outcomes(run("verify", "key.toml", "--json", status=1)) == expected


def test_part_names_are_case_insensitive(run):
    write_key("naive-bayes", CHINESE, {"Likelihood.C.Beijing": "1/7", "class": "C"})
    assert get_outcomes(run("verify", "key.toml", "--json")) == ["correct"] * 2


def test_report_shows_answer_cause_and_solution(run):
    write_key("confusion-matrix", "{ tp = 1, fp = 2, fn = 1, tn = 5 }", {"precision": 0.5})
    report = " ".join(run("verify", "key.toml", "--lang", "ko", status=1).stdout.split())
    for expected in (
        "정밀도: 0.5",
        "정답: 1/3 ≈ 0.333",
        "재현율이 된다",
        "TP/(TP + FP) = 1/(1 + 2)",
    ):
        assert expected in report


def test_key_without_answers_fails(run):
    Path("key.toml").write_text('[[question]]\nkind = "means"')
    assert "Nothing was checked" in run("verify", "key.toml", status=1).stdout


def test_misspelled_part_is_input_error(run):
    write_key("means", "{ values = [1, 2] }", {"hmm": 1})
    assert (
        "question 1: There is no part “hmm”. Did you mean hm?"
        in run("verify", "key.toml", status=2).stderr
    )


@pytest.mark.parametrize(
    "serialize",
    [
        lambda rows: "\n".join(map(",".join, rows)).encode(),
        lambda rows: (
            ("Key\r\n\r\n" + "\r\n;;\r\n".join(map(";".join, rows)))
            .replace(".", ",")
            .encode("utf-8-sig")
        ),
        lambda rows: "\n".join("\t".join(row[::-1]) for row in rows).upper().encode("utf-16"),
    ],
)
def test_table_accepts_any_delimiter_and_encoding(run, serialize):
    Path("key.csv").write_bytes(serialize(TABLE))
    assert get_outcomes(run("verify", "key.csv", "--json", status=1)) == [
        "wrong used_recall",
        "correct",
    ]


def test_xlsx_key_is_verified(run):
    workbook = openpyxl.Workbook()
    for row in [
        TABLE[0],
        ["confusion-matrix", 6, 2, 3, 9, None, 0.75],
        ["confusion-matrix", 2, 1, 3, 9, None, 2 / 3],
    ]:
        workbook.active.append(row)
    workbook.save("key.xlsx")
    assert get_outcomes(run("verify", "key.xlsx", "--json")) == ["correct"] * 2


def test_ambiguous_column_is_given_only_if_required(run):
    Path("key.csv").write_text(
        "kind,total,positives,recall,precision,tp,fp\nconfusion-matrix,200,50,80%,0.5,40,41"
    )
    results = run("verify", "key.csv", "--json", status=1)["results"]
    assert [(result["part"], result["verdict"]) for result in results] == [
        ("tp", "correct"),
        ("fp", "wrong"),
    ]


def test_misspelled_column_is_input_error(run):
    Path("key.csv").write_text("kind,tp,fp,fn,tn,recall,precison\nconfusion-matrix,1,1,1,1,0.5,9")
    assert "Did you mean precision?" in run("verify", "key.csv", status=2).stderr


def test_modified_record_answer_is_wrong(run):
    run("make", "token-type", "--out", "out", "--format", "md")
    record = json.loads(Path("out/record.json").read_bytes())
    record["papers"][0]["problems"][0]["answers"]["tokens"] = "999"
    Path("out/record.json").write_text(json.dumps(record))
    assert get_outcomes(run("verify", "out/record.json", "--json", status=1))[0] == "wrong"


@pytest.mark.parametrize("library", [openpyxl, xlsxwriter])
def test_formula_without_cached_value_is_neither_blank_nor_zero(run, library):
    rows = [["kind", "values", "am", "gm", "hm"], ["means", "2 8", "=10/2", "=C2-1", "=0"]]
    if library is openpyxl:
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save("key.xlsx")
    else:
        with xlsxwriter.Workbook("key.xlsx") as workbook:
            sheet = workbook.add_worksheet()
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    report = run("verify", "key.xlsx", "--json", status=1)
    assert get_outcomes(report) == ["correct", "unreadable", "wrong"]


def test_corrupted_workbook_is_rejected():
    openpyxl.Workbook().save("key.xlsx")
    original, rng = Path("key.xlsx").read_bytes(), Random(1)
    for _ in range(300):
        corrupted = bytearray(original)
        corrupted[-rng.randint(1, 700)] = rng.choice([12, 14, 255])  # In the ZIP directory.
        Path("key.xlsx").write_bytes(corrupted)
        with pytest.raises(stepkey.InputError):
            stepkey.verify("key.xlsx")


def test_formula_error_cell_is_unreadable(run):
    with xlsxwriter.Workbook("key.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row("A1", ["kind", "values", "am", "gm"])
        sheet.write_row("A2", ["means", "2 8", 5])
        sheet.write_formula("D2", "=1/0", None, "#DIV/0!")
    results = run("verify", "key.xlsx", "--json", status=1)["results"]
    assert [(result["claimed"], result["verdict"]) for result in results][1] == (
        "#DIV/0!",
        "unreadable",
    )


@pytest.mark.parametrize(
    "row",
    [
        ["micro-macro", "[[8 2]\n [5 5]]", "", "", "0.65"],
        ["micro-macro", "array([[8, 2],\n [5, 5]])", "NaN", "NaN", "np.float64(0.65)"],
        ["confusion-matrix", "", "[np.int64(1), np.int64(0)]", "[1 1]", "0.5"],
    ],
)
def test_accepts_numpy_and_pandas_value_formats(run, row):
    with Path("key.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["kind", "matrix", "actual", "predicted", "accuracy"], row])
    assert run("verify", "key.csv").stderr == ""


def test_zero_for_undefined_ratio_has_no_mistake_id(run):
    Path("key.csv").write_text("kind,tp,fp,fn,tn,precision\nconfusion-matrix,0,0,3,4,0.0\n")
    (result,) = run("verify", "key.csv", "--json", status=1)["results"]
    assert (result["verdict"], result["mistake"]) == ("wrong", None)
    assert "convention" in run("verify", "key.csv", status=1).stdout


def write_table(headings, *rows):
    Path("key.csv").write_text("\n".join([headings, *rows]), "utf-8")


@pytest.mark.parametrize(
    ("heading", "part"),
    [
        ("f1-score", "f1"),
        ("F1 Score", "f1"),
        ("sensitivity", "recall"),
        ("재현율", "recall"),
        ("재현율 (Recall)", "recall"),
        ("answers.민감도", "recall"),
        ("Cohen's kappa", "kappa"),
    ],
)
def test_wrong_value_under_a_synonym_fails(run, heading, part):
    write_table(f"kind,tp,fp,fn,tn,accuracy,{heading}", "confusion-matrix,6,2,3,9,0.75,0.123")
    results = run("verify", "key.csv", "--json", status=1)["results"]
    assert {result["part"]: result["verdict"] for result in results} == {
        "accuracy": "correct",
        part: "wrong",
    }


@pytest.mark.parametrize(
    ("headings", "row", "part"),
    [
        ("참 양성,위양성,False Negatives,정밀도", "confusion-matrix,3,1,2,0.75", "precision"),
        ("값,조화 평균", "means,40 60,48", "hm"),
        ("정밀도,재현율,F1 점수", "f-score,0.5,0.5,0.5", "f"),
        ("precision,recall,beta,F0.5", "f-score,0.5,0.5,0.5,0.5", "f"),
        ("P(A),P(A∩B),P(B|A)", "conditional-probability,0.5,0.2,0.4", "p_b_given_a"),
        (
            "사전확률.x,사전확률.y,우도.x,우도.y,사후확률.x",
            "bayes-rule,.5,.5,.3,.1,.75",
            "posterior.x",
        ),
        ("혼동 행렬,Recall of “A”", "micro-macro,[[8 2] [5 5]],0.8", "recall.A"),
        ("혼동 행렬,A의 재현율", "micro-macro,[[8 2] [5 5]],0.8", "recall.A"),
        ("식,최솟값", "am-gm,x+4/x,4", "value"),
    ],
)
def test_givens_and_parts_are_read_by_their_synonyms(run, headings, row, part):
    write_table(f"유형,{headings}", row)
    assert [result["part"] for result in run("verify", "key.csv", "--json")["results"]] == [part]


def test_exam_file_answers_accept_synonyms(run):
    write_key("naive-bayes", CHINESE, {"사전확률.c": "3/4", "Prior of j": "1/4", "예측": "c"})
    results = run("verify", "key.toml", "--json")["results"]
    assert {result["part"] for result in results} == {"prior.c", "prior.j", "class"}


@pytest.mark.parametrize(
    ("headings", "row", "cause"),
    [
        ("values,mean", "means,40 60,50", "stands for several parts"),
        ("tp,fp,fn,tn,beta,f-score", "confusion-matrix,1,1,1,1,2,0.5", "stands for several parts"),
        ("precision,recall,beta,f1-score", "f-score,0.5,0.5,2,0.5", "only where beta is 1"),
        ("expression,maximum", "am-gm,x+4/x,4", "only where goal is max"),
        ("tp,fp,fn,tn,recall,tpr", "confusion-matrix,1,1,1,1,0.5,9", "given twice"),
        ("tp,fp,fn,tn,f1,answers.f1", "confusion-matrix,1,1,1,1,9,0.5", "given twice"),
    ],
)
def test_ambiguous_or_contradictory_name_is_an_error(run, headings, row, cause):
    write_table(f"kind,{headings}", row)
    assert cause in run("verify", "key.csv", status=2).stderr


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_unread_column_fails_and_is_named(run, lang):
    write_table("kind,values,hm,Jaccard Index", "means,40 60,48,0.3")
    assert "“Jaccard Index”" in run("verify", "key.csv", "--lang", lang, status=1).stderr
    assert run("verify", "key.csv", "--json", status=1)["unread_columns"] == ["Jaccard Index"]


@pytest.mark.parametrize(("cell", "status"), [("0.5", 1), ("-", 0), ("", 0)])
def test_value_in_a_column_of_another_kind_is_unread(run, cell, status):
    write_table(
        "kind,tp,fp,fn,values,precision,hm",
        "confusion-matrix,1,1,1,,0.5,",
        f"means,,,,40 60,{cell},48",
    )
    assert ("cell F3" in run("verify", "key.csv", status=status).stderr) == bool(status)


def test_bookkeeping_columns_do_not_fail(run):
    write_table(
        "#,No.,Question ID,kind,values,hm,note,출처,문제 번호", "1,1,q1,means,40 60,48,a,b,3"
    )
    assert run("verify", "key.csv").stderr == ""


def test_values_under_an_empty_heading_fail_the_check(run):
    Path("key.csv").write_text(",kind,values,hm,\n0,means,40 60,48,51\n")
    assert run("verify", "key.csv", "--json", status=1)["unread_columns"] == ["#5"]
