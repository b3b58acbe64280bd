"""Data in memory. It is held by column, so that a million rows take only megabytes."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import compress, repeat
from typing import Any, NamedTuple, TypeVar, cast

from vspace.core.examples import Attribute, Example, Examples, Instance, Spellings, Value, checked
from vspace.errors import InputError, option
from vspace.text import cells, cited, plural, printable, series, suggestion, unquote

MAX_CELLS = 500_000_000
MAX_ATTRIBUTES = 100_000
MISSING = ("", "?")
_MANY_CLASSES = 25
_BRACKETS = ("[]", "{}", "()", "<>", "⟨⟩", "〈〉")

T = TypeVar("T")


class Column:
    """One attribute's values: a code for each row, and what each code stands for."""

    def __init__(self, attribute: Attribute, number: int, unusable: str = "") -> None:
        self.attribute = attribute
        self.number = number
        """The column's place in the file, from 1."""
        self.unusable = unusable
        """Why the column is left out, if it is."""
        self.missing = "?"
        """How the file writes a missing value."""
        self.values: list[Value] = [None]
        self.codes = array("B")

    def __iter__(self) -> Iterator[Value]:
        return map(self.values.__getitem__, self.codes)

    def new_code(self, value: Value) -> int:
        if len(self.values) == 256:
            self.codes = array("I", self.codes)
        self.values.append(value)
        return len(self.values) - 1

    def new_codes(self, values: Sequence[Value]) -> range:
        first = len(self.values)
        self.values += values
        if first <= 256 < len(self.values):
            self.codes = array("I", self.codes)
        return range(first, len(self.values))

    def extend(self, codes: Sequence[int]) -> None:
        if self.codes.typecode == "B":
            self.codes.frombytes(bytes(codes))
        else:
            self.codes.extend(codes)

    def codes_seen(self) -> Iterable[int]:
        """The codes that occur, in the order of their first rows."""
        if self.codes.typecode != "B":
            return dict.fromkeys(self.codes)
        octets = self.codes.tobytes()
        return sorted(
            (code for code in range(len(self.values)) if code in octets), key=octets.index
        )

    def seen(self) -> list[Value]:
        """The values that occur, in the order of their first rows."""
        codes = self.codes_seen() if self.codes.typecode == "B" else self.codes
        values = dict.fromkeys(map(self.values.__getitem__, codes))
        values.pop(None, None)
        return list(values)

    def count_missing(self) -> int:
        is_missing = {code for code, value in enumerate(self.values) if value is None}
        if self.codes.typecode == "B":
            return sum(map(self.codes.tobytes().count, is_missing))
        return sum(code in is_missing for code in self.codes)

    def take(self, indexes: Sequence[int]) -> "Column":
        taken = copy(self)
        taken.codes = array(self.codes.typecode, [self.codes[i] for i in indexes])
        return taken


class Table:
    """The columns of one file, with each row's number, line and weight."""

    def __init__(self, source: str, relation: str, declared: bool, unit: str = "line") -> None:
        self.source = source
        self.relation = relation
        self.declared = declared
        """Whether the file lists each attribute's values (ARFF), or only uses them (CSV)."""
        self.unit = unit
        """What `lines` counts: the lines of a text, or the rows of a sheet."""
        self.named = True
        self.columns: list[Column] = []
        self.left_out: list[Column] = []
        self.label: Column | None = None
        """The class, if the file says which column that is."""
        self.lines = array("I")
        self.weights: dict[int, float] = {}
        """The weights other than 1, by row index."""
        self.notes: list[str] = []
        self.as_written: list[Column] = []
        """For a test file: all its columns in its own order and spelling, to give them back."""
        self._rows: Sequence[int] | None = None

    @staticmethod
    def of(name: str, attributes: Sequence[Attribute], rows: Sequence[Instance]) -> "Table":
        table = Table(name, name, declared=True)
        for i, attribute in enumerate(attributes):
            column = Column(attribute, i + 1)
            values = dict.fromkeys(row[i] for row in rows if row[i] is not None)
            codes = {None: 0} | {value: column.new_code(value) for value in values}
            column.extend([codes[row[i]] for row in rows])
            table.columns.append(column)
        table.add_lines(range(1, len(rows) + 1))
        return table

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[Instance]:
        return zip(*self.columns, strict=True)

    @property
    def rows(self) -> Sequence[int]:
        """Each row's number in the file, from 1."""
        return range(1, len(self) + 1) if self._rows is None else self._rows

    @property
    def all_columns(self) -> list[Column]:
        return sorted(self.columns + self.left_out, key=lambda column: column.number)

    def add_lines(self, lines: Sequence[int]) -> None:
        self.lines.extend(lines)
        if len(self) * len(self.columns) > MAX_CELLS:
            raise InputError(f"{self.source} is past the limit of {MAX_CELLS:,} values.")

    def note(self, text: str) -> None:
        self.notes.append(f"{self.source}: {text}")

    def error(self, line: int, problem: object) -> InputError:
        return InputError(f"{self.source}, {self.unit} {line}: {problem}")

    def find(self, name: str, parameter: str) -> Column:
        """The column with this name, or else with this number."""
        columns = self.all_columns
        names = [column.attribute.name for column in columns]
        found = Spellings(names).find(name)
        if found is not None:
            return columns[names.index(found)]
        for column in columns:
            if name == str(column.number):
                return column
        hint = f"Numbers run from 1 to {columns[-1].number}." if name.isdecimal() else ""
        raise InputError(
            f"{parameter}: {self.source} has no attribute {cited(name)}. "
            + (hint or suggestion(name, names))
        )

    def leave_out(self, columns: Sequence[Column]) -> None:
        leaving = set(columns)
        self.left_out += [column for column in self.columns if column in leaving]
        self.columns = [column for column in self.columns if column not in leaving]

    def recode(self, column: Column, change: Callable[[Value], Value]) -> None:
        """Replace each value that occurs. An error gets the line of the value's first row."""
        values: list[Value] = [None] * len(column.values)
        for code in column.codes_seen():
            try:
                values[code] = None if column.values[code] is None else change(column.values[code])
            except InputError as error:
                raise self.error(self.lines[column.codes.index(code)], error) from None
        column.values = values

    def take(self, indexes: Sequence[int]) -> "Table":
        """The chosen rows, which keep their numbers."""
        taken = copy(self)
        taken.columns = [column.take(indexes) for column in self.columns]
        taken.as_written = [column.take(indexes) for column in self.as_written]
        taken.lines = array("I", [self.lines[i] for i in indexes])
        rows = self.rows
        taken._rows = array("I", [rows[i] for i in indexes])
        taken.weights = {
            i: self.weights[old] for i, old in enumerate(indexes) if old in self.weights
        }
        return taken


