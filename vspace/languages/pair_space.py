"""A version space of pairs, counted as conjunctions are."""

from collections.abc import Sequence
from functools import cache

from vspace.bits import below, bitset
from vspace.core.examples import Instance
from vspace.core.space import Space
from vspace.languages.conjunctions.constraints import Constraint, implies
from vspace.languages.conjunctions.counting import count_above
from vspace.languages.conjunctions.exclusions import Exclusions
from vspace.languages.pairs import Hypothesis, Pairs, both_ways
from vspace.limits import in_time


class PairSpace(Space[Hypothesis]):
    language: Pairs

    def _count_above_S(self) -> int:
        return self._count_above_any(self.S, self.negatives)

    def _count_ruled_out(self) -> int:
        exact = [h for x in self.negatives for h in self.language.generalize(None, x)]
        return self._count_above_any(exact, ())

    def _count_above_any(self, S: Sequence[Hypothesis], negatives: Sequence[Instance]) -> int:
        """Each pair is two conjunctions, or one if its objects are alike (Burnside's lemma).

        A conjunction is counted with the first of `S` that it is above. So it must exclude the
        earlier ones, just as it excludes the negatives, and they follow those as more rows.
        """
        language, starts = self.language, both_ways(S)
        exclusions = Exclusions(y for x in negatives for y in (x, language.swap(x)))
        first_start, half = len(exclusions.negatives), len(language.attributes) // 2

        @cache
        def excluded(c: Constraint) -> int:
            not_above = bitset(not implies(s, c) for s in in_time(starts))
            return exclusions.excluded[c] | not_above << first_start

        def excluded_by_either(c: Constraint) -> int:
            return excluded(c) | excluded(language.mirror(c))

        ordered = alike = 0
        for row, s in enumerate(in_time(starts), first_start):
            ordered += count_above(s, excluded, below(row))
            one_object = tuple(c for c in s if c.attribute < half)
            alike += count_above(one_object, excluded_by_either, below(row), spared=1 << row)
        return (ordered + alike) // 2
