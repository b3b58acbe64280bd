"""Question banks for course sites. The site draws a variant for each student, and marks it."""

import io
import math
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from html import escape
from itertools import groupby
from typing import NamedTuple, Unpack
from xml.etree import ElementTree

from vspace.core.examples import Taxonomy
from vspace.course import sheet
from vspace.course.assignment import default_title
from vspace.course.distractors import Choice
from vspace.course.plan import Chosen, Plan, as_options
from vspace.course.question import Blank, Question
from vspace.course.task import Task
from vspace.dataset import Dataset
from vspace.errors import InputError, option
from vspace.files import Path, Target
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.model import LanguageChoice
from vspace.parallel import in_parallel
from vspace.text import cited, printable, series
from vspace.views.explain import explain_lines

MAX_VARIANTS = 1000

_MOST_CHOICES = 80
_LARGEST_NUMBER = 10**13
"""The sites compare numbers as floats."""
_TICKS = "Tick every member. Each wrong tick cancels a right one."


class _Gap(NamedTuple):
    blank: Blank
    choices: list[Choice]
    points: int

    @property
    def has_ticks(self) -> bool:
        return self.blank.form == "hypotheses" and not self.blank.label.startswith("h")


def write_quiz(
    path: Path,
    site: str,
    seed: int | None = None,
    *,
    variants: int = 20,
    like: Dataset | None = None,
    language: LanguageChoice | None = None,
    taxonomy: Taxonomy | None = None,
    limits: Limits = DEFAULT_LIMITS,
    force: bool = False,
    **chosen: Unpack[Chosen],
) -> int:
    """Write a question bank for "moodle" or "canvas", and say how many variants it has."""
    if site not in BANKS:
        raise InputError(f"there is no bank for {cited(site)}. Use {series(BANKS, 'or')}.")
    if not 1 <= variants <= MAX_VARIANTS:
        raise InputError(f"{option('variants')} is a number from 1 to {MAX_VARIANTS:,}.")
    target = Target(path, force=force)
    title = default_title(path).removesuffix(BANKS[site].ending)
    # The sites would take < for the start of a tag, and Moodle # for the start of a comment.
    options = as_options(seed, like, language, taxonomy, chosen, limits)
    plan = Plan({"title": title, **options, "notation": "mitchell"}, limits, language)
    tasks = _variants(plan, 1 if plan.is_for_the_same_rows else variants)
    target.write(BANKS[site].write(plan, tasks))
    return len(tasks)


def _variants(plan: Plan, count: int) -> list[Task]:
    tasks: dict[str, Task] = {}
    for number in range(1, count + 1):
        task = next(
            (t for t in plan.selection.tasks(f"variant {number}") if t.code not in tasks), None
        )
        if task is None:
            raise InputError(
                "these attributes give too few different exercises. Take more, with "
                f"{option('data')}, or ask for fewer {option('variants')}."
            )
        tasks[task.code] = task
    return list(tasks.values())


def _gaps(plan: Plan, task: Task) -> dict[Question, list[_Gap]]:
    """The points are the smallest whole numbers that keep the questions' weights."""
    choices = {question: question.choices(task) for question in plan.questions}
    shares = {q: Fraction(str(q.weight)) / len(choices[q]) for q in plan.questions}
    scale = math.lcm(*(share.denominator for share in shares.values()))
    gaps = {}
    for question, share in shares.items():
        pairs = zip(question.blanks(task), choices[question], strict=True)
        gaps[question] = [_checked(_Gap(*pair, int(share * scale)), question) for pair in pairs]
    return gaps


def _checked(gap: _Gap, question: Question) -> _Gap:
    right = sum(choice.is_right for choice in gap.choices)
    if gap.blank.form == "number":
        problem = (
            "its answer is too large a number" if int(gap.blank.right) > _LARGEST_NUMBER else ""
        )
    elif len(gap.choices) > _MOST_CHOICES:
        problem = f"it needs more than {_MOST_CHOICES} choices"
    else:
        problem = "it has too few wrong choices" if len(gap.choices) < 2 * right else ""
    if problem:
        raise InputError(
            f"a quiz cannot ask {question.kind} here, as {problem}. Leave it out of "
            f"{option('ask')}, or take other examples or attributes."
        )
    return gap


