"""`check --assignment`: a verdict for each student of a class. It stores nothing."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from vspace.course.assignment import open_assignment
from vspace.course.grade.downloads import HandedIn, Sorter
from vspace.course.grade.work import Marker, Status, Work
from vspace.course.question import Mark, Question
from vspace.course.roster import Student
from vspace.files import Kind, Path, Target, write_all
from vspace.grading import reports
from vspace.grading.verdict import Asked, Grade
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.model import LanguageChoice
from vspace.text import printable, series
from vspace.traces.comparison import Difference
from vspace.traces.runs import Learner, Scope

COLUMNS = ("id", "name", "mark", "status", "ok", "first_wrong_step", "mistake", "trace", "reasons")

_MISSING = "missing: no submission was found."
_NOT_THEIRS = "this is not an answer to your own exercise."
_FEEDBACK = Kind("feedback that vspace wrote", lambda text: "\nFeedback for " in "\n" + text)
_DOUBT = re.compile(r"(?:If l|L)ine \d")
_REASON = re.compile(r"[a-z\[⟨{']|[SGh] |Q\d+: |Mistake \(|(?:Not j|J)udged: |" + _DOUBT.pattern)
_BELOW_THE_REASONS = re.compile(r"Mark: \S+ of \S+$|Read as:$|  Class: |  [SGh][\w ]+ = \[")


class StudentVerdict(NamedTuple):
    student: Student
    status: Status
    grade: Grade

    @property
    def for_the_student(self) -> Grade:
        """Whose exercise an answer fits is for the teacher to know."""
        is_other = self.status == "other-exercise"
        return self.grade._replace(error=_NOT_THEIRS) if is_other else self.grade


class Verdicts(NamedTuple):
    rows: list[StudentVerdict]
    """One for each student, in the roster's order."""
    unmatched: dict[str, str]
    """The files that are nobody's for certain, each with the reason."""


