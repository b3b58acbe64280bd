"""One concept learned from rows, by any of the algorithms, with noise set aside if allowed."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from vspace.dataset.attributes import Example, Instance
from vspace.evaluation.predictions import Claim
from vspace.learners.exhaustive import enumeration, list_then_eliminate
from vspace.learners.find_s import find_s
from vspace.learners.step import Guess, Status, Step
from vspace.reasoning.classification import Rule, disputed_share, share
from vspace.version_space import VersionSpace, state_of

if TYPE_CHECKING:
    from vspace.reasoning.conflicts import Diagnosis, Progress

CANDIDATE_ELIMINATION = "candidate-elimination"


class Simpler(NamedTuple):
    """One of the learners that keep hypotheses and no boundaries."""

    title: str
    learn: Callable[..., Iterator[Guess[Any]]]
    keeps_all: bool = False


SIMPLER = {
    "find-s": Simpler("Find-S", find_s),
    "list-then-eliminate": Simpler("List-Then-Eliminate", list_then_eliminate, keeps_all=True),
    "enumerate": Simpler("Enumeration", enumeration),
}


class Method(NamedTuple):
    algorithm: str = CANDIDATE_ELIMINATION
    tolerate: int | None = None
    positives_first: bool = False
    rule: Rule = "unanimous"


def in_order(examples: Iterable[Example], positives_first: bool) -> Iterable[Example]:
    return (
        sorted(examples, key=lambda example: not example.positive) if positives_first else examples
    )


class Training:
    """Teaches the space at once. The steps are worked out only if somebody asks for them."""

    def __init__(
        self,
        space: VersionSpace[Any],
        examples: Iterable[Example],
        method: Method,
        progress: "Progress | None" = None,
    ) -> None:
        self.space = space
        self.simpler = SIMPLER.get(method.algorithm)
        self.diagnosis: Diagnosis[Any] | None = None
        self.set_aside: tuple[Example, ...] = ()
        self._start, self._method = state_of(space), method
        if method.tolerate is not None and not self._start.after(examples).S:
            from vspace.reasoning.conflicts import why

            self.diagnosis = why(space.language, examples, self._start.limits, progress)
            if len(self.diagnosis.drop) <= method.tolerate:
                self.set_aside = self.diagnosis.drop
                rows = {example.row for example in self.set_aside}
                examples = [example for example in examples if example.row not in rows]
        self._examples = examples
        space.learn_many(examples)

    def steps(self) -> Iterator[Step[Any]]:
        return self._start.steps(in_order(self._examples, self._method.positives_first))

    def guesses(self) -> Iterator[Guess[Any]]:
        assert self.simpler
        examples = in_order(self._examples, self._method.positives_first)
        return self.simpler.learn(self.space.language, examples, self._start.limits)

    @cached_property
    def last_guess(self) -> Guess[Any]:
        return deque(self.guesses(), maxlen=1)[0]

    def meets(self, expectation: str) -> bool:
        if expectation == "converged":
            return self.space.status is Status.CONVERGED
        return bool(self.space.S) == (expectation == "consistent")

    def claim(self) -> Claim:
        language, state = self.space.language, state_of(self.space)
        if self.simpler is None or self.simpler.keeps_all:
            claimed = partial(share, state, rule=self._method.rule)
            return Claim(claimed, language.tested_attributes(state.S))
        held = self.last_guess.hypotheses

        def share_of_held(x: Instance) -> float | None:
            votes = sum(language.covers(h, x) for h in held)
            if 0 < votes < len(held):
                return disputed_share(self._method.rule, lambda: votes / len(held))
            return votes / len(held) if held else None

        return Claim(share_of_held, language.tested_attributes(held))
