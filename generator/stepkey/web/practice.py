"""The browser front end. Answers stay on the server until they are solved or requested."""

import logging
import secrets
import socket
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock

from flask import Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.serving import BaseWSGIServer, make_server

from stepkey.errors import InputError, OptionName
from stepkey.grading.context import parse_part_answer
from stepkey.grading.verdicts import PartResult, Verdict
from stepkey.practice.mastery import summarize_progress
from stepkey.practice.session import PracticeSession
from stepkey.practice.views import ProgressView, SessionView
from stepkey.rendering.formats import html
from stepkey.rendering.templating import render_template
from stepkey.rendering.text.markup import HTML
from stepkey.rendering.views.feedback import FeedbackView, format_reading
from stepkey.rendering.views.formatters import get_formatters

ADDRESS = "127.0.0.1"
MAX_REQUEST_BYTES = 200_000


@dataclass
class PracticeSite:
    """The state and the request handlers of the practice site."""

    create_session: Callable[[], PracticeSession]
    session: PracticeSession
    token: str = field(default_factory=secrets.token_urlsafe)  # The CSRF token.
    nonce: str = field(default_factory=secrets.token_urlsafe)
    action_count: int = 0  # A form with a stale count, as from a second tab, is ignored.
    unreadable_result: PartResult | None = None
    are_hints_exhausted: bool = False

    @property
    def view(self) -> SessionView:
        return SessionView(self.session, get_formatters(self.session.lang, HTML))

    def render_page(self, name: str, **context: object) -> str:
        return render_template(
            f"practice/{name}.html",
            site=self,
            **html.get_template_globals(self.session.lang),
            **context,
        )

    def render_session(self) -> str:
        if self.session.is_over:
            return self.render_page("summary", view=self.view)
        return self.render_page(
            "question", view=self.view, feedback=FeedbackView, format_reading=format_reading
        )

    def render_progress(self) -> str:
        return self.render_page(
            "progress",
            view=ProgressView(summarize_progress(self.session.progress), self.view.formatters),
        )

    def render_preview(self) -> str:
        """Return HTML that shows how the posted answer is parsed, or the parse error."""
        part, answer_text = self.session.current.part, request.form.get("answer", "")
        if not part or not answer_text.strip():
            return ""
        try:
            reading = parse_part_answer(self.session.current.item, part.name, answer_text)[0]
            prefix = self.view.formatters.page.format_message("practice.read_as")
            return f"{prefix} {format_reading(self.view.question, part.name, reading)}"
        except InputError as error:
            return HTML.escape(error.format_cause(self.session.lang))

    def handle_action(self) -> ResponseReturnValue:
        """Apply the posted action unless its form is stale, and redirect to the session page."""
        if request.form.get("move") == str(self.action_count):
            self.action_count += 1
            self.unreadable_result, self.are_hints_exhausted = None, False
            answer_text = ", ".join(
                request.form.getlist("answer")
            )  # Several for a multiple choice.
            self._apply_action(request.form.get("action", "answer"), answer_text)
        return redirect("/", 303)

    def _apply_action(self, action: str, answer_text: str) -> None:
        session = self.session
        match action:
            case "again":
                self.session = self.create_session()
                self.session.advance()
            case _ if session.is_over:
                pass
            case "quit":
                session.is_over = True
            case "solution":
                session.skip_question(show_solution=True)
            case "next":
                session.skip_question(show_solution=False)
                session.advance()
            case _ if not session.current.part:
                pass
            case "hint":
                self.are_hints_exhausted = not self.view.reveal_hint()
            case "skip":
                session.skip_part()
            case "answer":
                result = session.submit_answer(answer_text)
                self.unreadable_result = result if result.verdict is Verdict.UNREADABLE else None


def create_app(site: PracticeSite) -> Flask:
    """Return the Flask application for `site`, which handles one request at a time."""
    app = Flask(__name__, static_folder=None)
    # Restricting the Host header prevents DNS rebinding.
    app.config.update(TRUSTED_HOSTS=[ADDRESS, "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
    lock = Lock()

    def add_route(path: str, method: str, handler: Callable[[], ResponseReturnValue]) -> None:
        def handle_with_lock() -> ResponseReturnValue:
            with lock:
                return handler()

        app.add_url_rule(path, f"{method} {path}", handle_with_lock, methods=[method])

    add_route("/", "GET", site.render_session)
    add_route("/", "POST", site.handle_action)
    add_route("/preview", "POST", site.render_preview)
    add_route("/progress", "GET", site.render_progress)

    @app.before_request
    def reject_cross_site_request() -> None:
        origin = request.host_url.rstrip("/")
        is_same_origin = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        if not is_same_origin or request.headers.get("Origin", origin) != origin:
            abort(403)
        if request.method == "POST" and not secrets.compare_digest(
            request.form.get("token", "").encode(), site.token.encode()
        ):
            abort(403)

    @app.after_request
    def add_security_headers(response: Response) -> Response:
        response.headers["Cache-Control"] = "no-store"
        response.headers["Content-Security-Policy"] = (
            f"default-src 'none'; script-src 'nonce-{site.nonce}'; style-src 'unsafe-inline'; "
            "font-src data:; img-src data:; connect-src 'self'; "
            "form-action 'self'; frame-ancestors 'none'"
        )
        return response

    @app.errorhandler(InputError)
    def render_input_error(error: InputError) -> ResponseReturnValue:
        return HTML.escape(error.format_message(site.session.lang)), 500

    return app


def create_server(site: PracticeSite, port: int = 0) -> BaseWSGIServer:
    """Return a loopback server on `port` (0 for any), or raise `InputError` if binding fails."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        listener = socket.create_server((ADDRESS, port))
    except (OSError, OverflowError) as error:
        raise InputError("port", port=port, reason=error).with_location(
            OptionName("port")
        ) from None
    with listener:
        port = listener.getsockname()[1]
        return make_server(ADDRESS, port, create_app(site), threaded=True, fd=listener.fileno())
