"""`stepkey test`."""

from typing import Annotated

from typer import Argument, Exit, Option

from stepkey.cli.common import handle_input_errors, print_json
from stepkey.cli.completion import complete_kind_or_file
from stepkey.cli.options import JsonOption, LangOption, SeedOption
from stepkey.wording import format_message
lazy from stepkey.services.testing import test_kind

MAX_DISPLAYED_FINDINGS = 5  # For each form and type of finding.


def check_kind(
    kind: Annotated[str, Argument(metavar="KIND", autocompletion=complete_kind_or_file)],
    count: Annotated[int, Option(metavar="N")] = 200,
    seed: SeedOption = None,
    as_json: JsonOption = False,
    lang: LangOption = None,
) -> None:
    """Print a report on `count` samples of each form of `kind`. Exit with status 1 if it fails."""
    with handle_input_errors(lang) as message_lang:
        report = test_kind(kind, count, seed or 0)
    if as_json:
        forms = [
            vars(form) | {"leaks": [leak._asdict() for leak in form.leaks]} for form in report.forms
        ]
        print_json({**vars(report), "forms": forms, "passed": report.passed})
        raise Exit(not report.passed)
    for form in report.forms:
        counts = vars(form) | {"ugly": len(form.ugly), "failures": form.failures.total()}
        print(format_message(message_lang, "test.form", **counts))
        for code, reason_counts in (("failure", form.failures), ("hidden", form.hidden)):
            for reason, times in reason_counts.most_common(MAX_DISPLAYED_FINDINGS):
                print(
                    "  " + format_message(message_lang, f"test.{code}", reason=reason, times=times)
                )
        for reason in form.ugly[:MAX_DISPLAYED_FINDINGS]:
            print("  " + format_message(message_lang, "test.ugly", reason=reason))
        for leak in form.leaks[:MAX_DISPLAYED_FINDINGS]:
            print("  " + format_message(message_lang, "test.leak", **leak._asdict()))
    for mistake in report.never_shown:
        print(format_message(message_lang, "test.never_shown", name=mistake))
    verdict = "test.passed" if report.passed else "test.failed"
    print(format_message(message_lang, verdict, kind=report.kind, least=report.variants_needed))
    raise Exit(not report.passed)
