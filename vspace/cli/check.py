import os
from collections.abc import Sequence
from typing import Any

import click

from vspace._util.errors import InputError, LimitError, VspaceError
from vspace._util.files import read_text
from vspace._util.targets import Kind, Target
from vspace.cli import options, output
from vspace.cli.inputs import Inputs
from vspace.cli.option_files import with_own_options
from vspace.cli.options import Exit
from vspace.teaching import folders, reports
from vspace.teaching.grading import Asked, Grade, Grader
from vspace.traces.reading import MAX_LINE
from vspace.traces.runs import Learner, Scope

_KEY = Kind("a key that vspace wrote", r"(Class: .*\s+)?Initializing VersionSpace")


@click.command("check", cls=options.Command)
@click.argument("paths", metavar="ANSWER|DIR...", nargs=-1, required=True, type=options.FILE)
@options.asked_options
@click.option(
    "--marks",
    type=options.Number(0, 1e6, min_open=True),
    metavar="N",
    help="Mark out of N, with follow-through.",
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
    if update and inputs.data:
        raise click.UsageError("--update rewrites the keys beside data files, never an answer.")
    shared = _grader(inputs, positives_first, inputs.data) if inputs.data else None
    work = (
        dict.fromkeys(folders.answers_in(paths, inputs.data, output.note), list[str]())
        if inputs.data
        else folders.keys_in(paths)
    )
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
        grades.append(grade._replace(error=grade.error and output.with_flags(grade.error)))
    _report(grades, form, marks, show)
    return Exit.DONE if form == "gradescope" else _exit(grades, limited)


def _grader(inputs: Inputs, positives_first: bool, data: str) -> Grader:
    inputs, positives_first = with_own_options(inputs, positives_first, data)
    return Grader.of(*inputs.concept(), positives_first)


def _update(trace: str, text: str, force: bool) -> None:
    if not trace.endswith(".trace"):
        raise InputError(f"--update writes only NAME.trace files, so {trace} stays as it is.")
    target = Target(trace, _KEY, force)
    if not target.holds(text):
        target.write(text)
        output.note(f"wrote {trace}.")


def _answer(path: str, encoding: str | None) -> str:
    if os.path.isdir(path):
        folders.only_data(path, ())
    try:
        return read_text(path, encoding, MAX_LINE)
    except InputError as error:  # Here --encoding is the data's.
        raise InputError(str(error).replace("`encoding", "`trace_encoding")) from None


def _report(grades: Sequence[Grade], form: str, marks: float | None, show: bool) -> None:
    records = (reports.as_json(grade, marks, show) for grade in grades)
    if form == "json":
        output.emit_json(records)
    elif form == "gradescope":
        output.emit_json(reports.gradescope(grades, marks, show))
    elif form == "csv":
        columns = [
            "trace",
            "ok",
            "first_wrong_step",
            "reasons",
            *(["mark", "mistake"] if marks else []),
        ]
        output.emit(reports.csv_lines(list(records), columns))
    elif form == "junit":
        output.emit(reports.junit_lines(grades))
    elif len(grades) > 1 or not grades[0].error or (show and grades[0].read):
        output.emit(reports.text_lines(grades, marks, show))


def _exit(grades: Sequence[Grade], limited: bool) -> Exit:
    if any(grade.wrong for grade in grades):
        return Exit.DIFFERENT
    if errors := [grade.error for grade in grades if grade.error]:
        output.note(
            errors[0] if len(errors) == 1 else f"{len(errors)} traces were not graded.", "error"
        )
        return Exit.LIMIT if limited else Exit.BAD_INPUT
    return Exit.DONE
