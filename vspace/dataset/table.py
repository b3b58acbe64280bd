"""Data in memory. It is held by column, so that a million rows take only megabytes."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy

from vspace.core.examples import Attribute, Instance, Spellings, Value
from vspace.errors import InputError
from vspace.text import cited, suggestion

MAX_CELLS = 500_000_000
MAX_ATTRIBUTES = 100_000
MISSING = ("", "?")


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
