"""A student's work: which file is the answer, whose exercise it fits, and what it earns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal, NamedTuple, TypeVar

from vspace.answers.documents import is_source_code
from vspace.course.assignment import EVERYBODY, Assignment
from vspace.course.grade.downloads import File, HandedIn
from vspace.course.grade.matching import outer_folders
from vspace.course.question import Mark
from vspace.course.replies import signature_in
from vspace.course.roster import Student
from vspace.course.sites import own_path, senders_of
from vspace.course.task import Task
from vspace.errors import InputError, VspaceError
from vspace.files import holds
from vspace.grading.verdict import Asked, Grade, Grader
from vspace.limits import Progress
from vspace.parallel import in_parallel
from vspace.text import series
from vspace.traces.runs import Learner, canonical
from vspace.verification.marking import ProgramMark, is_program, mark_program

Status = Literal["graded", "missing", "doubled", "unreadable", "other-exercise", "not-run"]
Kept = TypeVar("Kept")
Fact = Hashable
"""A boundary at one step, such as G after example 3, or one member of that boundary."""

_THE_SHEET = "this is the sheet as it was handed out, and not the file that its button saves."
_END = -1
_LEAST_LEAD = 3
"""In facts. One slip changes two: a member, and its boundary."""


class Answer(NamedTuple):
    path: str
    text: str
    marks: Sequence[Mark]
    """One for each question."""

    @property
    def answered(self) -> set[int]:
        return {place for place, mark in enumerate(self.marks) if mark.verdict != "blank"}


class Work(NamedTuple):
    """One student's files, marked."""

    status: Status
    answers: Sequence[Answer] = ()
    """The answer, or the several that make the work doubled."""
    problem: str = ""
    """Why there is no mark, unless the trouble lies in one question."""
    files: Sequence[File] = ()
    key: str = ""

    @property
    def marks(self) -> Sequence[Mark]:
        return () if self.problem else self.answers[0].marks


