"""Bounds on work that can grow exponentially."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from time import monotonic
from typing import NamedTuple, TypeVar

from vspace._util.errors import LimitError

T = TypeVar("T")

Progress = Callable[[str], None]
"""Told now and then how long work is going."""

WITHOUT_G = "train `only_statistics`, count, classify, query and list work without holding G"


class Deadline:
    """The moment by which one count or search must end."""

    def __init__(self, seconds: float, work: str, cheaper: str) -> None:
        self._end = monotonic() + seconds
        self._message = (
            f"{work} took more than {seconds:g} s. Raise `max_seconds`, or go cheaper: {cheaper}."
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

    @contextmanager
    def imposed(self) -> Iterator[None]:
        """Hold `in_time` to this deadline, for a language's methods, which are given none."""
        token = _imposed.set(self)
        try:
            yield
        finally:
            _imposed.reset(token)


_imposed: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def in_time(items: Iterable[T]) -> Iterator[T]:
    """The items, until the deadline that a caller has imposed."""
    deadline = _imposed.get()
    for item in items:
        if deadline:
            deadline.check()
        yield item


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
            way = WITHOUT_G if name == "G" else "leave out attributes with `ignore`"
            raise LimitError(
                f"{name} has more than {self.max_boundary:,} members. "
                f"Raise `max_boundary`, or go cheaper: {way}."
            )

    def deadline(self, work: str, cheaper: str = "leave out attributes with `ignore`") -> Deadline:
        return Deadline(self.max_seconds, work, cheaper)


DEFAULT_LIMITS = Limits()
