"""One self-contained HTML page that steps through a run."""

import hashlib
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from itertools import islice
from string import Template
from typing import Any

from vspace.core.examples import Example
from vspace.core.language import H, Language
from vspace.core.learner import Step
from vspace.core.space import Space
from vspace.counts import log10, magnitude
from vspace.errors import InputError, option
from vspace.limits import in_time
from vspace.page.practice import MARK, practice_data
from vspace.questions.sizes import count_steps
from vspace.text import cell, printable
from vspace.traces.writing import MESSAGES, label
from vspace.views.explain import MOST, Narrator
from vspace.views.lattice import (
    SCREEN,
    Boundaries,
    Diagram,
    Role,
    layout,
    part_of_lattice,
    whole_lattice,
)
from vspace.views.notation import is_wide, phrase
from vspace.views.plot import Axis

MAX_STEPS = 5000
MAX_PRACTICE_STEPS = 200
_STYLES = ["page.css", "picture.css", "practice.css"]
_SCRIPTS = ["page", "picture", "practice", "main"]


def page(
    title: str, start: Space[Any], examples: Iterable[Example], first_step: int, practice: bool
) -> str:
    rows, language = _rows(start, examples, practice), start.language
    with start.limits.deadline("Making the page", "draw an .svg, or use fewer rows").imposed():
        steps = _steps(start, rows)
        changes = _changes(start, steps)
        run = {
            "attributes": [printable(attribute.name) for attribute in language.attributes],
            "start": min(first_step, len(steps) - 1),
            **story_data(language, steps, changes),
            **scenes_data(language, steps, changes),
            "practice": practice_data(language, steps) if practice else None,
        }
    # With no < in it, the data cannot end its script element, whatever the values are.
    data = json.dumps(run, separators=(",", ":")).replace("<", "\\u003c")
    return Template(_text("page.html")).substitute(
        title=escape(printable(title)),
        width="wide" if is_wide(language) else "",
        css="\n".join(map(_text, _STYLES)),
        script="\n".join(_text(f"{name}.js") for name in _SCRIPTS),
        run=data,
        digest=hashlib.sha256(data.encode()).hexdigest()[:16],
    )


def _rows(start: Space[Any], examples: Iterable[Example], practice: bool) -> list[Example]:
    """The examples of the run, which a collapse may end within the limit."""
    most = MAX_PRACTICE_STEPS if practice else MAX_STEPS
    rows = list(islice(examples, most + 1))
    if len(rows) > most and start.after(rows[:-1]).S:
        what, remedy = (
            (f"{option('practice')}", "leave it out") if practice else ("a page", "an .svg")
        )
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


def _text(name: str) -> str:
    return files("vspace.page").joinpath(name).read_text("utf-8")


_MOST_MEMBERS = 24
"""Of each kind: new, gone and kept."""
_MOST_AMONG_MANY = 3
"""How many hypotheses the narration names at a time, if a boundary grows large."""


def story_data(
    language: Language[H], steps: Sequence[Step[H]], changes: Mapping[int, Boundaries]
) -> dict[str, Any]:
    """`states` has an entry for each change, which the steps up to the next one share."""
    name: Callable[[Any], str] = cache(lambda h: phrase(language, h))
    is_large = any(len(step.S) + len(step.G) > _MOST_MEMBERS for step in steps)
    most = _MOST_AMONG_MANY if is_large else MOST
    narrator = Narrator(language, lambda h: MARK + name(h) + MARK, most)
    told, states = [], list[dict[str, Any]]()
    for number, step in enumerate(in_time(steps)):
        if number in changes:
            before, size = steps[max(0, number - 1)], changes[number].size
            state = {
                "step": number,
                "S": _boundary(name, before.S, step.S),
                "G": _boundary(name, before.G, step.G),
                "status": step.status,
                "message": MESSAGES.get(step.status, ""),
                "size": magnitude(size),
                "digits": None if size == math.inf else round(log10(size + 1), 3),
            }
            states.append(state)
        entry = {
            "state": len(states) - 1,
            "subscript": label(language, "", number),
            "narration": narrator.tell(step),
        }
        if example := step.example:
            cells = list(map(cell, example.instance))
            entry |= {"row": example.row, "sign": example.sign, "cells": cells}
        told.append(entry)
    return {"steps": told, "states": states}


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


