"""One concept learned from rows, by any of the algorithms, with noise set aside if allowed."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from vspace.core.examples import Example, Instance, in_order
from vspace.core.learner import Status, Step
from vspace.core.simple_learners import Guess, enumeration, find_s, list_then_eliminate
from vspace.core.space import Space
from vspace.limits import Progress
from vspace.questions.classification import Claim, VotingRule, disputed_share, share

if TYPE_CHECKING:
    from vspace.questions.conflicts import Diagnosis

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
    rule: VotingRule = "unanimous"


class Run:
    """How one concept's rows took a space to its `end`. Steps are worked out on request."""

    def __init__(
        self,
        start: Space[Any],
        examples: Iterable[Example],
        end: Space[Any],
        method: Method,
        diagnosis: "Diagnosis[Any] | None",
    ) -> None:
        self.language, self.end = start.language, end
        self.simpler = SIMPLER.get(method.algorithm)
        self.diagnosis = diagnosis
        """Why the rows would have collapsed the space, if the method tolerates noise."""
        self.set_aside = diagnosis.drop if diagnosis and end.S else ()
        self._start, self._examples, self._method = start, examples, method

    def steps(self) -> Iterator[Step[Any]]:
        return self._start.steps(in_order(self._examples, self._method.positives_first))

    def guesses(self) -> Iterator[Guess[Any]]:
        assert self.simpler
        examples = in_order(self._examples, self._method.positives_first)
        return self.simpler.learn(self.language, examples, self._start.limits)

    @cached_property
    def last_guess(self) -> Guess[Any]:
        return deque(self.guesses(), maxlen=1)[0]

    def meets(self, expectation: str) -> bool:
        if expectation in ("converged", "open"):
            return self.end.status is Status(expectation)
        return bool(self.end.S) == (expectation == "consistent")

    def claim(self) -> Claim:
        language, state = self.language, self.end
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


def without_noise(
    start: Space[Any], examples: Iterable[Example], tolerate: int | None, progress: Progress | None
) -> tuple[Iterable[Example], "Diagnosis[Any] | None"]:
    """The examples, less the fewest that block learning if they are few enough."""
    if tolerate is None or start.after(examples).S:
        return examples, None
    from vspace.questions.conflicts import why

    diagnosis = why(start.language, examples, start.limits, progress)
    if len(diagnosis.drop) > tolerate:
        return examples, diagnosis
    noise = set(diagnosis.drop)
    return [example for example in examples if example not in noise], diagnosis
