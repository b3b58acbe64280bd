"""What is in this file? `load` reads it by its format, and then settles what each column is."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from vspace.core.examples import Attribute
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
from vspace.dataset.table import Dataset as Dataset
from vspace.errors import InputError, option
from vspace.files import Path
from vspace.text import cited, plural, series

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "Path | DataFrame"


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
        if name != "-" and not os.path.lexists(name) and (meant := _with_ending(name)):
            raise InputError(f"there is no file {name}. Did you mean {meant}?")
        file = DataFile(path, self.encoding, example_path(name))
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


def _with_ending(name: str) -> str | None:
    """The file that was probably meant by a name that lacks its ending."""
    endings = (".arff", ".csv", ".xlsx", ".data", ".txt", ".toml")
    return next((name + ending for ending in endings if os.path.isfile(name + ending)), None)
