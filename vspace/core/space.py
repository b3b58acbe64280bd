"""A version space, held as S and the negative instances (Hirsh, 1992).

Its members are the hypotheses above S that cover no negative, so most questions need no G. A
`Space` learns and keeps to the limits. It leaves the hard work, such as counting, to a `Solver`.
"""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Any, Generic, Literal, Protocol, Self, runtime_checkable

from vspace.core.base_language import Update
from vspace.core.examples import Example, Examples, Instance, checked
from vspace.core.language import H, Language
from vspace.core.learner import CandidateElimination, Status, Step, generalized
from vspace.errors import InputError, option
from vspace.limits import DEFAULT_LIMITS, Limits, check_time, in_time, without_G

Verdict = Literal["positive", "negative", "undecided", "collapsed"]


def candidate_elimination(
    language: Language[H], examples: Iterable[Example], limits: Limits = DEFAULT_LIMITS
) -> Iterator[Step[H]]:
    """The first S and G, then those after each example, until the version space is empty."""
    steps = Space.whole(language, limits).steps(checked(language.attributes, examples))
    return (readable_step(language, step) for step in steps)


class Space(Generic[H]):
    """Never changes: `after` returns a new one."""

    def __init__(
        self, language: Language[H], S: Iterable[H], negatives: Iterable[Instance], limits: Limits
    ) -> None:
        self.language = language
        self.S = tuple(S)
        self.negatives = tuple(negatives) if self.S else ()
        self.limits = limits
        self._votes: dict[tuple[H, ...], int] = {}

    @staticmethod
    def of(
        language: Language[H], S: Iterable[H], negatives: Iterable[Instance], limits: Limits
    ) -> "Space[H]":
        """The space, in the form that suits its language."""
        if isinstance(language, LanguageWithSpace):
            return language.make_space(S, negatives, limits)
        return Space(language, S, negatives, limits)

    @staticmethod
    def whole(language: Language[H], limits: Limits) -> "Space[H]":
        """The version space before any example."""
        return Space.of(language, [language.bottom], (), limits)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy needs none of the remembered answers."""
        return type(self), (self.language, self.S, self.negatives, self.limits)

    @cached_property
    def solver(self) -> "Solver[H]":
        """Made when it is first needed, as a trace needs none."""
        if isinstance(self.language, HasSolver):
            return self.language.make_solver(self.S, self.negatives, self.limits)
        return Solver(self.language, self.S, self.negatives, self.limits)

    # Saving

    def saved_S(self) -> list[Any]:
        """S as a saved model holds it, which must stay true when attributes gain values."""
        return [self.language.to_json(s) for s in self.S]

    def restored(self, saved_S: Iterable[Any], negatives: Iterable[Instance]) -> Self:
        """The space that was saved, in this one's language."""
        with self.limits.deadline("Reading S").imposed():
            S = [self.language.from_json(s) for s in saved_S]
        return type(self)(self.language, S, negatives, self.limits)

    # Learning

    def after(self, examples: Iterable[Example]) -> Self:
        """The space after more examples. The positives go first, and G is never built."""
        if not self.S:
            return self
        if isinstance(examples, Examples) and examples.is_one_of_many:
            examples = self.solver.examples_that_matter(examples)
        language, S = self.language, self.S
        positives, new_negatives = _by_class(examples)

        @cache
        def negatives(attributes: Sequence[int]) -> list[Instance]:
            both = chain(self.negatives, new_negatives(attributes))
            return list(dict.fromkeys(_projected(both, attributes, len(language.attributes))))

        def consistent(S: Iterable[H], instances: list[Instance]) -> tuple[H, ...]:
            return tuple(s for s in in_time(S) if not any(language.covers(s, x) for x in instances))

        with self.limits.deadline("Finding S").imposed():
            for x in positives:
                if not self._misses(S, x):
                    continue
                S = self.limits.held("S", generalized(Timed(language), S, x))
                if len(S) > 1:  # A set S can double with each positive; negatives keep it down.
                    S = consistent(S, negatives(range(len(language.attributes))))
            remembered = negatives(tuple(language.tested_attributes(S)))
            return type(self)(language, consistent(S, remembered), remembered, self.limits)

    def _misses(self, S: Iterable[H], x: Instance) -> bool:
        return not all(self.language.covers(s, x) for s in S)

    def steps(self, examples: Iterable[Example]) -> Iterator[Step[H]]:
        """Candidate elimination, from this space on."""
        learner = _LimitedLearner(self.language, self.S, self.G, self.negatives, self.limits)
        return learner.steps(examples)

    def trimmed(self) -> Self:
        """The same members, held by as few negatives as will do. G may stand in another order."""
        return self._above(self.S) if self.S else self

    def _above(self, S: Iterable[H]) -> Self:
        return type(self)(self.language, S, self.solver.essential_negatives, self.limits)

    # The boundaries

    @cached_property
    def G(self) -> tuple[H, ...]:
        if not self.S or not self.negatives:
            return (self.language.top,) if self.S else ()
        return self.solver.G

    def walk_G(self) -> Iterator[H]:
        """The members of G in a fixed order, without holding them all if the language allows."""
        return self.solver.walk_G() if self.S else iter(())

    def stream_G(self) -> Iterator[H]:
        """The same, but in the trace's order if they are few."""
        with self.limits.deadline("Finding G").imposed():
            return self.solver.stream_G() if self.S else iter(())

    def size_of_G(self) -> int:
        with self.limits.deadline("Counting G").imposed():
            return self.solver.size_of_G() if self.S else 0

    @cached_property
    def status(self) -> Status:
        if not self.S:
            return Status.COLLAPSED
        return Status.CONVERGED if len(self.S) == 1 and self.solver.is_maximal() else Status.OPEN

    # The members

    @property
    def has_no_positive(self) -> bool:
        return self.language.bottom in self.S

    def is_consistent(self, h: H) -> bool:
        return not self.negatives or self.solver.is_consistent(h)

    @cached_property
    def is_infinite(self) -> bool:
        return any(self.language.is_infinite_above(s, self.is_consistent) for s in self.S)

    def require_finite(self, wanted: str) -> None:
        if self.is_infinite:
            raise InputError(
                f"the version space is infinite, so there is no {wanted}: a real bound can always "
                "move a little, and an integer bound that no negative limits can move for ever. "
                f"Make the attribute {option('nominal')}, or {option('ignore')} it."
            )

    def members(self) -> Iterator[H]:
        self.require_finite("list of its members")
        members: Iterator[H] = iter(())
        if self.has_no_positive:
            members = filter(self.is_consistent, in_time(self.language.hypotheses()))
        elif self.S:
            members = self.solver.climb()
        return self.limits.streamed("Finding the next member", members)

    @cached_property
    def size(self) -> float:
        """The exact number of members, or `math.inf`."""
        if self.is_infinite:
            return math.inf
        with self.limits.deadline("Counting the version space").imposed():
            return self._count()

    def size_since(self, before: Self, size_before: float, example: Example) -> float:
        """Its size, given that of the space one example earlier."""
        if self.has_no_positive and isinstance(size_before, int):
            return size_before - before.votes(example.instance)  # Spares the earlier negatives.
        return self.size

    def _count(self) -> int:
        if not self.has_no_positive:
            return self.solver.count_above_S() if self.S else 0
        return int(self.language.sizes().semantic_hypotheses) - self.solver.count_ruled_out()

    # Unseen instances

    def covering(self, x: Instance) -> tuple[H, ...]:
        """The most specific members that cover `x`: what S would be if `x` were positive."""
        return tuple(filter(self.is_consistent, generalized(Timed(self.language), self.S, x)))

    def verdict(self, x: Instance) -> Verdict:
        if not self.S:
            return "collapsed"
        if not self._misses(self.S, x):
            return "positive"
        return "undecided" if self.covering(x) else "negative"

    def votes(self, x: Instance) -> int:
        """How many members cover `x`. Instances that would leave the same S share one count."""
        self.require_finite("vote")
        S = self.covering(x)
        if S not in self._votes:
            deadline = self.limits.deadline("Counting a vote", "a unanimous verdict needs no count")
            with deadline.imposed():
                self._votes[S] = int(self.size) if S == self.S else self._above(S)._count()
        return self._votes[S]


