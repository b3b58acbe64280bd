"""Which part of a student's text answers which question, and what each reply earns.

A full mark needs only a sure reply. A lower mark must not come from our own mistake. So it is left
to a person if it is not certain which lines answer the question, or if the reply lacks something
that may stand elsewhere in the text.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from vspace.answers.documents.plain import PICTURE
from vspace.answers.markup import Line, plain_lines
from vspace.course.question import Mark, Question, Reply
from vspace.course.question_kinds import Trace
from vspace.course.short_answers import known, number_words, words_in
from vspace.course.task import VERDICTS, Task, is_same
from vspace.grading.mistakes import State
from vspace.grading.verdict import Asked, Doubt
from vspace.verification.marking import ProgramMark

# The lines that a sheet writes first

_SIGNATURE = re.compile(r"(?m)^[ \t\ufeff]*Student:(.*)\n\s*Sheet: *([a-z]{10})[ \t]*$")


class Signature(NamedTuple):
    id: str
    code: str
    """Of the exercise that the sheet had."""
    line: int


def signature_text(id: str, code: str) -> str:
    return f"Student: {id}\nSheet: {code}\n"


def signature_in(text: str) -> Signature | None:
    lines = _lines(text) if "Sheet:" in text else []
    if found := _SIGNATURE.search(text := _joined(lines)):
        return Signature(
            found[1].strip(), found[2], lines[text.count("\n", 0, found.start())].number
        )
    return None


def _lines(text: str) -> list[Line]:
    """Without HTML, LaTeX and the like, unless a sheet saved it: a value might look like those."""
    text = re.sub(r"\r\n?", "\n", text)
    text = re.sub(r"(?<=\d)(?=<sup>|[⁰¹²³⁴-⁹])", "^", text)  # Or 3⁵ would become 35.
    if _SIGNATURE.search(text):
        return [Line(*pair) for pair in enumerate(text.split("\n"), 1)]
    return plain_lines(text)


def _joined(lines: Sequence[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _emptied(found: re.Match[str]) -> str:
    """Only its line ends, so that the other lines keep their numbers."""
    return "\n" * found[0].count("\n")


# From the whole text to a reply for each question

_MARKUP = r"[ \t*_#>|]{0,20}+"
_QUESTION = "|".join(known("question"))
_NUMBER = r"(?P<number>\d{1,2})(?!\.?\d|,)[题題]?"
_PART = r"(?:(?:[. -]|[ .]?\()?(?P<part>[a-c])\b)?"
_POINTS = r"(?: *[(\[] *[\d.]+ *(?:marks?|points?|pts|%) *[)\]])?"
_END = rf"[*_]*+(?P<end>(?: ?[.):=]){{0,2}}){_POINTS}:?[*_]*+(?: [-–—](?= \S))?"
_AT_THE_START = rf"^{_MARKUP}(?:(?:{_QUESTION})\.? ?#?|第(?=\d+[题題]))"
_IN_A_LINE = r"(?<=[\s,;])q(?=\d\d?[a-c]?[:=])"
_NAMED = re.compile(rf"(?im)(?:{_AT_THE_START}|{_IN_A_LINE}){_NUMBER}{_PART}{_END}")
_BARE = re.compile(
    rf"(?m)^{_MARKUP}(?P<open>\(?){_NUMBER}{_PART}(?=[*_]*[.):]){_END}(?i: (?:{_QUESTION})\b:?)?"
)


class Heading(NamedTuple):
    start: int
    end: int
    number: int
    part: str
    style: str
    """Such as ")" in "2)". It is empty where the heading has a word, as in "Question 2"."""


class Split(NamedTuple):
    """One way to divide a text among the questions."""

    replies: Mapping[int, str]
    """By number, for each question that has a heading. Lines keep their numbers."""
    before: str
    """What stands above the first heading."""
    repeated: Collection[int]
    """The questions that have more than one reply."""
    is_by_bare_numbers: bool


def _splits(text: str, written: Sequence[int], questions: int) -> Iterator[Split]:
    """By headings such as "Q2:", and then by each numbered list that may be the questions.

    A bare "2)" may also number a step or a hypothesis, so each list is only a possibility.
    `written` has the numbers of the questions that a text can answer.
    """
    named = [h for h in _headings(_NAMED, text) if 1 <= h.number <= questions]
    yield _split(text, named)
    if not {heading.number for heading in named}.issuperset(written):
        for numbered in _lists(text, questions):
            yield _split(text, list(_without_answers(text, sorted([*named, *numbered]))))


def _without_answers(text: str, headings: Sequence[Heading]) -> Iterator[Heading]:
    """Right after the heading "2.", a "6." is an answer, while "3." is the next heading."""
    yield headings[0]
    for before, heading in pairwise(headings):
        is_next = heading.number - before.number in (0, 1)
        if is_next or not heading.style or text[before.end : heading.start].strip():
            yield heading


def has_headings(text: str) -> bool:
    text = _joined(_lines(text))
    return bool(_NAMED.search(text) or _BARE.search(text))


def _headings(pattern: re.Pattern[str], text: str) -> Iterator[Heading]:
    for found in pattern.finditer(text):
        style = found["open"] + found["end"].strip()[:1] if pattern is _BARE else ""
        yield Heading(*found.span(), int(found["number"]), (found["part"] or "").lower(), style)


def _lists(text: str, questions: int) -> list[list[Heading]]:
    """The numbered lists that stay within the questions' numbers. Lists may be nested."""
    lists: list[list[Heading]] = []
    for heading in _headings(_BARE, text):
        alike = [items for items in lists[-20:] if items[0].style == heading.style or heading.part]
        earlier = [
            items for items in alike if items[-1].number < heading.number + bool(heading.part)
        ]
        next_in = [items for items in earlier if items[-1].number >= heading.number - 1]
        if continued := next_in or earlier:
            continued[-1].append(heading)
        else:
            lists.append([heading])
    return [items for items in lists if items[0].number >= 1 and items[-1].number <= questions]


