"""One HTML page that steps through a run. It holds its styles, its scripts and the run as JSON."""

import hashlib
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from itertools import islice
from string import Template
from typing import Any

from vspace.core.examples import Example, named_values
from vspace.core.language import H, Language
from vspace.core.learner import Step
from vspace.core.space import Space
from vspace.counts import log10, magnitude
from vspace.errors import InputError, option
from vspace.languages import name_of
from vspace.limits import in_time
from vspace.page.practice import practice_data
from vspace.questions.conflicts import minimal_conflict
from vspace.questions.sizes import count_steps
from vspace.text import cell, plural, printable, row_list, series
from vspace.traces.writing import MESSAGES, label
from vspace.views.diagnosis import conflict_reason
from vspace.views.explain import MOST, Narrator, outcome
from vspace.views.lattice import (
    SCREEN,
    Boundaries,
    Diagram,
    Role,
    layout,
    version_space,
    whole_lattice,
)
from vspace.views.notation import is_wide, phrase
from vspace.views.pictures import SIGNATURE, Axis, ranges

MAX_STEPS = 5000
MAX_PRACTICE_STEPS = 200
_STYLES = ["page.css", "picture.css", "practice.css"]
_SCRIPTS = ["page.js", "lattice.js", "plot.js", "practice.js", "main.js"]
_MARK = "\t"
"""It stands on both sides of a hypothesis in a sentence. Users' text holds no bare tab."""


def page(
    start: Space[Any],
    examples: Iterable[Example],
    step: int,
    title: str,
    concept: str | None,
    practice: bool,
    version_space_only: bool,
) -> str:
    language, remaining = start.language, iter(examples)
    rows = _rows(start, remaining, practice)
    name: Callable[[Any], str] = cache(lambda h: phrase(language, h))

    def marked(h: Any) -> str:
        return _MARK + name(h) + _MARK

    with start.limits.deadline("Making the page", "draw an .svg, or use fewer rows").imposed():
        steps = _steps(start, rows)
        changes = _changes(start, steps)
        history, used = list(changes.values()), len(steps) - 1
        unused = len(rows) - used + sum(1 for _ in in_time(remaining))
        run = {
            "attributes": [printable(attribute.name) for attribute in language.attributes],
            "start": min(step, used),
            "steps": list(_told(language, steps, changes, marked)),
            "states": list(_states(language, steps, changes, name)),
            "collapse": None if steps[-1].S else _collapse(start, rows[:used], unused),
            "practice": practice_data(language, steps, marked) if practice else None,
        }
        if len(ranges(language, language.top)) > 1:
            run |= _plot(language, rows[:used], history, practice)
        else:
            run |= _lattices(history, practice, version_space_only)
    # With no < in it, the data cannot end its script element, whatever the values are.
    data = json.dumps(run, separators=(",", ":")).replace("<", "\\u003c")
    return Template(_asset("page.html")).substitute(
        signature=SIGNATURE,
        title=escape(printable(title)),
        concept=escape(printable(concept or _concept(rows))),
        language=escape(
            name_of(type(language)) + (" with a taxonomy" if language.taxonomy_parents else "")
        ),
        width="wide" if is_wide(language) else "",
        css="\n".join(map(_asset, _STYLES)),
        script="\n".join(map(_asset, _SCRIPTS)),
        run=data,
        digest=hashlib.sha256(data.encode()).hexdigest()[:16],
    )


def _asset(name: str) -> str:
    return files("vspace.page").joinpath(name).read_text("utf-8")


def _concept(rows: Sequence[Example]) -> str:
    labels = dict.fromkeys(row.label for row in rows if row.positive and row.label is not None)
    return series(labels, "or") or "the positive examples"


# The run


def _rows(start: Space[Any], examples: Iterator[Example], practice: bool) -> list[Example]:
    """The examples of the run, which a collapse may end within the limit."""
    most = MAX_PRACTICE_STEPS if practice else MAX_STEPS
    rows = list(islice(examples, most + 1))
    if len(rows) > most and start.after(rows[:-1]).S:
        what, remedy = (option("practice"), "leave it out") if practice else ("a page", "an .svg")
        raise InputError(f"{what} has a limit of {most:,} steps. Use fewer rows, or {remedy}.")
    if practice and not (rows and start.S):
        raise InputError(f"{option('practice')} needs examples to learn from, and there are none.")
    return rows


