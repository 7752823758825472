"""Renders the worksheet, the key and the solutions in one format.

Each document has a template for one paper's sheet. The `document` template concatenates the sheets.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from stepkey.exams.record import Paper
from stepkey.rendering.anonymization import anonymize_papers
from stepkey.rendering.context import Files, RenderContext
from stepkey.rendering.format_registry import DOCUMENT_NAMES
from stepkey.rendering.sheets import SECONDS_PER_RENDERED_ITEM, Sheet, collect_figures, render_sheet
from stepkey.rendering.templating import stream_template
from stepkey.rendering.text.markup import MarkupFormat
from stepkey.rendering.views.blocks import Figure
from stepkey.rendering.views.formatters import FormatterSet
from stepkey.rendering.views.questions import QuestionView
from stepkey.runtime.pool import map_parallel


@dataclass
class PaperView:
    """A paper as templates see it. Text is escaped for the output markup."""

    paper: Paper
    formatters: FormatterSet
    version: str = ""  # The public label of a paper whose id is a student number.

    @cached_property
    def id(self) -> str:
        return self.formatters.markup.escape(self.paper.id)

    @property
    def name(self) -> str:
        return self.formatters.markup.escape(self.paper.name)

    @property
    def student_number(self) -> str:
        return self.id if self.paper.numbered else ""

    @property
    def version_label(self) -> str:
        return (
            self.formatters.page.format_message("paper_version", id=self.version)
            if self.version
            else ""
        )

    @property
    def label(self) -> str:
        """The paper's id and version."""
        return self._format_heading("paper")

    @property
    def heading(self) -> str:
        """The paper's id, student name and version."""
        return self._format_heading("named_paper" if self.paper.name else "paper")

    def _format_heading(self, wording_id: str) -> str:
        if self.version == self.paper.id:  # The paper is anonymized.
            return self.version_label
        heading = self.formatters.page.format_message(
            wording_id, id=self.paper.id, name=self.paper.name
        )
        separator = f" {self.formatters.markup.escape('·')} "
        return separator.join(text for text in (heading, self.version_label) if text)

    @property
    def points(self) -> str:
        return self.formatters.page.format_message("points", n=self.paper.points)

    @cached_property
    def questions(self) -> list[QuestionView]:
        numbered = enumerate(self.paper.items, 1)
        return [self.formatters.create_view(item, number) for number, item in numbered]


@dataclass(frozen=True)
class Document:
    """One output document: its rendered sheets, and the template that concatenates them."""

    name: str
    context: RenderContext
    template_name: str
    template_context: Mapping[str, Any]
    sheets: list[tuple[PaperView, Sheet]]
    directory: str = ""  # Relative to the output directory, with a trailing slash.

    @property
    def path(self) -> str:
        return self.directory + self.name

    @property
    def logo_files(self) -> Files:
        """The logo file, if there is one and this document is the worksheet."""
        if self.name == "worksheet" and (logo := self.context.logo):
            yield self.directory + logo.name, logo.data

    @property
    def figures(self) -> dict[str, Figure]:
        return collect_figures(paper_sheet for _, paper_sheet in self.sheets)

    def slice_papers(self, start: int, paper_count: int, directory: str = "") -> Document:
        """Return a copy in `directory` that has `paper_count` papers from index `start`."""
        return replace(self, sheets=self.sheets[start : start + paper_count], directory=directory)

    def stream_text(self, **helpers: Any) -> Iterator[str]:
        """Yield the document's text in chunks, with `helpers` added to the template context."""
        variables = {
            **self.template_context,
            **helpers,
            "document": self.name,
            "sheets": self.sheets,
        }
        return stream_template(self.template_name, self.context.templates, **variables)


