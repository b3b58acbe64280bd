"""A version space of conjunctions, where S is one hypothesis and the rest is hitting sets."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from math import prod
from typing import Any, cast

from vspace._util.bitsets import below, bitset_of, positions, unions_from
from vspace._util.limits import Deadline
from vspace.core.attributes import Instance
from vspace.core.space import Space
from vspace.languages.conjunctions.constraints import Bound, Conjunction, Constraint
from vspace.languages.conjunctions.exclusions import Exclusions
from vspace.languages.conjunctions.general_boundary import TraceOrder, instructive, walk
from vspace.languages.conjunctions.hitting_sets import Chain, HittingSets, components
from vspace.languages.conjunctions.language import Conjunctions, Hypothesis


class ConjunctiveSpace(Space[Hypothesis]):
    language: Conjunctions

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

    def _find_G(self, deadline: Deadline) -> tuple[Hypothesis, ...]:
        return self._in_trace_order(self.limits.held("G", self.walk_G(deadline)))

    def walk_G(self, deadline: Deadline | None = None) -> Iterator[Hypothesis]:
        if self.S:
            members = walk(self.language, self.S[0], self._essential_negatives, deadline)
            yield next(members, None)  # With no other member, G is the hypothesis None.
            yield from members

    def _in_trace_order(self, G: tuple[Hypothesis, ...]) -> tuple[Hypothesis, ...]:
        if len(G) < 2:
            return G
        members = cast(tuple[Conjunction, ...], G)
        return tuple(sorted(members, key=TraceOrder(self.language, self._instructive_negatives)))

    def size_of_G(self) -> int:
        """Negatives that differ from S in unrelated attributes multiply its size."""
        if not self.S:
            return 0
        s, deadline = self.S[0], self.limits.deadline("Counting G")
        by_attributes: dict[int, list[Instance]] = {}
        for x in self._essential_negatives:
            differing = (c.attribute for c in self.language.separators(s, x))
            by_attributes.setdefault(bitset_of(differing, len(x)), []).append(x)
        groups = (
            [x for key in group for x in by_attributes[key]] for group in components(by_attributes)
        )
        return prod(deadline.count(walk(self.language, s, g, deadline)) for g in groups) or 1

    def _climb(self, deadline: Deadline | None = None) -> Iterator[Hypothesis]:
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

    def _count_above_S(self, deadline: Deadline) -> int:
        """Give a bit to each constraint that a member can have, and count the hitting sets."""
        clauses, chains, bit = [0] * len(self.negatives), [], 1
        excluded = Exclusions(self.negatives).excluded
        for c in self.S[0] or ():
            levels = self._levels(c)
            options: Chain = {0: int(not isinstance(c, Bound))}  # Finite, so bounds must stay.
            for level, ways in levels:
                options[bit] = ways
                for k in positions(excluded[level]):
                    clauses[k] |= bit
                bit <<= 1
            if list(options.values()) != [1, 1]:
                chains.append(options)
        return HittingSets(chains, deadline).count(clauses, bit - 1)

    def _levels(self, c: Constraint) -> list[tuple[Constraint, int]]:
        """`c` and the weaker constraints that exclude fewer negatives, each with its like."""
        if not isinstance(c, Bound):
            weaker = c.weaker()
            levels = [c]
            while weaker:
                levels.append(weaker)
                weaker = weaker.weaker()
            return [(level, 1) for level in levels]
        failing = (x for x in self.negatives if not c.admits(x[c.attribute]))
        found = {self.language.separator(c, x) for x in failing}
        bounds = sorted(
            (b for b in found if isinstance(b, Bound)), key=lambda b: b.limit * c.outward
        )
        limits = [c.limit - c.outward, *(b.limit for b in bounds)]
        return [
            (b, int(abs(far - near)))
            for b, (near, far) in zip(bounds, pairwise(limits), strict=True)
        ]

    @cached_property
    def _instructive_negatives(self) -> list[Instance]:
        return instructive(self.language, self.S[0], self.negatives) if self.S else []

    @cached_property
    def _essential_negatives(self) -> Sequence[Instance]:
        """Those that are instructive in both directions are the nearest misses."""
        backwards = self._instructive_negatives[::-1]
        return instructive(self.language, self.S[0], backwards)[::-1] if self.S else []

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
