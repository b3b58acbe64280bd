"""Results on standard output, and everything else on standard error.

A pipe gets plain bytes. A terminal gets the same text through rich, imported only then.
"""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, TextIO

from vspace.limits import Limits
from vspace.text import printable

if TYPE_CHECKING:
    from vspace.cli.terminal import Spinner

_spinner: "Spinner | None" = None
_flags: dict[str, list[str]] = {}


def prepare() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # The caller closed it.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def _is_fancy(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def emit(lines: Iterable[str], stepwise: bool = False) -> None:
    """Print the lines as they come. With `stepwise`, each step of a trace leaves at once."""
    stdout, lines = sys.stdout, iter(lines)
    if _is_fancy(stdout):
        from vspace.cli.terminal import print_coloured

        for line in lines:
            stop_progress()
            print_coloured(line)
    elif stepwise or stdout.isatty():
        for line in lines:
            stdout.write(line + "\n")
            if not line.startswith(("Instance:", "S")):
                stdout.flush()
    else:
        while batch := list(islice(lines, 64)):
            stdout.write("\n".join(batch) + "\n")
    stdout.flush()


def emit_json(value: Any, limits: Limits | None = None) -> None:
    """Print JSON. An iterator in it is streamed as a list, within any time limit."""
    on_terminal, pieces = sys.stdout.isatty(), _json_pieces(value)
    for piece in limits.timed("Writing the run", pieces) if limits else pieces:
        if on_terminal:
            stop_progress()
        sys.stdout.write(piece)
    sys.stdout.write("\n")


def _json_pieces(value: Any) -> Iterator[str]:
    import json

    if isinstance(value, Iterator):
        yield "["
        for index, item in enumerate(value):
            yield ",\n" if index else ""
            yield from _json_pieces(item)
        yield "]"
    elif isinstance(value, dict) and any(isinstance(v, Iterator | dict) for v in value.values()):
        for index, (key, item) in enumerate(value.items()):
            yield from (", " if index else "{", *_json_pieces(key), ": ")
            yield from _json_pieces(item)
        yield "}"
    else:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False)
        if not text.isprintable():
            text = re.sub("[^ -~]", lambda match: json.dumps(match[0])[1:-1], text)
        yield text


def table_lines(rows: Sequence[Sequence[object]], left: Sequence[int] = ()) -> Iterator[str]:
    """Aligned columns: to the right, except those named in `left`."""
    texts = [list(map(str, row)) for row in rows]
    widths = [min(60, max(map(len, column))) for column in zip(*texts, strict=True)]
    for row in texts:
        cells = (t.ljust(widths[i]) if i in left else t.rjust(widths[i]) for i, t in enumerate(row))
        yield "  ".join(cells).rstrip()


def use_flags(flags: dict[str, list[str]]) -> None:
    """The running command's flags, by the name of their parameter."""
    global _flags
    _flags = {"only_statistics": ["-o"], "force": ["--force"]} | flags


def with_flags(message: str) -> str:
    """The library's message, with a flag in place of each `parameter` or `parameter=value`."""

    def flag(match: re.Match[str]) -> str:
        name, value = match.groups()
        if name not in _flags:
            return match[0]
        if value in (None, "True", "False"):
            return _flags[name][-1 if value == "False" else 0]
        return _flags[name][0] + " " + value.strip("'[]")

    return re.sub(r"(?<!\S)`([a-z_]+)(?:=([^`]+))?`", flag, message) if "`" in message else message


def note(message: str, kind: str = "note") -> None:
    label = _spinner.label if _spinner and kind == "note" else None
    stop_progress()
    with suppress(OSError):  # The results matter more than a note with nowhere to go.
        print(f"{kind}: {printable(with_flags(message))}", file=sys.stderr, flush=True)
    if label:
        progress(label)


def aside(message: str) -> None:
    """For a person at a terminal, and never for a script."""
    if sys.stderr.isatty():
        stop_progress()
        print(message, file=sys.stderr, flush=True)


def progress(label: str) -> None:
    """Say what is going on, on a terminal, if it goes on for long."""
    global _spinner
    if _spinner:
        _spinner.label = label
    elif _is_fancy(sys.stderr):
        from vspace.cli.terminal import Spinner

        _spinner = Spinner(label)


def stop_progress() -> None:
    global _spinner
    if _spinner:
        _spinner.stop()
        _spinner = None
