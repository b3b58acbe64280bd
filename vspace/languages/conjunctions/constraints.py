"""The tests that a conjunction is made of. A missing value passes none of them."""

from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from vspace.core.examples import Value
from vspace.languages.conjunctions.categories import Category
from vspace.text import exact

LOWER, UPPER = 1, 0
"""The sides of a bound, in the order in which they specialize: ..<3 comes before 3<.."""


class Bound(NamedTuple):
    """A number lies on one side of `limit`."""

    attribute: int
    place: int
    """LOWER or UPPER."""
    limit: float
    open: bool
    whole: bool
    """Whether limits are integers, so that there is a next one."""

    @property
    def outward(self) -> int:
        return -1 if self.place == LOWER else 1

    @property
    def sign(self) -> str:
        return (">" if self.place == LOWER else "<") + ("" if self.open else "=")

    @property
    def text(self) -> str:
        number, mark = exact(self.limit), "<" if self.open else ""
        return f"{number}{mark}.." if self.place == LOWER else f"..{mark}{number}"

    def admits(self, value: Value) -> bool:
        if value is None or isinstance(value, str):
            return False
        if value == self.limit:
            return not self.open
        return (value > self.limit) == (self.place == LOWER)

    def weaker(self) -> "Bound":
        """The next integer bound, or an open real one closed. A closed real one has no next."""
        step = self.outward if self.whole else 0
        return self._replace(limit=self.limit + step, open=False)

    def implies(self, other: "Constraint") -> bool:
        if other.attribute != self.attribute or not isinstance(other, Bound):
            return other == Known(self.attribute)
        if other.place != self.place:
            return False
        return self.open >= other.open if self.limit == other.limit else other.admits(self.limit)


class Known(NamedTuple):
    """A number is there. It is the most general way to exclude a missing one."""

    attribute: int
    place: int = 0
    text: str = ".."

    def admits(self, value: Value) -> bool:
        return value is not None

    def weaker(self) -> None:
        return None

    def implies(self, other: "Constraint") -> bool:
        return other == self


Constraint = Category | Bound | Known
Conjunction = tuple[Constraint, ...]
"""Constraints in attribute order, a lower bound before an upper. None implies another."""

attribute_of = attrgetter("attribute")


def implies(h: Conjunction, c: Constraint) -> bool:
    start = bisect_left(h, c.attribute, key=attribute_of)
    return any(own.implies(c) for own in h[start : start + 2])


def is_flat(c: Constraint) -> bool:
    """Whether the only way to weaken `c` is to drop it."""
    return c.weaker() is None


def conjoin(h: Conjunction, new: Constraint) -> Conjunction | None:
    """`h` with one more constraint, or None if nothing could satisfy both."""
    if not h or h[-1].attribute < new.attribute:
        return (*h, new)
    start = end = bisect_left(h, new.attribute, key=attribute_of)
    while end < len(h) and h[end].attribute == new.attribute:
        end += 1
    if start == end:
        return (*h[:start], new, *h[start:])
    if any(old.implies(new) for old in h[start:end]):
        return h
    merged = [old for old in h[start:end] if not new.implies(old)]
    if merged and not _overlap(merged[0], new):
        return None
    merged.insert(0 if new.place == LOWER else len(merged), new)
    return (*h[:start], *merged, *h[end:])


def joined(a: Conjunction, b: Conjunction) -> Conjunction:
    """The conjunction of two that have no attribute in common."""
    if not a or not b or a[-1].attribute < b[0].attribute:
        return a + b
    return tuple(sorted(a + b, key=attribute_of))


def _overlap(a: Constraint, b: Constraint) -> bool:
    """Of constraints that do not imply each other, only opposite bounds can hold together."""
    if not (isinstance(a, Bound) and isinstance(b, Bound)):
        return False
    return a.admits(b.limit) and b.admits(a.limit)


def replaced(h: Conjunction, index: int, weaker: Constraint | None) -> Conjunction:
    """`h` with one constraint weakened, or dropped."""
    rest = h[:index] + h[index + 1 :]
    return rest if weaker is None else conjoin(rest, weaker) or rest
