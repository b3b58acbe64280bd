"""Which format a file is in, and so which reader reads it. Each is imported only when needed."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from vspace.core.examples import Attribute
from vspace.dataset.table import Table
from vspace.errors import InputError
from vspace.files import Path, read_lines, source_name

if TYPE_CHECKING:
    from vspace.dataset.formats.grid import Grid


_HEAD = 1000
"""The lines that show a text's format."""


class Cells(NamedTuple):
    """A table as text, with nothing guessed about its values."""

    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    """Where each row stands in the file."""
    notes: list[str]


def read_cells(path: Path, encoding: str | None = None) -> Cells:
    """The cells as typed, less quotes and padding, under the first row below any title."""
    from vspace.dataset.formats.grid import body_of, decoded

    file = DataFile(path, encoding)
    if file.is_arff():
        raise InputError(f"{file.table.source} is ARFF. Give a plain table, such as CSV or xlsx.")
    table, grid = file.table, file.grid()
    body, lines, rows = body_of(table, grid), [], []
    for line, cells in body.records:
        try:
            rows.append([decoded(grid, cell) for cell in cells])
        except InputError as error:
            raise table.error(line, error) from None
        lines.append(line)
    if body.title:
        table.note(f"skipped the title above {table.unit} {lines[0]}.")
    return Cells(rows[0], rows[1:], lines[1:], table.notes)


class DataFile:
    """A file that is open, with the empty table that it is to fill."""

    def __init__(self, path: Path, encoding: str | None, bundled: str | None = None) -> None:
        source = source_name(path)
        self._path, self._encoding = os.fspath(bundled or path), encoding
        self._stem, suffix = os.path.splitext(self._path.removesuffix(".gz"))
        self._suffix = suffix.lower()
        if self._suffix == ".names" and (rows := self._beside(".data")):
            self._path = source = rows
            self._suffix = ".data"
        name = "data" if path == "-" else os.path.basename(self._stem)
        self.table = Table(source, name, declared=False)
        if bundled:
            self.table.note("not in this folder, so using the bundled example.")
        self._is_workbook = self._path.lower().endswith((".xlsx", ".xlsm"))
        self._rest = iter(()) if self._is_workbook else read_lines(self._path, encoding)
        self._head = list(islice(self._rest, _HEAD))

    def read(self, header: bool | None, match_case: bool, expected: Sequence[Attribute]) -> Table:
        """Every column of the file. Those that it does not declare are still text."""
        self._reject_other_files()
        if self.is_arff():
            from vspace.dataset.formats.arff import read_arff

            read_arff(self.table, self.lines(), match_case)
        elif not self.read_as_c45(match_case):
            from vspace.dataset.formats.aligned import are_in_brackets, bracketed_grid
            from vspace.dataset.formats.grid import read_grid

            in_brackets = are_in_brackets(self._head)
            grid = bracketed_grid(self.table, self.lines()) if in_brackets else self.grid()
            read_grid(self.table, grid, header, expected)
        return self.table

    def _reject_other_files(self) -> None:
        """Files that people mistake for data, and that would otherwise be read as a bad table."""
        source = self.table.source
        start = "".join(line.strip() for line in self._head[:20]).lower()
        if self._suffix in (".html", ".htm") or start.startswith(("<!doctype html", "<html")):
            data = self._beside(".arff") or self._beside(".csv")
            remedy = "For an exercise sheet, give the .arff or .csv file that came with it."
            raise InputError(
                f"{source} is a web page, not data. "
                + (f"Give {data} instead." if data else f"{remedy} Save any other table as CSV.")
            )
        if self._suffix in (".json", ".ipynb") or start.startswith(('{"', '[{"')):
            raise InputError(
                f"{source} is JSON, not a table. Give ARFF, CSV or xlsx. "
                "If it is a saved model, open it with -l, or in Python with load_model."
            )

    def lines(self) -> Iterator[str]:
        return chain(self._head, self._rest)

    def is_arff(self) -> bool:
        declarations = (re.match(r"(?i)\s*@(relation|attribute)\s", line) for line in self._head)
        return self._suffix == ".arff" or any(declarations)

    def read_as_c45(self, match_case: bool) -> bool:
        """Fill the table, if a .names file beside this one declares its attributes."""
        if self._suffix not in (".data", ".test"):
            return False
        from vspace.dataset.formats.c45 import read_c45, read_names

        path = self._beside(".c45-names") or self._beside(".names")
        if names := path and read_names(path, self._encoding):
            read_c45(self.table, self.lines(), names, match_case)
        elif path:
            self.table.note(
                f"did not use {path}, which does not start with classes and attributes."
            )
        return bool(names)

    def _beside(self, suffix: str) -> str | None:
        paths = (self._stem + suffix, self._stem + suffix.upper())
        return next(filter(os.path.exists, paths), None)

    def grid(self) -> "Grid":
        if self._is_workbook:
            from vspace.dataset.formats.xlsx import xlsx_grid

            return xlsx_grid(self.table, self._path)
        if any("|" in line for line in self._head):
            from vspace.dataset.formats.markdown import markdown_grid

            if grid := markdown_grid(self.table, self._head, self._rest):
                return grid
        from vspace.dataset.formats.aligned import aligned_grid
        from vspace.dataset.formats.csv import BLANKS, csv_grid, separator_of

        separator = separator_of(self._head)
        if separator == BLANKS:
            return aligned_grid(self.lines())
        return csv_grid(self.table.source, self.lines(), separator)
