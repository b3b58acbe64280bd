"""A diagram of the lattice: which hypotheses it shows, and where each one stands."""

import math
import random
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import chain, combinations, count, islice
from statistics import fmean
from typing import Any, NamedTuple

from vspace.core.language import Language
from vspace.core.learner import is_above, is_below
from vspace.core.space import Space
from vspace.counts import magnitude
from vspace.text import plural
from vspace.views.notation import label

COLUMN, LINE = 7.9, 17
"""The width and the height of a character, in the units of a picture."""
MAX_NODES = 150
MAX_COLUMNS = 340
"""The widest rank, in characters."""
LABEL_COLUMNS = 64
_BOUNDARY_MEMBERS, _BOUNDARY_COLUMNS, _BOUNDARY_LABEL_LINES = 12, 140, 16
"""The room for S or for G, in a diagram of the boundaries alone."""
ROOMY, TIGHT = 4, 2
"""The characters that padding adds to a node, in a rank with room to spare and in one without."""
RANK_LINES = 2.4
"""The least that padding and edges add to the height of a rank."""


class Room(NamedTuple):
    """What a picture should fit in, in characters. A whole lattice may run over."""

    columns: int
    """A rank that is wider has its labels broken into lines."""
    most_columns: int
    lines: float


PAPER = Room(215, MAX_COLUMNS, math.inf)
SCREEN = Room(90, 90, 29)


class Role(StrEnum):
    G = "general"
    S = "specific"
    BOTH = "converged"
    MEMBER = "member"
    ELIMINATED = "eliminated"
    NOTE = "note"


class Boundaries(NamedTuple):
    """All that a picture needs of a version space."""

    language: Language[Any]
    S: Sequence[Any]
    G: Sequence[Any]
    """At least its first MAX_NODES members."""
    size_of_G: int
    size: float

    @staticmethod
    def of(space: Space[Any]) -> "Boundaries":
        G = list(islice(space.stream_G(), MAX_NODES))
        return Boundaries(space.language, space.S, G, space.size_of_G(), space.size)

    def role(self, h: Any) -> Role:
        if h in self.S:
            return Role.BOTH if h in self.G else Role.S
        if h in self.G:
            return Role.G
        is_between = is_above(self.language, h, self.S) and is_below(self.language, h, self.G)
        return Role.MEMBER if is_between else Role.ELIMINATED

    def between(self) -> str:
        """How many members are in neither S nor G, in words."""
        in_both = len(set(self.S) & set(self.G))
        number = max(0, self.size - self.size_of_G - len(self.S) + in_both)
        lie = "hypothesis lies" if number == 1 else "hypotheses lie"
        return f"{magnitude(number)} {lie} between"

    def path_up(self) -> Iterator[Any]:
        """One path of members from S up to G."""
        above = list(self.S)
        while above:
            yield above[0]
            parents = self.language.parents(above[0])
            above = [p for p in parents if is_below(self.language, p, self.G)]

    def members(self) -> list[Any]:
        """Every member of a small space, from S upwards."""
        found, seen = list(self.S), set(self.S)
        for h in found:
            above = [p for p in self.language.parents(h) if p not in seen]
            seen.update(above)
            found += [p for p in above if is_below(self.language, p, self.G)]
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
    """What it shows. This is no part of the picture, which must be fit for a slide."""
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


def diagram(space: Space[Any], version_space_only: bool = False) -> tuple[Diagram, str]:
    """The most that fits on paper, and a note that says what it shows, and why not more."""
    with space.limits.deadline("Drawing").imposed():
        boundaries = Boundaries.of(space)
        if not version_space_only and (whole := whole_lattice(boundaries, PAPER, label)):
            return whole, f"{whole.caption} The version space has {boundaries.size}."
        if not boundaries.S:
            node = Node("No hypothesis fits the examples.", Role.NOTE)
            part = Diagram("The version space is empty.", [node], [[0]], [])
        elif not (found := version_space(boundaries, PAPER, label)):
            note = f"Only the boundaries: the version space is {_too_large(boundaries.size)}."
            return _boundaries(boundaries), note
        else:
            part = found
        if version_space_only:
            return part, part.caption
        total = space.language.sizes().semantic_hypotheses
        return part, f"{part.caption} The whole lattice is {_too_large(total)}."


