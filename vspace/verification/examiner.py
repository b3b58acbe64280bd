"""One trial of a program: write the file, run it, and judge what it prints."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from vspace.core.examples import Attribute
from vspace.course.exercises import Form
from vspace.dataset import Dataset
from vspace.dataset.table import Table
from vspace.errors import InputError
from vspace.grading.key import Key
from vspace.grading.verdict import Asked, Grade, Grader
from vspace.limits import DEFAULT_LIMITS
from vspace.model import Model
from vspace.traces.comparison import in_source
from vspace.traces.runs import NOTHING, Boundary, WrittenRun, WrittenStep, canonical
from vspace.verification.programs import Outcome, Program
from vspace.verification.trials import Trial

_GIVING_UP = re.compile(
    r"(?i)collaps|inconsisten|contradict|conflict|empty|insufficient|impossible|cannot|can't|"
    r"\bno\b.{0,20}(?:hypothes|concept|solution|version)|not learnable|fail"
)
_TRACEBACK = re.compile("Traceback|Exception")
NO_INPUT = re.compile(r"EOFError|NoSuchElementException|No line found")


class Layout(NamedTuple):
    """How the data is written."""

    form: Form = "csv"
    header: bool = True
    labels: tuple[str, str] = ("yes", "no")
    class_name: str = "class"


class Result(NamedTuple):
    trial: Trial
    text: str
    """The data file."""
    outcome: Outcome
    grader: Grader
    grade: Grade
    failure: str | None = None
    """How the program failed to run to its end, if it did."""

    @property
    def kind(self) -> Literal["right", "wrong", "crashed", "stopped", "unread"]:
        if self.failure:
            return "stopped" if self.outcome.stopped else "crashed"
        return "right" if self.grade.ok else "wrong" if self.grade.wrong else "unread"

    @property
    def variants(self) -> list[tuple[str, ...]]:
        """The known mistakes that would print the same."""
        return (
            list(self.grader.keys[0].mistakes(self.grade.read[0]))
            if self.kind in ("right", "wrong") and self.grade.read
            else []
        )


@dataclass
class Examiner:
    program: Program
    layout: Layout
    asked: Asked
    usual: set[str] = field(default_factory=set)
    """Gloomy words that the program prints though all is well."""

    def examine(self, trial: Trial) -> Result:
        layout = self.layout
        trial = trial if layout.form == "arff" else trial.as_in_rows()
        data = _dataset(trial, layout)
        text = data.to_arff() if layout.form == "arff" else data.to_csv()
        if layout.form == "csv" and not layout.header:
            text = text.partition("\n")[2]
        grader = Grader.of(Model.untrained(data, trial.language, {}, DEFAULT_LIMITS), data)
        outcome = self.program.run(text, layout.form)
        result = Result(trial, text, outcome, grader, Grade("the output"))
        end = None if self.asked.algorithm == "find-s" else _open_end(grader.keys[0])
        words = {
            word.casefold()
            for word in _GIVING_UP.findall(outcome.output + _last_line(outcome.errors))
        }
        if end is None:
            self.usual |= words
        gives_up = end is not None and bool(words - self.usual)
        # Stopping at a collapse, with an exit code of its own choosing, is no crash.
        is_deliberate = gives_up or (
            end and outcome.code > 0 and not _TRACEBACK.search(outcome.errors)
        )
        if outcome.stopped or (outcome.code and not is_deliberate):
            return result._replace(failure=outcome.stopped or _crash(outcome))
        try:
            runs = grader.read(outcome.output, self.asked)
        except InputError as error:
            return (
                result
                if end
                else result._replace(
                    grade=Grade("the output", error=in_source("the output", error))
                )
            )
        runs = [_forgiven(run, grader.keys[0], end, gives_up) for run in runs]
        return result._replace(grade=grader.judge("the output", runs, self.asked))


def _dataset(trial: Trial, layout: Layout) -> Dataset:
    yes, no = layout.labels
    columns = [*trial.attributes, Attribute(layout.class_name, layout.labels)]
    table = Table.of(
        "trial", columns, [(*e.instance, yes if e.positive else no) for e in trial.examples]
    )
    return Dataset(table, table.columns[-1], yes)


def _open_end(key: Key[Any]) -> int | None:
    """The step from which textbooks differ: a collapse, or only the empty hypothesis left."""
    ends = (k for k, step in enumerate(key.steps) if set(step.G) <= {key.language.bottom})
    return next(ends, None)


def _forgiven(run: WrittenRun, key: Key[Any], end: int | None, gives_up: bool) -> WrittenRun:
    """The run as sets, and right from `end` on if the program saw that it was over."""
    for step in run.all_steps:
        for name, boundary in step.boundaries.items():
            members = dict.fromkeys(
                h for h in boundary.members if name != "G" or canonical(h) != NOTHING
            )
            step.boundaries[name] = boundary._replace(members=tuple(members))
    run = replace(run, is_verbatim=False)
    if end is None or run.learner == "find-s":
        return run
    given = [
        s for s in run.steps[end : end + 1] if not all(b.is_implied for b in s.boundaries.values())
    ]
    last = given[0] if given else run.final
    is_empty = last is None or all(
        canonical(h) == NOTHING for members in last.members.values() for h in members
    )
    if not (is_empty or gives_up) or 0 < len(run.steps) < end:
        return run
    show = key.language.show
    right = [
        WrittenStep(0, {name: Boundary(tuple(map(show, state[name])), 0) for name in state})
        for state in key.states(run.learner)
    ]
    return replace(run, steps=run.steps and run.steps[:end] + right[end:], final=right[-1])


def _last_line(text: str) -> str:
    lines = text.strip().split("\n")
    return next(
        (line for line in lines if line.startswith("Exception in thread")), lines[-1]
    ).strip()[:300]


def _crash(outcome: Outcome) -> str:
    if NO_INPUT.search(outcome.errors):
        return "it waits for input, and gets none. Make it read only its data file."
    ending = f"signal {-outcome.code}" if outcome.code < 0 else f"exit code {outcome.code}"
    return (
        f"it crashed, with {ending}: {_last_line(outcome.errors or outcome.output)}".removesuffix(
            ": "
        )
    )
