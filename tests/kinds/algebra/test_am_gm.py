"""Tests for the am-gm kind."""

from random import Random

import pytest
import sympy

import stepkey
from stepkey import InputError
from stepkey.answers.claims import evaluate_relation
from stepkey.expressions.printing import format_plain
from stepkey.expressions.terms import Chain
from stepkey.expressions.values import UNDEFINED
from stepkey.grading.grader import grade_answers
from stepkey.grading.verdicts import Verdict
from stepkey.kinds.algebra._working import substitute_values
from stepkey.problem.blocks import Dot, Figure, Path, Text
from tests.kinds.algebra.am_gm_inputs import (
    make_givens,
    sample_arbitrary_problem,
    sample_exponential_problem,
    sample_inequality_problem,
    sample_school_problem,
)
from tests.kinds.algebra.am_gm_oracle import Oracle
from tests.support import ORACLE_SAMPLE_COUNT, assert_solves, draw_unfiltered_items, sample_items

KIND = "am-gm"


def parse_givens(line):
    """Return the givens in `line`, formatted as `expression | domain | constraint | goal`."""
    return make_givens(*map(str.strip, line.split("|")))


def solve_line(line, **options):
    return stepkey.solve(KIND, **parse_givens(line), **options)


def list_blocks(item):
    return [block for step in item.steps if step.blocks for block in step.blocks()]


def test_samples_match_oracle_without_derivative():
    for item in draw_unfiltered_items(KIND):
        Oracle(**item.givens.to_table()).check_answers(item.answers)
        assert not item.givens.plan.uses_derivative, item.givens.to_table()
        for part, value in item.answers.items():
            assert value.is_Rational or value.free_symbols, (part, value)


