"""vspace train: Weka's flags, the learning, and what is printed of it."""

import re
import time
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from vspace.cli import options, output
from vspace.cli.inputs import Inputs
from vspace.cli.options import Exit
from vspace.core.learner import Step
from vspace.dataset import Dataset
from vspace.model import CANDIDATE_ELIMINATION, SIMPLE_LEARNERS, Method, Model, Run
from vspace.text import cited, plural, row_list
from vspace.traces import writing

if TYPE_CHECKING:
    from vspace.core.simple_learners import Guess
    from vspace.evaluation.experiment import Experiment

RunsByClass = dict[str | None, Run]
"""Where there is one concept, its run is under None."""

UNSUPPORTED = {
    "-m": "a cost matrix",
    "-k": "information-theoretic statistics",
    "-r": "the margin distribution",
    "-g": "the classifier's graph; see vspace draw",
    "-z": "the classifier as source code",
    "-xml": "options in XML",
    "-threshold-file": "threshold curves",
    "-threshold-label": "threshold curves",
    "-D": "debug mode; see --format explain",
    "-synopsis": "the synopsis; see -h",
    "-info": "the synopsis; see -h",
    "-classifications": "prediction formats; see -p",
    "-force-batch-training": "batch training, which is all there is",
    "-do-not-output-per-class-statistics": "they are off unless you give -i",
    "-toggle": "choosing statistics",
    "-output-debug-info": "debug mode; see --format explain",
    "-do-not-check-capabilities": "capability checks",
    "-num-decimal-places": "other roundings",
    "-batch-size": "batch prediction",
    "-continue-iterating": "iterative classifiers; -l with -t goes on learning",
    "-output-models-for-training-splits": "the model of each fold",
    "-no-predictions": "predictions are not kept unless you give -p",
}


