"""The kinds of question. A new kind is one class here, and its name in KINDS.

A kind knows its wording, its blanks, its choices, and how to mark a reply. The sheet, the model
answer, the question banks and the marks are all made from these.
"""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar, Literal, NamedTuple

from vspace.core.examples import Instance
from vspace.core.learner import Status
from vspace.counts import magnitude
from vspace.course import distractors
from vspace.course.distractors import Choice
from vspace.course.short_answers import (
    Said,
    has_second_thoughts,
    number_in,
    parts_of,
    split_reason,
    verdict_in,
    words_in,
)
from vspace.course.task import VERDICTS, OwnSpace, Task, is_same
from vspace.errors import InputError, LimitError, option
from vspace.grading import reports
from vspace.grading.mistakes import MISTAKES, State
from vspace.grading.verdict import Asked, Doubt, Grade, Option
from vspace.text import cell, cited, plural, series, unquote
from vspace.traces.runs import NOTHING, Boundary, Learner, Scope, WrittenRun, WrittenStep
from vspace.verification.marking import ProgramMark, task_wording

FOLLOWS = "It follows rightly from your own last S and G, so it earns its marks."


class Blank(NamedTuple):
    """One box on a sheet, and one line of the file that the sheet saves."""

    label: str
    """How the line starts, such as "Q2a:" or "S3 =". """
    prompt: str
    form: Literal["number", "verdict", "instance", "hypotheses"]
    right: str
    step: int | None = None
    """The example after which it is asked, if it is part of a run."""

    @property
    def right_line(self) -> str:
        return f"{self.label} {self.right}"


class Reply(NamedTuple):
    """What a student gave for one question, and what else is needed to mark it."""

    file: str
    text: str
    """The other questions' lines are empty here, so that each line keeps its number."""
    out_of: float
    asked: Asked
    origin: Literal["sheet", "whole text", "part of a text"]
    ends: Sequence[State] = ()
    """The student's own last S and G, from each question that asks for them."""
    program: ProgramMark | None = None

    def doubt(self, *options: Option) -> Doubt | None:
        """Points at the first line."""
        lines = enumerate(self.text.split("\n"), 1)
        return next((Doubt(n, line.strip(), options) for n, line in lines if line.strip()), None)


class Mark(NamedTuple):
    """What the reply to one question earns."""

    earned: float | None
    """None if a person must decide. Round only the sum of a student's marks."""
    out_of: float
    verdict: str
    """Such as "right", "wrong at step 2", "blank" or "not graded"."""
    feedback: Sequence[str] = ()
    mistake: str | None = None
    doubt: Doubt | None = None
    """The line of the student's text that a person must look at."""
    grade: Grade | None = None
    """For a question that asks for a run or its end: the verdict as `check` gives it."""
    is_incomplete: bool = False
    """Whether something that was asked for is not in the reply."""
    says_more: bool = False
    """Whether the reply has words that were not judged. They may answer another question."""

    @staticmethod
    def withheld(out_of: float, reason: str, doubt: Doubt | None = None) -> "Mark":
        return Mark(None, out_of, "not graded", [reason], doubt=doubt)

    def unless_full(self, reason: str, reply: Reply) -> "Mark":
        """A person decides whether this mark stands, unless it is the highest."""
        if self.earned is None or self.earned >= self.out_of:
            return self
        options = (
            Option("it was read rightly", self.verdict, self.earned),
            Option("it earns its marks", "right", self.out_of),
        )
        return Mark.withheld(self.out_of, reason, reply.doubt(*options))


@dataclass(frozen=True)
class Question(ABC):
    number: int
    weight: float = 1

    kind: ClassVar[str]
    is_written: ClassVar[bool] = True
    """Whether the student's text answers it, and not a file of its own."""
    wants_open_space: ClassVar[bool] = False
    gives_the_end: ClassVar[bool] = False
    """Whether the reply has the student's last S and G."""
    follows_the_end: ClassVar[bool] = False
    """Whether a reply earns its marks if it follows from the student's last S and G."""

    @property
    def label(self) -> str:
        return f"Q{self.number}"

    @abstractmethod
    def wording(self, task: Task) -> list[str]:
        """Paragraphs of plain text. A question bank shows only the first."""

    @abstractmethod
    def blanks(self, task: Task) -> list[Blank]: ...

    @abstractmethod
    def choices(self, task: Task) -> list[list[Choice]]:
        """For each blank, the right answer and the tempting wrong ones."""

    @abstractmethod
    def mark(self, task: Task, reply: Reply) -> Mark: ...

    def obstacle(self, task: Task) -> str | None:
        """Why it cannot be asked about this exercise, if it cannot."""
        return None

    def is_worth_asking(self, task: Task) -> bool:
        return True

    def is_answered(self, reply: Reply) -> bool:
        return bool(reply.text.strip())

    def right_lines(self, task: Task, from_step: int = 0) -> list[str]:
        blanks = self.blanks(task)
        return [b.right_line for b in blanks if b.step is None or b.step >= from_step]

    def right_answer(self, task: Task, from_step: int = 0) -> list[str]:
        """As lines of feedback."""
        lines = self.right_lines(task, from_step)
        start = f", from step {from_step} on" if from_step > 1 else ""
        return [f"The right answer{start}:", *("  " + line for line in lines)] if lines else []