@dataclass(frozen=True)
class SheetFormat:
    """The markup of a printed format. It must be the `SHEET_FORMAT` of module `module_name`."""

    module_name: str
    template_pattern: str  # Such as `md/{}.md`.
    markup: MarkupFormat

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle by reference, as `markup` holds closures."""
        return resolve_name, (f"{self.module_name}:SHEET_FORMAT",)


class _PaperRenderer:
    """Renders the sheets of one paper at a time."""

    def __init__(
        self, context: RenderContext, sheet_format: SheetFormat, helpers: dict[str, Any]
    ) -> None:
        self._render_context, self._format, self._helpers = context, sheet_format, helpers
        self._formatters = context.get_formatters(sheet_format.markup)
        self.template_context = _build_template_context(context, self._formatters) | helpers

    def __reduce__(self) -> tuple[Any, ...]:
        return _PaperRenderer, (self._render_context.trim_for_worker(), self._format, self._helpers)

    def create_view(self, document: str, paper: Paper, anonymous: Paper) -> PaperView:
        version = anonymous.id if paper.numbered else ""
        return PaperView(anonymous if document == "solutions" else paper, self._formatters, version)

    def render_paper(self, paper_pair: tuple[Paper, Paper]) -> list[Sheet]:
        """Return one sheet per document, given a paper and its anonymized copy."""
        views = [self.create_view(document, *paper_pair) for document in DOCUMENT_NAMES]
        for view in views[1:]:
            view.questions = views[0].questions  # Shares their cached text.
        return list(map(self._render_sheet, DOCUMENT_NAMES, views, strict=True))

    def _render_sheet(self, document: str, view: PaperView) -> Sheet:
        template_directory, pattern = self._render_context.templates, self._format.template_pattern
        rendered = render_sheet(
            pattern.format(document), template_directory, paper=view, **self.template_context
        )
        if document == "worksheet" and view.version and view.version not in rendered.text:
            # A custom header can omit the version, which a student needs to find their solution.
            context_with_body = self.template_context | {"paper": view, "body": rendered.text}
            labeled = render_sheet(
                pattern.format("version"), template_directory, **context_with_body
            )
            return labeled._replace(figures=rendered.figures)
        return rendered


def render_documents(
    context: RenderContext, sheet_format: SheetFormat, **helpers: Any
) -> list[Document]:
    """Return the worksheet, the key and the solutions. Template `helpers` must be picklable."""
    renderer, papers = _PaperRenderer(context, sheet_format, helpers), context.record.papers
    paper_pairs = list(zip(papers, anonymize_papers(context.record), strict=True))
    sheets_by_paper = map_parallel(
        renderer.render_paper,
        paper_pairs,
        context.report_progress,
        "printing",
        estimated_seconds=sum(len(paper.items) for paper in papers) * SECONDS_PER_RENDERED_ITEM,
    )
    return [
        Document(
            name,
            context,
            sheet_format.template_pattern.format("document"),
            renderer.template_context,
            [
                (renderer.create_view(name, *paper_pair), sheets[document_index])
                for paper_pair, sheets in zip(paper_pairs, sheets_by_paper, strict=True)
            ],
        )
        for document_index, name in enumerate(DOCUMENT_NAMES)
    ]


def _build_template_context(context: RenderContext, formatters: FormatterSet) -> dict[str, Any]:
    record, exam, markup = context.record, context.record.exam, formatters.markup
    return {
        "say": formatters.page.format_message,
        "escape": markup.escape,
        "lang": exam.lang,
        "page": exam.page,
        "code": record.code,
        "plain_title": exam.title or formatters.page.plain.format_message("default_title"),
        "title": markup.escape(exam.title) or formatters.page.format_message("default_title"),
        "instructions": markup.escape_paragraphs(exam.instructions),
        "headings": {
            number: (
                markup.escape(question.section),
                markup.escape_paragraphs(question.instructions),
            )
            for number, question in exam.get_section_starts().items()
        },
        "logo": context.logo,
        "examples": [formatters.create_view(item) for item in record.examples],
    }
