"""What one concept's examples really lead to, and how an answer compares with that."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, zip_longest
from typing import Generic

from vspace.answers.vocabulary import plain
from vspace.core.examples import Example
from vspace.core.language import H, Language
from vspace.core.learner import Status, Step, generalized
from vspace.core.simple_learners import Guess, find_s
from vspace.core.space import candidate_elimination
from vspace.errors import InputError
from vspace.grading.mistakes import VARIANTS, State, reproduces
from vspace.grading.reasons import boundary_faults
from vspace.limits import Limits
from vspace.text import cells, plural, taken_apart
from vspace.traces.comparison import Difference, new_messages
from vspace.traces.runs import (
    ANYTHING,
    NOTHING,
    Boundary,
    WrittenRun,
    WrittenStep,
    canonical,
    doubt,
)
from vspace.traces.writing import MESSAGES

_MOST_REASONS = 8
_LONGEST_ECHO = 200


class Key(Generic[H]):
    def __init__(
        self,
        language: Language[H],
        examples: Sequence[Example],
        limits: Limits,
        heading: str | None,
    ) -> None:
        self.language, self.examples, self.heading = language, examples, heading
        self._limits = limits
        self._parsed: dict[str, H] = {NOTHING: language.bottom, ANYTHING: language.top}

    @cached_property
    def steps(self) -> list[Step[H]]:
        return list(candidate_elimination(self.language, self.examples, self._limits))

    @cached_property
    def _boundaries(self) -> list[State]:
        return [{"S": step.S, "G": step.G} for step in self.steps]

    @cached_property
    def guesses(self) -> list[Guess[H]]:
        return [g for g in find_s(self.language, self.examples, self._limits) if not g.check]

    @cached_property
    def _hypotheses(self) -> list[State]:
        return [{"h": guess.hypotheses} for guess in self.guesses]

    def states(self, learner: str) -> list[State]:
        """The right state at each step."""
        return self._hypotheses if learner == "find-s" else self._boundaries

    def _state_at(self, number: int, learner: str) -> State:
        """After a collapse, it stays as it is."""
        states = self.states(learner)
        return states[min(number, len(states) - 1)]

    def has_steps(self, learner: str) -> bool:
        """Whether there is more to show than the end. Find-S may print only after positives."""
        if learner == "find-s":
            return sum(example.positive for example in self.examples) > 1
        return len(self.steps) > 2

    def parse(self, text: str) -> H:
        if text not in self._parsed:
            try:
                with self._limits.deadline("Reading a hypothesis").imposed():
                    self._parsed[text] = self.language.parse(taken_apart(text))
            except InputError:
                if canonical(text) not in (NOTHING, ANYTHING) or "{" not in text:
                    raise
                self._parsed[text] = self._parsed[canonical(text)]
        return self._parsed[text]

    def understood(self, step: WrittenStep) -> State:
        """The step's hypotheses. One that is none raises a doubt."""
        state = {}
        for name, boundary in step.boundaries.items():
            members = []
            for text in boundary.members:
                try:
                    members.append(self.parse(text))
                except InputError as error:
                    raise doubt(
                        boundary.line,
                        f"{text[:_LONGEST_ECHO]} in {name} is not a hypothesis: {error}",
                    ) from None
            state[name] = members
        return state

    def first_fault(self, run: WrittenRun, needs_start: bool) -> Difference | None:
        true = self.states(run.learner)
        last = len(true) - 1
        messages = self._messages(run)
        for number, given in enumerate(run.steps):
            if number > last and (run.is_verbatim or number > len(self.examples)):
                why = (
                    "the collapse ends it"
                    if last < len(self.examples)
                    else "the data has no more rows"
                )
                return Difference(number, [f"the trace goes on, but {why}"], self.heading)
            if number == 0 and (given.instance is not None or not given.boundaries):
                faults = (
                    ["the initial S and G, from before the first instance, are missing"]
                    if needs_start
                    else []
                )
            else:
                is_whole = needs_start or number >= run.first_step
                faults = self._faults(run, number, given, is_whole)
            if faults := faults or _message_faults(*next(messages, (None, None))):
                return self._difference(number, faults)
        if 0 < len(run.steps) <= last and not self._may_end_at(len(run.steps) - 1, run):
            left = plural(len(true) - len(run.steps), "step")
            return self._difference(len(run.steps), [f"the trace stops early, with {left} to go"])
        faults = self._faults(run, last, run.final) if run.final else []
        return self._difference(last, faults) if faults else None

    def ends_right_too_soon(self, run: WrittenRun, wrong_step: int) -> bool:
        """Whether a short run goes wrong on the way, and yet its last step is the right end."""
        true = self.states(run.learner)
        if run.is_verbatim or not wrong_step < len(run.steps) < len(true):
            return False
        if run.steps[-1].is_numbered:
            return False
        last = self.understood(run.steps[-1])
        return all(set(last.get(name, ())) == set(right) for name, right in true[-1].items())

    def wrong_line(self, run: WrittenRun, number: int) -> int:
        """The line of the first boundary that is wrong at this step, or else of the step."""
        step = run.all_steps[min(number, len(run.all_steps) - 1)]
        for name, boundary in step.boundaries.items():
            with suppress(InputError):
                if self.is_right(run, number, name, list(map(self.parse, boundary.members))):
                    continue
            return boundary.line
        return step.line

    def _difference(self, number: int, reasons: list[str]) -> Difference:
        if len(reasons) > _MOST_REASONS:
            reasons[_MOST_REASONS:] = ["and more"]
        instance = str(self.examples[number - 1]) if number else None
        return Difference(number, reasons, self.heading, instance)

    def _messages(self, run: WrittenRun) -> Iterator[tuple[Status | None, Status | None]]:
        """The message that is due at each step, and the one given. Only Weka's form needs any."""
        if run.learner == "find-s":
            return iter(())
        due = [step.status if step.status in MESSAGES else None for step in self.steps]
        said = [step.message for step in run.steps]
        if run.is_verbatim and (run.has_header or any(said)):
            return zip_longest(new_messages(due), new_messages(said))
        return ((message and true, message) for true, message in zip(due, said, strict=False))

    def _faults(
        self, run: WrittenRun, number: int, given: WrittenStep, is_whole: bool = True
    ) -> list[str]:
        seen = self.examples[:number]
        if given.instance and not _is_row(given.instance, seen[-1]):
            return [f"row {seen[-1].row} is next, not {','.join(given.instance)[:_LONGEST_ECHO]}"]
        faults = []
        for name, right in self._state_at(number, run.learner).items():
            if name not in given.boundaries:
                if is_whole:
                    faults.append(f"there is no {name} at this step")
                continue
            boundary, claimed = given.boundaries[name], []
            for text in boundary.members:
                try:
                    claimed.append(self.parse(text))
                except InputError as error:
                    faults.append(f"{text[:_LONGEST_ECHO]} in {name} is not a hypothesis: {error}")
            if not self.is_right(run, number, name, claimed):
                if boundary.is_implied:
                    faults.append(f"{name} is left as it was, and it must change here")
                faults += islice(
                    boundary_faults(self.language, name, right, claimed, seen), _MOST_REASONS + 1
                )
        return faults

    def is_right(self, run: WrittenRun, number: int, name: str, claimed: Sequence[H]) -> bool:
        state = self._state_at(number, run.learner)
        if len(claimed) == len(state[name]) and set(claimed) == set(state[name]):
            return True
        if run.is_verbatim:
            return False
        if not claimed and list(state.get("G", ())) == [self.language.bottom]:
            return True  # Textbooks leave open whether G may be what covers nothing.
        if name == "G" or (number > 0 and (name, *state[name]) != ("h", self.language.bottom)):
            return False
        # S may start as row 1, and Find-S's hypothesis as the first positive.
        rows = [*self.examples[:1], *islice((e for e in self.examples if e.positive), name == "h")]
        return any(
            list(claimed) == generalized(self.language, [self.language.bottom], e.instance)
            for e in rows
        )

    def _may_end_at(self, number: int, run: WrittenRun) -> bool:
        return (
            not run.is_verbatim
            and run.learner != "find-s"
            and run.steps[number].members.get("G") == ()
        )

    def at_best(self, run: WrittenRun) -> tuple[WrittenRun, list[tuple[int, str]]]:
        """The run as it is if the words that were not understood say what is right.

        The list has the line of those words and the name, for each boundary that this changes.
        """
        changed: list[tuple[int, str]] = []

        def filled(number: int, step: WrittenStep) -> WrittenStep:
            boundaries = dict(step.boundaries)
            for name, boundary in step.boundaries.items():
                right = self._state_at(number, run.learner)[name]
                if line := self._line_that_may_mend(boundary, right, run.postscript):
                    boundaries[name] = Boundary(tuple(map(self.language.show, right)), line)
                    changed.append((line, name))
            return replace(step, boundaries=boundaries)

        steps = [filled(number, step) for number, step in enumerate(run.steps)]
        final = run.final and filled(len(self.examples), run.final)
        return replace(run, steps=steps, final=final), changed

    def _line_that_may_mend(
        self, boundary: Boundary, right: Sequence[H], postscript: Boundary | None
    ) -> int | None:
        if not (boundary.might_be or postscript):
            return None
        try:
            claimed, true = set(map(self.parse, boundary.members)), set(right)
            later = set(map(self.parse, postscript.members)) if postscript else set()
        except InputError:
            return None
        if claimed == true:
            return None
        is_fewer = claimed > true and (boundary.might_be == "fewer" or not true)
        if boundary.might_be == "any" or (boundary.might_be and is_fewer):
            return boundary.words_line
        return (
            postscript.line if postscript and (later == true or claimed ^ true <= later) else None
        )

    def mistakes(self, run: WrittenRun) -> Iterator[tuple[str, ...]]:
        """The variants of the learner that reproduce the answer."""
        return self._reproducing(run, VARIANTS[run.learner])

    def gives(self, run: WrittenRun) -> bool:
        """Whether the right learner reproduces the answer's boundaries."""
        return () in self._reproducing(run, [()])

    def _reproducing(
        self, run: WrittenRun, variants: Sequence[tuple[str, ...]]
    ) -> Iterator[tuple[str, ...]]:
        steps = [self.understood(step) for step in run.steps[1:]]
        for index, step in enumerate(run.steps[1:]):
            if "h" in step.boundaries and step.boundaries["h"].is_implied:
                steps[index] = {}  # Find-S may print only after positives.
        end = self.understood(run.final) if run.final else None
        for variant in variants if any(steps) or end is not None else ():
            if reproduces(self.language, self.examples, run.learner, variant, steps, end):
                yield variant


def _message_faults(due: Status | None, said: Status | None) -> list[str]:
    if said and said != due:
        return [f'the trace says "{MESSAGES[said]}", which is not so']
    return [f'the line "{MESSAGES[due]}" is missing'] if due and not said else []


def _is_row(given: Sequence[str], example: Example) -> bool:
    """Whether the cells are this row, with its class or without."""
    row = list(map(plain, cells(str(example))))
    at = len(row) - 1 if example.label_at is None else example.label_at
    instance, written = row[:at] + row[at + 1 :], list(map(plain, given))
    if (
        [plain(text.strip("<>()")) for text in given[: len(instance)]]
        == instance
        != written[: len(instance)]
    ):
        return True  # As in <big,red>,+
    return written in (
        row,
        instance,
        [*instance, "+" if example.positive else "-"],
        [*instance, example.sign],
    )
