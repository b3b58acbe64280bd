"""What stays between runs of `grade`: vspace's own results, and the teacher's marks by hand."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from glob import glob
from itertools import count
from typing import Any, NamedTuple

from vspace.course.grade.work import Status
from vspace.course.roster import Student
from vspace.course.sites import read_exactly
from vspace.course.sites.base import Sender, Table, number_of
from vspace.errors import InputError, error_at, option
from vspace.files import Path, Target, write_all
from vspace.text import cited

BY_HAND, REVIEW = "by-hand.csv", "review.html"
GRADEBOOK, UPLOAD = "gradebook.csv", "upload.csv"
FEEDBACK, OTHER_FEEDBACK = "feedback.zip", "other-feedback.zip"

_FORMAT, _VERSION = "vspace-results", 1


class QuestionResult(NamedTuple):
    """The result of one question."""

    share: float | None
    """From 0 to 1, or None if a person must decide."""
    verdict: str
    feedback: Sequence[str] = ()
    mistake: str | None = None
    first_wrong_step: int | None = None

    @property
    def is_right(self) -> bool:
        return self.share == 1 and self.first_wrong_step is None


class Shown(NamedTuple):
    """A file as the review page shows it."""

    path: str
    text: str
    doubtful_lines: Sequence[int] = ()
    pictures: Sequence[str] = ()
    """As data: URLs."""
    note: str = ""


class Pick(NamedTuple):
    """One way to settle a question, or else the whole of a student's work."""

    meaning: str
    share: float
    question: str = ""


class Result(NamedTuple):
    """Marks are stored as shares, so that a later run can mark out of another number."""

    student: Student
    status: Status
    parts: Sequence[QuestionResult] = ()
    problem: str = ""
    paths: Sequence[str] = ()
    digests: Sequence[str] = ()
    exercise: str = ""
    """The digests of the files and of the exercise show whether these have changed since."""
    sender: Sender | None = None
    shown: Sequence[Shown] = ()
    picks: Sequence[Pick] = ()
    key: str = ""


class Unmatched(NamedTuple):
    file: Shown
    reason: str
    digest: str


@dataclass
class Stored:
    """All that marks/results.json holds."""

    students: dict[str, Result] = field(default_factory=dict)
    unmatched: list[Unmatched] = field(default_factory=list)
    marks: float | None = None
    worksheet: Table | None = None
    column: str | None = None
    """The options `marks`, `worksheet` and `column`, as they were last given."""
    out_of: float | None = None
    """What the last run marked out of."""
    comments: dict[str, list[str]] = field(default_factory=dict)
    """Every comment that was ever written for the site, so that it can be told from a teacher's."""
    written: dict[str, str] = field(default_factory=dict)
    """Digests of the files that the last run wrote, which show whether somebody edited them."""

    def as_json(self) -> bytes:
        content = {"format": _FORMAT, "version": _VERSION, **vars(self)}
        return json.dumps(_plain(content), sort_keys=True).encode() + b"\n"

    @staticmethod
    def from_json(data: bytes, source: str) -> "Stored":
        try:
            content = json.loads(data)
            if content.pop("format") != _FORMAT or content.pop("version") > _VERSION:
                raise InputError(f"{source} is from a newer vspace. Upgrade vspace.")
            stored = Stored(**content)
            stored.students = {id: _result(**r) for id, r in content["students"].items()}
            stored.unmatched = [
                Unmatched(**(u | {"file": Shown(**u["file"])})) for u in content["unmatched"]
            ]
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise InputError(
                f"{source} is damaged. Remove it, and grade all the downloads again."
            ) from None
        return stored


