"""Reading text within stated limits, and writing files so that nothing is lost."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from vspace.errors import InputError, error_at, option
from vspace.text import cited

Path = str | os.PathLike[str]

MAX_LINE = 10_000_000
MAX_TEXT = 1_000_000_000
LOCK_SECONDS = 10
_BLOCK = 1 << 16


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


def read_bytes(path: Path) -> bytes:
    """The whole of a file, gzipped or not."""
    with reading_errors(source_name(path)), ExitStack() as stack:
        binary = _open(path, stack)
        # In blocks, since one read would first take the memory for all that it may get.
        blocks = iter(lambda: binary.read(_BLOCK), b"")
        content = b"".join(islice(blocks, MAX_TEXT // _BLOCK + 1))
    if len(content) > MAX_TEXT:
        raise InputError(f"{source_name(path)} is past the limit of {MAX_TEXT:,} bytes.")
    return content


def require_decoded(text: str, encoding_option: str = "encoding") -> None:
    """Bytes that do not decode are an error only where they matter: not in a comment."""
    if not text.isascii() and any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError(f"the text is not valid UTF-8. {_remedy(encoding_option, 'cp1252')}")


def unknown_encoding(encoding_option: str, encoding: str | None) -> InputError:
    return InputError(
        f"{option(encoding_option)} {cited(str(encoding))} is unknown. Try cp1252 or utf-16."
    )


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
            while start := text.read(_BLOCK):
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
    except LookupError:
        raise unknown_encoding(encoding_option, encoding) from None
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
    return stack.enter_context(_unpacked(binary, source_name(path)))


@contextmanager
def _unpacked(binary: Any, source: str) -> Iterator[Any]:
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=binary) as unpacked:
            yield unpacked
    except (EOFError, zlib.error) as error:
        raise InputError(f"{source}: the gzip data is damaged or cut short ({error}).") from None


class Kind(NamedTuple):
    """A kind of file that vspace writes, and so may write again."""

    name: str
    recognizes: Callable[[str], bool]
    """Whether a text that starts so is of this kind. It gets the first 1,000 bytes."""


class Target:
    """A file to write. It is checked at once, so that a refusal comes before the work.

    A file that is there is replaced only if it is empty or of the given kind, and not read-only.
    """

    def __init__(self, path: Path, kind: Kind | None = None, force: bool = False) -> None:
        self.path = os.fspath(path)
        self.seen = _content(self.path)
        """What the file holds, as far as this run knows. None if there is no file."""
        if self.seen is None or force:
            return
        if not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK):
            raise self._refusal("is read-only")
        if kind is None:
            raise self._refusal("is already there")
        if self.seen and not kind.recognizes(self.seen[:1000].decode("utf-8-sig", "ignore")):
            raise self._refusal(f"is already there, and is not {kind.name}")

    def _refusal(self, problem: str) -> InputError:
        remedy = f"Choose another name, or use {option('force', True)}."
        return InputError(f"{self.path} {problem}. {remedy}")

    def write(self, content: str | bytes) -> None:
        if os.path.exists(self.path) and not os.path.isfile(self.path):
            # A device, such as /dev/stdout, must stay what it is.
            with _writing_errors(self.path), open(self.path, "wb") as device:
                device.write(_encoded(content))
        else:
            write_all({self: content}, make_folders=False)


def write_all(contents: Mapping[Target, str | bytes | None], make_folders: bool = True) -> None:
    """Replace all of these files, or none of them. None removes a file.

    Each is first written as a draft beside its place. The drafts are moved into place only when
    all are ready, and only if no other run has changed one of the files.
    """
    new = {target: None if text is None else _encoded(text) for target, text in contents.items()}
    with _signals_delayed(), ExitStack() as cleanup:
        drafts: dict[Target, str | None] = {}
        for target, data in new.items():
            with _writing_errors(target.path):
                if make_folders and data is not None:
                    _make_folder(_folder_of(target.path), cleanup)
                drafts[target] = _draft(target.path, data, cleanup)
        for folder in sorted({_folder_of(target.path) for target in new}):
            _lock(folder, cleanup)
        for target in new:
            if _content(target.path) not in (target.seen, None):
                raise InputError(
                    f"{target.path} has changed since this run read it, perhaps by another run, "
                    "so it was not overwritten. Start again from the file as it is now."
                )
        with ExitStack() as undo:
            for target, draft in drafts.items():
                with _writing_errors(target.path):
                    _move(draft, target.path)
                undo.callback(_put_back, target, cleanup)
            undo.pop_all()
    for target, data in new.items():
        target.seen = data


def holds(path: Path, content: str | bytes) -> bool:
    return _content(os.fspath(path)) == _encoded(content)


def _content(path: str) -> bytes | None:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise InputError(f"cannot check {path}: {error.strerror}.") from None


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _folder_of(path: str) -> str:
    return os.path.dirname(os.path.realpath(path))


def _make_folder(folder: str, cleanup: ExitStack) -> None:
    """A new folder is removed again if it stays empty."""
    if not os.path.exists(folder) and folder != os.path.dirname(folder):
        _make_folder(os.path.dirname(folder), cleanup)
        os.makedirs(folder, exist_ok=True)
        cleanup.callback(_if_possible, os.rmdir, folder)


def _draft(path: str, data: bytes | None, cleanup: ExitStack) -> str | None:
    """The name of a new file beside the path, which holds the data."""
    if data is None:
        return None
    draft = os.path.join(_folder_of(path), f".vspace-{os.urandom(6).hex()}.tmp")
    cleanup.callback(_if_possible, os.unlink, draft)
    with open(draft, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if os.path.isfile(path):
        os.chmod(draft, os.stat(path).st_mode)
    return draft


def _move(draft: str | None, path: str) -> None:
    if draft is not None:
        os.replace(draft, os.path.realpath(path))
    elif os.path.lexists(path):
        os.unlink(path)


def _put_back(target: Target, cleanup: ExitStack) -> None:
    with _writing_errors(target.path):
        _move(_draft(target.path, target.seen, cleanup), target.path)


def _if_possible(remove: Callable[[str], None], path: str) -> None:
    with suppress(OSError):
        remove(path)


def _lock(folder: str, cleanup: ExitStack) -> None:
    """Keep other runs from writing in the folder until the cleanup, where the system can."""
    if sys.platform == "win32":
        return
    give_up = time.monotonic() + LOCK_SECONDS
    with suppress(ImportError, OSError):
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        cleanup.callback(os.close, descriptor)
        while time.monotonic() < give_up:
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
            time.sleep(0.01)
        raise InputError(f"another program has locked {folder}. Try again when it has ended.")


@contextmanager
def _signals_delayed() -> Iterator[None]:
    """Ctrl-C or a request to stop takes effect afterwards, so that no draft is left behind."""
    import signal

    received: list[int] = []
    handlers = {}
    with suppress(ValueError):  # Only the main thread can handle signals.
        for number in signal.Signals:
            if (
                number.name in ("SIGINT", "SIGTERM", "SIGHUP")
                and signal.getsignal(number) is not None
            ):
                handlers[number] = signal.signal(number, lambda sent, _: received.append(sent))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for sent in received:
            signal.raise_signal(sent)


@contextmanager
def _writing_errors(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None
