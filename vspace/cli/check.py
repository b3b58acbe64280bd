import os
from collections.abc import Sequence
from typing import Any

import click

from vspace.answers import folders
from vspace.cli import options, output
from vspace.cli.grade import check_class, report, with_flags
from vspace.cli.inputs import Inputs
from vspace.cli.option_files import with_own_options
from vspace.cli.options import Exit
from vspace.errors import InputError, LimitError, VspaceError
from vspace.files import Kind, Target, holds, read_text
from vspace.grading.verdict import Asked, Grade, Grader
from vspace.traces.reading.reader import MAX_LINE
from vspace.traces.runs import Learner, Scope

_KEY = Kind("a key that vspace wrote", r"(Class: .*\s+)?Initializing VersionSpace")


@click.command("check", cls=options.Command)
@click.argument("paths", metavar="ANSWER|DIR...", nargs=-1, required=True, type=options.FILE)
@options.asked_options
@options.file_option(
    "--assignment", help="A folder from generate --roster: grade each student against their sheet."
)
@options.file_option(
    "--feedback", help="With --assignment: write ID.txt for each student in this folder."
)
@options.flag("--show", help="Print what was read, and from which lines.")
@options.flag("--update", help="Write each data file's key, NAME.trace, anew.")
@options.force_option
@options.flag("--strict", help="Accept only the exact text that train -v prints.")
@click.option("--trace-encoding", metavar="NAME", help="The answers' encoding.  [default: utf-8]")
@options.format_option("text", "json", "csv", "junit", "gradescope")
@options.positives_first
@options.data_options
def command(
    paths: tuple[str, ...],
    require: Scope | None,
    algorithm: Learner | None,
    marks: float | None,
    assignment: str | None,
    feedback: str | None,
    show: bool,
    update: bool,
    force: bool,
    strict: bool,
    trace_encoding: str | None,
    form: str,
    positives_first: bool,
    **given: Any,
) -> Exit:
    """Example: vspace check -t figure.arff homework.txt

    Grade answers, however they are written. It says why the first wrong step is wrong. Without
    -t, NAME.trace is the key of the NAME.arff or NAME.csv beside it.
    """
    inputs = Inputs(**given)
    asked = Asked(require, algorithm, marks, strict, is_key=not inputs.data)
    if assignment:
        if update or positives_first or inputs.data:
            raise click.UsageError("--assignment has its own data. Leave out -t, -R and --update.")
        return check_class(
            assignment, paths, asked, trace_encoding, inputs, form, feedback, show, force
        )
    if feedback:
        raise click.UsageError("--feedback needs --assignment.")
    if update and inputs.data:
        raise click.UsageError("--update rewrites the keys beside data files, never an answer.")
    shared = _grader(inputs, positives_first, inputs.data) if inputs.data else None
    work: dict[str, list[str]]
    if inputs.data:
        work = {path: [] for path in folders.answers_in(paths, inputs.data, output.note)}
    else:
        work = folders.keys_in(paths)
    grades, limited = list[Grade](), False
    for trace, data in work.items():
        output.progress(f"Checked {len(grades)} traces")
        try:
            grader = shared or _grader(inputs, positives_first, folders.only_data(trace, data))
            if update:
                _update(trace, grader.right_text(), force)
            elif data and not os.path.exists(trace):
                raise InputError(
                    f"{data[0]} has no key. Write one with vspace train -v -t {data[0]} > {trace}"
                )
            grade = grader.grade(trace, _answer(trace, trace_encoding), asked)
        except VspaceError as error:
            grade, limited = (
                Grade(trace, error=str(error)),
                limited or isinstance(error, LimitError),
            )
        grades.append(with_flags(grade))
    report(grades, form, marks, show)
    return Exit.DONE if form == "gradescope" else _exit(grades, limited)


def _grader(inputs: Inputs, positives_first: bool, data: str) -> Grader:
    inputs, positives_first = with_own_options(inputs, positives_first, data)
    return Grader.of(*inputs.concept(), positives_first)


def _update(trace: str, text: str, force: bool) -> None:
    if not trace.endswith(".trace"):
        raise InputError(f"--update writes only NAME.trace files, so {trace} stays as it is.")
    if not holds(trace, text):
        Target(trace, _KEY, force).write(text)
        output.note(f"wrote {trace}.")


def _answer(path: str, encoding: str | None) -> str:
    if os.path.isdir(path):
        folders.only_data(path, ())
    try:
        return read_text(path, encoding, MAX_LINE)
    except InputError as error:  # Here --encoding is the data's.
        raise InputError(str(error).replace("`encoding", "`trace_encoding")) from None


def _exit(grades: Sequence[Grade], limited: bool) -> Exit:
    if any(grade.wrong for grade in grades):
        return Exit.DIFFERENT
    if errors := [grade.error for grade in grades if grade.error]:
        output.note(
            errors[0] if len(errors) == 1 else f"{len(errors)} traces were not graded.", "error"
        )
        return Exit.LIMIT if limited else Exit.BAD_INPUT
    return Exit.DONE