class _Train(options.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse the flags that only Weka has. click would read -toggle as -t oggle."""
        with_value = [p for p in self.params if isinstance(p, click.Option) and not p.is_flag]
        take_a_value = {name for option in with_value for name in option.opts}
        for before, word in pairwise(["", *args]):
            if word in UNSUPPORTED and before not in take_a_value and not ctx.resilient_parsing:
                ctx.fail(f"Weka's {word} is not supported ({UNSUPPORTED[word]}). Leave it out.")
        return super().parse_args(ctx, args)


_evaluation_options: options.Decorator = options.together(
    options.file_option("-T", "test", help="Test data to evaluate on."),
    click.option(
        "-x", "folds", type=click.IntRange(2), metavar="N", help="Cross-validate with N folds."
    ),
    click.option(
        "-s",
        "seed",
        type=int,
        default=1,
        metavar="SEED",
        help="The seed for folds and splits.  [default: 1]",
    ),
    options.flag("-no-cv", "no_cv", help="Do not cross-validate, even with -x."),
    click.option(
        "-split-percentage",
        "split",
        type=options.Number(0, 100, min_open=True, max_open=True),
        metavar="P",
        help="Train on P% of the rows, and test on the rest.",
    ),
    options.flag("-preserve-order", "preserve_order", help="Split without shuffling."),
    options.flag("-o", "only_statistics", help="Print statistics only, not the last S and G."),
    options.per_class_option,
    click.option(
        "-p",
        "shown",
        metavar="RANGE",
        help="Print predictions with these attributes, such as 1-3,last; 0 for none.",
    ),
    options.flag("-distribution", "distribution", help="With -p, print each class's share."),
)


class _EvaluationFlags(NamedTuple):
    """The values of `_evaluation_options`."""

    test: str | None
    folds: int | None
    seed: int
    no_cv: bool
    split: float | None
    preserve_order: bool
    only_statistics: bool
    per_class: bool
    shown: str | None
    distribution: bool

    @property
    def is_asked_for(self) -> bool:
        return bool(self.test or self.split or self.folds_to_run or self.shown is not None)

    @property
    def folds_to_run(self) -> int | None:
        return None if self.no_cv or self.test else self.folds

    def check(self) -> None:
        if self.split and (self.test or self.folds):
            raise click.UsageError("-split-percentage makes its own test set: leave out -T and -x.")
        if self.preserve_order and not self.split:
            raise click.UsageError("-preserve-order needs -split-percentage.")
        if self.distribution and self.shown is None:
            raise click.UsageError("-distribution needs -p.")

    def shown_numbers(self, width: int) -> list[int] | None:
        """The attributes that -p names, from 1."""
        if self.shown in (None, "0"):
            return None
        numbers: list[int] = []
        for part in str(self.shown).replace("first", "1").replace("last", str(width)).split(","):
            found = re.fullmatch(r"\s*([0-9]{1,9})(?:-([0-9]{1,9}))?\s*", part)
            ends = [int(end) for end in found.groups() if end] if found else [0]
            if not 1 <= min(ends) <= max(ends) <= width:
                raise click.UsageError(
                    f"-p takes 0, or a range within 1-{width} such as first-2,last."
                )
            numbers += range(min(ends), max(ends) + 1)
        return numbers


@click.command("train", cls=_Train)
@options.flag("-v", "verbose", help="Print the trace, and no statistics for the training data.")
@options.flag("-P", "print_trace", help="Print the trace.")
@options.flag("--no-trace", help="Print only the last S and G, even with -v or -P.")
@options.positives_first
@options.format_option("weka", "json", "explain", "markdown", "latex")
@options.flag("--fragment", help="With --format latex, print the table and no document around it.")
@options.choice("--algorithm", of=(CANDIDATE_ELIMINATION, *SIMPLE_LEARNERS), help="The learner.")
@click.option(
    "--tolerate",
    type=click.IntRange(0),
    metavar="K",
    help="Set aside up to K rows that block learning.",
)
@click.option(
    "--expect",
    type=click.Choice(["converged", "open", "consistent", "collapsed"]),
    help="Exit 1 unless learning ends so.",
)
@options.save_option
@options.model_options
@options.rule_option
@_evaluation_options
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
    evaluation = _EvaluationFlags(*map(given.pop, _EvaluationFlags._fields))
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
    if form == "json":
        figures = {"evaluation": experiment.figures(model, not verbose)} if experiment else {}
        output.emit_json(
            _learned_json(runs, traced, quiet) | figures, model.limits if traced else None
        )
    else:
        if not quiet:
            lines = _learned_lines(runs, form, traced, fragment)
            output.emit(model.limits.timed("Writing the run", lines), stepwise=True)
        if experiment:
            _evaluate(experiment, model, evaluation, shown, with_training, seconds)
    return _outcome(runs, expect, method)


def _check_usage(inputs: Inputs, method: Method, evaluation: _EvaluationFlags, form: str) -> None:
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


def _tell_what_was_set_aside(runs: RunsByClass, method: Method) -> None:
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
    inputs: Inputs, evaluation: _EvaluationFlags, model: Model, data: Dataset | None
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
    experiment: "Experiment",
    model: Model,
    evaluation: _EvaluationFlags,
    shown: list[int] | None,
    with_training: bool,
    seconds: float,
) -> None:
    started = time.monotonic()
    output.progress("Evaluating")
    if evaluation.shown is not None:
        output.emit(experiment.prediction_lines(model, shown, evaluation.distribution))
    else:
        output.emit_parts(experiment.sections(model, with_training, evaluation.per_class))
    output.aside(f"Time taken to build model: {seconds:.2f} seconds")
    output.aside(f"Time taken to test model: {time.monotonic() - started:.2f} seconds")


def _outcome(runs: RunsByClass, expect: str | None, method: Method) -> Exit:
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


def _learned_lines(runs: RunsByClass, form: str, traced: bool, fragment: bool) -> Iterator[str]:
    if form in ("markdown", "latex"):
        from vspace.views.handouts import latex_lines, markdown_lines

        language = next(iter(runs.values())).language
        steps = ((value, run.steps()) for value, run in runs.items())
        if form == "markdown":
            yield from markdown_lines(language, steps)
        else:
            yield from latex_lines(language, steps, fragment)
        return
    for value, run in runs.items():
        if value is not None:
            yield writing.class_heading(value)
        yield from _lines(run, form, traced)


def _lines(run: Run, form: str, traced: bool) -> Iterator[str]:
    language, title = run.language, run.simple_learner
    if form == "explain":
        from vspace.views.explain import explain_lines

        return explain_lines(language, run.steps())
    if title and traced:
        return writing.guess_trace_lines(language, title, run.guesses(), run.keeps_all)
    if title:
        return writing.guess_lines(language, run.last_guess, run.keeps_all)
    if traced:
        return writing.trace_lines(language, run.steps())
    return writing.state_lines(language, Step(None, run.end.S, run.end.G))


def _learned_json(runs: RunsByClass, traced: bool, status_only: bool) -> dict[str, Any]:
    results = {value: _json(run, traced, status_only) for value, run in runs.items()}
    return results.get(None) or {"classes": results}


def _json(run: Run, traced: bool, status_only: bool) -> dict[str, Any]:
    def listed(hypotheses: tuple[Any, ...]) -> list[Any]:
        return list(map(run.language.to_json, hypotheses))

    def entry(step: "Step[Any] | Guess[Any]") -> dict[str, Any]:
        assert step.example
        row = {key: getattr(step.example, key) for key in ("row", "instance", "positive")}
        if isinstance(step, Step):
            return row | {"S": listed(step.S), "G": listed(step.G)}
        return row | {"hypotheses": listed(step.hypotheses), "check": step.check}

    result: dict[str, Any] = {"status": run.end.status}
    if not status_only:
        result["S"] = listed(run.end.S)
        # Find-S is there for the spaces whose G is out of reach.
        result["G"] = listed(run.end.G) if run.keeps_all else None
        if run.simple_learner:
            result["hypotheses"] = listed(run.last_guess.hypotheses)
    if run.diagnosis:
        result["set_aside"] = [example.row for example in run.set_aside]
    if traced:
        steps: Iterator[Step[Any] | Guess[Any]] = (
            run.guesses() if run.simple_learner else run.steps()
        )
        result["steps"] = (entry(step) for step in steps if step.example)
    return result
