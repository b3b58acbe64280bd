"""Writing a file whole or not at all, and never over somebody's work."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from vspace._util.errors import InputError
from vspace._util.files import Path


class Kind(NamedTuple):
    """A kind of file that vspace writes, and so may write again."""

    name: str
    start: str
    """A pattern that the start of such a file matches."""


class Target:
    """A file to write. It is checked at once, so that a refusal comes before the work.

    A file that is there is replaced only if it is empty or of the given kind, and not read-only.
    """

    def __init__(self, path: Path, kind: Kind | None = None, force: bool = False) -> None:
        self.path = os.fspath(path)
        self._seen = self._content()
        if self._seen is None or force:
            return
        if not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK):
            raise self._refusal("is read-only")
        if kind is None:
            raise self._refusal("is already there")
        if self._seen and not re.match(kind.start, self._seen[:1000].decode("utf-8-sig", "ignore")):
            raise self._refusal(f"is already there, and is not {kind.name}")

    def _refusal(self, problem: str) -> InputError:
        return InputError(f"{self.path} {problem}. Choose another name, or use `force=True`.")

    def _content(self) -> bytes | None:
        if not os.path.isfile(self.path):
            return None
        try:
            with open(self.path, "rb") as file:
                return file.read()
        except OSError as error:
            raise InputError(f"cannot check {self.path}: {error.strerror}.") from None

    def write(self, text: str) -> None:
        data = text.encode()
        try:
            if os.path.exists(self.path) and not os.path.isfile(self.path):
                with open(self.path, "wb") as device:  # Such as /dev/stdout: it must stay.
                    device.write(data)
            else:
                self._replace(data)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}.") from None

    def _replace(self, data: bytes) -> None:
        """Write beside the file, then move the draft into place."""
        real = os.path.realpath(self.path)
        draft = os.path.join(os.path.dirname(real), f".vspace-{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if self._content() not in (self._seen, None):
                raise InputError(
                    f"{self.path} has changed since this run read it, perhaps by another run, "
                    "so it was not overwritten. Start again from the file as it is now."
                )
            if os.path.exists(real):
                os.chmod(draft, os.stat(real).st_mode)
            os.replace(draft, real)
            self._seen = data
        finally:
            with suppress(OSError):
                os.unlink(draft)


def write_files(texts: Mapping[str, str], kind: Kind, force: bool = False) -> None:
    """Check them all, then write those that differ, making their folders."""
    targets = [Target(path, kind, force) for path, text in texts.items() if not holds(path, text)]
    for target in targets:
        os.makedirs(os.path.dirname(target.path) or ".", exist_ok=True)
        target.write(texts[target.path])


def holds(path: Path, text: str) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        return file.read() == text.encode()
    return False
