"""The review page: the class at a glance, and the work that needs a person."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from itertools import groupby, islice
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
    """What one key can settle: which file counts, whose work it is, or how to read a question."""
    if not work.problem:
        pairs = zip(labels, work.marks, strict=True)
        return [c for label, mark in pairs if mark.earned is None for c in _readings(label, mark)]
    marked = [a for a in work.answers if all(mark.earned is not None for mark in a.marks)]
    if work.status == "other-exercise":
        own = [Choice("it is the student's own work", _share(answer)) for answer in marked]
        return [Choice("it is not the student's own work", 0), *own]
    files = [Choice(f"{answer.path.split('/')[-1]} counts", _share(answer)) for answer in marked]
    return files[:_MOST_CHOICES] or _all_or_nothing("")


def _share(answer: Answer) -> float:
    return sum(m.earned or 0 for m in answer.marks) / sum(m.out_of for m in answer.marks)


def _readings(label: str, mark: Mark) -> list[Choice]:
    found = [
        Choice(
            meaning if verdict in meaning else f"{meaning} ({verdict})", earned / mark.out_of, label
        )
        for meaning, verdict, earned in (mark.doubt.options if mark.doubt else ())
        if earned is not None
    ]
    found.sort(key=lambda choice: -choice.share)  # So that key 1 always means the most marks.
    return found[:_MOST_CHOICES] or _all_or_nothing(label)


def _all_or_nothing(label: str) -> list[Choice]:
    return [Choice("it is right", 1, label), Choice("it earns nothing", 0, label)]


def page(book: Marks) -> str:
    """One file that needs no network. Its policy lets no script run but its own."""
    content = {
        "outOf": book.out_of,
        "questions": len(book.worth),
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
    doubts = [
        {
            "question": label,
            "worth": (worth := book.worth.get(label, book.out_of)),
            "readings": [[printable(choice.meaning), choice.share * worth] for choice in found],
        }
        for label, found in groupby(result.choices, lambda choice: choice.question)
    ]
    return {
        "id": row.student.id,
        "label": printable(str(row.student)),
        "status": result.status,
        "computed": row.computed,
        "version": " ".join([result.exercise, *result.digests]),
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
    lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n") if text else []
    return [printable(line.expandtabs(4)) for line in lines]
