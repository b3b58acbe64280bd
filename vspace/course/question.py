"""What every kind of question has: its wording, its blanks, its choices, and how to mark a reply.

The sheet, the model answer, the question banks and the marks are all made from these.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from vspace.course.distractors import Choice
from vspace.course.short_answers import (
    Said,
    parts_of,
)
from vspace.course.task import OwnSpace, Task
from vspace.errors import InputError, LimitError
from vspace.grading.mistakes import State
from vspace.grading.verdict import Asked, Doubt, Grade, Option
from vspace.verification.marking import ProgramMark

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
