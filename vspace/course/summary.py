"""What `grade` tells the teacher: where the class stands, and what to do next."""

from collections.abc import Iterable, Iterator, Sequence

from vspace.course.gradebook import Marks, Record
from vspace.course.results import (
    BY_HAND,
    FEEDBACK,
    GRADEBOOK,
    OTHER_FEEDBACK,
    REVIEW,
    UPLOAD,
    MarksFolder,
)
from vspace.course.sites.base import Column, Site, number_of
from vspace.errors import option
from vspace.text import cited, plural, printable, series

_WITHOUT_A_MARK = {
    "missing": "Nothing handed in",
    "unreadable": "Could not be read",
    "doubled": "More than one answer",
    "other-exercise": "Another student's exercise",
    "not-run": "Program not run",
}
_MOST_UNMATCHED = 10


def summary(book: Marks, folder: MarksFolder, notes: Sequence[str]) -> Iterator[str]:
    warnings = _warnings(book, book.site, book.column) if book.site and book.column else ()
    steps = [*_steps_to_settle(book, folder), *_steps_to_upload(book, folder)]
    numbered = (f"{number}. {step}" for number, step in enumerate(steps, 1))
    return map(printable, [*_state(book), *notes, *warnings, "", "Next:", *numbered])


def _names(rows: Iterable[Record]) -> str:
    return series(row.student for row in rows)


def _state(book: Marks) -> Iterator[str]:
    marks = [row.mark for row in book.rows if row.mark is not None]
    mean = f" The mean is {sum(marks) / len(marks):.1f} of {book.out_of:g}." if marks else ""
    students = plural(len(book.rows), "student has", "students have")
    yield f"{len(marks):,} of {students} a mark.{mean}"
    if mistakes := book.mistakes().most_common(5):
        yield f"Commonest mistakes: {series(f'{name} ({n})' for name, n in mistakes)}."
    for status, words in _WITHOUT_A_MARK.items():
        if names := _names(row for row in book.rows if row.status == status):
            yield f"{words}: {names}."
    if names := _names(row for row in book.rows if row.computed not in (None, row.mark)):
        yield f"{BY_HAND} overrules the mark of {names}."
    for file, reason, _ in book.unmatched[:_MOST_UNMATCHED]:
        yield f"Unmatched: {file.path}: {reason}."
    if more := book.unmatched[_MOST_UNMATCHED:]:
        yield f"Unmatched: {plural(len(more), 'more file')}, which {REVIEW} shows."


def _warnings(book: Marks, site: Site, column: Column) -> Iterator[str]:
    """What the teacher should know before the upload."""
    marked = [row for row in book.rows if row.mark is not None]
    if book.unmatched and all(row.status == "missing" for row in book.rows):
        yield "No file was matched. Is the worksheet that of this course and this assignment?"
    if names := _names(row for row in marked if not row.participant):
        yield f"Not for certain in the worksheet, so not in {UPLOAD}: {names}."
    if column.place is None:
        yield (
            f"The worksheet has no column {cited(column.heading)}, so {site.name} will offer to "
            f"make a new assignment. To use one that is there, name it with {option('column')}."
        )
        return
    if column.maximum not in (None, book.out_of):
        yield f"The marks are out of {book.out_of:g}, but the site's maximum is {column.maximum:g}."
    on_site = [(r, r.participant.cells[column.place].strip()) for r in marked if r.participant]
    changes = [
        f"{row.student} from {old} to {row.mark:g}"
        for row, old in on_site
        if old not in ("", "-") and number_of(old) != row.mark
    ]
    if changes:
        yield (
            f"{UPLOAD} changes marks that {site.name} has: {series(changes, most=None)}. "
            f"To keep one, put it in {BY_HAND}."
        )


def _steps_to_settle(book: Marks, folder: MarksFolder) -> Iterator[str]:
    for path in folder.misplaced_by_hand():
        yield f"{path} is not read. Move it into the assignment's folder, as {BY_HAND}."
    if any(row.status == "not-run" for row in book.rows):
        yield f"Grade the download again with {option('run', True)}, which tests the programs."
    if waiting := sum(row.needs_a_person and row.status != "not-run" for row in book.rows):
        yield (
            f"Open {folder.path(REVIEW)}, and settle {plural(waiting, 'submission')}. Save "
            f"{BY_HAND} in the assignment's folder, and grade again, with no download."
        )
    if book.unmatched:
        yield "If an unmatched file is a student's, rename it to their ID, and grade that file."
    if all(row.status == "missing" for row in book.rows):
        yield "Grade a download with the students' work."


def _steps_to_upload(book: Marks, folder: MarksFolder) -> Iterator[str]:
    if all(row.mark is None for row in book.rows):
        return
    site, (for_site, others) = book.site, book.feedback_files
    if site is None:
        yield f"Take the marks from {folder.path(GRADEBOOK)}."
        yield f"Give each student their file from {folder.path(FEEDBACK)}."
        return
    if book.column:
        yield f"Upload {folder.path(UPLOAD)} to {site.name}: {site.upload_marks}."
    else:
        yield (
            f"For a file of marks to upload, grade again with {option('worksheet')} and "
            f"{site.name}'s {site.worksheet_name}."
        )
    if for_site:
        yield f"After the marks, upload {folder.path(FEEDBACK)}: {site.upload_feedback}."
    if others:
        yield (
            f"{site.name} cannot take a feedback file for {plural(len(others), 'student')}. "
            f"Paste or send the texts in {folder.path(OTHER_FEEDBACK)}."
        )
