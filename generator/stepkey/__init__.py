"""Randomised exam questions with exact worked solutions."""

lazy from stepkey.errors import InputError
lazy from stepkey.expressions.values import UNDEFINED
lazy from stepkey.services.checking import grade, verify
lazy from stepkey.services.listing import describe, list_kinds
lazy from stepkey.services.making import make
lazy from stepkey.services.practice import progress
lazy from stepkey.services.solving import draw, solve, solve_exam
lazy from stepkey.services.starters import new
lazy from stepkey.services.testing import test_kind

__all__ = [
    "UNDEFINED",
    "InputError",
    "describe",
    "draw",
    "grade",
    "list_kinds",
    "make",
    "new",
    "progress",
    "solve",
    "solve_exam",
    "test_kind",
    "verify",
]
