"""CSV as people save it: find the separator, the table and its header. All values stay text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from vspace._util.errors import InputError, error_at
from vspace._util.files import MAX_LINE, require_decoded
from vspace._util.prose import plural
from vspace.core.attributes import Attribute
from vspace.dataset.csv_header import is_header, name_columns, remove_header
from vspace.dataset.table import MAX_ATTRIBUTES, Column, Table

Record = tuple[int, list[str]]
"""A row's first line, and its cells."""

_SEPARATORS = "\t;,"  # On a tie the rarer one wins: commas also stand in numbers and prose.
_SAMPLE = 100
_MERGE_MARKER = re.compile(r"(<{7}|>{7})( |$)|={7}$")
_END = "\0"  # No file holds it, so a cell that does has swallowed the end of the file.


def read_csv(
    table: Table, lines: Iterator[str], header: bool | None, expected: Sequence[Attribute]
) -> None:
    """Fill the table. The attributes that it is `expected` to have help to find its header."""
    head = list(islice(lines, 10 * _SAMPLE))
    records = _records(table.source, chain(head, lines), _separator(head))
    sample = list(islice(records, _SAMPLE))
    if not sample:
        raise error_at(table.source, 1, "the file is empty. Give an ARFF or CSV file with rows.")
    titles = _count_titles(sample)
    _fill(table, sample[titles:], records)
    first = [str(column.values[column.codes[0]] or "") for column in table.columns]
    guessed = header is None
    if header is None:
        header = is_header(table, first, expected)
    if titles:
        line, cells = sample[titles - 1]
        if guessed and not header and len([cell for cell in cells if cell]) > 1:
            raise _ragged(table, line, cells)
        table.note(f"skipped the title above line {table.lines[0]}. If it is data, fill its row.")
    if header:
        remove_header(table)
    name_columns(table, first if header else None)
    if guessed and not header:
        table.note(f"line {table.lines[0]} was read as data. If it holds names, use `header=True`.")


def _separator(lines: list[str]) -> str:
    """The one that gives the most lines the same number of cells."""
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines if line.strip()][:_SAMPLE]

    def agreement(separator: str) -> int:
        counts = Counter(line.strip("\t").count(separator) for line in sample)
        del counts[0]
        # Tabs also pad the cells between other separators.
        padding = separator == "\t" and all(re.search("[,;]\t|\t[,;]", x) for x in sample[-2:])
        return 0 if padding else max(counts.values(), default=0) + counts.total()

    return max(_SEPARATORS, key=agreement)


def _records(source: str, lines: Iterable[str], separator: str) -> Iterator[Record]:
    """The rows that are not blank, with their cells stripped."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    ended = chain((line + "\n" for line in lines), [_END])
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                raise csv.Error
            cells = [cell.strip() for cell in row]
            if cells and _MERGE_MARKER.match(cells[0]):
                raise error_at(source, line, "this is a merge conflict marker. Resolve the merge.")
            if any(cells) and cells != ["\x1a"]:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise error_at(
            source, line, 'a quote is never closed. Write "" for a " in quotes.'
        ) from None


def _length(cells: list[str]) -> int:
    """The number of cells, less the empty ones at the end."""
    return next((i + 1 for i in reversed(range(len(cells))) if cells[i]), 0)


def _count_titles(sample: list[Record]) -> int:
    """The rows on top that are too narrow to belong to the table."""
    lengths = Counter(_length(cells) for _, cells in sample if _length(cells) > 1)
    width = max(lengths, key=lambda length: (lengths[length], length), default=1)
    for count, (line, cells) in enumerate(sample[:-1]):
        filled, length = sum(map(bool, cells)), _length(cells)
        lone = filled == 1 and width > 1 and (width > 2 or length == 1)
        stands_apart = sample[count + 1][0] > line + 1 and length < width
        comment = cells[0].startswith("# ") and length != width
        if not (lone or stands_apart or comment or 2 * length <= width or len(cells) < width - 1):
            return count
    return len(sample) - 1


class _Coder(dict[str, int]):
    def __init__(self, column: Column) -> None:
        super().__init__({"": 0, "?": 0})
        self.column = column

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, self.column.new_code(text))


def _fill(table: Table, sample: list[Record], rest: Iterator[Record]) -> None:
    first = sample[0][1]
    if len(sample) > 1 and _lacks_row_number_name(first, [cells for _, cells in sample[1:]]):
        first.insert(0, "")
    width = min(len(first), max(_length(cells) for _, cells in sample))
    if width > MAX_ATTRIBUTES:
        raise InputError(f"{table.source} is past the limit of {MAX_ATTRIBUTES:,} attributes.")
    table.columns = [Column(Attribute(""), number + 1) for number in range(width)]
    coders = [_Coder(column) for column in table.columns]
    records = chain(sample, rest)
    while batch := list(islice(records, max(32, 8192 // width))):
        for line, cells in batch:
            if len(cells) < width or any(cells[width:]):
                raise _ragged(table, line, cells)
        for coder, texts in zip(coders, zip(*(c for _, c in batch), strict=False), strict=False):
            coder.column.extend(list(map(coder.__getitem__, texts)))
        table.add_lines([line for line, _ in batch])
    # A table may start in a later column of its sheet.
    margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in sample)
    table.columns = [c for c in table.columns if c.number > margin or c.seen()]
    for column in table.columns:
        table.recode(column, _decoded)


def _decoded(text: object) -> str:
    require_decoded(str(text))
    return str(text)


def _lacks_row_number_name(names: list[str], rows: list[list[str]]) -> bool:
    """R writes no name above its row numbers."""
    return all(_length(row) > len(names) == len(row) - 1 and row[0].isdecimal() for row in rows)


def _ragged(table: Table, line: int, cells: list[str]) -> InputError:
    return error_at(
        table.source,
        line,
        f"the row has {plural(len(cells), 'cell')}, but the table has "
        f"{plural(max(c.number for c in table.columns), 'column')}. Give every row the same cells, "
        "with one separator throughout, and quote a value that holds the separator.",
    )
