"""Whether the first row of a grid holds names, and naming the columns either way."""

from collections.abc import Iterable, Sequence
from itertools import compress

from vspace.core.examples import Attribute, folded
from vspace.dataset.classes import are_yes_and_no
from vspace.dataset.kinds import NO_NUMBER, is_number
from vspace.dataset.table import Column, Table
from vspace.text import cited

_SAMPLE = 10_000
"""The rows that the first is compared with."""


def is_header(table: Table, first: list[str], expected: Sequence[Attribute]) -> bool:
    keys = list(map(folded, first))
    names = {folded(attribute.name) for attribute in expected}
    values = {folded(value) for attribute in expected for value in attribute.values}
    as_names = sum(key in names for key in keys)
    as_values = sum(key in values or (bool(expected) and is_number(key)) for key in keys)
    if as_names or as_values:
        return as_names >= as_values
    header, is_clear = _looks_like_names(table, keys)
    if header and not is_clear:
        top = f"{table.unit} {table.lines[0]}"
        table.note(f"{top} was read as names. If it is data, use `header=False`.")
    return header


def _looks_like_names(table: Table, keys: list[str]) -> tuple[bool, bool]:
    """Names differ from the values below them, and data resembles them. Also: is that clear?"""
    filled = [key for key in keys if key]
    below = [_texts_below(column) for column in table.columns]
    numeric = [bool(texts) and all(map(is_number, texts)) for texts in below]
    like_data = [
        key in texts or (numbers and is_number(key))
        for key, texts, numbers in zip(keys, below, numeric, strict=True)
    ]
    label, labels, votes = keys[-1], below[-1], sum(like_data)
    if len(filled) > 2 and filled == list(map(str, range(len(filled)))) and label not in labels:
        return True, False  # The names that pandas gives to nameless columns.
    if votes == like_data[-1] == 1 and len(table) > 3 and _has_name_over_numbers(keys, numeric):
        return True, False  # A class named y, over y and n.
    is_other_label = len(labels) < 2 and not numeric[-1]
    if are_yes_and_no({label, *labels}) and (like_data[-1] or is_other_label):
        return False, True
    if label and not is_number(label) and _is_alone_over_yes_and_no(table, label, labels):
        return True, not votes
    header = 2 * votes < len(filled) and not (like_data[-1] and votes > 1)
    return header, not votes and (are_yes_and_no(labels) or any(numeric) or len(table) > 10)


def _has_name_over_numbers(keys: list[str], numeric: list[bool]) -> bool:
    above = compress(keys[:-1], numeric)
    return any(key[:1].isalpha() and key not in NO_NUMBER for key in above)


def _is_alone_over_yes_and_no(table: Table, label: str, labels: set[str]) -> bool:
    """Whether the first row's last cell is the only odd one, copies of that row aside."""
    others, codes = labels - {label}, table.columns[-1].codes
    if len(others) != 2 or not are_yes_and_no(others):
        return False
    return label not in labels or 1 < codes.count(codes[0]) == 1 + len(_repeats(table))


def _repeats(table: Table) -> list[int]:
    """The later rows that equal the first."""
    same: Iterable[int] = range(1, len(table))
    for column in reversed(table.columns):
        same = [index for index in same if column.codes[index] == column.codes[0]]
    return list(same)


def _texts_below(column: Column) -> set[str]:
    return {folded(str(column.values[code])) for code in set(column.codes[1:_SAMPLE]) if code}


def remove_header(table: Table) -> None:
    _reject_repeated_header(table)
    _remove_first_row(table)
    _reject_second_header(table)
    if len(table) > 2 and _starts_with_units(table):
        table.note(f"skipped {table.unit} {table.lines[0]}, which holds units and no class.")
        _remove_first_row(table)


def _remove_first_row(table: Table) -> None:
    del table.lines[0]
    for column in table.columns:
        del column.codes[0]


def _starts_with_units(table: Table) -> bool:
    """Whether the first row has nothing but words, and those only above numbers."""
    filled = [column for column in table.columns if column.codes[0]]
    if not filled or table.columns[-1].codes[0]:
        return False
    return not any(is_number(str(c.values[c.codes[0]])) for c in filled) and all(
        texts and all(map(is_number, texts)) for texts in map(_texts_below, filled)
    )


def name_columns(table: Table, names: list[str] | None) -> None:
    table.named = names is not None
    taken: set[str] = set()
    for index, column in enumerate(table.columns):
        name = wanted = " ".join(names[index].split()) if names else ""
        if not name and names and index == 0:
            name = "row"  # Spreadsheets and data frames leave their row numbers unnamed.
        name = name or f"a{column.number}"
        while name in taken:
            name += f"_{column.number}"
        if wanted and name != wanted:
            table.note(f"two columns are named {cited(wanted)}; the later is now {cited(name)}.")
        taken.add(name)
        column.attribute = Attribute(name)


def _reject_second_header(table: Table) -> None:
    """Under a row of headings there may be a row of names."""
    if len(table) < 4:
        return
    last = table.columns[-1]
    labels = _texts_below(last)
    if len(labels) != 2 or not are_yes_and_no(labels) or not last.codes[0]:
        return
    first = [folded(str(column.values[column.codes[0]])) for column in table.columns]
    if not any(key in _texts_below(c) for key, c in zip(first, table.columns, strict=True)):
        problem = (
            "this row looks like a second header. Keep one row of names, and delete the other."
        )
        raise table.error(table.lines[0], problem)


def _reject_repeated_header(table: Table) -> None:
    """Files that were joined end to end repeat their header, which must not pass for a row."""
    if repeats := _repeats(table):
        problem = "this row repeats the header. Delete it, or if both are data use `header=False`."
        raise table.error(table.lines[repeats[0]], problem)