def _split(text: str, headings: Sequence[Heading]) -> Split:
    before = text[: headings[0].start] if headings else text
    pieces: dict[int, list[str]] = {}
    lines: dict[int, int] = {}
    answered: set[tuple[int, str]] = set()
    repeated = set()
    line = before.count("\n")
    for heading, following in pairwise([*headings, None]):
        assert heading
        number, body = heading.number, text[heading.end : following.start if following else None]
        letter = f" {heading.part}) " if heading.part and body.strip() else ""
        gap = "\n" * (line - lines.get(number, 0))
        pieces.setdefault(number, []).extend([gap, letter, body])
        lines[number] = line = line + body.count("\n")
        if body.strip():
            if (number, heading.part) in answered:
                repeated.add(number)
            answered.add((number, heading.part))
    replies = {number: "".join(texts) for number, texts in pieces.items()}
    return Split(replies, before, repeated, any(heading.style for heading in headings))


def _without_title(text: str, titles: Collection[str]) -> str:
    """Without the first lines, where they only say whose homework it is."""
    names = [re.escape(title) for title in titles if re.search(r"\D", title) or len(title) > 3]
    names += [rf"[^\n<:]{{1,80}}: {name}" for name in names if " " in name]  # Canvas's heading
    labelled = r"(?:name|student|student id|id|date|course)[*_]* ?:[^\n<\[{(=]*|homework ?\d*"
    line = rf"{_MARKUP}(?:(?:{'|'.join([labelled, *names])})[ \t*_,:()-]*+){{0,4}}\n"
    return re.sub(rf"(?i)\A(?:{line})*+", _emptied, text)


def _without_wording(text: str, task: Task, questions: Sequence[Question]) -> str:
    """Students copy a question from the sheet, and answer under it."""
    for question in questions:
        prompts = (blank.prompt for blank in question.blanks(task) if blank.form == "number")
        for words in (*question.wording(task), *prompts):
            text = re.sub(r"\s+".join(map(re.escape, words.split())), _emptied, text)
    return text


# Whether a text may hold the answer to another question

_LABEL = re.compile(r"[\W\d_]*[SGh][\W\d_₀-₉]{0,8}[=:]")
_STEP = re.compile(r"[\W_]*(?:step|example|instance|initializing|\d)", re.IGNORECASE)
_MESSAGE = re.compile("Version Space converged|Language is insufficient|Checking: ")
_OF_A_RUN = """s g h ø φ ϕ all but step example instance positive negative initializing versionspace
    find unchanged"""


