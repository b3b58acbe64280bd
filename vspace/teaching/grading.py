"""Grading a trace against the data, with a witness for the first thing that is wrong."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, Generic, NamedTuple

from vspace._util.errors import InputError
from vspace._util.notation import NUMBER, cell, printable, unquote
from vspace._util.prose import cited, plural
from vspace.core.attributes import folded
from vspace.core.examples import Example
from vspace.core.language import H, Language, Written
from vspace.core.step import Status, Step
from vspace.traces.boundaries import spelled
from vspace.traces.comparison import Difference, news
from vspace.traces.reading import WrittenRun, WrittenStep, instance_cells
from vspace.traces.writing import MESSAGES, class_heading, trace_lines

_MOST_REASONS = 8


class Run(NamedTuple):
    """What the data really leads to."""

    heading: str | None
    steps: Sequence[Step[Any]]


class Grader(Generic[H]):
    """Grades any number of traces of the same data."""

    def __init__(self, language: Language[H], runs: Sequence[Run]) -> None:
        self.language = language
        self.runs = runs
        self._parsed: dict[Written, H] = {}

    def right_text(self) -> str:
        """The trace that train -v prints."""
        lines: list[str] = []
        for heading, steps in self.runs:
            if heading is not None:
                lines.append(class_heading(heading))
            lines += trace_lines(self.language, steps)
        return "".join(line + "\n" for line in lines)

    def grade(self, written: Sequence[WrittenRun]) -> Difference | None:
        for run, given in zip_longest(self.runs, written):
            if run is None:
                return Difference(0, ["the trace starts again; the data gives no further run"])
            heading = None if run.heading is None else printable(run.heading).strip()
            if given is None or heading not in (None, given.heading):
                reason = f"the trace has no run headed {cited(f'Class: {run.heading}')} here"
                return Difference(0, [reason], run.heading)
            if difference := self._grade_run(run, given):
                return difference
        return None

    def _grade_run(self, run: Run, trace: WrittenRun) -> Difference | None:
        written = trace.steps
        true_messages = (
            s.status if s.status in MESSAGES and trace.has_messages else None for s in run.steps
        )
        messages = zip_longest(news(true_messages), news(step.message for step in written))
        seen: list[Example] = []
        for number, (step, given) in enumerate(zip_longest(run.steps, written)):
            if step is None:
                why = "the collapse ends it" if not run.steps[-1].S else "the data has no more rows"
                return Difference(number, [f"the trace goes on, but {why}"], run.heading)
            if step.example is not None:
                seen.append(step.example)
            if given is None:
                left = plural(len(run.steps) - number, "step")
                reasons = [f"the trace stops early, with {left} to go"]
            else:
                reasons = list(self._faults(step, given, seen)) or _message_faults(*next(messages))
            if reasons:
                if len(reasons) > _MOST_REASONS:
                    reasons[_MOST_REASONS:] = ["and more"]
                return Difference(number, reasons, run.heading, step.example and str(step.example))
        return None

    def _faults(self, step: Step[H], given: WrittenStep, seen: list[Example]) -> Iterator[str]:
        if step.example is None and (given.instance is not None or not given.boundaries):
            yield "the initial S and G, from before the first instance, are missing"
            return
        if step.example and given.instance and not _is_row(given.instance, step.example):
            yield f"row {step.example.row} is next, not {','.join(given.instance)}"
            return
        for name, true in (("S", step.S), ("G", step.G)):
            if name not in given.boundaries:
                yield f"there is no {name} at this step"
                continue
            yield from islice(
                self._boundary_faults(name, true, given.boundaries[name], seen), _MOST_REASONS + 1
            )

    def _boundary_faults(
        self, name: str, true: Sequence[H], written: Sequence[Written], seen: list[Example]
    ) -> Iterator[str]:
        claimed: Counter[H] = Counter()
        for text in written:
            try:
                if text not in self._parsed:
                    self._parsed[text] = self.language.parse(text)
                claimed[self._parsed[text]] += 1
            except InputError as error:
                yield f"{spelled(text)} in {name} is not a hypothesis: {error}"
        expected, show = set(true), self.language.show
        for h, times in claimed.items():
            if h not in expected:
                yield f"{show(h)} in {name} {self._witness(name, h, true, seen)}"
            elif times > 1:
                yield f"{show(h)} stands {times} times in {name}"
        extreme = "specific" if name == "S" else "general"
        for h in true:
            if h not in claimed:
                yield f"{show(h)} is missing from {name}: it is consistent and maximally {extreme}"

    def _witness(self, name: str, h: H, true: Sequence[H], seen: list[Example]) -> str:
        language = self.language
        for example in seen:
            if language.covers(h, example.instance) != example.positive:
                if not example.positive:
                    return f"covers negative row {example.row} ({example})"
                miss = language.explain_miss(h, example.instance)
                return f"does not cover positive row {example.row} ({example}): {miss}"
        if name == "G":
            above = next(g for g in true if language.more_general(g, h))
            return f"is not maximally general, as {language.show(above)} is consistent and above it"
        below = next(s for s in true if language.more_general(h, s))
        return f"is not maximally specific, as {language.show(below)} is consistent and below it"


def _message_faults(due: Status | None, said: Status | None) -> list[str]:
    if said and said != due:
        return [f'the trace says "{MESSAGES[said]}", which is not so']
    return [f'the line "{MESSAGES[due]}" is missing'] if due and not said else []


def _is_row(cells: tuple[str, ...], example: Example) -> bool:
    """Whether the cells are this row, with its class or without."""

    def key(text: str) -> object:
        return float(text) if NUMBER.fullmatch(text) else folded(unquote(text))

    if bracketed := re.fullmatch(r"[<(](.*)[>)](.*)", ",".join(map(unquote, cells))):
        inside = [text.strip() for text in bracketed[1].split(",")]  # As in <big,red> +
        if list(map(key, inside)) == [key(cell(value)) for value in example.instance]:
            return True
    row = list(map(key, instance_cells(str(example))))
    given, at = (
        list(map(key, cells)),
        len(row) - 1 if example.label_at is None else example.label_at,
    )
    return given in (row, row[:at] + row[at + 1 :])
