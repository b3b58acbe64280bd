"""What verify found, for a person or a script."""

from collections.abc import Iterator
from typing import Any

from vspace.grading.reports import Case, judged
from vspace.text import plural, printable
from vspace.verification.verify import Verification

_LINES_SHOWN = 40


def headline(found: Verification) -> str:
    if found.ok:
        return f"Right in all {plural(found.trials, 'trial')}."
    if found.counterexample is None:
        return "No verdict."
    return f"Wrong at {found.grade.wrong.place}." if found.grade.wrong else "The program failed."


def lines(found: Verification) -> Iterator[str]:
    yield headline(found)
    yield from ("  " + printable(reason) for reason in found.reasons)
    if found.mistake:
        yield f"  Mistake ({found.mistake}): {found.advice}"
    yield from ("  " + line for line in judged(found.grade))
    yield from _quoted("The file", found.counterexample or "")
    yield from _quoted("The program printed", found.printed)
    yield from _quoted("The right trace", found.right)
    if found.again:
        yield from ("", f"To see it again, {printable(found.again)}")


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
    }


def case(name: str, found: Verification) -> Case:
    if found.ok:
        return Case(name, None, "", ())
    return Case(
        name, "failure" if found.counterexample else "error", headline(found), list(lines(found))
    )