def _plain(value: Any) -> Any:
    """With the names of the fields, so that a later version can add some."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _result(student: Any, parts: Any, sender: Any, shown: Any, picks: Any, **rest: Any) -> Result:
    return Result(
        Student(**student),
        parts=[QuestionResult(**part) for part in parts],
        sender=sender and Sender(**sender),
        shown=[Shown(**file) for file in shown],
        picks=[Pick(**pick) for pick in picks],
        **rest,
    )


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


class MarksFolder:
    """The folder `marks`. All its files change together, and none that a person edited is lost."""

    def __init__(self, assignment: str) -> None:
        self._assignment, self._path = assignment, os.path.join(assignment, "marks")
        self._results = Target(self.path("results.json"), force=True)

    def path(self, name: str) -> str:
        return os.path.join(self._path, name)

    def refuse_within(self, downloads: Sequence[Path]) -> None:
        """Feedback quotes the right answers, so it must never be marked as work."""
        own = os.path.realpath(self._path) + os.sep
        for download in downloads:
            if (os.path.realpath(download) + os.sep).startswith(own):
                raise InputError(
                    f"{os.fspath(download)} is in the folder that vspace writes. "
                    "Name the download of the students' work, and keep it in another folder."
                )

    def misplaced_by_hand(self) -> list[str]:
        """A browser may save the file in this folder, or with a number in its name."""
        patterns = ("marks/by-hand*.csv", "by-hand*(*).csv")
        names = (name for pattern in patterns for name in glob(pattern, root_dir=self._assignment))
        return sorted(os.path.join(self._assignment, name) for name in names)

    def stored(self) -> Stored:
        data = self._results.seen
        return Stored() if data is None else Stored.from_json(data, self._results.path)

    def write(self, contents: Mapping[str, bytes | None], stored: Stored) -> list[str]:
        """None removes a file. Gives a note for each edited file that was put aside."""
        files: dict[Target, str | bytes | None] = {}
        notes = []
        for name, content in contents.items():
            target = Target(self.path(name), force=True)
            if target.seen == content:
                continue
            if target.seen and digest(target.seen) != stored.written.get(name):
                stem, ending = os.path.splitext(target.path)
                copies = (f"{stem}-edited-{number}{ending}" for number in count(1))
                copy = next(path for path in copies if not os.path.lexists(path))
                files[Target(copy)] = target.seen
                notes.append(
                    f"{target.path} had been edited, and is kept as {copy}. "
                    f"Marks by hand count only in {BY_HAND}."
                )
            files[target] = content
        stored.written = {name: digest(data) for name, data in contents.items() if data}
        write_all(files | {self._results: stored.as_json()})
        return notes


class ByHand(NamedTuple):
    mark: float | None = None
    comment: str = ""
    more: Mapping[str, str] = {}
    """The teacher's own further columns."""


def read_by_hand(folder: str, students: Iterable[Student], marks: float) -> dict[str, ByHand]:
    """By ID. A row that cannot be used is an error, since it would be lost in silence."""
    path = os.path.join(folder, BY_HAND)
    if not os.path.lexists(path):
        return {}
    table = read_exactly(path)
    header = [heading.strip().casefold() for heading in table.header]
    header = ["comment" if heading == "comments" else heading for heading in header]
    if header != [""] and not header.count("id") == header.count("mark") == 1:
        raise InputError(f"{path} needs a first line with the headings id,mark,comment, once each.")
    ids = _ids_as_typed(students)
    entries: dict[str, ByHand] = {}
    for line, row in zip(table.lines, table.rows, strict=True):
        cells = dict(zip(header, map(_unguarded, row), strict=True))
        id, mark, comment = (cells.pop(name, "").strip() for name in ("id", "mark", "comment"))
        entry = ByHand(number_of(mark), comment, cells)
        if id not in ids:
            raise error_at(path, line, f"no student has the ID {cited(id)}. Correct it.")
        if mark and (entry.mark is None or entry.mark > marks):
            remedy = f"Correct it, or change {option('marks')}."
            raise error_at(path, line, f"{cited(mark)} is no mark from 0 to {marks:g}. {remedy}")
        if re.fullmatch("[0-9]+,[0-9]{1,2}", f"{mark},{comment}"):
            remedy = f"Write {mark}.{comment}, or put a word in the comment."
            raise error_at(path, line, f"{mark},{comment} may be one mark. {remedy}")
        if entries.setdefault(ids[id], entry) != entry:
            raise error_at(path, line, f"{cited(id)} stands here a second time. Keep one row.")
    return entries


def _ids_as_typed(students: Iterable[Student]) -> dict[str, str]:
    """Each ID by itself, and by the number that a spreadsheet makes of it: 7 for 007."""
    ids = {student.id: student.id for student in students}
    numbers = {id: id.lstrip("0") for id in ids if id.isdecimal()}
    uses = Counter(numbers.values())
    return {number: id for id, number in numbers.items() if number and uses[number] == 1} | ids


def _unguarded(cell: str) -> str:
    """The review page puts ' before what a spreadsheet would run."""
    return re.sub(r"\A'(?='*\s*[=+\-@])", "", cell)
