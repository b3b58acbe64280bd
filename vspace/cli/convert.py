from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, tell
from vspace.dataset import read_table
from vspace.dataset.formats.arff import arff_lines
from vspace.dataset.formats.csv import csv_lines, losses


@click.command("convert", cls=options.Command)
@options.format_option("arff", "csv", "json")
@options.reading_options
def command(form: str, **given: Any) -> None:
    """Example: vspace convert -t survey.csv > survey.arff

    Print a file as it was read, as clean ARFF or CSV.
    """
    inputs = Inputs(**given)
    output.progress("Reading")
    table, _ = read_table(inputs.path, inputs.reading)
    tell(table.notes)
    attributes = [column.attribute for column in table.columns]
    if form == "json":
        declared = [[a.name, "numeric" if a.is_numeric else a.values] for a in attributes]
        output.emit_json({"attributes": declared, "rows": iter(table)})
    elif form == "csv":
        tell(losses(table))
        output.emit(csv_lines(table))
    else:
        output.emit(arff_lines(table))
