"""What is in this file? `load` reads it by its format, and then settles what each column is."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, repeat
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar, cast

from vspace.core.examples import Attribute, Example, Examples, Instance, Value, checked
from vspace.dataset.columns import (
    add_values,
    class_column,
    counts_rows,
    leave_out_remarks,
    positive_value,
    settle_identifiers,
    settle_kinds,
)
from vspace.dataset.formats import DataFile
from vspace.dataset.table import Column, Table
from vspace.errors import InputError, option
from vspace.files import Path
from vspace.text import cells, cited, plural, printable, series, unquote

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "Path | DataFrame"
T = TypeVar("T")

_MANY_CLASSES = 25
_BRACKETS = ("[]", "{}", "()", "<>", "⟨⟩", "〈〉")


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

    def __repr__(self) -> str:
        size = f"{plural(len(self), 'row')}, {plural(len(self.features), 'attribute')}"
        return f"<Dataset of {size}, class {cited(self.class_attribute.name)}>"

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


# Reading a file


class Reading(NamedTuple):
    """How to read a file. The fields are the parameters of `load`."""

    class_attribute: str | None = None
    positive: str | None = None
    ignore: Sequence[str] = ()
    numeric: Sequence[str] = ()
    nominal: Sequence[str] = ()
    header: bool | None = None
    match_case: bool = False
    encoding: str | None = None
    predicting: bool = False
    """Read for rules that predict every class: whole numbers are ordered, and none is positive."""
    values: Mapping[str, Sequence[str]] | None = None
    """Values that an attribute has although no row shows them, by the attribute's name."""

    def raw(self, path: Source, expected: Sequence[Attribute] = ()) -> Table:
        """Every column of the file, before any guess about what the columns are."""
        if not isinstance(path, str | os.PathLike):
            from vspace.dataset.formats.frame import read_frame

            return read_frame(path)
        name = os.fspath(path)
        bundled = example_path(name)
        if name != "-" and not (bundled or os.path.lexists(name)) and (meant := _meant_by(name)):
            raise InputError(f"there is no file {name}. Did you mean {meant}?")
        file = DataFile(path, self.encoding, bundled)
        return file.read(self.header, self.match_case, expected)


def load(
    path: Source,
    *,
    class_attribute: str | int | None = None,
    positive: str | int | None = None,
    ignore: Sequence[str | int] = (),
    numeric: Sequence[str | int] = (),
    nominal: Sequence[str | int] = (),
    header: bool | None = None,
    match_case: bool = False,
    encoding: str | None = None,
    predicting: bool = False,
    values: Mapping[str, Iterable[object]] | None = None,
) -> Dataset:
    """Read a file or a DataFrame. Attributes are given by name, or by number from 1."""
    ignore, numeric, nominal = (
        [columns] if isinstance(columns, str) else list(map(str, columns))
        for columns in (ignore, numeric, nominal)
    )
    label, positive = (None if x is None else str(x) for x in (class_attribute, positive))
    more = {
        str(name): [listed] if isinstance(listed, str) else list(map(str, listed))
        for name, listed in (values or {}).items()
    }
    reading = Reading(
        label, positive, ignore, numeric, nominal, header, match_case, encoding, predicting, more
    )
    return read_dataset(path, reading)


def as_dataset(data: "Dataset | Source", predicting: bool = False) -> Dataset:
    """For a function that takes a dataset, and also anything that `load` reads."""
    return data if isinstance(data, Dataset) else load(data, predicting=predicting)


def read_dataset(path: Source, reading: Reading, needs_concept: bool = True) -> Dataset:
    table, label = read_table(path, reading)
    name = cited(label.attribute.name)
    if len(table.all_columns) == 1 and not table.declared:
        raise table.error(
            table.lines[0],
            "found only one column. "
            "Separate the attributes and the class with commas, semicolons or tabs.",
        )
    if label.unusable:
        raise InputError(
            f"{table.source}: the class attribute {name} {label.unusable}. "
            f"Choose the class with {option('class_attribute')}, "
            f"or drop this attribute with {option('ignore')}."
        )
    if len(table.columns) < 2:
        raise InputError(f"{table.source} has no nominal or numeric attribute besides the class.")
    if not needs_concept:
        return Dataset(table, label, None)
    if label.attribute.is_numeric:
        raise InputError(
            f"{table.source}: the class attribute {name} is numeric. "
            f"Choose a nominal one with {option('class_attribute')}, "
            f"or use {option('nominal', [label.number])}."
        )
    positive = None
    if reading.positive is not None or not reading.predicting:
        positive = positive_value(table, label, reading.positive, reading.match_case)
    data = Dataset(table, label, positive)
    note_unlabelled(data)
    return data


