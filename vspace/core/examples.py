"""Labelled examples."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from vspace._util.notation import cell, rounded
from vspace.core.attributes import Attribute, Instance, checked_instance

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

    @abstractmethod
    def __iter__(self) -> Iterator[Example]: ...

    @abstractmethod
    def positives(self) -> Iterable[Instance]: ...

    @abstractmethod
    def negatives(self, attributes: Sequence[int]) -> Iterable[Instance]:
        """The negative instances that differ in these attributes; the others are left unknown."""

    def indexed(self, index: Callable[[Iterable[Instance]], T]) -> tuple[T, int] | None:
        """If many concepts share the rows: an `index` of them, and the negatives as a bit set."""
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