def _steps(start: Space[Any], rows: list[Example]) -> list[Step[Any]]:
    """A step that changes nothing shares the boundaries before it, which may be large."""
    steps: list[Step[Any]] = []
    for step in in_time(start.steps(rows)):
        is_same = steps and (step.S, step.G) == (steps[-1].S, steps[-1].G)
        steps.append(steps[-1]._replace(example=step.example) if is_same else step)
    return steps


def _changes(start: Space[Any], steps: list[Step[Any]]) -> dict[int, Boundaries]:
    """The version space at the start, and after each step that changes it."""
    numbers = [n for n in range(1, len(steps)) if steps[n][1:] != steps[n - 1][1:]]
    lessons = [example for n in numbers if (example := steps[n].example)]
    sizes = (counted.version_space for counted in in_time(count_steps(start, lessons)))
    return {
        n: Boundaries(start.language, steps[n].S, steps[n].G, len(steps[n].G), size)
        for n, size in zip([0, *numbers], sizes, strict=True)
    }


# The words

_MOST_MEMBERS = 24
"""How many members of a boundary are named: of the new, the gone and the kept ones each."""
_MOST_AMONG_MANY = 3
"""How many hypotheses the narration names at a time, if a boundary grows large."""


def _told(
    language: Language[H],
    steps: Sequence[Step[H]],
    changes: Mapping[int, Boundaries],
    show: Callable[[H], str],
) -> Iterator[dict[str, Any]]:
    """Each step's example and narration, and the number of its state."""
    is_large = any(len(step.S) + len(step.G) > _MOST_MEMBERS for step in steps)
    narrator, state = Narrator(language, show, _MOST_AMONG_MANY if is_large else MOST), -1
    for number, step in enumerate(in_time(steps)):
        state += number in changes
        entry = {
            "state": state,
            "subscript": label(language, "", number),
            "narration": narrator.tell(step),
        }
        if example := step.example:
            cells = list(map(cell, example.instance))
            entry |= {"row": example.row, "sign": example.sign, "cells": cells}
        yield entry


def _states(
    language: Language[H],
    steps: Sequence[Step[H]],
    changes: Mapping[int, Boundaries],
    name: Callable[[H], str],
) -> Iterator[dict[str, Any]]:
    """The version space after each change. The steps up to the next change share it."""
    for number, boundaries in in_time(changes.items()):
        before, step, size = steps[max(0, number - 1)], steps[number], boundaries.size
        yield {
            "step": number,
            "S": _boundary(name, before.S, step.S),
            "G": _boundary(name, before.G, step.G),
            "between": boundaries.between(),
            "status": step.status,
            "message": MESSAGES.get(step.status, ""),
            "outcome": outcome(language, step),
            "size": magnitude(size),
            "digits": None if size == math.inf else round(log10(size + 1), 3),
        }


def _boundary(name: Callable[[H], str], old: Sequence[H], new: Sequence[H]) -> dict[str, Any]:
    was, now = set(old), set(new)
    kinds = {
        "new": [h for h in new if h not in was],
        "gone": [h for h in old if h not in now],
        "kept": [h for h in new if h in was],
    }
    return {
        kind: {"count": len(members), "names": [name(h) for h in members[:_MOST_MEMBERS]]}
        for kind, members in kinds.items()
    }


def _collapse(start: Space[Any], rows: Sequence[Example], unused: int) -> dict[str, Any]:
    """The steps whose rows are in conflict, and why. A line that starts with blanks is a row."""
    language, conflict = start.language, tuple[Example, ...]()
    if Space.whole(language, start.limits).after(rows).S:
        lines = ["The conflict involves examples that the saved model had already learned."]
    else:
        conflict = minimal_conflict(language, rows, start.limits)
        named = row_list([example.row for example in conflict])
        lines = [
            f"No hypothesis fits {named}, though one fits if any of them is left out.",
            *(
                f"  Row {e.row}, {e.sign}: {named_values(language.attributes, e.instance)}"
                for e in conflict
            ),
            conflict_reason(language, conflict),
        ]
    return {
        "steps": [rows.index(example) + 1 for example in conflict],
        "lines": lines,
        "unused": f"{plural(unused, 'later row was', 'later rows were')} not used."
        if unused
        else "",
    }


# The lattice

