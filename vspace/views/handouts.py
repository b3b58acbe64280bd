"""For handouts and answer keys: a run as a table in Markdown or LaTeX, and the lattice as TikZ.

The LaTeX compiles under pdfLaTeX and LuaLaTeX alike.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from vspace.core.language import Language
from vspace.core.learner import Step
from vspace.limits import in_time
from vspace.traces.writing import MESSAGES, class_heading
from vspace.views.lattice import PAPER, Diagram, Placement, Role, layout
from vspace.views.pictures import INK, LOOKS, MUTED, RULE, SIGNATURE, shown_roles

StepsByClass = Iterable[tuple[str | None, Iterable[Step[Any]]]]
"""The steps of each class, or of the one concept, which needs no heading."""


# Tables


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
    language: Language[Any], runs: StepsByClass, is_fragment: bool = False
) -> Iterator[str]:
    """A whole document, or a fragment for another."""
    if is_fragment:
        columns = "r*{3}{" + _COLUMN + r"{\dimexpr(\linewidth-8\tabcolsep-2.5em)/3\relax}}"
        return _fragment("array,longtable", _longtables(language, runs, columns))
    preamble = [
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{array,longtable,iftex}",
        r"\newcolumntype{H}{" + _COLUMN + r"{0.28\textwidth}}",
    ]
    return _document(preamble, _longtables(language, runs, "rHHH"))


def _longtables(language: Language[Any], runs: StepsByClass, columns: str) -> Iterator[str]:
    """Each member has its own table row, so that a long G breaks over pages."""
    for heading, steps in runs:
        if heading is not None:
            yield rf"\section*{{{_escaped(class_heading(heading))}}}"
        yield rf"\begin{{longtable}}{{{columns}}}"
        yield r"Step & \textrm{Example} & \textrm{S} & \textrm{G} \\ \hline\endhead"
        message = None
        for number, step in enumerate(steps):
            S, G = (
                [_escaped(language.notated(h)) for h in in_time(members)] or [r"$\emptyset$"]
                for members in (step.S, step.G)
            )
            example = _escaped(str(step.example or ""))
            for row in zip_longest([str(number)], [example], S, G, fillvalue=""):
                yield " & ".join(row) + r" \\"
            yield r"\hline"
            message = MESSAGES.get(step.status)
        yield r"\end{longtable}"
        if message:
            yield rf"\noindent {message}"


# Text and documents in LaTeX

_SPECIAL = {c: rf"\char{ord(c)}{{}}" for c in '\\^~"<>|*'} | {c: "\\" + c for c in "#$%&_{}"}
_SPECIAL |= {
    ",": r",\allowbreak{}",
    "-": "-{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "⟨": r"$\langle$",
    "⟩": r"$\rangle$",
}
_LATIN = re.compile("[ -~À-ÖØ-öø-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț]")
_LONGEST_WORD = 28

_ASCII_FONTS = [r"\usepackage[T1]{fontenc}"]
_ASCII_UNICHAR = [
    "% pdfLaTeX has no glyphs beyond the Latin alphabets, so it prints the code point.",
    r"\ifPDFTeX\newcommand{\unichar}[2]{<U+#1>}\else\newcommand{\unichar}[2]{#2}\fi",
]
_FONTS = [
    r"\ifdefined\Umathchar % LuaLaTeX or XeLaTeX, which would lose letters under T1",
    r"  \usepackage{fontspec}",
    r"  \IfFontExistsTF{DejaVu Sans Mono}{\setmonofont{DejaVu Sans Mono}[Scale=0.87]}{}",
    r"\else",
    r"  \usepackage[T1]{fontenc}",
    r"  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}",
    r"\fi",
]
_UNICHAR = [
    "% A character that the font lacks is printed as its code point.",
    r"\def\unichar#1#2{\texttt{<U+#1>}\allowbreak}",
    r"\ifdefined\Umathchar",
    r"  \def\unichar#1#2{\iffontchar\font\numexpr`#2\relax#2\else\texttt{<U+#1>}\allowbreak\fi}",
    r"\fi",
]


def _escaped(text: str) -> str:
    words = re.split("(?<=[, ])", unicodedata.normalize("NFC", text))
    return "".join(map(_word, words))


@lru_cache(maxsize=4096)
def _word(word: str) -> str:
    """One that would run into the next column may break at its marks, as small|big may."""
    if len(word) <= _LONGEST_WORD:
        return "".join(map(_character, word))
    return r"\allowbreak{}".join("".join(map(_character, p)) for p in re.split("(?<=[|_-])", word))


def _character(c: str) -> str:
    if c in _SPECIAL or _LATIN.match(c):
        return _SPECIAL.get(c, c)
    return rf"\unichar{{{ord(c):04X}}}{{{c}}}"


def _document(preamble: Iterable[str], body: Iterable[str]) -> Iterator[str]:
    """A whole document. One that is all ASCII asks for no fonts but TeX's own."""
    lines = list(in_time(body))
    is_ascii = all(line.isascii() for line in lines)
    yield r"\documentclass{article}"
    yield from _ASCII_FONTS if is_ascii else _FONTS
    yield from preamble
    yield from _ASCII_UNICHAR if is_ascii else _UNICHAR
    yield from (r"\begin{document}", *lines, r"\end{document}")


