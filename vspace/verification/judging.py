"""One trial of a program: write the file, run the program, and judge what it prints."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NamedTuple

from vspace.grading.key import Key
from vspace.grading.mistakes import State
from vspace.grading.verdict import Asked, Grade, Grader
from vspace.limits import DEFAULT_LIMITS
from vspace.model import Model
from vspace.traces.runs import NOTHING, Boundary, Learner, WrittenRun, WrittenStep, canonical
from vspace.verification.layouts import Layout
from vspace.verification.printout import (
    PYTHON_WORDS,
    Format,
    ends_with_S_and_G,
    format_of,
    may_hold_G,
)
from vspace.verification.running import Outcome, Runner
from vspace.verification.trials import Trial

MAX_READ = 200_000
"""The most characters of one run's output that are read. A trial has only a few rows."""

_NAME = "the output"
_MISREAD = "the output could not be read with certainty. Put S = and G = before the final sets."
_TRACEBACK = re.compile("Traceback|Exception")
_ON_PURPOSE = re.compile(
    r'File "(?![^"]*(?:-packages|lib.python))[^"]*", line .*\n.*\b(?:raise|assert)\b.*\n'
    r"(?: .*\n)*\S.*\s*\Z"
)
"""The end of a traceback whose error the program's own code has raised."""
_GIVING_UP = re.compile(
    r"(?i)collaps|consisten|contradi|conflict|empty|insufficient|impossible|no hypoth"
)
"""For the errors of other languages."""


class Result(NamedTuple):
    trial: Trial
    text: str
    """The data file."""
    outcome: Outcome
    grader: Grader
    grade: Grade
    failure: str | None = None
    """How the program failed to run to its end, if that counts against it."""
    steps: Grade | None = None
    """The grade of all the steps, where only the end was counted."""

    @property
    def kind(self) -> Literal["right", "wrong", "crashed", "stopped", "unread"]:
        if self.failure:
            return "stopped" if self.outcome.stopped else "crashed"
        return "right" if self.grade.ok else "wrong" if self.grade.wrong else "unread"

    @property
    def has_failed(self) -> bool:
        return self.kind not in ("right", "unread")

    @property
    def is_too_much(self) -> bool:
        """Whether the program had to be stopped, or printed more than is read."""
        return bool(self.outcome.stopped) or len(self.outcome.output) > MAX_READ

    @property
    def end(self) -> State | None:
        """The last S and G, or h, that the program printed."""
        return self.grader.final_state(self.grade)

    @property
    def variants(self) -> list[tuple[str, ...]]:
        """The known mistakes that would print the same."""
        is_read = self.kind in ("right", "wrong") and self.grade.read
        return list(self.grader.keys[0].mistakes(self.grade.read[0])) if is_read else []


