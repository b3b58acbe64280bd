"""An Excel workbook, read by python-calamine: the values that its first table shows.

python-calamine gives an error and an uncalculated formula as an empty cell, and knows no number
formats. So `_Survey` looks those up in the sheet's XML first.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time
from typing import TYPE_CHECKING, BinaryIO
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from vspace.dataset.formats.grid import Grid, Record
from vspace.dataset.table import Table
from vspace.errors import InputError
from vspace.files import Path, reading_errors
from vspace.text import cited, series

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_UNZIPPED = 100_000_000
MAX_SHEET_CELLS = 10_000_000
_WIDEST_GAP = 20
"""What lies beyond more empty columns than this is no part of the table."""

Place = tuple[int, int]
"""A cell's row and column, from 0."""


def xlsx_grid(table: Table, path: Path) -> Grid:
    table.unit = "row"
    with reading_errors(table.source), open(path, "rb") as file:
        try:
            return Grid(iter(_first_table(table, file)))
        except InputError:
            raise
        except Exception:  # A damaged file fails in zipfile, the XML parser or python-calamine.
            raise InputError(
                f"{table.source} is damaged, locked by a password, or in another binary format "
                "than xlsx. Save it anew as xlsx, or if it is text, name it .csv."
            ) from None


def _first_table(table: Table, file: BinaryIO) -> list[Record]:
    """The first visible sheet that holds more than a title, or else the first with a cell."""
    try:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
    except ImportError:
        raise InputError(
            f"{table.source} needs python-calamine, which is the extra 'xlsx'. "
            "Run: pip install python-calamine. Or save the sheet as CSV."
        ) from None
    archive = _Archive(table, ZipFile(file))
    file.seek(0)
    workbook = CalamineWorkbook.from_filelike(file)
    names = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    chosen, records, stray = "", list[Record](), None
    for name in names:
        survey = _Survey(table, archive, name)
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        found = _records(sheet, survey, archive)
        is_table = sum(len(cells) - cells.count("") > 1 for _, cells in found) > 1
        if is_table or not records:
            chosen, records, stray = name, found, survey.stray
        if is_table:
            break
    if len(names) > 1:
        others = series(cited(name) for name in names if name != chosen)
        table.note(f"read sheet {cited(chosen)}, not {others}. To read another, move it first.")
    if stray:
        table.note(f"left out what stands far beside the table, such as cell {_name(stray)}.")
    return records


def _records(sheet: "CalamineSheet", survey: "_Survey", archive: "_Archive") -> list[Record]:
    if sheet.end is None:
        return []
    columns = survey.columns
    rows: dict[int, list[str]] = {}
    for index, values in enumerate(sheet.to_python(skip_empty_area=False)):
        if index in survey.rows:
            cells = list(map(_text, values[columns.start : columns.stop]))
            rows[index] = cells + [""] * (len(columns) - len(cells))
    for (row, column), text in survey.shown.items():
        if column in columns:
            rows[row][column - columns.start] = text
    for (top, first), (bottom, last) in sheet.merged_cell_ranges or []:
        if top in rows and first in columns:
            bottom, last = min(bottom, sheet.end[0]), min(last, columns[-1])
            archive.count((bottom - top + 1) * len(columns))
            merged = [rows[index] for index in range(top, bottom + 1) if index in rows]
            _spread(merged, first - columns.start, last + 1 - columns.start)
    return [(index + 1, cells) for index, cells in rows.items() if any(cells)]


def _spread(rows: list[list[str]], start: int, stop: int) -> None:
    """A merged value belongs to each of its cells. A title on its own stays one cell."""
    values = [rows[0][start]] * (stop - start)
    for cells in rows:
        if any(cells[:start]) or any(cells[stop:]):
            cells[start:stop] = values


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\r", "").replace("_x000D_", "").strip()  # Excel's spelling of \r
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value + 0.0:.15g}"  # As Excel shows it.
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def _formatted(stored: str, number_format: str) -> str:
    """Formats that change what a number says: 007 is a code, and 3.10 is a version."""
    text = stored if stored.lstrip("-").isdecimal() else _text(float(stored))
    if "." in number_format:
        is_fraction = "." in text and "e" not in text
        return text.ljust(text.index(".") + len(number_format) - 1, "0") if is_fraction else text
    return text.zfill(len(number_format)) if text.isdecimal() else text


