"""A table with a class attribute, and the examples of a concept in it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, repeat
from typing import Any, TypeVar, cast

from vspace.bits import below, bitset_of
from vspace.core.examples import Attribute, Example, Examples, Instance, Value, checked
from vspace.dataset.schema import Schema
from vspace.dataset.table import Column, Table
from vspace.errors import InputError
from vspace.text import cited, series

T = TypeVar("T")
_MANY_CLASSES = 25


class Dataset:
    """What `load` returns: the attributes, the class attribute and the rows."""

    def __init__(self, table: Table, label: Column, positive: str | None) -> None:
        self.table = table
        self.label = label
        self.features = [column for column in table.columns if column is not label]
        self.positive = positive
        """The class value of the concept, or None where each class is a concept of its own."""
        self._indexes: dict[Any, Any] = {}

    @staticmethod
    def from_examples(
        attributes: Sequence[Attribute], examples: Iterable[Example], name: str = "examples"
    ) -> "Dataset":
        """A dataset made in memory, whose class is positive or negative."""
        label = "class"
        while any(attribute.name == label for attribute in attributes):
            label += "_"
        given = list(checked(attributes, examples))
        columns = [*attributes, Attribute(label, ("positive", "negative"))]
        table = Table.of(name, columns, [(*e.instance, e.sign) for e in given])
        table.weights = {i: e.weight for i, e in enumerate(given) if e.weight != 1}
        return Dataset(table, table.columns[-1], "positive")

    def __len__(self) -> int:
        return len(self.table)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        """The attributes that describe an instance; the class is not among them."""
        return tuple(column.attribute for column in self.features)

    @property
    def class_attribute(self) -> Attribute:
        return self.label.attribute

    @property
    def schema(self) -> Schema:
        table = self.table
        layout = tuple(column.attribute.name for column in table.all_columns)
        return Schema(self.attributes, self.class_attribute, layout, table.declared, table.named)

    @property
    def notes(self) -> list[str]:
        """What the reader guessed or left out."""
        return self.table.notes

    def instances(self) -> Iterator[Instance]:
        return zip(*self.features, strict=True)

    def labels(self) -> Iterator[Value]:
        return iter(self.label)

    def examples(self, positive: str | None = None) -> Examples:
        """The rows that have a class, as examples of one class value against all others."""
        if positive is not None:
            is_one_of_many = (
                self.positive is None and len(self.class_attribute.values) >= _MANY_CLASSES
            )
            kind = _OneOfMany if is_one_of_many else _Examples
            return kind(self, str(self.class_attribute.read(positive)))
        if self.positive is None:
            raise one_concept_error(self.class_attribute)
        return _Examples(self, self.positive)

    @cached_property
    def rows_by_class(self) -> dict[Value, list[int]]:
        """The places of each class value's rows. Those with no class are under None."""
        rows = defaultdict(list)
        for row, label in enumerate(self.labels()):
            rows[label].append(row)
        return rows

    def indexed(self, index: Callable[[Iterable[Instance]], T]) -> T:
        """An index of the instances, made once for all the classes."""
        if index not in self._indexes:
            self._indexes[index] = index(self.instances())
        return cast(T, self._indexes[index])

    def to_arff(self) -> str:
        from vspace.dataset.arff_writer import arff_lines

        return "".join(line + "\n" for line in arff_lines(self.table))

    def to_csv(self) -> str:
        """With a header, and safe to open in a spreadsheet."""
        from vspace.dataset.csv_writer import csv_lines

        return "".join(line + "\n" for line in csv_lines(self.table))

    def take(self, indexes: Sequence[int]) -> "Dataset":
        """The rows at these places, counted from 0. They keep their row numbers."""
        table = self.table.take(indexes)
        return Dataset(table, table.columns[self.table.columns.index(self.label)], self.positive)


def one_concept_error(class_attribute: Attribute) -> InputError:
    values = series(map(cited, class_attribute.values), most=40)
    return InputError(
        f"this needs one concept, and class {cited(class_attribute.name)} has the values "
        f"{values}. Choose one with `positive`."
    )


class Projection:
    """A dataset's rows as codes in a few attributes, for finding those that differ there."""

    def __init__(self, data: Dataset, attributes: Iterable[int]) -> None:
        self._data = data
        self._columns = {i: data.features[i] for i in attributes}

    def keys(self) -> Iterator[tuple[int, ...]]:
        if not self._columns:
            return repeat((), len(self._data))
        return zip(*(column.codes for column in self._columns.values()), strict=True)

    def instance(self, key: tuple[int, ...]) -> Instance:
        """The instance with these codes, and nothing known in the other attributes."""
        values: list[Value] = [None] * len(self._data.features)
        for (i, column), code in zip(self._columns.items(), key, strict=True):
            values[i] = column.values[code]
        return tuple(values)


class _Examples(Examples):
    """The examples of one concept, found a column at a time."""

    def __init__(self, data: Dataset, positive: str) -> None:
        self._data = data
        self._positive = positive
        self.attributes = data.attributes

    def __iter__(self) -> Iterator[Example]:
        data, table = self._data, self._data.table
        label_at = table.columns.index(data.label)
        rows = zip(data.instances(), data.labels(), table.rows, table.lines, strict=True)
        for index, (instance, label, row, line) in enumerate(rows):
            if isinstance(label, str):
                weight = table.weights.get(index, 1.0)
                yield Example(instance, label == self._positive, row, line, label, label_at, weight)

    def positives(self) -> Iterator[Instance]:
        indexes = list(compress(range(len(self._data)), self._flags(True)))
        return zip(*(column.take(indexes) for column in self._data.features), strict=True)

    def negatives(self, attributes: Iterable[int]) -> Iterator[Instance]:
        """The negative instances that differ in these attributes; the others are left unknown."""
        projection = Projection(self._data, attributes)
        distinct = dict.fromkeys(compress(projection.keys(), self._flags(False)))
        return map(projection.instance, distinct)

    def _flags(self, positive: bool) -> Iterator[bool]:
        label = self._data.label
        wanted = [v is not None and (v == self._positive) == positive for v in label.values]
        return map(wanted.__getitem__, label.codes)


class _OneOfMany(_Examples):
    """Where classes are many, none may cost a pass over the rows."""

    def positives(self) -> Iterator[Instance]:
        rows = self._data.rows_by_class[self._positive]
        return zip(*(column.take(rows) for column in self._data.features), strict=True)

    def indexed(self, index: Callable[[Iterable[Instance]], T]) -> tuple[T, int]:
        data, rows = self._data, self._data.rows_by_class
        not_negative = bitset_of([*rows[self._positive], *rows[None]], len(data))
        return data.indexed(index), below(len(data)) ^ not_negative