def _fragment(packages: str, body: Iterable[str]) -> Iterator[str]:
    """For \\input in another document, in which it leaves nothing defined."""
    lines = list(in_time(body))
    yield rf"% Needs \usepackage{{{packages}}}."
    yield r"\begingroup"
    if not all(line.isascii() for line in lines):
        yield r"% Under pdfLaTeX, some accented letters need \usepackage[T1]{fontenc} too."
        yield from _UNICHAR
    yield from (*lines, r"\endgroup")


# The lattice in TikZ

_POINTS = 0.67
"""The size of a unit, at which a column is as wide as a character of 10-point typewriter type."""
_LEGEND_STEP = 185


def tikz_lines(diagram: Diagram, is_fragment: bool) -> Iterator[str]:
    """A document of one page that fits the picture, or a fragment that fits the line."""
    placed = layout(diagram, PAPER)
    yield f"% The lattice, {SIGNATURE}. {diagram.caption}"
    if is_fragment:
        to_fit = r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        yield from _fragment("tikz", [to_fit, *_picture(diagram, placed), "}"])
        return
    page = [
        r"\sbox0{%",
        *_picture(diagram, placed),
        "}",
        r"\ifdefined\pagewidth\let\pdfpagewidth\pagewidth\let\pdfpageheight\pageheight\fi",
        r"\pdfpagewidth=\dimexpr\wd0+1cm\relax",
        r"\pdfpageheight=\dimexpr\ht0+\dp0+1cm\relax",
        r"\hoffset=\dimexpr5mm-1in\relax\voffset=\hoffset",
        r"\shipout\box0",
    ]
    yield from _document([r"\usepackage{iftex,tikz}"], page)


def _picture(diagram: Diagram, placed: Placement) -> Iterator[str]:
    yield rf"\begin{{tikzpicture}}[x={_POINTS}pt, y=-{_POINTS}pt, inner sep=0pt, align=center,"
    yield r"  font=\fontsize{10}{11.4}\selectfont,"
    yield from (f"  {role}/.style={{{_style(role)}}}," for role in LOOKS)
    dots = ", dotted" if diagram.is_summary else ""
    yield f"  live/.style={{draw={_colour(INK)}, line width=0.8pt{dots}}},"
    yield f"  dead/.style={{draw={_colour(RULE)}}}]"
    boxes = placed.boxes
    for edge in sorted(diagram.edges, key=diagram.is_live):
        upper, lower = boxes[edge[0]], boxes[edge[1]]
        ends = f"{_at(upper.x, upper.bottom)} -- {_at(lower.x, lower.top)}"
        yield rf"\path[{'live' if diagram.is_live(edge) else 'dead'}] {ends};"
    for node, box in zip(diagram.nodes, boxes, strict=True):
        font = "textit" if node.role is Role.NOTE else "texttt"
        words = r"\\".join(rf"\{font}{{{_escaped(line)}}}" for line in node.lines)
        size = _size(box.width, box.height)
        yield rf"\node[{node.role}, {size}] at {_at(box.x, box.top + box.height / 2)} {{{words}}};"
        if tag := LOOKS[node.role].tag:
            corner = _at(box.x - box.width / 2, box.top - 5)
            yield rf"\node[anchor=base west] at {corner} {{\textbf{{{tag}}}}};"
    yield from _legend(shown_roles(diagram), placed)
    yield r"\end{tikzpicture}%"


def _legend(roles: list[Role], placed: Placement) -> Iterator[str]:
    left, y = (placed.width - _LEGEND_STEP * len(roles)) / 2, placed.height + 36
    for number, role in enumerate(roles):
        x = left + _LEGEND_STEP * number
        yield rf"\node[{role}, {_size(34, 28)}] at {_at(x + 17, y)} {{}};"
        yield rf"\node[anchor=mid west] at {_at(x + 42, y)} {{{LOOKS[role].legend}}};"


def _style(role: Role) -> str:
    look = LOOKS[role]
    if role is Role.NOTE:
        return "fill=white"
    style = (
        f"draw={_colour(look.stroke)}, fill={_colour(look.fill)}, "
        f"line width={look.thickness * _POINTS:.1f}pt, rounded corners={look.radius * 0.6:.1f}pt"
    )
    return f"{style}, dashed, text={_colour(MUTED)}" if role is Role.ELIMINATED else style


def _colour(hexadecimal: str) -> str:
    red, green, blue = bytes.fromhex(hexadecimal[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _size(width: float, height: float) -> str:
    return f"minimum width={width * _POINTS:.1f}pt, minimum height={height * _POINTS:.1f}pt"


def _at(x: float, y: float) -> str:
    return f"({x:.1f},{y:.1f})"
