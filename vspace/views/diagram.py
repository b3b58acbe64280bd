"""Which hypotheses a picture of the lattice shows: all, the version space, or its boundaries."""

import math
from collections.abc import Callable, Sequence
from enum import StrEnum
from itertools import chain, count, islice
from typing import Any, NamedTuple

from vspace.core.candidate_elimination import is_above, is_below
from vspace.core.language import Language
from vspace.core.space import Space
from vspace.counts import magnitude
from vspace.text import plural
from vspace.views.labels import columns, label, wrapped

MAX_NODES = 150
MAX_COLUMNS = 340
"""The widest rank, in characters."""
LABEL_COLUMNS = 64
_BOUNDARY_MEMBERS = 12
ROOMY, TIGHT = 4, 2
"""The characters that padding adds to a node, in a rank with room to spare and in one without."""
RANK_LINES = 2.4
"""The least that padding and edges add to the height of a rank."""


class Band(NamedTuple):
    """The room for one boundary, in a picture of the boundaries alone."""

    columns: int
    rows: int
    label_lines: int


class Room(NamedTuple):
    """What a picture should fit in, in characters. A whole lattice may run over."""

    columns: int
    """A rank that is wider has its labels broken into lines."""
    most_columns: int
    lines: float
    band: Band


PAPER = Room(215, MAX_COLUMNS, math.inf, Band(columns=140, rows=12, label_lines=16))
SCREEN = Room(90, 90, 29, Band(columns=46, rows=2, label_lines=3))


class Role(StrEnum):
    G = "general"
    S = "specific"
    BOTH = "converged"
    MEMBER = "member"
    ELIMINATED = "eliminated"
    NOTE = "note"


class Outline(NamedTuple):
    """All that a picture needs of a version space."""

    language: Language[Any]
    S: Sequence[Any]
    G: Sequence[Any]
    """At least its first MAX_NODES members."""
    size_of_G: int
    size: float

    @staticmethod
    def of(space: Space[Any]) -> "Outline":
        G = list(islice(space.stream_G(), MAX_NODES))
        return Outline(space.language, space.S, G, space.size_of_G(), space.size)

    def role(self, h: Any) -> Role:
        if h in self.S:
            return Role.BOTH if h in self.G else Role.S
        if h in self.G:
            return Role.G
        is_between = is_above(self.language, h, self.S) and is_below(self.language, h, self.G)
        return Role.MEMBER if is_between else Role.ELIMINATED

    def members(self) -> list[Any]:
        """Every member of a small space, from S upwards."""
        found = list(self.S)
        for h in found:
            above = self.language.parents(h)
            found += [p for p in above if p not in found and is_below(self.language, p, self.G)]
        return found


class Node(NamedTuple):
    text: str
    role: Role
    width: int = LABEL_COLUMNS
    """Where its text is broken into lines."""

    @property
    def lines(self) -> tuple[str, ...]:
        return wrapped(self.text, self.width)

    @property
    def columns(self) -> int:
        return max(map(columns, self.lines))


Edge = tuple[int, int]
"""From a node to one directly below it."""
Labeller = Callable[[Language[Any], Any], str]


class Diagram(NamedTuple):
    caption: str
    nodes: Sequence[Node]
    ranks: Sequence[Sequence[int]]
    """The most general first."""
    edges: Sequence[Edge]
    hypotheses: Sequence[Any] = ()
    """One for each node, unless the diagram is a summary."""

    @property
    def is_summary(self) -> bool:
        """Whether an edge stands for any number of hypotheses."""
        return not self.hypotheses

    def is_live(self, edge: Edge) -> bool:
        return all(self.nodes[i].role is not Role.ELIMINATED for i in edge)

    def columns(self, rank: Sequence[int], padding: int) -> int:
        return sum(self.nodes[i].columns + padding for i in rank)

    def lines(self, rank: Sequence[int]) -> int:
        return max(len(self.nodes[i].lines) for i in rank)


def diagram(space: Space[Any]) -> Diagram:
    """The most that fits on paper."""
    with space.limits.deadline("Drawing").imposed():
        outline = Outline.of(space)
        return whole_lattice(outline, PAPER, label) or part_of_lattice(outline, PAPER, label)


