"""An assignment's folder: opening it, setting it, and adding students to it.

It changes whole, or not at all.
"""

import json
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

from vspace.core.examples import Instance, Taxonomy, checked_instance
from vspace.course import replies, sheet
from vspace.course.exercises import Request
from vspace.course.plan import Chosen, Plan, as_options
from vspace.course.question import Mark, Question
from vspace.course.replies import mark_text
from vspace.course.roster import Student, check_roster
from vspace.course.task import Task
from vspace.dataset import Dataset, Reading, read_dataset
from vspace.errors import InputError, option
from vspace.files import Kind, Path, Target, holds, read_text, write_all
from vspace.grading.verdict import Asked
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.model import LanguageChoice
from vspace.parallel import in_parallel
from vspace.text import cited, series
from vspace.verification.marking import ProgramMark

INDEX, FORMAT, VERSION = "assignment.json", "vspace-assignment", 2
EVERYBODY = Student("all")
"""Who gets the one sheet of an assignment that has no roster."""


class Sheet(NamedTuple):
    """What the index remembers of one student's sheet."""

    code: str
    unseen: Sequence[Instance] = ()
    """The instances to classify."""


@dataclass
class Assignment:
    folder: str
    plan: Plan
    students: list[Student]
    sheets: Mapping[str, Sheet]
    """By ID. Version 1 stored neither these nor the seed."""
    beside: Mapping[str, str]
    """More files for each sheet, by their endings."""

    @property
    def title(self) -> str:
        return self.plan.title

    @property
    def questions(self) -> Sequence[Question]:
        return self.plan.questions

    @property
    def is_for_everybody(self) -> bool:
        """Whether it has no roster, and one sheet for all."""
        return self.students == [EVERYBODY]

    def path(self, part: str, student: Student, ending: str) -> str:
        return os.path.join(self.folder, part, student.file_name + ending)

    def task_of(self, student: Student) -> Task:
        """The exercise in the student's sheet, or an `InputError` if the key is for another."""
        student = EVERYBODY if self.is_for_everybody else student
        path, key_path = (
            self.path("sheets", student, self.plan.ending),
            self.path("keys", student, ".trace"),
        )
        positive = self.plan.options.get("exercise", {}).get("positive")
        data = read_dataset(path, Reading(positive and "last", positive, match_case=bool(positive)))
        model, sheet = self.plan.model_for(data), self.sheets.get(student.id)
        key = read_text(key_path) if os.path.exists(key_path) else ""
        if not sheet and "⟨" in key:  # Only the keys tell the notation of version 1.
            model.language.notation = "mitchell"
        task = Task(model, data)
        if sheet and sheet.unseen:
            task.unseen = [checked_instance(data.attributes, x) for x in sheet.unseen]
        if sheet and sheet.code != task.code:
            raise _mismatch(path, os.path.join(self.folder, INDEX))
        is_own_language = self.plan.language == self.plan.options["language"]
        is_other = key and is_own_language and key.split() != task.grader.right_text().split()
        if is_other and not task.grader.grade(key_path, key, Asked()).ok:
            raise _mismatch(path, key_path)
        return task

    def model_answer(self, task: Task, student: Student | None = None) -> str:
        """In the form that the sheet saves. Given a student, it starts with their ID."""
        parts = [replies.signature_text(student.id, task.code)] if student else []
        for question in self.questions:
            if lines := question.right_lines(task):
                heading = [] if lines[0].startswith(question.label) else [f"{question.label}:"]
                parts.append("".join(line + "\n" for line in (*heading, *lines)))
        return "\n".join(parts)

    def signer_of(self, text: str) -> str | None:
        """The ID in a file that a sheet saved."""
        signature = replies.signature_in(text)
        if not signature or (self.is_for_everybody and signature.id == EVERYBODY.id):
            return None
        return signature.id or None

    def may_be_an_answer(self, task: Task, text: str) -> bool:
        if replies.signature_in(text) or task.grader.may_be_an_answer(text):
            return True
        has_short_answers = any(q.is_written and not q.gives_the_end for q in self.questions)
        return has_short_answers and replies.has_headings(text)

    def mark(
        self,
        task: Task,
        name: str,
        text: str,
        asked: Asked,
        program: ProgramMark | None = None,
        student: Student | None = None,
    ) -> list[Mark]:
        """A mark for each question. Together they are out of `asked.marks`, or 100."""
        titles = [self.title, *filter(None, student or ())]
        return mark_text(task, self.questions, name, text, asked, program, titles)

    def index_text(self) -> str:
        options = dict(self.plan.options)
        index = {
            "format": FORMAT,
            "version": VERSION,
            "seed": options.pop("seed"),
            "questions": [{"kind": kind, "weight": weight} for kind, weight in options.pop("ask")],
            "options": dict(sorted(options.items())),
            "beside": self.beside,
            "students": self.students,
            "sheets": {s.id: self.sheets[s.id]._asdict() for s in self.students},
        }
        return json.dumps(index, ensure_ascii=False) + "\n"


