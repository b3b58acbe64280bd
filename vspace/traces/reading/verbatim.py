"""The steps of a trace in Weka's own form, where every line has its place."""

from collections.abc import Sequence

from vspace.core.learner import Status
from vspace.traces.reading.statements import Item, Statement
from vspace.traces.runs import Boundary, WrittenStep, doubt


def verbatim_steps(items: Sequence[Item]) -> list[WrittenStep]:
    """An Instance: line starts a step, and so does a second S or G. Nothing is filled in."""
    steps: list[WrittenStep] = []
    for item in items:
        if isinstance(item, Statement):
            _add(steps, item)
        elif item.kind == "checking":  # Find-S looks back at the negatives.
            break
        elif item.kind == "instance":
            steps.append(WrittenStep(item.line, instance=()))
        elif steps and item.kind == "row" and steps[-1].instance == () and not steps[-1].boundaries:
            steps[-1].instance = tuple(item.value)
        elif steps and item.kind in ("converged", "collapsed"):
            steps[-1].message = Status(item.kind)
    # Weka prints the last S and G once more after the trace.
    if len(steps) > 1:
        before, last = steps[-2:]
        if before.instance is not None and last.instance is None and last.members == before.members:
            before.message = before.message or last.message
            steps.pop()
    return steps


def _add(steps: list[WrittenStep], statement: Statement) -> None:
    name, members = statement.name, tuple(statement.members or ())
    if not statement.is_boundary:
        return
    if statement.is_unread:
        raise doubt(statement.line, f"could not read this {name}. A bracket may be missing.")
    if not steps or name in steps[-1].boundaries:
        steps.append(WrittenStep(statement.line))
    if statement.members is None and len(steps) > 1:
        members = steps[-2].members.get(name, ())
    steps[-1].boundaries[name] = Boundary(members, statement.line)