def test_rearranged_school_problems_use_am_gm():
    rng = Random(1)
    for givens in (sample_school_problem(rng) for _ in range(ORACLE_SAMPLE_COUNT // 20)):
        solution = stepkey.solve(KIND, **givens)
        Oracle(**givens).check_answers(solution.answers)
        assert "derivative" not in str(solution), givens


@pytest.mark.parametrize(
    ("sampler", "sample_count", "min_solved"),
    [
        (sample_arbitrary_problem, 12, 9),
        (sample_exponential_problem, 10, 9),
        (sample_inequality_problem, 30, 3),
    ],
)
def test_random_problems_match_oracle_or_raise_input_error(sampler, sample_count, min_solved):
    rng, solved_count = Random(1), 0
    for givens in (sampler(rng) for _ in range(sample_count)):
        try:
            answers = stepkey.solve(KIND, **givens).answers
        except InputError:
            continue
        Oracle(**givens).check_answers(answers)
        solved_count += 1
    assert solved_count >= min_solved


@pytest.mark.parametrize(
    ("line", "answers"),
    [
        ("x + 4/x", {"value": 3, "at.x": 2}),
        ("x + 4/x", {"value": 5, "at.x": 1}),
        ("x + 4/x", {"value": UNDEFINED}),
        ("x^2 + 1/x^2 | x != 0", {"value": 2, "at.x": 1}),
        ("x + 4y | | xy = 4", {"value": 10, "at.x": 2, "at.y": 2}),
    ],
)
def test_the_oracle_rejects_wrong_answers(line, answers):
    with pytest.raises(AssertionError):
        Oracle(**parse_givens(line)).check_answers(answers)


@pytest.mark.parametrize(
    ("line", "value", "coordinates"),
    [
        ("x+4/x+x/(x^2+4)", "17/4", {"x": "2"}),
        # Mathematics Stack Exchange, questions 2938707 and 4215732.
        ("x^2+25/x^2+3", "13", {"x": "sqrt(5)"}),
        ("x^2*(1-x) | 0 <= x <= 1 | | max", "4/27", {"x": "2/3"}),
        # hoc24.vn, question 238801126663.
        ("x+1/x | x >= 2", "5/2", {"x": "2"}),
        ("x*y | x > 0, y > 0 | x + 2y = 8 | max", "8", {"x": "4", "y": "2"}),
        ("(x^2+2x+5)/(x+1) | x > -1", "4", {"x": "1"}),
        ("x(10-2x) | | | max", "25/2", {"x": "5/2"}),
        ("x/(x^2+4) | real", "-1/4", {"x": "-2"}),
        ("4x-2+1/(4x-5) | x < 5/4 | | max", "1", {"x": "1"}),
        ("2pi r^2 + 2000/r", "300*(2*pi)**(1/3)", {"r": "(500/pi)**(1/3)"}),
        ("(x^4+9x^2+16)/(x^3+4x)", "17/4", {"x": "2"}),
        ("(x^2+5)/sqrt(x^2+4) | real", "5/2", {"x": "0"}),
        ("x^2+25/x^2 | x != 0", "10", {"x": ["-sqrt(5)", "sqrt(5)"]}),
        ("abs(x) + 4/abs(x) | x != 0", "4", {"x": ["-2", "2"]}),
        ("(x^2+3x+3)/(x^2+2x+2) | real | | max", "3/2", {"x": "0"}),
        ("(1+3x)/(x-x^2) | 0 < x < 1", "9", {"x": "1/3"}),
        ("x+y | | 1/x+9/y=1", "16", {"x": "4", "y": "12"}),
        ("xy | | xy = x+y+3", "9", {"x": "3", "y": "3"}),
        ("x+2y | | x+2y+2xy=8", "4", {"x": "2", "y": "1"}),
        ("x+y | x < 0, y < 0 | xy = 9 | max", "-6", {"x": "-3", "y": "-3"}),
        ("xy | real | x^2+4y^2=8 | max", "2", {"x": ["-2", "2"], "y": ["-1", "1"]}),
        ("(x+1/x)(y+1/y) | | x+y=1", "25/4", {"x": "1/2", "y": "1/2"}),
        ("a+1/(b(a-b)) | a > b > 0", "3", {"a": "2", "b": "1"}),
        ("xy+2yz+2zx | | xyz = 32", "48", {"x": "4", "y": "4", "z": "2"}),
        ("2^x+4^y | | x+2y=4", "8", {"x": "2", "y": "1"}),
        ("2^x+2^(2-x)", "4", {"x": "1"}),
        ("6^x+6^(1-x) | real", "2*sqrt(6)", {"x": "1/2"}),
        ("e^x+4e^(-x) | real", "4", {"x": "log(2)"}),
        ("4^x+16/2^x | real", "12", {"x": "1"}),
        ("3^x+9^y | real | x+2y >= 2", "6", {"x": "1", "y": "1/2"}),
        ("x+4y | | xy >= 16", "16", {"x": "8", "y": "2"}),
        ("xy | x, y >= 0 | x+y <= 10 | max", "25", {"x": "5", "y": "5"}),
        ("x+y | | xy >= x+y+3", "6", {"x": "3", "y": "3"}),
        ("(x+y)(1/x+4/y)", "9", {"y": "2*x"}),
        ("(d+1/e)(e+4/d)", "9", {"e": "2/d"}),
        ("(a+b+c)^3/(abc)", "27", {"b": "a", "c": "a"}),
        ("a/(b+c)+b/(c+a)+c/(a+b)", "3/2", {"b": "a", "c": "a"}),  # Nesbitt's inequality.
    ],
)
def test_known_problems_by_am_gm(line, value, coordinates):
    assert_solves(
        KIND, parse_givens(line), {"value": value} | {f"at.{x}": v for x, v in coordinates.items()}
    )
    solution = solve_line(line)
    assert list(solution.answers) == ["value", *(f"at.{x}" for x in coordinates)]
    assert "derivative" not in str(solution)


@pytest.mark.parametrize(
    ("line", "value", "coordinates"),
    [
        ("x(8-2x)(5-2x) | 0 < x < 5/2 | | max", "18", "1"),
        ("x+1/x | [2, 5] | | max", "26/5", "5"),
        ("sqrt(x^2+1)+sqrt((x-4)^2+4) | real", "5", "4/3"),
        ("3x+4y | real | x^2+y^2=4", "-10", "-6/5"),
        ("x^3-3x | -2 <= x <= 2 | | max", "2", ["-1", "2"]),
        ("x+1/x | x > 2", "undefined", "undefined"),
        ("x+1/x | | | max", "undefined", "undefined"),
        ("x+4/(x-1)", "undefined", "undefined"),
        ("x+4/x | x > 0, x != 2", "undefined", "undefined"),
        ("x+4(x-2)/(x(x-2))", "undefined", "undefined"),
        ("sqrt(x^2+1)-x | real", "undefined", "undefined"),
    ],
)
def test_derivative_fallback_is_reported(line, value, coordinates):
    assert_solves(KIND, parse_givens(line), {"value": value, "at.x": coordinates})
    assert "exact roots of the derivative" in " ".join(str(solve_line(line)).split())


def test_upper_bound_is_stated_for_full_expression():
    assert "x + 4/x ≤ −4" in str(solve_line("x+4/x | x < 0 | | max"))


@pytest.mark.parametrize(
    ("line", "expected"),
    [("x + 8y | | xy = 8", "the expression x + 8y."), ("x + 4/x", "the expression\n    x + 4/x\n")],
)
def test_only_fractions_and_long_expressions_use_display_math(line, expected):
    assert expected in str(solve_line(line))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("2^x+4^y | | x+2y=4", "are now X > 1, Y > 1, XY = 16."),
        ("xy | | x+2y <= 10 | max", "the expression rises, and at some point x + 2y = 10."),
    ],
)
def test_solution_states_reduced_task(line, expected):
    assert expected in " ".join(str(solve_line(line)).split())


