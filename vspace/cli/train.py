import time
from typing import TYPE_CHECKING, Any

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs, examples_of, heading
from vspace.cli.options import Exit
from vspace.cli.train_output import Runs, learned_json, learned_lines
from vspace.cli.weka_flags import Evaluation, evaluation_options
from vspace.dataset.dataset import Dataset
from vspace.model import Model, blank_like, schema_of
from vspace.prose import cited, plural, row_list
from vspace.training import CANDIDATE_ELIMINATION, SIMPLER, Method, Training

if TYPE_CHECKING:
    from vspace.evaluation.experiment import Claims, Experiment


@click.command("train", cls=options.Command)
@options.flag("-v", "verbose", help="Print the trace, and no statistics for the training data.")
@options.flag("-P", "print_trace", help="Print the trace.")
@options.flag("--no-trace", help="Print only the last S and G, even with -v or -P.")
@options.positives_first
@options.format_option("weka", "json", "explain", "markdown", "latex")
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
    expect: str | None,
    save: str | None,
    **given: Any,
) -> Exit:
    """Example: vspace train -t figure.arff -v

    Learn a concept, print S and G, and evaluate as Weka does.
    """
    method = Method(*map(given.pop, Method._fields))
    evaluation = Evaluation(*map(given.pop, Evaluation._fields))
    inputs = Inputs(**given)
    _check_usage(inputs, method, evaluation, form)
    inputs.protect_from_saving(save, evaluation.test)
    model, data = inputs.start()
    data, test = _training_and_test(inputs, evaluation, model, data)
    shown = evaluation.shown_numbers(len(schema_of(model).layout))

    started = time.monotonic()
    runs = _train(model, data, method)
    seconds = time.monotonic() - started
    _tell_what_was_set_aside(runs, method)
    if save:
        from vspace.model_file import save_model

        save_model(model, save)

    traced = (verbose or print_trace) and not no_trace
    quiet = not traced and (evaluation.only_statistics or evaluation.shown is not None)
    with_training = not verbose and form == "weka" and data is not None
    if form == "json":
        result = learned_json(runs, traced, quiet)
        if evaluation.is_asked_for or evaluation.only_statistics:
            experiment = _experiment(model, runs, data, test, method, evaluation)
            result["evaluation"] = experiment.as_json(not verbose)
        output.emit_json(result)
    else:
        if not quiet:
            output.emit(learned_lines(runs, form, traced), stepwise=True)
        if with_training or evaluation.is_asked_for:
            experiment = _experiment(model, runs, data, test, method, evaluation)
            _evaluate(experiment, evaluation, shown, with_training, seconds)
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


def _training_and_test(
    inputs: Inputs, evaluation: Evaluation, model: Model, data: Dataset | None
) -> tuple[Dataset | None, Dataset | None]:
    if evaluation.test:
        same = evaluation.test == inputs.data
        return data, data if same else inputs.matching(evaluation.test, model)
    if data is not None and (evaluation.split or evaluation.folds_to_run):
        from vspace.evaluation.folds import check_folds, percentage_split

        check_folds(evaluation.folds_to_run or 0, len(data))
        if evaluation.split:
            seed = None if evaluation.preserve_order else evaluation.seed
            training, test = map(data.take, percentage_split(len(data), evaluation.split, seed))
            return training, test
    return data, None


def _train(model: Model, data: Dataset | None, method: Method) -> Runs:
    return {
        heading(model, value): Training(space, examples_of(data, value), method, output.progress)
        for value, space in model.spaces.items()
    }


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
    model: Model,
    runs: Runs,
    data: Dataset | None,
    test: Dataset | None,
    method: Method,
    evaluation: Evaluation,
) -> "Experiment":
    from vspace.evaluation.experiment import Experiment
    from vspace.evaluation.predictions import Classes

    def claims(trained: Runs) -> "Claims":
        return {
            value: run.claim() for value, run in zip(model.spaces, trained.values(), strict=True)
        }

    def learn(fold: Dataset) -> "Claims":
        return claims(_train(blank_like(model), fold, method))

    label = schema_of(model).class_attribute if test is None else test.class_attribute
    classes = Classes(label.values, model.positive)
    is_split, folds = bool(evaluation.split), evaluation.folds_to_run
    return Experiment(classes, claims(runs), data, test, is_split, folds, evaluation.seed, learn)


def _evaluate(
    experiment: "Experiment",
    evaluation: Evaluation,
    shown: list[int] | None,
    with_training: bool,
    seconds: float,
) -> None:
    from vspace.evaluation.report import PredictionTable

    started = time.monotonic()
    if evaluation.shown is not None:
        output.progress("Evaluating")
        table = PredictionTable(experiment.classes, shown, evaluation.distribution)
        output.emit(experiment.prediction_lines(table))
    else:
        for part in experiment.parts(with_training):
            output.progress("Evaluating")
            output.emit(experiment.report_lines(part, evaluation.per_class))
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
                f"expected {expect}, but the version space{which} is {run.space.status}.", "failed"
            )
            return Exit.DIFFERENT
    return Exit.DONE
