"""A version space of conjunctions, where S is one hypothesis and the rest is hitting sets."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import prod
from typing import Any, Self, cast

from vspace.bits import below, positions, unions_from
from vspace.core.examples import Example, Examples, Instance
from vspace.core.space import Space
from vspace.languages.conjunctions.constraints import Conjunction, Constraint
from vspace.languages.conjunctions.counting import count_above
from vspace.languages.conjunctions.exclusions import Exclusions
from vspace.languages.conjunctions.general_boundary import (
    TraceOrder,
    independent,
    instructive,
    walk,
    walk_groups,
)
from vspace.languages.conjunctions.language import Conjunctions, Hypothesis
from vspace.limits import in_time


class ConjunctiveSpace(Space[Hypothesis]):
    language: Conjunctions

    def after(self, examples: Iterable[Example]) -> Self:
        """Among many classes, each takes only its instructive negatives from one index."""
        if not isinstance(examples, Examples) or not (indexed := examples.indexed(Exclusions)):
            return super().after(examples)
        space = super().after(Example(x, True) for x in examples.positives())
        if not space.S or space.has_no_positive:
            return super().after(examples)
        near = instructive(self.language, space.S[0], *indexed)
        return space.after(Example(x, False) for x in near)

    @cached_property
    def _exclusions(self) -> Exclusions:
        return Exclusions(self._essential_negatives)

    def is_consistent(self, h: Hypothesis) -> bool:
        return h is None or not self._exclusions.covered(h)

    def _is_maximal(self) -> bool:
        if (s := self.S[0]) is not None:
            return all(self._exclusions.critical(s))
        complete = {x for x in self.negatives if None not in x}
        return len(complete) == self.language.sizes().instances

    def _find_G(self) -> tuple[Hypothesis, ...]:
        return self._in_trace_order(self.limits.held("G", self.walk_G()))

    def walk_G(self) -> Iterator[Hypothesis]:
        if self.S:
            members = walk_groups(self.language, self.S[0], self._groups())
            yield next(members, None)  # With no other member, G is the hypothesis None.
            yield from members

    def _in_trace_order(self, G: tuple[Hypothesis, ...]) -> tuple[Hypothesis, ...]:
        if len(G) < 2:
            return G
        members = cast(tuple[Conjunction, ...], G)
        return tuple(sorted(members, key=TraceOrder(self.language, self._instructive_negatives)))

    def _size_of_G(self) -> int:
        if not self.S:
            return 0
        walks = (walk(self.language, self.S[0], group) for group in self._groups())
        return prod(sum(1 for _ in members) for members in walks) or 1

    def _groups(self) -> list[list[Instance]]:
        return independent(self.language, self.S[0], self._essential_negatives)

    def _climb(self) -> Iterator[Hypothesis]:
        """Weaken each constraint of S in turn, while those after it can still exclude the rest."""
        s, excluded = cast(Conjunction, self.S[0]), self._exclusions.excluded
        everything = below(len(self._essential_negatives))
        later = unions_from([excluded[c] for c in s])
        if not s:
            yield s
            return
        h: list[Constraint] = []
        stack: list[tuple[int, Constraint | None, int, int]] = [(0, s[0], 0, 0)]
        while stack:
            index, c, length, done = stack.pop()
            reached = done | (excluded[c] if c else 0)
            if reached | later[index + 1] != everything:
                continue
            del h[length:]
            if c:
                stack.append((index, c.weaker(), length, done))
                h.append(c)
            if index + 1 == len(s):
                yield tuple(h)
            else:
                stack.append((index + 1, s[index + 1], len(h), reached))

    def _count_above_S(self) -> int:
        excluded = Exclusions(self.negatives).excluded
        return count_above(self.S[0] or (), excluded.__getitem__, below(len(self.negatives)))

    def _count_ruled_out(self) -> int:
        excluded = Exclusions(self.negatives).excluded
        return sum(
            count_above(self.language.generalize(None, x)[0] or (), excluded.__getitem__, below(k))
            for k, x in enumerate(in_time(self.negatives))
        )

    @cached_property
    def _instructive_negatives(self) -> list[Instance]:
        return instructive(self.language, self.S[0], Exclusions(self.negatives)) if self.S else []

    @cached_property
    def _essential_negatives(self) -> Sequence[Instance]:
        """Those that are instructive in both directions are the nearest misses."""
        backwards = self._instructive_negatives[::-1]
        return instructive(self.language, self.S[0], Exclusions(backwards))[::-1] if self.S else []

    def fast_query(self, halving: Any) -> bool | None:
        from vspace.languages.conjunctions.queries import step_out_of_S

        return None if self.S[0] is None else step_out_of_S(halving, self.S[0])

    def rejection(self, x: Instance) -> str:
        """The constraints that `x` fails along with the nearest of the negatives like it."""
        if (s := self.S[0]) is None:
            return super().rejection(x)
        alike = self._exclusions.covered(self.language.generalize(s, x)[0] or ())
        negatives = (self._essential_negatives[k] for k in islice(positions(alike), 20))
        needed = min((self.language.separators(s, negative) for negative in negatives), key=len)
        miss = self.language.explain_miss(tuple(needed), x)
        which = "one of those constraints" if needed[1:] else "that constraint"
        return f"{miss}; every surviving hypothesis has {which}"
