"""Bounds on work that can grow exponentially."""

import sys
from collections.abc import Iterable
from itertools import islice
from time import monotonic
from typing import NamedTuple, TypeVar

from vspace.errors import LimitError

T = TypeVar("T")

WITHOUT_G = "train -o, count, classify, query and list --limit N work without holding G"


class Deadline:
    """The moment by which one count or search must end."""

    def __init__(self, seconds: float, work: str, cheaper: str) -> None:
        self._end = monotonic() + seconds
        self._message = (
            f"{work} took more than {seconds:g} s. Raise --max-seconds, or go cheaper: {cheaper}."
        )

    def passed(self) -> bool:
        return monotonic() >= self._end

    def check(self) -> None:
        if self.passed():
            raise LimitError(self._message)

    def count(self, items: Iterable[object]) -> int:
        total = 0
        for _ in items:
            self.check()
            total += 1
        return total


class Limits(NamedTuple):
    """How many hypotheses may be held at once, and how long one count or search may take."""

    max_boundary: int = 250_000
    max_seconds: float = 60

    def held(self, name: str, members: Iterable[T]) -> tuple[T, ...]:
        """All the members, or a refusal as soon as there is one too many."""
        kept = tuple(islice(members, min(self.max_boundary + 1, sys.maxsize)))
        self.check(name, len(kept))
        return kept

    def check(self, name: str, size: int) -> None:
        if size > self.max_boundary:
            way = WITHOUT_G if name == "G" else "leave out attributes with --ignore"
            raise LimitError(
                f"{name} has more than {self.max_boundary:,} members. "
                f"Raise --max-boundary, or go cheaper: {way}."
            )

    def deadline(self, work: str, cheaper: str = "leave out attributes with --ignore") -> Deadline:
        return Deadline(self.max_seconds, work, cheaper)


DEFAULT_LIMITS = Limits()