class ShortQuestion(Question):
    """A question with one to three short answers, which count the same."""

    @abstractmethod
    def read(self, task: Task, part: int, text: str) -> Said:
        """What the text says, or else an `InputError`."""

    @abstractmethod
    def share(self, task: Task, part: int, answer: Any) -> float:
        """From 0 for a wrong answer to 1 for the right one."""

    def own_share(self, task: Task, part: int, answer: Any, own: OwnSpace) -> float:
        """The same, if the student's own S and G were right."""
        return 0

    def faults(self, task: Task, part: int, answer: Any) -> Iterator[str]:
        """What is wrong with a wrong answer."""
        yield f"the right answer is {self.blanks(task)[part].right}."

    def mark(self, task: Task, reply: Reply) -> Mark:
        try:
            texts = enumerate(parts_of(reply.text, len(self.blanks(task))))
            answers = {part: self.read(task, part, text) for part, text in texts if text}
        except InputError as error:
            right, wrong = (
                Option("it is right", "right", reply.out_of),
                Option("it is wrong", "wrong", 0),
            )
            return Mark.withheld(reply.out_of, error.problem, reply.doubt(right, wrong))
        try:
            return self._mark_answers(task, reply, answers)
        except LimitError as error:
            reason = f"it is not right, but may follow from the student's own S and G: {error}"
            return Mark.withheld(reply.out_of, reason, reply.doubt())

    def _mark_answers(self, task: Task, reply: Reply, answers: Mapping[int, Said]) -> Mark:
        own_spaces = [OwnSpace(task.language, end) for end in reply.ends if self.follows_the_end]
        blanks, shares, feedback = self.blanks(task), {}, []
        for part, blank in enumerate(blanks):
            if part not in answers:
                feedback.append(f"{blank.label} there is no answer.")
                continue
            answer = answers[part].value
            shares[part] = self.share(task, part, answer)
            if shares[part] < 1:
                own_shares = (self.own_share(task, part, answer, own) for own in own_spaces)
                shares[part] = max([shares[part], *own_shares])
                faults = " ".join(self.faults(task, part, answer))
                feedback += [f"{blank.label} {faults}", *[FOLLOWS] * (shares[part] == 1)]
        share = sum(shares.values()) / len(blanks)
        verdict = verdict_of(share, FOLLOWS in feedback)
        feedback += self.right_answer(task) if feedback else []
        is_incomplete = len(answers) < len(blanks)
        mark = Mark(reply.out_of * share, reply.out_of, verdict, feedback)._replace(
            is_incomplete=is_incomplete, says_more=not all(said.is_all for said in answers.values())
        )
        if any(said.is_taken_back and shares[part] for part, said in answers.items()):
            sure = sum(shares[part] for part, said in answers.items() if not said.is_taken_back)
            options = (
                Option("it stands", mark.verdict, mark.earned),
                Option("it is taken back", "wrong", reply.out_of * sure / len(blanks)),
            )
            reason = "the words beside the answer may take it back."
            return Mark.withheld(reply.out_of, reason, reply.doubt(*options))
        if any(
            not said.is_all and (shares[part] < 1 or is_incomplete)
            for part, said in answers.items()
        ):
            return mark.unless_full(
                "it is not right as we read it, but it says more than we can judge.", reply
            )
        return mark


def verdict_of(share: float, follows: bool = False) -> str:
    if share == 1:
        return "follows from own S and G" if follows else "right"
    return "partly right" if share else "wrong"


_EVERY_STEP = "Fill in every box, even where nothing changes."
_LONGEST_LIST = 100
_LONGEST_GOOD_LIST = 12
_LARGEST_NUMBER = 10**100


