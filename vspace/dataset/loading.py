"""From a path and the user's options to a dataset."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from operator import countOf
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from vspace._util.bundled import example_path
from vspace._util.errors import InputError
from vspace._util.files import Path, read_lines, source_name
from vspace._util.prose import cited, plural, series
from vspace.core.attributes import AFFIRMATIVE, Attribute, folded
from vspace.dataset.dataset import Dataset
from vspace.dataset.kinds import guess_kinds, is_row_number, make_nominal, make_numeric
from vspace.dataset.table import Column, Table

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "Path | DataFrame"


class Reading(NamedTuple):
    """How to read a file. The fields are the parameters of `load`."""

    class_attribute: str = "last"
    positive: str | None = None
    ignore: Sequence[str] = ()
    numeric: Sequence[str] = ()
    nominal: Sequence[str] = ()
    header: bool | None = None
    match_case: bool = False
    encoding: str | None = None


def load(
    path: Source,
    *,
    class_attribute: str | int = "last",
    positive: str | None = None,
    ignore: Sequence[str | int] = (),
    numeric: Sequence[str | int] = (),
    nominal: Sequence[str | int] = (),
    header: bool | None = None,
    match_case: bool = False,
    encoding: str | None = None,
) -> Dataset:
    """Read a file or a DataFrame. Attributes are given by name, or by number from 1."""
    ignore, numeric, nominal = (
        [columns] if isinstance(columns, str) else list(map(str, columns))
        for columns in (ignore, numeric, nominal)
    )
    reading = Reading(
        str(class_attribute), positive, ignore, numeric, nominal, header, match_case, encoding
    )
    return read_dataset(path, reading)


def read_dataset(path: Source, reading: Reading, needs_concept: bool = True) -> Dataset:
    table, label = read_table(path, reading)
    name = cited(label.attribute.name)
    if len(table.all_columns) == 1 and not table.declared:
        raise InputError(
            f"{table.source}, line 1: found only one column. "
            "Separate the attributes and the class with commas, semicolons or tabs."
        )
    if label.unusable:
        raise InputError(
            f"{table.source}: the class attribute {name} {label.unusable}. "
            "Choose the class with `class_attribute`, or drop this attribute with `ignore`."
        )
    if len(table.columns) < 2:
        raise InputError(f"{table.source} has no nominal or numeric attribute besides the class.")
    if not needs_concept:
        return Dataset(table, label, None)
    if label.attribute.is_numeric:
        raise InputError(
            f"{table.source}: the class attribute {name} is numeric. "
            f"Choose a nominal one with `class_attribute`, or use `nominal=[{label.number}]`."
        )
    data = Dataset(table, label, _positive_value(table, label, reading))
    note_unlabelled(data)
    return data


def read_raw(path: Source, reading: Reading, expected: Sequence[Attribute] = ()) -> Table:
    """Every column of the file. Those of a CSV file are still text."""
    if not isinstance(path, str | os.PathLike):
        from vspace.dataset.frame_reader import read_frame

        return read_frame(path)
    source = source_name(path)
    bundled = example_path(source)
    lines = read_lines(bundled or path, reading.encoding)
    head = list(islice(lines, 1000))
    name = os.path.basename(source).removesuffix(".gz")
    keyword = re.compile(r"\s*@(relation|attribute)\s", re.IGNORECASE)
    is_arff = name.lower().endswith(".arff") or any(map(keyword.match, head))
    table = Table(source, "data" if path == "-" else os.path.splitext(name)[0], declared=is_arff)
    if bundled:
        table.note("not in this folder, so using the bundled example.")
    if is_arff:
        from vspace.dataset.arff_reader import read_arff

        read_arff(table, chain(head, lines), reading.match_case)
    else:
        from vspace.dataset.csv_reader import read_csv

        read_csv(table, chain(head, lines), reading.header, expected)
    return table


def read_table(path: Source, reading: Reading) -> tuple[Table, Column]:
    """The usable columns of the file, each of its kind, and the one that is the class."""
    table = read_raw(path, reading)
    if not len(table) and not table.declared:
        raise InputError(f"{table.source} has names but no rows. Add rows, or use `header=False`.")
    ignored = [table.find(name, "`ignore`") for name in reading.ignore]
    table.leave_out(ignored)
    if not table.columns:
        raise InputError(f"`ignore` leaves no attribute of {table.source}.")
    if reading.numeric or reading.nominal or not table.declared:
        _settle_kinds(table, reading)
    label = _class_column(table, reading.class_attribute)
    unusable = [column for column in table.columns if column.unusable]
    if unusable:
        reasons = (f"{cited(c.attribute.name)}, which {c.unusable}" for c in unusable)
        table.note(f"left out {series(reasons, most=5)}.")
    table.leave_out(unusable)
    if not table.columns:
        raise InputError(f"{table.source} has no nominal or numeric attribute with values.")
    return table, label


def _settle_kinds(table: Table, reading: Reading) -> None:
    numeric = [table.find(name, "`numeric`") for name in reading.numeric]
    nominal = [table.find(name, "`nominal`") for name in reading.nominal]
    for column in numeric + nominal:
        if column.unusable or (column in numeric and column in nominal):
            problem = column.unusable or "cannot be both `numeric` and `nominal`"
            raise InputError(f"{table.source}: attribute {cited(column.attribute.name)} {problem}.")
        if column in numeric and not column.attribute.is_numeric:
            make_numeric(table, column)
        if column in nominal and not column.attribute.values:
            make_nominal(table, column, reading.match_case)
            column.unusable = "" if column.attribute.values else "has no values"
    if table.declared:
        return
    first = table.columns[0]
    named = numeric + nominal + table.left_out
    leads = first is table.all_columns[0] and len(table.columns) > 2 and first not in named
    if leads and is_row_number(table, first):
        table.leave_out([first])
        table.note(
            f"left out column {first.number}, the row numbers. `nominal=[{first.number}]` keeps it."
        )
    label = _class_column(table, reading.class_attribute)
    guess_kinds(table, {*numeric, *nominal}, label, reading.match_case)


def _class_column(table: Table, choice: str) -> Column:
    if choice in ("first", "last"):
        return table.columns[0 if choice == "first" else -1]
    column = table.find(choice, "`class_attribute`")
    if column not in table.columns:
        raise InputError(f"`class_attribute`: {cited(choice)} of {table.source} is left out.")
    return column


def note_unlabelled(data: Dataset) -> None:
    if unlabelled := countOf(data.labels(), None):
        data.table.note(f"skipped {plural(unlabelled, 'row')} with no class.")


def _positive_value(table: Table, label: Column, reading: Reading) -> str | None:
    attribute, wanted = label.attribute, reading.positive
    values = attribute.values
    if wanted is not None:
        if not table.declared and len(values) == 1 and attribute.spellings.find(wanted) is None:
            table.note(f"no row has the class {cited(wanted)}, so all are negative.")
            label.attribute = replace(attribute, values=(*values, wanted))
        try:
            return str(label.attribute.read(wanted, reading.match_case))
        except InputError as error:
            raise InputError(f"`positive`: in {table.source}, {error}") from None
    if len(values) > 2:
        if not table.declared:
            table.note(
                f"class {cited(attribute.name)} has {series(map(cited, values), most=6)}, "
                "so each is a concept of its own. See `positive` and `class_attribute`."
            )
        return None
    affirmative = [value for value in values if folded(value) in AFFIRMATIVE]
    if len(affirmative) == 1:
        return affirmative[0]
    if not table.declared:
        raise InputError(
            f"{table.source}: class {cited(attribute.name)} has {series(map(cited, values))}, "
            "and no value that clearly means yes. Name the concept with `positive`, "
            "or another class with `class_attribute`."
        )
    table.note(f"took the first class value, {cited(values[0])}, as positive. See `positive`.")
    return values[0]
