"""What can go wrong. Every message gives the cause and the remedy.

A message names a parameter in backticks, as in `max_seconds` or `header=False`. The command line
shows the flag in its place.
"""


class VspaceError(Exception):
    """The base of every error that vspace raises on purpose."""


class InputError(VspaceError):
    """A file or a request is wrong, or asks for what cannot exist, such as an infinite list."""


class LimitError(VspaceError):
    """The work would pass one of the `Limits`."""


def error_at(source: str, line: int, problem: object) -> InputError:
    return InputError(f"{source}, line {line}: {problem}")
