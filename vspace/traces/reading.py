"""Finding the steps of a trace in text: ours, Weka's, a slide's or a student's."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from vspace._util.errors import InputError, error_at
from vspace._util.files import Path, read_text, require_decoded, source_name
from vspace._util.notation import QUOTED
from vspace.core.language import Written
from vspace.core.step import Status
from vspace.traces.boundaries import cell_text, members, own_markers
from vspace.traces.entries import Entry, entries

MAX_LINE = 300_000_000

_CELL = re.compile(rf"""{QUOTED}|[^,\s][^,]*""")


@dataclass
class WrittenStep:
    """What the text says at one step. A part that it leaves out is None."""

    line: int
    instance: tuple[str, ...] | None = None
    boundaries: dict[str, tuple[Written, ...]] = field(default_factory=dict)
    message: Status | None = None
    numbered: bool = False


@dataclass
class WrittenRun:
    """One run of the learner. A trace has one for each class, or else just one."""

    heading: str | None
    steps: list[WrittenStep] = field(default_factory=list)
    has_messages: bool = False
    """Whether it prints Weka's messages at all. A trace typed by hand need not."""


def read_trace(path: Path, encoding: str | None = None) -> tuple[str, list[WrittenRun]]:
    """The file's text, and the runs in it."""
    text = read_text(path, encoding, MAX_LINE)
    return text, parse_trace(text, source_name(path))


def parse_trace(text: str, source: str) -> list[WrittenRun]:
    found = entries(text)
    boundaries = [entry for entry in found if entry.is_boundary]
    if not boundaries:
        raise InputError(
            f"{source} holds no trace: no line starts with S = or G =. vspace train -v prints one."
        )
    markers = own_markers([entry.text for entry in boundaries])
    # With no instances to tell the steps apart, labels such as S2 do.
    numbered = bool(boundaries[0].steps) and not any(
        e.kind in ("instance", "heading") for e in found
    )
    runs, touched = [WrittenRun(None)], list[tuple[WrittenStep, str]]()
    for entry in found:
        try:
            require_decoded(entry.text)
            if not entry.is_boundary:
                _add(runs, entry)
                continue
            if entry.kind != "more":
                touched = [
                    (step, entry.kind) for step in _steps_for(runs[-1].steps, entry, numbered)
                ]
            for step, name in touched:
                earlier = step.boundaries[name] if entry.kind == "more" else ()
                step.boundaries[name] = earlier + members(entry.text, markers)
        except InputError as error:
            raise error_at(source, entry.line, error) from None
    for run in runs:
        for before, step in pairwise(run.steps if numbered else ()):
            step.boundaries = before.boundaries | step.boundaries  # What is left out is unchanged.
        _drop_summary(run.steps)
    return [run for run in runs if run.steps]


def _steps_for(steps: list[WrittenStep], entry: Entry, numbered: bool) -> list[WrittenStep]:
    if numbered and entry.steps:
        steps += [
            WrittenStep(entry.line, numbered=True) for _ in range(max(entry.steps) + 1 - len(steps))
        ]
        if any(entry.kind in steps[number].boundaries for number in entry.steps):
            raise InputError(
                f"an earlier {entry.kind} has the same number. Give each step its own."
            )
        return [steps[number] for number in entry.steps]
    if not steps or entry.kind in steps[-1].boundaries:
        steps.append(WrittenStep(entry.line))
    return steps[-1:]


def _add(runs: list[WrittenRun], entry: Entry) -> None:
    run = runs[-1]
    if entry.kind == "heading":
        runs.append(WrittenRun(entry.text))
    elif entry.kind == "start":
        if run.steps:
            runs.append(WrittenRun(None))
        runs[-1].has_messages = True
    elif entry.kind == "instance":
        run.steps.append(WrittenStep(entry.line, instance_cells(entry.text)))
    elif run.steps:
        run.steps[-1].message, run.has_messages = Status(entry.kind), True


def instance_cells(text: str) -> tuple[str, ...]:
    """The row's cells, without its weight, and without brackets around it all."""
    text = re.sub(r",\s*+\{[-+.\deE]++\}$", "", text)
    if text[:1] + text[-1:] in ("[]", "{}"):
        text = text[1:-1]
    return tuple(map(cell_text, _CELL.findall(text)))


def _drop_summary(steps: list[WrittenStep]) -> None:
    """Weka prints the last S and G once more after the trace, and so do people."""
    if len(steps) < 2:
        return
    before, last = steps[-2:]
    is_marked = (before.instance is not None or before.numbered) and not last.numbered
    if is_marked and last.instance is None and last.boundaries == before.boundaries:
        before.message = before.message or last.message
        steps.pop()