@dataclass
class Marker:
    assignment: Assignment
    asked: Asked
    encoding: str | None = None
    run: bool = False
    sandbox: bool = True
    _keys: "Keys" = field(default_factory=lambda: Keys([]))

    def mark_all(
        self,
        handed_in: Mapping[Student, HandedIn],
        keep: Callable[[Student, Work], Kept],
        progress: Progress | None = None,
    ) -> Iterator[tuple[Student, Kept]]:
        """`keep` runs in the worker, and takes what is wanted from the work and its files."""
        if handed_in and len(self.assignment.students) > 1:
            self._keys = Keys(self._all_facts(progress))
        jobs = ((student, list(map(File.of, own.files))) for student, own in handed_in.items())
        kept = in_parallel(lambda job: keep(job[0], self._mark(*job)), jobs)
        for done, pair in enumerate(zip(handed_in, kept, strict=True), 1):
            if progress:
                progress(f"Marked {done} of {len(handed_in)} students")
            yield pair

    def _all_facts(self, progress: Progress | None) -> Iterator[tuple[Student, set[Fact]]]:
        students = self.assignment.students
        for done, pair in enumerate(zip(students, in_parallel(self._facts, students), strict=True)):
            if progress:
                progress(f"Read {done} of {len(students)} keys")
            yield pair

    def _facts(self, student: Student) -> set[Fact]:
        kinds = [self.asked.algorithm, *(question.kind for question in self.assignment.questions)]
        learners: list[Learner] = ["candidate-elimination"]
        learners += ["find-s"] if "find-s" in kinds else []
        with suppress(VspaceError):  # It is reported if that student hands something in.
            return _facts_of_key(self.assignment.task_of(student).grader, learners)
        return set()

    def _mark(self, student: Student, files: Sequence[File]) -> Work:
        try:
            task = self.assignment.task_of(student)
            work = self._marked(student, task, files)
            key = self.assignment.model_answer(task) if work.status != "graded" else ""
        except VspaceError as error:
            return Work("unreadable", problem=str(error), files=files)
        return work._replace(files=files, key=key)

    def _marked(self, student: Student, task: Task, files: Sequence[File]) -> Work:
        program = self._program(files)
        texts = self._texts(student, task, files, has_program=program is not None)

        def answer(path: str, text: str) -> Answer:
            return Answer(
                path, text, self.assignment.mark(task, path, text, self.asked, program, student)
            )

        answers = _distinct([answer(p, text) for p, text in texts.items() if isinstance(text, str)])
        errors = [str(text) for text in texts.values() if not isinstance(text, str)]
        if errors and not answers:
            return Work("unreadable", problem=" ".join(errors))
        if len(answers) > 1 and not errors:
            answers = self._joined(answers, answer)
        if len(answers) + len(errors) > 1:
            return Work("doubled", answers, f"doubled: {series(texts)} were handed in. Keep one.")
        (only,) = answers or [_only_a_program(answer(files[0].path, ""), files)]
        if owners := self._other_owners(student, task, only):
            problem = f"{only.path} fits the exercise of {series(owners, 'or', most=3)}."
            return Work("other-exercise", [only], problem)
        if all(mark.earned is not None for mark in only.marks):
            return Work("graded", [only])
        waits = program and not self.run and any(is_program(file.path) for file in files)
        return Work("not-run" if waits else "unreadable", [only])

    def _program(self, files: Sequence[File]) -> ProgramMark | None:
        """None if no program was asked for, or if nothing was handed in that could be one."""
        asks = [question.kind == "program" for question in self.assignment.questions]
        if not any(asks):
            return None
        if not any(is_program(file.path) for file in files):
            if all(asks) or any(is_source_code(file.path) or file.error for file in files):
                return ProgramMark(None, "no .py file or notebook was handed in.", [])
            return None
        if error := next((f.error for f in files if f.error and is_program(f.path)), None):
            return ProgramMark(None, error, [])
        if not self.run:
            return ProgramMark(None, "the program was not run.", [])
        return mark_program(_as_handed_in(files), sandbox=self.sandbox)

    def _texts(
        self, student: Student, task: Task, files: Sequence[File], has_program: bool
    ) -> dict[str, str | InputError]:
        """Each file that may be an answer: its text, or why it has none."""
        if all(question.kind == "program" for question in self.assignment.questions):
            return {}
        owner = EVERYBODY if self.assignment.is_for_everybody else student
        sheet = self.assignment.path("sheets", owner, ".html")
        texts: dict[str, str | InputError] = {}
        unlikely = set()
        for file in files:
            is_aside = is_source_code(file.path) or file.is_data
            if has_program and (is_aside or is_program(file.path)):
                continue
            path = file.path + (" (again)" if file.path in texts else "")
            is_the_sheet = holds(sheet, file.data)
            text = InputError(f"{path}: {_THE_SHEET}") if is_the_sheet else file.text(self.encoding)
            texts[path] = text
            if len(files) > 1 and (
                is_aside
                or is_the_sheet
                or (isinstance(text, str) and not self.assignment.may_be_an_answer(task, text))
            ):
                unlikely.add(path)
        return {path: text for path, text in texts.items() if path not in unlikely} or texts

    def _joined(self, answers: list[Answer], mark: Callable[[str, str], Answer]) -> list[Answer]:
        """Files that answer different questions are one answer."""
        questions = self.assignment.questions
        written = {place for place, question in enumerate(questions) if question.kind != "program"}
        parts = sorted(answers, key=lambda answer: sorted(answer.answered & written))
        places = [place for part in parts for place in part.answered & written]
        if len(places) > len(set(places)):
            return answers
        whole = mark(series(part.path for part in parts), "\n".join(part.text for part in parts))
        return [whole] if whole.answered & written == set(places) else answers

    def _other_owners(self, student: Student, task: Task, answer: Answer) -> list[Student]:
        """The students whose exercise the answer is for, if that is not the student's own."""
        if self.assignment.is_for_everybody:
            return []
        signature = signature_in(answer.text)
        if signature and (signature.id, signature.code) != (student.id, task.code):
            sheets = self.assignment.sheets.items() if signature.code != task.code else ()
            ids = {signature.id, *(id for id, sheet in sheets if sheet.code == signature.code)}
            if others := [s for s in self.assignment.students if s.id in ids and s != student]:
                return others
        grades = [mark.grade for mark in answer.marks if mark.grade]
        # A named mistake gives this very run on the student's own examples.
        if all(grade.ok or grade.mistake for grade in grades):
            return []
        return self._keys.better_fits(student, _facts_of_answer(grades))