class Schema(NamedTuple):
    attributes: tuple[Attribute, ...]
    class_attribute: Attribute
    layout: tuple[str, ...]
    """The names of all the training file's columns, in order, with those left out."""
    declared: bool
    named: bool

    def instance(self, text: str) -> Instance:
        """The instance that somebody typed, with or without its class, and in any brackets."""
        text = text.strip()
        try:
            return self._instance(text)
        except InputError:
            if text[:1] + text[-1:] not in _BRACKETS:  # Tried second, as <=30 may be a value.
                raise
            return self._instance(text[1:-1])

    def _instance(self, text: str) -> Instance:
        written, width = cells(text), len(self.attributes)
        if len(written) == width + 1 and self.class_attribute.spellings.find(unquote(written[-1])):
            written.pop()
        if len(written) != width:
            names = series(cited(attribute.name) for attribute in self.attributes)
            found = plural(len(written), "value")
            raise InputError(f"{cited(text)} has {found}. Give one each for {names}.")
        try:
            pairs = zip(self.attributes, written, strict=True)
            return tuple(
                None if cell == "?" else self._value(a, unquote(cell)) for a, cell in pairs
            )
        except InputError as error:
            raise InputError(f"instance {cited(text)}: {error}") from None

    def _value(self, attribute: Attribute, text: str) -> Value:
        try:
            return attribute.read(text)
        except InputError as error:
            if self.declared or attribute.is_numeric:
                raise
            raise InputError(f"{error} {how_to_add_values(attribute.name, text)}") from None


def how_to_add_values(name: str = "NAME", value: str = "VALUE") -> str:
    """For those who typed a textbook's table, and expect all the values that the book lists."""
    more = option("values", {printable(name): [printable(value)]})
    return (
        "A table has only the values in its rows. "
        f"To declare more, read it with {more}, or convert it to ARFF and list them there."
    )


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
        from vspace.dataset.formats.arff import arff_lines

        return "".join(line + "\n" for line in arff_lines(self.table))

    def to_csv(self) -> str:
        """With a header, and safe to open in a spreadsheet."""
        from vspace.dataset.formats.csv import csv_lines

        return "".join(line + "\n" for line in csv_lines(self.table))

    def take(self, indexes: Sequence[int]) -> "Dataset":
        """The rows at these places, counted from 0. They keep their row numbers."""
        table = self.table.take(indexes)
        return Dataset(table, table.columns[self.table.columns.index(self.label)], self.positive)


def one_concept_error(class_attribute: Attribute) -> InputError:
    values = series(map(cited, class_attribute.values), most=40)
    return InputError(
        f"this needs one concept, and class {cited(class_attribute.name)} has the values "
        f"{values}. Choose one with {option('positive')}."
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

    is_one_of_many = True

    def positives(self) -> Iterator[Instance]:
        rows = self._data.rows_by_class[self._positive]
        return zip(*(column.take(rows) for column in self._data.features), strict=True)

    def indexed(self, index: Callable[[Iterable[Instance]], T]) -> tuple[T, int]:
        from vspace.bits import below, bitset_of

        data, rows = self._data, self._data.rows_by_class
        not_negative = bitset_of([*rows[self._positive], *rows[None]], len(data))
        return data.indexed(index), below(len(data)) ^ not_negative
