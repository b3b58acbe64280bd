"""What a conjunction is made of: constraints on values, on groups of values, and on numbers.

A missing value passes no constraint.
"""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter, getitem
from typing import Any, NamedTuple, Self

from vspace.core.base_language import Parents
from vspace.core.examples import Attribute, Instance, Spellings, Value
from vspace.errors import InputError
from vspace.text import NUMBER, cited, equation, exact, printable, quote, suggestion

LOWER, UPPER = 1, 0
"""The sides of a bound, in the order in which they specialize: ..<3 comes before 3<.."""


# The three kinds of constraint


class Category:
    """A nominal attribute has this value, or a value in this group."""

    __slots__ = ("attribute", "members", "name", "parent", "place", "text", "tree")

    def __init__(
        self, tree: "Tree", name: str, members: Collection[Value], place: int, parent: Self | None
    ) -> None:
        self.tree = tree
        self.attribute = tree.attribute
        self.name = name
        self.members = members
        self.place = place
        """Where its first value stands in the declaration, which sets the order of G."""
        self.parent = parent
        self.text = quote(name)

    def __repr__(self) -> str:
        """Such as "suit=hearts" or "suit in red"."""
        if self.admits(self.name):
            return equation(self.tree.name, self.text)
        return f"{printable(self.tree.name)} in {self.text}"

    def __reduce__(self) -> tuple[Any, ...]:
        """Equal categories are one object, so a copy must be that object too."""
        return getitem, (self.tree, self.name)

    def admits(self, value: Value) -> bool:
        return value in self.members

    def barely_excludes(self, value: Value) -> bool:
        """Whether the value fails this test, but would pass the next weaker one."""
        return value not in self.members and (not self.parent or value in self.parent.members)

    def weaker(self) -> Self | None:
        return self.parent

    def implies(self, other: object) -> bool:
        ancestor: Category | None = self
        while ancestor and ancestor is not other:
            ancestor = ancestor.parent
        return ancestor is other


class Bound(NamedTuple):
    """A number lies on one side of `limit`."""

    attribute: int
    place: int
    """LOWER or UPPER."""
    limit: float
    open: bool
    whole: bool
    """Whether limits are integers, so that there is a next one."""

    def __repr__(self) -> str:
        return f"<attribute {self.attribute} {self.sign} {exact(self.limit)}>"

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


# Conjunctions of them

Constraint = Category | Bound | Known
Conjunction = tuple[Constraint, ...]
"""Constraints in attribute order, a lower bound before an upper. None implies another."""
Hypothesis = Conjunction | None
"""None covers nothing, and () covers everything."""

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


# The constraints that each attribute allows


class Domains(list["Nominal | Numeric"]):
    """The domain of each attribute, in order."""

    @staticmethod
    def of(attributes: Sequence[Attribute], parents: Parents) -> "Domains":
        return Domains(
            Numeric(i, a) if a.is_numeric else Nominal(i, a, parents.get(a.name, {}))
            for i, a in enumerate(attributes)
        )

    def separators(self, s: Hypothesis, x: Instance) -> list[Constraint]:
        """The weakest constraints that `x` fails and `s` implies: how `x` differs from `s`."""
        if s is None:
            return [c for d, v in zip(self, x, strict=True) for c in d.separators(v)]
        found = {}  # Both bounds of a number fail a missing value in the same way.
        for c in s:
            if not c.admits(value := x[c.attribute]):
                found[self[c.attribute].separator(c, value)] = True
        return list(found)

    def weakest(self, c: Constraint, values: Iterable[Value]) -> Constraint | None:
        """`c`, weakened as far as it goes while it excludes all of these values."""
        needed: Constraint | None = None
        for value in values:
            if needed is None or needed.admits(value):
                needed = self[c.attribute].separator(c, value)
        return needed

    def categories(self, attribute: int) -> list[Category]:
        """The values and groups of a nominal attribute."""
        domain = self[attribute]
        assert isinstance(domain, Nominal)
        return list(domain.categories.values())

    def bound(self, attribute: int, side: int, limit: float) -> Bound:
        """A closed bound on a numeric attribute."""
        domain = self[attribute]
        assert isinstance(domain, Numeric)
        return domain.bound(side, limit)


