"""Running somebody's program on a data file, within limits. This is no sandbox."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import IO, NamedTuple

from vspace.errors import InputError
from vspace.text import cited

MAX_OUTPUT = 2_000_000


class Outcome(NamedTuple):
    output: str
    errors: str
    """What it wrote to standard error."""
    code: int
    stopped: str | None
    """Why it had to be stopped, if it had."""
    left_children: bool


class Program:
    """A command. It gets its data as the argument {}, or as a `file` of a fixed name."""

    def __init__(self, command: Sequence[str], file: str | None, timeout: float) -> None:
        if isinstance(command, str) or not command:
            raise InputError(
                "the `command` is a list of words, such as ['python', 'learner.py', '{}']."
            )
        if file is not None and (
            os.path.isabs(file) or ".." in Path(file).parts or not Path(file).parts
        ):
            raise InputError(
                f"`file` {cited(file)} is not inside the scratch folder, so writing it could harm "
                "a file of yours. Make the program open a name such as data.csv."
            )
        self.command, self.file, self._timeout = list(command), file, timeout
        self.takes_path = any("{}" in word for word in command)

    def run(self, text: str, ending: str) -> Outcome:
        with tempfile.TemporaryDirectory(prefix="vspace-", ignore_cleanup_errors=True) as scratch:
            path = Path(scratch, self.file or f"data.{ending}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
            in_scratch = self.file is not None or not self.takes_path
            words = self._moved_to(scratch) if in_scratch else self.command
            outcome = self._watch(
                [w.replace("{}", str(path)) for w in words], scratch if in_scratch else None
            )
        return outcome._replace(errors=outcome.errors.replace(scratch + os.sep, ""))

    def _moved_to(self, scratch: str) -> list[str]:
        """Links to what is here let it find its modules and classes, as if it had not moved."""
        taken = {name.casefold() for name in os.listdir(scratch)}
        for name in os.listdir() if self.file else ():
            if name.casefold() not in taken:
                with suppress(OSError):  # Windows may allow no links.
                    os.symlink(os.path.abspath(name), os.path.join(scratch, name))
        program, *arguments = self.command
        words = [os.path.abspath(program) if os.path.dirname(program) else program]
        for word in arguments:
            is_left_behind = os.path.exists(word) and not os.path.exists(
                os.path.join(scratch, word)
            )
            words.append(os.path.abspath(word) if is_left_behind else word)
        return words

    def _watch(self, words: list[str], folder: str | None) -> Outcome:
        # Files and not pipes, which a child that lives on would hold open.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            try:
                process = subprocess.Popen(
                    words,
                    cwd=folder,
                    env=os.environ | {"PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1"},
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=err,
                    start_new_session=True,
                )
            except OSError as error:
                raise InputError(
                    f"cannot start {cited(self.command[0])}: {error.strerror}. Name its "
                    f"interpreter, as in -- python learner.py {{}}"
                ) from None
            try:
                stopped = self._wait(process, out, err)
            finally:
                had_children = _kill(process)
            return Outcome(
                _text(out), _text(err), process.returncode, stopped, had_children and not stopped
            )

    def _wait(self, process: "subprocess.Popen[bytes]", *streams: IO[bytes]) -> str | None:
        end = monotonic() + self._timeout
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.01)
            if sum(os.fstat(stream.fileno()).st_size for stream in streams) > MAX_OUTPUT:
                return f"it flooded its output with over {MAX_OUTPUT:,} bytes, and was stopped."
            if process.returncode is not None:
                return None
            if monotonic() > end:
                return (
                    f"it timed out after {self._timeout:g} s, and was stopped. Is there an "
                    "endless loop? If it is only slow, raise `timeout`."
                )


def _kill(process: "subprocess.Popen[bytes]") -> bool:
    """Stop it and its children, and say whether there was any to stop."""
    try:
        os.killpg(process.pid, signal.SIGKILL)
    except (AttributeError, OSError):  # Windows has no process groups.
        process.kill()
        return False
    finally:
        process.wait()
    return True


def _text(stream: IO[bytes]) -> str:
    stream.seek(0)
    return stream.read(MAX_OUTPUT).decode("utf-8", "replace")
