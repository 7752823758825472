"""`stepkey verify` and `stepkey grade`."""

from typing import Annotated

from typer import Argument, Exit, Option

from stepkey.cli.common import (
    handle_input_errors,
    print_json,
    print_message,
    print_notices,
    report_progress,
)
from stepkey.cli.options import (
    ForceOption,
    JsonOption,
    KeyOption,
    LangOption,
    OutputDirectoryOption,
)
lazy from stepkey.rendering.reports import key_report, marks, notes_report, terminal
lazy from stepkey.services import checking
lazy from stepkey.verification.keys import KeyReport


def verify_key(
    file: Annotated[str, Argument(metavar="FILE")],
    as_json: JsonOption = False,
    lang: LangOption = None,
) -> None:
    """Print the verification report of `file`, and exit with status 1 if it has errors."""
    with handle_input_errors(lang) as message_lang:
        report = checking.verify(file)
        if isinstance(report, KeyReport):
            message_lang = message_lang if lang else report.lang or message_lang
            print_notices(report.notices, message_lang)
        if as_json:
            print_json(report.to_json())
        elif isinstance(report, KeyReport):
            terminal.create_console().print(key_report.render_key_report(report, message_lang))
        else:
            terminal.create_console().print(notes_report.render_notes_report(report, message_lang))
    raise Exit(not report.passed)


def grade_answer_sheet(
    record: Annotated[str, Argument(metavar="RECORD.json")],
    answers: Annotated[str, Argument(metavar="ANSWERS")],
    output_directory: OutputDirectoryOption = None,
    drop: Annotated[list[str] | None, Option(metavar="3")] = None,
    credit: Annotated[list[str] | None, Option(metavar="3b")] = None,
    force: ForceOption = False,
    key: KeyOption = None,
    as_json: JsonOption = False,
    lang: LangOption = None,
) -> None:
    """Grade the sheet `answers` against `record`, write the reports and print the scores."""
    with handle_input_errors(lang) as message_lang:
        result = checking.grade(
            record,
            answers,
            out=output_directory,
            drop=drop or (),
            credit=credit or (),
            lang=lang,
            force=force,
            key=key,
            track=lambda items, stage: report_progress(items, stage, message_lang),
        )
    grades = result.grades
    if as_json:
        print_json(grades.to_json())
    else:
        terminal.create_console().print(
            terminal.render_table(*marks.build_score_table(grades, result.lang), "lllrr")
        )
    print_notices(grades.notices, result.lang)
    print_message(
        result.lang,
        "grade.done",
        marked=len(grades.present),
        rows=len(grades.students),
        folder=result.folder,
    )
