"""The text of a trace. Scripts compare it byte for byte."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Generic

from vspace.core.language import H, Language
from vspace.core.learner import Status, Step
from vspace.text import printable

if TYPE_CHECKING:
    from vspace.core.simple_learners import Guess

START = "Initializing VersionSpace"
CONVERGED = "Version Space converged to a single hypothesis."
COLLAPSED = "Language is insufficient to describe the concept."
MESSAGES = {Status.CONVERGED: CONVERGED, Status.COLLAPSED: COLLAPSED}
_NO_MORE = object()
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def class_heading(value: str) -> str:
    return f"Class: {printable(value)}"


def label(language: Language[H], name: str, number: int | None) -> str:
    """Such as S, or in Mitchell's notation S₂."""
    if language.notation == "weka" or number is None:
        return name
    return name + str(number).translate(_SUBSCRIPTS)


def _brackets(language: Language[H]) -> tuple[str, str]:
    return ("[", "]") if language.notation == "weka" else ("{", "}")


def set_text(language: Language[H], members: Iterable[str]) -> str:
    opening, closing = _brackets(language)
    return f"{opening}{', '.join(members)}{closing}"


class _BoundaryWriter(Generic[H]):
    """Writes one boundary step after step, spelling out only the members that are new."""

    def __init__(self, language: Language[H], name: str) -> None:
        self._language, self._name = language, name
        self._members: Sequence[H] = ()
        self._texts: list[str] = []
        self._text = ""

    def line(self, members: Sequence[H], number: int | None) -> str:
        language = self._language
        if members != self._members:
            self._texts = self._texts_of(members)
            self._members, self._text = members, ", ".join(self._texts)
        opening, closing = _brackets(language)
        return f"{label(language, self._name, number)} = {opening}{self._text}{closing}"

    def _texts_of(self, members: Sequence[H]) -> list[str]:
        """Survivors stand first and keep their order, so one pass finds them."""
        texts, waiting = [], iter(members)
        first = next(waiting, _NO_MORE)
        for old, text in zip(self._members, self._texts, strict=True):
            if old is first:
                texts.append(text)
                first = next(waiting, _NO_MORE)
        texts += self._language.all_notated(members[len(texts) :])
        return texts


def trace_lines(language: Language[H], steps: Iterable[Step[H]]) -> Iterator[str]:
    """The lines of the Weka trace, without line ends, as the steps come."""
    specific, general = _BoundaryWriter(language, "S"), _BoundaryWriter(language, "G")
    for number, step in enumerate(steps):
        yield START if step.example is None else f"Instance: {step.example}"
        yield from _state(step, number, specific, general)


def state_lines(language: Language[H], step: Step[H]) -> Iterator[str]:
    """S, G and the message of one step."""
    return _state(step, None, _BoundaryWriter(language, "S"), _BoundaryWriter(language, "G"))


def _state(
    step: Step[H], number: int | None, specific: _BoundaryWriter[H], general: _BoundaryWriter[H]
) -> Iterator[str]:
    status = step.status
    yield specific.line(step.S, number)
    yield general.line(step.S if status is Status.CONVERGED else step.G, number)
    if status in MESSAGES:
        yield MESSAGES[status]


def guess_trace_lines(
    language: Language[H], title: str, guesses: Iterable["Guess[H]"], as_set: bool
) -> Iterator[str]:
    """The trace of a learner that keeps hypotheses and no boundaries."""
    before: Guess[H] | None = None
    boundary = _BoundaryWriter(language, "VersionSpace")
    for number, guess in enumerate(guesses):
        if guess.example is None:
            yield f"Initializing {title}"
        elif guess.check and before:
            ruled_out = [
                language.notated(h) for h in before.hypotheses if h not in guess.hypotheses
            ]
            outcome = f"covered by {', '.join(ruled_out)}" if ruled_out else "not covered"
            yield f"Checking: {guess.example} is {outcome}"
        else:
            yield f"Instance: {guess.example}"
        if not guess.check:
            yield from _held(language, guess, number, boundary if as_set else None)
        before = guess
    if before and before.check:
        yield from guess_lines(language, before, as_set)


def guess_lines(language: Language[H], guess: "Guess[H]", as_set: bool) -> Iterator[str]:
    return _held(
        language, guess, None, _BoundaryWriter(language, "VersionSpace") if as_set else None
    )


def _held(
    language: Language[H], guess: "Guess[H]", number: int | None, as_set: _BoundaryWriter[H] | None
) -> Iterator[str]:
    if as_set:
        yield as_set.line(guess.hypotheses, number)
    else:
        yield from (
            f"{label(language, 'h', number)} = {language.notated(h)}" for h in guess.hypotheses
        )
    if not guess.hypotheses:
        yield COLLAPSED
    elif as_set and len(guess.hypotheses) == 1:
        yield CONVERGED
