"""Marking what a class hands in."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Literal, NamedTuple

from vspace.answers.folders import NEVER_ANSWERS
from vspace.answers.submissions import Submission, submissions_in
from vspace.course.assignment import read_index
from vspace.course.roster import Directory, Student
from vspace.dataset import Reading, read_dataset
from vspace.errors import InputError
from vspace.files import Path
from vspace.grading.verdict import Asked, Grade, Grader
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.model.model import LanguageChoice, Model
from vspace.text import series
from vspace.traces.runs import Learner, Scope

_MISSING = "missing: no submission was found."


class Row(NamedTuple):
    student: Student
    status: Literal["graded", "missing", "doubled", "unreadable"]
    grade: Grade


class Gradebook(NamedTuple):
    rows: list[Row]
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
) -> Gradebook:
    """Grade the files in these folders or zip files, each against its student's sheet."""
    students, ending, own_language, taxonomy = read_index(folder)
    asked, book = Asked(require, algorithm, marks, strict), Gradebook([], {})
    with ExitStack() as stack:
        files = [file for path in submissions for file in stack.enter_context(submissions_in(path))]
        handed_in = _matched(files, Directory(students), book.unmatched)
        for student in students:
            if progress:
                progress(f"Checked {len(book.rows)} of {len(students)} students")
            if not handed_in[student]:
                book.rows.append(Row(student, "missing", Grade("", error=_MISSING)))
                continue
            data = read_dataset(
                os.path.join(folder, "sheets", student.file_name + ending), Reading()
            )
            grader = Grader.of(
                Model.untrained(data, language or own_language, taxonomy, limits), data
            )
            book.rows.append(
                _row(student, _distinct(handed_in[student], encoding, grader), grader, asked)
            )
    return book


def _matched(
    files: Sequence[Submission], directory: Directory, unmatched: dict[str, str]
) -> dict[Student, list[Submission]]:
    found: dict[Student, list[Submission]] = defaultdict(list)
    for file in files:
        students = sorted(directory.candidates(file.path.split("/")))
        if len(students) == 1:
            found[students[0]].append(file)
        else:
            unmatched[file.path] = (
                f"it fits {series(students)}"
                if students
                else "its path has no ID or name from the roster"
            )
    return found


def _distinct(
    files: Sequence[Submission], encoding: str | None, grader: Grader
) -> dict[str, str | InputError]:
    """Each file's text, or why it has none. Copies, notes and data are no second answer."""
    texts: dict[str, str | InputError] = {}
    for file in files:
        try:
            if (text := file.text(encoding)) not in texts.values():
                texts[file.path + (" (again)" if file.path in texts else "")] = text
        except InputError as error:
            texts[file.path] = error
    if len(texts) < 2:
        return texts
    answers = {
        path: text
        for path, text in texts.items()
        if not path.lower().endswith(NEVER_ANSWERS)
        and (not isinstance(text, str) or grader.may_be_an_answer(text))
    }
    return answers or texts


def _row(student: Student, texts: dict[str, str | InputError], grader: Grader, asked: Asked) -> Row:
    if len(texts) > 1:
        error = f"doubled: {series(texts)} were handed in. Keep one."
        return Row(student, "doubled", Grade("", error=error))
    ((path, text),) = texts.items()
    grade = (
        grader.grade(path, text, asked) if isinstance(text, str) else Grade(path, error=str(text))
    )
    return Row(student, "unreadable" if grade.error else "graded", grade)
