"""`grade`: from a download to the files that go back to the course site."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count

from vspace.course import review
from vspace.course.assignment import EVERYBODY, Assignment, open_assignment
from vspace.course.downloads import File, HandedIn, Sorter
from vspace.course.gradebook import Marks, Record, zipped
from vspace.course.marking import Marker, Work
from vspace.course.parallel import in_parallel
from vspace.course.results import BY_HAND, Part, Result, Results, Unmatched, read_by_hand
from vspace.course.roster import Student
from vspace.course.sites import SITES, as_worksheet, read_worksheet
from vspace.course.sites.base import Column, Site, Worksheet, number_of
from vspace.errors import InputError, option
from vspace.files import Path, Target, read_text, write_all
from vspace.grading.verdict import Asked
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.text import cited, plural, printable, series
from vspace.verification.marking import require_sandbox

_RESULTS, _REVIEW = "results.json", "review.html"
_GRADEBOOK, _UPLOAD = "gradebook.csv", "upload.csv"
_FEEDBACK, _OTHER_FEEDBACK = "feedback.zip", "other-feedback.zip"
_LEFT_TO_DO = {
    "unreadable": "Could not be read",
    "doubled": "More than one answer",
    "other-exercise": "Another student's exercise",
    "not-run": "Program not run",
}


def grade_assignment(
    folder: Path,
    *downloads: Path,
    worksheet: Path | None = None,
    column: str | None = None,
    marks: float | None = None,
    run: bool = False,
    sandbox: bool = True,
    trace_encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> Marks:
    """Mark the work in these folders or zip files, and write the folder `marks` in the assignment.

    Students with no work in them keep their results. The worksheet, the column and the marks are
    remembered from the last run.
    """
    assignment = open_assignment(folder, limits=limits)
    files = _Folder(os.path.join(assignment.folder, "marks"))
    files.refuse_within(downloads)
    results = files.results()
    sheet, place, out_of = _settings(results, assignment.title, worksheet, column, marks)
    if run and sandbox and any(question.kind == "program" for question in assignment.questions):
        require_sandbox()
    known = [(result.student, result.sender) for result in results.students.values()]
    sorter = Sorter(assignment, sheet, known, trace_encoding)
    outdated = _drop_outdated(results, assignment)
    marker = Marker(assignment, Asked(marks=out_of), trace_encoding, run, sandbox)
    with sorter.sorted_files(downloads) as sorted_files:
        # Read before the work, so that a slip in it is reported at once.
        by_hand = read_by_hand(assignment.folder, sorter.students, out_of)
        handed_in = {s: own for by_student, _ in sorted_files for s, own in by_student.items()}
        nobodys = [pair for _, unmatched in sorted_files for pair in unmatched]
        digests = _mark(marker, handed_in, results, progress)
        jobs = ((File.of(file), reason) for file, reason in nobodys)
        unmatched = list(in_parallel(lambda job: _unmatched(*job, trace_encoding), jobs))
    again = {file.path for file, _ in nobodys}
    settled = (u for u in results.unmatched if u.digest in digests or u.file.path in again)
    results.unmatched = _without(results.unmatched, settled) + unmatched
    book = Marks(
        assignment.title,
        assignment.questions,
        out_of,
        [
            results.students.get(s.id, Result(s, "missing"))._replace(student=s)
            for s in sorter.students
        ],
        results.unmatched,
        by_hand,
        sorter.directory.participants,
    )
    _write(files, book, results, sheet, place, [s for s in outdated if s not in handed_in])
    return book


def _without(items: Sequence[Unmatched], others: Iterable[Unmatched]) -> list[Unmatched]:
    paths = {other.file.path for other in others}
    return [item for item in items if item.file.path not in paths]


def _settings(
    results: Results,
    title: str,
    worksheet: Path | None,
    column: str | None,
    marks: float | None,
) -> tuple[Worksheet | None, Column | None, float]:
    """The worksheet, its column and the full marks, as given now or else as in the last run."""
    if marks is not None and not 0 < marks <= 1e6:
        raise InputError(f"{option('marks')} must be above 0, and at most 1,000,000.")
    stored = as_worksheet(results.worksheet) if results.worksheet else None
    sheet = read_worksheet(worksheet) if worksheet else stored
    results.marks, results.column = marks or results.marks, column or results.column
    if sheet is None:
        if column:
            raise InputError(f"{option('column')} needs {option('worksheet')}.")
        return None, None, results.marks or 100
    results.worksheet, place = sheet.table, sheet.site.column(sheet.table, results.column or title)
    out_of = results.marks or place.maximum or 100
    if out_of > (place.maximum or out_of) and not sheet.site.takes_more_than_the_maximum:
        raise InputError(
            f"{sheet.site.name} would pass over any mark above {place.maximum:g}, the maximum in "
            f"the worksheet. Use {option('marks', f'{place.maximum:g}')}, or change the maximum."
        )
    return sheet, place, out_of


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(p).digest() for p in parts)).hexdigest()[:24]


def _exercise_digest(assignment: Assignment, student: Student) -> str:
    name = (EVERYBODY if assignment.is_for_everybody else student).file_name
    words = [question.kind for question in assignment.questions]
    with suppress(InputError):
        words += read_text(
            os.path.join(assignment.folder, "sheets", name + assignment.ending)
        ).split()
    return _digest(printable(" ".join(words)).encode())


def _drop_outdated(results: Results, assignment: Assignment) -> list[Student]:
    """A result counts only for the exercise that it was found for."""
    on_roster = {student.id for student in assignment.students}
    outdated = [
        result.student
        for id, result in results.students.items()
        if (id in on_roster or assignment.is_for_everybody)
        and result.exercise != _exercise_digest(assignment, result.student)
    ]
    for student in outdated:
        del results.students[student.id]
    return outdated


def _mark(
    marker: Marker,
    handed_in: Mapping[Student, HandedIn],
    results: Results,
    progress: Progress | None,
) -> set[str]:
    """Put the new results in place of the old, and give the digests of all the files."""

    def keep(student: Student, work: Work) -> tuple[Result, list[str]]:
        result = Result(
            student,
            work.status,
            [
                Part(
                    None if mark.earned is None else mark.earned / mark.out_of,
                    mark.verdict,
                    list(mark.feedback),
                    mark.mistake,
                    mark.grade.first_wrong_step if mark.grade else None,
                )
                for mark in work.marks
            ],
            work.problem,
            [file.path for file in work.files],
            handed_in[student].sender,
            _exercise_digest(marker.assignment, student),
            _digest(*(file.data for file in work.files)),
        )
        if work.status != "graded":
            shown = review.shown_work(work, marker.encoding)
            choices = review.choices(work, [q.label for q in marker.assignment.questions])
            result = result._replace(shown=shown, choices=choices, key=work.key)
        return result, [_digest(file.data) for file in work.files]

    digests = set()
    for student, (result, of_files) in marker.mark_all(handed_in, keep, progress):
        old = results.students.get(student.id, result)
        # Leaving out --run must not undo a run of the same program.
        if result.status != "not-run" or old.work != result.work:
            old = result._replace(sender=result.sender or old.sender)
        results.students[student.id] = old
        digests.update(of_files)
    return digests


def _unmatched(file: File, reason: str, encoding: str | None) -> Unmatched:
    return Unmatched(review.shown_file(file, encoding), reason, _digest(file.data))


class _Folder:
    """The folder `marks`. All its files change together, and none that a person edited is lost."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._results = Target(self.path(_RESULTS), force=True)

    def path(self, name: str) -> str:
        return os.path.join(self._path, name)

    def refuse_within(self, downloads: Sequence[Path]) -> None:
        for download in downloads:
            if (os.path.realpath(download) + os.sep).startswith(
                os.path.realpath(self._path) + os.sep
            ):
                raise InputError(
                    f"{os.fspath(download)} is in the folder that vspace writes. "
                    "Name the download of the students' work, and keep it in another folder."
                )

    def results(self) -> Results:
        data = self._results.seen
        return Results() if data is None else Results.from_json(data, self._results.path)

    def write(self, contents: Mapping[str, bytes | None], results: Results) -> list[str]:
        """None removes a file. Gives a note for each edited file that was put aside."""
        files: dict[Target, str | bytes | None] = {}
        notes = []
        for name, content in contents.items():
            target = Target(self.path(name), force=True)
            if target.seen == content:
                continue
            if target.seen and _digest(target.seen) != results.written.get(name):
                stem, ending = os.path.splitext(target.path)
                copies = (f"{stem}-edited-{number}{ending}" for number in count(1))
                copy = next(path for path in copies if not os.path.lexists(path))
                files[Target(copy)] = target.seen
                notes.append(
                    f"{target.path} had been edited, and is kept as {copy}. "
                    f"Marks by hand count only in {BY_HAND}."
                )
            files[target] = content
        results.written = {name: _digest(data) for name, data in contents.items() if data}
        write_all(files | {self._results: results.as_json()})
        return notes


