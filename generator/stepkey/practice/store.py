"""Stores a student's answers in SQLite, committing each one immediately."""

import os
import sqlite3
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

lazy from platformdirs import user_data_path

from stepkey.errors import InputError
from stepkey.storage.file_system import report_write_errors

SCHEMA_VERSION = 1
FILE_NAME = "progress.sqlite"
LOCK_TIMEOUT_SECONDS = 15  # Another process may hold the write lock.

_SCHEMA = (
    """CREATE TABLE questions (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, kind TEXT NOT NULL, form TEXT NOT NULL,
        level TEXT NOT NULL, parts INTEGER NOT NULL,
        traps TEXT NOT NULL  -- the known mistakes that would show on it, between spaces
    )""",
    """CREATE TABLE answers (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, question INTEGER NOT NULL REFERENCES questions,
        part TEXT NOT NULL, typed TEXT NOT NULL, verdict TEXT NOT NULL, mistake TEXT,
        unaided INTEGER NOT NULL  -- a first try, with no hint
    )""",
    "CREATE INDEX questions_by_kind ON questions (kind, id)",
    "CREATE INDEX answers_by_question ON answers (question)",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


@dataclass(frozen=True)
class QuestionResult:
    """The outcome of one practice question."""

    timestamp: float
    level: str
    score: float  # The share of the parts tried that were right unaided.
    finished: bool
    detectable_mistakes: list[str]
    mistake: str | None  # The last one made on it.


def get_data_directory() -> Path:
    """Return `STEPKEY_HOME` if it is set, and otherwise the user's data directory."""
    if override := os.environ.get("STEPKEY_HOME"):
        return Path(override)
    return user_data_path("stepkey", appauthor=False)


class ProgressStore:
    """The progress database. A database error or a newer schema raises `InputError`."""

    def __init__(self, directory: Path | None = None) -> None:
        self.path = (directory or get_data_directory()) / FILE_NAME
        with report_write_errors(self.path.parent):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._report_database_errors():
            # The browser's requests come on other threads, one at a time.
            self._connection = sqlite3.connect(
                self.path,
                timeout=LOCK_TIMEOUT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            weakref.finalize(self, self._connection.close)
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                (version,) = self._connection.execute("PRAGMA user_version").fetchone()
                for statement in _SCHEMA if version == 0 else ():
                    self._connection.execute(statement)
        if version > SCHEMA_VERSION:
            raise InputError("newer_format", found=version, known=SCHEMA_VERSION).with_location(
                str(self.path)
            )

    @contextmanager
    def _report_database_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise InputError("progress", reason=error).with_location(str(self.path)) from None

    def _fetch_rows(self, sql: str, *values: object) -> list[Any]:
        with self._report_database_errors():
            return self._connection.execute(sql, values).fetchall()

    def _insert_row(self, table: str, *values: object) -> int:
        """Insert `values` after a new id and the current time, and return the id."""
        placeholders = ", ?" * len(values)
        with self._report_database_errors():
            cursor = self._connection.execute(
                f"INSERT INTO {table} VALUES (NULL, ?{placeholders})", (time.time(), *values)
            )
        return cursor.lastrowid or 0

    def add_question(
        self, kind: str, form: str, level: str, part_count: int, detectable_mistakes: Sequence[str]
    ) -> int:
        """Insert a question and return its id."""
        return self._insert_row(
            "questions", kind, form, level, part_count, " ".join(detectable_mistakes)
        )

    def add_answer(
        self,
        question_id: int,
        part: str,
        answer_text: str,
        verdict: str,
        mistake: str | None,
        unaided: bool,
    ) -> None:
        self._insert_row("answers", question_id, part, answer_text, verdict, mistake, unaided)

    def list_recent_results(self, kind: str, limit: int) -> list[QuestionResult]:
        """Return the results of the last `limit` questions of `kind`, oldest first."""
        rows = self._fetch_rows(
            """SELECT q.at, level,
                1.0 * sum(unaided AND verdict = 'correct') / count(DISTINCT part),
                count(DISTINCT part) >= parts, traps,
                (SELECT mistake FROM answers
                    WHERE question = q.id AND mistake NOT NULL ORDER BY id DESC)
            FROM (SELECT * FROM questions WHERE kind = ? ORDER BY id DESC LIMIT ?) AS q
            JOIN answers ON question = q.id GROUP BY q.id ORDER BY q.id""",
            kind,
            limit,
        )
        return [
            QuestionResult(
                timestamp, level, score, bool(finished), detectable_mistakes.split(), mistake
            )
            for timestamp, level, score, finished, detectable_mistakes, mistake in rows
        ]

    def get_totals(self) -> dict[str, tuple[int, int, int]]:
        """Return the counts of questions, answers and correct answers for each practised kind."""
        rows = self._fetch_rows(
            """SELECT kind, count(DISTINCT question),
                sum(verdict != 'blank'), sum(verdict = 'correct')
            FROM answers JOIN questions ON questions.id = question GROUP BY kind"""
        )
        return {kind: (questions, answers, correct) for kind, questions, answers, correct in rows}

    def list_frequent_mistakes(self, limit: int) -> list[tuple[str, str, int]]:
        """Return up to `limit` rows of (kind, mistake, count), the most frequent first."""
        return self._fetch_rows(
            """SELECT kind, mistake, count(*) FROM answers JOIN questions ON questions.id = question
            WHERE mistake NOT NULL GROUP BY kind, mistake
            ORDER BY 3 DESC, max(answers.id) DESC LIMIT ?""",
            limit,
        )
