"""A class's exercises: setting one for each student, and grading what comes back."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Unpack

from vspace.core.examples import Taxonomy
from vspace.course.authoring import Request
from vspace.course.exercises import Setter, Wanted
from vspace.course.questions import Mark, Question
from vspace.course.roster import Student, check_roster
from vspace.course.sheet import sheet
from vspace.dataset import Dataset, Reading, read_dataset
from vspace.errors import InputError
from vspace.files import Kind, Path, read_text, write_files
from vspace.grading import reports
from vspace.grading.verdict import Asked, Grader
from vspace.languages import DEFAULT_LANGUAGE, name_of
from vspace.languages.taxonomy import checked_shape
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.model.model import LanguageChoice, Model
from vspace.verification.marking import ProgramMark

_INDEX, _FORMAT, _VERSION = "assignment.json", "vspace-assignment", 1
_INDEX_KIND = Kind("an assignment", lambda text: f'"format": "{_FORMAT}"' in text)
_TRIES = 50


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


def read_index(folder: Path) -> tuple[list[Student], str, str, Taxonomy]:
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


EVERYBODY = Student("all")


class Task(NamedTuple):
    """One student's exercise."""

    data: Dataset
    grader: Grader


@dataclass
class Assignment:
    folder: str
    title: str
    questions: Sequence[Question]
    students: list[Student]
    ending: str
    language: LanguageChoice
    taxonomy: Taxonomy
    limits: Limits

    @property
    def is_for_everybody(self) -> bool:
        """Whether it has no roster, and one sheet for all."""
        return self.students == [EVERYBODY]

    def task_of(self, student: Student) -> Task:
        name = (EVERYBODY if self.is_for_everybody else student).file_name
        data = read_dataset(os.path.join(self.folder, "sheets", name + self.ending), Reading())
        model = Model.untrained(data, self.language, self.taxonomy, self.limits)
        return Task(data, Grader.of(model, data))

    def model_answer(self, task: Task) -> str:
        return task.grader.right_text()

    def signer_of(self, text: str) -> str | None:
        """The ID in a file that a sheet saved."""
        return None

    def may_be_an_answer(self, task: Task, text: str) -> bool:
        return task.grader.may_be_an_answer(text)

    def mark(
        self, task: Task, name: str, text: str, asked: Asked, program: ProgramMark | None = None
    ) -> list[Mark]:
        """A mark for each question. Together they are out of `asked.marks`, or 100."""
        marks = asked.marks or 100
        grade = task.grader.grade(name, text, asked._replace(marks=marks))
        lines = list(reports.feedback(grade._replace(mark=None), marks))
        verdict = reports.verdict(grade)
        return [Mark(grade.mark, marks, verdict, lines, grade.mistake, grade.doubt, grade)]


def open_assignment(
    folder: Path, language: LanguageChoice | None = None, limits: Limits = DEFAULT_LIMITS
) -> Assignment:
    students, ending, own, taxonomy = read_index(folder)
    title = os.path.basename(os.path.abspath(folder))
    return Assignment(
        os.fspath(folder), title, [Question(1)], students, ending, language or own, taxonomy, limits
    )
