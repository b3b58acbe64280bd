"""Unordered pairs of objects, where S really is a set.

A pair hypothesis is a conjunction over both objects that may be read either way round.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, final

from vspace.core.base_language import Sizes, Update
from vspace.core.examples import Attribute, Instance, Spellings, Taxonomy
from vspace.core.language import Language
from vspace.core.learner import is_above
from vspace.core.space import Solver
from vspace.errors import InputError, option
from vspace.languages.conjunctions import Conjunctions
from vspace.languages.constraints import Category, Conjunction, Constraint, attribute_of
from vspace.languages.fast.boundary import Updater
from vspace.languages.fast.counting import count_pairs_above
from vspace.limits import Limits, in_time
from vspace.text import Written, cited, series


@dataclass(frozen=True)
class Pair:
    """Two conjunctions, in the order in which they are written, and the other way round."""

    ordered: Conjunction = field(compare=False)
    swapped: Conjunction = field(compare=False, repr=False)
    either: frozenset[Conjunction] = field(repr=False)


Hypothesis = Pair | None


@final
class Pairs(Language[Hypothesis]):
    """The first half of the attributes describes one object, and the second half another."""

    bottom = None
    top = Pair((), (), frozenset({()}))

    def __init__(self, attributes: Sequence[Attribute], taxonomy: Taxonomy | None = None) -> None:
        self._half = len(attributes) // 2
        self.attributes = _matched_halves(attributes)
        self._both = Conjunctions(self.attributes, self._shared(taxonomy or {}))
        self.taxonomy_parents = self._both.taxonomy_parents
        self._mirrors: dict[Constraint, Constraint] = {}

    @staticmethod
    def twins(width: int) -> list[tuple[int, int]]:
        return [] if width % 2 else [(i, i + width // 2) for i in range(width // 2)]

    def _shared(self, taxonomy: Taxonomy) -> Taxonomy:
        """Groups that are given for either object hold for both."""
        names = [attribute.name for attribute in self.attributes]
        shared = {Spellings(names).find(name) or name: groups for name, groups in taxonomy.items()}
        for name, other in zip(names, self.swap(tuple(names)), strict=True):
            if name in shared and shared.setdefault(str(other), shared[name]) != shared[name]:
                raise InputError(f"taxonomy: {cited(name)} and {cited(str(other))} must agree.")
        return shared

    def swap(self, x: Instance) -> Instance:
        return x[self._half :] + x[: self._half]

    def mirror(self, c: Constraint) -> Constraint:
        """The same constraint on the other object."""
        other = (c.attribute + self._half) % len(self.attributes)
        if not isinstance(c, Category):
            return c._replace(attribute=other)
        if c not in self._mirrors:
            (self._mirrors[c],) = self._both.from_json({self.attributes[other].name: c.name}) or ()
        return self._mirrors[c]

    def _pair(self, ordered: Conjunction | None) -> Hypothesis:
        if ordered is None:
            return None
        swapped = tuple(sorted(map(self.mirror, ordered), key=attribute_of))
        return Pair(ordered, swapped, frozenset({ordered, swapped}))

    def _pairs(self, conjunctions: Iterable[Conjunction | None]) -> Iterator[Hypothesis]:
        seen = set()
        for h in map(self._pair, conjunctions):
            if h not in seen:
                seen.add(h)
                yield h

    def covers(self, h: Hypothesis, x: Instance) -> bool:
        covers = self._both.covers
        return h is not None and (covers(h.ordered, x) or covers(h.swapped, x))

    def more_general(self, a: Hypothesis, b: Hypothesis) -> bool:
        if a is None or b is None:
            return b is None
        more_general = self._both.more_general
        return more_general(a.ordered, b.ordered) or more_general(a.swapped, b.ordered)

    def generalize(self, s: Hypothesis, x: Instance) -> list[Hypothesis]:
        matchings = (x, self.swap(x))
        found = list(self._pairs(self._both.generalize(_ordered(s), y)[0] for y in matchings))
        return [h for h in found if not any(h != o and self.more_general(h, o) for o in found)]

    def specialize(self, g: Hypothesis, x: Instance) -> list[Hypothesis]:
        both, conjunctions = self._both, [_ordered(g)]
        for y in (x, self.swap(x)):  # Neither matching may cover x.
            conjunctions = [
                h
                for c in conjunctions
                for h in (both.specialize(c, y) if both.covers(c, y) else [c])
            ]
        found = list(self._pairs(conjunctions))
        # Only one that tests no other attributes can be more general, and that is quick to see.
        tested = [(h, {c.attribute % self._half for c in _ordered(h) or ()}) for h in found]
        return [
            h
            for h, own in in_time(tested)
            if not any(its <= own and o != h and self.more_general(o, h) for o, its in tested)
        ]

    def show(self, h: Hypothesis) -> str:
        cells = self._both.cells(_ordered(h))
        return f"[{{{','.join(cells[: self._half])}}},{{{','.join(cells[self._half :])}}}]"

    # Listing and counting

    def hypotheses(self) -> Iterator[Hypothesis]:
        return self._pairs(self._both.hypotheses())

    def sizes(self) -> Sizes:
        instances, syntactic, semantic = self._both.sizes()
        return Sizes(_unordered(instances), _unordered(syntactic), 1 + _unordered(semantic - 1))

    def parents(self, h: Hypothesis) -> Iterator[Hypothesis]:
        return self._pairs(self._both.parents(_ordered(h)))

    def is_infinite_above(self, s: Hypothesis, consistent: Callable[[Hypothesis], bool]) -> bool:
        return self._both.is_infinite_above(_ordered(s), lambda h: consistent(self._pair(h)))

    def witness(self, h: Hypothesis) -> Instance:
        return self._both.witness(_ordered(h))

    # Words and files

    def _objects(self, h: Pair) -> list[Conjunction]:
        return [tuple(c for c in h.ordered if c.attribute // self._half == i) for i in (0, 1)]

    def describe(self, h: Hypothesis) -> str:
        if h is None or not h.ordered:
            return self._both.describe(_ordered(h))
        return " with ".join(f"{{{self._both.describe(part)}}}" for part in self._objects(h))

    def explain_miss(self, h: Hypothesis, x: Instance) -> str:
        if h is None:
            return self._both.explain_miss(h, x)
        one, other = (self._both.explain_miss(way, x) for way in (h.ordered, h.swapped))
        return f"one way round {one}, and the other way round {other}"

    def to_json(self, h: Hypothesis) -> list[dict[str, str] | None] | None:
        return None if h is None else [self._both.to_json(part) for part in self._objects(h)]

    def from_json(self, data: Any) -> Hypothesis:
        if data is None:
            return None
        if not (isinstance(data, list) and [type(part) for part in data] == [dict, dict]):
            raise InputError("a pair must be a list of two conjunctions.")
        return self._pair(self._both.from_json(data[0] | data[1]))

    def parse(self, written: Written) -> Hypothesis:
        if written == ("#",):
            return None
        if [len(part) for part in written if isinstance(part, tuple)] != [self._half] * 2:
            raise InputError(f"a pair is written like {self.show(self.top)}.")
        return self._pair(self._both.parse((*written[0], *written[1])))

    # Short cuts

    def fast_update(
        self, G: Sequence[Hypothesis], negatives: Sequence[Instance]
    ) -> Update[Hypothesis]:
        """A pair excludes a negative when its conjunction excludes it both ways round.

        It serves every size, as it also sets the order of G in a trace.
        """
        updater = Updater([y for x in negatives for y in (x, self.swap(x))], both_ways(G))

        def update(
            S: Sequence[Hypothesis], G: Sequence[Hypothesis], x: Instance
        ) -> Iterator[Hypothesis]:
            if updater.is_crowded:
                updater.forget(both_ways(G))
            covering = []
            for g in G:
                if self.covers(g, x):
                    covering.append(g)
                elif g is not None:
                    yield g
            new = both_ways(covering)
            for y in (x, self.swap(x)):
                new = list(updater.specialized(new, y, self._both.domains.separators(None, y)))
            yield from (h for h in in_time(self._pairs(new)) if is_above(self, h, S))

        return update

    def make_solver(
        self, S: tuple[Hypothesis, ...], negatives: Sequence[Instance], limits: Limits
    ) -> Solver[Hypothesis]:
        return PairSolver(self, S, negatives, limits)


class PairSolver(Solver[Hypothesis]):
    """Counts pairs as conjunctions are counted."""

    language: Pairs

    def count_above_S(self) -> int:
        negatives = [y for x in self.negatives for y in (x, self.language.swap(x))]
        return count_pairs_above(both_ways(self.S), negatives, self.language.mirror)

    def count_ruled_out(self) -> int:
        exact = [h for x in self.negatives for h in self.language.generalize(None, x)]
        return count_pairs_above(both_ways(exact), (), self.language.mirror)


def _ordered(h: Hypothesis) -> Conjunction | None:
    return None if h is None else h.ordered


def both_ways(pairs: Iterable[Hypothesis]) -> list[Conjunction]:
    return list(dict.fromkeys(way for h in pairs if h for way in (h.ordered, h.swapped)))


def _unordered(ordered: float) -> float:
    """From n * n ordered pairs to n (n + 1) / 2 unordered ones."""
    return ordered if ordered == math.inf else (ordered + math.isqrt(int(ordered))) // 2


def _matched_halves(attributes: Sequence[Attribute]) -> tuple[Attribute, ...]:
    half, odd_one = divmod(len(attributes), 2)
    if odd_one:
        raise InputError(
            f"pairs need two halves, but there are {len(attributes)} attributes besides the class. "
            f"Leave one out with {option('ignore')}."
        )
    first, second = attributes[:half], attributes[half:]
    for a, b in zip(first, second, strict=True):
        odd = sorted(set(a.values) ^ set(b.values))
        if a.kind != b.kind or odd:
            kinds = f"one is {a.kind} and the other {b.kind}"
            raise InputError(
                f"the halves of a pair must match, but {cited(a.name)} and {cited(b.name)} do not: "
                f"{kinds if a.kind != b.kind else 'only one has ' + series(map(cited, odd))}."
            )
    return (*first, *(replace(a, name=b.name) for a, b in zip(first, second, strict=True)))
