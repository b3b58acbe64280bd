"""A version space as a picture: its lattice in SVG or DOT, or a plot with S and G as rectangles."""

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import islice
from typing import Any, NamedTuple

from vspace.core.examples import Example
from vspace.core.language import H, Language
from vspace.core.space import Space
from vspace.counts import magnitude
from vspace.languages import name_of
from vspace.text import printable
from vspace.views.lattice import (
    COLUMN,
    LABEL_COLUMNS,
    LINE,
    PAPER,
    Diagram,
    Node,
    NodeBox,
    Role,
    columns,
    diagram,
    layout,
    wrapped,
)
from vspace.views.notation import Interval

INK, MUTED, WHITE, RULE = "#1c2430", "#667080", "#ffffff", "#c9cfd8"
BLUE, PALE_BLUE = "#1558b0", "#dceafd"
ORANGE, PALE_ORANGE = "#b04a00", "#fde6cf"
GREEN, PALE_GREEN = "#17703a", "#dcf3e2"
MONO = "DejaVu Sans Mono, Menlo, Consolas, monospace"
SANS = "DejaVu Sans, Helvetica, Arial, sans-serif"
SIZE = 13
MARGIN = 24
SIGNATURE = "drawn by vspace"
"""It stands in the first line of every picture and page, so that `draw` knows its own files."""


def element(tag: str, content: str = "", **attributes: str | float) -> str:
    """`content` is markup. In a name, _ stands for -, and `kind` for class."""
    texts = (
        f' {"class" if name == "kind" else name.replace("_", "-")}="'
        + (escape(value) if isinstance(value, str) else f"{round(value, 1):g}")
        + '"'
        for name, value in attributes.items()
    )
    return f"<{tag}{''.join(texts)}" + (f">{content}</{tag}>" if content else "/>")


def text(words: str, x: float, y: float, **attributes: str | float) -> str:
    return element("text", escape(printable(words), quote=False), x=x, y=y, **attributes)


def lines(texts: Sequence[str], x: float, y: float, **attributes: str | float) -> str:
    """One text, so that it is found and copied whole, in one line or several."""
    if len(texts) == 1:
        return text(texts[0], x, y, **attributes)
    spans = (
        element("tspan", escape(printable(words), quote=False), x=x, y=y + LINE * number)
        for number, words in enumerate(texts)
    )
    return element("text", "".join(spans), **attributes)