def _mismatch(sheet: str, other: str) -> InputError:
    return InputError(
        f"{sheet} and {other} are not about the same exercise, so one of them was changed. "
        "Put back the files that were handed out."
    )


def default_title(path: Path) -> str:
    return os.path.basename(os.path.abspath(path))


def open_assignment(
    folder: Path, language: LanguageChoice | None = None, limits: Limits = DEFAULT_LIMITS
) -> Assignment:
    """An assignment of any version. `language` is needed for a language of your own."""
    path = os.path.join(folder, INDEX)
    if not os.path.isfile(path):
        raise InputError(
            f"{os.fspath(folder)} has no {INDEX}. Name the folder that vspace generate wrote."
        )
    try:
        index = json.loads(read_text(path))
        if index["version"] > VERSION:
            raise InputError(f"{path} is from a newer vspace. Upgrade vspace.")
        if index["version"] == 1:
            index = _from_version_1(index, default_title(folder))
        students = [Student(str(id), str(name)) for id, name in index["students"]]
        check_roster(students)
        ask = [[question["kind"], question["weight"]] for question in index["questions"]]
        try:
            plan = Plan({**index["options"], "seed": index["seed"], "ask": ask}, limits, language)
        except InputError as error:
            raise ValueError from error
        sheets = {
            id: Sheet(str(sheet["code"]), [tuple(x) for x in sheet["unseen"]])
            for id, sheet in index["sheets"].items()
        }
        return Assignment(os.fspath(folder), plan, students, sheets, dict(index["beside"]))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{path} is damaged. Put back a copy, or generate the assignment in a new folder, "
            "with the same roster, seed and options."
        ) from None


def _from_version_1(index: dict[str, Any], title: str) -> dict[str, Any]:
    options = {name: index[name] for name in ("language", "taxonomy")}
    return index | {
        "seed": None,
        "questions": [{"kind": "trace", "weight": 1}],
        "options": options | {"title": title, "form": index["ending"][1:]},
        "beside": {},
        "sheets": {},
    }


# Setting an assignment

WHOLE_CLASS = "class.html"

_INDEX_KIND = Kind("an assignment", lambda text: FORMAT in text)


class _Made(NamedTuple):
    """All that one student gets."""

    sheet: Sheet
    files: dict[str, str]
    printed: str
    """The student's part of the page for the whole class."""


def set_assignment(
    folder: Path,
    roster: Iterable[Student | tuple[str, str]] | None = None,
    seed: int | None = None,
    *,
    like: Dataset | None = None,
    language: LanguageChoice | None = None,
    taxonomy: Taxonomy | None = None,
    limits: Limits = DEFAULT_LIMITS,
    force: bool = False,
    beside: dict[str, str] | None = None,
    progress: Progress | None = None,
    **chosen: Unpack[Chosen],
) -> Request:
    """Write each student's sheet and key, and say what the exercises have in common.

    If the folder holds an assignment, the students are added to it, and its seed and options
    are used. `beside` has more files for each sheet, by their endings.
    """
    students = [EVERYBODY] if roster is None else [Student(*student) for student in roster]
    check_roster(students)
    options = as_options(seed, like, language, taxonomy, chosen, limits)
    index = Target(os.path.join(folder, INDEX), _INDEX_KIND, force)
    old = _opened(folder, limits, force) if index.seen else None
    plan = Plan({"title": default_title(folder), **options}, limits, language)
    new = Assignment(os.fspath(folder), plan, students, {}, beside or {})
    if old:
        _continue(old, new, options, force)
    request = new.plan.selection.request  # Settled here, or each core would do it again.

    made = _made_for_all(new, progress)
    new.sheets = {student.id: made[student].sheet for student in new.students}
    printed = (made[student].printed for student in new.students)
    changes = {index: new.index_text()} | _changes(old, new, made, force)
    whole_class = Target(os.path.join(folder, WHOLE_CLASS), sheet.KIND, force)
    changes[whole_class] = sheet.for_the_class(new.title, printed)
    write_all(changes)
    return request


def _opened(folder: Path, limits: Limits, force: bool) -> Assignment | None:
    try:
        return open_assignment(folder, limits=limits)
    except InputError:
        if force:
            return None
        raise


