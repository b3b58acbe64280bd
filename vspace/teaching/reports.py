"""The results of checking traces, as text, JSON, CSV or JUnit XML."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree

from vspace._util.notation import printable
from vspace.traces.comparison import Difference


class Grade(NamedTuple):
    trace: str
    wrong: Difference | None = None
    error: str | None = None
    """Why the trace could not be graded."""

    @property
    def ok(self) -> bool:
        return self.wrong is None and self.error is None

    @property
    def reasons(self) -> list[str]:
        return self.wrong.reasons if self.wrong else [self.error] if self.error else []


def text_lines(grades: Sequence[Grade]) -> Iterator[str]:
    for grade in grades:
        result = (
            f"wrong at {grade.wrong.place}" if grade.wrong else "ok" if grade.ok else "not graded"
        )
        yield f"{printable(grade.trace)}: {result}"
        yield from ("  " + printable(reason) for reason in grade.reasons)
    if len(grades) > 1:
        yield f"{sum(grade.ok for grade in grades)} of {len(grades)} traces are right."


def as_json(grade: Grade) -> dict[str, Any]:
    return {
        "trace": grade.trace,
        "ok": grade.ok,
        "first_wrong_step": grade.wrong.step if grade.wrong else None,
        "class": grade.wrong.heading if grade.wrong else None,
        "reasons": grade.reasons,
    }


def csv_lines(grades: Sequence[Grade]) -> list[str]:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["trace", "ok", "first_wrong_step", "reasons"])
    for grade in grades:
        step = grade.wrong.step if grade.wrong else ""
        reasons = " | ".join(grade.reasons)
        writer.writerow([_inert(grade.trace), str(grade.ok).lower(), step, _inert(reasons)])
    return table.getvalue().split("\n")[:-1]


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some also split cells at ;."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", printable(text))


def junit_lines(grades: Sequence[Grade]) -> list[str]:
    counts = {
        "tests": len(grades),
        "failures": sum(grade.wrong is not None for grade in grades),
        "errors": sum(grade.error is not None for grade in grades),
    }
    suite = ElementTree.Element(
        "testsuite", {k: str(n) for k, n in counts.items()}, name="vspace check"
    )
    for grade in grades:
        case = ElementTree.SubElement(
            suite, "testcase", classname="vspace", name=printable(grade.trace)
        )
        if not grade.ok:
            kind, message = (
                ("failure", f"wrong at {grade.wrong.place}")
                if grade.wrong
                else ("error", "not graded")
            )
            ElementTree.SubElement(case, kind, message=message).text = "\n".join(
                map(printable, grade.reasons)
            )
    ElementTree.indent(suite)
    return [
        '<?xml version="1.0" encoding="UTF-8"?>',
        *ElementTree.tostring(suite, "unicode").split("\n"),
    ]
