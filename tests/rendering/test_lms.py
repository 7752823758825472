"""The Moodle and Canvas exports, as those systems would import and grade them."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from io import BytesIO
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from sympy import Expr

import stepkey
from stepkey import kinds
from stepkey.exams.record_file import serialize_record
from stepkey.expressions.values import AnyOf
from stepkey.problem.item import build_item
from stepkey.rendering.context import RenderContext
from stepkey.rendering.lms import canvas, moodle
from stepkey.rendering.lms.export import LMS
from stepkey.storage.spool import iterate_chunks
from tests.rendering.lms_importers import find_math, get_visible_text, read_canvas, read_moodle
from tests.support import KINDS

SPECIAL_CHARACTERS = (
    r"/a/b// & _ % # 5$ <b> {1:SA:=x} {#1} ~ ]]> \)x\( \[ &lt; @@PLUGINFILE@@/x *R&"
)
MATRIX_QUESTION = {"kind": "confusion-matrix", "given": {"tp": 5, "fp": 3, "fn": 1, "tn": 11}}


class ExportedExam:
    """An exam exported to both systems and parsed again."""

    def __init__(self, *questions, papers=1, **exam):
        table = {"seed": 1, **exam, "question": list(questions)}
        result = stepkey.make(table, format="moodle,canvas", papers=papers, out="out", force=True)
        self.record = result.record
        self.categories = read_moodle((Path("out") / "moodle.xml").read_bytes())
        self.introduction, *self.pools = self.categories.values()
        self.settings, self.groups = read_canvas((Path("out") / "canvas.zip").read_bytes())

    def iterate_parts(self, paper=0):
        """Yield (item, part name, [(question, field) in Moodle, the same in Canvas])."""
        items = (group[paper] for group in self.groups)
        for exam_item, pool in zip(self.record.papers[paper].items, self.pools, strict=True):
            question = pool[paper]
            for part, gap in zip(exam_item.part_names, question.fields, strict=True):
                item = next(items)
                yield exam_item, part, [(question, gap), (item, item.fields[0])]

    def get_fields(self, index=0):
        """Return the Moodle and Canvas fields of the part at `index`."""
        return [field for _, field in list(self.iterate_parts())[index][2]]


def to_decimal(value):
    return Decimal(str(value.evalf(40)))


def round_to_precision(value, exam_item, extra_digits=0):
    digits = exam_item.precision.digit_count + extra_digits
    if exam_item.precision.is_significant:
        return Context(digits, ROUND_HALF_UP).create_decimal(to_decimal(value))
    return to_decimal(value).quantize(Decimal(10) ** -digits, ROUND_HALF_UP, Context(60))


def get_scale_factor(question):
    """Return the power of ten by which `question` tells the student to multiply."""
    match = re.search(r"\\\(10\^\{?(\d+)\}?\\\)(?:배를| and type)", question.text)
    return 10 ** int(match[1]) if match else 1


def list_mistaken_results(exam_item, part):
    replays = (exam_item.solver.replay([mistake]).steps for mistake in exam_item.trace.mistakes)
    return [steps[part].result for steps in replays if part in steps]


def check_number(exam_item, part, question, field):
    """Assert that `field` accepts correct roundings, and rejects near misses and mistakes."""
    correct, scale_factor = exam_item.answers[part], get_scale_factor(question)
    if not exam_item.parts_by_name[part].precision:
        assert (
            field.grade_response(to_decimal(correct))[0]
            == 1
            > field.grade_response(to_decimal(correct) + 1)[0]
        )
        return
    rounded = round_to_precision(correct, exam_item)
    for response in (
        (rounded, round_to_precision(correct, exam_item, 1)) if scale_factor == 1 else (rounded,)
    ):
        if (
            not field.max_decimal_places
            or response == rounded
            or response.as_tuple().exponent >= -field.max_decimal_places
        ):
            assert field.grade_response(response * scale_factor)[0] == 1
    unit = Decimal(1).scaleb(rounded.as_tuple().exponent) if rounded else 1
    for incorrect in (rounded - unit, rounded + unit):
        assert field.grade_response(incorrect * scale_factor)[0] < 1
    for wrong in list_mistaken_results(exam_item, part):
        if (
            isinstance(wrong, Expr)
            and abs(round_to_precision(wrong, exam_item) - rounded) > 10 * unit
        ):
            credit, feedback = field.grade_response(
                round_to_precision(wrong, exam_item) * scale_factor
            )
            assert credit == 0 and (feedback or field.max_decimal_places)
    spans = [(*map(Decimal, span), credit) for span, credit, _ in field.answers]
    for (center, margin, _), (other_center, other_margin, credit) in combinations(spans, 2):
        assert credit == 1 or abs(center - other_center) > margin + other_margin


def list_asked_items(exam_item, part, formatters, question_text):
    """Return the list items whose prompts occur in `question_text`, formatted as options."""
    asked_items = []
    for position, value in enumerate(exam_item.answers[part], 1):
        name = f"{part}.{position}"
        view = formatters.create_view(build_item(exam_item.problem, [name], exam_item.precision))
        if get_visible_text(view.parts[0].prompt) in question_text:
            asked_items.append(get_visible_text(view.format_option(name, value)))
    return asked_items


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("style", ["open", "choice"])
def test_correct_answer_gets_full_credit_in_every_form(name, style, monkeypatch):
    lang = ("en", "ko")[(KINDS.index(name) + (style == "open")) % 2]  # Each kind has both.
    monkeypatch.setattr("stepkey.rendering.formats.png.render_png", lambda figure: b"PNG")
    forms = ({"kind": name, "form": form.name} for form in kinds.find_kind(name).forms)
    exported = ExportedExam(*forms, style=style, lang=lang)
    formatters = RenderContext(exported.record).get_formatters(LMS)
    for exam_item, part, imported_parts in exported.iterate_parts():
        correct, view = exam_item.answers[part], formatters.create_view(exam_item)
        correct = correct[0] if isinstance(correct, AnyOf) else correct
        for question, field in imported_parts:
            assert "exactly, or" not in question.text and "정확한 값으로" not in question.text
            assert get_visible_text(view.sections[-1].lead) in get_visible_text(question.feedback)
            assert field.type == "choice" or part not in exam_item.options
            if field.type == "number":
                check_number(exam_item, part, question, field)
            elif field.type == "word":
                assert field.grade_response(f" {correct.upper()} ")[0] == 1
                assert (
                    field.grade_response(get_visible_text(view.formatter.format_inline(correct)))[0]
                    == 1
                )
                assert field.grade_response(f"{correct}x")[0] == 0
            elif type(correct) is tuple:
                [chosen] = [get_visible_text(value) for value, credit, _ in field.answers if credit]
                assert chosen in list_asked_items(
                    exam_item, part, formatters, get_visible_text(question.text)
                )
            else:
                [chosen] = [get_visible_text(value) for value, credit, _ in field.answers if credit]
                expected = get_visible_text(view.format_option(part, correct))
                assert chosen.replace(" |", ",") == expected.replace(" |", ",")
                assert len(set(field.options)) == len(field.options) > 1


def test_numeric_field_grades_rounding_truncation_and_mistakes():
    exported = ExportedExam(
        MATRIX_QUESTION | {"ask": ["precision"], "digits": 2}, credit={"imprecise": "1/4"}
    )
    gap, item = exported.get_fields()
    response = ("0.63", "0.625", "0.62", "0.64", "0.626", "0.6", "0.83")
    assert [gap.grade_response(response)[0] for response in response] == [1, 1, 0.25, 0, 0, 0, 0]
    assert [item.grade_response(response)[0] for response in response] == [1, 1, 0, 0, 0, 0, 0]
    assert "cut off" in gap.grade_response("0.62")[1] and "recall" in gap.grade_response("0.83")[1]


@pytest.mark.parametrize("digits", [1, 2, 3])
@pytest.mark.parametrize(("tp", "fn"), [(5, 1), (14, 9), (1, 31), (8, 9), (10, 31)])
def test_numeric_field_accepts_extra_decimal_places(tp, fn, digits):
    given = {"tp": tp, "fp": 1, "fn": fn, "tn": 1}
    recall = Decimal(tp) / (tp + fn)
    for field in ExportedExam(
        MATRIX_QUESTION | {"given": given, "ask": ["recall"], "digits": digits}
    ).get_fields():
        for decimal_places in range(digits, 16):
            assert (
                field.grade_response(
                    recall.quantize(Decimal(10) ** -decimal_places, ROUND_HALF_UP)
                )[0]
                == 1
            )
        assert field.grade_response(round(recall, 4) + Decimal("0.0002"))[0] < 1


@pytest.mark.parametrize("repeats", [3, 40])
def test_small_scores_share_one_scale_factor(repeats):
    given = {"train": [["a b c d e", "x"], ["a f g h i", "y"]], "test": "b " * repeats}
    exported = ExportedExam({"kind": "naive-bayes", "given": given, "ask": ["score"], "digits": 3})
    parts = list(exported.iterate_parts())
    for system_index in (0, 1):
        imported_parts = [
            (exam_item, part, *imported_pair[system_index])
            for exam_item, part, imported_pair in parts
        ]
        assert len({get_scale_factor(question) for _, _, question, _ in imported_parts}) == 1
        assert len({field.type for *_, field in imported_parts}) == 1
        for exam_item, part, question, field in imported_parts:
            if field.type == "number":
                check_number(exam_item, part, question, field)
                assert field.grade_response("0")[0] == 0
    assert get_scale_factor(parts[0][2][1][0]) > 1 or repeats > 3


def test_undefined_option_is_also_offered_where_incorrect():
    given = {"tp": 0, "fp": 0, "fn": 4, "tn": 7}
    exported = ExportedExam(MATRIX_QUESTION | {"given": given, "ask": ["precision", "accuracy"]})
    for index, credit in enumerate((1, 0)):
        for field in exported.get_fields(index):
            assert len(field.options) == 4 and field.options[-1] == "undefined"
            assert field.grade_response("undefined")[0] == credit


def test_class_name_is_accepted_in_both_languages():
    exported = ExportedExam({"kind": "naive-bayes", "setting": "spam", "ask": ["class"]}, lang="ko")
    correct = exported.record.papers[0].items[0].answers["class"]
    korean = kinds.find_kind("naive-bayes").get_wording("ko")
    [word] = {text for key, text in korean.items() if key.endswith(f"word.{correct}")}
    for field in exported.get_fields():
        assert field.grade_response(correct.title())[0] == field.grade_response(word)[0] == 1


def test_tied_classes_form_one_option():
    given = {"train": [["a", "x"], ["a", "y"], ["b", "z"]], "test": "a"}
    for field in ExportedExam(
        {"kind": "naive-bayes", "given": given, "ask": ["class"]}
    ).get_fields():
        assert [field.grade_response(option)[0] for option in ("x, y", "x", "y")] == [1, 0, 0]


def test_authored_questions_export_with_matching_field_types():
    exported = ExportedExam(
        {"text": "A root of $x^2 = 4$?", "answer": ["2", "-2"], "points": 3},
        {"text": "Capital?", "answer": ["Seoul", "서울", "it's 1*"]},
        {"text": "Pick.", "options": ["$\\frac{1}{2}$", "one"], "answer": "A"},
        {"text": "Discuss.", "solution": "Both sides.", "points": "2.5"},
        {"text": "Expand.", "answer": "$x^2 + x$"},
    )
    for root, capital, pick, essay, formula in zip(
        *map(exported.get_fields, range(5)), strict=True
    ):
        assert [root.grade_response(response)[0] for response in ("2", "-2", "4")] == [1, 1, 0]
        response = ("seoul", "서울", "it’s 1*", "it's 12")
        assert [capital.grade_response(response)[0] for response in response] == [1, 1, 1, 0]
        assert [credit for _, credit, _ in pick.answers] == [1, 0]
        assert pick.options[0] == r"\(\frac{1}{2}\)"
        assert (root.points, essay.points, essay.type, formula.type) == (3, 2.5, "essay", "essay")
    assert "Both sides." in exported.pools[3][0].feedback
    assert "Both sides." not in exported.pools[3][0].text


def test_pools_deduplicate_problems_and_keep_points():
    random_question = {"kind": "confusion-matrix", "ask": ["precision", "recall"], "points": 6}
    exported = ExportedExam(
        random_question, MATRIX_QUESTION | {"ask": ["f1", "npv"], "points": 3}, papers=3
    )
    assert [len(pool) for pool in exported.pools] == [3, 1]
    assert [len(group) for group in exported.groups] == [3, 3, 1, 1]
    assert [gap.points for gap in exported.pools[0][2].fields] == [3, 3]
    assert [group[0].fields[0].points for group in exported.groups] == [3, 3, 1.5, 1.5]
    assert list(exported.categories)[2][-1] == "2. Confusion matrix (3 points)"
    assert exported.settings["points_possible"] == "9"


def test_export_includes_sections_instructions_and_examples():
    exported = ExportedExam(
        MATRIX_QUESTION | {"section": "Part A", "instructions": "No calculator."},
        {"kind": "token-type"},
        MATRIX_QUESTION | {"section": "Part B"},
        instructions="One hour.",
        example=True,
    )
    for exam_item, _, imported_parts in exported.iterate_parts():
        is_in_part_b = exam_item is exported.record.papers[0].items[2]
        for question, _ in imported_parts:
            assert ("Part B" if is_in_part_b else "Part A") in question.text
            assert ("No calculator." in question.text) != is_in_part_b
    for text in (exported.introduction[0].text, exported.settings["description"]):
        assert "One hour." in text and "Worked example" in text


def test_user_text_is_escaped():
    endings = [SPECIAL_CHARACTERS, "back\\", "a~b#c}"]
    exported = ExportedExam(
        {
            "text": SPECIAL_CHARACTERS,
            "answer": endings,
            "section": SPECIAL_CHARACTERS,
            "solution": SPECIAL_CHARACTERS,
        },
        {"text": "Pick.", "options": endings, "answer": "B"},
        title=SPECIAL_CHARACTERS,
        instructions=SPECIAL_CHARACTERS,
    )
    title = f"{SPECIAL_CHARACTERS} ({exported.record.code})"
    assert {path[:2] for path in exported.categories} == {("top", title)}
    assert exported.settings["title"] == title
    for question, field in next(exported.iterate_parts())[2]:
        assert get_visible_text(question.text).count(
            SPECIAL_CHARACTERS
        ) == 2 and SPECIAL_CHARACTERS in get_visible_text(question.feedback)
        assert not find_math(question.text + question.feedback) and "{#" not in question.text
        assert [field.grade_response(response)[0] for response in endings] == [1, 1, 1]
    for field in exported.get_fields(1):
        assert field.options == endings and field.grade_response("back\\")[0] == 1


def test_class_name_in_math_is_not_parsed_as_cloze_field():
    given = {"train": [["a", "1:SA:=x"], ["b", "<{y"]], "test": "a"}
    exported = ExportedExam({"kind": "naive-bayes", "given": given, "ask": ["prior"]})
    assert len(exported.pools[0][0].fields) == 2


def test_export_embeds_figures_and_is_pure_and_reproducible():
    exported = ExportedExam({"kind": "roc-auc", "ask": ["fpr", "auc"]})
    [(question, _), (item, _)] = next(exported.iterate_parts())[2]
    assert "<img" not in question.text + item.text  # The empty grid is only for print.
    assert ElementTree.fromstring(question.images[0]).tag.endswith("svg")
    assert item.images[0].startswith(b"\x89PNG")
    record = exported.record
    before, context = serialize_record(record), RenderContext(record)
    files = {
        name: b"".join(iterate_chunks(content))
        for module in (moodle, canvas)
        for name, content in module.render_export(context)
    }
    assert serialize_record(record) == before and not record.papers[0].items[0].options
    stepkey.make("out/record.json", format="moodle,canvas", out="again")
    for name, data in files.items():
        assert Path("again", name).read_bytes() == data
    assert {entry.date_time[0] for entry in ZipFile(BytesIO(files["canvas.zip"])).infolist()} == {
        1980
    }
