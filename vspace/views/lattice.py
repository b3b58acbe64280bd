"""A diagram of the lattice as SVG, and as Graphviz's DOT."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vspace.views import svg
from vspace.views.diagram import LABEL_COLUMNS, PAPER, Diagram, Node, Role
from vspace.views.labels import columns, wrapped
from vspace.views.layout import Box, layout
from vspace.views.svg import LINE, MARGIN, element, text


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
    Role.G: Look("G, most general", svg.PALE_BLUE, svg.BLUE, 2.5, 0, "G"),
    Role.S: Look("S, most specific", svg.PALE_ORANGE, svg.ORANGE, 2.5, 14, "S"),
    Role.BOTH: Look("in both S and G", svg.PALE_GREEN, svg.GREEN, 3.5, 6, "S, G"),
    Role.MEMBER: Look("in the version space", "#f1f4f8", svg.INK, 1.2, 5),
    Role.ELIMINATED: Look("eliminated", svg.PAPER, "#a5adba", 1, 5, dashes="3 3"),
    Role.NOTE: Look("", svg.PAPER, "none", 0, 0),
}


def shown_roles(diagram: Diagram) -> list[Role]:
    """Those that need a place in the legend."""
    present = {node.role for node in diagram.nodes} - {Role.NOTE}
    return [role for role in LOOKS if role in present]


def lattice_svg(diagram: Diagram) -> str:
    placed, roles = layout(diagram, PAPER), shown_roles(diagram)
    inner = max(placed.width, 7 * columns(diagram.caption), sum(map(_legend_width, roles)))
    left, top = MARGIN + (inner - placed.width) / 2, MARGIN + 44
    boxes = [box._replace(x=left + box.x, top=top + box.top) for box in placed.boxes]
    bottom = top + placed.height
    nodes = (_node(node, box) for node, box in zip(diagram.nodes, boxes, strict=True))
    parts = [*_edges(diagram, boxes), *nodes, *_legend(roles, bottom + 30)]
    return svg.document(inner + 2 * MARGIN, bottom + 46 + MARGIN, diagram.caption, parts)


def _edges(diagram: Diagram, boxes: Sequence[Box]) -> Iterator[str]:
    for edge in sorted(diagram.edges, key=diagram.is_live):
        upper, lower, live = boxes[edge[0]], boxes[edge[1]], diagram.is_live(edge)
        yield element(
            "line",
            kind="edge live" if live else "edge",
            x1=upper.x,
            y1=upper.bottom,
            x2=lower.x,
            y2=lower.top,
            stroke=svg.INK if live else svg.RULE,
            stroke_width=1.5 if live else 1,
            stroke_dasharray="2 4" if diagram.is_summary else "none",
        )


def _shape(look: Look, box: Box) -> str:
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


def _node(node: Node, box: Box) -> str:
    look = LOOKS[node.role]
    style = {"font_style": "italic"} if node.role is Role.NOTE else {"font_family": svg.MONO}
    fill = svg.MUTED if node.role is Role.ELIMINATED else svg.INK
    first = box.top + (box.height - LINE * len(node.lines)) / 2 + 13
    parts = [
        _shape(look, box),
        svg.lines(node.lines, box.x, first, text_anchor="middle", fill=fill, **style),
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
        sample = _shape(look, Box(left + 15, top, 30, 16)) + text(look.legend, left + 38, top + 13)
        yield element("g", sample, kind=f"legend {role}")
        left += _legend_width(role)


def dot_lines(diagram: Diagram) -> Iterator[str]:
    yield "digraph version_space {"
    legend = "G: bold box. S: bold and round. Eliminated: dashed."
    yield f"  graph [label={_dot_text(diagram.caption, legend)}, labelloc=t];"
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
