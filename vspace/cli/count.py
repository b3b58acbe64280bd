from collections.abc import Iterable, Iterator
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, examples_of, heading
from vspace.cli.output import json_size
from vspace.dataset.attributes import Example
from vspace.limits import Deadline
from vspace.traces.writing import class_heading
from vspace.training import in_order
from vspace.version_space import VersionSpace, state_of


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
    deadline = inputs.limits.deadline("The table of steps", "-R takes the positives first")
    output.progress("Counting")
    result: dict[str, Any] = {k: json_size(n) for k, n in model.language.sizes()._asdict().items()}
    instances = result["instances"]
    result["concepts"] = instances if instances == "infinite" else f"2^{instances}"
    spaces: dict[str | None, dict[str, Any]] = {}
    for value, space in model.spaces.items():
        examples, table = examples_of(data, value), {}
        if steps:
            table["steps"] = list(_steps(space, in_order(examples, positives_first), deadline))
        else:
            space.learn_many(examples)
        spaces[heading(model, value)] = {"version_space": json_size(space.count()), **table}
    if form == "json":
        output.emit_json(result | (spaces.get(None) or {"classes": spaces}))
    else:
        output.emit(_lines(result, spaces))


def _steps(
    space: VersionSpace[Any], examples: Iterable[Example], deadline: Deadline
) -> Iterator[dict[str, Any]]:
    def sizes() -> dict[str, Any]:
        return {"S": len(space.S), "G": space.count_G(), "version_space": json_size(space.count())}

    now = sizes()
    yield {"row": None, "positive": None, **now}
    for example in examples:
        if not space.S:
            return
        if state_of(space).verdict(example.instance) != example.sign:
            deadline.check()
            output.progress(f"Counting at row {example.row}")
            space.learn_many([example])
            now = sizes()
        yield {"row": example.row, "positive": example.positive, **now}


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
