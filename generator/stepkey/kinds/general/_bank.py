"""Loads the questions of data/concepts/ and their worked examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from sympy import Expr, Integer

from stepkey.expressions.parser import parse_number, parse_term
from stepkey.expressions.terms import Letter, Op
from stepkey.kinds._data import load_data
from stepkey.kinds._words import tokenize_text
from stepkey.problem import SolutionTrace, Step, Term

TOPICS = ("metrics", "probability", "naive-bayes", "means", "text")


@dataclass(frozen=True)
class Question:
    """A written question. `right` and `wrong` are ids under [answer] in the wording.

    `steps` are the formulas of an example, over earlier steps, the `numbers`, and NAME_tokens and
    NAME_types for each of the `texts`. All of these are also wording placeholders.
    """

    name: str
    topic: str
    level: str
    right: str
    wrong: Sequence[str]
    numbers: Mapping[str, int | str] = field(default_factory=dict)
    texts: Mapping[str, str] = field(default_factory=dict)
    steps: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def options(self) -> list[str]:
        """The option ids in reverse alphabetical order: unrelated to the answer, true first."""
        return sorted([self.right, *self.wrong], reverse=True)

    @cached_property
    def values(self) -> dict[str, Expr]:
        values = {name: parse_number(str(source)) for name, source in self.numbers.items()}
        for name, text in self.texts.items():
            tokens = tokenize_text(text)
            values[f"{name}_tokens"] = Integer(len(tokens))
            values[f"{name}_types"] = Integer(len(set(tokens)))
        return values

    @cached_property
    def formulas(self) -> dict[str, Term]:
        names = [*self.values, *self.steps]
        return {name: parse_term(source, names=names) for name, source in self.steps.items()}

    def record_example(self, trace: SolutionTrace) -> list[Step]:
        """Record the steps of the worked example in `trace` and return them."""
        terms_by_name: dict[str, Term] = {
            name: trace.given(name, value) for name, value in self.values.items()
        }
        steps = []
        for name, formula in self.formulas.items():
            terms_by_name[name] = step = trace.step(name, _substitute_terms(formula, terms_by_name))
            steps.append(step)
        return steps


def _substitute_terms(formula: Term, terms_by_name: Mapping[str, Term]) -> Term:
    """Return `formula` with its names substituted and without parentheses.

    The printer restores the parentheses that precedence requires.
    """
    if isinstance(formula, Op):
        args = [_substitute_terms(arg, terms_by_name) for arg in formula.args]
        return args[0] if formula.op == "()" else Op(formula.op, *args)
    return terms_by_name.get(formula.symbol, formula) if isinstance(formula, Letter) else formula


@cache
def load_questions() -> dict[str, Question]:
    return {
        name: Question(name, topic, level, **fields)
        for topic in TOPICS
        for level, table in load_data(f"concepts/{topic}").items()
        for name, fields in table.items()
    }


@cache
def list_question_names(topic: str = "", level: str = "") -> list[str]:
    """Return the names of the questions of `topic` and `level`. "" matches any."""
    return [
        question.name
        for question in load_questions().values()
        if topic in ("", question.topic) and level in ("", question.level)
    ]
