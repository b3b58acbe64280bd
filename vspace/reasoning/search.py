"""Searching for the hypothesis that fits rows best, where none fits them all.

Sets of rows are bit sets. This search works for any language, which may have a `fast_search`.
"""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple

from vspace._util.bitsets import bitset, positions
from vspace._util.limits import Limits
from vspace.core.examples import Example
from vspace.core.language import H, Language
from vspace.core.space import Space

Stop = Callable[[int], bool]
"""Asked before each step, with the best gain so far, whether to give up."""


class Fit(NamedTuple, Generic[H]):
    hypothesis: H
    gain: int
    """The wanted rows that it covers, less the negative rows that it covers."""
    proven: bool


class Search(Generic[H]):
    def __init__(self, language: Language[H], examples: Sequence[Example], limits: Limits) -> None:
        self.language = language
        self.instances = [example.instance for example in examples]
        self.positive = bitset(example.positive for example in examples)
        self.negative = bitset(not example.positive for example in examples)
        self._limits = limits

    @staticmethod
    def of(language: Language[H], examples: Sequence[Example], limits: Limits) -> "Search[H]":
        kind: type[Search[H]] = language.fast_search() or Search
        return kind(language, examples, limits)

    def rows(self, h: H) -> int:
        return bitset(self.language.covers(h, x) for x in self.instances)

    def best(self, wanted: int, pure: bool, stop: Stop) -> Fit[H]:
        """The hypothesis with the most gain; if `pure`, among those that cover no negative.

        It is a least general generalization of some wanted rows, so climb through those.
        """
        best = Fit(self.language.bottom, 0, False)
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
                best = Fit(s, gain, False)
            for k in positions(wanted & ~rows):
                new = [h for h in self.language.generalize(s, self.instances[k]) if h not in seen]
                seen.update(new)
                stack += new
        return best._replace(proven=True)

    def widest_above(self, s: H, wanted: int) -> H:
        """A maximally general hypothesis above `s` that, like `s`, covers no negative."""
        negatives = dict.fromkeys(self.instances[k] for k in positions(self.negative))
        G = Space.of(self.language, [s], negatives, self._limits).G
        return max(G, key=lambda g: (self.rows(g) & wanted).bit_count())
