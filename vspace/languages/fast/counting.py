"""Counting the conjunctions above one, as hitting sets.

A conjunction above S is a choice among S's constraints. It is consistent when it *hits* each
negative's *clause*: the constraints which that negative fails. Both are bit masks here.
"""

import math
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import chain, islice
from operator import or_

from vspace.bits import below, bitset, components, positions
from vspace.core.examples import Instance
from vspace.languages.constraints import Bound, Conjunction, Constraint, implies, is_flat
from vspace.languages.fast.rows import Exclusions
from vspace.limits import check_time, in_time

Excluded = Callable[[Constraint], int]
"""From a constraint to the bit set of the rows that it excludes."""

Chain = dict[int, int]
"""Constraints of which at most one is chosen, such as a value and the groups above it: each one's
bit, and how many choices it stands for. Bit 0 is "none". Any other bit stands alone."""

Clauses = frozenset[int]
_MAX_MEMO_CLAUSES = 5_000_000
_FEW_CLAUSES = 16
_TABLE_BITS = 14
_LONG_CLAUSE = 0.025
"""Branching on clauses pays where they are long, both beside the bits and beside their number."""


# From conjunctions to clauses


def count_above(s: Conjunction, excluded: Excluded, rows: int, spared: int = 0) -> int:
    """How many conjunctions above `s` exclude all of `rows`, and none of `spared`.

    The space is finite, so each bound of `s` has a row that it alone must exclude.
    """
    columns: list[int] = []
    chains = []
    for c in s:
        options: Chain = {0: int(not isinstance(c, Bound))}
        for hit, ways in _levels(c, lambda level: excluded(level) & (rows | spared)):
            if not hit & spared:
                options[1 << len(columns)] = ways
                columns.append(hit)
        if list(options.values()) not in ([1], [1, 1]):
            chains.append(options)
    if {0: 0} in chains:  # A bound has nowhere to stand.
        return 0
    return HittingSets(chains).count(_nearest_misses(columns, rows), len(columns))


def count_pairs_above(
    starts: Sequence[Conjunction],
    negatives: Sequence[Instance],
    mirror: Callable[[Constraint], Constraint],
) -> int:
    """How many unordered pairs lie above any of `starts`, and exclude all the `negatives`.

    Both are given both ways round. Each pair is two conjunctions, or one if its objects are alike
    (Burnside's lemma). A conjunction is counted with the first start that it is above. So it must
    exclude the earlier ones, just as it excludes the negatives, and they follow those as more rows.
    """
    exclusions, first_start = Exclusions(negatives), len(negatives)

    @cache
    def excluded(c: Constraint) -> int:
        not_above = bitset(not implies(s, c) for s in in_time(starts))
        return exclusions.excluded[c] | not_above << first_start

    def excluded_by_either(c: Constraint) -> int:
        return excluded(c) | excluded(mirror(c))

    ordered = alike = 0
    for row, s in enumerate(in_time(starts), first_start):
        ordered += count_above(s, excluded, below(row))
        one_object = tuple(c for c in s if c.attribute < mirror(c).attribute)
        alike += count_above(one_object, excluded_by_either, below(row), spared=1 << row)
    return (ordered + alike) // 2


def _levels(c: Constraint, excluded: Excluded) -> Iterator[tuple[int, int]]:
    """As `c` is weakened, each set of rows that it excludes, and for how many steps it does."""
    if not isinstance(c, Bound):
        if is_flat(c):
            yield excluded(c), 1
        else:
            yield from Counter(map(excluded, _lineage(c))).items()
        return
    beyond_reach = excluded(c._replace(limit=c.outward * math.inf))
    while (hit := excluded(c)) != beyond_reach:
        check_time()
        steps = _steps_to_a_row(c, excluded)
        yield hit, steps
        c = _moved(c, steps)


def _lineage(c: Constraint | None) -> Iterator[Constraint]:
    while c:
        yield c
        c = c.weaker()


def _moved(c: Bound, steps: int) -> Bound:
    return c._replace(limit=c.limit + steps * c.outward)


