"""The students of a class, and which of them a submission's path points to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from vspace.dataset.formats import read_cells
from vspace.errors import InputError, error_at
from vspace.files import Path, source_name
from vspace.text import cited, series

MAX_STUDENTS = 10_000
_MAX_FILE_NAME = 200
_ID_COLUMNS = (
    "id",
    "studentid",
    "idnumber",
    "sisuserid",
    "sid",
    "identifier",
    "email",
    "emailaddress",
)
_NO_STUDENTS = ("", "Points Possible")
"""Under its header, a Canvas gradebook has rows with these names and no ID."""
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_")
_CANVAS = re.compile(r"(?P<name>[^\W\d_]+)_(?:LATE_|late_)?(?P<number>\d+)_(?:\d+_|text\.)")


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
    """From any table with an id column, and perhaps a name, or a first and a last name."""
    source, table = source_name(path), read_cells(path, encoding)
    header = ["".join(_words(name)) for name in table.header]

    def column(*names: str) -> list[str]:
        place = next((header.index(name) for name in names if name in header), len(header))
        return [
            row[place].strip() if place < min(len(row), len(header)) else "" for row in table.rows
        ]

    if not set(_ID_COLUMNS) & set(header):
        raise InputError(
            f"{source} needs a column headed id, and has {series(map(cited, table.header))}."
        )
    parts = zip(column("firstname", "givenname"), column("lastname", "surname"), strict=True)
    names = zip(column("name", "fullname", "studentname", "student"), parts, strict=True)
    students: list[Student] = []
    for line, row, id, (name, both) in zip(
        table.lines, table.rows, column(*_ID_COLUMNS), names, strict=True
    ):
        if not id and not students and name in _NO_STUDENTS and not any(both):
            continue
        if not id or any(row[len(header) :]):
            problem = (
                "has no id"
                if not id
                else "has more cells than the header. Quote a name that holds a comma"
            )
            raise error_at(source, line, f"this row {problem}.")
        students.append(Student(id, name or " ".join(both).strip()))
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


def _words(text: str) -> list[str]:
    """Without case, accents or punctuation, as a course platform would put it in a file name."""
    letters = (
        c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c)
    )
    return re.findall(r"[^\W_]+", "".join(letters))


class Directory:
    """Finds students by the IDs and names in a path. It gives all who fit, and never guesses."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._exactly: dict[str, Student] = {}
        self._by_id: defaultdict[str, set[Student]] = defaultdict(set)
        self._by_name: defaultdict[str, set[Student]] = defaultdict(set)
        for student in students:
            self._exactly[student.id] = self._exactly[student.file_name] = student
            self._by_id[" ".join(_words(student.id))].add(student)
            for spelling in _spellings(student.name):
                self._by_name[spelling].add(student)

    def candidates(self, parts: Sequence[str]) -> set[Student]:
        parts = [*parts[:-1], re.sub(r"\.\w{1,5}$", "", parts[-1]) + "."]
        by_id = set[Student]().union(*map(self._ids_in, parts))
        for part in parts:
            if export := _MOODLE.match(part) or _CANVAS.match(part):
                if found := self._exported(export, by_id):
                    return found
                if export.re is _MOODLE and any(student.name for student in by_id):
                    return set()
        by_name = set[Student]().union(*map(self._names_in, parts))
        return by_id & by_name if len(by_id) == 1 and by_id & by_name else by_id | by_name

    def _exported(self, export: re.Match[str], by_id: set[Student]) -> set[Student]:
        """The platform's name counts for more than any number, which may be the platform's own."""
        words = _words(export["name"])
        named = self._names_in(export["name"]) | self._ids_in(export["name"])
        if named:
            return named & by_id if len(named & by_id) == 1 else named
        # A nickname, under the same surname.
        return {s for s in by_id if any(len(w) > 2 and w in "".join(words) for w in _words(s.name))}

    def _ids_in(self, part: str) -> set[Student]:
        if exact := self._exactly.get(part.removesuffix(".")):
            return {exact}
        # A short number may be the homework's, so it counts only at the start.
        runs = _longest(_words(part), " ", self._by_id)
        return {
            s
            for start, run in runs
            for s in self._by_id[run]
            if start == 0 or not re.fullmatch(r"\d{1,2}", run)
        }

    def _names_in(self, part: str) -> set[Student]:
        return {
            s for _, run in _longest(_words(part), "", self._by_name) for s in self._by_name[run]
        }


def _spellings(name: str) -> Iterator[str]:
    """Its words run together, first name first or last. Canvas drops letters that are not ASCII."""
    for words in (_words(name), _words(name.encode("ascii", "ignore").decode())):
        yield from ("".join(words[k:] + words[:k]) for k in range(len(words)))


def _longest(words: Sequence[str], joiner: str, known: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The known runs of words, but not one that lies within a longer one."""
    reach = 0
    for start in range(len(words)):
        ends = range(min(len(words), start + 8), max(start, reach), -1)
        if end := next((end for end in ends if joiner.join(words[start:end]) in known), None):
            reach = end
            yield start, joiner.join(words[start:end])
