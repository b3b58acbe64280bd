"""The files of a class, sorted by student."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from vspace.answers.documents import text_of
from vspace.answers.submissions import Submission, submissions_in
from vspace.course.assignment import Assignment
from vspace.course.grade.matching import NO_CLUE, Directory, Match, outer_folders
from vspace.course.roster import Student, students_in
from vspace.course.sites import senders_of
from vspace.course.sites.base import Sender, Worksheet
from vspace.dataset.formats import Cells
from vspace.errors import InputError
from vspace.files import Path
from vspace.parallel import in_parallel
from vspace.text import printable


class File(NamedTuple):
    """A file that was handed in, in a form that can be sent to another process."""

    path: str
    data: bytes
    error: str | None = None
    """Why it could not be unpacked."""
    is_data: bool = False

    @staticmethod
    def of(submission: Submission) -> "File":
        try:
            return File(submission.path, submission.data(), None, submission.is_data())
        except InputError as error:
            return File(submission.path, b"", str(error))

    def text(self, encoding: str | None) -> str | InputError:
        try:
            return InputError(self.error) if self.error else text_of(self.path, self.data, encoding)
        except InputError as error:
            return error


class HandedIn(NamedTuple):
    files: list[Submission]
    sender: Sender | None


class Download(NamedTuple):
    handed_in: dict[Student, HandedIn]
    unmatched: list[tuple[Submission, str]]
    """The files that are nobody's for certain, each with the reason."""


class Sorter:
    """Knows the students of an assignment, and sorts the files of downloads among them.

    One sheet for everybody has no roster. Its students are those of the worksheet, or else all who
    hand something in. `known` has those whom earlier runs found.
    """

    def __init__(
        self,
        assignment: Assignment,
        worksheet: Worksheet | None = None,
        known: Sequence[tuple[Student, Sender | None]] = (),
        encoding: str | None = None,
    ) -> None:
        self._assignment, self._encoding = assignment, encoding
        self._is_open = assignment.is_for_everybody and not worksheet
        self._by_number = {sender.number: student for student, sender in known if sender}
        self._students = {student.id: student for student in assignment.students}
        by_number = None
        if assignment.is_for_everybody:
            self._students = {student.id: student for student, _ in known}
            by_number = self._enrol(worksheet) if worksheet else None
        self.directory = Directory(self.students, worksheet, assignment.title, by_number)

    @property
    def students(self) -> list[Student]:
        return list(self._students.values())

    def _enrol(self, worksheet: Worksheet) -> dict[str, Student]:
        """A student keeps the ID that an earlier run gave them, since by-hand.csv may use it."""
        header, *rows = map(list, worksheet.table)
        listed = students_in(
            Cells(header, rows, list(range(2, len(rows) + 2)), []), "the worksheet"
        )
        by_number: dict[str, Student] = {}
        for person, student in zip(worksheet.participants, listed, strict=True):
            student = self._by_number.get(person.number) or self._students.get(student.id, student)
            by_number[person.number] = self._students.setdefault(student.id, student)
        if len(set(by_number.values())) < len(by_number):
            raise InputError("two rows of the worksheet have the same ID. Give each its own.")
        return by_number

    @contextmanager
    def sorted_files(self, downloads: Sequence[Path]) -> Iterator[list[Download]]:
        """The files can be read until the block ends."""
        with ExitStack() as stack:
            yield [
                self._sort(self._not_ours(path, stack.enter_context(submissions_in(path))))
                for path in downloads
            ]

    def _not_ours(self, download: Path, files: list[Submission]) -> list[Submission]:
        """If the assignment's folder lies within the download, its keys are no student's work."""
        own, top = os.path.realpath(self._assignment.folder), os.path.realpath(download)
        if not (own + os.sep).startswith(top.rstrip(os.sep) + os.sep):
            return files
        start = "" if own == top else os.path.relpath(own, top).replace(os.sep, "/") + "/"
        return [file for file in files if not file.path.startswith(start)]

    def _sort(self, files: list[Submission]) -> Download:
        paths = [file.path for file in files]
        matches = self._as_named(paths) if self._is_open else self.directory.matches(paths)
        unnamed = [place for place, match in enumerate(matches) if match.reason == NO_CLUE]
        signers = in_parallel(self._signer, (File.of(files[place]) for place in unnamed))
        for place, signer in zip(unnamed, signers, strict=True):
            matches[place] = self._by_signer(signer, paths[place])
        found: dict[Student, list[tuple[Submission, Match]]] = defaultdict(list)
        unmatched = []
        for file, match in zip(files, matches, strict=True):
            if match.student:
                found[match.student].append((file, match))
            else:
                unmatched.append((file, match.reason))
        handed_in = {
            student: HandedIn(
                [file for file, _ in own], next((m.sender for _, m in own if m.sender), None)
            )
            for student, own in found.items()
        }
        return Download(handed_in, unmatched)

    def _signer(self, file: File) -> str | None:
        """A file that a sheet saved says whose it is, whatever it is called now."""
        text = file.text(self._encoding)
        return self._assignment.signer_of(text) if isinstance(text, str) else None

    def _by_signer(self, signer: str | None, path: str) -> Match:
        if self._is_open:
            return self._enrolled(Student(signer or os.path.splitext(path.split("/")[-1])[0]))
        students = self.directory.called(signer) if signer else set()
        return Match(next(iter(students))) if len(students) == 1 else Match(None, NO_CLUE)

    def _as_named(self, paths: Sequence[str]) -> list[Match]:
        """With no list of students, a site's number or a folder's name is the ID."""
        parts = [path.split("/") for path in paths]
        outer = outer_folders(parts)
        if outer and (len(paths) == 1 or parts[0][outer - 1] in self._students):
            outer -= 1  # The one folder is a student's own.
        matches = []
        for path, (*folders, _) in zip(paths, parts, strict=True):
            sender = next(iter(senders_of(path)), None)
            if sender and sender.number:
                student = self._by_number.get(sender.number, Student(sender.number, sender.name))
                matches.append(self._enrolled(student)._replace(sender=sender))
            elif sender:
                matches.append(Match(None, "its name has no student's number"))
            elif folders[outer:]:
                matches.append(self._enrolled(Student(folders[outer].removesuffix(".zip"))))
            else:
                matches.append(Match(None, NO_CLUE))
        return matches

    def _enrolled(self, student: Student) -> Match:
        student = student._replace(id=printable(student.id))
        return Match(self._students.setdefault(student.id, student))
