"""`grade`, and the reports that `check` shares with it."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs
from vspace.cli.options import Exit
from vspace.grading import reports
from vspace.grading.verdict import Asked, Grade


@click.command("grade", cls=options.Command)
@click.argument("assignment", type=options.FOLDER)
@click.argument("downloads", metavar="[DOWNLOAD]...", nargs=-1, type=options.FILE)
@options.file_option(
    "--worksheet", help="Moodle's grading worksheet, or Canvas's gradebook export."
)
@click.option(
    "--column", metavar="NAME", help="Canvas's column for the marks.  [default: the sheet's title]"
)
@click.option(
    "--marks",
    type=options.Number(0, 1e6, min_open=True),
    metavar="N",
    help="Mark out of N.  [default: the worksheet's maximum, or 100]",
)
@options.flag("--run", help="Run the students' programs, in a sandbox.")
@options.flag("--no-sandbox", help="With --run: run them without a sandbox.")
@click.option("--trace-encoding", metavar="NAME", help="The answers' encoding.  [default: utf-8]")
def command(assignment: str, downloads: tuple[str, ...], no_sandbox: bool, **given: Any) -> None:
    """Example: vspace grade hw download.zip --worksheet worksheet.csv

    Mark a class, and write the files for the course site. ASSIGNMENT is the folder that generate
    wrote, and a DOWNLOAD is a zip file or a folder. Only the students with work in a DOWNLOAD
    change, and the marks in ASSIGNMENT/by-hand.csv always win.
    """
    from vspace.course.grade import grade_assignment

    if no_sandbox and not given["run"]:
        raise click.UsageError("--no-sandbox needs --run.")
    book = grade_assignment(
        assignment, *downloads, sandbox=not no_sandbox, progress=output.progress, **given
    )
    output.stop_progress()
    output.emit(book.summary)


def check_class(
    folder: str,
    paths: Sequence[str],
    asked: Asked,
    encoding: str | None,
    inputs: Inputs,
    form: str,
    feedback: str | None,
    show: bool,
    force: bool,
) -> Exit:
    from vspace.course.grade import check

    marks = asked.marks or 100
    book = check.check_assignment(
        folder,
        *paths,
        marks=marks,
        require=asked.require,
        algorithm=asked.algorithm,
        strict=asked.strict,
        encoding=encoding,
        limits=inputs.limits,
        progress=output.progress,
    )
    if feedback:
        check.write_feedback(book, feedback, marks, force)
    grades = [row.grade._replace(trace=str(row.student)) for row in book.rows]
    if form == "json":
        output.emit_json(check.records(book, marks, show))
    elif form == "csv":
        output.emit(reports.csv_lines(check.records(book, marks), check.COLUMNS))
    elif form == "text":
        output.emit(chain(reports.verdict_lines(grades, marks, show), ["", *check.summary(book)]))
    elif form == "gradescope":
        output.emit_json(check.gradescope(book, marks, show))
    else:
        report(grades, form, marks, show)
    for line in check.summary(book) if form != "text" else ():
        output.note(line)
    if form == "gradescope" or (all(grade.ok for grade in grades) and not book.unmatched):
        return Exit.DONE
    return Exit.DIFFERENT if any(grade.wrong for grade in grades) else Exit.BAD_INPUT


def report(grades: Sequence[Grade], form: str, marks: float | None, show: bool) -> None:
    records = (reports.as_json(grade, marks, show) for grade in grades)
    if form == "json":
        output.emit_json(records)
    elif form == "gradescope":
        cases = (reports.case(grade, reports.feedback(grade, marks, show)) for grade in grades)
        output.emit_json(reports.gradescope(cases, marks))
    elif form == "csv":
        columns = ["trace", "ok", "first_wrong_step", "reasons"]
        output.emit(reports.csv_lines(records, columns + (["mark", "mistake"] if marks else [])))
    elif form == "junit":
        cases = (reports.case(grade, grade.reasons) for grade in grades)
        output.emit(reports.junit_lines("vspace check", cases))
    elif len(grades) > 1 or not _is_only_an_error(grades[0], marks, show):
        output.emit(reports.text_lines(grades, marks, show))


def _is_only_an_error(grade: Grade, marks: float | None, show: bool) -> bool:
    """Whether the message on standard error says all that a report would."""
    has_marks_by_reading = marks and grade.doubt and grade.doubt.options
    return bool(grade.error) and not (grade.wrong or has_marks_by_reading or (show and grade.read))
