from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs
from vspace.dataset import Dataset
from vspace.evaluation.experiment import Experiment
from vspace.model.file import model_text
from vspace.model.rule_model import RuleModel
from vspace.views.diagnosis import rule_lines

Shown = tuple[list[str], dict[str, Any]]
"""Rules as text, and as JSON."""


@click.command("rules", cls=options.Command)
@options.flag("--prune", help="Learn a few rules that tolerate noise, for every class.")
@options.file_option("-l", "saved", help="Load saved rules, in place of learning them from -t.")
@options.file_option("-T", "test", help="Test data to evaluate the rules on.")
@click.option(
    "-x", "folds", type=click.IntRange(2), metavar="N", help="Cross-validate with N folds."
)
@click.option(
    "-s", "seed", type=int, default=1, metavar="SEED", help="The seed for folds.  [default: 1]"
)
@options.per_class_option
@options.save_option
@options.format_option()
@options.data_options
def command(
    prune: bool,
    test: str | None,
    folds: int | None,
    seed: int,
    per_class: bool,
    save: str | None,
    force: bool,
    form: str,
    **given: Any,
) -> None:
    """Example: vspace rules -t disjunction.arff

    Learn rules: exact ones that cover no negative, or pruned ones that predict.
    """
    inputs = Inputs(predicting=prune, **given)
    if inputs.saved and (inputs.data or folds or save):
        raise click.UsageError(
            "saved rules learn no more, so -l goes with none of -t, -x and -d. "
            "To score the rules on labelled rows, use -T FILE."
        )
    target = inputs.model_target(save, force, test)
    model, data = inputs.start_rules()
    tested = inputs.matching(test, model) if test else None
    experiment = Experiment(data, tested, folds=folds, seed=seed)

    output.progress("Learning")
    if data is None:
        lines, result = _in_order(model)
    else:
        lines, result = _pruned(model, data) if prune else _exact(model, data)
    if not model.complete:
        output.note("the time ran out, so these rules are partial. Raise --max-seconds.")
    if target:
        target.write(model_text(model))

    with_training = prune or not test  # Exact rules have already listed their training errors.
    if form == "text":
        output.emit(lines)
    output.progress("Evaluating")
    if form == "json":
        figures = {"evaluation": experiment.figures(model, with_training)} if test or folds else {}
        output.emit_json(result | {"complete": model.complete} | figures)
    elif test or folds:
        output.emit_parts(experiment.sections(model, with_training, per_class))


def _exact(model: RuleModel, data: Dataset) -> Shown:
    language, found = model.language, model.learn_exact(data, output.progress)
    if found.complete and not found.rules and not found.uncovered:
        output.note("there is no positive example, so there is no rule.")
    return list(rule_lines(language, found)), {
        "rules": [{"hypothesis": language.to_json(h), "covers": n} for h, n in found.rules],
        "uncovered": [example.row for example in found.uncovered],
    }


def _pruned(model: RuleModel, data: Dataset) -> Shown:
    if data.table.weights:
        output.note("rules count each row once. The weights count only in an evaluation.")
    model.learn_pruned(data)
    if model.complete and len(model.rules) == 1 and model.rules[0].errors:
        output.note(
            "the rows are too few or too noisy for any rule. Without --prune, rules fit them all."
        )
    return _in_order(model)


def _in_order(model: RuleModel) -> Shown:
    rules = [
        {
            "hypothesis": model.language.to_json(rule.hypothesis),
            "class": rule.label,
            "covers": rule.covers,
            "errors": rule.errors,
        }
        for rule in model.rules
    ]
    return list(model.lines()), {"rules": rules}