def _too_large(size: float) -> str:
    return "infinite" if size == math.inf else "too wide to draw"


def whole_lattice(boundaries: Boundaries, room: Room, name: Labeller) -> Diagram | None:
    """Every hypothesis of the language, if they fit."""
    total = boundaries.language.sizes().semantic_hypotheses
    if total > MAX_NODES:
        return None
    caption = f"The whole lattice of {total} hypotheses."
    whole = _ranked(boundaries, list(boundaries.language.hypotheses()), caption, room, name)
    return whole if _fits(whole, MAX_COLUMNS, math.inf) else None


def version_space(boundaries: Boundaries, room: Room, name: Labeller) -> Diagram | None:
    """The members of the version space, if there are any and they fit."""
    if not 0 < boundaries.size <= MAX_NODES:
        return None
    if any(n * (1 + RANK_LINES) > room.lines for n, _ in enumerate(boundaries.path_up(), 1)):
        return None  # Too tall, which is quicker to see than to lay out.
    caption = f"Only the version space: {plural(int(boundaries.size), 'hypothesis', 'hypotheses')}."
    part = _ranked(boundaries, boundaries.members(), caption, room, name)
    return part if _fits(part, room.most_columns, room.lines) else None


def _fits(drawn: Diagram, most_columns: int, most_lines: float) -> bool:
    widest = max(drawn.columns(rank, TIGHT) for rank in drawn.ranks)
    height = sum(drawn.lines(rank) + RANK_LINES for rank in drawn.ranks)
    return widest <= most_columns and height <= most_lines


def _ranked(
    boundaries: Boundaries, hypotheses: list[Any], caption: str, room: Room, name: Labeller
) -> Diagram:
    language, index = boundaries.language, {h: i for i, h in enumerate(hypotheses)}
    edges = [(index[p], index[h]) for h in hypotheses for p in language.parents(h) if p in index]
    ranks = _ranks(len(hypotheses), edges)
    texts = [name(language, h) for h in hypotheses]
    widths: dict[int, int] = {}
    for rank in ranks:
        has_room = sum(columns(texts[i]) + ROOMY for i in rank) <= room.columns
        share = LABEL_COLUMNS if has_room else room.columns // len(rank) - TIGHT
        widths |= dict.fromkeys(rank, share)
    nodes = [Node(texts[i], boundaries.role(h), widths[i]) for i, h in enumerate(hypotheses)]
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


def _boundaries(boundaries: Boundaries) -> Diagram:
    language, S, G, size_of_G, _ = boundaries
    upper = _rows([label(language, g) for g in G[:_BOUNDARY_MEMBERS]], size_of_G, Role.G)
    middle = [Node(boundaries.between(), Role.NOTE)]
    lower = _rows([label(language, s) for s in S[:_BOUNDARY_MEMBERS]], len(S), Role.S)
    rows, numbers = [*upper, middle, *lower], count()
    ranks = [[next(numbers) for _ in row] for row in rows]
    above, (centre,), below = ranks[len(upper) - 1 : len(upper) + 2]
    edges = [(g, centre) for g in above] + [(centre, s) for s in below]
    return Diagram("Only the boundaries S and G.", list(chain(*rows)), ranks, edges)


def _rows(texts: Sequence[str], size: int, role: Role) -> list[list[Node]]:
    """A boundary in rows. Where there are several, a note on the inner side speaks for all."""
    rows: list[list[Node]] = [[]]
    for text in texts:
        node = Node(text, role)
        if len(node.lines) > _BOUNDARY_LABEL_LINES:
            node = Node(" ".join([*node.lines[: _BOUNDARY_LABEL_LINES - 1], "..."]), role)
        if rows[-1] and sum(n.columns + ROOMY for n in [*rows[-1], node]) > _BOUNDARY_COLUMNS:
            rows.append([])
        rows[-1].append(node)
    shown = len(texts)
    if len(rows) == 1 and size == shown:
        return rows
    part = f"; {shown} {'are' if shown > 1 else 'is'} shown" if size > shown else ""
    note = [Node(f"{role.name} has {magnitude(size)} members{part}", Role.NOTE)]
    return [*rows, note] if role is Role.G else [note, *rows]


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