class Solver(Generic[H]):
    """Finds G, lists and counts, in any language. The space has not collapsed."""

    def __init__(
        self, language: Language[H], S: tuple[H, ...], negatives: Sequence[Instance], limits: Limits
    ) -> None:
        self.language, self.S, self.negatives, self.limits = language, S, negatives, limits

    def is_consistent(self, h: H) -> bool:
        return not any(self.language.covers(h, x) for x in self.negatives)

    @cached_property
    def essential_negatives(self) -> Sequence[Instance]:
        """Enough of the negatives to rule out all that they rule out above S."""
        return self.negatives

    def examples_that_matter(self, examples: Examples) -> Iterable[Example]:
        """Enough of these new examples to teach all that they teach."""
        return examples

    @cached_property
    def G(self) -> tuple[H, ...]:
        with self.limits.deadline("Finding G", without_G()).imposed():
            return self.find_G()

    def find_G(self) -> tuple[H, ...]:
        learner = _LimitedLearner(self.language, self.S, (self.language.top,), (), self.limits)
        for x in in_time(self.negatives):
            learner.learn_negative(x)
        return learner.G

    def walk_G(self) -> Iterator[H]:
        return iter(self.G)

    def stream_G(self) -> Iterator[H]:
        return iter(self.G)

    def size_of_G(self) -> int:
        return len(self.G)

    def is_maximal(self) -> bool:
        """Whether the only member of S is also the only member of G."""
        return self.S == self.G

    def climb(self) -> Iterator[H]:
        """Every member, from S upwards."""
        seen, waiting = set(self.S), deque(self.S)
        while waiting:
            yield (h := waiting.popleft())
            check_time()
            unseen = [parent for parent in self.language.parents(h) if parent not in seen]
            seen.update(unseen)
            waiting.extend(filter(self.is_consistent, in_time(unseen)))
            self.limits.check("The version space", len(waiting))

    def count_above_S(self) -> int:
        return sum(1 for _ in self.climb())

    def count_ruled_out(self) -> int:
        """Before any positive, how many hypotheses cover a negative.

        Each negative counts those that cover it and no earlier one.
        """
        total = 0
        for k, x in enumerate(in_time(self.negatives)):
            earlier = Space(self.language, self.S, self.negatives[:k], self.limits)
            covering = earlier.after([Example(x, True)])
            total += covering.solver.count_above_S() if covering.S else 0
        return total

    def rejection(self, x: Instance) -> str:
        """Why no member covers `x`."""
        if self.language.bottom in self.S:
            return "any hypothesis that covers it covers a negative example too"
        miss = self.language.explain_miss(self.S[0], x)
        return f"{miss}; no surviving hypothesis is loose enough to cover it"