def _continue(old: Assignment, new: Assignment, options: Mapping[str, Any], force: bool) -> None:
    """Give the new assignment the old one's students and, unless it replaces it, its exercises."""
    if old.is_for_everybody != new.is_for_everybody:
        if force:
            return
        remedy = "has one sheet for everybody" if old.is_for_everybody else "has a roster"
        raise InputError(f"{old.folder} {remedy}. Choose another folder for a new assignment.")
    is_whole_roster = {s.id for s in old.students} <= {s.id for s in new.students}
    new.students = _together(old, new.students, force)
    differences = old.plan.differences(options) if old.sheets else []
    if force and options and (differences or is_whole_roster):
        return
    if differences:
        names = series(option("data" if name == "like" else name) for name in differences)
        raise InputError(
            f"{old.folder} holds an assignment that was set with another {names}. To add "
            "students, give only the roster. For a new assignment, choose another folder."
        )
    if old.sheets:
        language = new.plan.language if "language" in options else None
        new.plan = Plan(old.plan.options, new.plan.limits, language)
        new.sheets, new.beside = old.sheets, old.beside
    elif not (force and is_whole_roster):
        new.sheets = {student.id: Sheet(old.task_of(student).code) for student in old.students}


def _together(old: Assignment, students: Iterable[Student], force: bool) -> list[Student]:
    together = {student.id: student for student in old.students}
    for student in students:
        before = together.setdefault(student.id, student)
        if student.name and before.name not in ("", student.name) and not force:
            raise InputError(
                f"in {old.folder}, the id {cited(student.id)} is {cited(before.name)}, and not "
                f"{cited(student.name)}. Give each student an id of their own."
            )
        together[student.id] = student if student.name else before
    check_roster(list(together.values()))
    return list(together.values())


def _made_for_all(assignment: Assignment, progress: Progress | None) -> dict[Student, _Made]:
    """Where two students draw the same exercise, the later ID draws again."""
    students, made = sorted(assignment.students), dict[Student, _Made]()
    taken = {sheet.code for sheet in assignment.sheets.values()}
    first_draws = in_parallel(lambda student: _made(assignment, student, ()), students)
    for student, draw in zip(students, first_draws, strict=True):
        if progress:
            progress(f"Made {len(made)} of {len(students)} exercises")
        may_share = student.id in assignment.sheets or assignment.plan.is_for_the_same_rows
        is_taken = draw.sheet.code in taken and not may_share
        made[student] = _made(assignment, student, taken) if is_taken else draw
        taken.add(made[student].sheet.code)
    return made


def _made(assignment: Assignment, student: Student, taken: Collection[str]) -> _Made:
    plan, before = assignment.plan, assignment.sheets.get(student.id)
    tasks = plan.selection.tasks(student.id)
    task = next(
        (t for t in tasks if (t.code == before.code if before else t.code not in taken)), None
    )
    if task is None and before:
        raise InputError(
            f"{assignment.folder} was set with another seed or other options, which an earlier "
            "vspace did not store. To add students, give the same ones once more."
        )
    if task is None:
        raise InputError(
            "these attributes give too few different exercises for the class. Take more, "
            f"with {option('data')}."
        )
    if before and before.unseen:
        task.unseen = before.unseen
    exercise, form = (
        plan.written(task),
        sheet.form(plan, task, None if assignment.is_for_everybody else student),
    )
    sheets = {plan.ending: exercise.text, ".html": sheet.for_a_student(plan.title, form)}
    keys = {".trace": exercise.key, ".answer.txt": assignment.model_answer(task, student)}
    files = {
        assignment.path(part, student, ending): text
        for part, texts in (("sheets", {**sheets, **assignment.beside}), ("keys", keys))
        for ending, text in texts.items()
    }
    unseen = task.unseen if any(q.kind == "classify" for q in plan.questions) else ()
    return _Made(Sheet(task.code, unseen), files, form)


def _changes(
    old: Assignment | None, new: Assignment, made: Mapping[Student, _Made], force: bool
) -> dict[Target, str | None]:
    """Without `force`, a file that may have been handed out is left as it is."""
    changes: dict[Target, str | None] = {}
    earlier = {student.id for student in old.students} if old else set()
    for student, (_, files, _) in made.items():
        for path, text in files.items():
            is_kept = student.id in earlier and not force and os.path.exists(path)
            if not is_kept and not holds(path, text):
                changes[Target(path, None, force)] = text
    if old and force:
        sheets = (old.plan.ending, ".html", ".options", *old.beside)
        endings = {"sheets": sheets, "keys": (".trace", ".answer.txt")}
        paths = {old.path(p, s, e) for s in old.students for p in endings for e in endings[p]}
        paths -= {path for _, files, _ in made.values() for path in files}
        changes |= {Target(p, force=True): None for p in sorted(paths) if os.path.exists(p)}
    return changes
