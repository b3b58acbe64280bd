"""The kinds of question. A new kind is one class here, and its name in KINDS."""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, ClassVar

from vspace.core.examples import Instance
from vspace.core.learner import Status
from vspace.counts import magnitude
from vspace.course import distractors
from vspace.course.distractors import Choice
from vspace.course.question import FOLLOWS, Blank, Mark, Question, Reply, ShortQuestion, verdict_of
from vspace.course.short_answers import (
    Said,
    has_second_thoughts,
    number_in,
    split_reason,
    verdict_in,
    words_in,
)
from vspace.course.task import VERDICTS, OwnSpace, Task, is_same
from vspace.errors import InputError, option
from vspace.grading import reports
from vspace.grading.mistakes import MISTAKES, State
from vspace.grading.verdict import Asked, Grade
from vspace.text import cell, cited, plural, series, unquote
from vspace.traces.runs import NOTHING, Boundary, Learner, Scope, WrittenRun, WrittenStep
from vspace.verification.marking import task_wording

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
