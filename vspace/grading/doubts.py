"""No verdict of wrong, where another reading of the text would be right."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from vspace.traces.runs import Aside, Boundary, WrittenRun, canonical, doubt

Texts = Mapping[str, Collection[str]]
"""A state, with its hypotheses as a trace writes them."""


def doubt_a_wrong_boundary(
    run: WrittenRun, name: str, boundary: Boundary, right: Collection[str]
) -> None:
    """The hypotheses mentioned after it may be meant to replace it, add to it or leave it."""
    wanted, claimed = set(map(canonical, right)), set(map(canonical, boundary.members))
    removed: set[object] = set()
    added: set[object] = set()
    for aside in _after(run, boundary.line) if wanted != claimed else ():
        near = set(map(canonical, aside.members))
        (removed if aside.is_removal else added).update(near)
        readings = (
            [claimed - near, claimed - removed, near]
            if aside.is_removal
            else [near, added, claimed | added]
        )
        if aside.is_shared or (near and wanted in readings):
            raise _may_change(aside, name)


def doubt_a_gap(run: WrittenRun, number: int, name: str, is_last: bool = True) -> None:
    """A boundary is not given at this step, but something else is said there."""
    start = max((step.line for step in run.steps[:number]), default=0)
    later = (step.line for step in run.steps[number + 1 :] if step.line > start)
    end = min(later, default=math.inf)
    for aside in run.asides:
        if start < aside.line < end and (is_last or (aside.members and not aside.is_removal)):
            raise _may_change(aside, name)


def doubt_a_collapse(run: WrittenRun, number: int, name: str) -> None:
    """The boundary should be empty, and the end of the text may mean that it is."""
    if number == len(run.steps) - 1 and (run.says_collapsed or run.ends_in_dashes):
        problem = f"this may or may not mean that {name} is empty."
        raise doubt(
            max(step.line for step in run.steps), f"{problem} If it is, write {name} = {{}}."
        )


def doubt_the_count(run: WrittenRun, line: int, right: Sequence[Texts]) -> None:
    """With no numbers, steps at which nothing changes may have been left out."""
    may_be_short = run.is_counted and (run.learner == "find-s" or len(run.steps) < len(right))
    given = _changes([step.members for step in run.steps[1:]])
    first = _changes([step.members for step in run.steps if step.members][:1])
    starts_at_the_end = len(run.steps) < len(right) and first == _changes(right[-1:])
    if may_be_short and (given == _changes(right[1:]) or starts_at_the_end):
        raise doubt(line, "the steps have no numbers, and some seem to be left out. Number them.")


def _changes(states: Sequence[Texts]) -> list[object]:
    as_sets = ({name: set(map(canonical, state[name])) for name in state} for state in states)
    return [state for state, _ in groupby(as_sets)]


def _after(run: WrittenRun, line: int) -> list[Aside]:
    """The asides from this line on, until the next step begins."""
    given = (
        [b.line for b in step.boundaries.values() if not b.is_implied] for step in run.all_steps
    )
    starts = [*(min(lines) for lines in given if lines), *run.heading_lines]
    end = min((start for start in starts if start > line), default=math.inf)
    return [aside for aside in run.asides if line <= aside.line < end]


def _may_change(aside: Aside, name: str) -> Exception:
    remedy = f"End each step with the whole set, as in {name} = {{...}}."
    return doubt(aside.line, f"this may or may not change {name}. {remedy}")