_MOST_RECTANGLES = 24
_REDRAW_BELOW = 1 / 3
"""A drawn space stays in place while this share of it is left, so that one sees what goes."""


def scenes_data(
    language: Language[Any], steps: Sequence[Step[Any]], changes: Mapping[int, Boundaries]
) -> dict[str, Any]:
    """There is a scene for each change."""
    history = list(changes.values())
    if len(language.ranges(language.top) or ()) > 1:
        return _plot(language, steps, history)
    return _lattices(history)


def _lattices(history: list[Boundaries]) -> dict[str, Any]:
    drawn = whole = whole_lattice(history[0], SCREEN, phrase)
    lattices, scenes = [], []
    if whole:
        caption = f"The whole lattice of {len(whole.nodes)} hypotheses."
        lattices.append(_lattice(whole, caption, _lifetimes(whole, history)))
    for boundaries in in_time(history):
        if not drawn or not (whole or _still_serves(drawn, boundaries)):
            drawn = part_of_lattice(boundaries, SCREEN, phrase)
            caption = "Only the boundaries." if drawn.is_summary else "Part of the lattice."
            lattices.append(_lattice(drawn, caption if boundaries.S else ""))
        roles = [boundaries.role(h) for h in drawn.hypotheses] or [
            node.role for node in drawn.nodes
        ]
        scenes.append({"lattice": len(lattices) - 1, "roles": roles})
    return {"lattices": lattices, "scenes": scenes}


def _still_serves(drawn: Diagram, boundaries: Boundaries) -> bool:
    if drawn.is_summary:
        return False
    return not boundaries.S or boundaries.size >= _REDRAW_BELOW * len(drawn.nodes)


def _lifetimes(drawn: Diagram, history: list[Boundaries]) -> list[int]:
    return [sum(o.role(h) is not Role.ELIMINATED for o in history) for h in drawn.hypotheses]


def _lattice(drawn: Diagram, caption: str, lifetimes: Sequence[int] = ()) -> dict[str, Any]:
    width, height, boxes = layout(drawn, SCREEN, lifetimes)
    return {
        "caption": caption,
        "isSummary": drawn.is_summary,
        "width": round(width),
        "height": round(height),
        "labels": [node.lines for node in drawn.nodes],
        "boxes": [[round(number) for number in box] for box in boxes],
        "edges": drawn.edges,
    }


def _plot(
    language: Language[Any], steps: Sequence[Step[Any]], history: list[Boundaries]
) -> dict[str, Any]:
    """Each place is a fraction of its axis, so that any two axes make a plane of any size."""
    instances = [step.example.instance for step in steps if step.example]
    last_S = next(
        (boundaries.S for boundaries in reversed(history) if boundaries.S), [language.top]
    )
    box = language.ranges(last_S[0]) or [(-math.inf, math.inf)] * len(language.attributes)
    axes, data, outside = [], [], []
    for i, attribute in enumerate(language.attributes):
        values = [v if isinstance(v := x[i], int | float) else None for x in instances]
        numbers = [v for v in values if v is not None]
        axis = Axis([*numbers, *box[i]], attribute.kind == "integer", 0, 1)
        axes.append(axis)
        places = [None if v is None else round(axis(v), 4) for v in values]
        data.append({"ticks": axis.ticks(most=400), "places": places})
        outside.append(sum(not box[i][0] <= v <= box[i][1] for v in numbers))
    # At first, show the two attributes in which most examples lie outside S.
    best = sorted(sorted(range(len(axes)), key=lambda i: -outside[i])[:2])
    scenes = [
        {"S": _boxes(language, axes, boundaries.S), "G": _boxes(language, axes, boundaries.G)}
        for boundaries in in_time(history)
    ]
    return {"plot": {"axes": data, "first": best}, "scenes": scenes}


def _boxes(language: Language[Any], axes: list[Axis], members: Sequence[Any]) -> list[Any]:
    """For each member, its ends on those axes on which it has any."""
    return [
        {
            i: [round(axes[i](end), 4) for end in ends]
            for i, ends in enumerate(ranges)
            if ends != (-math.inf, math.inf)
        }
        for h in members[:_MOST_RECTANGLES]
        if (ranges := language.ranges(h))
    ]
