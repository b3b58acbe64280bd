"""The verdict on a program, for a person or a script."""

from collections.abc import Iterator
from typing import Any

from vspace.errors import option
from vspace.grading.reports import Case, judged
from vspace.text import plural, printable
from vspace.verification.verify import Verification

_LINES_SHOWN = 40


def headline(found: Verification) -> str:
    if found.ok and found.data_inside:
        return "Right on the data inside the program."
    if found.ok:
        return f"Right in all {plural(found.trials, 'trial')}."
    if found.counterexample is None:
        return "No verdict."
    return f"Wrong at {found.grade.wrong.place}." if found.grade.wrong else "The program failed."


def details(found: Verification) -> Iterator[str]:
    """What there is to say after the headline."""
    yield from map(printable, found.reasons)
    if found.mistake:
        yield f"Mistake ({found.mistake}): {found.advice}"
    yield from judged(found.grade)
    if found.layout and found.data_inside:
        yield "The program reads no file. Its output on its own rows is all that was judged."
    elif found.layout:
        yield printable(f"It was given {found.layout.describe()}.")
    if found.python:
        yield printable(f"It ran on {found.python}; {option('python')} chooses another.")
    yield from (f"Remark: {printable(remark)}" for remark in found.remarks)


def evidence(found: Verification) -> Iterator[str]:
    yield from _quoted("Its data" if found.data_inside else "The file", found.counterexample or "")
    yield from _quoted("The program printed", found.printed)
    yield from _quoted("The right trace", found.right)
    if found.again:
        yield from ("", f"To see it again, {printable(found.again)}")


def lines(found: Verification) -> list[str]:
    return [headline(found), *("  " + line for line in details(found)), *evidence(found)]


def _quoted(title: str, text: str) -> Iterator[str]:
    shown = text.strip("\r\n").splitlines()
    if len(shown) > _LINES_SHOWN:
        shown[_LINES_SHOWN - 10 : -10] = ["..."]
    if shown:
        yield from ("", f"{title}:", *("  " + printable(line[:500].expandtabs()) for line in shown))


def as_json(found: Verification) -> dict[str, Any]:
    keys = ("ok", "trials", "counterexample", "mistake", "reasons", "printed", "right")
    return {key: getattr(found, key) for key in keys} | {
        "scope": found.grade.scope,
        "learner": found.grade.learner,
        "layout": found.layout and found.layout.as_json(),
        "data_inside": found.data_inside,
        "python": found.python or None,
        "remarks": list(found.remarks),
    }


def case(name: str, found: Verification) -> Case:
    message, *rest = lines(found)
    if found.ok:
        return Case(name, None, message, rest)
    return Case(name, "failure" if found.counterexample else "error", message, rest)
