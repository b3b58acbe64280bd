"""Which settings make a command fail? Each run of the command is an example to learn from."""

import os
import re
import shlex
import subprocess
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import Any, Literal, NamedTuple

from vspace.core.examples import Attribute, Instance, Value, checked_instance
from vspace.core.learner import Status
from vspace.errors import InputError, option
from vspace.model.version_space import VersionSpace
from vspace.text import cited, exact, series, suggestion

_SKIP = 125
_STANDARD_ERROR = 2
_SHELLS = ("sh", "ash", "bash", "dash", "ksh", "mksh", "zsh", "csh", "tcsh", "fish")
_WITH_A_SHELL = """sh -c '... "$1"' sh {NAME}"""


class CommandTest:
    """A command that judges settings by its exit code, as for git bisect run.

    It is split into words first, and then {NAME} becomes a value, so no value can split.
    """

    def __init__(self, text: str, attributes: Sequence[Attribute]) -> None:
        test = option("test")
        try:
            self._words = shlex.split(text)
        except ValueError as error:
            raise InputError(
                f"{test} cannot be split into words: {error}. Check its quotes."
            ) from None
        if not self._words:
            raise InputError(f"{test} is empty. Give a command, such as './build.sh {{NAME}}'.")
        names = [attribute.name for attribute in attributes]
        self._places = re.compile("|".join(re.escape(f"{{{name}}}") for name in names))
        unused = [name for name in names if not any(f"{{{name}}}" in w for w in self._words)]
        if split := [name for name in unused if f"{{{name}}}" in text]:
            raise InputError(f"{test} is split into words first, so put {{{split[0]}}} in quotes.")
        # Other braces may be the command's own, unless they look like a slip for a missing name.
        others = re.findall(
            r"(?<!\$)\{([^\W\d][\w-]*)\}", self._places.sub("", " ".join(self._words))
        )
        if others and unused:
            raise InputError(
                f"{test} has {{{others[0]}}}, and there is no attribute {cited(others[0])}. "
                + suggestion(others[0], unused)
            )
        self.notes: list[str] = []
        """What looks like a mistake, but may be meant."""
        if unused:
            self.notes.append(f"the command never sees {series(map(cited, unused))}. Add {{NAME}}.")
        if places := self._places.findall(" ".join(_shell_scripts(self._words))):
            self.notes.append(
                f"{places[0]} stands inside a shell's script, so a value such as 'x; rm y' would "
                f"run as code. Pass it as an argument: {_WITH_A_SHELL.replace('{NAME}', places[0])}"
            )

    def __call__(self, settings: Mapping[str, Value]) -> bool | None:
        """Whether it fails with these settings, or None if it cannot tell."""

        def value(place: re.Match[str]) -> str:
            found = settings[place[0][1:-1]]
            return exact(found) if isinstance(found, int | float) else found or ""

        words = [self._places.sub(value, word) for word in self._words]
        try:
            # Its output joins our notes, so that standard output holds only results.
            code = subprocess.run(
                words, stdin=subprocess.DEVNULL, stdout=_STANDARD_ERROR
            ).returncode
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot run {cited(words[0])}: {getattr(error, 'strerror', error)}. "
                f"No shell reads {option('test')}: name a program, or use {_WITH_A_SHELL}"
            ) from None
        if not 0 <= code <= _SKIP:
            ending = f"was killed by signal {-code}" if code < 0 else f"exited {code}"
            raise InputError(
                f"{cited(shlex.join(words))} {ending}, which stops the search. "
                "Exit 0 to pass, 1 to 124 to fail, or 125 to skip. "
                "To count a crash as a failure, use sh -c '\"$@\" || exit 1' sh COMMAND"
            )
        return None if code == _SKIP else code != 0


