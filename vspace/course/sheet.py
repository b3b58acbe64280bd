"""A student's sheet: a form on screen, and a page on paper. It holds no key."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from itertools import groupby

from vspace.core.examples import Attribute
from vspace.course.plan import Plan
from vspace.course.question import Blank, Question
from vspace.course.roster import Student
from vspace.course.task import VERDICTS, Task
from vspace.files import Kind
from vspace.languages import name_of
from vspace.text import EMPTY_MARKERS, cell, printable, series, unquote

_GENERATOR = '<meta name="generator" content="vspace sheet">'
KIND = Kind("a page of sheets", lambda text: _GENERATOR in text)

_LETTERS_IN_A_LINE = 45
"""In handwriting, across half of the page."""
_NO_HELP = 'autocomplete="off" autocapitalize="off" spellcheck="false"'


def for_a_student(title: str, form: str) -> str:
    return _page(title, f"{form}\n<script>\n{_asset('sheet.js')}</script>")


def for_the_class(title: str, forms: Iterable[str]) -> str:
    """To print. Each student starts a new page."""
    return _page(title, "\n".join(forms), "whole-class")


def _page(title: str, body: str, kind: str = "") -> str:
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
{_GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_text(title)}</title>
<style>
{_asset("sheet.css")}</style>
<body class="{kind}">
{body}
</body>
</html>
"""


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _text(words: str) -> str:
    return escape(printable(words))


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{_text(text)}</p>" for text in texts)


def form(plan: Plan, task: Task, student: Student | None) -> str:
    """Without a student, it is for everybody, and has a box for the ID."""
    settings = {
        "id": student and student.id,
        "file": student and student.file_name,
        "code": task.code,
        "isPair": name_of(type(task.language)) == "pairs",
        "markers": ["?", "*", *sorted(EMPTY_MARKERS)],
        "attributes": [
            {"name": a.name, "words": None if a.is_numeric else task.words_for(a)}
            for a in task.language.attributes
        ],
    }
    name = f"Name: <bdi>{_text(str(student))}</bdi>" if student else _ID_BOX
    questions = "\n".join(_question(plan, task, question) for question in plan.questions)
    # A program is tested on other data, so an exercise beside it alone would mislead.
    exercise = _exercise(task) if any(question.is_written for question in plan.questions) else ""
    return f"""<form data-settings="{escape(json.dumps(settings))}">
<header><div><h1 dir="auto">{_text(plan.title)}</h1><p>{name}</p></div></header>
<main>
<div class="instructions">{instructions_html(plan, _text)}</div>
{exercise}
{questions}
<section class="rules"><h2>What to hand in.</h2> {_hand_in(plan, student)}</section>
</main>
</form>"""


def _exercise(task: Task) -> str:
    return f"""<div class="data">
<section><h2>Attributes</h2>{attributes_html(task, _text)}</section>
<section class="examples"><h2>Examples</h2><table>{examples_html(task, _text)}</table></section>
</div>
<section class="rules"><h2>Hypotheses.</h2> {_paragraphs([" ".join(rules(task))])}</section>"""


_ID_BOX = (
    '<label>Your ID<span class="paper"> and name</span>: '
    f'<input name="student" class="id" {_NO_HELP}></label>'
)


def _hand_in(plan: Plan, student: Student | None) -> str:
    file = f"<b>{_text(student.file_name)}.txt</b>" if student else "<b>ID.txt</b>, with your ID"
    if not any(question.is_written for question in plan.questions):
        return "<p>Hand in your program.</p>"
    program = "" if all(q.is_written for q in plan.questions) else " Hand in your program too."
    return (
        f'<p><span class="screen">Press the button, and hand in the file that it saves: {file}. '
        "This browser keeps a draft of what you type.</span>"
        f'<span class="paper">Hand in this sheet, or a text file named {file}.</span> '
        f'If you type a file yourself, start each answer with its label, as in "Q1:".{program}</p>'
        '<p class="save"><button>Save my answers</button> <span role="status"></span></p>'
    )