def test_solution_reports_interior_pole():
    assert "both sides of x = 1" in str(solve_line("x+4/(x-1)"))


@pytest.mark.parametrize(
    ("domain", "expected"),
    [
        ("x > 0", "x > 0, y > 0"),
        ("x >= 1", "x ≥ 1, y > 0"),
        ("x, y ≥ 1", "x ≥ 1, y ≥ 1"),
        ("x>1 and y>0,5", "x > 1, y > 0.5"),
        ("x>1,2<y", "x > 1, 2 < y"),
        ("0 < x, y < 5", "0 < x < 5, 0 < y < 5"),
        (r"x \in (1, \infty), y ∈ [1, 3)", "1 < x, 1 ≤ y < 3"),
        ("x, y는 양수", "x > 0, y > 0"),
        ("x > 0, y real", "x > 0, y real"),
        (["y > x", "x > -1"], "y > x, x > −1"),
    ],
)
def test_the_question_states_the_whole_domain(domain, expected):
    assert f"Let {expected} and" in str(
        stepkey.solve(KIND, expression="x+y^2", constraint="xy=4", domain=domain)
    )


@pytest.mark.parametrize("expression", [r"f(x) = \frac{4}{x-1}+x", "y = x + 4 ÷ (x − 1)"])
def test_expression_accepts_name_prefix(expression):
    assert_solves(
        KIND, {"expression": expression, "domain": "x>1", "goal": "Minimum"}, {"value": "5"}
    )


@pytest.mark.parametrize(
    ("line", "part", "claimed", "mistake"),
    [
        ("x+4/x+x/(x^2+4)", "value", "2", "never_reached"),
        ("t+9/t | t >= 4", "value", "6", "never_reached"),
        ("t+9/t | t >= 4", "at.t", "3", "never_reached"),
        ("x+1/x | x > 2", "value", "2", "never_reached"),
        ("(x^2+5)/sqrt(x^2+4) | real", "value", "2", "never_reached"),
        ("x^2+1/(x^2+3) | real", "value", "-1", "never_reached"),
        ("x(10-2x) | x >= 3 | | max", "value", "12.5", "never_reached"),
        ("xy+1/(xy) | | x+y=1", "value", "2", "never_reached"),
        ("x+1/x+y+1/y | | x+y=1", "value", "4", "never_reached"),
        ("x+y | x >= 5 | xy = x+y+3", "value", "6", "never_reached"),
        ("(a+1/b)(b+4/a)", "value", "8", "used_twice"),
        ("x+y | | 1/x+9/y=1", "value", "12", "used_twice"),
        ("x^2+8/x", "value", "8", "set_equal"),
        ("xy | | x+2y=9 | max", "value", "9", "equal_variables"),
        ("x+4/(x-1)+3 | x > 1", "value", "7", "lost_constant"),
        ("x+9/x", "value", "3", "lost_factor"),
        ("x+4/(x-1) | x > 1", "at.x", "2", "bracket_for_variable"),
    ],
)
def test_grader_diagnoses_mistakes_in_custom_problems(line, part, claimed, mistake):
    (result,) = grade_answers(solve_line(line).item, {part: claimed})
    assert (result.verdict, result.mistake) == (Verdict.WRONG, mistake)


