"""Running a program on a data file, within limits, through the supervisor."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from vspace.errors import InputError, option
from vspace.text import cited
from vspace.verification import sandbox
from vspace.verification.programs import Program, packages_of

MAX_OUTPUT = 2_000_000

_NO_INPUT = re.compile(r"EOFError|NoSuchElementException|No line found")
_OTHER_VERSION = re.compile(
    r"parentheses in call to|'(?:xrange|raw_input|unicode|reduce|file)' is not|Error: f-string|"
    r"exception types must be parenthesized|"
    r"(?:module '(?:numpy|pandas)'|'(?:DataFrame|Series)' object) has no attribute|read-only$"
)
_SUPERVISOR = str(Path(__file__).with_name("supervisor.py"))
_SECONDS_TO_START = 120
_ENVIRONMENT = {
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "Agg",
    "DISPLAY": "",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


class Outcome(NamedTuple):
    output: str
    errors: str
    """What it wrote to standard error."""
    code: int
    stopped: str | None
    """Why it had to be stopped, if it had."""
    left_children: bool
    opened: list[str]
    """The names of the data files that a Python program asked for."""

    @property
    def error(self) -> str:
        """The line that says what went wrong."""
        lines = (self.errors.strip() or self.output.strip()).split("\n")
        named = re.compile(r"Exception in thread|[\w.]*(?:Error|Exception)\b|\S+: error\b").match
        return next(filter(named, reversed(lines)), lines[-1]).strip()[:300]

    @property
    def our_lack(self) -> str | None:
        """What to say if it crashed for lack of a package, or of another version of one."""
        missing = re.match(r"ModuleNotFoundError: No module named '([^.']+)", self.error)
        if self.code and missing:
            return (
                f"The program needs the package {cited(missing[1])}, which is not installed. That "
                "is a lack of our set-up, and no fault of the program. Install it, and try again."
            )
        if self.code and _OTHER_VERSION.search(self.error):
            return f"The program seems to need another version of Python or a package: {self.error}"
        return None

    @property
    def failure(self) -> str | None:
        """How the program failed to run to its end, if it did."""
        if self.stopped or not self.code:
            return self.stopped
        if _NO_INPUT.search(self.errors):
            return "it waits for input, and gets none. Make it read only its data file."
        ending = f"signal {-self.code}" if self.code < 0 else f"exit code {self.code}"
        return f"it crashed, with {ending}: {self.error}".removesuffix(": ")


class Runner:
    """Runs one program any number of times. Make one with `started`."""

    def __init__(
        self,
        program: Program,
        timeout: float,
        is_sandboxed: bool,
        supervisor: "subprocess.Popen[bytes]",
        complaints: IO[bytes],
    ) -> None:
        self.program, self._timeout, self._is_sandboxed = program, timeout, is_sandboxed
        self._supervisor, self._complaints = supervisor, complaints
        self._imports = packages_of(program) if program.cells else []
        self.uses_copy = False
        """Whether it has run in a copy of its folder. A command that takes a path need not."""
        self.python = ""
        """Which Python runs a Python program."""

    def start(self, python: str) -> None:
        files = {name: base64.b64encode(data).decode() for name, data in self.program.files.items()}
        caps = self._is_sandboxed and sandbox.CAPS.for_supervisor(bool(self.program.cells))
        version = self._ask({"files": files, "imports": self._imports, "caps": caps})
        if version is None:
            self._complaints.seek(0)
            said = self._complaints.read(10_000).decode(errors="replace").strip().split("\n")[-1]
            if self._is_sandboxed:
                raise sandbox.unavailable(said.rstrip(".") or "it did not start")
            raise InputError(f"{cited(python)} is not Python 3.9 or later. It said {cited(said)}.")
        self.python = f"Python {version} ({python})" if self.program.cells else ""

    def run(
        self, text: str | None, file: str | None, ending: str, answers: Mapping[str, str]
    ) -> Outcome:
        """Run it on this text, or on no file at all. `answers` are for Python's prompts."""
        program = self.program
        stays = program.takes_path and not (file or program.cells or self._is_sandboxed)
        self.uses_copy |= not stays
        reply = self._ask(
            {
                "words": program.words,
                "cells": program.cells,
                "shows_all": program.shows_all,
                "imports": self._imports,
                "answers": answers,
                "text": text,
                "file": file,
                "default": f"data.{ending}",
                "folder": os.getcwd() if stays else None,
                "timeout": self._timeout,
                "most_output": MAX_OUTPUT,
            }
        )
        if reply is None:
            raise InputError("the process that runs the program was stopped. There is no verdict.")
        if "cannot_start" in reply:
            raise InputError(
                f"cannot start {cited(program.words[0])}: {reply['cannot_start']}. Name its "
                "interpreter, as in -- python learner.py {}"
            )
        stops = {
            "output": f"it flooded its output with over {MAX_OUTPUT:,} bytes, and was stopped.",
            "time": f"it timed out after {self._timeout:g} s, and was stopped. Is there an endless "
            f"loop? If it is only slow, raise {option('timeout')}.",
        }
        return Outcome(**reply | {"stopped": stops.get(reply["stopped"])})

    def _ask(self, request: dict[str, Any]) -> Any:
        """The supervisor's reply, or None if it has died."""
        stdin, stdout = self._supervisor.stdin, self._supervisor.stdout
        assert stdin and stdout
        seconds = min(self._timeout + _SECONDS_TO_START, threading.TIMEOUT_MAX)
        last_resort = threading.Timer(seconds, self._supervisor.kill)
        last_resort.start()
        try:
            stdin.write(json.dumps(request).encode() + b"\n")
            stdin.flush()
            return json.loads(stdout.readline(20 * MAX_OUTPUT))
        except (OSError, ValueError):
            return None
        finally:
            last_resort.cancel()
            last_resort.join()


@contextmanager
def started(
    program: Program, timeout: float, is_sandboxed: bool = False, python: str | None = None
) -> Iterator[Runner]:
    found = shutil.which(python) if python else sys.executable
    if not found:
        raise InputError(f"{option('python')} {cited(str(python))} was not found.")
    found = os.path.abspath(found)
    words = sandbox.in_sandbox(found, _ENVIRONMENT) if is_sandboxed else [found]
    with tempfile.TemporaryFile() as complaints:
        supervisor = subprocess.Popen(
            [*words, _SUPERVISOR],
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=complaints,
            start_new_session=True,
        )
        try:
            runner = Runner(program, timeout, is_sandboxed, supervisor, complaints)
            runner.start(found)
            yield runner
        finally:
            _stop(supervisor)


def _stop(supervisor: "subprocess.Popen[bytes]") -> None:
    for pipe in filter(None, [supervisor.stdin, supervisor.stdout]):
        with suppress(OSError):
            pipe.close()
    with suppress(subprocess.TimeoutExpired):
        supervisor.wait(10)
    supervisor.kill()
    supervisor.wait()
