"""The G of conjunctions: updated step by step, or walked depth first in little memory.

The textbook compares each new member of G with every other. But a conjunction is maximally
general exactly when none of its constraints can be weakened, and a constraint cannot be weakened
when it has a *critical* negative: one that it barely excludes, and no other constraint excludes.
With a bit set of negatives for each constraint, that test costs the length of the hypothesis.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import chain, compress, islice, product, starmap
from operator import add, and_, itemgetter, not_, or_
from typing import cast

from vspace.bits import below, bitset, bitset_of, components, lowest, positions
from vspace.core.base_language import Update
from vspace.core.examples import Instance
from vspace.languages.constraints import (
    Conjunction,
    Constraint,
    Domains,
    Hypothesis,
    attribute_of,
    conjoin,
    is_flat,
    joined,
    replaced,
)
from vspace.languages.fast.rows import Exclusions, Remembered
from vspace.limits import check_time, in_time

_WORTH_FORGETTING = 64
_MOST_TAILS = 256
_SAMPLE = 256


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
        self._sparing: dict[int, int] = Remembered(
            lambda critical: bitset([critical & n != 0 for n in admitted])
        )
        self._replacing: dict[Constraint, int] = Remembered(
            lambda old: bitset(c.implies(old) for c in separators)
        )
        self._listed: dict[int, list[Constraint]] = Remembered(
            lambda safe: [separators[i] for i in positions(safe)]
        )

    def children(self, members: Sequence[Conjunction]) -> Iterable[Conjunction]:
        """Each member with each separator that it can take."""
        if self._all_are_safe and self._come_after(members):
            check_time()
            return starmap(add, product(members, [(c,) for c in self._separators]))
        return filter(None, (conjoin(g, c) for g in members for c in self.to(g)))

    def _come_after(self, members: Sequence[Conjunction]) -> bool:
        """Whether every separator's place is at the end of every member."""
        last = max(map(attribute_of, set(map(itemgetter(-1), filter(None, members)))), default=-1)
        return all(c.attribute > last for c in self._separators)

    def to(self, g: Conjunction) -> Sequence[Constraint]:
        """Those that leave each constraint of `g` a critical negative, or take its place."""
        check_time()
        if self._all_are_safe:
            return self._separators
        barely, sparing = self._exclusions.barely, self._sparing
        safe, unshared = self._all, self._earlier & ~self._exclusions.shared(g)
        for c in g:
            safe &= sparing[barely[c] & unshared] | (self._replacing[c] if self._can_replace else 0)
            if not safe:
                return ()
        return self._listed[safe]


# Step by step


def conjunction_update(
    domains: Domains, G: Sequence[Hypothesis], negatives: Sequence[Instance]
) -> Update[Hypothesis]:
    updater = Updater(negatives, G)

    def update(
        S: Sequence[Hypothesis], G: Sequence[Hypothesis], x: Instance
    ) -> Iterator[Hypothesis]:
        if updater.is_crowded:
            updater.forget(G)
        members = () if G[0] is None else cast(Sequence[Conjunction], G)  # None stands alone.
        return updater.specialized(members, x, domains.separators(S[0], x))

    return update


class Updater:
    """Takes G from one negative to the next."""

    def __init__(self, negatives: Iterable[Instance], G: Iterable[Hypothesis]) -> None:
        self._start(negatives, G)

    def _start(self, negatives: Iterable[Instance], G: Iterable[Hypothesis]) -> None:
        self._exclusions = Exclusions(negatives)
        self._in_use = set(chain.from_iterable(filter(None, G)))
        self._room = 2 * len(self._exclusions.negatives) + _WORTH_FORGETTING

    def specialized(
        self, G: Sequence[Conjunction], x: Instance, separators: Sequence[Constraint]
    ) -> Iterator[Conjunction]:
        """The G that follows the negative `x`, which `separators` can exclude."""
        failed = {c for c in self._in_use if not c.admits(x[c.attribute])}
        covers = list(map(failed.isdisjoint, G)) if failed else [True] * len(G)
        kept, covering = compress(G, map(not_, covers)), list(compress(G, covers))
        if not covering:  # Such a negative teaches nothing, now or later.
            return kept
        earlier = below(len(self._exclusions.negatives))
        self._in_use.update(separators)
        self._exclusions.add(x)
        return chain(kept, Additions(self._exclusions, separators, earlier).children(covering))

    @property
    def is_crowded(self) -> bool:
        return len(self._exclusions.negatives) > self._room

    def forget(self, G: Sequence[Hypothesis]) -> None:
        """Drop the negatives that are critical to no member of G, for they never will be."""
        exclusions, needed = self._exclusions, 0
        for g in in_time(G):
            needed = reduce(or_, exclusions.critical(g or ()), needed)
        self._start([exclusions.negatives[k] for k in positions(needed)], G)


# As text


