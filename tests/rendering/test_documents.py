"""The worksheet, key and solutions in Markdown, LaTeX, PDF and HTML."""

import html
import re
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader

import stepkey
from stepkey import kinds, wording
from stepkey.rendering.formats.typesetting import compile_typst
from tests.support import KINDS

SPECIAL_CHARACTERS = r"Top 5% of A_B & C #1 $x$ <b> {a} \relax ~^ [l](u) *s* // -- @a"
DOCUMENT_NAMES = ("worksheet", "key", "solutions")
MARGIN = 57  # Points. The margin is 59.5, and a glyph may overhang a little.


def read_page_texts(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def remove_whitespace(text):
    return "".join(text.split())


def compile_latex(engine, path):
    process = subprocess.run(
        [engine, "-interaction=nonstopmode", "-halt-on-error", "-jobname=tex", path.name],
        cwd=path.parent,
        capture_output=True,
    )
    log = (path.parent / "tex.log").read_text("utf-8", "replace")
    assert process.returncode == 0, log[-2000:]
    return path.parent / "tex.pdf"


def build_all_forms_exam(style):
    tables = [
        {"kind": name, "form": form.name, "style": style}
        for name in KINDS
        for form in kinds.find_kind(name).forms
    ]
    return {"seed": 1, "question": tables}


def find_words_in_margin(program, path):
    """Return the words of the PDF at `path` that extend into the left or right margin."""
    boxes = subprocess.run(
        [program("pdftotext"), "-bbox", path, "-"], check=True, capture_output=True
    ).stdout.decode()
    width = float(re.search(r'page width="([\d.]+)', boxes)[1])
    words = re.findall(r'xMin="([-\d.]+)" yMin="[-\d.]+" xMax="([-\d.]+)"[^>]*>([^<]*)', boxes)
    assert words
    return [
        word for left, right, word in words if float(left) < MARGIN or float(right) > width - MARGIN
    ]


@pytest.mark.parametrize(("lang", "style"), [("en", "open"), ("ko", "open"), ("en", "choice")])
def test_every_form_compiles_within_page_margins(program, lang, style):
    """A missing glyph is an error both in Typst and in our LaTeX."""
    stepkey.make(build_all_forms_exam(style), lang=lang, out="out", format="md,tex,pdf,html")
    for document in DOCUMENT_NAMES:
        assert find_words_in_margin(program, f"out/{document}.pdf") == []
        pdf_path = compile_latex(program("xelatex"), Path(f"out/{document}.tex"))
        assert find_words_in_margin(program, pdf_path) == []


def test_english_latex_compiles_with_pdflatex(program):
    stepkey.make(count=3, seed=1, out="out", format="tex", example=True)
    for document in DOCUMENT_NAMES:
        pdf_path = compile_latex(program("pdflatex"), Path(f"out/{document}.tex"))
        assert "Worksheet" in read_page_texts(pdf_path)[0]


def test_user_text_is_escaped_in_every_format(program):
    Path("roster.csv").write_text("name\n먹었다 & _ % # $ < { 漢字\n", "utf-8")
    train = [["a b", SPECIAL_CHARACTERS[:20]], ["b c", r'"\#$_{']]
    questions = [
        {"kind": "token-type", "given": {"text": SPECIAL_CHARACTERS}},
        {"kind": "naive-bayes", "given": {"train": train, "test": "a"}},
    ]
    result = stepkey.make(
        {"title": SPECIAL_CHARACTERS, "question": questions},
        roster="roster.csv",
        format="md,tex,pdf,html",
    )
    assert re.fullmatch(r"[\w-]+", result.folder.name)
    for document in DOCUMENT_NAMES:
        markdown = MarkdownIt("gfm-like", {"linkify": False}).render(
            (result.folder / f"{document}.md").read_text("utf-8")
        )
        texts = [
            html.unescape(re.sub("<[^>]*>", "", page))
            for page in (markdown, (result.folder / f"{document}.html").read_text("utf-8"))
        ]
        texts += [read_page_texts(result.folder / f"{document}.pdf")[0]]
        texts += [
            read_page_texts(compile_latex(program("xelatex"), result.folder / f"{document}.tex"))[0]
        ]
        for text in map(remove_whitespace, texts):
            assert remove_whitespace(SPECIAL_CHARACTERS) in text
            assert ("먹었다&_%#$<{漢字" in text) == (document != "solutions")


def test_missing_glyph_raises_input_error():
    with pytest.raises(stepkey.InputError, match="No font"):
        stepkey.make("means", title="\U0010fffd", out="out")
    assert not Path("out").exists()


@pytest.mark.parametrize(("page", "width"), [("a4", 595), ("letter", 612)])
@pytest.mark.parametrize("format", ["pdf", "tex"])
def test_papers_start_on_odd_pages_and_pages_have_footers(program, page, width, format):
    result = stepkey.make(
        "confusion-matrix", count=5, papers=7, seed=1, page=page, out="out", format=format
    )
    path = (
        Path("out/worksheet.pdf")
        if format == "pdf"
        else compile_latex(program("xelatex"), Path("out/worksheet.tex"))
    )
    assert round(PdfReader(path).pages[0].mediabox.width) == width
    texts = read_page_texts(path)
    footers = [
        re.search(rf"Paper (\w) · Code {result.record.code} Page (\d)", text).groups()
        for text in texts
    ]
    first_page_indices = [index for index, (_, number) in enumerate(footers) if number == "1"]
    assert [footers[index][0] for index in first_page_indices] == list("ABCDEFG")
    for index in first_page_indices:
        assert index % 2 == 0
        assert "Name" in texts[index]
        assert "Student no." in texts[index]
    for text in texts:  # A question is never separated from its table or its last part.
        assert text.count("Confusion matrix") == text.count("(a)") == text.count("(d)")


def test_batched_long_papers_start_on_odd_pages():
    result = stepkey.make("token-type", count=51, papers=8, seed=1, format="pdf", out="out")
    footers = [
        re.search(r"Paper (\w) · Code \w+ Page (\d+)", text)
        for text in read_page_texts("out/worksheet.pdf")
    ]
    first_page_indices = {
        footer[1]: index for index, footer in enumerate(footers) if footer[2] == "1"
    }
    assert list(first_page_indices) == [paper.id for paper in result.record.papers]
    assert [index for index in first_page_indices.values() if index % 2] == []


def test_merged_batches_have_all_papers_and_no_extra_pages():
    result = stepkey.make("token-type", papers=62, seed=1, format="pdf", out="out")
    ids = [paper.id for paper in result.record.papers]
    sheets, key = read_page_texts("out/solutions.pdf"), read_page_texts("out/key.pdf")
    assert [re.search(r"Paper (\w+) · Code", text)[1] for text in sheets] == sorted(
        ids * 2, key=ids.index
    )[:-1]
    assert re.findall(r"Paper (\w+)", " ".join(key)) == ids
    assert [text for text in key if "Paper" not in text] == []


@pytest.mark.parametrize("lang", wording.LANGUAGES)
def test_worksheet_contains_no_answers(lang):
    question = {
        "kind": "confusion-matrix",
        "given": {"tp": 613, "fp": 358, "fn": 94, "tn": 51},
        "note": "SECRET",
    }
    stepkey.make(
        {"question": [question]}, lang=lang, seed=987654321, out="out", format="md,tex,pdf,html"
    )
    texts = {
        path.name: re.sub("base64,[^)]*", "", path.read_text("utf-8"))
        for path in Path("out").glob("*.[mth]*")
        if path.is_file()
    }
    texts |= {
        f"{name}.pdf": " ".join(read_page_texts(f"out/{name}.pdf")) for name in DOCUMENT_NAMES
    }
    for name, text in texts.items():
        assert ("0.631" in text) == ("971" in text) == (not name.startswith("worksheet")), name
        assert "SECRET" not in text
        assert "987654321" not in text


def test_warnings_name_distinct_wrong_values():
    stepkey.make(
        {"question": {"kind": "confusion-matrix", "ask": "recall"}}, seed=1, format="md", out="o"
    )
    solutions = Path("o/solutions.md").read_text("utf-8")
    symptoms = re.findall(r"Did you get [^?]*", solutions)
    assert solutions.count("Watch out") == 2 and len(symptoms) == len(set(symptoms)) > 0


def test_key_rounds_half_up():
    question = {
        "kind": "confusion-matrix",
        "given": {"tp": 5, "fp": 3, "fn": 1, "tn": 1},
        "digits": 2,
    }
    stepkey.make({"question": [question]}, out="out", format="md")
    assert "5/8 ≈ 0.63" in Path("out/key.md").read_text("utf-8")


def test_markdown_uses_tables_and_github_math_delimiters():
    stepkey.make(build_all_forms_exam("open"), out="out", format="md")
    page = MarkdownIt("gfm-like", {"linkify": False}).render(
        Path("out/solutions.md").read_text("utf-8")
    )
    assert "<table>" in page
    assert '<code class="language-math">' in page
    prose = re.sub(r"(?s)\$<code>.*?</code>\$|<pre>.*?</pre>|<span>\$</span>", "", page)
    assert not re.search(r"\$|\\[a-z]|\*\*|<em>", prose)
    sources = re.findall(r'<img src="([^"]+)" alt="[^"]', page)
    assert [source for source in sources if not Path("out", source).exists()] == []


def test_long_data_fits_within_page_margins(program):
    words = [f"word{n}" for n in range(60)]
    questions = [
        {
            "kind": "confusion-matrix",
            "given": {"actual": [1, 0] * 150, "predicted": [1, 1, 0] * 100, "positive": 1},
        },
        {
            "kind": "naive-bayes",
            "given": {
                "train": [[" ".join(words[n:]), "ab"[n % 2]] for n in range(40)],
                "test": " ".join(words),
            },
        },
        {"kind": "means", "given": {"values": list(range(1, 200))}},
    ]
    stepkey.make({"question": questions}, out="out", format="pdf")
    for document in DOCUMENT_NAMES:
        assert find_words_in_margin(program, f"out/{document}.pdf") == []


def test_html_solutions_expand_stepwise_without_network_requests(browser):
    stepkey.make("confusion-matrix", seed=1, out="out", format="html")
    page, requests = browser.new_page(viewport={"width": 360, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path("out/solutions.html").resolve().as_uri())
    for visible_count in range(1, page.locator("details").count() + 1):
        assert page.locator("summary:visible").count() == visible_count
        assert not page.locator(".answers").is_visible()
        page.locator("summary:visible").last.click()
    assert page.locator(".answers").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert [url for url in requests if not url.startswith(("file:", "data:"))] == []


def test_custom_templates_wording_and_logo_are_applied(run):
    run("templates", "mine", "header", "confusion-matrix")
    header, wording_path = (
        Path("mine/typ/header.typ"),
        Path("mine/wording/en/confusion-matrix.toml"),
    )
    header.write_text("Hill School\n" + header.read_text("utf-8"), "utf-8")
    wording_path.write_text(
        wording_path.read_text("utf-8").replace('"Confusion matrix"', '"Hits & misses"'), "utf-8"
    )
    Path("mine/logo.png").write_bytes(compile_typst("#set page(width: 9pt, height: 9pt)", to="png"))
    assert "was kept" in run("templates", "mine").stderr
    run("make", "confusion-matrix", "--templates", "mine", "--out", "out")
    assert re.search("Hill School.*Hits & misses", read_page_texts("out/worksheet.pdf")[0])
    assert "/XObject" in PdfReader("out/worksheet.pdf").pages[0]["/Resources"]
    header.write_text("<< nonsense >>")
    assert "nonsense" in run("make", "means", "--templates", "mine", status=2).stderr
