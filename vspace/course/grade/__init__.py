"""`grade`: from a download to the files that go back to the course site.

`downloads` sorts the files by student, by the rules in `matching`. `work` marks each student's
files, and `results` keeps the outcome between runs. `gradebook` and `review` make the files.
"""

import codecs
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from vspace.answers.submissions import Submission
from vspace.course.assignment import EVERYBODY, Assignment, open_assignment
from vspace.course.grade import review
from vspace.course.grade.downloads import File, HandedIn, Sorter
from vspace.course.grade.gradebook import WITHOUT_A_MARK, Gradebook, Row
from vspace.course.grade.results import (
    BY_HAND,
    FEEDBACK,
    GRADEBOOK,
    OTHER_FEEDBACK,
    REVIEW,
    UPLOAD,
    MarksFolder,
    QuestionResult,
    Result,
    Stored,
    Unmatched,
    digest,
    read_by_hand,
)
from vspace.course.grade.work import Marker, Work
from vspace.course.question import Mark
from vspace.course.roster import Student
from vspace.course.sites import as_worksheet, read_worksheet, senders_of
from vspace.course.sites.base import Column, Site, Worksheet, number_of
from vspace.errors import InputError, option
from vspace.files import Path, read_bytes, unknown_encoding
from vspace.grading.verdict import Asked
from vspace.limits import DEFAULT_LIMITS, Limits, Progress
from vspace.parallel import in_parallel
from vspace.text import cited, plural, printable, series
from vspace.verification.marking import require_sandbox

_MOST_UNMATCHED = 10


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
) -> Gradebook:
    """Mark the work in these folders or zip files, and write the folder `marks` in the assignment.

    Students with no work in them keep their results. The worksheet, the column and the marks are
    remembered from the last run.
    """
    _require_known(trace_encoding)
    assignment = open_assignment(folder, limits=limits)
    marks_folder = MarksFolder(assignment.folder)
    marks_folder.refuse_within(downloads)
    stored = marks_folder.stored()
    class_list, marks_column, out_of = _settings(stored, assignment.title, worksheet, column, marks)
    if run and sandbox and any(question.kind == "program" for question in assignment.questions):
        require_sandbox()
    known = [(result.student, result.sender) for result in stored.students.values()]
    sorter = Sorter(assignment, class_list, known, trace_encoding)
    marker = Marker(assignment, Asked(marks=out_of), trace_encoding, run, sandbox)
    with sorter.sorted_files(downloads) as found:
        # Read before the work, so that a slip in it is reported at once.
        by_hand = read_by_hand(assignment.folder, sorter.students, out_of)
        handed_in = {student: own for each in found for student, own in each.handed_in.items()}
        earlier = dict(stored.students)
        _mark(marker, handed_in, stored, progress)
        nobodys = [pair for each in found for pair in each.unmatched]
        _add_unmatched(nobodys, stored, earlier, trace_encoding)
    current, notes = _current(stored, assignment, sorter, class_list)
    book = Gradebook(
        assignment, out_of, current, stored, by_hand, sorter.directory, class_list, marks_column
    )
    notes += _changes(book, earlier, stored.out_of)
    files = {**book.files(), REVIEW: review.page(book).encode()}
    stored.comments, stored.out_of = book.all_comments(), out_of
    notes += marks_folder.write(files, stored)
    book.summary = list(_summary(book, marks_folder, notes))
    return book


def _require_known(encoding: str | None) -> None:
    """A slip in its name would make every answer unreadable."""
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise unknown_encoding("trace_encoding", encoding) from None


def _settings(
    stored: Stored, title: str, path: Path | None, heading: str | None, marks: float | None
) -> tuple[Worksheet | None, Column | None, float]:
    """The worksheet, its column and the full marks, as given now or else as in the last run."""
    if marks is not None and not 0 < marks <= 1e6:
        raise InputError(f"{option('marks')} must be above 0, and at most 1,000,000.")
    if path:
        stored.worksheet = read_worksheet(path).table
    stored.marks, stored.column = marks or stored.marks, heading or stored.column
    worksheet = as_worksheet(stored.worksheet) if stored.worksheet else None
    if worksheet is None:
        if heading:
            raise InputError(f"{option('column')} needs {option('worksheet')}.")
        return None, None, stored.marks or 100
    site = worksheet.site
    column = site.column(worksheet.table, stored.column or title)
    out_of = stored.marks or column.maximum or 100
    if column.maximum and out_of > column.maximum and not site.takes_more_than_the_maximum:
        maximum = f"{column.maximum:g}"
        raise InputError(
            f"{site.name} would pass over any mark above {maximum}, the maximum in the "
            f"worksheet. Use {option('marks', maximum)}, or change the maximum on the site."
        )
    return worksheet, column, out_of


