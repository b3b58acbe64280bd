"""A run as a table for a handout or an answer key, in Markdown or LaTeX."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from vspace.core.language import Language
from vspace.core.learner import Step
from vspace.limits import in_time
from vspace.traces.writing import MESSAGES, class_heading
from vspace.views import latex

StepsByClass = Iterable[tuple[str | None, Iterable[Step[Any]]]]
"""The steps of each class, or of the one concept, which needs no heading."""


def markdown_lines(language: Language[Any], runs: StepsByClass) -> Iterator[str]:
    for index, (heading, steps) in enumerate(runs):
        if heading is not None:
            if index > 0:
                yield ""
            yield from (f"### {_code(class_heading(heading))}", "")
        yield from ("| Step | Example | S | G |", "|---:|---|---|---|")
        message = None
        for number, step in enumerate(steps):
            example = "" if step.example is None else _code(str(step.example))
            S, G = (
                ", ".join(_code(language.notated(h)) for h in in_time(members)) or "empty"
                for members in (step.S, step.G)
            )
            yield (
                f"| {number} | " + " | ".join(c.replace("|", "\\|") for c in (example, S, G)) + " |"
            )
            message = MESSAGES.get(step.status)
        if message:
            yield from ("", message)


def _code(text: str) -> str:
    """A code span, inside which Markdown and HTML mean nothing."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


_COLUMN = r">{\raggedright\arraybackslash\ttfamily\small}p"


def latex_lines(
    language: Language[Any], runs: StepsByClass, fragment: bool = False
) -> Iterator[str]:
    """A whole document, or a fragment for another."""
    if fragment:
        columns = "r*{3}{" + _COLUMN + r"{\dimexpr(\linewidth-8\tabcolsep-2.5em)/3\relax}}"
        return latex.fragment("array,longtable", _longtables(language, runs, columns))
    preamble = [
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{array,longtable,iftex}",
        r"\newcolumntype{H}{" + _COLUMN + r"{0.28\textwidth}}",
    ]
    return latex.document(preamble, _longtables(language, runs, "rHHH"))


def _longtables(language: Language[Any], runs: StepsByClass, columns: str) -> Iterator[str]:
    """Each member has its own table row, so that a long G breaks over pages."""
    for heading, steps in runs:
        if heading is not None:
            yield rf"\section*{{{latex.escaped(class_heading(heading))}}}"
        yield rf"\begin{{longtable}}{{{columns}}}"
        yield r"Step & \textrm{Example} & \textrm{S} & \textrm{G} \\ \hline\endhead"
        message = None
        for number, step in enumerate(steps):
            S, G = (
                [latex.escaped(language.notated(h)) for h in in_time(members)] or [r"$\emptyset$"]
                for members in (step.S, step.G)
            )
            example = latex.escaped(str(step.example or ""))
            for row in zip_longest([str(number)], [example], S, G, fillvalue=""):
                yield " & ".join(row) + r" \\"
            yield r"\hline"
            message = MESSAGES.get(step.status)
        yield r"\end{longtable}"
        if message:
            yield rf"\noindent {message}"
