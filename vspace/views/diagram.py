"""Which hypotheses a picture of the lattice shows: all, the version space, or its boundaries."""

import math
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import chain, count, islice
from typing import Any, NamedTuple

from vspace._util.prose import magnitude, plural
from vspace.core.language import Language
from vspace.core.space import Space

MAX_NODES = 150
MAX_COLUMNS = 215
"""The widest rank, in characters."""
_LABEL_COLUMNS = 44
_BOUNDARY_MEMBERS = 12
_BAND_COLUMNS = 140


class Role(StrEnum):
    G = "general"
    S = "specific"
    BOTH = "converged"
    MEMBER = "member"
    ELIMINATED = "eliminated"
    NOTE = "note"


class Node(NamedTuple):
    lines: tuple[str, ...]
    role: Role

    @property
    def columns(self) -> int:
        return max(map(columns, self.lines))


Edge = tuple[int, int]
"""From a node to one directly below it."""


class Diagram(NamedTuple):
    caption: str
    nodes: Sequence[Node]
    ranks: Sequence[Sequence[int]]
    """The most general first."""
    edges: Sequence[Edge]
    is_summary: bool = False
    """Whether an edge stands for any number of hypotheses."""


def columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def diagram(space: Space[Any]) -> Diagram:
    language, total = space.language, space.language.sizes().semantic_hypotheses
    if total <= MAX_NODES:
        caption = f"The whole lattice of {total} hypotheses. The version space has {space.size}."
        if whole := _ranked(space, list(language.hypotheses()), caption):
            return whole
    lattice = "infinite" if total == math.inf else "too wide to draw"
    if not space.S:
        note = Node(("No hypothesis fits the examples.",), Role.NOTE)
        return Diagram(f"The version space is empty. The lattice is {lattice}.", [note], [[0]], [])
    if space.size <= MAX_NODES:
        size = plural(int(space.size), "hypothesis", "hypotheses")
        caption = f"Only the version space: {size}. The whole lattice is {lattice}."
        if part := _ranked(space, list(space.members()), caption):
            return part
    return _boundaries(space)


def _label(language: Language[Any], h: Any) -> tuple[str, ...]:
    """The trace's notation, unless attribute names are much shorter."""
    text, words = language.show(h), language.describe(h)
    if len(text) <= _LABEL_COLUMNS:
        return (text,)
    if len(text) <= 2 * _LABEL_COLUMNS and len(text) < len(words):
        return (text,)
    return tuple(textwrap.wrap(words, _LABEL_COLUMNS, max_lines=16, break_on_hyphens=False))


def _role(space: Space[Any], h: Any, G: Iterable[Any]) -> Role:
    if h in space.S:
        return Role.BOTH if h in G else Role.S
    if h in G:
        return Role.G
    above_S = any(space.language.more_general(h, s) for s in space.S)
    return Role.MEMBER if above_S and space.is_consistent(h) else Role.ELIMINATED


def _ranked(space: Space[Any], hypotheses: list[Any], caption: str) -> Diagram | None:
    index = {h: i for i, h in enumerate(hypotheses)}
    parents = [[index[p] for p in space.language.parents(h) if p in index] for h in hypotheses]
    edges = [(parent, i) for i, above in enumerate(parents) for parent in above]
    G = set(space.G)
    nodes = [Node(_label(space.language, h), _role(space, h, G)) for h in hypotheses]
    ranks = _ranks(len(nodes), edges)
    fits = all(sum(nodes[i].columns + 4 for i in rank) <= MAX_COLUMNS for rank in ranks)
    return Diagram(caption, nodes, ranks, edges) if fits else None


def _ranks(size: int, edges: Sequence[Edge]) -> list[list[int]]:
    """Each node one below its lowest parent, then moved down to just above its children."""
    rank, moved = [0] * size, True
    while moved:
        moved = False
        for parent, child in edges:
            if rank[child] <= rank[parent]:
                rank[child], moved = rank[parent] + 1, True
    for parent in sorted({parent for parent, _ in edges}, key=lambda i: -rank[i]):
        rank[parent] = min(rank[child] for p, child in edges if p == parent) - 1
    return [[i for i in range(size) if rank[i] == r] for r in sorted(set(rank))]


def _boundaries(space: Space[Any]) -> Diagram:
    G, size_of_G = list(islice(space.stream_G(), _BOUNDARY_MEMBERS)), space.size_of_G()
    in_both = len(set(space.S) & set(space.G)) if len(space.S) > 1 else 0
    between = max(0, space.size - size_of_G - len(space.S) + in_both)
    lie = "hypothesis lies" if between == 1 else "hypotheses lie"
    upper = _band(space.language, G, size_of_G, Role.G)
    middle = [Node((f"{magnitude(between)} {lie} between",), Role.NOTE)]
    lower = _band(space.language, space.S[:_BOUNDARY_MEMBERS], len(space.S), Role.S)
    rows, numbers = [*upper, middle, *lower], count()
    ranks = [[next(numbers) for _ in row] for row in rows]
    above, (centre,), below = ranks[len(upper) - 1 : len(upper) + 2]
    edges = [(g, centre) for g in above] + [(centre, s) for s in below]
    why = "infinite" if space.is_infinite else "too wide to draw"
    caption = f"Only the boundaries: the version space is {why}."
    return Diagram(caption, list(chain(*rows)), ranks, edges, is_summary=True)


def _band(language: Language[Any], shown: Sequence[Any], size: int, role: Role) -> list[list[Node]]:
    """A boundary in rows. Where there are several, a note on the inner side speaks for all."""
    rows: list[list[Node]] = [[]]
    for node in (Node(_label(language, h), role) for h in shown):
        if rows[-1] and sum(n.columns + 4 for n in rows[-1]) + node.columns > _BAND_COLUMNS:
            rows.append([])
        rows[-1].append(node)
    if len(rows) == 1 and size == len(shown):
        return rows
    words = f"{role.name} has {magnitude(size)} members"
    note = [Node((words + f"; {len(shown)} are shown" * (size > len(shown)),), Role.NOTE)]
    return [*rows, note] if role is Role.G else [note, *rows]
