import math
import os
from collections.abc import Iterable, Iterator
from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs
from vspace.core.examples import Instance, instance_text
from vspace.counts import json_counts
from vspace.dataset.table import Table
from vspace.model import Model
from vspace.model.rule_model import RuleModel
from vspace.questions.classification import VotingRule, classify
from vspace.text import printable


@click.command("classify", cls=options.Command)
@click.argument("typed", metavar="[INSTANCE]...", nargs=-1)
@options.file_option("-T", "test", help="A file of instances, with or without their class.")
@options.flag("--no-vote", help="Give verdicts and reasons, and count nothing.")
@options.rule_option
@options.format_option("text", "json", "csv")
@options.model_options
def command(
    typed: tuple[str, ...],
    test: str | None,
    no_vote: bool,
    rule: VotingRule,
    form: str,
    **given: Any,
) -> None:
    """Example: vspace classify -t figure2.arff big,red,square

    Give the verdict, the exact vote and the reason for instances.
    """
    if bool(typed) == bool(test):
        raise click.UsageError("give either instances, such as big,red,circle, or -T FILE.")
    if typed and "." in typed[0] and "," not in typed[0] and os.path.isfile(typed[0]):
        flag = "-T" if given["data"] or given["saved"] else "-t"
        raise click.UsageError(f"{printable(typed[0])} is a file, so put {flag} before it.")
    inputs = Inputs(**given)
    model = inputs.classifier()
    instances: Iterable[Instance]
    if test:
        data = inputs.matching(test, model, needs_class=False)
        table, instances = data.table, data.instances()
    else:
        instances = [model.schema.instance(text) for text in typed]
        table = Table.of("instances", model.schema.attributes, instances)
        table.as_written = table.columns
    if isinstance(model, Model):
        _tell_of_spaces(model, vote=not no_vote and form != "csv")
    if form == "csv":
        from vspace.dataset.formats.csv import lines_given_back

        verdicts = ([_in_a_word(model, x, rule)] for x in instances)
        output.emit(lines_given_back(table, ["verdict"], verdicts))
        return
    if isinstance(model, RuleModel):
        answers = (_ruling(model, x) for x in instances)
        lines = (
            f"{instance_text(a['instance'])}: {printable(a['class'])}: {a['reason']}"
            for a in answers
        )
    else:
        answers = (_answer(model, x, rule, not no_vote) for x in instances)
        lines = (line for answer in answers for line in _lines(answer, rule))
    if form == "json":
        output.emit_json(answers)
    else:
        output.emit(lines)


def _in_a_word(model: Model | RuleModel, x: Instance, rule: VotingRule) -> str:
    """The verdict for one concept, and the class for rules or for several concepts."""
    if isinstance(model, RuleModel):
        return model.rules[model.deciding(x)].label
    chosen = model.claimant(x, rule)
    if model.positive is None:
        return "unclassified" if chosen is None else chosen
    if chosen is None:
        return model.space.state.verdict(x)
    return "positive" if chosen == model.positive else "negative"


def _ruling(model: RuleModel, x: Instance) -> dict[str, Any]:
    index = model.deciding(x)
    rule = model.rules[index]
    reason = f"rule {index + 1}, {model.language.describe(rule.hypothesis)}"
    if index + 1 == len(model.rules):
        reason = "the default, as no rule covers it"
    return {
        "instance": x,
        "class": rule.label,
        "rule": index + 1,
        "covers": rule.covers,
        "errors": rule.errors,
        "reason": f"{reason} ({rule.record})",
    }


def _tell_of_spaces(model: Model, vote: bool) -> None:
    output.progress("Counting votes")
    if vote and any(space.count() == math.inf for space in model.spaces.values()):
        output.note("a version space is infinite, so it gives verdicts but no votes.")
    if not any(space.S for space in model.spaces.values()):
        output.note("nothing fits the data. See vspace why; train --tolerate K -d saves a model.")


def _answer(model: Model, x: Instance, rule: VotingRule, vote: bool) -> dict[str, Any]:
    found = {
        value: json_counts(classify(space.state, x, vote)._asdict())
        for value, space in model.spaces.items()
    }
    chosen = model.claimant(x, rule)
    if model.positive is not None:
        return {"instance": x, **found[model.positive], "class": chosen}
    return {"instance": x, "class": chosen, "classes": found}


def _lines(answer: dict[str, Any], rule: VotingRule) -> Iterator[str]:
    instance = instance_text(answer["instance"])
    chosen = "unclassified" if answer["class"] is None else printable(answer["class"])
    if "classes" not in answer:
        decided = answer["verdict"] == "undecided" and rule != "unanimous"
        yield f"{instance}: {_verdict(answer)}" + (f"; -C {rule} says {chosen}" if decided else "")
        return
    yield f"{instance}: {chosen}"
    for value, found in answer["classes"].items():
        yield f"  {printable(value)}: {_verdict(found)}"


def _verdict(found: dict[str, Any]) -> str:
    counted = found["votes_positive"] is not None and found["votes_total"]
    votes = f" ({found['votes_positive']} of {found['votes_total']} votes)" if counted else ""
    return f"{found['verdict']}{votes}: {found['reason']}"
