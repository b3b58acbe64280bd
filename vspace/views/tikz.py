"""A diagram of the lattice as TikZ."""

from collections.abc import Iterator

from vspace.views import svg, tex
from vspace.views.diagram import PAPER, Diagram, Role
from vspace.views.lattice import LOOKS, shown_roles
from vspace.views.layout import Layout, layout

_POINTS = 0.67
"""The size of a unit, at which a column is as wide as a character of 10-point typewriter type."""
_LEGEND_STEP = 185


def tikz_lines(diagram: Diagram, fragment: bool) -> Iterator[str]:
    """A document of one page that fits the picture, or a fragment that fits the line."""
    placed = layout(diagram, PAPER)
    yield f"% The lattice, drawn by vspace. {diagram.caption}"
    if fragment:
        to_fit = r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        yield from tex.fragment("tikz", [to_fit, *_picture(diagram, placed), "}"])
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
    yield from tex.document([r"\usepackage{iftex,tikz}"], page)


def _picture(diagram: Diagram, placed: Layout) -> Iterator[str]:
    yield rf"\begin{{tikzpicture}}[x={_POINTS}pt, y=-{_POINTS}pt, inner sep=0pt, align=center,"
    yield r"  font=\fontsize{10}{11.4}\selectfont,"
    yield from (f"  {role}/.style={{{_style(role)}}}," for role in LOOKS)
    dots = ", dotted" if diagram.is_summary else ""
    yield f"  live/.style={{draw={_colour(svg.INK)}, line width=0.8pt{dots}}},"
    yield f"  dead/.style={{draw={_colour(svg.RULE)}}}]"
    boxes = placed.boxes
    for edge in sorted(diagram.edges, key=diagram.is_live):
        upper, lower = boxes[edge[0]], boxes[edge[1]]
        ends = f"{_at(upper.x, upper.bottom)} -- {_at(lower.x, lower.top)}"
        yield rf"\path[{'live' if diagram.is_live(edge) else 'dead'}] {ends};"
    for node, box in zip(diagram.nodes, boxes, strict=True):
        font = "textit" if node.role is Role.NOTE else "texttt"
        words = r"\\".join(rf"\{font}{{{tex.escaped(line)}}}" for line in node.lines)
        size = _size(box.width, box.height)
        yield rf"\node[{node.role}, {size}] at {_at(box.x, box.top + box.height / 2)} {{{words}}};"
        if tag := LOOKS[node.role].tag:
            corner = _at(box.x - box.width / 2, box.top - 5)
            yield rf"\node[anchor=base west] at {corner} {{\textbf{{{tag}}}}};"
    yield from _legend(shown_roles(diagram), placed)
    yield r"\end{tikzpicture}%"


def _legend(roles: list[Role], placed: Layout) -> Iterator[str]:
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
    return f"{style}, dashed, text={_colour(svg.MUTED)}" if role is Role.ELIMINATED else style


def _colour(hexadecimal: str) -> str:
    red, green, blue = bytes.fromhex(hexadecimal[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _size(width: float, height: float) -> str:
    return f"minimum width={width * _POINTS:.1f}pt, minimum height={height * _POINTS:.1f}pt"


def _at(x: float, y: float) -> str:
    return f"({x:.1f},{y:.1f})"