# The kinds that ask for a run, or for its end


class Trace(Question):
    kind = "trace"
    gives_the_end = True
    learner: ClassVar[Learner] = "candidate-elimination"
    scope: ClassVar[Scope] = "steps"

    def wording(self, task: Task) -> list[str]:
        return [
            "Run candidate elimination on the examples, in order. Give S and G after each.",
            _EVERY_STEP,
        ]

    def states(self, task: Task) -> Sequence[State]:
        """At the start, and after each example."""
        return task.boundaries

    def blanks(self, task: Task) -> list[Blank]:
        return [
            Blank(f"{name}{n} =", f"{name} after example {n}", "hypotheses", task.written(hs), n)
            for n, state in enumerate(self.states(task))
            for name, hs in state.items()
            if n
        ]

    def choices(self, task: Task) -> list[list[Choice]]:
        return distractors.for_a_run(task, self.learner, self.states(task))

    def asked(self, reply: Reply) -> Asked:
        return reply.asked._replace(marks=reply.out_of)

    def mark(self, task: Task, reply: Reply) -> Mark:
        grade = self._grade(task, reply)
        feedback = list(reports.feedback(grade._replace(mark=None)))
        if grade.error:
            return Mark(None, reply.out_of, "not graded", feedback, None, grade.doubt, grade)
        is_as_asked = (grade.learner, grade.scope) == (self.learner, self.scope)
        if grade.wrong and not is_as_asked and reply.origin == "part of a text":
            reason = f"this may be the answer to another question: {grade.reasons[0]}."
            return Mark.withheld(reply.out_of, reason, reply.doubt())
        if grade.wrong:
            feedback += self.right_answer(task, grade.wrong.step if self.scope == "steps" else 0)
        earned, verdict = (
            (grade.mark, reports.verdict(grade)) if grade.wrong else (reply.out_of, "right")
        )
        run = grade.read[0]
        written = sum(len(step.boundaries) for step in run.steps[1:] or run.all_steps)
        is_incomplete = written < len(self.blanks(task))
        return Mark(
            earned, reply.out_of, verdict, feedback, grade.mistake, None, grade, is_incomplete
        )

    def _grade(self, task: Task, reply: Reply) -> Grade:
        asked = self.asked(reply)
        if reply.origin == "sheet" and (run := self._in_the_boxes(task, reply.text)):
            return task.grader.grade_run(reply.file, run, asked)
        return task.grader.grade(reply.file, reply.text, asked)

    def _in_the_boxes(self, task: Task, text: str) -> WrittenRun | None:
        """Each line that a sheet saves is one box. None if the text holds anything else."""
        blanks = {blank.label: blank for blank in self.blanks(task)}
        steps: dict[int, WrittenStep] = {}
        for number, line in enumerate(text.split("\n"), 1):
            if not line.strip():
                continue
            name, sign, answer = line.strip().partition("=")
            if not (blank := blanks.pop(name + sign, None)) or not answer.strip():
                return None
            try:
                members = dict.fromkeys(map(task.language.show, task.grader.hypotheses_in(answer)))
            except InputError:
                return None
            if (
                not members
                and name[0] != "G"
                and not any(e.positive for e in task.examples[: blank.step])
            ):
                members = {NOTHING: None}  # Until the first positive, Ø means the hypothesis.
            step = steps.setdefault(blank.step or 0, WrittenStep(number))
            step.boundaries[name[0]] = Boundary(tuple(members), number)
        if self.scope == "final":
            return WrittenRun(self.learner, final=steps[0])
        return WrittenRun(
            self.learner, [steps.get(n, WrittenStep()) for n in range(max(steps) + 1)]
        )


class Final(Trace):
    kind = "final"
    scope = "final"
    wants_open_space = follows_the_end = True

    def wording(self, task: Task) -> list[str]:
        return ["Give S and G as candidate elimination leaves them after the last example."]

    def blanks(self, task: Task) -> list[Blank]:
        return [
            Blank(f"{name} =", f"{name} after the last example", "hypotheses", task.written(hs))
            for name, hs in task.boundaries[-1].items()
        ]

    def choices(self, task: Task) -> list[list[Choice]]:
        return super().choices(task)[-2:]

    def asked(self, reply: Reply) -> Asked:
        return Asked(self.scope, self.learner, reply.out_of)

    def mark(self, task: Task, reply: Reply) -> Mark:
        mark = super().mark(task, reply)
        given = mark.grade and mark.grade.wrong and task.grader.final_state(mark.grade)
        if not given or "S" not in given:
            return mark
        ends = [task.boundaries[-1], *reply.ends]
        share = sum(any(is_same({n: given[n]}, end) for end in ends) for n in given) / len(given)
        if share * reply.out_of <= (mark.earned or 0) + 0.01:
            return mark
        feedback = [FOLLOWS, *mark.feedback] if share == 1 else mark.feedback
        verdict = verdict_of(share, follows=True)
        return mark._replace(earned=share * reply.out_of, verdict=verdict, feedback=feedback)