class Nominal:
    """The values of a nominal attribute, under the groups of its taxonomy if it has one."""

    def __init__(self, index: int, attribute: Attribute, parent_of: Mapping[str, str]) -> None:
        self.attribute = attribute
        self.categories = tree(
            index, attribute.name, tuple(attribute.values), tuple(parent_of.items())
        )

    def only(self, value: Value) -> Conjunction:
        """The most specific constraints that admit the value."""
        found = self.categories.get(value) if isinstance(value, str) else None
        return (found,) if found and found.admits(value) else ()

    def widened(self, c: Constraint, value: Value) -> Constraint | None:
        """The strongest constraint that `c` implies and the value passes."""
        wider: Constraint | None = c
        while wider and not wider.admits(value):
            wider = wider.weaker()
        return wider

    def separator(self, c: Constraint, value: Value) -> Constraint:
        """The weakest constraint that `c` implies and the value, which fails `c`, still fails."""
        while (wider := c.weaker()) and not wider.admits(value):
            c = wider
        return c

    def separators(self, value: Value) -> list[Constraint]:
        """All the weakest constraints that the value fails."""
        return [c for c in self.categories.values() if c.barely_excludes(value)]

    def text(self, constraints: Conjunction) -> str:
        (only,) = constraints
        assert isinstance(only, Category)
        return only.name

    def clause(self, constraints: Conjunction) -> str:
        return repr(constraints[0])

    def demand(self, constraints: Conjunction, value: Value) -> str:
        return constraints[0].text

    def read(self, text: str) -> Conjunction:
        name = text if text in self.categories else Spellings(self.categories).find(text)
        if name is None:
            raise InputError(
                f"{cited(text)} is not a value of attribute {cited(self.attribute.name)}. "
                + suggestion(text, list(self.categories))
            )
        return (self.categories[name],)


class Numeric:
    """Intervals. Integer bounds are closed; a real bound that a negative sets is open."""

    def __init__(self, index: int, attribute: Attribute) -> None:
        self.attribute = attribute
        self._index = index
        self._whole = attribute.kind == "integer"

    def bound(self, side: int, limit: float, is_open: bool = False) -> Bound:
        if self._whole and is_open:
            limit = math.floor(limit) + 1 if side == LOWER else math.ceil(limit) - 1
        elif self._whole:
            limit = math.floor(limit) if side == LOWER else math.ceil(limit)
        return Bound(self._index, side, limit, is_open and not self._whole, self._whole)

    def only(self, value: Value) -> Conjunction:
        if not isinstance(value, int | float):
            return ()
        return self.bound(LOWER, value), self.bound(UPPER, value)

    def widened(self, c: Constraint, value: Value) -> Constraint | None:
        return self.bound(c.place, value) if isinstance(value, int | float) else None

    def separator(self, c: Constraint, value: Value) -> Constraint:
        if not isinstance(value, int | float):
            return Known(self._index)
        return self.bound(c.place, value, is_open=True)

    def separators(self, value: Value) -> list[Constraint]:
        if not isinstance(value, int | float):
            return [Known(self._index)]
        return [self.bound(side, value, is_open=True) for side in (UPPER, LOWER)]

    def text(self, constraints: Conjunction) -> str:
        lower, upper = constraints[0], constraints[-1]
        if lower is upper:
            return lower.text
        assert isinstance(lower, Bound) and isinstance(upper, Bound)
        return exact(lower.limit) if lower.limit == upper.limit else lower.text + upper.text[2:]

    def demand(self, constraints: Conjunction, value: Value) -> str:
        """What a value that fails should have been, such as "4", "between 2 and 8" or "< 9"."""
        bounds = [c for c in constraints if isinstance(c, Bound)]
        if len(bounds) == 2 and not any(b.open for b in bounds):
            low, high = (exact(b.limit) for b in bounds)
            return low if low == high else f"between {low} and {high}"
        bounds = [b for b in bounds if not b.admits(value)]
        return " and ".join(f"{b.sign} {exact(b.limit)}" for b in bounds) or "known"

    def clause(self, constraints: Conjunction) -> str:
        """Such as "x=4", "plas > 138" or "2 <= x < 9"."""
        name = printable(self.attribute.name)
        bounds = [c for c in constraints if isinstance(c, Bound)]
        if len(bounds) < 2:
            return f"{name} {self.demand(constraints, None)}" if bounds else f"{name} is known"
        lower, upper = bounds
        if lower.limit == upper.limit:
            return f"{name}={exact(lower.limit)}"
        below = f"{exact(lower.limit)} {lower.sign.replace('>', '<')}"
        return f"{below} {name} {upper.sign} {exact(upper.limit)}"

    def read(self, text: str) -> Conjunction:
        number, compact = NUMBER.pattern.replace(r"\.?", r"(?:\.(?!\.))?"), "".join(text.split())
        interval = f"{compact}..{compact}" if NUMBER.fullmatch(compact) else compact
        found = re.fullmatch(rf"(?:({number})(<?))?\.\.(?:(<?)({number}))?", interval)
        h: Conjunction | None = (Known(self._index),) if found else None
        for side, limit, mark in ((LOWER, 1, 2), (UPPER, 4, 3)):
            if h and found and found[limit]:
                value = self.attribute.read(found[limit])
                assert isinstance(value, int | float)
                h = conjoin(h, self.bound(side, value, bool(found[mark])))
        if h is None:
            raise InputError(
                f"{cited(text)} is not an interval of attribute {cited(self.attribute.name)}. "
                "Write 4, 4..6, ..8 or 2<..<9."
            )
        return h


