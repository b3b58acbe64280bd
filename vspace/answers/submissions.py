"""The files that were handed in, from a folder or from a zip file that stays packed."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from io import BytesIO
from typing import IO, NamedTuple

from vspace.answers.documents import (
    MAX_ANSWER,
    bytes_of,
    is_source_code,
    open_file,
    text_of,
    unpacking,
)
from vspace.answers.folders import (
    NEVER_ANSWERS,
    files_in,
    is_junk,
    nothing_to_check,
    require_file,
    stem,
)
from vspace.errors import InputError
from vspace.files import MAX_TEXT, Path
from vspace.text import series

MAX_ARCHIVE = 1_000_000_000
"""Bytes that a zip file unpacks to, with the zip files inside it."""
MAX_FILES = 50_000
MAX_INNER_ZIP = 100_000_000
"""Bytes of a zip file inside another, which has to be held in memory."""

# What zipfile raises on a damaged file, or on a kind of packing that it does not know.
_ZIP_ERRORS = (zipfile.BadZipFile, OSError, EOFError, ValueError, RuntimeError)
_UTF8_FLAG = 0x800

Opener = Callable[[], IO[bytes]]


class Submission(NamedTuple):
    path: str
    """Within the folder or zip file, with / between its parts. A zip file inside is one part."""
    open: Opener
    max_text: int = MAX_ANSWER

    def data(self) -> bytes:
        with unpacking(self.path), self.open() as file:
            return bytes_of(self.path, file, self.max_text)

    def text(self, encoding: str | None = None) -> str:
        return text_of(self.path, self.data(), encoding)

    def is_data(self) -> bool:
        """Whether it holds examples or settings. A CSV file with columns S and G is an answer."""
        if self.path.lower().endswith(".csv"):
            with suppress(InputError):
                heading = self.text().partition("\n")[0][:1000].upper()
                return not {"S", "G"} <= set(re.findall(r"[A-Z]+", heading))
        return self.path.lower().endswith(NEVER_ANSWERS)


@contextmanager
def submissions_in(path: Path) -> Iterator[list[Submission]]:
    """The files in a folder or a zip file, which can be read until the block ends.

    A zip file among them counts as a folder. If it cannot be opened, it is given as one file whose
    `data` says why, so that it costs only its own student.
    """
    path = os.fspath(path)
    if _is_zip(path):
        with _archive(path, path) as archive:
            unpacker = _Unpacker()
            yield unpacker.expanded(unpacker.members(path, archive, lambda: archive))
    elif os.path.isdir(path):
        yield _Unpacker().expanded(
            [
                Submission(os.path.relpath(f, path).replace(os.sep, "/"), partial(_open_found, f))
                for f in files_in(path)
            ]
        )
    elif os.path.isfile(path):
        yield [Submission(os.path.basename(path), partial(open_file, path))]
    else:
        raise InputError(f"{path} is neither a folder nor a whole zip file.")


@contextmanager
def answers_in(
    paths: Sequence[str], data: str, note: Callable[[str], None]
) -> Iterator[list[Submission]]:
    """The files that are named, and those in the folders and zip files that may be answers."""
    with ExitStack() as stack:
        found: list[Submission] = []
        seen: set[str] = set()
        for path in paths:
            if os.path.isdir(path) or _is_zip(path):
                files = _answers_among(stack.enter_context(submissions_in(path)), path, data, note)
            else:
                files = [Submission(path, partial(open_file, path), MAX_TEXT)]
            found += [file for file in files if file.path not in seen]
            seen.update(file.path for file in files)
        yield found


def _answers_among(
    files: list[Submission], folder: str, data: str, note: Callable[[str], None]
) -> list[Submission]:
    answers, skipped = [], []
    for file in sorted(files, key=lambda file: file.path.split("/")):
        path = folder if file.path == "." else os.path.join(folder, *file.path.split("/"))
        if not file.is_data() and not is_source_code(path):
            most = MAX_TEXT if os.path.isfile(path) else MAX_ANSWER
            answers.append(Submission(path, file.open, most))
        elif is_source_code(path) or os.path.basename(stem(path)) != os.path.basename(stem(data)):
            skipped.append(path)
    if skipped:
        note(f"not taken for traces, by their endings: {series(skipped)}.")
    if not answers:
        raise nothing_to_check(folder)
    return answers


class _Unpacker:
    """Lists zip files, and counts all that they hold against the limits."""

    def __init__(self) -> None:
        self._files = self._bytes = 0
        # Files are read in order, so one inner zip file in memory is enough.
        self._inner = lru_cache(maxsize=1)(_inner_archive)

    def expanded(self, files: list[Submission]) -> list[Submission]:
        """The files, with each zip file replaced by what it holds."""
        return [inner for file in files for inner in self._inside(file)]

    def _inside(self, file: Submission) -> list[Submission]:
        if not file.path.lower().endswith(".zip"):
            return [file]
        try:
            members = self.members(file.path, self._inner(file), partial(self._inner, file))
        except InputError as error:
            return [file._replace(open=partial(_refuse, str(error)))]
        if not members:
            return [file._replace(open=partial(_refuse, f"{file.path} is an empty zip file."))]
        return [member._replace(path=f"{file.path}/{member.path}") for member in members]

    def members(
        self, name: str, archive: zipfile.ZipFile, reopen: Callable[[], zipfile.ZipFile]
    ) -> list[Submission]:
        members = archive.infolist()
        files, size = self._files + len(members), self._bytes + sum(m.file_size for m in members)
        if files > MAX_FILES or size > MAX_ARCHIVE:
            raise InputError(
                f"{name} is past the limit of {MAX_FILES:,} files, or {MAX_ARCHIVE:,} bytes "
                "unpacked. Unpack it, and name the folder."
            )
        self._files, self._bytes = files, size
        found = [Submission(_name_of(m), partial(_open_member, reopen, m)) for m in members]
        wanted = [
            file
            for file in found
            if not file.path.endswith("/") and not any(map(is_junk, file.path.split("/")))
        ]
        return sorted(wanted, key=lambda file: file.path)


def _is_zip(path: str) -> bool:
    """A .docx file is a zip file too, so the name has a say."""
    if not os.path.isfile(path):
        return False
    ending = os.path.splitext(path)[1].lower()
    return ending == ".zip" or (not ending[1:].isalpha() and zipfile.is_zipfile(path))


def _archive(name: str, file: str | IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except _ZIP_ERRORS as error:
        raise InputError(f"{name} is not a whole zip file: {error}. Get it again.") from None


def _inner_archive(file: Submission) -> zipfile.ZipFile:
    with unpacking(file.path), file.open() as packed:
        data = packed.read(MAX_INNER_ZIP + 1)
    if len(data) > MAX_INNER_ZIP:
        raise InputError(f"{file.path} is past the limit of {MAX_INNER_ZIP:,} bytes. Unpack it.")
    return _archive(file.path, BytesIO(data))


def _open_found(path: str) -> IO[bytes]:
    require_file(path)
    return open(path, "rb")


def _open_member(archive: Callable[[], zipfile.ZipFile], member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise RuntimeError("it needs a password")
    return archive().open(member)


def _refuse(problem: str) -> IO[bytes]:
    raise InputError(problem)


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):  # Many programs write UTF-8 without saying so.
            name = name.encode("cp437").decode("utf-8")
    return unicodedata.normalize("NFC", name).replace("\\", "/")
