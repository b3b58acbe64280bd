"""The review page: the class at a glance, and the work that needs a person."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from itertools import islice, product
from string import Template
from typing import Any

from vspace.answers.documents import is_source_code
from vspace.course.downloads import File
from vspace.course.gradebook import Marks, Record
from vspace.course.marking import Answer, Work
from vspace.course.questions import Mark
from vspace.course.results import Choice, Shown
from vspace.course.review.pictures import pictures_in
from vspace.grading.mistakes import MISTAKES
from vspace.text import printable

MAX_SHOWN_TEXT = 100_000
MAX_SHOWN_FILES = 20
_MOST_CHOICES = 9
"""One for each digit key."""


def shown_work(work: Work, encoding: str | None) -> list[Shown]:
    """The answers as they were read, since doubts count their lines, and then the other files."""
    answers = {answer.path: answer for answer in work.answers if answer.text}
    files = {file.path: file for file in work.files}
    shown = []
    for path in islice({**answers, **files}, MAX_SHOWN_FILES):
        file = shown_file(files[path], encoding) if path in files else Shown(path, "")
        if answer := answers.get(path):
            lines = [mark.doubt.line for mark in answer.marks if mark.doubt]
            file = _with_text(file, answer.text)._replace(doubtful_lines=lines)
        shown.append(file)
    return shown


def shown_file(file: File, encoding: str | None) -> Shown:
    pictures, note = pictures_in(file.data)
    # Source code is never an answer, but a person can read it like any text.
    text = file._replace(path="code" if is_source_code(file.path) else file.path).text(encoding)
    if isinstance(text, str):
        return _with_text(Shown(file.path, "", (), pictures, note), text)
    return Shown(file.path, "", (), pictures, note if pictures else note or str(text))


def _with_text(file: Shown, text: str) -> Shown:
    if len(text) <= MAX_SHOWN_TEXT:
        return file._replace(text=text)
    note = f"Only the first {MAX_SHOWN_TEXT:,} characters are shown."
    return file._replace(text=text[:MAX_SHOWN_TEXT], note=note)


def choices(work: Work, labels: Sequence[str]) -> list[Choice]:
    """Each way to settle the work that has a mark: a reading of each doubt, or one of the files."""
    if work.status == "other-exercise":
        own = _readings(work.answers[0], labels, "It is the student's own work")
        return [Choice("It is not the student's own work", 0), *own][:_MOST_CHOICES]
    is_doubled = work.status == "doubled"
    names = (f"{a.path.rpartition('/')[2]} counts" if is_doubled else "" for a in work.answers)
    found = [
        c for a, name in zip(work.answers, names, strict=True) for c in _readings(a, labels, name)
    ]
    return found[:_MOST_CHOICES]


def _readings(answer: Answer, labels: Sequence[str], start: str) -> list[Choice]:
    def options(label: str, mark: Mark) -> list[tuple[str, float]]:
        if mark.earned is not None:
            return [("", mark.earned)]
        which = f"{label}: " if len(labels) > 1 else ""
        readings = mark.doubt.options if mark.doubt else ()
        return [
            (f"{which}{o.meaning} ({o.verdict})", o.mark) for o in readings if o.mark is not None
        ]

    out_of = sum(mark.out_of for mark in answer.marks)
    return [
        Choice(
            "; ".join(filter(None, [start, *(words for words, _ in chosen)])),
            sum(earned for _, earned in chosen) / out_of,
        )
        for chosen in islice(product(*map(options, labels, answer.marks)), _MOST_CHOICES)
    ]


def page(book: Marks) -> str:
    """One file that needs no network. Its policy lets no script run but its own."""
    content = {
        "outOf": book.out_of,
        "store": _store(book),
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
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _store(book: Marks) -> str:
    """Where the browser keeps the entries. The page adds its own path, and regrading keeps both."""
    return hashlib.sha256(printable(book.title).encode()).hexdigest()[:16]


def _student(book: Marks, row: Record) -> dict[str, Any]:
    result, by_hand = row.result, row.by_hand
    is_partly_marked = row.computed is None and any(p.share is not None for p in result.parts)
    return {
        "id": row.student.id,
        "label": printable(str(row.student)),
        "status": result.status,
        "computed": row.computed,
        "version": " ".join([result.exercise, *result.digests]),
        "reasons": list(map(printable, book.reasons(result))),
        "earned": round(book.earned(result), 2) if is_partly_marked else None,
        "open": [
            [label, round(worth, 2)] for label, worth, p in book.parts(result) if p.share is None
        ],
        "saved": {
            "mark": "" if by_hand.mark is None else f"{by_hand.mark:.10g}",
            "comment": by_hand.comment,
        },
        "more": by_hand.more,
        "choices": [
            [printable(c.meaning), round(c.share * book.out_of, 2)] for c in result.choices
        ],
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
    lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n") if text else []
    return [printable(line.expandtabs(4)) for line in lines]