def _shell_scripts(words: Sequence[str]) -> Iterator[str]:
    """The words that a shell runs as code, as in sh -c SCRIPT or env bash -e -c SCRIPT."""
    in_options = has_c = False
    for before, word in pairwise(["", *words]):
        if not in_options:
            in_options, has_c = os.path.basename(word).removesuffix(".exe") in _SHELLS, False
        elif word.startswith(("-", "+")):
            has_c = has_c or ("c" in word and not word.startswith("--"))
        elif not re.fullmatch(r"[-+][a-zA-Z]*[oO]", before):  # -o takes a word, as in -o pipefail.
            in_options = False
            if has_c:
                yield word


Test = Callable[[Mapping[str, Value]], bool | None]
"""From each attribute's value to whether that fails, or None if it cannot be tested."""

Outcome = Literal["fails", "passes", "skipped"]


class TestRun(NamedTuple):
    instance: Instance
    outcome: Outcome
    tries: int
    is_check: bool
    """Whether every surviving hypothesis foretold the outcome, so that it tested them all."""


class Cause(NamedTuple):
    status: Status
    """Converged on one cause, still open, or collapsed because no single cause fits."""
    cause: tuple[Any, ...]
    """S: settings that are enough for a failure."""
    unsettled: tuple[str, ...]
    """The attributes of which no run could tell whether they matter."""
    runs: tuple[TestRun, ...]


def find_cause(
    space: VersionSpace[Any],
    test: str | Test,
    failing: Sequence[Value] | None = None,
    *,
    pool: Iterable[Sequence[Value]] | None = None,
    repeat: int = 1,
    on_run: Callable[[TestRun], None] | None = None,
) -> Cause:
    """Teach the space by running `test`, a function or a command, until no run would teach it.

    Runs stay close to the configuration that is known to be `failing`. One passes only if it
    passes `repeat` times. `on_run` is called as soon as the space has learned from a run.
    """
    attributes = space.language.attributes
    if repeat < 1:
        raise InputError(f"{option('repeat')} is a number of runs. Give 1 or more.")
    judge = CommandTest(test, attributes) if isinstance(test, str) else test
    if isinstance(judge, CommandTest) and judge is not test:
        for note in judge.notes:
            warnings.warn(note, stacklevel=2)
    if failing is not None:
        failing = checked_instance(attributes, failing)
        space.learn_one(failing, positive=True)
    space.state.require_finite("end to the runs")
    if pool is None and all(len(attribute.values) == 1 for attribute in attributes):
        raise InputError(
            "each attribute has only one value, so there is nothing to change. Declare the others, "
            "or show them in a row that passes or has no class."
        )
    rows = None if pool is None else [checked_instance(attributes, x) for x in pool]
    plan = _Plan(space, failing, rows)
    for x in plan.configurations():
        is_check = space.state.verdict(x) != "undecided"
        settings = {a.name: value for a, value in zip(attributes, x, strict=True)}
        outcome, tries = _tried(judge, settings, repeat)
        if outcome != "skipped":
            space.learn_one(x, positive=outcome == "fails")
        plan.runs[x] = TestRun(x, outcome, tries, is_check)
        if on_run:
            on_run(plan.runs[x])
    return Cause(space.status, space.S, plan.unsettled(), tuple(plan.runs.values()))


def _tried(test: Test, settings: Mapping[str, Value], repeat: int) -> tuple[Outcome, int]:
    """A flaky fault hides more often than it is faked, so one failure settles it."""
    for tries in range(1, repeat + 1):
        fails = test(settings)
        if fails is None or fails:
            return "skipped" if fails is None else "fails", tries
    return "passes", repeat


