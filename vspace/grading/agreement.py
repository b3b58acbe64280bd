"""One verdict from the verdicts on every reading of an answer, or else the line where they part.

The key can withhold a verdict here, of right as well as of wrong. It never chooses a reading.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from vspace.answers.choices import Reading
from vspace.errors import InputError
from vspace.text import series
from vspace.traces.runs import WrittenRun

_MOST_READINGS = 300


class Option(NamedTuple):
    """One way to read an answer, and what it would earn."""

    meaning: str
    """Such as "line 12 adds [?,red,?] to G"."""
    verdict: str
    """Such as "right" or "wrong at step 2"."""
    mark: float | None = None


class Doubt(NamedTuple):
    """The line that a person must look at. `options` is empty if it has no reading at all."""

    line: int
    quote: str
    options: tuple[Option, ...] = ()


class Disagreement(NamedTuple):
    line: int
    options: tuple[Option, ...]

    @property
    def is_only_about_the_mark(self) -> bool:
        return len(self.options) > 1 and len({option.verdict for option in self.options}) == 1

    def __str__(self) -> str:
        """Such as "right, unless line 12 adds [?,red,?] to G. Then it is wrong at step 2."."""
        if not self.options:
            return "the answer can be read in too many ways. End each step with the whole S and G."
        first, *others = self.options
        if self.is_only_about_the_mark:
            meanings = series((option.meaning for option in self.options), "or")
            return f"it is {first.verdict}, and the mark depends on whether {meanings}."
        others = [option for option in others if option.verdict != first.verdict]
        unless = "; or unless ".join(f"{o.meaning}, which makes it {o.verdict}" for o in others)
        return f"{first.verdict}, unless {unless}."


Judge = Callable[[Sequence[WrittenRun] | InputError], Option]
"""It gives a reading's verdict and mark. The meaning is left blank."""

Filler = Callable[[Sequence[WrittenRun]], tuple[list[WrittenRun], int, str] | None]
"""It gives the runs as they are if their unread words say what is right, with the line of the first
such words and the boundary that they are about."""


def disagreement(
    readings: Iterator[Reading[list[WrittenRun]]], judge: Judge, filled: Filler
) -> Disagreement | None:
    plainest = None
    for count, reading in enumerate(readings):
        option = judge(reading.result)
        plainest = plainest or option
        if option != plainest:
            return _at_the_turn(reading, readings, plainest, option, judge)
        if not isinstance(reading.result, InputError) and (found := filled(reading.result)):
            runs, line, name = found
            if (at_best := judge(runs)) != option:
                options = (
                    option._replace(meaning=f"line {line} does not give {name}"),
                    at_best._replace(meaning=f"line {line} implies the right {name}"),
                )
                return Disagreement(line, options)
        if count == _MOST_READINGS:
            return Disagreement(reading.choices[0].line, ())
    return None


def _at_the_turn(
    reading: Reading[list[WrittenRun]],
    later: Iterator[Reading[list[WrittenRun]]],
    plainest: Option,
    option: Option,
    judge: Judge,
) -> Disagreement:
    """Every option of the choice that made the difference. Their readings follow each other."""
    line, meanings, taken = reading.choices[reading.turn]
    found = [*[plainest] * taken, option]
    found += [judge(next(later).result) for _ in meanings[taken + 1 :]]
    options = (one._replace(meaning=text) for one, text in zip(found, meanings, strict=True))
    return Disagreement(line, tuple(options))
