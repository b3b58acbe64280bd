"""Reading text within stated limits."""

import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import Any

from vspace._util.errors import InputError, error_at
from vspace._util.prose import cited

Path = str | os.PathLike[str]

MAX_LINE = 10_000_000
MAX_TEXT = 1_000_000_000
ENCODING_REMEDY = "Save it as UTF-8, or name its encoding, such as `encoding='{}'`."


def source_name(path: Path) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, gzipped or not, without their line ends. "-" is standard input."""
    blocks = _blocks(path, encoding, None, MAX_LINE)
    return chain.from_iterable(block.removesuffix("\n").split("\n") for block in blocks)


def read_text(path: Path, encoding: str | None = None, max_line: int = MAX_LINE) -> str:
    """The whole text of a file, with its line ends as they are."""
    return "".join(_blocks(path, encoding, "", max_line))


def require_decoded(text: str) -> None:
    """Bytes that do not decode are an error only where they matter: not in a comment."""
    if not text.isascii() and any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError(f"the text is not valid UTF-8. {ENCODING_REMEDY.format('cp1252')}")


def _blocks(path: Path, encoding: str | None, newline: str | None, max_line: int) -> Iterator[str]:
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
                        f"as .xlsx or CSV. Text? {ENCODING_REMEDY.format('utf-16')}",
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
            f"`encoding` {cited(str(encoding))} is unknown. Try cp1252 or utf-16."
        ) from None
    except UnicodeError:
        raise InputError(f"{source} is not {encoding} text. Check `encoding`.") from None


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