class _Archive:
    """The parts of the file. Names are matched in any namespace, as Strict files have their own."""

    def __init__(self, table: Table, parts: ZipFile) -> None:
        self.parts, self._source, self._cells = parts, table.source, 0
        self._check_size()
        self._names = {name.lower().replace("\\", "/"): name for name in parts.namelist()}
        path = self._links("")["officeDocument"]
        workbook, links = self._xml(path), self._links(path)
        self.sheets = {
            sheet.get("name"): self._names.get(links.get(link, ""), "")
            for sheet in workbook.iterfind("{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id")
        }
        # Programs that write formulas but cannot work them out store 0, and ask for a calculation.
        asked = (part.get("fullCalcOnLoad") for part in workbook.iterfind("{*}calcPr"))
        self.stores_zeros = any(setting in ("1", "true") for setting in asked)
        self.formats = self._formats(links["styles"]) if links.get("styles") in self._names else {}
        """The number formats that `_formatted` applies, by the number of their style."""

    def _check_size(self) -> None:
        members = self.parts.infolist()
        if sum(member.file_size for member in members) > MAX_UNZIPPED:
            raise self._past(f"{MAX_UNZIPPED:,} bytes once unzipped. Save it as CSV.")
        for member in members:
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile  # The others cannot be unpacked a piece at a time.
            member.file_size += 1  # This shows a member that is larger than it claims.
            if len(self.parts.open(member).read(member.file_size)) == member.file_size:
                raise BadZipFile

    def count(self, cells: int, remedy: str = "Save it as CSV.") -> None:
        self._cells += cells
        if self._cells > MAX_SHEET_CELLS:
            raise self._past(f"{MAX_SHEET_CELLS:,} cells. {remedy}")

    def _past(self, limit: str) -> InputError:
        return InputError(f"{self._source} is past the limit of {limit}")

    def _xml(self, path: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.parts.read(self._names[path]))

    def _links(self, path: str) -> dict[str, str]:
        """The paths of the parts that this part refers to, by their id and by their type."""
        folder, name = posixpath.split(path)
        links = {}
        for link in self._xml(posixpath.join(folder, "_rels", name + ".rels")):
            target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"]))
            kind = posixpath.basename(link.attrib["Type"])
            links[link.attrib["Id"]] = links[kind] = target.lstrip("/").lower()
        return links

    def _formats(self, path: str) -> dict[str | None, str]:
        styles = self._xml(path)
        codes: dict[str | None, str] = {"2": "0.00"}  # This one is built in.
        for code in styles.iterfind("{*}numFmts/{*}numFmt"):
            codes[code.get("numFmtId")] = code.get("formatCode", "")
        used = (codes.get(xf.get("numFmtId"), "") for xf in styles.iterfind("{*}cellXfs/{*}xf"))
        return {str(i): code for i, code in enumerate(used) if re.fullmatch(r"0\.?0+", code)}


class _Survey:
    """Where a sheet's table lies, and which of its cells show something else than their value."""

    def __init__(self, table: Table, archive: _Archive, name: str) -> None:
        self._table, self._archive = table, archive
        self.rows: set[int] = set()
        self.shown: dict[Place, str] = {}
        counts: Counter[int] = Counter()
        first_rows: dict[int, int] = {}
        for (row, column), cell in self._filled_cells(archive.sheets[name]):
            self._inspect((row, column), cell)
            self.rows.add(row)
            counts[column] += 1
            first_rows.setdefault(column, row)
        self.columns = _fullest_columns(counts)
        outside = ((row, col) for col, row in first_rows.items() if col not in self.columns)
        self.stray = next(outside, None)
        # python-calamine holds the empty cells between the others too.
        corner = max(self.rows, default=0), max(counts, default=0)
        remedy = f"Its cells reach to {_name(self.stray or corner)}. Clear any that stray from "
        archive.count((corner[0] + 1) * (corner[1] + 1), remedy + "the table, or save it as CSV.")

    def _filled_cells(self, part: str) -> Iterator[tuple[Place, ElementTree.Element]]:
        row = -1
        for _, element in ElementTree.iterparse(self._archive.parts.open(part)):
            if element.tag.rpartition("}")[2] == "row":
                row, column = int(element.get("r") or row + 2) - 1, -1
                for cell in element:
                    place = _place(cell.attrib["r"]) if cell.get("r") else (row, column + 1)
                    column = place[1]
                    if len(cell):
                        yield place, cell
                element.clear()

    def _inspect(self, place: Place, cell: ElementTree.Element) -> None:
        parts = {part.tag.rpartition("}")[2]: (part.text or "").strip() for part in cell}
        kind, stored = cell.get("t", "n"), parts.get("v", "")
        is_blank = not stored and kind not in ("str", "inlineStr")
        is_zero = self._archive.stores_zeros and kind == "n" and stored in ("0", "0.0")
        if "f" in parts and (is_blank or is_zero):
            raise self._table.error(
                place[0] + 1,
                f"cell {_name(place)} holds a formula with no stored value. "
                "Open the file in a spreadsheet program, recalculate, and save it.",
            )
        if kind == "e" and stored != "#N/A":
            problem = f"cell {_name(place)} shows the error {cited(stored)}. Mend or clear it."
            raise self._table.error(place[0] + 1, problem)
        number_format = self._archive.formats.get(cell.get("s", "0"), "")
        is_long_integer = len(stored) > 15 and stored.isdecimal()  # A float would round it.
        if kind == "n" and stored and (number_format or is_long_integer):
            self.shown[place] = _formatted(stored, number_format)


def _fullest_columns(counts: Counter[int]) -> range:
    """Of the stretches of columns that wide gaps part, the one with the most cells."""
    stretches = [range(0)]
    for column in sorted(counts):
        if column - stretches[-1].stop > _WIDEST_GAP:
            stretches.append(range(column, column))
        stretches[-1] = range(stretches[-1].start, column + 1)
    return max(stretches, key=lambda columns: sum(counts[column] for column in columns))


def _place(name: str) -> Place:
    letters, column = name.rstrip("0123456789"), 0
    if not (letters.isascii() and letters.isalpha()) or len(letters) > 3:
        raise ValueError(f"{name} is not the name of a cell")
    for letter in letters.upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(name[len(letters) :]) - 1, column - 1


def _name(place: Place) -> str:
    letters, column = "", place[1] + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{place[0] + 1}"