@runtime_checkable
class HasSolver(Protocol[H]):
    """A language with a faster solver of its own."""

    def make_solver(
        self, S: tuple[H, ...], negatives: Sequence[Instance], limits: Limits
    ) -> Solver[H]: ...


class LanguageWithSpace(Language[H]):
    """A language whose spaces learn in a way of their own."""

    @abstractmethod
    def make_space(
        self, S: Iterable[H], negatives: Iterable[Instance], limits: Limits
    ) -> Space[H]: ...


class _LimitedLearner(CandidateElimination[H]):
    """The book's learner within the limits. Once G is large, the language may update it faster."""

    def __init__(
        self,
        language: Language[H],
        S: tuple[H, ...],
        G: tuple[H, ...],
        negatives: Iterable[Instance],
        limits: Limits,
    ) -> None:
        super().__init__(Timed(language))
        self.S, self.G = S, G
        self._untimed, self._negatives, self._limits = language, list(negatives), limits
        self._deadline = limits.deadline_for_steps("Updating S and G", without_G())
        self._fast_update: Update[H] | None = None

    def learn_positive(self, x: Instance) -> None:
        with self._deadline.imposed():
            super().learn_positive(x)
        self._limits.check("S", len(self.S))

    def learn_negative(self, x: Instance) -> None:
        language = self._untimed
        with self._deadline.imposed():
            self._fast_update = self._fast_update or language.fast_update(self.G, self._negatives)
            if self._fast_update:
                S = tuple(s for s in self.S if not language.covers(s, x))
                G = self._limits.held("G", self._fast_update(S, self.G, x)) if S else ()
                self.S, self.G = S, G or S
            else:
                super().learn_negative(x)
                self._limits.check("G", len(self.G))
        self._negatives.append(x)


class Timed(Language[H]):
    """A language that looks at the clock as it works, so that the learner does not have to."""

    def __init__(self, language: Language[H]) -> None:
        self._language = language
        self.attributes, self.bottom, self.top = language.attributes, language.bottom, language.top

    def covers(self, h: H, x: Instance) -> bool:
        return self._language.covers(h, x)

    def more_general(self, a: H, b: H) -> bool:
        check_time()
        return self._language.more_general(a, b)

    def generalize(self, s: H, x: Instance) -> Iterable[H]:
        return in_time(self._language.generalize(s, x))

    def specialize(self, g: H, x: Instance) -> Iterable[H]:
        return in_time(self._language.specialize(g, x))

    def show(self, h: H) -> str:
        return self._language.show(h)


class _Readable(tuple[Any, ...]):
    language: Language[Any]

    def __repr__(self) -> str:
        return f"[{', '.join(map(self.language.notated, self))}]"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain tuple, since a user's language may not be one that pickles."""
        return tuple, (tuple(self),)


def readable(language: Language[H], hypotheses: Iterable[H]) -> tuple[H, ...]:
    """A tuple that a notebook shows as a trace would."""
    shown = _Readable(hypotheses)
    shown.language = language
    return shown


def readable_step(language: Language[H], step: Step[H]) -> Step[H]:
    return Step(step.example, readable(language, step.S), readable(language, step.G))


def _by_class(
    examples: Iterable[Example],
) -> tuple[Iterable[Instance], Callable[[Sequence[int]], Iterable[Instance]]]:
    """The positive instances, and a source of negative ones that differ in given attributes."""
    if isinstance(examples, Examples):  # A dataset can find them a column at a time.
        return examples.positives(), examples.negatives
    instances: dict[bool, dict[Instance, None]] = {True: {}, False: {}}
    for example in examples:
        instances[example.positive][example.instance] = None
    return instances[True], lambda _: instances[False]


def _projected(
    instances: Iterable[Instance], kept: Sequence[int], width: int
) -> Iterable[Instance]:
    if len(kept) == width:
        return instances
    wanted = set(kept)
    return (tuple([v if i in wanted else None for i, v in enumerate(x)]) for x in instances)
