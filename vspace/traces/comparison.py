"""Whether two traces say the same, and if not, where they part."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile, zip_longest
from operator import eq
from typing import NamedTuple

from vspace._util.notation import printable
from vspace._util.prose import cited, series
from vspace.core.language import Written
from vspace.core.step import Status
from vspace.traces.boundaries import canonical, spelled
from vspace.traces.reading import WrittenRun, WrittenStep
from vspace.traces.writing import MESSAGES


class Difference(NamedTuple):
    """The first step at which a trace goes wrong. Step 0 is the initial state."""

    step: int
    reasons: list[str]
    heading: str | None = None
    """The class, where each has its own run."""
    instance: str | None = None

    @property
    def place(self) -> str:
        which = "the initial state" if self.step == 0 and not self.instance else self.instance
        within = f" of class {printable(self.heading)}" if self.heading is not None else ""
        return f"step {self.step}{within}" + (f" ({printable(which)})" if which else "")


def compare(a: Sequence[WrittenRun], b: Sequence[WrittenRun]) -> Difference | None:
    """How the second trace differs from the first."""
    for first, second in zip_longest(a, b):
        if first is None or second is None:
            reason = f"the {'second' if first else 'first'} trace lacks this whole run"
            return Difference(0, [reason], (first or second).heading)
        if first.heading != second.heading:
            names = [cited(run.heading) if run.heading else "no class" for run in (first, second)]
            return Difference(0, [f"the first trace is headed {names[0]}, the second {names[1]}"])
        said = zip_longest(
            news(s.message for s in first.steps), news(s.message for s in second.steps)
        )
        for number, (x, y) in enumerate(zip_longest(first.steps, second.steps)):
            if reasons := list(_reasons(x, y, *next(said))):
                instance = ",".join((x or y).instance or ())
                return Difference(number, reasons, first.heading, instance)
    return None


def news(messages: Iterable[Status | None]) -> Iterator[Status | None]:
    """The messages, less those that only repeat the last one."""
    last = None
    for message in messages:
        yield None if message == last else message
        last = message or last


def _reasons(
    a: WrittenStep | None, b: WrittenStep | None, a_says: Status | None, b_says: Status | None
) -> Iterator[str]:
    if a is None or b is None:
        yield f"the {'first' if a is None else 'second'} trace stops before this step"
        return
    if a.instance and b.instance and a.instance != b.instance:
        yield f"the second trace has another instance: {','.join(b.instance)}"
    for name in "SG":
        first, second = a.boundaries.get(name), b.boundaries.get(name)
        if first is None or second is None:
            if first is not second:
                yield f"the {'first' if first is None else 'second'} trace has no {name}"
        elif first != second:
            if missing := surplus(first, second):
                yield f"missing from the second trace's {name}: {series(map(spelled, missing))}"
            if extra := surplus(second, first):
                yield f"extra in the second trace's {name}: {series(map(spelled, extra))}"
    if a_says != b_says:
        for which, message in (("first", a_says), ("second", b_says)):
            if message:
                yield f'only the {which} trace says "{MESSAGES[message]}"'


def surplus(these: Sequence[Written], those: Sequence[Written]) -> list[Written]:
    spelling = {canonical(h): h for h in these}
    counts = Counter(map(canonical, these)) - Counter(map(canonical, those))
    return [spelling[key] for key in counts]


def compare_bytes(a: str, runs: Sequence[WrittenRun], b: str) -> Difference | None:
    """The first line that differs at all, placed in the steps of the first trace."""
    for number, (x, y) in enumerate(zip_longest(a.split("\n"), b.split("\n")), 1):
        if x != y:
            begun = [
                (run.heading, index)
                for run in runs
                for index, step in enumerate(run.steps)
                if step.line <= number
            ]
            heading, step = begun[-1] if begun else (None, 0)
            column = sum(takewhile(bool, map(eq, x or "", y or "")))
            first, second = (
                "the end" if z is None else cited(z[max(0, column - 30) :]) for z in (x, y)
            )
            return Difference(step, [f"line {number} has {first} against {second}"], heading)
    return None
