"""The givens of an AM-GM problem."""

from functools import cached_property
from typing import Annotated

from stepkey.kinds.algebra.am_gm.plan import Plan
from stepkey.kinds.algebra.am_gm.planner import build_plan
from stepkey.kinds.algebra.am_gm.statement import DEFAULT_DOMAIN, Statement, parse_statement
from stepkey.problem import Givens, Label
from stepkey.problem.givens import ParsedBy, make_choice_parser, parse_text

_GOAL_SYNONYMS = {
    "minimum": "min",
    "minimize": "min",
    "minimise": "min",
    "최소": "min",
    "최솟값": "min",
}
_GOAL_SYNONYMS |= {
    "maximum": "max",
    "maximize": "max",
    "maximise": "max",
    "최대": "max",
    "최댓값": "max",
}


def _parse_goal(raw: object) -> str:
    return _GOAL_SYNONYMS.get(parse_text(raw).lower(), parse_text(raw))


def _parse_conditions(raw: object) -> str:
    return ", ".join(map(parse_text, raw)) if isinstance(raw, list | tuple) else parse_text(raw)


class Given(Givens):
    """An expression to minimize or maximize, with its domain and an optional constraint."""

    expression: Label
    domain: Annotated[str, ParsedBy(_parse_conditions)] = DEFAULT_DOMAIN
    constraint: Annotated[str, ParsedBy(_parse_conditions)] = ""
    goal: Annotated[str, make_choice_parser("min", "max"), ParsedBy(_parse_goal, then=True)] = "min"

    def check(self) -> None:
        _ = self.statement

    @cached_property
    def statement(self) -> Statement:
        return parse_statement(self.expression, self.domain, self.constraint, self.goal)

    @cached_property
    def plan(self) -> Plan:
        """The solution plan, computed once and shared by every replay."""
        return build_plan(self.statement.task)
