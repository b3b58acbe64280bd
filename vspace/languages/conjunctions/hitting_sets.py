"""Counting the sets that meet every one of some other sets.

A conjunction above S is a choice among S's constraints. It is consistent when it *hits* each
negative's *clause*: the constraints which that negative fails. Both are bit masks here.
"""

from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from functools import reduce
from itertools import chain
from math import prod
from operator import or_

from vspace._util.bitsets import positions
from vspace._util.limits import Deadline

Chain = dict[int, int]
"""Constraints of which at most one is chosen, such as a value and the groups above it: each one's
bit, and how many choices it stands for. Bit 0 is "none". Any other bit stands alone."""

Clauses = frozenset[int]
_MAX_MEMO_CLAUSES = 5_000_000


def minimal(clauses: Iterable[int]) -> list[int]:
    """Whatever hits a clause hits its supersets, so they can go."""
    kept: list[int] = []
    for clause in sorted(set(clauses), key=int.bit_count):
        if all(map((~clause).__and__, kept)):
            kept.append(clause)
    return kept


def components(clauses: Iterable[int]) -> list[list[int]]:
    """Groups of clauses that share no bit with any other group."""
    rest = sorted(clauses)
    groups: list[list[int]] = [[clause] for clause in rest if not clause]
    del rest[: len(groups)]
    while rest:
        reach, before = rest[0], 0
        while reach != before:
            before = reach
            for clause in rest:
                if clause & reach:
                    reach |= clause
        groups.append([clause for clause in rest if clause & reach])
        rest = [clause for clause in rest if not clause & reach]
    return groups


def _union(clauses: Iterable[int]) -> int:
    return reduce(or_, clauses, 0)


class HittingSets:
    """Split into independent components, branch on one constraint, and remember each result."""

    def __init__(self, chains: Sequence[Chain], deadline: Deadline) -> None:
        self._chains = {_union(chain): chain for chain in chains}
        self._chained = _union(self._chains)
        self._deadline = deadline
        self._memo: dict[Clauses, int] = {}
        self._remembered = 0

    def count(self, clauses: Iterable[int], bits: int) -> int:
        """How many choices among these bits hit every clause."""
        # The recursion runs on a list, as thousands of attributes would overflow Python's stack.
        stack = [self._product(minimal(clauses), bits)]
        result: int | None = None
        while stack:
            try:
                group = stack[-1].send(result)  # type: ignore[arg-type]
            except StopIteration as finished:
                stack.pop()
                result = finished.value
            else:
                self._deadline.check()
                stack.append(self._branch(group))
                result = None
        assert result is not None
        return result

    def _choices(self, bits: int) -> int:
        """How many choices there are among bits that no clause restricts."""
        choices = 1 << (bits & ~self._chained).bit_count()
        if not bits & self._chained:
            return choices
        return choices * prod(sum(c.values()) for mask, c in self._chains.items() if mask & bits)

    def _span(self, clauses: Iterable[int]) -> int:
        """The bits of the clauses, with the whole of each chain that they touch."""
        bits = _union(clauses)
        if bits & self._chained:
            bits |= _union(mask for mask in self._chains if mask & bits)
        return bits

    def _product(self, clauses: list[int], bits: int) -> Generator[Clauses, int, int]:
        if 0 in clauses:
            return 0
        total = self._choices(bits & ~self._span(clauses))
        for group in components(clauses):
            span = _union(group)
            # Few clauses of many bits are cheaper to count by formula than by branching.
            few = len(group) <= min(16, max(5, span.bit_count() // 4))
            if few and not span & self._chained:
                total *= _inclusion_exclusion(group, span)
            else:
                key = frozenset(group)
                total *= self._memo[key] if key in self._memo else (yield key)
        return total

    def _branch(self, clauses: Clauses) -> Generator[Clauses, int, int]:
        bit = _busiest_bit(clauses)
        mask = next((m for m in self._chains if m & bit), bit) if bit & self._chained else bit
        rest, total = self._span(clauses) & ~mask, 0
        for chosen, ways in self._chains.get(mask, {bit: 1, 0: 1}).items():
            if ways:
                open_clauses = [clause for clause in clauses if not clause & chosen]
                total += ways * (yield from self._product(_without(mask, open_clauses), rest))
        self._remembered += len(clauses)
        if self._remembered > _MAX_MEMO_CLAUSES:
            self._memo, self._remembered = {}, 0
        self._memo[clauses] = total
        return total


def _inclusion_exclusion(clauses: list[int], span: int) -> int:
    even, odd = [0], list[int]()
    for clause in clauses:
        even, odd = even + [u | clause for u in odd], odd + [u | clause for u in even]
    size = span.bit_count()
    return sum(1 << size - u.bit_count() for u in even) - sum(
        1 << size - u.bit_count() for u in odd
    )


def _busiest_bit(clauses: Clauses) -> int:
    """The bit that stands most often in the shortest clauses."""
    shortest = sorted(clauses, key=int.bit_count)[: max(4, len(clauses) // 3)]
    counts = Counter(chain.from_iterable(map(positions, shortest)))
    return 1 << max(counts, key=lambda bit: counts[bit])


def _without(mask: int, clauses: list[int]) -> list[int]:
    """The clauses less these bits. One that got shorter may make a longer one needless."""
    shorter = [clause & ~mask for clause in clauses if clause & mask]
    if mask.bit_count() > 1:
        shorter = minimal(shorter)
    return shorter + [c for c in clauses if not c & mask and all(map((~c).__and__, shorter))]
