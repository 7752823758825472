"""The ROC curve and its area, by the trapezoidal rule and by counting correctly ranked pairs."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from sympy import Expr, Rational

from stepkey.expressions.rounding import get_exact_decimal_places
from stepkey.expressions.terms import as_given
from stepkey.expressions.values import Value, is_constant
from stepkey.kinds.metrics._roc_givens import (
    Ranking,
    sample_curve,
    sample_ranked,
    sample_tied,
)
from stepkey.kinds.metrics._score_figures import RocPoint, build_roc_figure
from stepkey.kinds.metrics._scores import SETTINGS
from stepkey.kinds.metrics._tables import (
    MAX_TABLE_ROWS,
    build_column_headings,
    build_numbered_table,
)
from stepkey.problem import (
    NO_UNITS,
    UNDEFINED,
    Block,
    Form,
    Kind,
    Sentences,
    SolutionTrace,
    Step,
    Table,
    Term,
    Text,
    as_term,
    chain,
    total,
)
from stepkey.problem.blocks import Inline
from stepkey.problem.trace import StepSource

MAX_DISPLAYED_TERMS = 30  # A longer sum is not written out.


def pose(givens: Ranking) -> Iterator[Block]:
    if givens.labels:
        yield from givens.build_statement()
        yield Text("pose.rule")
        yield build_roc_figure([], givens.sizes)
        return
    negatives, positives = givens.sizes
    sizes = [Text("pose.sizes", positives=positives, negatives=negatives)] if positives else []
    yield Sentences([Text("pose.curve"), *sizes])
    yield build_numbered_table(
        "point", {f"column.{rate}": values for rate, values in split_axes(givens.curve)}
    )


def split_axes(curve: Sequence[RocPoint]) -> Iterator[tuple[str, tuple[Expr, ...]]]:
    """Return ("fpr", x values) and ("tpr", y values)."""
    return zip(("fpr", "tpr"), zip(*curve, strict=True), strict=True)


def solve(trace: SolutionTrace, givens: Ranking) -> None:
    if givens.labels:
        solve_from_scores(trace, givens)
    else:
        solve_from_curve(trace, givens)


def solve_from_scores(trace: SolutionTrace, givens: Ranking) -> None:
    negatives, positives = givens.sizes
    counts = sweep_thresholds(trace, givens)
    denominators = (negatives + positives,) * 2 if trace.slip("share_of_all") else givens.sizes
    curve = [(Rational(fp, denominators[0]), Rational(tp, denominators[1])) for fp, tp in counts]
    if trace.slip("axes_swapped"):
        curve = [(y, x) for x, y in curve]
    trace.note("sweep").tell(positives=positives, negatives=negatives).show(
        lambda: [*givens.build_ranking_tables(), *build_points_table(givens, counts, curve)]
    )
    fpr, tpr = (
        trace.fact(rate, values).tell(points=list(values)) for rate, values in split_axes(curve)
    )

    # For each positive: its score, the negatives that score lower, and those that score the same.
    comparisons = [
        (score, negatives - givens.count_flagged(score)[1], givens.score_groups[score].count(False))
        for score in reversed(givens.scores_by_class[0])
    ]
    wins, ties = (sum(row[index] for row in comparisons) for index in (1, 2))
    pairs = positives * negatives
    mistakes = {
        "ties_as_wins": Rational(wins + ties, pairs),
        "ties_as_losses": Rational(wins, pairs),
    }
    auc = record_area(trace, givens, fpr.carried, tpr.carried, **(mistakes if ties else {})).using(
        fpr, tpr
    )
    auc.with_distractors(lambda: list_nearby_areas(2 * wins + ties, 2 * pairs, 1 if ties else 2))
    trace.note("by_pairs", auc).tell("tied" if ties else "", share=auc.value).show(
        lambda: explain_pair_count(givens, auc, comparisons)
    )


def list_nearby_areas(numerator: int, denominator: int, step: int) -> list[Rational]:
    """Return the attainable areas nearest numerator/denominator, about 1/50 or more apart."""
    step *= max(denominator // (50 * step), 1)
    numerators = (numerator + step * offset for offset in range(-6, 7))
    return [
        Rational(candidate, denominator) for candidate in numerators if 0 < candidate < denominator
    ]


def explain_pair_count(
    givens: Ranking, auc: Step, comparisons: list[tuple[Rational, int, int]]
) -> Iterator[Block]:
    """Yield the blocks that derive `auc` by counting pairs.

    `comparisons` holds (score, lower negatives, tied negatives) for each positive case.
    """
    scores, lower, tied = zip(*comparisons, strict=True)
    if len(scores) <= MAX_TABLE_ROWS:
        header = [Text("column.positive"), *map(givens.format_score, scores), Text("column.total")]
        rows = [[Text("column.lower"), *lower, sum(lower)], [Text("column.tied"), *tied, sum(tied)]]
        yield Table(header, rows if any(tied) else rows[:1])

    def compute_win_rate(wins: Term, ties: Term, negatives: Term, positives: Term) -> Term:
        return (wins + ties / 2 if any(tied) else wins) / (positives * negatives)

    counts = sum(lower), sum(tied), *givens.sizes
    symbolic = compute_win_rate(
        *map(SolutionTrace.given, ("wins", "ties", "negatives", "positives"), counts, strict=False)
    )
    numeric = compute_win_rate(*map(as_term, counts))
    yield chain(auc, "=", symbolic, "=", numeric, "=", as_given(numeric.value))


def sweep_thresholds(trace: SolutionTrace, givens: Ranking) -> list[tuple[int, int]]:
    """Return (FP, TP) as the threshold decreases through each distinct score."""
    cases = [case for block in givens.score_groups.values() for case in block]
    stops = [0, *accumulate(map(len, givens.score_groups.values()))]
    if trace.slip("ties_in_row_order"):
        stops = list(range(len(cases) + 1))
    elif trace.slip("start_of_tie"):
        stops = [0, *(stop + 1 for stop in stops[:-1])]
    cumulative_tp = [0, *accumulate(cases)]
    return [(stop - cumulative_tp[stop], cumulative_tp[stop]) for stop in stops]


def build_points_table(
    givens: Ranking, counts: list[tuple[int, int]], curve: list[RocPoint]
) -> list[Table]:
    format_rate = choose_rate_formatter(curve)
    thresholds: list[Inline] = [Text("above_all"), *map(givens.format_score, givens.score_groups)]
    rows = [
        [threshold, *cells, *map(format_rate, point)]
        for threshold, cells, point in zip(thresholds, counts, curve, strict=True)
    ]
    header = build_column_headings(("threshold", "fp", "tp", "fpr", "tpr"))
    return [Table(header, rows)] if len(rows) <= MAX_TABLE_ROWS else []


def choose_rate_formatter(curve: Sequence[RocPoint]) -> Callable[[Expr], Term]:
    """Return a decimal formatter if every rate has at most 4 decimals, else a fraction one."""
    is_short = all(
        get_exact_decimal_places(rate, most=4) is not None for point in curve for rate in point
    )
    return as_given if is_short else as_term


def build_compact_sum(terms: list[Term]) -> Term:
    """Return the sum of `terms`, collapsed to its value above MAX_DISPLAYED_TERMS."""
    return total(terms) if len(terms) <= MAX_DISPLAYED_TERMS else as_term(total(terms).value)


def record_area(
    trace: SolutionTrace, givens: Ranking, xs: Value, ys: Value, **mistakes: StepSource
) -> Step:
    """Record and return the area, as one trapezoid per straight run of the curve.

    In a replay `xs` and `ys` are a student's answers. Unless they are lists of equal length, the
    area is undefined.
    """
    if not (isinstance(xs, tuple) and isinstance(ys, tuple) and len(xs) == len(ys)):
        return trace.fact("auc", UNDEFINED)
    curve = [(x, y) for x, y in zip(xs, ys, strict=True) if is_constant(x) and is_constant(y)]
    format_rate, uses_rectangles = choose_rate_formatter(curve), trace.slip("rectangles")
    segments = (pair for pair in pairwise(curve) if pair[0][0] != pair[1][0])
    strips, sloped = [], False
    for (left, right), run in groupby(segments, key=lambda pair: (pair[0][1], pair[1][1])):
        run_segments = list(run)
        width = format_rate(run_segments[-1][1][0] - run_segments[0][0][0])
        is_flat = left == right or uses_rectangles
        strips.append(
            width * (format_rate(left) if is_flat else (format_rate(left) + format_rate(right)) / 2)
        )
        sloped |= left != right
    step = trace.fact("auc", build_compact_sum(strips), **mistakes).tell("sloped" if sloped else "")
    return step.show(lambda: [build_roc_figure(curve, givens.sizes)])


def solve_from_curve(trace: SolutionTrace, givens: Ranking) -> None:
    """Record the area and, if the class sizes are given, the pair counts that it implies."""
    xs, ys = (values for _, values in split_axes(givens.curve))
    auc = record_area(trace, givens, *((ys, xs) if trace.slip("axes_swapped") else (xs, ys)))
    negatives, positives = givens.sizes
    if not positives:
        return
    pairs = trace.count(
        "pairs", trace.given("positives", positives) * trace.given("negatives", negatives)
    )
    segments = [
        (positives * (y - y0), negatives * (x - x0)) for (x0, y0), (x, y) in pairwise(givens.curve)
    ]
    ties = trace.count(
        "ties",
        build_compact_sum(
            [as_term(tp_gain) * fp_gain for tp_gain, fp_gain in segments if tp_gain and fp_gain]
        ),
    )
    wins = trace.count(
        "wins", auc * pairs - ties / 2, ties_as_losses=auc * pairs, ties_as_wins=auc * pairs - ties
    )
    losses = trace.count("losses", pairs - wins - ties)
    for step in (ties, wins, losses):
        step.with_bounds(0, pairs)


KIND = Kind(
    "roc-auc",
    Ranking,
    pose,
    solve,
    parts="fpr tpr auc ties wins losses",
    forms=[
        Form("ranked", "easy", sample_ranked, "fpr tpr auc"),
        Form("tied", "medium", sample_tied, "fpr tpr auc"),
        Form("from-curve", "hard", sample_curve, "auc ties wins"),
    ],
    set_in=SETTINGS,
    example={"labels": [1, 1, 0, 1, 0], "scores": ["0.9", "0.6", "0.6", "0.4", "0.2"]},
    units=NO_UNITS,
)
