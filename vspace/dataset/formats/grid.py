"""From a grid of text cells, whatever its format, to a table: find its edges and its header."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress, filterfalse, islice, pairwise, takewhile
from typing import NamedTuple

from vspace.core.examples import Attribute, folded
from vspace.dataset.columns import NO_NUMBER, are_yes_and_no, is_number
from vspace.dataset.table import MAX_ATTRIBUTES, Column, Table
from vspace.errors import InputError, option
from vspace.files import require_decoded
from vspace.text import cited, plural

Record = tuple[int, list[str]]
"""A row's first line, and its cells, stripped."""

_SAMPLE = 100
_COMPARED_ROWS, _COMPARED_VALUES = 10_000, 1000
"""How much of a column the first row is compared with, to tell names from data."""
_TOTALS = {"total", "totals", "grand total", "sum", "average", "mean", "合计", "总计"}


class Grid(NamedTuple):
    """What the reader of a format finds in a file."""

    records: Iterator[Record]
    value: Callable[[str], str] = str
    """The value that a cell stands for, if the format has quotes or markup of its own."""
    marks: str = ""
    """The characters of those quotes or that markup. A cell without them is its own value."""
    header: bool | None = None
    """Whether the first row holds names, if the format says so."""


class Body(NamedTuple):
    """The rows of a grid that belong to its table, all of one width."""

    title: Record | None
    """The last row above them."""
    width: int
    margin: int
    """The columns that start out empty, as when a table begins further right in its sheet."""
    records: Iterator[Record]


def read_grid(table: Table, grid: Grid, header: bool | None, expected: Sequence[Attribute]) -> None:
    """Fill the table. The attributes that it is `expected` to have help to find its header."""
    body = body_of(table, grid)
    _fill(table, grid, body._replace(records=_without_footer(table, body.records)))
    first = [str(column.values[column.codes[0]] or "") for column in table.columns]
    header = grid.header if header is None else header
    guessed = header is None
    if header is None:
        header = is_header(table, first, expected)
    top = f"{table.unit} {table.lines[0]}"
    if body.title:
        if guessed and not header and sum(map(bool, body.title[1])) > 1:
            raise _ragged(table, body.title, body.width)
        table.note(f"skipped the title above {top}. If it is data, fill its row.")
    if header:
        remove_header(table)
    elif guessed:
        table.note(f"{top} was read as data. If it holds names, use {option('header', True)}.")
    name_columns(table, first if header else None)
    if header and len(table):  # A column with no name and no value is only a gap.
        named = zip(table.columns, first, strict=True)
        table.columns = [c for c, name in named if name or any(c.codes)] or table.columns


def decoded(grid: Grid, cell: str) -> str:
    value = grid.value(cell)
    require_decoded(value)
    return value


def body_of(table: Table, grid: Grid) -> Body:
    records = (record for record in grid.records if any(record[1]))
    sample = list(islice(records, _SAMPLE))
    if not sample:
        raise table.error(1, "the file is empty. Give a table with rows.")
    titles = _count_titles(sample) if grid.header is None else 0
    title, sample = sample[titles - 1] if titles else None, sample[titles:]
    first, *others = rows = [cells for _, cells in sample]
    if others and _lacks_row_number_name(first, others):
        first.insert(0, "")
    width = min(len(first), max(map(_length, rows)))
    if width > MAX_ATTRIBUTES:
        raise InputError(f"{table.source} is past the limit of {MAX_ATTRIBUTES:,} attributes.")
    margin = min(next(i for i, cell in enumerate(cells) if cell) for cells in rows)
    return Body(title, width, margin, _of_width(table, chain(sample, records), width))


def _length(cells: list[str]) -> int:
    """The number of cells, less the empty ones at the end."""
    return next((i + 1 for i in reversed(range(len(cells))) if cells[i]), 0)


def _count_titles(sample: list[Record]) -> int:
    """The rows on top that are too narrow to belong to the table."""
    lengths = Counter(_length(cells) for _, cells in sample if _length(cells) > 1)
    width = max(lengths, key=lambda length: (lengths[length], length), default=1)
    narrow = takewhile(lambda rows: _length(rows[0][1]) < width, pairwise(sample))
    apart = max((k for k, (row, below) in enumerate(narrow) if below[0] > row[0] + 1), default=-1)
    for count, (line, cells) in enumerate(sample[:-1]):
        filled, length = sum(map(bool, cells)), _length(cells)
        lone = filled == 1 and width > 1 and (width > 2 or length == 1)
        stands_apart = count <= apart or (sample[count + 1][0] > line + 1 and length < width)
        comment = cells[0].startswith("# ") and length != width
        if not (lone or stands_apart or comment or 2 * length <= width or len(cells) < width - 1):
            return count
    return len(sample) - 1


