"""query --run: each run as it ends, and then what was found."""

import os
from collections.abc import Iterator
from typing import Any

from vspace.cause import Command, Finding, Trial, find_cause
from vspace.cli import output
from vspace.core.examples import Instance, instance_text, named_values
from vspace.core.language import Language
from vspace.core.step import Status, Step
from vspace.errors import InputError
from vspace.files import Target
from vspace.model.file import model_text
from vspace.model.model import Model
from vspace.text import cited, plural, printable, series
from vspace.traces.writing import state_lines


def run(
    model: Model,
    test: str,
    failing: Instance | None,
    pool: list[Instance] | None,
    repeat: int,
    target: Target | None,
    form: str,
) -> None:
    language, saved = model.language, list[Trial]()
    command = Command(test, language.attributes)
    if command.unused:
        output.note(f"the command never sees {series(map(cited, command.unused))}. Add {{NAME}}.")

    def save() -> None:
        if target:
            target.write(model_text(model))

    def show(trial: Trial) -> None:
        save()
        saved.append(trial)
        line = _run_line(language, len(saved), trial, failing)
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


def _run_line(language: Language[Any], number: int, trial: Trial, failing: Instance | None) -> str:
    """The whole configuration, and by name how it differs from the failing one."""
    tries = {"passes": f" {trial.tries} times"}.get(trial.outcome, f" at try {trial.tries}")
    outcome = trial.outcome + (tries if trial.tries > 1 else "")
    name = f"Run {number}, a check," if trial.is_check else f"Run {number}"
    x = trial.instance
    places = [i for i in range(len(x)) if failing is None or x[i] != failing[i]]
    changes = named_values([language.attributes[i] for i in places], tuple(x[i] for i in places))
    return f"{name} {outcome}: {instance_text(x)} ({changes or 'no change'})"


def _json(language: Language[Any], found: Finding) -> dict[str, Any]:
    return {
        "status": found.status,
        "S": [language.to_json(s) for s in found.cause],
        "unsettled": found.unsettled,
        "runs": [trial._asdict() for trial in found.runs],
    }


def _conclusion(language: Language[Any], found: Finding) -> Iterator[str]:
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
