"""An order for the nodes of each rank in which few edges cross."""

import random
from functools import lru_cache
from itertools import combinations
from statistics import fmean

from vspace.views.diagram import Edge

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
