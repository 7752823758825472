"""GitHub Flavored Markdown output."""

from base64 import b64encode
from typing import Literal

from stepkey.problem.item import ExamItem
from stepkey.rendering.context import Files, RenderContext
from stepkey.rendering.documents import Document, SheetFormat, render_documents
from stepkey.rendering.formats.svg import render_svg
from stepkey.rendering.templating import render_template
from stepkey.rendering.text.markup import MARKDOWN, NOTEBOOK
from stepkey.rendering.views.formatters import get_formatters

SHEET_FORMAT = SheetFormat(__name__, "md/{}.md", MARKDOWN)


def build_documents(context: RenderContext) -> list[Document]:
    """Return the worksheet, the key and the solutions in Markdown."""
    fences = "```math", "```"
    return render_documents(context, SHEET_FORMAT, fences=fences, figure_name="figures/{}.svg")


def render_files(documents: list[Document]) -> Files:
    """Yield one .md file per document, with its SVG figures and the logo."""
    for document in documents:
        yield f"{document.path}.md", document.stream_text()
        for name, figure in document.figures.items():
            yield document.directory + name, [render_svg(figure)]
        yield from document.logo_files


def render_for_notebook(item: ExamItem, lang: str, section: Literal["question", "solution"]) -> str:
    """Return the question or the solution of `item` as Markdown for Jupyter.

    Jupyter has MathJax, but neither GitHub's math delimiters nor a directory for figures.
    """
    formatters = get_formatters(lang, NOTEBOOK)
    return render_template(
        "md/notebook.md",
        question=formatters.create_view(item),
        shows=section,
        say=formatters.page.format_message,
        escape=NOTEBOOK.escape,
        fences=("$$", "$$"),
        figure_file=lambda figure: (
            f"data:image/svg+xml;base64,{b64encode(render_svg(figure).encode()).decode()}"
        ),
    )
