"""Searching for the hypothesis that fits rows best, where none fits them all.

Sets of rows are bit sets. This search works for any language, which may have a faster one.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import takewhile
from operator import and_
from typing import Generic, NamedTuple, Protocol, runtime_checkable

from vspace.bits import bitset, lowest, positions
from vspace.core.examples import Example, Instance
from vspace.core.language import H, Language
from vspace.core.space import Space
from vspace.limits import Deadline, Limits

Stop = Callable[[int], bool]
"""Asked before each step, with the best gain so far, whether to give up."""

_SAMPLE = 32
"""So many rows suggest conditions, where the language offers none."""


class BestRule(NamedTuple, Generic[H]):
    hypothesis: H
    gain: int
    """The wanted rows that it covers, less the negative rows that it covers."""
    proven: bool


class Condition(NamedTuple, Generic[H]):
    """One of the simplest hypotheses, of which pruned rules are made."""

    hypothesis: H
    rows: int


def patience(limits: Limits, work: str) -> Deadline:
    """The time for a first answer, which gets a second however short the limit is."""
    return limits.deadline(work, at_least=1)


class RuleSearch(Generic[H]):
    def __init__(self, language: Language[H], examples: Sequence[Example], limits: Limits) -> None:
        self.language = language
        self.width = len(language.attributes)
        """How many attributes the search has to look at."""
        self.instances = [example.instance for example in examples]
        self.positive = bitset(example.positive for example in examples)
        self.negative = bitset(not example.positive for example in examples)
        self._limits, self._patience = limits, patience(limits, "The search")

    @staticmethod
    def of(language: Language[H], examples: Sequence[Example], limits: Limits) -> "RuleSearch[H]":
        if isinstance(language, HasSearch):
            return language.make_search(examples, limits)
        return RuleSearch(language, examples, limits)

    def rows(self, h: H) -> int:
        return bitset(self.language.covers(h, x) for x in self.instances)

    def instances_in(self, rows: int) -> Iterator[Instance]:
        return (self.instances[k] for k in positions(rows))

    def best(self, wanted: int, pure: bool, stop: Stop) -> BestRule[H]:
        """The hypothesis with the most gain; if `pure`, among those that cover no negative.

        It is a least general generalization of some wanted rows, so climb through those.
        """
        best = BestRule(self.language.bottom, 0, False)
        stack, seen = [self.language.bottom], set[H]()
        while stack:
            if stop(best.gain) or len(seen) > self._limits.max_boundary:
                return best
            s = stack.pop()
            rows = self.rows(s)
            errors = (rows & self.negative).bit_count()
            # Climbing further can only cover more negatives.
            if (pure and errors) or wanted.bit_count() - errors <= best.gain:
                continue
            if (gain := (rows & wanted).bit_count() - errors) > best.gain:
                best = BestRule(s, gain, False)
            for k in positions(wanted & ~rows):
                if self._patience.passed():
                    return best
                new = [h for h in self.language.generalize(s, self.instances[k]) if h not in seen]
                seen.update(new)
                stack += new
        return best._replace(proven=True)

    def widest_above(self, s: H, wanted: int) -> H:
        """A maximally general hypothesis above `s` that, like `s`, covers no negative."""
        negatives = dict.fromkeys(self.instances_in(self.negative))
        G = Space.of(self.language, [s], negatives, self._limits).G
        return max(G, key=lambda g: (self.rows(g) & wanted).bit_count())

    def conditions(self) -> list[Condition[H]]:
        """Those just below the top, and those that ask for one nominal value."""
        language, found = self.language, list[H]()
        for x in self.instances[:: len(self.instances) // _SAMPLE + 1]:
            found += language.specialize(language.top, x)
            if self._patience.passed():
                break
        for i, attribute in enumerate(language.attributes):
            for value in attribute.values:
                x = tuple(value if j == i else None for j in range(len(language.attributes)))
                found += language.generalize(language.bottom, x)
        in_time = takewhile(lambda _: not self._patience.passed(), dict.fromkeys(found))
        return [Condition(h, rows) for h in in_time if (rows := self.rows(h)).bit_count() > 1]

    def nearby(self, condition: Condition[H]) -> list[Condition[H]]:
        """Finer choices, where there are too many conditions to try them all."""
        return []

    def conjoined(self, conditions: Sequence[Condition[H]]) -> H:
        """A hypothesis for the rows that meet all the conditions, or for as many as one can be."""
        if not conditions:
            return self.language.top
        h, wanted = conditions[0].hypothesis, reduce(and_, (c.rows for c in conditions))

        def merit(g: H) -> tuple[int, int]:
            rows = self.rows(g)
            return (rows & wanted).bit_count(), -rows.bit_count()

        while extra := self.rows(h) & ~wanted:
            narrower = self.language.specialize(h, self.instances[lowest(extra)])
            h = max(narrower, key=merit, default=self.language.bottom)
        return h


@runtime_checkable
class HasSearch(Protocol[H]):
    """A language with a faster search of its own."""

    def make_search(self, examples: Sequence[Example], limits: Limits) -> RuleSearch[H]: ...