def _is_only_a_run(reply: str, values: Collection[str], questions: int) -> bool:
    """Whether no line of it can be a short answer."""
    words = set(words_in(" ".join([_OF_A_RUN, *values])))
    lines = [line for line in reply.splitlines() if line.strip(" \t-=_*#|`{}[]")]
    lines = [line for line in lines if not _MESSAGE.match(line)]
    return (
        not _lists(reply, questions)
        and all(_LABEL.match(line) for line in lines[-1:])
        and all(_LABEL.match(line) or _STEP.match(line) for line in lines)
        and all(words.issuperset(words_in(line)) for line in lines)
    )


def _may_answer(text: str, question: Question, task: Task) -> bool:
    """Whether it has a sign or a word of which an answer to this question could be made."""
    form = question.blanks(task)[0].form
    if form == "number":
        signs, words = r"\d", list(number_words())
    elif form == "verdict":
        signs, words = r"[?+]", [*task.classes, *VERDICTS, "yes no"]
    else:
        signs, words = r"[?<⟨\[{∅=]", task.words
    has_word = not set(words_in(" ".join(words))).isdisjoint(words_in(text))
    return has_word or PICTURE in text or bool(re.search(signs, text))


# Marking

_MOST_SPLITS = 8
_OTHER_SHEET = "this was saved from another sheet: another student's, or one that was replaced."
_UNCLEAR = 'it is not clear which lines answer {}. Start each answer with its number, as in "Q2:".'
_NO_END = "it is not right, but may follow from the student's own S and G, which are in doubt."
_ELSEWHERE = "no whole answer to {} was found, but the text may hold one."


def mark_text(
    task: Task,
    questions: Sequence[Question],
    file: str,
    text: str,
    asked: Asked,
    program: ProgramMark | None = None,
    titles: Collection[str] = (),
) -> list[Mark]:
    """A mark for each question. `titles` are words that may head the text, such as a name."""
    signature = signature_in(text)
    blank = Reply(file, "", 0, asked, "sheet" if signature else "part of a text", program=program)
    marker = _ReplyMarker(task, questions, blank)
    if signature and signature.code != task.code:
        doubt = Doubt(signature.line, f"Student: {signature.id}")
        return [Mark.withheld(marker.out_of(q), _OTHER_SHEET, doubt) for q in questions]
    if not signature and len(questions) == 1 and isinstance(questions[0], Trace):
        whole = blank._replace(text=text, out_of=marker.out_of(questions[0]), origin="whole text")
        return [questions[0].mark(task, whole)]
    if not text.strip() and program is None:
        return [Mark.withheld(marker.out_of(q), "the file has no text.") for q in questions]
    lines = _lines(text)
    text = _without_title(_SIGNATURE.sub(_emptied, _joined(lines), count=1), titles)
    marks = marker.marks(_without_wording(text, task, questions))
    return [_placed_in_the_source(mark, lines) for mark in marks]


def _placed_in_the_source(mark: Mark, lines: Sequence[Line]) -> Mark:
    """One line of HTML may hold many lines of text."""
    if not mark.doubt:
        return mark
    return mark._replace(doubt=mark.doubt._replace(line=lines[mark.doubt.line - 1].number))


