"""HTML output: self-contained pages with MathML and an embedded math font."""

from base64 import b64encode
from functools import cache
from typing import Any

from stepkey.rendering.context import Files, RenderContext
from stepkey.rendering.documents import Document, SheetFormat, render_documents
from stepkey.rendering.formats.svg import render_svg
from stepkey.rendering.text.markup import HTML
from stepkey.rendering.views.formatters import get_formatters
from stepkey.wording import TEMPLATE_DIRECTORY

SHEET_FORMAT = SheetFormat(__name__, "html/{}.html", HTML)


@cache
def load_math_font() -> str:
    """Return the math font in Base64. Browsers need it for radicals and italic letters."""
    return b64encode((TEMPLATE_DIRECTORY / "fonts" / "StepkeyMath.woff2").read_bytes()).decode()


def _quote_css_string(text: str) -> str:
    return '"' + "".join(char if char.isalnum() else f"\\{ord(char):06x}" for char in text) + '"'


def get_template_globals(lang: str) -> dict[str, Any]:
    """Return the variables that the shared HTML macros require."""
    format_message = get_formatters(lang, HTML).page.format_message
    return {
        "lang": lang,
        "say": format_message,
        "svg": render_svg,
        "maths_font": load_math_font,
        "escape": HTML.escape,
    }


def build_documents(context: RenderContext) -> list[Document]:
    """Return the worksheet, the key and the solutions in HTML."""
    return render_documents(context, SHEET_FORMAT, svg=render_svg)


def render_files(documents: list[Document]) -> Files:
    """Yield one .html file per document."""
    for document in documents:
        text = document.stream_text(maths_font=load_math_font, css_string=_quote_css_string)
        yield f"{document.path}.html", text
