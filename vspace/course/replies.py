"""Which part of a student's text answers which question, and what each reply earns.

Where it is not certain which lines answer which question, only full marks are given. Any other
mark might come from our own mistake, so it is left to a person.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from vspace.answers.formats.plain import PICTURE
from vspace.course.question_kinds import Mark, Question, Reply, Trace
from vspace.course.short_answers import NUMBER_WORDS, words_in
from vspace.course.task import Task, is_same
from vspace.grading.mistakes import State
from vspace.grading.verdict import Asked, Doubt, Option
from vspace.verification.marking import ProgramMark

# The lines that a sheet writes first

_SIGNATURE = re.compile(
    r"^[ \t\ufeff]*Student:(?P<id>.*)\n\s*Sheet: *(?P<code>[a-z]{10})[ \t]*$", re.MULTILINE
)


class Signature(NamedTuple):
    id: str
    code: str
    """Of the exercise that the sheet had."""
    line: int


def signature_text(id: str, code: str) -> str:
    return f"Student: {id}\nSheet: {code}\n"


def signature_in(text: str) -> Signature | None:
    found = _SIGNATURE.search(text := _with_plain_line_ends(text))
    return found and Signature(found["id"].strip(), found["code"], _line_at(text, found.start()))


def without_signature(text: str) -> str:
    return _SIGNATURE.sub(lambda found: _emptied(found[0]), _with_plain_line_ends(text), count=1)


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _line_at(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


def _emptied(text: str) -> str:
    """Only its line ends, so that the other lines keep their numbers."""
    return "\n" * text.count("\n")


# From the whole text to a reply for each question

_MARKUP = r"[ \t*_#>|]{0,20}+"
_QUESTION = (
    "question|answer|ans|problem|exercise|task|frage|aufgabe|antwort|pregunta|ejercicio|exercice"
    "|questão|domanda|esercizio|vraag|q"
)
_NUMBER = r"(?P<number>\d{1,2})(?!\.?\d|,)"
_PART = r"(?:(?:\.|[ .]?\(| (?=[a-c][.):=]))?(?P<part>[a-c])\b)?"
_POINTS = r"(?: *[(\[] *[\d.]+ *(?:marks?|points?|pts|%) *[)\]])?"
_END = rf"[*_]*+(?P<end>(?: ?[.):=：]){{0,2}}){_POINTS}:?[*_]*+(?: [-–—](?= \S))?"
_NAMED = re.compile(
    rf"(?:^{_MARKUP}(?:{_QUESTION})\.? ?#?|(?<=[\s,;])q(?=\d\d?[a-c]?[:=])){_NUMBER}{_PART}{_END}",
    re.IGNORECASE | re.MULTILINE,
)
_BARE = re.compile(rf"^{_MARKUP}(?P<open>\(?){_NUMBER}{_PART}(?=[*_]*[.):]){_END}", re.MULTILINE)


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
    """What stands above the first heading, unless it is the first question's reply."""
    repeated: Collection[int]
    """The questions that have more than one reply."""
    is_by_bare_numbers: bool


def splits(text: str, written: Sequence[int], questions: int) -> Iterator[Split]:
    """By headings such as "Q2:", and then by each numbered list that may be the questions.

    A bare "2)" may also number a step or a hypothesis, so each list is only a possibility.
    `written` has the numbers of the questions that a text can answer.
    """
    named = [h for h in _headings(_NAMED, text) if 1 <= h.number <= questions]
    yield _split(text, named)
    if not {heading.number for heading in named}.issuperset(written):
        for numbered in _lists(text, questions):
            yield _split(text, sorted([*named, *numbered]))


def has_headings(text: str) -> bool:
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


def without_title(text: str, titles: Collection[str]) -> str:
    """Without the first lines, where they only say whose homework it is."""
    known = [re.escape(title) for title in titles if re.search(r"\D", title) or len(title) > 3]
    labelled = r"(?:name|student|student id|id|date|course)[*_]* ?:[^\n<\[{(=]*|homework ?\d*"
    line = rf"{_MARKUP}(?:(?:{'|'.join([labelled, *known])})[ \t*_,()-]*+){{0,4}}\n"
    found = re.match(rf"(?:{line})*+", text, re.IGNORECASE)
    return _emptied(found[0]) + text[found.end() :] if found else text


