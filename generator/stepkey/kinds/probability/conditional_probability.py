"""Probabilities of two events, derived from any set of givens that determines them."""

from collections.abc import Iterator
from functools import partial

from sympy import Expr, Integer

from stepkey.expressions.terms import Name, as_given
from stepkey.expressions.values import approximate_rational, are_equal, is_constant
from stepkey.kinds._shares import format_exact_percentage
from stepkey.kinds.probability._event_rules import negate_event
from stepkey.kinds.probability._event_sampling import (
    STORY_SETTINGS,
    sample_counts,
    sample_events,
    sample_independence_test,
)
from stepkey.kinds.probability._event_tables import (
    SKETCHES,
    SYMBOLS,
    build_two_way_table,
    generate_bounds_blocks,
    generate_equation_blocks,
)
from stepkey.kinds.probability._events import EventGivens
from stepkey.kinds.probability._two_way import DEFAULT_PROBABILITIES, EVENTS, PROBABILITIES
from stepkey.problem import (
    NO_UNITS,
    UNDEFINED,
    Block,
    Form,
    Kind,
    Precision,
    Sentences,
    SolutionTrace,
    Step,
    Term,
    Text,
    chain,
    product,
)
from stepkey.problem.blocks import Inline
from stepkey.problem.kind import Level
from stepkey.problem.trace import StepSource

PHRASES = {event: Text(f"event.{event}") for event in EVENTS}
# Each first probability equals the product of the others exactly when the events are independent.
INDEPENDENCE_TESTS = [
    ("p_a_and_b", "p_a", "p_b"),
    *((f"p_{x}_given_{y}", f"p_{x}") for x, y in ("ab", "ba", ("a", "not_b"), ("b", "not_a"))),
    *((f"p_{x}_given_{y}", f"p_{x}_given_not_{y}") for x, y in ("ab", "ba")),
]


def pose(givens: EventGivens) -> Iterator[Block]:
    if givens.counts:
        yield Text("pose.counts", n=sum(map(sum, givens.counts)))
        yield build_two_way_table(givens.tables.vertices[0])
        return
    flags = [Text(f"pose.{flag}") for flag in ("independent", "exclusive") if getattr(givens, flag)]
    stated = [
        chain(Name(name, value), "=", as_given(value))
        for name, value in givens.stated_probabilities.items()
    ]
    facts = [
        Text(
            "fact",
            words=describe_probability(
                name, format_exact_percentage(value), name in ("precision", "recall")
            ),
        )
        for name, value in givens.stated_probabilities.items()
    ]
    yield Sentences([Text("scene"), *flags, Text("equations", equations=stated), *facts])


def describe_probability(name: str, value: Inline, by_name: bool = False) -> Text:
    """Return a phrase that says probability `name` is `value`.

    With `by_name`, the wording is that of `name` (precision, recall) instead of its operator.
    """
    operator, events = PROBABILITIES[name][:2]
    x, y = PHRASES[events[0]], PHRASES[events[-1]]
    return Text(f"words.{name if by_name else operator}", share=value, x=x, y=y)


def solve(trace: SolutionTrace, givens: EventGivens) -> None:
    known_terms: dict[str, Term] = {
        name: trace.given(name, value) for name, value in givens.stated_probabilities.items()
    }
    has_complements = bool(givens.counts) or any(
        "not" in name for name in givens.stated_probabilities
    )
    for step in (
        solve_by_counting(trace, givens)
        if givens.counts
        else solve_by_rules(trace, givens, known_terms)
    ):
        known_terms[step.name] = step.with_lazy_bounds(partial(get_bounds, givens, step.name))
        step.tell(
            meaning=describe_probability(
                step.name, Text("percent", value=givens.values[step.name])
            ),
            notation=Text("complement_sign") if has_complements or "not" in step.name else "",
        )
    if not givens.independent:
        record_independence(trace, givens, known_terms)
    if undetermined := [name for name in DEFAULT_PROBABILITIES if name not in givens.values]:
        trace.note("open").show(lambda: generate_bounds_blocks(givens, undetermined))


def get_bounds(givens: EventGivens, name: str) -> tuple[Expr | int, Expr | int]:
    """Return the range that comparing the probability `name` with each stated one gives.

    An event is at most as likely as one that contains it. A narrower condition on the same
    outcomes raises the probability. A probability lies between its two conditional ones.
    """
    target = PROBABILITIES[name]
    lower: list[Expr] = [Integer(0)]
    upper: list[Expr] = [Integer(1)]
    for other_name, value in givens.stated_probabilities.items():
        other = PROBABILITIES[other_name]
        complement = other.denominator_cells - other.numerator_cells
        for cells, bound in ((other.numerator_cells, value), (complement, 1 - value)):
            if (
                cells <= target.numerator_cells
                and other.denominator_cells >= target.denominator_cells
            ):
                lower.append(bound)
            if (
                cells >= target.numerator_cells
                and other.denominator_cells <= target.denominator_cells
            ):
                upper.append(bound)
    if target.operator == "single":
        conditionals = [
            value
            for key, value in givens.stated_probabilities.items()
            if key.startswith(f"{name}_given_")
        ]
        if len(conditionals) == 2:
            lower.append(min(conditionals, key=approximate_rational))
            upper.append(max(conditionals, key=approximate_rational))
    if name == "p_a_or_b" and givens.stated_probabilities.keys() >= {"p_a", "p_b"}:
        upper.append(givens.stated_probabilities["p_a"] + givens.stated_probabilities["p_b"])
    return max(lower, key=approximate_rational), min(upper, key=approximate_rational)


