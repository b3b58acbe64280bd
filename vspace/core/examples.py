"""Attributes, their values, and instances."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from vspace.errors import InputError
from vspace.text import NUMBER, cell, cited, equation, plural, rounded, series, suggestion

Value = str | float | None
"""A nominal value, a number, or None where the value is missing."""
Instance = tuple[Value, ...]
Kind = Literal["nominal", "integer", "real"]
Taxonomy = Mapping[str, Mapping[str, Sequence[str]]]
"""By attribute name, the members of each group: values, or other groups."""

MAX_INTEGER = 2**53


def folded(text: str) -> str:
    """What two spellings of one value have in common: Yes and YES, or 1 and 1.0."""
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFKC", text)
    text = text.casefold()
    return re.sub(r"^(-?[0-9]+)\.0+$", r"\1", text) if text.endswith("0") else text


class Spellings:
    """Finds a word by its own spelling, or by another if that leaves no doubt."""

    def __init__(self, words: Iterable[str]) -> None:
        self._exact = set(words)
        self._folded: dict[str, str | None] = {}
        for word in self._exact:
            self._folded[folded(word)] = None if folded(word) in self._folded else word

    def find(self, text: str, match_case: bool = False) -> str | None:
        if text in self._exact:
            return text
        return None if match_case else self._folded.get(folded(text))


@dataclass(frozen=True)
class Attribute:
    """A column of the data: nominal with its `values`, or a number of the given `kind`."""

    name: str
    values: tuple[str, ...] = ()
    kind: Kind = "nominal"

    @property
    def is_numeric(self) -> bool:
        return self.kind != "nominal"

    @property
    def is_declared(self) -> bool:
        """Whether its kind is known: a column of a CSV file starts with only a name."""
        return self.is_numeric or bool(self.values)

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.values)

    def read(self, text: str, match_case: bool = False) -> Value:
        """The value that the text stands for."""
        if self.is_numeric:
            return self._number(text)
        value = self.spellings.find(text, match_case)
        if value is None:
            raise InputError(
                f"{cited(text)} is not a value of attribute {cited(self.name)}. "
                + suggestion(text, self.values)
            )
        return value

    def _number(self, text: str) -> float | None:
        if text.casefold() == "nan":
            return None
        number = float(text) if NUMBER.fullmatch(text) else math.inf
        if math.isinf(number):
            raise InputError(
                f"attribute {cited(self.name)} takes a finite number, not {cited(text)}. "
                "Write ? for a missing value."
            )
        if self.kind == "integer" and abs(number) >= MAX_INTEGER:
            raise InputError(
                f"{cited(text)} in attribute {cited(self.name)} is past the limit for integers, "
                "2^53. Declare the attribute real, or make it nominal."
            )
        return int(number) if self.kind == "integer" and number.is_integer() else number + 0.0


def checked_instance(attributes: Sequence[Attribute], instance: Any) -> Instance:
    """The instance with each value as its attribute spells it. Any other value is an error.

    It may be a sequence of values, a dict by name, or a row of a DataFrame.
    """
    if hasattr(instance, "keys"):
        names = [attribute.name for attribute in attributes]
        if isinstance(instance, Mapping) or set(names) <= set(instance.keys()):
            instance = _in_order_of(names, dict(instance))
    if isinstance(instance, str) or len(instance) != len(attributes):
        raise InputError(f"an instance is a sequence of {plural(len(attributes), 'value')} here.")
    values: list[Value] = []
    for attribute, value in zip(attributes, instance, strict=True):
        if attribute.is_numeric and isinstance(value, int | float) and math.isfinite(value):
            values.append(value)
        else:
            values.append(None if value is None else attribute.read(str(value)))
    return tuple(values)


def _in_order_of(names: Sequence[str], named: Mapping[Any, Any]) -> list[Value]:
    """The values with these names. Any others, such as an identifier or the class, are left."""
    known = Spellings(names)
    found = {known.find(str(key)): value for key, value in named.items()} | dict(named)
    if lacking := [cited(name) for name in names if name not in found]:
        raise InputError(f"the instance lacks {series(lacking)}. Give None for a missing value.")
    return [None if _is_missing(found[name]) else found[name] for name in names]


def _is_missing(value: object) -> bool:
    """Whether it is one of the ways in which pandas writes a missing value."""
    return not isinstance(value, str) and str(value) in ("nan", "<NA>")


def count_instances(attributes: Sequence[Attribute]) -> float:
    if any(attribute.is_numeric for attribute in attributes):
        return math.inf
    return math.prod(len(attribute.values) for attribute in attributes)


def instance_text(x: Instance) -> str:
    """Such as big,red,circle."""
    return ",".join(map(cell, x))


def named_values(attributes: Iterable[Attribute], x: Instance) -> str:
    """Such as size=big, color=red."""
    return ", ".join(equation(a.name, cell(v)) for a, v in zip(attributes, x, strict=True))


T = TypeVar("T")


class Example(NamedTuple):
    """An instance, whether it belongs to the concept, and where in its file it stands."""

    instance: Instance
    positive: bool
    row: int = 0
    line: int = 0
    label: str | None = None
    """The class value as the file has it."""
    label_at: int | None = None
    """Its place in the row, if it is not last."""
    weight: float = 1.0

    def __str__(self) -> str:
        """The row as Weka prints it."""
        label = self.label if self.label is not None else self.sign
        cells = list(map(cell, self.instance))
        cells.insert(len(cells) if self.label_at is None else self.label_at, cell(label))
        if self.weight != 1:
            cells.append("{" + rounded(self.weight, 6) + "}")
        return ",".join(cells)

    @property
    def sign(self) -> str:
        return "positive" if self.positive else "negative"


class Examples(ABC):
    """Examples in bulk, which fit their attributes and can be gone through again and again."""

    attributes: Sequence[Attribute]
    is_one_of_many = False
    """Whether many concepts share the rows, so that one index of them serves all."""

    @abstractmethod
    def __iter__(self) -> Iterator[Example]: ...

    @abstractmethod
    def positives(self) -> Iterable[Instance]: ...

    @abstractmethod
    def negatives(self, attributes: Sequence[int]) -> Iterable[Instance]:
        """The negative instances that differ in these attributes; the others are left unknown."""

    def indexed(self, index: Callable[[Iterable[Instance]], T]) -> tuple[T, int] | None:
        """If it is one of many: an `index` of the rows, and the negatives as a bit set."""
        return None


def checked(attributes: Sequence[Attribute], examples: Iterable[Example]) -> Iterable[Example]:
    """The examples, with each value checked against its attribute."""
    if isinstance(examples, Examples) and tuple(examples.attributes) == tuple(attributes):
        return examples
    return (
        e._replace(instance=checked_instance(attributes, e.instance), positive=bool(e.positive))
        for e in examples
    )


def in_order(examples: Iterable[Example], positives_first: bool) -> Iterable[Example]:
    if positives_first:
        return sorted(examples, key=lambda example: not example.positive)
    return examples
