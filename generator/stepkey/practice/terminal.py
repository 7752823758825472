"""The terminal front end. It is line-based, so it also accepts piped input."""

from collections.abc import Callable
from contextlib import suppress

from rich.console import Console, Group
from rich.text import Text

from stepkey import wording
from stepkey.grading.verdicts import Verdict
from stepkey.practice.session import PracticeSession
from stepkey.practice.views import ProgressView, SessionView
from stepkey.rendering.reports import key_report, terminal
from stepkey.rendering.text.markup import PLAIN
from stepkey.rendering.views.feedback import FeedbackView, format_reading
from stepkey.rendering.views.formatters import get_formatters

COMMANDS = ("hint", "solution", "skip", "next", "quit", "help")
BAR_WIDTH = 10


def parse_command(answer_text: str) -> str | None:
    """Return the command that `answer_text` names in any language, or None.

    Quoting an answer prevents it from being parsed as a command.
    """
    for lang in wording.LANGUAGES:
        for command in COMMANDS:
            if answer_text.strip().lower() in wording.load_wording(lang, "_messages")[
                f"command.{command}"
            ].split(", "):
                return command
    return None


def run_session(session: PracticeSession, read_line: Callable[[str], str] = input) -> None:
    """Run `session` until it ends or input is interrupted, then print its summary."""
    console, view = (
        terminal.create_console(),
        SessionView(session, get_formatters(session.lang, PLAIN)),
    )
    console.print(view.formatters.page.format_message("practice.help"), style="dim")
    with suppress(EOFError, KeyboardInterrupt):
        session.advance()
        while not session.is_over:
            _ask_question(view, console, read_line)
            if not session.is_over:
                session.advance()
    console.print(render_summary(view))


def _ask_question(view: SessionView, console: Console, read_line: Callable[[str], str]) -> None:
    session, question, format_message = (
        view.session,
        view.question,
        view.formatters.page.format_message,
    )
    console.print(Text(), terminal.render_statement(question, view.heading), sep="\n")
    if session.current.task.revisited_mistake:
        console.print(format_message("practice.revisit"), style="dim")
    for state, part in zip(session.current.parts, question.parts, strict=True):
        if session.current.part is state:
            console.print(Text(), terminal.render_part(part), sep="\n")
        while session.current.part is state and not session.is_over:
            _handle_input(view, console, read_line("> "), state.name)
        if session.is_over:
            return
    if not session.current.solution_shown:
        for state, answer in zip(session.current.parts, question.answers, strict=True):
            if state.skipped:
                console.print(
                    f"{answer.label} {format_message('right_is', value=answer.value)}".strip()
                )


def _handle_input(view: SessionView, console: Console, answer_text: str, part: str) -> None:
    """Execute `answer_text` as a command, or grade it as the answer to `part`."""
    session, question, format_message = (
        view.session,
        view.question,
        view.formatters.page.format_message,
    )
    is_correct_answer = answer_text.strip().lower() == str(question.item.answers[part]).lower()
    match None if is_correct_answer else parse_command(answer_text):
        case "hint":
            blocks = view.reveal_hint()
            console.print(
                Group(*terminal.render_blocks(blocks))
                if blocks
                else format_message("practice.no_more_hints")
            )
        case "solution":
            session.skip_question(show_solution=True)
            console.print(terminal.render_solution(question))
        case "skip":
            session.skip_part()
        case "next":
            session.skip_question(show_solution=False)
        case "quit":
            session.is_over = True
        case "help":
            console.print(format_message("practice.help"))
        case _ if answer_text.strip():
            result = session.submit_answer(answer_text)
            feedback = FeedbackView(question, result)
            if result.reading:
                reading = format_reading(question, part, result.reading)
                console.print(
                    f"{format_message('practice.read_as')} {reading}",
                    style="dim",
                )
            retry_message_id = (
                "practice.costs_nothing"
                if result.verdict is Verdict.UNREADABLE
                else "practice.try_again"
            )
            retry_message = (
                format_message(retry_message_id)
                if session.current.part and session.current.part.name == part
                else ""
            )
            console.print(
                Text(" ").join(
                    [
                        key_report.render_verdict(feedback),
                        *(Text(message) for message in (feedback.why, retry_message) if message),
                    ]
                )
            )


def render_summary(view: SessionView) -> Group:
    mistakes = [terminal.indent_renderable(Text(f"• {mistake}"), 2) for mistake in view.mistakes]
    heading = [Text(view.formatters.page.format_message("practice.remember"))] if mistakes else []
    return Group(Text(), Text(view.summary, "bold"), *heading, *mistakes)


def render_progress(view: ProgressView) -> Group:
    format_message = view.formatters.page.format_message
    rows = [
        (
            title,
            f"{'█' * round(BAR_WIDTH * mastery / 100):░<{BAR_WIDTH}} {mastery:3}%",
            level,
            str(questions),
            last_seen,
        )
        for title, mastery, level, questions, last_seen in view.rows
    ]
    mistakes = [terminal.indent_renderable(Text(f"• {mistake}"), 2) for mistake in view.mistakes]
    heading = [Text("\n" + format_message("progress.mistakes"), "bold")] if mistakes else []
    return Group(
        terminal.render_table(view.header, rows, "lllr")
        if rows
        else Text(format_message("progress.none")),
        *heading,
        *mistakes,
        Text(),
        Text(view.recommendation),
    )
