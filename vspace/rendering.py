"""Every view of a run, by the name of its format."""

import sys
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any

from vspace.core.examples import Example, checked
from vspace.core.language import Language
from vspace.core.space import Space
from vspace.errors import InputError, option
from vspace.files import Kind
from vspace.limits import DEFAULT_LIMITS, Limits
from vspace.page.build import page
from vspace.text import cited, series
from vspace.views.explain import explain_lines
from vspace.views.handouts import latex_lines, markdown_lines, tikz_lines
from vspace.views.lattice import diagram
from vspace.views.pictures import SIGNATURE, dot_lines, is_plane, lattice_svg, plot_svg


def _is_own(opening: str, release_line: int, release_text: str, text: str) -> bool:
    """Whether vspace drew the file. The first release did not sign, but has a known line."""
    lines = dict(enumerate(text.split("\n"), 1))
    is_from_release = release_text in lines.get(release_line, "")
    return text.startswith(opening) and (SIGNATURE in lines[1] or is_from_release)


DRAWINGS = {
    format: Kind(f"{name} by vspace", partial(_is_own, opening, line, text))
    for format, name, opening, line, text in [
        ("svg", "a picture", "<svg ", 1, 'sans-serif" font-size="13" fill="#1c2430">'),
        ("dot", "a graph", "digraph ", 2, "G: bold box. S: bold and round."),
        ("html", "a page", "<!DOCTYPE html>", 10, "--page: #eef1f5; --paper: #fff;"),
        ("tikz", "a TikZ picture", "% The lattice, ", 1, SIGNATURE),
    ]
}
"""The formats that `draw` writes, and how it knows a file that it may replace."""


def render(
    language: Language[Any],
    examples: Iterable[Example],
    format: str,
    limits: Limits = DEFAULT_LIMITS,
    *,
    step: int | None = None,
    title: str = "Examples",
    concept: str | None = None,
    practice: bool = False,
    fragment: bool = False,
    version_space_only: bool = False,
) -> str:
    """Candidate elimination on the examples as words, a table, a picture or a page.

    A page is headed by the `title` and the `concept`, by default the positive examples' label.
    """
    start, rows = Space.whole(language, limits), list(checked(language.attributes, examples))
    if format in DRAWINGS:
        settings = step, title, concept, practice, fragment, version_space_only
        return drawing(start, rows, format, *settings)[0]
    _check_options(format, practice, fragment, version_space_only)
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
    concept: str | None,
    practice: bool,
    fragment: bool,
    version_space_only: bool,
) -> tuple[str, str | None]:
    """The file's text, and a note that says how much of the lattice it shows."""
    _check_options(format, practice, fragment, version_space_only)
    seen = examples
    if step is not None:
        seen = list(islice(examples, max(0, min(step, sys.maxsize))))
        if len(seen) != step:
            last = sum(1 for _ in examples)
            raise InputError(f"there is no step {step}. The steps run from 0 to {last}.")
    if format == "html":
        return page(start, examples, step or 0, title, concept, practice, version_space_only), None
    space = start.after(seen)
    if format == "svg" and is_plane(space.language):
        return _text([plot_svg(space, list(seen))]), None
    drawn, note = diagram(space, version_space_only)
    if format == "tikz":
        return _text(tikz_lines(drawn, fragment)), note
    return _text(dot_lines(drawn) if format == "dot" else [lattice_svg(drawn)]), note


def _check_options(format: str, practice: bool, fragment: bool, version_space_only: bool) -> None:
    if version_space_only and format not in DRAWINGS:
        raise InputError(f"{option('version_space_only')} is for a picture, and not for {format}.")
    if practice and format != "html":
        raise InputError(f"{option('practice')} is for a page, so it needs html and not {format}.")
    if fragment and format not in ("latex", "tikz"):
        raise InputError(f"{option('fragment')} is for LaTeX and TikZ, and not for {format}.")


def _text(lines: Iterable[str]) -> str:
    return "".join(line + "\n" for line in lines)
