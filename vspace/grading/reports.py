"""Verdicts as text, JSON, CSV, JUnit XML or Gradescope's results.

An answer that was not graded has no mark in any of them.
"""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple
from xml.etree import ElementTree

from vspace.grading.verdict import Doubt, Grade
from vspace.text import printable, series, spreadsheet_safe

_JUDGED = {
    ("candidate-elimination", "final"): "Judged: the final S and G alone.",
    ("find-s", "steps"): "Judged: the steps of Find-S.",
    ("find-s", "final"): "Judged: the final hypothesis of Find-S alone.",
}


def verdict(grade: Grade) -> str:
    return f"wrong at {grade.wrong.place}" if grade.wrong else "ok" if grade.ok else "not graded"


def judged(grade: Grade) -> list[str]:
    """What was judged, unless it is candidate elimination with all its steps."""
    lines = [_JUDGED.get((str(grade.learner), str(grade.scope)))]
    if (first := max((run.first_step for run in grade.read), default=1)) > 1:
        lines.append(f"Not judged: the steps before step {first}, which the answer leaves out.")
    return [] if grade.error else list(filter(None, lines))


def _unjudged(grade: Grade) -> Iterator[str]:
    if grade.unjudged and not grade.error:
        lines = "line" if len(grade.unjudged) == 1 else "lines"
        yield f"Not judged: the text holds more, on {lines} {series(grade.unjudged)}."


def _readings(grade: Grade, marks: float | None) -> Iterator[str]:
    """The line in doubt, unless the refusal quotes it, and what each reading of it would give."""
    if doubt := grade.doubt:
        if doubt.quote not in (grade.error or ""):
            yield f"Line {doubt.line}: {printable(doubt.quote)}"
        for meaning, verdict, mark in doubt.options:
            earned = "" if mark is None or marks is None else f", for {mark:g} of {marks:g}"
            yield printable(f"If {meaning}: {verdict}{earned}.")


def feedback(grade: Grade, marks: float | None = None, show: bool = False) -> Iterator[str]:
    """What there is to say after the verdict."""
    yield from map(printable, grade.reasons)
    if grade.mistake:
        yield f"Mistake ({grade.mistake}): {grade.advice}"
    yield from judged(grade)
    yield from _unjudged(grade)
    yield from _readings(grade, marks)
    if grade.mark is not None:
        yield f"Mark: {grade.mark:g} of {marks:g}"
    if show and grade.read:
        yield "Read as:"
        yield from ("  " + printable(line) for line in grade.understood)


def verdict_lines(grades: Iterable[Grade], marks: float | None, show: bool) -> Iterator[str]:
    for grade in grades:
        yield f"{printable(grade.trace)}: {verdict(grade)}"
        yield from ("  " + line for line in feedback(grade, marks, show))


def text_lines(grades: Sequence[Grade], marks: float | None, show: bool) -> Iterator[str]:
    yield from verdict_lines(grades, marks, show)
    if len(grades) > 1:
        yield f"{sum(grade.ok for grade in grades)} of {len(grades)} traces are right."
        yield from commonest_mistakes(grades)


def commonest_mistakes(grades: Iterable[Grade]) -> Iterator[str]:
    if counts := Counter(grade.mistake for grade in grades if grade.mistake):
        yield f"Commonest mistakes: {series(f'{name} ({n})' for name, n in counts.most_common())}."


def as_json(grade: Grade, marks: float | None = None, show: bool = False) -> dict[str, Any]:
    record = {
        "trace": grade.trace,
        "ok": grade.ok,
        "first_wrong_step": grade.first_wrong_step,
        "class": grade.wrong.heading if grade.wrong else None,
        "reasons": grade.reasons,
        "scope": grade.scope,
        "learner": grade.learner,
        "mistake": grade.mistake,
        "advice": grade.advice,
        "line": grade.line,
        "doubt": grade.doubt and _doubt_as_json(grade.doubt),
        "unjudged": list(grade.unjudged),
    }
    if marks is not None:
        record["mark"] = grade.mark
    return record | {"read": grade.understood} if show else record


def _doubt_as_json(doubt: Doubt) -> dict[str, Any]:
    return doubt._asdict() | {"options": [option._asdict() for option in doubt.options]}


def csv_lines(records: Iterable[dict[str, Any]], columns: Sequence[str]) -> list[str]:
    table = io.StringIO()
    rows = ([_csv_cell(record[column]) for column in columns] for record in records)
    csv.writer(table, lineterminator="\n").writerows([columns, *rows])
    return table.getvalue().split("\n")[:-1]


def _csv_cell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value:.10g}"
    return spreadsheet_safe(" | ".join(value) if isinstance(value, list) else value or "")


class Case(NamedTuple):
    """The verdict on an answer or a program, as a test case for JUnit and Gradescope."""

    name: str
    problem: Literal["failure", "error"] | None
    """A failure is a wrong answer. An error is one that was not graded."""
    message: str
    lines: Sequence[str]
    mark: float | None = None
    """None means all the marks for a right answer, and none for a wrong one."""


def case(grade: Grade, lines: Iterable[str]) -> Case:
    problem: Literal["failure", "error"] = "error" if grade.error else "failure"
    return Case(grade.trace, None if grade.ok else problem, verdict(grade), list(lines), grade.mark)


def junit_lines(name: str, cases: Iterable[Case]) -> list[str]:
    cases = list(cases)
    problems = Counter(case.problem for case in cases)
    counts = {"tests": len(cases), "failures": problems["failure"], "errors": problems["error"]}
    suite = ElementTree.Element("testsuite", {k: str(n) for k, n in counts.items()}, name=name)
    for title, problem, message, lines, _ in cases:
        test = ElementTree.SubElement(suite, "testcase", classname="vspace", name=printable(title))
        if problem:
            ElementTree.SubElement(test, problem, message=message).text = "\n".join(
                map(printable, lines)
            )
    ElementTree.indent(suite)
    return [
        '<?xml version="1.0" encoding="UTF-8"?>',
        *ElementTree.tostring(suite, "unicode").split("\n"),
    ]


def gradescope(cases: Iterable[Case], marks: float | None) -> dict[str, Any]:
    """The results of one submission. It has one score, or Gradescope would add up its files."""
    tests = [_gradescope_test(case, marks or 1) for case in cases]
    scores = {test["score"] for test in tests if test["max_score"]}
    if not scores:
        why = "a person must look at this submission" if tests else "no answer was handed in"
        output = f"Not graded: {why}. Gradescope needs a score, but this 0 is not a mark."
    elif len(scores) > 1:
        output = "The submission holds different answers, and the lowest counts. Hand in only one."
    else:
        output = ""
    score = min(scores, default=0)
    return {"score": score, "output": output, "output_format": "text", "tests": tests}


def _gradescope_test(case: Case, out_of: float) -> dict[str, Any]:
    score = out_of * (case.problem is None) if case.mark is None else case.mark
    if case.problem == "error":
        score = out_of = 0
    # Gradescope would take the name and the output for HTML, unless told otherwise.
    return {
        "name": printable(case.name),
        "name_format": "text",
        "score": score,
        "max_score": out_of,
        "status": "failed" if case.problem else "passed",
        "output": "\n".join([case.message, *case.lines]),
        "output_format": "text",
    }