class FindS(Trace):
    kind = "find-s"
    learner = "find-s"
    wants_open_space, gives_the_end = True, False

    def wording(self, task: Task) -> list[str]:
        return [
            "Run Find-S on the examples, in order. Give its hypothesis h after each.",
            _EVERY_STEP,
        ]

    def states(self, task: Task) -> Sequence[State]:
        return task.guesses

    def blanks(self, task: Task) -> list[Blank]:
        return [blank._replace(right=blank.right[1:-1]) for blank in super().blanks(task)]

    def asked(self, reply: Reply) -> Asked:
        return Asked(self.scope, self.learner, reply.out_of)

    def obstacle(self, task: Task) -> str | None:
        if any(len(state["h"]) > 1 for state in task.guesses):
            return "Find-S has several hypotheses to choose from"
        return None

    def is_worth_asking(self, task: Task) -> bool:
        """h must be generalized, and not only copied from the first positive example."""
        return len({tuple(state["h"]) for state in task.guesses}) > 2


# The kinds with short answers


class Sizes(ShortQuestion):
    kind = "sizes"
    _NOUNS = ("instances instance x", "syntactic syntactically", "semantic semantically")

    def wording(self, task: Task) -> list[str]:
        return ["These numbers depend on the attributes alone, and not on the examples."]

    def blanks(self, task: Task) -> list[Blank]:
        prompts = (
            "How many different instances are there?",
            "How many syntactically different hypotheses are there? Each way to fill the places "
            f"counts, also with {task.nothing} in some of them.",
            "How many semantically different hypotheses are there? All that cover nothing count "
            "as one.",
        )
        return [
            Blank(f"{self.label}{letter}:", prompt, "number", f"{size:d}")
            for letter, prompt, size in zip("abc", prompts, task.language.sizes(), strict=True)
        ]

    def choices(self, task: Task) -> list[list[Choice]]:
        sizes = task.language.sizes()
        nouns = ("instances", "syntactic hypotheses", "semantic hypotheses")
        others = {size: f"That is the number of {n}." for size, n in zip(sizes, nouns, strict=True)}
        return [distractors.for_a_number(size, others) for size in sizes]

    def obstacle(self, task: Task) -> str | None:
        return _too_many(max(task.language.sizes()), _LARGEST_NUMBER, "the language")

    def read(self, task: Task, part: int, text: str) -> Said:
        return number_in(text, self._NOUNS[part].split())

    def share(self, task: Task, part: int, answer: int) -> float:
        return answer == task.language.sizes()[part]


def _too_many(size: float, most: int, holder: str = "the version space") -> str | None:
    return f"{holder} has {magnitude(size)} hypotheses" if size > most else None


class _AboutTheSpace(ShortQuestion):
    wants_open_space = follows_the_end = True

    def is_worth_asking(self, task: Task) -> bool:
        return task.space.status is Status.OPEN


class Count(_AboutTheSpace):
    kind = "count"

    def wording(self, task: Task) -> list[str]:
        return ["How many hypotheses are in the version space after the last example?"]

    def blanks(self, task: Task) -> list[Blank]:
        prompt = "The number of hypotheses, with those in S and G"
        return [Blank(f"{self.label}:", prompt, "number", f"{task.space.size:d}")]

    def choices(self, task: Task) -> list[list[Choice]]:
        ends = reversed(distractors.mistaken_members(task).items())  # The commonest mistake wins.
        wrong: dict[float, str] = {len(members): MISTAKES[name] for name, members in ends}
        written = {h for members in task.boundaries[-1].values() for h in members}
        wrong[len(written)] = "That counts S and G alone. The hypotheses between them count too."
        return [distractors.for_a_number(task.space.size, wrong)]

    def obstacle(self, task: Task) -> str | None:
        return _too_many(task.space.size, _LARGEST_NUMBER)

    def read(self, task: Task, part: int, text: str) -> Said:
        return number_in(text)

    def share(self, task: Task, part: int, answer: int) -> float:
        return answer == task.space.size

    def own_share(self, task: Task, part: int, answer: int, own: OwnSpace) -> float:
        return own.members is not None and answer == len(own.members)


