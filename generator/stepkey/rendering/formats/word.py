"""Word output, with editable OMML equations."""

import html
import re
import struct
from typing import NamedTuple

from stepkey.document.omml import create_omml_notation
from stepkey.rendering.context import Files, RenderContext
from stepkey.rendering.documents import Document, SheetFormat, render_documents
from stepkey.rendering.formats.png import render_pngs
from stepkey.rendering.formats.typesetting import compile_typst
from stepkey.rendering.formats.word_package import build_docx
from stepkey.rendering.text.markup import MarkupFormat, make_single_line_escaper
from stepkey.rendering.views.blocks import TEXT_WIDTH, Table

_escape = make_single_line_escaper(html.escape)
# Cambria Math is wider than the font that LINE_WIDTH is measured in.
WORD = MarkupFormat(
    _escape, "<m:oMath>{}</m:oMath>".format, create_omml_notation(_escape), line_width=72
)
SHEET_FORMAT = SheetFormat(__name__, "docx/{}.xml", WORD)
_MATH_ELEMENT = re.compile("(<m:oMath>.*?</m:oMath>)")


class PageSize(NamedTuple):
    """Page dimensions in twips (1/20 point)."""

    width: int
    height: int
    margin: int = 1190

    @property
    def measure(self) -> int:
        """The text width between the margins."""
        return self.width - 2 * self.margin

    def columns(self, table: Table) -> list[int]:
        """Return the width of each column of `table` in twips."""
        return [round(self.measure * column.width / TEXT_WIDTH) for column in table.columns]


PAGE_SIZES = {"a4": PageSize(11906, 16838), "letter": PageSize(12240, 15840)}


def _format_runs(text: str, style: str = "") -> str:
    """Return `text` as paragraph content: runs in `style`, with math elements between them."""
    if text and not _MATH_ELEMENT.sub("", text):
        # Word sets math without text in display mode, which ignores the cell's alignment.
        text += "\u200b"
    properties = f'<w:rPr><w:rStyle w:val="{style}"/></w:rPr>' if style else ""
    return "".join(
        fragment
        if index % 2
        else f'<w:r>{properties}<w:t xml:space="preserve">{fragment}</w:t></w:r>'
        for index, fragment in enumerate(_MATH_ELEMENT.split(text))
        if fragment
    )


def _render_logo(context: RenderContext) -> dict[str, bytes]:
    """Return the logo as an upright PNG 4 cm high under the key "logo", if there is one."""
    if not context.logo:
        return {}
    page = "#set page(width: auto, height: auto, margin: 0pt)"
    source = f'{page}\n#image("/{context.logo.name}", height: 4cm)'
    return {"logo": compile_typst(source, context.templates, to="png")}


def build_documents(context: RenderContext) -> list[Document]:
    """Return the worksheet, the key and the solutions in WordprocessingML."""
    logo = _render_logo(context)
    width, height = struct.unpack_from(">II", logo["logo"], 16) if logo else (1, 1)
    return render_documents(
        context,
        SHEET_FORMAT,
        runs=_format_runs,
        nothing=WORD.notation.text(""),
        unescape=html.unescape,
        logo_aspect=width / height,
        logo_pictures=logo,
        page_size=PAGE_SIZES[context.record.exam.page],
    )


def render_files(documents: list[Document]) -> Files:
    """Yield one .docx file per document."""
    images = render_pngs(
        {name: figure for document in documents for name, figure in document.figures.items()}
    )
    for document in documents:
        # Embed only referenced pictures, so that a worksheet contains no solution figure.
        pictures = {name: images[name] for name in document.figures}
        if document.name == "worksheet":
            pictures |= document.template_context["logo_pictures"]
        yield f"{document.path}.docx", build_docx(document, pictures)
