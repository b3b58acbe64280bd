"""What train prints of the learning itself, in each format."""

from collections.abc import Iterator
from typing import Any

from vspace.core.step import Guess, Step
from vspace.model.run import Run
from vspace.traces import writing

Runs = dict[str | None, Run]
"""By class, or under None where there is one concept."""


def learned_lines(runs: Runs, form: str, traced: bool, fragment: bool) -> Iterator[str]:
    if form in ("markdown", "latex"):
        from vspace.views.tables import latex_lines, markdown_lines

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
    language, simpler = run.language, run.simpler
    if form == "explain":
        from vspace.views.explain import explain_lines

        return explain_lines(language, run.steps())
    if simpler and traced:
        return writing.guess_trace_lines(language, simpler.title, run.guesses(), simpler.keeps_all)
    if simpler:
        return writing.guess_lines(language, run.last_guess, simpler.keeps_all)
    if traced:
        return writing.trace_lines(language, run.steps())
    return writing.state_lines(language, Step(None, run.end.S, run.end.G))


def learned_json(runs: Runs, traced: bool, status_only: bool) -> dict[str, Any]:
    results = {value: _json(run, traced, status_only) for value, run in runs.items()}
    return results.get(None) or {"classes": results}


def _json(run: Run, traced: bool, status_only: bool) -> dict[str, Any]:
    def listed(hypotheses: tuple[Any, ...]) -> list[Any]:
        return list(map(run.language.to_json, hypotheses))

    def entry(step: Step[Any] | Guess[Any]) -> dict[str, Any]:
        assert step.example
        row = {key: getattr(step.example, key) for key in ("row", "instance", "positive")}
        if isinstance(step, Step):
            return row | {"S": listed(step.S), "G": listed(step.G)}
        return row | {"hypotheses": listed(step.hypotheses), "check": step.check}

    result: dict[str, Any] = {"status": run.end.status}
    if not status_only:
        result["S"] = listed(run.end.S)
        # Find-S is there for the spaces whose G is out of reach.
        result["G"] = None if run.simpler and not run.simpler.keeps_all else listed(run.end.G)
        if run.simpler:
            result["hypotheses"] = listed(run.last_guess.hypotheses)
    if run.diagnosis:
        result["set_aside"] = [example.row for example in run.set_aside]
    if traced:
        steps: Iterator[Step[Any] | Guess[Any]] = run.guesses() if run.simpler else run.steps()
        result["steps"] = (entry(step) for step in steps if step.example)
    return result
