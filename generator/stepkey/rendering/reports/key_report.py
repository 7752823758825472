"""Renders the `verify` report of a key: each claim, the correct answer, the cause and the steps."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from stepkey.errors import format_locations
from stepkey.grading.verdicts import PartResult, Verdict
from stepkey.rendering.reports import terminal
from stepkey.rendering.text.markup import PLAIN
from stepkey.rendering.views.feedback import FeedbackView
from stepkey.rendering.views.formatters import get_formatters
from stepkey.rendering.views.questions import QuestionView
from stepkey.verification.keys import KeyReport

MAX_LISTED_RESULTS = 60  # Above this count, correct results are omitted.
_VERDICT_STYLES = {
    Verdict.CORRECT: ("✓", "green"),
    Verdict.IMPRECISE: ("≈", "yellow"),
    Verdict.FOLLOW_THROUGH: ("→", "yellow"),
    Verdict.WRONG: ("✗", "red"),
    Verdict.UNREADABLE: ("?", "magenta"),
    Verdict.BLANK: ("–", "magenta"),
}


def render_verdict(feedback: FeedbackView) -> Text:
    """Return the verdict's symbol and label in its color."""
    sign, color = _VERDICT_STYLES[feedback.mark.verdict]
    return Text(f"{sign} {feedback.verdict}.", f"bold {color}")


def render_results(view: QuestionView, results: Sequence[PartResult]) -> Iterator[RenderableType]:
    """Yield a line for each result, followed by the answer and solution if it is not correct."""
    for result in results:
        feedback = FeedbackView(view, result)
        yield terminal.indent_renderable(
            Text.assemble(render_verdict(feedback), f"  {feedback.name}: {feedback.typed}"), 2
        )
        if not feedback.is_correct:
            expected = Text(view.formatter.format_message("right_is", value=feedback.right), "bold")
            yield terminal.indent_renderable(
                Group(expected, Text(feedback.why), *terminal.render_blocks(feedback.working)), 6
            )


def render_key_report(report: KeyReport, lang: str) -> Group:
    """Return the results of `report` by question, followed by the count of each verdict."""
    formatters = get_formatters(lang, PLAIN)
    omit_correct = len(report.results) > MAX_LISTED_RESULTS
    lines: list[RenderableType] = []
    for question in report.questions:
        listed = [
            result
            for result in question.results
            if not (omit_correct and result.verdict is Verdict.CORRECT)
        ]
        if listed:
            view = formatters.create_view(question.item)
            paper = (
                formatters.page.format_message("paper", id=question.paper) + " · "
                if question.paper
                else ""
            )
            row = f" ({format_locations(question.locations, lang)})" if question.locations else ""
            heading = Text(f"{paper}{question.number}. {view.title}{row}", "bold underline")
            lines += [heading, *render_results(view, listed), Text()]
    counts = Counter(result.verdict for result in report.results)
    tally = [
        f"{formatters.page.format_message(f'verdict.{verdict}')} {counts[verdict]}"
        for verdict in Verdict
        if counts[verdict]
    ]
    summary = formatters.page.format_message(
        "checked" if counts else "nothing_checked", n=counts.total(), tally=tally
    )
    return Group(*lines, Text(summary, "bold"))
