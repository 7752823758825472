"""Code shared by the Moodle and Canvas exports: each question as a pool of HTML variants."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, override

from sympy import Rational

from stepkey.document import notations
from stepkey.exams.exam import Exam
from stepkey.exams.record import Paper
from stepkey.problem.item import ExamItem
from stepkey.rendering.anonymization import anonymize_papers
from stepkey.rendering.context import RenderContext
from stepkey.rendering.lms.entries import Entry, LmsCapabilities, Mode
from stepkey.rendering.lms.modes import add_required_options
from stepkey.rendering.lms.responses import build_entries
from stepkey.rendering.sheets import SECONDS_PER_RENDERED_ITEM, Sheet, render_sheet
from stepkey.rendering.text.formatter import MessageFormatter
from stepkey.rendering.text.markup import PLAIN, MarkupFormat, make_single_line_escaper
from stepkey.rendering.views.formatters import FormatterSet
from stepkey.rendering.views.questions import QuestionView, describe_precision
from stepkey.runtime.pool import map_parallel

MAX_CACHED_FORMULAS = 8192
# MathJax ignores a delimiter that a tag splits. Moodle parses { as a cloze field and @@ as a file.
_ESCAPE_TABLE = str.maketrans(
    {"\\": "<span>\\</span>", "$": "<span>$</span>", "{": "&#123;", "@": "&#64;"}
)
_CLOZE_LIKE_BRACE = re.compile(r"(?<=\\)\{|\{(?=\d*:)")


def _escape_text(text: str) -> str:
    return html.escape(text, quote=False).translate(_ESCAPE_TABLE)


@lru_cache(maxsize=MAX_CACHED_FORMULAS)
def _wrap_math(latex: str) -> str:
    return rf"\({_CLOZE_LIKE_BRACE.sub('&#123;', html.escape(latex, quote=False))}\)"


LMS = MarkupFormat(
    make_single_line_escaper(_escape_text), _wrap_math, notations.MATHJAX, line_width=0
)


class _LmsQuestionView(QuestionView):
    """A view without option letters, and without the rule that permits fractions."""

    @property
    def rounding_rule(self) -> str:
        return ""

    @override
    def format_answer(self, part_name: str) -> str:
        return self.format_answer_value(part_name)


class Part(NamedTuple):
    """A question part, with its LMS input field."""

    label: str
    prompt: str
    entry: Entry
    rule: str  # The rounding instruction, which may be the same for several parts.
    scaling: str


class Variant(NamedTuple):
    """One distinct problem of a question."""

    paper: str  # The id of the first paper with this problem.
    view: QuestionView
    parts: list[Part]


class Pool(NamedTuple):
    """All variants of one question, from which the LMS draws one per student."""

    number: str  # Zero-padded, as both systems sort by name.
    title: str  # Plain text.
    points: Rational
    section: str
    instructions: list[str]
    variants: list[Variant]


@dataclass(frozen=True)
class Export:
    """Builds the pools and the template context for one LMS."""

    context: RenderContext
    capabilities: LmsCapabilities

    @property
    def formatter(self) -> MessageFormatter:
        return self._formatters.page

    @cached_property
    def _formatters(self) -> FormatterSet:
        return self.context.get_formatters(LMS)

    @property
    def title(self) -> str:
        """The plain-text title, with the exam code to distinguish exams of the same title."""
        record = self.context.record
        title = PLAIN.escape(record.exam.title) or self.formatter.plain.format_message(
            "default_title"
        )
        return f"{title} ({record.code})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Export, (self.context.trim_for_worker(), self.capabilities)

    def render_pools(self, template: str, create_context: ContextFactory) -> list[Sheet]:
        """Return `template` rendered for each question. `create_context` must be picklable."""
        papers = anonymize_papers(self.context.record)
        # Scheduling the longest solutions first balances the load across workers.
        items = papers[0].items
        order = sorted(range(len(items)), key=lambda index: -len(items[index].steps))
        questions = [(index, _find_distinct_items(papers, index)) for index in order]
        item_count = sum(len(distinct_items) for _, distinct_items in questions)
        sheets = map_parallel(
            _PoolRenderer(self, template, create_context).render_pool,
            questions,
            self.context.report_progress,
            "printing",
            estimated_seconds=item_count * SECONDS_PER_RENDERED_ITEM,
        )
        return [sheets[order.index(index)] for index in range(len(order))]

    @property
    def template_context(self) -> dict[str, Any]:
        record = self.context.record
        return {
            "say": self.formatter.format_message,
            "say_plain": self.formatter.plain.format_message,
            "displayed": _format_display_math,
            "number": _format_points,
            "title": self.title,
            "points": record.papers[0].points,
            "instructions": LMS.escape_paragraphs(record.exam.instructions),
            "examples": [self._create_view(item) for item in record.examples],
        }

    def build_variants(self, items_by_paper: Mapping[str, ExamItem]) -> list[Variant]:
        """Return a variant for each item, given the items by paper id."""
        record = self.context.record
        views = [self._create_view(item) for item in items_by_paper.values()]
        views = list(
            map(self._create_view, add_required_options(views, self.capabilities, record.seed))
        )
        return [
            Variant(
                PLAIN.escape(paper),
                view,
                self._build_parts(view, build_entries(view, self.capabilities)),
            )
            for paper, view in zip(items_by_paper, views, strict=True)
        ]

    def _create_view(self, item: ExamItem) -> QuestionView:
        return _LmsQuestionView(item, self._formatters.get_item_formatter(item))

    def _build_parts(self, view: QuestionView, entries: list[Entry]) -> list[Part]:
        item, format_message = view.item, self.formatter.format_message
        precision_text, parts = describe_precision(item.precision), []
        input_rule = format_message("lms.round", digits=precision_text)
        choice_rule = format_message("digits.rounded", digits=precision_text)
        for name, entry in zip(item.part_names, entries, strict=True):
            rule = ""
            if entry.is_rounded:
                rule = input_rule if entry.mode is Mode.NUMBER else choice_rule
            scaling = format_message("lms.scaling", n=entry.shift) if entry.shift else ""
            prompt = view.format_step_text(item.trace.steps[name], "ask")
            parts.append(Part(view.format_label(name), prompt, entry, rule, scaling))
        return parts


type ContextFactory = Callable[[Export], Mapping[str, Any]]


class _PoolRenderer:
    """Renders the pool of one question at a time."""

    def __init__(self, export: Export, template: str, create_context: ContextFactory) -> None:
        self._export, self._template, self._create_context = export, template, create_context
        self._template_context = create_context(export)
        self._headings = list(_iterate_headings(export.context.record.exam))

    def __reduce__(self) -> tuple[Any, ...]:
        return _PoolRenderer, (self._export, self._template, self._create_context)

    def render_pool(self, question: tuple[int, Mapping[str, ExamItem]]) -> Sheet:
        """Return the sheet for a question's index and its distinct items by paper id."""
        index, items_by_paper = question
        section, instructions = self._headings[index]
        variants = self._export.build_variants(items_by_paper)
        view, number = variants[0].view, str(index + 1).zfill(len(str(len(self._headings))))
        heading = LMS.escape(section), LMS.escape_paragraphs(instructions)
        pool = Pool(
            number,
            view.formatter.plain.format_message("title"),
            view.item.points,
            *heading,
            variants,
        )
        return render_sheet(
            self._template, self._export.context.templates, pool=pool, **self._template_context
        )


def _find_distinct_items(papers: list[Paper], question_index: int) -> dict[str, ExamItem]:
    """Return each distinct item of a question, by the id of the first paper that has it."""
    distinct: dict[str, tuple[str, ExamItem]] = {}
    for paper in papers:
        item = paper.items[question_index]
        distinct.setdefault(item.problem.fingerprint, (paper.id, item))
    return dict(distinct.values())


def _format_display_math(fragments: list[str]) -> str:
    """Return each fragment as separate math, so that a long equation can wrap."""
    return "".join(_wrap_math(rf"\displaystyle {{}}{fragment}") + " " for fragment in fragments)


def _format_points(number: Rational) -> str:
    """Return `number` with at most 7 decimal places. Both systems store points as floats."""
    return f"{float(number):.7f}".rstrip("0").rstrip(".")


def _iterate_headings(exam: Exam) -> Iterator[tuple[str, str]]:
    """Yield each question's section title and instructions.

    They repeat for every question of a section, as an LMS may show a question by itself.
    """
    section = section_instructions = ""
    for question in exam.questions:
        if question.section:
            section, section_instructions = question.section, question.instructions
        question_instructions = "" if question.section else question.instructions
        yield from [(section, f"{section_instructions}\n{question_instructions}")] * question.count
