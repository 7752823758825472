"""Content blocks whose text is already in the output markup, for use by templates."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from sympy import Expr

from stepkey.document.sketches import estimate_text_width
from stepkey.expressions.terms import Chain, Term
from stepkey.problem import blocks
from stepkey.problem.blocks import Block, Dot, Inline, Label, Path, Point, Sentences, Text
from stepkey.rendering.text.formatter import MessageFormatter

MAX_TABLE_WIDTH = 84  # In digits, like LINE_WIDTH.
CELL_PADDING = 3
MAX_CELL_WIDTH = 34  # A column with longer text wraps.
MAX_CENTERED_WIDTH = 10
TEXT_WIDTH = 95
MAX_UNBROKEN_ROWS = 24  # A longer table may break across pages.


@dataclass(frozen=True)
class Paragraph:
    """A paragraph of prose."""

    type: ClassVar = "paragraph"
    text: str


@dataclass(frozen=True)
class Quote:
    """A block quotation."""

    type: ClassVar = "quote"
    text: str


@dataclass(frozen=True)
class Equation:
    """A displayed equation. The first of `lines` follows `lead`, and the rest align with it."""

    type: ClassVar = "equation"
    lead: str
    lines: list[str]


class Column(NamedTuple):
    """The layout of a table column."""

    align: str  # l, c or r
    width: float  # In digits.
    share: float = 0  # Of the page's width, for a column that wraps.


@dataclass(frozen=True)
class Table:
    """A table that fits the page width. If `stub` is true, its first column has row headers."""

    type: ClassVar = "table"
    header: list[str]
    rows: list[list[str]]
    columns: list[Column]
    stub: bool

    @property
    def flows(self) -> bool:
        """Whether the table may break across pages."""
        return len(self.rows) > MAX_UNBROKEN_ROWS


@dataclass(frozen=True)
class Figure:
    """A vector figure. Its file name is hashed from its repr."""

    type: ClassVar = "figure"
    alt: str  # Plain text.
    width: float
    height: float
    paths: list[Path]
    dots: list[Dot]
    labels: list[tuple[Point, str, tuple[int, int]]]
    blank: bool


type RenderedBlock = Paragraph | Quote | Equation | Table | Figure


def join_nonempty(texts: Iterable[str]) -> str:
    """Return the non-empty `texts`, separated by spaces."""
    return " ".join(text for text in texts if text)


def render_blocks(formatter: MessageFormatter, content: Iterable[Block]) -> Iterator[RenderedBlock]:
    """Yield the blocks of `content` in the markup of `formatter`, without empty paragraphs."""
    for block in content:
        if isinstance(block, Text | Sentences):
            texts = [block] if isinstance(block, Text) else block.texts
            if text := join_nonempty(map(formatter.format_inline, texts)).strip():
                yield Paragraph(text)
        elif isinstance(block, Chain):
            yield Equation(*formatter.printer.format_lines(block, formatter.markup.line_width))
        elif isinstance(block, blocks.Table):
            yield from _render_tables(formatter, block)
        elif isinstance(block, blocks.Quote):
            yield Quote(formatter.format_inline(block.text))
        else:
            yield _render_figure(formatter, block)


def estimate_line_count(content: Iterable[RenderedBlock]) -> float:
    """Return an upper estimate of the height of `content`, in lines of text."""
    line_count = 0.0
    for block in content:
        if isinstance(block, Table):
            cells = (max(map(_estimate_visible_width, row)) for row in [block.header, *block.rows])
            wraps = any(column.share for column in block.columns)
            line_count += 2 + sum(
                1.2 + (width // MAX_CELL_WIDTH if wraps else 0) for width in cells
            )
        elif isinstance(block, Figure):
            line_count += 2 * block.height + 1
        elif isinstance(block, Equation):
            line_count += 2.5 * len(block.lines)
        else:
            line_count += 1.5 + _estimate_visible_width(block.text) // TEXT_WIDTH
    return line_count


def _estimate_visible_width(markup: str) -> float:
    return estimate_text_width(re.sub("<[^<>]*>", "", markup))


def _render_figure(formatter: MessageFormatter, figure: blocks.Figure) -> Figure:
    label_formatter = formatter if formatter.markup.typesets_figures else formatter.plain
    return Figure(
        formatter.plain.format_inline(figure.alt),
        figure.width,
        figure.height,
        [shape for shape in figure.shapes if isinstance(shape, Path)],
        [shape for shape in figure.shapes if isinstance(shape, Dot)],
        [
            (shape.at, label_formatter.format_inline(shape.text), shape.side)
            for shape in figure.shapes
            if isinstance(shape, Label)
        ],
        figure.blank,
    )


def _render_tables(formatter: MessageFormatter, table: blocks.Table) -> Iterator[Table]:
    """Yield `table`, split by columns into several tables if it is wider than the page."""
    columns = list(zip(table.header, *table.rows, strict=True))
    widths = [
        max(_measure_cell(formatter, cell) for cell in column) + CELL_PADDING for column in columns
    ]
    stub = list(range(table.stub))
    for group in _group_columns_evenly(widths, stub):
        wide_columns = [index for index in group if widths[index] > MAX_CELL_WIDTH]
        available_width = MAX_TABLE_WIDTH - sum(
            widths[index] for index in group if index not in wide_columns
        )
        wrapped_columns = (
            wide_columns if sum(widths[index] for index in wide_columns) > available_width else []
        )
        layouts = []
        for index in group:
            if index in wrapped_columns:
                width = available_width / len(wide_columns)
                layouts.append(Column("l", width, round(width / TEXT_WIDTH, 2)))
            else:
                alignment = (
                    "l" if index in stub else _choose_alignment(formatter, columns[index][1:])
                )
                layouts.append(Column(alignment, widths[index]))
        yield Table(
            [formatter.format_inline(table.header[index]) for index in group],
            [[formatter.format_inline(row[index]) for index in group] for row in table.rows],
            layouts,
            table.stub,
        )


def _group_columns_evenly(widths: list[float], stub: list[int]) -> list[list[int]]:
    """Return the column indices of each table, balanced if that adds no table."""
    if sum(widths) <= MAX_TABLE_WIDTH:
        return [list(range(len(widths)))]
    groups = _group_columns(widths, stub, len(widths))
    even_groups = _group_columns(widths, stub, math.ceil((len(widths) - len(stub)) / len(groups)))
    return even_groups if len(even_groups) == len(groups) else groups


def _group_columns(widths: list[float], stub: list[int], max_columns: int) -> list[list[int]]:
    """Return groups of indices that fit the page: `stub`, then at most `max_columns` more."""
    groups = [list(stub)]
    for index in range(len(stub), len(widths)):
        required_width = sum(min(widths[column], MAX_CELL_WIDTH) for column in [*groups[-1], index])
        if groups[-1] != stub and (
            required_width > MAX_TABLE_WIDTH or len(groups[-1]) - len(stub) == max_columns
        ):
            groups.append(list(stub))
        groups[-1].append(index)
    return groups


def _measure_cell(formatter: MessageFormatter, cell: Inline) -> float:
    if isinstance(cell, Term):
        return formatter.printer.format_term(cell).width
    return (
        len(str(cell))
        if isinstance(cell, int)
        else estimate_text_width(formatter.plain.format_inline(cell))
    )


def _choose_alignment(formatter: MessageFormatter, cells: Sequence[Inline]) -> str:
    if any(isinstance(cell, int | Expr | Term | Chain) for cell in cells):
        return "c"
    return (
        "l" if any(_measure_cell(formatter, cell) > MAX_CENTERED_WIDTH for cell in cells) else "c"
    )