class _ReplyMarker:
    def __init__(self, task: Task, questions: Sequence[Question], blank: Reply) -> None:
        self._task, self._questions, self._blank = task, questions, blank
        self._written = [question for question in questions if question.is_written]

    def out_of(self, question: Question) -> float:
        marks = self._blank.asked.marks or 100
        return marks * (question.weight / sum(q.weight for q in self._questions))

    def _reply(self, question: Question, split: Split) -> Reply:
        text = split.replies.get(question.number, "")
        return self._blank._replace(text=text, out_of=self.out_of(question))

    def marks(self, text: str) -> list[Mark]:
        """A split is chosen for being readable, and never for being right."""
        numbers = [question.number for question in self._written]
        splits = map(self._with_a_first_reply, _splits(text, numbers, len(self._questions)))
        readings = [(split, self._marks_by(split)) for split in islice(splits, _MOST_SPLITS)]
        split, marks = min(readings, key=lambda reading: len(self._in_doubt(reading[1])))
        outcomes = {
            tuple(mark.earned for mark in marks.values())
            for _, marks in readings
            if not self._in_doubt(marks)
        }
        is_only_reading = len(outcomes) == 1 and next(splits, None) is None
        is_plain = set(numbers) <= set(split.replies) and not (
            split.is_by_bare_numbers or split.repeated
        )
        if not (is_only_reading or is_plain or self._blank.origin == "sheet"):
            for question in self._written:
                reason, reply = _UNCLEAR.format(question.label), self._reply(question, split)
                marks[question] = marks[question].unless_full(reason, reply)
        return [marks[question] for question in self._questions]

    def _with_a_first_reply(self, split: Split) -> Split:
        """The first answer needs no heading. Mere words may be a number, but not a run."""
        first = next(iter(self._written), None)
        if not first or first.number in split.replies or not split.before.strip():
            return split
        is_a_title = split.replies and not _may_answer(split.before, first, self._task)
        if is_a_title and isinstance(first, Trace):
            return split
        return split._replace(replies={first.number: split.before, **split.replies}, before="")

    def _in_doubt(self, marks: Mapping[Question, Mark]) -> list[Question]:
        return [q for q, mark in marks.items() if q.is_written and mark.earned is None]

    def _marks_by(self, split: Split) -> dict[Question, Mark]:
        marks: dict[Question, Mark] = {}
        for q in sorted(self._questions, key=lambda q: (not q.gives_the_end, q.follows_the_end)):
            marks[q] = self._mark(q, split, marks)
        has_doubt = bool(self._in_doubt(marks)) or any(mark.says_more for mark in marks.values())
        for q in self._written:
            if marks[q].is_incomplete and self._may_go_on_elsewhere(q, split, has_doubt):
                # The doubt points at the reply, or else at the one before it.
                place = max(
                    (n for n in split.replies if n <= q.number and split.replies[n].strip()),
                    default=0,
                )
                reply = self._blank._replace(text=split.replies.get(place, split.before))
                marks[q] = marks[q].unless_full(_ELSEWHERE.format(q.label), reply)
        return marks

    def _mark(self, question: Question, split: Split, earlier: Mapping[Question, Mark]) -> Mark:
        runs = [mark for q, mark in earlier.items() if q.gives_the_end]
        ends = [end for end in map(self._wrong_end, runs) if end]
        reply = self._reply(question, split)._replace(ends=ends)
        if question.number in split.repeated and question.is_written:
            reason = f"the text has more than one answer to {question.label}."
            return Mark.withheld(reply.out_of, reason, reply.doubt())
        if not question.is_answered(reply):
            feedback = ["There is no answer.", *question.right_answer(self._task)]
            return Mark(0, reply.out_of, "blank", feedback, is_incomplete=True)
        mark = question.mark(self._task, reply)
        is_end_in_doubt = question.follows_the_end and any(run.earned is None for run in runs)
        return mark.unless_full(_NO_END, reply) if is_end_in_doubt else mark

    def _wrong_end(self, mark: Mark) -> State | None:
        """The student's last S and G, if the run gets that far and they are not the right ones."""
        task, grade = self._task, mark.grade
        if not grade or not grade.wrong or not (end := task.grader.final_state(grade)):
            return None
        run = grade.read[0]
        is_last = run.final or len(run.steps) > len(task.examples) or not all(end.values())
        return end if "S" in end and is_last and not is_same(end, task.boundaries[-1]) else None

    def _may_go_on_elsewhere(self, question: Question, split: Split, has_doubt: bool) -> bool:
        has_heading = question.number in split.replies
        if has_heading and self._blank.origin == "sheet":
            return False
        if has_doubt or _may_answer(split.before, question, self._task):
            return True
        if any(PICTURE in text for text in split.replies.values()):
            return True
        holders = [q for q in self._questions if split.replies.get(q.number, "").strip()]
        if question in holders:
            return False
        if has_heading:  # Several headings may stand together, above one answer to them all.
            holders = [q for q in holders if q.number > question.number][:1]
            holders = holders if isinstance(question, Trace) else []
        return any(self._may_hold(holder, question, split) for holder in holders)

    def _may_hold(self, holder: Question, missing: Question, split: Split) -> bool:
        """A short answer is read word by word. In a run, a line may pass unnoticed."""
        text = split.replies[holder.number]
        if holder.kind == "list":
            return missing.kind == "query" or any(map(_LABEL.match, text.split("\n")))
        if not isinstance(holder, Trace):
            return not holder.is_written
        if isinstance(missing, Trace):
            is_longer = len(text.strip().split("\n")) > len(holder.blanks(self._task))
            if is_longer or (holder.kind, missing.kind) == ("trace", "final"):
                return True
        return not _is_only_a_run(text, self._task.words, len(self._questions))
