import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

import click

from vspace.answers import folders
from vspace.answers.documents import read_answer, text_of
from vspace.answers.submissions import Submission, answers_in
from vspace.cli import options, output
from vspace.cli.grade import check_class, report
from vspace.cli.inputs import Inputs, with_own_options
from vspace.cli.options import Exit
from vspace.errors import InputError, LimitError, VspaceError
from vspace.files import Kind, Target, holds
from vspace.grading.verdict import Asked, Grade, Grader
from vspace.parallel import in_parallel
from vspace.traces.runs import Learner, Scope

T = TypeVar("T")

_BYTES_IN_A_BATCH = 50_000
_KEY = Kind(
    "a key that vspace wrote",
    lambda text: "Initializing VersionSpace" in text and text.startswith(("Init", "Class: ")),
)


@click.command("check", cls=options.Command)
@click.argument("paths", metavar="ANSWER|DIR...", nargs=-1, required=True, type=options.FILE)
@options.asked_options
@options.folder_option(
    "--assignment", help="A folder from generate --roster: grade each student against their sheet."
)
@options.folder_option(
    "--feedback", help="With --assignment: write ID.txt for each student in this folder."
)
@options.flag("--show", help="Print what was read, and from which lines.")
@options.flag("--update", help="Write each data file's key, NAME.trace, anew.")
@options.force_option
@options.flag("--strict", help="Accept only the exact text that train -v prints.")
@click.option(
    "--trace-encoding",
    metavar="NAME",
    help="The encoding of text files.  [default: UTF-8, or as a byte-order mark says]",
)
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

    Grade answers, and say why the first wrong step is wrong. An answer is text, .docx, .odt, .rtf,
    PDF or a notebook, and a zip file counts as a folder. Without -t, NAME.trace is the key of the
    NAME.arff or NAME.csv beside it.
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
    if not inputs.data and _is_data_and_answers(paths):
        raise click.UsageError(f"name the data with -t: vspace check -t {shlex.join(paths)}")
    if inputs.data:
        grader = _grader(inputs, positives_first, inputs.data)

        def grade_answer(path: str, data: bytes | InputError) -> Grade:
            if isinstance(data, InputError):
                raise data
            return grader.grade(path, text_of(path, data, trace_encoding), asked)

        try:
            with answers_in(paths, inputs.data, output.note) as answers:
                batches = in_parallel(
                    lambda batch: [_tried(grade_answer, job) for job in batch], _batches(answers)
                )
                grades, limited = _collected(chain.from_iterable(batches))
        except InputError as error:
            if form != "gradescope":  # Gradescope needs a result even for an empty submission.
                raise
            grades, limited = [Grade(paths[0], error=str(error))], False
    else:

        def grade_key(trace: str, data: list[str]) -> Grade:
            grader = _grader(inputs, positives_first, folders.only_data(trace, data))
            if update:
                _update(trace, grader.right_text(), force)
            elif not os.path.exists(trace):
                raise InputError(
                    f"{data[0]} has no key. Write one with vspace train -v -t {data[0]} > {trace}"
                )
            return grader.grade(trace, read_answer(trace, trace_encoding), asked)

        keys = folders.keys_in(paths)
        grades, limited = _collected(_tried(grade_key, job) for job in keys.items())
    report(grades, form, marks, show)
    return Exit.DONE if form == "gradescope" else _exit(grades, limited)


def _is_data_and_answers(paths: Sequence[str]) -> bool:
    """As in `vspace check data.csv mine.txt`. A folder, or a key beside its data, needs no -t."""
    data, *others = paths
    is_answer = (
        os.path.isfile(path) and not path.lower().endswith((".trace", *folders.DATA_ENDINGS))
        for path in others
    )
    has_key = os.path.exists(folders.stem(data) + ".trace")
    return data.lower().endswith(folders.DATA_ENDINGS) and not has_key and any(is_answer)


def _batches(answers: Iterable[Submission]) -> Iterator[list[tuple[str, bytes | InputError]]]:
    """Workers must not share an open zip file, so they get the bytes, many pages at a time."""
    batch: list[tuple[str, bytes | InputError]] = []
    size = 0
    for answer in answers:
        try:
            batch.append((answer.path, data := answer.data()))
            size += len(data)
        except InputError as error:
            batch.append((answer.path, error))
        if size > _BYTES_IN_A_BATCH:
            yield batch
            batch, size = [], 0
    yield from filter(None, [batch])


def _tried(grade: Callable[[str, T], Grade], job: tuple[str, T]) -> tuple[Grade, bool]:
    """The grade, and whether the job met a limit. One file's error never stops the others."""
    try:
        return grade(*job), False
    except VspaceError as error:
        return Grade(job[0], error=str(error)), isinstance(error, LimitError)


def _collected(outcomes: Iterable[tuple[Grade, bool]]) -> tuple[list[Grade], bool]:
    grades, any_limited = list[Grade](), False
    for grade, limited in outcomes:
        grades.append(grade)
        any_limited |= limited
        output.progress(f"Checked {len(grades)} traces")
    return grades, any_limited


def _grader(inputs: Inputs, positives_first: bool, data: str) -> Grader:
    inputs, positives_first = with_own_options(inputs, positives_first, data)
    return Grader.of(*inputs.concept(), positives_first)


def _update(trace: str, text: str, force: bool) -> None:
    if not trace.endswith(".trace"):
        raise InputError(f"--update writes only NAME.trace files, so {trace} stays as it is.")
    if not holds(trace, text):
        Target(trace, _KEY, force).write(text)
        output.note(f"wrote {trace}.")


def _exit(grades: Sequence[Grade], limited: bool) -> Exit:
    if any(grade.wrong for grade in grades):
        return Exit.DIFFERENT
    if errors := [grade.error for grade in grades if grade.error]:
        output.note(
            errors[0] if len(errors) == 1 else f"{len(errors)} traces were not graded.", "error"
        )
        return Exit.LIMIT if limited else Exit.BAD_INPUT
    return Exit.DONE
