"""The text of a file that was handed in, whatever kind of document it is."""

import gzip
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO, Any

import webencodings

from vspace.answers.documents.plain import PICTURE, tidy
from vspace.errors import InputError, error_at, option
from vspace.files import MAX_TEXT, Path, reading_errors, source_name, unknown_encoding
from vspace.text import printable

MAX_ANSWER = 5_000_000
"""Bytes of text in a submission."""
MAX_DOCUMENT = 50_000_000
"""Bytes of a document, which may hold pictures."""

SOURCE_CODE = (
    ".py", ".pyw", ".pyc", ".java", ".class", ".c", ".h", ".cpp", ".cc", ".hpp", ".cs", ".js",
    ".ts", ".r", ".m", ".jl", ".go", ".rs", ".rb", ".pl", ".hs", ".kt", ".scala", ".lisp", ".sh",
)  # fmt: skip

_BLOCK = 1 << 16
_PHOTO = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|\0...ftyp(hei|mif|avif)",
    re.S,
)
_FORMATS = {
    "pdf": re.compile(rb"\s*%PDF"),
    "rtf": re.compile(rb"\s*\{\\rtf"),
    "odt": re.compile(rb"PK\x03\x04.{26}mimetype.{0,40}opendocument\.text", re.S),
    "docx": re.compile(rb"PK\x03\x04"),
    "notebook": re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|nbformat|nbformat_minor)"\s*:'),
}
# Every way to write a boundary or a hypothesis has one of these.
_SIGN_OF_AN_ANSWER = re.compile(r"[=<⟨〈\[{|*∅Ø]|\?\s*[,;)?]|\([^()\n]*,")


def text_of(
    name: str, data: bytes, encoding: str | None = None, encoding_option: str = "trace_encoding"
) -> str:
    """The text in these bytes. Tables become rows such as `| a | b |`; plain text stays as it is.

    An InputError says why there is no text to grade, or why it needs a person.
    """
    try:
        if is_source_code(name):
            raise InputError("this is source code, which is never an answer. Hand in its output.")
        if name.lower().endswith(".zip"):
            raise InputError("a zip file is not opened here. Unpack it, and name its files.")
        if _PHOTO.match(data):
            raise InputError("this is a photo or a scan, so it needs a person to read it.")
        if kind := _format_of(name, data):
            return _document(kind, data)
        return _decoded(data, encoding, encoding_option)
    except InputError as error:
        raise error_at(name, None, error) from None


def read_answer(
    path: Path, encoding: str | None = None, encoding_option: str = "trace_encoding"
) -> str:
    """The text of a file, as `text_of` gives it. "-" is standard input."""
    name = source_name(path)
    with unpacking(name), open_file(path) as file:
        data = bytes_of(name, file, MAX_TEXT)
    return text_of(name, data, encoding, encoding_option)


def open_file(path: Path) -> IO[bytes]:
    if path == "-" and sys.stdin:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    return open(path, "rb")


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Say why a file cannot be read, packed or not."""
    try:
        with reading_errors(name):
            yield
    except InputError:
        raise
    except Exception as error:  # Each way of packing has its own errors.
        raise InputError(
            f"cannot read {name}: it is damaged or locked ({_reason(error)})."
        ) from None


def bytes_of(name: str, file: Any, max_text: int = MAX_ANSWER) -> bytes:
    """All of an open file, gzipped or not, unless it is past the limit for its kind."""
    if file.peek(2).startswith(b"\x1f\x8b"):
        file = gzip.GzipFile(fileobj=file)
    blocks = [file.read(_BLOCK)]
    is_text = not (b"\0" in blocks[0] or _format_of(name, blocks[0]))
    most = max_text if is_text else MAX_DOCUMENT
    while blocks[-1] and (len(blocks) - 1) * _BLOCK <= most:
        blocks.append(file.read(_BLOCK))
    if sum(map(len, blocks)) > most:
        raise InputError(f"{name} is past the limit of {most:,} bytes for an answer.")
    return b"".join(blocks)


def is_source_code(name: str) -> bool:
    return name.lower().endswith(SOURCE_CODE)


def _format_of(name: str, start: bytes) -> str | None:
    """The module that reads it. The content decides, because files get renamed."""
    kind = next((kind for kind, mark in _FORMATS.items() if mark.match(start)), None)
    if kind == "docx" and name.lower().endswith(".odt"):  # Its parts may be in any order.
        return "odt"
    return "notebook" if not kind and name.lower().endswith(".ipynb") else kind


def _document(kind: str, data: bytes) -> str:
    try:
        reader = import_module(f"vspace.answers.documents.{kind}")
    except ModuleNotFoundError as error:
        raise InputError(
            f"reading this document needs the package {error.name}. "
            'In vspace\'s folder, run: pip install ".[documents]"'
        ) from None
    try:
        text = tidy(reader.read(data))
    except InputError:
        raise
    except Exception as error:  # A damaged file can make a library raise anything.
        raise InputError(
            f"this document is damaged or locked ({_reason(error)}). Save it again."
        ) from None
    if len(text) > MAX_ANSWER:
        raise InputError(f"its text is past the limit of {MAX_ANSWER:,} characters for an answer.")
    if PICTURE in text and not _SIGN_OF_AN_ANSWER.search(text):
        raise InputError("the answer is a picture or a scan, so it needs a person to read it.")
    return text


def _decoded(data: bytes, encoding: str | None, encoding_option: str) -> str:
    try:
        if encoding:
            text = data.decode(encoding, "surrogateescape")
        else:
            text = webencodings.decode(data, "utf-8", "surrogateescape")[0]
    except LookupError:
        raise unknown_encoding(encoding_option, encoding) from None
    except UnicodeError:
        raise InputError(
            f"this is not {encoding or 'whole UTF-16'} text. Check {option(encoding_option)}."
        ) from None
    if "\0" in text:
        raise InputError(
            "this is a binary file that needs a person, or text that is not UTF-8. Save it as "
            ".docx, PDF or UTF-8, or name its encoding, "
            f"such as {option(encoding_option, 'utf-16')}."
        )
    return text


def _reason(error: Exception) -> str:
    return printable(str(error)[:120] or type(error).__name__).rstrip(".")
