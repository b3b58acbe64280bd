"""What the data tells a reader: the values that a hypothesis can hold, and the rows."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

from vspace.core.examples import Example, folded
from vspace.core.language import Language
from vspace.text import (
    EMPTY_MARKERS,
    NUMBER,
    QUOTED,
    alternatives,
    cell,
    is_quoted,
    quote,
    taken_apart,
    unquote,
)
from vspace.traces.runs import canonical

ANY = frozenset(["?", "*", "\\*", "\\?", "∗", "any", "anything"])
NOTHING = frozenset([*EMPTY_MARKERS, *"0⊥⌀θϴ", "\\#", "phi", "null", "nil", "empty"])
NOTHING_IF_ALL = NOTHING | {*"-–—_%$@^o", "", "none", "nan", "--"}
"""Some also write these for ?, so they count only where they fill a hypothesis."""
_SIGNS = frozenset(["+", "-", "+ve", "-ve", "positive", "negative", "yes", "no", "true", "false"])
INTERVAL = r"(?:-?[0-9]++(?:\.[0-9]++)?(?:e[+-]?[0-9]++)?|<?\.\.<?)++"


@lru_cache(maxsize=4096)
def key(word: str) -> str:
    """What all spellings of a value have in common."""
    text = unquote(word)
    return repr(float(text) + 0) if NUMBER.fullmatch(text) else folded(" ".join(text.split()))


class Vocabulary:
    """A hypothesis has one place for each attribute, holding one of its values or a marker."""

    def __init__(
        self,
        values: Sequence[Collection[str] | None],
        examples: Sequence[Example],
        names: Sequence[str] = (),
        is_nested: bool = False,
    ) -> None:
        """`values` has None for a number. A nested hypothesis holds groups, as a pair does."""
        self.width, self.is_nested = len(values), is_nested
        self.has_numbers = None in values
        self.names = {key(quote(name)): place for place, name in enumerate(names)}
        self.rows = [tuple(key(cell(value)) for value in e.instance) for e in examples]
        self.positives = [number for number, e in enumerate(examples, 1) if e.positive]
        labels = [e.sign if e.label is None else e.label for e in examples]
        self.labels = [key(quote(label)) for label in labels]
        self.words = {*labels, *(value for known in values for value in known or ())}
        self._values = [
            None if known is None else {key(quote(v)) for v in known} for known in values
        ]
        self._words = {key(quote(word)) for word in self.words} | ANY | NOTHING_IF_ALL
        odd = (word for word in self.words if re.search(r"""[\[\]{}()<>'",; ]""", word))
        self.odd_values = "".join(
            re.escape(word) + "|" for word in sorted(odd, key=lambda w: (-len(w), w))
        )
        """The start of a pattern: the values that hold a bracket, a quote or a separator."""
        self._classes = _SIGNS | set(self.labels)
        self._class_at = next((e.label_at for e in examples if e.label_at is not None), self.width)
        self._sample = [cell(e.instance[0]) for e in examples[:1]] + ["?"]
        self._numbers: dict[tuple[str, ...], list[int]] = {}
        for number, row in enumerate(self.rows, 1):
            self._numbers.setdefault(row, []).append(number)

    @staticmethod
    def of(
        language: Language[Any], examples: Sequence[Example], groups: Iterable[str] = ()
    ) -> "Vocabulary":
        attributes, more = language.attributes, tuple(groups)
        grown = (h for e in examples[:1] for h in language.generalize(language.bottom, e.instance))
        return Vocabulary(
            [None if a.is_numeric else (*a.values, *more) for a in attributes],
            examples,
            [a.name for a in attributes],
            any(isinstance(part, tuple) for h in grown for part in taken_apart(language.show(h))),
        )

    def is_value(self, place: int, word: str) -> bool:
        known = self._values[place]
        if known is None:
            return re.fullmatch(INTERVAL, "".join(unquote(word).split())) is not None
        return key(word) in known or ("|" in word and known >= set(map(key, alternatives(word))))

    def is_known(self, word: str) -> bool:
        """Whether it is a marker, or a value of any attribute."""
        return key(word) in self._words or (self.has_numbers and bool(re.fullmatch(INTERVAL, word)))

    def fits(self, cells: Sequence[str]) -> bool:
        """Whether most of the cells belong where they stand."""
        if len(cells) != self.width:
            return False
        fitting = sum(
            self.is_value(place, word) or word in ("?", "#") for place, word in enumerate(cells)
        )
        return 2 * fitting > self.width

    def spelled(self, cells: Sequence[str]) -> list[str]:
        """The cells as a trace spells them. Where a word is both, the value beats the marker."""
        places = [min(place, self.width - 1) for place in range(len(cells))]
        is_value = list(map(self.is_value, places, cells))
        if is_all_nothing(cells) and not all(is_value):
            return ["#"] * len(cells)
        return list(map(_spelled, cells, is_value))

    def without_class(self, cells: Sequence[str]) -> Sequence[str] | None:
        """The instance, if these cells are one with its class, and perhaps a number before it."""
        extra = len(cells) - self.width - 1
        for at in (self._class_at, self.width) if extra in (0, 1) else ():
            if key(cells[extra + at]) in self._classes:
                return [*cells[extra : extra + at], *cells[extra + at + 1 :]]
        return None

    @staticmethod
    def cells(hypothesis: str) -> list[str]:
        return [part for part in taken_apart(hypothesis) if isinstance(part, str)]

    def may_be_nothing(self, hypothesis: str) -> bool:
        """Where 0 is a value, a row of zeros may still be meant to cover nothing."""
        return canonical(hypothesis) == "[#]" or is_all_nothing(self.cells(hypothesis))

    def sample(self, name: str) -> str:
        """How to write a boundary, for a message."""
        cells = [*self._sample[:1], *["?"] * (self.width - 1)][: self.width]
        return f"{name} = {{<{', '.join(cells if self.width < 9 else [*cells[:3], '...'])}>}}"

    def less_class(self, row: str) -> str:
        cells = self.cells(row)
        return f"[{','.join(self.without_class(cells) or cells)}]"

    def is_row(self, hypothesis: str) -> bool:
        return bool(self.numbers_of(self.cells(hypothesis)))

    def numbers_of(self, cells: Sequence[str]) -> Sequence[int]:
        """Where the instance stands in the data, counting from 1."""
        return self._numbers.get(tuple(map(key, cells)), ())


def is_all_nothing(cells: Sequence[str]) -> bool:
    return len(set(cells)) == 1 and unquote(cells[0]).casefold() in NOTHING_IF_ALL


def _spelled(word: str, is_value: bool) -> str:
    if word == "?" or word in EMPTY_MARKERS:
        return "?" if word == "?" else "#"
    if not is_value and (marker := unquote(word).casefold()) in ANY | NOTHING:
        return "?" if marker in ANY else "#"
    if re.fullmatch(QUOTED, word) or "|" not in word:
        return word if is_quoted(word) and "|" in word else quote(unquote(word))
    return "|".join(_spelled(part, True) for part in alternatives(word))