# The categories of a nominal attribute


class Tree(dict[str, Category]):
    """The categories of one attribute, by name. Each group comes before its members."""

    def __init__(
        self,
        attribute: int,
        name: str,
        values: tuple[str, ...],
        parents: tuple[tuple[str, str], ...],
    ) -> None:
        self.attribute, self.name = attribute, name
        self._made_from = attribute, name, values, parents
        parent_of, first_value = dict(parents), dict[str, int]()
        for place, value in enumerate(values):
            lineage = [value]
            while lineage[-1] in parent_of and parent_of[lineage[-1]] not in first_value:
                lineage.append(parent_of[lineage[-1]])
            first_value |= dict.fromkeys(reversed(lineage), place)
        members = _members(values, list(first_value), parent_of)
        for own, place in first_value.items():
            parent = self[parent_of[own]] if own in parent_of else None
            self[own] = Category(self, own, members[own], place, parent)

    def __reduce__(self) -> tuple[Any, ...]:
        return tree, self._made_from


@cache
def tree(
    attribute: int, name: str, values: tuple[str, ...], parents: tuple[tuple[str, str], ...]
) -> Tree:
    """Equal categories are one object, so hypotheses compare and hash at the speed of pointers."""
    return Tree(attribute, name, values, parents)


def _members(
    values: Sequence[str], names: list[str], parent_of: dict[str, str]
) -> dict[str, Collection[Value]]:
    """The values at or below each name. Among the names, each group comes before its members."""
    sizes = Counter(set(values))
    for name in reversed(names):
        if name in parent_of:
            sizes[parent_of[name]] += sizes[name]
    spans: dict[str, range] = {}
    next_free: dict[str | None, int] = {None: 0}
    for name in names:
        start = next_free[name] = next_free[parent_of.get(name)]
        next_free[parent_of.get(name)] += sizes[name]
        spans[name] = range(start, start + sizes[name])
    places: dict[Value, int] = {value: spans[value].start for value in values}
    leaves = sorted(values, key=lambda value: places[value])
    return {
        n: frozenset([n]) if n in places else _GroupValues(leaves, places, spans[n]) for n in names
    }


class _GroupValues(Collection[Value]):
    """The values of a group: a span of its tree's leaves, so that depth costs no memory."""

    def __init__(self, leaves: list[str], places: dict[Value, int], span: range) -> None:
        self._leaves, self._places, self._span = leaves, places, span

    def __contains__(self, value: Any) -> bool:
        return self._places.get(value, -1) in self._span

    def __iter__(self) -> Iterator[Value]:
        return (self._leaves[place] for place in self._span)

    def __len__(self) -> int:
        return len(self._span)
