"""The review page: the class at a glance, and the work that needs a person."""

import base64
import hashlib
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from html import escape, unescape
from importlib.resources import files
from itertools import groupby, islice
from string import Template
from typing import Any

from vspace.answers.documents import MAX_DOCUMENT, is_source_code
from vspace.course.grade.downloads import File
from vspace.course.grade.gradebook import WITHOUT_A_MARK, Gradebook, Row
from vspace.course.grade.results import Pick, Shown
from vspace.course.grade.work import Answer, Work
from vspace.course.question import Mark
from vspace.grading.mistakes import MISTAKES
from vspace.grading.verdict import Doubt
from vspace.text import printable

MAX_SHOWN_TEXT = 100_000
MAX_SHOWN_FILES = 20
_MOST_PICKS = 9
"""One for each digit key."""
MAX_PICTURES = 8
"""Of one file."""
_LONGEST_SIDE = 1400
"""In pixels. Handwriting is still clear, and a photo takes about 200 kB."""
_MOST_PIXELS = 60_000_000
_PHOTO_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP")
_BROWSERS_SHOW = {
    "jpeg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG",
    "gif": b"GIF8",
    "webp": b"RIFF....WEBP",
}


def shown_work(work: Work, encoding: str | None) -> list[Shown]:
    """The answers as they were read, since doubts count their lines, and then the other files."""
    answers = {answer.path: answer for answer in work.answers if answer.text}
    files = {file.path: file for file in work.files}
    shown = []
    for path in islice({**answers, **files}, MAX_SHOWN_FILES):
        file = shown_file(files[path], encoding) if path in files else Shown(path, "")
        if answer := answers.get(path):
            file = _with_text(file, answer.text, [m.doubt for m in answer.marks if m.doubt])
        shown.append(file)
    return shown


def shown_file(file: File, encoding: str | None) -> Shown:
    pictures, note = _pictures_in(file.data)
    # Source code is never an answer, but a person can read it like any text.
    text = file._replace(path="code" if is_source_code(file.path) else file.path).text(encoding)
    if isinstance(text, str):
        return _with_text(Shown(file.path, "", (), pictures, note), text)
    return Shown(file.path, "", (), pictures, note if pictures else note or str(text))


def _with_text(file: Shown, text: str, doubts: Sequence[Doubt] = ()) -> Shown:
    """Text that was typed on a site is one line of HTML, so each paragraph gets a line."""
    lines = [
        (number, part)
        for number, line in enumerate(re.split(r"\r\n?|\n", text[:MAX_SHOWN_TEXT].rstrip()), 1)
        for part in re.split(r"(?:(?<=</p>)|(?<=<br>)|(?<=<br />))(?=.)", line)
    ]
    doubtful: list[int] = []
    for doubt in doubts:
        parts = {place: part for place, (n, part) in enumerate(lines, 1) if n == doubt.line}
        doubtful += [p for p, part in parts.items() if doubt.quote in unescape(part)] or parts
    if len(text) > MAX_SHOWN_TEXT:
        file = file._replace(note=f"Only the first {MAX_SHOWN_TEXT:,} characters are shown.")
    return file._replace(text="\n".join(part for _, part in lines), doubtful_lines=doubtful)


def picks(work: Work, labels: Sequence[str]) -> list[Pick]:
    """What one key can settle: which file counts, whose work it is, or how to read a question."""
    if not work.problem:
        pairs = zip(labels, work.marks, strict=True)
        return [c for label, mark in pairs if mark.earned is None for c in _readings(label, mark)]
    marked = [a for a in work.answers if all(mark.earned is not None for mark in a.marks)]
    if work.status == "other-exercise":
        own = [Pick("it is the student's own work", _share(answer)) for answer in marked]
        return [Pick("it is not the student's own work", 0), *own]
    files = [Pick(f"{answer.path.split('/')[-1]} counts", _share(answer)) for answer in marked]
    return files[:_MOST_PICKS] or _all_or_nothing("")


def _share(answer: Answer) -> float:
    return sum(m.earned or 0 for m in answer.marks) / sum(m.out_of for m in answer.marks)


def _readings(label: str, mark: Mark) -> list[Pick]:
    found = [
        Pick(
            meaning if verdict in meaning else f"{meaning} ({verdict})", earned / mark.out_of, label
        )
        for meaning, verdict, earned in (mark.doubt.options if mark.doubt else ())
        if earned is not None
    ]
    found.sort(key=lambda pick: -pick.share)  # So that key 1 always means the most marks.
    return found[:_MOST_PICKS] or _all_or_nothing(label)


def _all_or_nothing(label: str) -> list[Pick]:
    return [Pick("it is right", 1, label), Pick("it earns nothing", 0, label)]