def _lacks_row_number_name(names: list[str], rows: list[list[str]]) -> bool:
    """R and pandas print no name above their row numbers."""
    return all(
        _length(row) > len(names) == len(row) - 1 and row[0].strip('"').isdecimal() for row in rows
    )


def _of_width(table: Table, records: Iterator[Record], width: int) -> Iterator[Record]:
    for line, cells in records:
        if len(cells) != width:
            if len(cells) < width or any(cells[width:]):
                raise _ragged(table, (line, cells), width)
            del cells[width:]
        yield line, cells


def _without_footer(table: Table, records: Iterator[Record]) -> Iterator[Record]:
    """Less the totals and remarks at the end. In the midst of the rows, they are rows."""
    yield next(records)
    held: list[Record] = []
    for record in records:
        cells = record[1]
        if (not cells[-1] or cells[0].casefold() in _TOTALS) and _is_footer(cells):
            held.append(record)
            continue
        yield from held
        held.clear()
        yield record
    if held:
        place = f"{table.unit} {held[0][0]}"
        table.note(
            f"skipped the totals or remarks from {place} on. If they are data, move them up."
        )


def _is_footer(cells: list[str]) -> bool:
    first, *others = filter(None, cells)
    if not others:  # A remark is a phrase, which few values are.
        return len(cells) > 2 and (":" in first or len(first.split()) > 2)
    is_total = first.casefold().rstrip(":") in _TOTALS and all(map(is_number, others))
    return is_total and ("" in cells or first in ("Total", "TOTAL"))


def _ragged(table: Table, record: Record, width: int) -> InputError:
    line, cells = record
    return table.error(
        line,
        f"the row has {plural(len(cells), 'cell')}, but the table has {plural(width, 'column')}. "
        "Give every row the same cells, with one separator throughout, and quote a value that "
        "holds the separator.",
    )


class _Coder:
    """Gives each text of one column a code. It works on many cells at once, which is faster."""

    def __init__(self, column: Column, marks: str) -> None:
        self.column = column
        self.is_plain = True
        """Whether every text is its own value, with nothing to decode."""
        self._marks = marks
        self._rarely_repeats = False
        self._codes = {"": 0}
        column.missing = ""

    def add(self, texts: Sequence[str]) -> None:
        try:
            codes = list(map(self._codes.__getitem__, texts))
        except KeyError:
            codes = self._with_new_codes(texts)
        self.column.extend(codes)

    def _with_new_codes(self, texts: Sequence[str]) -> list[int]:
        joined = "".join(texts)
        if not joined.isascii() or any(mark in joined for mark in self._marks):
            self.is_plain = False
        if "?" in joined and "?" in texts:
            self._codes["?"], self.column.missing = 0, "?"
        if self._rarely_repeats:  # As measurements do. To remember them all would only cost time.
            return list(map(self._codes.get, texts, self.column.new_codes(texts)))
        new = list(dict.fromkeys(filterfalse(self._codes.__contains__, texts)))
        self._codes.update(zip(new, self.column.new_codes(new), strict=True))
        self._rarely_repeats = len(self._codes) > max(5000, 0.9 * len(self.column.codes))
        return list(map(self._codes.__getitem__, texts))


def _fill(table: Table, grid: Grid, body: Body) -> None:
    table.columns = [Column(Attribute(""), number + 1) for number in range(body.width)]
    coders = [_Coder(column, grid.marks) for column in table.columns]
    while batch := list(islice(body.records, max(32, 8192 // body.width))):
        lines, rows = zip(*batch, strict=True)
        for coder, texts in zip(coders, zip(*rows, strict=True), strict=True):
            coder.add(texts)
        table.add_lines(lines)
    for coder in coders:
        if not coder.is_plain:
            table.recode(coder.column, lambda text: decoded(grid, str(text)))
    table.columns = [c for c in table.columns if c.number > body.margin or c.seen()]


# The header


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
        table.note(f"{top} was read as names. If it is data, use {option('header', False)}.")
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
    codes = islice(dict.fromkeys(column.codes[1:_COMPARED_ROWS]), _COMPARED_VALUES)
    return {folded(str(column.values[code])) for code in codes if code}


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
        code = column.codes.pop(0)
        if code not in column.codes:
            column.values[code] = None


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
        problem = (
            "this row repeats the header. Delete it, "
            f"or if both are data use {option('header', False)}."
        )
        raise table.error(table.lines[repeats[0]], problem)
