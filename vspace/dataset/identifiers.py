"""Columns that only tell the rows apart. G would fill with them, and none fits a new row.

A value of its own in every row is not enough: in three rows, small, medium and big have that too.
So a column is left out only where its name or its counting says so as well.
"""

import re
from collections.abc import Collection, Iterator

from vspace.dataset.table import Column, Table
from vspace.text import cited, series

_IDENTIFIER = (
    r"(.* )?(id|uuid|guid)|id .*|identifier|unnamed 0|e ?mail( address)?|timestamp|编号|序号"
)
_NAME = r"((full|first|last|given|user|file) ?)?name|姓名"
_COUNTER = (
    r"row|index|idx|#|n[oºr]|(s[lr]?|serial|roll|lfd) ?n[or]?|serial|num(ber)?|example|instance"
)
_ONE_ROW = (
    r"(row|example|ex|instance|record|case|sample|obs|observation|day|trial|run|test|item|object"
    r"|patient|student|person|customer|subject|participant)s?( ?(no|nr|num|number|#))?"
)
_LONG_COUNT, _NAMELESS_COUNT = 6, 4
"""From this many rows on, 1, 2, 3... or D1, D2, D3... are not in order by chance."""
_FEW, _DECLARED, _MANY = 4, 8, 20
"""From this many rows on, words, declared values and numbers that never repeat are worth a note."""


def settle_identifiers(table: Table, chosen: Collection[Column]) -> None:
    """Leave out those that are plain, unless the user has `chosen` or the file declares them."""
    if table.declared and len(table) < 3:
        return
    doubtful = []
    for column in [c for c in table.columns if c not in chosen and _never_repeats(table, c)]:
        name, is_plain = cited(column.attribute.name), identifies_rows(table, column)
        is_declared = table.declared or bool(column.attribute.values)
        if is_plain and not is_declared and len(table.columns) > 2:
            table.leave_out([column])
            table.note(
                f"left out {name}, which only identifies the rows. "
                f"`nominal=[{column.number}]` keeps it."
            )
        elif is_plain or _is_suspect(table, column):
            doubtful.append(name)
    if doubtful:
        table.note(
            f"kept {series(doubtful, most=5)}, where no value repeats, as in an identifier. "
            "`ignore` leaves it out."
        )


def identifies_rows(table: Table, column: Column) -> bool:
    if not _never_repeats(table, column):
        return False
    name = words_of(column.attribute.name) if table.named else ""
    if re.fullmatch(_IDENTIFIER, name):
        return True
    if re.fullmatch(_NAME, name):  # Names in the last column are what is to be learned.
        return len(table) > 2 and column is not table.columns[-1]
    prefix, numbers = _serial_numbers(column)
    leads = column is table.columns[0] and all(c.number > column.number for c in table.left_out)
    if not numbers or not (leads or prefix):
        return False
    counts = counts_rows(table, column)
    if re.fullmatch(_COUNTER, name):
        return True
    if re.fullmatch(_ONE_ROW, name):
        return (leads and counts) or (bool(prefix) and len(numbers) >= (3 if leads else _FEW))
    if prefix and words_of(prefix) == name:  # Textbooks call the values of A a1, a2 and a3.
        return False
    return leads and counts and len(numbers) >= (_LONG_COUNT if name or prefix else _NAMELESS_COUNT)


def counts_rows(table: Table, column: Column) -> bool:
    """Whether the column runs 1, 2, 3... or D1, D2, D3..., or so from 0."""
    if len(table) < 2 or not _never_repeats(table, column):
        return False
    _, numbers = _serial_numbers(column)
    return any(numbers == list(range(start, start + len(table))) for start in (0, 1))


def words_of(name: str) -> str:
    """From StudentID or student_id to "student id"."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def _never_repeats(table: Table, column: Column) -> bool:
    """Whether most rows have a value, and no two the same."""
    if column.unusable or 2 * (len(column.values) - 1) <= len(table):
        return False
    values = [value for value in column if value is not None]
    return len(table) < 2 * len(values) and len(set(values)) == len(values)


def _texts(column: Column) -> Iterator[str]:
    return (str(v).removesuffix(".0").removesuffix(".") for v in column if v is not None)


def _serial_numbers(column: Column) -> tuple[str, list[int]]:
    """From D1, D2 and D7, the prefix D and the numbers. No numbers if the values are otherwise."""
    prefix, numbers = next(_texts(column)).rstrip("0123456789"), []
    if re.search("[0-9][.,]$|^-$", prefix):  # Part of a number.
        return "", []
    for text in _texts(column):
        digits = text[len(prefix) :]
        if not (text.startswith(prefix) and digits.isdecimal() and len(digits) < 10):
            return "", []
        numbers.append(int(digits))
    return prefix, numbers


def _is_suspect(table: Table, column: Column) -> bool:
    if len(table) > 2 and counts_rows(table, column):
        return True
    if column.attribute.is_numeric or len(table) < (_DECLARED if column.attribute.values else _FEW):
        return False
    if any(text.strip("-+0123456789.,eE") for text in _texts(column)):
        return True
    return len(table) >= _MANY and all(map(str.isdecimal, _texts(column)))