def check_assignment(
    folder: Path,
    *submissions: Path,
    marks: float = 100,
    require: Scope | None = None,
    algorithm: Learner | None = None,
    strict: bool = False,
    encoding: str | None = None,
    language: LanguageChoice | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> Verdicts:
    """Grade the files in these folders or zip files, each against its student's sheet."""
    assignment = open_assignment(folder, language, limits)
    sorter = Sorter(assignment, encoding=encoding)
    marker = Marker(assignment, Asked(require, algorithm, marks, strict), encoding)

    def row(student: Student, work: Work) -> StudentVerdict:
        return StudentVerdict(student, work.status, _grade(work, assignment.questions))

    handed_in: dict[Student, HandedIn] = {}
    unmatched: dict[str, str] = {}
    with sorter.sorted_files(submissions) as downloads:
        for by_student, nobodys in downloads:
            for student, own in by_student.items():
                handed_in.setdefault(student, HandedIn([], None)).files.extend(own.files)
            unmatched |= {file.path: reason for file, reason in nobodys}
        rows = dict(marker.mark_all(handed_in, row, progress))
    missing = Grade("", error=_MISSING)
    return Verdicts(
        [rows.get(s, StudentVerdict(s, "missing", missing)) for s in sorter.students], unmatched
    )


class _WrongQuestion(Difference):
    """Its `heading` is the question's label."""

    @property
    def place(self) -> str:
        return str(self.heading)


def _grade(work: Work, questions: Sequence[Question]) -> Grade:
    """One verdict on all of a student's work."""
    if work.problem:
        paths = [answer.path for answer in work.answers] or [file.path for file in work.files]
        return Grade("" if work.status == "doubled" else paths[0], error=work.problem)
    ((path, _, marks),) = work.answers
    if len(marks) == 1 and marks[0].grade:
        return marks[0].grade
    labelled = list(zip((question.label for question in questions), marks, strict=True))
    if undecided := [(label, mark) for label, mark in labelled if mark.earned is None]:
        return Grade(path, error=" ".join(_reasons(undecided)), doubt=undecided[0][1].doubt)
    grade = Grade(path, mark=round(sum(mark.earned or 0 for mark in marks), 2))
    if not (wrong := [(label, mark) for label, mark in labelled if _is_wrong(mark)]):
        return grade
    step = next((mark.grade.first_wrong_step for _, mark in wrong if mark.grade), None)
    return grade._replace(
        wrong=_WrongQuestion(step or 0, list(_reasons(wrong)), wrong[0][0]),
        mistake=next((m.grade.mistake for _, m in wrong if m.grade and m.grade.mistake), None),
    )


def _is_wrong(mark: Mark) -> bool:
    return (mark.earned or 0) < mark.out_of or bool(mark.grade and mark.grade.wrong)


def _reasons(labelled: Sequence[tuple[str, Mark]]) -> Iterator[str]:
    for label, mark in labelled:
        yield " ".join([f"{label}: {mark.verdict}.", *mark.feedback[:1]])


def records(book: Verdicts, marks: float, show: bool = False) -> Iterator[dict[str, Any]]:
    for student, status, grade in book.rows:
        yield {**student._asdict(), "status": status, **reports.as_json(grade, marks, show)}


def gradescope(book: Verdicts, marks: float, show: bool = False) -> dict[str, Any]:
    """Gradescope shows this to the student who handed the work in, so classmates are hidden."""
    grades = (row.for_the_student._replace(trace=str(row.student)) for row in book.rows)
    cases = (reports.case(grade, reports.feedback(grade, marks, show)) for grade in grades)
    results = reports.gradescope(cases, marks)
    for row, test in zip(book.rows, results["tests"], strict=True):
        if row.status == "missing":
            test["visibility"] = "hidden"
    if book.unmatched:
        paths = printable(series(book.unmatched))
        results["output"] += f"\nNot graded, as the name is no student's ID: {paths}."
    return results


def summary(book: Verdicts) -> Iterator[str]:
    grades = [row.grade for row in book.rows]
    yield f"{sum(grade.ok for grade in grades)} of {len(grades)} students are right."
    yield from reports.commonest_mistakes(grades)
    for status in ("missing", "doubled", "unreadable", "other-exercise", "not-run"):
        if students := [printable(str(row.student)) for row in book.rows if row.status == status]:
            words = status.replace("-", " ").capitalize()
            yield f"{words}, so without a mark: {series(students, most=None)}."
    for path, reason in book.unmatched.items():
        yield printable(f"Unmatched: {path}: {reason}.")


def write_feedback(book: Verdicts, folder: str, marks: float, force: bool = False) -> None:
    """Each student sees how their answer was read, and so can dispute it.

    The file of a student with no work in this run stays as it is.
    """
    files: dict[Target, str | bytes | None] = {}
    for row in book.rows:
        path = os.path.join(folder, row.student.file_name + ".txt")
        if row.status == "missing" and os.path.exists(path):
            continue
        grade = row.for_the_student
        title = f"Feedback for {printable(str(row.student))}: {reports.verdict(grade)}"
        lines = [title, *reports.feedback(grade, marks, show=True)]
        target = Target(path, _FEEDBACK, force)
        old = (target.seen or b"").decode("utf-8-sig", "surrogateescape").splitlines()
        if not _is_within(lines, old):
            text = "".join(line + "\n" for line in [*lines, *_typed_by_hand(old)])
            files[target] = text.encode("utf-8", "surrogateescape")
    write_all(files)


def _is_within(lines: Sequence[str], old: Sequence[str]) -> bool:
    """Whether the old file says all this already, with or without comments added."""
    rest = iter(old)
    return all(
        any(other == line or other.startswith(line + " ") for other in rest) for line in lines
    )


def _typed_by_hand(old: Sequence[str]) -> list[str]:
    """The lines of a feedback file that vspace did not write."""
    title = next((n for n, line in enumerate(old) if line.startswith("Feedback for ")), None)
    if title is None:
        return []
    # The reason for no verdict starts with the file's name, which may be anything.
    below = old[title + (2 if old[title].endswith(": not graded") else 1) :]
    middle = list(takewhile(lambda line: line and not _BELOW_THE_REASONS.match(line), below))
    is_ended = any(map(_BELOW_THE_REASONS.match, below))  # If not, a comment may follow at once.
    return [
        *old[:title],
        *(line for line in middle if not (_REASON if is_ended else _DOUBT).match(line)),
        *(line for line in below[len(middle) :] if not _BELOW_THE_REASONS.match(line)),
    ]
