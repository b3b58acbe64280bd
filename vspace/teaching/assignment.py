"""A class's exercises: setting one for each student, and grading what comes back."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import islice
from typing import Literal, NamedTuple, Unpack

from vspace._util.errors import InputError
from vspace._util.files import Path, read_text
from vspace._util.limits import DEFAULT_LIMITS, Limits, Progress
from vspace._util.prose import series
from vspace._util.targets import Kind, write_files
from vspace.dataset.dataset import Dataset
from vspace.dataset.loading import Reading, read_dataset
from vspace.languages import DEFAULT_LANGUAGE, name_of
from vspace.languages.taxonomy import Taxonomy, checked_shape
from vspace.model.model import LanguageChoice, Model
from vspace.teaching.authoring import Request
from vspace.teaching.exercises import Setter, Wanted
from vspace.teaching.folders import NEVER_ANSWERS
from vspace.teaching.grading import Asked, Grade, Grader
from vspace.teaching.roster import Directory, Student, check_roster
from vspace.teaching.submissions import Submission, submissions_in
from vspace.traces.runs import Learner, Scope
from vspace.views.sheet import sheet

_INDEX, _FORMAT, _VERSION = "assignment.json", "vspace-assignment", 1
_INDEX_KIND = Kind("an assignment", rf'\{{\s*"format": "{_FORMAT}"')
_TRIES = 50
_MISSING = "missing: no submission was found."


def set_assignment(
    folder: Path,
    roster: Iterable[Student | tuple[str, str]],
    seed: int = 1,
    *,
    like: Dataset | None = None,
    language: LanguageChoice = DEFAULT_LANGUAGE,
    taxonomy: Taxonomy | None = None,
    limits: Limits = DEFAULT_LIMITS,
    force: bool = False,
    beside: dict[str, str] | None = None,
    progress: Progress | None = None,
    **wanted: Unpack[Wanted],
) -> Request:
    """Write each student's sheet and key, and say what they have in common.

    `beside` has more files for each sheet, by their endings.
    """
    students = [Student(*student) for student in roster]
    check_roster(students)
    setter = Setter(like, language, taxonomy or {}, limits)
    request = (
        setter.request(wanted) if wanted.get("expose") else _most_telling(setter, seed, wanted)
    )
    ending, title = (
        ".csv" if request.every_value else ".arff",
        os.path.basename(os.path.abspath(folder)),
    )
    files: dict[str, str] = {}
    taken: set[str] = set()
    for student in sorted(students):  # So that the roster's order cannot matter, even in a clash.
        if progress:
            progress(f"Made {len(taken)} of {len(students)} exercises")
        drawn = islice(setter.exercises(request, f"{seed}:{student.id}", "exercise"), _TRIES)
        exercise = next((e for e in drawn if e.text not in taken), None)
        if exercise is None:
            raise InputError(
                "these attributes give too few different exercises for the class. Take more, "
                "with `data`."
            )
        taken.add(exercise.text)
        page = sheet(setter.model.language, exercise.data.examples(), title, str(student))
        for end, text in {ending: exercise.text, ".html": page, **(beside or {})}.items():
            files[os.path.join(folder, "sheets", student.file_name + end)] = text
        files[os.path.join(folder, "keys", student.file_name + ".trace")] = exercise.key
    index = {
        "format": _FORMAT,
        "version": _VERSION,
        "language": name_of(type(setter.model.language)),
        "taxonomy": setter.model.taxonomy,
        "ending": ending,
        "students": students,
    }
    files[os.path.join(folder, _INDEX)] = json.dumps(index, ensure_ascii=False) + "\n"
    write_files(files, _INDEX_KIND, force)
    return request


def _most_telling(setter: Setter, seed: int, wanted: Wanted) -> Request:
    """The request that exposes all the common mistakes, or as many as the rest of it allows."""
    request = setter.request({**wanted, "expose": ["all"]})
    if setter.can_meet(request, seed):
        return request
    kept: list[str] = []
    for name in request.expose:
        if setter.can_meet(setter.request({**wanted, "expose": [*kept, name]}), seed):
            kept.append(name)
    return setter.request({**wanted, "expose": kept})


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
    students, ending, own_language, taxonomy = _read_index(folder)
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


def _read_index(folder: Path) -> tuple[list[Student], str, str, Taxonomy]:
    path = os.path.join(folder, _INDEX)
    if not os.path.isfile(path):
        raise InputError(
            f"`assignment`: {os.fspath(folder)} has no {_INDEX}. Name the folder that was "
            "generated from the roster."
        )
    try:
        index = json.loads(read_text(path))
        if index["version"] > _VERSION:
            raise InputError(f"{path} is from a newer vspace. Upgrade vspace.")
        students = [Student(str(id), str(name)) for id, name in index["students"]]
        check_roster(students)
        return (
            students,
            str(index["ending"]),
            str(index["language"]),
            checked_shape(index["taxonomy"]),
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{path} is damaged. Generate it again, with the same roster and options."
        ) from None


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
