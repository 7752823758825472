"""`stepkey new`, `stepkey make` and `stepkey templates`."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from stepkey.cli.common import handle_input_errors, print_message, print_notices, report_progress
from stepkey.cli.completion import (
    PAGE_SIZES,
    complete_format_list,
    complete_kind_or_file,
    complete_starter_name,
    complete_template_name,
)
from stepkey.cli.options import (
    ForceOption,
    KeyOption,
    LangOption,
    LevelOption,
    NumberOption,
    OutputDirectoryOption,
    SeedOption,
    StyleOption,
    create_choice_option,
)
from stepkey.errors import InputError
lazy from stepkey import kinds
lazy from stepkey.services import making, starters
lazy from stepkey.services.templates import copy_templates


def create_starter_file(
    file: Annotated[Path, Argument(metavar="[FILE]", readable=False)] = Path("exam.toml"),
    starter: Annotated[str, Option(metavar="NAME", autocompletion=complete_starter_name)] = "quiz",
    lang: LangOption = None,
) -> None:
    """Write the starter file named `starter` to `file`, with a new seed, and print its path."""
    with handle_input_errors(lang) as message_lang:
        path = starters.new(file, starter, message_lang)
        print(path)
        print_message(message_lang, "new.next", path=shlex.quote(str(path)))


def make_exam(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[EXAM.toml | RECORD.json | KIND...]", autocompletion=complete_kind_or_file
        ),
    ] = None,
    count: NumberOption = None,
    papers: NumberOption = None,
    roster: Annotated[str | None, Option(metavar="FILE")] = None,
    seed: SeedOption = None,
    title: Annotated[str | None, Option(metavar="TEXT")] = None,
    level: LevelOption = None,
    style: StyleOption = None,
    digits: NumberOption = None,
    example: Annotated[bool, Option("--example")] = False,
    avoid: Annotated[list[str] | None, Option(metavar="RECORD.json")] = None,
    redraw: Annotated[int | None, Option(metavar="N")] = None,
    split: Annotated[bool, Option("--split")] = False,
    formats: Annotated[
        str | None, Option("--format", metavar="LIST", autocompletion=complete_format_list)
    ] = None,
    template_directory: Annotated[str | None, Option("--templates", metavar="DIR")] = None,
    page: Annotated[str | None, create_choice_option(PAGE_SIZES)] = None,
    output_directory: OutputDirectoryOption = None,
    force: ForceOption = False,
    key: KeyOption = None,
    lang: LangOption = None,
) -> None:
    """Generate the exam that `sources` describe, write its documents and print their paths."""
    with handle_input_errors(lang) as message_lang:
        result = making.make(
            *sources or (),
            format=formats,
            out=output_directory,
            avoid=avoid or (),
            roster=roster,
            templates=template_directory,
            redraw=redraw,
            split=split,
            force=force,
            key=key,
            track=lambda items, stage: report_progress(items, stage, message_lang),
            count=count,
            papers=papers,
            seed=seed,
            title=title,
            level=level,
            style=style,
            digits=digits,
            example=example or None,
            page=page,
            lang=lang,
        )
    record, exam_lang = result.record, result.record.exam.lang
    print_notices(result.notices, exam_lang)
    for shortage in result.shortages:
        code = "make.ran_out_evenly" if shortage.fewest == shortage.most else "make.ran_out"
        print_message(exam_lang, code, **asdict(shortage))
    for path in result.left_alone:
        print_message(exam_lang, "make.left_alone", path=path)
    if result.seed_is_fresh:
        print_message(exam_lang, "make.seed", seed=record.seed)
    print_message(
        exam_lang, "make.done", papers=len(record.papers), code=record.code, folder=result.folder
    )
    for name in dict.fromkeys(path.relative_to(result.folder).parts[0] for path in result.files):
        echo(result.folder / name)


def export_templates(
    directory: Annotated[str, Argument(metavar="DIR")],
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="[header | page | FORMAT | KIND...]", autocompletion=complete_template_name
        ),
    ] = None,
    lang: LangOption = None,
) -> None:
    """Copy the templates and wording that `names` select to `directory`, and print their paths."""
    with handle_input_errors(lang) as message_lang:
        names = [kinds.resolve_title(name) or name for name in names or ["header"]]
        try:
            copy_results = copy_templates(directory, names, message_lang)
        except InputError as error:
            if error.code == "not_one_of":
                error.suggestion = error.suggestion or kinds.suggest_title(
                    str(error.details["value"])
                )
            raise
        for path, is_copied in copy_results.items():
            print(path)
            if not is_copied:
                print_message(message_lang, "templates.kept", path=path)
        print_message(message_lang, "templates.next", folder=shlex.quote(directory))
