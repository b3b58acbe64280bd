"""An Excel workbook, read by openpyxl: the values that its first table shows."""

import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time
from functools import cached_property, lru_cache
from typing import Any, BinaryIO

from vspace.dataset.formats.grid import Grid
from vspace.dataset.table import Table
from vspace.errors import InputError
from vspace.files import Path, reading_errors
from vspace.text import cited, series

MAX_UNZIPPED = 100_000_000
MAX_SHEET_CELLS = 10_000_000

Rows = list[list[str]]


def xlsx_grid(table: Table, path: Path) -> Grid:
    table.unit = "row"
    # openpyxl warns of features that it would not save again.
    with reading_errors(table.source), open(path, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            rows = _Workbook(table, _unzipped(table.source, file)).first_table()
        except InputError:
            raise
        except Exception:  # A damaged file fails in zipfile, the XML parser or openpyxl.
            raise InputError(
                f"{table.source} is damaged, locked by a password, or in another binary format "
                "than xlsx. Save it anew as xlsx, or if it is text, name it .csv."
            ) from None
    width = max(map(len, rows), default=0)
    return Grid((n, row + [""] * (width - len(row))) for n, row in enumerate(rows, 1) if row)


def _unzipped(source: str, file: BinaryIO) -> io.BytesIO:
    """The same archive, with no member larger than it claims, and those claims within the limit."""
    copy = io.BytesIO()
    with zipfile.ZipFile(file) as packed, zipfile.ZipFile(copy, "w") as plain:
        if sum(member.file_size for member in packed.infolist()) > MAX_UNZIPPED:
            raise _past(source, f"{MAX_UNZIPPED:,} bytes once unzipped")
        for member in packed.infolist():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile  # The others cannot be unpacked a piece at a time.
            plain.writestr(member.filename, packed.open(member).read(member.file_size))
    return copy


def _past(source: str, limit: str) -> InputError:
    return InputError(f"{source} is past the limit of {limit}. Save it as CSV.")


class _Workbook:
    def __init__(self, table: Table, file: io.BytesIO) -> None:
        self._table, self._file = table, file
        self._cells: Counter[str] = Counter()
        # Any number of cells may share one long text.
        self._shown = lru_cache(maxsize=None, typed=True)(_shown)
        self._values = self._read(stored_values=True)
        self._parts = {s.name: part.target for s, part in self._values.parser.find_sheets()}
        # Programs that write formulas but cannot work them out store 0, and ask for a calculation.
        settings = self._values.archive.read(self._values.parser.workbook_part_name)
        self._stores_zeros = bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings))

    def first_table(self) -> Rows:
        """The first visible sheet that holds more than a title, or else the first with a cell."""
        sheets = [s for s in self._values.wb.worksheets if s.sheet_state == "visible"]
        chosen, rows = None, Rows()
        for sheet in sheets:
            found = self._rows(sheet)
            is_table = sum(len(row) - row.count("") > 1 for row in found) > 1
            if is_table or not any(rows):
                chosen, rows = sheet, found
            if is_table:
                break
        if chosen and len(sheets) > 1:
            others = series(cited(sheet.title) for sheet in sheets if sheet is not chosen)
            self._table.note(
                f"read sheet {cited(chosen.title)}, not {others}. To read another, move it first."
            )
        return rows

    def _read(self, stored_values: bool) -> Any:
        try:
            from openpyxl.reader.excel import ExcelReader
        except ImportError:
            raise InputError(
                f"{self._table.source} needs openpyxl, which is the extra 'xlsx'. "
                "Run: pip install openpyxl. Or save the sheet as CSV."
            ) from None
        reader = ExcelReader(self._file, read_only=True, data_only=stored_values, keep_links=False)
        reader.read()
        return reader

    @cached_property
    def _formulas(self) -> Any:
        """openpyxl gives either the formulas or their values, never both."""
        return self._read(stored_values=False)

    def _rows(self, sheet: Any) -> Rows:
        xml = self._values.archive.read(self._parts[sheet.title])
        formulas = set()
        if re.search(rb"<(\w+:)?f[ />]", xml):
            for cells in self._cells_by_row(self._formulas.wb[sheet.title], "formulas"):
                formulas |= {(cell.row, cell.column) for cell in cells if cell.data_type == "f"}
        rows = []
        for number, cells in enumerate(self._cells_by_row(sheet, "values"), 1):
            row = [self._text(c, (number, i) in formulas) for i, c in enumerate(cells, 1)]
            while row and not row[-1]:
                row.pop()
            rows.append(row)
        # A read-only sheet does not tell of its merged cells.
        for area in re.findall(rb'<(?:\w+:)?mergeCell ref="([A-Z0-9:]+)"', xml):
            self._spread(rows, area.decode())
        self._count(sum(map(bool, rows)) * max(map(len, rows), default=0), "padded")
        return rows

    def _cells_by_row(self, sheet: Any, task: str) -> Iterator[Any]:
        sheet.reset_dimensions()  # Some programs declare a size that is too small.
        for cells in sheet.iter_rows():
            self._count(len(cells) or 1, task)
            yield cells

    def _text(self, cell: Any, is_formula: bool) -> str:
        value = cell.value
        is_blank = value is None and cell.data_type != "str"
        if is_formula and (is_blank or (value == 0 and self._stores_zeros)):
            raise self._table.error(
                cell.row,
                f"cell {cell.coordinate} holds a formula with no stored value. "
                "Open the file in a spreadsheet program, recalculate, and save it.",
            )
        if cell.data_type == "e" and value != "#N/A":
            problem = f"cell {cell.coordinate} shows the error {cited(str(value))}."
            raise self._table.error(cell.row, f"{problem} Mend or clear it.")
        if value is None or cell.data_type == "e":
            return ""
        return self._shown(value, cell.number_format if cell.data_type == "n" else "")

    def _spread(self, rows: Rows, area: str) -> None:
        """A merged value belongs to each of its cells. A title on its own stays one cell."""
        from openpyxl.utils import range_boundaries

        left, top, right, bottom = range_boundaries(area)
        if top > len(rows) or left > len(rows[top - 1]):
            return
        value = rows[top - 1][left - 1]
        for row in rows[top - 1 : bottom]:
            self._count(max(right, len(row)), "merged")
            if any(row[: left - 1]) or any(row[right:]):
                row += [""] * (right - len(row))
                row[left - 1 : right] = [value] * (right - left + 1)

    def _count(self, cells: int, task: str) -> None:
        """A small file may place its cells far apart, and the empty ones between are work too."""
        self._cells[task] += cells
        if self._cells[task] > MAX_SHEET_CELLS:
            raise _past(self._table.source, f"{MAX_SHEET_CELLS:,} cells")


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        text = str(value) if isinstance(value, int) else f"{value:.15g}"  # As Excel shows it.
        if "." in text and "e" not in text and re.fullmatch(r"0\.0+", number_format):
            return text.ljust(text.index(".") + len(number_format) - 1, "0")  # Version 3.10
        is_code = re.fullmatch("00+", number_format) and text.isdecimal()
        return text.zfill(len(number_format)) if is_code else text
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    # Excel writes a control character as _x000D_, which openpyxl leaves as it is.
    return str(value).replace("_x000D_", "").strip()
