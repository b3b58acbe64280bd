"""Where the nodes of a diagram stand, for SVG, TikZ and the page alike. The unit is SVG's."""

from collections.abc import Sequence
from typing import NamedTuple

from vspace.views.crossings import untangled
from vspace.views.diagram import ROOMY, TIGHT, Diagram, Role, Room
from vspace.views.svg import COLUMN, LINE

_PADDING = 11
"""Above and below a label, together."""


class Box(NamedTuple):
    x: float
    """The middle."""
    top: float
    width: float
    height: float

    @property
    def bottom(self) -> float:
        return self.top + self.height


class Layout(NamedTuple):
    width: float
    height: float
    boxes: Sequence[Box]


def layout(diagram: Diagram, room: Room, lifetimes: Sequence[int] = ()) -> Layout:
    """`lifetimes` says how long each node stays in the version space, where that is known."""
    ranks: Sequence[Sequence[int]] = diagram.ranks
    if not diagram.is_summary:
        ranks = untangled(tuple(map(tuple, ranks)), tuple(diagram.edges))
        if any(diagram.lines(rank) > 1 for rank in ranks):
            lifetimes = lifetimes or [node.role is not Role.ELIMINATED for node in diagram.nodes]
            ranks = [_gathered(rank, lifetimes) for rank in ranks]
    paddings = [ROOMY if diagram.columns(r, ROOMY) <= room.columns else TIGHT for r in ranks]
    spans = [COLUMN * diagram.columns(r, p) for r, p in zip(ranks, paddings, strict=True)]
    heights = [LINE * diagram.lines(rank) + _PADDING for rank in ranks]
    width, drop = max(spans), _drop(diagram, room, max(spans), heights)
    boxes, top = {}, 0.0
    for rank, padding, span, height in zip(ranks, paddings, spans, heights, strict=True):
        # Narrow ranks spread out, which keeps their edges steep.
        most = max(span, min(width, COLUMN * room.columns))
        spread = span if diagram.is_summary else most * (span / most) ** 0.35
        left = (width - spread) / 2
        for i in rank:
            letters = diagram.nodes[i].columns
            share = COLUMN * (letters + padding) + (spread - span) / len(rank)
            boxes[i] = Box(left + share / 2, top, COLUMN * (letters + 0.55 * padding), height)
            left += share
        top += height + drop
    return Layout(width, top - drop, [boxes[i] for i in range(len(boxes))])


def _drop(diagram: Diagram, room: Room, width: float, heights: Sequence[float]) -> float:
    """The height of the edges between two ranks."""
    wanted = 34 if diagram.is_summary or len(heights) > 12 else max(56, min(110, width / 12))
    spare = (LINE * (room.lines - 3) - sum(heights)) / max(1, len(heights) - 1)
    return max(28, min(wanted, spare))


def _gathered(rank: Sequence[int], lifetimes: Sequence[int]) -> list[int]:
    """The rank with those that last longest in the middle, where they can be seen together."""
    gathered: list[int] = []
    for lifetime in sorted({lifetimes[i] for i in rank}, reverse=True):
        alike = [i for i in rank if lifetimes[i] == lifetime]
        half = (len(alike) + len(gathered) % 2) // 2
        gathered = alike[:half] + gathered + alike[half:]
    return gathered