def _mark(
    marker: Marker,
    handed_in: Mapping[Student, HandedIn],
    stored: Stored,
    progress: Progress | None,
) -> None:
    """Put the new results in place of the old."""
    for student, new in marker.mark_all(handed_in, partial(_result, marker), progress):
        old = stored.students.get(student.id, new)
        if new.status == "not-run" and (old.digests, old.exercise) == (new.digests, new.exercise):
            new = old  # Leaving out --run must not undo a run of the same program.
        stored.students[student.id] = new._replace(sender=handed_in[student].sender)


def _result(marker: Marker, student: Student, work: Work) -> Result:
    result = Result(
        student,
        work.status,
        list(map(_question_result, work.marks)),
        work.problem,
        [file.path for file in work.files],
        [digest(file.data) for file in work.files],
        _exercise(marker.assignment, student),
    )
    if work.status == "graded":
        return result
    labels = [question.label for question in marker.assignment.questions]
    shown = review.shown_work(work, marker.encoding)
    return result._replace(shown=shown, picks=review.picks(work, labels), key=work.key)


def _question_result(mark: Mark) -> QuestionResult:
    share = None if mark.earned is None else mark.earned / mark.out_of
    step = mark.grade.first_wrong_step if mark.grade else None
    return QuestionResult(share, mark.verdict, list(mark.feedback), mark.mistake, step)


def _exercise(assignment: Assignment, student: Student) -> str:
    """A digest of the student's data and of the kinds of question."""
    owner = EVERYBODY if assignment.is_for_everybody else student
    words = [question.kind.encode() for question in assignment.questions]
    with suppress(InputError):  # Marking says that the sheet is gone.
        words += read_bytes(assignment.path("sheets", owner, assignment.plan.ending)).split()
    return digest(b" ".join(words))


def _add_unmatched(
    files: Sequence[tuple[Submission, str]],
    stored: Stored,
    earlier: Mapping[str, Result],
    encoding: str | None,
) -> None:
    """A file stays on the list until it has been graded as some student's."""

    def unmatched(job: tuple[File, str]) -> Unmatched:
        file, reason = job
        return Unmatched(review.shown_file(file, encoding), reason, digest(file.data))

    found = in_parallel(unmatched, ((File.of(file), reason) for file, reason in files))
    new = {(item.file.path, item.digest): item for item in found}
    settled: set[str] = set()
    for id, result in list(stored.students.items()):
        # An earlier run may have known less, such as that a student has a namesake.
        if all(file in new for file in zip(result.paths, result.digests, strict=True)):
            del stored.students[id]
        elif result is not earlier.get(id):
            # Only work marked in this run counts, since any classmate may have the same text.
            settled.update(result.digests)
    old = {(u.file.path, u.digest): u for u in stored.unmatched if u.digest not in settled}
    stored.unmatched = list((old | new).values())


def _current(
    stored: Stored, assignment: Assignment, sorter: Sorter, worksheet: Worksheet | None
) -> tuple[list[Result], list[str]]:
    """A result for each student, and notes on the stored ones that do not count any more."""
    current = []
    set_aside: dict[str, list[Student]] = {}
    for student in sorter.students:
        result = stored.students.get(student.id)
        if result and (reason := next(_objections(result, assignment, sorter, worksheet), None)):
            set_aside.setdefault(reason, []).append(student)
            result = None
        current.append(result._replace(student=student) if result else Result(student, "missing"))
    notes = [
        f"The earlier result does not count, as {reason}: {series(students)}."
        for reason, students in set_aside.items()
    ]
    return current, notes


