from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs
from vspace.languages import richer_languages
from vspace.questions.conflicts import why
from vspace.views.diagnosis import diagnosis_lines, remedy_lines


@click.command("why", cls=options.Command)
@options.format_option()
@options.data_options
def command(form: str, **given: Any) -> None:
    """Example: vspace why -t disjunction.arff

    Name the rows that collapse the space, and the fewest to drop.
    """
    inputs = Inputs(**given)
    model, data = inputs.concept()
    found = why(model.language, data.examples(), inputs.limits, output.progress)
    if not found.optimal:
        output.note("the search stopped early, so fewer rows may do. See --max-seconds.")
    richer = (
        richer_languages(model.language, data.examples(), inputs.limits) if found.conflict else {}
    )
    if form == "text":
        output.emit(
            [*diagnosis_lines(model.language, found), *remedy_lines(found, richer, len(data))]
        )
        return
    output.emit_json(
        {
            "conflict": [example.row for example in found.conflict],
            "drop": [example.row for example in found.drop],
            "optimal": found.optimal,
            "collapsed_at": found.conflict[-1].row if found.conflict else None,
            "S": list(map(model.language.to_json, found.remaining)),
            "richer": {name: bool(space.S) for name, space in richer.items()},
        }
    )
