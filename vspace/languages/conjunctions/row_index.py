"""Which of many instances a constraint admits, as a bit set."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from operator import itemgetter, or_

from vspace._util.bitsets import bitset, bitset_of
from vspace.core.attributes import Instance, Value
from vspace.languages.conjunctions.constraints import LOWER, Bound, Constraint

_CHECKPOINTS = 256
_WORTH_SORTING = 64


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

    def admitted(self, bound: Bound) -> int:
        is_lower = bound.place == LOWER
        cut = bisect_left(self._numbers, True, key=lambda n: bound.admits(n) == is_lower)
        checkpoint = cut // self._stride
        rest = bitset_of(self._rows[checkpoint * self._stride : cut], self._size)
        below_cut = self._smallest[checkpoint] | rest
        return self._smallest[-1] ^ below_cut if is_lower else below_cut


class RowIndex:
    """There can be as many bounds as rows, so a bound must not cost a pass over the rows."""

    def __init__(self, instances: Sequence[Instance]) -> None:
        self.instances = instances
        self._sorted: dict[int, _Sorted] = {}

    def admitted(self, c: Constraint) -> int:
        if not isinstance(c, Bound) or len(self.instances) < _WORTH_SORTING:
            return scanned(c, self.instances)
        if c.attribute not in self._sorted:
            self._sorted[c.attribute] = _Sorted([x[c.attribute] for x in self.instances])
        return self._sorted[c.attribute].admitted(c)