def _objections(
    result: Result, assignment: Assignment, sorter: Sorter, worksheet: Worksheet | None
) -> Iterator[str]:
    if result.exercise != _exercise(assignment, result.student):
        yield "the exercise has changed"
    sender, person = result.sender, sorter.directory.participants.get(result.student)
    is_of_this_site = worksheet and sender and sender.site == worksheet.site.name
    if is_of_this_site and sender and person and sender.number != person.number:
        yield "the file's number is not the student's in this worksheet"


def _changes(book: Gradebook, earlier: Mapping[str, Result], out_of: float | None) -> Iterator[str]:
    """What this run has changed that the teacher may not expect, as with an old download."""
    replaced, overruled = [], []
    for row in book.rows:
        old = earlier.get(row.student.id)
        if not old or row.status == "missing" or old.digests == row.result.digests:
            continue
        if row.status == "by-hand":
            overruled.append(row.student)
        elif (old_mark := book.computed(old)) not in (None, row.mark):
            new_mark = "no mark" if row.mark is None else f"{row.mark:g}"
            replaced.append(f"{row.student} from {old_mark:g} to {new_mark}")
    if replaced:
        yield f"Other files have replaced the earlier work: {series(replaced, most=None)}."
    if overruled:
        yield f"There is new work, but {BY_HAND} still counts, for {series(overruled)}."
    if out_of not in (None, book.out_of) and any(row.by_hand.mark for row in book.rows):
        yield (
            f"The marks were out of {out_of:g}, and are now out of {book.out_of:g}. "
            f"Those in {BY_HAND} stay as they were typed, so look at them again."
        )


def _summary(book: Gradebook, folder: MarksFolder, notes: Sequence[str]) -> Iterator[str]:
    warnings = _warnings(book, book.site, book.column) if book.site and book.column else ()
    steps = [*_steps_to_settle(book, folder), *_steps_to_upload(book, folder)]
    numbered = (f"{number}. {step}" for number, step in enumerate(steps, 1))
    return map(printable, [*_state(book), *notes, *warnings, "", "Next:", *numbered])


def _names(rows: Iterable[Row]) -> str:
    return series(row.student for row in rows)


def _state(book: Gradebook) -> Iterator[str]:
    marks = [row.mark for row in book.rows if row.mark is not None]
    mean = f" The mean is {sum(marks) / len(marks):.1f} of {book.out_of:g}." if marks else ""
    students = plural(len(book.rows), "student has", "students have")
    yield f"{len(marks):,} of {students} a mark.{mean}"
    if mistakes := book.mistakes().most_common(5):
        yield f"Commonest mistakes: {series(f'{name} ({n})' for name, n in mistakes)}."
    for status, words in WITHOUT_A_MARK.items():
        if names := _names(row for row in book.rows if row.status == status):
            yield f"{words.capitalize()}: {names}."
    if names := _names(row for row in book.rows if row.computed not in (None, row.mark)):
        yield f"{BY_HAND} overrules the mark of {names}."
    for file, reason, _ in book.unmatched[:_MOST_UNMATCHED]:
        yield f"Unmatched: {file.path}: {reason}."
    if more := book.unmatched[_MOST_UNMATCHED:]:
        yield f"Unmatched: {plural(len(more), 'more file')}, which {REVIEW} shows."


def _warnings(book: Gradebook, site: Site, column: Column) -> Iterator[str]:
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


def _steps_to_settle(book: Gradebook, folder: MarksFolder) -> Iterator[str]:
    for path in folder.misplaced_by_hand():
        yield f"{path} is not read. Move it into the assignment's folder, as {BY_HAND}."
    if any(row.status == "not-run" for row in book.rows):
        yield f"Grade the download again with {option('run', True)}, which tests the programs."
    if waiting := sum(row.needs_a_person and row.status != "not-run" for row in book.rows):
        yield (
            f"Open {folder.path(REVIEW)}, and settle {plural(waiting, 'submission')}. Save "
            f"{BY_HAND} in the assignment's folder, and grade again, with no download."
        )
    if not book.column and any(senders_of(item.file.path) for item in book.unmatched):
        yield f"Grade the download again with {option('worksheet')}, which tells whose a file is."
    if book.unmatched:
        yield "If an unmatched file is a student's, rename it to their ID, and grade that file."
    if all(row.status == "missing" for row in book.rows):
        yield "Grade a download with the students' work."


def _steps_to_upload(book: Gradebook, folder: MarksFolder) -> Iterator[str]:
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