@dataclass
class Tester:
    """Tests one program on files of one layout."""

    runner: Runner
    layout: Layout
    asked: Asked
    """With `require` None, the steps are read too, but only the end counts."""
    counts_steps: bool = False
    """Whether steps count even so, if they can be read."""
    learner: Learner | None = None
    """The learner that the program has shown itself to be."""
    usual_error: str | None = None
    """An error that comes after the answer in every run, such as that of a notebook's last cell."""
    may_print_G: bool = False
    """Whether the user has asked for Find-S, so that S and G beside it do not matter."""
    _format: Format | None = None
    _usual_words: set[str] = field(default_factory=set)
    """What it prints while some hypothesis fits."""

    def test(self, trial: Trial) -> Result:
        trial = trial if self.layout.form == "arff" else trial.as_in_rows()
        return self.judge(trial, self.run(trial))

    def run(self, trial: Trial, with_file: bool = True) -> Outcome:
        layout = self.layout
        answers = {
            r"file|path|csv": layout.file or "data.csv",
            r"press|continue": "",
            r"(number|many).*(attribute|feature)": str(len(trial.attributes)),
            r"(number|many).*(example|row|instance|sample)": str(len(trial.examples)),
            r"positive.*(label|value|class)": layout.labels[0],
            r"negative.*(label|value|class)": layout.labels[1],
            r"(target|class|label).*(column|attribute|name)": layout.class_name,
        }
        text = layout.text(trial) if with_file else None
        return self.runner.run(text, layout.file, layout.form, answers)

    def judge(self, trial: Trial, outcome: Outcome) -> Result:
        data = self.layout.dataset(trial)
        grader = Grader.of(Model.untrained(data, trial.language, {}, DEFAULT_LIMITS), data)
        result = Result(trial, self.layout.text(trial), outcome, grader, Grade(_NAME))
        if outcome.stopped:
            return result._replace(failure=outcome.stopped)
        if len(outcome.output) > MAX_READ:
            too_long = f"the output has over {MAX_READ:,} characters, and was not read."
            return result._replace(grade=Grade(_NAME, error=too_long))
        collapse = None if self.asked.algorithm == "find-s" else _collapse_step(grader.keys[0])
        gives_up = self._gives_up(result, collapse is not None)
        result = self._graded(result, collapse, gives_up)
        if not outcome.code or gives_up or outcome.error == self.usual_error:
            return result
        # Where the answer is whole and right, what a script does after it is no part of learning.
        if self.runner.program.cells and result.grade.ok and collapse is None:
            return result
        if outcome.our_lack:
            return result._replace(grade=Grade(_NAME, error=outcome.our_lack))
        return result._replace(failure=outcome.failure)

    def _gives_up(self, result: Result, collapses: bool) -> bool:
        """Whether it sees that no hypothesis fits: it leaves, or says what it never says else."""
        outcome = result.outcome
        has_crashed = bool(outcome.code and _TRACEBACK.search(outcome.errors))
        words = _words(outcome.output + ("" if outcome.code else outcome.errors))
        if not collapses:
            self._usual_words |= words
            return False
        if has_crashed and (
            _ON_PURPOSE.search(outcome.errors[-2000:]) or _GIVING_UP.search(outcome.error)
        ):
            return outcome.error != self.usual_error
        data = _words(result.text + " ".join(self.layout.labels))
        news = words - self._usual_words - data - PYTHON_WORDS
        return (outcome.code > 0 and not has_crashed) or bool(news)

    def _graded(self, result: Result, collapse: int | None, gives_up: bool) -> Result:
        grader, output = result.grader, result.outcome.output
        adjust = partial(_forgiven, collapse=collapse, gives_up=gives_up)
        only_the_end = self.asked._replace(require="final")
        grade, steps = grader.grade(_NAME, output, self.asked, adjust), None
        if not (grade.ok or self.asked.require or self._counts(grade)):
            grade, steps = grader.grade(_NAME, output, only_the_end, adjust), grade
        if grade.wrong and self.learner not in (None, grade.learner):
            grade = Grade(_NAME, error=_MISREAD)
        if self.asked.require != "steps" and not (grade.wrong and grade.scope == "steps"):
            grade = self._by_its_format(
                result, grade, lambda text: grader.grade(_NAME, text, only_the_end, adjust)
            )
        if self._may_be_misread(result, grade):
            grade = Grade(_NAME, error=_MISREAD)
        if grade.error and collapse is not None:  # noqa: SIM102
            if gives_up or not grader.may_be_an_answer(output):
                grade = Grade(_NAME)  # Where nothing fits, there is nothing to print.
        return result._replace(grade=grade, steps=steps)

    def _by_its_format(self, result: Result, grade: Grade, graded: Callable[[str], Grade]) -> Grade:
        """The format is learned from the first right answer that the program prints."""
        output, trial = result.outcome.output, result.trial
        if self._format is None and trial.has_both_classes:
            formats = (format_of(output, trial, learner) for learner in self._learners(grade))
            if (found := next(filter(None, formats), None)) and grade.wrong:
                return Grade(_NAME, error=_MISREAD)
            # One member of G does not show how the program sets members apart.
            if found and ("h" in found.places or len(trial.states()[-1]["G"]) > 1):
                self._format = found
        if grade.ok or not (self._format and (plain := self._format.answer_in(output, trial))):
            return grade
        second = graded(plain)
        is_better = second.ok or (grade.error and second.wrong)
        return second if is_better and self.learner in (None, second.learner) else grade

    def _may_be_misread(self, result: Result, grade: Grade) -> bool:
        """The last check. It can withhold a verdict, and never gives one."""
        output, trial = result.outcome.output, result.trial
        is_find_s = grade.learner == "find-s" and not self.may_print_G
        if not grade.wrong:
            return grade.ok and is_find_s and may_hold_G(output, trial)
        is_about_the_end = grade.scope == "final" and self.asked.require != "steps"
        is_unsure = is_find_s or (is_about_the_end and not self._format)
        return is_unsure and ends_with_S_and_G(output, trial)

    def _learners(self, grade: Grade) -> list[Learner]:
        """Those that the program may be."""
        if self.asked.algorithm:
            return [self.asked.algorithm]
        has_G = self.runner.program.speaks_of_G if grade.error else grade.learner != "find-s"
        return ["candidate-elimination"] if has_G else ["candidate-elimination", "find-s"]

    def _counts(self, steps: Grade) -> bool:
        """A program that prints only S after a positive does not say that G stayed as it was."""
        if not (self.counts_steps and steps.wrong):
            return False
        wrong = steps.read[0].steps[steps.wrong.step :][:1]
        return not any(b.is_implied for step in wrong for b in step.boundaries.values())


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", text))


def _collapse_step(key: Key[Any]) -> int | None:
    """The step from which textbooks differ: a collapse, or only the empty hypothesis left."""
    ends = (k for k, step in enumerate(key.steps) if set(step.G) <= {key.language.bottom})
    return next(ends, None)


def _forgiven(run: WrittenRun, key: Key[Any], collapse: int | None, gives_up: bool) -> WrittenRun:
    """The run as sets, and right from the collapse on if the program saw that it was over."""
    run = replace(
        run,
        steps=list(map(_as_sets, run.steps)),
        final=run.final and _as_sets(run.final),
        is_verbatim=False,
    )
    if collapse is None or run.learner == "find-s":
        return run
    given = [
        step
        for step in run.steps[collapse : collapse + 1]
        if not all(boundary.is_implied for boundary in step.boundaries.values())
    ]
    last = given[0] if given else run.final
    is_empty = last is None or all(
        canonical(h) == NOTHING for members in last.members.values() for h in members
    )
    if not (is_empty or gives_up) or 0 < len(run.steps) < collapse:
        return run
    show = key.language.show
    right = [
        WrittenStep(0, {name: Boundary(tuple(map(show, state[name])), 0) for name in state})
        for state in key.states(run.learner)
    ]
    steps = run.steps and run.steps[:collapse] + right[collapse:]
    return replace(run, steps=steps, final=right[-1])


def _as_sets(step: WrittenStep) -> WrittenStep:
    """No member twice, and none in G that covers nothing."""
    boundaries = {}
    for name, boundary in step.boundaries.items():
        members = (h for h in boundary.members if name != "G" or canonical(h) != NOTHING)
        boundaries[name] = boundary._replace(members=tuple(dict.fromkeys(members)))
    return replace(step, boundaries=boundaries)
