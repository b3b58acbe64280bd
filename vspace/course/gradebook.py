"""A class's results: a row for each student, their feedback, and a summary for the teacher."""

import os
from collections.abc import Iterator
from typing import Any

from vspace.course.marking import Gradebook
from vspace.files import Kind
from vspace.grading import reports
from vspace.text import printable, series

COLUMNS = ("id", "name", "mark", "status", "ok", "first_wrong_step", "mistake", "trace", "reasons")
FEEDBACK = Kind("feedback that vspace wrote", lambda text: text.startswith("Feedback for "))


def records(book: Gradebook, marks: float, show: bool = False) -> Iterator[dict[str, Any]]:
    for student, status, grade in book.rows:
        yield {**student._asdict(), "status": status, **reports.as_json(grade, marks, show)}


def feedback_files(book: Gradebook, folder: str, marks: float) -> dict[str, str]:
    """Each student sees how their answer was read, and so can dispute it."""
    files = {}
    for student, _, grade in book.rows:
        title = f"Feedback for {printable(str(student))}: {reports.verdict(grade)}"
        lines = [title, *reports.feedback(grade, marks, show=True)]
        files[os.path.join(folder, student.file_name + ".txt")] = "\n".join(lines) + "\n"
    return files


def summary(book: Gradebook) -> Iterator[str]:
    grades = [row.grade for row in book.rows]
    yield f"{sum(grade.ok for grade in grades)} of {len(grades)} students are right."
    yield from reports.commonest_mistakes(grades)
    for status in ("missing", "doubled", "unreadable"):
        if students := [printable(str(row.student)) for row in book.rows if row.status == status]:
            yield f"{status.capitalize()}, so without a mark: {series(students, most=None)}."
    for path, reason in book.unmatched.items():
        yield printable(f"Unmatched: {path}: {reason}.")
