"""The label before an answer, as in `recall = 0.8`, and the relation that follows it."""

import re
from collections.abc import Callable
from dataclasses import replace

from stepkey.answers.base import AnswerContext
from stepkey.answers.claims import Reading
from stepkey.errors import InputError

_EQUALITY = r"==|[=≈≒:：]|\\approx"
_INEQUALITY = r"[<>!]=|=<|[<>≤≥≠≦≧⩽⩾]|\\(?:le|ge|ne)q?(?![a-z])|\\[lg]t(?![a-z])"
_ARROW = r"[-=]>|[→⇒]"
# Parentheses in a label may hold a relation of their own, as in P(X = 2) or P(X ≥ 1).
_LABELED_ANSWER = re.compile(
    rf"\s*(?P<label>(?:\([^()]*\)|[^()])*?)\s*"
    rf"(?:{_ARROW}|(?P<inequality>{_INEQUALITY})|{_EQUALITY}|\sis\s|(?<=[가-힣a-z])[은는]\s)"
    r"(?P<answer>.+)",
    re.DOTALL,
)
MAX_LABEL_COUNT = 4


def parse_labeled_answer(
    text: str,
    context: AnswerContext,
    parse: Callable[[str], list[Reading]],
    label_count: int = 0,
) -> list[Reading]:
    """Return `parse(text)`, or else the readings of what follows a label.

    The readings have a defect if the label names another quantity, or if the relation is an
    inequality. Raises the InputError of `parse` if there is no label.
    """
    try:
        return parse(text)
    except InputError as error:
        match = _LABELED_ANSWER.fullmatch(text)
        is_syntax_error = error.code in ("unknown_name", "unreadable", "unfinished", "not_a_word")
        if not (is_syntax_error and match and label_count < MAX_LABEL_COUNT):
            raise
        label, inequality = match["label"].strip(), match["inequality"]
        # Arithmetic that failed to parse must not pass as a label.
        if re.match(r"[-(]*[\d.]", label) or not (inequality or re.search(r"[^\W\d]", label)):
            raise
    readings = parse_labeled_answer(match["answer"].strip(), context, parse, label_count + 1)
    if inequality:
        defect = InputError("inequality", relation=inequality)
    elif context.is_foreign_label(label):
        defect = InputError("foreign_label", label=label)
    else:
        return readings
    return [replace(reading, defect=defect) for reading in readings]
