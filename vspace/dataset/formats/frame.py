"""A pandas DataFrame. Its types say what a column is; text is read as it is in a CSV file."""

from typing import Any

from vspace.core.examples import MAX_INTEGER, Attribute, Kind, Value
from vspace.dataset.columns import value_text
from vspace.dataset.formats.grid import name_columns
from vspace.dataset.table import MISSING, Column, Table
from vspace.errors import InputError

_KINDS: dict[str, Kind] = {"i": "integer", "u": "integer", "f": "real"}


def read_frame(frame: Any) -> Table:
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise InputError(f"the data is a {type(frame).__name__}. Give a path, or a DataFrame.")
    if not frame.shape[1]:
        raise InputError("the DataFrame has no columns. Give it attributes and a class.")
    table = Table("the DataFrame", "data", declared=False, unit="row")
    table.columns = [Column(Attribute(""), i + 1) for i in range(frame.shape[1])]
    table.add_lines(range(1, len(frame) + 1))
    name_columns(table, [str(name) for name in frame.columns])
    table.named = list(frame.columns) != list(range(frame.shape[1]))
    for column, (_, series) in zip(table.columns, frame.items(), strict=True):
        _fill(table, column, series.infer_objects())
    return table


def _fill(table: Table, column: Column, series: Any) -> None:
    name, dtype = column.attribute.name, series.dtype
    if dtype.name == "object":  # It may hold anything, even lists.
        series = series.map(str, na_action="ignore")
    codes, distinct = series.factorize()
    for value in distinct:
        column.new_code(_text(value))
    column.extend((codes + 1).tolist())  # pandas gives a missing value the code -1.
    if dtype.name == "category":
        values = dict.fromkeys(map(_text, dtype.categories))
        column.attribute = Attribute(name, tuple(v for v in values if v is not None))
    elif dtype.kind == "b":
        column.attribute = Attribute(name, ("True", "False"))
    elif dtype.kind in "mMc":
        column.unusable = f"is of type {dtype}"
    elif dtype.kind in _KINDS and not _is_coded(dtype, distinct):
        column.attribute = Attribute(name, kind=_KINDS[dtype.kind])
        table.recode(column, lambda text: column.attribute.read(str(text)))


def _is_coded(dtype: Any, distinct: Any) -> bool:
    """Integers that stand for no and yes, or are too long to be amounts. Or no values."""
    if dtype.kind == "f" or not len(distinct):
        return not len(distinct)
    return set(distinct) <= {0, 1} or any(abs(int(n)) >= MAX_INTEGER for n in distinct)


def _text(value: Value) -> str | None:
    text = value_text(float(value)) if isinstance(value, float) else str(value).strip()
    return None if text in MISSING else text
