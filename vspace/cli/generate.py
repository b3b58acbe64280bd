import os
import shlex
from typing import Any

import click

from vspace._util.bundled import example_files, example_path
from vspace._util.errors import InputError
from vspace._util.notation import printable
from vspace._util.targets import Target
from vspace.cli import options, output
from vspace.cli.inputs import Inputs, tell
from vspace.core.attributes import Value
from vspace.core.candidate_elimination import candidate_elimination
from vspace.core.step import Status
from vspace.dataset.dataset import Dataset
from vspace.dataset.loading import read_dataset
from vspace.teaching.exercises import Request, exercise
from vspace.traces.writing import trace_lines

_NUMBERS = 9
"""How many different numbers an exercise uses in one attribute."""


@click.command("generate", cls=options.Command)
@click.option(
    "-o",
    "name",
    required=True,
    type=options.TARGET,
    metavar="NAME",
    help="Write NAME.arff and its key, NAME.trace.",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    default=1,
    metavar="N",
    help="Each seed gives its own exercise.  [default: 1]",
)
@click.option(
    "--examples",
    type=click.IntRange(1, 100),
    default=5,
    metavar="N",
    help="How many examples.  [default: 5]",
)
@options.choice(
    "--outcome", of=("converged", "open", "collapsed"), help="How the version space ends."
)
@options.flag("--negative-first", help="Start with a negative example.")
@click.option(
    "--max-g",
    type=click.IntRange(1, 10_000),
    default=8,
    metavar="N",
    help="The largest G that a student must write.  [default: 8]",
)
@options.flag("--force", help="Overwrite files that are there.")
@options.data_options
def command(
    name: str,
    seed: int,
    examples: int,
    outcome: str,
    negative_first: bool,
    max_g: int,
    force: bool,
    **given: Any,
) -> None:
    """Example: vspace generate --seed 7 -o quiz --examples 5 --outcome converged

    Make a new exercise and its key. It takes the attributes of -t FILE, or else size, color and
    shape. Every example changes S or G.
    """
    inputs, stem = Inputs(**given), name.removesuffix(".arff")
    source = read_dataset(inputs.data or example_files()["figure.arff"], inputs.reading, False)
    language = inputs.untrained(source).language
    tell(source.notes)
    output.progress("Searching")
    request = Request(examples, Status(outcome), negative_first, max_g)
    rows = exercise(language, _values(source), request, seed, inputs.limits)
    files = {
        ".arff": iter(
            Dataset.from_examples(language.attributes, rows, f"exercise-{seed}")
            .to_arff()
            .splitlines()
        ),
        ".trace": trace_lines(language, candidate_elimination(language, rows, inputs.limits)),
    }
    if own := _own_options(inputs, stem):
        files[".options"] = iter([shlex.join(own)])
    elif os.path.exists(stem + ".options"):  # An earlier exercise's would mislead check.
        files[".options"] = iter([])
    for ending in files:
        inputs.protect(stem + ending)
        if os.path.lexists(stem + ending) and not force:
            raise InputError(
                f"{stem + ending} is already there. Choose another -o, or add --force."
            )
    for ending, lines in files.items():
        Target(stem + ending, force=True).write_lines(lines)
    output.emit(printable(stem + ending) for ending in files)


def _values(source: Dataset) -> list[list[Value]]:
    """Each attribute's values. Integers are consecutive, so that S and G can meet."""
    values: list[list[Value]] = []
    for i, attribute in enumerate(source.attributes):
        column = (x[i] for x in source.instances()) if attribute.is_numeric else ()
        seen = sorted({round(v, 6) for v in column if isinstance(v, int | float)})
        if attribute.kind == "real" and len(seen) > 2:
            values.append(list(seen[:: 1 + len(seen) // _NUMBERS]))
        else:
            start = int(min(seen, default=1))
            values.append(list(attribute.values or range(start, start + _NUMBERS)))
    return values


def _own_options(inputs: Inputs, stem: str) -> list[str]:
    own = ["--language", "pairs"] if inputs.language == "pairs" else []
    if inputs.taxonomy:
        path = example_path(inputs.taxonomy) or inputs.taxonomy
        own += ["--taxonomy", os.path.relpath(path, os.path.dirname(stem) or ".")]
    return own