class List(_AboutTheSpace):
    kind = "list"

    def wording(self, task: Task) -> list[str]:
        return [
            "Give every hypothesis in the version space after the last example, with those in S "
            "and G.",
            "Each wrong hypothesis cancels a right one.",
        ]

    def blanks(self, task: Task) -> list[Blank]:
        members = [task.in_angles(task.language.show(h)) for h in task.space.members()]
        return [
            Blank(f"{self.label}:", "The version space", "hypotheses", ", ".join(members) or "{}")
        ]

    def choices(self, task: Task) -> list[list[Choice]]:
        return [distractors.for_the_members(task)]

    def obstacle(self, task: Task) -> str | None:
        return _too_many(task.space.size, _LONGEST_LIST)

    def is_worth_asking(self, task: Task) -> bool:
        return 1 < task.space.size <= _LONGEST_GOOD_LIST

    def read(self, task: Task, part: int, text: str) -> Said:
        text = re.sub(r"(?i)^(?:the )?(?:vs|version space) ?(?:[=:]|is:?)", "", text)
        text = re.sub(r"(?m)^ *(?:\w{1,3}[.)]|[-•]|[SGh]\d* ?[:=]) (?= *[<\[({⟨])", "", text)
        # A word such as "between" may say that the list is only a part.
        plain = words_in(" ".join([*task.words, "and ø all but"]))
        others = " ".join(word for word in words_in(text) if word not in plain)
        with suppress(InputError):
            return Said(set(task.grader.hypotheses_in(text)), not others)
        members = set(task.grader.hypotheses_in(text, among_words=True))
        return Said(members, False, has_second_thoughts(others, "not", "if", "remove"))

    def share(self, task: Task, part: int, answer: set[Any]) -> float:
        return _overlap(answer, set(task.space.members()))

    def own_share(self, task: Task, part: int, answer: set[Any], own: OwnSpace) -> float:
        return 0 if own.members is None else _overlap(answer, set(own.members))

    def faults(self, task: Task, part: int, answer: set[Any]) -> Iterator[str]:
        members, notated = set(task.space.members()), task.language.notated
        for h in sorted(answer - members, key=notated)[:3]:
            yield f"{notated(h)} {task.misfit(h, task.examples)}."
        if missing := sorted(map(notated, members - answer)):
            yield f"The list lacks {series(missing)}."


def _overlap(given: set[Any], right: set[Any]) -> float:
    if not right:
        return not given
    return max(0, len(given & right) - len(given - right)) / len(right)


class Classify(_AboutTheSpace):
    kind = "classify"

    def wording(self, task: Task) -> list[str]:
        return [
            "What does the version space after the last example say of each new instance? It is "
            "positive if every hypothesis covers it, negative if none does, and otherwise unknown."
        ]

    def blanks(self, task: Task) -> list[Blank]:
        return [
            Blank(f"{self.label}{letter}:", task.shown(x), "verdict", task.verdict(x))
            for letter, x in zip("abc", task.unseen, strict=True)
        ]

    def choices(self, task: Task) -> list[list[Choice]]:
        return [[self._choice(task, x, verdict) for verdict in VERDICTS] for x in task.unseen]

    def _choice(self, task: Task, x: Instance, verdict: str) -> Choice:
        if verdict == task.verdict(x):
            return Choice(verdict, True)
        names = [name for name, end in task.mistaken_ends.items() if verdict in end.verdicts(x)]
        return Choice(verdict, False, distractors.explained(task.reason(x), names))

    def obstacle(self, task: Task) -> str | None:
        if not task.space.S:
            return "the version space is empty"
        return "there are too few new instances" if len(task.unseen) < len(VERDICTS) else None

    def is_worth_asking(self, task: Task) -> bool:
        return len(set(map(task.verdict, task.unseen))) == len(VERDICTS)

    def read(self, task: Task, part: int, text: str) -> Said:
        values = [unquote(cell(value)) for value in task.unseen[part]]
        return verdict_in(text, values, task.data.class_attribute.name, task.classes)

    def share(self, task: Task, part: int, answer: str) -> float:
        return answer == task.verdict(task.unseen[part])

    def own_share(self, task: Task, part: int, answer: str, own: OwnSpace) -> float:
        return answer in own.verdicts(task.unseen[part])

    def faults(self, task: Task, part: int, answer: str) -> Iterator[str]:
        yield task.reason(task.unseen[part])


