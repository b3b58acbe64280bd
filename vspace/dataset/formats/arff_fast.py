"""The fast path for large ARFF files. It adds plain rows in bulk, and leaves the rest to liac-arff.

A row is plain if it has one valid value between each two commas, and nothing else. Cells repeat,
so each text is read once and then looked up. In a very long file, the texts of several neighbouring
cells are looked up as one.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import methodcaller

from vspace.dataset.table import Table
from vspace.errors import InputError

_MANY_ROWS = 10_000
_MOST_COMBINATIONS = 2048  # Few enough to stay in the processor's cache.
_MOST_REMEMBERED = 20_000  # Measurements and free text rarely repeat.


class FastPath:
    def __init__(self, table: Table, readers: Sequence[Callable[[str], int]]) -> None:
        """Each column's reader gives the code of a cell, or an error if the cell is not plain."""
        self._table = table
        self._columns = [_CellCodes(read) for read in readers]
        self._fits_bytes = all(0 < len(c.attribute.values) < 256 for c in table.columns)
        self._groups: list[_GroupCodes] = []

    def add(self, rows: list[str], line: int) -> Iterator[tuple[int, str]]:
        """Add the plain rows, and give each other line with its number when its turn comes."""
        if self._fits_bytes and len(self._table) >= _MANY_ROWS and self._add(rows, line, True):
            return
        for commas, alike in groupby(rows, methodcaller("count", ",")):
            same = list(alike)
            if commas != len(self._columns) - 1 or not self._add(same, line, False):
                yield from enumerate(same, line)
            line += len(same)

    def _add(self, rows: list[str], line: int, grouped: bool) -> bool:
        try:
            codes = self._codes_by_group(rows) if grouped else self._codes_by_cell(rows)
        except InputError:
            return False
        for column, of_column in zip(self._table.columns, codes, strict=True):
            column.extend(of_column)
        self._table.add_lines(range(line, line + len(rows)))
        return True

    def _codes_by_cell(self, rows: list[str]) -> Sequence[Sequence[int]]:
        cells, width = ",".join(rows).split(","), len(self._columns)
        return [list(map(c.__getitem__, cells[i::width])) for i, c in enumerate(self._columns)]

    def _codes_by_group(self, rows: list[str]) -> Sequence[Sequence[int]]:
        if not self._groups:
            self._groups = _grouped(self._columns, self._table)
            groups = (",".join(["[^,]*+"] * len(group.columns)) for group in self._groups)
            self._row = re.compile("(?m)^" + ",".join(f"({group})" for group in groups) + ",\n")
        # Each match gives its groups, after the text that lay before it.
        parts, step = self._row.split(",\n".join(rows) + ",\n"), len(self._groups) + 1
        if len(parts) != step * len(rows) + 1 or any(parts[::step]):
            raise InputError("a row is not plain")
        columns = []
        for place, group in enumerate(self._groups, 1):
            codes = "".join(map(group.__getitem__, parts[place::step])).encode("latin-1")
            columns += [codes[i :: len(group.columns)] for i in range(len(group.columns))]
        return columns


class _CellCodes(dict[str, int]):
    """The code of each cell of one column, by the cell's exact text."""

    def __init__(self, read: Callable[[str], int]) -> None:
        self._read = read

    def __missing__(self, cell: str) -> int:
        code = self._read(cell)
        if len(self) < _MOST_REMEMBERED:
            self[cell] = code
        return code


class _GroupCodes(dict[str, str]):
    """The codes of some neighbouring cells, by their text. Characters join faster than bytes."""

    def __init__(self) -> None:
        self.columns: list[_CellCodes] = []

    def __missing__(self, text: str) -> str:
        cells = zip(self.columns, text.split(","), strict=True)
        codes = "".join(chr(column[cell]) for column, cell in cells)
        if len(self) < _MOST_REMEMBERED:
            self[text] = codes
        return codes


def _grouped(columns: Sequence[_CellCodes], table: Table) -> list[_GroupCodes]:
    groups, combinations = [_GroupCodes()], 1
    sizes = (len(column.attribute.values) for column in table.columns)
    for column, size in zip(columns, sizes, strict=True):
        if combinations * size > _MOST_COMBINATIONS:
            groups.append(_GroupCodes())
            combinations = 1
        groups[-1].columns.append(column)
        combinations *= size
    return groups
