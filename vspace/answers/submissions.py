"""The files that a class handed in, from a folder or from a zip file that stays packed."""

import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import FileIO
from typing import IO, NamedTuple

from vspace.answers.folders import files_in
from vspace.errors import InputError
from vspace.files import Path
from vspace.text import cited

MAX_ANSWER = 5_000_000
MAX_ARCHIVE = 1_000_000_000
MAX_FILES = 50_000


class Submission(NamedTuple):
    path: str
    """Within the folder or zip file, with / between its parts."""
    open: Callable[[], IO[bytes]]

    def text(self, encoding: str | None) -> str:
        try:
            with self.open() as file:
                data = file.read(MAX_ANSWER + 1)
            text = data.decode(encoding or "utf-8-sig", "surrogateescape")
        except (
            OSError,
            EOFError,
            ValueError,
            RuntimeError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise InputError(
                f"cannot read {self.path}: {getattr(error, 'strerror', None) or error}."
            ) from None
        except LookupError:
            raise InputError(f"`trace_encoding` {cited(str(encoding))} is unknown.") from None
        if len(data) > MAX_ANSWER:
            raise InputError(
                f"{self.path} is past the limit of {MAX_ANSWER:,} bytes for an answer."
            )
        if "\0" in text or text.startswith("%PDF"):
            raise InputError(
                f"{self.path} is not UTF-8 text. Grade it by hand, or save it as such."
            )
        return text


@contextmanager
def submissions_in(path: Path) -> Iterator[list[Submission]]:
    path = os.fspath(path)
    if os.path.isdir(path):
        yield [
            Submission(os.path.relpath(f, path).replace(os.sep, "/"), partial(FileIO, f))
            for f in files_in(path)
        ]
    elif zipfile.is_zipfile(path):
        with _archive(path) as archive:
            yield [
                Submission(member.filename.replace("\\", "/"), partial(archive.open, member))
                for member in sorted(archive.infolist(), key=lambda member: member.filename)
                if not member.is_dir() and not _is_hidden(member.filename)
            ]
    elif os.path.isfile(path) and not path.lower().endswith(".zip"):
        yield [Submission(os.path.basename(path), partial(FileIO, path))]
    else:
        raise InputError(f"{path} is neither a folder nor a whole zip file.")


def _archive(path: str) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(f"{path} is a damaged zip file: {error}.") from None
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_ARCHIVE:
        archive.close()
        raise InputError(
            f"{path} is past the limit of {MAX_FILES:,} files, or {MAX_ARCHIVE:,} bytes unpacked. "
            "Unpack it, and name the folder."
        )
    return archive


def _is_hidden(name: str) -> bool:
    return any(
        (part.startswith(".") and part.strip(".")) or part == "__MACOSX" for part in name.split("/")
    )
