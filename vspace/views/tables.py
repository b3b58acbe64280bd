"""A run as a table for a handout or an answer key, in Markdown or LaTeX."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from vspace.core.language import Language
from vspace.core.step import Step
from vspace.traces.writing import MESSAGES, class_heading

Runs = Iterable[tuple[str | None, Iterable[Step[Any]]]]
"""The steps of each class, or of the one concept, which needs no heading."""


def markdown_lines(language: Language[Any], runs: Runs) -> Iterator[str]:
    for index, (heading, steps) in enumerate(runs):
        if heading is not None:
            yield from [""] * (index > 0) + [f"### {_code(class_heading(heading))}", ""]
        yield from ("| Step | Example | S | G |", "|---:|---|---|---|")
        message = None
        for number, step in enumerate(steps):
            example = "" if step.example is None else _code(str(step.example))
            S, G = (", ".join(_code(language.show(h)) for h in b) or "empty" for b in step[1:])
            yield (
                f"| {number} | " + " | ".join(c.replace("|", "\\|") for c in (example, S, G)) + " |"
            )
            message = MESSAGES.get(step.status)
        if message:
            yield from ("", message)


def _code(text: str) -> str:
    """A code span, inside which Markdown and HTML mean nothing."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}"


_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{array,longtable,iftex}
\newcolumntype{H}{>{\raggedright\arraybackslash\ttfamily\small}p{0.28\textwidth}}
% pdfLaTeX has no glyphs beyond the Latin alphabets, so it prints the code point.
\ifPDFTeX\newcommand{\unichar}[2]{<U+#1>}\else\newcommand{\unichar}[2]{#2}\fi
\begin{document}"""
_SPECIAL = {c: rf"\char{ord(c)}{{}}" for c in '\\^~"<>|*'} | {c: "\\" + c for c in "#$%&_{}"}
_SPECIAL |= {
    ",": r",\allowbreak{}",
    "-": "-{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
}
_LATIN = re.compile("[ -~À-ÖØ-öø-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž]")


def latex_lines(language: Language[Any], runs: Runs) -> Iterator[str]:
    """A whole document. Each member has its own table row, so that a long G breaks over pages."""
    yield from _PREAMBLE.splitlines()
    for heading, steps in runs:
        if heading is not None:
            yield rf"\section*{{{_tex(class_heading(heading))}}}"
        yield r"\begin{longtable}{rHHH}"
        yield r"Step & \textrm{Example} & \textrm{S} & \textrm{G} \\ \hline\endhead"
        message = None
        for number, step in enumerate(steps):
            S, G = ([_tex(language.show(h)) for h in b] or [r"$\emptyset$"] for b in step[1:])
            example = _tex(str(step.example or ""))
            for row in zip_longest([str(number)], [example], S, G, fillvalue=""):
                yield " & ".join(row) + r" \\"
            yield r"\hline"
            message = MESSAGES.get(step.status)
        yield r"\end{longtable}"
        if message:
            yield rf"\noindent {message}"
    yield r"\end{document}"


def _tex(text: str) -> str:
    return "".join(
        _SPECIAL.get(c, c) if _LATIN.match(c) else rf"\unichar{{{ord(c):04X}}}{{{c}}}" for c in text
    )
