"""Bounds on work that can grow exponentially."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from itertools import islice
from time import monotonic
from typing import NamedTuple, Self, TypeVar

from vspace.errors import LimitError, option

T = TypeVar("T")

Progress = Callable[[str], None]
"""Told now and then how long work is going."""

_MOST_AT_ONCE = 256
_LEAST_FOR_STEPS = 0.25
"""Seconds. A short trace is printed even where the limit allows no search at all."""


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
            cheaper = without_G() if name == "G" else _fewer_attributes()
            raise LimitError(
                f"{name} has more than {self.max_boundary:,} members. "
                f"Raise {option('max_boundary')}, or go cheaper: {cheaper}."
            )

    def deadline(self, work: str, cheaper: str = "", at_least: float = 0) -> "Deadline":
        """`cheaper` tells the user how to ask for less, should the `work` take too long."""
        return Deadline(max(self.max_seconds, at_least), work, cheaper)

    def deadline_for_steps(self, work: str, cheaper: str = "") -> "Deadline":
        """For work that hands out its results one by one, and is imposed for each."""
        return self.deadline(work, cheaper, _LEAST_FOR_STEPS)

    def timed(self, work: str, items: Iterator[T]) -> Iterator[T]:
        """The items, all made within one limit. What the caller does with them is not timed."""
        deadline = self.deadline_for_steps(work, without_G())
        while True:
            with deadline.imposed():
                try:
                    item = next(items)
                except StopIteration:
                    return
                check_time()
            yield item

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


DEFAULT_LIMITS = Limits()


class Deadline:
    """The moment by which one count or search must end. A part never outlasts its whole job."""

    def __init__(self, seconds: float, work: str, cheaper: str = "") -> None:
        self._seconds, self._work, self._cheaper = seconds, work, cheaper
        self._seconds_left = seconds
        self._end = monotonic() + seconds

    def passed(self) -> bool:
        now, outer = monotonic(), _imposed.get()
        return now >= self._end or (outer is not None and now >= outer._end)

    def check(self) -> None:
        if self.passed():
            raise self._or_sooner()._error()

    def imposed(self) -> Self:
        """For `with`: it holds all the work within, and every count or search, to this deadline.

        A deadline can be imposed again and again. Only the time within `with` counts.
        """
        return self

    def __enter__(self) -> None:
        self._end = monotonic() + self._seconds_left
        self._token = _imposed.set(self._or_sooner())

    def __exit__(self, *_: object) -> None:
        _imposed.reset(self._token)
        self._seconds_left = self._end - monotonic()

    def _or_sooner(self) -> "Deadline":
        outer = _imposed.get()
        return outer if outer and outer._end < self._end else self

    def _error(self) -> LimitError:
        return LimitError(
            f"{self._work} took more than {self._seconds:g} s. Raise {option('max_seconds')}, "
            f"or go cheaper: {self._cheaper or _fewer_attributes()}."
        )


_imposed: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def check_time() -> None:
    """Stop if the deadline that a caller has imposed has passed."""
    deadline = _imposed.get()
    if deadline and monotonic() >= deadline._end:
        raise deadline._error()


def in_time(items: Iterable[T]) -> Iterator[T]:
    """The items, until the imposed deadline. There is always time for the first."""
    items = iter(items)
    yield from islice(items, 1)
    for item in items:
        check_time()
        yield item


def without_G() -> str:
    return (
        f"train {option('only_statistics')}, count, classify, query and list work without holding G"
    )


def _fewer_attributes() -> str:
    return f"leave out attributes with {option('ignore')}"
