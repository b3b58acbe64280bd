from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, tell
from vspace.cli.options import Exit
from vspace.dataset import read_dataset
from vspace.errors import InputError
from vspace.grading import reports
from vspace.grading.verdict import Grade
from vspace.verification import findings
from vspace.verification.verify import Verification, verify


@click.command("verify", cls=options.Command, context_settings={"allow_interspersed_args": False})
@click.argument("words", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option(
    "--file", metavar="NAME", help="The program opens this name. It runs in a scratch folder."
)
@options.file_option("-t", "like", help="Use this file's attributes.  [default: random ones]")
@options.choice("--as", "form", of=("csv", "arff"), help="How the data is written.")
@click.option("--header/--no-header", default=True, help="Whether the CSV file starts with names.")
@click.option(
    "--labels", default="yes,no", metavar="YES,NO", show_default=True, help="The class values."
)
@options.flag("--positive-first", help="Always start with a positive.")
@options.asked_options
@options.count_option("--trials", default=40, help="How many files to try.")
@options.count_option("--seed", default=1, least=0, help="Each seed gives its own files.")
@click.option(
    "--timeout",
    type=options.Number(0, min_open=True),
    default=10,
    metavar="SECONDS",
    help="The time for one run.  [default: 10]",
)
@options.choice(
    "--format", "shown", of=("text", "json", "junit", "gradescope"), help="The output format."
)
def command(
    words: tuple[str, ...],
    like: str | None,
    labels: str,
    marks: float | None,
    shown: str,
    **given: Any,
) -> Exit:
    """Example: vspace verify -- python learner.py {}

    Test a student's program on data chosen to expose mistakes. {} stands for the data file. This
    is no sandbox: the program runs with all your rights.
    """
    data = read_dataset(like, Inputs().reading, False) if like else None
    tell(data.notes if data else ())
    yes, _, no = (part.strip() for part in labels.partition(","))
    try:
        found = verify(words, like=data, labels=(yes, no), progress=output.progress, **given)
    except InputError as error:
        if shown != "gradescope":
            raise
        found = Verification(0, Grade("", error=str(error)), [str(error)])
    found = found._replace(reasons=list(map(output.with_flags, found.reasons)))
    lines = list(findings.lines(found))
    if shown == "json":
        output.emit_json(findings.as_json(found))
    elif shown == "gradescope":
        out_of = marks or 1
        test = reports.gradescope_test("vspace verify", out_of * found.ok, out_of, found.ok, lines)
        output.emit_json({"tests": [test]})
        return Exit.DONE
    elif shown == "junit":
        output.emit(reports.junit_lines("vspace verify", [findings.case(" ".join(words), found)]))
    else:
        output.emit(lines)
    if found.ok or found.counterexample:
        return Exit.DONE if found.ok else Exit.DIFFERENT
    output.note("the program's output could not be read, so there is no verdict.", "error")
    return Exit.BAD_INPUT
