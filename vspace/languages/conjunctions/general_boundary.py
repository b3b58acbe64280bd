"""The G of a conjunctive version space, found depth first and in little memory."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import islice
from operator import and_

from vspace.bits import below, bitset_of, lowest, positions
from vspace.core.examples import Instance
from vspace.languages.conjunctions.constraints import (
    Conjunction,
    conjoin,
    is_flat,
    joined,
    replaced,
)
from vspace.languages.conjunctions.exclusions import Additions, Exclusions
from vspace.languages.conjunctions.hitting_sets import components
from vspace.languages.conjunctions.language import Conjunctions, Hypothesis
from vspace.limits import check_time, in_time

_MOST_TAILS = 256


def instructive(
    language: Conjunctions, s: Hypothesis, exclusions: Exclusions, among: int = -1
) -> list[Instance]:
    """The negatives that change G. Whatever excludes those before excludes the others too."""
    left, kept = among & below(len(exclusions.negatives)), []
    while left:
        check_time()
        kept.append(x := exclusions.negatives[lowest(left)])
        separators = language.separators(s, x)
        left ^= reduce(and_, (exclusions.excluded[c] for c in separators), left)
    return kept


def independent(
    language: Conjunctions, s: Hypothesis, negatives: Iterable[Instance]
) -> list[list[Instance]]:
    """Groups that differ from `s` in unrelated attributes. G is the product of their Gs."""
    by_attributes: dict[int, list[Instance]] = {}
    for x in in_time(negatives):
        differing = (c.attribute for c in language.separators(s, x))
        by_attributes.setdefault(bitset_of(differing, len(x)), []).append(x)
    return [[x for key in group for x in by_attributes[key]] for group in components(by_attributes)]


def walk_groups(
    language: Conjunctions, s: Hypothesis, groups: list[list[Instance]]
) -> Iterator[Conjunction]:
    """G, where that of the last few groups is found once and joined to each member of the rest."""
    rest, tails = groups.copy(), list[Conjunction]([()])
    while len(rest) > 1:
        members = list(islice(walk(language, s, rest[-1]), _MOST_TAILS + 1))
        if not 0 < len(members) * len(tails) <= _MOST_TAILS:
            break
        tails = [joined(g, tail) for g in members for tail in tails]
        rest.pop()
    for g in walk(language, s, [x for group in rest for x in group]):
        for tail in tails:
            yield joined(g, tail)


def walk(
    language: Conjunctions, s: Hypothesis, negatives: Sequence[Instance]
) -> Iterator[Conjunction]:
    """Follow each member of G through all the negatives before turning to the next member.

    Near misses go first. They decide the most, so few branches come to nothing.
    """
    separators = {x: language.separators(s, x) for x in negatives}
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
    """A sort key that puts G in the order in which a trace of these negatives has it.

    There, members stand by the step that made them, then by parent, then by the new constraint.
    All three can be read off a member: its newest constraint is the one that became critical last.
    """

    def __init__(self, language: Conjunctions, negatives: Sequence[Instance]) -> None:
        self._language = language
        self._exclusions = Exclusions(negatives)
        self._keys: dict[Conjunction, tuple[int, ...]] = {(): (-1,)}

    def __call__(self, h: Conjunction) -> tuple[int, ...]:
        check_time()
        lineage = []
        while h not in self._keys:
            firsts = [critical & -critical for critical in self._exclusions.critical(h)]
            index = firsts.index(max(firsts))
            step = firsts[index].bit_length() - 1
            lineage.append((h, step, h[index]))
            h = self._parent(h, index, step)
        key = self._keys[h]
        for ancestor, step, added in reversed(lineage):
            key = self._keys[ancestor] = (step, *key, added.attribute, added.place)
        return key

    def _parent(self, h: Conjunction, index: int, step: int) -> Conjunction:
        """`h` before that step, when its newest constraint was weaker or not there."""
        exclusions, rest = self._exclusions, h[:index] + h[index + 1 :]
        if is_flat(h[index]):
            return rest
        needed = (
            exclusions.negatives[k] for k in positions(exclusions.covered(rest) & below(step))
        )
        return replaced(h, index, self._language.weakest(h[index], needed))
