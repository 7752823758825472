"""Moodle XML: a category for each question, with a cloze question for each of its variants."""

import html
import re
from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

from stepkey.rendering.context import Files, RenderContext
from stepkey.rendering.formats.svg import render_svg
from stepkey.rendering.lms.entries import LmsCapabilities, Mode, Response, Span
from stepkey.rendering.lms.export import Export, Part, Variant
from stepkey.rendering.sheets import render_sheet
from stepkey.rendering.templating import stream_template
from stepkey.rendering.views.blocks import Figure
from stepkey.rendering.views.questions import describe_precision

MAX_CACHED_GAP_TEXTS = 4096
# Moodle adds 1e-28 to every tolerance.
MOODLE = LmsCapabilities(max_decimal_places=20, explains_mistakes=True, distinguishes_case=True)
_GAP_TYPES = {Mode.NUMBER: "NUMERICAL", Mode.WORD: "SHORTANSWER", Mode.CHOICE: "MULTICHOICE_V"}
# An input is as wide as its longest answer, so a long wrong answer hides the correct length.
_PADDING_ANSWERS = {Mode.NUMBER: ["%0%-" + "9" * 15], Mode.WORD: ["%0%" + "*" * 24]}
# A backslash cannot escape a tilde, or a trailing backslash or ampersand.
_UNESCAPABLE = re.compile(r"~|(?:\\|&amp;)$")
_FILE_BASE = "@@PLUGINFILE@@"
_FIGURE_SOURCE = re.compile(rf'src="{_FILE_BASE}/(\w+\.svg)"')


def render_export(render_context: RenderContext) -> Files:
    """Render the pools now, and return an iterator over the file moodle.xml."""
    export = Export(render_context, MOODLE)
    context = _create_context(export)
    introduction = render_sheet("moodle/introduction.xml", render_context.templates, **context)
    sheets = [introduction, *export.render_pools("moodle/pool.xml", _create_context)]
    quiz = stream_template("moodle/quiz.xml", render_context.templates, sheets=sheets, **context)
    return iter([("moodle.xml", quiz)])


def _create_context(export: Export) -> dict[str, Any]:
    return export.template_context | {
        "gap": partial(_format_gap, export),
        "file_base": _FILE_BASE,
        "figure_name": "{}.svg",
        "attached": _encode_attachments,
        "cdata": _wrap_cdata,
        "name": _format_name,
        "category": _format_category,
    }


def _format_gap(export: Export, variant: Variant, part: Part) -> str:
    """Return the cloze field for `part`.

    All parts have the same weight. Moodle requires an integer, so the weight is the points per part
    if that is an integer, and 1 otherwise.
    """
    item, entry = variant.view.item, part.entry
    points_per_part, remainder = divmod(item.points.p, item.points.q * len(item.part_names))
    weight = points_per_part if points_per_part and not remainder else 1
    answers = [
        _format_answer(export, variant, entry.mode, response) for response in entry.responses
    ]
    answers += _PADDING_ANSWERS.get(entry.mode, [])
    gap_type = "SHORTANSWER_C" if entry.is_case_sensitive else _GAP_TYPES[entry.mode]
    return f"{{{weight}:{gap_type}:{'~'.join(answers)}}}"


def _format_answer(export: Export, variant: Variant, mode: Mode, response: Response) -> str:
    """Return `response` in cloze syntax: grade, value and optional feedback."""
    grade, feedback = "=" if response.is_right else "%0%", ""
    if response.mistake:
        feedback = variant.view.format_mistake(response.mistake)
    elif response.imprecision:
        grade = f"%{int(100 * export.context.record.exam.credit['imprecise'])}%"
        digits = describe_precision(variant.view.item.precision)
        feedback = export.formatter.format_message(f"lms.{response.imprecision}", digits=digits)
    if isinstance(response.value, Span):
        text = f"{response.value.center}:{response.value.margin}"
    else:
        text = _escape_gap_text(
            response.value.replace("*", r"\*") if mode is Mode.WORD else response.value
        )
    return grade + text + (f"#{_escape_gap_text(feedback)}" if feedback else "")


@lru_cache(maxsize=MAX_CACHED_GAP_TEXTS)
def _escape_gap_text(text: str) -> str:
    """Return `text` escaped for a cloze field.

    Moodle decodes entities once, and then removes the backslash before } and #.
    """
    text = html.escape(text, quote=False).replace("}", r"\}").replace("#", r"\#")
    return _UNESCAPABLE.sub(lambda match: f"&#{ord(match[0][0])};", text)


def _encode_attachments(text: str, figures: Mapping[str, Figure]) -> dict[str, str]:
    """Return the Base64 SVG of each figure that `text` references, by file name."""
    names = _FIGURE_SOURCE.findall(text)
    return {name: b64encode(render_svg(figures[name]).strip().encode()).decode() for name in names}


def _wrap_cdata(text: str) -> str:
    return f"<![CDATA[{text.strip().replace(']]>', ']]]]><![CDATA[>')}]]>"


def _format_name(text: str) -> str:
    """Return `text` escaped as a name, in which Moodle strips tags and decodes entities."""
    return _wrap_cdata(html.escape(text, quote=False))


def _format_category(*names: str) -> str:
    """Return the category path of `names`.

    A space, which Moodle trims, separates a name's leading slash from the path separator.
    """
    return _format_name(
        "/".join(["top", *(re.sub("^/", " /", n.replace("/", "//")) for n in names)])
    )
