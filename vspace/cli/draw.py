import os
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, examples_of, with_own_options
from vspace.core.examples import in_order
from vspace.files import Target, source_name
from vspace.rendering import DRAWINGS, drawing
from vspace.text import series

_FORMATS = {".svg": "svg", ".dot": "dot", ".html": "html", ".tex": "tikz", ".tikz": "tikz"}


@click.command("draw", cls=options.Command)
@click.option(
    "-o",
    "name",
    required=True,
    type=options.TARGET,
    metavar="FILE",
    help="What to write: .html, .svg, .dot, or TikZ as .tex or .tikz.",
)
@click.option(
    "--step", type=click.IntRange(0), metavar="N", help="Show the moment after N examples."
)
@options.flag("--practice", help="Make a page that asks for S and G before it shows them.")
@options.flag("--version-space-only", help="Leave out the hypotheses that are eliminated.")
@options.flag("--fragment", help="Write TikZ with no document around it, as .tikz does.")
@options.force_option
@options.positives_first
@options.model_options
def command(
    name: str,
    step: int | None,
    practice: bool,
    version_space_only: bool,
    fragment: bool,
    force: bool,
    positives_first: bool,
    **given: Any,
) -> None:
    """Example: vspace draw -t lattice.arff -o lattice.svg

    Draw the lattice, or make a page that steps through the run.
    """
    ending, inputs = os.path.splitext(name)[1].lower(), Inputs(**given)
    if ending not in _FORMATS:
        raise click.UsageError(f"-o takes a name that ends in {series(_FORMATS, 'or')}.")
    form, fragment = _FORMATS[ending], fragment or ending == ".tikz"
    if inputs.data not in (None, "-") and inputs.saved is None:
        typed = inputs, positives_first
        inputs, positives_first = with_own_options(*typed, inputs.path)
        if (inputs, positives_first) != typed:
            output.note(f"{inputs.data}: using the .options file beside it, as check does.")
    inputs.protect(name, inputs.saved)
    target = Target(name, DRAWINGS[form], force)
    model, data = inputs.start()
    start = model.space.state
    examples = in_order(examples_of(data, model.positive), positives_first)
    output.progress("Drawing")
    title = os.path.basename(source_name(inputs.data or str(inputs.saved)))
    concept = f"{model.schema.class_attribute.name} = {model.positive}"
    settings = step, title, concept, practice, fragment, version_space_only
    text, note = drawing(start, examples, form, *settings)
    target.write(text)
    if note:
        output.note(f"{name}: {note}")
