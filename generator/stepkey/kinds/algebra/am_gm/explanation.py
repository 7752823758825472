"""Explains an application of AM-GM: the rewriting, the inequality and the equality case."""

from collections.abc import Iterator
from itertools import repeat

from sympy import Symbol

from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Op
from stepkey.expressions.values import get_sign
from stepkey.kinds.algebra._working import substitute_values
from stepkey.kinds.algebra.am_gm.bounds import CORE, Application, Bound, ProductBound, SumBound
from stepkey.kinds.algebra.am_gm.frames import Frame
from stepkey.kinds.algebra.am_gm.plan import format_point
from stepkey.kinds.algebra.am_gm.task import MIN, Point, Task, to_expression
from stepkey.problem import (
    Block,
    Chain,
    Sentences,
    Term,
    Text,
    as_term,
    chain,
    implicit_product,
    product,
    root,
    total,
)
from stepkey.problem.blocks import Inline


def explain_rewriting(task: Task, bound: Bound) -> Iterator[Block]:
    """Yield the steps that rewrite the objective as the summands of `bound`, if any."""
    if not isinstance(bound, SumBound):
        return
    frame = bound.frame
    rest = [] if bound.rest is None else [frame.to_term(bound.rest)]
    unsplit = [
        frame.to_term(summand * n)
        for application in bound.applications
        for summand, n in zip(application.summands, application.weights, strict=True)
    ]
    summands = [
        summand
        for application in bound.applications
        for summand in _list_summands(frame, application)
    ]
    arranged, split_expression = (
        bound.build_expression([*unsplit, *rest]),
        bound.build_expression([*summands, *rest]),
    )
    if bound.multiplied and bound.relation:
        relation, fixed_total = frame.format_relation(bound.relation), bound.relation.total
        multiplied = implicit_product(
            relation.terms[0], total(map(frame.to_term, bound.multiplied))
        )
        sentence = "work.multiply_one" if fixed_total == 1 else "work.multiply"
        yield Text(sentence, relation=relation, sum=relation.terms[0], total=fixed_total)
        yield chain(
            task.term, "=", substitute_values(bound.outer, {CORE: multiplied}), "=", arranged
        )
    elif bound.end is not None:
        yield Text("work.split", end=format_point(_get_endpoint(task, bound)))
        yield chain(task.term, "=", arranged)
    elif _format_summands(arranged) != _format_summands(task.term):
        yield from (Text("work.rewrite"), chain(task.term, "=", arranged))
    if len(summands) > len(unsplit):
        yield from (Text("work.pieces"), chain(arranged, "=", split_expression))


def _format_summands(term: Term) -> list[str]:
    return sorted(
        map(format_plain, term.args if isinstance(term, Op) and term.op == "+" else [term])
    )


def explain_inequality(task: Task, bound: Bound) -> Iterator[Block]:
    """Yield the applications of AM-GM and the resulting bound on the objective."""
    if isinstance(bound, ProductBound):
        yield from _explain_fixed_sum(bound)
        yield chain(task.term, _get_relation_symbol(task), bound.value)
    elif isinstance(bound, SumBound):
        yield from _explain_fixed_products(task, bound)
        if task.goal != MIN or bound.value != bound.minima[0]:
            yield Text("work.so" if task.goal == MIN else "work.so_reversed")
            yield chain(
                task.term,
                _get_relation_symbol(task),
                bound.build_expression(bound.minima),
                "=",
                bound.value,
            )


def _get_relation_symbol(task: Task) -> str:
    return "≥" if task.goal == MIN else "≤"


