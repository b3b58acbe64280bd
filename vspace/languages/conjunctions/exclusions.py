"""The fast update of G for conjunctions.

The textbook compares each new member of G with every other. But a conjunction is maximally
general exactly when none of its constraints can be weakened, and a constraint cannot be weakened
when it has a *critical* negative: one that it barely excludes, and no other constraint excludes.
With a bit set of negatives for each constraint, that test costs the length of the hypothesis.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain
from operator import or_

from vspace._util.bitsets import below
from vspace.core.attributes import Instance
from vspace.languages.conjunctions.constraints import Conjunction, Constraint, conjoin, is_flat
from vspace.languages.conjunctions.row_index import RowIndex, scanned

Candidate = tuple[Constraint, int, bool]
"""A constraint to add, the negatives that it admits, and whether it can replace a weaker one."""


_MAX_BITS_KEPT = 2**30


class _Excluded(dict[Constraint, int]):
    """For each constraint, the bit set of the negatives that it excludes."""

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


class _BarelyExcluded(dict[Constraint, int]):
    """The negatives that a constraint excludes, and the next weaker one does not."""

    def __init__(self, excluded: _Excluded) -> None:
        self._excluded = excluded

    def __missing__(self, c: Constraint) -> int:
        weaker = c.weaker()
        return self.setdefault(c, self._excluded[c] & ~(self._excluded[weaker] if weaker else 0))


class Exclusions:
    """Which of a list of negative instances each constraint excludes."""

    def __init__(self, negatives: Iterable[Instance], G: Sequence[Conjunction | None] = ()) -> None:
        self.negatives = list(negatives)
        self.excluded = _Excluded(self.negatives)
        self._barely = _BarelyExcluded(self.excluded)
        self._in_use = set(chain.from_iterable(filter(None, G)))

    def covered(self, h: Conjunction) -> int:
        """The negatives that `h` covers."""
        return below(len(self.negatives)) ^ reduce(or_, map(self.excluded.__getitem__, h), 0)

    def shared(self, h: Conjunction) -> int:
        """The negatives that two or more constraints of `h` exclude."""
        once = twice = 0
        for excluded in map(self.excluded.__getitem__, h):
            twice |= once & excluded
            once |= excluded
        return twice

    def critical(self, h: Conjunction, among: int = -1) -> list[int]:
        """For each constraint of `h`, the negatives that keep it from being weakened."""
        unshared = among & ~self.shared(h)
        return list(map(unshared.__and__, map(self._barely.__getitem__, h)))

    def candidates(self, separators: Iterable[Constraint], earlier: int) -> list[Candidate]:
        return [(c, earlier & ~self.excluded[c], not is_flat(c)) for c in separators]

    def children(
        self, g: Conjunction, candidates: Sequence[Candidate], earlier: int
    ) -> list[Conjunction]:
        """`g` with each candidate that leaves every old constraint a critical negative."""
        children, critical = [], None
        for new, admitted, replaces in candidates:
            if admitted != earlier:  # Otherwise it takes no negative from any constraint.
                needed = critical = critical or self.critical(g, earlier)
                if replaces:
                    needed = [n for c, n in zip(g, critical, strict=True) if not new.implies(c)]
                if not all(map(admitted.__and__, needed)):
                    continue
            if child := conjoin(g, new):
                children.append(child)
        return children

    def specialized(
        self, G: Iterable[Conjunction | None], x: Instance, separators: Sequence[Constraint]
    ) -> Iterator[Conjunction]:
        """The G that follows the negative `x`, which `separators` can exclude."""
        failed = {c for c in self._in_use if not c.admits(x[c.attribute])}
        covering = []
        for g in G:
            if g is None:
                continue
            if failed.isdisjoint(g):
                covering.append(g)
            else:
                yield g
        if not covering:
            return  # Such a negative teaches nothing, now or later.
        earlier = below(len(self.negatives))
        candidates = self.candidates(separators, earlier)
        for g in covering:
            yield from self.children(g, candidates, earlier)
        self._in_use.update(separators)
        self._add(x)

    def _add(self, x: Instance) -> None:
        bit = 1 << len(self.negatives)
        self.negatives.append(x)
        for c in self.excluded:
            if not c.admits(x[c.attribute]):
                self.excluded[c] |= bit
        self._barely.clear()