# What both sites show, as HTML


def _text(words: str) -> str:
    """Nor may a site see a gap, Markdown or a formula in it."""
    text = escape(printable(words), quote=False)
    return re.sub(r"[{}\\*_`$\[\]!~\"]|-(?=-)|\.(?=\.)", lambda sign: f"&#{ord(sign[0])};", text)


def _without_braces(words: str) -> str:
    """A brace would end a gap in Moodle. Parentheses show the halves of a pair just as well."""
    return words.replace("{", "(").replace("}", ")")


def _statement(plan: Plan, task: Task) -> str:
    hypotheses = _without_braces(" ".join(sheet.rules(task, is_typed=False)))
    return (
        f"{sheet.instructions_html(plan, _text)}"
        f"<p>The attributes are:</p>{sheet.attributes_html(task, _text)}"
        f"<p>{_text(hypotheses)}</p><p>The examples are:</p>"
        f'<table border="1" cellpadding="4">{sheet.examples_html(task, _text)}</table>'
    )


def _wording(task: Task, question: Question, gap: _Gap) -> str:
    return question.wording(task)[0] + (f" {_TICKS}" if gap.has_ticks else "")


def _asking(blank: Blank) -> str:
    return blank.prompt if blank.prompt.endswith((".", "?")) else blank.prompt + ":"


def _worked_answer(task: Task, questions: Sequence[Question], last_step: int | None = None) -> str:
    steps = task.grader.keys[0].steps[: last_step and last_step + 1]
    lines = list(explain_lines(task.language, steps))
    for question in questions:
        blanks = [b for b in question.blanks(task) if not last_step or (b.step or 0) <= last_step]
        lines += ["", *(f"{_asking(blank)} {blank.right}" for blank in blanks)]
    indented = (re.sub("^ +", lambda blanks: "&nbsp;" * len(blanks[0]), _text(s)) for s in lines)
    return f"<p>{'<br>'.join(indented)}</p>"


# Moodle XML: one cloze question for each variant


def _moodle(plan: Plan, tasks: Sequence[Task]) -> bytes:
    quiz = ElementTree.Element("quiz")

    def add(parent: ElementTree.Element, tag: str, text: str, **attributes: str) -> None:
        ElementTree.SubElement(ElementTree.SubElement(parent, tag, attributes), "text").text = text

    title = printable(plan.title)
    category = ElementTree.SubElement(quiz, "question", type="category")
    add(category, "category", "$course$/top/vspace/" + title.strip("/ ").replace("/", "//"))
    texts = in_parallel(lambda n: _cloze(plan, tasks[n]), range(len(tasks)))
    for number, (text, answer) in enumerate(texts, 1):
        question = ElementTree.SubElement(quiz, "question", type="cloze")
        add(question, "name", f"{title[:200]} {number:03}")
        add(question, "questiontext", text, format="html")
        add(question, "generalfeedback", answer, format="html")
    ElementTree.indent(quiz)
    return bytes(ElementTree.tostring(quiz, "UTF-8", xml_declaration=True)) + b"\n"


def _cloze(plan: Plan, task: Task) -> tuple[str, str]:
    parts = [_statement(plan, task)]
    for question, gaps in _gaps(plan, task).items():
        wording = _wording(task, question, gaps[0])
        parts.append(f"<p><b>{question.label}.</b> {_text(wording)}</p>")
        parts += [f"<div>{_text(_asking(gap.blank))} {_cloze_gap(gap)}</div>" for gap in gaps]
    return "\n".join(parts), _worked_answer(task, plan.questions)


