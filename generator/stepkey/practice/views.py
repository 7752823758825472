"""View models of a practice session and of the student's progress, for both front ends."""

from dataclasses import dataclass
from typing import Any

from stepkey import kinds
from stepkey.practice.session import PracticeSession
from stepkey.problem.blocks import Text
from stepkey.rendering.text.formatter import MessageFormatter
from stepkey.rendering.views.blocks import RenderedBlock
from stepkey.rendering.views.formatters import FormatterSet
from stepkey.rendering.views.questions import QuestionView


@dataclass
class SessionView:
    """The localized text of a session."""

    session: PracticeSession
    formatters: FormatterSet

    @property
    def question(self) -> QuestionView:
        return self.formatters.create_view(self.session.current.item, len(self.session.questions))

    @property
    def heading(self) -> str:
        number, length = len(self.session.questions), self.session.length
        position = self.formatters.page.format_message(
            "practice.numbered" if length else "practice.number", n=number, of=length or 0
        )
        level = self.formatters.page.format_message(f"level.{self.session.current.task.form.level}")
        return f"{position} · {self.question.title} · {level}"

    def reveal_hint(self) -> list[RenderedBlock]:
        """Return the blocks of the next non-empty hint, or [] if none remains."""
        while step := self.session.take_next_hint():
            if blocks := self.question.hint(step):
                return blocks
        return []

    @property
    def summary(self) -> str:
        counts = self.session.counts
        return self.formatters.page.format_message(
            "practice.summary" if counts["parts"] else "practice.nothing_done", **counts
        )

    @property
    def mistakes(self) -> list[str]:
        return [
            self.formatters.get_item_formatter(item).format_message(f"mistake.{mistake}")
            for item, mistake in self.session.mistakes
        ]


@dataclass
class ProgressView:
    """The localized text of an `overview` from `summarize_progress`."""

    overview: dict[str, Any]
    formatters: FormatterSet

    def _find_formatter(self, kind: str) -> MessageFormatter | None:
        """Return the formatter of `kind`, or None if it comes from a file or a package."""
        return (
            self.formatters.get_kind_formatter(kinds.find_kind(kind))
            if kind in kinds.list_builtin_kinds()
            else None
        )

    def get_title(self, kind: str) -> str:
        formatter = self._find_formatter(kind)
        return (
            formatter.format_message("title") if formatter else self.formatters.markup.escape(kind)
        )

    @property
    def header(self) -> list[str]:
        return [
            self.formatters.page.format_message(f"progress.{name}")
            for name in ("kind", "mastery", "level", "questions", "last_seen")
        ]

    @property
    def rows(self) -> list[tuple[str, int, str, int, str]]:
        format_message = self.formatters.page.format_message
        return [
            (
                self.get_title(row["kind"]),
                round(100 * row["mastery"]),
                format_message(f"level.{row['level']}"),
                row["questions"],
                row["last_seen"],
            )
            for row in self.overview["kinds"]
        ]

    @property
    def mistakes(self) -> list[str]:
        lines = []
        for entry in self.overview["mistakes"]:
            formatter, key = self._find_formatter(entry["kind"]), f"mistake.{entry['mistake']}"
            sentence = (
                formatter.format_message(key)
                if formatter and key in formatter.words
                else self.formatters.markup.escape(entry["mistake"])
            )
            times = self.formatters.page.format_message("progress.times", n=entry["times"])
            lines.append(f"{self.get_title(entry['kind'])} ({times}): {sentence}")
        return lines

    @property
    def recommendation(self) -> str:
        recommended = self.overview["next"]
        reason = Text(f"progress.because.{recommended['reason']}")
        return self.formatters.page.format_message(
            "progress.next",
            reason=reason,
            title=self.get_title(recommended["kind"]),
            kind=recommended["kind"],
        )