def _write(
    folder: _Folder,
    book: Marks,
    results: Results,
    sheet: Worksheet | None,
    column: Column | None,
    outdated: Sequence[Student],
) -> None:
    upload = book.upload(sheet, column, results.comments) if sheet and column else None
    for row in book.rows:
        if row.participant and row.mark is not None and (comment := book.comment(row)):
            results.comments[row.student.id] = sorted(
                {comment, *results.comments.get(row.student.id, ())}
            )
    for_site, others = book.feedback_files(sheet)
    senders = (row.result.sender for row in book.rows)
    site = sheet.site if sheet else next((SITES[s.site] for s in senders if s), None)
    if not site:
        for_site, others = others, {}
    contents = {
        _GRADEBOOK: book.gradebook().encode(),
        _UPLOAD: upload.encode() if upload else None,
        _FEEDBACK: zipped(for_site),
        _OTHER_FEEDBACK: zipped(others) if others else None,
        _REVIEW: review.page(book).encode(),
    }
    notes = folder.write(contents, results)
    if outdated:
        notes.append(f"The exercise has changed, so the old mark is gone: {series(outdated)}.")
    lines = [
        *_state(book),
        *notes,
        *(_warnings(book, sheet, column) if sheet and column else ()),
        "",
        "Next:",
        *_numbered(_steps(book, folder, site, sheet is not None, len(for_site), len(others))),
    ]
    book.summary = list(map(printable, lines))


