"""A class's marks, and their views: the gradebook, the feedback, and the files for the site."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from vspace.course.assignment import Assignment
from vspace.course.grade.matching import Directory
from vspace.course.grade.results import (
    FEEDBACK,
    GRADEBOOK,
    OTHER_FEEDBACK,
    UPLOAD,
    ByHand,
    QuestionResult,
    Result,
    Stored,
)
from vspace.course.roster import Student
from vspace.course.sites import SITES, csv_text
from vspace.course.sites.base import Column, Entry, Participant, Sender, Worksheet
from vspace.grading import reports
from vspace.text import printable

WITHOUT_A_MARK = {
    "missing": "no file found",
    "unreadable": "could not be read with certainty",
    "doubled": "more than one answer",
    "other-exercise": "another student's exercise",
    "not-run": "program not run",
}


class Row(NamedTuple):
    """One student's row of the gradebook."""

    student: Student
    mark: float | None
    status: str
    result: Result
    computed: float | None
    """The mark that vspace gave. `mark` differs from it if the teacher gave one by hand."""
    by_hand: ByHand
    participant: Participant | None

    @property
    def needs_a_person(self) -> bool:
        return self.mark is None and self.status != "missing"


class Gradebook:
    """The marks of a class."""

    def __init__(
        self,
        assignment: Assignment,
        out_of: float,
        current: Sequence[Result],
        stored: Stored,
        by_hand: Mapping[str, ByHand],
        directory: Directory,
        worksheet: Worksheet | None,
        column: Column | None,
    ) -> None:
        self.title, self.out_of, self.unmatched = assignment.title, out_of, stored.unmatched
        self._worksheet, self.column, self._earlier_comments = worksheet, column, stored.comments
        total = sum(question.weight for question in assignment.questions)
        self.worth = {q.label: out_of * q.weight / total for q in assignment.questions}
        """The marks for each question, by its label."""
        people = directory.participants
        self.rows = [
            self._row(r, by_hand.get(r.student.id, ByHand()), people.get(r.student))
            for r in current
        ]
        senders = (SITES[result.sender.site] for result in current if result.sender)
        self.site = worksheet.site if worksheet else next(senders, None)
        self.summary: list[str] = []
        """What is left to do, and which file to upload where."""

    def _row(self, result: Result, by_hand: ByHand, participant: Participant | None) -> Row:
        mark = computed = self.computed(result)
        status: str = result.status
        if by_hand.mark is not None:
            mark, status = by_hand.mark, "by-hand"
        return Row(result.student, mark, status, result, computed, by_hand, participant)

    def computed(self, result: Result) -> float | None:
        return round(self.earned(result), 2) if result.status == "graded" else None

    def questions(self, result: Result) -> Iterator[tuple[str, float, QuestionResult]]:
        """Each question's label, what it is worth, and its result."""
        return zip(self.worth, self.worth.values(), result.parts, strict=False)

    def earned(self, result: Result) -> float:
        """By the questions that need no person."""
        return sum(worth * (part.share or 0) for _, worth, part in self.questions(result))

    def reasons(self, result: Result) -> list[str]:
        """For the teacher: why marks were lost, or why there are none."""
        if result.problem:
            return [result.problem]
        wrong = (pair for pair in self.questions(result) if not pair[2].is_right)
        return [self._line(label, part.verdict, *part.feedback[:1]) for label, _, part in wrong]

    def _line(self, label: str, verdict: str, reason: str = "") -> str:
        reason = reason.removeprefix(f"{label}: ")
        line = f"{verdict}: {reason}" if reason else verdict
        return f"{label}: {line}" if len(self.worth) > 1 else line

    def mistakes(self) -> Counter[str]:
        found = ({part.mistake for part in row.result.parts} for row in self.rows)
        return Counter(name for names in found for name in sorted(filter(None, names)))

    def losses(self) -> dict[str, tuple[float, int]]:
        """The marks lost, and by how many students, at each place where work first went wrong."""
        lost: dict[str, tuple[float, int]] = {}
        for label, worth, part in (p for row in self.rows for p in self.questions(row.result)):
            if part.share is not None and part.share < 1:
                step = part.first_wrong_step
                place = label if step is None else f"{label}, step {step}"
                marks, students = lost.get(place, (0, 0))
                lost[place] = marks + worth * (1 - part.share), students + 1
        return dict(sorted(lost.items(), key=lambda item: (-item[1][0], item[0])))

    def _gradebook(self) -> str:
        columns = ["id", "name", "mark", "status", *self.worth]
        columns += ["mistake", "files", "reasons", "comment"]
        lines = reports.csv_lines(map(self._cells, self.rows), columns)
        return "".join(line + "\n" for line in lines)

    def _cells(self, row: Row) -> dict[str, object]:
        earned = {
            label: None if part.share is None else round(worth * part.share, 2)
            for label, worth, part in self.questions(row.result)
        }
        return {
            **row.student._asdict(),
            "mark": row.mark,
            "status": row.status,
            **dict.fromkeys(self.worth),
            **earned,
            "mistake": [part.mistake for part in row.result.parts if part.mistake],
            "files": list(row.result.paths),
            "reasons": self.reasons(row.result),
            "comment": " ".join(row.by_hand.comment.splitlines()),
        }

    def feedback(self, row: Row) -> str:
        """For the student. It names no other student."""
        lines = [f"Feedback for {row.student}: {self.title}"]
        if row.mark is not None:
            by_whom = ", given by the teacher" if row.status == "by-hand" else ""
            lines.append(f"Mark: {row.mark:g} of {self.out_of:g}{by_whom}")
        if row.by_hand.comment:
            lines += ["", *row.by_hand.comment.splitlines()]
        for label, worth, part in self.questions(row.result):
            if part.share is not None:
                marks = f" ({round(worth * part.share, 2):g} of {round(worth, 2):g})"
                is_overruled = row.computed not in (None, row.mark)
                lines += ["", f"{label}: {part.verdict}{'' if is_overruled else marks}"]
                lines += ["  " + line for line in part.feedback]
        if row.result.key and row.mark is not None:
            lines += ["", "The right answer:", *("  " + x for x in row.result.key.splitlines())]
        return "".join(printable(line) + "\n" for line in lines)

    def comment(self, row: Row) -> str:
        """A few lines to stand beside the mark on the site. The teacher's words win."""
        if row.by_hand.comment or row.mark != row.computed:
            return row.by_hand.comment
        return "\n".join(self.reasons(row.result)) or "Full marks."

    def all_comments(self) -> dict[str, list[str]]:
        """By ID: those that this run and the earlier ones have written for the site."""
        comments = dict(self._earlier_comments)
        for row in self.rows:
            if row.participant and row.mark is not None and (comment := self.comment(row)):
                comments[row.student.id] = sorted({comment, *comments.get(row.student.id, ())})
        return comments

    def _upload(self, worksheet: Worksheet, column: Column) -> str:
        order = {person.number: place for place, person in enumerate(worksheet.participants)}
        earlier = self._earlier_comments
        entries = [
            Entry(row.participant, row.mark, self.comment(row), earlier.get(row.student.id, ()))
            for row in self.rows
            if row.participant and row.mark is not None
        ]
        entries.sort(key=lambda entry: order[entry.participant.number])
        return csv_text(worksheet.site.upload(worksheet.table, column, entries, self.out_of))

    @cached_property
    def feedback_files(self) -> tuple[dict[str, str], dict[str, str]]:
        """Those that the site takes, and the others, which are named by ID."""
        for_site, others = {}, {}
        for row in self.rows:
            if row.mark is None and not row.by_hand.comment:
                continue
            sender, person = row.result.sender, row.participant
            if self._worksheet:  # A number from any other download may be somebody else's here.
                sender = person and Sender(self._worksheet.site.name, person.name, person.number)
            if name := sender and SITES[sender.site].feedback_name(sender, row.result.paths):
                for_site[name] = self.feedback(row)
            else:
                others[row.student.file_name + ".txt"] = self.feedback(row)
        return for_site, others

    def files(self) -> dict[str, bytes | None]:
        """By name. None stands for a file that this class does not need."""
        for_site, others = self.feedback_files
        upload = self._worksheet and self.column and self._upload(self._worksheet, self.column)
        return {
            GRADEBOOK: self._gradebook().encode(),
            UPLOAD: upload.encode() if upload else None,
            FEEDBACK: _zipped(for_site if self.site else others),
            OTHER_FEEDBACK: _zipped(others) if self.site and others else None,
        }


def _zipped(files: Mapping[str, str]) -> bytes:
    """The same files give the same bytes, on any day and any system."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in sorted(files.items()):
            member = zipfile.ZipInfo(printable(name))
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
