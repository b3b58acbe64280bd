"""The students of a class, from a plain table or from a course site's own."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from vspace.course.sites import as_worksheet
from vspace.dataset.formats import Cells, read_cells
from vspace.errors import InputError, error_at
from vspace.files import Path, source_name
from vspace.text import cited, series

MAX_STUDENTS = 10_000
_MAX_FILE_NAME = 200
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")

# Headings, in lower case and without blanks. A seed's exercises depend on the order of the IDs.
_IDS = (
    "id", "studentid", "idnumber", "sisuserid", "sid", "identifier", "email", "emailaddress",
    "studentnumber", "idnummer", "matrikelnummer", "emailadresse", "username", "sisloginid",
)  # fmt: skip
_NAMES = ("name", "fullname", "studentname", "student", "vollständigername")
_FIRST_NAMES = ("firstname", "givenname", "vorname")
_LAST_NAMES = ("lastname", "surname", "familyname", "nachname")


class Student(NamedTuple):
    id: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

    @property
    def file_name(self) -> str:
        """The ID, with %XX for whatever a path would take for something else."""
        name = re.sub(r"[^\w@+ .-]|^[.-]|\.$", lambda match: _percent(match[0]), self.id)
        return _percent(name[0]) + name[1:] if _RESERVED_ON_WINDOWS.match(name) else name


def _percent(character: str) -> str:
    return (
        f"%{ord(character):02X}"
        if character.isascii()
        else quote(character, errors="surrogateescape")
    )


def read_roster(path: Path, encoding: str | None = None) -> list[Student]:
    """From a site's worksheet, or from any table with a column of IDs and perhaps names."""
    return students_in(read_cells(path, encoding), source_name(path))


def students_in(table: Cells, source: str) -> list[Student]:
    width = len(table.header)
    for line, row in zip(table.lines, table.rows, strict=True):
        if any(row[width:]):
            problem = "this row has more cells than the header. Quote a name that holds a comma."
            raise error_at(source, line, problem)
    rows = [[cell.strip() for cell in (row + [""] * width)[:width]] for row in table.rows]
    header = [re.sub(r"[\W_]", "", heading.casefold()) for heading in table.header]
    worksheet = as_worksheet([table.header, *rows])
    people = {tuple(person.cells): person for person in worksheet.participants} if worksheet else {}

    def cells(row: Sequence[str], headings: Sequence[str]) -> list[str]:
        return [row[header.index(heading)] for heading in headings if heading in header]

    if not worksheet and not set(_IDS) & set(header):
        raise InputError(
            f"{source} needs a column headed id, and has {series(map(cited, table.header))}."
        )
    students = []
    for line, row in zip(table.lines, rows, strict=True):
        person = people.get(tuple(row))
        if worksheet and not person:
            continue
        ids = [*cells(row, _IDS), *(person.ids[:1] if person else ())]
        if not any(ids):
            raise error_at(source, line, "this row has no id.")
        both = " ".join(cells(row, _FIRST_NAMES)[:1] + cells(row, _LAST_NAMES)[:1]).strip()
        names = [*cells(row, _NAMES), both, person.name if person else ""]
        students.append(Student(next(filter(None, ids)), next(filter(None, names), "")))
    return students


def check_roster(students: Sequence[Student]) -> None:
    if not 0 < len(students) <= MAX_STUDENTS:
        raise InputError(
            f"a roster has from 1 to {MAX_STUDENTS:,} students, not {len(students):,}."
        )
    seen: set[str] = set()
    for student in students:
        if not 0 < len(student.file_name.encode()) <= _MAX_FILE_NAME:
            raise InputError(f"the id {cited(student.id)} cannot name a file. Use a shorter one.")
        # Some file systems do not tell letter cases, or the forms of an accent, apart.
        if (key := unicodedata.normalize("NFC", student.id).casefold()) in seen:
            raise InputError(f"the id {cited(student.id)} stands twice in the roster.")
        seen.add(key)
