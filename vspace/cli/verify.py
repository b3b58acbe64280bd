"""vspace verify: test a student's program."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, tell
from vspace.cli.options import Exit
from vspace.dataset import read_dataset
from vspace.errors import InputError
from vspace.grading.reports import Case, gradescope, junit_lines
from vspace.verification.programs import is_program
from vspace.verification.verify import SEED, TIMEOUT, TRIALS, Verification, verify

_NAME = "vspace verify"


class _Command(options.Command):
    """Options may follow a path. What follows a command's first word is that command's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.allow_interspersed_args = False
        words = self.make_parser(ctx).parse_args(list(args))[0].get("words")
        if isinstance(words, tuple) and words and "--" not in args:
            ctx.allow_interspersed_args = _is_path(words[0]) and "{}" not in "".join(words)
        return super().parse_args(ctx, args)


def _is_path(word: str) -> bool:
    return is_program(word) or os.path.isdir(word)


@click.command("verify", cls=_Command)
@click.argument("words", metavar="PATH | -- COMMAND...", nargs=-1, required=True, type=click.Path())
@options.flag("--sandbox", help="Run it under bubblewrap, away from your files and the network.")
@click.option("--python", metavar="FILE", help="The Python that runs PATH.  [default: vspace's]")
@click.option("--file", metavar="NAME", help="The name of the data file that the program opens.")
@options.file_option("-t", "like", help="Use this file's attributes.")
@click.option("--as", "form", type=click.Choice(["csv", "arff"]), help="How the data is written.")
@click.option("--header/--no-header", default=None, help="Whether the CSV file starts with names.")
@click.option("--labels", metavar="YES,NO", help="The class values.")
@options.flag("--positive-first", help="Always start with a positive.")
@options.asked_options
@options.count_option("--trials", default=TRIALS, help="How many files to try.")
@options.count_option("--seed", default=SEED, least=0, help="Each seed gives its own files.")
@click.option(
    "--timeout",
    type=options.Number(0, min_open=True),
    default=TIMEOUT,
    metavar="SECONDS",
    help=f"The time for one run.  [default: {TIMEOUT}]",
)
@options.choice(
    "--format", "shown", of=("text", "json", "junit", "gradescope"), help="The output format."
)
def command(
    words: tuple[str, ...],
    like: str | None,
    labels: str | None,
    marks: float | None,
    shown: str,
    **given: Any,
) -> Exit:
    """Example: vspace verify lab.py

    Test a student's program on data chosen to expose mistakes. PATH is a .py file, a notebook or
    a folder. In any other COMMAND, {} stands for the data file. verify finds out what data the
    program expects. Without --sandbox, the program runs with all your rights.
    """
    data = read_dataset(like, Inputs().reading, False) if like else None
    tell(data.notes if data else ())
    if labels is not None:
        given["labels"] = tuple(part.strip() for part in labels.split(",", 1))
    is_path = len(words) == 1 and _is_path(words[0])
    try:
        with _tidy_on_signals():
            found = verify(
                words[0] if is_path else words, like=data, progress=output.progress, **given
            )
    except InputError as error:
        if shown != "gradescope":
            raise
        output.emit_json(gradescope([Case(_NAME, "failure", str(error), ())], marks))
        return Exit.DONE
    if shown == "gradescope":
        output.emit_json(gradescope([_case(_NAME, found)], marks))
        return Exit.DONE
    if shown == "json":
        output.emit_json(found.as_json())
    elif shown == "junit":
        output.emit(junit_lines(_NAME, [_case(" ".join(words), found)]))
    else:
        output.emit(found.lines())
    if found.ok or found.counterexample:
        return Exit.DONE if found.ok else Exit.DIFFERENT
    output.note("the program could not be judged, so there is no verdict.", "error")
    return Exit.BAD_INPUT


def _case(name: str, found: Verification) -> Case:
    headline, *rest = found.lines()
    if found.ok:
        return Case(name, None, headline, rest)
    return Case(name, "failure" if found.counterexample else "error", headline, rest)


@contextmanager
def _tidy_on_signals() -> Iterator[None]:
    """End only once the program has been stopped, and its scratch folder has been removed."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    usual = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in usual:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in usual:
            signal.signal(number, signal.SIG_DFL)
