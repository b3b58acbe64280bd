"""The kinds of question that a homework can ask, and how a reply to each is marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from vspace.grading.verdict import Doubt, Grade


class Mark(NamedTuple):
    """What the reply to one question earns."""

    earned: float | None
    """None if a person must decide. Round only the sum of a student's marks."""
    out_of: float
    verdict: str
    """Such as "right", "wrong at step 2", "blank" or "not graded"."""
    feedback: Sequence[str] = ()
    mistake: str | None = None
    doubt: Doubt | None = None
    """The line of the student's text that a person must look at."""
    grade: Grade | None = None
    """For a question that asks for a run or its end: the verdict as `check` gives it."""


@dataclass(frozen=True)
class Question:
    number: int
    weight: float = 1
    kind: ClassVar[str] = "trace"

    @property
    def label(self) -> str:
        return f"Q{self.number}"
