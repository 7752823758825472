"""Builds a .docx file: a ZIP archive of XML parts and pictures."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, count
from xml.parsers import expat

from stepkey.errors import InputError
from stepkey.rendering.documents import Document
from stepkey.rendering.templating import stream_template
from stepkey.storage.archives import build_zip_archive

_TEMPLATES_BY_PART = {
    "[Content_Types].xml": "content_types",
    "_rels/.rels": "package_links",
    "docProps/core.xml": "properties",
    "word/_rels/document.xml.rels": "document_links",
    "word/styles.xml": "styles",
    "word/settings.xml": "settings",
    "word/fontTable.xml": "fonts",
}
_UNNUMBERED_PICTURE = re.compile('<wp:docPr id="0"')


def build_docx(document: Document, pictures: Mapping[str, bytes]) -> bytes:
    """Return `document` as a .docx file that embeds the PNG `pictures`."""
    parts, template_directory = _render_parts(document, pictures), document.context.templates
    if template_directory:
        parts = (
            _validate_xml(name, "".join(xml), f"{template_directory}/docx") for name, xml in parts
        )
    return build_zip_archive(
        chain(parts, ((f"word/media/{part_id}.png", png) for part_id, png in pictures.items()))
    )


def _render_parts(
    document: Document, pictures: Iterable[str]
) -> Iterator[tuple[str, Iterable[str]]]:
    """Yield the archive path and the text chunks of each XML part."""
    template_directory, context, picture_ids = (
        document.context.templates,
        document.template_context,
        count(1),
    )
    headings = (paper.heading for paper, _ in document.sheets)
    labels = [context["say"]("key")] if document.name == "key" else headings
    footers = {f"footer{number}": label for number, label in enumerate(labels, 1)}
    for name, part in _TEMPLATES_BY_PART.items():
        yield (
            name,
            stream_template(
                f"docx/{part}.xml",
                template_directory,
                footers=footers,
                pictures=pictures,
                **context,
            ),
        )
    for part_id, label in footers.items():
        yield (
            f"word/{part_id}.xml",
            stream_template("docx/footer.xml", template_directory, label=label, **context),
        )
    assign_picture_ids = partial(
        _UNNUMBERED_PICTURE.sub, lambda _: f'<wp:docPr id="{next(picture_ids)}"'
    )
    yield "word/document.xml", map(assign_picture_ids, document.stream_text())


def _validate_xml(name: str, xml: str, location: str) -> tuple[str, list[str]]:
    """Return the archive member for `xml`, or raise `InputError` if it is malformed.

    Word would report an error in a custom template only as a corrupt file.
    """
    try:
        expat.ParserCreate(namespace_separator=" ").Parse(xml, True)
    except expat.ExpatError as error:
        excerpt = xml.split("\n")[error.lineno - 1][max(error.offset - 30, 0) : error.offset + 30]
        reason = f"{name}: {expat.ErrorString(error.code)}: {excerpt}"
        raise InputError("template", reason=reason).with_location(location) from None
    return name, [xml]
