"""vspace query: the best question, asked of a person, of a command or of the data."""

import os
import sys
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import click

from vspace.cause import Cause, CommandTest, TestRun, find_cause
from vspace.cli import options, output
from vspace.cli.inputs import Inputs, tell
from vspace.core.examples import Instance, instance_text, named_values
from vspace.core.language import Language
from vspace.core.learner import Status, Step
from vspace.counts import json_counts
from vspace.errors import InputError
from vspace.files import Target
from vspace.model import Model
from vspace.model.file import model_text
from vspace.questions.queries import LearningCurves, Query, best_query
from vspace.text import plural, printable, series
from vspace.traces.writing import state_lines


@click.command("query", cls=options.Command)
@options.file_option("--pool", help="Choose among this file's rows.")
@options.flag("--interactive", help="Ask until convergence. Answer y, n, undo or quit.")
@click.option(
    "--run",
    "test",
    metavar="COMMAND",
    help="Find why COMMAND fails, by running it with a value in place of each {NAME}.",
)
@click.option(
    "--repeat",
    type=click.IntRange(1),
    metavar="N",
    help="For a flaky COMMAND: believe a pass only after N of them.",
)
@options.flag("--simulate", help="Let the data teach: chosen examples against random ones.")
@click.option(
    "--trials",
    type=click.IntRange(1),
    default=10,
    metavar="N",
    help="Trials to simulate.  [default: 10]",
)
@click.option(
    "-s",
    "--seed",
    type=int,
    default=1,
    metavar="SEED",
    help="The seed of the trials.  [default: 1]",
)
@options.save_option
@options.format_option("text", "json", "csv")
@options.model_options
def command(
    pool: str | None,
    interactive: bool,
    test: str | None,
    repeat: int | None,
    simulate: bool,
    trials: int,
    seed: int,
    save: str | None,
    force: bool,
    form: str,
    **given: Any,
) -> None:
    """Example: vspace query -t enjoysport.arff

    Find the instance whose label best halves the version space. With --run, find a cause.
    """
    inputs = Inputs(**given)
    if test is not None and (interactive or simulate):
        raise click.UsageError("--run gives the answers: leave out --interactive and --simulate.")
    if repeat and test is None:
        raise click.UsageError("--repeat needs --run.")
    if simulate and (interactive or pool or save):
        raise click.UsageError("--simulate goes with none of --interactive, --pool and -d.")
    if (form == "csv" and not simulate) or (form != "text" and interactive):
        raise click.UsageError("--format csv is for --simulate, and --interactive prints text.")
    if interactive and "-" in (inputs.data, inputs.saved, pool):
        raise click.UsageError("--interactive reads answers from standard input, so no file can.")
    if simulate:
        model, teacher = inputs.concept()
        output.progress("Simulating")
        _print_curves(model.space.simulate(teacher.examples(), trials, seed), form)
        return
    target = inputs.model_target(save, force, pool)
    model, data = inputs.start()
    model.learn(data)
    space = model.space.state
    offered = inputs.matching(pool, model, needs_class=False) if pool else None
    if offered is not None and (interactive or test is not None):
        model.make_room(offered)
    rows = None if offered is None else list(offered.instances())
    if test is not None:
        failures = () if data is None else data.examples(model.positive).positives()
        _find_cause(model, test, next(iter(failures), None), rows, repeat or 1, target, form)
        return
    if interactive:
        _play(model, rows, target)
        return
    output.progress("Searching")
    query = best_query(space, rows)
    if target:
        target.write(model_text(model))
    row = {"row": rows.index(query.instance) + 1} if rows and query.instance else {}
    if form == "json":
        output.emit_json(json_counts(query._asdict()) | row)
    elif query.instance is None:
        output.emit([_nothing_to_ask(query)])
    else:
        where = f" It is row {row['row']} of the pool." if row else ""
        output.emit([instance_text(query.instance), _split(query) + where])


def _split(query: Query) -> str:
    quality = "No instance splits them more evenly." if query.exact else "This is approximate."
    return f"{query.votes_positive} of {query.votes_total} hypotheses say yes. {quality}"


def _nothing_to_ask(query: Query) -> str:
    why = {0: "the version space has collapsed", 1: "the version space has converged"}
    agree = f"all {query.votes_total} hypotheses agree on every instance there is to ask about"
    return f"No label would teach anything: {why.get(query.votes_total, agree)}."


def _play(model: Model, pool: list[Instance] | None, target: Target | None) -> None:
    def save() -> None:
        if target:
            target.write(model_text(model))

    dialogue = model.space.dialogue(pool)
    if target and not os.path.exists(target.path):  # One that is there may be another run's.
        save()
    while True:
        output.progress("Searching")
        query = dialogue.ask()
        if query.instance is None:
            output.emit([_nothing_to_ask(query)])
            break
        output.emit(
            [
                f"Question {len(dialogue.answers) + 1}: {instance_text(query.instance)}",
                "  " + named_values(model.language.attributes, query.instance),
                "  " + _split(query),
            ]
        )
        answer = _answer()
        if answer == "quit":
            break
        if answer != "undo":
            dialogue.answer(query.instance, answer == "yes")
        elif dialogue.answers:
            dialogue.undo()
        else:
            output.note("there is nothing to undo.")
        save()  # After every answer, so that an interrupt loses none.
    save()
    output.emit(state_lines(model.language, Step(None, model.space.S, model.space.G)))