def document(width: float, height: float, caption: str, parts: Iterable[str]) -> str:
    width, height = round(width), round(height)
    frame = [
        element("title", escape(printable(caption))),
        element("rect", kind="paper", width=width, height=height, fill=WHITE),
    ]
    return element(
        "svg",
        "\n".join(["", *frame, *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        font_family=SANS,
        font_size=SIZE,
        fill=INK,
        data_source=SIGNATURE,
    )


def picture(space: Space[Any], examples: Sequence[Example]) -> str:
    """SVG: the plane with these examples in it, or else as much of the lattice as fits."""
    return plot_svg(space, examples) if is_plane(space.language) else lattice_svg(diagram(space)[0])


class Look(NamedTuple):
    """Roles differ in shape, outline and tag as well as in colour."""

    legend: str
    fill: str
    stroke: str
    thickness: float
    radius: float
    tag: str = ""
    dashes: str = "none"


LOOKS = {
    Role.G: Look("G, most general", PALE_BLUE, BLUE, 2.5, 0, "G"),
    Role.S: Look("S, most specific", PALE_ORANGE, ORANGE, 2.5, 14, "S"),
    Role.BOTH: Look("in both S and G", PALE_GREEN, GREEN, 3.5, 6, "S, G"),
    Role.MEMBER: Look("in the version space", "#f1f4f8", INK, 1.2, 5),
    Role.ELIMINATED: Look("eliminated", WHITE, "#a5adba", 1, 5, dashes="3 3"),
    Role.NOTE: Look("", WHITE, "none", 0, 0),
}


def shown_roles(diagram: Diagram) -> list[Role]:
    """Those that need a place in the legend."""
    present = {node.role for node in diagram.nodes} - {Role.NOTE}
    return [role for role in LOOKS if role in present]


def lattice_svg(diagram: Diagram) -> str:
    placed, roles = layout(diagram, PAPER), shown_roles(diagram)
    inner = max(placed.width, sum(map(_legend_width, roles)))
    left, top = MARGIN + (inner - placed.width) / 2, MARGIN + 12
    boxes = [box._replace(x=left + box.x, top=top + box.top) for box in placed.boxes]
    bottom = top + placed.height
    nodes = (_node(node, box) for node, box in zip(diagram.nodes, boxes, strict=True))
    parts = [*_edges(diagram, boxes), *nodes, *_legend(roles, bottom + 30)]
    return document(inner + 2 * MARGIN, bottom + 46 + MARGIN, diagram.caption, parts)


def _edges(diagram: Diagram, boxes: Sequence[NodeBox]) -> Iterator[str]:
    for edge in sorted(diagram.edges, key=diagram.is_live):
        upper, lower, live = boxes[edge[0]], boxes[edge[1]], diagram.is_live(edge)
        yield element(
            "line",
            kind="edge live" if live else "edge",
            x1=upper.x,
            y1=upper.bottom,
            x2=lower.x,
            y2=lower.top,
            stroke=INK if live else RULE,
            stroke_width=1.5 if live else 1,
            stroke_dasharray="2 4" if diagram.is_summary else "none",
        )


def _shape(look: Look, box: NodeBox) -> str:
    return element(
        "rect",
        x=box.x - box.width / 2,
        y=box.top,
        width=box.width,
        height=box.height,
        rx=min(look.radius, box.height / 2),
        fill=look.fill,
        stroke=look.stroke,
        stroke_width=look.thickness,
        stroke_dasharray=look.dashes,
    )


def _node(node: Node, box: NodeBox) -> str:
    look = LOOKS[node.role]
    style = {"font_style": "italic"} if node.role is Role.NOTE else {"font_family": MONO}
    fill = MUTED if node.role is Role.ELIMINATED else INK
    first = box.top + (box.height - LINE * len(node.lines)) / 2 + 13
    parts = [
        _shape(look, box),
        lines(node.lines, box.x, first, text_anchor="middle", fill=fill, **style),
    ]
    if look.tag:
        x, y = box.x - box.width / 2 + 2, box.top - 5
        parts.append(text(look.tag, x, y, kind="tag", fill=look.stroke, font_weight="bold"))
    return element("g", "".join(parts), kind=f"node {node.role}")


def _legend_width(role: Role) -> float:
    return 56 + 7 * len(LOOKS[role].legend)


def _legend(roles: list[Role], top: float) -> Iterator[str]:
    left: float = MARGIN
    for role in roles:
        look = LOOKS[role]
        sample = _shape(look, NodeBox(left + 15, top, 30, 16)) + text(
            look.legend, left + 38, top + 13
        )
        yield element("g", sample, kind=f"legend {role}")
        left += _legend_width(role)


def ranges(language: Language[H], h: H) -> Sequence[tuple[float, float]]:
    """The two ends of `h` on each attribute, if it is a box of numbers. Otherwise there are none.

    A language of your own gets a plot by having a method `ranges(h)` that does the same.
    """
    if name_of(type(language)) not in ("conjunctions", "sets"):
        return (language.ranges(h) if hasattr(language, "ranges") else None) or []
    if h == language.bottom or not all(a.is_numeric for a in language.attributes):
        return []
    texts = language.to_json(h)
    return [Interval.of(texts.get(a.name, ".."))[:2] for a in language.attributes]


def is_plane(language: Language[Any]) -> bool:
    return len(ranges(language, language.top)) == 2


_LARGEST = 1e300


class Axis:
    """From numbers to places, between round numbers that enclose them all."""

    def __init__(self, numbers: Sequence[float], whole: bool, start: float, length: float) -> None:
        finite = [n for n in numbers if abs(n) < _LARGEST] or [0]
        low, high = min(finite), max(finite)
        spread = max(high - low, 1e-9 * abs(high), 1e-290) if high > low else max(1, abs(high) / 10)
        power = 10.0 ** math.floor(math.log10(spread / 10))
        step = next(power * m for m in (1, 2, 5, 10, 20) if power * m >= spread / 10)
        self._step = max(step, 1) if whole else step
        self._first, self._last = math.floor(low / self._step) - 1, math.ceil(high / self._step) + 1
        self._start, self._length = start, length

    def __call__(self, number: float) -> float:
        """Where the number lies; an unbounded side runs past the frame, which cuts it off."""
        fraction = (number / self._step - self._first) / (self._last - self._first)
        return self._start + self._length * min(1.1, max(-0.1, fraction))

    def ticks(self, most: int) -> list[tuple[float, str]]:
        numbers = [k * self._step for k in range(self._first, self._last + 1)]
        ticks = [(self(n), f"{n:.11g}") for n in numbers]
        return ticks[:: math.ceil(len(ticks) * (1 + max(len(t) for _, t in ticks)) / most)]


_LEFT, _TOP, _WIDTH, _HEIGHT = 84, MARGIN, 520, 420
_DASHES = ("9 4", "3 3", "12 4 3 4", "1.5 4", "18 5", "6 3 1.5 3 1.5 3")
_MOST_RECTANGLES = 12
_MOST_POINTS = 5000


def plot_svg(space: Space[Any], examples: Sequence[Example]) -> str:
    language = space.language
    stride = math.ceil(len(examples) / _MOST_POINTS) or 1
    points = [
        (number, example.positive, a, b)
        for number, example in islice(enumerate(examples, 1), 0, None, stride)
        for a, b in [example.instance]
        if isinstance(a, int | float) and isinstance(b, int | float)
    ]
    G, size_of_G = list(islice(space.stream_G(), _MOST_RECTANGLES)), space.size_of_G()
    boxes = [box for h in [*space.S, *G] if (box := ranges(language, h))]
    numbers = [[p[2 + i] for p in points] or [n for b in boxes for n in b[i]] for i in (0, 1)]
    whole = [attribute.kind == "integer" for attribute in language.attributes]
    x, y = (
        Axis(numbers[0], whole[0], _LEFT, _WIDTH),
        Axis(numbers[1], whole[1], _TOP + _HEIGHT, -_HEIGHT),
    )
    parts = list(_frame(x, y, [attribute.name for attribute in language.attributes]))
    key = [(_point(True, 15, 0), "positive example"), (_point(False, 15, 0), "negative example")]
    looks = [("S", s, "none") for s in space.S]
    looks += [("G", g, _DASHES[i % len(_DASHES)]) for i, g in enumerate(G)]
    rectangles = ""
    for name, h, dashes in looks:
        if box := ranges(language, h):
            (left, right), (low, high) = box
            rectangles += _rectangle(name, dashes, x(left), y(high), x(right), y(low))
        key.append((_rectangle(name, dashes, 0, -8, 30, 8), f"{name} {language.notated(h)}"))
    area = f"{_LEFT} {_TOP} {_WIDTH} {_HEIGHT}"
    parts.append(
        element("svg", rectangles, x=_LEFT, y=_TOP, width=_WIDTH, height=_HEIGHT, viewBox=area)
    )
    if size_of_G > len(G):
        key.append(("", f"and {size_of_G - len(G):,} more in G"))
    if stride > 1:
        key.append(("", f"one example in {stride} is shown"))
    parts += (element("g", _point(p, x(a), y(b)), data_step=str(n)) for n, p, a, b in points)
    key_left = _LEFT + _WIDTH + 32
    for row, (sample, words) in enumerate(key):
        shift = f"translate({key_left} {_TOP + 12 + 26 * row})"
        parts.append(element("g", sample + text(words, 40, 4.5), kind="legend", transform=shift))
    width = key_left + 40 + COLUMN * max(columns(words) for _, words in key) + MARGIN
    caption = f"S and G as rectangles. Hypotheses in the version space: {magnitude(space.size)}."
    return document(width, _TOP + _HEIGHT + 64, caption, parts)


def _frame(x: Axis, y: Axis, names: list[str]) -> Iterator[str]:
    bottom, right = _TOP + _HEIGHT, _LEFT + _WIDTH
    for at, label in x.ticks(most=62):
        yield element("line", kind="grid", x1=at, x2=at, y1=_TOP, y2=bottom, stroke="#e6e9ee")
        yield text(label, at, bottom + 22, text_anchor="middle")
    for at, label in y.ticks(most=400):
        yield element("line", kind="grid", x1=_LEFT, x2=right, y1=at, y2=at, stroke="#e6e9ee")
        yield text(label, _LEFT - 12, at + 4, text_anchor="end", font_size=min(13, 80 / len(label)))
    yield element(
        "path", kind="edge live", d=f"M{_LEFT} {_TOP}V{bottom}H{right}", fill="none", stroke=INK
    )
    yield text(names[0][:60], _LEFT + _WIDTH / 2, bottom + 46, text_anchor="middle")
    yield text(
        names[1][:50], -_TOP - _HEIGHT / 2, 20, text_anchor="middle", transform="rotate(-90)"
    )


def _rectangle(name: str, dashes: str, left: float, top: float, right: float, bottom: float) -> str:
    colour, slack = (ORANGE, 8) if name == "S" else (BLUE, 2)
    # One point, or one line, must still show.
    wider, taller = max(0, slack * 2 - (right - left)), max(0, slack * 2 - (bottom - top))
    return element(
        "rect",
        kind="box specific" if name == "S" else "box general",
        x=left - wider / 2,
        y=top - taller / 2,
        width=right - left + wider,
        height=bottom - top + taller,
        fill=colour,
        fill_opacity="0.22" if name == "S" else "0.05",
        stroke=colour,
        stroke_width=2,
        stroke_dasharray=dashes,
    )


def _point(positive: bool, x: float, y: float) -> str:
    if positive:
        return element("circle", kind="positive", cx=x, cy=y, r=4.5, fill=GREEN)
    cross = f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8"
    return element("path", kind="negative", d=cross, stroke=INK, stroke_width=2)


# For Graphviz


def dot_lines(diagram: Diagram) -> Iterator[str]:
    yield f"digraph version_space {{  // {SIGNATURE}"
    legend = "G: bold box. S: bold and round. Eliminated: dashed."
    yield f"  graph [label={_dot_text(legend)}, tooltip={_dot_text(diagram.caption)}];"
    yield '  node [shape=box, fontname="monospace"];'
    yield f"  edge [arrowhead=none{', style=dotted' if diagram.is_summary else ''}];"
    for i, node in enumerate(diagram.nodes):
        look = LOOKS[node.role]
        style = "filled,rounded" if look.radius > 5 else "filled"
        if look.dashes != "none":
            style += ",dashed"
        label = _dot_text(*wrapped(node.text, LABEL_COLUMNS))  # Graphviz makes its own room.
        tag = f', xlabel="{look.tag}"' if look.tag else ""
        yield (
            f'  n{i} [label={label}, class={node.role}, style="{style}", '
            f'fillcolor="{look.fill}", color="{look.stroke}", penwidth={look.thickness}{tag}];'
        )
    yield from (f"  {{rank=same; {'; '.join(f'n{i}' for i in rank)}}}" for rank in diagram.ranks)
    yield from (f"  n{parent} -> n{child};" for parent, child in diagram.edges)
    yield "}"


def _dot_text(*lines: str) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