def written(G: Sequence[Conjunction], cells: Callable[[Conjunction], list[str]]) -> Iterator[str]:
    """The text of each member, on nominal attributes.

    In a large G many members often have a half in common, which is then written only once.
    """
    middle = min(map(len, G)) // 2
    # The halves overlap in one constraint, so that both know where they meet.
    head, tail = itemgetter(slice(middle + 1)), itemgetter(slice(middle, None))
    sample = G[:_SAMPLE]
    if not middle or len({*map(head, sample), *map(tail, sample)}) >= len(sample):
        return (f"[{','.join(cells(g))}]" for g in G)
    heads: dict[Conjunction, str] = Remembered(
        lambda h: "[" + ",".join([*cells(h)[: h[-1].attribute], ""])
    )
    tails: dict[Conjunction, str] = Remembered(lambda h: ",".join(cells(h)[h[0].attribute :]) + "]")
    return map(add, map(heads.__getitem__, map(head, G)), map(tails.__getitem__, map(tail, G)))


# Depth first


def instructive(
    domains: Domains, s: Hypothesis, exclusions: Exclusions, among: int = -1
) -> list[Instance]:
    """The negatives that change G. Whatever excludes those before excludes the others too."""
    left, kept = among & below(len(exclusions.negatives)), []
    while left:
        check_time()
        kept.append(x := exclusions.negatives[lowest(left)])
        separators = domains.separators(s, x)
        left ^= reduce(and_, (exclusions.excluded[c] for c in separators), left)
    return kept


def independent(
    domains: Domains, s: Hypothesis, negatives: Iterable[Instance]
) -> list[list[Instance]]:
    """Groups that differ from `s` in unrelated attributes. G is the product of their Gs."""
    by_attributes: dict[int, list[Instance]] = {}
    for x in in_time(negatives):
        differing = (c.attribute for c in domains.separators(s, x))
        by_attributes.setdefault(bitset_of(differing, len(x)), []).append(x)
    return [[x for own in group for x in by_attributes[own]] for group in components(by_attributes)]


def walk_groups(
    domains: Domains, s: Hypothesis, groups: list[list[Instance]]
) -> Iterator[Conjunction]:
    """G, where that of the last few groups is found once and joined to each member of the rest."""
    rest, tails = groups.copy(), list[Conjunction]([()])
    while len(rest) > 1:
        members = list(islice(walk(domains, s, rest[-1]), _MOST_TAILS + 1))
        if not 0 < len(members) * len(tails) <= _MOST_TAILS:
            break
        tails = [joined(g, tail) for g in members for tail in tails]
        rest.pop()
    for g in walk(domains, s, [x for group in rest for x in group]):
        for tail in tails:
            yield joined(g, tail)


def walk(domains: Domains, s: Hypothesis, negatives: Sequence[Instance]) -> Iterator[Conjunction]:
    """Follow each member of G through all the negatives before turning to the next member.

    Near misses go first. They decide the most, so few branches come to nothing.
    """
    separators = {x: domains.separators(s, x) for x in negatives}
    exclusions = Exclusions(sorted(separators, key=lambda x: len(separators[x])))

    @cache
    def additions(k: int) -> Additions:
        return Additions(exclusions, separators[exclusions.negatives[k]], below(k))

    stack: list[tuple[Conjunction, int]] = [((), below(len(separators)))]
    while stack:
        g, covered = stack.pop()
        if not covered:
            yield g
            continue
        for c in reversed(additions(lowest(covered)).to(g)):
            if child := conjoin(g, c):
                stack.append((child, covered & ~exclusions.excluded[c]))


class TraceOrder:
    """Sorts G in the order in which a trace of these negatives has it.

    There, members stand by the step that made them, then by parent, then by the new constraint.
    All three can be read off a member: its newest constraint is the one that became critical last.
    """

    def __init__(self, domains: Domains, negatives: Sequence[Instance]) -> None:
        self._domains = domains
        self._exclusions = Exclusions(negatives)
        self._ranks: dict[Conjunction, tuple[int, ...]] = {(): (-1,)}

    def __call__(self, h: Conjunction) -> tuple[int, ...]:
        check_time()
        lineage = []
        while h not in self._ranks:
            firsts = [critical & -critical for critical in self._exclusions.critical(h)]
            index = firsts.index(max(firsts))
            step = firsts[index].bit_length() - 1
            lineage.append((h, step, h[index]))
            h = self._parent(h, index, step)
        rank = self._ranks[h]
        for ancestor, step, added in reversed(lineage):
            rank = self._ranks[ancestor] = (step, *rank, added.attribute, added.place)
        return rank

    def _parent(self, h: Conjunction, index: int, step: int) -> Conjunction:
        """`h` before that step, when its newest constraint was weaker or not there."""
        exclusions, rest = self._exclusions, h[:index] + h[index + 1 :]
        if is_flat(h[index]):
            return rest
        covered = positions(exclusions.covered(rest) & below(step))
        needed = (exclusions.negatives[k][h[index].attribute] for k in covered)
        return replaced(h, index, self._domains.weakest(h[index], needed))
