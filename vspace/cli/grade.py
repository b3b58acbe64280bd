from collections.abc import Sequence
from itertools import chain

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs
from vspace.cli.options import Exit
from vspace.files import write_files
from vspace.grading import reports
from vspace.grading.verdict import Asked, Grade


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
    from vspace.course import gradebook
    from vspace.course.marking import check_assignment

    marks = asked.marks or 100
    book = check_assignment(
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
    book.rows[:] = [row._replace(grade=with_flags(row.grade)) for row in book.rows]
    if feedback:
        write_files(gradebook.feedback_files(book, feedback, marks), gradebook.FEEDBACK, force)
    grades = [row.grade._replace(trace=str(row.student)) for row in book.rows]
    if form == "json":
        output.emit_json(gradebook.records(book, marks, show))
    elif form == "csv":
        output.emit(reports.csv_lines(gradebook.records(book, marks), gradebook.COLUMNS))
    elif form == "text":
        output.emit(
            chain(reports.verdict_lines(grades, marks, show), ["", *gradebook.summary(book)])
        )
    else:
        report(grades, form, marks, show)
    for line in gradebook.summary(book) if form != "text" else ():
        output.note(line)
    if form == "gradescope" or (all(grade.ok for grade in grades) and not book.unmatched):
        return Exit.DONE
    return Exit.DIFFERENT if any(grade.wrong for grade in grades) else Exit.BAD_INPUT


def with_flags(grade: Grade) -> Grade:
    return grade._replace(error=grade.error and output.with_flags(grade.error))


def report(grades: Sequence[Grade], form: str, marks: float | None, show: bool) -> None:
    records = (reports.as_json(grade, marks, show) for grade in grades)
    cases = (reports.case(grade, marks, show) for grade in grades)
    if form == "json":
        output.emit_json(records)
    elif form == "gradescope":
        output.emit_json(reports.gradescope(cases, marks))
    elif form == "csv":
        columns = [
            "trace",
            "ok",
            "first_wrong_step",
            "reasons",
            *(["mark", "mistake"] if marks else []),
        ]
        output.emit(reports.csv_lines(records, columns))
    elif form == "junit":
        output.emit(reports.junit_lines("vspace check", cases))
    elif len(grades) > 1 or not grades[0].error or (show and grades[0].read):
        output.emit(reports.text_lines(grades, marks, show))


@click.command("grade", cls=options.Command)
def command() -> None:
    """Example: vspace grade hw download.zip"""
    raise click.UsageError("this command is not built yet.")
