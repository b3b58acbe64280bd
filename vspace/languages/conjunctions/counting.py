"""Counting the conjunctions above one, as hitting sets."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from vspace.languages.conjunctions.constraints import Bound, Conjunction, Constraint
from vspace.languages.conjunctions.hitting_sets import Chain, HittingSets
from vspace.limits import check_time

Excluded = Callable[[Constraint], int]
"""From a constraint to the bit set of the rows that it excludes."""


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


def _levels(c: Constraint, excluded: Excluded) -> Iterator[tuple[int, int]]:
    """As `c` is weakened, each set of rows that it excludes, and for how many steps it does."""
    if not isinstance(c, Bound):
        for hit, alike in groupby(_lineage(c), excluded):
            yield hit, len(list(alike))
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