def _question(plan: Plan, task: Task, question: Question) -> str:
    blanks, total = question.blanks(task), sum(q.weight for q in plan.questions)
    share = f" <small>({question.weight / total:.0%})</small>" if len(plan.questions) > 1 else ""
    first, *more = question.wording(task)
    lines = _lines(task, blanks, plan.selection.request.max_boundary)
    is_a_run = any(blank.step for blank in blanks)
    boxes = _run(task, blanks) if is_a_run else "".join(map(_labelled, blanks))
    return (
        f'<section class="question{" run" * is_a_run}" data-question="{question.label}" '
        f'style="--lines: {lines}"><div class="wording"><h2>{question.label}{share}</h2> '
        f"{_text(first)}</div>{_paragraphs(more)}{boxes}</section>"
    )


def _lines(task: Task, blanks: Sequence[Blank], largest_G: int) -> int:
    """One height for all the boxes, from the largest G that any student can have."""
    attributes = task.language.attributes
    value = max(len(word) for a in attributes for word in a.values or ["10..20"])
    letters = largest_G * (2 * len(attributes) + 2 + value)
    longest = max((len(b.right) for b in blanks if b.form == "hypotheses"), default=0)
    sizes = math.ceil(longest / (2 * letters))  # More than 1 only where the answer would not fit.
    return math.ceil(letters * max(1, 2 * sizes - 1) / _LETTERS_IN_A_LINE)


def _run(task: Task, blanks: Sequence[Blank]) -> str:
    """A table with a row for each example."""
    names = [blank.label[0] for blank in blanks if blank.step == 1]
    heading = "".join(f'<th class="{name}">{name}</th>' for name in names)
    top, bottom = map(task.language.notated, (task.language.top, task.language.bottom))
    start = "".join(f'<td data-name="{n}">{_text(top if n == "G" else bottom)}</td>' for n in names)
    rows = [f'<tr class="start"><th>0. The start</th>{start}</tr>']
    for step, row in groupby(blanks, lambda blank: blank.step or 0):
        example = task.examples[step - 1]
        boxes = "".join(f'<td data-name="{blank.label[0]}">{_box(blank)}</td>' for blank in row)
        values = _text(task.shown(example.instance)[1:-1])
        rows.append(f"<tr><th>{step}. {values}: <b>{example.sign}</b></th>{boxes}</tr>")
    return f"<table><thead><tr><th>Example</th>{heading}</tr></thead>{''.join(rows)}</table>"


def _labelled(blank: Blank) -> str:
    label = f"<b>{_text(blank.label)}</b> " if re.match(r"Q\d+[a-c]", blank.label) else ""
    prompt = f"<span>{label}{_text(blank.prompt)}</span>"
    return f'<div class="blank {blank.form}">{prompt}{_box(blank)}</div>'


def _box(blank: Blank) -> str:
    name = f'name="{_text(blank.label)}"'
    label = f"{blank.label} " if blank.label.startswith("Q") else ""
    spoken = f'aria-label="{_text(label + blank.prompt)}"'
    if blank.form == "verdict":
        buttons = (f'<label><input type="radio" {name} value="{v}"> {v}</label>' for v in VERDICTS)
        return f'<span role="radiogroup" {spoken}>{"".join(buttons)}</span>'
    settings = f'{name} {spoken} data-form="{blank.form}" {_NO_HELP}'
    box = (
        f"<textarea {settings}></textarea>" if blank.form == "hypotheses" else f"<input {settings}>"
    )
    return f'{box}<span class="warning" aria-live="polite"></span>'


# All that a key relies on, in words. A question bank says the same.