_REDRAW_BELOW = 1 / 3
"""A drawn space stays in place while this share of it is left, so that one sees what goes."""


def _lattices(
    history: list[Boundaries], practice: bool, version_space_only: bool
) -> dict[str, Any]:
    """Each state's scene is a list of diagrams, the largest first. The page picks one that fits."""
    whole = None if version_space_only else whole_lattice(history[0], SCREEN, phrase)
    kept, scenes = whole, []
    lattices: dict[str, int] = {}
    for number, now in enumerate(in_time(history)):
        own = version_space(now, SCREEN, phrase)
        if not whole and not (kept and _still_serves(kept, now)):
            kept = own
        if own and kept and len(own.nodes) == len(kept.nodes):
            own = None
        # In practice, the layout must not betray which hypotheses will last.
        known = history[: number + 1] if practice else history
        scene = []
        for drawn in filter(None, [kept, own]):
            lattice = json.dumps(_lattice(drawn, known if drawn is whole else []))
            roles = [_role(h, history[max(0, number - 1)], now) for h in drawn.hypotheses]
            is_earlier = drawn is not whole and len(drawn.nodes) > now.size
            scene.append(
                {
                    "lattice": lattices.setdefault(lattice, len(lattices)),
                    "roles": roles,
                    "caption": "Part of the lattice." if is_earlier else drawn.caption,
                }
            )
        scenes.append(scene)
    return {"lattices": list(map(json.loads, lattices)), "scenes": scenes}


def _still_serves(drawn: Diagram, now: Boundaries) -> bool:
    return not now.S or now.size >= _REDRAW_BELOW * len(drawn.nodes)


def _role(h: Any, before: Boundaries, now: Boundaries) -> str:
    role = now.role(h)
    is_just_out = role is Role.ELIMINATED and before.role(h) is not Role.ELIMINATED
    return f"{role} just" if is_just_out else role


def _lattice(drawn: Diagram, history: Sequence[Boundaries]) -> dict[str, Any]:
    """Its layout, with the hypotheses that last longest in this history in the middle."""
    lifetimes = [sum(b.role(h) is not Role.ELIMINATED for b in history) for h in drawn.hypotheses]
    width, height, boxes, gap = layout(drawn, SCREEN, lifetimes)
    return {
        "width": round(width),
        "height": round(height),
        "gap": round(gap),
        "labels": [node.lines for node in drawn.nodes],
        "boxes": [[round(number) for number in box] for box in boxes],
        "edges": drawn.edges,
    }


# The plot

_MOST_RECTANGLES = 24


def _plot(
    language: Language[Any], rows: Sequence[Example], history: list[Boundaries], practice: bool
) -> dict[str, Any]:
    """Each place is a fraction of its axis, so that any two axes make a plane of any size."""
    last_S = next((state.S for state in reversed(history) if state.S), [language.top])
    box = ranges(language, last_S[0]) or ranges(language, language.top)
    axes, data, outside = [], [], []
    for i, attribute in enumerate(language.attributes):
        values = [v if isinstance(v := row.instance[i], int | float) else None for row in rows]
        numbers = [v for v in values if v is not None]
        axis = Axis([*numbers, *box[i]], attribute.kind == "integer", 0, 1)
        axes.append(axis)
        places = [None if v is None else round(axis(v), 4) for v in values]
        data.append({"ticks": axis.ticks(most=400), "places": places})
        outside.append(sum(not box[i][0] <= v <= box[i][1] for v in numbers))
    # At first, show the two attributes in which most examples lie outside the last S.
    # In practice, that would betray which attributes matter.
    first = [0, 1] if practice else sorted(sorted(range(len(axes)), key=lambda i: -outside[i])[:2])
    scenes = [
        {"S": _boxes(language, axes, state.S), "G": _boxes(language, axes, state.G)}
        for state in in_time(history)
    ]
    return {"plot": {"axes": data, "first": first}, "scenes": scenes}


def _boxes(language: Language[Any], axes: list[Axis], members: Sequence[Any]) -> list[Any]:
    """For each member, its ends on those axes on which it has any."""
    return [
        {
            i: [round(axes[i](end), 4) for end in ends]
            for i, ends in enumerate(box)
            if ends != (-math.inf, math.inf)
        }
        for h in members[:_MOST_RECTANGLES]
        if (box := ranges(language, h))
    ]
