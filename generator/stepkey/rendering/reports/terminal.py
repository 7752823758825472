"""Renders questions and solutions for a terminal, with Unicode math instead of LaTeX."""

import sys
from collections.abc import Iterable, Iterator
from io import StringIO

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.padding import Padding
from rich.segment import Segment
from rich.table import Table
from rich.text import Span, Text

from stepkey.errors import CONTROL_CHARACTER, escape_control_characters
from stepkey.rendering.views import blocks
from stepkey.rendering.views.questions import PartView, QuestionView
from stepkey.rendering.views.solutions import Section

MAX_WIDTH = 100
MAX_TABLE_ROWS = 100  # The middle rows of a longer table are omitted.
_JUSTIFY = {"l": "left", "c": "center", "r": "right"}


class _EscapingConsole(Console):
    """A console that shows control characters as text, however deeply a renderable nests them."""

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        if isinstance(renderable, str):
            renderable = escape_control_characters(renderable)
        elif isinstance(renderable, Text) and CONTROL_CHARACTER.search(renderable.plain):
            renderable = _escape_styled_text(renderable)
        return super().render(renderable, options)


def _escape_styled_text(text: Text) -> Text:
    def convert_offset(offset: int) -> int:
        return len(escape_control_characters(text.plain[:offset]))

    escaped = text.blank_copy(escape_control_characters(text.plain))
    escaped.spans = [
        Span(convert_offset(start), convert_offset(end), style) for start, end, style in text.spans
    ]
    return escaped


def create_console() -> Console:
    """Return a console for stdout that never interprets text as Rich markup."""
    # The command line filters `sys.stdout`, which would also escape this console's own colours.
    stream = getattr(sys.stdout, "unfiltered_stream", None)
    console = _EscapingConsole(file=stream, markup=False, emoji=False, highlight=False)
    console.width = min(console.width, MAX_WIDTH) if console.is_terminal else MAX_WIDTH
    return console


def render_plain_text(*renderables: RenderableType) -> str:
    """Return `renderables` as uncolored text without trailing spaces."""
    buffer = StringIO()
    _EscapingConsole(file=buffer, width=MAX_WIDTH, force_jupyter=False, color_system=None).print(
        Group(*renderables)
    )
    return "\n".join(line.rstrip() for line in buffer.getvalue().splitlines())


def indent_renderable(renderable: RenderableType, width: int = 4) -> Padding:
    return Padding(renderable, (0, 0, 0, width), expand=False)


def render_table(
    header: Iterable[str], rows: Iterable[Iterable[str]], alignments: str = ""
) -> Table:
    """Return a table. `alignments` has l, c or r for each column, and defaults to l."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for index, heading in enumerate(header):
        justify = _JUSTIFY[alignments[index : index + 1] or "l"]
        table.add_column(Text(heading), justify=justify, overflow="fold")  # type: ignore[arg-type]
    for row in rows:
        table.add_row(*(Text(escape_control_characters(cell)) for cell in row))
    return table


def render_blocks(content: Iterable[blocks.RenderedBlock]) -> Iterator[RenderableType]:
    for block in content:
        if isinstance(block, blocks.Paragraph):
            yield Text(block.text)
        elif isinstance(block, blocks.Quote):
            yield Padding(Text(block.text, "italic"), (1, 4), expand=False)
        elif isinstance(block, blocks.Equation):
            margin = "\n" + " " * cell_len(block.lead)
            yield indent_renderable(Text((block.lead + margin.join(block.lines)).strip(), "cyan"))
        elif isinstance(block, blocks.Table):
            alignments = "".join(column.align for column in block.columns)
            rows = block.rows
            if len(rows) > MAX_TABLE_ROWS:
                rows = [
                    *rows[: MAX_TABLE_ROWS // 2],
                    ["⋮"] * len(alignments),
                    *rows[-MAX_TABLE_ROWS // 2 :],
                ]
            yield Padding(render_table(block.header, rows, alignments), (1, 0, 1, 3), expand=False)
        else:
            yield Text(f"[{block.alt}]", "dim")


def render_statement(view: QuestionView, heading: str = "") -> Group:
    return Group(Text(heading or view.title, "bold underline"), *render_blocks(view.posed))


def render_part(part: PartView) -> Group:
    options = (indent_renderable(Text(f"{letter}. {text}")) for letter, text in part.options)
    return Group(Text(f"{part.label} {part.prompt}".strip(), "bold"), *options)


def _render_section(section: Section) -> Group:
    title = Text(f"{section.title}. " if section.title else "", "bold")
    return Group(Text(), Text.assemble(title, section.lead), *render_blocks(section.blocks))


def render_solution(view: QuestionView) -> Group:
    """Return the options of any choice parts, the solution's sections and the answers."""
    answers = (
        Text(f"{answer.label} {answer.title}: {answer.value}".strip()) for answer in view.answers
    )
    heading = Text(f"\n{view.formatter.format_message('answers')}", "bold")
    parts = view.parts if view.item.options else []
    choices = (render_part(part) for part in parts if part.options)
    return Group(
        *choices, *map(_render_section, view.sections), heading, *map(indent_renderable, answers)
    )
