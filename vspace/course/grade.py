"""`grade`: from a download to the files that go back to the course site."""

import codecs
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from vspace.answers.submissions import Submission
from vspace.course import review
from vspace.course.assignment import EVERYBODY, Assignment, open_assignment
from vspace.course.downloads import File, HandedIn, Sorter
from vspace.course.gradebook import Marks
from vspace.course.marking import Marker, Work
from vspace.course.parallel import in_parallel
from vspace.course.questions import Mark
from vspace.course.results import (
    BY_HAND,
    REVIEW,
    MarksFolder,
    Part,
    Result,
    Results,
    Unmatched,
    digest,
    read_by_hand,
)
from vspace.course.roster import Student
from vspace.course.sites import as_worksheet, read_worksheet
from vspace.course.sites.base import Column, Worksheet
from vspace.course.summary import summary
from vspace.errors import InputError, option
from vspace.files import Path, read_bytes
from vspace.grading.verdict import Asked
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.text import cited, series
from vspace.verification.marking import require_sandbox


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
    _require_known(trace_encoding)
    assignment = open_assignment(folder, limits=limits)
    written = MarksFolder(assignment.folder)
    written.refuse_within(downloads)
    results = written.results()
    sheet, place, out_of = _settings(results, assignment.title, worksheet, column, marks)
    if run and sandbox and any(question.kind == "program" for question in assignment.questions):
        require_sandbox()
    known = [(result.student, result.sender) for result in results.students.values()]
    sorter = Sorter(assignment, sheet, known, trace_encoding)
    marker = Marker(assignment, Asked(marks=out_of), trace_encoding, run, sandbox)
    with sorter.sorted_files(downloads) as found:
        # Read before the work, so that a slip in it is reported at once.
        by_hand = read_by_hand(assignment.folder, sorter.students, out_of)
        handed_in = {student: own for each in found for student, own in each.handed_in.items()}
        resubmitted = _mark(marker, handed_in, results, progress)
        _add_unmatched([pair for each in found for pair in each.unmatched], results, trace_encoding)
    current, notes = _current(results, assignment, sorter, sheet)
    book = Marks(assignment, out_of, current, results, by_hand, sorter.directory, sheet, place)
    if overruled := [s for s in resubmitted if s.id in by_hand]:
        notes.append(f"There is new work, but {BY_HAND} still counts, for {series(overruled)}.")
    files = {**book.files(), REVIEW: review.page(book).encode()}
    results.comments = book.all_comments()
    notes += written.write(files, results)
    book.summary = list(summary(book, written, notes))
    return book


def _require_known(encoding: str | None) -> None:
    """A slip in its name would make every answer unreadable."""
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise InputError(
            f"{option('trace_encoding')} {cited(str(encoding))} is unknown. Try cp1252 or utf-16."
        ) from None


def _settings(
    results: Results, title: str, worksheet: Path | None, column: str | None, marks: float | None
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
    if place.maximum and out_of > place.maximum and not sheet.site.takes_more_than_the_maximum:
        maximum = f"{place.maximum:g}"
        raise InputError(
            f"{sheet.site.name} would pass over any mark above {maximum}, the maximum in the "
            f"worksheet. Use {option('marks', maximum)}, or change the maximum on the site."
        )
    return sheet, place, out_of


def _mark(
    marker: Marker,
    handed_in: Mapping[Student, HandedIn],
    results: Results,
    progress: Progress | None,
) -> list[Student]:
    """Put the new results in place of the old, and say who had handed in other files before."""
    resubmitted = []
    for student, new in marker.mark_all(handed_in, partial(_result, marker), progress):
        old = results.students.get(student.id, new)
        if old.digests != new.digests:
            resubmitted.append(student)
        elif new.status == "not-run" and old.exercise == new.exercise:
            new = old  # Leaving out --run must not undo a run of the same program.
        results.students[student.id] = new._replace(sender=handed_in[student].sender)
    return resubmitted


def _result(marker: Marker, student: Student, work: Work) -> Result:
    result = Result(
        student,
        work.status,
        list(map(_part, work.marks)),
        work.problem,
        [file.path for file in work.files],
        [digest(file.data) for file in work.files],
        _exercise(marker.assignment, student),
    )
    if work.status == "graded":
        return result
    labels = [question.label for question in marker.assignment.questions]
    shown = review.shown_work(work, marker.encoding)
    return result._replace(shown=shown, choices=review.choices(work, labels), key=work.key)


def _part(mark: Mark) -> Part:
    share = None if mark.earned is None else mark.earned / mark.out_of
    step = mark.grade.first_wrong_step if mark.grade else None
    return Part(share, mark.verdict, list(mark.feedback), mark.mistake, step)


def _exercise(assignment: Assignment, student: Student) -> str:
    """A digest of the student's data and of the kinds of question."""
    owner = EVERYBODY if assignment.is_for_everybody else student
    words = [question.kind.encode() for question in assignment.questions]
    with suppress(InputError):  # Marking says that the sheet is gone.
        words += read_bytes(assignment.path("sheets", owner, assignment.plan.ending)).split()
    return digest(b" ".join(words))


def _add_unmatched(
    files: Sequence[tuple[Submission, str]], results: Results, encoding: str | None
) -> None:
    """A file stays on the list until it has been graded as some student's."""

    def unmatched(job: tuple[File, str]) -> Unmatched:
        file, reason = job
        return Unmatched(review.shown_file(file, encoding), reason, digest(file.data))

    new = list(in_parallel(unmatched, ((File.of(file), reason) for file, reason in files)))
    nobodys = {(item.file.path, item.digest) for item in new}
    # An earlier run may have known less, such as that a student has a namesake.
    for id, result in list(results.students.items()):
        if nobodys.issuperset(zip(result.paths, result.digests, strict=True)):
            del results.students[id]
    graded = {digest for result in results.students.values() for digest in result.digests}
    by_path = {item.file.path: item for item in results.unmatched if item.digest not in graded}
    results.unmatched = list((by_path | {item.file.path: item for item in new}).values())


def _current(
    results: Results, assignment: Assignment, sorter: Sorter, sheet: Worksheet | None
) -> tuple[list[Result], list[str]]:
    """A result for each student, and notes on the stored ones that do not count any more."""
    current = []
    set_aside: dict[str, list[Student]] = {}
    for student in sorter.students:
        result = results.students.get(student.id)
        if result and (reason := next(_objections(result, assignment, sorter, sheet), None)):
            set_aside.setdefault(reason, []).append(student)
            result = None
        current.append(result._replace(student=student) if result else Result(student, "missing"))
    notes = [
        f"The earlier result does not count, as {reason}: {series(students)}."
        for reason, students in set_aside.items()
    ]
    return current, notes


def _objections(
    result: Result, assignment: Assignment, sorter: Sorter, sheet: Worksheet | None
) -> Iterator[str]:
    if result.exercise != _exercise(assignment, result.student):
        yield "the exercise has changed"
    sender, person = result.sender, sorter.directory.participants.get(result.student)
    is_of_this_site = sheet and sender and sender.site == sheet.site.name
    if is_of_this_site and sender and person and sender.number != person.number:
        yield "the file's number is not the student's in this worksheet"
