"""Solved problems on which a named formula is evaluated, with a value for each variable."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from sympy import Expr, Rational

from stepkey import kinds
from stepkey.problem.item import ExamItem, build_item
from stepkey.problem.problem import Problem
from stepkey.verification.notes.names import CELLS, MEANS

COUNT_LETTERS = ("n", "N")
_MATRICES = [(37, 11, 19, 83), (13, 29, 7, 53)]
_VALUES = [(4, 49, 11, 17, 29, 41), (25, 9, 19, 2, 37, 13)]
_LETTER_MEANINGS = {
    "p": ("precision", "positives", "flagged"),
    "r": ("recall",),
    "n": ("total", "negatives"),
    "f": ("f1",),
}


class Sample(NamedTuple):
    """A solved item, and the value of each formula variable in it."""

    item: ExamItem
    values: Mapping[str, Expr]


@cache  # The arguments come only from _MATRICES and _VALUES.
def _solve_item(kind_name: str, **givens: object) -> ExamItem:
    kind = kinds.find_kind(kind_name)
    return build_item(Problem(kind, kind.read_givens(givens)))


@cache
def get_matrix_samples() -> list[Sample]:
    return list(map(_build_matrix_sample, _MATRICES))


def _build_matrix_sample(counts: Sequence[int]) -> Sample:
    tp, fp, fn, tn = counts
    cells = dict(zip(CELLS, counts, strict=True), beta=3)
    item = _solve_item("confusion-matrix", **cells)
    cells |= {"total": sum(counts), "positives": tp + fn, "negatives": tn + fp, "flagged": tp + fp}
    return Sample(item, {**item.answers, **{name: Rational(n) for name, n in cells.items()}})


def iter_interpretations(part: str, variables: Sequence[str]) -> Iterator[list[Sample]]:
    """Yield samples for each interpretation of `variables`: P may be precision or positives."""
    return (
        _iter_mean_interpretations(part, variables)
        if part in MEANS
        else _iter_metric_interpretations(part, variables)
    )


def _iter_metric_interpretations(part: str, variables: Sequence[str]) -> Iterator[list[Sample]]:
    for meanings in product(*(_LETTER_MEANINGS.get(name.lower(), (name,)) for name in variables)):
        if part not in meanings and set(meanings) <= get_matrix_samples()[0].values.keys():
            meaning_of = dict(zip(variables, meanings, strict=True))
            yield [
                Sample(item, {name: values[name_id] for name, name_id in meaning_of.items()})
                for item, values in get_matrix_samples()
            ]


def _iter_mean_interpretations(part: str, variables: Sequence[str]) -> Iterator[list[Sample]]:
    """Yield samples with `variables` as the other means, or as values and an optional count n."""
    if set(variables) <= set(MEANS) - {part}:
        items = [_solve_item("means", values=values[:2]) for values in _VALUES]
        yield [Sample(item, item.answers) for item in items]
    elif set(variables).isdisjoint(MEANS):
        for names in (variables, [name for name in variables if name not in COUNT_LETTERS]):
            if 2 <= len(names) <= len(_VALUES[0]):
                yield [_build_mean_sample(names, values[: len(names)]) for values in _VALUES]


def _build_mean_sample(names: Sequence[str], values: tuple[int, ...]) -> Sample:
    bindings = dict.fromkeys(COUNT_LETTERS, len(values)) | dict(zip(names, values, strict=True))
    return Sample(
        _solve_item("means", values=values), {name: Rational(n) for name, n in bindings.items()}
    )