@pytest.mark.parametrize("typed", ["2/a", "b = 2/a", "ab = 2"])
def test_grader_accepts_curve_as_relation(typed):
    assert (
        grade_answers(solve_line("(a+1/b)(b+4/a)").item, {"at.b": typed})[0].verdict
        is Verdict.CORRECT
    )


def test_printed_relations_hold_at_non_optimal_points():
    rng = Random(2)
    custom_items = [stepkey.solve(KIND, **sample_school_problem(rng)).item for _ in range(25)]
    checked_count = 0
    for item in [*sample_items(KIND, 1), *custom_items]:
        for point in iterate_nearby_points(item):
            for block in list_blocks(item):
                if isinstance(block, Text) and "substitution" in block.args:
                    t, inner = (term.value for term in block.args["substitution"].terms)
                    point[t] = inner.subs(point)
                if isinstance(block, Chain):
                    terms = [substitute_values(term, point) for term in block.terms]
                    results = list(
                        map(evaluate_relation, terms, block.relations, terms[1:], strict=False)
                    )
                    assert all(results), (item.givens.to_table(), format_plain(block))
                    checked_count += len(results)
    assert checked_count > 120


def iterate_nearby_points(item):
    """Yield at most one feasible point about 10% from the optimum."""
    task, plan = item.givens.statement.task, item.givens.plan
    best = plan.example or plan.outcome.points[0]
    for scale in (sympy.Rational(11, 10), sympy.Rational(9, 10)):
        point = {x: sympy.Rational(f"{float(v):.3g}") * scale for x, v in best.items()}
        if task.constraint:
            y, _ = point.popitem()
            point[y] = max(
                sympy.solve(task.constraint.difference.value.subs(point), y), default=0 * scale
            )
        if task.is_feasible(point):
            yield point
            return


def test_graph_marks_minimum_and_dashes_curve_outside_domain():
    (figure,) = (b for b in list_blocks(solve_line("x+1/x | x >= 2").item) if isinstance(b, Figure))
    (dot,) = (shape for shape in figure.shapes if isinstance(shape, Dot))
    lines = {shape.line: shape.points for shape in figure.shapes if isinstance(shape, Path)}
    assert dot.at == pytest.approx(min(lines["bold"], key=lambda point: point[1]))
    assert min(y for _, y in lines["dashed"]) < dot.at[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("5", "no variable"),
        ("x/0", "no value"),
        ("x + 1/2x", "could be"),
        ("2^x + 3^(-x)", "of one base"),
        ("x + 2^(-x)", "Only sums"),
        ("2^(x^2) + 1", "linear exponents"),
        ("x + y | | xy > 16", "No answer is given"),
        ("x + y | x > 5 | xy >= 16", "No answer is given"),
        ("x + y | real | xy >= 16", "No answer is given"),
        ("xy | x, y >= 0 | x + y >= 10", "No answer is given"),
        ("tan(x) + 1/(tan(x))", "Only sums"),
        ("x^30 + 1/x", "too large"),
        ("(a+b+c+d)^12/(abcd)", "too large"),
        ("x + 4/x | y > 0", "y is in neither"),
        ("x + 4/x | x < -1 or x > 1", "not a condition"),
        ("x + 4/x | x is an integer", "not a condition"),
        ("x + 4/x | x > 2, x < 1", "No point satisfies"),
        ("x + y | | xy = 4, x - y = 1", "Only one equation"),
        ("x + 4/x | " + "x, " * 200 + "x > 0", "longer than"),
        ("x + 4/x | | | best", "not allowed"),
        ("x/y + y/x | x >= 3, 0 < y <= 1", "No answer is given"),
        ("x + 2x^2 + 4/x^3", "can't be written exactly.*about 6.39"),
    ],
)
def test_input_errors_state_cause(line, cause):
    with pytest.raises(InputError, match=cause):
        solve_line(line)
