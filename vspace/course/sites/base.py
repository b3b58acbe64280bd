"""What vspace must know of a course site: its file names, its worksheet, and what it takes back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

Table = Sequence[Sequence[str]]
"""A header, and rows of the same width."""


class Sender(NamedTuple):
    """The fields that a site itself puts in a file's name. The student chose the rest."""

    site: str
    name: str
    number: str


class Participant(NamedTuple):
    """A student's row in a worksheet."""

    number: str
    name: str
    """Empty under blind marking."""
    ids: Sequence[str]
    """The cells that may hold the ID that the roster has."""
    cells: Sequence[str]


class Entry(NamedTuple):
    """What goes to the site for one student."""

    participant: Participant
    mark: float
    comment: str
    earlier_comments: Sequence[str] = ()
    """What vspace has written for this student before. The site may still show it."""


class Column(NamedTuple):
    """Where a worksheet has the marks of the assignment."""

    heading: str
    place: int | None
    """None if the site has yet to make the column."""
    maximum: float | None


class Site(ABC):
    name: ClassVar[str]
    worksheet_name: ClassVar[str]
    upload_marks: ClassVar[str]
    upload_feedback: ClassVar[str]
    """These two say where on the site each file goes."""
    has_group_numbers: ClassVar[bool] = False
    """Whether the number in a file's name may be a group's, and so equal some student's."""
    takes_more_than_the_maximum: ClassVar[bool] = True

    @abstractmethod
    def senders(self, part: str, is_file: bool) -> list[Sender]:
        """The ways to read one part of a path as the site's, the likeliest first."""

    @abstractmethod
    def own_name(self, part: str, sender: Sender) -> str:
        """What is left of a part of a path without the site's fields: the student's own name."""

    @abstractmethod
    def number_in(self, id: str) -> str | None:
        """The site's number, if a roster's ID was taken from the site's worksheet."""

    def is_exported(self, id: str, name: str) -> bool:
        """Whether a student stands in a roster just as the site would have written them."""
        return False

    @abstractmethod
    def participants(self, table: Table) -> list[Participant] | None:
        """None if the table is not this site's."""

    @abstractmethod
    def column(self, table: Table, title: str) -> Column:
        """Raises InputError if the site could not take marks back in this worksheet."""

    @abstractmethod
    def upload(self, table: Table, column: Column, entries: Sequence[Entry], marks: float) -> Table:
        """The table that the site imports. It has no row for a student without a mark."""

    @abstractmethod
    def feedback_name(self, sender: Sender, paths: Sequence[str]) -> str | None:
        """The name under which the site takes a text file for a student, if there is one."""


class Worksheet(NamedTuple):
    site: Site
    table: Table
    participants: Sequence[Participant]

    @property
    def by_number(self) -> Mapping[str, Participant]:
        return {participant.number: participant for participant in self.participants}


def number_of(cell: str) -> float | None:
    """A mark as sites and teachers write it, with a point or a comma."""
    is_number = re.fullmatch(r"[0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+", cell.strip())
    return float(cell.replace(",", ".")) if is_number else None