def _only_a_program(answer: Answer, files: Sequence[File]) -> Answer:
    """The other questions are blank, unless a notebook answers them beside its code."""
    if not any(file.path.lower().endswith(".ipynb") for file in files):
        return answer
    reason = "the answer may be in the notebook."
    marks = [
        mark if place in answer.answered else Mark.withheld(mark.out_of, reason)
        for place, mark in enumerate(answer.marks)
    ]
    return answer._replace(marks=marks)


def _distinct(answers: Sequence[Answer]) -> list[Answer]:
    """Without copies, such as a PDF made from the Word file, or a draft that lacks a question."""
    kept: list[Answer] = []
    for answer in sorted(answers, key=lambda answer: -len(answer.answered)):
        if not any(_adds_nothing(answer, other) for other in kept):
            kept.append(answer)
    return kept


def _adds_nothing(one: Answer, other: Answer) -> bool:
    same_marks = (_say_the_same(one.marks[place], other.marks[place]) for place in one.answered)
    return one.text.split() == other.text.split() or all(same_marks)


def _say_the_same(a: Mark, b: Mark) -> bool:
    if (a.earned, a.verdict) != (b.earned, b.verdict) or a.doubt:
        return False
    if a.grade and b.grade and not a.grade.ok:
        # Two runs that are wrong in different ways may earn the same, and are still two answers.
        facts = _facts_of_answer([a.grade])
        return bool(facts) and not a.grade.error and facts == _facts_of_answer([b.grade])
    return True


def _as_handed_in(files: Sequence[File]) -> dict[str, bytes]:
    """By the paths that the student gave them, under which a program looks for its files."""
    paths = []
    for file in files:
        senders = senders_of(file.path)
        paths.append((own_path(file.path, senders[0]) if senders else file.path).split("/"))
    outer = outer_folders(paths)
    return {"/".join(p[outer:]): f.data for p, f in zip(paths, files, strict=True) if not f.error}


def _facts_of_key(grader: Grader, learners: Iterable[Learner]) -> set[Fact]:
    key, facts = grader.keys[0], set[Fact]()
    for learner in learners:
        states = key.states(learner)
        for number, state in [*enumerate(states), (_END, states[-1])]:
            written = {name: map(key.language.show, members) for name, members in state.items()}
            facts.update(_facts(number, written))
    return facts


def _facts_of_answer(grades: Iterable[Grade]) -> set[Fact]:
    facts = set[Fact]()
    for run in (grade.read[0] for grade in grades if grade.read):
        steps = enumerate(run.steps) if run.steps else [(_END, step) for step in run.all_steps]
        for number, step in steps:
            facts.update(_facts(number, step.members))
    return facts


def _facts(number: int, boundaries: Mapping[str, Iterable[str]]) -> Iterator[Fact]:
    """The start, and a hypothesis that has no value, are in every exercise and tell nothing."""
    for name, members in boundaries.items():
        hypotheses = frozenset(map(canonical, members))
        telling = [h for h in hypotheses if any(map(str.isalnum, str(h)))]
        if number and telling:
            yield from ((number, name, part) for part in [hypotheses, *telling])


class Keys:
    """The keys of a class, indexed so that no answer has to be marked against them all.

    Marks with follow-through would give about half to a right answer to a classmate's exercise.
    """

    def __init__(self, facts: Iterable[tuple[Student, set[Fact]]]) -> None:
        self._students: list[Student] = []
        self._places: dict[Student, int] = {}
        self._holders: defaultdict[Fact, set[int]] = defaultdict(set)
        for place, (student, own) in enumerate(facts):
            self._students.append(student)
            self._places[student] = place
            for fact in own:
                self._holders[fact].add(place)

    def better_fits(self, student: Student, answer: set[Fact]) -> list[Student]:
        """The students whose keys fit the answer best, if they fit far better than its own does.

        A slip can agree with a classmate's key by chance. So that key must hold all of the answer,
        or else half of it and a third more of it than the student's own key holds.
        """
        if student not in self._places:
            return []
        holders = [self._holders.get(fact, set()) for fact in answer]
        own = sum(self._places[student] in places for places in holders)
        if len(answer) - own < _LEAST_LEAD:
            return []
        counts = Counter(chain.from_iterable(holders))
        best, size = max(counts.values(), default=0), len(answer)
        is_mostly_theirs = best >= size / 2 and best - own >= size / 3
        if best - own < _LEAST_LEAD or not (best == size or is_mostly_theirs):
            return []
        return sorted(self._students[place] for place in counts if counts[place] == best)
