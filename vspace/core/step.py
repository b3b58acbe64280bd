"""What a learner holds after each example."""

from enum import StrEnum
from typing import Generic, NamedTuple

from vspace.core.examples import Example
from vspace.core.language import H


class Status(StrEnum):
    OPEN = "open"
    CONVERGED = "converged"
    COLLAPSED = "collapsed"


class Step(NamedTuple, Generic[H]):
    """The boundaries after an example. The first step has no example."""

    example: Example | None
    S: tuple[H, ...]
    G: tuple[H, ...]

    @property
    def status(self) -> Status:
        if not self.S:
            return Status.COLLAPSED
        return Status.CONVERGED if len(self.S) == 1 and self.S == self.G else Status.OPEN


class Guess(NamedTuple, Generic[H]):
    """The hypotheses that one of the simpler learners holds after an example."""

    example: Example | None
    hypotheses: tuple[H, ...]
    check: bool = False
    """Whether this is Find-S looking back at a negative example."""
