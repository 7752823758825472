"""Probability tree that branches on the hypothesis, then on the evidence or its absence."""

from collections.abc import Mapping

from sympy import Expr

from stepkey.document.sketches import estimate_text_width
from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Name, as_given
from stepkey.problem import UNDEFINED, Dot, Figure, Path, Text, chain
from stepkey.problem.blocks import Inline, Label, Point, Shape

MAX_BRANCHES = 6
MAX_NAME_WIDTH, MAX_NUMBER_WIDTH = 18, 9  # In digits.
# In centimetres.
ROW_HEIGHT, FORK_WIDTH, BRANCH_WIDTH, DIGIT_WIDTH, LEAF_WIDTH = 0.75, 0.7, 1.6, 0.17, 0.8
OUTCOMES = (Name("E", UNDEFINED), Name("E^c", UNDEFINED))


def measure_label_widths(
    priors: Mapping[str, Expr], likelihoods: Mapping[str, Expr]
) -> tuple[float, int]:
    """Return the width of the widest name and the length of the longest number."""
    numbers = [*priors.values(), *likelihoods.values(), *(1 - p for p in likelihoods.values())]
    return max(map(estimate_text_width, priors)), max(
        len(format_plain(as_given(number))) for number in numbers
    )


def can_draw_tree(priors: Mapping[str, Expr], likelihoods: Mapping[str, Expr]) -> bool:
    """Return whether the branch count and the widths of names and numbers are within the limits."""
    name_width, number_width = measure_label_widths(priors, likelihoods)
    return (
        len(priors) <= MAX_BRANCHES
        and name_width <= MAX_NAME_WIDTH
        and number_width <= MAX_NUMBER_WIDTH
    )


def draw_tree(
    priors: Mapping[str, Expr],
    likelihoods: Mapping[str, Expr],
    show_solution: bool = False,
    population: int | None = None,
) -> Figure:
    """Return the tree of `priors` and `likelihoods`.

    With `show_solution`, the paths to E are bold and each leaf shows its probability, or its
    expected count if `population` is given.
    """
    height = 2 * ROW_HEIGHT * len(priors)
    root = (DIGIT_WIDTH * len(f"{population:,}") + 0.3 if population else 0.1, height / 2 - 0.1)
    name_x = root[0] + FORK_WIDTH + BRANCH_WIDTH
    fork_x = name_x + DIGIT_WIDTH * max(7, *map(estimate_text_width, priors)) + 0.3
    result_x = fork_x + FORK_WIDTH + BRANCH_WIDTH + LEAF_WIDTH
    shapes: list[Shape] = [Dot(root)]
    if population:
        shapes.append(Label(root, population, (-1, 0)))
    branches: list[Inline] = []
    max_result_width = 0
    for row, (hypothesis, prior) in enumerate(priors.items()):
        branch_y = height - ROW_HEIGHT * (2 * row + 1) - 0.1
        name_center_x = (name_x + fork_x) / 2
        shapes += [*_draw_branch(root, branch_y, prior, show_solution), Dot((fork_x, branch_y))]
        shapes.append(Label((name_center_x, branch_y), hypothesis))
        if population:
            shapes.append(Label((name_center_x, branch_y - 0.1), population * prior, (0, -1)))
        for outcome, probability, direction in zip(
            OUTCOMES, (likelihoods[hypothesis], 1 - likelihoods[hypothesis]), (1, -1), strict=True
        ):
            leaf_y = branch_y + direction * ROW_HEIGHT / 2
            shapes += _draw_branch(
                (fork_x, branch_y), leaf_y, probability, show_solution and direction > 0
            )
            shapes.append(Label((result_x - LEAF_WIDTH, leaf_y), outcome, (1, 0)))
            if show_solution:
                weight = population * prior if population else prior
                path_product = as_given(weight) * as_given(probability)
                equation = chain(path_product, "=", as_given(path_product.value))
                shapes.append(Label((result_x, leaf_y), equation, (1, 0)))
                max_result_width = max(max_result_width, len(format_plain(equation)))
        branches += [
            chain(Name(symbol, value, (hypothesis,)), "=", as_given(value))
            for symbol, value in (("prior", prior), ("likelihood", likelihoods[hypothesis]))
        ]
    width = round(result_x + DIGIT_WIDTH * max_result_width + 0.2, 2)
    return Figure(Text("tree", branches=branches), width, height, shapes)


def _draw_branch(start: Point, branch_y: float, probability: Expr, is_bold: bool) -> list[Shape]:
    """Return a sloped then horizontal branch, so that its label never overlaps a line."""
    bend_x = start[0] + FORK_WIDTH
    points = [start, (bend_x, branch_y), (bend_x + BRANCH_WIDTH, branch_y)]
    label = Label((bend_x + BRANCH_WIDTH / 2, branch_y), probability, (0, 1))
    return [Path(points, "bold" if is_bold else "plain"), label]
