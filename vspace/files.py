"""Reading text within stated limits."""

import io
import os
import re
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from typing import Any, NamedTuple

from vspace.errors import InputError, error_at, option
from vspace.text import cited

Path = str | os.PathLike[str]

MAX_LINE = 10_000_000
MAX_TEXT = 1_000_000_000


def source_name(path: Path) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, gzipped or not, without their line ends. "-" is standard input."""
    blocks = _blocks(path, encoding, None, MAX_LINE, "encoding")
    return chain.from_iterable(block.removesuffix("\n").split("\n") for block in blocks)


def read_text(
    path: Path,
    encoding: str | None = None,
    max_line: int = MAX_LINE,
    encoding_option: str = "encoding",
) -> str:
    """The whole text of a file, with its line ends as they are."""
    return "".join(_blocks(path, encoding, "", max_line, encoding_option))


def require_decoded(text: str, encoding_option: str = "encoding") -> None:
    """Bytes that do not decode are an error only where they matter: not in a comment."""
    if not text.isascii() and any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError(f"the text is not valid UTF-8. {_remedy(encoding_option, 'cp1252')}")


def _remedy(encoding_option: str, likely: str) -> str:
    return f"Save it as UTF-8, or name its encoding, such as {option(encoding_option, likely)}."


def _blocks(
    path: Path, encoding: str | None, newline: str | None, max_line: int, encoding_option: str
) -> Iterator[str]:
    source, line, size = source_name(path), 1, 0
    try:
        with reading_errors(source), ExitStack() as stack:
            binary = _open(path, stack)
            text = io.TextIOWrapper(binary, encoding or "utf-8-sig", "surrogateescape", newline)
            while start := text.read(1 << 16):
                block = start + text.readline(max_line + 1)
                size += len(block)
                if "\0" in block:
                    raise error_at(
                        source,
                        line + block.count("\n", 0, block.index("\0")),
                        "this is a binary file, or text that is not UTF-8. Save a spreadsheet "
                        f"as .xlsx or CSV. Text? {_remedy(encoding_option, 'utf-16')}",
                    )
                if len(block.rstrip("\r\n")) - start.rfind("\n") - 1 > max_line:
                    problem = f"the line is longer than the limit of {max_line:,} characters."
                    raise error_at(source, line + start.count("\n"), problem)
                if size > MAX_TEXT:
                    raise InputError(f"{source} is past the limit of {MAX_TEXT:,} characters.")
                line += block.count("\n")
                yield block
    except (EOFError, zlib.error) as error:
        raise InputError(f"{source}: the gzip data is damaged or cut short ({error}).") from None
    except LookupError:
        raise InputError(
            f"{option(encoding_option)} {cited(str(encoding))} is unknown. Try cp1252 or utf-16."
        ) from None
    except UnicodeError:
        raise InputError(
            f"{source} is not {encoding} text. Check {option(encoding_option)}."
        ) from None


@contextmanager
def reading_errors(source: str) -> Iterator[None]:
    """Say why a file cannot be read."""
    try:
        yield
    except IsADirectoryError:
        raise InputError(f"{source} is a folder. Name a file in it.") from None
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror or error}.") from None


def _open(path: Path, stack: ExitStack) -> Any:
    target = sys.stdin.fileno() if path == "-" and sys.stdin else path
    binary = stack.enter_context(open(target, "rb", closefd=not isinstance(target, int)))  # noqa: SIM115
    if not binary.peek(2).startswith(b"\x1f\x8b"):
        return binary
    import gzip

    return stack.enter_context(gzip.GzipFile(fileobj=binary))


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
        remedy = f"Choose another name, or use {option('force', True)}."
        return InputError(f"{self.path} {problem}. {remedy}")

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
