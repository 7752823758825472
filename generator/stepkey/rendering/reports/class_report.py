"""The output of `grade`: the marks workbook, the feedback pages and the class report."""

from functools import lru_cache
from typing import Any, SupportsFloat

from stepkey.assessment.gradebook import Grades, Result, Student
from stepkey.assessment.statistics import summarize_grades
from stepkey.rendering.context import Files
from stepkey.rendering.formats import html
from stepkey.rendering.reports.marks import build_marks_workbook
from stepkey.rendering.sheets import SECONDS_PER_RENDERED_ITEM, Sheet, render_sheet
from stepkey.rendering.templating import stream_template
from stepkey.rendering.text.markup import HTML
from stepkey.rendering.views.feedback import FeedbackView
from stepkey.rendering.views.formatters import get_formatters
from stepkey.runtime.pool import map_parallel
from stepkey.runtime.progress import ProgressReporter, ignore_progress
from stepkey.storage.file_names import to_safe_names
from stepkey.wording import WordingOverrides

MARKS_FILE, FEEDBACK_DIRECTORY = "marks.xlsx", "feedback/"
COMBINED_FEEDBACK_FILE, REPORT_FILE = "feedback.html", "report.html"
MAX_CACHED_VIEWS = 500  # Students with the same paper share its question views.
MAX_CACHED_POINT_TEXTS = 1024


class _FeedbackRenderer:
    """Renders the feedback of one student at a time."""

    def __init__(
        self, lang: str, overrides: WordingOverrides | None, title: str, code: str
    ) -> None:
        self._arguments = lang, overrides, title, code
        formatters = get_formatters(lang, HTML, overrides)
        self._get_view = lru_cache(maxsize=MAX_CACHED_VIEWS)(formatters.create_view)
        self.context = html.get_template_globals(lang) | {
            "title": HTML.escape(title) or formatters.page.format_message("default_title"),
            "code": code,
            "feedback": self._create_feedback,
            "number": _format_points,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return _FeedbackRenderer, self._arguments

    def render_feedback(self, student: Student) -> Sheet:
        return render_sheet("html/feedback_sheet.html", student=student, **self.context)

    def _create_feedback(self, result: Result) -> FeedbackView:
        return FeedbackView(self._get_view(result.item), result.mark)


def render_class_reports(
    grades: Grades, lang: str, report_progress: ProgressReporter = ignore_progress
) -> Files:
    """Yield the marks workbook, the individual and combined feedback, and the report."""
    record, students = grades.record, grades.present
    renderer = _FeedbackRenderer(lang, record.wording, record.exam.title, record.code)
    context = dict(renderer.context)
    item_count = len(students) * len(record.papers[0].items)
    sheets = map_parallel(
        renderer.render_feedback,
        students,
        report_progress,
        "printing",
        estimated_seconds=item_count * SECONDS_PER_RENDERED_ITEM,
    )
    names = to_safe_names(f"{student.student} {student.name}" for student in students)
    notices = [HTML.escape(notice.format_message(lang)) for notice in grades.notices]
    yield MARKS_FILE, build_marks_workbook(grades, lang)
    for name, sheet in zip(names, sheets, strict=True):
        yield (
            f"{FEEDBACK_DIRECTORY}{name}.html",
            stream_template("html/feedback.html", sheets=[sheet], **context),
        )
    yield COMBINED_FEEDBACK_FILE, stream_template("html/feedback.html", sheets=sheets, **context)
    context |= {"summary": summarize_grades(grades), "notices": notices}
    yield REPORT_FILE, stream_template("html/report.html", **context)


def is_report_file(name: str) -> bool:
    """Return whether `render_class_reports` can yield a file called `name`."""
    return name in (MARKS_FILE, COMBINED_FEEDBACK_FILE, REPORT_FILE) or name.startswith(
        FEEDBACK_DIRECTORY
    )


@lru_cache(maxsize=MAX_CACHED_POINT_TEXTS)
def _format_points(points: SupportsFloat) -> str:
    return f"{round(float(points), 2):g}"