class Query(_AboutTheSpace):
    kind = "query"

    def wording(self, task: Task) -> list[str]:
        return [
            "You may ask for the class of one more instance. Give one that comes closest to "
            "being covered by half of the version space. If several do, any of them is right."
        ]

    def blanks(self, task: Task) -> list[Blank]:
        best = task.shown(task.query.instance or ())
        return [Blank(f"{self.label}:", "The instance", "instance", best)]

    def choices(self, task: Task) -> list[list[Choice]]:
        """One instance for each number of votes, so that only one is best."""
        others = islice(task.new_instances(random.Random(task.code)), 100)
        seen = (e.instance for e in task.examples if None not in e.instance)
        worse = {task.space.votes(x): x for x in (*seen, *others) if not self.share(task, 0, x)}
        wrong = [
            Choice(task.shown(x), False, next(self.faults(task, 0, x)))
            for x in islice(worse.values(), 5)
        ]
        return [sorted([Choice(self.blanks(task)[0].right, True), *wrong])]

    def obstacle(self, task: Task) -> str | None:
        if obstacle := _too_many(task.space.size, _LARGEST_NUMBER):
            return obstacle
        if task.space.status is not Status.OPEN or task.query.instance is None:
            return "no instance divides the version space"
        return None if task.query.exact else "the search cannot prove which instance is best"

    def read(self, task: Task, part: int, text: str) -> Said:
        text, reason = split_reason(text, task.words)
        x = task.grader.instance_in(text.rstrip("."))
        if None in x:
            raise InputError(f"{cited(text)} is no instance: each place needs a value.")
        plain = words_in(" ".join([*task.words, "the best x query instance is"]))
        others = " ".join(word for word in words_in(text) if word not in plain)
        is_taken_back = has_second_thoughts(others, "not") or has_second_thoughts(reason)
        with suppress(InputError):
            another = task.grader.instance_in(reason)
            is_taken_back |= None not in another and another != x
        is_all = not (others or reason) and "\n" not in text.strip()
        return Said(x, is_all, is_taken_back)

    def right_answer(self, task: Task, from_step: int = 0) -> list[str]:
        return [*super().right_answer(task), "Any instance that divides as evenly is right too."]

    def share(self, task: Task, part: int, answer: Instance) -> float:
        size = task.space.size
        return abs(2 * task.space.votes(answer) - size) <= abs(2 * task.query.votes_positive - size)

    def own_share(self, task: Task, part: int, answer: Instance, own: OwnSpace) -> float:
        size = len(own.members or ())
        distance = abs(2 * own.votes(answer) - size)
        if distance == size:  # Every hypothesis says the same, so nothing is learned.
            return 0
        return distance <= 1 or all(
            distance <= abs(2 * own.votes(x) - size) for x in task.instances()
        )

    def faults(self, task: Task, part: int, answer: Instance) -> Iterator[str]:
        hypotheses = plural(int(task.space.size), "hypothesis", "hypotheses")
        yield (
            f"{task.shown(answer)} is covered by {task.space.votes(answer):,} of the {hypotheses}. "
            f"Another instance is covered by {task.query.votes_positive:,}."
        )


class Program(Question):
    kind = "program"
    is_written = False

    def wording(self, task: Task) -> list[str]:
        return task_wording()

    def blanks(self, task: Task) -> list[Blank]:
        return []

    def choices(self, task: Task) -> list[list[Choice]]:
        raise InputError(f"a quiz cannot test a program. Leave it out of {option('ask')}.")

    def is_answered(self, reply: Reply) -> bool:
        return reply.program is not None

    def mark(self, task: Task, reply: Reply) -> Mark:
        assert reply.program
        share, feedback = reply.program.share, [reply.program.summary, *reply.program.feedback]
        if share is None:
            return Mark(None, reply.out_of, "not graded", feedback)
        mistake = reply.program.mistake
        return Mark(share * reply.out_of, reply.out_of, verdict_of(share), feedback, mistake)


KINDS: dict[str, type[Question]] = {
    question.kind: question
    for question in (Trace, Final, FindS, Count, Sizes, List, Classify, Query, Program)
}
