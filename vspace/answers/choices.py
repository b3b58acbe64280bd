"""Every way to read an answer, as every way to make its open choices.

A reader asks `choose` wherever the text allows more than one meaning. `readings` then runs the
reader again and again, until it has taken every option of every choice.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from vspace.errors import InputError

T = TypeVar("T")


class Choice(NamedTuple):
    line: int
    meanings: tuple[str, ...]
    """Each is such as "line 12 adds [?,red,?] to G". The first is the plainest."""
    taken: int


class Reading(NamedTuple, Generic[T]):
    result: T | InputError
    choices: tuple[Choice, ...]

    @property
    def turn(self) -> int:
        """The place of the last choice at which this reading leaves the plainest option."""
        return max((i for i, choice in enumerate(self.choices) if choice.taken), default=-1)


class Chooser:
    def __init__(self, path: tuple[int, ...] = ()) -> None:
        self._path = path
        self.choices: list[Choice] = []

    def choose(self, line: int, options: Mapping[str, T]) -> T:
        """Each option has its meaning, in words that follow "line 12"."""
        taken = 0
        if len(options) > 1:
            taken = self._path[len(self.choices)] if len(self.choices) < len(self._path) else 0
            meanings = tuple(f"line {line} {meaning}" for meaning in options)
            self.choices.append(Choice(line, meanings, taken))
        return list(options.values())[taken]


def readings(read: Callable[[Chooser], T]) -> Iterator[Reading[T]]:
    """The plainest comes first, then those that differ from it in one choice, and so on."""
    paths = deque[tuple[int, ...]]([()])
    while paths:
        path = paths.popleft()
        chooser = Chooser(path)
        try:
            result: T | InputError = read(chooser)
        except InputError as error:
            result = error
        yield Reading(result, tuple(chooser.choices))
        for place, choice in enumerate(chooser.choices[len(path) :][:_MOST_CHOICES]):
            plain = (*path, *[0] * place)
            paths += [(*plain, option) for option in range(1, len(choice.meanings))]


_MOST_CHOICES = 1000
"""A text with so many has far too many readings to get a verdict."""
