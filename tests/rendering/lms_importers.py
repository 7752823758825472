"""Parses and grades the exports by the rules of Moodle and Canvas, independently of stepkey."""

import html
import re
from base64 import b64decode
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal
from io import BytesIO
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

# An answer ends at ~, # or }, but not after a backslash or an ampersand.
ANSWER_PATTERN = r"(=|%\d+%)(.+?)(?<![\\&])(?<!&amp;)(?=[~#}])(?:#(.*?)(?<!\\)(?=[~}]))?"
GAP_START_PATTERN = r"\{(\d*):([A-Z_]+):"
MATH_PATTERN = r"\\\(.*?\\\)"


@dataclass
class Field:
    """An input field. `answers` holds (value, credit, feedback) tuples in matching order."""

    type: str
    points: float
    answers: list
    max_decimal_places: int | None = None

    def grade_response(self, response):
        """Return the credit and the feedback of the first answer that matches `response`."""
        matching = (
            answer[1:] for answer in self.answers if self._matches_response(answer[0], response)
        )
        return next(matching, (0, ""))

    def _matches_response(self, value, response):
        if self.type == "number":
            if self.max_decimal_places:
                unit = Decimal(10) ** -self.max_decimal_places
                response = Decimal(response).quantize(unit, ROUND_HALF_UP, Context(400))
            center, margin = map(float, value)
            return abs(float(response) - center) <= margin + 1e-14 * max(abs(center), 1e-14)
        if self.type == "word" and not self.max_decimal_places:
            segments = (
                re.escape(segment.replace(r"\*", "*")) for segment in re.split(r"(?<!\\)\*+", value)
            )
            return re.fullmatch(".*".join(segments), response.strip(), re.IGNORECASE)
        return (
            get_visible_text(value).lower() == response.lower()
            if self.type == "choice"
            else (value.lower() == response.strip().lower())
        )

    @property
    def options(self):
        return (
            [get_visible_text(value) for value, *_ in self.answers] if self.type == "choice" else []
        )


@dataclass
class Question:
    """An imported question, with its HTML, input fields and image data."""

    name: str
    text: str
    feedback: str
    fields: list = field(default_factory=list)
    images: list = field(default_factory=list)


def get_visible_text(markup):
    """Return the text that a browser displays for `markup`, with math as LaTeX."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def find_math(markup):
    """Return what MathJax would parse as math. It scans each text node separately."""
    nodes = map(html.unescape, re.split(r"<[^>]*>", markup))
    return [match for node in nodes for match in re.findall(MATH_PATTERN + r"|\$\$|\\\[", node)]


def read_moodle(data):
    """Return the questions of a Moodle XML file by category path."""
    categories = {}
    for node in ElementTree.fromstring(data):
        if node.get("type") == "category":
            names = re.split(r"(?<!/)/(?!/)", node.findtext("category/text"))
            path = tuple(get_visible_text(name.replace("//", "/")) for name in names)
            questions = categories[path] = []
        else:
            questions.append(_parse_moodle_question(node))
    return categories


def _parse_moodle_question(node):
    text, feedback = (
        node.findtext(f"{tag}/text", "") for tag in ("questiontext", "generalfeedback")
    )
    question = Question(get_visible_text(node.findtext("name/text")), text, feedback)
    for child in node:
        files = {file.get("name"): b64decode(file.text) for file in child.findall("file")}
        names = re.findall(r'src="@@PLUGINFILE@@/([^"]+)', child.findtext("text", ""))
        question.images += [files[name] for name in names]
    if node.get("type") == "essay":
        question.fields.append(Field("essay", float(node.findtext("defaultgrade")), []))
    while node.get("type") == "cloze" and (start := re.search(GAP_START_PATTERN, question.text)):
        index, answers = start.end(), []
        while question.text[index - 1] != "}":
            match = re.compile(ANSWER_PATTERN, re.DOTALL).match(question.text, index)
            answers.append(match.groups(""))
            index = match.end() + 1
        question.fields.append(_parse_gap(*start.groups(), answers))
        question.text = question.text[: start.start()] + question.text[index:]
    return question


def _parse_gap(weight, name, answers):
    type = {"NUMERICAL": "number", "SHORTANSWER": "word", "MULTICHOICE_V": "choice"}[name]

    def unescape_text(text):
        return html.unescape(text).replace(r"\}", "}").replace(r"\#", "#")

    def parse_value(text):
        return (*text.split(":"), "0")[:2] if type == "number" else unescape_text(text)

    parsed_answers = [
        (
            parse_value(text),
            1 if grade_response == "=" else int(grade_response[1:-1]) / 100,
            get_visible_text(unescape_text(feedback)),
        )
        for grade_response, text, feedback in answers
    ]
    assert int(weight) > 0, weight
    assert 1 in [credit for _, credit, _ in parsed_answers], parsed_answers
    return Field(type, int(weight), parsed_answers)


def read_canvas(data):
    """Return the quiz settings and the items of each group in a QTI archive."""
    archive = ZipFile(BytesIO(data))
    resources = ElementTree.fromstring(archive.read("imsmanifest.xml")).findall(".//{*}resource")
    files = {resource.find("{*}file").get("href"): resource.get("type") for resource in resources}
    assert {*files, "imsmanifest.xml"} == set(archive.namelist())
    [name] = [name for name, type in files.items() if type == "imsqti_xmlv1p2"]
    quiz = ElementTree.fromstring(archive.read(name))
    id = quiz.find("{*}assessment").get("ident")
    meta = ElementTree.fromstring(archive.read(f"{id}/assessment_meta.xml"))
    idents = [
        node.get("ident") for tag in ("item", "section") for node in quiz.findall(f".//{{*}}{tag}")
    ]
    assert len(idents) == len(set(idents))
    groups = []
    for group in quiz.findall(".//{*}section/{*}section"):
        assert group.findtext(".//{*}selection_number") == "1"
        points = float(group.findtext(".//{*}points_per_item"))
        groups.append(
            [_parse_canvas_item(item, points, archive) for item in group.findall("{*}item")]
        )
    return {node.tag.split("}")[1]: node.text or "" for node in meta}, groups


def _parse_canvas_item(item, points, archive):
    meta = {entry[0].text: entry[1].text for entry in item.findall(".//{*}qtimetadatafield")}
    assert float(meta["points_possible"]) == points
    type = {
        "numerical_question": "number",
        "short_answer_question": "word",
        "multiple_choice_question": "choice",
        "essay_question": "essay",
    }[meta["question_type"]]
    accepted_values = [node.text for node in item.findall(".//{*}varequal")]
    answers = [(word, 1, "") for word in accepted_values]
    if type == "number":  # The margin is taken from the upper bound alone.
        upper_bounds = [Decimal(node.text) for node in item.findall(".//{*}varlte")]
        answers = [
            ((center, upper_bound - Decimal(center)), 1, "")
            for center, upper_bound in zip(accepted_values, upper_bounds, strict=True)
        ]
    elif type == "choice":
        answers = [
            (label.findtext(".//{*}mattext"), int(label.get("ident") in accepted_values), "")
            for label in item.findall(".//{*}response_label")
        ]
    text = item.findtext("{*}presentation/{*}material/{*}mattext")
    feedback = item.findtext("{*}itemfeedback[@ident='general_fb']//{*}mattext")
    sources = map(unquote, re.findall(r'<img src="([^"]+)"', text + feedback))
    images = [archive.read(source.removeprefix("$IMS-CC-FILEBASE$/")) for source in sources]
    return Question(item.get("title"), text, feedback, [Field(type, points, answers, 4)], images)