def _cloze_gap(gap: _Gap) -> str:
    """No choice has a percentage. If one had, a wrong tick would cost nothing."""
    is_number = gap.blank.form == "number"
    kind = "NUMERICAL" if is_number else "MULTIRESPONSE" if gap.has_ticks else "MULTICHOICE"
    answers = (
        ("=" if right else "") + _in_a_gap(text) + ":0" * is_number + (why and "#" + _in_a_gap(why))
        for text, right, why in gap.choices
    )
    return f"{{{gap.points}:{kind}:{'~'.join(answers)}}}"


def _in_a_gap(words: str) -> str:
    """Moodle decodes entities once, when it imports a gap. What is left must still be HTML."""
    html = escape(printable(_without_braces(words)), quote=False)
    html = re.sub(r"[#~\\]", lambda sign: f"&#{ord(sign[0])};", html)
    return html.replace("&", "&amp;").replace("#", "\\#")


# Canvas: QTI, by text2qti. A question has no parts there, so each part is a group of variants.


def _canvas(plan: Plan, tasks: Sequence[Task]) -> bytes:
    try:
        from text2qti.config import Config
        from text2qti.qti import QTI
        from text2qti.quiz import Quiz
    except ImportError:
        raise InputError(
            "a bank for Canvas needs text2qti. Install it with: pip install '.[canvas]'"
        ) from None
    lines = [f"Quiz title: {printable(plan.title).strip() or 'Quiz'}", ""]
    variants = [list(_canvas_questions(plan, task, n)) for n, task in enumerate(tasks, 1)]
    for group in zip(*variants, strict=True):
        lines += ["GROUP", "pick: 1", f"points per question: {group[0][0]}", ""]
        lines += [*(text for _, text in group), "END_GROUP", ""]
    return _without_dates(QTI(Quiz("\n".join(lines), config=Config())).zip_bytes())


def _canvas_questions(plan: Plan, task: Task, variant: int) -> Iterator[tuple[int, str]]:
    """The points and the text of each. S and G of one step make one question."""
    statement = _statement(plan, task)
    for question, gaps in _gaps(plan, task).items():
        for _, grouped in groupby(
            gaps, lambda g: (g.blank.step,) if g.has_ticks else g.blank.label
        ):
            part = list(grouped)
            first, prompts = part[0], series(gap.blank.prompt for gap in part)
            asks = f"Here, give only this part: {prompts}" if len(part) < len(gaps) else ""
            wording = _wording(task, question, first)
            lines = [
                f"1.  <div><p><b>{question.label}, exercise {variant}</b></p>{statement}"
                f"<p>{_text(wording)}</p><p><b>{_text(asks)}</b></p></div>",
                f"... <div>{_worked_answer(task, [question], first.blank.step)}</div>",
                *(line for gap in part for line in _canvas_answers(gap, len(part) > 1)),
            ]
            yield sum(gap.points for gap in part), "\n".join(lines) + "\n"


def _canvas_answers(gap: _Gap, is_named: bool) -> Iterator[str]:
    if gap.blank.form == "number":
        # text2qti refuses a plain 0.
        yield f"=   {gap.blank.right}" + (" +- 0.4" if gap.blank.right == "0" else "")
        return
    marks = ("[ ]", "[*]") if gap.has_ticks else ("a) ", "*a)")
    for text, is_right, why in gap.choices:
        name = f"{gap.blank.label[0]}: " if is_named else ""
        yield f"{marks[is_right]} <span>{_text(name + _without_braces(text))}</span>"
        if why:
            yield f"... <span>{_text(why)}</span>"


def _without_dates(packed: bytes) -> bytes:
    """So that the same seed gives the same bytes on any day."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(packed)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            content = re.sub(rb"(?<=<imsmd:dateTime>)[\d-]+", b"1980-01-01", old.read(name))
            new.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return result.getvalue()


class Bank(NamedTuple):
    ending: str
    write: Callable[[Plan, Sequence[Task]], bytes]
    how_to_import: str


BANKS = {
    "moodle": Bank(
        ".xml",
        _moodle,
        "Import it as Moodle XML, and add a random question from its category to a quiz.",
    ),
    "canvas": Bank(".zip", _canvas, "Import it into the course as a QTI .zip file."),
}