def page(book: Gradebook) -> str:
    """One file that needs no network. Its policy lets no script run but its own."""
    content = {
        "outOf": book.out_of,
        "questions": len(book.worth),
        "statuses": WITHOUT_A_MARK,
        "students": [_student(book, row) for row in book.rows],
        "unmatched": [{"reason": printable(u.reason), **_file(u.file)} for u in book.unmatched],
        "mistakes": [[m, n, MISTAKES.get(m, "")] for m, n in book.mistakes().most_common(6)],
        "losses": [[place, round(lost, 1), n] for place, (lost, n) in book.losses().items()][:6],
    }
    script = _asset("review.js")
    return Template(_asset("review.html")).substitute(
        title=escape(printable(book.title)),
        css=_asset("review.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no < in it, the data cannot end its script element.
        content=json.dumps(content, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return files("vspace.course.grade").joinpath(name).read_text(encoding="utf-8")


def _student(book: Gradebook, row: Row) -> dict[str, Any]:
    result, by_hand = row.result, row.by_hand
    doubts = [
        {
            "question": label,
            "worth": (worth := book.worth.get(label, book.out_of)),
            "readings": [[printable(pick.meaning), pick.share * worth] for pick in found],
        }
        for label, found in groupby(result.picks, lambda pick: pick.question)
    ]
    return {
        "id": row.student.id,
        "label": printable(str(row.student)),
        "status": result.status,
        "computed": row.computed,
        "version": " ".join([f"{book.out_of:g}", result.exercise, *result.digests]),
        "reasons": list(map(printable, book.reasons(result))),
        "earned": book.earned(result),
        "doubts": doubts,
        "saved": {
            "mark": "" if by_hand.mark is None else f"{by_hand.mark:.10g}",
            "comment": by_hand.comment,
        },
        "more": by_hand.more,
        "files": list(map(_file, result.shown)),
        "key": _lines(result.key),
    }


def _file(file: Shown) -> dict[str, Any]:
    return {
        "path": printable(file.path),
        "lines": _lines(file.text),
        "doubtful": file.doubtful_lines,
        "pictures": file.pictures,
        "note": printable(file.note),
    }


def _lines(text: str) -> list[str]:
    return [printable(line.expandtabs(4)) for line in text.rstrip().split("\n")] if text else []


def _pictures_in(data: bytes) -> tuple[list[str], str]:
    """As data: URLs, with a note if something is not shown.

    Photos and PDF pages are drawn anew. Only their pixels reach the page, so nothing in them runs.
    """
    pictures: list[str] = []
    # A damaged file can make a library raise anything. The page shows what came before.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        for picture in islice(_pictures(data), MAX_PICTURES + 1):
            pictures.append(_url("jpeg", _as_jpeg(picture)))
    if len(pictures) > MAX_PICTURES:
        note = f"Only the first {MAX_PICTURES} pages or pictures are shown. The file has more."
        return pictures[:-1], note
    kinds = (kind for kind, start in _BROWSERS_SHOW.items() if re.match(start, data, re.S))
    kind = next(kinds, None)
    # Without the extra `documents`, a photo goes in as it is.
    return [_url(kind, data)] if kind and not pictures else pictures, ""


def _url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _pictures(data: bytes) -> Iterator[Any]:
    if data.lstrip().startswith(b"%PDF"):
        yield from _pages(data)
    elif data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as document:
            for member in document.infolist():
                is_picture = member.filename.startswith(("word/media/", "Pictures/"))
                if is_picture and member.file_size <= MAX_DOCUMENT:
                    yield from _photo(document.read(member))
    elif b"\0" in data[:4096]:
        yield from _photo(data)


def _pages(data: bytes) -> Iterator[Any]:
    import pypdfium2

    with closing(pypdfium2.PdfDocument(data)) as document:
        for page in document:
            yield page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil()


def _photo(data: bytes) -> Iterator[Any]:
    from PIL import Image, ImageOps

    with suppress(OSError):  # Not a picture that Pillow knows.
        photo = Image.open(io.BytesIO(data), formats=_PHOTO_FORMATS)
        scale = min(1, _LONGEST_SIDE / max(photo.size))
        photo.draft("RGB", (int(photo.width * scale) or 1, int(photo.height * scale) or 1))
        if photo.width * photo.height <= _MOST_PIXELS:
            photo.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            yield ImageOps.exif_transpose(photo)


def _as_jpeg(picture: Any) -> bytes:
    from PIL import Image

    paper, packed = Image.new("RGB", picture.size, "white"), io.BytesIO()
    picture = picture.convert("RGBA")
    paper.paste(picture, mask=picture)
    paper.save(packed, "JPEG", quality=45, optimize=True)
    return packed.getvalue()