def _names(rows: Iterable[Record]) -> str:
    return series(row.student for row in rows)


def _state(book: Marks) -> Iterator[str]:
    marks = [row.mark for row in book.rows if row.mark is not None]
    mean = f" The mean is {sum(marks) / len(marks):.1f} of {book.out_of:g}." if marks else ""
    yield f"{len(marks)} of {plural(len(book.rows), 'student has', 'students have')} a mark.{mean}"
    if mistakes := book.mistakes().most_common(5):
        yield f"Commonest mistakes: {series(f'{name} ({n})' for name, n in mistakes)}."
    for status, words in {"missing": "Nothing handed in", **_LEFT_TO_DO}.items():
        if names := _names(row for row in book.rows if row.status == status):
            yield f"{words}: {names}."
    if names := _names(row for row in book.rows if row.computed not in (None, row.mark)):
        yield f"{BY_HAND} overrules the mark of {names}."
    for file, reason, _ in book.unmatched[:10]:
        yield f"Unmatched: {file.path}: {reason}."
    if len(book.unmatched) > 10:
        yield f"Unmatched: {len(book.unmatched) - 10:,} more files, which {_REVIEW} shows."


def _warnings(book: Marks, sheet: Worksheet, column: Column) -> Iterator[str]:
    """What the teacher should know before the upload."""
    site, marked = sheet.site.name, [row for row in book.rows if row.mark is not None]
    if names := _names(row for row in marked if not row.participant):
        yield f"Not for certain in the worksheet, so not in {_UPLOAD}: {names}."
    if column.place is None:
        yield (
            f"The worksheet has no column {cited(column.heading)}, so {site} will offer to make a "
            f"new assignment. To use one that is there, name it with {option('column')}."
        )
        return
    if column.maximum not in (None, book.out_of):
        yield f"The marks are out of {book.out_of:g}, but {site}'s maximum is {column.maximum:g}."
    on_site = [(r, r.participant.cells[column.place].strip()) for r in marked if r.participant]
    if changes := [
        f"{row.student} from {old} to {row.mark:g}"
        for row, old in on_site
        if old not in ("", "-") and number_of(old) != row.mark
    ]:
        yield (
            f"{_UPLOAD} changes marks that {site} has: {series(changes)}. "
            f"To keep one, put it in {BY_HAND}."
        )


def _steps(
    book: Marks, folder: _Folder, site: Site | None, has_upload: bool, for_site: int, others: int
) -> Iterator[str]:
    if any(row.status == "not-run" for row in book.rows):
        yield f"Grade the download again with {option('run', True)}, which tests the programs."
    if waiting := sum(row.needs_a_person and row.status != "not-run" for row in book.rows):
        yield (
            f"Open {folder.path(_REVIEW)}, and settle {plural(waiting, 'submission')}. Save "
            f"{BY_HAND} in the assignment's folder, and grade again; that needs no download."
        )
    if book.unmatched:
        yield "If an unmatched file is a student's, rename it to their ID, and grade that file."
    if site and has_upload:
        yield f"Upload {folder.path(_UPLOAD)} to {site.name}: {site.upload_marks}."
    elif site:
        yield (
            f"For a file of marks to upload, grade again with {option('worksheet')} and "
            f"{site.name}'s {site.worksheet_name}."
        )
    else:
        yield f"Take the marks from {folder.path(_GRADEBOOK)}."
    if for_site and site:
        yield f"After the marks, upload {folder.path(_FEEDBACK)}: {site.upload_feedback}."
    elif for_site:
        yield f"Give each student their file from {folder.path(_FEEDBACK)}."
    if others and site:
        yield (
            f"{site.name} cannot take a feedback file for {plural(others, 'student')}. "
            f"Paste or send theirs from {folder.path(_OTHER_FEEDBACK)}."
        )


def _numbered(steps: Iterable[str]) -> Iterator[str]:
    return (f"{number}. {step}" for number, step in enumerate(steps, 1))
