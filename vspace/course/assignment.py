"""An assignment's folder: what assignment.json holds, and each student's exercise and key."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from vspace.core.examples import Instance, checked_instance
from vspace.course import replies
from vspace.course.exercises import key_of
from vspace.course.plan import Plan
from vspace.course.questions import Mark, Question
from vspace.course.roster import Student, check_roster
from vspace.course.scoring import mark_text
from vspace.course.task import Task
from vspace.dataset import Reading, read_dataset
from vspace.errors import InputError
from vspace.files import Path, read_text
from vspace.grading.verdict import Asked
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model import LanguageChoice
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
        is_other = key and is_own_language and key.split() != key_of(model, data).split()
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
