"""The page's pictures, laid out and ready to draw: a plot if there can be one, or lattices."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from vspace.core.language import Language
from vspace.core.step import Step
from vspace.limits import in_time
from vspace.views.diagram import SCREEN, Diagram, Outline, Role, part_of_lattice, whole_lattice
from vspace.views.labels import phrase
from vspace.views.layout import layout
from vspace.views.plot import Axis

_MOST_RECTANGLES = 24
_REDRAW_BELOW = 1 / 3
"""A drawn space stays in place while this share of it is left, so that one sees what goes."""


def scenes_data(
    language: Language[Any], steps: Sequence[Step[Any]], changes: Mapping[int, Outline]
) -> dict[str, Any]:
    """There is a scene for each change."""
    outlines = list(changes.values())
    if len(language.ranges(language.top) or ()) > 1:
        return _plot(language, steps, outlines)
    return _lattices(outlines)


def _lattices(outlines: list[Outline]) -> dict[str, Any]:
    drawn = whole = whole_lattice(outlines[0], SCREEN, phrase)
    lattices, scenes = [], []
    if whole:
        caption = f"The whole lattice of {len(whole.nodes)} hypotheses."
        lattices.append(_lattice(whole, caption, _lifetimes(whole, outlines)))
    for outline in in_time(outlines):
        if not drawn or not (whole or _still_serves(drawn, outline)):
            drawn = part_of_lattice(outline, SCREEN, phrase)
            caption = "Only the boundaries." if drawn.is_summary else "Part of the lattice."
            lattices.append(_lattice(drawn, caption if outline.S else ""))
        roles = [outline.role(h) for h in drawn.hypotheses] or [node.role for node in drawn.nodes]
        scenes.append({"lattice": len(lattices) - 1, "roles": roles})
    return {"lattices": lattices, "scenes": scenes}


def _still_serves(drawn: Diagram, outline: Outline) -> bool:
    if drawn.is_summary:
        return False
    return not outline.S or outline.size >= _REDRAW_BELOW * len(drawn.nodes)


def _lifetimes(drawn: Diagram, outlines: list[Outline]) -> list[int]:
    return [sum(o.role(h) is not Role.ELIMINATED for o in outlines) for h in drawn.hypotheses]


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
    language: Language[Any], steps: Sequence[Step[Any]], outlines: list[Outline]
) -> dict[str, Any]:
    """Each place is a fraction of its axis, so that any two axes make a plane of any size."""
    instances = [step.example.instance for step in steps if step.example]
    last_S = next((outline.S for outline in reversed(outlines) if outline.S), [language.top])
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
        {"S": _boxes(language, axes, outline.S), "G": _boxes(language, axes, outline.G)}
        for outline in in_time(outlines)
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
