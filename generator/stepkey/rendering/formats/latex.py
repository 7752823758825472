"""LaTeX output that compiles unmodified, with any CJK fonts that it needs."""

from functools import partial

from stepkey.rendering.context import Files, RenderContext
from stepkey.rendering.documents import Document, SheetFormat, render_documents
from stepkey.rendering.templating import render_template
from stepkey.rendering.text.latex_markup import LATEX
from stepkey.storage.spool import iterate_chunks
from stepkey.wording import TEMPLATE_DIRECTORY

SHEET_FORMAT = SheetFormat(__name__, "tex/{}.tex", LATEX)
_FONT_FILES_BY_MACRO = {
    r"\hangul{": ("StepkeyHangul-Regular.ttf", "StepkeyHangul-Bold.ttf", "OFL.txt"),
    r"\han{": ("StepkeyHan-Regular.otf", "OFL.txt"),
}


def build_documents(context: RenderContext) -> list[Document]:
    """Return the worksheet, the key and the solutions in LaTeX."""
    return render_documents(context, SHEET_FORMAT)


def render_files(documents: list[Document]) -> Files:
    """Yield one .tex file per document, the logo, and the fonts that the documents use."""
    fonts: dict[str, None] = {}
    for document in documents:
        context, body = document.context, list(iterate_chunks(document.stream_text()))
        # The preamble loads only the packages and fonts that the body uses.
        preamble = render_template(
            "tex/preamble.tex",
            context.templates,
            uses=partial(_contains_macro, body),
            page=context.record.exam.page,
            root="../" * document.directory.count("/"),
        )
        yield f"{document.path}.tex", [preamble, *body]
        yield from document.logo_files
        fonts |= {
            name: None
            for macro in _FONT_FILES_BY_MACRO
            if _contains_macro(body, macro)
            for name in _FONT_FILES_BY_MACRO[macro]
        }
    for name in fonts:
        yield f"fonts/{name}", (TEMPLATE_DIRECTORY / "fonts" / name).read_bytes()


def _contains_macro(body: list[bytes], macro: str) -> bool:
    return any(macro.encode() in chunk for chunk in body)
