"""Colour and progress, drawn by rich. Users' text is never read as markup."""

import sys
import threading
from functools import cache
from time import monotonic

# Not in the spinner's thread: beside busy work, these imports take seconds.
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner as Animation
from rich.text import Text

_STYLES = {
    r"^\s*[Sh][₀-₉]* = .*": "yellow",
    r"^\s*G[₀-₉]* = .*": "cyan",
    r"^(Initializing .*|Instance: .*|Class: .*|Step \d+: .*|=== .* ===)$": "bold",
    r"^\s*Version Space converged.*|(?<=: )ok$|(?<=: )positive(?=[ :])": "bold green",
    r"^\s*Language is insufficient.*": "bold red",
    r"(?<=: )(wrong at step \d+|not graded|negative(?=[ :]))": "bold red",
}
_LONGEST_COLOURED = 20_000
_PATIENCE = 0.5


@cache
def _console() -> Console:
    return Console(soft_wrap=True, highlight=False)


def print_coloured(line: str) -> None:
    if len(line) > _LONGEST_COLOURED:  # rich would take longer than the learning did.
        sys.stdout.write(line + "\n")
        return
    text = Text(line)
    for pattern, style in _STYLES.items():
        text.highlight_regex(pattern, style)
    _console().print(text)


class Spinner:
    """Appears on standard error after half a second, and leaves no trace."""

    def __init__(self, label: str) -> None:
        self.label = label
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _spin(self) -> None:
        start = monotonic()
        if self._stopped.wait(_PATIENCE):
            return
        animation, console = Animation("dots"), Console(stderr=True)
        with Live(
            animation,
            console=console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as live:
            while not self._stopped.wait(0.1):
                animation.update(text=Text(f"{self.label} ({monotonic() - start:.0f} s)"))
                live.refresh()