_LANGUAGES = {
    "conjunctions": "A hypothesis has one place for each attribute, in the order above. It covers "
    "an instance if each place admits the instance's value.",
    "sets": "A hypothesis has one place for each attribute, in the order above. It covers an "
    "instance if each place admits the instance's value. A place may hold a set of values: write "
    "| between them, as in {set}, and ? for the set of all.",
    "pairs": "An instance is an unordered pair of objects. The first half of the attributes "
    "describes one object, and the second half the other. A hypothesis is an unordered pair too, "
    "such as {top}, with one place for each attribute. It covers an instance if its halves admit "
    "the two objects, in either order. Pairs that differ only in their order are the same, and "
    "count once. S may have several members.",
    "unbiased": "A hypothesis is any set of instances. Write {one} for the hypothesis that covers "
    "only this instance, and {all_but} for the one that covers all others. Put commas between "
    "several instances.",
}
_INTEGERS = (
    "The place of an integer holds an interval: 4..6 admits 4, 5 and 6, ..8 admits all up to 8, "
    "3.. admits all from 3, and 4 admits only 4."
)
_REALS = (
    "The place of a real number holds an interval: 4..6 admits all from 4 to 6, ..8 all up to 8, "
    "3.. all from 3, and 4 only 4. A < leaves that end out, as in 2<..<9, ..<9 and 2<.. ."
)


def instructions_html(plan: Plan, escaped: Callable[[str], str]) -> str:
    lines = plan.instructions.strip().expandtabs().splitlines()
    return "".join(f'<p dir="auto">{escaped(line)}</p>' for line in lines)


def attributes_html(task: Task, escaped: Callable[[str], str]) -> str:
    """Each attribute's name, values and groups."""
    items = []
    for attribute in task.language.attributes:
        values = ", ".join(attribute.values) or f"any {attribute.kind} number"
        groups = task.groups_of(attribute).items()
        listed = "; ".join(f"{group} is {series(members, 'or', None)}" for group, members in groups)
        values += f". Groups: {listed}." if listed else ""
        items.append(f"<li><b>{escaped(attribute.name)}</b>: {escaped(values)}</li>")
    return f"<ul>{''.join(items)}</ul>"


def examples_html(task: Task, escaped: Callable[[str], str]) -> str:
    """What stands inside the table of examples."""

    def row(tag: str, *cells: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escaped(text)}</{tag}>' for text in cells)}</tr>"

    names = (a.name for a in (*task.language.attributes, task.data.class_attribute))
    rows = []
    for number, e in enumerate(task.examples, 1):
        label = e.sign if e.label == e.sign else f"{e.label} ({e.sign})"
        rows.append(row("td", str(number), *(unquote(cell(v)) for v in e.instance), label))
    return f"<thead>{row('th', 'No.', *names)}</thead><tbody>{''.join(rows)}</tbody>"


def rules(task: Task, is_typed: bool = True) -> Iterator[str]:
    """Sentences. Those on how to write an answer are left out where students only choose one."""
    language, name = task.language, name_of(type(task.language))
    attributes, top = language.attributes, language.notated(language.top)
    if name in _LANGUAGES:
        first = next(iter(language.generalize(language.bottom, task.examples[0].instance)))
        one = language.notated(first)
        all_but = f"{one[0]}all but {one[1:]}"
        yield _LANGUAGES[name].format(top=top, one=one, all_but=all_but, set=_a_set(attributes))
    if name in _LANGUAGES and name != "unbiased":
        yield f"A value admits only itself, ? admits any value, and {task.nothing} admits none."
        if any(map(task.groups_of, attributes)):
            yield "A place may hold a group. It admits its members, and is more general than each."
        if name != "sets" and any(len(a.values) == 1 or task.groups_of(a) for a in attributes):
            yield "? is more general than any other entry, even one that admits the same values."
        kinds = {attribute.kind for attribute in attributes}
        yield from (
            text for kind, text in (("integer", _INTEGERS), ("real", _REALS)) if kind in kinds
        )
    if any(None in example.instance for example in task.examples):
        yield "A ? in an example is a missing value. Only a ? in a hypothesis admits it."
        if any(attribute.is_numeric for attribute in attributes):
            yield "The interval .. admits any number, but not a missing one."
    yield f"{top} covers every instance, and {language.notated(language.bottom)} covers none."
    yield "Hypotheses may use every value listed above, even one that no example has."
    yield "If no hypothesis fits the examples, S and G are both empty from then on."
    if is_typed:
        yield "Write an empty set as {}."
        yield "Write hypotheses in any order and any brackets, with commas between them."


def _a_set(attributes: Sequence[Attribute]) -> str:
    return "|".join(max((attribute.values for attribute in attributes), key=len)[:2]) or "a|b"
