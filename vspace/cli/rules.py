from typing import Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs
from vspace.evaluation.experiment import Experiment, Results
from vspace.evaluation.predictions import Classes
from vspace.reasoning.classification import Claim
from vspace.reasoning.rules import learn_rules
from vspace.views.diagnosis import rule_lines


@click.command("rules", cls=options.Command)
@options.file_option("-T", "test_path", help="Test data to evaluate the rules on.")
@options.per_class_option
@options.format_option()
@options.data_options
def command(test_path: str | None, per_class: bool, form: str, **given: Any) -> None:
    """Example: vspace rules -t disjunction.arff

    Learn a disjunction that covers the positives and no negative.
    """
    inputs = Inputs(**given)
    model, data = inputs.concept()
    language = model.language
    test = inputs.matching(test_path, model) if test_path else None
    found = learn_rules(language, data.examples(), inputs.limits, output.progress)
    if not found.complete:
        output.note("the time ran out, so these rules are partial. Raise --max-seconds.")
    elif not found.rules and not found.uncovered:
        output.note("there is no positive example, so there is no rule.")
    rules = [rule.hypothesis for rule in found.rules]
    experiment = None
    if test is not None:
        claim = Claim(
            lambda x: any(language.covers(h, x) for h in rules), language.tested_attributes(rules)
        )
        claims = {str(model.positive): claim}
        classes = Classes(test.class_attribute.values, model.positive)
        experiment = Results(Experiment(data, test), classes, claims, lambda _: claims)
    if form == "text":
        output.emit(rule_lines(language, found))
        if experiment:
            output.emit([*experiment.report_lines("test", per_class), ""])
        return
    result = {
        "rules": [{"hypothesis": language.to_json(h), "covers": n} for h, n in found.rules],
        "uncovered": [example.row for example in found.uncovered],
        "complete": found.complete,
    }
    output.emit_json(result | ({"evaluation": experiment.as_json(False)} if experiment else {}))
