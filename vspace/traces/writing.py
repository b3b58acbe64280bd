"""The text of a trace. Scripts compare it byte for byte."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic

from vspace.languages.language import H, Language
from vspace.learners.step import Guess, Status, Step
from vspace.notation import printable

START = "Initializing VersionSpace"
CONVERGED = "Version Space converged to a single hypothesis."
COLLAPSED = "Language is insufficient to describe the concept."
MESSAGES = {Status.CONVERGED: CONVERGED, Status.COLLAPSED: COLLAPSED}


def class_heading(value: str) -> str:
    return f"Class: {printable(value)}"


class _Boundary(Generic[H]):
    """Writes one boundary step after step, spelling out only the members that are new."""

    def __init__(self, language: Language[H]) -> None:
        self._show = language.show
        self._members: Sequence[H] = ()
        self._texts: list[str] = []
        self._text = "[]"

    def text(self, members: Sequence[H]) -> str:
        if members != self._members:
            known, show = dict(zip(self._members, self._texts, strict=True)).get, self._show
            self._members, self._texts = members, [known(h) or show(h) for h in members]
            self._text = f"[{', '.join(self._texts)}]"
        return self._text


def trace_lines(language: Language[H], steps: Iterable[Step[H]]) -> Iterator[str]:
    """The lines of the Weka trace, without line ends, as the steps come."""
    specific, general = _Boundary(language), _Boundary(language)
    for step in steps:
        yield START if step.example is None else f"Instance: {step.example}"
        yield from _state(step, specific, general)


def state_lines(language: Language[H], step: Step[H]) -> Iterator[str]:
    """S, G and the message of one step."""
    return _state(step, _Boundary(language), _Boundary(language))


def _state(step: Step[H], specific: _Boundary[H], general: _Boundary[H]) -> Iterator[str]:
    status = step.status
    yield f"S = {specific.text(step.S)}"
    yield f"G = {general.text(step.S if status is Status.CONVERGED else step.G)}"
    if status in MESSAGES:
        yield MESSAGES[status]


def guess_trace_lines(
    language: Language[H], title: str, guesses: Iterable[Guess[H]], as_set: bool
) -> Iterator[str]:
    """The trace of a learner that keeps hypotheses and no boundaries."""
    before: Guess[H] | None = None
    boundary = _Boundary(language)
    for guess in guesses:
        if guess.example is None:
            yield f"Initializing {title}"
        elif guess.check and before:
            ruled_out = [language.show(h) for h in before.hypotheses if h not in guess.hypotheses]
            outcome = f"covered by {', '.join(ruled_out)}" if ruled_out else "not covered"
            yield f"Checking: {guess.example} is {outcome}"
        else:
            yield f"Instance: {guess.example}"
        if not guess.check:
            yield from _held(language, guess, boundary if as_set else None)
        before = guess
    if before and before.check:
        yield from guess_lines(language, before, as_set)


def guess_lines(language: Language[H], guess: Guess[H], as_set: bool) -> Iterator[str]:
    return _held(language, guess, _Boundary(language) if as_set else None)


def _held(language: Language[H], guess: Guess[H], as_set: _Boundary[H] | None) -> Iterator[str]:
    if as_set:
        yield f"VersionSpace = {as_set.text(guess.hypotheses)}"
    else:
        yield from (f"h = {language.show(h)}" for h in guess.hypotheses)
    if not guess.hypotheses:
        yield COLLAPSED
    elif as_set and len(guess.hypotheses) == 1:
        yield CONVERGED