# Whether a text may hold the answer to another question

_LABEL = re.compile(r"[\W\d_]*[SGh][\W\d_₀-₉]{0,8}[=:]")
_STEP = re.compile(r"[\W_]*(?:step|example|instance|initializing|\d)", re.IGNORECASE)
_MESSAGE = re.compile("Version Space converged|Language is insufficient|Checking: ")
_OF_A_RUN = """s g h ø φ ϕ all but step example instance positive negative initializing versionspace
    find unchanged"""


def is_only_a_run(reply: str, values: Collection[str], questions: int) -> bool:
    """Whether no line of it can be the answer to another question."""
    known = set(words_in(" ".join([_OF_A_RUN, *values])))
    lines = [line for line in reply.splitlines() if line.strip(" \t-=_*#|`{}[]")]
    lines = [line for line in lines if not _MESSAGE.match(line)]
    return (
        not _lists(reply, questions)
        and all(_LABEL.match(line) for line in lines[-1:])
        and all(_LABEL.match(line) or _STEP.match(line) for line in lines)
        and all(known.issuperset(words_in(line)) for line in lines)
    )


def is_only_a_title(text: str, values: Collection[str]) -> bool:
    """Whether it has no number, sign, value or verdict, of which an answer could be made."""
    telling = " ".join([*values, NUMBER_WORDS, "positive negative unknown yes no"])
    return not re.search(r"[\d?+{]", text) and set(words_in(telling)).isdisjoint(words_in(text))


_MOST_SPLITS = 8
_OTHER_SHEET = "this was saved from another sheet: another student's, or one that was replaced."
_UNCLEAR = 'it is not clear which lines answer {}. Start each answer with its number, as in "Q2:".'
_NO_END = "it is not right, but may follow from the student's own S and G, which are in doubt."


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
    marker = _Marker(task, questions, blank)
    if signature and signature.code != task.code:
        doubt = Doubt(signature.line, f"Student: {signature.id}")
        return [Mark.withheld(marker.out_of(q), _OTHER_SHEET, doubt) for q in questions]
    if not signature and len(questions) == 1 and isinstance(questions[0], Trace):
        whole = blank._replace(text=text, out_of=marker.out_of(questions[0]), origin="whole text")
        return [questions[0].mark(task, whole)]
    if not text.strip() and program is None:
        return [Mark.withheld(marker.out_of(q), "the file has no text.") for q in questions]
    text = re.sub(r"\u00a0(?!\d{3})", " ", without_signature(text))
    return marker.marks(without_title(text, titles))


