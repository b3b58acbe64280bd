"""What the data tells a reader: the values that a hypothesis can hold, and the rows.

The reader gets nothing else. In particular, it never sees the right S and G.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

from vspace.core.examples import Example, folded
from vspace.core.language import Language
from vspace.text import (
    EMPTY_MARKERS,
    NUMBER,
    alternatives,
    cell,
    is_quoted,
    quote,
    taken_apart,
    unquote,
)

ANY_MARKERS = frozenset(["?", "*", "\\*", "\\?", "∗", "any", "anything", "all"])
NO_MARKERS = frozenset([*EMPTY_MARKERS, *"0⊥⌀θϴ", "\\#", "phi", "null", "nil", "empty"])
_NO_MARKERS_IF_ALL = NO_MARKERS | {*"-–—_%$@^o", "", "none", "nan", "--"}
"""Some people write these for ?, so they count only where they fill a hypothesis."""
_SIGNS = frozenset(["+", "-", "+ve", "-ve", "positive", "negative", "yes", "no", "true", "false"])
INTERVAL = r"(?:-?[0-9]++(?:\.[0-9]++)?(?:e[+-]?[0-9]++)?|<?\.\.<?){1,3}+"


@lru_cache(maxsize=4096)
def plain(word: str) -> str:
    """What all spellings of a value have in common."""
    text = unquote(word)
    return repr(float(text) + 0) if NUMBER.fullmatch(text) else folded(" ".join(text.split()))


class Vocabulary:
    """A hypothesis has one place for each attribute, which holds one of its values or a marker."""

    def __init__(
        self,
        values: Sequence[Collection[str] | None],
        examples: Sequence[Example],
        names: Sequence[str] = (),
        has_groups: bool = False,
    ) -> None:
        """`values` has None for a number. A hypothesis has groups if it is a pair, for example."""
        self.width, self.names, self.has_groups = len(values), names, has_groups
        self.has_numbers, self.is_numeric = None in values, all(v is None for v in values)
        self.rows = [tuple(plain(cell(value)) for value in e.instance) for e in examples]
        self.positives = [number for number, e in enumerate(examples, 1) if e.positive]
        labels = [e.sign if e.label is None else e.label for e in examples]
        self.labels = [plain(quote(label)) for label in labels]
        self.words = {*labels, *(value for known in values for value in known or ())}
        self._values = values
        self._spellings = [{plain(quote(v)): v for v in known or ()} for known in values]
        self._known = {plain(quote(word)) for word in self.words}
        self._known |= ANY_MARKERS | _NO_MARKERS_IF_ALL
        self._classes = _SIGNS | set(self.labels)
        self._class_at = next((e.label_at for e in examples if e.label_at is not None), self.width)
        self._first_value = cell(examples[0].instance[0]) if examples and values else "?"
        self._row_numbers: dict[tuple[str, ...], list[int]] = {}
        for number, row in enumerate(self.rows, 1):
            self._row_numbers.setdefault(row, []).append(number)

    @staticmethod
    def of(
        language: Language[Any], examples: Sequence[Example], groups: Iterable[str] = ()
    ) -> "Vocabulary":
        """`groups` are the names in a taxonomy."""
        attributes, more = language.attributes, tuple(groups)
        grown = (h for e in examples[:1] for h in language.generalize(language.bottom, e.instance))
        return Vocabulary(
            [None if a.is_numeric else {*a.values, *more} for a in attributes],
            examples,
            [a.name for a in attributes],
            any(isinstance(part, tuple) for h in grown for part in taken_apart(language.show(h))),
        )

    def value(self, place: int, word: str) -> str | None:
        """The value, interval or choice of values that the word is, as a trace spells it."""
        known, text = self._values[place], unquote(word)
        if known is None:
            text = "".join(text.split())
            return text if re.fullmatch(INTERVAL, text) else None
        if "|" in word and len(parts := alternatives(word)) > 1 and text not in known:
            values = [self.value(place, part) or "" for part in parts]
            return "|".join(values) if all(values) else None
        value = text if text in known else self._spellings[place].get(plain(word))
        if value is None:
            return None
        return word if is_quoted(word) and "|" in word else quote(value)

    def is_known(self, word: str) -> bool:
        """Whether the word is a marker, or a value of any attribute."""
        is_number = self.has_numbers and re.fullmatch(INTERVAL, word)
        return plain(word) in self._known or bool(is_number)

    def spelled(self, cells: Sequence[str]) -> list[str]:
        """The cells as a trace spells them. A word that is no value stays, for the message."""
        places = [min(place, self.width - 1) for place in range(len(cells))]
        if is_all_nothing(cells) and not all(map(self.value, places, cells)):
            return ["#"] * len(cells)
        return list(map(self._spelled, places, cells))

    def _spelled(self, place: int, word: str) -> str:
        if word == "?" or word in EMPTY_MARKERS:
            return "?" if word == "?" else "#"
        if value := self.value(place, word):
            return value
        text = plain(word)
        if text in ANY_MARKERS or unquote(word).casefold() in NO_MARKERS:
            return "?" if text in ANY_MARKERS else "#"
        longer = [value for key, value in self._spellings[place].items() if key.startswith(text)]
        is_short_form = len(longer) == 1 and text[:1].isalpha()
        return quote(longer[0] if is_short_form else unquote(word))

    def misfits(self, spelled: Sequence[str]) -> int:
        """How many of the cells do not belong where they stand."""
        if len(spelled) != self.width:
            return self.width
        return sum(not (c in ("?", "#") or self.value(i, c)) for i, c in enumerate(spelled))

    def without_class(self, cells: Sequence[str]) -> Sequence[str] | None:
        """The instance, if these cells are one with its class, and perhaps a number before it."""
        extra = len(cells) - self.width - 1
        for at in (self._class_at, self.width) if extra in (0, 1) else ():
            if plain(cells[extra + at]) in self._classes:
                return [*cells[extra : extra + at], *cells[extra + at + 1 :]]
        return None

    def row_numbers(self, cells: Sequence[str]) -> tuple[int, ...]:
        """Where an instance stands in the data, counting from 1."""
        instance = cells if len(cells) == self.width else self.without_class(cells) or ()
        return tuple(self._row_numbers.get(tuple(map(plain, instance)), ()))

    def sample(self, name: str) -> str:
        """How to write a boundary, for a message."""
        cells = [self._first_value, *["?"] * (self.width - 1)]
        return f"{name} = {{<{', '.join(cells if self.width < 9 else [*cells[:3], '...'])}>}}"


def is_all_nothing(cells: Sequence[str]) -> bool:
    return len(set(cells)) == 1 and unquote(cells[0]).casefold() in _NO_MARKERS_IF_ALL
