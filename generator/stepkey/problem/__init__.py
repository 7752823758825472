"""The API for writing a kind: its givens, its question, its solution trace and its draws."""

lazy from stepkey.answers.expression import ExpressionType
lazy from stepkey.answers.matrix import MatrixType
lazy from stepkey.answers.multiple_choice import MultipleChoiceType
lazy from stepkey.answers.number import NumberType
lazy from stepkey.answers.sequence import SequenceType
lazy from stepkey.answers.unordered import SetType
lazy from stepkey.answers.word import WordType
lazy from stepkey.errors import InputError
lazy from stepkey.expressions.rounding import Precision
lazy from stepkey.expressions.terms import (
    Chain,
    Term,
    as_term,
    chain,
    exp,
    implicit_product,
    ln,
    mean,
    product,
    root,
    total,
)
lazy from stepkey.expressions.values import UNDEFINED, AnyOf, Ties, find_argmax
lazy from stepkey.problem.blocks import Block, Dot, Figure, Path, Quote, Sentences, Table, Text
lazy from stepkey.problem.givens import (
    ClassLabel,
    ClassNames,
    ClassTable,
    Count,
    Flag,
    Givens,
    Label,
    Many,
    NonNegative,
    Passage,
    Positive,
    Real,
    Share,
)
lazy from stepkey.problem.kind import NO_UNITS, Form, Kind
lazy from stepkey.problem.plot import Plot
lazy from stepkey.problem.random_source import RandomSource
lazy from stepkey.problem.trace import SolutionTrace, Step
lazy from stepkey.wording import from_folder

__all__ = [
    "NO_UNITS",
    "UNDEFINED",
    "AnyOf",
    "Block",
    "Chain",
    "ClassLabel",
    "ClassNames",
    "ClassTable",
    "Count",
    "Dot",
    "ExpressionType",
    "Figure",
    "Flag",
    "Form",
    "Givens",
    "InputError",
    "Kind",
    "Label",
    "Many",
    "MatrixType",
    "MultipleChoiceType",
    "NonNegative",
    "NumberType",
    "Passage",
    "Path",
    "Plot",
    "Positive",
    "Precision",
    "Quote",
    "RandomSource",
    "Real",
    "Sentences",
    "SequenceType",
    "SetType",
    "Share",
    "SolutionTrace",
    "Step",
    "Table",
    "Term",
    "Text",
    "Ties",
    "WordType",
    "as_term",
    "chain",
    "exp",
    "find_argmax",
    "from_folder",
    "implicit_product",
    "ln",
    "mean",
    "product",
    "root",
    "total",
]