def whole_lattice(outline: Outline, room: Room, name: Labeller) -> Diagram | None:
    total = outline.language.sizes().semantic_hypotheses
    if total > MAX_NODES:
        return None
    caption = f"The whole lattice of {total} hypotheses. The version space has {outline.size}."
    whole = _ranked(outline, list(outline.language.hypotheses()), caption, room, name)
    return whole if _fits(whole, MAX_COLUMNS, math.inf) else None


def part_of_lattice(outline: Outline, room: Room, name: Labeller) -> Diagram:
    """The version space if it fits, or else its boundaries."""
    is_infinite = outline.language.sizes().semantic_hypotheses == math.inf
    lattice = "infinite" if is_infinite else "too wide to draw"
    if not outline.S:
        note = Node("No hypothesis fits the examples.", Role.NOTE)
        return Diagram(f"The version space is empty. The lattice is {lattice}.", [note], [[0]], [])
    if outline.size <= MAX_NODES:
        size = plural(int(outline.size), "hypothesis", "hypotheses")
        caption = f"Only the version space: {size}. The whole lattice is {lattice}."
        part = _ranked(outline, outline.members(), caption, room, name)
        if _fits(part, room.most_columns, room.lines):
            return part
    return _boundaries(outline, room.band, name)


def _fits(drawn: Diagram, most_columns: int, most_lines: float) -> bool:
    widest = max(drawn.columns(rank, TIGHT) for rank in drawn.ranks)
    height = sum(drawn.lines(rank) + RANK_LINES for rank in drawn.ranks)
    return widest <= most_columns and height <= most_lines


def _ranked(
    outline: Outline, hypotheses: list[Any], caption: str, room: Room, name: Labeller
) -> Diagram:
    language, index = outline.language, {h: i for i, h in enumerate(hypotheses)}
    edges = [(index[p], index[h]) for h in hypotheses for p in language.parents(h) if p in index]
    ranks = _ranks(len(hypotheses), edges)
    texts = [name(language, h) for h in hypotheses]
    widths: dict[int, int] = {}
    for rank in ranks:
        has_room = sum(columns(texts[i]) + ROOMY for i in rank) <= room.columns
        share = LABEL_COLUMNS if has_room else room.columns // len(rank) - TIGHT
        widths |= dict.fromkeys(rank, share)
    nodes = [Node(texts[i], outline.role(h), widths[i]) for i, h in enumerate(hypotheses)]
    return Diagram(caption, nodes, ranks, edges, hypotheses)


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


def _boundaries(outline: Outline, band: Band, name: Labeller) -> Diagram:
    language, S, G, size_of_G, size = outline
    between = max(0, size - size_of_G - len(S) + len(set(S) & set(G)))
    lie = "hypothesis lies" if between == 1 else "hypotheses lie"
    upper = _band([name(language, g) for g in G[:_BOUNDARY_MEMBERS]], size_of_G, Role.G, band)
    middle = [Node(f"{magnitude(between)} {lie} between", Role.NOTE)]
    lower = _band([name(language, s) for s in S[:_BOUNDARY_MEMBERS]], len(S), Role.S, band)
    rows, numbers = [*upper, middle, *lower], count()
    ranks = [[next(numbers) for _ in row] for row in rows]
    above, (centre,), below = ranks[len(upper) - 1 : len(upper) + 2]
    edges = [(g, centre) for g in above] + [(centre, s) for s in below]
    why = "infinite" if size == math.inf else "too wide to draw"
    caption = f"Only the boundaries: the version space is {why}."
    return Diagram(caption, list(chain(*rows)), ranks, edges)


def _band(texts: Sequence[str], size: int, role: Role, band: Band) -> list[list[Node]]:
    """A boundary in rows. Where there are several, a note on the inner side speaks for all."""
    rows: list[list[Node]] = [[]]
    for text in texts:
        node = Node(text, role, min(LABEL_COLUMNS, band.columns - ROOMY))
        if len(node.lines) > band.label_lines:
            node = node._replace(text=" ".join([*node.lines[: band.label_lines - 1], "..."]))
        if rows[-1] and sum(n.columns + ROOMY for n in [*rows[-1], node]) > band.columns:
            if len(rows) == band.rows:
                break
            rows.append([])
        rows[-1].append(node)
    shown = sum(map(len, rows))
    if len(rows) == 1 and size == shown:
        return rows
    part = f"; {shown} {'are' if shown > 1 else 'is'} shown" if size > shown else ""
    note = [Node(f"{role.name} has {magnitude(size)} members{part}", Role.NOTE)]
    return [*rows, note] if role is Role.G else [note, *rows]
