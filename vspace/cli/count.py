from collections.abc import Iterator
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, examples_of
from vspace.cli.output import json_size
from vspace.core.examples import in_order
from vspace.reasoning.counting import StepSizes
from vspace.traces.writing import class_heading


@click.command("count", cls=options.Command)
@options.flag("--steps", help="Tabulate the sizes of S, G and the space after each example.")
@options.positives_first
@options.format_option()
@options.model_options
def command(steps: bool, positives_first: bool, form: str, **given: Any) -> None:
    """Example: vspace count -t enjoysport.arff

    Count instances, hypotheses and the version space, exactly.
    """
    inputs = Inputs(**given)
    model, data = inputs.start()
    output.progress("Counting")
    result: dict[str, Any] = {k: json_size(n) for k, n in model.language.sizes()._asdict().items()}
    instances = result["instances"]
    result["concepts"] = instances if instances == "infinite" else f"2^{instances}"
    spaces: dict[str | None, dict[str, Any]] = {}
    for value, space in model.spaces.items():
        examples = examples_of(data, value)
        if steps:
            table = list(map(_step, space.count_steps(in_order(examples, positives_first))))
            counts = {"version_space": table[-1]["version_space"], "steps": table}
        else:
            space.learn_many(examples)
            counts = {"version_space": json_size(space.count())}
        spaces[model.heading(value)] = counts
    if form == "json":
        output.emit_json(result | (spaces.get(None) or {"classes": spaces}))
    else:
        output.emit(_lines(result, spaces))


def _step(sizes: StepSizes) -> dict[str, Any]:
    example = sizes.example
    output.progress(f"Counting at row {example.row}" if example else "Counting")
    row = {"row": example and example.row, "positive": example and example.positive}
    return row | {"S": sizes.S, "G": sizes.G, "version_space": json_size(sizes.version_space)}


def _lines(result: dict[str, Any], spaces: dict[str | None, dict[str, Any]]) -> Iterator[str]:
    labels = ("Instances", "Syntactic hypotheses", "Semantic hypotheses", "Possible concepts")
    yield from (f"{label + ':':22}{n}" for label, n in zip(labels, result.values(), strict=True))
    for value, counts in spaces.items():
        if value is not None:
            yield class_heading(value)
        yield f"{'Version space:':22}{counts['version_space']}"
        if "steps" in counts:
            signs = {None: "", True: "positive", False: "negative"}
            rows = [
                (number, s["row"] or "", signs[s["positive"]], s["S"], s["G"], s["version_space"])
                for number, s in enumerate(counts["steps"])
            ]
            yield ""
            yield from output.table_lines(
                [("Step", "Row", "Class", "S", "G", "Version space"), *rows]
            )
