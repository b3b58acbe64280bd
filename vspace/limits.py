"""Bounds on work that can grow exponentially."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from time import monotonic
from typing import NamedTuple, TypeVar

from vspace.errors import LimitError

T = TypeVar("T")

Progress = Callable[[str], None]
"""Told now and then how long work is going."""

WITHOUT_G = "train `only_statistics`, count, classify, query and list work without holding G"
_FEWER_ATTRIBUTES = "leave out attributes with `ignore`"
_MOST_AT_ONCE = 256
_LEAST_FOR_A_RUN = 0.25
"""Seconds. A short trace is printed even where the limit allows no search at all."""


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
        if monotonic() >= self._end:
            raise LimitError(self._message)

    def or_sooner(self) -> "Deadline":
        """This deadline, unless the work is part of a job that must end before it."""
        outer = _imposed.get()
        return outer if outer and outer._end < self._end else self

    @contextmanager
    def imposed(self) -> Iterator[None]:
        """Hold all the work within to this deadline: `check_time`, and every count or search."""
        token = _imposed.set(self.or_sooner())
        try:
            yield
        finally:
            _imposed.reset(token)


class Stopwatch(Deadline):
    """For work that hands out results as it goes. It runs, and is imposed, only within `with`."""

    def __init__(self, seconds: float, work: str, cheaper: str) -> None:
        super().__init__(seconds, work, cheaper)
        self._left = max(seconds, _LEAST_FOR_A_RUN)

    def __enter__(self) -> None:
        self._end = monotonic() + self._left
        self._token = _imposed.set(self.or_sooner())

    def __exit__(self, *_: object) -> None:
        _imposed.reset(self._token)
        self._left = self._end - monotonic()


_imposed: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def check_time() -> None:
    """Stop if the deadline that a caller has imposed has passed."""
    if deadline := _imposed.get():
        deadline.check()


def in_time(items: Iterable[T]) -> Iterator[T]:
    """The items, until the imposed deadline. There is always time for the first."""
    items = iter(items)
    yield from islice(items, 1)
    for item in items:
        check_time()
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
            way = WITHOUT_G if name == "G" else _FEWER_ATTRIBUTES
            raise LimitError(
                f"{name} has more than {self.max_boundary:,} members. "
                f"Raise `max_boundary`, or go cheaper: {way}."
            )

    def streamed(self, work: str, items: Iterator[T]) -> Iterator[T]:
        """The items, which may go on for ever, so long as each next few come in time."""
        size = 1
        while True:
            with self.deadline(work).imposed():
                batch = list(islice(items, size))
            if not batch:
                return
            yield from batch
            size = min(2 * size, _MOST_AT_ONCE)

    def deadline(self, work: str, cheaper: str = _FEWER_ATTRIBUTES) -> Deadline:
        return Deadline(self.max_seconds, work, cheaper).or_sooner()

    def timed(self, work: str, items: Iterator[T]) -> Iterator[T]:
        """The items, all made under one stopwatch. What the caller does with them is not timed."""
        stopwatch = self.stopwatch(work, WITHOUT_G)
        while True:
            with stopwatch:
                made = list(islice(items, 1))
                if not made:
                    return
                check_time()
            yield made[0]

    def stopwatch(self, work: str, cheaper: str = _FEWER_ATTRIBUTES) -> Stopwatch:
        return Stopwatch(self.max_seconds, work, cheaper)


DEFAULT_LIMITS = Limits()
