"""Renders the `verify` report of notes for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from stepkey import kinds, wording
from stepkey.expressions.parser import get_shown_decimal_places
from stepkey.expressions.printing import format_plain
from stepkey.expressions.rounding import Precision, get_magnitude
from stepkey.expressions.terms import Chain, Term
from stepkey.expressions.values import is_constant
from stepkey.grading.verdicts import Verdict
from stepkey.rendering.reports.terminal import indent_renderable
from stepkey.rendering.text.equations import build_result_chain
from stepkey.rendering.text.markup import PLAIN
from stepkey.rendering.views.formatters import get_formatters
from stepkey.verification.notes.findings import Finding, NotesReport, Skipped

MAX_LISTED_SKIPPED, MAX_LISTED_FAILURES = 40, 200
MIN_DIGITS, MAX_DIGITS = 3, 20
_VERDICT_COLORS = {Verdict.WRONG: "red", Verdict.IMPRECISE: "yellow"}


def render_notes_report(report: NotesReport, lang: str) -> RenderableType:
    """Return the report, with skipped statements first so that failures stay on the screen."""
    messages = wording.load_wording(lang, "_notes")
    counts = Counter(result.verdict for result in report.results)
    summary = messages["summary"].format(
        checked=len(report.results),
        skipped=len(report.skipped),
        **{name: counts[Verdict(name)] for name in ("correct", "imprecise", "wrong")},
    )
    footer = [Text(summary, "bold")]
    if report.passed:
        footer.append(Text(messages["passed"], "green"))
    footer.append(
        Text(messages["scope"]) if report.results else Text(messages["nothing"], "yellow")
    )
    listed = report.failures[:MAX_LISTED_FAILURES]
    failures = (part for finding in listed for part in _render_failure(finding, lang))
    unlisted = _render_omitted_count(len(report.failures) - len(listed), messages)
    return Group(*_render_skipped(report.skipped, messages), *failures, *unlisted, *footer)


def _render_omitted_count(count: int, messages: wording.Wording) -> Iterator[RenderableType]:
    if count:
        yield indent_renderable(Text(messages["more"].format(count=count)), 2)


def _render_skipped(
    skipped: Sequence[Skipped], messages: wording.Wording
) -> Iterator[RenderableType]:
    if not skipped:
        return
    yield Text(messages["skipped"].format(count=len(skipped)), "bold")
    # Skipped arithmetic is listed before symbolic statements, which matter less.
    listed = sorted(skipped, key=lambda entry: entry.reason == "letters")[:MAX_LISTED_SKIPPED]
    for reason in dict.fromkeys(entry.reason for entry in listed):
        rows = [(entry.line, entry.text) for entry in listed if entry.reason == reason]
        yield indent_renderable(Text(messages[f"reason.{reason}"], "italic"), 2)
        yield _render_grid(
            [(messages["line"].format(line=line), Text(text)) for line, text in rows]
        )
    yield from _render_omitted_count(len(skipped) - len(listed), messages)
    yield Text()


def _render_grid(rows: Sequence[tuple[str, Text]]) -> RenderableType:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    for label, text in rows:
        grid.add_row(Text(label), text)
    return indent_renderable(grid)


def _render_failure(finding: Finding, lang: str) -> Iterator[RenderableType]:
    messages = wording.load_wording(lang, "_notes")
    location, color = messages["line"].format(line=finding.line), _VERDICT_COLORS[finding.verdict]
    yield Text.assemble((f"{location}: ", "bold"), (messages[finding.verdict], f"bold {color}"))
    correction, cause = _explain_failure(finding, lang)
    rows = {
        "written": Text(finding.text, color),
        "right": Text(correction, "green"),
        "why": Text(cause),
    }
    yield _render_grid([(messages[label], text) for label, text in rows.items()])
    yield Text()


def _explain_failure(finding: Finding, lang: str) -> tuple[str, str]:
    """Return the corrected statement and the cause of the failure."""
    messages = wording.load_wording(lang, "_notes")
    mistake_text = messages.get(f"mistake.{finding.mistake}", "")
    if finding.mistake and not mistake_text:
        formatter = get_formatters(lang, PLAIN).get_kind_formatter(kinds.find_kind(finding.kind))
        mistake_text = formatter.format_message(f"mistake.{finding.mistake}")
    if finding.working is None:
        return finding.correction, f"{messages['cause.formula']} {mistake_text}".strip()
    expression, claimed = finding.working.terms
    value, claimed_value = (_build_value_chain(term, claimed) for term in (expression, claimed))
    if finding.working.relations != ("≠",):  # An inequality, with the sign that does hold.
        sides = messages["cause.sides"].format(
            left=format_plain(value), right=format_plain(claimed_value)
        )
        return format_plain(finding.working), sides
    relation = "=" if value.terms[0].value == expression.value else "≈"
    correction = format_plain(Chain((expression, *value.terms), (relation, *value.relations)))
    if finding.verdict is Verdict.IMPRECISE:
        return correction, messages["cause.cut_off"]
    cause = messages["cause.value"].format(
        value=format_plain(value), claimed=format_plain(claimed_value)
    )
    return correction, f"{cause} {mistake_text}".strip()


def _build_value_chain(term: Term, reference: Term) -> Chain:
    """Return `term` as an exact value and as a decimal with at least the digits of `reference`."""
    value, decimal_places = term.value, get_shown_decimal_places(reference)
    assert is_constant(value)
    if get_shown_decimal_places(term) is not None:
        return Chain((term,))
    digits = MIN_DIGITS if decimal_places is None else decimal_places + get_magnitude(value) + 1
    digits = max(digits, MIN_DIGITS, get_magnitude(value) + 2)
    return build_result_chain(value, Precision(min(digits, MAX_DIGITS), is_significant=True))