def _answer() -> str:
    output.stop_progress()
    while True:
        if sys.stdin and sys.stdin.isatty():
            print("Is it positive? [y, n, undo, quit] ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.buffer.readline(1000) if sys.stdin else b""
        word = line.decode(errors="replace").strip().lower() if line else "quit"
        for answer in ("yes", "no", "undo", "quit"):
            if word in (answer, answer[0]):
                return answer
        output.note("answer y, n, undo or quit.")


def _print_curves(curves: LearningCurves, form: str) -> None:
    medians = list(curves.medians())
    needed = {way: [len(c) - 1 for c in trials] for way, trials in curves._asdict().items()}
    if form == "json":
        curve = [json_counts({"examples": k, "chosen": a, "random": b}) for k, a, b in medians]
        output.emit_json({"curve": curve, "examples_needed": needed})
    elif form == "csv":
        output.emit(["examples,chosen,random", *(",".join(map(str, row)) for row in medians)])
    else:
        output.emit(_curve_lines(medians, needed))


def _curve_lines(
    medians: list[tuple[int, int, int]], needed: dict[str, list[int]]
) -> Iterator[str]:
    changes = [row for i, row in enumerate(medians) if i == 0 or row[1:] != medians[i - 1][1:]]
    yield f"Median size of the version space in {plural(len(needed['chosen']), 'trial')}:"
    yield from output.table_lines([("Examples", "Chosen", "Random"), *changes])
    chosen, shuffled = map(fmean, needed.values())
    yield f"Mean examples to learn all there is: {chosen:.1f} chosen, {shuffled:.1f} random."


def _find_cause(
    model: Model,
    test: str,
    failing: Instance | None,
    pool: list[Instance] | None,
    repeat: int,
    target: Target | None,
    form: str,
) -> None:
    language, saved = model.language, list[TestRun]()
    command = CommandTest(test, language.attributes)
    tell(command.notes)

    def save() -> None:
        if target:
            target.write(model_text(model))

    def show(run: TestRun) -> None:
        save()
        saved.append(run)
        line = _run_line(language, len(saved), run, failing)
        if form == "text":
            output.emit([line])
        else:
            output.aside(line)

    # Saving first finds a bad path before it costs a run. A file that is there may be worth more.
    if target and not os.path.exists(target.path):
        save()
    output.stop_progress()  # The terminal is the command's now.
    try:
        found = find_cause(model.space, command, failing, pool=pool, repeat=repeat, on_run=show)
    except (KeyboardInterrupt, InputError):
        if target and saved:
            output.note(f"saved after {plural(len(saved), 'run')}. To go on, add -l {target.path}.")
        raise
    save()
    if form == "json":
        output.emit_json(_json(language, found))
    else:
        output.emit(state_lines(language, Step(None, model.space.S, model.space.G)))
        output.emit(_conclusion(language, found))


def _run_line(language: Language[Any], number: int, run: TestRun, failing: Instance | None) -> str:
    """The whole configuration, and by name how it differs from the failing one."""
    tries = {"passes": f" {run.tries} times"}.get(run.outcome, f" at try {run.tries}")
    outcome = run.outcome + (tries if run.tries > 1 else "")
    name = f"Run {number}, a check," if run.is_check else f"Run {number}"
    x = run.instance
    places = [i for i in range(len(x)) if failing is None or x[i] != failing[i]]
    changes = named_values([language.attributes[i] for i in places], tuple(x[i] for i in places))
    return f"{name} {outcome}: {instance_text(x)} ({changes or 'no change'})"


def _json(language: Language[Any], found: Cause) -> dict[str, Any]:
    return {
        "status": found.status,
        "S": [language.to_json(s) for s in found.cause],
        "unsettled": found.unsettled,
        "runs": [run._asdict() for run in found.runs],
    }


def _conclusion(language: Language[Any], found: Cause) -> Iterator[str]:
    runs = plural(len(found.runs), "run")
    if not found.cause and found.runs:
        last = found.runs[-1].outcome
        yield (
            f"The answers contradict a single cause: run {len(found.runs)} {last}, and the earlier "
            "answers say that it cannot."
        )
        yield (
            "There may be several causes, the command may be flaky (see --repeat), "
            "or it may not do what the data says."
        )
    elif not found.cause:
        yield "The answers so far contradict a single cause, so nothing was run. See vspace why."
    elif language.bottom in found.cause:
        yield f"No failure was found in {runs}."
    elif found.cause == (language.top,):
        yield f"No setting matters: nothing passed in {runs}. Check that the command can pass."
    else:
        what = "The cause" if found.status is Status.CONVERGED else "Enough for a failure"
        yield f"{what}, after {runs}: {'; or '.join(map(language.describe, found.cause))}"
    if found.unsettled:
        yield (
            f"Not settled: whether {series(map(printable, found.unsettled))} "
            f"{'matter' if found.unsettled[1:] else 'matters'}. No other value could be run."
        )
