"""What one attribute contributes to a conjunction: its constraints, and how they are written."""

import math
import re
from collections.abc import Iterable, Mapping

from vspace.core.base_language import Choice
from vspace.core.examples import Attribute, Spellings, Value
from vspace.errors import InputError
from vspace.languages.conjunctions.categories import Category, tree
from vspace.languages.conjunctions.constraints import (
    LOWER,
    UPPER,
    Bound,
    Conjunction,
    Constraint,
    Known,
    conjoin,
)
from vspace.text import NUMBER, cited, exact, suggestion


class Nominal:
    """The values of a nominal attribute, under the groups of its taxonomy if it has one."""

    def __init__(self, index: int, attribute: Attribute, parent_of: Mapping[str, str]) -> None:
        self.attribute = attribute
        self.categories = tree(index, tuple(attribute.values), tuple(parent_of.items()))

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

    def demand(self, constraints: Conjunction) -> str:
        return constraints[0].text

    def clause(self, name: str, constraints: Conjunction) -> str:
        is_value = constraints[0].admits(self.text(constraints))
        return f"{name}{'=' if is_value else ' in '}{self.demand(constraints)}"

    def choices(self, used: Iterable[Constraint]) -> list[Choice[Conjunction | None]]:
        options = {c.text: (c,) for c in self.categories.values()}
        return [Choice(self.attribute.name, "", {"?": (), **options})]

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

    def demand(self, constraints: Conjunction) -> str:
        """Such as "4", "> 138" or ">= 2 and < 9"."""
        bounds = [c for c in constraints if isinstance(c, Bound)]
        if len(bounds) == 2 and bounds[0].limit == bounds[1].limit:
            return exact(bounds[0].limit)
        return " and ".join(f"{b.sign} {exact(b.limit)}" for b in bounds) or "known"

    def clause(self, name: str, constraints: Conjunction) -> str:
        """Such as "x=4", "plas > 138" or "2 <= x < 9"."""
        bounds = [c for c in constraints if isinstance(c, Bound)]
        if len(bounds) < 2:
            return f"{name} {self.demand(constraints)}" if bounds else f"{name} is known"
        lower, upper = bounds
        if lower.limit == upper.limit:
            return f"{name}={exact(lower.limit)}"
        below = f"{exact(lower.limit)} {lower.sign.replace('>', '<')}"
        return f"{below} {name} {upper.sign} {exact(upper.limit)}"

    def choices(self, used: Iterable[Constraint]) -> list[Choice[Conjunction | None]]:
        """Each limit that is in use, on either side, closed and open."""
        own = {c for c in used if c.attribute == self._index}
        limits = sorted({c.limit for c in own if isinstance(c, Bound)})
        known = [Known(self._index)] if Known(self._index) in own else []
        lower = [self.bound(LOWER, n, is_open) for n in limits for is_open in (False, True)]
        upper = [self.bound(UPPER, n, is_open) for n in limits for is_open in (True, False)]
        sides: dict[str, list[Constraint]] = {
            "lower bound": [*known, *lower],
            "upper bound": [*upper],
        }
        return [
            Choice(self.attribute.name, name, {"?": ()} | {self.demand((c,)): (c,) for c in side})
            for name, side in sides.items()
        ]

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