class _Marker:
    def __init__(self, task: Task, questions: Sequence[Question], blank: Reply) -> None:
        self._task, self._questions, self._blank = task, questions, blank
        self._written = [question for question in questions if question.is_written]

    def out_of(self, question: Question) -> float:
        marks = self._blank.asked.marks or 100
        return marks * (question.weight / sum(q.weight for q in self._questions))

    def _reply(self, question: Question, split: Split) -> Reply:
        text = split.replies.get(question.number, "")
        may_lack_lines = self._has_loose_lines(split) and self._blank.origin != "sheet"
        return self._blank._replace(
            text=text, out_of=self.out_of(question), may_lack_lines=may_lack_lines
        )

    def _has_loose_lines(self, split: Split) -> bool:
        return PICTURE in split.before or not is_only_a_title(split.before, self._task.words)

    def marks(self, text: str) -> list[Mark]:
        """A split is chosen for being readable, and never for being right."""
        numbers = [question.number for question in self._written]
        found = map(self._with_a_first_reply, splits(text, numbers, len(self._questions)))
        readings = [(split, self._marks_by(split)) for split in islice(found, _MOST_SPLITS)]
        split, marks = min(readings, key=lambda reading: self._doubts(reading[1]))
        outcomes = {tuple(m.earned for m in ms) for _, ms in readings if not self._doubts(ms)}
        is_only_reading = len(outcomes) == 1 and next(found, None) is None
        is_plain = set(numbers) <= set(split.replies) and not (
            split.is_by_bare_numbers or split.repeated
        )
        if is_only_reading or is_plain or self._blank.origin == "sheet":
            return marks
        for question in self._written:
            place, reason = question.number - 1, _UNCLEAR.format(question.label)
            marks[place] = _unless_full(marks[place], reason, self._reply(question, split))
        return marks

    def _with_a_first_reply(self, split: Split) -> Split:
        """The first answer needs no heading. Mere words may be a number, but not a run."""
        first = next(iter(self._written), None)
        if not first or first.number in split.replies or not split.before.strip():
            return split
        if isinstance(first, Trace) and split.replies and not self._has_loose_lines(split):
            return split
        return split._replace(replies={first.number: split.before, **split.replies}, before="")

    def _doubts(self, marks: Sequence[Mark]) -> int:
        return sum(marks[question.number - 1].earned is None for question in self._written)

    def _marks_by(self, split: Split) -> list[Mark]:
        marks: dict[Question, Mark] = {}
        ends: list[State] = []
        for question in sorted(
            self._questions, key=lambda q: (not q.gives_the_end, q.follows_the_end)
        ):
            reply = self._reply(question, split)._replace(ends=tuple(ends))
            if question.number in split.repeated and question.is_written:
                reason = f"the text has more than one answer to {question.label}."
                marks[question] = Mark.withheld(reply.out_of, reason, reply.doubt())
            elif question.is_answered(reply):
                mark = question.mark(self._task, reply)
                is_end_in_doubt = any(
                    q.gives_the_end and m.earned is None for q, m in marks.items()
                )
                if question.follows_the_end and is_end_in_doubt:
                    mark = _unless_full(mark, _NO_END, reply)
                marks[question] = mark
                ends += self._wrong_end(mark) if question.gives_the_end else []
        has_doubt = any(q.is_written and mark.earned is None for q, mark in marks.items())
        return [marks.get(q) or self._unanswered(q, split, has_doubt) for q in self._questions]

    def _wrong_end(self, mark: Mark) -> list[State]:
        """The student's last S and G, if the run gets that far and they are not the right ones."""
        task, grade = self._task, mark.grade
        if not grade or not grade.wrong or not (end := task.grader.final_state(grade)):
            return []
        run = grade.read[0]
        is_last = run.final or len(run.steps) > len(task.examples) or not all(end.values())
        return [end] if "S" in end and is_last and not is_same(end, task.boundaries[-1]) else []

    def _unanswered(self, question: Question, split: Split, has_doubt: bool) -> Mark:
        """It is blank only if its answer cannot be standing somewhere else."""
        out_of = self.out_of(question)
        blank = Mark(
            0, out_of, "blank", ["There is no answer.", *question.right_answer(self._task)]
        )
        has_heading = question.number in split.replies
        if not question.is_written or (has_heading and self._blank.origin == "sheet"):
            return blank
        has_picture = any(PICTURE in text for text in split.replies.values())
        may_hide = self._has_loose_lines(split) or has_doubt or has_picture
        if not has_heading:
            others = (q for q in self._questions if split.replies.get(q.number, "").strip())
            may_hide = may_hide or any(self._may_hold(q, question, split) for q in others)
        if not may_hide:
            return blank
        reason = f"no answer to {question.label} was found, but the text may hold one."
        options = Option("there is no answer", "blank", 0), Option("it is right", "right", out_of)
        nearest = max((n for n in split.replies if n < question.number), default=0)
        place = self._blank._replace(text=split.replies.get(nearest, split.before))
        return Mark.withheld(out_of, reason, place.doubt(*options))

    def _may_hold(self, holder: Question, missing: Question, split: Split) -> bool:
        """A short answer is read word by word. In a run, a line may pass unnoticed."""
        if not isinstance(holder, Trace):
            return not holder.is_written or (holder.kind, missing.kind) == ("list", "query")
        text, count = split.replies[holder.number], len(self._questions)
        return isinstance(missing, Trace) or not is_only_a_run(text, self._task.words, count)


def _unless_full(mark: Mark, reason: str, reply: Reply) -> Mark:
    if mark.earned is None or mark.earned >= mark.out_of:
        return mark
    options = (
        Option("it was read rightly", mark.verdict, mark.earned),
        Option("it earns its marks", "right", mark.out_of),
    )
    return Mark.withheld(mark.out_of, reason, reply.doubt(*options))