@lru_cache(maxsize=1024)
def wrapped(text: str, width: int) -> tuple[str, ...]:
    """The text in lines, broken after commas and blanks, and as near to the width as they allow."""
    lines = [""]
    for piece in re.findall(r"[^, |]{0,40}[,|]? *", text):  # An endless word breaks too.
        if piece and lines[-1] and columns(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return tuple(line.rstrip() for line in lines)


_PADDING = 11
"""Above and below a label, together."""


class NodeBox(NamedTuple):
    x: float
    """The middle."""
    top: float
    width: float
    height: float

    @property
    def bottom(self) -> float:
        return self.top + self.height


class Placement(NamedTuple):
    width: float
    height: float
    boxes: Sequence[NodeBox]
    gap: float
    """The height of the edges between two ranks."""


def layout(diagram: Diagram, room: Room, lifetimes: Sequence[int] = ()) -> Placement:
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
    width = max(spans)
    gap = 34 if diagram.is_summary or len(ranks) > 12 else max(56, min(110, width / 12))
    boxes, top = {}, 0.0
    for rank, padding, span, height in zip(ranks, paddings, spans, heights, strict=True):
        # Narrow ranks spread out, which keeps their edges steep.
        most = max(span, min(width, COLUMN * room.columns))
        spread = span if diagram.is_summary else most * (span / most) ** 0.35
        left = (width - spread) / 2
        for i in rank:
            letters = diagram.nodes[i].columns
            share = COLUMN * (letters + padding) + (spread - span) / len(rank)
            boxes[i] = NodeBox(left + share / 2, top, COLUMN * (letters + 0.55 * padding), height)
            left += share
        top += height + gap
    return Placement(width, top - gap, [boxes[i] for i in range(len(boxes))], gap)


def _gathered(rank: Sequence[int], lifetimes: Sequence[int]) -> list[int]:
    """The rank with those that last longest in the middle, where they can be seen together."""
    gathered: list[int] = []
    for lifetime in sorted({lifetimes[i] for i in rank}, reverse=True):
        alike = [i for i in rank if lifetimes[i] == lifetime]
        half = (len(alike) + len(gathered) % 2) // 2
        gathered = alike[:half] + gathered + alike[half:]
    return gathered


Ranks = tuple[tuple[int, ...], ...]


@lru_cache(maxsize=16)
def untangled(ranks: Ranks, edges: tuple[Edge, ...]) -> Ranks:
    """From several starts, sort by the neighbours' mean place, then swap where it helps."""
    rng, best = random.Random(0), ranks
    above: dict[int, list[int]] = {node: [] for rank in ranks for node in rank}
    below: dict[int, list[int]] = {node: [] for node in above}
    for parent, child in edges:
        above[child].append(parent)
        below[parent].append(child)
    for _ in range(min(40, 1 + 3000 // (len(edges) + 1))):
        order = [rng.sample(rank, len(rank)) for rank in ranks]
        for neighbours, sweep in [(above, order), (below, order[::-1])] * 3:
            for rank in sweep:
                place = _places(order)
                rank.sort(key=lambda n: fmean(place[m] for m in neighbours[n] or [n]))
        for rank in order * 6:
            _swap_where_it_helps(rank, _places(order), above, below)
        # Of two mirror images, take the one nearer to the language's own order.
        found = min(tuple(map(tuple, order)), tuple(tuple(rank[::-1]) for rank in order))
        best = min(best, found, key=lambda r: (crossings(r, edges), r))
    return best


def _places(ranks: Ranks | list[list[int]]) -> dict[int, float]:
    return {node: (i + 0.5) / len(rank) for rank in ranks for i, node in enumerate(rank)}


def _swap_where_it_helps(
    rank: list[int], place: dict[int, float], *sides: dict[int, list[int]]
) -> None:
    def crossed(left: int, right: int) -> int:
        return sum(place[a] > place[b] for side in sides for a in side[left] for b in side[right])

    for i in range(len(rank) - 1):
        if crossed(rank[i + 1], rank[i]) < crossed(rank[i], rank[i + 1]):
            rank[i], rank[i + 1] = rank[i + 1], rank[i]


def crossings(ranks: Ranks, edges: tuple[Edge, ...]) -> int:
    place, level = _places(ranks), {node: r for r, rank in enumerate(ranks) for node in rank}
    return sum(
        level[a] == level[c] and (place[a] - place[c]) * (place[b] - place[d]) < 0
        for (a, b), (c, d) in combinations(edges, 2)
    )
