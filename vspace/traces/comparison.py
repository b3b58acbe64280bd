"""Whether two traces say the same, and if not, where they part."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile, zip_longest
from typing import NamedTuple

from vspace.core.learner import Status
from vspace.text import cited, printable, series
from vspace.traces.runs import WrittenRun, WrittenStep, canonical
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


def compare_runs(a: Sequence[WrittenRun], b: Sequence[WrittenRun]) -> Difference | None:
    for first, second in zip_longest(a, b):
        if first is None or second is None:
            reason = f"the {'second' if first else 'first'} trace lacks this whole run"
            return Difference(0, [reason], (first or second).heading)
        if first.heading != second.heading:
            names = [cited(run.heading) if run.heading else "no class" for run in (first, second)]
            return Difference(0, [f"the first trace is headed {names[0]}, the second {names[1]}"])
        if first.scope != second.scope:
            reason = f"the {'second' if first.steps else 'first'} trace gives only the end"
            return Difference(0, [reason], first.heading)
        if difference := _compare_steps(first, second):
            return difference
    return None


def _compare_steps(a: WrittenRun, b: WrittenRun) -> Difference | None:
    first, second = (run.steps or [run.final or WrittenStep()] for run in (a, b))
    said = zip_longest(
        new_messages(s.message for s in first), new_messages(s.message for s in second)
    )
    has_messages = all(run.has_header or any(s.instance for s in run.steps) for run in (a, b))
    # By hand or by program, the initial state is a convention, and may be left out.
    both_start = not a.steps or all(run.is_verbatim for run in (a, b))
    for number, (x, y) in enumerate(zip_longest(first, second)):
        messages = next(said) if has_messages else (None, None)
        if number == 0 and not both_start and _is_conventional(first, second):
            continue
        if reasons := list(_reasons(x, y, *messages)):
            return Difference(number, reasons, a.heading, ",".join((x or y).instance or ()))
    ends = [run.final or steps[-1] for run, steps in ((a, first), (b, second))]
    reasons = list(_reasons(ends[0], ends[1], None, None))
    return Difference(len(first) - 1, reasons, a.heading) if reasons else None


def _is_conventional(*traces: Sequence[WrittenStep]) -> bool:
    return any(
        len(steps[0].boundaries) < max(1, len(steps[-1].boundaries))
        or (steps[1:] and steps[0].members == steps[1].members)
        for steps in traces
    )


def new_messages(messages: Iterable[Status | None]) -> Iterator[Status | None]:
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
    for name in "SGh":
        first, second = a.members.get(name), b.members.get(name)
        if first is None or second is None:
            if first is not second:
                yield f"the {'first' if first is None else 'second'} trace has no {name}"
        elif first != second:
            if missing := _surplus(first, second):
                yield f"missing from the second trace's {name}: {series(missing)}"
            if extra := _surplus(second, first):
                yield f"extra in the second trace's {name}: {series(extra)}"
    if a_says != b_says:
        for which, message in (("first", a_says), ("second", b_says)):
            if message:
                yield f'only the {which} trace says "{MESSAGES[message]}"'


def _surplus(these: Sequence[str], those: Sequence[str]) -> list[str]:
    mine, theirs = Counter(these), Counter(those)
    spelling = {canonical(h): h for h in mine - theirs}
    counts = Counter(map(canonical, (mine - theirs).elements()))
    return [spelling[key] for key in counts - Counter(map(canonical, (theirs - mine).elements()))]


def compare_bytes(a: str, runs: Sequence[WrittenRun], b: str) -> Difference | None:
    """The first line that differs at all, placed in the steps of the first trace."""
    if a == b:
        return None
    for number, (x, y) in enumerate(zip_longest(a.split("\n"), b.split("\n")), 1):
        if x != y:
            begun = [
                (run.heading, index)
                for run in runs
                for index, step in enumerate(run.steps)
                if step.line <= number
            ]
            heading, step = begun[-1] if begun else (None, 0)
            same = takewhile(lambda pair: pair[0] == pair[1], zip(x or "", y or "", strict=False))
            column = sum(1 for _ in same)
            first, second = (
                "the end" if z is None else cited(z[max(0, column - 30) :]) for z in (x, y)
            )
            return Difference(step, [f"line {number} has {first} against {second}"], heading)
    return None
