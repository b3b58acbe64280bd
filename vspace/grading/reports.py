"""Grades as text, JSON, CSV, JUnit XML or Gradescope's results."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple
from xml.etree import ElementTree

from vspace.grading.verdict import Grade
from vspace.text import inert, printable, series

_JUDGED = {
    ("candidate-elimination", "final"): "Judged: the final S and G alone.",
    ("find-s", "steps"): "Judged: the steps of Find-S.",
    ("find-s", "final"): "Judged: the final hypothesis of Find-S alone.",
}


def verdict(grade: Grade) -> str:
    return f"wrong at {grade.wrong.place}" if grade.wrong else "ok" if grade.ok else "not graded"


def judged(grade: Grade) -> list[str]:
    """What was judged, unless it is candidate elimination with its steps."""
    line = _JUDGED.get((str(grade.learner), str(grade.scope)))
    return [line] if line and not grade.error else []


def feedback(grade: Grade, marks: float | None = None, show: bool = False) -> Iterator[str]:
    """What there is to say after the verdict."""
    yield from map(printable, grade.reasons)
    if grade.mistake:
        yield f"Mistake ({grade.mistake}): {grade.advice}"
    yield from judged(grade)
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
    }
    if marks is not None:
        record["mark"] = grade.mark
    return record | {"read": grade.understood} if show else record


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
    return inert(" | ".join(value) if isinstance(value, list) else value or "")


class Case(NamedTuple):
    """A test case in JUnit's terms."""

    name: str
    problem: Literal["failure", "error"] | None
    message: str
    lines: Sequence[str]


def case(grade: Grade) -> Case:
    if grade.ok:
        return Case(grade.trace, None, "", ())
    return Case(grade.trace, "failure" if grade.wrong else "error", verdict(grade), grade.reasons)


def junit_lines(name: str, cases: Iterable[Case]) -> list[str]:
    cases = list(cases)
    problems = Counter(case.problem for case in cases)
    counts = {"tests": len(cases), "failures": problems["failure"], "errors": problems["error"]}
    suite = ElementTree.Element("testsuite", {k: str(n) for k, n in counts.items()}, name=name)
    for title, problem, message, lines in cases:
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


def gradescope_test(
    name: str, score: float, out_of: float, passed: bool, lines: Iterable[str]
) -> dict[str, Any]:
    """Gradescope would take the name and the output for HTML, unless told otherwise."""
    return {
        "name": printable(name),
        "name_format": "text",
        "score": score,
        "max_score": out_of,
        "status": "passed" if passed else "failed",
        "output": "\n".join(lines),
        "output_format": "text",
    }


def gradescope(grades: Sequence[Grade], marks: float | None, show: bool = False) -> dict[str, Any]:
    tests = []
    for grade in grades:
        score = float(grade.ok) if marks is None else grade.mark or 0
        lines = [verdict(grade), *feedback(grade, marks, show)]
        tests.append(
            gradescope_test(grade.trace, score, 1 if marks is None else marks, grade.ok, lines)
        )
    return {"tests": tests}