def _explain_fixed_products(task: Task, bound: SumBound) -> Iterator[Block]:
    frame, stated_rules = bound.frame, set()
    for application, minimum in zip(bound.applications, bound.minima, strict=False):
        summands = _list_summands(frame, application)
        applied = Text("work.apply", terms=summands, sign=_describe_sign(frame))
        if bound.relation and not application.product.is_number:
            relation = frame.format_relation(bound.relation)
            applied = Text("work.apply_given", relation=relation, **applied.args)
        yield Sentences(
            [applied]
            if application.summand_count in stated_rules
            else [_format_rule(application.summand_count), applied]
        )
        stated_rules.add(application.summand_count)
        constant = implicit_product(
            application.summand_count,
            root(bound.evaluate_product(application), application.summand_count),
        )
        yield chain(
            total(summands),
            "≥",
            _format_geometric_bound(frame, application),
            "=",
            constant,
            "=",
            minimum,
        )
    if bound.rest is not None:
        ((x, end),) = _get_endpoint(task, bound).items()
        rest = frame.to_term(bound.rest)
        is_increasing = get_sign(to_expression(rest).diff(x).xreplace({x: end})) > 0
        yield Text("work.rest", range=chain(x, "≥" if is_increasing else "≤", end))
        yield chain(rest, "≥", substitute_values(rest, {x: end}), "=", bound.minima[-1])


def _explain_fixed_sum(bound: ProductBound) -> Iterator[Block]:
    frame, (application,), fixed_total = bound.frame, bound.applications, bound.relation.total
    summands, summand_product = (
        _list_summands(frame, application),
        frame.to_term(application.product),
    )
    applied = Text("work.apply_sum", terms=summands, sign=_describe_sign(frame), total=fixed_total)
    yield Sentences([_format_rule(application.summand_count), applied])
    mean = implicit_product(
        application.summand_count, root(summand_product, application.summand_count)
    )
    yield chain(
        fixed_total,
        "=",
        total(summands),
        "≥",
        _format_geometric_bound(frame, application),
        "=",
        mean,
    )
    yield Text(
        "work.square" if application.summand_count == 2 else "work.raise",
        n=application.summand_count,
    )
    yield chain(
        summand_product,
        "≤",
        (total([fixed_total]) / application.summand_count) ** application.summand_count,
        "=",
        (fixed_total / application.summand_count) ** application.summand_count,
    )
    yield Text("work.so")


def explain_equality(task: Task, bound: Bound) -> Iterator[Block]:
    """Yield the conditions under which `bound` is attained."""
    frame = bound.frame
    conditions: list[Inline] = [
        Chain(
            (*map(frame.to_term, application.summands), as_term(mean)),
            ("=",) * len(application.summands),
        )
        for application, mean in zip(bound.applications, bound.means, strict=True)
    ]
    if isinstance(bound, SumBound) and bound.end is not None:
        yield Text(
            "work.equal_end", conditions=conditions, end=format_point(_get_endpoint(task, bound))
        )
    elif isinstance(bound, SumBound) and bound.multiplied and bound.relation and task.constraint:
        yield Text(
            "work.equal_given",
            conditions=conditions,
            relation=frame.format_relation(bound.relation),
        )
    else:
        yield Text("work.equal", conditions=conditions)


def _get_endpoint(task: Task, bound: SumBound) -> Point:
    return bound.frame.to_point(task.variables, bound.end or {})


def _list_summands(frame: Frame, application: Application) -> list[Term]:
    weighted_terms = zip(map(frame.to_term, application.summands), application.weights, strict=True)
    return [summand for term, n in weighted_terms for summand in repeat(term, n)]


def _format_geometric_bound(frame: Frame, application: Application) -> Term:
    factors = _list_summands(frame, application)
    if application.summand_count > 3:
        weighted_terms = zip(
            map(frame.to_term, application.summands), application.weights, strict=True
        )
        factors = [term**n if n > 1 else term for term, n in weighted_terms]
    return implicit_product(
        application.summand_count, root(product(factors), application.summand_count)
    )


def _describe_sign(frame: Frame) -> Text:
    return Text("positive" if frame.is_strict else "not_negative")


def _format_rule(n: int) -> Text:
    """Return the statement of AM-GM for `n` summands."""
    if n == 3:
        return Text(
            "work.three", bound=implicit_product(3, root(implicit_product(*map(Symbol, "ABC")), 3))
        )
    return Text("work.two") if n == 2 else Text("work.many", n=n)
