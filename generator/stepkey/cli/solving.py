"""`stepkey solve`."""

from typing import Annotated, Any

from typer import Argument, Option

from stepkey.cli.common import handle_input_errors, print_json
from stepkey.cli.completion import complete_kind_or_file
from stepkey.cli.options import JsonOption, LangOption, NumberOption
from stepkey.errors import InputError
lazy from stepkey.cli.dialogue import grade_user_answers, prompt_for_givens
lazy from stepkey.grading.verdicts import PartResult
lazy from stepkey.parsing.files import nest_dotted_keys, parse_value
lazy from stepkey.rendering.reports import key_report, terminal
lazy from stepkey.services import solving
lazy from stepkey.services.exercise import Solution
lazy from stepkey.services.sources import is_exam_file


def solve_problems(
    source: Annotated[
        str, Argument(metavar="KIND | EXAM.toml", autocompletion=complete_kind_or_file)
    ],
    assignments: Annotated[list[str] | None, Argument(metavar="[NAME=VALUE...]")] = None,
    ask: Annotated[str, Option(metavar="PARTS")] = "",
    digits: NumberOption = None,
    as_json: JsonOption = False,
    lang: LangOption = None,
) -> None:
    """Print the solutions of the exam file or kind `source`.

    A kind takes its givens from `assignments`, or from prompts if there are none.
    """
    part_results: list[PartResult] = []
    with handle_input_errors(lang) as message_lang:
        if is_exam_file(source) and not assignments:
            solutions = solving.solve_exam(source, lang)
        else:
            givens = (
                _parse_givens(assignments)
                if assignments
                else prompt_for_givens(source, message_lang)
            )
            options: dict[str, Any] = {"ask": ask, "digits": digits, "lang": message_lang}
            solutions = [solving.solve(source, **options | givens)]
            part_results = [] if assignments or as_json else grade_user_answers(solutions[0])
        if as_json:
            print_json({"problems": [solution.to_json() for solution in solutions]})
        else:
            _print_solutions(solutions, part_results)


def _parse_givens(assignments: list[str]) -> dict[str, Any]:
    """Return the givens in the `NAME=VALUE` strings `assignments`. A dotted name is nested.

    Raises InputError if an assignment is malformed or repeats a name.
    """
    texts_by_name: dict[str, str] = {}
    for assignment in assignments:
        name, separator, text = assignment.partition("=")
        if not separator or not name.strip():
            raise InputError("not_a_pair", text=assignment)
        if name.strip() in texts_by_name:
            raise InputError("twice", name=name)
        texts_by_name[name.strip()] = text
    return nest_dotted_keys({name: parse_value(text) for name, text in texts_by_name.items()})


def _print_solutions(solutions: list[Solution], part_results: list[PartResult]) -> None:
    """Print `solutions`, followed by the `part_results` of the user's answers to the last."""
    console = terminal.create_console()
    for number, solution in enumerate(solutions, 1):
        view = solution.view
        if number > 1:
            console.print()
        heading = f"{number}. {view.title}" if len(solutions) > 1 else ""
        console.print(terminal.render_statement(view, heading), terminal.render_solution(view))
    if part_results:
        console.print(f"\n{view.formatter.format_message('your_answers')}", style="bold")
        console.print(*key_report.render_results(view, part_results))
