"""Canvas export in QTI 1.2. An item accepts one answer, so each part is a separate group."""

from typing import Any

from stepkey.rendering.context import Files, RenderContext
from stepkey.rendering.formats.png import render_pngs
from stepkey.rendering.lms.entries import LmsCapabilities
from stepkey.rendering.lms.export import Export
from stepkey.rendering.sheets import Sheet, collect_figures, render_sheet
from stepkey.rendering.templating import stream_template
from stepkey.storage.archives import build_zip_archive
from stepkey.storage.spool import Content

# Canvas rounds numeric input, and accepts every listed value regardless of its score.
CANVAS = LmsCapabilities(max_decimal_places=4, explains_mistakes=False, distinguishes_case=False)
_FILE_BASE = "%24IMS-CC-FILEBASE%24"


def render_export(context: RenderContext) -> Files:
    """Render the pools now. The returned iterator runs Typst for their figures."""
    export = Export(context, CANVAS)
    return _build_package(export, export.render_pools("canvas/pool.xml", _create_context))


def _create_context(export: Export) -> dict[str, Any]:
    record = export.context.record
    # Canvas replaces a quiz that has the same identifier.
    quiz_id = f"stepkey_{record.code}_{record.exam.lang}"
    return export.template_context | {
        "id": quiz_id,
        "file_base": _FILE_BASE,
        "figure_name": "figures/{}.png",
    }


def _build_package(export: Export, pools: list[Sheet]) -> Files:
    """Yield canvas.zip, with the quiz, its metadata, the manifest and the figures."""
    context = _create_context(export)
    quiz_id, template_directory = context["id"], export.context.templates
    metadata = render_sheet("canvas/assessment_meta.xml", template_directory, **context)
    figures = collect_figures([*pools, metadata])
    members: list[tuple[str, Content]] = [
        (
            f"{quiz_id}/{quiz_id}.xml",
            stream_template("canvas/quiz.xml", template_directory, sheets=pools, **context),
        ),
        (f"{quiz_id}/assessment_meta.xml", [metadata.text]),
        (
            "imsmanifest.xml",
            stream_template(
                "canvas/imsmanifest.xml", template_directory, figures=figures, id=quiz_id
            ),
        ),
        *render_pngs(figures).items(),
    ]
    yield "canvas.zip", build_zip_archive(members)