def _steps_to_a_row(c: Bound, excluded: Excluded) -> int:
    """How far an integer bound moves outward before it admits another row."""
    hit, near, far = excluded(c), 0, 1
    while excluded(_moved(c, far)) == hit:
        near, far = far, 2 * far
    while far - near > 1:  # `bisect` cannot search past the size of a machine word.
        middle = (near + far) // 2
        near, far = (middle, far) if excluded(_moved(c, middle)) == hit else (near, middle)
    return far


def _nearest_misses(columns: Sequence[int], rows: int) -> list[int]:
    """For each row, the bit set of the columns that hold it; but no superset of another.

    That costs a pass over the columns for each result, however many rows there are.
    """
    clauses, others = [], [(1 << i, rows & ~column) for i, column in enumerate(columns)]
    while rows:
        check_time()
        nearest, clause, unlike = rows, 0, 0
        for bit, outside in others:
            if nearer := nearest & outside:
                nearest = nearer
            else:
                clause |= bit
                unlike |= outside
        clauses.append(clause)
        rows &= unlike
    return clauses


# Counting the choices that hit every clause


class HittingSets:
    """Split into independent components, branch, and remember each result."""

    def __init__(self, chains: Sequence[Chain]) -> None:
        self._chains = {_union(chain): chain for chain in chains}
        self._chained = _union(self._chains)
        self._memo: dict[Clauses, int] = {}
        self._remembered = 0

    def count(self, clauses: list[int], width: int) -> int:
        """How many choices among so many bits hit every clause."""
        # The recursion runs on a list, as thousands of attributes would overflow Python's stack.
        stack = [self._product(clauses, below(width))]
        result: int | None = None
        while stack:
            try:
                group = stack[-1].send(result)  # type: ignore[arg-type]
            except StopIteration as finished:
                stack.pop()
                result = finished.value
            else:
                check_time()
                stack.append(self._branch(group))
                result = None
        assert result is not None
        return result

    def _choices(self, bits: int) -> int:
        """How many choices there are among bits that no clause restricts."""
        choices = 1 << (bits & ~self._chained).bit_count()
        if not bits & self._chained:
            return choices
        return choices * math.prod(
            sum(c.values()) for mask, c in self._chains.items() if mask & bits
        )

    def _span(self, clauses: Iterable[int]) -> int:
        """The bits of the clauses, with the whole of each chain that they touch."""
        bits = _union(clauses)
        if bits & self._chained:
            bits |= _union(mask for mask in self._chains if mask & bits)
        return bits

    def _product(self, clauses: list[int], bits: int) -> Generator[Clauses, int, int]:
        if 0 in clauses:
            return 0
        span = self._span(clauses)
        total = self._choices(bits & ~span)
        is_small = _fits_tables(clauses, span) and not span & self._chained
        for group in [clauses] if is_small else components(clauses):
            if (count := self._at_once(group)) is None:
                part = frozenset(group)
                count = self._memo[part] if part in self._memo else (yield part)
            total *= count
        return total

    def _at_once(self, clauses: list[int]) -> int | None:
        """The count, if there are few enough clauses or bits to need no branching."""
        span = _union(clauses)
        if span & self._chained:
            return None
        # The formula takes 2^clauses steps. The more bits there are, the longer branching takes.
        if len(clauses) <= min(_FEW_CLAUSES, max(5, span.bit_count() // 4)):
            return _inclusion_exclusion(clauses, span)
        return _by_truth_tables(clauses, span) if _fits_tables(clauses, span) else None

    def _branch(self, clauses: Clauses) -> Generator[Clauses, int, int]:
        span, ordered = self._span(clauses), sorted(clauses, key=int.bit_count)
        length = ordered[len(ordered) // 4].bit_count()
        is_long = length**2 >= _LONG_CLAUSE * span.bit_count() * len(clauses)
        branch = self._on_clauses if is_long and not span & self._chained else self._on_a_bit
        total = yield from branch(ordered, span)
        self._remembered += len(clauses)
        if self._remembered > _MAX_MEMO_CLAUSES:
            self._memo, self._remembered = {}, 0
        self._memo[clauses] = total
        return total

    def _on_clauses(self, clauses: list[int], span: int) -> Generator[Clauses, int, int]:
        """All choices, less those that miss each clause first. To miss one settles all its bits."""
        total = self._choices(span)
        for k, missed in enumerate(in_time(clauses)):
            rest = span & ~missed
            total -= yield from self._product(minimal([c & rest for c in clauses[:k]]), rest)
        return total

    def _on_a_bit(self, clauses: list[int], span: int) -> Generator[Clauses, int, int]:
        """The sum over the options of the busiest bit, or of its chain."""
        bit = _busiest_bit(clauses)
        mask = next((m for m in self._chains if m & bit), bit) if bit & self._chained else bit
        total = 0
        for chosen, ways in in_time(self._chains.get(mask, {bit: 1, 0: 1}).items()):
            if ways:
                unhit = _without(mask, [clause for clause in clauses if not clause & chosen])
                total += ways * (yield from self._product(unhit, span & ~mask))
        return total


@cache
def _truth_table(width: int) -> list[int]:
    """For each of so many bits, the set of those among all 2^width choices that have it."""
    if not width:
        return []
    half = 1 << width - 1
    return [column | column << half for column in _truth_table(width - 1)] + [below(half) << half]


def _fits_tables(clauses: list[int], span: int) -> bool:
    """Whether there would be only a few truth tables for each clause."""
    return span.bit_count() - _TABLE_BITS <= min(len(clauses).bit_length() + 1, _TABLE_BITS)


def _by_truth_tables(clauses: list[int], span: int) -> int:
    """The first bits span a truth table, and each choice among the rest has such a table.

    It holds the choices that hit the clauses which those other bits miss.
    """
    first = list(islice(positions(span), _TABLE_BITS))
    having = dict(zip(first, _truth_table(len(first)), strict=True))
    low = span & below(first[-1] + 1)
    rest, everything = span ^ low, below(1 << len(first))
    hitting: dict[int, int] = {}
    for clause in clauses:
        table, bits = 0, clause & low
        while bits:
            bit = bits.bit_length() - 1
            bits ^= 1 << bit
            table |= having[bit]
        others = rest & ~clause
        hitting[others] = hitting.get(others, everything) & table
    for position in positions(rest):  # What misses a clause also misses it with one bit fewer.
        bit = 1 << position
        for others in [others for others in hitting if others & bit]:
            hitting[others ^ bit] = hitting.get(others ^ bit, everything) & hitting[others]
    untouched = (1 << rest.bit_count()) - len(hitting)
    return (untouched << len(first)) + sum(map(int.bit_count, hitting.values()))


def _inclusion_exclusion(clauses: list[int], span: int) -> int:
    even, odd = [0], list[int]()
    for clause in clauses:
        even, odd = even + [u | clause for u in odd], odd + [u | clause for u in even]
    size = span.bit_count()
    return sum(1 << size - u.bit_count() for u in even) - sum(
        1 << size - u.bit_count() for u in odd
    )


def _busiest_bit(clauses: list[int]) -> int:
    """The bit that stands most often in the first clauses, which are the shortest."""
    shortest = clauses[: max(4, len(clauses) // 3)]
    counts = Counter(chain.from_iterable(map(positions, shortest)))
    return 1 << max(counts, key=lambda bit: counts[bit])


def _without(mask: int, clauses: list[int]) -> list[int]:
    """The clauses less these bits. One that got shorter may make a longer one needless."""
    shorter = [clause & ~mask for clause in clauses if clause & mask]
    if mask.bit_count() > 1:
        shorter = minimal(shorter)
    return shorter + [c for c in clauses if not c & mask and all(map((~c).__and__, shorter))]


def minimal(clauses: Iterable[int]) -> list[int]:
    """Whatever hits a clause hits its supersets, so they can go."""
    kept: list[int] = []
    for clause in sorted(set(clauses), key=int.bit_count):
        for shorter in kept:  # A hot loop, where all() takes twice as long.
            if shorter & clause == shorter:
                break
        else:
            kept.append(clause)
            if not len(kept) % 256:
                check_time()
    return kept


def _union(clauses: Iterable[int]) -> int:
    return reduce(or_, clauses, 0)
