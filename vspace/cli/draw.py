import os
from typing import Any

import click

from vspace._util.files import source_name
from vspace._util.targets import Target
from vspace.cli import options, output
from vspace.cli.inputs import Inputs, examples_of
from vspace.core.examples import in_order
from vspace.views.render import DRAWINGS, drawing


@click.command("draw", cls=options.Command)
@click.option(
    "-o",
    "name",
    required=True,
    type=options.TARGET,
    metavar="FILE",
    help="What to write: .svg, .dot or .html.",
)
@click.option(
    "--step", type=click.IntRange(0), metavar="N", help="Show the moment after N examples."
)
@options.force_option
@options.positives_first
@options.model_options
def command(name: str, step: int | None, force: bool, positives_first: bool, **given: Any) -> None:
    """Example: vspace draw -t lattice.arff -o lattice.svg

    Draw the lattice, or make a page that steps through the run.
    """
    form, inputs = os.path.splitext(name)[1].lower()[1:], Inputs(**given)
    if form not in DRAWINGS:
        raise click.UsageError("-o takes a name that ends in .svg, .dot or .html.")
    inputs.protect(name, inputs.saved)
    target = Target(name, DRAWINGS[form], force)
    model, data = inputs.start()
    start = model.space.state
    examples = in_order(examples_of(data, model.positive), positives_first)
    output.progress("Drawing")
    title = os.path.basename(source_name(inputs.data or str(inputs.saved)))
    text, caption = drawing(start, examples, form, step, title)
    target.write(text)
    if caption:
        output.note(f"{name}: {caption}")
