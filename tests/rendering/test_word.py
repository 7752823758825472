"""The structure and the page layout of Word documents."""

import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from pypdf import PdfReader

import stepkey
from stepkey.rendering.format_registry import DOCUMENT_NAMES
from stepkey.rendering.formats.typesetting import compile_typst
from tests.support import KINDS

SPECIAL_CHARACTERS = r'Top 5% of A_B & C #1 $x$ <m:oMath> {a} "q" 먹었다'


def read_parts(path):
    with ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def parse_part(path, part="document"):
    return ElementTree.fromstring(read_parts(path)[f"word/{part}.xml"])


def get_text(element):
    return "".join(node.text or "" for node in element.iterfind(".//{*}t"))


def get_attribute(element, name):
    """Return the attribute of `element` whose local name is `name`."""
    return next(value for key, value in element.items() if key.rpartition("}")[2] == name)


def convert_to_pdf_pages(program, path):
    """Return the pages that LibreOffice prints for `path`, including blank ones."""
    export_filter = 'pdf:writer_pdf_Export:{"IsSkipEmptyPages":{"type":"boolean","value":"false"}}'
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    command = [
        program("soffice", "libreoffice"),
        profile,
        "--headless",
        "--convert-to",
        export_filter,
        path,
    ]
    subprocess.run(command, check=True, capture_output=True)
    return PdfReader(Path(path).with_suffix(".pdf").name).pages


@pytest.mark.parametrize(("lang", "style"), [("en", "open"), ("ko", "choice")])
def test_all_references_resolve_for_every_kind(lang, style):
    stepkey.make(
        {"question": [{"kind": kind, "style": style} for kind in KINDS], "seed": 1},
        lang=lang,
        out="out",
        format="docx",
    )
    for path in (f"out/{document}.docx" for document in DOCUMENT_NAMES):
        body, files = parse_part(path), read_parts(path)
        styles = {
            get_attribute(s, "styleId") for s in parse_part(path, "styles").iterfind("{*}style")
        }
        used = {get_attribute(e, "val") for e in body.iter() if e.tag.endswith("Style")}
        assert used <= styles
        links = ElementTree.fromstring(files["word/_rels/document.xml.rels"])
        targets = {link.get("Id"): f"word/{link.get('Target')}" for link in links}
        assert set(targets.values()) <= set(files)
        embedded = {targets[get_attribute(blip, "embed")] for blip in body.iterfind(".//{*}blip")}
        assert embedded == {name for name in files if "media" in name}
        pictures = body.findall(".//{*}docPr")
        assert len({p.get("id") for p in pictures if p.get("descr")}) == len(pictures)
        assert [node for node in body.iterfind(".//{*}t") if len(node)] == []
        for table in body.iterfind(".//{*}tbl"):
            is_data = get_attribute(table.find(".//{*}tblStyle"), "val") == "Data"
            assert len(table.findall(".//{*}tblHeader")) == is_data


def test_steps_are_equations_and_worksheet_contains_no_answers():
    question = {"kind": "confusion-matrix", "given": {"tp": 613, "fp": 358, "fn": 94, "tn": 51}}
    stepkey.make({"question": [question, {"kind": "roc-auc"}], "seed": 1}, out="out", format="docx")
    fractions = parse_part("out/solutions.docx").iterfind(".//{*}oMath/{*}f")
    assert ["613", "613+358"] in [list(map(get_text, fraction)) for fraction in fractions]
    worksheet, solutions = read_parts("out/worksheet.docx"), read_parts("out/solutions.docx")
    assert "0.631" in get_text(parse_part("out/key.docx"))
    assert [name for name, data in worksheet.items() if b"0.631" in data] == []
    curves = {name for name in solutions if "media" in name}
    assert curves
    assert not curves & set(worksheet)


def test_user_text_is_escaped():
    train = [["a b", "<&{$"], ["b c", "_%#"]]
    questions = [
        {
            "kind": "token-type",
            "given": {"text": SPECIAL_CHARACTERS},
            "section": SPECIAL_CHARACTERS,
        },
        {"kind": "naive-bayes", "given": {"train": train, "test": "a"}},
    ]
    exam = {"title": SPECIAL_CHARACTERS, "instructions": SPECIAL_CHARACTERS, "question": questions}
    stepkey.make(exam, out="out", format="docx")
    assert get_text(parse_part("out/worksheet.docx")).count(SPECIAL_CHARACTERS) == 4
    assert "<&{$" in map(get_text, parse_part("out/solutions.docx").iterfind(".//{*}oMath//{*}r"))
    assert (
        ElementTree.fromstring(read_parts("out/key.docx")["docProps/core.xml"])[0].text
        == SPECIAL_CHARACTERS
    )


def test_split_output_is_reproducible_and_has_one_paper_per_file():
    for out in ("one", "two"):
        stepkey.make("roc-auc", count=1, papers=2, seed=1, out=out, format="docx", split=True)
    files = list(Path("one").rglob("*.docx"))
    assert len(files) == 9
    for path in files:
        assert path.read_bytes() == Path("two", *path.parts[1:]).read_bytes()
        with ZipFile(path) as file:
            assert {entry.date_time[0] for entry in file.infolist()} == {1980}
    assert re.findall(r"Paper\s(\w)", get_text(parse_part("one/handouts/B/worksheet.docx"))) == [
        "B"
    ]


@pytest.mark.parametrize(("page", "width", "count"), [("a4", 595, 1), ("letter", 612, 5)])
def test_papers_start_on_odd_pages_and_pages_have_footers(program, page, width, count):
    result = stepkey.make(
        "confusion-matrix", count=count, papers=3, seed=1, page=page, out="out", format="docx"
    )
    pages = convert_to_pdf_pages(program, "out/worksheet.docx")
    assert round(pages[0].mediabox.width) == width
    first_pages = []
    for index, page_text in enumerate(" ".join(page.extract_text().split()) for page in pages):
        if page_text:
            footer = re.search(rf"Paper (\w) · Code {result.record.code} Page (\d)", page_text)
            if footer[2] == "1":
                first_pages.append((footer[1], index % 2))
            assert (
                page_text.count("Confusion matrix")
                == page_text.count("(a)")
                == page_text.count("(d)")
            )
    assert first_pages == [("A", 0), ("B", 0), ("C", 0)]


def test_custom_header_and_logo_are_applied(run):
    run("templates", "mine", "header")
    header = Path("mine/docx/header.xml")
    header.write_text("Hill & Dale School\n" + header.read_text("utf-8"), "utf-8")
    Path("mine/logo.png").write_bytes(
        compile_typst("#set page(width: 27pt, height: 9pt)", to="png")
    )
    make_arguments = ("make", "means", "--templates", "mine", "--format", "docx")
    run(*make_arguments, "--out", "out")
    body = parse_part("out/worksheet.docx")
    assert get_text(body).startswith("Hill & Dale School")
    size = body.find(".//{*}extent")
    assert int(size.get("cx")) / int(size.get("cy")) == pytest.approx(3, rel=0.02)
    header.write_text("<w:p>")
    assert "mismatched tag" in run(*make_arguments, status=2).stderr
