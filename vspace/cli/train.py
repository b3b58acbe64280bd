import time
from typing import TYPE_CHECKING, Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs
from vspace.cli.options import Exit
from vspace.cli.train_output import Runs, learned_json, learned_lines
from vspace.cli.weka_flags import Evaluation, evaluation_options
from vspace.dataset import Dataset
from vspace.model.model import Model
from vspace.model.run import CANDIDATE_ELIMINATION, SIMPLER, Method
from vspace.text import cited, plural, row_list

if TYPE_CHECKING:
    from vspace.evaluation.experiment import Experiment, Results


@click.command("train", cls=options.Command)
@options.flag("-v", "verbose", help="Print the trace, and no statistics for the training data.")
@options.flag("-P", "print_trace", help="Print the trace.")
@options.flag("--no-trace", help="Print only the last S and G, even with -v or -P.")
@options.positives_first
@options.format_option("weka", "json", "explain", "markdown", "latex")
@options.flag("--fragment", help="With --format latex, print the table and no document around it.")
@options.choice("--algorithm", of=(CANDIDATE_ELIMINATION, *SIMPLER), help="The learner.")
@click.option(
    "--tolerate",
    type=click.IntRange(0),
    metavar="K",
    help="Set aside up to K rows that block learning.",
)
@click.option(
    "--expect",
    type=click.Choice(["converged", "consistent", "collapsed"]),
    help="Exit 1 unless learning ends so.",
)
@options.save_option
@options.model_options
@options.rule_option
@evaluation_options
def command(
    verbose: bool,
    print_trace: bool,
    no_trace: bool,
    form: str,
    fragment: bool,
    expect: str | None,
    save: str | None,
    force: bool,
    **given: Any,
) -> Exit:
    """Example: vspace train -t figure.arff -v

    Learn a concept, print S and G, and evaluate as Weka does.
    """
    method = Method(*map(given.pop, Method._fields))
    evaluation = Evaluation(*map(given.pop, Evaluation._fields))
    inputs = Inputs(**given)
    _check_usage(inputs, method, evaluation, form)
    if fragment and form != "latex":
        raise click.UsageError("--fragment needs --format latex.")
    target = inputs.model_target(save, force, evaluation.test)
    model, data = inputs.start()
    shown = evaluation.shown_numbers(len(model.schema.layout))
    with_training = not verbose and form == "weka" and data is not None
    evaluated = with_training or (form == "json" and evaluation.only_statistics)
    experiment = None
    if evaluated or evaluation.is_asked_for:
        experiment = _experiment(inputs, evaluation, model, data)
        data = experiment.training

    started = time.monotonic()
    learned = model.learn(data, method, output.progress)
    seconds = time.monotonic() - started
    runs = {model.heading(value): run for value, run in learned.items()}
    _tell_what_was_set_aside(runs, method)
    if target:
        from vspace.model.file import model_text

        target.write(model_text(model))

    traced = (verbose or print_trace) and not no_trace
    quiet = not traced and (evaluation.only_statistics or evaluation.shown is not None)
    results = experiment.of_model(model, learned, method) if experiment else None
    if form == "json":
        figures = {"evaluation": results.as_json(not verbose)} if results else {}
        output.emit_json(
            learned_json(runs, traced, quiet) | figures, model.limits if traced else None
        )
    else:
        if not quiet:
            lines = learned_lines(runs, form, traced, fragment)
            output.emit(model.limits.timed("Writing the run", lines), stepwise=True)
        if results:
            _evaluate(results, evaluation, shown, with_training, seconds)
    return _outcome(runs, expect, method)


def _check_usage(inputs: Inputs, method: Method, evaluation: Evaluation, form: str) -> None:
    evaluation.check()
    simpler = method.algorithm != CANDIDATE_ELIMINATION
    needs_rows = (
        simpler or method.tolerate is not None or evaluation.split or evaluation.folds_to_run
    )
    if inputs.saved and needs_rows:
        raise click.UsageError(
            "--algorithm, --tolerate, -x and -split-percentage need all the rows, "
            "and a model keeps few. Use -t without -l."
        )
    if evaluation.shown is not None and not (inputs.data or evaluation.test):
        raise click.UsageError("-p needs rows to predict: add -T FILE.")
    if simpler and form not in ("weka", "json"):
        raise click.UsageError(f"--format {form} shows S and G, which {method.algorithm} lacks.")
    if form in ("markdown", "latex") and evaluation.is_asked_for:
        raise click.UsageError(
            f"--format {form} shows the run, not an evaluation. Use weka or json."
        )
    if form == "json" and evaluation.shown is not None:
        raise click.UsageError("-p prints Weka's table. For JSON, use vspace classify -T FILE.")


def _tell_what_was_set_aside(runs: Runs, method: Method) -> None:
    for value, run in runs.items():
        if run.diagnosis is None:
            continue
        where = "" if value is None else f"class {cited(value)}: "
        count, proven = plural(len(run.diagnosis.drop), "row"), run.diagnosis.optimal
        doubt = "" if proven else " Fewer may do: the search stopped at --max-seconds."
        if run.set_aside:
            rows = row_list([example.row for example in run.set_aside], most=None)
            output.note(f"{where}set aside {count}: {rows}.{doubt}")
        else:
            output.note(f"{where}--tolerate {method.tolerate} is too few; it takes {count}.{doubt}")


def _experiment(
    inputs: Inputs, evaluation: Evaluation, model: Model, data: Dataset | None
) -> "Experiment":
    from vspace.evaluation.experiment import Experiment

    test = None
    if evaluation.test:
        test = data if evaluation.test == inputs.data else inputs.matching(evaluation.test, model)
    return Experiment(
        data,
        test,
        folds=evaluation.folds_to_run,
        split=evaluation.split,
        seed=evaluation.seed,
        preserve_order=evaluation.preserve_order,
    )


def _evaluate(
    results: "Results",
    evaluation: Evaluation,
    shown: list[int] | None,
    with_training: bool,
    seconds: float,
) -> None:
    from vspace.evaluation.report import PredictionTable

    started = time.monotonic()
    if evaluation.shown is not None:
        output.progress("Evaluating")
        table = PredictionTable(results.classes, shown, evaluation.distribution)
        output.emit(results.prediction_lines(table))
    else:
        for part in results.experiment.parts(with_training):
            output.progress("Evaluating")
            output.emit(results.report_lines(part, evaluation.per_class))
        output.emit([""])
    output.aside(f"Time taken to build model: {seconds:.2f} seconds")
    output.aside(f"Time taken to test model: {time.monotonic() - started:.2f} seconds")


def _outcome(runs: Runs, expect: str | None, method: Method) -> Exit:
    if method.tolerate is None and any(run.meets("collapsed") for run in runs.values()):
        output.aside(
            "Next: vspace why names the rows in conflict, train --tolerate K sets noise aside, "
            "and vspace rules learns a disjunction."
        )
    for value, run in runs.items():
        if expect and not run.meets(expect):
            which = "" if value is None else f" of class {cited(value)}"
            output.note(
                f"expected {expect}, but the version space{which} is {run.end.status}.", "failed"
            )
            return Exit.DIFFERENT
    return Exit.DONE
