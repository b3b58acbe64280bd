"""Which of many instances a constraint admits or excludes, as a bit set."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from itertools import accumulate, chain
from operator import itemgetter, or_
from typing import Any, TypeVar

from vspace.bits import below, bitset, bitset_of
from vspace.core.examples import Instance, Value
from vspace.languages.constraints import LOWER, Bound, Conjunction, Constraint, Known

K = TypeVar("K")
V = TypeVar("V")

_ANSWERS_KEPT = 4096
_CHECKPOINTS = 256
_WORTH_INDEXING = 64
_MAX_BITS_KEPT = 2**30


class RowIndex:
    """There can be as many constraints as rows, so none may cost a pass over the rows."""

    def __init__(self, instances: Sequence[Instance]) -> None:
        self.instances = instances
        self._sorted: dict[int, _Sorted] = {}
        self._grouped: dict[int, dict[Value, list[int]]] = {}

    def admitted(self, c: Constraint) -> int:
        if len(self.instances) < _WORTH_INDEXING:
            return scanned(c, self.instances)
        if isinstance(c, Known):
            return self._in_order(c.attribute).known
        if isinstance(c, Bound):
            return self._in_order(c.attribute).admitted(c)
        return self.having(c.attribute, c.members)

    def having(self, i: int, values: Iterable[Value]) -> int:
        """The rows in which attribute i has one of the values."""
        rows = chain.from_iterable(self._by_value(i)[value] for value in values)
        return bitset_of(rows, len(self.instances))

    def nearest(self, bound: Bound, outside: int) -> int:
        return self._in_order(bound.attribute).nearest(bound, outside)

    def _in_order(self, i: int) -> "_Sorted":
        if i not in self._sorted:
            self._sorted[i] = _Sorted([x[i] for x in self.instances])
        return self._sorted[i]

    def _by_value(self, i: int) -> dict[Value, list[int]]:
        if i not in self._grouped:
            groups = self._grouped[i] = defaultdict(list)
            for row, x in enumerate(self.instances):
                groups[x[i]].append(row)
        return self._grouped[i]


def scanned(c: Constraint, instances: Sequence[Instance]) -> int:
    return bitset(map(c.admits, map(itemgetter(c.attribute), instances)))


class _Sorted:
    """A numeric attribute's rows in order. A bound admits a run of them from one end."""

    def __init__(self, values: list[Value]) -> None:
        known = sorted((v, row) for row, v in enumerate(values) if isinstance(v, int | float))
        self._numbers, self._rows = [v for v, _ in known], [row for _, row in known]
        self._size, self._stride = len(values), len(known) // _CHECKPOINTS + 1
        starts = range(0, len(known), self._stride)
        runs = (bitset_of(self._rows[i : i + self._stride], self._size) for i in starts)
        self._smallest = list(accumulate(runs, or_, initial=0))
        self.known = self._smallest[-1]

    def admitted(self, bound: Bound) -> int:
        is_lower = bound.place == LOWER
        cut = bisect_left(self._numbers, True, key=lambda n: bound.admits(n) == is_lower)
        checkpoint = cut // self._stride
        rest = bitset_of(self._rows[checkpoint * self._stride : cut], self._size)
        below_cut = self._smallest[checkpoint] | rest
        return self.known ^ below_cut if is_lower else below_cut

    def nearest(self, bound: Bound, outside: int) -> int:
        """A few of the rows that the bound excludes, and among them the nearest to it."""
        known = outside & self.known
        if not known:
            return outside & -outside  # Any row will do.
        if bound.place == LOWER:
            k = bisect_left(self._smallest, True, key=lambda run: run & known == known)
            return known & ~self._smallest[k - 1]
        k = bisect_left(self._smallest, True, key=lambda run: run & known != 0)
        return known & self._smallest[k]


class Exclusions:
    """Which of a list of negative instances each constraint excludes."""

    def __init__(self, negatives: Iterable[Instance]) -> None:
        self.negatives = list(negatives)
        self.excluded = _Excluded(self.negatives)
        self.barely: dict[Constraint, int] = Remembered(partial(_barely_excluded, self.excluded))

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
        return [self.barely[c] & unshared for c in h]

    def add(self, x: Instance) -> None:
        bit = 1 << len(self.negatives)
        self.negatives.append(x)
        for c in self.excluded:
            if not c.admits(x[c.attribute]):
                self.excluded[c] |= bit
        self.barely.clear()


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


class Remembered(dict[K, V]):
    """The results of a function. It is quicker to make and to ask than `functools.lru_cache`."""

    def __init__(self, function: Callable[[K], V]) -> None:
        self._function = function

    def __missing__(self, argument: K) -> V:
        if len(self) >= _ANSWERS_KEPT:
            self.clear()
        return self.setdefault(argument, self._function(argument))
