import sys
from itertools import islice
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs


@click.command("list", cls=options.Command)
@click.option(
    "--boundary",
    type=click.Choice(["S", "G"], case_sensitive=False),
    metavar="S|G",
    help="List only this boundary.",
)
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Stop after N hypotheses.")
@options.format_option()
@options.model_options
def command(boundary: str | None, limit: int | None, form: str, **given: Any) -> None:
    """Example: vspace list -t enjoysport.arff

    Stream the version space or a boundary, one hypothesis a line.
    """
    space = Inputs(**given).learned().space
    output.progress("Listing")
    members = space.S if boundary == "S" else space.iter_G() if boundary else space.members()
    if not space.S:
        output.note("the version space is empty. vspace why names the rows in conflict.")
    members = islice(members, limit and min(limit, sys.maxsize))
    if form == "json":
        output.emit_json(map(space.language.to_json, members))
    else:
        output.emit(map(space.language.notated, members))
