import math
from collections.abc import Iterator
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, examples_of
from vspace.core.examples import in_order
from vspace.counts import json_counts
from vspace.dataset import how_to_add_values
from vspace.questions.sizes import StepSizes, examples_needed
from vspace.traces.writing import class_heading

_LABELS = {
    "instances": "Instances",
    "syntactic_hypotheses": "Syntactic hypotheses",
    "semantic_hypotheses": "Semantic hypotheses",
    "concepts": "Possible concepts",
    "examples_needed": "Examples needed",
}


@click.command("count", cls=options.Command)
@options.flag("--steps", help="Tabulate the sizes of S, G and the space after each example.")
@click.option(
    "--epsilon",
    type=float,
    metavar="E",
    help="Say how many random examples keep a consistent hypothesis's error under E.",
)
@click.option(
    "--delta", type=float, metavar="D", help="With --epsilon, the chance of failure to allow."
)
@options.positives_first
@options.format_option()
@options.model_options
def command(
    steps: bool,
    epsilon: float | None,
    delta: float | None,
    positives_first: bool,
    form: str,
    **given: Any,
) -> None:
    """Example: vspace count -t enjoysport.arff

    Count instances, hypotheses and the version space, exactly.
    """
    if (epsilon is None) != (delta is None):
        raise click.UsageError("give --epsilon and --delta together, such as 0.1 and 0.05.")
    model, data = Inputs(**given).start()
    output.progress("Counting")
    with model.limits.deadline("Counting").imposed():
        sizes = model.language.sizes()
        result: dict[str, Any] = sizes._asdict()
        result["concepts"] = math.inf if sizes.instances == math.inf else f"2^{sizes.instances}"
        if epsilon is not None and delta is not None:
            result["examples_needed"] = examples_needed(model.language, epsilon, delta)
        spaces: dict[str | None, dict[str, Any]] = {}
        for value, space in model.spaces.items():
            examples = examples_of(data, value)
            if steps:
                table = list(map(_step, space.count_steps(in_order(examples, positives_first))))
                counts = {
                    "version_space": table[-1]["version_space"],
                    "steps": list(map(json_counts, table)),
                }
            else:
                space.learn_many(examples)
                counts = {"version_space": space.count()}
            spaces[model.heading(value)] = json_counts(counts)
    if not model.schema.declared and not given["values"] and sizes.instances != math.inf:
        output.note(how_to_add_values())
    if result.get("examples_needed") == math.inf:
        output.note("this bound needs a finite hypothesis space. Make the numbers --nominal.")
    if form == "json":
        output.emit_json(json_counts(result) | (spaces.get(None) or {"classes": spaces}))
    else:
        output.emit(_lines(json_counts(result), spaces))


def _step(sizes: StepSizes) -> dict[str, Any]:
    example = sizes.example
    output.progress(f"Counting at row {example.row}" if example else "Counting")
    row = {"row": example and example.row, "positive": example and example.positive}
    return row | {"S": sizes.S, "G": sizes.G, "version_space": sizes.version_space}


def _lines(result: dict[str, Any], spaces: dict[str | None, dict[str, Any]]) -> Iterator[str]:
    yield from (f"{label + ':':22}{result[key]}" for key, label in _LABELS.items() if key in result)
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
