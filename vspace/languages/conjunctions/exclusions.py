"""The fast update of G for conjunctions.

The textbook compares each new member of G with every other. But a conjunction is maximally
general exactly when none of its constraints can be weakened, and a constraint cannot be weakened
when it has a *critical* negative: one that it barely excludes, and no other constraint excludes.
With a bit set of negatives for each constraint, that test costs the length of the hypothesis.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial, reduce
from itertools import chain
from operator import or_
from typing import Any

from vspace.bits import below, bitset, positions
from vspace.core.examples import Instance
from vspace.languages.conjunctions.constraints import Conjunction, Constraint, conjoin, is_flat
from vspace.languages.conjunctions.row_index import RowIndex, scanned
from vspace.limits import check_time, in_time

_MAX_BITS_KEPT = 2**30
_WORTH_FORGETTING = 64
_ANSWERS_KEPT = 1024


class _Excluded(dict[Constraint, int]):
    """For each constraint, the bit set of the negatives that it excludes. Hot loops read it."""

    def __init__(self, negatives: list[Instance]) -> None:
        self._negatives = negatives
        self._index = RowIndex(negatives.copy())

    def __missing__(self, c: Constraint) -> int:
        indexed, size = len(self._index.instances), len(self._negatives)
        admitted = self._index.admitted(c)
        if size > indexed:
            admitted |= scanned(c, self._negatives[indexed:]) << indexed
        if len(self) * size > _MAX_BITS_KEPT:
            self.clear()
        return self.setdefault(c, below(size) ^ admitted)


def _barely_excluded(excluded: _Excluded, c: Constraint) -> int:
    """The negatives that a constraint excludes, and the next weaker one does not."""
    weaker = c.weaker()
    return excluded[c] & ~(excluded[weaker] if weaker else 0)


class Exclusions:
    """Which of a list of negative instances each constraint excludes."""

    def __init__(self, negatives: Iterable[Instance]) -> None:
        self.negatives = list(negatives)
        self.excluded = _Excluded(self.negatives)
        self.barely = cache(partial(_barely_excluded, self.excluded))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy needs none of the remembered answers."""
        return Exclusions, (self.negatives,)

    def covered(self, h: Conjunction) -> int:
        """The negatives that `h` covers."""
        return below(len(self.negatives)) ^ reduce(or_, map(self.excluded.__getitem__, h), 0)

    def shared(self, h: Conjunction) -> int:
        """The negatives that two or more constraints of `h` exclude."""
        once = twice = 0
        for c in h:
            excluded = self.excluded[c]
            twice |= once & excluded
            once |= excluded
        return twice

    def critical(self, h: Conjunction) -> list[int]:
        """For each constraint of `h`, the negatives that keep it from being weakened."""
        unshared = ~self.shared(h)
        return [self.barely(c) & unshared for c in h]

    def add(self, x: Instance) -> None:
        bit = 1 << len(self.negatives)
        self.negatives.append(x)
        for c in self.excluded:
            if not c.admits(x[c.attribute]):
                self.excluded[c] |= bit
        self.barely.cache_clear()


class Additions:
    """Which of one negative's separators a member of G can take, and stay maximally general."""

    def __init__(
        self, exclusions: Exclusions, separators: Sequence[Constraint], earlier: int
    ) -> None:
        """`earlier` are the negatives that the members exclude already."""
        self._exclusions, self._separators, self._earlier = exclusions, separators, earlier
        admitted = [earlier & ~exclusions.excluded[c] for c in separators]
        self._all_are_safe = all(negatives == earlier for negatives in admitted)
        self._all = below(len(separators))
        self._can_replace = not all(map(is_flat, separators))
        # Each of these maps to or from a bit set of the separators. Members of G are much alike.
        remember = lru_cache(_ANSWERS_KEPT)
        self._sparing = remember(lambda critical: bitset([critical & n != 0 for n in admitted]))
        self._replacing = remember(lambda old: bitset(c.implies(old) for c in separators))
        self._listed = remember(lambda safe: [separators[i] for i in positions(safe)])

    def to(self, g: Conjunction) -> Sequence[Constraint]:
        """Those that leave each constraint of `g` a critical negative, or take its place."""
        check_time()
        if self._all_are_safe:
            return self._separators
        barely, sparing = self._exclusions.barely, self._sparing
        safe, unshared = self._all, self._earlier & ~self._exclusions.shared(g)
        for c in g:
            safe &= sparing(barely(c) & unshared) | (self._replacing(c) if self._can_replace else 0)
        return self._listed(safe)


class Updater:
    """Takes G from one negative to the next."""

    def __init__(self, negatives: Iterable[Instance], G: Iterable[Conjunction | None]) -> None:
        self._start(negatives, G)

    def _start(self, negatives: Iterable[Instance], G: Iterable[Conjunction | None]) -> None:
        self._exclusions = Exclusions(negatives)
        self._in_use = set(chain.from_iterable(filter(None, G)))
        self._room = 2 * len(self._exclusions.negatives) + _WORTH_FORGETTING

    def specialized(
        self, G: Iterable[Conjunction | None], x: Instance, separators: Sequence[Constraint]
    ) -> Iterator[Conjunction]:
        """The G that follows the negative `x`, which `separators` can exclude."""
        failed = {c for c in self._in_use if not c.admits(x[c.attribute])}
        kept: list[Conjunction] = []
        covering: list[Conjunction] = []
        for g in G:
            if g is None:
                continue
            if failed.isdisjoint(g):
                covering.append(g)
            else:
                kept.append(g)
        # A negative that no member covers teaches nothing, now or later.
        return chain(kept, self._children(covering, x, separators) if covering else ())

    def _children(
        self, covering: list[Conjunction], x: Instance, separators: Sequence[Constraint]
    ) -> Iterator[Conjunction]:
        additions = Additions(self._exclusions, separators, below(len(self._exclusions.negatives)))
        for g in covering:
            for c in additions.to(g):
                if child := conjoin(g, c):
                    yield child
        self._in_use.update(separators)
        self._exclusions.add(x)

    @property
    def is_crowded(self) -> bool:
        return len(self._exclusions.negatives) > self._room

    def forget(self, G: Sequence[Conjunction | None]) -> None:
        """Drop the negatives that are critical to no member of G, for they never will be."""
        exclusions, needed = self._exclusions, 0
        for g in in_time(G):
            needed = reduce(or_, exclusions.critical(g or ()), needed)
        self._start([exclusions.negatives[k] for k in positions(needed)], G)
