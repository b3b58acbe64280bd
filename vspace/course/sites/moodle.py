"""Moodle's assignments. The worksheet comes in the teacher's language, and goes back in it."""

import re
from collections.abc import Callable, Sequence
from html import escape, unescape

from vspace.course.sites.base import Column, Entry, Participant, Sender, Site, Table, number_of
from vspace.errors import InputError
from vspace.text import printable

_FOLDER = re.compile(r"(.*?)_([0-9]*)_assignsubmission_[a-z]*_?")
_GROUP = re.compile(r"(?:[^-]+ \w|[^-]*[0-9])-")
"""Before Moodle 4.1, a group's name stands before each member's, as in "Team A-Ada Byron"."""
_IDENTIFIER = re.compile(r".*[^0-9]([0-9]+)")
_TIME = re.compile(r"[^<\n]{6,60}\d[:.h]\s?\d\d[^<\n]{0,12}")

# In any other language, a column is known by its place and its cells.
_NAME = ("full name", "vollständiger name")
_STATUS = ("status",)
_GRADE = ("grade", "bewertung")
_MAXIMUM = ("maximum grade", "bestwertung")
_MODIFIED = ("last modified (grade)", "zuletzt geändert (bewertung)")
_COMMENT = ("feedback comments", "feedback als kommentar")


class Moodle(Site):
    name = "Moodle"
    worksheet_name = "grading worksheet"
    upload_marks = (
        'in the assignment\'s submissions, choose "Upload grading worksheet". After an earlier '
        'upload, tick "Allow updating records that have been modified more recently"'
    )
    upload_feedback = 'choose "Upload multiple feedback files in a zip"'
    has_group_numbers = True
    takes_more_than_the_maximum = False

    def senders(self, part: str, is_file: bool) -> list[Sender]:
        if not (match := _FOLDER.match(part)):
            return []
        name, number = match.groups()
        group = _GROUP.match(name)
        names = [name, name[group.end() :]] if group else [name]
        return [Sender(self.name, name, number) for name in names]

    def own_name(self, part: str, sender: Sender) -> str:
        return _FOLDER.sub("", part, count=1)

    def number_in(self, id: str) -> str | None:
        match = _IDENTIFIER.fullmatch(id)
        return match[1] if match else None

    def participants(self, table: Table) -> list[Participant] | None:
        numbers = [self.number_in(row[0]) for row in table[1:]]
        grade, modified = _grade_place(table), _modified_place(table)
        if not numbers or not all(numbers) or not modified:
            return None
        name = _name_place(table, grade)
        return [
            Participant(number or "", row[name] if name else "", row[: grade or modified], row)
            for number, row in zip(numbers, table[1:], strict=True)
        ]

    def column(self, table: Table, title: str) -> Column:
        place = _grade_place(table)
        # A scale's column lists its items, one on each line.
        if not place or any("\n" in cell for row in table for cell in row[place + 1 : place + 2]):
            raise InputError(
                "this worksheet has no column of points. In the assignment's settings on Moodle, "
                "set the type of grade to Point, and download the worksheet again."
            )
        maximum = _maximum(table, _named(table, _MAXIMUM) or place + 1)
        if _named(table, _MAXIMUM) and not maximum:
            raise InputError("this worksheet's maximum is not one number. Download it again.")
        return Column(table[0][place], place, maximum)

    def upload(self, table: Table, column: Column, entries: Sequence[Entry], marks: float) -> Table:
        comment = _comment_place(table)
        rows = [table[0]]
        for entry in entries:
            row = list(map(_harmless, entry.participant.cells))
            # One version of Moodle does not save a bare 0.
            row[column.place or 0] = f"{entry.mark:.2f}"
            if comment:
                row[comment] = _comment(entry.participant.cells[comment], entry)
            rows.append(row)
        return rows

    def feedback_name(self, sender: Sender, paths: Sequence[str]) -> str | None:
        # Moodle cuts the path at each _, and passes over names that start with . or ~.
        name = " ".join(re.findall(r"[^\W_]+", sender.name))[:60] or "Participant"
        return f"{name}_{sender.number}_assignsubmission_file_/feedback.txt"


def _named(table: Table, headings: Sequence[str]) -> int | None:
    return next((i for i, h in enumerate(table[0]) if h.strip().casefold() in headings), None)


def _last_place(table: Table, fits: Callable[[int], object]) -> int | None:
    return next(filter(fits, range(len(table[0]) - 1, 1, -1)), None)


def _maximum(table: Table, place: int) -> float | None:
    """The number that fills this column, if one does."""
    numbers = {number_of(row[place]) for row in table[1:] if place < len(row)}
    return numbers.pop() if len(numbers) == 1 else None


def _grade_place(table: Table) -> int | None:
    """It stands before the maximum."""

    def fits(place: int) -> object:
        are_marks = (not row[place] or number_of(row[place]) is not None for row in table[1:])
        return _maximum(table, place + 1) and all(are_marks)

    return _named(table, _GRADE) or _last_place(table, fits)


def _modified_place(table: Table) -> int | None:
    """It is the last column of dates, where - stands for none."""

    def fits(place: int) -> bool:
        return all(row[place] == "-" or _TIME.fullmatch(row[place]) for row in table[1:])

    return _named(table, _MODIFIED) or _last_place(table, fits)


def _comment_place(table: Table) -> int | None:
    if _named(table, _MODIFIED):
        return _named(table, _COMMENT)
    last = len(table[0]) - 1
    return last if _modified_place(table) == last - 1 else None


def _name_place(table: Table, grade: int | None) -> int | None:
    """The second column. Under blind marking that is the status, which repeats itself."""
    if _named(table, _MODIFIED):
        return _named(table, _NAME)
    cells = [row[1].partition(" - ")[0] for row in table[1:]]
    is_status = grade == 2 or _named(table, _STATUS) == 1 or 2 * len(set(cells)) <= len(cells)
    return None if is_status else 1


def _harmless(cell: str) -> str:
    """Moodle takes \\" for an escape, and a spreadsheet runs a formula. Moodle ignores the cell."""
    cell = re.sub(r'\\(?="|\Z)', r"\\ ", cell)
    return "'" + cell if cell != "-" and re.match(r"\s*[=+\-@]", cell) else cell


def _comment(on_site: str, entry: Entry) -> str:
    """The new comment, as HTML, below all that a teacher has typed on the site."""
    for ours in sorted(
        filter(None, [entry.comment, *entry.earlier_comments]), key=len, reverse=True
    ):
        # The site may give it back with other line breaks, and with or without HTML's escapes.
        words = (f"(?:{_spellings(word)})" for word in ours.split())
        pattern = r"(?:\s|<br\s*/?>)*".join(words)
        on_site = re.sub(rf"(?:\A|<br\s*/?>|\n|(?<=<p>)){pattern}(?=\s*(?:<|\n|\Z))", "", on_site)
    kept = on_site.removeprefix("<br>") if unescape(re.sub("<[^>]*>", "", on_site)).strip() else ""
    html = "<br>".join(filter(None, [kept, *map(_html, entry.comment.splitlines())]))
    return re.sub(r"\\|\A[=+\-@]", lambda match: f"&#{ord(match[0])};", html)


def _html(text: str) -> str:
    return escape(printable(text), quote=False)


def _spellings(word: str) -> str:
    return "".join(
        c if c.isalnum() else f"(?:{re.escape(_html(c))}|&#{ord(c)};|{re.escape(c)})" for c in word
    )
