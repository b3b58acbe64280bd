import os
import sys
from itertools import islice
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, examples_of
from vspace.errors import InputError
from vspace.files import source_name, write_file
from vspace.model import only_space
from vspace.training import in_order
from vspace.version_space import state_of
from vspace.views.diagram import diagram
from vspace.views.lattice import dot_lines, lattice_svg
from vspace.views.page import page
from vspace.views.plot import is_plane, plot_svg


@click.command("draw", cls=options.Command)
@click.option(
    "-o",
    "target",
    required=True,
    type=options.TARGET,
    metavar="FILE",
    help="What to write: .svg, .dot or .html.",
)
@click.option(
    "--step", type=click.IntRange(0), metavar="N", help="Show the moment after N examples."
)
@options.positives_first
@options.model_options
def command(target: str, step: int | None, positives_first: bool, **given: Any) -> None:
    """Example: vspace draw -t lattice.arff -o lattice.svg

    Draw the lattice, or make a page that steps through the run.
    """
    kind, inputs = os.path.splitext(target)[1].lower(), Inputs(**given)
    if kind not in (".svg", ".dot", ".html"):
        raise click.UsageError("-o takes a name that ends in .svg, .dot or .html.")
    inputs.protect(target, inputs.saved)
    model, data = inputs.start()
    start = state_of(only_space(model))
    examples = in_order(examples_of(data, model.positive), positives_first)
    seen = examples
    if step is not None:
        seen = list(islice(examples, min(step, sys.maxsize)))
        if len(seen) < step:
            raise InputError(f"there is no step {step}. The steps run from 0 to {len(seen)}.")
    output.progress("Drawing")
    if kind == ".html":
        title = os.path.basename(source_name(inputs.data or str(inputs.saved)))
        write_file(target, [page(title, start, examples, step or 0)])
        return
    space = start.after(seen)
    if kind == ".svg" and is_plane(space):
        write_file(target, [plot_svg(space, list(seen)), "\n"])
        return
    drawn = diagram(space)
    lines = dot_lines(drawn) if kind == ".dot" else [lattice_svg(drawn)]
    write_file(target, (line + "\n" for line in lines))
    output.note(f"{target}: {drawn.caption}")
