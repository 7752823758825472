"""End-to-end tests of practice sessions in a terminal and a browser."""

import re
import sys
from pathlib import Path
from threading import Thread

import pytest
lazy import pexpect

import stepkey
from stepkey import wording
from stepkey.expressions.values import as_json
from stepkey.services.practice import create_session_factory
from stepkey.web import practice
from tests.support import KINDS, format_submitted_answer

# A number, a word, a list and a choice.
EXAM = """
question = [
    { kind = "confusion-matrix", form = "matrix", ask = ["precision"] },
    { kind = "naive-bayes", ask = ["class"] },
    { kind = "morphemes", ask = ["morphemes"] },
    { kind = "means", ask = ["am"], style = "choice" },
]
"""


@pytest.fixture
def scripted_answers():
    """A mistaken first answer and all correct answers, from a session with the same seed."""
    Path("exam.toml").write_text(EXAM)
    reference_session = create_session_factory(["exam.toml"], seed=1)()
    number, word, items, choice = (next(reference_session.tasks).item for _ in range(4))
    answers = [as_json(number.answers["precision"]), word.answers["class"].upper()]
    answers += [", ".join(items.answers["morphemes"]), choice.parts_by_name["am"].correct_letters]
    return as_json(number.solver.compute_all_answers()["recall"]), answers


def create_site(*sources, **options):
    create_session = create_session_factory(sources, seed=1, **options)
    site = practice.PracticeSite(create_session, create_session())
    site.session.advance()
    return site


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
def test_terminal_session_runs_to_summary(scripted_answers):

    mistaken_answer, answers = scripted_answers
    command = ["-m", "stepkey", "practice", "exam.toml", "--seed", "1"]
    terminal = pexpect.spawn(
        sys.executable, command, encoding="utf-8", dimensions=(40, 200), timeout=60
    )
    for answer_text, reply in [
        (mistaken_answer, "TP \\+ FN"),
        ("hint", "TP/\\(TP \\+ FP\\)"),
        *((a, "Correct") for a in answers),
    ]:
        terminal.expect("> ")
        terminal.sendline(answer_text)
        terminal.expect(reply)
    terminal.expect("4 of 4 parts right in 4 questions, 3 at the first try")
    terminal.expect(pexpect.EOF)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
@pytest.mark.parametrize("stop", ["sendintr", "kill"])
def test_answer_persists_after_sigint_and_sigkill(stop):

    terminal = pexpect.spawn(
        sys.executable, ["-m", "stepkey", "practice", "token-type"], encoding="utf-8", timeout=60
    )
    terminal.expect("> ")
    terminal.sendline("999")
    terminal.expect("Wrong")
    if stop == "sendintr":
        terminal.sendintr()
    else:
        terminal.kill(9)
    terminal.expect(pexpect.EOF)
    assert ("Summary" in terminal.before) == (stop == "sendintr")
    assert stepkey.progress()["kinds"][0]["answers"] == 1


def test_browser_session_works_by_keyboard_at_mobile_width(browser, scripted_answers):
    mistaken_answer, answers = scripted_answers
    server = practice.create_server(create_site("exam.toml"))
    Thread(target=server.serve_forever, daemon=True).start()
    page = browser.new_page(viewport={"width": 360, "height": 700}, color_scheme="dark")
    page.goto(f"http://127.0.0.1:{server.port}/")

    def submit_form(answer_text=""):
        page.wait_for_selector(":focus")
        page.keyboard.type(answer_text)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        return page.inner_text("main")

    page.wait_for_selector("#answer:focus")
    page.keyboard.type("√8/2")
    page.wait_for_selector("#preview msqrt")
    page.fill("#answer", "")
    assert "TP + FN" in submit_form(mistaken_answer)
    for answer in answers[:3]:
        assert "Correct" in submit_form(answer)
        submit_form()
    page.wait_for_selector("input[type=radio]:focus")
    for key in ["Space", *["ArrowDown"] * "ABCD".index(answers[3])]:
        page.keyboard.press(key)
    assert "Correct" in submit_form()
    assert "4 of 4 parts right" in submit_form()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(23, 24, 26)"
    page.click("text=Progress")
    assert page.locator("meter").count() == 4
    server.shutdown()


def post_action(site, client, action, **form):
    data = {"token": site.token, "move": site.action_count, "action": action, **form}
    return client.post("/", data=data, follow_redirects=True)


def test_page_omits_answers_until_solution_is_requested():
    site = create_site("confusion-matrix")
    client = practice.create_app(site).test_client()
    decimals = [
        f"{float(value):.3f}".rstrip("0") for value in site.session.current.item.answers.values()
    ]
    for action in ("answer", "hint", "hint", "skip"):
        page = post_action(site, client, action, answer="7").text.split("<main>")[1]
        assert [decimal for decimal in decimals if decimal in page] == []
    page = post_action(site, client, "solution").text
    assert [decimal for decimal in decimals if decimal not in page] == []


def test_cross_site_requests_and_untrusted_hosts_are_rejected():
    site = create_site("means")
    client = practice.create_app(site).test_client()
    assert client.get("/").status_code == 200
    assert client.get("/", headers={"Host": "other.example"}).status_code == 400
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert client.post("/", data={"move": 0, "action": "solution"}).status_code == 403
    form = {"token": site.token, "move": 0, "action": "solution"}
    assert client.post("/", data=form, headers={"Origin": "http://localhost:1"}).status_code == 403
    assert not site.session.current.solution_shown


def test_stale_form_is_ignored():
    site = create_site("confusion-matrix")
    client = practice.create_app(site).test_client()
    post_action(site, client, "skip")
    post_action(site, client, "skip", move=0)
    assert [part.skipped for part in site.session.current.parts[:2]] == [True, False]


@pytest.mark.parametrize("lang", wording.LANGUAGES)
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_can_be_practised_in_the_browser(kind, lang):
    site = create_site(kind, lang=lang)
    client = practice.create_app(site).test_client()
    item = site.session.current.item
    assert "<script>1" not in post_action(site, client, "answer", answer="<script>1").text
    for part, value in item.answers.items():
        answer_text = (
            item.parts_by_name[part].correct_letters
            if part in item.options
            else format_submitted_answer(value)
        )
        assert client.post("/preview", data={"token": site.token, "answer": answer_text}).text
        assert (
            post_action(site, client, "hint").status_code
            == post_action(site, client, "answer", answer=answer_text).status_code
            == 200
        )
    assert site.session.counts["right"] == len(item.part_names)
    assert not re.search(r"\\[a-z]", post_action(site, client, "solution").text.split("<main>")[1])