def solve_by_counting(trace: SolutionTrace, givens: EventGivens) -> Iterator[Step]:
    """Yield a step for each probability, as a ratio of counts in the table."""
    cells = givens.tables.vertices[0]

    def make_count_term(cell_indices: set[int], *events: str, sign: str = "∩") -> Term:
        sketch = f" {sign} ".join(SKETCHES[event] for event in events)
        return trace.given(f"n({sketch})", sum(cells[index] for index in cell_indices))

    total_count = trace.given("N", sum(cells))
    for name in PROBABILITIES if trace.full else DEFAULT_PROBABILITIES:
        operator, events, numerator_cells, _ = PROBABILITIES[name]
        numerator = make_count_term(numerator_cells, *events, sign="∪" if operator == "or" else "∩")
        if operator != "given":
            yield trace.step(name, numerator / total_count).tell("counted")
            continue
        event_count, condition_count = (make_count_term(EVENTS[event], event) for event in events)
        step = trace.step(
            name,
            numerator / condition_count,
            reversed_condition=numerator / event_count,
            joint_as_conditional=numerator / total_count,
        )
        yield step.tell("counted_within" if "given" in name else "metric", y=SYMBOLS[events[1]])


def solve_by_rules(
    trace: SolutionTrace, givens: EventGivens, known_terms: dict[str, Term]
) -> Iterator[Step]:
    """Yield the step of each derivation. The caller adds each step to `known_terms`."""
    for name, (rule, _) in givens.derivations.items():
        if not trace.full and givens.default_step_names and name not in givens.default_step_names:
            continue
        if rule:
            # A mistake's term is built only in the replay that makes the mistake.
            mistakes: dict[str, StepSource] = {
                mistake: application.build_term(known_terms) if trace.slip(mistake) else 0
                for mistake, application in rule.mistakes.items()
                if all(map(known_terms.__contains__, application.inputs))
            }
            x, y = rule.events
            step = trace.step(name, rule.application.build_term(known_terms), **mistakes)
            yield step.tell(rule.name, x=SYMBOLS[x], y=SYMBOLS[y], not_y=SYMBOLS[negate_event(y)])
            continue
        table = trace.steps.get("table") or trace.fact("table", "").show(
            lambda: generate_equation_blocks(givens)
        )
        value = givens.values[name]
        step = trace.fact(name, as_given(value) if is_constant(value) else value)
        yield step.using(table).tell("two" if isinstance(value, tuple) else "solved")


def record_independence(
    trace: SolutionTrace, givens: EventGivens, known_terms: dict[str, Term]
) -> None:
    """Record whether A and B are independent, by the first applicable INDEPENDENCE_TESTS entry."""
    for names in INDEPENDENCE_TESTS:
        if all(name in known_terms and is_constant(givens.values[name]) for name in names):
            first, *factors = terms = [known_terms[name] for name in names]
            break
    else:
        return

    def generate_side_chains() -> Iterator[Block]:
        for side in ([first], factors):
            numbers = product(as_given(term.value) for term in side)
            yield chain(product(side), "=", numbers, "=", as_given(numbers.value))

    verdict = "true" if are_equal(first.value, product(factors).value) else "false"
    is_undefined = any(term.value is UNDEFINED for term in terms)
    step = trace.fact("independent", UNDEFINED if is_undefined else verdict).out_of(
        ["true", "false"]
    )
    variant = "conditional" if len(factors) == 1 else ""
    step.tell(variant, verdict=Text(f"step.independent.{verdict}"))
    step.using(*terms).show(generate_side_chains)


def create_form(
    name: str, level: Level, given_names: str, parts: str, *settings: str
) -> Form[EventGivens]:
    """Return a form that states `given_names` and asks for `parts`, both space-separated."""
    return Form(name, level, partial(sample_events, given_names.split()), parts, settings or ("",))


KIND = Kind(
    "conditional-probability",
    EventGivens,
    pose,
    solve,
    parts=" ".join([*PROBABILITIES, "independent"]),
    forms=[
        create_form("definition", "easy", "p_a p_b p_a_and_b", "p_a_or_b p_a_given_b p_b_given_a"),
        Form("counts", "easy", sample_counts, "p_a_and_b p_a_given_b p_b_given_a", STORY_SETTINGS),
        create_form(
            "story",
            "medium",
            "p_a p_b p_b_given_a",
            "p_a_and_b p_a_or_b p_a_given_b",
            *STORY_SETTINGS,
        ),
        Form("test-independence", "medium", sample_independence_test, "p_b independent"),
        create_form(
            "from-conditionals", "hard", "p_a_or_b p_a_given_b p_b_given_a", "p_a_and_b p_b p_a"
        ),
        create_form("precision-recall", "easy", "p_a p_b p_a_and_b", "precision recall", "fraud"),
        create_form(
            "complements",
            "medium",
            "p_a p_b p_a_and_b",
            "p_a_and_not_b p_not_a_and_not_b p_a_given_not_b",
        ),
        create_form("exclusive", "medium", "exclusive p_a p_a_or_b", "p_b p_a_given_not_b"),
        create_form(
            "independent", "hard", "independent p_a p_a_or_b", "p_b p_a_and_b p_a_and_not_b"
        ),
        create_form(
            "mixture", "hard", "p_b p_b_given_a p_b_given_not_a", "p_a p_a_given_b", *STORY_SETTINGS
        ),
        create_form(
            "false-alarms", "hard", "p_a precision recall", "p_a_and_b p_b p_b_given_not_a", "fraud"
        ),
    ],
    example={"p_b": "3/10", "p_a_given_b": "1/3", "p_b_given_a": "1/4"},
    digits=Precision(3, is_significant=True),
    units=NO_UNITS,
)
