"""The solver for conjunctions, where S is one hypothesis and the rest is hitting sets."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from math import prod
from typing import TYPE_CHECKING, cast

from vspace.bits import below, positions, unions_from
from vspace.core.examples import Example, Examples, Instance
from vspace.core.language import Language
from vspace.core.space import Solver
from vspace.languages.constraints import Conjunction, Constraint, Domains, Hypothesis
from vspace.languages.fast.boundary import TraceOrder, independent, instructive, walk, walk_groups
from vspace.languages.fast.counting import count_above
from vspace.languages.fast.rows import Exclusions
from vspace.limits import Limits, in_time

if TYPE_CHECKING:
    from vspace.questions.queries import Halving

_SORTED_UP_TO = 5000


class ConjunctionSolver(Solver[Hypothesis]):
    def __init__(
        self,
        language: Language[Hypothesis],
        domains: Domains,
        S: tuple[Hypothesis, ...],
        negatives: Sequence[Instance],
        limits: Limits,
    ) -> None:
        super().__init__(language, S, negatives, limits)
        self._domains = domains
        (self._s,) = S

    # The negatives

    @cached_property
    def _instructive_negatives(self) -> list[Instance]:
        return instructive(self._domains, self._s, Exclusions(self.negatives))

    @cached_property
    def essential_negatives(self) -> Sequence[Instance]:
        """Those that are instructive in both directions are the nearest misses."""
        backwards = self._instructive_negatives[::-1]
        return instructive(self._domains, self._s, Exclusions(backwards))[::-1]

    @cached_property
    def _exclusions(self) -> Exclusions:
        return Exclusions(self.essential_negatives)

    def is_consistent(self, h: Hypothesis) -> bool:
        return h is None or not self._exclusions.covered(h)

    def examples_that_matter(self, examples: Examples) -> Iterable[Example]:
        """Among many classes, each takes only its instructive negatives from one index."""
        s, positives = self._s, []
        for x in examples.positives():
            if not self.language.covers(s, x):
                (s,) = self.language.generalize(s, x)
                positives.append(x)
        if s is None or not (indexed := examples.indexed(Exclusions)):
            return examples
        near = instructive(self._domains, s, *indexed)
        return [*(Example(x, True) for x in positives), *(Example(x, False) for x in near)]

    # G

    def is_maximal(self) -> bool:
        if self._s is not None:
            return all(self._exclusions.critical(self._s))
        complete = {x for x in self.negatives if None not in x}
        return len(complete) == self.language.sizes().instances

    def find_G(self) -> tuple[Hypothesis, ...]:
        return self._in_trace_order(self.limits.held("G", self.walk_G()))

    def walk_G(self) -> Iterator[Hypothesis]:
        members = walk_groups(self._domains, self._s, self._groups())
        yield next(members, None)  # With no other member, G is the hypothesis None.
        yield from members

    def stream_G(self) -> Iterator[Hypothesis]:
        members = self.walk_G()
        head = tuple(islice(members, _SORTED_UP_TO + 1))
        if len(head) <= _SORTED_UP_TO:
            return iter(self._in_trace_order(head))
        return chain(head, self.limits.streamed("Finding the next member of G", members))

    def _in_trace_order(self, G: tuple[Hypothesis, ...]) -> tuple[Hypothesis, ...]:
        if len(G) < 2:
            return G
        members = cast(tuple[Conjunction, ...], G)
        return tuple(sorted(members, key=TraceOrder(self._domains, self._instructive_negatives)))

    def size_of_G(self) -> int:
        walks = (walk(self._domains, self._s, group) for group in self._groups())
        return prod(sum(1 for _ in members) for members in walks) or 1

    def _groups(self) -> list[list[Instance]]:
        return independent(self._domains, self._s, self.essential_negatives)

    # The members

    def climb(self) -> Iterator[Hypothesis]:
        """Weaken each constraint of S in turn, while those after it can still exclude the rest."""
        s, excluded = cast(Conjunction, self._s), self._exclusions.excluded
        everything = below(len(self.essential_negatives))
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

    def count_above_S(self) -> int:
        excluded = Exclusions(self.negatives).excluded
        return count_above(self._s or (), excluded.__getitem__, below(len(self.negatives)))

    def count_ruled_out(self) -> int:
        excluded = Exclusions(self.negatives).excluded
        return sum(
            count_above(self._covering(None, x), excluded.__getitem__, below(k))
            for k, x in enumerate(in_time(self.negatives))
        )

    # Unseen instances

    def try_queries(self, search: "Halving") -> bool | None:
        from vspace.languages.fast.near_misses import step_out_of_S

        return None if self._s is None else step_out_of_S(search, self._s)

    def rejection(self, x: Instance) -> str:
        """The constraints that `x` fails along with the nearest of the negatives like it."""
        if (s := self._s) is None:
            return super().rejection(x)
        alike = self._exclusions.covered(self._covering(s, x))
        negatives = (self.essential_negatives[k] for k in islice(positions(alike), 20))
        needed = min((self._domains.separators(s, negative) for negative in negatives), key=len)
        miss = self.language.explain_miss(tuple(needed), x)
        which = "one of those constraints" if needed[1:] else "that constraint"
        return f"{miss}; every surviving hypothesis has {which}"

    def _covering(self, s: Hypothesis, x: Instance) -> Conjunction:
        """The least generalization of `s` that covers `x`."""
        (h,) = self.language.generalize(s, x)
        return h or ()
