"""The question text, either algebraic or as a fencing word problem."""

import re
from collections.abc import Iterator

from stepkey.expressions.printing import format_plain
from stepkey.kinds.algebra.am_gm.givens import Given
from stepkey.kinds.algebra.am_gm.sampling import BOTH_POSITIVE
from stepkey.problem import Block, Chain, Text
from stepkey.problem.blocks import Inline

MAX_INLINE_LENGTH = 24  # Characters.


def pose(givens: Given) -> Iterator[Block]:
    """Yield the question. A fraction or a long expression is displayed on its own line."""
    statement, term = givens.statement, givens.statement.task.term
    sentence = "constrained" if statement.constraint else "free"
    if not any(condition.relations for condition in statement.domain):
        sentence = "real_constrained" if statement.constraint else "real"
    sentence, numbers = _match_fencing_problem(givens) or (sentence, {})
    plain_text = format_plain(term)
    is_displayed = "/" in plain_text or len(plain_text) > MAX_INLINE_LENGTH
    subject = Text("pose.below" if is_displayed else "pose.named", expression=term)
    yield Text(f"pose.{sentence}", subject=subject, **numbers, **get_wording_arguments(givens))
    if is_displayed:
        yield Chain((term,))


def get_wording_arguments(givens: Given) -> dict[str, Inline]:
    statement = givens.statement
    return {
        "expression": statement.task.term,
        "variables": statement.task.variables,
        "domain": [c if c.relations else Text("pose.any", variable=c) for c in statement.domain],
        "constraint": statement.constraint or "",
    }


def _match_fencing_problem(givens: Given) -> tuple[str, dict[str, int]] | None:
    """Return the wording id and numbers of the word problem that `givens` match, or None.

    The setting determines whether the word problem is used.
    """
    if givens.domain != BOTH_POSITIVE:
        return None
    lengths = re.fullmatch(r"([2-9])x \+ (2?)y = (\d+)", givens.constraint)
    if lengths and (givens.expression, givens.goal) == ("xy", "max"):
        return "pens" if lengths[2] else "wall", {"a": int(lengths[1]), "total": int(lengths[3])}
    costs = re.fullmatch(r"(\d*[02468])x \+ (\d*[02468])y", givens.expression)
    area = re.fullmatch(r"xy = (\d+)", givens.constraint)
    if costs and area and givens.goal == "min":
        return "garden", {"a": int(costs[1]) // 2, "b": int(costs[2]) // 2, "total": int(area[1])}
    return None