def read_table(path: Source, reading: Reading) -> tuple[Table, Column]:
    """The usable columns of the file, each of its kind, and the one that is the class."""
    table = reading.raw(path)
    if not len(table) and not table.declared:
        raise InputError(
            f"{table.source} has names but no rows. Add rows, or use {option('header', False)}."
        )
    table.leave_out([table.find(name, option("ignore")) for name in reading.ignore])
    if not table.columns:
        raise InputError(f"{option('ignore')} leaves no attribute of {table.source}.")
    numeric = [table.find(name, option("numeric")) for name in reading.numeric]
    nominal = [table.find(name, option("nominal")) for name in reading.nominal]
    more = [(table.find(name, option("values")), v) for name, v in (reading.values or {}).items()]
    chosen = {*numeric, *nominal, *(column for column, _ in more)}
    if reading.class_attribute is not None:
        named = class_column(table, reading.class_attribute, reading.positive)
        if reading.class_attribute != "first" or not counts_rows(table, named):
            chosen.add(named)
    settle_identifiers(table, chosen)
    if reading.class_attribute is None:
        leave_out_remarks(table, reading.positive)
    label = class_column(table, reading.class_attribute, reading.positive)
    if numeric or nominal or not table.declared:
        settle_kinds(table, numeric, nominal, label, reading.match_case, reading.predicting)
    for column, values in more:
        add_values(table, column, values, reading.match_case)
    _leave_out_unusable(table)
    return table, label


def _leave_out_unusable(table: Table) -> None:
    for column in table.columns:
        if not column.attribute.is_declared:
            column.unusable = column.unusable or "has no values"
    if unusable := [column for column in table.columns if column.unusable]:
        reasons = (f"{cited(c.attribute.name)}, which {c.unusable}" for c in unusable)
        table.note(f"left out {series(reasons, most=5)}.")
        table.leave_out(unusable)
    if not table.columns:
        raise InputError(f"{table.source} has no nominal or numeric attribute with values.")


def note_unlabelled(data: Dataset) -> None:
    if unlabelled := data.label.count_missing():
        data.table.note(f"skipped {plural(unlabelled, 'row')} with no class.")


# The bundled examples

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

ABOUT = {
    "figure.arff": "Mooney's figures: converges",
    "figure2.arff": "Mooney's figures: S and G stay apart",
    "figure3.arff": "Mooney's figures: converges, then collapses",
    "figure4.arff": "Mooney's figures: negatives come first",
    "enjoysport.arff": "Mitchell's EnjoySport: six hypotheses remain",
    "lattice.arff": "A lattice of 28 hypotheses, small enough to draw",
    "disjunction.arff": "Five rows that no conjunction fits",
    "rectangles.arff": "Mitchell's rectangles: integer intervals",
    "rectangles-real.arff": "The same points as real numbers",
    "cards.arff": "Playing cards, with groups of ranks and suits",
    "pairs.arff": "Unordered pairs of objects: S has two members",
}


def example_files() -> dict[str, str]:
    """The path of each bundled file, by its name."""
    folder = os.path.join(_PACKAGE, "data")
    if not os.path.isdir(folder):  # In a checkout, data/ stands beside the package.
        folder = os.path.join(os.path.dirname(_PACKAGE), "data")
    return {name: os.path.join(folder, name) for name in sorted(os.listdir(folder))}


def example_path(name: str, ending: str = ".arff") -> str | None:
    """The bundled file that a bare name stands for, unless the current folder has such a file.

    People often leave out the ending, so enjoysport is enjoysport.arff.
    """
    if os.path.lexists(name) or _with_ending(name):
        return None
    files = example_files()
    return files.get(name) or files.get(name.lower() + ending)


def _meant_by(name: str) -> str | None:
    """The file or the bundled example that has this name, but another ending."""
    stem = os.path.splitext(name)[0]
    if found := _with_ending(name) or _with_ending(stem):
        return found
    bundled = stem.lower() + ".arff"
    return f"the bundled {bundled}" if bundled in ABOUT else None


def _with_ending(name: str) -> str | None:
    """The file that was probably meant by a name that lacks its ending."""
    endings = (".arff", ".csv", ".xlsx", ".data", ".txt", ".toml")
    return next((name + ending for ending in endings if os.path.isfile(name + ending)), None)
