"""The course sites. A new one is a module with a `Site`, and a line in SITES."""

import csv
import io
import os
from collections import Counter
from collections.abc import Sequence

from vspace.course.sites.base import Sender, Site, Table, Worksheet
from vspace.course.sites.canvas import Canvas
from vspace.course.sites.moodle import Moodle
from vspace.dataset.formats import Cells, read_cells
from vspace.errors import InputError, error_at
from vspace.files import MAX_LINE, Path, read_bytes, source_name
from vspace.text import cited, series

SITES: dict[str, Site] = {
    Moodle.name: Moodle(),
    Canvas.name: Canvas(),
}


def senders_of(path: str) -> list[Sender]:
    """Who a site says has sent the file. Empty if no site named it."""
    return _site_part(path.split("/"))[1]


def own_path(path: str, sender: Sender) -> str:
    """The path as the student had it, without what the site put before it."""
    parts = path.split("/")
    place, _ = _site_part(parts)
    own = SITES[sender.site].own_name(parts[place], sender)
    return "/".join(filter(None, [own, *parts[place + 1 :]]))


def _site_part(parts: Sequence[str]) -> tuple[int, list[Sender]]:
    """The site's fields come first, so anything later in a path is the student's choice."""
    for place, part in enumerate(parts):
        is_file = place == len(parts) - 1 or part.lower().endswith(".zip")
        readings = [found for site in SITES.values() if (found := site.senders(part, is_file))]
        if readings:
            return place, min(readings, key=lambda senders: len(senders[0].name))
    return 0, []


def as_worksheet(table: Table) -> Worksheet | None:
    for site in SITES.values():
        if (participants := site.participants(table)) is not None:
            return Worksheet(site, table, participants)
    return None


def read_worksheet(path: Path) -> Worksheet:
    source, cells = source_name(path), read_exactly(path)
    worksheet = as_worksheet([cells.header, *cells.rows])
    if worksheet is None:
        kinds = series((f"{site.name}'s {site.worksheet_name}" for site in SITES.values()), "or")
        raise InputError(f"{source} is not {kinds}. Download that, and give it as it is.")
    numbers = Counter(person.number for person in worksheet.participants)
    for person in worksheet.participants:
        if numbers[person.number] > 1 or not person.number.isdecimal():
            line = cells.lines[cells.rows.index(list(person.cells))]
            problem = f"{cited(person.number)} is not the number of just one student."
            raise error_at(source, line, f"{problem} Download the file again.")
    return worksheet


def read_exactly(path: Path) -> Cells:
    """A table whose cells hold people's own words, so that no quote in them is read as Weka's."""
    if os.fspath(path).lower().endswith(".xlsx"):
        return read_cells(path)
    source = source_name(path)
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeError:
        raise InputError(f"{source} is not UTF-8 text. Save it as CSV UTF-8.") from None
    separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, strict=True)
    rows: list[list[str]] = []
    lines, line = [], 1
    try:
        for row in reader:
            if "".join(row).strip():
                rows.append(_of_width(row, len(rows[0] if rows else row)))
                lines.append(line)
            line = reader.line_num + 1
    except csv.Error:
        raise error_at(
            source, line, 'a quote is out of place. Write "" for a " in quotes.'
        ) from None
    except InputError as error:
        raise error_at(source, line, error) from None
    return Cells(rows[0] if rows else [""], rows[1:], lines[1:], [])


def _of_width(row: Sequence[str], width: int) -> list[str]:
    if any(row[width:]):
        raise InputError("this row has more cells than the header. Quote a cell that has a comma.")
    return [*row[:width], *[""] * (width - len(row))]


def csv_text(table: Table) -> str:
    """With commas, which is what both sites expect unless they are told otherwise."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(table)
    return text.getvalue()
