"""A class's exercises: setting one for each student, and grading what comes back."""

import json
import os
from collections.abc import Iterable
from itertools import islice
from typing import Unpack

from vspace.course.authoring import Request
from vspace.course.exercises import Setter, Wanted
from vspace.course.roster import Student, check_roster
from vspace.course.sheet import sheet
from vspace.dataset import Dataset
from vspace.errors import InputError
from vspace.files import Kind, Path, read_text, write_files
from vspace.languages import DEFAULT_LANGUAGE, name_of
from vspace.languages.taxonomy import Taxonomy, checked_shape
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.model.model import LanguageChoice

_INDEX, _FORMAT, _VERSION = "assignment.json", "vspace-assignment", 1
_INDEX_KIND = Kind("an assignment", rf'\{{\s*"format": "{_FORMAT}"')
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
