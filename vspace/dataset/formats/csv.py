"""CSV as people and programs save it: with any separator, and a spreadsheet's quotes or Weka's."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from vspace.core.examples import Value, folded
from vspace.dataset.columns import are_measurements, identifies_rows, value_text
from vspace.dataset.formats.grid import Grid, Record
from vspace.dataset.table import MISSING, Table
from vspace.errors import error_at, option
from vspace.files import MAX_LINE
from vspace.text import (
    NUMBER,
    SINGLE_QUOTED,
    cited,
    exact,
    loses_backslash,
    series,
    single_quoted,
    spreadsheet_safe,
    unquote,
)

BLANKS = " "
_SEPARATORS = "\t;,|，"  # On a tie the first wins: commas also stand in numbers and prose.
_SAMPLE = 100
_END = "\0"  # No file holds it, so a cell that does has swallowed the end of the file.


def csv_grid(source: str, lines: Iterable[str], separator: str) -> Grid:
    return Grid(_records(source, lines, separator), cell_value, "'")


def cell_value(cell: str) -> str:
    """The cell without Weka's quotes, or the apostrophes that keep it from being a formula."""
    if "'" not in cell:
        return cell
    cell = re.sub(r""";'(?=[\s"]*+[=+\-@])""", ";", cell)
    if re.fullmatch(SINGLE_QUOTED, cell):
        return cell[1:-1] if loses_backslash(cell) else unquote(cell)
    return re.sub(r"""^'(?=[\s"]*+[=+\-@])""", "", cell)


def separator_of(lines: list[str]) -> str:
    """The one that gives the most lines the same number of cells. It may be BLANKS."""
    filled = [line for line in lines if line.strip() and line[:3] != "```"][:_SAMPLE]
    quoted = rf""""[^"]*"|(?<![^\s,;|，]){SINGLE_QUOTED}(?![^\s,;|，])"""
    sample = [re.sub(quoted, "x", line) if "'" in line or '"' in line else line for line in filled]

    def agreement(separator: str) -> int:
        # Tabs also pad the cells between other separators.
        if separator == "\t" and all(re.search("[,;|]\t|\t[,;|]", x) for x in sample[-2:]):
            return 0
        whole = _agreement(line.count(separator) for line in sample)
        return max(whole, _agreement(line.strip("\t").count(separator) for line in sample))

    best = max(_SEPARATORS, key=agreement)
    gaps = (len(re.findall(r"(?<=[^\s,;|])(?:\s{2,}+|\t)(?=[^\s,;|])", line)) for line in sample)
    has_only_blanks = [best not in line and " " in line.strip() for line in sample]
    is_spaced = 2 * sum(has_only_blanks) > len(sample) and has_only_blanks[-1]
    if is_spaced or _agreement(gaps) > agreement(best):
        return BLANKS
    return best if agreement(best) else ","


def _agreement(separators_by_line: Iterable[int]) -> int:
    counts = Counter(count for count in separators_by_line if count)
    return max(counts.values(), default=0) + counts.total()


def _records(source: str, lines: Iterable[str], separator: str) -> Iterator[Record]:
    start = 1

    def prepared() -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            if number == start and "'" in line:  # Otherwise, it goes on inside double quotes.
                line = _with_wekas_cells_quoted(line, separator)
            yield line + "\n"
        yield _END

    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    reader = csv.reader(prepared(), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                raise csv.Error
            if reader.line_num > start and any(c[:1] == separator and "\n" in c for c in row):
                raise error_at(source, start, 'a lone " opens a quote. Write the value out.')
            if row and row[0].startswith(("<<<<<<<", "=======", ">>>>>>>")) and not any(row[1:]):
                _reject_merge_marker(source, start, row[0].strip())
            if len(row) != 1 or not row[0].startswith(("\x1a", "```")):  # DOS's end, or a fence
                yield start, list(map(str.strip, row))
            start = reader.line_num + 1
    except csv.Error:
        problem = 'a quote is never closed. Write "" for a " in quotes.'
        raise error_at(source, start, problem) from None


def _with_wekas_cells_quoted(line: str, separator: str) -> str:
    """From 'hot, strong' to "'hot, strong'", which the csv module keeps in one piece."""
    opening, closing = f"(?<![^{separator}]) *+", f" *+(?![^{separator}])"
    cells = rf"""{opening}(?:"(?:[^"]|"")*+|({SINGLE_QUOTED}){closing})"""
    return re.sub(cells, lambda cell: double_quoted(cell[1]) if cell[1] else cell[0], line)


def double_quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _reject_merge_marker(source: str, line: int, cell: str) -> None:
    if re.match(r"(<{7}|>{7})( |$)|={7}$", cell):
        raise error_at(source, line, "this is a merge conflict marker. Resolve the merge.")


# Writing


def csv_lines(table: Table) -> Iterator[str]:
    yield ",".join(_cell(column.attribute.name) for column in table.columns)
    for row in table:
        yield ",".join(map(_cell, row))


def lines_given_back(
    table: Table, names: Sequence[str], added: Iterable[Sequence[Value]]
) -> Iterator[str]:
    """A test file's own rows and columns, each row with more cells under these names."""
    columns = table.as_written
    header = [column.attribute.name for column in columns]
    for name in names:
        while name in header:
            name += "_"
        header.append(name)
    yield ",".join(map(_cell, header))
    missing = [column.missing for column in columns] + [""] * len(names)
    for row, more in zip(zip(*columns, strict=True), added, strict=True):
        cells = zip((*row, *more), missing, strict=True)
        yield ",".join(blank if value is None else _cell(value) for value, blank in cells)


def losses(table: Table) -> Iterator[str]:
    """What CSV cannot say about the table, and the options that say it on reading."""
    options: dict[str, list[int]] = {"numeric": [], "nominal": []}
    for number, column in enumerate(table.columns, 1):
        attribute, texts = column.attribute, [value_text(value) for value in column.seen()]
        changes_kind = attribute.is_numeric != are_measurements(attribute.name, texts)
        if changes_kind or identifies_rows(table, column):
            options["numeric" if attribute.is_numeric else "nominal"].append(number)
    needed = [option(kind, numbers) for kind, numbers in options.items() if numbers]
    values = [column.attribute.values for column in table.columns]
    if any(len(set(map(folded, domain))) < len(domain) for domain in values):
        needed.append(option("match_case"))
    if needed:
        yield f"CSV declares no types. To read it back the same, use {series(needed)}."
    unused = [c for c in table.columns if len(c.seen()) < len(c.attribute.values)]
    if unused:
        names = series((cited(column.attribute.name) for column in unused), most=5)
        yield f"CSV cannot declare the values of {names} that are in no row. ARFF keeps them."
    if table.weights:
        yield "CSV cannot hold the rows' weights. ARFF keeps them."


@lru_cache(maxsize=4096)
def _cell(value: Value) -> str:
    if not isinstance(value, str):
        return "?" if value is None else exact(value)
    if value in ("+", "-") or NUMBER.fullmatch(value):  # No spreadsheet runs these.
        return value
    text = spreadsheet_safe(value)
    if text in MISSING or cell_value(text.strip()) != value:
        text = spreadsheet_safe(single_quoted(value))
    return double_quoted(text) if re.search(r"""[,;|，"']|\s\s""", text) else text
