"""What can go wrong. Every message gives the cause and the remedy.

A remedy often names an option, which a Python program knows as `max_seconds` and the command line
as --max-seconds. So a message asks `option` for the name, and is never changed once it is written.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager


class VspaceError(Exception):
    """The base of every error that vspace raises on purpose.

    `problem` is the cause and the remedy. `source` and `line` say where, if that is known.
    """

    def __init__(self, problem: str = "", source: str | None = None, line: int | None = None):
        self.problem, self.source, self.line = problem, source, line
        place = ", ".join(filter(None, [source, None if line is None else f"line {line}"]))
        super().__init__(f"{place}: {problem}" if place else problem)


class InputError(VspaceError):
    """A file or a request is wrong, or asks for what cannot exist, such as an infinite list."""


class LimitError(VspaceError):
    """The work would pass one of the `Limits`."""


def error_at(source: str, line: int | None, problem: object) -> InputError:
    """A problem, or an error that did not know its file, with the place where it was found."""
    if isinstance(problem, VspaceError) and problem.source is None:
        return InputError(problem.problem, source, problem.line if line is None else line)
    return InputError(str(problem), source, line)


_flags: Mapping[str, Sequence[str]] = {}


@contextmanager
def naming_flags(flags: Mapping[str, Sequence[str]]) -> Iterator[None]:
    """While a command runs, messages name its flags. A switch has two: the last one is off."""
    global _flags
    before, _flags = _flags, flags
    try:
        yield
    finally:
        _flags = before


def option(name: str, value: object = None) -> str:
    """An option as the user would type it: `header=False` in Python, or else --no-header."""
    flags = _flags.get(name)
    if flags is None:
        return f"`{name}`" if value is None else f"`{name}={value!r}`"
    if value is None or isinstance(value, bool):
        return flags[-1] if value is False else flags[0]
    import shlex

    if isinstance(value, dict):
        words = [f"{key}={_with_commas(items)}" for key, items in value.items()]
    else:
        words = [_with_commas(value)]
    return " ".join(f"{flags[0]} {shlex.quote(word)}" for word in words)


def _with_commas(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