class _Plan:
    """What to run next. Each choice is made only when the runs before it are learned."""

    def __init__(
        self, space: VersionSpace[Any], failing: Instance | None, pool: list[Instance] | None
    ) -> None:
        self.runs: dict[Instance, TestRun] = {}
        self._space, self._given, self._pool = space, failing, pool
        self._attributes = space.language.attributes

    def configurations(self) -> Iterator[Instance]:
        if self._pool is not None:
            while x := self._space.query(
                row for row in self._pool if row not in self.runs
            ).instance:
                yield x
            return
        while self._space.state.has_no_positive and (x := next(self._open(self._probes()), None)):
            yield x
        if self._space.S and not self._space.state.has_no_positive:
            failing = self._failing()
            # One change at a time, so that no failure can lean on a setting that the first lacks.
            yield from self._open(self._changes(failing))
            while x := next(self._open(self._detours(failing)), None):
                yield x
            if self.runs:
                yield from self._checks(failing)

    def _open(self, candidates: Iterable[Instance]) -> Iterator[Instance]:
        return (x for x in candidates if x not in self.runs and self._verdict(x) == "undecided")

    def _verdict(self, x: Instance) -> str:
        return self._space.state.verdict(x)

    def _with(self, outcome: Outcome) -> list[Instance]:
        return [x for x, run in self.runs.items() if run.outcome == outcome]

    def _failing(self) -> Instance:
        """The first failure, or after loading a model one like it, with no value missing."""
        known = self._given or next(iter(self._with("fails")), None)
        known = known or self._space.language.witness(self._space.S[0])
        pairs = zip(self._attributes, known, strict=True)
        return tuple(next(iter(a.values), 0) if v is None else v for a, v in pairs)

    def _changes(self, x: Instance) -> Iterator[Instance]:
        """With another value for one nominal attribute."""
        for i, attribute in enumerate(self._attributes):
            yield from (_set(x, i, value) for value in attribute.values if value != x[i])

    def _halving(self) -> Iterator[Instance]:
        """The best query, or if that was skipped, the numbers next to those skipped."""
        if x := self._space.query().instance:
            yield x
        for x in self._with("skipped"):
            for i, value in enumerate(x):
                if isinstance(value, int | float):
                    yield from (_set(x, i, value - 1), _set(x, i, value + 1))

    def _probes(self) -> Iterator[Instance]:
        """In search of a first failure."""
        yield from self._halving()
        for x in self._with("skipped"):
            yield from self._changes(x)

    def _detours(self, failing: Instance) -> Iterator[Instance]:
        """What single changes leave open: numbers, and skipped changes along with others."""
        yield from self._halving()
        yield from self._changes(self._farthest(failing, "positive"))
        yield self._farthest(failing, "positive", "undecided")

    def _farthest(self, x: Instance, *verdicts: str) -> Instance:
        """With every value changed that can be, while the verdict stays one of these."""
        for i, attribute in enumerate(self._attributes):
            # Runs try the first values first, so the last are the better check.
            others = (_set(x, i, value) for value in reversed(attribute.values) if value != x[i])
            x = next((other for other in others if self._verdict(other) in verdicts), x)
        return x

    def _checks(self, failing: Instance) -> Iterator[Instance]:
        """A query never contradicts the space, as either answer fits. These runs can.

        With two causes, neither is needed, and what they share is not enough on its own.
        And a test that has never passed may fail for a reason that is no setting.
        """
        if (alone := self._farthest(failing, "positive")) not in self.runs:
            yield alone
        elif failing not in self.runs and len(self._with("fails")) < 2:
            yield failing  # The data may have its classes the wrong way round.
        if not self._with("passes"):
            mended = (x for x in self._changes(failing) if self._verdict(x) == "negative")
            yield from islice((x for x in mended if x not in self.runs), 1)

    def unsettled(self) -> tuple[str, ...]:
        if self._space.status is not Status.OPEN or self._space.state.has_no_positive:
            return ()
        failing = self._failing()
        return tuple(
            a.name
            for i, a in enumerate(self._attributes)
            if any(self._verdict(_set(failing, i, v)) == "undecided" for v in (*a.values, None))
        )


def _set(x: Instance, i: int, value: Value) -> Instance:
    return (*x[:i], value, *x[i + 1 :])
