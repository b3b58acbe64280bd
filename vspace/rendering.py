"""Every view of a run, by the name of its format."""

import sys
from collections.abc import Iterable
from itertools import islice
from typing import Any

from vspace.core.examples import Example, checked
from vspace.core.language import Language
from vspace.core.space import Space
from vspace.errors import InputError, option
from vspace.files import Kind
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.page.steps import page
from vspace.text import cited, series
from vspace.views.dot import dot_lines
from vspace.views.explain import explain_lines
from vspace.views.latex import tikz_lines
from vspace.views.lattice import diagram
from vspace.views.plot import is_plane
from vspace.views.svg import lattice_svg, plot_svg
from vspace.views.tables import latex_lines, markdown_lines

DRAWINGS = {
    "svg": Kind("a picture by vspace", lambda text: 'role="img" font-family="DejaVu' in text),
    "dot": Kind("a graph by vspace", lambda text: text.startswith("digraph version_space ")),
    "html": Kind("a page by vspace", lambda text: ": candidate elimination</title>" in text),
    "tikz": Kind(
        "a TikZ picture by vspace", lambda text: text.startswith("% The lattice, drawn by vspace")
    ),
}


def render(
    language: Language[Any],
    examples: Iterable[Example],
    format: str,
    limits: Limits = DEFAULT_LIMITS,
    *,
    step: int | None = None,
    title: str = "Examples",
    practice: bool = False,
    fragment: bool = False,
) -> str:
    """Candidate elimination on the examples as words, a table, a picture or a page."""
    start, rows = Space.whole(language, limits), list(checked(language.attributes, examples))
    if format in DRAWINGS:
        return drawing(start, rows, format, step, title, practice, fragment)[0]
    _check_options(format, practice, fragment)
    if format == "explain":
        lines = explain_lines(language, start.steps(rows))
    elif format == "markdown":
        lines = markdown_lines(language, [(None, start.steps(rows))])
    elif format == "latex":
        lines = latex_lines(language, [(None, start.steps(rows))], fragment)
    else:
        formats = series(["explain", "markdown", "latex", *DRAWINGS], "or")
        raise InputError(f"there is no {option('format')} {cited(format)}. Use {formats}.")
    return _text(limits.timed("Writing the run", lines))


def drawing(
    start: Space[Any],
    examples: Iterable[Example],
    format: str,
    step: int | None,
    title: str,
    practice: bool,
    fragment: bool,
) -> tuple[str, str | None]:
    """The file's text, and the caption that says how much of the lattice it shows."""
    _check_options(format, practice, fragment)
    seen = examples
    if step is not None:
        seen = list(islice(examples, max(0, min(step, sys.maxsize))))
        if len(seen) != step:
            last = sum(1 for _ in examples)
            raise InputError(f"there is no step {step}. The steps run from 0 to {last}.")
    if format == "html":
        return page(title, start, examples, step or 0, practice), None
    space = start.after(seen)
    if format == "svg" and is_plane(space):
        return _text([plot_svg(space, list(seen))]), None
    drawn = diagram(space)
    if format == "tikz":
        return _text(tikz_lines(drawn, fragment)), drawn.caption
    return _text(dot_lines(drawn) if format == "dot" else [lattice_svg(drawn)]), drawn.caption


def _check_options(format: str, practice: bool, fragment: bool) -> None:
    if practice and format != "html":
        raise InputError(f"{option('practice')} is for a page, so it needs html and not {format}.")
    if fragment and format not in ("latex", "tikz"):
        raise InputError(f"{option('fragment')} is for LaTeX and TikZ, and not for {format}.")


def _text(lines: Iterable[str]) -> str:
    return "".join(line + "\n" for line in lines)
