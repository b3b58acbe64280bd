"""Results on standard output, and everything else on standard error.

A pipe gets plain bytes. A terminal gets the same text through rich, imported only then.
"""

import io
import os
import re
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from time import monotonic
from typing import Any, TextIO

from vspace.limits import Limits
from vspace.text import printable

_STYLES = {
    r"^\s*[Sh][₀-₉]* = .*": "yellow",
    r"^\s*G[₀-₉]* = .*": "cyan",
    r"^(Initializing .*|Instance: .*|Class: .*|Step \d+: .*|=== .* ===)$": "bold",
    r"^\s*Version Space converged.*|(?<=: )ok$|(?<=: )positive(?=[ :])": "bold green",
    r"^\s*Language is insufficient.*": "bold red",
    r"(?<=: )(wrong at step \d+|not graded|negative(?=[ :]))": "bold red",
}
_LONGEST_COLOURED = 20_000
_SECONDS_BEFORE_PROGRESS = 0.5

_spinner: "_Spinner | None" = None


@contextmanager
def standard_streams() -> Iterator[None]:
    """Make the process's streams UTF-8, and let no failure of theirs change the exit code."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # The caller closed it.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    yield
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _is_fancy(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def emit(lines: Iterable[str], stepwise: bool = False) -> None:
    """Print the lines as they come. With `stepwise`, each step of a trace leaves at once."""
    stdout, lines = sys.stdout, iter(lines)
    if _is_fancy(stdout):
        _emit_coloured(lines)
    elif stepwise or stdout.isatty():
        for line in lines:
            stdout.write(line + "\n")
            if not line.startswith(("Instance:", "S")):
                stdout.flush()
    else:
        while batch := list(islice(lines, 64)):
            stdout.write("\n".join(batch) + "\n")
    stdout.flush()


def emit_parts(parts: Iterable[Iterable[str]]) -> None:
    """Print parts that each take long to work out. The progress goes on between them."""
    label = _spinner.label if _spinner else None
    for lines in parts:
        emit(lines)
        if label:
            progress(label)


def _emit_coloured(lines: Iterable[str]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True, highlight=False)
    for line in lines:
        stop_progress()
        if len(line) > _LONGEST_COLOURED:  # rich would take longer than the learning did.
            sys.stdout.write(line + "\n")
            continue
        text = Text(line)  # So that a user's brackets are never read as rich's markup.
        for pattern, style in _STYLES.items():
            text.highlight_regex(pattern, style)
        console.print(text)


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


def note(message: str, kind: str = "note") -> None:
    label = _spinner.label if _spinner and kind == "note" else None
    stop_progress()
    with suppress(OSError):  # The results matter more than a note with nowhere to go.
        print(f"{kind}: {printable(message)}", file=sys.stderr, flush=True)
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
        _spinner = _Spinner(label)


def stop_progress() -> None:
    global _spinner
    if _spinner:
        _spinner.stop()
        _spinner = None


class _Spinner:
    """Appears on standard error after half a second, and leaves no trace."""

    def __init__(self, label: str) -> None:
        # Not in the spinner's thread: beside busy work, these imports take seconds.
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        def spin() -> None:
            start, animation = monotonic(), Spinner("dots")
            if self._stopped.wait(_SECONDS_BEFORE_PROGRESS):
                return
            with Live(
                animation,
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            ) as live:
                while not self._stopped.wait(0.1):
                    animation.update(text=Text(f"{self.label} ({monotonic() - start:.0f} s)"))
                    live.refresh()

        self.label = label
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=spin, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()
