"""Canvas's gradebook and its downloads. The headings are always in English."""

import re
from collections.abc import Sequence

from vspace.course.sites.base import Column, Entry, Participant, Sender, Site, Table, number_of
from vspace.errors import InputError, option
from vspace.text import cited, series, spreadsheet_safe

_AFTER_THE_NAME = re.compile(r"(?=(?:[_-](?:LATE|late))?_([0-9]+)_(?:[0-9]+_|(?:text|link)\.))")
_ANONYMOUS = re.compile(r"(?:LATE_)?anon_[^_]+_(?:[0-9]+_|(?:text|link)\.)")
_TEXT_FILE = re.compile(r"(?i)[\w-]*?_[0-9]+_[0-9]+_.*\.(?:txt|text|md|trace|log|out)")
_IDS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
_IGNORED_COLUMN = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)")
_POINTS = "Points Possible"


class Canvas(Site):
    name = "Canvas"
    worksheet_name = "gradebook export"
    upload_marks = "in Grades, choose Import, and confirm the preview"
    upload_feedback = 'on the assignment\'s page, choose "Re-Upload Submissions"'

    def senders(self, part: str, is_file: bool) -> list[Sender]:
        if not is_file:
            return []
        if _ANONYMOUS.match(part):
            return [Sender(self.name, "anonymous", "")]
        # The name may hold digits and _ too, so the number can stand in several places.
        found: dict[str, Sender] = {}
        for match in _AFTER_THE_NAME.finditer(part):
            name = part[: match.start()]
            if not re.search(r"[ .()]", name):
                found.setdefault(match[1], Sender(self.name, name, match[1]))
        return list(found.values())

    def own_name(self, part: str, sender: Sender) -> str:
        return re.sub(rf"^.*?_{sender.number}_(?:[0-9]+_)?", "", part)

    def number_in(self, id: str) -> str | None:
        return id if id.isdecimal() else None

    def is_exported(self, id: str, name: str) -> bool:
        return id.isdecimal() and ", " in name

    def participants(self, table: Table) -> list[Participant] | None:
        header = [heading.strip() for heading in table[0]]
        if header[:2] != ["Student", "ID"] and header[:3] != ["LastName", "FirstName", "ID"]:
            return None
        id = header.index("ID")
        places = [place for place, heading in enumerate(header) if heading in _IDS]
        people = [
            Participant(
                row[id], " ".join(reversed(row[:id])).strip(), [row[p] for p in places], row
            )
            for row in table[1:]
            if row[id] or (any(row[:id]) and _POINTS not in "".join(row[:id]))
        ]
        return [person for person in people if not _is_test_student(person, header)]

    def column(self, table: Table, title: str) -> Column:
        if _IGNORED_COLUMN.search(title):
            raise InputError(
                f"Canvas imports no column named {cited(title)}. "
                f"Name the assignment's own with {option('column')}."
            )
        pattern = re.compile(re.escape(title.strip()) + r"(?: \([0-9]+\))?", re.IGNORECASE)
        first = table[0].index("Section") + 1 if "Section" in table[0] else 2
        places = [p for p, h in enumerate(table[0]) if p >= first and pattern.fullmatch(h.strip())]
        if len(places) > 1:
            headings = series(cited(table[0][place]) for place in places)
            raise InputError(f"the columns {headings} fit. Name one with {option('column')}.")
        if not places:
            return Column(title, None, None)
        points = (number_of(row[places[0]]) for row in table[1:] if _POINTS in row[0] + row[1])
        return Column(table[0][places[0]], places[0], next(points, None) or None)

    def upload(self, table: Table, column: Column, entries: Sequence[Entry], marks: float) -> Table:
        # Canvas takes every further column for an assignment, so a comment has no place here.
        rows = [["Student", "ID", "Section", column.heading]]
        if column.place is None:
            rows.append([_POINTS, "", "", f"{marks:.10g}"])
        for person, mark, *_ in entries:
            rows.append([spreadsheet_safe(person.name), person.number, "", f"{mark:.10g}"])
        return rows

    def feedback_name(self, sender: Sender, paths: Sequence[str]) -> str | None:
        """The student sees the file under the name of their own, so that must be a text file."""
        for *folders, name in (path.split("/") for path in paths):
            is_own = sender.number in [found.number for found in self.senders(name, True)]
            is_packed = any(self.senders(part, part.lower().endswith(".zip")) for part in folders)
            if is_own and not is_packed and _TEXT_FILE.fullmatch(name):
                # Canvas passes over a name whose last piece starts with "link".
                return re.sub(r"_link(?=[^_]*$)", "_feedback-link", name)
        return None


def _is_test_student(person: Participant, header: Sequence[str]) -> bool:
    """Canvas adds one for the student view. Its name is translated, and its login is a hash."""
    cells = dict(zip(header, person.cells, strict=True))
    has_hash = re.fullmatch("[0-9a-f]{40}", cells.get("SIS Login ID", ""))
    is_named_so = person.name in ("Student, Test", "Test Student")
    return bool(is_named_so or has_hash) and not cells.get("SIS User ID")
